"""A request's labels, taken as signs of a mistake in the script."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import islice

from codemend_lsp.catalog.cookbook import recipes
from codemend_lsp.ranking.labels import Stance
from codemend_lsp.understanding.intent import Intent

ANY, ERROR, WARNING = "mend", "mend-error", "mend-warning"
_WEIGHED, _LIKELY = 12, 0.3
_WEIGHTS = {Stance.DO: 1, Stance.COMPLAIN: 1, Stance.BACKGROUND: 0.3, Stance.ASK: 0.3}


@cache
def mending_labels() -> frozenset[str]:
    return frozenset(name for name, recipe in recipes().items() if recipe.planner == "mend")


def beliefs_of(intents: Sequence[Intent]) -> dict[str, float]:
    """In each label as a symptom, strongest first. Any label is one where the user complains."""
    beliefs: dict[str, float] = {}
    for intent in intents:
        for label, belief in islice(intent.actions.labels(), _WEIGHED):
            if label in mending_labels() or intent.stance == Stance.COMPLAIN:
                weighed = belief * _WEIGHTS.get(intent.stance, 0)
                beliefs[label] = max(weighed, beliefs.get(label, 0))
    return dict(sorted(beliefs.items(), key=lambda pair: -pair[1]))


def asks_to_mend(intents: Sequence[Intent]) -> bool:
    beliefs = beliefs_of(intents)
    return sum(beliefs.get(label, 0) for label in (ANY, ERROR, WARNING)) > _LIKELY
