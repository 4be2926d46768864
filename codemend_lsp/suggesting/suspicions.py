"""Whether a request may be about a mistake in the script. The checks are loaded only if so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from codemend_lsp.errors import Refusal
from codemend_lsp.ranking.labels import Stance
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.symptoms import beliefs_of, mending_labels
from codemend_lsp.understanding.intent import Intent

_FAINT = 0.02
_LONGEST = 15_000  # characters; a longer script is checked only where a planner is asked to
_WORTH_SHOWING = 0.3


def with_repair(
    query: Query, intents: Sequence[Intent], rows: Iterator[Suggestion]
) -> Iterator[Suggestion]:
    """A question often tells one fault in several ways, each of which reads as a wish of its own.

    Where the script has a mistake that explains it, the repair joins the rows for those wishes.
    """
    repair = _repair(query, intents)
    if repair is None or repair.score < _WORTH_SHOWING:
        return rows
    with suppress(Unfit):
        if (first := next(rows, None)) and first.score > repair.score:
            return chain([first, repair], rows)
        return chain([repair], [first] if first else [], rows)
    return iter([repair])


def _repair(query: Query, intents: Sequence[Intent]) -> Suggestion | None:
    beliefs = {label: belief for label, belief in beliefs_of(intents).items() if belief > _FAINT}
    further = (one for one in intents if one.stance == Stance.DO and not one.values.is_empty)
    if not beliefs or len(query.script.text) > _LONGEST:
        return None
    if any(next(one.actions.labels())[0] not in mending_labels() for one in further):
        return None  # a repair alone would leave that wish undone
    from codemend_lsp.suggesting.mending import best_for

    with suppress(Refusal):
        return best_for(query, beliefs)
    return None
