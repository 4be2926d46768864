"""Lists of specifications, as in "89 mm wide, 7 pt Arial, 600 dpi", read one item at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from codemend_lsp.ranking.parts import Part
from codemend_lsp.ranking.ranker import Ranker

_BETWEEN = re.compile(r"[,;]\s+(?![^()]*\))|(?<=[a-z)])\.\s+|\s(?=with |at \d+ ?dpi)")
_SPECIFIES = re.compile(
    r"\d ?(?:mm|cm|in|inch(?:es)?|px|pixels?|pts?|points?|dpi)\b|(?<![\w.])(?:pdf|svg|eps|tiff?)\b",
    re.IGNORECASE,
)
_SURE = 0.7


def itemised(ranker: Ranker, parts: Iterable[Part], names: frozenset[str]) -> Iterator[Part]:
    """Such items have no verb, so the model may take several for one wish, and drop all but one."""
    for part in parts:
        items = _BETWEEN.split(part.text) if "'" not in part.text and '"' not in part.text else []
        if sum(bool(_SPECIFIES.search(item)) for item in items) < 2:
            yield part
            continue
        for item in items:
            _, belief = next(ranker.rank(item, frozenset()).labels())
            if _SPECIFIES.search(item) or belief > _SURE or item != items[0]:  # else its heading
                yield from ranker.read(item, names)
