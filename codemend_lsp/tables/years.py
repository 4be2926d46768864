"""Tables that have a column for each year."""

from __future__ import annotations

import re
from dataclasses import replace

from codemend_lsp.facts.roles import is_time
from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.tables.profiling import profile
from codemend_lsp.tables.steps import changed

_YEAR = re.compile(r"(?:1[89]|20)\d\d")


def by_year(table: Table) -> Table | None:
    """The same with a row for each year, in the columns `year` and `value`."""
    years = [c for c in table.columns if _YEAR.fullmatch(c.name) and c.kind != "category"]
    others = [c for c in (*table.index, *table.columns) if c not in years]
    is_taken = any(is_time(c) or c.name in ("year", "value") for c in others)
    if len(years) < 2 or is_taken or len({column.text for column in years}) > 1:
        return None
    names = tuple(column.name for column in years)
    year, value = profile("year", list(map(int, names))), Column("value", "number", years[0].text)
    long = replace(table, columns=(*(c for c in table.columns if c not in years), year, value))
    rows = table.rows and table.rows * len(years)
    return changed(long, lambda c: replace(c, unique=False), rows=rows, melted=names)
