"""Which axis some places lie on, by the words beside them and by what each axis holds."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.places import Place, on_axis, units_of
from codemend_lsp.understanding.quantities import Quantity
from codemend_lsp.understanding.wish import Wish

# By how much each sign multiplies the odds of its axis.
NAMED, _NEAR_NAME, _UNIT, _SAMPLE = 3000, 27, 30_000, 1000
_INSIDE, _BESIDE, _OUTSIDE, _FAR, _NO_PLACE = 3, 1 / 4, 1 / 20, 1 / 99, 1 / 9999
_FURTHER_WORD = 100
_HABIT = 20  # the most that the model's own odds count for, against a name
_BEFORE = re.compile(
    r"((?:\w+ ){0,2}?(\w+))"
    r"(?P<link> (?:(?P<own>of|is|=)|at|from|between|above|below|after|before))?"
    r" ?=? ?\W?$"
)
_STRETCH = re.compile(r"(\w+) (?:interval|range|window)\b")
_YEARS = 1800, 2100
_MOST_NAMES = 40  # along one axis


def named_weight(quantity: Quantity, wish: Wish, places: Sequence[Place]) -> float:
    """How surely the words beside the places, or their unit, mean this axis."""
    if any(quantity.has_unit(p.unit) or units_of(p, quantity) for p in places if p.unit):
        return _UNIT
    if any(place.is_date for place in places):
        return NAMED if quantity.axis == "x" else 1
    if any(place.unit == "%" for place in places) and quantity.has_fractions:
        return NAMED
    text = wish.without([Tag.TEXT, Tag.PANEL])
    before = _BEFORE.search(text, 0, places[0].span.start) if places else None
    runs = [[word] for word in _STRETCH.findall(text)]
    runs += [text[place.span.end :].split()[:3] for place in places[-1:]]
    runs += [[word] for place in places if place.variable for word in name_parts(place.source)]
    if before and (before["own"] or not before["link"] or before[2].endswith("s")):
        runs.append(before[1].split()[::-1])
    if count := max((len([*takewhile(quantity.is_called, run)]) for run in runs), default=0):
        return float(NAMED * _FURTHER_WORD ** (count - 1))
    return _NEAR_NAME if before and quantity.is_called(before[2]) else 1


def chance_of_x(odds: float, named: Mapping[Quantity, float], places: Sequence[Place]) -> float:
    """The model's `odds` of x to y, weighed by which axis is named and which the places fit."""
    told, fitting = [], []
    for axis in "xy":
        own = [one for one in named if one.axis == axis]
        fit = max((_fit(one, places) for one in own), default=1)
        is_sample = places and own and fit >= 1 and all(one.is_of_a_sample for one in own)
        told.append(max([_SAMPLE if is_sample else 1, *(named[one] for one in own)]))
        fitting.append(fit)
    if told[0] != told[1] or _NO_PLACE in fitting:
        odds = min(max(odds, 1 / _HABIT), _HABIT)
    odds *= told[0] / told[1] * fitting[0] / fitting[1]
    return odds / (1 + odds)


def is_far(quantity: Quantity, places: Sequence[Place]) -> bool:
    return _fit(quantity, places) <= _FAR


def _fit(quantity: Quantity, places: Sequence[Place]) -> float:
    """A limit may well lie beyond the data, but seldom many times as far as they spread."""
    values = [_value(on_axis(place, quantity)) for place in places]
    if not (values and all(values)):
        return 1
    if quantity.is_of_names:
        return _NO_PLACE if max(values) > (len(quantity.categories) or _MOST_NAMES) else 1
    if not quantity.extent and quantity.other().is_called("year"):
        return _FAR if all(_YEARS[0] < value < _YEARS[1] for value in values) else 1
    if not quantity.extent:
        return 1
    low, high = quantity.extent
    beyond = max(max(low - value, value - high) for value in values)
    if beyond <= (high - low) / 2:
        return _INSIDE if beyond <= 0 else _BESIDE
    return _FAR if beyond > 5 * max(abs(low), abs(high)) else _OUTSIDE


def _value(place: Place) -> float:
    held = place.variable.value.literal if place.variable and place.source.isidentifier() else None
    return place.value or (held if isinstance(held, int | float) else 0)
