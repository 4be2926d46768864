"""What a column is good for in a chart, judged by its values."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codemend_lsp.facts.tables import Cell, Column

MOST_GROUPS = 12  # that colours or panels can tell apart
MOST_BARS = 60  # that can be read along an axis
_STEPS = ("epoch", "step", "iteration", "iter", "episode", "timestep")
_TRUTHS = (("true", "yes", "y", "1"), ("false", "no", "n", "0"))
_SERIAL = re.compile(r"(?:[ _](?i:id)|[a-z]I[dD])$")
_TOTAL = re.compile(r"\s*(?:grand |sub-?)?totals?:?\s*", re.I)


def is_year(column: Column) -> bool:
    if column.kind != "number" or not column.whole:
        return False
    low, high, name = column.low, column.high, column.name.lower()
    if not (isinstance(low, int | float) and isinstance(high, int | float)):
        return name.endswith("year")
    is_named = name.endswith(("year", "yr")) or name.startswith(("year ", "year_"))
    return (is_named and low >= 50) or (low >= 1880 and high <= 2060 and high - low > 1)


def is_step(column: Column) -> bool:
    """Whether it counts the rounds of a run, along which something is followed."""
    last = re.split(r"[ _/.]", column.name.lower())[-1]
    return column.kind == "number" and column.whole and last in _STEPS


def totals_in(column: Column) -> tuple[str, ...]:
    """Its values that stand for all the others, as the last row of a spreadsheet does."""
    return totals_among(column.values)


def totals_among(names: Sequence[object]) -> tuple[str, ...]:
    texts = (name for name in names if isinstance(name, str))
    return tuple(filter(_TOTAL.fullmatch, texts)) if len(names) > 2 else ()


def is_id(column: Column) -> bool:
    return column.name.lower() == "id" or bool(_SERIAL.search(column.name))


def is_serial(column: Column) -> bool:
    """Whether its numbers only name the rows."""
    return column.kind == "number" and bool(_SERIAL.search(column.name))


def yes_of(column: Column) -> Cell | None:
    """Its value for yes, if it holds only yes and no."""
    yes, no = ([v for v in column.values if str(v).lower() in side] for side in _TRUTHS)
    return yes[0] if yes and no and column.distinct == 2 else None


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
