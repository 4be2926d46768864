"""Several wishes as one edit: each is answered on the script that the ones before it leave."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from codemend_lsp.catalog.cookbook import function_of, is_new_plot
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import Change, composed, moved_offset
from codemend_lsp.rewriting.unfit import AlreadySo
from codemend_lsp.suggesting.describing import one_line
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion, distinct
from codemend_lsp.suggesting.single import for_wish
from codemend_lsp.understanding.clauses import possible_cuts, wish_of
from codemend_lsp.understanding.lexicon import is_command
from codemend_lsp.understanding.wish import Wish

_LEAST_SCORE = 0.1  # a clause with no better answer is commentary
_SURE = 0.65
_SURE_OF_HALF = 0.4
_DATA = (Tag.X, Tag.Y, Tag.GROUP)
_STATING = (Tag.VALUE, Tag.TEXT, Tag.SERIES, Tag.PANEL, *_DATA)
_GIVES_AXIS = re.compile(r"\b(as|for|on|is) (the )?[xy]\b(?!.?(axis )?(label|tick|lim))")


class Part(NamedTuple):
    clause: str
    asked: Query  # on the script before this part
    answer: Suggestion


class Combiner:
    def __init__(self, ranker: Ranker, query: Query) -> None:
        self._ranker, self._query = ranker, query

    def combinations(self, clauses: Sequence[str]) -> Iterator[Suggestion]:
        """The best answer to every clause; then the next best to the one that is least sure."""
        if parts := self._parts(clauses, doubted=None):
            yield self._joined(parts)
            doubted = min(parts, key=lambda part: part.answer.score).clause
            if other := self._parts(clauses, doubted):
                yield self._joined(other)

    def may_hide_a_wish(self, clause: str, answer: Suggestion | None) -> bool:
        """Whether to look for a second wish in a clause that the model left whole."""
        wish = self._wish(clause)
        if answer and answer.adjectives:
            return True
        is_doubtful = answer is None or answer.unused > 0 or answer.score < _SURE
        is_plot = answer is not None and is_new_plot(answer.element)
        return bool((is_doubtful or is_plot or wish.spans(*_DATA)) and possible_cuts(wish))

    def _parts(self, clauses: Sequence[str], doubted: str | None) -> list[Part]:
        parts: list[Part] = []
        waiting = list(clauses)
        while waiting:
            clause = waiting.pop(0)
            query = self._after(parts[-1]) if parts else self._query
            answer = self._answer(query, clause, doubted)
            if parts and (restated := self._restated(parts[-1], clause, answer)) is not None:
                if better := self._answer(parts[-1].asked, restated, doubted):
                    parts[-1] = Part(restated, parts[-1].asked, better)
            elif self.may_hide_a_wish(clause, answer) and (cut := self._cut(query, clause, answer)):
                parts += self._qualified(cut[0])
                waiting.insert(0, cut[1])
            elif answer and not self._is_stray_plot(parts, clause, answer):
                parts += self._qualified(Part(clause, query, answer))
        return parts

    def _qualified(self, part: Part) -> list[Part]:
        """In "a filled density plot", each adjective is a wish about the call just made."""
        parts, subject = [part], function_of(part.answer.element)
        for adjective in part.answer.adjectives:
            query = self._after(parts[-1])
            answer = self._answer(query, adjective, None)
            if answer and answer.score > _SURE_OF_HALF and answer.element.startswith(f"{subject}@"):
                parts.append(Part(adjective, query, answer))
        return parts

    def _is_stray_plot(self, parts: Sequence[Part], clause: str, answer: Suggestion) -> bool:
        """A remark about the plot just made can sound like a wish for another."""
        is_second = is_new_plot(answer.element) and any(
            is_new_plot(p.answer.element) for p in parts
        )
        return is_second and answer.score < _SURE and not self._wish(clause).spans(*_DATA)

    def _restated(self, last: Part, clause: str, answer: Suggestion | None) -> str | None:
        """The one wish that this clause and the one before make, if they do."""
        wish, element = self._wish(clause), last.answer.element
        if is_new_plot(element) and _GIVES_AXIS.search(wish.plain) and wish.spans(*_DATA):
            is_sure = answer and answer.score > _SURE and not answer.element.endswith(("@x", "@y"))
            return None if is_sure else f"{last.clause.rstrip('.')}, {clause}"
        if answer and answer.element == element and "@" in element:
            # A complaint and its remedy: the clause that states something stands.
            if not wish.spans(*_STATING):
                return last.clause
            return None if self._wish(last.clause).spans(*_STATING) else clause
        return None

    def _cut(self, query: Query, clause: str, whole: Suggestion | None) -> tuple[Part, str] | None:
        """At "with", "and" or a comma, if both sides are answered better than the whole."""
        for head, tail in possible_cuts(self._wish(clause)):
            first = self._answer(query, head, None)
            least = _LEAST_SCORE if first and is_new_plot(first.element) else _SURE_OF_HALF
            if first is None or first.score < least or not _falls_short(whole, first, tail):
                continue
            part = Part(head, query, first)
            second = self._answer(self._after(part), tail, None)
            is_other = (
                second and second.element != first.element and not is_new_plot(second.element)
            )
            is_fuller = second and not (whole and first.unused + second.unused > whole.unused)
            if second and is_other and is_fuller and second.score >= _SURE_OF_HALF:
                return part, tail
        return None

    def _answer(self, query: Query, clause: str, doubted: str | None) -> Suggestion | None:
        try:
            answers = distinct(for_wish(self._ranker, query, clause))
            found = list(islice(answers, 1 + (clause == doubted)))
        except AlreadySo:
            return None
        return found[-1] if found and found[0].score > _LEAST_SCORE else None

    def _wish(self, clause: str) -> Wish:
        return wish_of(clause, self._ranker.read(clause, self._query.names).words)

    def _after(self, part: Part) -> Query:
        edited = part.asked.after(part.answer.changes)
        own = edited.cursor if self._query.cursor is not None else None
        cursor = _changed_call(edited, part.answer.changes, own)
        return replace(edited, cursor=cursor, subject=function_of(part.answer.element))

    def _joined(self, parts: Sequence[Part]) -> Suggestion:
        first, *others = answers = [part.answer for part in parts]
        if not others:
            return first
        changes = first.changes
        for answer in others:
            changes = composed(self._query.script.text, changes, answer.changes)
        titles = list(dict.fromkeys(answer.title for answer in answers))
        return replace(
            first,
            kind="recipe",
            title="; ".join([titles[0], *(title[0].lower() + title[1:] for title in titles[1:])]),
            code=one_line(*(answer.code for answer in answers)),
            score=min(answer.score for answer in answers),
            changes=changes,
            current=None,
            unused=sum(answer.unused for answer in answers),
        )


def _falls_short(whole: Suggestion | None, head: Suggestion, tail: str) -> bool:
    """Whether the answer to a whole clause misses some of it."""
    if whole is None or whole.unused > head.unused or whole.score < _SURE_OF_HALF:
        return True
    if is_new_plot(head.element) and is_command(tail) and whole.element == head.element:
        return True
    if is_new_plot(head.element):
        return (
            whole.changes == head.changes or not is_new_plot(whole.element) or whole.score < _SURE
        )
    return whole.score < _SURE <= head.score


def _changed_call(edited: Query, changes: Sequence[Change], cursor: int | None) -> int | None:
    """If a wish changed one call, the next one is probably about that call too."""
    own = [change for change in changes if "import " not in change.text]
    if len(own) != 1:
        return cursor
    call = edited.script.call_at(moved_offset(own[0].start, changes) + len(own[0].text.rstrip()))
    return call.span.start if call else cursor
