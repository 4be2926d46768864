"""The charts that one call of seaborn draws, for scripts that use it."""

from __future__ import annotations

from codemend_lsp.facts.chart import Chart
from codemend_lsp.planning.charts.preparing import Rows, call
from codemend_lsp.tables.conversion import as_text, holds_text

_KINDS = {"point": "scatter", "histogram": "hist"}
_GRIDS = {"scatter": "relplot", "line": "relplot", "hist": "displot"}


def suits(chart: Chart, is_asked: bool) -> bool:
    """Summaries stay with pandas, whose result shows the numbers, unless seaborn is asked for."""
    is_histogram = chart.mark == "histogram"
    keys = (key for key in chart.keys if not (is_histogram and key is chart.x))
    if chart.top or chart.order or chart.trend or any(key.period or key.bins for key in keys):
        return False
    if is_histogram or chart.transform or chart.is_ratio_of_sums:
        return is_histogram
    if chart.mark in ("bar", "line"):
        is_counted = chart.mark == "bar" and not chart.measures
        is_known = is_counted or chart.aggregate not in ("count", "distinct")
        return is_asked and is_known and bool(chart.x) and not chart.stacked
    return chart.mark in ("point", "box", "violin") and not chart.aggregate


def with_text_hue(rows: Rows) -> None:
    hue = rows.colour
    if hue and rows.chart.mark == "bar" and rows.chart.colour and not holds_text(rows.column(hue)):
        rows.become(as_text(rows.name, repr(hue)))


def drawn(rows: Rows, ax: str, across: int) -> str:
    """With a facet it makes a figure of its own, with so many panels `across`."""
    chart = rows.chart
    kind = _KINDS.get(chart.mark, chart.mark)
    x, y = rows.x, next(iter(rows.measures), None)
    options: dict[str, object] = {}
    if kind == "hist":
        x, y = x or y, None
        options = {
            "bins": chart.x and chart.x.bins,
            "binwidth": chart.x and chart.x.width,
            "multiple": chart.stacked and "'stack'",
            "stat": chart.transform == "share" and "'percent'",
            "common_norm": chart.transform == "share" and "False",
            "cumulative": chart.transform == "running total",
        }
    elif kind == "bar" and y is None:
        kind = "count"
    elif kind in ("bar", "line"):
        options = {"estimator": repr(chart.aggregate or "mean"), "errorbar": "None"}
    if chart.sideways:
        x, y = y, x
        options["orient"] = bool(x and y) and "'h'"
    channels = {"x": x, "y": y, "hue": rows.colour, "size": rows.size, "col": rows.facet}
    keywords = {"data": rows.name, **{key: name and repr(name) for key, name in channels.items()}}
    if not rows.facet:
        return call(f"sns.{kind}plot", **keywords, **options, ax=ax)
    grid = f"sns.{_GRIDS.get(kind, 'catplot')}"
    return call(grid, **keywords, col_wrap=across or None, kind=repr(kind), **options, height=3.5)
