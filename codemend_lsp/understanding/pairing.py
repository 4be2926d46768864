"""A list of series with a list of looks: "A and B in red and blue" is a wish for each."""

from __future__ import annotations

import re
from collections.abc import Collection

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import words
from codemend_lsp.understanding.readers import stated
from codemend_lsp.understanding.wish import QUOTES, Wish

LISTED = re.compile(r",? (?:and|&) (?:the )?|, ")
_NEXT_NAME = re.compile(r"(?:,? and|,) (\w+) (?:(?:to|as|->) )?(?=\S)")
_KINDS = ("colour", "linestyle", "marker", "hatch", "number")


def paired(wish: Wish) -> list[Wish]:
    """Empty unless there are as many values, all of one kind, as there are series."""
    names, values = (_items(wish, tag) for tag in (Tag.SERIES, Tag.VALUE))
    if len(names) < 2 or len(names) != len(values):
        return []
    if not any(all(stated(kind, _pair("", value)) for value in values) for kind in _KINDS):
        return []
    return [_pair(name, value) for name, value in zip(names, values, strict=True)]


def renamings(wish: Wish, names: Collection[str]) -> list[Wish]:
    """A wish for each new name, even where one runs on over the next old one."""
    texts = wish.spans(Tag.TEXT)
    starts = [0, *(span.end for span in texts)]
    before = (wish.plain[start : span.start] for start, span in zip(starts, texts, strict=False))
    places = [next((w for w in gap.split() if w in words()["ordinals"]), "") for gap in before]
    if texts[1:] and all(places):  # "the first is A and the second B"
        pairs = zip(places, texts, strict=True)
        return [_pair(place, wish.text[slice(*span)], Tag.TEXT) for place, span in pairs]
    if texts[1:] and [tag for tag, _ in wish.parts] == [Tag.SERIES, Tag.TEXT] * len(texts):
        said = [wish.text[slice(*span)] for _, span in wish.parts]
        return [_pair(a, b, Tag.TEXT) for a, b in zip(said[::2], said[1::2], strict=True)]
    if not texts or [tag for tag, _ in wish.parts] != [Tag.SERIES, *[Tag.TEXT] * len(texts)]:
        return []
    old, new = wish.text[slice(*wish.parts[0][1])], wish.text[texts[0].start : texts[-1].end]
    cuts = [
        cut for cut in _NEXT_NAME.finditer(new) if cut[1] in names or cut[1].lower() in wish.names
    ]
    if not cuts or new[0] in QUOTES:
        return []
    olds, starts = [old, *(cut[1] for cut in cuts)], [0, *(cut.end() for cut in cuts)]
    ends = [*(cut.start() for cut in cuts), len(new)]
    spans = zip(olds, starts, ends, strict=True)
    return [_pair(name, new[start:end], Tag.TEXT) for name, start, end in spans]


def _items(wish: Wish, tag: Tag) -> list[str]:
    return [item for span in wish.spans(tag) for item in LISTED.split(wish.said(span))]


def _pair(name: str, value: str, tag: Tag = Tag.VALUE) -> Wish:
    text = f"{name} {value}"
    parts = (Tag.SERIES, Span(0, len(name))), (tag, Span(len(name) + 1, len(text)))
    return Wish(text, parts)
