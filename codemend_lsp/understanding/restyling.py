"""A wish for series that are named: the model cannot see which function draws each."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.cookbook import function_of
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.present import argument_for
from codemend_lsp.facts.series import is_a, panels_with, role_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.beliefs import moved
from codemend_lsp.understanding.descriptions import has_line, of_sort
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.lexicon import name_parts, spellings
from codemend_lsp.understanding.panels import first_sort, names_a_sort
from codemend_lsp.understanding.references import only_aims
from codemend_lsp.understanding.wish import Wish

RENAMING = ("rename-series", "series-name", "rename-one-x-tick", "rename-one-y-tick")
_WEIGHED = 12  # labels
_AT_AN_END = ("annotate-last", "annotate-first")
_OF_THE_DATA = ("trend-line", "mean-line", "median-line", "mark-maximum", "mark-minimum")
_ANY_OF_SEVERAL = 0.45


def is_look(label: str) -> bool:
    """Whether it is a keyword of something drawn."""
    function = catalog().function(function_of(label)) if "@" in label else None
    return function is not None and function.role in ("draw", "mark")


def for_its_series(intent: Intent) -> list[Intent]:
    """ "Rain and Humidity in red", of bars and a line, is a wish for each."""
    target = intent.target
    is_for_all = intent.is_wish and not (target.singles_out or target.missing)
    is_colour = is_look(intent.label) and intent.label.endswith("@color")
    if is_for_all and is_colour and len(intent.values.marked("colour")) > 2:
        return [moved(intent, {intent.label: "series-colours"})]  # one for each
    if is_for_all and intent.label.startswith("df.plot@") and (fitting := _for_its_kind(intent)):
        return [fitting]
    if is_for_all and is_look(intent.label) and (dotted := _for_dots(intent)):
        return [dotted]
    if is_for_all and intent.label in _AT_AN_END and intent.wish.spans(Tag.TEXT):
        return [_for_one_point(intent)]
    if is_for_all and intent.label in _OF_THE_DATA and (measured := _for_measured(intent)):
        # Points that are drawn after a line may only mark places on it.
        (points,) = measured.target.calls
        calls = target.figure.calls if target.figure else ()
        first = next(c for c in calls if role_of(c) == "draw" and c.panel is points.panel)
        return [measured if first is points else intent.less_sure(_ANY_OF_SEVERAL)]
    if not (intent.is_wish and target.drawn_by) or target.inverted or target.guessed:
        return [intent]
    if intent.label in RENAMING and all(call.argument("label") for call in target.calls):
        # The planner knows each of the other ways to rename what has a name already.
        return [moved(_where_drawn(intent), dict.fromkeys(RENAMING[1:], RENAMING[0]))]
    is_bare = "@" in intent.label and _is_name_and_value(intent.wish)
    functions = _functions(intent) if is_bare or is_look(intent.label) else []
    labels = (label for label, _ in islice(intent.actions.labels(), _WEIGHED))
    looks = [label for label in labels if is_look(label) or (is_bare and "@" in label)]
    moves = ({one: f"{name}@{one.partition('@')[2]}" for one in looks} for name in functions)
    return [moved(intent, own) for own in moves] or [intent]


def _where_drawn(intent: Intent) -> Intent:
    """A column is renamed in the legends that pandas made for it, and other panels get none."""
    target, calls = intent.target, [call for own in intent.target.drawn_by for call in own]
    if target.named or target.figure is None or any(c.function != "df.plot" for c in calls):
        return intent
    panels = panels_with(calls, target.figure)
    return replace(intent, targets=(replace(target, panels=tuple(panels)), *intent.targets[1:]))


def _for_its_kind(intent: Intent) -> Intent | None:
    """pandas draws bars and lines with one function, so the label does not tell them apart."""
    figure = intent.target.figure
    if figure is None or intent.target.focus or intent.label == "df.plot@kind":
        return None
    calls = [c for c in figure.calls if c.function == "df.plot" and _is_in_reach(c, intent)]
    if len({call.kind for call in calls}) < 2:
        return None
    is_dots = not spellings("dots").keys().isdisjoint(name_parts(intent.wish.open))
    family = first_sort(intent.wish.open) or "points" * is_dots
    named = [call for call in calls if family and is_a(call, family)]
    taking = [call for call in calls if catalog().parameter(intent.label, call.kind)]
    is_added = is_dots and intent.manner in ("on", "set") and intent.label.endswith("@marker")
    meant = (not is_added and named) or taking
    return intent.narrowed(calls=tuple(meant)) if 0 < len(meant) < len(calls) else None


def _for_dots(intent: Intent) -> Intent | None:
    """ "The points" of a plot with a fitted line are the one series that has markers."""
    figure, said = intent.target.figure, re.findall(r"\bthe (?:data )?(\w+)", intent.wish.open)
    noun = next((word for word in said if word in spellings("dots")), None)
    if figure is None or noun is None or intent.target.focus or intent.target.named:
        return None
    dotted = of_sort(figure, figure.calls, noun)
    drawing = {call: call.function for call in figure.calls if role_of(call) == "draw"}
    if len(dotted) != 1 or len(drawing) < 2 or intent.function not in drawing.values():
        return None
    labels = (label for label, _ in islice(intent.actions.labels(), _WEIGHED) if is_look(label))
    moves = {one: f"{dotted[0].function}@{one.partition('@')[2]}" for one in labels}
    return moved(intent, moves).narrowed(calls=tuple(dotted))


def _for_one_point(intent: Intent) -> Intent:
    """A stated note is for one point: a measured one, rather than the end of a fitted line."""
    target = intent.target
    if target.figure is None or target.focus:
        return intent
    calls = [c for c in of_sort(target.figure, target.figure.calls, "") if _is_in_reach(c, intent)]
    if len(calls) == len({call.panel for call in calls}):
        return intent
    return _for_measured(intent) or intent.less_sure(_ANY_OF_SEVERAL)


def _for_measured(intent: Intent) -> Intent | None:
    """For the one set of points, where the lines beside it are fits or guides."""
    figure = intent.target.figure
    if figure is None or intent.target.focus:
        return None
    calls = [call for call in of_sort(figure, figure.calls, "") if _is_in_reach(call, intent)]
    dotted = of_sort(figure, calls, "point")
    is_one = len(dotted) == 1 and not has_line(figure, dotted[0])
    has_rival = is_one and sum(call.panel is dotted[0].panel for call in calls) > 1
    return intent.narrowed(calls=tuple(dotted)) if has_rival else None


def _is_name_and_value(wish: Wish) -> bool:
    """Such a wish names nothing else that it could be about."""
    values = wish.spans(Tag.VALUE)
    is_mark = names_a_sort(wish.open)
    return bool(values) and is_mark and only_aims(wish.retagged(values, Tag.PLAIN))


def _functions(intent: Intent) -> list[str]:
    keyword, known = intent.label.partition("@")[2], intent.actions.ranker.index
    is_lined = any(intent.values.marked(kind) for kind in ("linestyle", "marker"))
    is_everywhere = keyword == "color" and not (is_lined or names_a_sort(intent.wish.plain))
    found: list[str] = []
    for calls in intent.target.drawn_by:
        calls = tuple(call for call in calls if _is_in_reach(call, intent))
        if not any(f"{call.function}@{keyword}" in known for call in calls):
            return []
        fitting = [call for call in calls if f"{call.function}@{keyword}" in known]
        fitting.sort(key=lambda call: -intent.actions.function_probability(call.function))
        fitting.sort(key=lambda c: is_lined and is_a(c, "bars"))
        found += [call.function for call in (_apart(fitting) if is_everywhere else fitting[:1])]
    return list(dict.fromkeys(found))


def _is_in_reach(call: Call, intent: Intent) -> bool:
    target = intent.target
    return not (target.named and call.panel) or call.panel.many or call.panel in target.panels


def _apart(calls: list[Call]) -> list[Call]:
    """One for each panel, unless it takes its colours from the same place as another."""
    found: list[Call] = []
    # A loop's colours can be changed where they are kept.
    for call in sorted(calls, key=lambda call: not (_holder(call) and call.statement.blocks)):
        if not any(call.panel is one.panel or _holder(call) & _holder(one) for one in found):
            found.append(call)
    return found


def _holder(call: Call) -> set[str]:
    given = argument_for(call, "color")
    return set(name_parts(given.value.text)[:1]) if given and "[" in given.value.text[1:] else set()
