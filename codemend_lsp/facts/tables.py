"""The user's tables, as immutable data."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from codemend_lsp.facts.figures import Statement

# What a column means, however it is held. "unknown" where only its name is known.
Kind = Literal["number", "date", "category", "unknown"]
Cell = str | int | float | bool | datetime


@dataclass(frozen=True, slots=True)
class NumberText:
    """How text spells numbers: "$1,200.50" has the junk "$,", and "1.200,5" a decimal comma."""

    junk: str = ""  # the characters to drop
    decimal: str = "."
    gaps: bool = False  # some cells, such as "-" or "n.a.", are no number


@dataclass(frozen=True, slots=True)
class DateText:
    """How text spells dates. `format` is for `pd.to_datetime`; "" for ISO, which needs none."""

    format: str = ""
    ambiguous: bool = False  # no sampled date tells the day from the month
    gaps: bool = False  # some cells are words


@dataclass(frozen=True, slots=True)
class Column:
    """All but the name come from a sample, unless the table is `complete`."""

    name: str
    kind: Kind = "unknown"
    text: NumberText | DateText | None = None  # set where code must convert the column first
    values: tuple[Cell, ...] = ()  # of a category, or of few numbers, in order of appearance
    distinct: int = 0  # how many different values; more than `values` holds, if they are many
    low: float | datetime | None = None
    high: float | datetime | None = None
    whole: bool = False  # its numbers are integers
    missing: bool = False  # some cells are empty
    unique: bool = False  # no value occurs twice
    ascending: bool = False  # the rows are in its order
    filled: int = 0  # of a column of numbers or dates: how many cells were seen
    median: float | None = None  # of numbers
    stand_in: int | None = None  # a number such as -999, far below all others, that means missing
    is_period: bool = False  # its dates are pandas' periods
    respelt: tuple[tuple[str, str], ...] = ()  # "oslo " with the usual "Oslo", and so on


@dataclass(frozen=True, slots=True)
class Table:
    """A DataFrame at one place in a script."""

    name: str  # its variable
    columns: tuple[Column, ...] = field(hash=False)  # tables key caches, and these are many
    index: tuple[Column, ...] = ()  # the named levels of its index, which `df[...]` cannot reach
    rows: int | None = None  # None where unknown
    complete: bool = False  # every row was seen, so a value that is not listed is not there
    closed: bool = False  # every column is known, so a name that is not listed is not there
    parent: str = ""  # the table that the script computes it from
    summary: bool = False  # its rows are groups, or the top few, of the parent's
    statement: Statement | None = field(default=None, compare=False)  # the last that changes it
    problem: str = ""  # a sentence: why its file could not be read
    subject: str = ""  # its file's name, which often says what a row is
    melted: tuple[str, ...] = ()  # its columns of years, which code must melt first

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)


@dataclass(frozen=True, slots=True)
class Sources:
    """What lies around a script and tells of its tables."""

    folder: Path | None = None  # where its relative paths start; None reads no file
    live: tuple[Table, ...] = ()  # as a kernel or a preview's run left them
    notebook: Path | None = None  # whose saved outputs may show tables
    patience: float = 0.2  # the seconds to wait for a large workbook, which is read on meanwhile
