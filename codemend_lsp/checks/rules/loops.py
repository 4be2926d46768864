"""Loops that draw the same thing in each pass, or keep only the last."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Fresh
from codemend_lsp.checks.reading.data import Table
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call, Grid, Library
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import names_in, shown

_ONE_LEFT = ("mend-empty-plot", "fill-empty-figure", "reveal-hidden-series", "mend-legend")
_SHADES = 256  # in a continuous colormap
_CONTINUOUS = """viridis plasma inferno magma cividis jet rainbow turbo coolwarm hot cool hsv
Spectral Blues Reds Greens Greys Oranges Purples RdBu RdYlGn RdYlBu gray copper autumn winter"""


def _for_loop(call: Call) -> ast.For | None:
    return call.loops[-1] if call.loops and isinstance(call.loops[-1], ast.For) else None


@rule("misdraws", *_ONE_LEFT)
def cleared_in_loop(program: Program) -> Iterator[Mistake]:
    """Each pass of a loop clears what the one before drew, so only the last is seen."""
    for call in program.named("plt.clf", "plt.cla"):
        loop = _for_loop(call)
        inside = [other for other in program.calls if loop in other.loops]
        # Any other call may show or keep the picture.
        is_plain = all(
            other.name.startswith(("numpy.", "builtins.", "math."))
            or (other.function and other.role != "output" and other.method not in ("pause", "draw"))
            for other in inside
            if other is not call
        )
        labels = any(other.role == "draw" and other.has("label") for other in call.later(inside))
        if loop and call.alone and is_plain and labels and call.statement in loop.body:
            edit = Edit("Keep the earlier series").remove(call.statement)
            yield Mistake(call.node, "This erases what the pass before has drawn.", edit)


@rule("misdraws", *_ONE_LEFT)
def drawn_after_loop(program: Program) -> Iterator[Mistake]:
    """A plot stands after the loop that works out its data, so it draws the last pass only."""
    for call in program.named(*CURVES, "plt.scatter", "plt.hist", "plt.bar"):
        suite = getattr(program.source.parent(call.statement), "body", [])
        at = suite.index(call.statement) if call.statement in suite else 0
        loop = suite[at - 1] if at else None
        if not (isinstance(loop, ast.For) and call.alone and not loop.orelse):
            continue
        if not all(isinstance(statement, ast.Assign) for statement in loop.body):
            continue
        made = names_in(target for own in loop.body for target in getattr(own, "targets", ()))
        grows = any(made & names_in([own.value]) for own in loop.body[:1])  # type: ignore[attr-defined]
        label = call.argument("label")
        if made & names_in(call.node.args) and not grows and _are_names(loop):
            is_named = label and names_in([label]) & names_in([loop.target])
            edit = Edit("Draw it in each pass").move([call.statement], loop.body[-1], True)
            why = "This stands after the loop, so it draws the last pass only."
            yield Mistake(call.node, why, edit, certainty="evident" if is_named else "doubtful")


def _are_names(loop: ast.For) -> bool:
    targets = (target for own in loop.body for target in getattr(own, "targets", ()))
    return all(isinstance(target, ast.Name) for target in targets)


@rule("misdraws", "reveal-hidden-series", "mend-wrong-panel", "mend-legend", "mend-piled-up")
def group_not_used(program: Program) -> Iterator[Mistake]:
    """A loop picks a group of rows, and then draws the whole table in each pass."""
    for call in program.plotting:
        loop = _for_loop(call)
        if not loop or call.role != "draw":
            continue
        for group, whole in _groups(program, loop):
            given = [*call.node.args, call.argument("data"), call.table_node]
            nodes = (node for each in given if each for node in ast.walk(each))
            reads = [node for node in nodes if getattr(node, "id", "") == whole]
            is_narrowed = names_in([loop.target]) & names_in(filter(None, given))
            if reads and not is_narrowed and not program.uses(group.id):
                edit = Edit(f"Draw `{group.id}`")
                for node in reads:
                    edit.replace(node, group)
                yield Mistake(reads[0], f"Each pass draws all of `{whole}`, not its group.", edit)


def _groups(program: Program, loop: ast.For) -> Iterator[tuple[ast.Name, str]]:
    """Each name for some rows, with the name of their table."""
    grouping, parts = program.call_of(loop.iter), getattr(loop.target, "elts", [])
    if grouping and grouping.method == "groupby" and len(parts) == 2:
        is_named = isinstance(parts[1], ast.Name) and not parts[1].id.startswith("_")
        if is_named and isinstance(grouping.receiver, ast.Name):
            yield parts[1], grouping.receiver.id
    for statement in loop.body:
        match statement:
            case ast.Assign(
                [ast.Name() as name], ast.Subscript(ast.Name() as table, ast.Compare())
            ):
                if isinstance(program.thing(table), Table):
                    yield name, table.id


@rule("misdraws", "mend-colours", "distinct-colours", "mend-legend")
def colormap_by_count(program: Program) -> Iterator[Mistake]:
    """A colormap is given 0, 1, 2..., which are the first of its 256 shades and look alike."""
    for call in program.calls:
        node = call.node.args[0] if len(call.node.args) == 1 else None
        steps = program.data(node).among
        if not (isinstance(node, ast.Name) and _is_continuous(program, call.node.func)):
            continue
        loop = program.binder(node)
        counting = program.call_of(loop.iter) if isinstance(loop, ast.For) else None
        why = "Whole numbers pick among 256 shades, so these look the same."
        edit = Edit("Spread them over the colormap")
        if steps and isinstance(steps.value, range) and 1 < len(steps.value) < _SHADES / 12:
            if 0 < max(steps.value) < _SHADES / 12:
                yield Mistake(node, why, edit.append(node, f" / {max(steps.value)}"))
        elif counting and counting.method == "enumerate" and len(counting.node.args) == 1:
            items, first = counting.node.args[0], getattr(loop, "target", node)
            is_counter = [getattr(n, "id", "") for n in getattr(first, "elts", ())[:1]] == [node.id]
            if is_counter and 1 < (program.data(items).length or 0) < _SHADES / 12:
                yield Mistake(node, why, edit.append(node, " / (len(", items, ") - 1)"))


def _is_continuous(program: Program, node: ast.expr) -> bool:
    source = program.origin(node)
    thing, getter = program.thing(source), program.call_of(source)
    if getter and getter.method == "get_cmap":
        is_whole = len(getter.node.args) == 1 and not getter.node.keywords
        name = program.literal(getter.node.args[0]) if is_whole else ""
    elif isinstance(source, ast.Subscript) and program.text(source.value).endswith("colormaps"):
        name = program.literal(source.slice)
    else:
        name = thing.path.removeprefix("matplotlib.cm.") if isinstance(thing, Library) else ""
    return str(name).removesuffix("_r") in _CONTINUOUS.split()


@rule("raises")
def loop_unpacking(program: Program) -> Iterator[Mistake]:
    """A loop over Axes or groups has one name too many, or one too few."""
    for loop in program.nodes(ast.For):
        source, axes = program.call_of(loop.iter), program.thing(loop.iter)
        names = getattr(loop.target, "elts", ())
        if isinstance(axes, Grid) and axes.dimensions == 1 and len(names) == 2:
            edit = Edit("Count them too").replace(loop.iter, "enumerate(", loop.iter, ")")
            yield Mistake(loop.iter, "This gives one Axes at a time, and no number.", edit)
        elif source and isinstance(loop.target, ast.Name) and _gives_pairs(program, source):
            uses = (n for n in program.uses(loop.target.id) if program.binder(n) is loop)
            if any(_is_no_pair(program, program.source.parent(use)) for use in uses):
                edit = Edit("Unpack each pair").replace(loop.target, Fresh("_"), ", ", loop.target)
                yield Mistake(loop.target, f"{shown(program, loop.iter)} gives pairs.", edit)


def _gives_pairs(program: Program, call: Call) -> bool:
    if call.name == "builtins.enumerate":
        return isinstance(program.thing(next(iter(call.node.args), None)), Grid)
    return call.method == "groupby" and isinstance(call.owner, Table)


def _is_no_pair(program: Program, use: ast.AST | None) -> bool:
    is_named = isinstance(use, ast.Subscript) and isinstance(program.literal(use.slice), str)
    return is_named or (isinstance(use, ast.Attribute) and not hasattr(tuple, use.attr))


@rule("raises", "mend-wrong-panel")
def row_and_column(program: Program) -> Iterator[Mistake]:
    """A count is turned into a row and a column with `/`, or with the number of rows."""
    for node in program.nodes(ast.Subscript):
        axes = program.thing(node.value)
        if not isinstance(axes, Grid) or axes.cells is None or axes.dimensions != 2:
            continue
        outer = program.source.parent(node)
        pair = [node.slice, outer.slice] if isinstance(outer, ast.Subscript) else []
        match [program.origin(each) for each in getattr(node.slice, "elts", pair)]:
            case [
                ast.BinOp(count, ast.Div() | ast.FloorDiv() as divide, first) as row,
                ast.BinOp(_, ast.Mod(), second) as column,
            ]:
                height, width = axes.cells.shape
                divisors = {program.literal(first), program.literal(second)}
                if isinstance(divide, ast.Div) or (height != width and height in divisors):
                    edit = Edit("Divide by the number of columns")
                    edit.replace(row, count, f" // {width}").replace(column.right, str(width))
                    yield Mistake(row, f"With {width} columns, the row is `// {width}`.", edit)
