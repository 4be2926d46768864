"""Repair by measuring: choose remedies from what is drawn, draw the result, and go on from there.

Every attempt is written afresh on the script as it is, so that no remedy is stacked on another.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.faults import (
    LEGIBILITY,
    SMALLEST_TYPE,
    Fault,
    blemishes_in,
    faults_in,
)
from codemend_lsp.checks.seen.remedies.choosing import TYPE, remedies_for, touch_ups
from codemend_lsp.checks.seen.remedies.layout import LAYOUT, layouts
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.checks.seen.source import Source, figure_of, unspaced
from codemend_lsp.preview.results import Rendering
from codemend_lsp.preview.sight import Sight
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.script import Script

Draw = Callable[[Sequence[Change]], Rendering]  # runs the script with the changes, and looks
Taken = dict[Hashable, Remedy]

MOST_DRAWINGS = 12
_MOST_OFFERS = 40  # looked at for one fault in one round
_MOST_IDLE = 6  # drawings in a row that bring no progress
_MOST_POLISHING = 2  # drawings spent on a figure that is legible, but cramped


class Goal(NamedTuple):
    names: Collection[str] = LEGIBILITY  # of the faults to remove
    smallest: float = SMALLEST_TYPE
    spared: Collection[str] = ()  # the kinds of subject that no remedy may have
    stated: Collection[float] = ()  # type sizes that were asked for, and so stay
    only_layout: bool = False

    def allows(self, remedy: Remedy) -> bool:
        kind = remedy.subject[0] if isinstance(remedy.subject, tuple) else remedy.subject
        is_scaled = kind == TYPE and remedy.needs_room
        if kind in self.spared or (self.stated and is_scaled):
            return False
        return kind == LAYOUT or not self.only_layout


class Mended(NamedTuple):
    changes: tuple[Change, ...]
    title: str
    sight: Sight
    left: list[Fault]  # of the goal's


def sight_of(rendering: Rendering, picture: int) -> Sight | None:
    is_there = not rendering.problem and picture < len(rendering.pictures)
    return rendering.pictures[picture].sight if is_there else None


def weight(faults: Sequence[Fault]) -> float:
    """Each fault counts 1, and a little more for each thing in it."""
    return sum(1 + min(len(fault.things), 50) / 100 for fault in faults)


def words_of(sight: Sight) -> set[str]:
    """What tidying must keep. Numbers and dates along an axis may be thinned."""
    ticks = {(text.panel, text.role) for text in sight.texts if text.role.endswith("tick")}
    named = {key for key in ticks if key[1] != "ztick" and _has_names(sight, *key)}
    return {
        unspaced(text.text)
        for text in sight.texts
        if text.role != "offset"
        and (not text.role.endswith("tick") or (text.panel, text.role) in named)
        and not (text.role.endswith("tick") and any(map(str.isdigit, text.text)))
    }


def _has_names(sight: Sight, panel: int | None, role: str) -> bool:
    count = sum((text.panel, text.role) == (panel, role) for text in sight.texts)
    return getattr(sight.panels[panel or 0], role[0]).ticks == "names" and count <= 40


def keeps_content(before: Sight, after: Sight) -> bool:
    def data(sight: Sight) -> list[tuple[int, str, str]]:
        return sorted(
            (mark.parts, str(mark.xs), str(mark.ys))
            for mark in sight.marks
            if mark.parts and sight.panels[mark.panel].kind != "3d"
        )

    return words_of(before) <= words_of(after) and data(before) == data(after)


def mend(script: Script, draw: Draw, drawn: Rendering, picture: int, goal: Goal) -> Mended | None:
    """None if nothing that was tried makes the picture better."""
    sight = sight_of(drawn, picture)
    figure = sight and figure_of(script, sight)
    if not (sight and figure and figure.calls):
        return None
    return _Search(Source(script, figure, sight), sight, draw, drawn, picture, goal).run()


class _Search:
    def __init__(
        self, source: Source, first: Sight, draw: Draw, drawn: Rendering, picture: int, goal: Goal
    ) -> None:
        self._source, self._first, self._goal = source, first, goal
        self._draw, self._drawn, self._picture = draw, drawn, picture
        self._tried: set[Remedy] = set()
        self._written: set[tuple[Change, ...]] = set()
        self._one_by_one = False
        # A fault that was there before, and is not the goal's, is none of our business.
        there = {fault.name for fault in faults_in(first)}
        self._names = {*goal.names, *(LEGIBILITY - there)}
        self._polishes = set(goal.names) >= LEGIBILITY

    def run(self) -> Mended | None:
        case = Case(
            self._source, self._first, self._first, {}, self._goal.smallest, self._goal.stated
        )
        faults, blemishes = self._faults(self._first), list[Fault]()
        best, least, polishing, idle = None, (weight(faults), 0), 0, 0
        for _ in range(MOST_DRAWINGS if faults else 0):
            taken, changes = self._next(case, faults, blemishes)
            if not changes or (rendering := self._draw(changes)).cancelled:
                break
            sight = sight_of(rendering, self._picture)
            if sight is None or not self._is_harmless(rendering, sight):
                self._forget(case, taken)
                continue
            case = replace(case, now=sight, taken=taken)
            faults, blemishes = self._faults(sight), blemishes_in(sight) if self._polishes else []
            if (cost := (weight(faults), len(blemishes))) < least:
                best, least, idle = Mended(changes, _title(taken), sight, faults), cost, 0
            idle += 1
            polishing += not least[0]
            if not (faults or blemishes) or polishing > _MOST_POLISHING or idle > _MOST_IDLE:
                break
        return best

    def _faults(self, sight: Sight) -> list[Fault]:
        found = faults_in(sight, self._goal.smallest)
        return [fault for fault in found if fault.name in self._names]

    def _next(
        self, case: Case, faults: Sequence[Fault], blemishes: Sequence[Fault]
    ) -> tuple[Taken, tuple[Change, ...]]:
        """One new remedy for each fault, unless another fault's remedy may do for it too."""
        taken, changed = dict(case.taken), set[Hashable]()
        changes: tuple[Change, ...] = ()
        offers: list[Iterator[Remedy]] = [
            islice(remedies_for(fault, case), _MOST_OFFERS) for fault in faults
        ]
        offers += [touch_ups(blemish, case) for blemish in blemishes]
        for remedies in offers:
            for remedy in remedies:
                if remedy.subject in changed:
                    break
                if remedy in self._tried or not self._goal.allows(remedy):
                    continue
                self._tried.add(remedy)
                more = self._with(taken, remedy, case)
                written = self._write(more)
                if written and written != changes and written not in self._written:
                    changed |= {subject for subject in more if more[subject] != taken.get(subject)}
                    taken, changes = more, written
                    break
            # Smaller type moves everything, so the rest is measured anew.
            if TYPE in changed or (changed and self._one_by_one):
                break
        self._tried |= set(taken.values())
        self._written.add(changes)
        return taken, changes

    def _with(self, taken: Taken, remedy: Remedy, case: Case) -> Taken:
        more = {**taken, remedy.subject: remedy}
        if remedy.subject == TYPE and remedy.needs_room:  # sizes of single texts are out of date
            self._tried = {each for each in self._tried if each.subject in (TYPE, LAYOUT)}
            more = {subject: each for subject, each in more.items() if not each.resizes}
        if remedy.needs_room and LAYOUT not in more and not case.first.cropped:
            more |= {first.subject: first for first in islice(layouts(case), 1)}
        return more

    def _write(self, taken: Taken) -> tuple[Change, ...]:
        editor = Editor(self._source)
        try:
            # A size for one text overrides that for all, and the layout comes last.
            for remedy in sorted(
                taken.values(), key=lambda r: (r.subject != TYPE, r.subject == LAYOUT)
            ):
                remedy.write(editor, *remedy.settings)
            return editor.changes()
        except Unfit:
            return ()

    def _forget(self, case: Case, taken: Taken) -> None:
        """One of several new remedies did harm, so each gets a drawing of its own."""
        new = [remedy for remedy in taken.values() if remedy not in case.taken.values()]
        if sum(remedy.subject != LAYOUT for remedy in new) > 1:
            self._one_by_one = True
            self._tried -= set(new)
        elif len(new) > 1:
            self._tried.discard(taken[LAYOUT])

    def _is_harmless(self, rendering: Rendering, sight: Sight) -> bool:
        if (
            len(rendering.pictures) != len(self._drawn.pictures)
            or sight.inches != self._first.inches
        ):
            return False
        for old, new in zip(self._drawn.pictures, rendering.pictures, strict=True):
            is_other = old.sight is not self._first and old != new
            if (
                is_other
                and old.sight
                and new.sight
                and illegibility(new.sight) > illegibility(old.sight)
            ):
                return False
        return keeps_content(self._first, sight)


def illegibility(sight: Sight) -> float:
    return weight([f for f in faults_in(sight) if f.name in LEGIBILITY and f.certain])


def _title(taken: Taken) -> str:
    remedies = [remedy for remedy in taken.values() if remedy.subject != LAYOUT]
    *others, last = dict.fromkeys(remedy.title for remedy in remedies or taken.values())
    words = f"{', '.join(others)} and {last}" if others else last
    return words[0].upper() + words[1:]
