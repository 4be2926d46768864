"""What a call returns is taken for something else: a pair, an array or a list for one object."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from codemend_lsp.catalog.library import catalog
from codemend_lsp.checks.editing import Edit, Fresh, Part, Raw, listed
from codemend_lsp.checks.reading.data import Data
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Artist, Call, Figure, Grid, Panel, class_of
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.surface import members
from codemend_lsp.checks.wording import figure_name, held_in, shown, spelt
from codemend_lsp.syntax.conventions import IS_ARRAY, IS_AXES, IS_FIGURE

_OF_ARRAYS = frozenset(["fill", "flat", "flatten", "ravel"])


def _target(call: Call) -> ast.expr | None:
    statement = call.statement
    mine = isinstance(statement, ast.Assign) and statement.value is call.node
    return statement.targets[0] if isinstance(statement, ast.Assign) and mine else None


def _used_as(program: Program, name: ast.expr, statement: ast.stmt) -> set[str]:
    """The attributes that are read from what the statement gave that name."""
    uses = (n for n in program.uses(getattr(name, "id", "")) if program.binder(n) is statement)
    parents = map(program.source.parent, uses)
    return {parent.attr for parent in parents if isinstance(parent, ast.Attribute)}


@rule("raises")
def figure_and_axes(program: Program) -> Iterator[Mistake]:
    """`subplots` returns a figure, then its Axes; `figure` and `subplot` return one thing."""
    for call in program.named("plt.figure", "plt.subplot", "plt.axes"):
        target = _target(call)
        pair = isinstance(target, ast.Tuple) and len(target.elts) == 2
        if pair and not isinstance(call.owner, Figure):
            edit = Edit("Use `subplots`").rename(call.node.func, "subplots")
            if len(call.node.args) == 3 or (call.node.args and call.literal("nrows") == 111):
                edit.drop(call, call.node.args[-1])
            if projection := call.named.get("projection"):
                edit.replace(projection, "subplot_kw={'projection': ", projection.value, "}")
            why = f"{spelt(program, call)} returns one object, not a figure and its Axes."
            yield Mistake(call.node.func, why, edit)
    for call in program.named("plt.subplots"):
        target = _target(call)
        if not (isinstance(call.result, Data) and target):
            continue
        why = "`subplots` returns the figure first, then its Axes."
        if isinstance(target, ast.Name):
            used = _used_as(program, target, call.statement) - {"index", "count"}
            indexed = any(
                program.binder(node.value) is call.statement
                and isinstance(program.source.parent(node), ast.Attribute)
                and IS_ARRAY(target.id)
                for node in program.nodes(ast.Subscript)
                if isinstance(call.result.items[1], Grid)
            )
            if used or indexed:
                is_figure = bool(used) and all(name in members("Figure") for name in used)
                is_figure &= not IS_AXES(target.id)
                parts: list[Part] = (
                    [target, ", ", Fresh("ax")] if is_figure else [Fresh("fig"), ", ", target]
                )
                yield Mistake(target, why, Edit("Unpack both").replace(target, *parts))
        elif isinstance(target, ast.Tuple) and len(target.elts) == 2:
            first, second = target.elts
            used = _used_as(program, first, call.statement)
            name = getattr(first, "id", "")
            named = (IS_AXES(name) or IS_ARRAY(name)) and IS_FIGURE(getattr(second, "id", ""))
            if named and (used - members("Figure").keys() or IS_ARRAY(name)):
                yield Mistake(
                    target, why, Edit("Swap the names").replace(target, second, ", ", first)
                )
            elif named is None and IS_AXES(name) and IS_AXES(getattr(second, "id", "")):
                if isinstance(call.result.items[1], Grid):
                    edit = Edit("Name the figure too")
                    yield Mistake(
                        target,
                        why,
                        edit.replace(target, Fresh("fig"), ", (", first, ", ", second, ")"),
                    )
            else:
                yield from _unpacked_grid(call, second, call.result.items[1])
        elif isinstance(target, ast.Tuple) and len(target.elts) > 2 and not call.starred:
            first, *rest = target.elts
            if not any(isinstance(element, ast.Starred) for element in target.elts):
                edit = Edit("Group the Axes").replace(target, first, ", (", *listed(rest), ")")
                yield Mistake(target, why, edit)


def _unpacked_grid(call: Call, target: ast.expr, axes: object) -> Iterator[Mistake]:
    names = getattr(target, "elts", [])
    if not names or not all(isinstance(name, ast.Name) for name in names):
        return
    cells = axes.cells if isinstance(axes, Grid) else None
    if isinstance(axes, Panel) and not call.node.args and not call.has("nrows", "ncols"):
        edit = Edit(f"Make {len(names)} panels").prepend(call, f"1, {len(names)}")
        yield Mistake(target, "Without a number of rows or columns there is one Axes.", edit)
    elif cells is not None and cells.ndim == 2 and cells.size == len(names):
        width = cells.shape[1]
        rows = [["(", *listed(names[at : at + width]), ")"] for at in range(0, len(names), width)]
        edit = Edit("Unpack them by rows").replace(target, "(", *listed(rows), ")")
        yield Mistake(target, "A grid of Axes unpacks into its rows.", edit)
    elif cells is not None and len(cells) != len(names):
        edit = Edit(f"Make {len(names)} panels")
        side = "ncols" if call.literal("ncols") == len(cells) else "nrows"
        why = f"There are {cells.size} Axes for {len(names)} names."
        yield Mistake(
            target, why, edit.set(call, side, str(len(names))) if cells.ndim == 1 else None
        )


@rule("raises")
def array_as_axes(program: Program) -> Iterator[Mistake]:
    """An array of Axes, or a row of one, is used as a single Axes."""
    uses: list[tuple[ast.expr, Call | None]] = [
        (node.value, program.call_of(program.source.parent(node)))
        for node in program.nodes(ast.Attribute)
        if node.attr not in _OF_ARRAYS
        and (node.attr in members("Axes") or f"set_{node.attr}" in members("Axes"))
    ]
    for plot in program.plotting:
        single = plot.name.startswith("sns.") or (
            plot.name == "df.plot" and not plot.has("subplots", "by")
        )
        if single and (axes := plot.argument("ax")):
            uses.append((axes, plot))
    drawn: dict[Grid, int] = {}
    for node, call in uses:
        grid = program.thing(node)
        if not isinstance(grid, Grid) or grid.dimensions is None:
            continue
        why = f"{shown(program, node)} is an array of Axes, not one."
        source = program.origin(node)
        if isinstance(source, ast.Subscript) and _dimensions(program, source.value) == 2:
            yield Mistake(node, why, Edit("Count through all panels").append(source.value, ".flat"))
        elif looped := _looped_grid(program, node):
            yield Mistake(node, why, Edit("Loop over all panels").append(looped, ".flat"))
        elif call:
            yield Mistake(node, why, _pick_panel(program, node, grid, call, drawn))


def _dimensions(program: Program, node: ast.AST) -> int | None:
    grid = program.thing(node)
    return grid.dimensions if isinstance(grid, Grid) else None


def _looped_grid(program: Program, name: ast.expr) -> ast.expr | None:
    loop = program.binder(name)
    inside = ast.walk(loop.iter) if isinstance(loop, ast.For | ast.comprehension) else ()
    return next(
        (n for n in inside if isinstance(n, ast.expr) and _dimensions(program, n) == 2), None
    )


def _pick_panel(
    program: Program, node: ast.expr, grid: Grid, call: Call, drawn: dict[Grid, int]
) -> Edit | None:
    """Each thing that is drawn takes the next panel, and a setting the one drawn on last."""
    flat = ".flat" * (grid.dimensions == 2)
    for loop in call.loops:
        counter = getattr(loop, "target", None)
        counter = counter.elts[0] if isinstance(counter, ast.Tuple) else counter
        steps = program.data(counter).among
        if counter and steps and steps.form == "range" and steps.value.start == 0:
            return Edit("Use the loop's panel").append(node, f"{flat}[", counter, "]")
    function = call.function or catalog().member("axes", call.method)
    if function and function.role == "draw":
        drawn[grid] = drawn.get(grid, -1) + 1
    if grid in drawn and not call.loops:
        place = min(drawn[grid], grid.cells.size - 1) if grid.cells is not None else 0
        return Edit(f"Use panel {place}").append(node, f"{flat}[{place}]")
    if call.method == "set_title" and (whole := figure_name(grid.figure)):
        return Edit("Title the whole figure").replace(call.node.func, Raw(whole), ".suptitle")
    if call.alone and call.receiver is node and function and function.role != "draw":
        rest = Raw(program.text(call.statement)[len(program.text(node)) :])
        loop_parts: list[Part] = [
            "for ",
            Fresh("panel"),
            " in ",
            node,
            f"{flat}:\n    ",
            Fresh("panel"),
            rest,
        ]
        return (
            Edit("Do it on every panel").before(call.statement, *loop_parts).remove(call.statement)
        )
    return None


@rule("raises")
def panel_index(program: Program) -> Iterator[Mistake]:
    """An index that the Axes do not have: two for one row, any for one Axes, or too high."""
    for node in program.nodes(ast.Subscript):
        axes, index = program.thing(node.value), node.slice
        if isinstance(axes, Panel) and axes.made and not axes.many:
            edit: Edit | None = Edit("Drop the index").replace(node, node.value)
            one = axes.made.name == "plt.subplots"
            first = program.literal(index) in (0, (0, 0))
            if one and not first and program.literal(index) is None:
                edit = Edit("Make it an array").replace(node.value, "np.ravel(", node.value, ")")
            why = f"{shown(program, node.value)} is a single Axes, not an array."
            wanted = first or program.literal(index) is None
            yield Mistake(node, why, edit if wanted else _more_panels(program, axes.made, node))
        if not isinstance(axes, Grid) or axes.cells is None:
            continue
        outer = program.source.parent(node)
        if axes.dimensions == 1 and isinstance(outer, ast.Subscript) and outer.value is node:
            continue
        if axes.dimensions == 1 and isinstance(index, ast.Tuple) and len(index.elts) == 2:
            yield Mistake(
                node, "One row or column of Axes takes one index.", _one_index(program, node, axes)
            )
        elif isinstance(place := program.data(index).value, int) and place >= len(axes.cells):
            if (
                axes.dimensions == 2
                and place < axes.cells.size
                and program.literal(index)
                and not isinstance(outer, ast.Subscript)
            ):
                edit = Edit("Count through all panels").append(node.value, ".flat")
                yield Mistake(node, f"The grid has {len(axes.cells)} rows of Axes.", edit)
            elif axes.dimensions == 1 and (steps := program.data(index).among) is None:
                yield from _counted_from_one(program, node, axes)
            elif axes.dimensions == 1 and steps and _is_always_reached(program, node):
                shift = steps.form == "range" and steps.value == range(1, len(axes.cells) + 1)
                edit = Edit("Count from 0").append(index, " - 1") if shift else None
                yield Mistake(node, f"The loop goes past the {len(axes.cells)} Axes.", edit)
    yield from _single_as_array(program)


def _single_as_array(program: Program) -> Iterator[Mistake]:
    for node in program.nodes(ast.Attribute):
        axes = program.thing(node.value)
        if node.attr in ("flat", "flatten", "ravel") and isinstance(axes, Panel) and axes.made:
            edit = Edit("Make it an array").replace(node.value, "np.array(", node.value, ")")
            yield Mistake(
                node, f"{shown(program, node.value)} is a single Axes, not an array.", edit
            )
    for loop in program.nodes(ast.For):
        counting = program.call_of(loop.iter)
        for source in (
            counting.node.args
            if counting and counting.method in ("zip", "enumerate")
            else [loop.iter]
        ):
            if isinstance(axes := program.thing(source), Panel) and axes.made:
                why = f"{shown(program, source)} is a single Axes, not an array."
                yield Mistake(
                    source, why, Edit("Make it an array").replace(source, "np.ravel(", source, ")")
                )


def _is_always_reached(program: Program, node: ast.AST) -> bool:
    loop = program.source.parent(program.source.statement(node))
    return isinstance(loop, ast.For) and not any(
        isinstance(inner, ast.Break | ast.Continue | ast.Return) for inner in ast.walk(loop)
    )


def _indexes(program: Program, like: ast.Subscript) -> list[ast.Subscript]:
    axes = program.thing(like.value)
    return [n for n in program.nodes(ast.Subscript) if program.thing(n.value) is axes]


def _more_panels(program: Program, made: Call, node: ast.Subscript) -> Edit | None:
    places = [program.literal(other.slice) for other in _indexes(program, node)]
    if made.name != "plt.subplots" or made.node.args or not all(type(p) is int for p in places):
        return None
    return Edit(f"Make {max(places) + 1} panels").prepend(made, f"1, {max(places) + 1}")


def _one_index(program: Program, node: ast.Subscript, axes: Grid) -> Edit | None:
    made = axes.panels[0].made
    if not made or not isinstance(node.slice, ast.Tuple):
        return None
    across = not made.has("nrows") or made.literal("nrows") == 1
    unused, used = node.slice.elts if across else reversed(node.slice.elts)
    if program.literal(used) == 0 and program.literal(unused):
        unused, used = used, unused
    if program.literal(unused) == 0:
        return Edit("Use one index").replace(node.slice, used)
    return Edit("Keep both dimensions").set(made, "squeeze", "False")


def _counted_from_one(program: Program, node: ast.Subscript, axes: Grid) -> Iterator[Mistake]:
    every = _indexes(program, node)
    places = [program.literal(other.slice) for other in every]
    if program.literal(node.slice) is None:
        return
    edit: Edit | None = None
    if all(type(place) is int and 0 < place <= len(axes.cells) for place in places):
        edit = Edit("Count from 0")
        for other, place in zip(every, places, strict=True):
            edit.replace(other.slice, str(place - 1))
    elif (free := set(range(len(axes.cells))) - set(places)) and len(free) == 1:
        edit = Edit("Use the free panel").replace(node.slice, str(free.pop()))
    yield Mistake(node, f"The {len(axes.cells)} Axes are counted from 0.", edit)


@rule("raises", "mend-legend")
def list_as_artist(program: Program) -> Iterator[Mistake]:
    """`plot` returns a list of lines, and `bar` a group of bars, which is used as one of them."""
    for node in program.nodes(ast.Attribute):
        group = program.thing(node.value)
        is_bars = class_of(group) == "BarContainer" and node.attr not in members("BarContainer")
        item = group.item if isinstance(group, Data) and group.form == "list" else None
        kind = "Rectangle" if is_bars else class_of(item) if isinstance(item, Artist) else ""
        if node.attr not in members(kind) or hasattr(list, node.attr):
            continue
        call, why = program.call_of(program.source.parent(node)), "holds several artists, not one."
        edit = _unpack(program, node.value)
        if not edit and call and node.attr.startswith("set_") and len(call.node.args) == 1:
            parts: list[Part] = [
                "plt.setp(",
                node.value,
                f", {node.attr[4:]}=",
                call.node.args[0],
                ")",
            ]
            edit = Edit("Set it on each").replace(call.node, *parts)
        yield Mistake(node, f"{shown(program, node.value)} {why}", edit)
    for call in program.named("plt.legend", "plt.figlegend"):
        handles = call.argument("handles")
        for handle in getattr(handles and program.origin(handles), "elts", ()):
            if edit := _unpack(program, handle):
                why = f"{shown(program, handle)} is a list of lines, which a legend leaves out."
                yield Mistake(handle, why, edit, effect="misdraws")


def _unpack(program: Program, node: ast.expr) -> Edit | None:
    made = program.call_of(program.origin(node))
    if not made or made.name not in CURVES:
        return None
    name = held_in(made)
    uses = [
        use
        for use in program.uses(getattr(name, "id", ""))
        if program.binder(use) is made.statement
    ]
    as_list = (ast.Subscript, ast.BinOp, ast.For, ast.comprehension, ast.Starred)
    if name and not any(isinstance(program.source.parent(use), as_list) for use in uses):
        return Edit("Take the line out of its list").replace(name, "(", name, ",)")
    return Edit("Take the first line").append(node, "[0]")


@rule("raises")
def result_as_axes(program: Program) -> Iterator[Mistake]:
    """What `plt.plot` or `plt.bar` returns is used as the Axes or the figure."""
    for call in program.plotting:
        name = held_in(call)
        if (
            not (name and call.role == "draw" and call.pyplot and call.name.startswith("plt."))
            or program.text(name) == "plt"
        ):
            continue
        result = call.result
        own = members(class_of(result.item if isinstance(result, Data) else result)).keys()
        used = _used_as(program, name, call.statement) - own - set(dir(list))
        for kind, getter in (("Axes", "gca"), ("Figure", "gcf")):
            if used and (own or call.name == "plt.hist") and used <= members(kind).keys():
                edit = Edit(f"Take the current {kind}").replace(call.statement, call.node)
                why = f"{spelt(program, call)} returns what it drew, not the {kind}."
                yield Mistake(name, why, edit.after(call.statement, name, f" = plt.{getter}()"))
                break
    for call in program.named("plt.title", "plt.xlabel", "plt.ylabel", "plt.gca.set"):
        name, inner = held_in(call), program.call_of(call.receiver)
        if name and inner and call.receiver:
            used = _used_as(program, name, call.statement) - members("Text").keys()
            if used and used <= members("Axes").keys():
                rest = Raw(program.text(call.node)[len(program.text(call.receiver)) :])
                edit = Edit("Keep the Axes").replace(call.node, inner.node)
                why = f"`{call.method}` does not return the Axes."
                yield Mistake(name, why, edit.after(call.statement, name, rest))
