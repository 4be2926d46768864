"""Several wishes as one edit: each is answered on the script that the ones before it leave."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.cookbook import is_new_plot
from codemend_lsp.editing.change import Change, composed, moved_offset
from codemend_lsp.editing.unfit import AlreadySo
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.suggesting.describing import one_line
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion, distinct
from codemend_lsp.suggesting.single import for_wish
from codemend_lsp.wishes.clauses import wish_of

_LEAST_SCORE = 0.05  # a clause with no better answer is commentary
_SURE = 0.7
_STATING = (Tag.VALUE, Tag.TEXT, Tag.SERIES, Tag.PANEL, Tag.X, Tag.Y)


def combinations(ranker: Ranker, query: Query, clauses: Sequence[str]) -> Iterator[Suggestion]:
    """The best answer to every clause; then the next best to the one that is least sure."""
    parts = _answers(ranker, query, clauses, doubted=None)
    if parts:
        yield _joined(query, [part for _, part in parts])
        doubted = min(parts, key=lambda part: part[1].score)[0]
        if other := _answers(ranker, query, clauses, doubted):
            yield _joined(query, [part for _, part in other])


def _answers(
    ranker: Ranker, query: Query, clauses: Sequence[str], doubted: int | None
) -> list[tuple[int, Suggestion]]:
    parts: list[tuple[int, Suggestion]] = []
    before, cursor = query, query.cursor
    for index, clause in enumerate(clauses):
        part = _answer(ranker, query, clause, index == doubted)
        if parts and is_new_plot(parts[-1][1].element) and _only_gives_data(ranker, clause, part):
            # "Make a strip plot. Use day as x and tip as y."
            joined = f"{clauses[parts[-1][0]].rstrip('.')}, {clause}"
            if part := _answer(ranker, before, joined, index == doubted):
                parts.pop()
                query = before
        elif part and parts and part.element == parts[-1][1].element and "@" in part.element:
            # A complaint and its remedy are one wish: the clause that states more stands.
            earlier = clauses[parts[-1][0]]
            if not _states(ranker, clause):
                continue
            if not _states(ranker, earlier):
                parts.pop()
                query, part = before, _answer(ranker, before, clause, index == doubted)
        if part:
            parts.append((index, part))
            before, query = query, query.after(part.changes)
            cursor = None if cursor is None else moved_offset(cursor, part.changes)
            query = replace(query, cursor=_subject(query, part.changes, cursor))
    return parts


def _answer(ranker: Ranker, query: Query, clause: str, second: bool) -> Suggestion | None:
    try:
        found = list(islice(distinct(for_wish(ranker, query, clause)), 1 + second))
    except AlreadySo:
        return None
    return found[-1] if found and found[0].score > _LEAST_SCORE else None


def _only_gives_data(ranker: Ranker, clause: str, part: Suggestion | None) -> bool:
    wish = wish_of(clause, ranker.read(clause).words)
    says_axis = re.search(
        r"\b(as|for|on|is) (the )?[xy]\b(?!.?(axis )?(label|tick|lim))", wish.plain
    )
    is_sure = part is not None and part.score > _SURE and not part.element.endswith(("@x", "@y"))
    return bool(says_axis and wish.spans(Tag.X, Tag.Y, Tag.GROUP) and not is_sure)


def _states(ranker: Ranker, clause: str) -> bool:
    return any(tag in _STATING for tag, _ in ranker.read(clause).words)


def _subject(edited: Query, changes: Sequence[Change], cursor: int | None) -> int | None:
    """If a wish changed one call, the next one is probably about that call too."""
    ends = (
        moved_offset(c.start, changes) + len(c.text.rstrip())
        for c in changes
        if "import " not in c.text
    )
    calls = {edited.script.call_at(end) for end in ends} - {None}
    call = calls.pop() if len(calls) == 1 else None
    return call.span.start if call else cursor


def _joined(query: Query, parts: Sequence[Suggestion]) -> Suggestion:
    if len(parts) == 1:
        return parts[0]
    changes = parts[0].changes
    for part in parts[1:]:
        changes = composed(query.script.text, changes, part.changes)
    titles = list(dict.fromkeys(part.title for part in parts))
    return replace(
        parts[0],
        kind="recipe",
        title="; ".join([titles[0], *(title[0].lower() + title[1:] for title in titles[1:])]),
        code=one_line(*(part.code for part in parts)),
        score=min(part.score for part in parts),
        changes=changes,
        current=None,
    )
