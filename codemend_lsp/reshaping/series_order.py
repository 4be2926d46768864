"""Orders a plot's series: the layers of a stack, or the bars within each cluster."""

from __future__ import annotations

import ast
from typing import Any

from codemend_lsp.reshaping.bundles import bundle_of
from codemend_lsp.reshaping.drawn import as_array
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.groups import written_anew
from codemend_lsp.reshaping.lineage import owner_of
from codemend_lsp.reshaping.linking import pieces, series_within
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.removing import take_columns
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.syntax.tree import called
from codemend_lsp.understanding.reshapes import Asked


def series_of(plot: Plot) -> list[Any]:
    """Their names, in the order of drawing."""
    marks = [mark for mark in plot.marks if mark.form in ("bar", "area", "box", "violin", "line")]
    if len(marks) != 1:
        return [plot.series_name(mark) for mark in marks]
    order = plot.value(marks[0]["hue_order"])
    return order if isinstance(order, list) else series_within(plot, marks[0])


def order_series(edit: Editor, asked: Asked, way: str) -> str:
    """The first is at the bottom, or on the left."""
    plot, names = edit.plot, series_of(edit.plot)
    said = asked.spelled(names) or pieces(asked.named, names)
    listed = list(dict.fromkeys(names.index(found[0]) for m in said if (found := m.among(names))))
    if not listed or len(plot.by_panel(plot.marks)) > 1:
        raise Unfit
    rest = [at for at in range(len(names)) if at not in listed]
    is_last = asked.height == "top" or (way == "last" and not asked.height)
    places = [*rest, *listed] if is_last else [*listed, *rest]
    # Left to itself, seaborn goes by the rows, whose order may not be known.
    is_open = not plot.marks[1:] and plot.marks[0]["hue"] and not plot.marks[0]["hue_order"]
    if places == sorted(places) and not is_open:
        raise AlreadySo
    mark, ordered = plot.marks[0], [names[at] for at in places]
    if plot.marks[1:]:
        _of_calls(edit, plot.marks, places)
    elif bundle := bundle_of(plot, mark):
        bundle.take(edit, places)
    elif loop := plot.loop_of(mark):
        _of_turns(edit, loop, ordered)
    elif mark["hue"]:
        edit.keywords(mark.node, hue_order=repr(ordered))
        if isinstance(colours := plot.value(mark["palette"]), list):
            edit.replace(mark["palette"], repr(dict(zip(names, colours, strict=False))))
    elif plot.is_wide(mark):
        take_columns(edit, mark, ordered)
    else:
        raise Unfit
    return f"Order the series: {', '.join(map(str, ordered))}"


def _of_calls(edit: Editor, marks: list[Mark], places: list[int]) -> None:
    """Each series takes another's statement and position, and keeps its own looks."""
    plot, is_stack = edit.plot, any(mark.base for mark in marks)
    if any(m.form != "bar" or m.frame or m.call.result or plot.loop_of(m) for m in marks):
        raise Unfit
    moved = [marks[at] for at in places]
    for at, (slot, mark) in enumerate(zip(marks, moved, strict=True)):
        below = " + ".join(as_array(edit, each.value) for each in moved[:at])
        base = f"{'left' if mark.sideways else 'bottom'}={below}" if is_stack and below else ""
        parts: dict[ast.AST, str] = {mark.along: plot.text(slot.along)} if mark.along else {}
        edit.replace(slot.node, written_anew(edit, mark, parts, ("bottom", "left"), base))
    if isinstance(names := plot.value(listed := plot.legend_list(marks[0])), list):
        edit.replace(listed, repr([names[at] for at in places]))


def _of_turns(edit: Editor, loop: ast.For, names: list[Any]) -> None:
    plot, over = edit.plot, loop.iter
    over = over.args[0] if isinstance(over, ast.Call) and called(over) == "enumerate" else over
    owner = owner_of(over) if called(over) == "items" else None
    known = plot.value(owner or over)
    if not isinstance(known, list | dict) or sorted(map(str, known)) != sorted(map(str, names)):
        raise Unfit
    pairs = f"[(key, {plot.text(owner)}[key]) for key in {names!r}]" if owner else ""
    edit.replace(over, pairs or repr(names))
