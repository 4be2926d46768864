"""What a request yields, as plain data."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from codemend_lsp.rewriting.change import Change
from codemend_lsp.suggesting.scoring import Evidence
from codemend_lsp.syntax.basics import Span


@dataclass(frozen=True, slots=True)
class Suggestion:
    element: str
    kind: Literal["function", "parameter", "value", "recipe"]
    title: str  # in plain words
    code: str  # one line that shows what it writes: `linewidth=3`, `ax.grid(True)`
    score: float  # from 0 to 1
    changes: tuple[Change, ...]  # in text order, never overlapping
    anchors: tuple[Span, ...] = ()  # the arguments or calls that it changes or builds on
    current: str | None = None  # the value that it replaces, as source text
    evidence: tuple[Evidence, ...] = ()  # behind its score, for each wish
    label: str = ""  # the action that it carries out
    count: int = 0  # uses in the corpus
    unread: tuple[str, ...] = ()  # the parts of the request that it does not do
    data: tuple[str, tuple[str, ...]] | None = None  # the table that it draws, and which columns


def distinct(suggestions: Iterable[Suggestion]) -> Iterable[Suggestion]:
    """Without those that repeat an earlier edit."""
    seen = set()
    for suggestion in suggestions:
        if suggestion.changes not in seen:
            seen.add(suggestion.changes)
            yield suggestion
