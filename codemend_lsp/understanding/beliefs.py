"""Moves the model's belief between labels, where the script or a stated value tells them apart."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from codemend_lsp.understanding.intent import Intent

_LEFT = 0.02  # of each label's belief


def believing(intent: Intent, beliefs: np.ndarray) -> Intent:
    return replace(intent, actions=replace(intent.actions, probabilities=beliefs))


def moved(intent: Intent, moves: Mapping[str, str], share: float = 1 - _LEFT) -> Intent:
    """With that share of the belief in some labels given to others."""
    index, before = intent.actions.ranker.index, intent.actions.probabilities
    beliefs = before.copy()
    for old, new in moves.items():
        if old in index and new in index:
            beliefs[index[old]] -= share * before[index[old]]
            beliefs[index[new]] += share * before[index[old]]
    return believing(intent, beliefs)


def pooled_in(intent: Intent, labels: Iterable[str], label: str, gain: float = 1) -> Intent:
    """With the belief in all `labels` given to one, whose odds then rise by `gain`."""
    index, beliefs = intent.actions.ranker.index, intent.actions.probabilities.copy()
    places = [index[one] for one in {*labels, label} if one in index]
    total = beliefs[places].sum()
    beliefs[places] *= _LEFT
    beliefs[index[label]] = total * gain
    return believing(intent, beliefs / beliefs.sum())
