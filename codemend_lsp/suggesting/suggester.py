"""Ranked edits for a request."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from codemend_lsp.errors import Refusal
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.unfit import AlreadySo
from codemend_lsp.suggesting.combining import Combiner
from codemend_lsp.suggesting.layers import layer
from codemend_lsp.suggesting.next_steps import next_steps
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion, distinct
from codemend_lsp.suggesting.single import for_wish
from codemend_lsp.understanding.clauses import clauses, sentences

__all__ = ["Query", "Suggester"]

LONGEST_REQUEST = 2000  # characters
MOST_WISHES = 20
_ONE_WISH = 0.65  # two wishes read as one share the score, so neither gets this much
_SURE = 0.4  # if each part scores this much, they are separate wishes


class Suggester:
    """Both methods are lazy: an edit is built only when it is asked for."""

    def __init__(self, ranker: Ranker) -> None:
        self._ranker = ranker

    def suggest(self, query: Query) -> Iterator[Suggestion]:
        _check_length(query.request)
        if not query.request.strip():
            return iter(distinct(next_steps(self._ranker, query)))
        return iter(distinct(self._for_request(query, self._clauses(query))))

    def within(self, query: Query, element: str) -> Iterator[Suggestion]:
        _check_length(query.request)
        return iter(distinct(layer(self._ranker, query, element)))

    def is_done(self, query: Query) -> bool:
        """Whether there is no suggestion because the script does what is asked."""
        for clause in self._clauses(query):
            try:
                next(for_wish(self._ranker, query, clause), None)
            except AlreadySo:
                return True
        return False

    def _clauses(self, query: Query) -> list[str]:
        found = [
            clause
            for sentence in sentences(query.request)
            for clause in clauses(sentence, self._ranker.read(sentence, query.names).words)
        ]
        if len(found) > MOST_WISHES:
            raise Refusal(f"The request holds {len(found)} wishes; the limit is {MOST_WISHES}.")
        return found

    def _for_request(self, query: Query, wishes: list[str]) -> Iterator[Suggestion]:
        if not wishes:
            return
        combiner = Combiner(self._ranker, query)
        whole = self._single(query, " ".join(query.request.split()) if wishes[1:] else wishes[0])
        best = next(whole, None)
        if len(wishes) == 1 and not (best and combiner.may_hide_a_wish(wishes[0], best)):
            yield from chain([best] if best else [], whole)
            return
        combined = combiner.combinations(wishes)
        first = list(islice(combined, 1))
        if not first and self.is_done(query):
            return
        first += [best] if best else []
        # The model may have cut one wish in two.
        if len(first) == 2 and len(wishes) > 1 and "\n" not in query.request.strip():
            is_one = first[1].score > _ONE_WISH and first[0].score < _SURE and not first[1].unused
            first = first[::-1] if is_one else first
        yield from chain(first, combined)
        for wish in wishes if len(wishes) > 1 else ():
            yield from islice(self._single(query, wish), 2)
        yield from whole

    def _single(self, query: Query, wish: str) -> Iterator[Suggestion]:
        with suppress(AlreadySo):
            yield from for_wish(self._ranker, query, wish)


def _check_length(request: str) -> None:
    if len(request) > LONGEST_REQUEST:
        raise Refusal(
            f"The request has {len(request):,} characters; the limit is {LONGEST_REQUEST:,}."
        )
