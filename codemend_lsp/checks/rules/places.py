"""Limits, scales and coordinates that put things where they are not seen."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Iterator

import numpy as np

from codemend_lsp.checks.editing import Edit, Part
from codemend_lsp.checks.reading.data import Data
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call, Panel
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.ticks import is_logarithmic
from codemend_lsp.checks.wording import (
    along,
    axes_of,
    having,
    held_in,
    named_axes,
    on_same_axes,
    shown,
)

_PATCHES = ("Circle", "Rectangle", "Polygon", "Ellipse", "Wedge", "Arc", "FancyArrowPatch")
_MOST_INCHES = 150


def extent(panel: Panel, axis: str) -> tuple[float, float] | None:
    """The least and greatest of all the panel's data along an axis, where all of it is known."""
    found = []
    for call in panel.drawn:
        data = call.data(along(call, axis))
        if call.is_a("notes"):
            continue
        if data.numbers is None or not data.exact or call.has("transform", "bottom", "left", "**"):
            return None
        found += [
            data.numbers.min(),
            data.numbers.max(),
            *[0] * (along(call, axis) in ("height", "width")),
        ]
    return (min(found), max(found)) if found and panel.figure.whole else None


def limits_of(call: Call) -> list[ast.expr]:
    given = call.node.args
    return list(getattr(given[0], "elts", given)) if len(given) == 1 else list(given)


@rule("misdraws", "mend-empty-plot", "fill-empty-figure", "show-all-data")
def limits_hide_data(program: Program) -> Iterator[Mistake]:
    """The limits of an axis leave out all of the data."""
    for axis, other in ("xy", "yx"):
        for call in program.named(f"plt.{axis}lim"):
            bounds, panel = [program.literal(node) for node in limits_of(call)], call.panel
            if (
                not panel
                or panel.many
                or len(bounds) != 2
                or not all(isinstance(b, int | float) for b in bounds)
            ):
                continue
            if having(call.later(panel.calls), call.name) or not (data := extent(panel, axis)):
                continue
            low, high = sorted(bounds)
            if data[1] < low or high < data[0]:
                across = extent(panel, other)
                edit = Edit("Remove the limits").remove(call.statement) if call.alone else None
                if (
                    across
                    and low <= across[0] <= across[1] <= high
                    and not having(panel.calls, f"plt.{other}lim")
                ):
                    name = call.method.replace(f"{axis}lim", f"{other}lim")
                    edit = Edit(f"Use `{name}`").rename(call.node.func, name)
                why = f"The data run from {data[0]:.3g} to {data[1]:.3g}, outside these limits."
                yield Mistake(call.node, why, edit)


@rule("misdraws", "mend-no-effect", "mend-empty-plot", "fill-empty-figure")
def zero_on_log_axis(program: Program) -> Iterator[Mistake]:
    """A logarithmic axis is told to start at zero or below."""
    for axis, ends in (("x", ("left", "right")), ("y", ("bottom", "top"))):
        for call in program.named(f"plt.{axis}lim"):
            given = limits_of(call) or [k.value for k in call.node.keywords if k.arg == ends[0]]
            low = program.literal(given[0]) if given else None
            if not (call.panel and isinstance(low, int | float) and low <= 0) or call.panel.many:
                continue
            if (
                is_logarithmic(call.panel, axis)
                and len(having(call.panel.calls, f"plt.{axis}scale")) < 2
            ):
                top = given[1] if len(given) > 1 else call.argument(ends[1])
                edit = Edit("Let the data set the lower limit")
                if top:
                    edit.replace(call.node, call.node.func, f"({ends[1]}=", top, ")")
                else:
                    edit.remove(call.statement)
                yield Mistake(
                    given[0], "A logarithmic axis has no zero.", edit if top or call.alone else None
                )


@rule("misdraws", "mend-no-effect")
def inverted_twice(program: Program) -> Iterator[Mistake]:
    """An axis is inverted twice, which turns it back."""
    for axis in "xy":
        for call in program.named(f"plt.gca.invert_{axis}axis"):
            panel = call.panel
            if not (panel and panel.figure.whole and call.alone) or panel.many:
                continue
            made = panel.figure.made
            shared = made and made.literal(f"share{axis}") in (True, "all")
            before = [
                c
                for c in call.earlier(panel.figure.calls if shared else panel.calls)
                if c.beside(call)
            ]
            turns = having(before, call.name)
            for limits in having(before, f"plt.{axis}lim")[-1:]:
                bounds = [program.literal(node) for node in limits_of(limits)]
                falling = (
                    len(bounds) == 2
                    and all(isinstance(b, int | float) for b in bounds)
                    and bounds[0] > bounds[1]
                )
                turns = [*limits.later(turns), *[limits] * falling]
            if len(turns) == 1 and not having(call.later(panel.figure.calls), call.name):
                why = f"Line {turns[0].node.lineno} has inverted this axis already."
                yield Mistake(call.node, why, Edit("Remove it").remove(call.statement))


