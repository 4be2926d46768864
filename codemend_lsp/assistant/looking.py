"""The faults that a script's pictures show. This runs the user's code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from codemend_lsp.assistant.asking import Answer
from codemend_lsp.assistant.drawing import Drawing, Error, error_of
from codemend_lsp.assistant.rows import rows_of
from codemend_lsp.assistant.source import Edit, Place, Range, Source
from codemend_lsp.features.trials import CHECKED, Trial
from codemend_lsp.preview.results import Rendering
from codemend_lsp.rewriting.change import Change
from codemend_lsp.script.reader import Reader, Script

NOTHING_SEEN = "The drawn figure shows no such fault. Say what should change in the plot."

Draw = Callable[[Sequence[Change]], Rendering]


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
    error: Error | None


def _looker(trial: Trial, wanted: Callable[[], bool]) -> tuple[Script, Draw]:
    """A script of this thread's own, and a way to draw it that outlasts others' cancelling."""

    @cache
    def drawn(changes: tuple[Change, ...]) -> Rendering:
        while wanted():
            if not (rendering := trial.look(changes)).cancelled:
                return rendering
        return Rendering(cancelled=True)

    script = Reader().read(trial.joined.text, trial.joined.cells)
    return script, lambda changes: drawn(tuple(changes))


def check(
    drawing: Drawing,
    source: Source,
    at: Place | None,
    part: int,
    answer: Answer,
    wanted: Callable[[], bool] = lambda: True,
) -> Answer:
    """Draws the first few rows and scores them by what is seen. A measured repair may join them."""
    from codemend_lsp.features.checking import checked

    if answer.aims and (answer.aims.is_asked or answer.aims.mends):
        from codemend_lsp.assistant.curing import with_tried_repair

        answer = with_tried_repair(drawing, source, part, answer)
    suggestions = [row.origin for row in answer.rows]
    if answer.aims is None or not (suggestions or answer.aims.about or answer.aims.is_vague):
        return answer
    changes = [change for each in suggestions[:CHECKED] for change in each.changes]
    script, draw = _looker(drawing.trial(source, part, changes), wanted)
    rows = [
        replace(row, check=verdict, note=note)
        for suggestion, verdict, note in checked(
            script, draw, suggestions, answer.aims, source.cursor(at)
        )
        for row in rows_of(source, [suggestion])
    ]
    if problem := draw(()).problem:
        message, place, *_ = error_of(problem, source)
        where = f" at {source.place_name(place)}" if place else ""
        return replace(answer, rows=rows, message=f"The script stops{where}: {message}")
    if not rows and answer.aims.only_complains:
        return replace(answer, message=NOTHING_SEEN)
    is_answered = rows and not rows[0].is_guess
    return replace(answer, rows=rows, message=None if is_answered else answer.message)


def look(drawing: Drawing, source: Source, part: int, wanted: Callable[[], bool]) -> Looked:
    from codemend_lsp.checks.seen import looking

    script, draw = _looker(drawing.trial(source, part, ()), wanted)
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
    tidy = Repair(whole.title, source.edits(whole.changes)) if whole else None
    return Looked(faults, tidy, error_of(problem, source) if problem else None)
