"""Makes numbers of a list of values that a script holds as text, before they are worked on."""

from __future__ import annotations

import ast

from codemend_lsp.facts.tables import NumberText
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import calls_in
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.change import Change
from codemend_lsp.syntax.tree import called

_SPLITTING = ("reader", "DictReader", "split")


def as_numbers(plot: Plot) -> tuple[Change, ...]:
    """As text, "9" would sort after "10"."""
    edit = Editor(plot)
    for mark in plot.marks:
        node = mark.value
        is_plain = mark.library == "plt" and not mark.frame and isinstance(node, ast.Name)
        if is_plain and isinstance(node, ast.Name) and _is_text(plot, mark, node):
            name, cell = edit.fresh(f"{node.id}_numbers"), edit.fresh("text", "cell")
            edit.before(mark.node, f"{name} = [float({cell}) for {cell} in {node.id}]")
            edit.replace(node, name)
    return edit.finish() if edit.draft.changes else ()


def _is_text(plot: Plot, mark: Mark, name: ast.Name) -> bool:
    made = plot.lineage.assigned(name)
    if isinstance(made, ast.ListComp):
        return _is_cell(plot, made.elt)
    if not isinstance(made, ast.List):
        return False
    if made.elts:
        return plot.column(mark, name).text == NumberText()
    steps = (node for each in plot.lineage.changers(name) for node in ast.walk(each))
    added = [call.args[0] for call in calls_in(steps, "append") if call.args]
    return bool(added) and all(_is_cell(plot, each) for each in added)


def _is_cell(plot: Plot, node: ast.expr) -> bool:
    """An item of a row that `csv` or `split` has made."""
    node = plot.lineage.origin(node)
    if not isinstance(node, ast.Subscript):
        return False
    row = node.value
    binding = plot.lineage.binding(row) if isinstance(row, ast.Name) else None
    loop = getattr(binding, "generators", [binding])[0]
    source = plot.lineage.origin(getattr(loop, "iter", row))
    is_word = called(source) == "split" and hasattr(loop, "iter")
    return called(source) in _SPLITTING and not is_word
