"""Holds a finished chart against the names, numbers and steps that its request spells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from datetime import datetime, time
from itertools import pairwise

from codemend_lsp.facts.chart import Chart, Key
from codemend_lsp.facts.roles import is_continuous, is_year
from codemend_lsp.facts.tables import Column
from codemend_lsp.ranking.chart_labels import Hint, Role
from codemend_lsp.understanding.charts.likeness import known_form, unspelt
from codemend_lsp.understanding.charts.linking import DENIALS, is_additive, is_subject, period_in
from codemend_lsp.understanding.charts.mentions import TESTS, Part
from codemend_lsp.understanding.charts.sketch import Sketch
from codemend_lsp.understanding.charts.spelling import Unit, joined, name_words, names_of, telling
from codemend_lsp.understanding.lexicon import spellings

_STATISTICS = ("mean", "median", "sum")
_BEFORE_VALUES = ("in", "on", "at", "from", "for")
_EITHER = 0.65  # what a chart is worth where its words may as well ask for other numbers


def account(
    sketch: Sketch, chart: Chart, parts: Sequence[Part], units: Sequence[Unit], own: Set[str]
) -> None:
    """`own` words are those of requests in general, which spell a part of a name by chance."""
    placed = (part.text for part in parts if part.role != Role.PLAIN)
    heard = {word for text in placed for word in name_words(text)}
    passed = [unit for unit in units if heard.isdisjoint(name_words(unit.text))]
    for unit in passed:
        if _is_unused_name(unit, sketch, chart, own) or _is_unused_number(unit, chart):
            sketch.leave_out(unit.text)
    for part in filter(_may_be_absent_value, parts):
        sketch.leave_out(part.text)
    for words in (*_steps_left_out(sketch, chart, parts, units), *_idle(sketch, chart, parts)):
        sketch.leave_out(words)
    if chart.aggregate and not sketch.answers["aggregate"]:
        for word in _strange_statistics(parts, passed, units, own):
            sketch.leave_out(word)
        if years := _years_added_up(sketch, chart):
            sketch.guesses.append(f"over every {years}")
            sketch.weight *= _EITHER
    if _may_be_of_totals(sketch, chart, parts):
        sketch.guesses.append("over single rows and not over their totals")
        sketch.weight *= _EITHER


def _is_unused_name(unit: Unit, sketch: Sketch, chart: Chart, own: Set[str]) -> bool:
    is_telling = unit.hint & (Hint.NUMBER | Hint.VALUE) and unit.text not in own
    if not is_telling or is_subject(unit.text, sketch.table):
        return False
    names, key = names_of(sketch.table), joined(name_words(unit.text))
    found = [*names.whole.get(key, ())]
    if chart.transform == "share":  # elsewhere, a word of a name mostly stands for the rows
        found += (name for name in names.parts.get(key, ()) if name.value is None)
    return bool(found) and all(name.column.name not in chart.columns for name in found)


def _may_be_absent_value(part: Part) -> bool:
    """ "In Italy" resembles Spain and France as "by country" does, but may ask for its rows."""
    if not part.link or part.filter or part.link.column.kind != "category":
        return False
    said = name_words(part.text)
    is_spelt = len(unspelt(said, name_words(part.link.column.name))) < len(telling(said))
    return part.lead in _BEFORE_VALUES and not is_spelt


def _is_unused_number(unit: Unit, chart: Chart) -> bool:
    """An index starts at 100, and shares add up to it."""
    is_implied = unit.text == "100" and (
        chart.transform or chart.stacked or any(m.unit for m in chart.measures)
    )
    is_named = any(unit.text in name_words(name) for name in chart.columns)
    return unit.text[:1].isdigit() and not (is_implied or is_named)


def _steps_left_out(
    sketch: Sketch, chart: Chart, parts: Sequence[Part], units: Sequence[Unit]
) -> Iterator[str]:
    amounts = [part for part in parts if part.link and is_continuous(part.link.column)]
    said = {part: _statistic(part.lead) for part in amounts if part.role == Role.MEASURE}
    if len(set(said.values()) - {""}) > 1:  # one aggregate serves the whole chart
        yield from (f"{p.lead} {p.text}" for p in said if said[p] not in ("", chart.aggregate))
    tested = {kept.column for kept in chart.filters}
    for part in (part for part in amounts if part.lead in DENIALS):
        if part.link and part.link.column.name not in tested:
            yield f"{part.lead} {part.text}"
    for first, second in pairwise(unit.text for unit in units):
        if spellings("thresholds").get(first) in ("<", ">") and _statistic(second) not in (
            "",
            "sum",
        ):
            yield f"{first} {second}"
    for one, link, other in zip(units, units[1:], units[2:], strict=False):
        is_repeated = one.text == other.text and period_in([one.text])[0]
        if is_repeated and link.text in ("over", "on") and chart.transform != "change":
            yield f"{one.text} {link.text} {other.text}"


def _idle(sketch: Sketch, chart: Chart, parts: Sequence[Part]) -> Iterator[str]:
    """What does nothing in this chart was likely meant for another."""
    kept = {(f.column, f.part): f for f in chart.filters if f.test == "in"}
    is_one_bar = chart.mark == "bar" and not chart.measures[1:]
    for part in parts:
        test, link = part.filter, part.link
        if test and test.test == "not in" and (test.column, test.part) in kept:
            yield part.text  # "2023 minus 2022"
        elif test and test in kept.values() and is_one_bar and chart.keys == (Key(test.column),):
            yield part.text  # one bar, as of "relative to Oslo"
        elif link and link.period == "hour" and not _has_hours(link.column):
            yield part.text
        elif (
            link
            and chart.top
            and not chart.top.of_colour
            and part.lead == "each"
            and chart.keys[1:]
        ):
            yield f"each {part.text}"  # it ranks over all groups
    sides = [
        (f.column, f.part, f.test[0])
        for f in chart.filters
        if f.test[0] in "<>" and not f.is_of_columns
    ]
    yield from {side[0] for side in sides if sides.count(side) > 1}  # two lower bounds
    if sketch.answers["rest"] and not chart.top:
        yield "the rest"
    if sketch.answers["layout"] == "stacked" and chart.mark == "point":
        yield "stacked"


def _has_hours(column: Column) -> bool:
    ends = (column.low, column.high)
    return not all(isinstance(end, datetime) and end.time() == time() for end in ends)


def _strange_statistics(
    parts: Sequence[Part], passed: Sequence[Unit], units: Sequence[Unit], own: Set[str]
) -> Iterator[str]:
    """In "variance of weight", a word that the reader has never met stands where one would."""
    starts = {name_words(part.text)[0] for part in parts if part.role == Role.MEASURE}
    for unit, link, after in zip(units, units[1:], units[2:], strict=False):
        is_strange = unit in passed and not unit.hint and known_form(unit.text) not in own
        if is_strange and link.text == "of" and name_words(after.text)[0] in starts:
            yield from [unit.text] * (not unit.text.endswith("s") and unit.text.isalpha())


def _years_added_up(sketch: Sketch, chart: Chart) -> str:
    """Of each country in each year, a sum of costs means something, and one of people nothing."""
    table = sketch.table
    years = [c for c in table.columns if is_year(c) and c.name not in chart.columns]
    names = (c for c in table.columns if c.kind == "category" and c.distinct > 1)
    is_grid = years and any(c.distinct * years[0].distinct == table.rows for c in names)
    return years[0].name if is_grid and chart.aggregate == "sum" else ""


def _may_be_of_totals(sketch: Sketch, chart: Chart, parts: Sequence[Part]) -> bool:
    """As in "average monthly sales" and "shops with total sales over 500"."""
    if not chart.aggregate or chart.is_one_row_each:
        return False
    adds_up = all(is_additive(sketch.column(measure)) for measure in chart.measures)
    for part, after in pairwise(parts):
        if not (part.link and _statistic(part.lead)):
            continue
        if part.link.period and chart.aggregate == "mean" and adds_up:
            return not (part.link.column.unique and part.link.period == "day")
        if after.role in TESTS and after.filter and after.filter.column == part.link.column.name:
            return True
    return False


def _statistic(word: str) -> str:
    name = spellings("statistics").get(word, "")
    return name if name in _STATISTICS else ""
