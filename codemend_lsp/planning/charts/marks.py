"""The statements that draw one panel with pandas and matplotlib."""

from __future__ import annotations

from functools import partial

from codemend_lsp.facts.chart import Key
from codemend_lsp.facts.roles import MOST_GROUPS, is_continuous
from codemend_lsp.planning.charts.preparing import Rows, call
from codemend_lsp.planning.charts.wording import key_label, measure_label, value_label
from codemend_lsp.rewriting.unfit import Unfit

_FLAT_LABELS = 48  # characters of tick labels that fit side by side
_BINS = 20
_CROWD = 1000  # rows, from which points are drawn small


def label(text: str) -> str:
    """As a literal. Between two dollar signs matplotlib would see a formula."""
    return repr(text.replace("$", r"\$") if text.count("$") > 1 else text)


def legend_title(rows: Rows) -> str | None:
    return label(key_label(rows.chart.colour)) if rows.chart.colour else None


def has_many_colours(rows: Rows) -> bool:
    """More than matplotlib's usual ten, which it would repeat."""
    key = rows.chart.colour
    if key is None or rows.chart.top or key.bins:
        return False
    is_listed = any(kept.column == key.column and kept.test == "in" for kept in rows.chart.filters)
    if key.period:
        return key.period not in ("year", "weekday")
    return rows.column(key.column).distinct > 10 and not is_listed


def is_scale(rows: Rows) -> bool:
    """Whether colour shows an amount, not a group."""
    key = rows.chart.colour
    is_plain = key is not None and key == Key(key.column) and not rows.chart.aggregate
    return key is not None and is_plain and is_continuous(rows.column(key.column))


def has_short_labels(rows: Rows) -> bool:
    key = rows.chart.x
    if key is None or key != Key(key.column):
        return key is None or key.period in ("year", "hour of day")
    column, panels = rows.column(key.column), 2 if rows.facet else 1
    longest = max((len(str(value).removesuffix(".0")) for value in column.values), default=4)
    return 0 < column.distinct * (longest + 1) * panels <= _FLAT_LABELS + MOST_GROUPS


def of_summary(rows: Rows, data: str, is_wide: bool, ax: str) -> list[str]:
    chart = rows.chart
    if chart.mark == "heatmap":
        return _heatmap(rows, data, ax)
    if chart.mark == "pie":
        if is_wide:
            raise Unfit
        return [call(f"{data}.plot.pie", autopct="'%.0f%%'", ylabel="''", ax=ax)]
    plot = partial(call, colormap=has_many_colours(rows) and "'tab20'")
    if rows.facet and is_wide:
        plot = partial(plot, legend="False")
    if chart.mark == "bar":
        rotation = "0" if has_short_labels(rows) and not chart.sideways else None
        function = f"{data}.plot.bar{'h' * chart.sideways}"
        lines = [plot(function, stacked=chart.stacked and is_wide, rot=rotation, ax=ax)]
        lines += [f"{ax}.yaxis.set_inverted(True)"] * chart.sideways
    elif chart.mark == "area":
        lines = [plot(f"{data}.plot.area", stacked=None if chart.stacked else "False", ax=ax)]
    elif chart.mark == "point":
        lines = [plot(f"{data}.plot", style="'o'", ax=ax)]
    else:
        # A value between two gaps would not show without a marker.
        has_gaps = is_wide and chart.aggregate not in (None, "count", "sum", "distinct")
        lines = [plot(f"{data}.plot", marker="'.'" if has_gaps else None, ax=ax)]
    x = chart.x and rows.column(chart.x.column)
    if chart.mark != "bar" and x and x.whole and x.distinct <= MOST_GROUPS and not rows.categorical:
        lines.append(f"{ax}.locator_params(axis='x', integer=True)")
    is_labelled = not chart.colour or (rows.colour == chart.colour.column and not _is_full(rows))
    return lines if is_labelled else [*lines, *_legend(rows, ax)]


