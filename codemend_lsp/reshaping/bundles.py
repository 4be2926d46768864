"""The series that one call of matplotlib draws: layers of a stack, samples, a matrix's columns."""

from __future__ import annotations

import ast
from typing import Any, NamedTuple

from codemend_lsp.facts.tables import Table
from codemend_lsp.reshaping.drawn import as_array, as_list
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import owner_of
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.parallel import is_row
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.tree import called
from codemend_lsp.tables.evaluating import iterated


class Bundle(NamedTuple):
    mark: Mark
    names: list[Any]
    labels: ast.expr | None

    @property
    def items(self) -> list[ast.expr]:
        """Where the call lists the series one by one."""
        values = self.mark.values
        return values if values[1:] else getattr(values[0], "elts", [])

    def code(self, edit: Editor, place: int) -> str:
        """One series, fit for arithmetic."""
        plot, node = edit.plot, self.mark.values[0]
        if self.items:
            return as_array(edit, self.items[place])
        if called(node) == "values" and isinstance(plot.value(owner_of(node)), dict):
            key = list(plot.value(owner_of(node)))[place]
            return f"np.array({plot.text(owner_of(node))}[{key!r}])"
        rows = ":, " * (self.mark.form != "area" and not isinstance(plot.value(node), list))
        return f"np.asarray({as_list(edit, node)})[{rows}{place}]"

    def take(
        self, edit: Editor, places: list[int], new: dict[int, tuple[str, str]] | None = None
    ) -> None:
        """Draws these series, in this order. `new` has another name and code for some."""
        plot, mark, new = edit.plot, self.mark, new or {}
        texts = [
            new[at][1]
            if at in new
            else plot.text(self.items[at])
            if self.items
            else self.code(edit, at)
            for at in places
        ]
        if mark.form == "area":
            ends = (plot.tree.span(mark.values[0]).start, plot.tree.span(mark.values[-1]).end)
            edit.replace(Span(*ends), ", ".join(texts))
        elif mark.form == "line" and not new:
            is_table = isinstance(plot.value(mark.value), Table)
            names = [self.names[at] for at in places]
            columns = f".iloc[:, {places}]" if is_table else f"[:, {places}]"
            is_named = is_table and all(map(plot.value(mark.value).column, names))
            edit.replace(
                mark.value, plot.atom(mark.value) + (f"[{names!r}]" if is_named else columns)
            )
        else:
            listed = f"[{', '.join(texts)}]"
            edit.replace(
                mark.value, f"np.column_stack({listed})" if mark.form == "line" else listed
            )
        if self.labels:
            names = [new[at][0] if at in new else self.names[at] for at in places]
            is_one = len(names) == 1 and self.labels is mark["label"]
            edit.replace(self.labels, repr(names[0] if is_one else names))
        for node in (each for each in (mark["colors"], mark["color"]) if is_row(plot, each)):
            colours = plot.value(node)
            if isinstance(colours, list) and all(isinstance(each, str) for each in colours):
                edit.replace(node, repr([colours[at % len(colours)] for at in places]))
            else:
                edit.replace(node, f"[{plot.atom(node)}[i] for i in {places}]")


def bundle_of(plot: Plot, mark: Mark) -> Bundle | None:
    if mark.library != "plt" or mark.frame or mark.form not in ("area", "histogram", "line"):
        return None
    is_alone = sum(each.call.panel is mark.call.panel for each in plot.marks) == 1
    labels = mark["labels"] or mark["label"] or (plot.legend_list(mark) if is_alone else None)
    names = iterated(plot.value(labels))
    if labels is None and mark.values[1:] and mark.form == "area":
        names = [plot.name_of(mark, node) for node in mark.values]
    is_several = isinstance(names, list) and len(names) > 1 and not plot.loop_of(mark)
    is_named = is_several and all(isinstance(name, str | int) for name in names)
    found = Bundle(mark, names, labels) if is_named else None
    return found if found and len(found.items) in (0, len(names)) else None


def bundles(plot: Plot) -> list[Bundle]:
    return [found for mark in plot.marks if (found := bundle_of(plot, mark))]
