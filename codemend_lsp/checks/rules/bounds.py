"""Limits, ranges and levels in the wrong order, or of another type than the data."""

from __future__ import annotations

import ast
from collections.abc import Iterator

import numpy as np

from codemend_lsp.checks.editing import Edit, Part, listed
from codemend_lsp.checks.reading.data import NUMERAL
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.places import limits_of
from codemend_lsp.checks.wording import along

_PAIRS = {
    "plt.subplots_adjust": [("left", "right"), ("bottom", "top")],
    **{
        name: [("vmin", "vmax")]
        for name in ("plt.imshow", "plt.scatter", "plt.pcolormesh", "sns.heatmap", "plt.clim")
    },
}
_YEARS = range(1900, 2100)


@rule("raises", "mend-colours", "mend-empty-plot", "fill-empty-figure")
def bounds_out_of_order(program: Program) -> Iterator[Mistake]:
    """`vmin` is above `vmax`, levels fall, or `axis` is given two corners."""
    for call in program.named(*_PAIRS):
        for names in _PAIRS[call.name]:
            low, high = map(call.argument, names)
            values = [program.literal(node) for node in (low, high)]
            is_stated = all(isinstance(value, int | float) for value in values)
            if low and high and is_stated and values[0] > values[1]:
                edit = Edit("Swap them").replace(low, high).replace(high, low)
                yield Mistake(low, f"`{names[0]}` must be less than `{names[1]}`.", edit)
    for call in program.named("plt.contour", "plt.contourf", "plt.hist"):
        name = "bins" if call.name == "plt.hist" else "levels"
        node, steps = call.named.get(name), call.data(name).numbers
        if node and steps is not None and call.data(name).exact and (np.diff(steps) < 0).any():
            edit = Edit("Sort them").replace(node.value, "sorted(", node.value, ")")
            yield Mistake(node, f"The {name} must rise.", edit)
    for call in program.named("plt.axis"):
        given = limits_of(call)
        ends = [program.literal(node) for node in given]
        if len(ends) == 4 and ends[0] is not None and ends[0] == ends[1]:
            edit = Edit("Give both x limits first")
            edit.replace(given[1], given[2]).replace(given[2], given[1])
            why = "`axis` takes xmin, xmax, ymin, ymax."
            yield Mistake(call.node, why, edit, effect="misdraws")


def _held(call: Call, axis: str) -> set[str]:
    """What the series of the call's panel hold along the axis."""
    drawn = [c for c in call.panel.drawn if c.role == "draw"] if call.panel else []
    return {own.data(along(own, axis)).holds for own in drawn}


@rule("misdraws", "mend-empty-plot", "fill-empty-figure", "mend-dates", "show-all-data")
def place_of_another_type(program: Program) -> Iterator[Mistake]:
    """A limit or a line is given a year on an axis of dates, or text on one of numbers."""
    uses = [
        (call, axis, limits_of(call)) for axis in "xy" for call in program.named(f"plt.{axis}lim")
    ]
    uses += [(call, "x", call.node.args[:1]) for call in program.named("plt.axvline")]
    uses += [(call, "y", call.node.args[:1]) for call in program.named("plt.axhline")]
    uses += [(call, "x", call.node.args[:2]) for call in program.named("plt.axvspan")]
    for call, axis, nodes in uses:
        values, held = [program.literal(node) for node in nodes], _held(call, axis)
        if not nodes or (call.panel and call.panel.many):
            continue
        if held == {"date"} and all(type(value) is int and value in _YEARS for value in values):
            edit = Edit("Give the dates")
            for node, year in zip(nodes, values, strict=True):
                edit.replace(node, f"np.datetime64('{year}-01-01')")
            yield Mistake(nodes[0], "On an axis of dates, a number counts days from 1970.", edit)
        elif held == {"number"} and all(
            isinstance(value, str) and NUMERAL.fullmatch(value) and value[-1].isdigit()
            for value in values
        ):
            edit = Edit("Write the numbers")
            for node, numeral in zip(nodes, values, strict=True):
                edit.replace(node, numeral.strip("$€£ ").replace(",", ""))
            yield Mistake(nodes[0], "Text is taken for a name, not for a number.", edit)


@rule("raises")
def range_as_arguments(program: Program) -> Iterator[Mistake]:
    """Ticks or limits are given a start, an end and a step, or limits all of the data."""
    for axis in "xy":
        for call in program.named(f"plt.{axis}ticks", f"plt.{axis}lim"):
            given = call.node.args
            is_stepped = [program.data(node).form for node in given] == ["number"] * 3
            if is_stepped and not any(isinstance(program.literal(node), bool) for node in given):
                start, end, step = given
                edit = Edit("Count in these steps")
                ticks: list[Part] = ["np.arange(", *listed([start, [end, " + ", step], step]), ")"]
                if call.name.endswith("ticks"):
                    edit.replace(start, *ticks).drop(call, end, step)
                elif call.alone and isinstance(call.node.func, ast.Attribute):
                    name = call.method.replace("lim", "ticks")
                    edit.drop(call, step)
                    edit.after(call.statement, call.node.func.value, f".{name}(", *ticks, ")")
                else:
                    continue
                yield Mistake(call.node, f"`{call.method}` takes no step.", edit)
            elif call.name.endswith("lim") and len(given) == 1:
                data = program.data(given[0])
                if data.holds == "number" and (data.length or 0) > 3:
                    edit = Edit("Take the least and the greatest")
                    edit.replace(given[0], "min(", given[0], "), max(", given[0], ")")
                    yield Mistake(given[0], "Limits are two numbers.", edit)
