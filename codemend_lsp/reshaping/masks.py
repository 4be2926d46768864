"""Code that tells which rows pass a test."""

from __future__ import annotations

import calendar
from collections.abc import Callable, Sequence
from datetime import datetime
from operator import ge, gt, le, lt
from typing import Any, NamedTuple

from codemend_lsp.facts.roles import is_year
from codemend_lsp.facts.tables import Column
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.tables.conversion import converted, spellings_of
from codemend_lsp.understanding.reshapes import Mention
from codemend_lsp.understanding.row_tests import RowTest, Stretch

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_PASSES: dict[str, Callable[[Any, Any], bool]] = {"<": lt, "<=": le, ">": gt, ">=": ge}
_FENCE = 3  # standard deviations from the mean, past which a value is an outlier


class Subject(NamedTuple):
    """What a test is made on."""

    code: str
    column: Column
    held: str = "series"  # or "index", or "array"


def among(subject: Subject, values: Sequence[Any], keep: bool) -> str:
    values = spellings_of(values, subject.column)
    if len(values) == 1:
        if isinstance(values[0], bool):
            return "~" * (values[0] != keep) + subject.code
        return f"{subject.code} {'==' if keep else '!='} {values[0]!r}"
    listed = repr(list(values))
    test = (
        f"np.isin({subject.code}, {listed})"
        if subject.held == "array"
        else f"{subject.code}.isin({listed})"
    )
    return "~" * (not keep) + test


def is_about_dates(test: RowTest) -> bool:
    return (
        test.test == "weekdays"
        or bool(test.span and test.test in ("first", "last", "every"))
        or any(each.months != (1, 12) for each in test.dates)
    )


def mask(test: RowTest, subject: Subject, keep: bool) -> str:
    column = subject.column
    if test.test == "missing":
        found = f"np.isnan({subject.code})" if subject.held == "array" else f"{subject.code}.isna()"
        return (
            found
            if keep
            else found.replace(".isna()", ".notna()")
            if subject.held != "array"
            else f"~{found}"
        )
    if column.kind == "category":
        return among(subject, categories_passing(test, column), keep)
    is_counted_back = test.test in ("first", "last")
    code = (
        subject.code
        if column.is_period and not is_counted_back
        else converted(subject.code, column)
    )
    if column.kind == "date" or (
        column.kind == "unknown" and is_about_dates(test) and not test.span
    ):
        is_real = subject.held != "array" and column.kind == "date"
        dates = code if is_real or column.text else f"pd.to_datetime({code})"
        return _of_dates(test, subject._replace(code=dates), keep)
    return _of_numbers(test, subject._replace(code=code), keep)


def categories_passing(test: RowTest, column: Column) -> list[Any]:
    """Categories such as months and quarters, or numbers held as text."""
    values, said = list(column.values), Mention(test.quotation)
    if test.test == "weekdays":
        names = [calendar.day_name[int(day)] for day in test.numbers]
        found = [value for name in names for value in Mention(name).among(values)]
    elif test.test == "in":
        found = [v for part in said.parts() for v in values if part.likeness(v) > 0.75]
        found = found or [v for v in values if v in test.numbers or _is_within(v, test.dates)]
    else:
        places = [i for each in test.dates for i, v in enumerate(values) if _is_within(v, [each])]
        first, after = min(places, default=0), max(places, default=0) + 1
        ends = {
            "between": values[first:after],
            "<": values[:first],
            "<=": values[:after],
            ">": values[after:],
            ">=": values[first:],
        }
        found = ends.get(test.test, []) if places else []
    if not found:
        raise Unfit
    return list(dict.fromkeys(found))


def _is_within(value: Any, stretches: Sequence[Stretch]) -> bool:
    """Whether a category such as "Mar" or "2021 Q3" lies in one of them."""
    said = Mention(str(value)).test
    return any(
        each.months[0] <= own.months[0] <= own.months[1] <= each.months[1]
        and (each.year == own.year or (each.months != (1, 12) and None in (each.year, own.year)))
        for own in (said.dates[:1] if said else ())
        for each in stretches
    )


def _compared(code: str, sign: str, bound: object, keep: bool) -> str:
    return f"{code} {sign if keep else _OPPOSITE[sign]} {bound}"


def _within(code: str, low: object, high: object, keep: bool, sign: str = "<=") -> str:
    above, below = _compared(code, ">=", low, keep), _compared(code, sign, high, keep)
    return f"({above}) {'&' if keep else '|'} ({below})"


