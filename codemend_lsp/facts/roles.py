"""What a column is good for in a chart, judged by its values."""

from __future__ import annotations

from codemend_lsp.facts.tables import Column

MOST_GROUPS = 12  # that colours or panels can tell apart
MOST_BARS = 60  # that can be read along an axis


def is_year(column: Column) -> bool:
    if column.kind != "number" or not column.whole:
        return False
    low, high, name = column.low, column.high, column.name.lower()
    if not (isinstance(low, int | float) and isinstance(high, int | float)):
        return name.endswith("year")
    is_named = name.endswith(("year", "yr")) or name.startswith(("year ", "year_"))
    return (is_named and low >= 50) or (low >= 1880 and high <= 2060 and high - low > 1)


def is_time(column: Column) -> bool:
    return column.kind == "date" or is_year(column)


def is_few(column: Column) -> bool:
    """Whether its values make groups, as a number of bedrooms does."""
    low, high = column.low, column.high
    if isinstance(low, int | float) and isinstance(high, int | float):
        is_count = column.whole and high - low <= MOST_GROUPS and not column.unique
        return 0 < column.distinct <= MOST_GROUPS and (
            is_count or column.filled >= 5 * column.distinct
        )
    return column.kind == "category" and 0 < column.distinct <= MOST_GROUPS


def is_many(column: Column) -> bool:
    """Whether it holds names, one for each row or nearly so, more than groups."""
    return column.kind == "category" and column.distinct > MOST_BARS


def is_continuous(column: Column) -> bool:
    return column.kind == "number" and not is_few(column) and not is_year(column)
