"""Suggestions are drawn and measured, and score by what is seen. This runs the user's code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

from codemend_lsp.catalog.habits import is_quiet
from codemend_lsp.checks.seen import granting
from codemend_lsp.checks.seen.aims import Aims
from codemend_lsp.checks.seen.faults import LEGIBILITY, faults_in
from codemend_lsp.checks.seen.granting import Complaint, Draft
from codemend_lsp.checks.seen.mending import Draw, Goal, sight_of
from codemend_lsp.checks.seen.source import figure_of
from codemend_lsp.features.trials import CHECKED
from codemend_lsp.preview.results import HELD, TOO_SLOW, Rendering
from codemend_lsp.rewriting.change import Change
from codemend_lsp.script.script import Script
from codemend_lsp.suggesting.describing import code_of
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scoring import LEAVING_OUT
from codemend_lsp.suggesting.symptoms import mending_labels

Verdict = Literal["verified", "changed", "worse", "unmet", "unchanged", "raises"]

_KEPT: dict[Verdict | None, float] = {"worse": 0.7, "unmet": 0.6, "unchanged": 0.1, "raises": 0}
_IDLE = ("unchanged", "raises")
_BORNE_OUT = 0.7  # how much of the doubt in a row goes, if it removes the fault that is meant
_MET = 0.4  # and if it meets the requirements, of which one may have gone unheard
_UNDERSTOOD = 0.6  # the belief in a label for which its row is no guess, whatever it leaves unread
_MEASURED = 0.97  # the score of a repair that is sure to be for the fault that was meant
_UNSURE = 0.29
_PARTLY = 0.6
_LEADS = 0.5  # a repair that is this likely to be meant comes first


class Checked(NamedTuple):
    suggestion: Suggestion
    verdict: Verdict | None = None  # None if it was not drawn, or the drawing says nothing of it
    note: str | None = None


class _Cancelled(Exception):
    pass


def checked(
    script: Script, draw: Draw, suggestions: Sequence[Suggestion], aims: Aims, cursor: int | None
) -> list[Checked]:
    """In the order of their new scores. If a drawing is cancelled, they stay as they were."""

    @cache
    def drawn(changes: tuple[Change, ...]) -> Rendering:
        if (rendering := draw(changes)).cancelled:
            raise _Cancelled
        return rendering

    try:
        rows = _Check(script, lambda changes: drawn(tuple(changes)), aims, cursor).rows(suggestions)
    except _Cancelled:
        return list(map(Checked, suggestions))
    return sorted(rows, key=lambda row: -row.suggestion.score)


class _Check:
    def __init__(self, script: Script, draw: Draw, aims: Aims, cursor: int | None) -> None:
        self._script, self._draw, self._aims = script, draw, aims
        self._before = draw(())
        own = _pictures_of(script, self._before, cursor)
        self._is_drawn = bool(own)
        self._picture = own[0] if own else max(len(self._before.pictures) - 1, 0)
        self._sight = sight_of(self._before, self._picture)
        self._complaint = self._sight and granting.complaint_about(self._sight, aims)

    def rows(self, suggestions: Sequence[Suggestion]) -> list[Checked]:
        problem = self._before.problem
        if problem and problem.kind in (HELD, TOO_SLOW):  # no picture is the script's own
            return list(map(Checked, suggestions))
        rows = [self._judged(each) for each in suggestions[:CHECKED]]
        shown = [row.suggestion.score for row in rows if row.verdict not in _IDLE]
        if not (shown or self._is_drawn):  # it may draw in a function that it never calls
            rows = [row._replace(suggestion=s) for row, s in zip(rows, suggestions, strict=False)]
        elif shown:
            below = max(shown) * _KEPT["unmet"]
            rows = [_capped(row, below) if row.verdict in _IDLE else row for row in rows]
        first = max(rows, key=lambda row: row.suggestion.score, default=None)
        lead = suggestions[rows.index(first)] if first and first.verdict not in _IDLE else None
        rows += map(Checked, suggestions[CHECKED:])
        measured = self._measured(lead) if self._sight else None
        if measured is None:
            return rows
        others = [row for row in rows if row.suggestion.changes != measured.suggestion.changes]
        if (top := measured.suggestion.score) >= _LEADS:
            others = [_capped(row, top) for row in others]
        return [measured, *others]

    def _judged(self, suggestion: Suggestion) -> Checked:
        after = self._draw(suggestion.changes)
        verdict, note = self._verdict(after)
        if suggestion.label in mending_labels() and not after.problem:
            # A wrong picture is nothing to compare with, and a repair may only end a warning.
            if self._before.problem or len(after.warnings) < len(self._before.warnings):
                return Checked(suggestion, "verified", "The script runs without that message.")
            if verdict in ("worse", "unmet", "unchanged"):
                return Checked(suggestion, None if verdict == "unchanged" else "changed")
        if verdict == "unchanged" and is_quiet(suggestion.label):  # such as `rasterized`
            return Checked(suggestion)
        return _scored(Checked(suggestion, verdict, note), suggestion.score * _KEPT.get(verdict, 1))

    def _verdict(self, after: Rendering) -> tuple[Verdict | None, str | None]:
        before = self._before
        if after.problem and after.problem.kind == HELD:  # by hand it would run
            return None, None
        if after.failure:
            is_excused = after.failure.is_like(before.failure) and not self._aims.mends
            return (None, None) if is_excused else ("raises", after.failure.message)
        if after == before and _files(after) == _files(before):
            return "unchanged", "The picture stays as it was."
        if new := _new_fault(before, after):
            return "worse", new
        sight, complaint = sight_of(after, self._picture), self._complaint
        if sight and (breaches := granting.breaches(sight, self._aims)):
            return "unmet", f"Not met: {'; '.join(breaches)}."
        is_meant = complaint and complaint.chance >= _LEADS
        if sight and complaint and is_meant and (left := complaint.left_in(sight)):
            return "unmet", f"Still so: {left[0].why[0].lower()}{left[0].why[1:]}"
        if sight and (is_meant or self._aims.requirements):
            return "verified", "Measured on the drawn figure."
        return "changed", None

    def _measured(self, first: Suggestion | None) -> Checked | None:
        aims, complaint = self._aims, self._complaint
        assert self._sight
        if first and first.label in mending_labels() and first.score >= _LEADS:
            return None
        if _is_guess(first) and not aims.requirements:
            if complaint and complaint.chance >= _LEADS:
                return self._repair(complaint)
            if aims.is_vague and (suspected := granting.suspicion(self._sight, aims)):
                return self._repair(suspected)
        if aims.only_complains:
            return complaint and self._repair(complaint)
        if first is None or not (sight := sight_of(self._draw(first.changes), self._picture)):
            return None
        draft = self._draft(first.changes)
        if complaint and complaint.chance >= _LEADS and complaint.left_in(sight):
            names = set(complaint.goal.names) - (LEGIBILITY if aims.requirements else set())
            draft = draft.mended(complaint.goal._replace(names=names))  # `meeting` does the rest
        if aims.requirements or granting.must_fit(aims):
            draft = granting.meeting(draft, aims, self._sight)
        elif _new_fault(self._before, draft.drawn) and not _lays_out(self._script, first):
            # Anything more than margins might undo what was asked.
            draft = draft.mended(Goal(LEGIBILITY, only_layout=True))
        verdict, note = self._verdict(draft.drawn)
        if draft.changes == first.changes and verdict != "verified":
            return None
        unread = tuple(words for words in first.unread if words not in aims.complaints)
        score = first.score * _KEPT.get(verdict, 1)
        if verdict == "verified" and first.unread and not unread:
            score = min(score / LEAVING_OUT, _MEASURED)
        is_its_own = aims.requirements or draft.changes == first.changes
        if verdict == "verified" and is_its_own and not unread:
            score = 1 - (1 - score) * (
                1 - (_MET if aims.requirements else _BORNE_OUT) * aims.measured
            )
        repairs = [title[0].lower() + title[1:] for title in draft.titles if title]
        title = "; ".join([first.title, *repairs])
        row = replace(first, title=title, score=score, changes=draft.changes, unread=unread)
        return Checked(row, verdict, note)

    def _repair(self, complaint: Complaint) -> Checked | None:
        draft = self._draft(()).mended(complaint.goal)
        if not draft.changes:
            return None
        verdict, note = self._verdict(draft.drawn)
        score = complaint.chance * (_PARTLY if complaint.left_in(draft.sight) else _MEASURED)
        code = code_of((), draft.changes)
        row = Suggestion(_element(draft), "recipe", draft.titles[0], code, score, draft.changes)
        return Checked(row, verdict, note)

    def _draft(self, changes: tuple[Change, ...]) -> Draft:
        return Draft(self._script, self._draw, self._picture, changes, self._draw(changes))


def _is_guess(row: Suggestion | None) -> bool:
    if row is None:
        return True
    belief = min((each.belief for each in row.evidence), default=row.score)
    return belief < _UNSURE or (row.score < _UNSURE and belief < _UNDERSTOOD)


def _scored(row: Checked, score: float) -> Checked:
    return row._replace(suggestion=replace(row.suggestion, score=score))


def _capped(row: Checked, most: float) -> Checked:
    return _scored(row, min(row.suggestion.score, most))


def _files(drawn: Rendering) -> list[object]:
    return [picture.sight and picture.sight.files for picture in drawn.pictures]


def _lays_out(script: Script, suggestion: Suggestion) -> bool:
    """Whether it adds, changes or removes a call that sets the margins."""
    calls = (script.call_at(change.start + 1) for change in suggestion.changes)
    code = " ".join([suggestion.element, suggestion.code, *(c.function for c in calls if c)])
    return "layout" in code or "adjust" in code


def _pictures_of(script: Script, drawn: Rendering, cursor: int | None) -> list[int]:
    figure, sights = script.figure_at(cursor), [picture.sight for picture in drawn.pictures]
    return [n for n, sight in enumerate(sights) if sight and figure_of(script, sight) is figure]


def _new_fault(before: Rendering, after: Rendering) -> str | None:
    """Why a picture is harder to read than it was."""
    for old, new in zip(before.pictures, after.pictures, strict=False):
        if old != new and old.sight and new.sight:
            was, is_now = (
                [f for f in faults_in(sight) if f.name in LEGIBILITY and f.certain]
                for sight in (old.sight, new.sight)
            )
            if len(is_now) > len(was):
                known = {fault.why for fault in was}
                return next((f.why for f in is_now if f.why not in known), is_now[0].why)
    return None


def _element(draft: Draft) -> str:
    """That of the first call that the repair changes or adds."""
    script = draft.script
    old, new = (own.context(figure_of(own, draft.sight)) for own in (draft.user, script))
    added = sorted(
        (e for e in new - old if "." in e), key=lambda e: ("layout" in e, "@" not in e, e)
    )
    return added[0] if added else "plt.tight_layout"
