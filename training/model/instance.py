"""A training instance: a request, a code context, and the labels that answer both."""

from __future__ import annotations

from dataclasses import dataclass

from training.phrasebook.filling import Pieces


@dataclass(frozen=True)
class Instance:
    pieces: Pieces
    context: frozenset[str]
    answers: tuple[frozenset[str], ...]  # any of the first is best, then any of the second
    manner: str | None = None
    tagged: bool = False  # whether the roles of its words are known
    weight: float = 1.0
    ordered: bool = True  # false where each group answers another wish of the request
    names: frozenset[str] = frozenset()  # its words that the script is taken to have

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)
