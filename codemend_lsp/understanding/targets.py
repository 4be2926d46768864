"""What a wish is about: the panels and series that it names, or else those at the cursor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from codemend_lsp.facts.figures import Call, Figure, Panel
from codemend_lsp.understanding import series
from codemend_lsp.understanding.panels import (
    stands_for,
)
from codemend_lsp.understanding.series import Pass
from codemend_lsp.understanding.wish import Wish


@dataclass(eq=False)
class Target:
    wish: Wish
    figure: Figure | None
    panels: tuple[Panel, ...] = ()
    named: bool = False  # the panels were asked for, or the cursor is in one
    calls: list[Call] = field(default_factory=list)  # the series named
    guessed: bool = False  # the model marked no series or panel
    is_lost: bool = False  # it marked one that the script does not show
    ordinals: list[int] = field(default_factory=list)  # "the second line"
    turn: Pass | None = None
    item: str | None = None
    focus: Call | None = None  # under the cursor

    def select(self, candidates: Sequence[Call]) -> list[Call]:
        """Those that are meant, of some calls that could take a change."""
        if self.figure is None:
            return list(candidates)
        figure, meant = self.figure, set(self.panels)
        calls = [
            call for call in candidates if not meant or meant & set(stands_for(call.panel, figure))
        ]
        if not calls or series.role_of(calls[0]) not in ("draw", "mark"):
            return calls
        if self.calls:
            return [call for call in calls if call in self.calls] or (calls if self.guessed else [])
        if self.turn:
            return [call for call in calls if self.turn.loop in call.statement.blocks]
        if self.ordinals and len(calls) > 1:
            return [call for ordinal in self.ordinals for call in calls[ordinal:][:1]]
        return [self.focus] if self.focus and self.focus in calls else calls

    def condition(self, call: Call) -> str | None:
        """What singles out the part meant, where one call draws several."""
        turn = self.turn
        if not turn and self.ordinals and not self.calls:
            turn = series.pass_by_order(call, self.ordinals[0])
        if turn and turn.loop in call.statement.blocks:
            return turn.condition
        if self.item and (label := series.loop_label(call)):
            return f"{label} == {self.item!r}"
        if self.figure and call.panel and call.panel.many and call.panel.expression:
            covered = stands_for(call.panel, self.figure)
            names = [panel.expression for panel in covered if panel in self.panels]
            if 0 < len(names) < len(covered) and call.panel.expression not in names:
                test = f"is {names[0]}" if len(names) == 1 else f"in ({', '.join(map(str, names))})"
                return f"{call.panel.expression} {test}"
        return None
