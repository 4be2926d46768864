"""Statements that restyle some of what was drawn, for where no argument of the call can."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from codemend_lsp.facts.figures import Call
from codemend_lsp.planning.selecting import is_named
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.understanding.intent import Pick
from codemend_lsp.understanding.thresholds import Threshold

_FILLED = {"color": "facecolor", "edgecolors": "edgecolor"}


def passes(threshold: Threshold, value: str, values: str) -> str:
    """The test for one `value` among all the `values`."""
    test, level = threshold.test, threshold.level
    if test == "between":
        return f"{level} <= {value} <= {threshold.upto}"
    if test in ("top", "bottom") and level == "1":
        return f"{value} == {'max' if test == 'top' else 'min'}({values})"
    if test in ("top", "bottom"):
        ranked = f"sorted({values})"
        return (
            f"{value} in {ranked}[-{level}:]" if test == "top" else f"{value} in {ranked}[:{level}]"
        )
    return f"{value} {test} " + (
        f"np.nan{level}({values})" if level in ("mean", "median") else level
    )


def for_bars(
    pick: Pick,
    inverted: bool,
    arguments: Mapping[str, str],
    sideways: bool,
    bars: str | None,
    is_grouped: bool,
) -> str:
    """`bars` names them, if the call's result does. `is_grouped` if there may be several series."""
    size, axis = ("width", "y") if sideways else ("height", "x")
    change, lines = f"bar.set({_keywords(arguments, _FILLED)})", []
    if bars is None and is_grouped:
        bars, lines = "bars", ["bars = [bar for group in $ax.containers for bar in group]"]
    bars = bars or "$ax.containers[-1]"
    if pick.threshold:
        test = passes(pick.threshold, f"bar.get_{size}()", "sizes")
        lines += [f"sizes = [bar.get_{size}() for bar in {bars}]"] * ("sizes" in test)
        lines.append(f"for bar in {bars}:")
        test = f"not {test}" if inverted else test
    elif pick.names and is_grouped:
        name = f"$ax.get_{axis}ticklabels()[round(bar.get_center()[{int(sideways)}])].get_text()"
        lines.append(f"for bar in {bars}:")
        test = is_named(name, [str(name) for name in pick.names], inverted)
    elif pick.names:
        lines.append(f"for bar, tick in zip({bars}, $ax.get_{axis}ticklabels()):")
        test = is_named("tick.get_text()", [str(name) for name in pick.names], inverted)
    elif len(pick.ordinals) == 1 and not inverted:
        return "\n".join([*lines, f"{bars}[{pick.ordinals[0]}]{change.removeprefix('bar')}"])
    elif pick.ordinals:
        lines.append(f"for bar in {bars}:")
        chosen = ", ".join(f"{bars}[{ordinal}]" for ordinal in pick.ordinals)
        test = f"bar {'not in' if inverted else 'in'} [{chosen}]"
    else:
        raise Unfit
    return "\n".join([*lines, f"    if {test}:", f"        {change}"])


def for_one_bar(series: int, category: object, arguments: Mapping[str, str], sideways: bool) -> str:
    """Of grouped bars, that of the series with this number which stands at the category."""
    ticks = f"$ax.get_{'xy'[sideways]}ticklabels()"
    name = f"{ticks}[round(bar.get_center()[{int(sideways)}])].get_text()"
    return (
        f"for bar in $ax.containers[{series}]:\n"
        f"    if {is_named(name, [str(category)])}:\n"
        f"        bar.set({_keywords(arguments, _FILLED)})"
    )


def for_columns(
    names: Sequence[object],
    inverted: bool,
    arguments: Mapping[str, str],
    kind: str,
    has_legend: bool,
) -> str:
    """pandas labels what it draws, and the legend's copies, with the column's name."""
    shown, keys = [str(name) for name in names], ", *$ax.get_legend().legend_handles" * has_legend
    if kind == "lines":
        name, drawn, change = "line", "lines", f"line.set({_keywords(arguments, {})})"
    else:
        name, drawn = "bars", "containers"
        change = f"plt.setp(bars, {_keywords(arguments, _FILLED)})"
    test = is_named(f"{name}.get_label()", shown, inverted)
    return f"for {name} in [*$ax.{drawn}{keys}]:\n    if {test}:\n        {change}"


def for_levels(
    names: Sequence[object], inverted: bool, arguments: Mapping[str, str], kind: str
) -> str:
    """seaborn draws the levels in the legend's order, and labels only the legend's keys."""
    name, drawn, own = (
        ("line", "lines", "line") if kind == "lines" else ("bars", "containers", "*bars")
    )
    keywords = _keywords(arguments, _FILLED if kind == "bars" else {})
    return (
        f"for {name}, key in zip($ax.{drawn}, $ax.get_legend().legend_handles):\n"
        f"    if {is_named('key.get_label()', [str(name) for name in names], inverted)}:\n"
        f"        plt.setp([{own}, key], {keywords})"
    )


def for_layers(call: Call, result: str, turns: Sequence[int], arguments: Mapping[str, str]) -> str:
    """`result` is what the call returns. A legend made later copies the new look."""
    shape = call.argument("histtype")
    is_line = call.function == "plt.plot" or (shape and shape.value.literal == "step")
    drawn = f"{result}[2]" if call.function == "plt.hist" else result
    keywords = _keywords(arguments, {} if is_line else _FILLED | {"colors": "facecolor"})
    return "\n".join(f"plt.setp({drawn}[{turn}], {keywords})" for turn in turns)


def for_lines(threshold: Threshold, inverted: bool, arguments: Mapping[str, str]) -> str:
    """The highest or the lowest lines, on average. Reference lines are not in data space."""
    if threshold.test not in ("top", "bottom"):
        raise Unfit
    order = ", reverse=True" * (threshold.test == "top")
    meant = f"{threshold.level}:" if inverted else f":{threshold.level}"
    return (
        "ranked = [line for line in $ax.lines if line.get_transform() is $ax.transData]\n"
        f"ranked.sort(key=lambda line: np.nanmean(line.get_ydata()){order})\n"
        f"plt.setp(ranked[{meant}], {_keywords(arguments, {})})"
    )


def for_points(threshold: Threshold, inverted: bool, arguments: Mapping[str, str]) -> str:
    if [*arguments] not in (["color"], ["c"]):
        raise Unfit
    inks = [*arguments.values(), "points.get_facecolor()[0]"][:: -1 if inverted else 1]
    return (
        "points = $ax.collections[-1]\n"
        f"values = points.get_offsets()[:, {int(threshold.axis == 'y')}]\n"
        f"points.set_facecolor([{inks[0]} if {passes(threshold, 'value', 'values')} "
        f"else {inks[1]} for value in values])"
    )


def _keywords(arguments: Mapping[str, str], renamed: Mapping[str, str]) -> str:
    return ", ".join(f"{renamed.get(name, name)}={value}" for name, value in arguments.items())
