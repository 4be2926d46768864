"""Tidies a column that an edit brings in: "Oslo" and "oslo " make one group, and "$5" a number."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from codemend_lsp.facts.tables import NumberText
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.drawn import assigned
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.linking import Field, fields
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.tables.conversion import converted, respelling

GROUPING = ("replace-data", "split-by-group", "split-into-panels")


def respelt(plot: Plot, changes: Sequence[Change]) -> tuple[Change, ...]:
    """What must come before these changes, if they bring in a column with several spellings."""
    code = " ".join(change.text for change in changes).replace('"', "'")
    mixed = (f for f in fields(plot, plot.marks) if f.column.respelt and not f.is_index)
    field = next((each for each in mixed if repr(each.name) in code), None)
    if field is None or field.holder.series:
        return ()
    return _tidied(plot, field, lambda table: table + respelling([field.column]))


def made_numbers(plot: Plot, changes: Sequence[Change]) -> tuple[Change, ...]:
    """The same, if they calculate with a column whose numbers are held as text."""
    code = " ".join(change.text for change in changes).replace('"', "'")
    known = fields(plot, plot.marks) if "'" in code and "to_numeric" not in code else []
    nearest = {field.name: field for field in reversed(known) if not field.holder.table.summary}
    for name, field in nearest.items():
        is_text = isinstance(field.column.text, NumberText) and not field.is_index
        if is_text and repr(name) in code and not field.holder.series:
            return _tidied(plot, field, partial(_with_numbers, field))
    return ()


def _with_numbers(field: Field, table: str) -> str:
    return assigned(table, field.name, converted(field.code(table), field.column))


def _tidied(plot: Plot, field: Field, change: Callable[[str], str]) -> tuple[Change, ...]:
    edit = Editor(plot)
    try:
        derive(edit, field.holder.node, change, "tidy", inline=False)
        return edit.finish()
    except Unfit:
        return ()
