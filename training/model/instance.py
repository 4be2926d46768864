"""A training request: its parts, each with a code context and the labels that answer both."""

from __future__ import annotations

from dataclasses import dataclass, replace

from codemend_lsp.ranking.labels import Reference, Stance, Tag
from training.phrasebook.filling import Pieces

WISHING = frozenset([Stance.DO, Stance.COMPLAIN])


@dataclass(frozen=True)
class Instance:
    """One part of a request. It ends with whatever joins it to the next."""

    pieces: Pieces
    context: frozenset[str] = frozenset()
    answers: tuple[frozenset[str], ...] = ()  # any of the first is best, then any of the second
    manner: str | None = None
    tagged: bool = False  # whether the roles of its words are known
    weight: float = 1.0
    stances: frozenset[Stance] = WISHING  # any of these is right
    reference: Reference | None = None  # None where it is not known
    whole: bool = False  # though untagged, it is known to be one part

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    def then(self, join: str) -> Instance:
        return replace(self, pieces=[*self.pieces, (join, Tag.JOIN)])


@dataclass(frozen=True)
class Request:
    parts: tuple[Instance, ...]
    names: frozenset[str] = frozenset()  # its words that the script is taken to have

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)


def background(text: str) -> Instance:
    return Instance([(text, Tag.PLAIN)], stances=frozenset([Stance.BACKGROUND]))
