"""The series that a loop draws, one on each turn."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.syntax.tree import names_in
from codemend_lsp.tables.held import Each


def named_turns(plot: Plot) -> Iterator[tuple[tuple[ast.For, str], list[Any]]]:
    """Each loop that draws, with code for a name that differs by turn, and those names."""
    nodes: list[ast.AST] = [*(m.node for m in plot.marks if m.form != "image"), *plot.uses]
    keywords = [keyword for mark in plot.marks for keyword in mark.node.keywords]
    labels = {name for k in keywords if k.arg == "label" for name in names_in(k)}
    styles = {getattr(k.value, "id", "") for k in keywords if k.arg not in ("label", "x", "y")}
    looks = {n for k in keywords if k.arg not in ("label", "x", "y") for n in ast.walk(k)}
    for loop in dict.fromkeys(loop for node in nodes for loop in plot.lineage.loops(node)):
        own = [node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)]
        for node in (n for n in ast.walk(loop) if isinstance(n, ast.Subscript) and n not in looks):
            names = plot.value(node.value) if getattr(node.slice, "id", "") in own else None
            if isinstance(names, list) and names and all(isinstance(n, str) for n in names):
                yield (loop, plot.text(node)), names  # as in `label=names[i]`
        for variable in [v for v in own if v in labels] or [v for v in own if v not in styles]:
            turns = plot.follower(loop.body[0]).names.get(variable)
            values = turns.values if isinstance(turns, Each) else ()
            if values and all(isinstance(value, str | int | float) for value in values):
                yield (loop, variable), list(values)


def names_by_turn(plot: Plot, loop: ast.For) -> tuple[str, list[Any]]:
    """The first of those; "" and none where nothing names the turns."""
    found = ((code, names) for (own, code), names in named_turns(plot) if own is loop)
    return next(found, ("", []))
