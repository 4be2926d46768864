"""Checks the columns that a recipe would write against the table that was read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.facts.tables import Table
from codemend_lsp.understanding.charts.linking import columns_for, lack_of_column
from codemend_lsp.understanding.data import Datum


def in_file(datum: Datum, tables: Sequence[Table]) -> Datum:
    """A column as its table spells it, where all of that table's columns are known."""
    table = next((table for table in tables if table.name == datum.table and table.closed), None)
    if table is None or any(c.name == datum.name for c in (*table.columns, *table.index)):
        return datum
    best, *rivals = [*(link for link in columns_for(datum.name, table) if link.score > 0.6), None]
    if best and not best.period and all(r is None or r.score < best.score - 0.02 for r in rivals):
        return replace(datum, name=best.column.name)
    return replace(datum, lack=lack_of_column(datum.name, table))
