"""A suggestion as a client shows it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from codemend_lsp.assistant.source import Edit, Source
from codemend_lsp.features.layers import has_layer
from codemend_lsp.suggesting.results import Suggestion

GUESS_BELOW = 0.3


@dataclass(frozen=True, slots=True)
class Row:
    element: str
    kind: str
    title: str
    code: str
    score: float
    unread: tuple[str, ...]
    current: str | None
    count: int
    has_layer: bool
    edits: tuple[Edit, ...]
    origin: Suggestion  # for the facade's own modules
    check: str | None = None  # the verdict, once it has been drawn

    @staticmethod
    def of(source: Source, suggestion: Suggestion) -> Row:
        return Row(
            element=suggestion.element,
            kind=suggestion.kind,
            title=suggestion.title,
            code=suggestion.code,
            score=round(float(suggestion.score), 4),
            unread=suggestion.unread,
            current=suggestion.current,
            count=suggestion.count,
            has_layer=has_layer(suggestion),
            edits=source.edits(suggestion.changes),
            origin=suggestion,
        )

    @property
    def is_guess(self) -> bool:
        return self.score < GUESS_BELOW

    def data(self) -> dict[str, Any]:
        """For JSON, without the edits, whose form depends on who asks."""
        return {
            "element": self.element,
            "kind": self.kind,
            "title": self.title,
            "code": self.code,
            "score": self.score,
            "unread": list(self.unread),
            "current": self.current,
            "count": self.count,
        }
