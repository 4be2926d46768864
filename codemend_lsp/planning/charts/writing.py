"""The one writer: a chart of the grammar as the code that an analyst would write."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from codemend_lsp.catalog.versions import UNKNOWN_VERSIONS, Versions
from codemend_lsp.facts.chart import Chart
from codemend_lsp.facts.tables import Table
from codemend_lsp.planning.charts import marks, with_seaborn
from codemend_lsp.planning.charts.marks import indented, label
from codemend_lsp.planning.charts.preparing import Rows, call
from codemend_lsp.planning.charts.summarising import Summary, choose_top
from codemend_lsp.planning.charts.wording import (
    axis_label,
    key_label,
    measures_label,
    subject_of,
    value_label,
)
from codemend_lsp.rewriting.unfit import Unfit

Seaborn = Literal["no", "imported", "asked"]
_ACROSS = 4  # panels in a row


class Code(NamedTuple):
    """Its modules have their usual aliases, and its strings are literals."""

    steps: list[str]
    drawing: list[str]
    element: str

    @property
    def text(self) -> str:
        return "\n".join([*self.steps, *self.drawing])


def code_for(
    chart: Chart,
    table: Table,
    local: Callable[[str], str] = str,
    ax: str | None = None,
    seaborn: Seaborn = "no",
    versions: Versions = UNKNOWN_VERSIONS,
) -> Code:
    """`local` gives a free variable for a name. With a facet or no `ax`, it makes a figure.

    Raises `Unfit` for a combination that means nothing, such as a pie with colours.
    """
    rows = Rows(chart, table, local)
    figure = [] if ax else [f"{local('fig')}, {local('ax')} = plt.subplots(layout='constrained')"]
    ax = ax if ax and not chart.facet else local("ax")
    if seaborn != "no" and with_seaborn.suits(chart, seaborn == "asked"):
        if versions.before("seaborn", (0, 13)):
            with_seaborn.with_text_hue(rows)
        return _by_seaborn(rows, ax, figure)
    if _draws_rows(chart):
        return _of_rows(rows, ax, figure)
    summary = Summary(rows)
    element = "plt.imshow" if chart.mark == "heatmap" else "df.plot"
    if not rows.facet:
        drawing = marks.of_summary(rows, summary.name, summary.is_wide, ax)
        return Code(summary.lines, [*figure, *drawing, *_labels(rows, ax, True)], element)
    part, panel = local("part"), local("panel")
    body = summary.finish(part, f"{summary.name}[{panel}]")
    body += marks.of_summary(rows, part, summary.is_wide, ax)
    loop = _panels(rows, f"len({summary.name}.columns)", panel, summary.name, body)
    return Code(summary.lines, loop, element)


def _draws_rows(chart: Chart) -> bool:
    if chart.mark == "line" and not (chart.aggregate or chart.transform):
        return bool(chart.colour or chart.facet)
    is_scatter = chart.mark == "point" and not (chart.aggregate or chart.transform)
    return is_scatter or chart.mark in ("histogram", "box", "violin")


def _melt(rows: Rows) -> None:
    if rows.measures[1:]:
        if rows.colour and (rows.x or rows.chart.mark == "histogram"):
            raise Unfit
        rows.melt()
    if rows.chart.mark == "histogram" and not rows.chart.x and not rows.measures:
        raise Unfit


def _of_rows(rows: Rows, ax: str, figure: list[str]) -> Code:
    chart = rows.chart
    if chart.top and chart.mark == "point" and not chart.top.of_colour:
        keeping = "nsmallest" if chart.top.smallest else "nlargest"
        rows.become(f"{rows.name}.{keeping}({chart.top.count}, {rows.measures[0]!r})")
    elif chart.top and (top := choose_top(rows)) and not chart.top.other:
        key = rows.colour if chart.top.of_colour else rows.x
        rows.become(f"{rows.name}[{rows.of(str(key))}.isin({top})]")
    _melt(rows)
    if chart.mark == "line" and rows.x:
        rows.become(f"{rows.name}.sort_values({rows.x!r})")
    steps = [*rows.lines, *marks.shared_by_panels(rows)]
    names = {"point": "scatter", "histogram": "hist", "line": "plot"}
    element = f"plt.{names.get(chart.mark, f'{chart.mark}plot')}"
    if not rows.facet:
        drawing = marks.of_rows(rows, rows.name, ax)
        return Code(steps, [*figure, *drawing, *_labels(rows, ax)], element)
    groups, part, panel = map(rows.local, ("panels", "part", "panel"))
    steps.append(f"{groups} = {rows.grouped(rows.facet)}")
    body = marks.of_rows(rows, part, ax)
    is_regrouped = rows.colour and not marks.is_scale(rows) and chart.mark not in ("box", "violin")
    target = f"({panel}, {'_' if is_regrouped else part})"
    return Code(steps, _panels(rows, f"len({groups})", target, groups, body), element)


def _by_seaborn(rows: Rows, ax: str, figure: list[str]) -> Code:
    _melt(rows)
    drawn = with_seaborn.drawn(rows, ax, _ACROSS * (not _fit_in_a_row(rows)))
    element = drawn.partition("(")[0]
    if not rows.facet:
        return Code(rows.lines, [*figure, drawn, *_labels(rows, ax, True)], element)
    grid, labels = rows.local("grid"), _axis_labels(rows, True)
    drawing = [
        f"{grid} = {drawn}",
        f"{grid}.set_axis_labels({label(labels['x'])}, {label(labels['y'])})",
    ]
    drawing += [f"{grid}.figure.suptitle({title}, y=1.03)" for title in _titles(rows.chart)]
    return Code(rows.lines, drawing, element)


def _fit_in_a_row(rows: Rows) -> bool:
    facet = rows.chart.facet
    return facet is not None and 0 < (facet.bins or rows.column(facet.column).distinct) <= _ACROSS


def _panels(rows: Rows, count: str, target: str, source: str, body: list[str]) -> list[str]:
    chart, (fig, axs, ax, panel) = rows.chart, map(rows.local, ("fig", "axs", "ax", "panel"))
    is_row, lines = _fit_in_a_row(rows), []
    down = "1" if is_row else rows.local("down")
    if not is_row:
        lines.append(f"{down} = ({count} + {_ACROSS - 1}) // {_ACROSS}")
    has_scales = chart.mark not in ("pie", "heatmap")
    has_one_base = chart.mark in ("point", "histogram")
    subplots = call(
        "plt.subplots",
        down,
        count if is_row else str(_ACROSS),
        figsize=f"(4 * {count}, 4)" if is_row else f"(14, 3.5 * {down})",
        sharex=has_scales and (chart.sideways or has_one_base),
        sharey=has_scales and (not chart.sideways or has_one_base),
        squeeze="False",
        layout="'constrained'",
    )
    assert chart.facet
    is_named = rows.column(chart.facet.column).kind != "number"
    title = f"str({panel})" if is_named else f"{label(chart.facet.column + ' ')} + str({panel})"
    body = [*body, f"{ax}.set_title({title})", *_axis_calls(rows, ax, False)]
    lines += [f"{fig}, {axs} = {subplots}", f"for {ax}, {target} in zip({axs}.flat, {source}):"]
    lines += [*indented(body), *marks.legend_of_panels(rows, fig, ax)]
    if not is_row:
        lines += [f"for {ax} in {axs}.flat[{count}:]:", f"    {ax}.remove()"]
    return lines + [f"{fig}.suptitle({title})" for title in _titles(chart)]


def _axis_labels(rows: Rows, by_seaborn: bool) -> dict[str, str]:
    chart = rows.chart
    along, value = axis_label(chart.x) if chart.x else "", value_label(chart)
    if chart.mark == "histogram":
        along = chart.x.column if chart.x else measures_label(chart)
        value = "% of rows" if chart.transform == "share" else value
    elif chart.mark == "heatmap" and chart.colour:
        value = axis_label(chart.colour)
    elif chart.mark in ("box", "violin") and chart.colour and not by_seaborn:
        along = " and ".join(filter(None, (along, key_label(chart.colour))))
    return {"x": value, "y": along} if chart.sideways else {"x": along, "y": value}


def _axis_calls(rows: Rows, ax: str, names_itself: bool) -> list[str]:
    """pandas and seaborn label an axis with its column's name."""
    if rows.chart.mark == "pie":
        return []
    given = (rows.x,) if names_itself and rows.chart.mark != "heatmap" else ()
    labels = _axis_labels(rows, names_itself).items()
    return [
        f"{ax}.set_{axis}label({label(text)})"
        for axis, text in labels
        if text and text not in given
    ]


def _labels(rows: Rows, ax: str, names_itself: bool = False) -> list[str]:
    titles = [f"{ax}.set_title({title}, wrap=True)" for title in _titles(rows.chart)]
    return [*_axis_calls(rows, ax, names_itself), *titles]


def _titles(chart: Chart) -> list[str]:
    """Only where the axes do not tell all."""
    is_partial = chart.filters or chart.top or chart.mark == "pie" or chart.size
    sized = f", sized by {chart.size}" if chart.size else ""
    return [label(subject_of(chart) + sized)] if is_partial else []
