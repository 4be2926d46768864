"""Numbers that are worked out wrongly: their steps, fit, logarithm, order or counts."""

from __future__ import annotations

import ast
from collections.abc import Iterator

import numpy as np

from codemend_lsp.checks.editing import Edit, Raw, listed
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.ticks import is_logarithmic
from codemend_lsp.checks.wording import along, held_in, names_in

_LOGARITHMS = ("numpy.log", "numpy.log10", "numpy.log2")


@rule("raises", "mend-empty-plot", "fill-empty-figure")
def step_or_count(program: Program) -> Iterator[Mistake]:
    """`linspace` is given a step, `arange` a count, or `range` a fraction."""
    for call in program.named("numpy.linspace", "numpy.arange", "builtins.range"):
        numbers = [program.literal(node) for node in call.node.args]
        if call.node.keywords or not all(isinstance(n, int | float) for n in numbers):
            continue
        if call.method == "range" and any(number % 1 for number in numbers):
            edit = Edit("Use `np.arange`").replace(call.node.func, "np.arange")
            yield Mistake(call.node, "`range` takes whole numbers only.", edit)
        elif len(numbers) != 3:
            continue
        elif call.method == "linspace" and 0 < numbers[2] < 1:
            edit = Edit("Use `arange`").rename(call.node.func, "arange")
            yield Mistake(call.node, "`linspace` takes a number of points, not a step.", edit)
        elif call.method == "arange" and type(numbers[2]) is int and not call.loops:
            is_written = isinstance(call.node.args[2], ast.Constant)
            if is_written and numbers[2] >= max(20, 2 * (numbers[1] - numbers[0])) > 0:
                edit = Edit("Use `linspace`").rename(call.node.func, "linspace")
                why = "`arange` takes a step, so this is a single point."
                yield Mistake(call.node, why, edit, effect="misdraws")


@rule("misdraws")
def fit_misread(program: Program) -> Iterator[Mistake]:
    """The coefficients of `polyfit` are drawn as a curve, or taken in the wrong order."""
    for fit in program.named("numpy.polyfit"):
        if len(fit.node.args) < 2 or getattr(fit.statement, "value", None) is not fit.node:
            continue
        for call in program.named(*CURVES) if held_in(fit) else ():
            x, y = call.argument("x"), call.argument("y")
            if x and y and program.origin(y) is fit.node and (call.data("x").length or 9) > 8:
                edit = Edit("Work out the curve").replace(y, "np.polyval(", y, ", ", x, ")")
                why = "These are the fit's coefficients, not its values."
                yield Mistake(y, why, edit, effect="raises")
        match fit.statement:
            case ast.Assign([ast.Tuple([ast.Name() as first, ast.Name() as second]) as target]):
                if not fit.has("cov", "full") and _is_intercept(program, first.id, second.id):
                    edit = Edit("Swap the names").replace(target, second, ", ", first)
                    yield Mistake(target, "`polyfit` gives the slope first.", edit)


def _is_intercept(program: Program, name: str, slope: str) -> bool:
    """Whether a sum adds it to a product of the other name, and none does the reverse."""

    def adds(constant: str, factor: str) -> bool:
        sums = (n for n in program.nodes(ast.BinOp) if isinstance(n.op, ast.Add))
        return any(
            getattr(one, "id", "") == constant
            and isinstance(other, ast.BinOp)
            and isinstance(other.op, ast.Mult)
            and factor in names_in([other])
            for node in sums
            for one, other in ((node.left, node.right), (node.right, node.left))
        )

    return adds(name, slope) and not adds(slope, name)


@rule("misdraws", "plt.xscale", "plt.yscale", "mend-tick-labels")
def logarithm_twice(program: Program) -> Iterator[Mistake]:
    """The logarithms of the data are drawn on a logarithmic axis."""
    for call in program.named(*CURVES, "plt.scatter", "plt.bar"):
        for axis in "xy" if call.panel and not call.panel.many else ():
            node = call.argument(along(call, axis))
            taken = program.call_of(node)
            if not (node and taken and taken.name in _LOGARITHMS and len(taken.node.args) == 1):
                continue
            inner = taken.node.args[0]
            across = call.argument(along(call, "y" if axis == "x" else "x"))
            is_function = across is None or names_in([inner]) & names_in([across]) - {"np"}
            is_alone = call.panel and len(call.panel.drawn) == 1
            if call.panel and is_logarithmic(call.panel, axis):
                is_sure = is_alone and (isinstance(inner, ast.Subscript) or not is_function)
                yield Mistake(
                    node,
                    "The axis takes the logarithm already.",
                    Edit("Draw the values themselves").replace(node, inner),
                    certainty="evident" if is_sure else "doubtful",
                )


