"""One wish in one figure, and what the script offers for it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from codemend_lsp.catalog.versions import UNKNOWN_VERSIONS, Versions
from codemend_lsp.facts.figures import Call, Figure, Variable
from codemend_lsp.facts.series import role_of, stands_for
from codemend_lsp.facts.tables import Table
from codemend_lsp.planning.legends import with_lasting_legends
from codemend_lsp.planning.placement import Placer
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.members import Members, members_of
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.intent import Target
from codemend_lsp.understanding.values import NOTHING, Datum, Values


@dataclass(frozen=True, eq=False)
class Scene:
    """Every label tried for the wish shares it."""

    script: Script
    target: Target
    values: Values = NOTHING
    cursor: int | None = None
    versions: Versions = UNKNOWN_VERSIONS
    tables: Callable[[], tuple[Table, ...]] = tuple

    @property
    def figure(self) -> Figure | None:
        return self.target.figure

    @cached_property
    def bare(self) -> Scene:
        """With nothing stated."""
        return replace(self, values=NOTHING)

    @cached_property
    def for_new_plot(self) -> Scene:
        """Without its figure, if the cursor is in another cell: that is where a new plot goes."""
        is_apart = self.figure and self.script.is_in_another_cell(self.figure, self.cursor)
        return replace(self, target=Target()) if is_apart else self

    def of_others(self) -> Scene:
        """Aimed at every series but those meant."""
        target = self.target
        if not (target.singles_out or target.focus):
            raise Unfit
        calls = target.calls or tuple(filter(None, [target.focus]))
        return replace(self, target=replace(target, calls=calls, inverted=not target.inverted))

    @cached_property
    def placer(self) -> Placer | None:
        return Placer(self.script, self.figure) if self.figure else None

    @cached_property
    def calls(self) -> list[Call]:
        """Those in the panels meant, on their figure, or that style it."""
        figure, meant = self.figure, set(self.target.panels)
        if figure is None:
            return list(self.script.style_calls)
        own = [c for c in figure.calls if not c.panel or meant & set(stands_for(c.panel, figure))]
        styles = (c for c in self.script.style_calls if c.span.start < figure.span.end)
        return [*styles, *with_lasting_legends(own)]

    @cached_property
    def styles(self) -> list[Call]:
        return [call for call in self.calls if role_of(call) == "style"]

    @cached_property
    def is_empty(self) -> bool:
        return not any(role_of(call) == "draw" for call in self.calls)

    @property
    def is_blank(self) -> bool:
        """Whether no other file draws on it either."""
        return self.is_empty and not (self.figure and self.figure.uses)

    @cached_property
    def functions(self) -> frozenset[str]:
        return frozenset(call.function for call in self.calls)

    def members(self, call: Call) -> tuple[Members, ...]:
        return members_of(self.script, self.figure, call, self.tables()) if self.figure else ()

    @cached_property
    def variables(self) -> Sequence[Variable]:
        inside = self.figure and any(
            block.kind == "def" for block in self.figure.calls[-1].statement.blocks
        )
        return self.script.variables(
            self.figure.span.end if self.figure and inside else self.cursor
        )

    @cached_property
    def table(self) -> Variable | None:
        return self.values.table(self.variables)

    @cached_property
    def names_table(self) -> bool:
        return bool(self.values.variables([self.table] if self.table else []))

    @cached_property
    def data(self) -> list[Datum]:
        named = self.values.data(self.variables, self.table)
        if not any(datum.table for datum in named):
            return named
        from codemend_lsp.understanding.charts.columns import in_file  # slow to load

        return [in_file(datum, self.tables()) for datum in named]

    @property
    def has_data(self) -> bool:
        """Whether made-up numbers could be mistaken for the user's."""
        return any(datum.tag in (Tag.X, Tag.Y) for datum in self.data) or any(
            variable.kind in ("table", "vector", "matrix", "mapping") for variable in self.variables
        )

    @cached_property
    def offered(self) -> list[tuple[Variable, Span]]:
        """The variables that the wish offers as values."""
        may = self.values.may_offer_variable(self.script)
        return self.values.offered(self.variables) if may else []
