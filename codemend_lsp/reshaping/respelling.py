"""Gives each value of a new key one spelling, so that "Oslo" and "oslo " make one group."""

from __future__ import annotations

from collections.abc import Sequence

from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.linking import fields
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.tables.conversion import respelling

GROUPING = ("replace-data", "split-by-group", "split-into-panels")


def respelt(plot: Plot, changes: Sequence[Change]) -> tuple[Change, ...]:
    """What must come before these changes, if they bring in a column with several spellings."""
    code = " ".join(change.text for change in changes).replace('"', "'")
    mixed = (f for f in fields(plot, plot.marks) if f.column.respelt and not f.is_index)
    field = next((each for each in mixed if repr(each.name) in code), None)
    if field is None or field.holder.series:
        return ()
    edit, method = Editor(plot), respelling([field.column])
    try:
        derive(edit, field.holder.node, lambda table: table + method, "tidy", inline=False)
        return edit.finish()
    except Unfit:
        return ()
