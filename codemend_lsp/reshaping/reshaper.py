"""Carries out one change to what a plot shows, with any steps that follow from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from codemend_lsp.reshaping import (
    calculating,
    columns,
    forms,
    groups,
    panels,
    selecting,
    shares,
    sorting,
    stacking,
    summaries,
    turning,
)
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.change import Change, apply_changes, composed, moved_offset
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.reshapes import Asked

Step = Callable[[Editor], str]  # gives the row's title
_PLANNERS: dict[str, Callable[[Editor, Asked, str], str]] = {
    label: planner
    for module in (
        calculating,
        columns,
        forms,
        groups,
        panels,
        selecting,
        shares,
        sorting,
        stacking,
        summaries,
        turning,
    )
    for label, planner in module.LABELS.items()
}
_MOST_STEPS = 6


class Reshaped(NamedTuple):
    title: str
    changes: tuple[Change, ...]
    sureness: float
    unread: tuple[str, ...]
    written: tuple[str, ...]
    anchors: tuple[Span, ...]


def reshape(plot: Plot, label: str, way: str, asked: Asked) -> Iterator[Reshaped]:
    """The likeliest reading, and then its rival if it has one."""
    edit = Editor(plot)
    best = _carried_out(edit, partial(_PLANNERS[label], asked=asked, way=way))  # type: ignore[call-arg]
    yield best
    if edit.rival:
        with suppress(Unfit):
            yield _carried_out(Editor(plot), edit.rival)._replace(
                sureness=min(0.2, best.sureness / 2)
            )


def _carried_out(edit: Editor, step: Step, depth: int = 0) -> Reshaped:
    plot, title = edit.plot, ", ".join([step(edit), *edit.remarks])
    changes = edit.finish()
    after = _after(plot, changes)
    done = Reshaped(
        title,
        changes,
        edit.sureness,
        tuple(edit.unread),
        tuple(edit.draft.written),
        tuple(dict.fromkeys(edit.draft.anchors)),
    )
    if edit.then is None or depth > _MOST_STEPS:
        return done
    try:
        more = _carried_out(Editor(after), edit.then, depth + 1)
    except AlreadySo:
        return done
    is_news = more.title.startswith(("Keep", "Leave"))
    return done._replace(
        title=f"{title}, and {more.title.split(' ', 2)[2]}" if is_news else title,
        changes=composed(plot.script.text, changes, more.changes),
        sureness=done.sureness * more.sureness,
        unread=done.unread + more.unread,
        written=done.written + more.written,
    )


def _after(plot: Plot, changes: tuple[Change, ...]) -> Plot:
    """The same panels in the edited script, which must parse and have all that it imports."""
    script, versions = plot.script, plot.versions
    if versions.matplotlib and not versions.pandas and "pandas" not in script.modules:
        if any("import pandas" in change.text for change in changes):
            raise Declined("That takes pandas, which the script's Python does not have.")
    cells = [moved_offset(start, changes) for start in script.cells]
    edited = script.reader.read(apply_changes(script.text, changes), cells)
    figure = edited.figure_at(moved_offset(plot.figure.span.end, changes))
    if figure is None or len(edited.tree.broken) > len(plot.tree.broken):
        raise Unfit
    places = [at for at, panel in enumerate(plot.figure.panels) if panel in plot.panels]
    is_same = len(figure.panels) == len(plot.figure.panels)
    return Plot(
        edited, figure, [figure.panels[at] for at in places if is_same], plot.sources, versions
    )
