"""Where a reference line or a band goes. The model sees neither the axes nor what a name holds."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Figure
from codemend_lsp.facts.series import panels_of
from codemend_lsp.ranking.labels import Stance, Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.axes import Axis
from codemend_lsp.understanding.dates import read_dates
from codemend_lsp.understanding.intent import Intent, Pick, Target
from codemend_lsp.understanding.lexicon import find, name_parts, spellings
from codemend_lsp.understanding.places import (
    Place,
    categories_as_places,
    numbers_as_places,
    on_axis,
    spread,
    units_of,
    unknown_place,
    with_variables,
)
from codemend_lsp.understanding.quantities import Quantity
from codemend_lsp.understanding.references import points_back
from codemend_lsp.understanding.restyling import moved
from codemend_lsp.understanding.setting import Setting
from codemend_lsp.understanding.values import Guide, Values
from codemend_lsp.understanding.wish import Stated, Wish, overlaps

# Each label for a place on the y axis, with that for one on the x axis.
_TWINS = {
    "plt.axhline": "plt.axvline",
    "horizontal-lines": "vertical-lines",
    "plt.axhspan": "plt.axvspan",
    "shade-above": "shade-after",
    "shade-below": "shade-before",
}
_GUIDES = frozenset([*_TWINS, *_TWINS.values()])
_ONE_WAY = {
    "x": {"fill-above": "shade-after", "fill-below": "shade-before"},
    "y": {"fill-section": "plt.axhspan"},
}
_PLACED = frozenset([*_GUIDES, *_ONE_WAY["x"], *_ONE_WAY["y"]])
_PEAKS = {"max-line": "line-at-maximum", "min-line": "line-at-minimum"}
_STATISTICS = frozenset([*_PEAKS, "mean-line", "median-line", "mean-value", "median-value"])
_RESTYLES = "plt.plot@linestyle"
# What the model makes of a name that it takes for a series, or for a description of the data.
_FOR_A_NUMBER = {
    **dict.fromkeys(_PEAKS.values(), "plt.axvline"),
    **dict.fromkeys([*_STATISTICS, "add-series", _RESTYLES], "plt.axhline"),
    "fill-between-data": "plt.axvspan",
}
_FOR_TWO = {
    "plt.axhline": "horizontal-lines",
    "plt.axvline": "vertical-lines",
    "shade-after": "plt.axvspan",
    "shade-before": "plt.axvspan",
}
_CONCERNED = _PLACED | _FOR_A_NUMBER.keys() - {_RESTYLES}
_AXES: tuple[Axis, Axis] = ("x", "y")
_EQUALS = re.compile(r"\b(?:at ([xy]) (?=[-\d])|([xy]) ?=)")
_BEFORE = re.compile(r"(\w+)(?: (?:(of|is|=)|at|from|between|above|below|after|before))? ?=? ?\W?$")
_STRETCH = re.compile(r"(\w+) (?:interval|range|window)\b")
_OF_STATISTIC = re.compile(r"(?: values?)?(?: of)?(?: the| both)?((?: (?!in |on |of )[\w/]+){1,4})")
_ASIDE = re.compile(r" (?:over|across|per|by|for|at|with|as|along|against|during|so|to)\b.*")
_EXTREME = re.compile(
    r"est\b|\b(?:peak|top|bottom|m[ai][xn]|optim|trough|dip|spike|high|low|crest|ape)"
)
# By how much each sign multiplies the odds of its axis. A habit of the model counts for little.
_UNIT, _NAME, _NEAR_NAME, _SAMPLE, _INSIDE, _OUTSIDE, _FAR, _HABIT = 999, 200, 9, 200, 2, 20, 99, 20
_LIKELY, _DOUBTED, _MOST_PANELS = 0.15, 0.45, 16


def placed(intents: Iterable[Intent], setting: Setting) -> list[Intent]:
    found: list[Intent] = []
    for intent in intents:
        own = _placed(intent, found[-1] if found else None, setting)
        if found and _says_where(own[0], found[-1]):
            found.pop()
        found += own
    return found


def _says_where(intent: Intent, before: Intent) -> bool:
    """In "shade the holidays, days 20 to 34", the first part only names what the second draws."""
    is_open = before.values.guide.unknown and before.values.is_empty
    is_alike = intent.label in _GUIDES and ("span" in intent.function) == (
        "span" in before.function
    )
    return bool(is_open and is_alike and intent.is_wish and intent.values.of("number"))


def _placed(intent: Intent, before: Intent | None, setting: Setting) -> list[Intent]:
    """One for each axis that is meant. `before` is the part that it follows."""
    figure, leading = intent.target.figure, islice(intent.actions.labels(), 2)
    labels = [label for label, belief in leading if belief > _LIKELY or label == intent.label]
    is_concerned = not _CONCERNED.isdisjoint(labels) or _styles_no_series(intent)
    if not (intent.is_wish and is_concerned) or intent.manner == "off":
        return [intent]
    if figure is None or not figure.calls or len(figure.panels) > _MOST_PANELS:
        return [intent]
    if intent.label in _STATISTICS and not _spells_a_variable(intent.wish, figure, setting):
        return _for_statistic(intent, _quantities(intent.target, figure, setting))
    return [_for_places(intent, before, figure, setting)]


def _spells_a_variable(wish: Wish, figure: Figure, setting: Setting) -> bool:
    """`max_load` is a number of the script's own, and no statistic of the data."""
    places = with_variables([], wish, figure, setting) if "_" in wish.text else ()
    return any("_" in wish.said(place.span) for place in places)


