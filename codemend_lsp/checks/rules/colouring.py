"""Colours that are to show data: colormaps, colorbars and images."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

import numpy as np

from codemend_lsp.checks.editing import Edit, Fresh, Part, listed
from codemend_lsp.checks.reading.data import SEQUENCES
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Artist, Call, Figure, Panel
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.values import is_colour
from codemend_lsp.checks.wording import having, held_in, named_axes, names_in, shown

_IMAGES = ("plt.imshow", "plt.pcolormesh", "plt.matshow", "plt.pcolor")
_FLATTEST = 20  # an image's length over its thickness


def _mappables(figure: Figure | None) -> list[Call]:
    drawn = figure.drawn if figure else []
    return [call for call in drawn if call.is_a("mappables") or call.name == "plt.hist2d"]


def _hand_over(colorbar: Call, mappable: Call, instead: ast.expr | None = None) -> Edit | None:
    edit, held = Edit("Give it what was drawn"), held_in(mappable)
    if not (held or mappable.alone):
        return None
    name: Part = held or Fresh("points" if mappable.name == "plt.scatter" else "image")
    if not held:
        edit.replace(mappable.node.func, name, " = ", mappable.node.func)
    parts = [name, "[3]" * (mappable.name == "plt.hist2d")]
    return edit.replace(instead, *parts) if instead else edit.prepend(colorbar, *parts)


@rule("raises", "mend-colours")
def colorbar_without_image(program: Program) -> Iterator[Mistake]:
    """A colorbar is not told what it is for, or where it goes."""
    for call in program.named("plt.colorbar"):
        node, figure = call.argument("mappable"), call.figure
        given, drawn = call.thing("mappable"), call.earlier(_mappables(figure))
        why = "A colorbar needs the image or the points that it explains."
        if call.starred:
            continue
        if node is None and figure and (figure.whole or not call.pyplot):
            ours = all(other.name.startswith("plt.") for other in figure.drawn)
            if not call.pyplot or (
                ours
                and drawn
                and not any(other.pyplot for other in drawn)
                and ".sci(" not in program.source.text
            ):
                yield Mistake(call.node, why, _hand_over(call, drawn[-1]) if drawn else None)
            elif having(call.earlier(figure.drawn), "sns.heatmap") and call.alone:
                yield Mistake(
                    call.node,
                    "`heatmap` adds a colorbar of its own.",
                    Edit("Remove it").remove(call.statement),
                )
            elif ours and not drawn and (later := call.later(_mappables(figure))) and call.alone:
                yield Mistake(
                    call.node,
                    why,
                    Edit("Move it down").move([call.statement], later[0].statement, True),
                )
        elif node and (isinstance(given, Panel) or program.data(node).form in SEQUENCES):
            edit = _hand_over(call, drawn[-1], node) if drawn else None
            if not drawn and isinstance(given, Panel):
                edit = Edit("Give it the points").append(node, ".collections[0]")
            yield Mistake(node, why, edit)
        elif (
            isinstance(given, Artist)
            and given.kind == "ScalarMappable"
            and not call.has("ax", "cax")
        ):
            axes = named_axes(figure.current if figure else None) or "plt.gca()"
            if program.has("matplotlib", (3, 8)):
                yield Mistake(
                    call.node,
                    "This colorbar belongs to no Axes, so it needs `ax=`.",
                    Edit("Name the Axes").set(call, "ax", axes),
                )


@rule("misdraws", "mend-colours", "mend-no-effect")
def colour_values(program: Program) -> Iterator[Mistake]:
    """The values that colour a scatter are not given as `c=`, or are names."""
    for call in program.named("plt.scatter"):
        colours = call.data("color")
        keyword, values = call.named.get("color"), call.data("c")
        if (
            keyword
            and colours.holds == "number"
            and len(colours.shape or ()) == 1
            and (colours.length or 0) > 4
        ):
            edit = Edit("Use `c`").rename(keyword, "c")
            yield Mistake(
                keyword,
                "`color` takes colours; values for a colormap are `c`.",
                edit,
                effect="raises",
            )
        elif (node := call.argument("c")) and values.holds == "text" and not values.single:
            names = values.texts or values.spelling or []
            if (
                names
                and isinstance(names, list)
                and not any(len(str(name)) > 1 and is_colour(str(name)) for name in names[:50])
                and not all(is_colour(str(name)) for name in names[:50])
            ):
                edit = Edit("Number the groups").replace(
                    node, "np.unique(", node, ", return_inverse=True)[1]"
                )
                yield Mistake(
                    node,
                    f"{shown(program, node)} holds names, which are no colours.",
                    edit if not call.has("data") else None,
                    effect="raises",
                )
        elif (
            (cmap := call.named.get("cmap"))
            and not call.has("c", "**")
            and call.flat
            and not re.search(r"set_array|\bset\(", program.source.text)
        ):
            sizes = call.named.get("s")
            unused = _unused_values(program, call)
            edits = [
                Edit(f"Colour by `{name.id}`").set(call, "c", name)
                for name in unused
                if not keyword
            ]
            edits = edits or [Edit("Remove it").drop(call, cmap)] + (
                [Edit("Colour by the sizes").set(call, "c", sizes.value)] if sizes else []
            )
            yield Mistake(
                cmap,
                "Without values in `c`, the colormap is ignored.",
                *edits,
                certainty="evident" if unused else "choice",
            )


def _unused_values(program: Program, call: Call) -> list[ast.Name]:
    """The variables that have a number for each of the call's points, and that nothing reads."""
    targets = (s.targets[0] for s in program.nodes(ast.Assign) if s.lineno < call.node.lineno)
    names = (t for t in targets if isinstance(t, ast.Name) and not program.uses(t.id))
    wanted = ("number", call.data("x").length or -1)
    return [n for n in names if (program.data(n).holds, program.data(n).length) == wanted]