def _is_full(rows: Rows) -> bool:
    """Whether a legend inside would hide data wherever it went."""
    return has_many_colours(rows) or (rows.chart.stacked and rows.chart.transform == "share")


def _legend(rows: Rows, ax: str) -> list[str]:
    outside = {"loc": "'upper left'", "bbox_to_anchor": "(1, 1)"} if _is_full(rows) else {}
    return [] if rows.facet else [call(f"{ax}.legend", title=legend_title(rows), **outside)]


def legend_of_panels(rows: Rows, fig: str, ax: str) -> list[str]:
    if not rows.colour or is_scale(rows) or rows.chart.mark in ("heatmap", "box", "violin"):
        return []
    entries = f"*{ax}.get_legend_handles_labels()"
    return [call(f"{fig}.legend", entries, title=legend_title(rows), loc="'outside right upper'")]


def _heatmap(rows: Rows, data: str, ax: str) -> list[str]:
    if not rows.colour:
        raise Unfit
    cells, rotation = rows.local("cells"), None if has_short_labels(rows) else "90"
    return [
        f"{cells} = {ax}.imshow({data}.T.astype(float), aspect='auto')",
        call(f"{ax}.set_xticks", f"range(len({data}))", f"{data}.index", rotation=rotation),
        f"{ax}.set_yticks(range(len({data}.columns)), {data}.columns)",
        call("plt.colorbar", cells, label=label(value_label(rows.chart)), ax=ax),
    ]


def shared_by_panels(rows: Rows) -> list[str]:
    """What must be the same for every group of rows."""
    chart = rows.chart
    if chart.mark == "histogram" and (rows.colour or rows.facet or (chart.x and chart.x.width)):
        values, key = rows.of(rows.x or rows.measures[0]), chart.x or Key("")
        if step := key.width:
            edges = f"np.arange({values}.min() // {step} * {step}, {values}.max() + {step}, {step})"
        else:
            edges = f"np.histogram_bin_edges({values}.dropna(), bins={key.bins or _BINS})"
        return [f"{rows.local('edges')} = {edges}"]
    return []


def of_rows(rows: Rows, data: str, ax: str) -> list[str]:
    """`data` is the panel's rows."""
    if rows.chart.mark in ("box", "violin"):
        return _boxes(rows, data, ax)
    if rows.chart.mark == "histogram" and rows.chart.stacked and rows.colour:
        return _stacked_histograms(rows, data, ax)
    draw = _histogram if rows.chart.mark == "histogram" else _points
    if not rows.colour or is_scale(rows):
        return draw(rows, data, ax, None)
    name, group = rows.local("name"), rows.local("group")
    # Every panel runs through all the groups, so that each keeps its colour.
    in_panel = f"{group} = {group}[{group}[{rows.facet!r}] == {rows.local('panel')}]"
    body = [in_panel] if rows.facet else []
    return [
        *[f"{ax}.set_prop_cycle(color=plt.cm.tab20.colors)"] * has_many_colours(rows),
        f"for {name}, {group} in {rows.grouped(rows.colour)}:",
        *indented([*body, *draw(rows, group, ax, f"str({name})")]),
        *_legend(rows, ax),
    ]


def indented(lines: list[str]) -> list[str]:
    return ["    " + line.replace("\n", "\n    ") for line in lines]


