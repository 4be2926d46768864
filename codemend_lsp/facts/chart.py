"""The chart grammar: a table, then steps, then a mark with its channels.

The steps are fields of `Chart` and always run in one order: filter, derive, period or bin, top N,
aggregate, transform, sort. A change to a chart is therefore one `dataclasses.replace`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from codemend_lsp.facts.tables import DateText, Table

Mark = Literal["bar", "line", "area", "point", "histogram", "box", "violin", "heatmap", "pie"]
Aggregate = Literal["count", "sum", "mean", "median", "min", "max", "std", "distinct"]
Transform = Literal["share", "running total", "rolling mean", "index", "change"]
Order = Literal["descending", "ascending", "name"]
# The last three gather the same time of every day, week or year.
Period = Literal[
    "hour", "day", "week", "month", "quarter", "year", "hour of day", "weekday", "month of year"
]
Test = Literal["in", "not in", "<", "<=", ">", ">=", "between"]
Operator = Literal["/", "-", "+", "*"]


@dataclass(frozen=True, slots=True)
class Filter:
    """The rows to keep. A date is "2021-03-05", "2021-03", "2021Q1", or its `part` as a number."""

    column: str
    test: Test
    values: tuple[str | float | bool, ...]  # two for `between`, which includes both
    part: Literal["year", "quarter", "month"] | None = None
    is_of_columns: bool = False  # its value is the name of another column


@dataclass(frozen=True, slots=True)
class Measure:
    """A column, or two joined by an operator; then `* factor + offset`, which gives `unit`."""

    column: str
    operator: Operator | None = None
    other: str | None = None
    factor: float = 1
    offset: float = 0
    unit: str = ""
    holds: Filter | None = None  # if set, 100 for a row that passes this test of the column, else 0
    among: Filter | None = None  # if set, `column` counts as 0 in the rows that fail this test


@dataclass(frozen=True, slots=True)
class Key:
    """A column that runs along an axis or tells groups apart."""

    column: str
    period: Period | None = None  # of a date
    bins: int | None = None  # of a number: so many equal ranges
    width: float | None = None  # or ranges of this width; of a date, in years


@dataclass(frozen=True, slots=True)
class Top:
    """Only the values of `x` with the largest measure."""

    count: int
    smallest: bool = False
    other: bool = False  # the rest are gathered as "Other"
    of_colour: bool = False  # it chooses among the values of `colour`, not of `x`


@dataclass(frozen=True, slots=True)
class Chart:
    """`x` and `measures` are what a bar chart has along its base and as its heights.

    A histogram counts the rows in the bins of `x`. A heatmap has `x` across, `colour` down and its
    measure in the cells. A pie has a slice for each value of `x`.
    """

    table: str  # the script's expression for it
    mark: Mark
    x: Key | None = None  # without it: the table's index, or one mark for each measure
    measures: tuple[Measure, ...] = ()  # several are melted into series; none for a count of rows
    aggregate: Aggregate | None = None  # None draws the rows as they are
    colour: Key | None = None  # pivoted into series
    size: str | None = None  # a column, for points
    facet: Key | None = None
    filters: tuple[Filter, ...] = ()
    passes_any: bool = False  # a row need pass only one of the filters
    transform: Transform | None = None
    window: int = 7  # of a rolling mean, in steps of `x`
    order: Order | None = None  # of `x`: by the measure, or by name
    top: Top | None = None
    stacked: bool = False
    sideways: bool = False
    trend: bool = False  # a straight line fitted to points
    is_one_row_each: bool = False  # so the aggregate changes nothing, and goes unnamed

    @property
    def keys(self) -> tuple[Key, ...]:
        return tuple(key for key in (self.x, self.colour, self.facet) if key)

    @property
    def is_ratio_of_sums(self) -> bool:
        """A sum of each row's quotient would mean nothing."""
        is_quotient = len(self.measures) == 1 and self.measures[0].operator == "/"
        return is_quotient and self.aggregate == "sum" and self.x is not None

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that it reads."""
        parts: tuple[Key | Measure | Filter, ...] = (*self.keys, *self.measures, *self.filters)
        others = [self.size, *(measure.other for measure in self.measures)]
        others += [measure.among.column for measure in self.measures if measure.among]
        others += [str(kept.values[0]) for kept in self.filters if kept.is_of_columns]
        return tuple(dict.fromkeys([*(part.column for part in parts), *filter(None, others)]))


def guessed_dates(chart: Chart, table: Table) -> str:
    """ "day" or "month": which is taken to come first, where no date tells. Else ""."""
    texts = (c.text for c in (*table.columns, *table.index) if c.name in chart.columns)
    forms = (text.format for text in texts if isinstance(text, DateText) and text.ambiguous)
    return next(("day" if form.startswith("%d") else "month" for form in forms), "")


def stand_ins(chart: Chart, table: Table) -> dict[str, int]:
    """The numbers that mean a missing value, by the columns that it reads."""
    return {c.name: c.stand_in for c in table.columns if c.stand_in and c.name in chart.columns}