@rule("misdraws", "mend-colours")
def image_colours(program: Program) -> Iterator[Mistake]:
    """A colour image is in OpenCV's order of channels, or holds fractions that run up to 255."""
    for call in program.named("plt.imshow"):
        node = next(iter(call.node.args), None)
        image = program.data(node)
        if node and image.column == "BGR":
            edit = Edit("Reverse the channels").append(node, "[..., ::-1]")
            yield Mistake(
                node, "OpenCV reads blue, green, red; matplotlib draws red, green, blue.", edit
            )
        elif (
            node
            and len(image.shape or ()) == 3
            and image.form == "array"
            and image.value.shape[2] > 2
        ) and (
            image.value.dtype.kind == "f"
            and image.numbers is not None
            and 10 < image.numbers.max() <= 255
        ):
            edit = Edit("Scale it to 1").replace(node, node, " / 255")
            yield Mistake(
                node,
                "Colours that are floats run from 0 to 1, so these are clipped to white.",
                edit,
            )


@rule("misdraws", "plt.imshow@origin", "plt.gca.invert_yaxis")
def field_upside_down(program: Program) -> Iterator[Mistake]:
    """A function on a grid is shown with `imshow` and an extent, but its first row is on top."""
    grids = {call.statement for call in program.named("numpy.meshgrid")}
    for call in program.named("plt.imshow"):
        node, box = next(iter(call.node.args), None), call.data("extent").numbers
        if (
            not (node and grids)
            or call.has("origin", "**")
            or box is None
            or len(box) != 4
            or box[2] >= box[3]
        ):
            continue
        source = program.origin(node)
        reads = [name for name in ast.walk(source) if isinstance(name, ast.Name)]
        turned = re.search(r"flip|::-1|invert_y|image\.origin", program.source.text)
        values = (
            program.data(node).value
            if len(program.data(node).shape or ()) == 2 and program.data(node).form == "array"
            else None
        )
        symmetric = values is None or bool(
            abs(values - values[::-1]).max() < 1e-6 * abs(values).max()
        )
        if any(program.binder(name) in grids for name in reads) and not turned and not symmetric:
            edit = Edit("Start at the bottom").set(call, "origin", "'lower'")
            yield Mistake(
                call.node,
                "`imshow` puts the first row on top, where the extent has the greatest y.",
                edit,
            )


