"""A vector for each English word, by which "wage" is near "salary". The table stays on disk."""

from __future__ import annotations

from bisect import bisect_left
from functools import cache, lru_cache

import numpy as np

from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.chart_tagger import MEANINGS, check

ROW = np.dtype([("word", "S20"), ("vector", "i1", 192)])  # sorted by word
ADDITIVE = "<additive>"  # no word: the direction from rates and levels to amounts that add up


@cache
def _table() -> np.ndarray:
    check(artefacts.shipped_folder(), MEANINGS)
    return np.load(artefacts.shipped_folder() / MEANINGS, mmap_mode="r").view(np.ndarray)


@lru_cache(maxsize=4096)
def vector_of(word: str) -> np.ndarray | None:
    """Of length one."""
    words, key = _table()["word"], word.encode(errors="replace")
    place = bisect_left(words, key)
    if place == len(words) or words[place] != key:
        return None
    vector = _table()["vector"][place].astype(np.float32)
    return vector / np.linalg.norm(vector)


@lru_cache(maxsize=4096)
def meaning_of(words: tuple[str, ...]) -> np.ndarray:
    """Of length one, or zero where no word is known."""
    found = [vector_of(word) for word in words]
    total = sum((v for v in found if v is not None), np.zeros(ROW["vector"].shape, np.float32))
    return total / (np.linalg.norm(total) or 1)