@rule("misdraws", "sort-line", "mend-tick-labels")
def sorted_alone(program: Program) -> Iterator[Mistake]:
    """Of two lists that belong together only one is sorted, or `sort()` is taken for a list."""
    for call in program.named(*CURVES, "plt.scatter", "plt.bar", "plt.barh"):
        given = call.node.args[:2] if len(call.node.args) > 1 and not call.starred else []
        for node, other in zip(given, given[::-1], strict=True):
            sort = program.call_of(program.origin(node))
            if sort and sort.method == "sort" and program.data(sort.receiver).form == "list":
                rest = (Raw(f", {program.text(keyword)}") for keyword in sort.node.keywords)
                assert sort.receiver
                edit = Edit("Use `sorted`").replace(sort.node, "sorted(", sort.receiver, *rest, ")")
                yield Mistake(sort.node, "`sort()` returns None.", edit, effect="raises")
            elif sort and node is given[0] and _are_paired(program, sort, other):
                edit = Edit("Sort both")
                edit.replace(other, "np.asarray(", other, ")[np.argsort(", sort.node.args[0], ")]")
                why = "These values keep their order, while their places are sorted."
                yield Mistake(other, why, None if sort.node.keywords else edit)


@rule("misdraws", "mend-tick-labels")
def sorted_in_place(program: Program) -> Iterator[Mistake]:
    """The values of bars or slices are sorted in place, while their names keep their order."""
    parts = {"plt.bar": ("x", "height"), "plt.barh": ("y", "width"), "plt.pie": ("labels", "x")}
    for call in program.named(*parts):
        names, values = map(call.argument, parts[call.name])
        if not (isinstance(names, ast.Name) and isinstance(values, ast.Name)):
            continue
        is_listed = (
            isinstance(program.origin(names), ast.List) and program.data(names).holds == "text"
        )
        for sort in call.earlier(program.calls) if is_listed else ():
            is_own = sort.method == "sort" and getattr(sort.receiver, "id", "") == values.id
            if is_own and sort.alone and sort.beside(call) and not sort.has("key"):
                pairs = listed([["zip(", values, ", ", names, ")"], *sort.node.keywords])
                edit = Edit("Sort the names with them")
                edit.replace(sort.node, values, ", ", names, " = zip(*sorted(", *pairs, "))")
                yield Mistake(sort.node, f"`{names.id}` keeps its old order.", edit)


def _are_paired(program: Program, sort: Call, values: ast.expr) -> bool:
    """Whether both are written out in no order, so that neither is a rank or a grid."""
    if sort.name not in ("builtins.sorted", "numpy.sort") or len(sort.node.args) != 1:
        return False
    places = sort.node.args[0]
    both = [program.data(node) for node in (places, values)]
    is_written = all(isinstance(program.origin(node), ast.List) for node in (places, values))
    if not is_written or both[0].length != both[1].length:
        return False
    return all(
        data.numbers is not None
        and list(data.numbers) not in (sorted(data.numbers), sorted(data.numbers)[::-1])
        for data in both
    )


@rule("misdraws", "mend-colours", "mend-piled-up")
def histogram_of_each_column(program: Program) -> Iterator[Mistake]:
    """`hist` is given an image, and draws a histogram for each of its columns."""
    for call in program.named("plt.hist"):
        node, data = call.argument("x"), call.data("x")
        if (
            node
            and data.form == "array"
            and min(data.shape or (0,)) > 20
            and len(data.shape or ()) == 2
        ):
            edit = Edit("Count all the values together").append(node, ".ravel()")
            yield Mistake(node, "Each column of this array gets bars of its own.", edit)


@rule("misdraws", "mend-no-effect", "reveal-hidden-series")
def density_over_counts(program: Program) -> Iterator[Mistake]:
    """A probability density is drawn over a histogram of counts, so it lies flat at the bottom."""
    for call in program.named("plt.hist"):
        if not call.panel or call.has("density", "normed", "weights", "cumulative", "**"):
            continue
        curves = (each for each in call.panel.drawn if each.panel is call.panel)
        if not call.panel.many and any(_is_density(program, each) for each in curves):
            edit = Edit("Scale the bars to a density").set(call, "density", "True")
            yield Mistake(call.node, "These are counts, and the curve on them is a density.", edit)


def _is_density(program: Program, call: Call) -> bool:
    if call.name == "sns.kdeplot":
        return not (call.has("y") or call.has("cumulative"))
    if call.name != "plt.plot" or not (values := call.argument("y")):
        return False
    source = program.origin(values)
    if isinstance(source, ast.Call):
        made = program.origin(source.func)
        return getattr(source.func, "attr", "") == "pdf" or "gaussian_kde(" in program.text(made)
    x, y = call.data("x").numbers, call.data("y").numbers
    if x is None or y is None or not len(x) == len(y) > 10 or "exp(" not in program.text(source):
        return False
    return abs(np.diff(x) @ y[1:] - 1) < 0.05
