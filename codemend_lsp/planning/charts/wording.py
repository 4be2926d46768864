"""A chart's computation in words, for its row's title and its axes' labels."""

from __future__ import annotations

import calendar

from codemend_lsp.facts.chart import Chart, Filter, Key, Measure
from codemend_lsp.understanding.units import unit_in, unit_said

_AGGREGATES = {
    "sum": "Sum of", "mean": "Mean of", "median": "Median of", "min": "Minimum of",
    "max": "Maximum of", "std": "Standard deviation of", "distinct": "Number of different",
    "count": "Count of",
}  # fmt: skip
_MARKS = {
    "bar": "bars", "line": "a line", "area": "an area", "point": "points", "box": "boxes",
    "violin": "violins", "heatmap": "a heatmap", "pie": "a pie",
}  # fmt: skip
_ORDERS = {"descending": "highest first", "ascending": "lowest first", "name": "by name"}
_TESTS = {"in": "is", "not in": "is not", "<=": "≤", ">=": "≥"}


def title_of(chart: Chart) -> str:
    """As "Sum of revenue by product, top 10, as bars"."""
    parts = [subject_of(chart)]
    if chart.size:
        parts.append(f"sized by {chart.size}")
    if chart.facet:
        parts.append(f"a panel for each {key_label(chart.facet)}")
    if chart.order and not chart.top:
        parts.append(_ORDERS[chart.order])
    if chart.mark != "histogram":
        manner = "stacked " * chart.stacked + "horizontal " * chart.sideways
        is_plural = chart.mark in ("line", "area") and (chart.colour or chart.measures[1:])
        parts.append(f"as {manner}{f'{chart.mark}s' if is_plural else _MARKS[chart.mark]}")
    return ", ".join(parts) + " with a trend line" * chart.trend


def subject_of(chart: Chart) -> str:
    """What is computed, and from which rows."""
    x, colour = (key_label(key) if key else "" for key in (chart.x, chart.colour))
    if chart.mark == "histogram":
        of = chart.x.column if chart.x else measures_label(chart)
        parts = [f"Histogram of {of}{_binning(chart.x) if chart.x else ''}"]
        parts += [f"by {colour}"] if colour else []
        parts += [chart.transform] if chart.transform else []
    elif chart.mark == "point" and not chart.aggregate:
        parts = [value_label(chart) + (f" against {x}" if x else "")]
        parts += [f"coloured by {colour}"] if colour else []
    else:
        by = " and ".join(filter(None, (x, colour)))
        parts = [value_label(chart) + (f" by {by}" if by else "")]
    if top := chart.top:
        parts.append(f"{'bottom' if top.smallest else 'top'} {top.count}{' and Other' * top.other}")
    if chart.filters:
        parts.append(
            "where "
            + (" or " if chart.passes_any else " and ").join(map(filter_label, chart.filters))
        )
    return ", ".join(parts)


def value_label(chart: Chart) -> str:
    if not chart.measures or (chart.mark == "histogram" and not chart.aggregate):
        label = "Number of rows"
    elif chart.measures[0].holds or chart.measures[0].among:
        label = measures_label(chart)
    elif chart.is_ratio_of_sums and not chart.is_one_row_each:
        label = f"Sum of {measures_label(chart).replace(' / ', ' / sum of ', 1)}"
    elif chart.aggregate and not chart.is_one_row_each:
        is_compound = chart.measures[0].operator in ("+", "-") and not chart.measures[1:]
        of = f"({measures_label(chart)})" if is_compound else measures_label(chart)
        label = f"{_AGGREGATES[chart.aggregate]} {of}"
    else:
        label = measures_label(chart)
    whole = (
        f"each {key_label(chart.x)}"
        if chart.x and (chart.colour or chart.measures[1:])
        else "the total"
    )
    step = (chart.x and chart.x.period) or "value"
    endings = {
        None: "",
        "share": f" (% of {whole})",
        "running total": " (running total)",
        "rolling mean": f" (rolling mean of {chart.window} {step}s)",
        "index": " (first = 100)",
        "change": " (% change)",
    }
    return label + endings[chart.transform]


def measures_label(chart: Chart) -> str:
    *others, last = map(measure_label, chart.measures)
    return f"{', '.join(others)} and {last}" if others else last


def measure_label(measure: Measure) -> str:
    if measure.holds:
        return f"% of rows where {filter_label(measure.holds)}"
    if measure.among:
        return f"% of {measure.column} where {filter_label(measure.among)}"
    label = (
        f"{measure.column} {measure.operator} {measure.other}" if measure.other else measure.column
    )
    unit = unit_said(measure.unit) if measure.unit and not measure.other else None
    if old := unit and unit_in(label, unit.kind):
        return label[: old[1].start] + measure.unit + label[old[1].end :]
    return f"{label} ({measure.unit})" if measure.unit else label


def key_label(key: Key) -> str:
    return f"{key.period} of {key.column}" if key.period else key.column + _binning(key)


def axis_label(key: Key) -> str:
    label = key_label(key)
    return label[0].upper() + label[1:] if key.period else label


def _binning(key: Key) -> str:
    if key.width:
        return f" in steps of {key.width:g}"
    return f" in {key.bins} ranges" if key.bins else ""


def filter_label(kept: Filter) -> str:
    column = f"the {kept.part} of {kept.column}" if kept.part else kept.column
    values = [
        calendar.month_name[int(value)] if kept.part == "month" else str(value)
        for value in kept.values
    ]
    if kept.test == "between":
        return f"{column} is from {values[0]} to {values[1]}"
    return f"{column} {_TESTS.get(kept.test, kept.test)} {' or '.join(values)}"
