"""The measured answer to a request: its requirements met, and what it complains of repaired."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from codemend_lsp.checks.seen.aims import Aims
from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.faults import LEGIBILITY, SMALLEST_TYPE, Fault, faults_in
from codemend_lsp.checks.seen.mending import Draw, Goal, illegibility, mend, sight_of
from codemend_lsp.checks.seen.remedies.choosing import COMFORTABLE_TYPE
from codemend_lsp.checks.seen.requirements import LineWidths, Requirement, Size, TypeSizes
from codemend_lsp.checks.seen.source import Source, figure_of
from codemend_lsp.checks.seen.styling import measures
from codemend_lsp.preview.results import Rendering
from codemend_lsp.preview.sight import Sight
from codemend_lsp.rewriting.change import Change, apply_changes, composed, moved_offset
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.script import Script

_MEANT = 0.1  # the least belief for which a fault is taken to be the one complained of
_EVIDENT = 0.05  # the belief that a fault gets for being there, whatever was said
_MISHEARD = 0.25  # and its share of the belief in faults that are not there
_FITS = 0.3  # the least for which a request is taken to want the whole figure legible
_GUESS, _COMPLAINED = 0.4, 0.68  # that a request which nothing answers is about a plain fault
_TOLD = 0.1  # and for one that tells at length of something else
_UNSEEN = 0.3  # how much a belief counts that the picture cannot bear out


class Draft(NamedTuple):
    """An edit of the user's script, and what it draws."""

    user: Script
    draw: Draw  # takes changes to the user's script
    picture: int
    changes: tuple[Change, ...]
    drawn: Rendering
    titles: tuple[str, ...] = ()  # of the repairs that it holds

    @property
    def sight(self) -> Sight:
        sight = sight_of(self.drawn, self.picture)
        assert sight
        return sight

    @property
    def script(self) -> Script:
        user = self.user
        cells = [moved_offset(start, self.changes) for start in user.cells]
        return user.reader.read(apply_changes(user.text, self.changes), cells)

    def further(self, more: Sequence[Change], title: str = "") -> Draft:
        """With more changes, unless the script then fails."""
        changes = composed(self.user.text, self.changes, more)
        drawn = self.draw(changes)
        if sight_of(drawn, self.picture) is None:
            return self
        return self._replace(changes=changes, drawn=drawn, titles=(*self.titles, title))

    def written(self, write: Callable[[Editor], None]) -> Draft:
        script = self.script
        with suppress(Unfit):
            if figure := figure_of(script, self.sight):
                editor = Editor(Source(script, figure, self.sight))
                write(editor)
                return self.further(editor.changes())
        return self

    def mended(self, goal: Goal) -> Draft:
        def draw(more: Sequence[Change]) -> Rendering:
            return self.draw(composed(self.user.text, self.changes, more))

        found = mend(self.script, draw, self.drawn, self.picture, goal)
        return self.further(found.changes, found.title) if found else self


class Complaint(NamedTuple):
    goal: Goal
    chance: float  # that these are the faults that are meant

    def left_in(self, sight: Sight) -> list[Fault]:
        return [f for f in faults_in(sight, self.goal.smallest) if f.name in self.goal.names]


def complaint_about(sight: Sight, aims: Aims) -> Complaint | None:
    """The faults that are there, weighed by the belief that the request is about them."""
    of_type = aims.about.get(("type-too-small",), 0) > _MEANT
    smallest = COMFORTABLE_TYPE if of_type else SMALLEST_TYPE
    found = faults_in(sight, smallest) if aims.about else []
    there, plain = {f.name for f in found}, {f.name for f in found if f.certain}
    borne_out = {names: belief for names, belief in aims.about.items() if there.intersection(names)}
    names = set()
    for group, belief in borne_out.items():
        mild = [name for name in group if name in there and aims.is_broad]
        meant = [name for name in group if name in plain] or mild[:1]
        names |= set(meant) if belief > _MEANT else set()
    names = names or (plain if aims.only_complains else set())
    if not names:
        return None
    misheard = sum(aims.about.values()) - sum(borne_out.values()) - aims.about.get((), 0)
    seen = sum(borne_out.values()) + (_EVIDENT + _MISHEARD * misheard) * bool(plain)
    # What else is hard to read is mended too: it takes the same few lines.
    goal = Goal(
        names | LEGIBILITY if names & LEGIBILITY and aims.is_broad else names, smallest, aims.spared
    )
    return Complaint(goal, seen / (seen + _UNSEEN * aims.about.get((), 0)))


def suspicion(sight: Sight, aims: Aims) -> Complaint | None:
    """For a request that nothing answers well: perhaps it is about what is plainly wrong."""
    plain = {fault.name for fault in faults_in(sight) if fault.certain}
    chance = _COMPLAINED if aims.only_complains else _TOLD if aims.is_trouble else _GUESS
    return Complaint(Goal(plain | LEGIBILITY, spared=aims.spared), chance) if plain else None


def breaches(sight: Sight, aims: Aims) -> list[str]:
    """One for each requirement that is not met."""
    found = (next(each.breaches(sight), None) for each in aims.requirements)
    return list(filter(None, found))


def must_fit(aims: Aims) -> bool:
    beliefs = (belief for names, belief in aims.about.items() if LEGIBILITY & set(names))
    return aims.is_broad and sum(beliefs) > _FITS


def meeting(draft: Draft, aims: Aims, before: Sight) -> Draft:
    """Finishes what reading began, now that the figure can be measured."""
    for requirement in aims.requirements:
        for write in _ways(requirement):
            if _misses(requirement, draft):
                better = draft.written(write)
                draft = (
                    better if _misses(requirement, better) < _misses(requirement, draft) else draft
                )
    reflows = any(isinstance(each, Size | TypeSizes) for each in aims.requirements)
    if reflows or must_fit(aims) or illegibility(draft.sight) > illegibility(before):
        rules = [each.rule for each in aims.requirements if isinstance(each, TypeSizes)]
        smallest = max((rule.low for rule in rules), default=0) or SMALLEST_TYPE
        allowed = {rule.low for rule in rules} | {rule.high for rule in rules}
        stated = _stated_sizes(before, draft.sight) - allowed
        draft = draft.mended(Goal(LEGIBILITY, smallest, aims.spared, frozenset(stated)))
    return draft


def _misses(requirement: Requirement, draft: Draft) -> int:
    return sum(1 for _ in requirement.breaches(draft.sight))


def _ways(requirement: Requirement) -> list[Callable[[Editor], None]]:
    if isinstance(requirement, TypeSizes):
        return [requirement.meet, partial(measures.override_type, rule=requirement.rule)]
    if isinstance(requirement, LineWidths):
        return [requirement.meet, partial(measures.override_strokes, rule=requirement.rule)]
    return [requirement.meet]


def _stated_sizes(before: Sight, after: Sight) -> set[float]:
    """Those that the edit brought in were asked for, unless they only follow from another."""
    old = {text.size for text in before.texts}
    return {text.size for text in after.texts if text.size * 2 % 1 == 0} - old
