"""The small words by which a wish points at another wish, or one series at another."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Literal

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.lexicon import spellings
from codemend_lsp.understanding.panels import names_a_sort
from codemend_lsp.understanding.wish import Wish

Relation = Literal["like", "instead", "than"]

AIMS = (Tag.SERIES, Tag.PANEL, Tag.SPARED_SERIES, Tag.SPARED_PANEL)
COMPARED = re.compile(
    r"\b(?:(?P<instead>instead of|rather than|in place of)|(?P<than>than)"
    r"|(?P<like>(?:same(?: \w+){0,2}|as \w+) as|like|match(?:es|ing)?)) (?:that of )?(?:the )?'?"
)
_ITS_PANEL = re.compile(
    r"\bthat (?:same )?(?:sub)?(?:panel|plot|chart|graph|[xy][ -]?axis)\b"
    r"|\bits (?:[xy][ -]?)?(?:ax[ie]s|ticks?|title|grid|spines?|range|limits?)\b"
)
_BACK = re.compile(r"\b(?:its?|that|th[eo]se|them|their|there)\b")
_ALL = re.compile(
    r"\b(?:all|both|each|every\w*|others?|whole|figure|too|same|lines|panels|plots)\b"
)
_EACH = re.compile(r"\b(?:each|every)\b")
_AGAIN = re.compile(
    r"\b(?:too|as well|likewise|ditto)\W*$"
    r"|^(?:and |then |now )*(?:likewise|ditto|(?:do )?(?:the )?same(?: thing| goes)?)"
    r"(?= (?:for|to|with|on|in) )"
)
_THE_SPARED = re.compile(r"\b(?:it|which|that one|both|th[eo]se (?:two|three))\b")
_PLACED = re.compile(r"(?:and |then )?(?:in|on|for) (?:the )?")
_TABLES = ("nouns", "charts", "marks", "sides", "every", "joining")


def only_aims(wish: Wish) -> bool:
    """Whether it names a series or a panel, and says nothing about it."""
    if wish.spans(Tag.VALUE, Tag.TEXT, Tag.X, Tag.Y, Tag.GROUP, Tag.REST):
        return False
    words = re.findall(r"\w+", wish.without([*AIMS, Tag.PLAIN]))
    tables = [spellings(table) for table in _TABLES]
    if not all(word in wish.names or any(word in table for table in tables) for word in words):
        return False
    named = (word in wish.names or word in spellings("charts") for word in words)
    return bool(wish.spans(*AIMS)) or any(named)


def names_a_mark(wish: Wish) -> bool:
    """ "The line", "the upright one": unlike "it", or a value alone."""
    return names_a_sort(wish.open) or bool(re.search(r"(?<!that)(?<!this) ones?\b", wish.open))


def points_at_panel(wish: Wish) -> bool:
    """ "That panel", "its axes"."""
    text = wish.without([Tag.TEXT])
    return bool(_ITS_PANEL.search(text)) and not _EACH.search(text)


def points_back(wish: Wish) -> bool:
    return bool(_BACK.search(wish.without([Tag.TEXT])))


def counts_several(wish: Wish) -> bool:
    """In a story of "the three labels", the panel named may be only the cause."""
    return bool(re.search(r"\b(?:all|both|the (?:two|three|four))\b", wish.without([Tag.TEXT])))


def is_for_all(wish: Wish) -> bool:
    return bool(_ALL.search(wish.without([Tag.TEXT])))


def points_at_spared(wish: Wish) -> bool:
    """After "all but A", "it" is A, while "them" are the others."""
    return bool(_THE_SPARED.search(wish.without([Tag.TEXT])))


def place_among_named(wish: Wish) -> int | None:
    """Of "the former" or "the latter", counted from the end."""
    found = re.search(r"\bthe (former|latter)\b", wish.without([Tag.TEXT]))
    return None if found is None else -2 if found[1] == "former" else -1


def sets_the_place(wish: Wish) -> bool:
    """ "In the left panel, ..." and "left panel: ..." hold for the wishes that follow as well."""
    spans = wish.spans(Tag.PANEL)
    if not spans:
        return False
    before, after = wish.plain[: spans[0].start], wish.plain[spans[0].end :]
    is_heading = before in ("", "the ") and re.match(r"(?: \w+)?:", after)
    return bool(is_heading or _PLACED.fullmatch(before))


def repeated(wish: Wish) -> Wish | None:
    """Of "the same for B" or "B too", what is left without those words."""
    again = _AGAIN.search(wish.plain) if not wish.spans(Tag.VALUE, Tag.TEXT) else None
    if again is None:
        return None
    blank = " " * len(again[0])
    return replace(
        wish, text=wish.text[: again.start()] + blank + wish.text[again.end() :], found={}
    )


def compared(wish: Wish) -> tuple[Wish, Relation, Wish] | None:
    """ "A like B": the wish without B, how it stands to B, and B alone."""
    spans = wish.spans(Tag.SERIES, Tag.SPARED_SERIES)
    for link in COMPARED.finditer(wish.plain) if len(spans) > 1 else ():
        other = next((span for span in spans[1:] if link.end() - span.start in (0, 1)), None)
        if other:
            relation: Relation = "like" if link["like"] else "than" if link["than"] else "instead"
            alone = Wish(wish.text, ((Tag.SERIES, other),))
            return wish.retagged([other], Tag.PLAIN), relation, alone  # no value is read there
    return None


def other_axis(wish: Wish, before: Wish) -> str:
    """Of "the other axis", after a wish that names just one of x and y."""
    if "the other axis" not in wish.plain:
        return ""
    named = set(re.findall(r"\b([xy])[ -]axis", before.without([Tag.TEXT])))
    return ("y" if "x" in named else "x") if len(named) == 1 else ""
