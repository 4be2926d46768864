"""The steps that work on groups: top N, aggregate, pivot, transform and sort."""

from __future__ import annotations

from codemend_lsp.facts.chart import Chart, Filter
from codemend_lsp.planning.charts.preparing import Rows, assignment, identifier, one_or_list
from codemend_lsp.rewriting.unfit import Unfit

_CYCLES = (None, "hour of day", "weekday", "month of year")
_TRANSFORMED = {
    "share": "shares", "running total": "running_total", "rolling mean": "smoothed",
    "index": "indexed", "change": "change",
}  # fmt: skip


class Summary:
    """Statements that leave `self.name`: a value for each `x`, in a column for each series.

    With a facet, its columns are the panels, and `finish` is for one panel's part.
    """

    def __init__(self, rows: Rows) -> None:
        self._rows, self._chart = rows, rows.chart
        chart = rows.chart
        if rows.measures[1:] and (rows.facet or rows.colour):
            if rows.colour:
                raise Unfit
            rows.melt()
        if (rows.colour or rows.facet) and not (rows.x and chart.aggregate):
            raise Unfit
        self.is_wide = bool(rows.colour or (rows.measures[1:] and (rows.x or not chart.aggregate)))
        is_simple = not (self.is_wide or rows.facet or (chart.top and chart.top.other))
        self._top = "" if is_simple else choose_top(rows)
        self.name = rows.local(_name_of(chart, rows.measures))
        self._fill = "fill_value=0" * (chart.aggregate in ("count", "sum", "distinct"))
        self._fill *= not rows.divisor
        self._fill *= chart.mark != "heatmap" or chart.aggregate != "sum"
        self.lines = [*rows.lines]
        if rows.facet:
            self.lines.append(f"{self.name} = {self._aggregated()}.unstack({self._fill})")
        else:
            self.lines += self.finish(self.name, self._aggregated())

    def _aggregated(self) -> str:
        rows, chart = self._rows, self._chart
        if chart.aggregate and rows.x:
            return aggregated(rows, rows.grouped(rows.x, rows.colour, rows.facet), rows.measures)
        if not rows.measures:
            raise Unfit
        if chart.aggregate:
            return f"{rows.name}[{rows.measures!r}].{_method(chart)}()"
        indexed = f"{rows.name}.set_index({rows.x!r})" if rows.x else rows.name
        runs_along = rows.x and (chart.mark in ("line", "area") or chart.transform)
        return f"{indexed}[{one_or_list(rows.measures)}]" + ".sort_index()" * bool(runs_along)

    def finish(self, name: str, expression: str) -> list[str]:
        """A step calls its input `@`. One that needs it twice starts a new statement."""
        steps = [f"@.unstack({self._fill})"] if self._rows.colour else []
        chains = [[expression]]
        for step in (*steps, *self._transformed(), *self._ordered()):
            if step.count("@") > 1:
                chains.append([name])
            chains[-1].append(step[1:].replace("@", name))
        return [assignment(name, chain) for chain in chains]

    def _transformed(self) -> list[str]:
        chart = self._chart
        # A window counts periods, also those that have no rows.
        is_periodic = chart.x and chart.x.period not in _CYCLES
        periods = "pd.period_range(@.index.min(), @.index.max())"
        every = f"@.reindex({periods}, {self._fill})" if self._fill else f"@.reindex({periods})"
        complete = [every] if is_periodic and chart.aggregate else []
        if chart.transform == "share":
            return [
                "@.div(@.sum(axis=1), axis=0).mul(100)"
                if self.is_wide
                else "@.div(@.sum()).mul(100)"
            ]
        if chart.transform == "running total":
            return [*complete * self._has_zeros(), "@.cumsum()"]
        if chart.transform == "rolling mean":
            return [*complete, f"@.rolling({chart.window}, min_periods=1).mean()"]
        if chart.transform == "index":
            return ["@.div(@.bfill().iloc[0]).mul(100)"]
        if chart.transform == "change":
            return [*complete, "@.diff().div(@.shift().abs().replace(0, np.nan)).mul(100)"]
        return complete * self._has_zeros()

    def _has_zeros(self) -> bool:
        """Whether a line must drop to 0 at a period without rows, which no filter has taken out."""
        chart, x = self._chart, self._chart.x
        is_cut = any(
            x and kept.column == x.column and _leaves_holes(kept) for kept in chart.filters
        )
        is_ranked = chart.top and not chart.top.of_colour
        return chart.mark in ("line", "area") and bool(self._fill) and not (is_cut or is_ranked)

    def _ordered(self) -> list[str]:
        top, order = self._chart.top, self._chart.order
        steps = []
        if top and self._top:
            kept = f"[*{self._top}.astype(str), 'Other']" if top.other else self._top
            steps.append(f"@.reindex({'columns=' * top.of_colour}{kept})")
            steps += [f"@.dropna({'axis=1, ' * top.of_colour}how='all')"] * top.other
        elif top:
            steps.append(f"@.{'nsmallest' if top.smallest else 'nlargest'}({top.count})")
        if top and not top.of_colour and order == ("ascending" if top.smallest else "descending"):
            return steps
        if order == "name":
            return [*steps, "@.sort_index()"]
        if order:
            ordered = f".sort_values({'ascending=False' * (order == 'descending')})"
            total = "sum" if self._fill or self._chart.stacked else "mean"
            steps.append(
                f"@.loc[@.{total}(axis=1){ordered}.index]" if self.is_wide else f"@{ordered}"
            )
        return steps