def _styles_no_series(intent: Intent) -> bool:
    """In "the goal as a dashed line", `goal` may be a number that is not drawn yet."""
    is_named = intent.wish.names and intent.wish.spans(Tag.SERIES)
    return bool(is_named) and intent.label == _RESTYLES and not intent.target.singles_out


def _quantities(target: Target, figure: Figure, setting: Setting) -> list[Quantity]:
    return [Quantity(setting, figure, panel, axis) for panel in target.panels for axis in _AXES]


def _directions(wish: Wish) -> dict[Axis, Span]:
    """By the axis that holds the place: a vertical line stands at an x."""
    text = wish.without([Tag.TEXT, Tag.PANEL])
    said = [pair for pair in find(spellings("directions"), text) if pair[0]]
    said = said or [(one[1] or one[2], Span(*one.span())) for one in _EQUALS.finditer(text)]
    return dict(said)


def _for_statistic(intent: Intent, quantities: Sequence[Quantity]) -> list[Intent]:
    """ "The average height" is on the axis that shows the heights."""
    directions, named = _directions(intent.wish), _of_statistic(intent.wish, quantities)
    is_at_peak = [*directions] == ["x"] and "x" not in named and intent.label in _PEAKS
    if is_at_peak and not any(quantity.is_of_a_sample for quantity in quantities):
        return [moved(intent, _PEAKS)]
    is_crossed = directions and named and directions.keys() != named.keys()
    sureness = intent.sureness * (_DOUBTED if is_crossed else 1)
    wish = intent.wish
    wish = wish.retagged(wish.spans(Tag.X, Tag.Y), Tag.PLAIN) if len(named) > 1 else wish
    found = (Values(wish, Guide(axis, span)) for axis, span in (directions or named).items())
    return [replace(intent, values=values, sureness=sureness) for values in found] or [intent]


def _of_statistic(wish: Wish, quantities: Sequence[Quantity]) -> dict[Axis, Span]:
    """Only points and lines have two quantities of which it may be taken."""
    text, found = wish.without([Tag.TEXT, Tag.PANEL]), dict[Axis, Span]()
    paired = [one for one in quantities if not one.is_of_a_sample and _has_pairs(one)]
    for _, span in find(spellings("statistics"), text):
        said = _OF_STATISTIC.match(text, span.end)
        for item in _ASIDE.sub("", said[1]).split(" and ") if said else ():
            for word in reversed(name_parts(item)):
                axes = {one.axis for one in paired if word == one.axis or one.is_called(word)}
                if len(axes) == 1:
                    start = text.index(item.strip(), span.end)
                    found[axes.pop()] = Span(start, start + len(item.strip()))
                    break
    return found


def _has_pairs(quantity: Quantity) -> bool:
    families = (catalog().families_of(call.function, call.kind) for call in quantity.drawing)
    return any({"lines", "points", "fits"}.intersection(own) for own in families)


