"""Carries out one change to what a plot shows, with any steps that follow from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.left_over import left_over
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.respelling import GROUPING, made_numbers, respelt
from codemend_lsp.reshaping.text_values import as_numbers
from codemend_lsp.reshaping.unfolding import unfolded
from codemend_lsp.reshaping.wrapping import wrapped
from codemend_lsp.rewriting.change import Change, apply_changes, composed, moved_offset
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.reshapes import Asked

Step = Callable[[Editor], str]  # gives the row's title

# Each has `LABELS`: for each label, a function of the editor, what is asked and its way.
_MODULES = """sorting selecting largest calculating converting summaries periods shares turning
    stacking forms groups splitting merging adding picks combining
    cells spreads entries""".split()
_FOR_SINGLE_VALUES = """keep-only leave-out convert-unit apply-arithmetic as-shares swap-axes
    replace-data size-by-value horizontal-bars vertical-bars""".split()
_MOST_STEPS = 6
_RIVAL = 0.15  # the most that another reading is worth
_UNUSED = 0.45  # what an edit is worth that makes no use of a column or value which is named
_SHARED = 0.6  # how sure an edit is that changes a function which draws other figures too


class Reshaped(NamedTuple):
    title: str
    changes: tuple[Change, ...]
    sureness: float
    unread: tuple[str, ...]
    anchors: tuple[Span, ...]
    data: tuple[str, tuple[str, ...]] | None = None  # the table that it draws, and which columns


def planner_of(label: str) -> Callable[[Editor, Asked, str], str]:
    tables = (import_module(f"{__package__}.{name}").LABELS for name in _MODULES)
    return next(labels[label] for labels in tables if label in labels)


def reshape(plot: Plot, label: str, way: str, asked: Asked) -> Iterator[Reshaped]:
    """The likeliest reading, and then its rival if it has one."""
    planner, script = planner_of(label), plot.script
    first: tuple[Change, ...] = ()

    def prepare(changes: tuple[Change, ...]) -> None:
        nonlocal plot, first
        if changes:
            first = composed(script.text, first, changes) if first else changes
            plot = _after(plot, changes)

    def planned() -> tuple[Editor, Reshaped]:
        edit = Editor(plot)
        return edit, _carried_out(edit, lambda edit: planner(edit, asked, way))

    lines = (call for call in plot.calls if call.function == "plt.plot")
    if any(call.panel and call.panel.projection == "3d" for call in lines):
        raise Declined("The data of a line in 3D cannot be changed by a request.")
    prepare(unfolded(plot))
    prepare(as_numbers(plot) if label != "replace-data" else ())
    if label not in _FOR_SINGLE_VALUES and any(map(plot.is_one_per_turn, plot.marks)):
        raise Declined("The loop draws one value at a time. Gather the values in a list first.")

    def finished(found: Reshaped, most: float) -> Reshaped:
        changes = composed(script.text, first, found.changes) if first else found.changes
        unused = [] if found.unread else left_over(plot, label, asked, found.changes)
        return found._replace(
            changes=wrapped(script, changes),
            sureness=min(found.sureness, most) * (_UNUSED if unused else 1),
            unread=(*found.unread, *unused),
            anchors=() if first else found.anchors,
            data=plot.columns_read(found.changes),
        )

    edit, best = planned()
    if label in GROUPING and (tidying := respelt(plot, best.changes)):
        prepare(tidying)
        edit, best = planned()
    if tidying := made_numbers(plot, best.changes):
        prepare(tidying)
        edit, best = planned()
    yield finished(best, 1 - _RIVAL * bool(edit.rival))
    if edit.rival:
        with suppress(Unfit):
            yield finished(_carried_out(Editor(plot), edit.rival), min(_RIVAL, best.sureness / 2))


def _carried_out(edit: Editor, step: Step, depth: int = 0) -> Reshaped:
    title, changes = step(edit), edit.finish()
    _check(edit.plot, changes)
    if _reaches_other_figures(edit.plot, changes):
        edit.remarks.append("in every figure that its function draws")
        edit.doubt(_SHARED)
    done = Reshaped(
        ", ".join([title, *edit.remarks]),
        changes,
        edit.sureness,
        tuple(edit.unread),
        tuple(dict.fromkeys(edit.draft.anchors)),
    )
    with suppress(AlreadySo):
        if edit.then and depth < _MOST_STEPS:
            after = Editor(_after(edit.plot, changes))
            return _both(edit.plot, done, _carried_out(after, edit.then, depth + 1))
    return done


def _both(plot: Plot, first: Reshaped, second: Reshaped) -> Reshaped:
    is_filter = second.title.startswith(("Keep only", "Leave out"))
    return first._replace(
        title=first.title + f", and {second.title.split(' ', 2)[-1]}" * is_filter,
        changes=composed(plot.script.text, first.changes, second.changes),
        sureness=first.sureness * second.sureness,
        unread=first.unread + second.unread,
    )


def _reaches_other_figures(plot: Plot, changes: tuple[Change, ...]) -> bool:
    helpers = {b for mark in plot.marks for b in mark.call.statement.blocks if b.kind == "def"}
    changed = [b.span for b in helpers if any(b.span.holds(change.start) for change in changes)]
    others = (
        (figure for figure in plot.script.figures if figure is not plot.figure) if changed else ()
    )
    drawn = {mark.call.span for mark in plot.marks}
    return any(call.span in drawn for figure in others for call in figure.calls)


def _check(plot: Plot, changes: tuple[Change, ...]) -> None:
    """The edited script must parse, and have all that it imports."""
    script, versions = plot.script, plot.versions
    lacks_pandas = versions.matplotlib and not versions.pandas and "pandas" not in script.modules
    if lacks_pandas and any("import pandas" in change.text for change in changes):
        raise Declined("That takes pandas, which the script's Python does not have.")
    if not plot.tree.parses_with(changes):
        raise Unfit


def _after(plot: Plot, changes: tuple[Change, ...]) -> Plot:
    """The same panels in the edited script."""
    script, versions = plot.script, plot.versions
    cells = [moved_offset(start, changes) for start in script.cells]
    edited = script.reader.read(apply_changes(script.text, changes), cells)
    figure = edited.figure_at(moved_offset(plot.figure.span.end, changes))
    if figure is None:
        raise Unfit
    pairs = zip(plot.figure.panels, figure.panels, strict=False)
    panels = [new for old, new in pairs if old in plot.panels]
    return Plot(edited, figure, panels, plot.sources, versions)
