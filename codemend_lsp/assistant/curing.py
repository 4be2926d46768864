"""A request to repair a script that stops, where it may run. This runs the user's code."""

from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.assistant.asking import Answer
from codemend_lsp.assistant.checking import runner_for
from codemend_lsp.assistant.drawing import Drawing
from codemend_lsp.assistant.rows import rows_of
from codemend_lsp.assistant.source import Source
from codemend_lsp.checks import mending
from codemend_lsp.checks.checking import Setting
from codemend_lsp.rewriting.change import Change
from codemend_lsp.suggesting.mending import row_for, title_for
from codemend_lsp.suggesting.symptoms import mending_labels

_TRIED = 0.95  # the score of a repair after which the script runs
_SURE = 0.7  # of another row that makes it run, and so stays first


def with_tried_repair(drawing: Drawing, source: Source, part: int, answer: Answer) -> Answer:
    """If the script stops, or the request is about its warning, puts first what ends that."""
    runner, joined = runner_for(drawing, source), drawing.trial(source, part, ()).joined
    draw, first = runner(joined), answer.rows[0].origin if answer.rows else None
    before = draw(())

    def cures(changes: Sequence[Change]) -> bool:
        after = draw(changes)
        return not after.failure and bool(
            before.failure or len(after.warnings) < len(before.warnings)
        )

    if not (before.failure or (before.warnings and answer.aims and answer.aims.mends)):
        return answer
    if first and (first.label in mending_labels() or first.score > _SURE) and cures(first.changes):
        return answer
    is_asked = answer.aims and (answer.aims.mends or answer.aims.is_trouble)
    if first and first.score > _SURE and not is_asked:
        return answer
    setting = Setting(drawing.environment(source).versions, source.sources)
    mended, repaired, _ = mending.mend(joined, setting, runner, lambda f: f.effect != "illegible")
    changes = mending.changes_between(joined, mended)
    if not (repaired and cures(changes)):
        return answer
    row = row_for(mending.script_of(joined), repaired, title_for(repaired), changes, _TRIED)
    others = [each for each in answer.rows if each.origin.changes != changes]
    return replace(answer, rows=[*rows_of(source, [row]), *others], message=None)
