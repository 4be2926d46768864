"""Draws the data of several panels in one."""

from __future__ import annotations

import ast

from codemend_lsp.facts.series import panels_of, role_of
from codemend_lsp.reshaping.captions import label_nodes, legends, text_of
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.splitting import GRID_KEYWORDS, makers
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal, names_in
from codemend_lsp.understanding.reshapes import Asked

_FLATTENING = ("flat", "flatten", "ravel")
_SOLID = ("pie", "image", "box", "violin")


def merge(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks
    if not marks:
        raise Unfit
    first = marks[0]
    if first.is_grid and (facet := first["col"] or first["row"]):
        is_free = not first["hue"] or plot.text(first["hue"]) == plot.text(facet)
        if not is_free and first.kind not in ("line", "scatter"):
            raise Unfit
        edit.keywords(first.node, **dict.fromkeys(("col", "row", "col_wrap", "col_order")))
        edit.keywords(first.node, **{"hue" if is_free else "style": plot.text(facet)})
    elif first.library == "df" and first["subplots"]:
        if first.call.result or first["ax"]:
            raise Unfit
        edit.keywords(first.node, subplots=None, layout=None, sharex=None, sharey=None)
    elif len(panels_of(plot.figure)) < 2 and not first.is_in_each_panel:
        raise AlreadySo
    elif any(m.form in _SOLID for m in marks) or plot.figure.has_twin:
        raise Declined("These panels cannot be drawn over each other.")
    else:
        _merge_panels(edit, marks)
    return "Draw everything in one panel"


def _merge_panels(edit: Editor, marks: list[Mark]) -> None:
    plot = edit.plot
    grids = [plot.node(call) for call in makers(plot) if call.function == "plt.subplots"]
    cells = [call for call in makers(plot) if call.function == "plt.subplot"]
    for own in plot.by_panel(marks):
        _name_series(edit, own)
    _merge_labels(edit, marks)
    _drop_repeats(edit, marks)
    if grids:
        ax = _one_panel(edit, grids[0], marks)
    elif cells and not any(call.result for call in cells):
        ax = "plt"
        for call in cells:
            edit.remove(plot.node(call))
    else:
        raise Unfit
    if all(edit.is_changed(node) for mark in marks for node in legends(plot, mark)):
        edit.after(edit.outermost(marks[-1].node), f"{ax}.legend()")


def _one_panel(edit: Editor, grid: ast.Call, marks: list[Mark]) -> str:
    """Makes one Axes in place of the grid, and gives its name."""
    plot, statement = edit.plot, edit.plot.tree.statement(grid)
    target = statement.targets[0] if isinstance(statement, ast.Assign) else None
    if not isinstance(target, ast.Tuple):
        raise Unfit
    names = names_in(target.elts[1])
    panels = (
        (mark["ax"] and plot.text(mark["ax"])) or mark.call.receiver
        for mark in marks
        if not mark.call.pyplot or mark["ax"]
    )
    in_loops = [name for name in panels if name.isidentifier() and name not in names]
    ax = in_loops[0] if in_loops else "ax" if "ax" in names else edit.fresh("ax")
    edit.replace(target.elts[1], ax)
    for part in (*grid.args, *(each for each in grid.keywords if each.arg in GRID_KEYWORDS)):
        edit.drop(part)
    for use in plot.lineage.uses_of(statement):
        if use.id in names and not edit.is_changed(use):
            _use_one(edit, use, ax)
    return ax


def _reach(plot: Plot, node: ast.AST) -> ast.AST:
    """`axes[0]` or `axes.flatten()`, from `axes`."""
    up = plot.tree.parents[node]
    is_picked = isinstance(up, ast.Subscript) and up.value is node
    is_flat = getattr(up, "attr", "") in _FLATTENING or getattr(up, "func", None) is node
    return _reach(plot, up) if is_picked or is_flat else node


def _use_one(edit: Editor, name: ast.Name, ax: str) -> None:
    """Where the script reaches for one of its panels, or goes through them."""
    plot, node = edit.plot, _reach(edit.plot, name)
    statement = plot.tree.statement(node)
    if isinstance(statement, ast.For) and node in ast.walk(statement.iter):
        _unzip(edit, statement, node, ax)
    elif isinstance(statement, ast.Assign) and statement.value is node:
        if plot.text(statement.targets[0]) not in (ax, name.id):
            raise Unfit
        edit.remove(statement)
    else:
        edit.replace(node, ax)


def _unzip(edit: Editor, loop: ast.For, panels: ast.AST, ax: str) -> None:
    plot, over, target = edit.plot, loop.iter, loop.target
    if panels is over:
        body = "\n".join(
            edit.rewritten(each, {}) for each in loop.body if not edit.is_changed(each)
        )
        edit.replace_statement(
            loop, f"{plot.text(target)} = {ax}\n{body}".removeprefix(f"{ax} = {ax}\n")
        )
        return
    if (
        called(over) == "enumerate"
        and isinstance(target, ast.Tuple)
        and plot.text(target.elts[1]) == ax
    ):
        edit.replace(over, f"range({_count(plot)})")
        edit.replace(target, plot.text(target.elts[0]))
        return
    if not (isinstance(over, ast.Call) and called(over) == "zip" and isinstance(target, ast.Tuple)):
        raise Unfit
    pairs = [pair for pair in zip(target.elts, over.args, strict=False) if pair[1] is not panels]
    targets, rest = (", ".join(map(plot.text, side)) for side in zip(*pairs, strict=True))
    edit.replace(over, f"zip({rest})" if pairs[1:] else rest)
    edit.replace(target, targets if pairs[1:] else targets.removeprefix("(").removesuffix(")"))


def _count(plot: Plot) -> str:
    """Code for how many panels the grid has."""
    grid = next(plot.node(call) for call in makers(plot) if call.function == "plt.subplots")
    sides = (argument(grid, name, place) for place, name in enumerate(("nrows", "ncols")))
    return " * ".join(plot.text(side) for side in sides if side and literal(side) != 1)


def _own_texts(plot: Plot, mark: Mark, what: str) -> list[ast.expr]:
    """Those of the mark's own panel, and not of its figure."""
    spans = [call.span for call in plot.beside(mark) if call.panel]
    nodes = label_nodes(plot, mark, what)
    return [node for node in nodes if any(span.holds(plot.tree.span(node).start) for span in spans)]


def _name_series(edit: Editor, marks: list[Mark]) -> None:
    """A panel's title becomes its series' legend entry, and colours tell them apart."""
    plot, loop = edit.plot, edit.plot.loop_of(marks[0])
    titles = _own_texts(plot, marks[0], "title")
    names = [*titles, *_own_texts(plot, marks[0], "ylabel")]
    names = [node for node in names if not loop or plot.lineage.varies_in(node, loop)]
    names += [
        n
        for n in (ast.walk(loop.target) if loop else ())
        if isinstance(n, ast.Name) and n.id != marks[0].call.receiver
    ]
    colours = [plot.value(mark["color"]) for mark in plot.marks]
    for mark in (each for each in marks if each.form != "band"):
        title, label = (text_of(plot, node) for node in (next(iter(titles), None), mark["label"]))
        if not mark["label"]:
            edit.keywords(
                mark.node, label=plot.text(names[0]) if names else repr(plot.series_name(mark))
            )
        elif title and label and len(marks) > 1 and not loop:
            edit.replace(mark["label"], repr(f"{title}: {label}"))
        if isinstance(colour := plot.value(mark["color"]), str) and (
            loop or colours.count(colour) > 1
        ):
            edit.drop(mark["color"])
        if mark.form == "histogram" and not mark["alpha"]:
            edit.keywords(mark.node, alpha="0.5")
    for node in titles:
        _take_out(edit, node)


def _merge_labels(edit: Editor, marks: list[Mark]) -> None:
    plot = edit.plot
    for axis in "xy":
        nodes = list(
            dict.fromkeys(n for mark in marks for n in label_nodes(plot, mark, f"{axis}label"))
        )
        fixed = [node for node in nodes if isinstance(plot.value(node), str)]
        for node in (each for each in nodes if each not in fixed[-1:]):
            _take_out(edit, node)
        if len(texts := dict.fromkeys(map(plot.value, fixed))) > 1:
            edit.replace(fixed[-1], repr(" / ".join(texts)))


def _drop_repeats(edit: Editor, marks: list[Mark]) -> None:
    """Of what each panel says alike, the last stays. Limits that suit only one panel go."""
    plot, seen = edit.plot, set[object]()
    is_several = len(plot.by_panel(marks)) > 1
    for call in reversed(plot.figure.calls):
        is_setting = call.panel and call.whole and call.parens and role_of(call) == "setting"
        if not is_setting or call.function.endswith(("label", ".set", "title")):
            continue
        node, is_legend = plot.node(call), call.function == "plt.legend"
        key = (
            call.function,
            *(() if is_legend else map(ast.unparse, (*node.args, *node.keywords))),
        )
        is_early = is_legend and call.span < marks[-1].call.span
        if key in seen or is_early or (call.function.endswith("lim") and is_several):
            edit.remove(node)
        seen.add(key)


def _take_out(edit: Editor, text: ast.expr) -> None:
    parents = edit.plot.tree.parents
    call = parents[parents[text]] if isinstance(parents[text], ast.keyword) else None
    if isinstance(call, ast.Call) and (len(call.keywords) > 1 or called(call) != "set"):
        edit.drop(text)
    else:
        edit.remove(text)


LABELS = {"merge-panels": merge}
