"""Answers a request once for each branch that may draw the figure, and joins the edits."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise

from codemend_lsp.rewriting.change import Change, joined_up
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.script.branches import Branch, Run
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion

Parts = dict[Branch | None, list[Change]]  # an edit by branch; None is the code outside them
_SURE = 0.7
_ONE_BRANCH = 0.6  # what an edit keeps of its score if it leaves another branch as it is
_LOOKED_AT = 3  # rows of another run, past the place of the one to be matched
_NEW_LINE = re.compile(r"(?:\r\n?|\n)+([ \t]*)(?=\S)")


class _Answers:
    """The rows of one run, built as they are needed."""

    def __init__(self, run: Run, rows: Iterator[Suggestion]) -> None:
        self.run, self._rows, self._built = run, rows, list[Suggestion]()
        self.reason = Unfit()  # why it has no more

    def first(self, count: int) -> list[Suggestion]:
        try:
            for row in islice(self._rows, max(count - len(self._built), 0)):
                self._built.append(row)
        except Unfit as reason:
            self.reason = reason
        return self._built[:count]


def in_every_branch(
    query: Query, runs: Sequence[Run], rows_for: Callable[[Query], Iterator[Suggestion]]
) -> Iterator[Suggestion]:
    """In the order of the run that is surest of its answer."""
    every = [
        _Answers(run, rows_for(replace(query, script=run.script, cursor=run.moved(query.cursor))))
        for run in runs
    ]
    lead = max(every, key=lambda answers: sum(row.score for row in answers.first(1)))
    if not lead.first(1):
        raise lead.reason
    place = 0
    while rows := lead.first(place + 1)[place:]:
        with suppress(Unfit):
            yield _joined(rows[0], place, lead, every)
        place += 1


def _joined(row: Suggestion, place: int, lead: _Answers, every: Sequence[_Answers]) -> Suggestion:
    parts, is_whole = _parts(row.changes, lead.run), True
    for other in (answers for answers in every if answers is not lead):
        if not other.first(1) and isinstance(other.reason, AlreadySo):
            continue
        alike = (one for one in other.first(place + _LOOKED_AT) if _is_alike(one, row))
        for one in alike:
            with suppress(Unfit):
                own = _parts(one.changes, other.run)
                if _only_adds_for_all(parts) and _only_adds_for_all(own) and one.label == row.label:
                    break
                if all(parts.get(where, changes) == changes for where, changes in own.items()):
                    parts |= own
                    row = replace(row, anchors=tuple(dict.fromkeys(row.anchors + one.anchors)))
                    break
        else:
            is_whole = False
    changes = sorted(change for each in parts.values() for change in each)
    if any(one.end > other.start for one, other in pairwise(changes)):
        raise Unfit
    row = replace(row, changes=joined_up(changes))
    if is_whole:
        return row
    title = f"{row.title}, for the branch `{lead.run.taken[0].header}`"
    return replace(row, title=title, score=row.score * _ONE_BRANCH)


def _only_adds_for_all(parts: Parts) -> bool:
    """One grid serves bars and lines, though each would get its own kind."""
    is_shared = not any(changes for where, changes in parts.items() if where)
    return is_shared and all(c.start == c.end and "\n" in c.text for c in parts[None])


def _is_alike(one: Suggestion, other: Suggestion) -> bool:
    """The colour of bars answers for the colour of a line."""
    keywords = {row.label.rpartition("@")[2] for row in (one, other)}
    return len(keywords) == 1 or min(one.score, other.score) >= _SURE


def _parts(changes: Sequence[Change], run: Run) -> Parts:
    parts: Parts = {where: [] for where in (None, *run.taken)}
    for change in changes:
        if any(change.start < b.body.end and b.body.start < change.end for b in run.skipped):
            raise Unfit
        branch = next((b for b in run.taken if _touches(change, b)), None)
        if branch is None:
            parts[None].append(change)
            continue
        # New lines at the end of the last branch may go on after the whole `if`.
        lines = _NEW_LINE.finditer(change.text) if change.end == branch.body.end else ()
        cut = next((at.start() for at in lines if len(at[1]) < branch.width), len(change.text))
        if change.start < change.end or cut:
            parts[branch].append(change._replace(text=change.text[:cut]))
        if rest := change.text[cut:]:
            parts[None].append(Change(change.end, change.end, rest))
    return parts


def _touches(change: Change, branch: Branch) -> bool:
    return change.start <= branch.body.end and change.end >= branch.body.start - branch.width
