"""Whether a request may be about a mistake in the script. The checks are loaded only if so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from codemend_lsp.catalog.cookbook import element_of
from codemend_lsp.errors import Refusal
from codemend_lsp.ranking.labels import Stance
from codemend_lsp.rewriting.change import composed
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.suggesting.carrying import after
from codemend_lsp.suggesting.describing import one_line
from codemend_lsp.suggesting.one_wish import for_wish
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.stated_names import with_stated_names
from codemend_lsp.suggesting.symptoms import (
    beliefs_of,
    is_story,
    mending_labels,
    tells_of_trouble,
    wished,
)
from codemend_lsp.understanding.intent import Intent

_FAINT = 0.02
_LONGEST = 15_000  # characters; a longer script is checked only where a planner is asked to
_WORTH_SHOWING, _EXPLAINS = 0.3, 0.8
_FOR_A_WISH = 0.6  # the most for a repair that only a wish points at, and no complaint
# The least for a further wish to count, with and without a value. Much of a story only describes.
_LEAST, _LEAST_IN_STORY = (0.3, 0.7), (0.6, 0.95)
_LEAVES_OUT = 0.6
_EVEN, _CONFIDENT = 0.5, 0.7


def with_repair(
    query: Query, intents: Sequence[Intent], rows: Iterator[Suggestion]
) -> Iterator[Suggestion]:
    """A question often tells one fault in several ways, each of which reads as a wish of its own.

    Where the script has a mistake that explains it, the repair joins the rows for those wishes.
    """
    first, is_so = None, False
    try:
        first = next(rows, None)
    except Unfit as reason:
        is_so = isinstance(reason, AlreadySo)
    first = first and with_stated_names(query, intents, first)
    rows = chain([first] if first else [], rows)
    repair = _repair(query, intents, is_so, _doubt(intents) if first else 1)
    repair = repair and with_stated_names(query, intents, repair)
    whole = repair and _with_wishes(query, intents, repair)
    if not whole or whole.score < _WORTH_SHOWING:
        return rows
    if whole is repair and first and whole.score >= _EXPLAINS:
        whole = replace(whole, score=max(whole.score, first.score))
    # What a story tells of and the script has is worth more than a guess at its closing question.
    is_guess = first and first.score < _CONFIDENT and whole.score > _EVEN and is_story(intents)
    if first and first.score > whole.score and not is_guess:
        return chain([next(rows), whole], rows)
    return chain([whole], rows)


def _doubt(intents: Sequence[Intent]) -> float:
    """A complaint that the model is sure of is not about some other mistake in the script."""
    beliefs = (intent.belief for intent in intents if intent.stance == Stance.COMPLAIN)
    return min(1, (1 - min(beliefs, default=0)) / (1 - _CONFIDENT))


def _repair(
    query: Query, intents: Sequence[Intent], is_so: bool, doubt: float
) -> Suggestion | None:
    """Who asks for what the script says already has not seen it take effect."""
    beliefs = {label: belief for label, belief in beliefs_of(intents).items() if belief > _FAINT}
    is_trouble = tells_of_trouble(intents)
    is_hinted = is_trouble or is_so or not mending_labels().isdisjoint(beliefs)
    if not is_hinted or len(query.script.text) > _LONGEST:
        return None
    from codemend_lsp.suggesting.mending import best_for

    found: list[Suggestion] = []
    with suppress(Refusal):
        found += filter(None, [best_for(query, beliefs, doubt * is_trouble)])
        if (is_trouble or is_so) and (other := best_for(query, wished(intents), 0)):
            found.append(replace(other, score=min(other.score, _FOR_A_WISH)))
    return max(found, key=lambda row: row.score, default=None)


def _with_wishes(query: Query, intents: Sequence[Intent], repair: Suggestion) -> Suggestion:
    """What the repair leaves to be wished for is written on the repaired script."""
    row, (stated, unstated) = repair, _LEAST_IN_STORY if is_story(intents) else _LEAST
    for intent in intents:
        if intent.stance != Stance.DO or intent.label in mending_labels():
            continue
        if is_story(intents) and element_of(intent.label) == repair.element:
            continue  # it tells what the repaired call is for
        if intent.is_bare and intent.is_plain_plot:
            continue  # a plot's name alone tells what to repair with, and asks for no second plot
        edited, answer = query.after(row.changes), None
        try:
            moved = after(intent, row.changes, edited)
            answer = next(
                for_wish(intent.actions.ranker, edited, moved, set(), only_likely=True), None
            )
        except AlreadySo:
            continue
        except Unfit:
            pass
        if answer and answer.score >= (unstated if intent.values.is_empty else stated):
            row = replace(
                row,
                title=f"{answer.title}; {row.title[0].lower()}{row.title[1:]}",
                code=one_line(row.code, answer.code),
                score=row.score * answer.score,
                changes=composed(query.script.text, row.changes, answer.changes),
                unread=(*row.unread, *answer.unread),
            )
        elif not intent.values.is_empty and intent.belief > unstated:
            unread = (*row.unread, intent.quotation)
            row = replace(row, score=row.score * _LEAVES_OUT, unread=unread)
    return row