def _leaves_holes(kept: Filter) -> bool:
    is_listed = kept.test == "not in" or (kept.test == "in" and len(kept.values) > 1)
    return is_listed or kept.part in ("month", "quarter")


def aggregated(rows: Rows, groups: str, measures: list[str]) -> str:
    if not measures:
        return f"{groups}.size()"
    if rows.divisor:
        factor = rows.chart.measures[0].factor
        ratio = f"sums[{measures[0]!r}] / sums[{rows.divisor!r}].replace(0, np.nan)"
        ratio += f" * {factor:.8g}" * (factor != 1)
        return f"{groups}[{[measures[0], rows.divisor]!r}].sum().pipe(lambda sums: {ratio})"
    return f"{groups}[{one_or_list(measures)}].{_method(rows.chart)}()"


def choose_top(rows: Rows) -> str:
    """Gives the name of the values that are kept, and calls the rest "Other" if that is asked."""
    top = rows.chart.top
    if top is None:
        return ""
    key = rows.colour if top.of_colour else rows.x
    if key is None:
        raise Unfit
    name = rows.local("bottom" if top.smallest else "top")
    totals = aggregated(rows, rows.grouped(key), rows.measures[:1])
    rows.lines.append(
        f"{name} = {totals}.{'nsmallest' if top.smallest else 'nlargest'}({top.count}).index"
    )
    if top.other:
        series = rows.of(key)
        gathered = rows.derive(
            "group", f"{series}.astype(str).where({series}.isin({name}), 'Other')"
        )
        rows.colour, rows.x = (gathered, rows.x) if top.of_colour else (rows.colour, gathered)
    return name


def _method(chart: Chart) -> str:
    return "nunique" if chart.aggregate == "distinct" else chart.aggregate or "median"


def _name_of(chart: Chart, measures: list[str]) -> str:
    if not chart.measures:
        return _TRANSFORMED.get(chart.transform or "", "counts")
    of = "values" if chart.measures[1:] else identifier(measures[0], "values")
    if chart.transform:
        return _TRANSFORMED[chart.transform]
    if chart.is_ratio_of_sums:
        return "ratios"
    if not chart.aggregate or chart.is_one_row_each:
        return f"{of}_series"
    return f"{'total' if chart.aggregate == 'sum' else chart.aggregate}_{of.removeprefix('total_')}"