def _points(rows: Rows, data: str, ax: str, name: str | None) -> list[str]:
    chart = rows.chart
    if not rows.measures:
        raise Unfit
    x, y = f"{data}[{rows.x!r}]" if rows.x else f"{data}.index", f"{data}[{rows.measures[0]!r}]"
    if chart.x and (chart.x.period or rows.column(chart.x.column).kind == "category"):
        x += ".astype(str).fillna('')"
    if chart.mark == "line":
        return [call(f"{ax}.plot", x, y, label=name)]
    size = "10" if (rows.count or 0) > _CROWD else None
    if rows.size:
        size = f"300 * {data}[{rows.size!r}].abs() / {rows.of(rows.size)}.abs().max()"
    if rows.colour and is_scale(rows):
        points, colours = rows.local("points"), rows.of(rows.colour)
        low, high = (rows.facet and f"{colours}.{end}()" for end in ("min", "max"))
        drawn = call(
            f"{ax}.scatter", x, y, c=f"{data}[{rows.colour!r}]", s=size, vmin=low, vmax=high
        )
        lines = [
            f"{points} = {drawn}",
            call("plt.colorbar", points, label=legend_title(rows), ax=ax),
        ]
    else:
        lines = [call(f"{ax}.scatter", x, y, s=size, alpha="0.7", label=name)]
    if chart.trend:
        known = rows.local("known")
        fit = f"np.polynomial.Polynomial.fit({known}[{rows.x!r}], {known}[{rows.measures[0]!r}], 1)"
        lines += [
            f"{known} = {data}.dropna(subset={[rows.x, rows.measures[0]]!r})",
            f"if {known}[{rows.x!r}].nunique() > 1:",
            f"    {ax}.plot(*{fit}.linspace())",
        ]
    return lines


def _histogram(rows: Rows, data: str, ax: str, name: str | None) -> list[str]:
    chart, values = rows.chart, f"{data}[{rows.x or rows.measures[0]!r}].dropna()"
    bins = rows.local("edges") if shared_by_panels(rows) else (chart.x and chart.x.bins) or _BINS
    percent = f"np.ones(len({values})) * 100 / max(1, len({values}))"
    return [
        call(
            f"{ax}.hist",
            values,
            bins=bins,
            weights=chart.transform == "share" and percent,
            cumulative=chart.transform == "running total",
            orientation=chart.sideways and "'horizontal'",
            alpha=name and "0.5",
            edgecolor=None if name else "'white'",
            label=name,
        )
    ]


def _stacked_histograms(rows: Rows, data: str, ax: str) -> list[str]:
    if rows.chart.transform or rows.facet:
        raise Unfit
    samples, column = rows.local("samples"), rows.x or rows.measures[0]
    drawn = call(
        f"{ax}.hist",
        f"list({samples})",
        bins=rows.local("edges"),
        stacked="True",
        orientation=rows.chart.sideways and "'horizontal'",
        label=f"list({samples}.index.astype(str))",
    )
    return [
        _samples(rows, data, column, rows.colour),
        drawn,
        *_legend(rows, ax),
    ]


def _samples(rows: Rows, data: str, column: str, *keys: str | None) -> str:
    groups = rows.grouped(*keys, table=f"{data}.dropna(subset={column!r})")
    return f"{rows.local('samples')} = {groups}[{column!r}].agg(list)"


def _boxes(rows: Rows, data: str, ax: str) -> list[str]:
    chart, samples = rows.chart, rows.local("samples")
    if not rows.measures:
        raise Unfit
    column, function = rows.measures[0], f"{ax}.{chart.mark}plot"
    sideways, axis = chart.sideways and "'horizontal'", "y" if chart.sideways else "x"
    if not (rows.x or rows.colour):
        drawn = call(function, f"{data}[{column!r}].dropna()", orientation=sideways)
        return [drawn, f"{ax}.set_{axis}ticks([1], [{label(measure_label(chart.measures[0]))}])"]
    lines = [_samples(rows, data, column, rows.x, rows.colour)]
    if chart.order in ("ascending", "descending"):
        order = "ascending=False, " * (chart.order == "descending")
        lines.append(
            f"{samples} = {samples}.sort_values({order}key=lambda each: each.map(np.median))"
        )
    is_pair = rows.x and rows.colour
    names = f"[f'{{a}}, {{b}}' for a, b in {samples}.index]" if is_pair else f"{samples}.index"
    rotation = None if chart.sideways or (has_short_labels(rows) and not is_pair) else "90"
    places = f"range(1, len({samples}) + 1)"
    ticks = call(f"{ax}.set_{axis}ticks", places, names, rotation=rotation)
    return [*lines, call(function, f"list({samples})", orientation=sideways), ticks]
