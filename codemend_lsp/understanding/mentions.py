"""The words of a request that the script has as names of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.ranking.tokens import WORD
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import spellings, words
from codemend_lsp.understanding.wish import Wish

_WORD = re.compile(r"\w[\w'%.-]*\w|\w")
_GROUP = re.compile(r"\b(?:both|the (two|three|four|five)) ([a-z]{3,}s)\b")
_GREEK = re.compile(r"""['"][Α-Ωα-ω]([A-Za-z]\w+)['"]""")  # a letter that few people can type
_MOST_VALUES = 50


class Group(NamedTuple):
    size: int
    noun: str


def rare_words(wish: Wish) -> Iterator[Span]:
    """Those that say nothing about plotting, so may be one of the script's names."""
    for word in _WORD.finditer(wish.without([Tag.TEXT, Tag.X, Tag.Y, Tag.GROUP])):
        if (len(word[0]) > 2 or word[0] in wish.names) and not _is_common(word[0]):
            yield Span(*word.span())


def counted_group(wish: Wish) -> Group | None:
    """Some series that it calls by their number and a noun of the user's own."""
    found = _GROUP.search(wish.open)
    if found is None or _is_common(found[2]):
        return None
    return Group(words()["numbers"].get(found[1], 2), found[2])


def possible_names(text: str) -> list[str]:
    """The words for which it is news that the script has them too."""
    return [word for word in WORD.findall(text) if word[1:] and not _is_common(word.lower())]


def script_names(
    request: str, script: Script, tables: Callable[[], Sequence[Table]]
) -> frozenset[str]:
    """In lower case, the request's words that are variables, whole strings, columns or values."""
    found, lower = set[str](), request.lower()
    cells = (
        cell for t in tables() for c in t.columns for cell in (c.name, *c.values[:_MOST_VALUES])
    )
    for text in (cell.lower() for cell in cells if isinstance(cell, str)):
        if text in lower or text.replace("_", " ") in lower:
            found.update(possible_names(text), possible_names(text.replace("_", " ")))
    for pair in map(" ".join, pairwise(re.findall(r"\w+", request))):
        is_spelt = (names := possible_names(pair.lower())) and pair in script.text
        if is_spelt and any(f"{quote}{pair}{quote}" in script.text for quote in "'\""):
            found.update(names)
    bare = set() if script.text.isascii() else set(_GREEK.findall(script.text))
    for word in set(possible_names(request)):
        spelt = [each for each in {word, word.lower(), word.title()} if each in script.text]
        if bare.intersection(spelt) or any(
            f"'{each}'" in script.text or f'"{each}"' in script.text or script.is_ever_bound(each)
            for each in spelt
        ):
            found.add(word.lower())
    return frozenset(found)


def _is_common(word: str) -> bool:
    stem = word.removesuffix("s")
    is_listed = any(stem in spellings(table) for table in ("nouns", "plotting", "sides"))
    return is_listed or word in spellings("nouns") or word in catalog().colours
