"""Turns a phrase into a request as someone might type it, with the role of each part."""

from __future__ import annotations

import re
from functools import cache
from random import Random
from typing import Any

import rtoml

from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import Tag
from training.phrasebook.reading import FOLDER, SLOT

Pieces = list[tuple[str, Tag]]

_VALUES = """v colour colours number count fraction angle fontsize range size pair numbers colormap
    linestyle marker font file position variable extra"""
SLOT_TAGS = {
    **dict.fromkeys(_VALUES.split(), Tag.VALUE),
    **dict.fromkeys(("t", "text", "texts"), Tag.TEXT),
    **dict.fromkeys(("s", "series"), Tag.SERIES),
    **dict.fromkeys(("p", "panel"), Tag.PANEL),
    **dict.fromkeys(("mark", "marks", "b"), Tag.PLAIN),
    **dict.fromkeys(("e", "spared"), Tag.SPARED_SERIES),
    **dict.fromkeys(("c", "extreme", "extremes", "level"), Tag.CONDITION),
    **dict.fromkeys(("target", "rest", "both"), Tag.PLAIN),
    **{"r": Tag.REST, "name": Tag.SERIES, "q": Tag.SPARED_PANEL, "sparedpanel": Tag.SPARED_PANEL},
    **{"x": Tag.X, "y": Tag.Y, "group": Tag.GROUP},
}
_DATA = (Tag.X, Tag.Y, Tag.GROUP)
_ALIASES = {"spared": "name", "sparedpanel": "panel"}
_FORM = re.compile(r"\{(target|rest|both)\}")  # filled with words that have slots of their own


@cache
def fillers() -> dict[str, Any]:
    return _read("fillers.toml") | _read("targets.toml")


@cache
def remarks() -> dict[str, list[str]]:
    """Sentences that ask for nothing."""
    return _read("background.toml")


def _read(name: str) -> dict[str, Any]:
    return rtoml.loads((FOLDER / name).read_text(encoding="utf-8"))


def family_of(marker: str) -> str:
    """The family whose nouns name this call."""
    function, _, kind = marker.partition(":")
    families = catalog().families_of(function, kind)
    return next((family for family in families if family in fillers()["nouns"]), "marks")


def fill(phrase: str, family: str, random: Random, quoting: bool = True) -> Pieces:
    pieces: Pieces = []
    done = 0
    phrase = _FORM.sub(lambda slot: random.choice(fillers()[slot[1]]), phrase)
    for slot in SLOT.finditer(phrase):
        name, before = slot[1], phrase[done : slot.start()]
        pieces.append((before, Tag.PLAIN))
        if name in ("mark", "marks"):
            words = random.choice(fillers()["nouns"][family])[name == "marks"]
        else:
            words = slot[2] or _filler(name, random)
            if quoting and not before.endswith(("'", '"', "`")):
                words = _quote(words, name, random)
        pieces.append((words, SLOT_TAGS[name]))
        done = slot.end()
    return [*pieces, (phrase[done:], Tag.PLAIN)]


def _filler(name: str, random: Random) -> str:
    def number(mark: re.Match[str]) -> str:
        whole = random.choice([random.randrange(10), random.randrange(1, 60)])
        return f"{whole % 10}.{random.randrange(1, 10)}" if "." in mark[0] else str(whole)

    if name in ("x", "y") and random.random() < 0.2:
        return name
    words = random.choice(
        fillers()["data" if SLOT_TAGS[name] in _DATA else _ALIASES.get(name, name)]
    )
    return re.sub(r"#(?:\.#)?(?![0-9a-fA-F]{3})", number, words)


def _quote(words: str, name: str, random: Random) -> str:
    chance = 0.4 if name == "text" else 0.15 if SLOT_TAGS[name] in _DATA else 0
    if words[0] in "'\"`" or random.random() >= chance:
        return words.lower() if name == "text" and random.random() < 0.1 else words
    quotes = random.choice(['""', '""', "''", "''", "“”"])
    return quotes[0] + words + quotes[1]
