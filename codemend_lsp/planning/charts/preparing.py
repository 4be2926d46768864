"""The steps that work on rows: filters, derived columns, periods and bins."""

from __future__ import annotations

import calendar
import keyword
import re
import unicodedata
from collections.abc import Callable, Sequence

from codemend_lsp.facts.chart import Chart, Filter, Key, Measure, stand_ins
from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.planning.charts.wording import measure_label
from codemend_lsp.tables.conversion import converted, respelling

_FREQUENCIES = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_CALENDARS = [
    [name for name in names if name]
    for names in (calendar.month_abbr, calendar.month_name, calendar.day_abbr, calendar.day_name)
]
_LINE = 88


def identifier(text: str, otherwise: str = "value") -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z][a-z\d]*", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower())
    name = "_".join(words[:4])
    return name if name and not keyword.iskeyword(name) else otherwise


def call(function: str, *arguments: str, **keywords: object) -> str:
    """Keywords are source text, and are left out where they are None or False."""
    given = [f"{name}={value}" for name, value in keywords.items() if value not in (None, False)]
    every = [*arguments, *given]
    line = f"{function}({', '.join(every)})"
    if len(line) <= _LINE or not given:
        return line
    return "\n    ".join([f"{function}(", *(f"{argument}," for argument in every)]) + "\n)"


def assignment(name: str, chain: Sequence[str]) -> str:
    line = f"{name} = {''.join(chain)}"
    if len(line) <= _LINE or len(chain) == 1:
        return line
    return "\n    ".join([f"{name} = (", *chain]) + "\n)"


def one_or_list(names: Sequence[str]) -> str:
    return repr(list(names) if len(names) != 1 else names[0])


def _summed(chart: Chart) -> Sequence[Measure]:
    if not chart.is_ratio_of_sums:
        return chart.measures
    quotient = chart.measures[0]
    return [Measure(quotient.column, among=quotient.among), Measure(str(quotient.other))]