@rule("misdraws", "log-bins")
def linear_bins_on_log_axis(program: Program) -> Iterator[Mistake]:
    """A histogram on a logarithmic axis has evenly spaced bins, so the first covers most of it."""
    for call in program.named("plt.hist"):
        bins, values = call.argument("bins"), call.argument("x")
        counted = bins is None or type(program.literal(bins)) is int
        if (
            values
            and counted
            and call.panel
            and is_logarithmic(call.panel, "x")
            and not call.has("range", "orientation")
        ):
            numbers = call.data("x").numbers
            count = (program.literal(bins) or 10) + 1
            parts: list[Part] = ["np.geomspace(min(", values, "), max(", values, f"), {count})"]
            edit = Edit("Space the bins logarithmically").set(call, "bins", *parts)
            positive = numbers is None or numbers.min() > 0
            yield Mistake(
                bins or call.node,
                "Even bins look uneven on a logarithmic axis.",
                edit if positive else None,
            )


def _looks_like_degrees(data: Data) -> bool:
    numbers = data.numbers
    if numbers is None or (data.random and numbers.size < 10):
        return False
    turns = numbers.max() / math.pi
    return (
        45 <= numbers.max() <= 720
        and numbers.min() >= -360
        and not math.isclose(turns, round(turns), abs_tol=0.02)
    ) or numbers.max() in (180, 360)


@rule("misdraws", "sort-line")
def degrees_for_radians(program: Program) -> Iterator[Mistake]:
    """Angles in degrees are given to a polar plot, or to `sin` and `cos`, which take radians."""
    for call in program.plotting:
        node = call.argument("x")
        polar = call.panel and call.panel.projection == "polar" and call.role == "draw"
        if polar and node and _looks_like_degrees(call.data("x")):
            edit = Edit("Convert to radians").replace(node, "np.radians(", node, ")")
            width = call.argument("width")
            if (
                width
                and isinstance(size := program.literal(width), int | float)
                and size > 2 * math.pi
            ):
                edit.replace(width, "np.radians(", width, ")")
            yield Mistake(
                node, f"{shown(program, node)} looks like degrees; polar axes take radians.", edit
            )
    for call in program.named("numpy.sin", "numpy.cos", "numpy.tan"):
        angle = next(iter(call.node.args), None)
        numbers = program.data(angle).numbers
        if isinstance(angle, ast.Name) and numbers is not None and numbers.size > 3:
            step = numbers[1] - numbers[0]
            named = re.search(r"deg|angle|theta", angle.id, re.I) or re.search(
                r"[Dd]egrees|°", program.source.text
            )
            if named and {numbers.max(), numbers.max() + step} & {180, 360, 361, 720}:
                edit = Edit("Convert to radians").replace(angle, "np.radians(", angle, ")")
                yield Mistake(
                    angle, f"`{angle.id}` looks like degrees; `{call.method}` takes radians.", edit
                )


@rule("misdraws", "mend-empty-plot", "fill-empty-figure", "mend-no-effect")
def wrong_coordinates(program: Program) -> Iterator[Mistake]:
    """Data coordinates are given where fractions of the Axes are taken, or the reverse."""
    for name, axis, instead in (("axhline", "x", "hlines"), ("axvline", "y", "vlines")):
        for call in program.named(f"plt.{name}"):
            ends = [call.literal(f"{axis}{end}") for end in ("min", "max")]
            if any(isinstance(end, int | float) and abs(end) > 1.5 for end in ends) and call.has(
                f"{axis}max"
            ):
                edit = Edit(f"Use `{instead}`").rename(call.node.func, instead)
                for missing in (
                    n for n in ("y" if axis == "x" else "x", f"{axis}min") if not call.has(n)
                ):
                    edit.set(call, missing, "0")
                yield Mistake(
                    call.node,
                    f"`{axis}min` and `{axis}max` are fractions of the Axes, from 0 to 1.",
                    edit,
                )
    for call in program.named("plt.text", "plt.annotate"):
        place = (
            call.literal("xy")
            if call.name == "plt.annotate"
            else (call.literal("x"), call.literal("y"))
        )
        if (
            not (
                call.panel
                and call.flat
                and isinstance(place, tuple)
                and all(isinstance(n, int | float) for n in place)
            )
            or call.starred
        ):
            continue
        transform = call.named.get("transform")
        if transform and program.text(transform).endswith("transAxes") and max(place) > 3:
            yield Mistake(
                transform,
                "With `transAxes` a place runs from 0 to 1.",
                Edit("Use data coordinates").drop(call, transform),
            )
        elif not call.has("transform", "xycoords") and all(0 < n < 1 for n in place):
            spans = [extent(call.panel, axis) for axis in "xy"]
            limited = having(call.panel.calls, "plt.xlim", "plt.ylim", "plt.axis", "plt.gca.set")
            if not limited and any(
                s and (s[0] - 1 > 0.2 * (s[1] - s[0]) or s[1] < -0.2 * (s[1] - s[0])) for s in spans
            ):
                edit = Edit("Take it as a fraction of the Axes")
                if call.name == "plt.text":
                    edit.set(call, "transform", axes_of(call), ".transAxes")
                else:
                    edit.set(call, "xycoords", "'axes fraction'")
                yield Mistake(
                    call.node, "This place is in data coordinates, far outside the data.", edit
                )