@rule("misdraws", "mend-colours", "same-color-range", "shared-colorbar")
def colorbar_fits_one_panel(program: Program) -> Iterator[Mistake]:
    """One colorbar stands for several images, each of which has its own range of colours."""
    for figure in program.figures:
        bars, images = having(figure.calls, "plt.colorbar"), having(figure.drawn, *_IMAGES)
        if (
            len(bars) != 1
            or not images
            or not figure.whole
            or bars[0].loops
            or re.search(r"clim|set_norm", program.source.text)
        ):
            continue
        shared = bars[0].has("cax") or (
            bars[0].has("ax") and not isinstance(bars[0].thing("ax"), Panel)
        )
        if not shared or any(
            call.has("vmin", "vmax", "norm", "**") or not call.node.args for call in images
        ):
            continue
        values = [program.data(call.node.args[-1]).numbers for call in images]
        ranges = np.array([(v.min(), v.max()) for v in values if v is not None])
        if len(ranges) == len(images) > 1 and np.ptp(ranges, axis=0).max() <= 0.1 * np.ptp(ranges):
            continue
        arrays: list[Part] = ["(", *listed([call.node.args[-1] for call in images]), ")"]
        start: ast.stmt = images[0].statement
        if len(images) == 1:
            loop = images[0].loops[-1] if images[0].loops else None
            source = _run_through(program, loop, images[0].node.args[-1])
            if not (isinstance(loop, ast.For) and source):
                continue
            arrays, start = [source], loop
        edit = Edit("Give them one range")
        for name in ("min", "max"):
            edit.before(start, Fresh(f"v{name}"), f" = {name}(map(np.{name}, ", *arrays, "))")
            for call in images:
                edit.set(call, f"v{name}", Fresh(f"v{name}"))
        ready = all(
            getattr(program.binder(n), "lineno", 0) < start.lineno
            for call in images[1:]
            for n in ast.walk(call.node.args[-1])
        )
        yield Mistake(
            bars[0].node,
            "Each image has its own range of colours, so this fits only one.",
            edit if ready else None,
        )


def _run_through(program: Program, loop: ast.AST | None, name: ast.expr) -> ast.expr | None:
    """The sequence whose items a loop gives that name."""
    if not isinstance(loop, ast.For) or not isinstance(name, ast.Name):
        return None
    zipped = program.call_of(loop.iter)
    if not (zipped and zipped.method == "zip" and isinstance(loop.target, ast.Tuple)):
        return None
    pairs = zip(loop.target.elts, zipped.node.args, strict=False)
    return next((source for target, source in pairs if names_in([target]) == {name.id}), None)


@rule("misdraws", "mend-empty-plot", "mend-size")
def flattened_image(program: Program) -> Iterator[Mistake]:
    """An image's `extent` is far longer one way than the other, so it is drawn as a thin strip."""
    for call in program.named("plt.imshow"):
        ends, panel = call.data("extent").numbers, call.panel
        if ends is None or len(ends) != 4 or not (panel and panel.figure.whole):
            continue
        short, long = sorted((abs(ends[1] - ends[0]), abs(ends[3] - ends[2])))
        if long > _FLATTEST * short > 0 and not re.search(r"aspect|\.axis\(", program.source.text):
            edit = Edit("Let it fill the axes").set(call, "aspect", "'auto'")
            why = f"With equal units, it is {long / short:.0f} times as long as it is thick."
            yield Mistake(call.node, why, edit)
