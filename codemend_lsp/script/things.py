"""What an expression can be known to stand for while a script is traced."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

from codemend_lsp.script.facts import Call, Figure, Panel, Span, Use


@dataclass(eq=False)
class Sheet:
    """A figure, while calls are still being added to it."""

    expression: str | None = None
    calls: list[Call] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    grid: tuple[int, int] | None = None
    array: str | None = None
    current: Panel | None = None

    def finished(self) -> Figure:
        statements = [call.statement for call in self.calls] + [use.statement for use in self.uses]
        start, end = min(s.span.start for s in statements), max(s.span.end for s in statements)
        placed = all(panel.cell for panel in self.panels)
        return Figure(
            expression=self.expression,
            span=Span(start, end),
            calls=tuple(sorted(self.calls, key=lambda call: call.callee)),
            panels=tuple(
                sorted(self.panels, key=lambda p: p.cell or ()) if placed else self.panels
            ),
            uses=tuple(self.uses),
            grid=self.grid,
            array=self.array,
        )


@dataclass(frozen=True, slots=True)
class Library:
    path: str  # dotted, as far as it has been followed: `matplotlib.pyplot.style`


@dataclass(frozen=True, slots=True)
class Axes:
    sheet: Sheet
    panel: Panel
    path: str = ""  # of a part: `xaxis`, `spines`


@dataclass(frozen=True, slots=True)
class AxesArray:
    """`panels` is empty where the grid's size is not written out."""

    sheet: Sheet
    panels: tuple[Panel, ...] = ()
    columns: int = 0  # of a two-dimensional array
    keys: tuple[str, ...] = ()  # of a mosaic


@dataclass(frozen=True, slots=True)
class Result:
    """What a plotting call returned, or an item or attribute of it."""

    sheet: Sheet
    call: Call
    path: str = ""


@dataclass(frozen=True, slots=True)
class Several:
    things: tuple[Thing, ...]


Thing: TypeAlias = Library | Sheet | Axes | AxesArray | Result | Several | None
