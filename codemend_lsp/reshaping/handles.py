"""Mends the code that uses the artists of series which go, or which become another."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import calls_in, owner_of
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.syntax.tree import argument


def forget(edit: Editor, statements: Iterable[ast.stmt]) -> None:
    """Takes removed artists out of `legend([a, b], ["A", "B"])`, or their styling with them."""
    tree = edit.plot.tree
    for use in (use for statement in statements for use in edit.plot.lineage.uses_of(statement)):
        item = _as_item(edit.plot, use)
        up = tree.parents[item]
        if edit.is_changed(use):
            continue
        if isinstance(up, ast.List | ast.Tuple):
            edit.drop(item)
            edit.drop(_entry_of(edit.plot, item))
        elif isinstance(up, ast.BinOp) and not edit.is_changed(_other_side(up, item)):
            edit.replace(up, edit.plot.text(_other_side(up, item)))  # `lines = one + other`
            edit.done.add((item,))
        elif isinstance(tree.statement(use), ast.Expr):
            edit.remove(use)
        else:
            raise Declined(f"Line {use.lineno} uses {use.id}, which that series makes.")


def _as_item(plot: Plot, use: ast.Name) -> ast.expr:
    """`bars[0]` stands for the bars in a legend."""
    up = plot.tree.parents[use]
    return up if isinstance(up, ast.Subscript) else use


def _other_side(operation: ast.BinOp, side: ast.expr) -> ast.expr:
    return operation.right if side is operation.left else operation.left


def _entry_of(plot: Plot, item: ast.expr) -> ast.expr | None:
    """The text that a legend gives to one of its listed artists."""
    listed = plot.tree.parents[item]
    call = next((up for up in plot.tree.ancestors(listed) if isinstance(up, ast.Call)), None)
    names = argument(call, "labels", 1) if call else None
    if isinstance(listed, ast.List | ast.Tuple) and isinstance(names, ast.List | ast.Tuple):
        return dict(zip(listed.elts, names.elts, strict=False)).get(item)
    return None


def rename_entry(edit: Editor, statement: ast.stmt, name: str) -> None:
    """Where a legend lists the artist that the statement makes."""
    for use in edit.plot.lineage.uses_of(statement):
        if entry := _entry_of(edit.plot, _as_item(edit.plot, use)):
            edit.replace(entry, repr(name))


def forget_gathered(edit: Editor, statement: ast.stmt) -> None:
    """Where a loop gathers its artists for a legend, which then goes by the labels instead."""
    plot, lineage = edit.plot, edit.plot.lineage
    users = [statement, *map(plot.tree.statement, lineage.uses_of(statement))]
    gathering = calls_in((node for each in users for node in ast.walk(each)), "append", "extend")
    for listed in (name for name in map(owner_of, gathering) if isinstance(name, ast.Name)):
        for reader in (each for each in lineage.readers(listed) if each is not listed):
            legend = next(iter(calls_in(plot.tree.ancestors(reader), "legend")), None)
            if legend is None:
                raise Declined(f"Line {reader.lineno} uses {reader.id}, which those series make.")
            for place, name in enumerate(("handles", "labels")):
                edit.drop(argument(legend, name, place))
