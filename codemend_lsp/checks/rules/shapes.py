"""Arrays whose lengths or shapes do not fit."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Part
from codemend_lsp.checks.reading.data import SEQUENCES
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import along, shown

_FIELDS = (
    "plt.contour",
    "plt.contourf",
    "plt.pcolormesh",
    "plt.pcolor",
    "plt.gca.plot_surface",
    "plt.gca.plot_wireframe",
)


def paired(call: Call) -> tuple[ast.expr, ast.expr] | None:
    """The places and the values that a call draws."""
    names = ("y", "width") if call.name == "plt.barh" else (along(call, "x"), along(call, "y"))
    places, values = map(call.argument, names)
    ours = call.name.startswith("plt.") and not call.has("data") and call.name != "plt.stackplot"
    return (places, values) if places and values and ours else None


@rule("raises")
def lengths_differ(program: Program) -> Iterator[Mistake]:
    """`x` and `y` are not equally long."""
    for call in program.plotting:
        if not (pair := paired(call)):
            continue
        x, y = map(program.data, pair)
        counts = x.length, y.length
        flat = len(x.shape or (0,)) == 1 and x.form in SEQUENCES and y.form in SEQUENCES
        if not flat or not counts[0] or not counts[1] or counts[0] == counts[1]:
            continue
        if (1 in counts and call.name not in (*CURVES, "plt.scatter")) or (
            len(y.shape or ()) > 1 and call.name not in CURVES
        ):
            continue
        if isinstance(program.origin(pair[1]), ast.BinOp) and y.form == "list":
            continue
        why = f"{shown(program, pair[1])} has {counts[1]} values for {counts[0]} places."
        yield mismatch(program, call, pair, (counts[0], counts[1]), why, y.shape or ())


def mismatch(
    program: Program,
    call: Call,
    pair: tuple[ast.expr, ast.expr],
    counts: tuple[int, int],
    why: str,
    shape: tuple[int, ...],
) -> Mistake:
    """`shape` is that of the values, if it is known."""
    (x, y), extra = pair, counts[0] - counts[1]
    source, values = program.origin(x), program.text(program.origin(y))
    maker = program.call_of(source)
    while maker and maker.method == "list" and maker.node.args:
        maker = program.call_of(maker.node.args[0])
    if len(shape) == 2 and shape[1] == counts[0]:
        turned: list[Part] = (
            [y, ".T"] if program.data(y).form == "array" else ["np.transpose(", y, ")"]
        )
        return Mistake(y, why, Edit("Take each row as a series").replace(y, *turned))
    if extra == 1 and (
        program.data(x).column == "edges"
        or ("histogram" in program.source.text and "edge" in program.text(x))
    ):
        edit = Edit("Use the middles of the bins").replace(x, "(", x, "[:-1] + ", x, "[1:]) / 2")
        if call.name == "plt.bar":
            edit = (
                Edit("Start each bar at its edge").append(x, "[:-1]").set(call, "align", "'edge'")
            )
            edit = edit if call.has("width") else edit.set(call, "width", "np.diff(", x, ")")
        return Mistake(x, why, edit)
    shortens = any(word in values for word in ("diff(", "convolve(", "[1:]", "dropna("))
    if (
        extra > 0
        and shortens
        and ("dropna(" not in values or "rolling" in values or "diff" in values)
    ):
        return Mistake(x, why, Edit("Leave out the first places").append(x, f"[{extra}:]"))
    steps = program.data(x).numbers
    if (
        maker
        and maker.method in ("range", "arange")
        and steps is not None
        and steps[-1] - steps[0] == len(steps) - 1
    ):
        start = int(steps[0])
        stop: list[Part] = [f"{start}, {start} + len(", y, ")"] if start else ["len(", y, ")"]
        return Mistake(
            x,
            why,
            Edit("Count as far as the values go").replace(x, maker.node.func, "(", *stop, ")"),
        )
    if maker and maker.method == "linspace" and len(maker.node.args) > 1:
        ends: list[Part] = [
            maker.node.func,
            "(",
            maker.node.args[0],
            ", ",
            maker.node.args[1],
            ", len(",
            y,
            "))",
        ]
        return Mistake(x, why, Edit("Take as many places as values").replace(x, *ends))
    longer, shorter = (x, y) if extra > 0 else (y, x)
    if (
        isinstance(shorter, ast.Subscript)
        and isinstance(shorter.slice, ast.Slice | ast.Compare | ast.Name)
        and program.data(shorter.value).length in (None, max(counts))
    ):
        return Mistake(
            longer,
            why,
            Edit("Take the same part of both").append(longer, "[", shorter.slice, "]"),
        )
    cut = Edit("Cut the longer one short").append(longer, "[: len(", shorter, ")]")
    return Mistake(longer, why, cut, certainty="choice")


@rule("raises")
def parallel_list_length(program: Program) -> Iterator[Mistake]:
    """`explode`, the labels or the error bars are not as many as the values."""
    for call in program.named("plt.pie"):
        count, node = call.data("x").length, call.argument("explode")
        given = call.data("explode")
        if node and count and given.form == "number":
            edit = Edit("Give one for each slice").replace(node, "[", node, f"] * {count}")
            yield Mistake(node, "`explode` takes one number for each slice.", edit)
        elif (
            node
            and count
            and given.holds == "number"
            and given.known
            and given.length not in (None, count)
        ):
            values = [*given.value, *[0] * count][:count]
            edit = Edit("Give one for each slice").replace(
                program.origin(node), repr(tuple(map(_plain, values)))
            )
            yield Mistake(node, f"There are {given.length} offsets for {count} slices.", edit)
        names = call.data("labels").length
        if count and names and names != count and (labels := call.argument("labels")):
            yield Mistake(labels, f"There are {names} labels for {count} slices.")
    for call in program.named("plt.errorbar", "plt.bar", "plt.barh"):
        for name in ("xerr", "yerr"):
            node, errors = call.argument(name), call.data(name)
            if not (node and call.flat):
                continue
            if errors.shape and len(errors.shape) == 2 and errors.shape[0] != 2 == errors.shape[1]:
                edit = Edit("Turn it").replace(node, "np.transpose(", node, ")")
                yield Mistake(node, "Uneven errors are two rows, lower and upper, not pairs.", edit)
            elif errors.numbers is not None and errors.numbers.min() < 0:
                edit = Edit("Take their sizes").replace(node, "np.abs(", node, ")")
                yield Mistake(node, "Errors are distances, and cannot be negative.", edit)


def _plain(number: float) -> float:
    return number if isinstance(number, int) else float(number)


@rule("raises")
def field_shape(program: Program) -> Iterator[Mistake]:
    """The values of a contour, mesh or surface are not a grid with a row for each y."""
    for call in program.named(*_FIELDS):
        if len(call.node.args) < 3 or call.starred:
            continue
        nodes = call.node.args[:3]
        x, y, z = (program.data(node).shape for node in nodes)
        if not (x and y and z):
            continue
        is_surface = "gca" in call.name
        if len(x) == len(y) == 1 and z == (x[0], y[0]) and abs(x[0] - y[0]) > 0 and not is_surface:
            edit = Edit("Turn it").replace(nodes[2], "np.transpose(", nodes[2], ")")
            yield Mistake(
                nodes[2], "The values need a row for each y and a column for each x.", edit
            )
        elif len(x) == 2 and z == x[::-1] != x:
            edit = Edit("Turn it").replace(nodes[2], "np.transpose(", nodes[2], ")")
            yield Mistake(
                nodes[2], f"The grid is {x[0]} by {x[1]}, and the values the other way round.", edit
            )
        elif len(x) == 2 and z == (math.prod(x),):
            edit = Edit("Give it the grid's shape").replace(
                nodes[2], "np.reshape(", nodes[2], ", ", nodes[0], ".shape)"
            )
            yield Mistake(nodes[2], "The values are flat, and the grid has two dimensions.", edit)
        elif len(z) == 1 and x == y == z:
            yield Mistake(
                nodes[2],
                "The values need two dimensions, one for x and one for y.",
                _on_a_grid(program, call, nodes),
            )
        elif is_surface and len(x) == len(y) == 1 and z == (y[0], x[0]):
            edit = (
                Edit("Make a grid")
                .replace(nodes[0], "*np.meshgrid(", nodes[0])
                .append(nodes[1], ")")
            )
            yield Mistake(nodes[0], "A surface takes x and y as grids, like its heights.", edit)


def _on_a_grid(program: Program, call: Call, nodes: list[ast.expr]) -> Edit | None:
    """A formula of evenly spaced x and y is worked out on their grid; loose points are joined."""
    x, y, z = nodes
    made = program.binder(z) if isinstance(z, ast.Name) else call.statement
    makers = [program.call_of(program.origin(node)) for node in (x, y)]
    spaced = all(maker and maker.method in ("linspace", "arange") for maker in makers)
    if (
        spaced
        and isinstance(made, ast.Assign | ast.Expr)
        and isinstance(x, ast.Name)
        and isinstance(y, ast.Name)
        and x.id != y.id
    ):
        return Edit("Make a grid").before(made, x, ", ", y, " = np.meshgrid(", x, ", ", y, ")")
    if spaced:  # such points lie on one line, so they span no triangle
        return None
    name = {"plot_surface": "plot_trisurf", "pcolormesh": "tripcolor", "pcolor": "tripcolor"}.get(
        call.method, f"tri{call.method}"
    )
    return None if "wireframe" in name else Edit(f"Use `{name}`").rename(call.node.func, name)


@rule("raises")
def image_shape(program: Program) -> Iterator[Mistake]:
    """An image is flat, or has its channels first."""
    for call in program.named("plt.imshow", "plt.matshow"):
        node = next(iter(call.node.args), None)
        if node and (shape := program.data(node).shape) and (found := reshaped(node, shape)):
            yield found


def reshaped(node: ast.expr, shape: tuple[int, ...]) -> Mistake | None:
    why = f"An image has rows, columns and perhaps channels; this has the shape {shape}."
    if len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3, 4)):
        return None
    if len(shape) == 1:
        side = math.isqrt(shape[0])
        sides = f"({side}, {side})" if side**2 == shape[0] else "(1, -1)"
        edit = Edit(f"Reshape it to {sides}").replace(node, "np.reshape(", node, f", {sides})")
        return Mistake(node, why, edit, certainty="evident" if side**2 == shape[0] else "choice")
    if shape[0] == 1:
        return Mistake(node, why, Edit("Take the one image").append(node, "[0]"))
    if len(shape) == 3 and shape[0] in (3, 4):
        return Mistake(
            node, why, Edit("Put the channels last").replace(node, "np.moveaxis(", node, ", 0, -1)")
        )
    return Mistake(node, why)
