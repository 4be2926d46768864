"""What an expression is known to be. None stands for anything."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from codemend_lsp.checks.reading.data import Data, Table

if TYPE_CHECKING:
    from codemend_lsp.checks.reading.calls import Call


@dataclass(frozen=True, slots=True)
class Library:
    """A module, or something in one: `matplotlib.pyplot.title`, `builtins.len`."""

    path: str


@dataclass(frozen=True, slots=True)
class Local:
    """A function of the script."""

    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(eq=False)
class Figure:
    made: Call | None = None  # None where it comes from elsewhere
    whole: bool = False  # no code that was not read has had a chance to change it
    follows: Call | None = None  # the `show`, `close` or `clf` that left pyplot without a figure
    displaces: Figure | None = None  # pyplot's current figure until this one was made
    calls: list[Call] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)
    current: Panel | None = None

    @property
    def implicit(self) -> bool:
        """Whether pyplot made it because a call needed one."""
        return bool(self.made and self.made.pyplot and self.made.role != "create")

    @property
    def drawn(self) -> list[Call]:
        return [call for call in self.calls if call.draws]


@dataclass(eq=False)
class Panel:
    figure: Figure
    made: Call | None = None
    projection: str | None = None  # "" for plain axes
    many: bool = False  # it may be any of its figure's panels
    twin_of: Panel | None = None
    cell: Any = None  # the arguments of `subplot`, by which a later call finds it again
    name: str = ""  # an expression for it

    def may_be(self, other: Panel | None) -> bool:
        return other is self or bool(
            other and other.figure is self.figure and (self.many or other.many)
        )

    @property
    def calls(self) -> list[Call]:
        """Those that may be about it."""
        return [call for call in self.figure.calls if self.may_be(call.panel)]

    @property
    def drawn(self) -> list[Call]:
        return [call for call in self.calls if call.draws]


@dataclass(eq=False)
class Grid:
    """An array of Axes. `cells` is a numpy array of Panels, where the shape is known."""

    figure: Figure
    dimensions: int | None
    cells: Any = None
    projection: str | None = None
    picked: dict[str, Panel] = field(default_factory=dict)  # by the text of an unknown index


@dataclass(frozen=True, eq=False)
class Artist:
    """Any other object of matplotlib or seaborn."""

    kind: str  # its class
    call: Call | None = None  # that returned it
    panel: Panel | None = None
    path: str = ""  # from its Axes, with a dot at the end: `xaxis.`


Thing = Library | Local | Figure | Panel | Grid | Artist | Data | Table | None


def figures_in(thing: Thing) -> list[Figure]:
    """Those that code can reach through the thing."""
    if isinstance(thing, Figure):
        return [thing]
    if isinstance(thing, Panel | Grid):
        return [thing.figure]
    if isinstance(thing, Artist):
        return figures_in(thing.panel)
    if isinstance(thing, Data):
        return [figure for part in (thing.item, *thing.items) for figure in figures_in(part)]
    return []


def class_of(thing: Thing) -> str:
    """Its name among the listed members, if it has one."""
    if isinstance(thing, Library):
        return thing.path
    if isinstance(thing, Panel):
        return {"3d": "Axes3D", "polar": "PolarAxes"}.get(thing.projection or "", "Axes")
    if isinstance(thing, Artist):
        return thing.kind
    if isinstance(thing, Data):
        return "Series" if thing.form == "series" else ""
    return (
        "DataFrame" if isinstance(thing, Table) else "Figure" if isinstance(thing, Figure) else ""
    )
