"""One reading of a request for a chart, while it is being filled in."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from codemend_lsp.facts.chart import Filter, Key, Measure, Period
from codemend_lsp.facts.roles import is_continuous
from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.ranking.chart_labels import Role
from codemend_lsp.understanding.charts.mentions import Part

_UNREAD = 0.45  # what a chart is worth for each thing asked that it leaves out
_MISSING = 0.25  # and where that is a column or value that the table lacks
_GUESSED = 0.65  # and for each guess at what some words mean


@dataclass
class Sketch:
    """What a request says, before anything that it leaves open is chosen."""

    table: Table
    answers: dict[str, Any]  # to `QUESTIONS`
    measures: list[Measure] = field(default_factory=list)
    keys: list[Key] = field(default_factory=list)  # with no channel yet
    x: Key | None = None
    colour: Key | None = None
    facet: Key | None = None
    size: str | None = None
    period: Period | None = None  # that a window counts
    filters: tuple[Filter, ...] = ()
    passes_any: bool = False
    numbers: dict[Role, float] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    looks: list[str] = field(default_factory=list)  # wishes that are not the grammar's
    missing: list[Part] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)  # for the title, as "taking A for b"
    other_count: str = ""  # "rows" or "things", where either may be what is counted
    may_be_spread: bool = False  # a share of each group may be meant as one of all groups
    weight: float = 1.0

    @property
    def is_summary(self) -> bool:
        return self.answers["aggregate"] not in ("", "count")

    @property
    def is_course(self) -> bool:
        """Whether it follows something along an axis."""
        mark, transform = self.answers["mark"], self.answers["transform"]
        return mark in ("line", "area", "trend") or (
            transform not in ("", "share") and mark != "histogram"
        )

    def column(self, part: Key | Measure | Filter) -> Column:
        every = (*self.table.columns, *self.table.index)
        return next(column for column in every if column.name == part.column)

    def is_continuous(self, key: Key) -> bool:
        return is_continuous(self.column(key))

    def groups(self, key: Key) -> int:
        """How many it makes; 0 for a key whose steps are yet to be chosen."""
        kept = (f for f in self.filters if f.column == key.column and f.test == "in")
        is_stepped = self.column(key).kind == "date" or self.is_continuous(key)
        return 0 if is_stepped else next((len(f.values) for f in kept), self.column(key).distinct)

    def uses(self, column: str) -> bool:
        keys = (*self.keys, self.x, self.colour, self.facet)
        return any(key and key.column == column for key in keys)

    def leave_out(self, text: str) -> None:
        self.unread.append(text)
        self.weight *= _UNREAD

    def guess(self, taken: str, text: str) -> None:
        self.guesses.append(f'taking {taken} for "{text}"')
        self.weight *= _GUESSED

    def lack(self, part: Part) -> None:
        self.missing.append(part)
        self.unread.append(part.text)
        self.weight *= _MISSING
