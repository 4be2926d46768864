"""Column names, and the values of categories, for the argument being typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call, Typing
from codemend_lsp.facts.tables import Column, Sources, Table
from codemend_lsp.tables.scope import tables_at

if TYPE_CHECKING:
    from codemend_lsp.script.script import Script

_SUBSCRIPT = re.compile(r"([^\W\d][\w.]*)\[\[?(?:[^\[\]]*,)?\s*$")
_COMPARISON = re.compile(
    r"""([^\W\d]\w*)(?:\[['"](.+?)['"]\]|\.(\w+))(?:\s*[=!]=\s*|\.isin\(\[[^\]]*)$"""
)
_ORDERED = {
    "order": ("x", "y"),
    "hue_order": ("hue",),
    "col_order": ("col",),
    "row_order": ("row",),
}


def table_words(script: Script, typing: Typing, sources: Sources) -> Iterator[tuple[str, str]]:
    """Each text that may stand there, with a few words about it."""
    before = script.text[max(0, typing.span.start - 200) : typing.span.start]
    subscript, comparison = _SUBSCRIPT.search(before), _COMPARISON.search(before)
    parameter = catalog().parameter(f"{typing.function}@{typing.parameter}", typing.kind)
    is_column = parameter is not None and parameter.type == "column"
    if not (subscript or comparison or is_column or typing.parameter in _ORDERED):
        return
    call = script.call_at(typing.span.start)
    start = call.statement.span.start if call else typing.span.start
    tables = tables_at(script, start, sources)
    if named := comparison or subscript:
        table = next((table for table in tables if table.name == named[1]), None)
        if table and comparison:
            yield from _values(table.column(comparison[2] or comparison[3]))
        elif table:
            yield from ((column.name, _about(column)) for column in table.columns)
    elif call and (table := table_of(call, tables)):
        if is_column:
            yield from ((column.name, _about(column)) for column in table.columns)
        for role in _ORDERED.get(typing.parameter or "", ()):
            if argument := call.argument(role):
                yield from _values(table.column(argument.value.literal))


def table_of(call: Call, tables: tuple[Table, ...]) -> Table | None:
    data = call.argument("data")
    name = data.value.text if data else call.receiver.removesuffix(".plot")
    return next((table for table in tables if table.name == name), None)


def _values(column: Column | None) -> Iterator[tuple[str, str]]:
    for value in column.values if column else ():
        if column and isinstance(value, str):
            yield value, f"value of {column.name}"


def _about(column: Column) -> str:
    if column.kind == "category":
        return "column: " + ", ".join(map(str, column.values[:3])) + "…" * (column.distinct > 3)
    return "column" if column.kind == "unknown" else f"column of {column.kind}s"
