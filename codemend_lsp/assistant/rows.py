"""A suggestion as a client shows it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from codemend_lsp.assistant.source import Edit, Source
from codemend_lsp.errors import Refusal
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
    note: str | None = None  # what the verdict rests on, as a sentence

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

    @property
    def doubt(self) -> str | None:
        """Why nothing may write this edit until the user picks it; None where it may."""
        if self.unread:
            return f"leaves out {self.left_out}"
        return "is only a guess" if self.is_guess else None

    @property
    def left_out(self) -> str:
        return ", ".join(f'"{words}"' for words in self.unread)

    @property
    def label(self) -> str:
        """All that a list of one-line choices shows."""
        return (
            f"{'Guess: ' * self.is_guess}{self.title}"
            + f" (not done: {self.left_out})" * bool(self.unread)
            + f": {self.code}"
        )

    def data(self) -> dict[str, Any]:
        """For JSON, without the edits, whose form depends on who asks."""
        drawn = self.origin.data
        return {
            "element": self.element,
            "kind": self.kind,
            "title": self.title,
            "code": self.code,
            "score": self.score,
            "unread": list(self.unread),
            "current": self.current,
            "count": self.count,
            **({"data": {"table": drawn[0], "columns": list(drawn[1])}} if drawn else {}),
        }


def rows_of(source: Source, suggestions: Iterable[Suggestion]) -> list[Row]:
    """Without those that the document has no place for. If the best is one, that is refused."""
    rows: list[Row] = []
    for suggestion in suggestions:
        try:
            rows.append(Row.of(source, suggestion))
        except Refusal:
            if not rows:
                raise
    return rows