@rule("misdraws", "mend-size")
def size_in_pixels(program: Program) -> Iterator[Mistake]:
    """A figure's size is given in pixels, or as one number; it is two numbers of inches."""
    for call in program.plotting:
        node, size = call.argument("figsize"), call.literal("figsize")
        if node and isinstance(size, int | float) and "figsize" in call.named:
            edit = Edit("Give both sides").replace(node, "(", node, ", ", node, ")")
            yield Mistake(node, "`figsize` is a width and a height.", edit, effect="raises")
        elif (
            node
            and isinstance(size, tuple | list)
            and len(size) == 2
            and all(isinstance(side, int | float) for side in size)
            and min(size) > _MOST_INCHES
        ):
            dpi = call.literal("dpi") or 100
            inches = f"({size[0] / dpi:g}, {size[1] / dpi:g})"
            yield Mistake(
                node,
                "`figsize` is in inches, not pixels.",
                Edit(f"Write {inches}").replace(node, inches),
            )


@rule("misdraws", "mend-empty-plot", "fill-empty-figure")
def patch_not_shown(program: Program) -> Iterator[Mistake]:
    """A shape is made but never added to an Axes, or lies outside limits that nothing has set."""
    for call in program.calls:
        if not (call.name.startswith("matplotlib.") and call.method in _PATCHES):
            continue
        name = held_in(call)
        panels = [
            c.panel or c.result for c in call.earlier(program.plotting) if c.unit is call.unit
        ]
        figure = next(
            (f for f in reversed(program.figures) if f.made and f.made.unit is call.unit), None
        )
        if (
            figure
            and len(figure.panels) == 1
            and (call.alone or (name and not program.uses(getattr(name, "id", ""))))
        ):
            made = figure.panels[0].made
            ready = made and made.order < call.order and panels
            axes = (named_axes(figure.panels[0]) if ready else None) or "plt.gca()"
            anchor = call.statement if ready or not made else made.statement
            edit = Edit("Add it to the Axes")
            edit = (
                edit.after(anchor, axes, ".add_patch(", name, ")")
                if name
                else edit.replace(call.node, axes, ".add_patch(", call.node, ")")
            )
            yield Mistake(
                call.node.func, "A shape is drawn only once it is added to an Axes.", edit
            )
    for panel in program.panels():
        patches = having(panel.drawn, "plt.gca.add_patch")
        scaled = re.search(r"lim\b|autoscale|\.axis\(|bound|transform|margins", program.source.text)
        if (
            patches
            and len(patches) == len(panel.drawn)
            and panel.figure.whole
            and not scaled
            and panel.made
        ):
            shapes = [
                program.call_of(program.origin(call.node.args[0]))
                for call in patches
                if call.node.args
            ]
            corners = [
                program.data(next(iter(shape.node.args), None)).numbers for shape in shapes if shape
            ]
            if (
                any(corner is not None and np.abs(corner).max() > 1 for corner in corners)
                and not patches[-1].loops
            ):
                edit = Edit("Fit the limits to it").after(
                    patches[-1].statement, *on_same_axes(patches[-1], "autoscale"), "()"
                )
                yield Mistake(
                    patches[-1].node,
                    "Adding a shape leaves the limits at 0 to 1, and it lies outside.",
                    edit,
                )


@rule("misdraws", "mend-empty-plot", "fill-empty-figure")
def invisible_line(program: Program) -> Iterator[Mistake]:
    """A line of one point, or with no line style, has no marker, so nothing is drawn."""
    for call in program.named(*CURVES):
        if (
            call.starred
            or not (call.alone and call.flat)
            or call.has("marker", "data")
            or "rcParams" in program.source.text
        ):
            continue
        style = call.literal("fmt") if call.has("fmt") else ""
        if not isinstance(style, str) or (
            re.search(r"[.,ov^<>1-48spP*hH+xXDd|_]", re.sub(r"-\.|C\d", "", style))
            and len(style) < 5
        ):
            continue
        single = call.data("y").form == "number" and len(call.node.args) <= 3
        single &= (call.data("x").length or 1) == 1
        is_stepwise = call.loops and call.data("x").form == "number" and not call.data("y").form
        single |= bool(is_stepwise) and len(call.node.args) <= 3
        bare = (
            call.literal("linestyle") in ("", " ", "none", "None") or call.literal("linewidth") == 0
        )
        if (single or bare) and not call.has("label" * single, "alpha", "visible"):
            edit = Edit("Mark the points").set(call, "marker", "'o'")
            why = (
                "A line through one point has no length."
                if single
                else "With no line and no marker, nothing is drawn."
            )
            is_sure = bare or not is_stepwise
            yield Mistake(call.node, why, edit, certainty="evident" if is_sure else "doubtful")
