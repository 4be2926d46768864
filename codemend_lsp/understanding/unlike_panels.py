"""A scale or a range seldom suits panels that show different quantities."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import combinations, islice
from typing import NamedTuple

from codemend_lsp.catalog.cookbook import element_of, function_of
from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.facts.figures import Figure, Panel
from codemend_lsp.facts.series import calls_on, role_of
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.references import is_for_all

_OF_AN_AXIS = re.compile(r"[._ ]([xy])(?:scale|lim|axis |axis\.set_major_formatter|-tick-step)")
_SEVERAL = re.compile(r"\b(?:axes|scales|subplots|charts|graphs)\b")
_RIVALS, _LIKELY = 3, 0.05
_DOUBTED = 0.6


class _Shown(NamedTuple):
    """What one axis of a panel stands for."""

    functions: frozenset[str]
    data: frozenset[str]
    label: str

    def differs_from(self, other: _Shown) -> bool:
        if self.label and other.label:
            return self.label != other.label and not self.functions & other.functions
        return not (self.functions & other.functions or self.data & other.data)


def among_unlike(intent: Intent) -> Intent:
    """For the panels of the plot that the model has in mind as well; without one, in doubt."""
    target, figure = intent.target, intent.target.figure
    if not (figure and intent.is_wish and target.panels[1:]) or target.named or target.singles_out:
        return intent
    axis = _OF_AN_AXIS.search(f"{element_of(intent.label)} {intent.label}")
    if (
        not axis
        or intent.reference
        or any(call.argument(f"share{axis[1]}") for call in figure.calls)
    ):
        return intent
    every = {panel: _shown(figure, panel, axis[1]) for panel in target.panels if not panel.twin_of}
    shown = {panel: one for panel, one in every.items() if one.functions}
    if 0 < len(panels := _with_its_unit(intent, shown)) < len(shown):
        return intent.narrowed(panels=panels, named=True)
    if is_for_all(intent.wish) or _SEVERAL.search(intent.wish.open):
        return intent
    if not any(one.differs_from(other) for one, other in combinations(shown.values(), 2)):
        return intent
    likeliest = islice(intent.actions.labels(), _RIVALS)
    rivals = {function_of(label) for label, belief in likeliest if belief > _LIKELY}
    if panels := tuple(panel for panel, one in shown.items() if one.functions & rivals):
        return intent.narrowed(panels=panels, named=True)
    return intent.narrowed(sureness=target.sureness * _DOUBTED)


def _with_its_unit(intent: Intent, shown: Mapping[Panel, _Shown]) -> tuple[Panel, ...]:
    """ "Up to 50 Hz" is for the axes that are labelled in Hz."""
    wish = intent.wish
    ends = (one.span.end for one in intent.values.marked("number"))
    units = {word for end in ends for word in name_parts(wish.plain[end:])[:1]}
    return tuple(panel for panel, one in shown.items() if units & {*name_parts(one.label)[-1:]})


def _shown(figure: Figure, panel: Panel, axis: str) -> _Shown:
    functions, data, label = set[str](), set[str](), ""
    for call in calls_on(panel, figure):
        if written := call.argument(f"{axis}label"):
            label = written.value.text
        if role_of(call) == "draw":
            functions.add(call.function)
            habit = function_habit(call.function, call.kind)
            given = call.argument(habit.xs if axis == "x" else habit.ys)
            unnamed = (one for one in call.arguments if not one.keyword)  # as a mesh's are
            given = given or next(islice(unnamed, "xy".index(axis), None), None)
            data.update([given.value.text] if given else [])
    return _Shown(frozenset(functions), frozenset(data), label)
