"""Words that may name a series or a panel, for when the model has marked none that do."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.ranking.tokens import WORD
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import spellings, words
from codemend_lsp.understanding.wish import Wish

_WORD = re.compile(r"\w[\w'%.-]*\w|\w")
_CALLED = re.compile(r"\bthe \w+ (labell?ed|called|named) $")
_MOST_WORDS = 3


def qualifiers(wish: Wish) -> Iterator[tuple[Tag, Span]]:
    """What stands before a noun for a series or a panel: "the *grey* lines", "*Decay plot*"."""
    for span in wish.spans(Tag.TEXT):
        if _CALLED.search(wish.plain[: span.start]):
            yield Tag.SERIES, span
    text = wish.without([Tag.TEXT, Tag.X, Tag.Y, Tag.GROUP])
    tokens, kinds = list(_WORD.finditer(text)), words()["mentions"]
    breaks = kinds["breaks"].split("|")
    for index, noun in enumerate(tokens):
        first = index
        while first > max(0, index - _MOST_WORDS) and tokens[first - 1][0] not in breaks:
            if text[tokens[first - 1].end() : tokens[first].start()] != " ":
                break
            first -= 1
        is_new = first > 0 and tokens[first - 1][0] in ("a", "an", "with", "use")
        if first == index or is_new:
            continue
        if noun[0].removesuffix("s") in kinds["series"].split("|"):
            yield Tag.SERIES, Span(tokens[first].start(), tokens[index - 1].end())
        if noun[0].removesuffix("s") in kinds["panels"].split("|") or noun[0] == "axis":
            yield Tag.PANEL, Span(tokens[first].start(), noun.end())


def rare_words(wish: Wish) -> Iterator[Span]:
    """Those that say nothing about plotting, so may be one of the script's names."""
    for word in _WORD.finditer(wish.without([Tag.TEXT, Tag.X, Tag.Y, Tag.GROUP])):
        if len(word[0]) > 2 and not _is_common(word[0]):
            yield Span(*word.span())


def possible_names(text: str) -> list[str]:
    """The words for which it is news that the script has them too."""
    return [word for word in WORD.findall(text) if word[1:] and not _is_common(word.lower())]


def script_names(request: str, script: Script) -> frozenset[str]:
    """In lower case, the request's words that are variables of the script, or whole strings."""
    found = set()
    for word in set(possible_names(request)):
        spelt = [each for each in {word, word.lower(), word.title()} if each in script.text]
        if any(
            f"'{each}'" in script.text or f'"{each}"' in script.text or script.is_ever_bound(each)
            for each in spelt
        ):
            found.add(word.lower())
    return frozenset(found)


def _is_common(word: str) -> bool:
    stem = word.removesuffix("s")
    is_listed = any(stem in spellings(table) for table in ("nouns", "plotting", "sides"))
    return is_listed or word in spellings("nouns") or word in catalog().colours
