"""Chooses the steps that a request leaves open, and gives the next best choices."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from math import prod

from codemend_lsp.facts.chart import Chart, Filter, Key, Measure, Period, Top, guessed_dates
from codemend_lsp.facts.roles import (
    MOST_BARS,
    MOST_GROUPS,
    is_many,
    is_step,
    is_time,
    is_year,
    totals_in,
)
from codemend_lsp.facts.tables import Column
from codemend_lsp.ranking.chart_labels import IMPLIED_MARKS, Role
from codemend_lsp.understanding.charts.arranging import arrange
from codemend_lsp.understanding.charts.conditions import merged
from codemend_lsp.understanding.charts.linking import is_additive
from codemend_lsp.understanding.charts.sketch import Sketch

_DAYS: dict[Period, float] = {"hour": 1 / 24, "day": 1, "month": 30.4, "quarter": 91, "year": 365}
_ALONG = ("line", "area", "point")
_SAMPLES = ("histogram", "box", "violin")
_MOST_ALONG, _MOST_APART = 130, 30  # steps of a line; bars, boxes or cells
_USUAL_TOP, _USUAL_WINDOW, _MOST_BINS = 10, 7, 1000


def chart_of(sketch: Sketch) -> Chart | None:
    """Changes the sketch's `weight` and `unread` as it goes."""
    mark = arrange(sketch)
    if mark is None:
        return None
    chart = Chart(
        sketch.table.name,
        mark,
        sketch.x,
        tuple(sketch.measures),
        colour=sketch.colour,
        facet=sketch.facet,
        filters=sketch.filters,
        passes_any=sketch.passes_any,
        transform=sketch.answers["transform"] or None,
        window=int(sketch.numbers.get(Role.WINDOW, 0)) or _USUAL_WINDOW,
        sideways=bool(sketch.answers["sideways"]) and mark in ("bar", *_SAMPLES),
    )
    for step in (_with_groups, _with_aggregate, _with_order, _with_stacking, _with_what_fits):
        chart = step(chart, sketch)
    sketch.weight *= 0.7 if guessed_dates(chart, sketch.table) else 1
    return _without_totals(chart, sketch)


def _without_totals(chart: Chart, sketch: Sketch) -> Chart:
    """A row of totals may stand beside its parts, but is not added to them or ranked among them."""
    is_whole = chart.mark == "pie" or chart.stacked or chart.transform == "share" or chart.top
    apart = {kept.column for kept in chart.filters if kept.test == "in"}
    apart |= {key.column for key in chart.keys if not is_whole}
    filters = [
        Filter(column.name, "not in", totals)
        for column in (*sketch.table.index, *sketch.table.columns)
        if column.name not in apart and (totals := totals_in(column))
    ]
    if filters and chart.passes_any:
        sketch.leave_out("or")
    filters = [*chart.filters, *filters] if filters else []
    return replace(chart, filters=merged(filters), passes_any=False) if filters else chart


def _with_groups(chart: Chart, sketch: Sketch) -> Chart:
    """Dates get a period and numbers get bins, wherever single values would be too many."""
    is_scatter = chart.mark == "point" and bool(chart.measures)
    colour, facet = chart.colour, chart.facet
    if colour and not (is_scatter and sketch.is_continuous(colour)):
        colour = _grouping(sketch, colour, 10 if chart.mark == "heatmap" else 4)
    x = chart.x and _stepped(chart, sketch, chart.x)
    return replace(chart, x=x, colour=colour, facet=facet and _grouping(sketch, facet, 4))


def _stepped(chart: Chart, sketch: Sketch, x: Key) -> Key:
    column, most = sketch.column(x), _MOST_ALONG if chart.mark in _ALONG else _MOST_APART
    bins, width = sketch.numbers.get(Role.BINS), sketch.numbers.get(Role.WIDTH)
    is_raw = chart.mark in _ALONG and chart.measures and not sketch.answers["aggregate"]
    if x.width:
        return x
    if column.kind == "date":
        is_series = chart.mark == "point" or (column.unique and not (chart.colour or chart.facet))
        period = x.period or sketch.period
        return replace(
            x, period=period or (None if is_raw and is_series else _period(sketch, x, most))
        )
    if is_raw and chart.mark == "point" and (number := bins or width):
        sketch.leave_out(f"{number:g}")
        return x
    if column.kind != "category" and bins:
        return replace(x, bins=max(1, min(int(bins), _MOST_BINS)))
    if width and _span(column) > width * _MOST_BINS:
        sketch.leave_out(f"{width:g}")
    elif column.kind != "category" and width:
        return replace(x, width=int(width) if width.is_integer() else width)
    if not sketch.is_continuous(x) or chart.mark in ("histogram", "point"):
        return x
    is_fine = column.distinct > min(most, MOST_BARS) and not (is_raw or is_step(column))
    return replace(x, bins=10) if sketch.answers["binned"] or is_fine else x


