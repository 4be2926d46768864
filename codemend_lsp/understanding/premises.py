"""A value that stands in the sentence before its wish: "The limit is 70. Draw a line there"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import Stance, Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.values import Values
from codemend_lsp.understanding.wish import Wish

_SURE = 0.9  # that the two are one wish
# Where a value would stand, unlike "change that colour" or "don't use that colour".
_THAT_COLOUR = re.compile(
    r"^(?!.*(?:n't|\b(?:not|never|dont|than|instead|but)\b)).*"
    r"\b(?:use|in|to|(?:make|give|paint) (?:the|it|them|all)\b[\w ]*) (?:that|this) "
    r"(?:same |exact )?(?:colou?r|shade)\b(?! ?(?:bar|map))"
)


def with_premises(intents: Sequence[Intent]) -> list[Intent]:
    """Only a new mark takes such a place. Before another wish, it tells how things are now."""
    found: list[Intent] = []
    for intent in intents:
        if found and _is_premise(found[-1], intent):
            wish = _its_values(found[-1].wish) + intent.wish
            sureness = intent.sureness * _SURE
            intent = replace(intent, wish=wish, values=Values(wish), sureness=sureness)
            if found[-1].is_wish:
                found.pop()
        elif colour := _colour_told(found, intent):
            intent = intent.worded(colour + intent.wish)
        found.append(intent)
    return found


def _colour_told(before: Sequence[Intent], intent: Intent) -> Wish | None:
    """What "that colour" stands for, if the story just before it has one colour, or one code."""
    if not (before and before[-1].stance == Stance.BACKGROUND and intent.stance == Stance.DO):
        return None
    if not _THAT_COLOUR.search(intent.wish.without([Tag.TEXT])) or intent.values.of("colour"):
        return None
    story = Wish(before[-1].wish.text)
    said = [story.said(one.span) for one in Values(story).of("colour")]
    said = [one for one in said if one.startswith("#")] or said
    return Wish(said[0], ((Tag.VALUE, Span(0, len(said[0]))),)) if len(said) == 1 else None


def _is_premise(before: Intent, intent: Intent) -> bool:
    if intent.stance != Stance.DO or not before.wish.spans(Tag.VALUE) or "@" in intent.label:
        return False
    function = catalog().function(intent.function)
    is_mark = function is not None and function.role == "mark" and intent.manner in ("on", "set")
    is_same = before.stance in (Stance.BACKGROUND, Stance.DO) and before.label == intent.label
    return is_mark and is_same and _has_place(before) and not _has_place(intent)


def _has_place(intent: Intent) -> bool:
    values = intent.values
    return bool(values.marked("number") or intent.wish.spans(Tag.CONDITION, Tag.SERIES, Tag.PANEL))


def _its_values(wish: Wish) -> Wish:
    """From the word before the first, which may be "from" or "between"."""
    spans = wish.spans(Tag.VALUE)
    start = wish.text.rfind(" ", 0, max(0, spans[0].start - 1)) + 1
    marked = Span(spans[0].start - start, spans[-1].end - start)
    return Wish(wish.text[start : spans[-1].end], ((Tag.VALUE, marked),), wish.names)
