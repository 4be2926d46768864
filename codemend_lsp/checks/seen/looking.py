"""The faults of a script's figures as findings, each with its measured repair."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from codemend_lsp.checks.finding import Finding, Repair
from codemend_lsp.checks.seen.faults import LEGIBILITY, NAMES, Fault, faults_in
from codemend_lsp.checks.seen.mending import Draw, Goal, Mended, mend, sight_of
from codemend_lsp.checks.seen.source import Source, figure_of, line_span
from codemend_lsp.facts.figures import Figure
from codemend_lsp.preview.results import Rendering
from codemend_lsp.preview.sight import Sight
from codemend_lsp.rewriting.change import Change
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span

__all__ = ["NAMES", "Seen", "all_at_once", "faults", "look"]

_MOST_TURNS = 2


class Seen(NamedTuple):
    finding: Finding
    picture: int
    boxes: list[tuple[float, float, float, float]]  # left, top, width, height, as fractions


def faults(
    script: Script, draw: Draw, ignored: Collection[str] = (), drawn: Rendering | None = None
) -> list[Finding]:
    return [seen.finding for seen in look(script, draw, drawn or draw(()), ignored)]


def look(
    script: Script, draw: Draw, drawn: Rendering, ignored: Collection[str] = ()
) -> Iterator[Seen]:
    """A figure's faults of legibility share one repair. Each other kind has its own."""
    if "Animation(" in script.text:  # only its first frame is drawn
        ignored = {*ignored, "empty-figure", "data-squashed", "data-outside-limits"}
    mended_figures: list[Figure | None] = []
    for picture in range(len(drawn.pictures)):
        if (sight := sight_of(drawn, picture)) is None:
            continue
        found = [f for f in faults_in(sight) if f.certain and f.name not in ignored]
        repairs: dict[frozenset[str], Mended | None] = {}
        # A loop may draw one figure of the script many times, and each repair reruns them all.
        figure = figure_of(script, sight) if found else None
        is_spent = mended_figures.count(figure) >= _MOST_TURNS
        mended_figures += [figure] * bool(found)
        for fault in found:
            is_plain = fault.name in LEGIBILITY
            names = LEGIBILITY.difference(ignored) if is_plain else frozenset([fault.name])
            if names not in repairs:
                repairs[names] = (
                    None if is_spent else mend(script, draw, drawn, picture, Goal(names))
                )
            mended = repairs[names]
            helps = mended is not None and (not mended.left or _is_gone(fault, found, mended))
            finding = Finding(
                fault.name,
                _span(script, sight, fault),
                fault.why,
                (Repair(mended.title, mended.changes),) if mended and helps else (),
                evident=is_plain and helps,
                effect="misdraws"
                if fault.name in ("empty-figure", "data-outside-limits")
                else "illegible",
            )
            yield Seen(finding, picture, _boxes(sight, fault))


def all_at_once(findings: Sequence[Finding], draw: Draw) -> Repair | None:
    """The evident repairs of all figures as one, as far as they go together."""
    repairs = list(dict.fromkeys(finding.repairs[0] for finding in findings if finding.evident))
    kept: list[Change] = []
    for repair in repairs:
        both = sorted({*kept, *repair.changes})
        if all(one.end < later.start for one, later in pairwise(both)) or not kept:
            kept = both
    if len(repairs) < 2 or draw(kept).problem:
        return repairs[0] if repairs else None
    return Repair("Tidy the figures", tuple(kept))


def _is_gone(fault: Fault, found: list[Fault], mended: Mended) -> bool:
    """Whether a repair that leaves some faults removes one of this kind, and brings no new kind."""
    before, after = ([each.name for each in faults] for faults in (found, mended.left))
    return after.count(fault.name) < before.count(fault.name) and set(after) <= set(before)


def _span(script: Script, sight: Sight, fault: Fault) -> Span:
    """The call that made the first thing at fault, or else what draws in its panel."""
    panel = getattr(fault.things[0], "panel", None)
    drawn = (mark.lines for mark in sight.marks if mark.panel == panel)
    lines = next(filter(None, [*(thing.lines for thing in fault.things), *drawn, sight.lines]), [1])
    figure = figure_of(script, sight)
    calls = Source(script, figure, sight).calls_at(lines) if figure else []
    return calls[0].span if calls else line_span(script, lines[0])


def _boxes(sight: Sight, fault: Fault) -> list[tuple[float, float, float, float]]:
    page = sight.box
    shown = (
        (max(box.left, 0), min(box.top, page.top), min(box.right, page.right), max(box.bottom, 0))
        for box in (thing.box for thing in fault.things)
    )
    return [
        (
            left / page.width,
            1 - top / page.height,
            (right - left) / page.width,
            (top - bottom) / page.height,
        )
        for left, top, right, bottom in shown
        if left < right and bottom < top
    ]
