"""Data that a wish names and that a plot may not draw yet, and where the plot names its like."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import is_read
from codemend_lsp.reshaping.linking import field_named, fields, missing, series_within
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.syntax.tree import called
from codemend_lsp.understanding.reshapes import Mention


class Choice(NamedTuple):
    sort: Literal["column", "key", "value", "variable"]
    peers: tuple[Any, ...]  # all of its sort
    name: str = ""

    @property
    def is_quantity(self) -> bool:
        return self.sort in ("column", "variable")


def sorts(plot: Plot, marks: list[Mark]) -> list[Choice]:
    """A table's columns, a dictionary's keys, a column's values, and the script's arrays."""
    known = fields(plot, marks)
    nodes = plot.lineage.upstream(node for mark in marks for node in mark.data)
    held = (plot.value(node) for node in nodes if isinstance(node, ast.Name))
    values = (value[0] if isinstance(value, list) and value else value for value in held)  # records
    variables = plot.script.variables(marks[-1].call.span.start)
    return [
        Choice("column", tuple(field.name for field in known)),
        *(Choice("key", tuple(value)) for value in values if isinstance(value, dict)),
        *(Choice("value", f.column.values) for f in known if f.column.kind == "category"),
        Choice("variable", tuple(v.name for v in variables if v.kind in ("vector", "unknown"))),
    ]


def chosen(edit: Editor, mention: Mention, marks: list[Mark]) -> Choice | None:
    every = sorts(edit.plot, marks)
    found = [sort._replace(name=name) for sort in every for name in mention.among(sort.peers)[:1]]
    if found:
        best = max(found, key=lambda choice: mention.likeness(choice.name))
        rivals = (best._replace(name=name) for name in mention.among(best.peers))
        undrawn = [each for each in rivals if not is_drawn(edit.plot, marks, each)]
        edit.doubt(0.6 if best.sort == "column" and best in undrawn and undrawn[1:] else 1)
        return best
    field = field_named(mention, fields(edit.plot, marks), edit)
    return every[0]._replace(name=field.name) if field else None


def choice_of(edit: Editor, mention: Mention, marks: list[Mark]) -> Choice:
    if found := chosen(edit, mention, marks):
        return found
    names = (name for sort in sorts(edit.plot, marks) if sort.is_quantity for name in sort.peers)
    raise missing(mention, "column or variable", names, fields(edit.plot, marks))


def places(plot: Plot, nodes: Iterable[ast.AST], choice: Choice) -> Iterator[tuple[ast.expr, str]]:
    """Those of the nodes that pick something of the choice's sort, and what they pick."""
    for node in nodes:
        if choice.sort == "variable":
            name: Any = node.id if isinstance(node, ast.Name) and is_read(node) else None
        else:
            name = node.value if isinstance(node, ast.Constant) else getattr(node, "attr", None)
        is_peer = isinstance(name, str) and name in choice.peers
        if (
            is_peer
            and isinstance(node, ast.expr)
            and not any(map(_makes_data, plot.tree.ancestors(node)))
        ):
            yield node, str(name)


def _makes_data(node: ast.AST) -> bool:
    return isinstance(node, ast.Dict) or called(node).startswith(("read_", "DataFrame", "Series"))


def is_drawn(plot: Plot, marks: list[Mark], choice: Choice) -> bool:
    if choice.sort == "column":
        own = [
            plot.name_of(mark, node)
            for mark in marks
            for node in (mark.value, *mark.values, mark.along)
        ]
        own += [plot.column(mark, mark.along).name for mark in marks]
        return choice.name in (*own, *(n for mark in marks for n in series_within(plot, mark)))
    data = [node for mark in marks for node in mark.data]
    nodes = (
        (n for d in data for n in ast.walk(d))
        if choice.sort == "variable"
        else plot.lineage.upstream(data)
    )
    return any(name == choice.name for _, name in places(plot, nodes, choice))


def spelled(plot: Plot, place: ast.expr, name: str) -> str:
    """Another name, in the way that the place has its own."""
    if isinstance(place, ast.Attribute):
        return plot.text(place.value) + (f".{name}" if name.isidentifier() else f"[{name!r}]")
    return name if isinstance(place, ast.Name) else repr(name)


def is_used(plot: Plot, marks: list[Mark], choice: Choice) -> bool:
    """Drawn, or a key by which the drawn rows are grouped or coloured."""
    nodes = plot.lineage.upstream(mark.node for mark in marks)
    keys = (n for n, name in places(plot, nodes, choice) if name == choice.name and is_key(plot, n))
    return is_drawn(plot, marks, choice) or (choice.sort == "column" and any(keys))


def is_key(plot: Plot, node: ast.AST) -> bool:
    ups = takewhile(lambda up: not isinstance(up, ast.stmt), plot.tree.ancestors(node))
    up = next((each for each in ups if isinstance(each, ast.keyword | ast.Call)), None)
    if isinstance(up, ast.keyword):
        return up.arg in ("by", "index", "columns", "hue", "style", "col", "row")
    is_given = isinstance(up, ast.Call) and node not in ast.walk(up.func)
    return is_given and called(up) in ("groupby", "crosstab", "set_index")
