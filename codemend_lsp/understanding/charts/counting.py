"""What "how many" counts, in a table that has several rows for each thing."""

from __future__ import annotations

from codemend_lsp.facts.roles import is_id, is_many
from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.understanding.charts.likeness import by_meaning, of_words
from codemend_lsp.understanding.charts.linking import is_subject
from codemend_lsp.understanding.charts.spelling import name_words

_ALIKE = 0.75  # as "mice" and "mouse" are
_ROWS = ("row", "record", "entry", "observation", "measurement")
_REPEATED = 0.8  # names for each row, below which they do not repeat by chance


def column_counted(text: str, table: Table) -> Column | None:
    """The one that names these things, if it has some of them in several rows."""
    found = (
        column
        for column in (*table.index, *table.columns)
        if _repeats(column, table)
        for own in [[word for word in name_words(column.name) if word not in ("id", "name")]]
        if len(own) == 1 and any(of_words(w, own[0]) >= _ALIKE for w in name_words(text)[-1:])
    )
    return max(found, key=is_id, default=None)


def column_perhaps_counted(text: str, table: Table) -> Column | None:
    """Repeated measurements start with the id of what is measured, whatever that is called."""
    said, first = name_words(text)[-1:], next(iter((*table.index, *table.columns)))
    if not (is_id(first) and _repeats(first, table)) or is_subject(text, table):
        return None
    has_own_id = any(is_id(column) and column.unique for column in table.columns)
    means_rows = any(by_meaning(said, [word]) >= _ALIKE for word in _ROWS)
    return None if has_own_id or means_rows else first


def _repeats(column: Column, table: Table) -> bool:
    if is_id(column):
        return column.distinct > 1 and not column.unique
    return is_many(column) and table.complete and column.distinct < _REPEATED * (table.rows or 0)
