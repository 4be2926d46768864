"""Takes series off a plot: whole calls, turns of a loop, or columns of a table."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import role_of
from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.drawn import as_array, one_or_list
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.handles import forget
from codemend_lsp.reshaping.lineage import draws_lots
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.parallel import is_row
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.stacking import close_up
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import called, literal

NOTHING_LEFT = "That would leave nothing to draw."


def comparison(values: list[Any], is_among: bool) -> str:
    """What follows a name to test whether it is one of the values."""
    if len(values) == 1:
        return f"{'==' if is_among else '!='} {values[0]!r}"
    return f"{'in' if is_among else 'not in'} {tuple(values)!r}"


def skip_turns(edit: Editor, loop: ast.For, variable: str, values: list[Any], keep: bool) -> None:
    """Skips only the drawing, so that the other turns get the same random numbers."""
    plot = edit.plot
    if listed := _own_list(plot, loop):
        for item in listed.elts:
            if (literal(item) in values) != keep:
                edit.drop(item)
        return
    first = first_drawing(plot, loop)
    edit.before(first, f"if {variable} {comparison(values, not keep)}:\n    continue")
    for mark in (each for each in plot.marks if loop in plot.lineage.loops(each.node)):
        edit.doubt(0.6 if mark.is_in_each_panel else 1)  # its panel stays, empty
        ticks = plot.tick_names(mark) if plot.is_one_per_turn(mark) else ()
        guides.leave(edit, [names for *_, names in ticks if names])  # a bare name reads as zero
        if (names := plot.legend_list(mark)) and edit.once(names):
            edit.drop(names)
            edit.keywords(mark.node, label=variable)


def first_drawing(plot: Plot, loop: ast.For) -> ast.stmt:
    drawing = {plot.tree.call_at(call.span) for call in plot.figure.calls} | set(plot.uses)
    return next(each for each in loop.body if drawing.intersection(ast.walk(each)))


def _own_list(plot: Plot, loop: ast.For) -> ast.List | None:
    """The names that a loop runs through, if only it reads them and nothing goes by their place."""
    lineage, over = plot.lineage, loop.iter
    is_counted = isinstance(over, ast.Call) and called(over) == "enumerate"
    over = over.args[0] if isinstance(over, ast.Call) and is_counted else over
    listed = lineage.origin(over)
    if not isinstance(listed, ast.List) or not all(
        isinstance(literal(e), str) for e in listed.elts
    ):
        return None
    readers = lineage.readers(over) if isinstance(over, ast.Name) else []
    is_shared = any(r is not over and called(plot.tree.parents[r]) != "len" for r in readers)
    keys = (plot.value(node.slice) for node in ast.walk(loop) if isinstance(node, ast.Subscript))
    by_place = is_counted and any(getattr(key, "values", ())[:1] == (0,) for key in keys)
    functions = [
        n for n in plot.tree.module.body if isinstance(n, ast.FunctionDef) and draws_lots(n)
    ]
    is_random = draws_lots(loop) or any(
        called(n) == f.name for f in functions for n in ast.walk(loop)
    )
    return None if is_shared or by_place or is_random else listed


def of_columns(edit: Editor, mark: Mark, names: list[str], keep: bool) -> None:
    plot, old = edit.plot, edit.plot.drawn_columns(mark)
    kept = [name for name in old if (name in names) == keep]
    if not kept or kept == old:
        raise AlreadySo if kept else Declined(NOTHING_LEFT)
    listed = mark.value or (mark.frame.slice if isinstance(mark.frame, ast.Subscript) else None)
    if isinstance(listed, ast.List):
        for item in listed.elts:
            if plot.value(item) in old and plot.value(item) not in kept:
                edit.drop(item)
    elif mark.value or (keep and mark.along):
        edit.give(mark, "y", repr(kept))
    else:
        method = f"[{kept!r}]" if keep else f".drop(columns={one_or_list(names)})"
        derive(edit, mark.frame, lambda table: table + method, "shown")
    _take_looks(edit, mark, kept)


def take_columns(edit: Editor, mark: Mark, names: list[str]) -> None:
    """pandas draws these, in this order."""
    if mark.value or mark.along:
        edit.give(mark, "y", repr(names))
    else:
        derive(edit, mark.frame, lambda table: f"{table}[{names!r}]", "ordered")
    _take_looks(edit, mark, names)


def _take_looks(edit: Editor, mark: Mark, kept: list[str]) -> None:
    plot, old = edit.plot, edit.plot.drawn_columns(mark)
    places = [old.index(name) for name in kept]
    for node in (
        *(mark[n] for n in ("color", "style", "label", "palette")),
        plot.legend_list(mark),
    ):
        if isinstance(items := plot.value(node), list) and len(items) >= len(old):
            edit.replace(node, repr([items[place] for place in places]))
        elif is_row(plot, node) and not isinstance(items, list):
            edit.replace(node, f"[{plot.atom(node)}[i] for i in {places}]")


def remove_marks(edit: Editor, doomed: list[Mark]) -> None:
    """With their legend entries, their bands and notes, and their part in a stack."""
    plot = edit.plot
    if not doomed:
        raise AlreadySo
    peers = [mark for mark in plot.marks if mark.call.panel is doomed[0].call.panel]
    gone = _with_dependants(plot, doomed)
    remove_calls(edit, gone)
    names = plot.legend_list(doomed[0])
    if isinstance(texts := plot.value(names), list | tuple):
        pairs = zip(peers, texts, strict=False)
        edit.replace(names, repr([text for mark, text in pairs if mark.call not in gone]))
    bars = [mark for mark in peers if mark.form == "bar" and mark not in doomed]
    for place, mark in enumerate(bars):
        if mark.base and any(plot.lineage.feeds(each.values[0], mark.base) for each in doomed):
            _stand_on(edit, mark.base, bars[:place])
    labels = [n for n in guides.value_labels(plot, doomed[0]) if not edit.is_changed(n.call)]
    values = [node for mark in doomed for node in mark.values]
    for note in labels:
        if any(plot.lineage.feeds(node, place) for node in values for place in note.places):
            guides.discard(edit, note)
    is_cluster = any(isinstance(mark.along, ast.BinOp) for mark in peers) and not labels
    if bars and is_cluster and doomed[0].form == "bar" and not any(mark.base for mark in peers):
        edit.then = close_up


def _stand_on(edit: Editor, base: ast.expr, below: list[Mark]) -> None:
    if len(below) > 1:
        edit.replace(base, " + ".join(as_array(edit, mark.value) for mark in below))
    elif below:
        edit.replace(base, edit.plot.text(below[0].value))
    else:
        edit.drop(base)


def _data_in(nodes: Iterable[ast.AST]) -> set[str]:
    parts = (part for node in nodes for part in ast.walk(node))
    return {ast.unparse(part) for part in parts if isinstance(part, ast.Name | ast.Subscript)}


def _with_dependants(plot: Plot, doomed: list[Mark]) -> list[Call]:
    """The bands, rules and notes that read data which nothing else draws."""
    stays = [mark for mark in plot.marks if mark not in doomed and mark.form != "band"]
    lost = _data_in(node for mark in doomed for node in mark.values)
    lost -= _data_in(node for mark in stays for node in mark.data)
    gone = [mark.call for mark in doomed]
    for call in plot.calls:
        is_free = call not in gone and not any(call is mark.call for mark in stays)
        node = (
            plot.tree.call_at(call.span) if is_free and role_of(call) in ("mark", "draw") else None
        )
        if node and lost & _data_in(node.args) and not plot.lineage.loops(node):
            gone.append(call)
    return gone


def remove_calls(edit: Editor, calls: Iterable[Call]) -> None:
    plot, statements = edit.plot, []
    for call in calls:
        if not call.whole or (call.function.startswith(("df.", "sns.")) and call.result):
            raise Unfit
        statements.append(plot.tree.statement(plot.node(call)))
        edit.remove(statements[-1])
    forget(edit, statements)