def _of_numbers(test: RowTest, subject: Subject, keep: bool) -> str:
    code, numbers, column = subject.code, test.numbers, subject.column
    if test.dates and is_about_dates(test) and not is_year(column):
        months = [m for each in test.dates for m in range(each.months[0], each.months[1] + 1)]
        numbers = (months[0], months[-1]) if test.test == "between" else tuple(months)
    if test.is_percent and isinstance(column.high, int | float) and column.high <= 1:
        numbers = tuple(number / 100 for number in numbers)
    if test.test == "outliers":
        return _compared(f"np.abs({code} - {code}.mean())", ">", f"{_FENCE} * {code}.std()", keep)
    if test.test in ("first", "last"):
        sign, end = ("<", "min() +") if test.test == "first" else (">", "max() -")
        reach = numbers[0] if numbers else 1
        return _compared(
            code,
            sign + "=" * (test.unit is not None and not test.span),
            f"{code}.{end} {reach}",
            keep,
        )
    if test.test in ("top", "bottom"):
        sign, share = (">", 100 - test.numbers[0]) if test.test == "top" else ("<", test.numbers[0])
        return _compared(code, sign, f"np.nanpercentile({code}, {share})", keep)
    if test.test == "between":
        return _within(code, min(numbers), max(numbers), keep)
    if test.test in ("in", "not in"):
        return among(subject, numbers, keep == (test.test == "in"))
    if test.test not in _OPPOSITE or not (numbers or test.level):
        raise Unfit
    sign = test.test if keep else _OPPOSITE[test.test]
    is_listed = numbers and column.kind == "number" and 0 < column.distinct == len(column.values)
    if is_listed and not any(_PASSES[sign](value, numbers[0]) for value in column.values):
        raise Declined(
            f"That would leave nothing: the values run from {column.low} to {column.high}."
        )
    return _compared(code, test.test, numbers[0] if numbers else f"np.{test.level}({code})", keep)


def _of_dates(test: RowTest, subject: Subject, keep: bool) -> str:
    code, column, dates = subject.code, subject.column, test.dates

    def part(name: str) -> Subject:
        return Subject(f"{code}{'.dt' * (subject.held == 'series')}.{name}", column)

    if test.test == "weekdays":
        days = sorted(set(map(int, test.numbers)))
        if days in ([5, 6], [0, 1, 2, 3, 4]):
            return _compared(part("day_of_week").code, "<", 5, keep == (days[0] == 0))
        return among(part("day_of_week"), days, keep)
    if test.test in ("first", "last") and test.span:
        count, unit = (
            (3 * test.count, "month") if test.span == "quarter" else (test.count, test.span)
        )
        sign, end = ("<", "min() +") if test.test == "first" else (">", "max() -")
        return _compared(code, sign, f"{code}.{end} pd.DateOffset({unit}s={count})", keep)
    if not dates:
        raise Unfit
    _check_present(test, column)
    if all(each.months == (1, 12) for each in dates):
        return _of_numbers(
            RowTest(test.test, tuple(each.year or 0 for each in dates)), part("year"), keep
        )
    if all(each.year is None and each.day is None for each in dates):
        late = test.test in (">", "<=")
        months = tuple(m for each in dates for m in range(each.months[0], each.months[1] + 1))
        if test.test == "between" and months[0] > months[-1]:  # over the new year
            months = tuple(m for m in range(1, 13) if not months[-1] < m < months[0])
            return among(part("month"), months, keep)
        bounds = months if test.test in ("in", "between") else (months[-1] if late else months[0],)
        return _of_numbers(
            RowTest(test.test, bounds), part("month")._replace(column=Column("")), keep
        )
    year = column.high.year if isinstance(column.high, datetime) else datetime.now().year
    first, after = (repr(str(day)) for day in (dates[0].ends(year)[0], dates[-1].ends(year)[1]))
    if test.test == "in" and len(dates) > 1:
        each = (_of_dates(RowTest("in", dates=(one,)), subject, keep) for one in dates)
        return f" {'|' if keep else '&'} ".join(f"({one})" for one in each)
    if test.test in ("in", "between"):
        return _within(code, first, after, keep, "<")
    sign, bound = {"<": ("<", first), "<=": ("<", after), ">": (">=", after), ">=": (">=", first)}[
        test.test
    ]
    return _compared(code, sign, bound, keep)


def _check_present(test: RowTest, column: Column) -> None:
    low, high = column.low, column.high
    years = [each.year for each in test.dates if each.year]
    if not (isinstance(low, datetime) and isinstance(high, datetime)):
        return
    if test.test == "in" and years and not any(low.year <= year <= high.year for year in years):
        span = f"{low:%Y-%m-%d} to {high:%Y-%m-%d}"
        raise Declined(f"The data has no {test.quotation}: it runs from {span}.")


def described(test: RowTest, name: str) -> str:
    """For a row's title."""
    is_bare = test.test in ("first", "last", "every", "top", "bottom", "missing", "outliers") or (
        test.dates and is_about_dates(test)
    )
    return test.quotation if is_bare or not name else f"{name} {test.quotation}"
