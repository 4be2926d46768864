"""A list of series with a list of looks: "A and B in red and blue" is a wish for each."""

from __future__ import annotations

import re

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.readers import stated
from codemend_lsp.understanding.wish import Wish

LISTED = re.compile(r",? (?:and|&) (?:the )?|, ")
_KINDS = ("colour", "linestyle", "marker", "hatch", "number")


def paired(wish: Wish) -> list[Wish]:
    """Empty unless there are as many values, all of one kind, as there are series."""
    names, values = (_items(wish, tag) for tag in (Tag.SERIES, Tag.VALUE))
    if len(names) < 2 or len(names) != len(values):
        return []
    if not any(all(stated(kind, _pair("", value)) for value in values) for kind in _KINDS):
        return []
    return [_pair(name, value) for name, value in zip(names, values, strict=True)]


def _items(wish: Wish, tag: Tag) -> list[str]:
    return [item for span in wish.spans(tag) for item in LISTED.split(wish.said(span))]


def _pair(name: str, value: str) -> Wish:
    text = f"{name} {value}"
    parts = (Tag.SERIES, Span(0, len(name))), (Tag.VALUE, Span(len(name) + 1, len(text)))
    return Wish(text, parts)
