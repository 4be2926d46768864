"""Specifications as people give them: in lists ("89 mm wide, 600 dpi"), and as readers' needs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.cookbook import element_of
from codemend_lsp.ranking.labels import UNRELATED, Stance
from codemend_lsp.ranking.parts import Part
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.understanding.intent import Intent

_BETWEEN = re.compile(r"[,;]\s+(?![^()]*\))|(?<=[a-z)])\.\s+|\s(?=with |at \d+ ?dpi)")
_SPECIFIES = re.compile(
    r"\d ?(?:mm|cm|in|inch(?:es)?|px|pixels?|pts?|points?|dpi)\b|(?<![\w.])(?:pdf|svg|eps|tiff?)\b",
    re.IGNORECASE,
)
_VAGUE, _SURE, _CERTAIN = 0.5, 0.7, 0.9
_NEEDS = ("colourblind-style", "safe-in-grey")
_SERVES_A_NEED = re.compile("colou?r|palette|cmap|style|marker|hatch")


def itemised(ranker: Ranker, parts: Iterable[Part], names: frozenset[str]) -> Iterator[Part]:
    """Such items have no verb, so the model may take several for one wish, and drop all but one."""
    for part in parts:
        heading, _, rest = part.text.partition(": ")
        is_listed = (
            _SPECIFIES.search(rest) and rest[:1].isdigit() and not _SPECIFIES.search(heading)
        )
        if is_listed and ranker.rank(part.text, frozenset()).of_label(UNRELATED) > _VAGUE / 2:
            yield from itemised(ranker, ranker.read(rest, names), names)  # the heading misleads
            continue
        items = _BETWEEN.split(part.text) if "'" not in part.text and '"' not in part.text else []
        count = sum(bool(_SPECIFIES.search(item)) for item in items)
        is_pair = len(items) == 2 and items[1].startswith("at ") and _stands(ranker, items[0])
        if count + is_pair < 2:
            yield part
            continue
        is_headed = not _SPECIFIES.search(items[0]) and _reading(ranker, items[0])[1] < _VAGUE
        for item in items[is_headed:]:  # "for my thesis" asks for nothing
            yield from ranker.read(item, names)


def _reading(ranker: Ranker, text: str) -> tuple[str, float]:
    """The likeliest label, and the belief in it. With no script, functions share a keyword's."""
    (label, belief), *others = islice(ranker.rank(text, frozenset()).labels(), 20)
    keyword = label.rpartition("@")[2]
    return label, belief + sum(share for other, share in others if other.endswith(f"@{keyword}"))


def _stands(ranker: Ranker, text: str) -> bool:
    """Whether it is a wish of its own, and no part of one for a resolution."""
    label, belief = _reading(ranker, text)
    is_output = element_of(label).startswith(("plt.savefig", "plt.figure"))
    return belief > _SURE and not is_output and not label.endswith("@dpi")


def with_needs(intents: list[Intent]) -> list[Intent]:
    """ "The examiner is colour blind" is a wish, unless another says what to do about it."""
    needs = [one for one in intents if one.label in _NEEDS and one.belief > _CERTAIN]
    said = (one.label for one in intents if one.stance != Stance.BACKGROUND)
    if not needs or any(_SERVES_A_NEED.search(element_of(label)) for label in said):
        return intents
    return [replace(one, stance=Stance.DO) if one in needs[:1] else one for one in intents]
