"""Changes the number by which a script picks its rows, as in `df[df.year == 2020]`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from codemend_lsp.reshaping.captions import retitle, swapping
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.replacing import replace_data
from codemend_lsp.reshaping.selecting import numbered_column, select
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.understanding.reshapes import Asked

_IN_QUERY = re.compile(r"(\w+)`? ?== ?(-?\d+(?:\.\d+)?)\b")


class _Pick(NamedTuple):
    column: str
    number: float
    place: Span


def instead(edit: Editor, asked: Asked, way: str) -> str:
    """ "Trial 2 instead" asks for other rows, and not to draw the trials' numbers."""
    if title := _pick_other_number(edit, asked):
        return title
    if numbered_column(edit, asked):
        return select(edit, asked, way, keep=True)
    return replace_data(edit, asked, way)


def _pick_other_number(edit: Editor, asked: Asked) -> str:
    """Gives "" where the wish names no such number."""
    said, words = asked.every_number, [word for word, _ in asked.numbered()]
    picks = list(dict.fromkeys(_picks(edit.plot))) if said else []
    for pick in picks:
        new = [number for number in said if number != pick.number]
        is_year = "year" in pick.column.lower() and all(1000 < number < 3000 for number in new)
        is_named = pick.number in said or any(word.among([pick.column]) for word in words)
        if len(new) != 1 or not (is_named or is_year):
            continue
        rivals = {each.number for each in picks if each.column == pick.column}
        if len(rivals) > 1 and pick.number not in said:
            continue
        for each in (each for each in picks if each[:2] == pick[:2]):
            edit.replace(each.place, repr(new[0]))
        retitle(edit, edit.plot.marks, swapping({f"{pick.number:g}": str(new[0])}))
        return f"Plot {pick.column} {new[0]} instead of {pick.number:g}"
    return ""


def _picks(plot: Plot) -> Iterator[_Pick]:
    for node in plot.lineage.upstream(node for mark in plot.marks for node in mark.data):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq):
            place = plot.lineage.origin(node.comparators[0])
            name = getattr(node.left, "attr", "") or plot.name_of(plot.marks[0], node.left)
            if type(number := literal(place)) in (int, float):
                yield _Pick(name, number, plot.tree.span(place))
        elif isinstance(node, ast.Call) and called(node) == "query" and node.args:
            start = plot.tree.span(node.args[0]).start
            for found in _IN_QUERY.finditer(plot.text(node.args[0])):
                span = Span(start + found.start(2), start + found.end(2))
                yield _Pick(found[1], float(found[2]), span)


LABELS = {"replace-data": instead}
