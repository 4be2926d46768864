"""Parses the value that a condition compares with, and finds the column that it is of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta

from codemend_lsp.facts.chart import Filter, Test
from codemend_lsp.facts.roles import is_continuous, is_serial
from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.understanding.charts.linking import columns_for, period_in, time_links, values_for
from codemend_lsp.understanding.charts.spelling import name_words
from codemend_lsp.understanding.numbers import number_in
from codemend_lsp.understanding.row_tests import date_said, numbers_said
from codemend_lsp.understanding.units import conversion

Scored = tuple[Filter, float]
_UNNAMED = 0.5  # the score of a link by a column's range alone
_DAYS = {"day": 1, "week": 7}
_MONTH_COUNTS = {"month": 1, "quarter": 3, "year": 12}
_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}


def filters_for(test: Test, text: str, table: Table, column: Column | None = None) -> list[Scored]:
    """Best first, each with a link's score. `text` is one value: "east", "2023", "Q3", "10k"."""
    found: list[Scored] = []
    if test in ("in", "not in"):
        links = (link for link in values_for(text, table) if column in (None, link.column))
        for link in links:
            usual = dict(link.column.respelt).get(link.value or "", link.value or "")
            found.append((Filter(link.column.name, test, (usual,)), link.score))
    times = [(column, 1.0)] if column else [(link.column, link.score) for link in time_links(table)]
    found += [(kept, score) for time, score in times for kept in _of_time(test, text, time)]
    if column and not found:
        found += _of_column(test, text, column, table)
    elif not found and test not in ("in", "not in"):  # the unit may tell the column
        measured = (c for c in table.columns if is_continuous(c) and conversion(c.name, text))
        found += [pair for each in measured for pair in _of_column(test, text, each, table)]
    return sorted(found, key=lambda pair: -pair[1])


def holding(test: Test, text: str, table: Table) -> list[Scored]:
    """For a bound that names no column: guesses at those whose numbers lie on both sides of it."""
    number = number_in(text) or 0
    return [
        (kept, _UNNAMED)
        for column in table.columns
        if is_continuous(column) and not is_serial(column)
        if isinstance(column.low, int | float) and isinstance(column.high, int | float)
        if column.low < number < column.high
        for kept, _ in _of_column(test, text, column, table)
    ]


def _of_column(test: Test, text: str, column: Column, table: Table) -> Iterator[Scored]:
    number = number_in(text)
    if number is None and test not in ("in", "not in") and column.kind == "number":
        others = (link for link in columns_for(text, table) if link.column.kind == "number")
        for link in (link for link in others if link.column is not column):
            yield Filter(column.name, test, (link.column.name,), is_of_columns=True), link.score
    elif number is not None and column.kind in ("number", "unknown"):
        number = float(numbers_said(text)[0]) if "," in text and number < 1000 else number  # "1,5"
        if unit := conversion(column.name, text):
            number = float(f"{(number - unit.offset) / unit.factor:.6g}")
        elif any(conversion(each.name, text) for each in table.columns if is_continuous(each)):
            return
        is_fraction = "%" in text and isinstance(column.high, int | float) and column.high <= 1
        number = number / 100 if is_fraction else number
        yield Filter(column.name, test, (int(number) if number.is_integer() else number,)), 1
    elif test in ("in", "not in") and column.kind in ("category", "unknown"):
        if text.lower() in _TRUTHS and all(
            isinstance(value, bool) for value in column.values or [0]
        ):
            yield Filter(column.name, test, (_TRUTHS[text.lower()],)), 1
        elif not table.complete or column.distinct > len(column.values):
            yield Filter(column.name, test, (text,)), 0.5  # the sample may have missed it


def _of_time(test: Test, text: str, column: Column) -> Iterator[Filter]:
    if (said := date_said(text)) is None:
        return
    year, (first, last), day = said
    quarter = last // 3 if last - first == 2 else 0
    if column.kind == "number" and year and last - first == 11:
        is_short = isinstance(column.high, int | float) and 50 <= column.high < 100 and year < 2000
        yield Filter(
            column.name, test, (year % 100 if is_short and "year" in column.name.lower() else year,)
        )
    elif column.kind != "date":
        return
    elif year and first == last:
        with suppress(ValueError):
            yield Filter(column.name, test, (str(date(year, first, day or 1))[: 10 if day else 7],))
    elif year and quarter:
        yield Filter(column.name, test, (f"{year}Q{quarter}",))
    elif year and last - first == 11:
        yield Filter(column.name, test, (year,), "year")
    elif quarter or (first == last and not day):
        yield Filter(column.name, test, (quarter or first,), "quarter" if quarter else "month")


def latest(text: str, table: Table) -> Iterator[Scored]:
    """ "3 years", counted back from the table's last date."""
    period, count = period_in(name_words(text))[0], int(min(number_in(text) or 1, 999))
    for column, score, *_ in time_links(table) if table.complete and period else ():
        last = column.high
        if isinstance(last, int | float) and period == "year":
            yield Filter(column.name, ">", (int(last) - count,)), score
        elif isinstance(last, datetime) and period in _DAYS:
            yield (
                Filter(column.name, ">", (str(last.date() - timedelta(count * _DAYS[period])),)),
                score,
            )
        elif isinstance(last, datetime) and period in _MONTH_COUNTS:
            year, month = divmod(
                last.year * 12 + last.month - 1 - count * _MONTH_COUNTS[period], 12
            )
            yield Filter(column.name, ">", (f"{max(year, 1700)}-{month + 1:02}",)), score


def merged(filters: Iterable[Filter]) -> tuple[Filter, ...]:
    """Values of one column are alternatives, and two bounds are one range."""
    found: dict[tuple[object, ...], Filter] = {}
    for kept in filters:
        same = (kept.column, kept.part, kept.test)
        if same in found and kept.test in ("in", "not in"):
            kept = replace(kept, values=tuple(dict.fromkeys(found[same].values + kept.values)))
        found[same] = kept
    for (*subject, test), low in list(found.items()):
        high = found.get((*subject, "<="))
        if test == ">=" and high and not low.is_of_columns and _precision(low) == _precision(high):
            found[(*subject, test)] = replace(low, test="between", values=low.values + high.values)
            del found[(*subject, "<=")]
    return tuple(found.values())


def _precision(kept: Filter) -> int:
    """Of a date's text."""
    return len(kept.values[0]) if isinstance(kept.values[0], str) else 0


def leaves_nothing(kept: Filter, column: Column) -> bool:
    """As far as the column's least and greatest values tell."""
    ends = [
        getattr(end, "year", None) if kept.part == "year" else end
        for end in (column.low, column.high)
    ]
    low, high = ends
    numbers = [value for value in kept.values if not isinstance(value, str)]
    if not (numbers and isinstance(low, int | float) and isinstance(high, int | float)):
        return False
    is_above, is_below = min(numbers) > high, max(numbers) < low
    return kept.test != "not in" and (
        (is_above and "<" not in kept.test) or (is_below and ">" not in kept.test)
    )
