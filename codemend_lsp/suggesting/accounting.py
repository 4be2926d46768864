"""Holds each row against the details that the request states, and looks again for dropped ones."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.understanding.details import Detail, details_of
from codemend_lsp.understanding.intent import Intent

_DROPPING = 0.4  # the most that an edit is worth if it leaves no trace of a detail
_RIVALS = 2
_NEAR = 3000  # characters
_LEAST_SHARE = 0.1  # of the first row's score, for a rival that drops less to pass it


def accounted(
    query: Query, intents: Sequence[Intent], rows_for: Callable[[Query], Iterator[Suggestion]]
) -> Iterator[Suggestion]:
    rows = rows_for(query)
    if (first := next(rows, None)) is None:
        return
    stated = details_of(query.request, intents)
    details = [one for one in stated if not one.shows_in(_around(query, first.changes))]
    leading = [first]
    if dropped := _dropped(query, first, details):
        leading += islice(rows, _RIVALS)
        with suppress(Unfit):
            again = replace(query, apart=tuple(dict.fromkeys(one.clause for one in dropped)))
            leading[1:1] = islice(rows_for(again), _RIVALS)
        for rival in leading[1:]:
            is_fuller = len(_dropped(query, rival, details)) < len(dropped)
            is_whole = set(rival.unread) <= set(first.unread)
            if is_fuller and is_whole and rival.score > _LEAST_SHARE * first.score:
                leading.insert(0, rival)
                break
    for row in chain(leading, rows):
        yield _owning_up(row, [one.clause for one in _dropped(query, row, details)])


def with_asides_done(
    query: Query, intents: Sequence[Intent], rows_for: Callable[[Query], Iterator[Suggestion]]
) -> Iterator[Suggestion]:
    """Where the first row leaves no trace of an aside, its part is answered as two wishes."""
    rows = rows_for(query)
    if (first := next(rows, None)) is None:
        return
    undone = [(one, a) for one in intents for a in one.asides() if not _writes(first, a.element)]
    asides, wished = [a for _, a in undone], [a.quotation for one, a in undone if one.is_wish]
    if wished:
        with suppress(Unfit):
            again = replace(query, apart=(*query.apart, *wished))
            for rival in islice(rows_for(again), 1):
                is_whole = set(rival.unread) <= set(first.unread) and _writes(rival, first.element)
                if is_whole and rival.score > _DROPPING * first.score:
                    yield rival
    for row in chain([first], rows):
        yield _owning_up(row, [one.quotation for one in asides if not _writes(row, one.element)])


def _writes(row: Suggestion, element: str) -> bool:
    name = element.replace("@", ".").rpartition(".")[2]
    texts = (row.element, row.code, *(change.text for change in row.changes))
    return any(re.search(rf"(?<![a-z]){name}", text) for text in texts)


def _dropped(query: Query, row: Suggestion, details: Sequence[Detail]) -> list[Detail]:
    edited = _around(query, row.changes, is_edited=True) if details else ""
    return [detail for detail in details if not detail.shows_in(edited)]


def _around(query: Query, changes: Sequence[Change], is_edited: bool = False) -> str:
    """The code near an edit. In a long script, the rest is about other figures."""
    text, windows = query.script.text, []
    for change in changes:
        start, end = max(0, change.start - _NEAR), change.end + _NEAR
        own = (c for c in changes if is_edited and start <= c.start and c.end <= end)
        moved = [Change(c.start - start, c.end - start, c.text) for c in own]
        windows.append(apply_changes(text[start:end], moved))
    return "\n".join(dict.fromkeys(windows))


def _owning_up(row: Suggestion, dropped: Sequence[str]) -> Suggestion:
    clauses = dict.fromkeys(dropped)
    new = [one for one in clauses if not any(one in old or old in one for old in row.unread)]
    return replace(row, score=row.score * _DROPPING, unread=(*row.unread, *new)) if new else row
