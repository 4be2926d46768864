"""The series that a function of the script draws, one each time that it is called."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import NamedTuple

from codemend_lsp.facts.figures import Call
from codemend_lsp.reshaping.lineage import calls_in
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.syntax.tree import argument, names_in


class Caller(NamedTuple):
    node: ast.Call
    name: str
    label: ast.expr  # the argument that names the series
    values: ast.expr | None  # the argument that is drawn as it is

    def alone(self, plot: Plot, mark: Mark) -> Mark:
        """The mark, with this call's data as its own."""
        is_lone = len(plot.marks) == 1 and not (mark.errors or mark.frame)
        if self.values is None or not is_lone:
            raise Declined(f"{self.name} is drawn with other series, and cannot change alone.")
        return replace(mark, values=[self.values])


def callers_of(plot: Plot, mark: Mark) -> list[Caller]:
    """None unless there are several, each a statement of its own with a name for its series."""
    function = plot.lineage.scope(mark.node)
    if not isinstance(function, ast.FunctionDef):
        return []
    parameters = [each.arg for each in function.args.args if each.arg != "self"]
    named = names_in(entry) if (entry := mark["label"]) else set()
    naming = [name for name in parameters if name in named]
    drawn = getattr(mark.value, "id", "")
    found = []
    for node in calls_in(plot.tree.parents, function.name):
        given = {name: argument(node, name, place) for place, name in enumerate(parameters)}
        labels = (given[name] for name in naming or parameters)
        label = next((each for each in labels if isinstance(plot.value(each), str)), None)
        if label is None or not isinstance(plot.tree.parents[node], ast.Expr):
            return []
        found.append(Caller(node, plot.value(label), label, given.get(drawn)))
    is_own = all(call.panel is mark.call.panel for call in _drawings(plot, mark))
    return found if found[1:] and is_own else []


def _drawings(plot: Plot, mark: Mark) -> list[Call]:
    """Each time that the mark's call runs, in any figure."""
    figures = plot.script.figures
    return [call for figure in figures for call in figure.calls if call.span == mark.call.span]
