"""Exact requirements, met as far as reading the script allows. A check verifies them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from codemend_lsp.catalog.cookbook import element_of
from codemend_lsp.checks.seen import requirements
from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.remedies.layout import tighten
from codemend_lsp.checks.seen.requirements import Requirement, Size
from codemend_lsp.checks.seen.source import Source
from codemend_lsp.checks.seen.styling.canvas import PER_INCH, Length, Side
from codemend_lsp.checks.seen.styling.colours import give_colours
from codemend_lsp.checks.seen.styling.measures import Rule, set_type
from codemend_lsp.facts.figures import Call
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.relative import factor_of
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.suggesting.describing import code_of
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scoring import LEAVING_OUT
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.lengths import (
    Measure,
    bound_in,
    is_range,
    lengths_in,
    vector_file_in,
)

_BY_READING = 0.97
# What most journals use, for a request that names no width. The title of the row states it.
_COLUMNS = {"single-column": Length(85, "mm"), "double-column": Length(175, "mm")}
_NO_HAIRLINES = 0.5
_BOUNDS = {"smallest": "more", "thinnest": "more", "largest": "less", "thickest": "less"}
# Outside these, a number was meant for something else.
_TYPE_POINTS, _LINE_POINTS = (3, 200), (0.05, 5)
_SMALLEST_INCHES, _LARGEST_INCHES = 0.6, 200
_PLAIN: dict[str, Callable[[], Requirement]] = {
    "uniform-type": requirements.EvenType,
    "one-palette": requirements.OnePalette,
    "safe-in-grey": requirements.GreySafe,
    "not-by-colour-alone": requirements.SecondCue,
    "colourblind-style": requirements.ColourblindSafe,
    "enough-contrast": requirements.Contrast,
}


def plan(query: Query, intent: Intent, action: Action) -> Iterator[Suggestion]:
    requirement = requirement_of(intent, action.label, action.manner)
    if requirement and action.scene.figure:
        row = written(action, requirement.title, partial(_meet, requirement), _BY_READING)
        unread = _left_over(intent, requirement)
        yield replace(row, unread=unread, score=row.score * (LEAVING_OUT if unread else 1))
    elif action.label == "series-colours":
        stated = [literal_of(colours.source) for colours in intent.values.of("colours")[:1]]
        if stated and isinstance(stated[0], list):
            give = partial(give_colours, colours=stated[0])
            yield written(action, "Give the series these colours", give, _BY_READING)
    elif action.label == "all-text-size":
        less = action.manner == "less"
        factors = (factor_of(one, less) for one in intent.values.of("number") if one.factor)
        factor = next(factors, 0.75 if less else 1.4)
        title = f"Make all text {'larger' if factor > 1 else 'smaller'}"
        yield written(action, title, partial(set_type, rule=Rule(factor=factor)), _BY_READING)


def written(
    action: Action, title: str, write: Callable[[Editor], None], score: float
) -> Suggestion:
    if action.scene.figure is None or not action.scene.figure.calls:
        raise Unfit
    editor = Editor(Source(action.scene.script, action.scene.figure))
    write(editor)
    changes = editor.changes()
    anchors = tuple(dict.fromkeys(editor.draft.anchors))
    code = code_of(editor.draft.written, changes)
    return Suggestion(element_of(action.label), "recipe", title, code, score, changes, anchors)


def _left_over(intent: Intent, requirement: Requirement) -> tuple[str, ...]:
    """The lengths in the wish that are no part of the requirement."""
    used = {f"{number:g}" for number in map(float, re.findall(r"\d+\.?\d*", requirement.title))}
    stated = (measure for measure in lengths_in(intent) if measure.unit)
    is_sized = isinstance(requirement, Size)
    kept = (m for m in stated if is_sized or f"{round(_points(*m[:2]), 2):g}" not in used)
    return tuple(f"{m.amount:g} {m.unit}" for m in kept if f"{m.amount:g}" not in used)


def is_laid_out(calls: Iterable[Call]) -> bool:
    """By other means than `tight_layout`, which would undo them or upset a shared colorbar."""
    elements = " ".join(element for call in calls for element in call.elements)
    return any(word in elements for word in ("@layout", "constrained", "adjust", "colorbar@ax"))


def _meet(requirement: Requirement, editor: Editor) -> None:
    requirement.meet(editor)
    if isinstance(requirement, Size) and not is_laid_out(editor.source.calls):
        tighten(editor)  # the margins are shares of the size, and the labels are not


def requirement_of(intent: Intent, label: str, manner: str) -> Requirement | None:
    """None where the label states none, or the wish has no number that suits it."""
    if label in _PLAIN:
        return _PLAIN[label]()
    if label == "editable-vector":
        return requirements.EditableVector(*vector_file_in(intent))
    if label.startswith("required-") or label in _COLUMNS:
        return _size(intent, label, bound_in(intent) or manner)
    if label == "series-colours":
        return None
    if label == "all-text-size" and any(one.factor for one in intent.values.of("number")):
        return None
    is_type = "line" not in label
    least, most = _TYPE_POINTS if is_type else _LINE_POINTS
    stated = (round(_points(*measure[:2]), 2) for measure in lengths_in(intent))
    points = list(stated) or [_NO_HAIRLINES] * (label == "thinnest-line")
    if not (points := [amount for amount in points if least <= amount <= most]):
        return None
    fonts = intent.values.marked("font")
    sizes = partial(requirements.TypeSizes, font=fonts[0].source if fonts else "")
    kind = sizes if is_type else requirements.LineWidths
    bound = bound_in(intent) or _BOUNDS.get(label.partition("-")[0])
    if len(points) == 1 and bound is None and label.endswith("between"):
        return None
    if len(points) > 1 or bound is None:
        return kind(Rule(min(points), max(points)))
    return kind(Rule(points[0], math.inf) if bound == "more" else Rule(0, points[0]))


def _points(amount: float, unit: str) -> float:
    return amount * 72 / PER_INCH[unit] if unit in ("mm", "cm") else amount


def _size(intent: Intent, label: str, manner: str) -> Size | None:
    stated = [(measure.side, _length(measure)) for measure in lengths_in(intent)]
    stated = [(side, length) for side, length in stated if length.inches(100) >= _SMALLEST_INCHES]
    stated = stated[:2] or ([("", _COLUMNS[label])] if label in _COLUMNS else [])
    if not stated:
        return None
    if any(length.inches(100) > _LARGEST_INCHES for _, length in stated):
        raise Declined(f"A figure may measure at most {_LARGEST_INCHES} inches a side.")
    (name, first), (other_name, last) = stated[0], stated[-1]
    if len(stated) == 2 and is_range(intent):
        return Size(**{other_name or name or "width": Side(first, last)})
    if not name:
        is_height = label == "required-height" if len(stated) == 1 else other_name == "width"
        name = "height" if is_height else "width"
    names = (name, "height" if name == "width" else "width")
    sides = (
        Side(None if manner == "less" else length, None if manner == "more" else length)
        for _, length in stated
    )
    return Size(**dict(zip(names, sides, strict=False)))


def _length(measure: Measure) -> Length:
    amount = measure.amount
    return Length(amount, measure.unit or ("px" if amount > 400 else "mm" if amount > 30 else "in"))
