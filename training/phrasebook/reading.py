"""The phrasebook's files as intents. README.md beside this file has the format."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from codemend_lsp.catalog.mirroring import mirror, sides
from codemend_lsp.ranking.labels import Stance

FOLDER = Path(__file__).parent
SLOT = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
HELD_OUT_ONE_IN = 25
FOLLOWING = " following"


@dataclass(frozen=True)
class Phrase:
    manner: str
    text: str
    stance: Stance | None = None  # None where it may be a wish or a complaint

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.text.lower().encode()) % HELD_OUT_ONE_IN == 0


@dataclass(frozen=True)
class Intent:
    labels: tuple[str, ...]
    within: tuple[str, ...]
    caption: str
    phrases: tuple[Phrase, ...]
    place: str
    follows: bool = False  # its phrases go on about the subject of the wish before


def intents() -> list[Intent]:
    return [intent for path in sorted(FOLDER.glob("*.txt")) for intent in _read(path)]


def _read(path: Path) -> Iterator[Intent]:
    for block in re.split(r"^== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        for side in range(sides(block.partition("\n")[0])):
            try:
                header, *lines = mirror(block, side).splitlines()
            except IndexError:
                raise ValueError(f"{path.name}: too few <a|b> sides in {block[:40]!r}") from None
            yield intent_of(header, lines, path.name)


def intent_of(header: str, lines: Iterable[str], place: str) -> Intent:
    names, _, caption = header.partition(" :: ")
    labels, _, within = names.removesuffix(FOLLOWING).partition(" in ")
    return Intent(
        tuple(labels.split()),
        tuple(within.split()),
        caption.strip(),
        tuple(phrase for line in lines for phrase in _phrases(line)),
        place,
        follows=names.endswith(FOLLOWING),
    )


def _phrases(line: str) -> Iterator[Phrase]:
    if line.strip() and not line.startswith("#"):
        manner, _, texts = line.partition(": ")
        first, _, rest = manner.partition(" ")
        stance = Stance.__members__.get(first.upper())
        manner = manner if stance is None else rest or "set"
        phrases = (text.strip() for text in texts.split(" | "))
        yield from (Phrase(manner, text, stance) for text in phrases if text)