class Rows:
    """Statements that leave a table, `self.name`, with a plain column for each part of a chart."""

    def __init__(self, chart: Chart, table: Table, local: Callable[[str], str]) -> None:
        self.chart, self.name, self.local = chart, chart.table, local
        self.count = table.rows
        self.lines: list[str] = []
        self.categorical = False  # some key is a pandas category
        self._columns = {column.name: column for column in (*table.index, *table.columns)}
        self._new: dict[str, str] = {}
        if any(table.column(name) is None and name in self._columns for name in chart.columns):
            self.become(f"{self.name}.reset_index()")
        if table.melted and {"year", "value"} & {*chart.columns}:
            kept = [name for name in chart.columns if name not in ("year", "value")]
            long = f"{self.name}.melt({kept!r}, {list(table.melted)!r}, var_name='year')"
            self.become(f"{long}.astype({{'year': int}})")
        if method := respelling(map(self.column, chart.columns)):
            self.become(self.name + method)
        if gaps := stand_ins(chart, table):
            pairs = ", ".join(f"{name!r}: {{{number}: np.nan}}" for name, number in gaps.items())
            self.become(f"{self.name}.replace({{{pairs}}})")
        if tests := [self._test(kept) for kept in chart.filters]:
            masks = (
                f"({test})"
                if tests[1:] and (kept.is_of_columns or not test.endswith(")"))
                else test
                for test, kept in zip(tests, chart.filters, strict=True)
            )
            self.become(f"{self.name}[{(' | ' if chart.passes_any else ' & ').join(masks)}]")
        self.x, self.colour, self.facet = map(self._key, (chart.x, chart.colour, chart.facet))
        self.measures = list(map(self._measure, _summed(chart)))
        self.divisor = self.measures.pop() if chart.is_ratio_of_sums else None
        self.size = chart.size and self._measure(Measure(chart.size))
        self._assign()
        pair = [*self.measures, self.divisor] if self.divisor else []
        if any(
            self.column(name).missing or name in gaps or name not in chart.columns for name in pair
        ):
            self.become(f"{self.name}.dropna(subset={pair!r})")

    def column(self, name: str) -> Column:
        return self._columns.get(name) or Column(name)

    def of(self, column: str) -> str:
        return f"{self.name}[{column!r}]"

    def become(self, expression: str) -> None:
        self.name = self.local("rows")
        self.lines.append(f"{self.name} = {expression}")

    def grouped(self, *keys: str | None, table: str = "") -> str:
        observed = ", observed=True" * self.categorical
        return f"{table or self.name}.groupby({one_or_list(list(filter(None, keys)))}{observed})"

    def derive(self, name: str, expression: str) -> str:
        name = self._add(name, expression)
        self._assign()
        return name

    def melt(self) -> None:
        """The measures become one, told apart by `x`, or by colour where there is an `x`."""
        names, values = self._free("measure"), self._free("value")
        kept = [key for key in (self.x, self.colour, self.facet, self.size) if key]
        melted = call(
            f"{self.name}.melt",
            id_vars=repr(kept) if kept else None,
            value_vars=repr(self.measures),
            var_name=repr(names),
            value_name=repr(values),
        )
        self.become(melted)
        self.measures = [values]
        if self.x or self.chart.mark == "histogram":
            self.colour = names
        else:
            self.x = names

    def _assign(self) -> None:
        if self._new:
            self.become(call(f"{self.name}.assign", **self._new))
            self._columns |= {name: Column(name) for name in self._new}
            self._new = {}

    def _free(self, name: str) -> str:
        while name in self._columns or name in self._new or name in ("self", "function"):
            name += "_"
        return name

    def _add(self, name: str, expression: str) -> str:
        name = self._free(name)
        self._new[name] = expression
        return name

    def _typed(self, name: str) -> str:
        return converted(self.of(name), self.column(name))

    def _dates(self, name: str) -> str:
        is_date = self.column(name).kind == "date"
        return self._typed(name) if is_date else f"pd.to_datetime({self.of(name)})"

    def _test(self, kept: Filter) -> str:
        usual: dict[object, str] = dict(self.column(kept.column).respelt)
        values, first = [usual.get(value, value) for value in kept.values], str(kept.values[0])
        if kept.part:
            series = f"{self._dates(kept.column)}.dt.{kept.part}"
        elif self.column(kept.column).kind == "date":
            # As periods, so that a day holds all its hours.
            frequency = "Q" if "Q" in first else "M" if first.count("-") == 1 else "D"
            series = f"{self._dates(kept.column)}.dt.to_period({frequency!r})"
            series += ".astype(str)" * (kept.test.endswith("in") and len(values) > 1)
        else:
            series = self._typed(kept.column)
        if kept.is_of_columns:
            return f"{series} {kept.test} {self._typed(first)}"
        if kept.test == "between":
            return f"{series}.between({values[0]!r}, {values[1]!r})"
        if len(values) > 1:
            return f"{'~' * (kept.test == 'not in')}{series}.isin({values!r})"
        return f"{series} {({'in': '==', 'not in': '!='}).get(kept.test, kept.test)} {values[0]!r}"

    def _key(self, key: Key | None) -> str | None:
        if key is None:
            return None
        column, name, series = (
            self.column(key.column),
            identifier(key.column),
            self._typed(key.column),
        )
        is_counted = self.chart.mark == "histogram" and key is self.chart.x
        if key.period:
            return self._add(identifier(key.period), self._period(key))
        if key.width and not is_counted:
            series += ".dt.year" * (column.kind == "date")
            return self._add(f"{name}_from", f"{series} // {key.width!r} * {key.width!r}")
        if key.bins and not is_counted:
            self.categorical = True
            return self._add(f"{name}_range", f"pd.cut({series}, {key.bins}, precision=1)")
        for names in _CALENDARS if 1 < column.distinct == len(column.values) else ():
            if set(column.values) <= set(names):
                return self._add(name, self._ordered(series, repr(names)))
        return self._add(name, series) if column.text else key.column

    def _period(self, key: Key) -> str:
        dates = f"{self._dates(key.column)}.dt"
        if key.period == "weekday":
            return self._ordered(f"{dates}.day_name()", "list(calendar.day_name)")
        if key.period == "month of year":
            return self._ordered(f"{dates}.month_name()", "calendar.month_name[1:]")
        if key.period == "hour of day":
            return f"{dates}.hour"
        return f"{dates}.to_period({_FREQUENCIES[str(key.period)]!r})"

    def _ordered(self, series: str, names: str) -> str:
        self.categorical = True
        return f"pd.Categorical({series}, {names})"

    def _measure(self, measure: Measure) -> str:
        if measure.holds:
            passed = f"({self._test(measure.holds)}).mul(100)"
            known = f".where({self.of(measure.column)}.notna())"
            return self._add("percent", passed + known * self.column(measure.column).missing)
        expression = self._typed(measure.column)
        if measure.among:
            return self._add("part", f"{expression}.where({self._test(measure.among)}, 0)")
        if measure.other:
            other, low = self._typed(measure.other), self.column(measure.other).low
            if measure.operator == "/" and not (isinstance(low, int | float) and low > 0):
                other += ".replace(0, np.nan)"
            expression = f"{expression} {measure.operator} {other}"
        if measure.factor != 1:
            expression = f"({expression})" if measure.operator in ("+", "-") else expression
            divisor = round(1 / measure.factor, 6)
            is_round = divisor > 1 and divisor.is_integer()
            expression += f" / {divisor:.0f}" if is_round else f" * {measure.factor:.8g}"
        if measure.offset:
            expression += f" {'-' if measure.offset < 0 else '+'} {abs(measure.offset):.8g}"
        if expression == self.of(measure.column):
            return measure.column
        label = measure_label(measure).replace(" / ", " per ").replace(" - ", " minus ")
        return self._add(identifier(label), expression)
