"""Corrects the number of one category, or adds a category, where the script lists them."""

from __future__ import annotations

import ast

from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.categories import Categories, of_each_panel
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import owner_of
from codemend_lsp.reshaping.parallel import companions
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.understanding.reshapes import Asked

_HOLDERS = ("list", "array", "asarray", "Series")


def set_value(edit: Editor, asked: Asked, way: str) -> str:
    plot, groups = edit.plot, of_each_panel(edit, "bar", "pie")
    said = [*asked.named, *(mention for g in groups for mention in asked.spelled(g.names))]
    if len(groups) != 1 or not (said and asked.numbers):
        raise Unfit
    group, number = groups[0], asked.numbers[-1]
    named = [m for m in group.marks if any(each.among([plot.series_name(m)]) for each in said)]
    mark = (named or group.marks)[0]
    source = _literal_of(plot, mark.frame or mark.values[0])
    if source is None or plot.loop_of(mark) or (group.marks[1:] and not named):
        raise Declined("The script does not list these numbers in one place, to be changed.")
    items = source.values if isinstance(source, ast.Dict) else source.elts
    if len(items) != len(group.names):
        raise Unfit
    if all(isinstance(literal(item), int | float) and literal(item) < number for item in items):
        guides.free_scales(edit, mark, mark.value_axis)
    for name in (name for mention in said for name in mention.among(group.names)):
        edit.replace(items[group.names.index(name)], repr(number))
        return f"Set {name} to {number}"
    name = next(iter(asked.texts), said[0].quotation)
    _add(group, source, name, number)
    return f"Add {name}, with {number}"


def _literal_of(plot: Plot, node: ast.expr | None) -> ast.List | ast.Tuple | ast.Dict | None:
    node = node and plot.lineage.origin(node)
    if isinstance(node, ast.Call) and called(node) in ("keys", "values", *_HOLDERS):
        return _literal_of(plot, node.args[0] if node.args else owner_of(node))
    return node if isinstance(node, ast.List | ast.Tuple | ast.Dict) else None


def _add(
    group: Categories, source: ast.List | ast.Tuple | ast.Dict, name: str, number: float
) -> None:
    edit, plot, mark = group.edit, group.plot, group.first
    names = _literal_of(plot, group.names_node)
    if group.marks[1:] or group.riders or mark.errors:
        raise Declined(f"{name} would need a number for each series, and for any error bar.")
    if isinstance(source, ast.Dict):
        edit.wrap(source.values[-1], f"{{}}, {name!r}: {number}")
    elif isinstance(names, ast.List | ast.Tuple):
        edit.append(source, repr(number))
        edit.append(names, repr(name))
    else:
        raise Unfit
    for node in companions(plot, mark):
        listed = _literal_of(plot, node)
        if isinstance(listed, ast.List | ast.Tuple) and listed is not names:
            edit.append(listed, "0" if node is mark["explode"] else "'gray'")
    places = mark.along and group.has_places and plot.lineage.origin(mark.along)
    if isinstance(places, ast.Call) and literal(places.args[0]) == len(group.names):
        edit.replace(places.args[0], str(len(group.names) + 1))


LABELS = {"set-value": set_value}
