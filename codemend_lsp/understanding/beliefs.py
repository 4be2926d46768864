"""The model's belief in labels that a stated value shows to be one and the same wish."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from codemend_lsp.ranking.ranker import Ranking

_LEFT = 0.02  # of each label's belief


def pooled_in(actions: Ranking, labels: Iterable[str], label: str, gain: float = 1) -> Ranking:
    """With the belief in all `labels` given to one, whose odds then rise by `gain`."""
    index, beliefs = actions.ranker.index, actions.probabilities.copy()
    places = [index[one] for one in {*labels, label} if one in index]
    total = beliefs[places].sum()
    beliefs[places] *= _LEFT
    beliefs[index[label]] = total * gain
    return replace(actions, probabilities=beliefs / beliefs.sum())