def _span(column: Column) -> float:
    low, high = column.low, column.high
    return high - low if isinstance(low, int | float) and isinstance(high, int | float) else 0


def _grouping(sketch: Sketch, key: Key, bins: int) -> Key:
    if sketch.column(key).kind == "date" and not (key.period or key.width):
        return replace(key, period=_period(sketch, key, MOST_GROUPS))
    return replace(key, bins=bins) if sketch.is_continuous(key) else key


def _period(sketch: Sketch, key: Key, most: int) -> Period:
    """The shortest of which there are not too many."""
    low, high = sketch.column(key).low, sketch.column(key).high
    if not (isinstance(low, datetime) and isinstance(high, datetime)):
        return "month"
    days = (high - low).days + 1
    if any(kept.column == key.column and kept.test == "in" for kept in sketch.filters):
        days = min(days, 360)
    fitting = (period for period, length in _DAYS.items() if days / length <= most)
    return next((period for period in fitting if period != "hour" or low.hour or high.hour), "year")


def _with_aggregate(chart: Chart, sketch: Sketch) -> Chart:
    said, x = sketch.answers["aggregate"], chart.x
    if chart.mark in _SAMPLES:
        return chart
    if not chart.measures:
        if sketch.is_summary and not sketch.missing:
            sketch.leave_out(said)  # of something that is no number
        return replace(chart, aggregate="count")
    is_plain = x is None or x == Key(x.column)
    if chart.mark == "point" and is_plain and (not said or (x and sketch.is_continuous(x))):
        sketch.weight *= 0.6 if said else 1
        return chart
    if said:
        return replace(chart, aggregate=said)
    if x is None and chart.mark != "pie":
        return chart
    is_known = sketch.table.complete or sketch.table.summary
    if (
        x
        and is_plain
        and is_known
        and sketch.column(x).unique
        and not (chart.colour or chart.facet)
    ):
        return chart
    is_whole = chart.mark == "pie" or chart.transform in ("share", "running total")
    adds_up = all(_adds_up(sketch, m, bool(chart.measures[1:]) or not x) for m in chart.measures)
    # Over the years of named things, a sum would mostly show how many there were.
    rows = sketch.table.rows or 0
    are_named = any(is_many(c) and c.distinct > 0.9 * rows > 0 for c in sketch.table.columns)
    adds_up = adds_up and not (
        are_named and chart.mark == "line" and x and is_year(sketch.column(x))
    )
    adds_up = adds_up and not (x and is_step(sketch.column(x)))  # its rows are repeated runs
    adds_up = adds_up and sketch.answers["mark"] != "relation"  # sums would compare groups' sizes
    adds_up = adds_up or bool(sketch.table.melted and any(map(totals_in, sketch.table.columns)))
    is_summed = is_whole or adds_up or sketch.answers["layout"] == "stacked"
    is_single = is_plain and is_known and _has_a_row_each(chart, sketch)
    return replace(chart, aggregate="sum" if is_summed else "mean", is_one_row_each=is_single)


def _adds_up(sketch: Sketch, measure: Measure, is_row_by_row: bool) -> bool:
    """The cost per click of a group is its cost over its clicks."""
    if measure.operator != "/":
        return is_additive(sketch.column(measure))
    names = (measure.column, str(measure.other))
    return not is_row_by_row and all(is_additive(sketch.column(Key(name))) for name in names)


def _has_a_row_each(chart: Chart, sketch: Sketch) -> bool:
    """As in a table of each country in each year."""
    if any(key != Key(key.column) for key in chart.keys):
        return False
    columns = list(map(sketch.column, chart.keys))
    is_grid = prod(column.distinct for column in columns) == sketch.table.rows
    return any(column.unique for column in columns) or is_grid


def _with_order(chart: Chart, sketch: Sketch) -> Chart:
    answers, x = sketch.answers, chart.x and sketch.column(chart.x)
    runs_along = chart.mark in ("line", "area", "histogram") or _is_scatter(chart)
    order, top = None if runs_along else answers["order"] or None, None
    if answers["top"] and chart.mark != "histogram":
        count = int(sketch.numbers.get(Role.TOP, 0)) or _USUAL_TOP
        of_colour = bool(chart.colour and x and (runs_along or is_time(x)))
        top = Top(count, answers["top"] == "smallest", bool(answers["rest"]), of_colour)
        sketch.weight *= 0.4 if x and x.unique and not chart.measures else 1
    elif x and is_many(x) and not runs_along and sketch.groups(Key(x.name)) > MOST_BARS:
        top = Top(2 * _USUAL_TOP, order == "ascending", chart.mark == "pie")
        sketch.weight *= 0.7
    if top and not top.of_colour and not runs_along:
        order = order or ("ascending" if top.smallest else "descending")
    return replace(chart, order=order, top=top)


