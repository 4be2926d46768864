"""What runs parallel to a mark's data, item for item, and the sum of several series."""

from __future__ import annotations

import ast

from codemend_lsp.reshaping.drawn import as_array, as_list
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import calls_in, draws_lots, owner_of
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.tree import called, names_in
from codemend_lsp.tables.held import Each, Series, Vector
from codemend_lsp.understanding.colours import rgb_of

NAMES = ("labels", "tick_labels", "tick_label")
_USUALLY_ROWS = ("yerr", "xerr", "bottom", "left", "explode", *NAMES)
_LOOKS = ("s", "c", "color", "colors", "facecolor", "edgecolor", "hatch", "label", "alpha")


def is_row(plot: Plot, node: ast.expr | None, likely: bool = False) -> bool:
    """Whether it holds one item for each category or point. `likely` settles what is not known."""
    if node is None:
        return False
    value = plot.value(node)
    value = value.values[0] if isinstance(value, Each) and value.values else value
    if isinstance(value, tuple) and all(isinstance(each, int | float) for each in value):
        return likely or not rgb_of(value)
    if value is not UNKNOWN:
        return isinstance(value, list | tuple | Series | Vector)
    origin = plot.lineage.origin(node)
    if isinstance(origin, ast.Call) and origin.args:  # a colormap, of one number or of many
        return likely or not isinstance(plot.value(origin.args[0]), int | float | Each)
    return likely or isinstance(origin, ast.ListComp)


def companions(plot: Plot, mark: Mark) -> list[ast.expr]:
    """The arguments, other than its data, that hold one item for each of a mark's items."""
    if mark.form in ("area", "histogram"):  # their labels and colours go by series
        return [weights] if (weights := mark["weights"]) else []
    looks = () if plot.is_wide(mark) or mark.form == "line" else _LOOKS
    found = []
    for name in (*_USUALLY_ROWS, *looks):
        if (node := mark[name]) and is_row(plot, node, name in _USUALLY_ROWS):
            ends = node.elts if isinstance(node, ast.List) and name.endswith("err") else []
            found += ends if len(ends) == 2 and is_row(plot, ends[0]) else [node]
    return list(dict.fromkeys(found))


def total_of(edit: Editor, marks: list[Mark]) -> str:
    """Code for the sum of all series at each place, valid above the first of them."""
    plot, terms = edit.plot, list[str]()
    top = edit.outermost(marks[0].node, marks[0])
    for mark in marks:
        if (loop := plot.loop_of(mark)) and not mark.is_in_each_panel:
            terms.append(f"np.sum({of_each_turn(plot, loop, mark.values[0])}, axis=0)")
            continue
        for node in mark.values:
            bindings = (plot.lineage.binding(n) for n in ast.walk(node) if isinstance(n, ast.Name))
            if any(isinstance(each, ast.Assign) and each.lineno > top.lineno for each in bindings):
                raise Unfit
            edit.named(node, plot.series_name(mark), "values", above=top)
            is_alone = len(marks) == len(mark.values) == 1
            terms.append(as_list(edit, node) if terms or is_alone else as_array(edit, node))
    return " + ".join(terms)


def of_each_turn(plot: Plot, loop: ast.For, node: ast.expr) -> str:
    """Code for a list of what the node is on each turn of a loop."""
    target, over, text = loop.target, loop.iter, inlined(plot, loop, node)
    is_counted = isinstance(over, ast.Call) and called(over) == "enumerate"
    if (
        is_counted
        and isinstance(target, ast.Tuple)
        and not names_in(target.elts[0]) & names_in(ast.parse(f"({text})"))
    ):
        target, over = target.elts[1], over.args[0]  # type: ignore[attr-defined]
    targets = plot.text(target)
    targets = (
        targets[1:-1]
        if targets.startswith("(") and "(" not in targets[1:] and targets.endswith(")")
        else targets
    )
    if called(over) == "items" and isinstance(plot.value(owner_of(over)), dict):
        owner, (key, _, value) = plot.text(owner_of(over)), targets.partition(", ")
        if text in (key, value):
            return f"list({owner})" if text == key else f"list({owner}.values())"
    return f"[{text} for {targets} in {plot.text(over)}]"


def inlined(plot: Plot, loop: ast.For, node: ast.expr) -> str:
    """Its code by the loop's own variables alone, without those that the body computes."""
    lineage, start, changes = plot.lineage, plot.tree.span(node).start, []
    for name in (each for each in ast.walk(node) if isinstance(each, ast.Name)):
        binding, made = lineage.binding(name), lineage.assigned(name)
        if binding is loop or not lineage.varies_in(name, loop) or binding in [*ast.walk(node)]:
            continue
        if made is None or binding not in loop.body or any(lineage.changers(name)):
            raise Unfit
        code, span = inlined(plot, loop, made), plot.tree.span(name)
        is_bare = name is node or plot.atom(made) == plot.text(made)
        changes.append(
            Change(span.start - start, span.end - start, code if is_bare else f"({code})")
        )
    own = (f for f in plot.tree.module.body if isinstance(f, ast.FunctionDef) and draws_lots(f))
    if draws_lots(node) or calls_in(ast.walk(node), *(function.name for function in own)):
        raise Declined("The loop draws random numbers, which cannot be computed a second time.")
    return apply_changes(plot.text(node), sorted(changes))
