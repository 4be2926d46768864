"""A second wish amid a part that the model did not cut, as its words' own vectors show."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import islice

from codemend_lsp.catalog.cookbook import (
    element_of,
    function_of,
    is_element,
    is_new_plot,
    is_planned,
)
from codemend_lsp.ranking.labels import Reference, Stance, Tag
from codemend_lsp.ranking.parts import Part, Rift
from codemend_lsp.understanding.intent import Aside, Intent
from codemend_lsp.understanding.references import AIMS, COMPARED

_SURE, _LIKELY, _RIVAL = 0.9, 0.7, 0.1
_UNLIKE, _APART = 0.72, 0.55  # cosines of two sides; below the last, even a sure reading hides one


def with_asides(intent: Intent, part: Part, context: Set[str]) -> Intent:
    if (rift := part.rift) is None or not rift.text == part.text == intent.wish.text:
        return intent
    return replace(intent, asides=partial(_asides, intent, rift, context))


def _asides(intent: Intent, rift: Rift, context: Set[str]) -> tuple[Aside, ...]:
    if intent.stance == Stance.BACKGROUND:
        return _removal(intent, rift, context)
    if intent.stance != Stance.DO or not _may_hide(intent, rift):
        return ()
    sides = rift.sides()
    rankings = [intent.actions.ranker.score(side.vector, context) for side in sides]
    kept, other = sorted((0, 1), key=lambda side: -rankings[side].of_label(intent.label))
    side, (label, belief) = sides[other], next(rankings[other].labels())
    element, own = element_of(label), element_of(intent.label)
    is_kin = is_element(label) and function_of(label) == intent.function
    is_sure = belief > (_LIKELY if is_kin else _SURE) and side.stances[Stance.DO] > _SURE
    # Recipes overlap, and a wish's opening words, which name its subject, fit many of them.
    is_apart = is_element(label) or (other == 1 and rift.likeness < _UNLIKE)
    is_second = element != own and element_of(next(rankings[kept].labels())[0]) == own
    is_aside = is_sure and is_apart and is_second and _asks(label, side, intent)
    return (Aside(side.text, element),) if is_aside else ()


def _may_hide(intent: Intent, rift: Rift) -> bool:
    rival = next(islice(intent.actions.labels(), 1, None))[1]
    is_torn = rival > _RIVAL or rift.likeness < _APART
    return is_torn and _restyles(intent.label)


def _restyles(label: str) -> bool:
    return not (is_planned(label) or is_new_plot(element_of(label)))


def _asks(label: str, side: Part, intent: Intent) -> bool:
    """Unlike words that only name the thing, or the property, which the other side changes."""
    if COMPARED.match(side.text):  # "instead of …" tells how things are now
        return False
    tags = {tag for tag, _ in side.words}
    manners = {"more", "less", "on", "off", *intent.actions.ranker.manners_of(label)} - {"set"}
    is_taken = label.endswith("color") and intent.label.endswith("color")  # "outlined in black"
    is_said = next(iter(side.manners)) in manners or (Tag.VALUE in tags and not is_taken)
    is_name = is_element(label) and not ("@" in label and is_said)
    return _restyles(label) and not is_name and not tags.isdisjoint((Tag.PLAIN, Tag.VALUE))


def _removal(story: Intent, rift: Rift, context: Set[str]) -> tuple[Aside, ...]:
    """A reason may end in what follows from it: "…, so we don't need the title"."""
    if story.belief < _SURE or story.label not in context:
        return ()
    if (ending := rift.sides()[1]).manners.get("off", 0) < _LIKELY:
        return ()
    alone = story.actions.ranker.read(ending.text)[-1]
    return (Aside(ending.text, story.label),) * (alone.stances[Stance.DO] > _SURE)


def as_two(part: Part, sides: Sequence[Part]) -> tuple[Part, Part]:
    """The side that names a target comes first, and the other goes on from it."""
    first, second = sorted(sides, key=lambda one: all(t not in AIMS for t, _ in one.words))
    return replace(first, reference=part.reference), replace(second, reference=Reference.LAST)