def _is_scatter(chart: Chart) -> bool:
    return chart.mark == "point" and not chart.aggregate


def _with_stacking(chart: Chart, sketch: Sketch) -> Chart:
    """Unasked, only what adds up is stacked."""
    if chart.mark not in ("bar", "area", "histogram") or not (chart.colour or chart.measures[1:]):
        return chart
    layout = sketch.answers["layout"]
    if chart.mark == "area" and _may_be_negative(chart, sketch):
        if layout == "stacked":
            sketch.leave_out(layout)
        return chart
    if layout:
        return replace(chart, stacked=layout == "stacked")
    bars = sketch.groups(chart.x) * sketch.groups(chart.colour) if chart.x and chart.colour else 0
    gains = chart.mark == "area" or chart.transform == "share" or bars > MOST_BARS
    return replace(chart, stacked=gains and chart.aggregate in ("count", "sum"))


def _may_be_negative(chart: Chart, sketch: Sketch) -> bool:
    lows = (sketch.column(measure).low for measure in chart.measures)
    is_difference = chart.transform == "change" or any(m.operator == "-" for m in chart.measures)
    return is_difference or any(isinstance(low, int | float) and low < 0 for low in lows)


def _with_what_fits(chart: Chart, sketch: Sketch) -> Chart:
    """What the mark cannot show is reported as unread."""
    is_scatter = _is_scatter(chart)
    sketch.weight *= 0.5 if chart.mark == "pie" and _may_be_negative(chart, sketch) else 1
    is_added = chart.mark == "pie" or chart.transform in ("share", "running total")
    sketch.weight *= 0.6 if is_added and chart.is_ratio_of_sums else 1
    if sketch.answers["fit"]:
        if is_scatter and chart.x and sketch.column(chart.x).kind in ("number", "unknown"):
            chart = replace(chart, trend=True)
        else:
            sketch.looks.append("add a trend line")
    if sketch.size and not is_scatter:
        sketch.leave_out(sketch.size)
    is_counted = chart.mark == "histogram" and chart.transform in ("share", "running total")
    if chart.transform and (is_scatter or chart.mark in (*_SAMPLES, "pie")) and not is_counted:
        if (chart.mark, chart.transform) != ("pie", "share"):
            sketch.leave_out(chart.transform)
        chart = replace(chart, transform=None)
    return replace(chart, size=sketch.size) if is_scatter else chart


def next_best(sketch: Sketch, chart: Chart) -> Iterator[dict[str, str]]:
    """Other answers to what the request left open."""
    answers = sketch.answers
    if sketch.other_count:
        yield {"counted": sketch.other_count}
    if sketch.may_be_spread:
        yield {"spread": "yes"}
    is_open = not (answers["aggregate"] or chart.is_one_row_each)
    is_chosen = is_open and chart.aggregate in ("sum", "mean")
    if is_chosen and chart.mark != "pie":
        yield {"aggregate": "mean" if chart.aggregate == "sum" else "sum"}
    if answers["mark"] in ("", *IMPLIED_MARKS):
        yield from ({"mark": mark} for mark in _other_marks(sketch, chart))
    if chart.mark == "line" and chart.x and sketch.column(chart.x).kind == "category":
        yield {"mark": "trend"}
    if chart.colour in sketch.keys and not chart.facet:
        yield {"panels": "yes"}
    if chart.mark == "bar" and chart.colour and not answers["layout"]:
        yield {"layout": "grouped" if chart.stacked else "stacked"}
    if is_chosen and chart.mark != "pie":
        yield {"aggregate": "median"}


def _other_marks(sketch: Sketch, chart: Chart) -> Iterator[str]:
    yield from {"line": ["bar"], "box": ["bar", "violin"], "histogram": ["box"]}.get(chart.mark, [])
    if chart.mark == "bar" and chart.x and sketch.column(chart.x).kind != "category":
        yield "line"
    if chart.mark == "bar" and chart.measures and not sketch.answers["aggregate"]:
        yield "point" if sketch.answers["mark"] == "relation" or chart.measures[1:] else "box"
    if chart.aggregate and chart.colour:
        yield "heatmap"
    elif chart.mark == "bar" and chart.aggregate in ("sum", "count"):
        yield "pie"
