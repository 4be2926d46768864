"""Which of several series a stated value is for, as in "a in red and b dashed"."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import find, name_parts, spellings, words
from codemend_lsp.understanding.wish import QUOTES, Stated, Wish

_BREAK = re.compile(r"[,;](?: and\b)?| (?:and|while|whereas|but) ")
_ARTICLE = r"a (?!(?:and|in|as|over|against|versus|vs)\b)\w+ (?!and\b)\w"  # not the variable `a`
_SIDES = {"axis-labels": ("x", "y"), "twin-labels": ("left", "right")}
_ON_TOP = re.compile(r"\b(on top of|above|atop)\b(?! (it|them|that))")


def value_for(
    name: str, names: Sequence[str], found: Sequence[Stated], wish: Wish
) -> Stated | None:
    """That of its own clause; else the one at its place in a list; else one stated for all."""
    clauses = _clauses(wish.text, names)
    owners = [next(own for end, own in clauses if one.span.start < end) for one in found]
    if len(found) == len(names) and any(len(own) != 1 for own in owners):
        return found[names.index(name)]
    ranked = sorted(zip(owners, found, strict=True), key=lambda pair: len(pair[0]) != 1)
    return next((one for own, one in ranked if name in own or not own), None)


def by_sign(found: Sequence[Stated], wish: Wish) -> dict[str, Stated]:
    """The values said of what is `positive` or `negative`. A second goes to the other sign."""
    ends = [cut.start() for cut in _BREAK.finditer(wish.text)]
    signs = [
        (bisect(ends, span.start), sign) for sign, span in find(spellings("signs"), wish.plain)
    ]
    said: dict[str, Stated] = {}
    for one in found:
        own = {sign for clause, sign in signs if clause == bisect(ends, one.span.start)}
        said |= {own.pop(): one} if len(own) == 1 else {}
    left = [one for one in found if one not in said.values()]
    return dict.fromkeys(words()["signs"], left[0]) | said if said and left else said


def texts_by_side(wish: Wish, label: str) -> Wish:
    """For a label that takes two texts, both of them, in the order that it expects."""
    if label not in _SIDES:
        return wish
    if len(wish.spans(Tag.TEXT)) < len(wish.spans(Tag.TEXT, Tag.X, Tag.Y)) == 2:
        wish = wish.retagged(wish.spans(Tag.X, Tag.Y), Tag.TEXT)
    if len(spans := wish.spans(Tag.TEXT)) not in (1, 2):
        return wish
    if len(spans) == 1:
        start, end = spans[0]
        cuts = list(_BREAK.finditer(wish.text, start, end)) * (wish.text[start] not in QUOTES)
        if len(cuts) != 1:
            return wish
        spans = [Span(start, cuts[0].start()), Span(cuts[0].end(), end)]
    said = [word for word in name_parts(wish.without([Tag.TEXT])) if word in _SIDES[label]]
    others = (part for part in wish.parts if part[0] != Tag.TEXT)
    wish = replace(wish, parts=(*others, *((Tag.TEXT, span) for span in spans)), found={})
    if tuple(said) != _SIDES[label][::-1]:
        return wish
    second = wish.text[slice(*spans[0])]
    return wish.retagged(spans[:1], Tag.PLAIN) + Wish(second, ((Tag.TEXT, Span(0, len(second))),))


def _clauses(text: str, names: Sequence[str]) -> list[tuple[int, set[str]]]:
    """Where each ends, and the names in it. A bare list of names is not cut."""
    name = re.compile(rf"(?<!\w)(?!{_ARTICLE})(?:{'|'.join(map(re.escape, names))})(?!\w)")
    mentions = list(name.finditer(text))
    ends = {one.end() + (text[one.end() : one.end() + 1] in QUOTES) for one in mentions}
    starts = {one.start() - (text[one.start() - 1] in QUOTES) for one in mentions}
    again = {
        one.start() for at, one in enumerate(mentions) if one[0] in (m[0] for m in mentions[:at])
    }
    cuts = [
        cut.start()
        for cut in _BREAK.finditer(text)
        if not (cut.start() in ends and starts & {cut.end(), cut.end() + 1})
        or (cut[0] == "," and cut.end() + 1 in again)
    ]
    return [
        (end, {one[0] for one in mentions if start <= one.start() < end})
        for start, end in pairwise([0, *cuts, len(text) + 1])
    ]


def lies_on(upper: int, lower: int, wish: Wish) -> bool:
    """Whether the words between two offsets put the first thing on top of the second."""
    return _ON_TOP.search(wish.plain, upper, lower) is not None
