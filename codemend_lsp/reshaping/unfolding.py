"""Gives each line of `plot(x, a, x, b)` a call of its own, so that it can change alone."""

from __future__ import annotations

import ast

from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.change import Change

_FUNCTIONS = ("plt.plot", "plt.semilogx", "plt.semilogy", "plt.loglog")


def unfolded(plot: Plot) -> tuple[Change, ...]:
    edit, marked = Editor(plot), {mark.call.span for mark in plot.marks}
    for call in plot.calls:
        node = plot.tree.call_at(call.span) if call.function in _FUNCTIONS else None
        if node is None or call.span in marked or not call.whole:
            continue
        statement, lines = plot.tree.statement(node), _lines_of(plot, node.args)
        targets = getattr(getattr(statement, "targets", [None])[0], "elts", [])
        is_bound = not isinstance(statement, ast.Expr)
        if len(lines) < 2 or (is_bound and len(targets) != len(lines)):
            continue
        keywords = [plot.text(keyword) for keyword in node.keywords]
        calls = [joined(plot.text(node.func), *map(plot.text, own), *keywords) for own in lines]
        names = [f"({plot.text(target)},) = " for target in targets] or [""] * len(calls)
        edit.replace_statement(statement, "\n".join(map(str.__add__, names, calls)))
    return edit.finish() if edit.draft.changes else ()


def _lines_of(plot: Plot, arguments: list[ast.expr]) -> list[list[ast.expr]]:
    """As matplotlib groups them: two, and a third if it is a format."""
    if not arguments or any(isinstance(each, ast.Starred) for each in arguments):
        return []
    size = 3 if arguments[2:] and isinstance(plot.value(arguments[2]), str) else 2
    return [arguments[:size], *_lines_of(plot, arguments[size:])]