def _for_places(intent: Intent, before: Intent | None, figure: Figure, setting: Setting) -> Intent:
    wish, script = intent.wish, setting.script
    places = spread(with_variables(numbers_as_places(wish), wish, figure, setting), wish)
    if not places and before and before.stance == Stance.BACKGROUND and intent.label in _GUIDES:
        told = numbers_as_places(Wish(before.wish.text))
        if len(told) == 1 + ("span" in intent.label) and points_back(wish):
            wish, places = Wish(before.wish.text) + wish, told
    if any(place.variable for place in places):
        intent = _with_numbers_named(intent, len(places))
    elif intent.label in _PEAKS.values() and not _names_an_extreme(wish):
        intent = moved(intent, dict.fromkeys(_PEAKS.values(), "plt.axvline"))
    if intent.label not in _PLACED:
        return intent
    target = _without_places(intent.target, figure, wish, places)
    quantities = _quantities(target, figure, setting)
    if not any(place.value is not None or place.variable for place in places):
        named = ((one, categories_as_places(wish, one)) for one in quantities)
        holder, places = next((pair for pair in named if pair[1]), (None, []))
        if holder and (len(places) > 1 or "span" not in intent.label):
            intent = moved(intent, _FOR_TWO) if places[1:] else intent
            target = _without_places(intent.target, figure, wish, places)
            return _settled(_turned(intent, float(holder.axis == "x")), wish, target, places)
        places = []
    directions = _directions(wish)
    if any(read_dates(wish, script.text)):
        return _turned(intent, float("x" in directions)) if len(directions) == 1 else intent
    weights = {one: _named_weight(one, wish, places) for one in quantities}
    across = float("x" in directions) if len(directions) == 1 else _across(intent, weights, places)
    intent, axis = _turned(intent, across), _AXES[across < 0.5]
    meant = [one for one in quantities if one.axis == axis]
    if not (wish.spans(Tag.PANEL, Tag.SPARED_PANEL) or target.focus):
        is_chosen = target.named and (before or wish.spans(Tag.SERIES))
        others = () if is_chosen else (p for p in panels_of(figure) if p not in target.panels)
        meant = _showing(meant, weights, [Quantity(setting, figure, p, axis) for p in others])
    if {one.panel for one in meant} != set(target.panels):
        target = replace(target, panels=tuple(one.panel for one in meant), named=True)
    if meant:
        holder = max(meant, key=lambda one: weights.get(one, 0))
        other = Quantity(setting, figure, holder.panel, _AXES[axis == "x"])
        is_doubtful = _fit(holder, places) < 1 / _OUTSIDE and _fit(other, places) > 1
        is_doubtful |= not target.named and _are_unlike(meant, places)
        if any(place.unit == "%" for place in places):
            is_doubtful |= {one.has_fractions for one in meant} not in ({True}, {False})
        target = replace(target, sureness=target.sureness * _DOUBTED) if is_doubtful else target
        places = [on_axis(place, holder) for place in places]
    direction = Guide(axis, directions[axis]) if len(directions) == 1 else Guide()
    return _settled(intent, wish, target, places, direction)


def _names_an_extreme(wish: Wish) -> bool:
    tests = (test for test, _ in find(spellings("thresholds"), wish.plain))
    return any(test.isalpha() for test in tests) or _EXTREME.search(wish.plain) is not None


def _with_numbers_named(intent: Intent, count: int) -> Intent:
    """A variable that holds one value is a place, and no data to draw."""
    wrong = (label for label in _FOR_A_NUMBER if (label == "fill-between-data") <= (count == 2))
    intent = moved(intent, {label: _FOR_A_NUMBER[label] for label in wrong})
    return moved(intent, _FOR_TWO) if count > 1 else intent


def _without_places(target: Target, figure: Figure, wish: Wish, places: Sequence[Place]) -> Target:
    """The words of a place name no series, nor does a guess at one choose the panel."""
    spans = [place.span for place in places]
    aims = wish.spans(Tag.SERIES, Tag.CONDITION)
    if aims and all(overlaps(span, spans) for span in aims):
        return Target(figure, target.panels, target.named, focus=target.focus)
    return replace(target, pick=Pick()) if target.guessed and places else target


def _named_weight(quantity: Quantity, wish: Wish, places: Sequence[Place]) -> float:
    """How surely the words beside the places, or their unit, mean this axis."""
    if any(quantity.has_unit(p.unit) or units_of(p, quantity) for p in places if p.unit):
        return _UNIT
    if any(place.is_date for place in places):
        return _NAME if quantity.axis == "x" else 1
    if any(p.unit == "%" for p in places) and quantity.has_fractions:
        return _NAME
    text = wish.without([Tag.TEXT, Tag.PANEL])
    before = _BEFORE.search(text, 0, places[0].span.start) if places else None
    words = [*_STRETCH.findall(text), *(place.unit.lower() for place in places[-1:])]
    words += [w for place in places if place.variable for w in name_parts(place.source)]
    if before and (before[2] or len(before[0].split()) == 1 or before[1].endswith("s")):
        words.append(before[1])
    if any(quantity.is_called(word) for word in words if word):
        return _NAME
    return _NEAR_NAME if before and quantity.is_called(before[1]) else 1


