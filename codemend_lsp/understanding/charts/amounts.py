"""Amounts in another unit, or as a part of a whole."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.facts.chart import Filter, Measure
from codemend_lsp.facts.roles import (
    is_continuous,
    is_time,
    yes_of,
)
from codemend_lsp.ranking.chart_labels import Role
from codemend_lsp.understanding.charts.likeness import means_quotient
from codemend_lsp.understanding.charts.linking import (
    DENIALS,
    columns_for,
    is_additive,
)
from codemend_lsp.understanding.charts.mentions import KEYS, Part
from codemend_lsp.understanding.charts.sketch import Sketch
from codemend_lsp.understanding.charts.spelling import name_words
from codemend_lsp.understanding.numbers import number_in
from codemend_lsp.understanding.units import Conversion, conversion

_OF_PARTS = ("", "sum", "mean", "median")
_EITHER = 0.68  # what a share is worth whose whole the words leave open


def convert(sketch: Sketch, unit: str) -> None:
    if means_quotient(unit) and not unit.lower().startswith("percent"):
        _as_ratio(sketch, unit)
        return
    multiple = number_in(f"1 {unit.removesuffix('s')}") or 1  # of "thousands"
    scaled = Conversion(1 / multiple, 0, unit.lower()) if multiple > 1 else None
    found = [conversion(measure.column, unit) or scaled for measure in sketch.measures]
    if found and unit.lower().startswith(("percent", "%")):
        _as_percentage(sketch)
    elif found and all(found):
        sketch.measures = [
            replace(measure, factor=one.factor, offset=one.offset, unit=one.symbol)
            for measure, one in zip(sketch.measures, filter(None, found), strict=True)
        ]
    else:
        sketch.leave_out(unit)


def _as_percentage(sketch: Sketch) -> None:
    """Of the divisor. With none, of a column that is a total, or else of its own sum."""
    measure = sketch.measures[0]
    if measure.holds or measure.among or measure.unit == "%":
        return
    if not measure.other and not _is_fraction(sketch, measure):
        sketch.weight *= 0.6
        measure = _of_the_total(sketch, measure) or measure
    if measure.other or _is_fraction(sketch, measure):
        sketch.measures[0] = replace(measure, factor=100, unit="%")
        sketch.answers["transform"] = sketch.answers["transform"].replace("share", "")
    else:
        sketch.answers["transform"] = "share"


def _of_the_total(sketch: Sketch, measure: Measure) -> Measure | None:
    totals = (link.column for link in columns_for("total", sketch.table) if link.score > 0.7)
    whole = next((c for c in totals if c.name != measure.column and is_continuous(c)), None)
    return replace(measure, operator="/", other=whole.name) if whole else None


def _as_ratio(sketch: Sketch, word: str) -> None:
    """A ratio that names one column only. One that does not add up may be that ratio itself."""
    measures = sketch.measures
    if sketch.answers["transform"] or any(each.other or each.holds for each in measures):
        return
    if len(measures) == 2:
        measures[:] = [replace(measures[0], operator="/", other=measures[1].column)]
        sketch.guess(f"{measures[0].column} / {measures[0].other}", word)
    elif not measures:
        sketch.leave_out(word)
    elif is_additive(sketch.column(measures[0])):
        if ratio := _of_the_total(sketch, measures[0]):
            measures[0] = ratio
            sketch.guess(f"{ratio.column} / {ratio.other}", word)
        else:
            sketch.leave_out(word)


def place_shares(sketch: Sketch, parts: Sequence[Part]) -> None:
    if not all(yes_of(sketch.column(each)) is not None for each in sketch.measures):
        _share_of_a_column(sketch, parts)
        measure, *others = sketch.measures
        is_plain = not others and measure == Measure(measure.column)
        if (
            is_plain
            and sketch.answers["aggregate"] in ("", "sum")
            and (test := _part(sketch, parts))
        ):
            sketch.filters = tuple(kept for kept in sketch.filters if kept != test)
            sketch.measures = [Measure(measure.column, "/", measure.column, 100, among=test)]
            sketch.answers |= {"aggregate": "sum", "transform": ""}
    elif test := _test_of_rows(sketch, parts):
        sketch.filters = tuple(kept for kept in sketch.filters if kept != test)
        sketch.keys = [key for key in sketch.keys if key.column != test.column]
        sketch.measures = [Measure(test.column, holds=test)]
        sketch.answers |= {"aggregate": "mean", "transform": ""}


def _share_of_a_column(sketch: Sketch, parts: Sequence[Part]) -> None:
    """In "the share of tax in cost", the second amount is the whole."""
    measures = sketch.measures
    if sketch.answers["transform"] != "share" or sketch.answers["aggregate"] not in _OF_PARTS:
        return
    wholes = (p.link.column.name for p in parts if p.link and p.lead in ("in", "of"))
    whole = [each for each in map(Measure, wholes) if each in measures]
    is_listed = any(p.role == Role.MEASURE and p.lead in ("and", "or", ",") for p in parts)
    is_listed = is_listed or [p.lead for p in parts if p.role == Role.MEASURE] == ["of", "of"]
    if len(measures) == 2 and whole and not (measures[0].other or is_listed):
        part = next(each for each in measures if each != whole[-1])
        measures[:] = [Measure(part.column, "/", whole[-1].column)]
    elif measures[1:] and not sketch.answers["layout"] and sketch.answers["mark"] == "":
        sketch.weight *= _EITHER  # of each other, or each of its own sum
    elif len(measures) == 1 and not measures[0].other and _is_fraction(sketch, measures[0]):
        measures[0] = replace(measures[0], factor=100, unit="%")
        sketch.answers["transform"] = ""
    elif len(measures) == 1 and not measures[0].other and _has_own_total(sketch, measures[0]):
        sketch.weight *= _EITHER
        sketch.may_be_spread = True
        if not sketch.answers.get("spread"):
            measures[0] = _of_the_total(sketch, measures[0]) or measures[0]
    if len(measures) == 1 and measures[0].operator == "/":
        measures[0] = replace(measures[0], factor=100, unit="%")
        sketch.answers |= {"aggregate": sketch.answers["aggregate"] or "sum", "transform": ""}


def _test_of_rows(sketch: Sketch, parts: Sequence[Part]) -> Filter | None:
    """In "the share of sequels by year" or "on time rate", what some rows of a group pass."""
    is_share = sketch.answers["transform"] == "share"
    is_rate = any(means_quotient(word) for part in parts for word in name_words(part.text)[-1:])
    keys = [key for key in (*sketch.keys, sketch.x, sketch.colour, sketch.facet) if key]
    if not keys or not (is_share or is_rate) or sketch.answers["mark"] == "pie":
        return None
    if sketch.measures:
        (first, *others), yes = sketch.measures, yes_of(sketch.column(sketch.measures[0]))
        is_alone = not (others or first.other)
        return Filter(first.column, "in", (yes,)) if is_alone and isinstance(yes, int) else None
    single = [kept for kept in sketch.filters if kept.test == "in" and len(kept.values) == 1]
    single = [kept for kept in single if sketch.column(kept).kind != "date"]
    if flagged := [kept for kept in single if yes_of(sketch.column(kept)) is not None]:
        return flagged[0]
    for key in sketch.keys if keys[1:] and is_rate and not is_share else ():
        if isinstance(yes := yes_of(sketch.column(key)), str | int):
            return Filter(key.column, "in", (yes,))
    return _part(sketch, parts)


def _part(sketch: Sketch, parts: Sequence[Part]) -> Filter | None:
    """In "mobile share by channel", the rows that are a part of each group.

    The words may as well ask how those rows are spread over the groups, which is the next row.
    """
    keys = [key for key in (*sketch.keys, sketch.x, sketch.colour, sketch.facet) if key]
    if sketch.answers["transform"] != "share" or sketch.answers["mark"] == "pie":
        return None
    tests = {p: p.filter for p in parts if p.filter and p.filter in sketch.filters}
    own = [p for p, f in tests.items() if not (is_time(sketch.column(f)) or sketch.uses(f.column))]
    own = [part for part in own if part.lead not in ("in", "for", *DENIALS)]
    first = next((place for place, p in enumerate(parts) if p.role in KEYS), len(parts))
    is_course = len(keys) == 1 and is_time(sketch.column(keys[0]))
    if not (found := [p for p in own if is_course or parts.index(p) < first]):
        return None
    sketch.weight *= 1 if is_course and not found[1:] else _EITHER
    sketch.may_be_spread = bool(keys)
    return tests[found[0]] if keys and not sketch.answers.get("spread") else None


def _has_own_total(sketch: Sketch, measure: Measure) -> bool:
    """As Waste Recycled has in Waste Total."""
    ratio = None if sketch.answers["mark"] == "pie" else _of_the_total(sketch, measure)
    words = {*name_words(measure.column)}
    return bool(ratio and "total" not in words and words & {*name_words(str(ratio.other))})


def _is_fraction(sketch: Sketch, measure: Measure) -> bool:
    low, high = sketch.column(measure).low, sketch.column(measure).high
    is_within = (
        isinstance(low, int | float) and isinstance(high, int | float) and 0 <= low < high <= 1
    )
    return (
        is_within
        and sketch.answers["mark"] not in ("pie", "histogram", "spread")
        and sketch.is_summary
    )
