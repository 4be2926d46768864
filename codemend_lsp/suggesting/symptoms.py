"""A request's labels, taken as signs of a mistake in the script."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise, starmap

from codemend_lsp.catalog.cookbook import element_of, recipes
from codemend_lsp.ranking.labels import Stance
from codemend_lsp.understanding.intent import Intent

ANY, ERROR, WARNING = "mend", "mend-error", "mend-warning"
_WEIGHED, _LIKELY = 12, 0.3
_WEIGHTS = {Stance.DO: 1, Stance.COMPLAIN: 1, Stance.BACKGROUND: 0.6, Stance.ASK: 0.3}
_STORY = 8  # words of background
_SURELY_ABOUT = 0.9


@cache
def mending_labels() -> frozenset[str]:
    return frozenset(name for name, recipe in recipes().items() if recipe.planner == "mend")


def beliefs_of(intents: Sequence[Intent]) -> dict[str, float]:
    """In each label as a symptom, strongest first. Any label is one, except in a wish."""
    beliefs: dict[str, float] = {}
    for intent in intents:
        for label, belief in islice(intent.actions.labels(), _WEIGHED):
            if label in mending_labels() or intent.stance != Stance.DO:
                weighed = belief * _WEIGHTS.get(intent.stance, 0)
                beliefs[label] = max(weighed, beliefs.get(label, 0))
    return dict(sorted(beliefs.items(), key=lambda pair: -pair[1]))


def wished(intents: Sequence[Intent]) -> dict[str, float]:
    return {intent.label: intent.belief for intent in intents if intent.stance == Stance.DO}


def is_story(intents: Sequence[Intent]) -> bool:
    return sum(one.length for one in intents if one.stance == Stance.BACKGROUND) >= _STORY


def tells_of_trouble(intents: Sequence[Intent]) -> bool:
    """People give the background of a wish when something has gone wrong."""
    return is_story(intents) or any(intent.stance == Stance.COMPLAIN for intent in intents)


def asks_to_mend(intents: Sequence[Intent]) -> bool:
    beliefs = beliefs_of(intents)
    return sum(beliefs.get(label, 0) for label in (ANY, ERROR, WARNING)) > _LIKELY


def with_stories(intents: Sequence[Intent]) -> tuple[Intent, ...]:
    """A wish that states nothing may mean the very detail that was just described."""

    def told(story: Intent, wish: Intent) -> Intent:
        is_open = story.stance == Stance.BACKGROUND and wish.is_wish and wish.values.is_empty
        if not is_open or story.belief < _SURELY_ABOUT or story.label == wish.label:
            return wish
        is_detail = "@" in element_of(story.label) and story.function == wish.function
        return replace(wish, told=story.label) if is_detail else wish

    return (*intents[:1], *starmap(told, pairwise(intents)))
