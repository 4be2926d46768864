"""Numbers that a wish calls by a word, as in "radius 2" or "3 wide"."""

from __future__ import annotations

import re

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import find, spellings
from codemend_lsp.understanding.numbers import read_amounts
from codemend_lsp.understanding.wish import Stated, Wish

_LEADS = re.compile(r"(?:[ =:(]|\b(?:of|is|at|to|be|a|an|x|y|edge|ones?|ticks?|every|each)\b)*")
_TRAILS = re.compile(r"[ -]?(?:(?:inch|inches|in|units?|points?|pt) )?")


def read_measures(wish: Wish) -> dict[str, Stated]:
    """By the keys of `[measures]` in words.toml. The word before a number comes first."""
    text = wish.without([Tag.TEXT])
    words = list(find(spellings("measures"), text))
    found: dict[str, Stated] = {}
    whole = Wish(text, ((Tag.VALUE, Span(0, len(text))),))
    for number in read_amounts(whole) if words else ():
        start, end = number.span
        before = (w for w in words if w[1].end <= start and _LEADS.fullmatch(text, w[1].end, start))
        after = (w for w in words if w[1].start >= end and _TRAILS.fullmatch(text, end, w[1].start))
        is_pronoun = text[start:end] == "one"  # "a minor one every 5"
        word = (None if is_pronoun else next(before, None)) or next(after, None)
        if word and not number.factor:
            words.remove(word)
            found.setdefault(word[0], number)
    return found