def _across(intent: Intent, named: dict[Quantity, float], places: Sequence[Place]) -> float:
    """The chance that the places lie on the x axis."""
    sides = [*_TWINS.values(), *_ONE_WAY["y"]], [*_TWINS, *_ONE_WAY["x"]]
    x, y = (sum(map(intent.actions.of_label, labels)) + 1e-9 for labels in sides)
    told, fitting = [], []
    for axis in _AXES:
        own = [one for one in named if one.axis == axis]
        fit = max((_fit(one, places) for one in own), default=1)
        is_sample = places and own and fit >= 1 and all(one.is_of_a_sample for one in own)
        told.append(max([_SAMPLE / 2 if is_sample else 1, *(named[one] for one in own)]))
        fitting.append(fit)
    odds = x / y if told[0] == told[1] else min(max(x / y, 1 / _HABIT), _HABIT)
    odds *= (told[0] / told[1]) ** 1.5 * fitting[0] / fitting[1]
    return odds / (1 + odds) if math.isfinite(odds) else 1


def _fit(quantity: Quantity, places: Sequence[Place]) -> float:
    """A limit may well lie beyond the data, but seldom many times as far as they spread."""
    values = [_value(on_axis(place, quantity)) for place in places]
    if not (quantity.extent and values and all(values)):
        return 1
    low, high = quantity.extent
    beyond = max(max(low - value, value - high) for value in values)
    if beyond <= (high - low) / 2:
        return _INSIDE
    return 1 / (_FAR if beyond > 5 * max(abs(low), abs(high)) else _OUTSIDE)


def _value(place: Place) -> float:
    held = place.variable.value.literal if place.variable and place.source.isidentifier() else None
    return place.value or (held if isinstance(held, int | float) else 0)


def _turned(intent: Intent, across: float) -> Intent:
    """With the belief in each pair of labels shared out anew."""
    moves = _ONE_WAY[_AXES[across < 0.5]]
    if intent.label in moves or not _LIKELY < across < 1 - _LIKELY:
        intent = moved(intent, moves)
    index, beliefs = intent.actions.ranker.index, intent.actions.probabilities.copy()
    for pair in ([index[y], index[x]] for y, x in _TWINS.items()):
        beliefs[pair] = beliefs[pair].sum() * (1 - across), beliefs[pair].sum() * across
    return replace(intent, actions=replace(intent.actions, probabilities=beliefs))


def _showing(
    own: list[Quantity], weights: dict[Quantity, float], others: Sequence[Quantity]
) -> list[Quantity]:
    """In the panels that show the quantity named, or the same data without its label."""
    best = max((weights[one] for one in own), default=1)
    if best < _NAME:
        return own
    named = [one for one in own if weights[one] == best]
    data = {source for one in named for source in one.data.values()}
    return [one for one in (*own, *others) if one in named or data.intersection(one.data.values())]


def _are_unlike(meant: Sequence[Quantity], places: Sequence[Place]) -> bool:
    """One level seldom suits panels of different quantities, unless it is zero."""
    labels = {one.labels[-1] for one in meant if one.labels and not one.panel.twin_of}
    return len(labels) > 1 and any(place.source != "0" for place in places)


def _settled(
    intent: Intent, wish: Wish, target: Target, places: Sequence[Place], guide: Guide | None = None
) -> Intent:
    guide = guide or Guide()
    if not places:
        values = Values(wish, guide._replace(unknown=unknown_place(wish)))
        return replace(intent, values=values) if wish is intent.wish else intent
    targets = (target, *intent.targets[1:]) if target is not intent.target else intent.targets
    spans = [place.span for place in places]
    if [(p.source, p.span) for p in places] == [(p.source, p.span) for p in _plain(intent.wish)]:
        values = Values(wish, guide) if guide.axis else intent.values
        return replace(intent, targets=targets, values=values)
    parts = [part for part in wish.parts if part[0] == Tag.VALUE or not overlaps(part[1], spans)]
    parts += [(Tag.VALUE, span) for span in spans if not wish.is_value(span)]
    wish = Wish(wish.text, tuple(sorted(parts, key=lambda part: part[1])), wish.names)
    values = Values(wish, guide._replace(places=dict(_by_type(places))))
    return replace(intent, targets=targets, values=values, wish=wish)


def _plain(wish: Wish) -> list[Place]:
    """As the recipes would read them."""
    return [] if wish.spans(Tag.CONDITION) else numbers_as_places(wish)


def _by_type(places: Sequence[Place]) -> Iterator[tuple[str, list[Stated]]]:
    yield "number", [place.stated() for place in places]
    sources, span = [p.source for p in places], Span(places[0].span.start, places[-1].span.end)
    variables = filter(None, (place.variable for place in places))
    last = max(variables, key=lambda variable: variable.statement.span, default=None)
    yield "numbers", [Stated(f"[{', '.join(sources)}]", span, variable=last)]
    ends = dict(zip(("low", "high"), sources, strict=False))
    yield (
        "range",
        [Stated(f"({', '.join(sources)})", span, ends, variable=last)] * (len(sources) == 2),
    )
