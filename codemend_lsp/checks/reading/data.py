"""What is known of the script's data."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from codemend_lsp.syntax.basics import UNKNOWN

SEQUENCES = ("list", "tuple", "range", "array", "series", "index")
TEXTS = ("text", "numerals", "date text")
GAPS = ("", "-", "?", "na", "n/a", "n.a.", "nan", "null", "none", "missing", "unknown", "--")
NUMERAL = re.compile(r"\s*[-+]?[$€£]?(?:\d[\d,]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\s*%?\s*")
DATE = re.compile(
    r"(?:(?P<iso>\d{4}[-/]\d\d?[-/]\d\d?)|(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.]\d{4})"
    r"(?:[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)?"
)
_FORMS: dict[type, str] = {
    list: "list",
    tuple: "tuple",
    range: "range",
    dict: "dict",
    set: "set",
    str: "text",
}
_SAMPLED = 300


@dataclass(frozen=True, eq=False)
class Data:
    """`form` is number, text, none, date, one of SEQUENCES, dict, view, set, iterator, or a
    helper object such as a file. `stated` and `holds` are number, date, or one of TEXTS.
    """

    form: str
    value: Any = UNKNOWN  # a pandas object's is an array
    exact: bool = True  # otherwise the value is one of those that it takes, or might take
    random: bool = False  # the value is a sample from the same distribution
    stated: str = ""  # what it holds, where there is no value to tell
    count: int | None = None  # likewise its length
    order: str = ""  # likewise "sorted" or "unsorted"
    item: Any = None  # a Thing like each of its items
    items: tuple[Any, ...] = ()  # a Thing for each
    among: Data | None = None  # of a loop variable: what it runs through
    index: Data | None = None  # of a Series
    table: Table | None = None  # of grouped rows
    column: str = ""  # its name in a table
    spelling: Any = None  # how a column's text spells its numbers or dates

    @property
    def known(self) -> bool:
        return self.value is not UNKNOWN

    @cached_property
    def shape(self) -> tuple[int, ...] | None:
        if self.form in SEQUENCES and self.known:
            try:
                return np.shape(self.value)
            except ValueError:  # ragged
                return None
        flat = self.form in ("series", "index", "range") or self.holds in (*TEXTS, "date")
        return (self.count,) if flat and self.count is not None else None

    @property
    def length(self) -> int | None:
        if self.known and self.form in (*SEQUENCES, "dict", "view", "set") and self.exact:
            return len(self.value)
        return len(self.items) if self.items else self.count

    @cached_property
    def holds(self) -> str:
        if self.stated or not self.known:
            inner = self.item.holds if isinstance(self.item, Data) and self.item.single else ""
            return self.stated or inner or (self.form if self.single else "")
        value = self.value
        if isinstance(value, np.ndarray) and value.dtype.kind in "biufM":
            return "date" if value.dtype.kind == "M" else "number"
        if self.form in (*SEQUENCES, "view", "set"):
            return _sort_of(list(value)[:_SAMPLED] if self.form in ("view", "set") else value)
        return _sort_of([value])

    @property
    def single(self) -> bool:
        return self.form in ("number", "text", "date")

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """Its finite values, flat, where it is a number or holds nothing else."""
        if not self.known or self.form not in (*SEQUENCES, "number", "view"):
            return None
        try:
            values = np.asarray(list(self.value) if self.form == "view" else self.value)
        except ValueError:
            return None
        values = values.astype(float).ravel() if values.dtype.kind in "iuf" else np.array([])
        return values[np.isfinite(values)] if np.isfinite(values).any() else None

    @property
    def texts(self) -> list[str]:
        """Its values, where they are all text."""
        listed = self.known and self.form in (*SEQUENCES, "view") and self.holds in TEXTS
        return [str(value) for value in self.value] if listed else []

    def blurred(self) -> Data:
        """With the same sort of items, but other ones."""
        item = self.item or next(iter(self.items), None)
        return Data(
            self.form,
            stated=self.holds,
            item=None if isinstance(item, Data) and not item.single else item,
            column=self.column,
            spelling=self.spelling or self.texts or None,
            index=self.index and self.index.blurred(),
        )


@dataclass(frozen=True, eq=False)
class Table:
    """A DataFrame."""

    columns: Mapping[str, Data] = field(default_factory=dict)
    closed: bool = False  # it has no other columns
    index: Data | None = None
    length: int | None = None
    correlations: bool = False

    def column(self, name: str) -> Data:
        found = self.columns.get(name) or Data("series", count=self.length)
        return replace(found, column=name, index=self.index)

    def blurred(self) -> Table:
        """With other rows."""
        columns = {name: column.blurred() for name, column in self.columns.items()}
        return Table(columns, self.closed, self.index and self.index.blurred())


def known(value: Any, *parts: Data) -> Data:
    """The data of a value that was worked out from those parts."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    form = "array" if isinstance(value, np.ndarray) else _FORMS.get(type(value), "other")
    form = "number" if isinstance(value, int | float) else "none" if value is None else form
    exact, random = all(part.exact for part in parts), any(part.random for part in parts)
    return Data(form, value, exact and not (random and form == "number"), random)


def _sort_of(values: Any) -> str:
    cells = [cell for cell in values[:_SAMPLED] if cell is not None]
    words = [cell for cell in cells if isinstance(cell, str)]
    if not cells or not all(isinstance(cell, str | int | float | np.number) for cell in cells):
        return ""
    if not words:
        return "number"
    filled = [word for word in words if word.strip().lower() not in GAPS]
    figures = len(cells) - len(words)
    if all(map(NUMERAL.fullmatch, filled)) and 2 * (len(filled) + figures) > len(cells):
        return "numerals"
    return "date text" if filled and all(map(DATE.fullmatch, filled)) else "text"
