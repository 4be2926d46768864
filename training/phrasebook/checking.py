"""Finds phrasebook entries that training could not use."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from codemend_lsp.catalog.cookbook import is_element, recipes
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import PLAIN_MANNERS
from training.phrasebook.answers import TRAITS, expand
from training.phrasebook.filling import SLOT_TAGS
from training.phrasebook.reading import SLOT, Intent
from training.phrasebook.whole import WholeRequest


def faults(intents: list[Intent], requests: Sequence[WholeRequest] = ()) -> Iterator[str]:
    parts = (replace(intent, within=one.within) for one in requests for intent, _ in one.parts)
    for intent in [*intents, *parts]:
        for fault in dict.fromkeys(_faults(intent)):
            yield f"{intent.place}: {' '.join(intent.labels)}: {fault}"
    manners = {*PLAIN_MANNERS, *(p.manner for intent in intents for p in intent.phrases)}
    for part in (intent for one in requests for intent, _ in one.parts):
        if (manner := part.phrases[0].manner) not in manners:
            yield f"{part.place}: no phrase has the manner {manner}"
    named = {label for intent in intents for label in intent.labels}
    for name in recipes():
        if not is_element(name) and name not in named:
            yield f"recipe {name} has no phrases"


def _faults(intent: Intent) -> Iterable[str]:
    if not intent.caption or not intent.phrases:
        yield "needs a caption and phrases"
    for label in intent.labels:
        if not any(expand(label)):
            yield f"unknown label {label}"
    for name in intent.within:
        if not (name in TRAITS or catalog().family(name) or catalog().knows(name.split(":")[0])):
            yield f"unknown family {name}"
    for phrase in intent.phrases:
        if phrase.manner not in PLAIN_MANNERS and not _is_literal(phrase.manner):
            yield f"unknown manner {phrase.manner[:30]!r}"
        if {"{", "}"} & set(SLOT.sub("", phrase.text)) and not intent.caption.strip("-"):
            yield "a brace that belongs to no slot"
        for slot in SLOT.finditer(phrase.text):
            if slot[1] not in SLOT_TAGS or (slot[1] in "vtspbecrq" and not slot[2]):
                yield f"unknown slot {slot[0]}"


def _is_literal(source: str) -> bool:
    try:
        ast.literal_eval(source)
    except (ValueError, SyntaxError):
        return False
    return True
