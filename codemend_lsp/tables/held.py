"""What a name may hold, besides a table and plain Python values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from codemend_lsp.facts.tables import Column, Table


@dataclass(frozen=True, slots=True)
class Series:
    """One column, with the index and the rest of what is known of its rows."""

    column: Column
    table: Table


@dataclass(frozen=True, slots=True)
class Vector:
    """An array or an index, whose items are not known one by one."""

    column: Column


@dataclass(frozen=True, slots=True)
class Buffer:
    """`io.StringIO(text)`."""

    text: str


class Array(list):
    """An array whose items are known."""


@dataclass(frozen=True, slots=True)
class Gathered:
    """A list that tables or records are appended to, any number of times each."""

    items: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Each:
    """A loop's variable, which holds these in turn."""

    values: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Groups:
    """`df.groupby(keys)[...]`, before it is summarised."""

    of: Table | Series
    keys: tuple[Column, ...]
    as_index: bool = True


@dataclass(frozen=True, slots=True)
class Given:
    """A call's arguments, as far as they are known."""

    args: tuple[Any, ...]
    keywords: Mapping[str, Any]

    def get(self, name: str, position: int | None = None, default: Any = None) -> Any:
        by_place = position is not None and position < len(self.args)
        return self.keywords.get(name, self.args[position or 0] if by_place else default)
