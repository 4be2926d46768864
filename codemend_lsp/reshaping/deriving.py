"""Puts a changed table in the place of the one that a plot is computed from."""

from __future__ import annotations

import ast
from collections.abc import Callable

from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import is_read
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.unfit import Declined, Unfit

_LONGEST_CHAIN = 84  # characters; a longer one gets a line and a name of its own
_TABLE = "\0"


def derive(
    edit: Editor,
    holder: ast.expr | None,
    change: Callable[[str], str],
    *names: str,
    inline: bool = True,
) -> None:
    """The user's own table is never overwritten. `names` are wishes for a new variable.

    With `inline`, a method is added where the table is used, or where a summary is made.
    """
    if holder is None:
        raise Unfit
    if not edit.once(ast.unparse(holder), change(_TABLE)):
        return
    template = change(_TABLE)
    is_method = inline and template.count(_TABLE) == 1 and template.startswith(_TABLE)
    is_short = len(template) + len(edit.plot.text(holder)) < _LONGEST_CHAIN
    method = template.replace(_TABLE, "{}") if is_method else ""
    if isinstance(holder, ast.Name):
        _of_variable(edit, holder, change, method, names)
    elif method and is_short:
        edit.wrap(holder, method)
    else:
        is_repeated = template.count(_TABLE) > 1
        old = edit.named(holder, name_for(edit.plot, holder)) if is_repeated else edit.atom(holder)
        name = edit.fresh(*names)
        edit.before(holder, f"{name} = {change(old)}")
        edit.replace(holder, name)


def _of_variable(
    edit: Editor,
    holder: ast.Name,
    change: Callable[[str], str],
    method: str,
    names: tuple[str, ...],
) -> None:
    plot, lineage = edit.plot, edit.plot.lineage
    nodes, changers = lineage.upstream(plot.roots, stop=holder), set(lineage.changers(holder))
    everywhere = lineage.readers(holder)
    readers = [n for n in everywhere if n in nodes and plot.tree.statement(n) not in changers]
    value, made = plot.value(holder), lineage.assigned(holder)
    is_summary = getattr(getattr(value, "table", value), "summary", False)
    if method and is_summary and made and readers == everywhere:
        edit.wrap(made, method)
        return
    _check_unshared(plot, nodes, holder)
    if method and len(readers) == 1 and len(method) < _LONGEST_CHAIN * 2 // 3:
        edit.wrap(readers[0], method)
        return
    if len({lineage.scope(reader) for reader in readers}) != 1:
        raise Unfit
    top = lineage.above_loops(min(readers, key=plot.tree.span))
    if any(top.lineno < each.lineno < reader.lineno for each in changers for reader in readers):
        raise Unfit
    name = edit.fresh(*names)
    edit.before(top, f"{name} = {change(holder.id)}")
    for reader in readers:
        if not edit.is_changed(reader):
            edit.replace(reader, name)


def name_for(plot: Plot, node: ast.expr | None) -> str:
    """For a variable that holds a table, or a Series."""
    return getattr(getattr(plot.value(node), "column", None), "name", "") or "table"


def _check_unshared(plot: Plot, nodes: list[ast.AST], changed: ast.Name) -> None:
    lineage = plot.lineage
    names = {node.id: node for node in nodes if isinstance(node, ast.Name) and is_read(node)}
    for name in names.values():
        if not lineage.is_same(name, changed) and lineage.feeds(changed, name):
            check_own(plot, name.id, lineage.readers(name))


def check_own(plot: Plot, name: str, uses: list[ast.Name]) -> None:
    if plot.is_drawn_elsewhere(uses):
        raise Declined(f"Another plot draws {name} too, and would change with it.")
