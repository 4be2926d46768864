"""The faults that a script's pictures show. This runs the user's code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from codemend_lsp.assistant.drawing import Drawing
from codemend_lsp.assistant.source import Edit, Range, Source
from codemend_lsp.preview.results import Rendering
from codemend_lsp.rewriting.change import Change
from codemend_lsp.script.reader import Reader


class Repair(NamedTuple):
    title: str
    edits: tuple[Edit, ...]


class SeenFault(NamedTuple):
    name: str
    message: str
    range: Range
    picture: int
    boxes: list[tuple[float, float, float, float]]  # left, top, width, height, as fractions
    repairs: list[Repair]


class Looked(NamedTuple):
    faults: list[SeenFault]
    tidy: Repair | None  # for every figure's faults of legibility
    error: str | None


def look(drawing: Drawing, source: Source, part: int, wanted: Callable[[], bool]) -> Looked:
    from codemend_lsp.checks.seen import looking

    trial = drawing.trial(source, part, ())
    script = Reader().read(trial.joined.text, trial.joined.cells)  # this thread's own

    @cache
    def drawn(changes: tuple[Change, ...]) -> Rendering:
        return trial.look(changes) if wanted() else Rendering(cancelled=True)

    def draw(changes: Sequence[Change]) -> Rendering:
        return drawn(tuple(changes))

    seen = list(looking.look(script, draw, draw(())))
    faults = [
        SeenFault(
            finding.name,
            finding.why,
            source.range(finding.span),
            picture,
            boxes,
            [Repair(repair.title, source.edits(repair.changes)) for repair in finding.repairs],
        )
        for finding, picture, boxes in seen
    ]
    whole = looking.all_at_once([each.finding for each in seen], draw)
    problem = draw(()).problem
    tidy = whole and Repair(whole.title, source.edits(whole.changes))
    return Looked(faults, tidy, problem and problem.message)
