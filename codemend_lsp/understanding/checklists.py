"""Requirements that the model's first reading passes over: a trailing measure, a reader's need."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.cookbook import element_of
from codemend_lsp.ranking.labels import Stance
from codemend_lsp.ranking.parts import Part, quoted
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.understanding.intent import Intent

_BEFORE_MEASURE = re.compile(r"\s(?=(?:at|with) \d[\d.]* ?(?:dpi|pt)\b)", re.IGNORECASE)
_SURE, _CERTAIN = 0.5, 0.9
_TAKE_A_RESOLUTION = ("plt.savefig", "plt.figure", "plt.subplots")
_NEEDS = ("colourblind-style", "safe-in-grey")
_SERVES_A_NEED = re.compile("colou?r|palette|cmap|style|marker|hatch")


def itemised(ranker: Ranker, parts: Iterable[Part], names: frozenset[str]) -> Iterator[Part]:
    """A trailing measure drowns out what precedes it, so the model is asked about that alone."""
    for part in parts:
        halves = [] if quoted(part.text) else _BEFORE_MEASURE.split(part.text, maxsplit=1)
        if len(halves) == 2 and _are_two(ranker, *halves):
            yield from (own for half in halves for own in ranker.read(half, names))
        else:
            yield part


def _reading(ranker: Ranker, text: str) -> tuple[str, float]:
    """The likeliest label, and the belief in it. With no script, functions share a keyword's."""
    (label, belief), *others = islice(ranker.rank(text, frozenset()).labels(), 20)
    keyword = label.rpartition("@")[2]
    return label, belief + sum(share for other, share in others if other.endswith(f"@{keyword}"))


def _are_two(ranker: Ranker, head: str, measure: str) -> bool:
    (label, belief), (other, _) = _reading(ranker, head), _reading(ranker, measure)
    if other.endswith("@dpi"):
        return belief > _SURE and label not in _TAKE_A_RESOLUTION and not label.endswith("@dpi")
    return belief > _SURE and element_of(label).endswith("@figsize")


def with_needs(intents: list[Intent]) -> list[Intent]:
    """ "The examiner is colour blind" is a wish, unless another says what to do about it."""
    needs = [one for one in intents if one.label in _NEEDS and one.belief > _CERTAIN]
    said = (one.label for one in intents if one.stance != Stance.BACKGROUND)
    if not needs or any(_SERVES_A_NEED.search(element_of(label)) for label in said):
        return intents
    return [replace(one, stance=Stance.DO) if one in needs[:1] else one for one in intents]
