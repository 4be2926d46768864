"""The code after a mark that goes through its bars or points, or picks one by its number."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from codemend_lsp.reshaping.lineage import owner_of, spine
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.syntax.tree import called, names_in
from codemend_lsp.tables.held import Series


class Read(NamedTuple):
    """What a loop reads that writes on each item, or paints it."""

    node: ast.expr
    key: ast.expr | None  # the `i` in `notes[i]`; None where the loop runs through the node
    is_count: bool  # it only numbers the items, as `range(5)` does
    by_label: bool  # the index of a table stands for a position


def is_artists(plot: Plot, node: ast.expr, marks: list[Mark]) -> bool:
    """As `bars` and `ax.patches` are, and a list that is made from them alone."""
    lineage, node = plot.lineage, plot.lineage.origin(node)
    if isinstance(node, ast.ListComp):
        return is_artists(plot, node.generators[0].iter, marks)
    listed = node.value if isinstance(node, ast.Subscript) else lineage.item_of(node)
    is_series = getattr(listed, "attr", "") == "containers"  # the list itself goes by series
    node = listed if listed and is_series else node
    is_of_panel = is_series or getattr(node, "attr", "") == "patches"
    owner = spine(node)[is_of_panel]
    panels = (mark["ax"] or owner_of(mark.node) for mark in marks if is_of_panel)
    is_own = called(owner) == "gca" or any(lineage.is_same(owner, each) for each in panels)
    return is_own or any(lineage.origin(owner) is mark.node for mark in marks)


def is_fixed(plot: Plot, index: ast.expr) -> bool:
    """Whether it is one number, which no loop changes."""
    is_found = called(plot.lineage.origin(index)) in ("argmax", "argmin", "index")
    return is_found or type(plot.value(index)) is int


def is_one_point(plot: Plot, mark: Mark) -> bool:
    """As the star of `plot(t[k], y[k], "*")` is, where `k` is the place of a peak."""
    keys = (plot.lineage.origin(getattr(node, "slice", node)) for node in mark.data)
    return bool(mark.data[1:]) and all(called(key) in ("argmax", "argmin") for key in keys)


def picked(plot: Plot, marks: list[Mark]) -> Iterator[ast.expr]:
    """The 3 in `bars[3].set_color("red")`."""
    for node, up in plot.tree.parents.items():
        is_styled = getattr(up, "attr", "").startswith("set") and isinstance(node, ast.Subscript)
        if is_styled and is_artists(plot, node.value, marks) and is_fixed(plot, node.slice):  # type: ignore[attr-defined]
            yield node.slice  # type: ignore[attr-defined]


def _sources(over: ast.expr) -> list[ast.expr]:
    if isinstance(over, ast.Call) and called(over) in ("zip", "enumerate"):
        parts = over.args if called(over) == "zip" else over.args[:1]
        return [source for part in parts for source in _sources(part)]
    return [over]


def whole(node: ast.expr) -> ast.expr:
    """`df` for `df.iterrows()`, and `y` for `range(len(y))`."""
    if isinstance(node, ast.Call) and called(node) in ("range", "arange", "len", "list"):
        return whole(node.args[-1]) if node.args else node
    is_view = called(node) in ("iterrows", "itertuples", "items", "keys", "values")
    is_view |= getattr(node, "attr", "") in ("values", "index", "iloc", "loc", "at")
    return spine(node)[1 + isinstance(node, ast.Call) :][0] if is_view and spine(node)[1:] else node


def reads(
    plot: Plot, marks: list[Mark], rows: list[ast.expr], places: list[ast.expr]
) -> list[Read]:
    """`rows` are known to hold one item for each of the marks', and `places` only number them."""
    lineage, found = plot.lineage, []
    own = [*map(whole, (*rows, *places)), *(root.node for m in marks if (root := plot.root(m)))]
    numbers = [*places, *(each.left for each in places if isinstance(each, ast.BinOp))]
    notes = (c for c in plot.beside(marks[0]) if c.function in ("plt.text", "plt.annotate"))
    writing = [loop for call in notes for loop in lineage.loops(plot.node(call))[:1]]
    drawing = [loop for mark in marks for loop in lineage.loops(mark.node)]

    def is_own(node: ast.expr) -> bool:
        table = plot.root_of(node) if isinstance(plot.value(node), Series) else None
        return any(lineage.is_same(n, each) for n in (node, table and table.node) for each in own)

    def is_count(node: ast.expr) -> bool:
        return called(node) == "range" or any(lineage.is_same(node, each) for each in numbers)

    for loop in (n for n in plot.tree.parents if isinstance(n, ast.For) and n not in drawing):
        sources, first = _sources(loop.iter), getattr(loop.target, "elts", [loop.target])[0]
        is_counted = called(loop.iter) in ("enumerate", "iterrows") or is_count(sources[0])
        counter = names_in(first) & {use.id for use in lineage.uses_of(loop) if is_counted}
        keyed = (n for n in ast.walk(loop) if isinstance(n, ast.Subscript))
        read = [(node, None) for node in sources] + [
            (node.value, key)
            for node in keyed
            for key in getattr(node.slice, "elts", [node.slice])
            if counter & names_in(key) and not isinstance(key, ast.Subscript | ast.Slice)
        ]
        free = [each for each in read if not is_artists(plot, each[0], marks)]
        if free == read and not (loop in writing and any(is_own(whole(n)) for n, _ in read)):
            continue  # it goes through something else, such as the series
        for node, key in (each for each in free if not (each[1] and is_count(each[0]))):
            value = plot.value(whole(node))
            is_numbered = getattr(getattr(value, "table", value), "index", None) == ()
            is_keyed = key and getattr(node, "attr", "") not in ("iloc", "values")
            is_keyed = is_keyed or (counter and called(node) == called(loop.iter) == "iterrows")
            is_keyed = is_keyed or any(getattr(n, "attr", "") == "Index" for n in ast.walk(loop))
            found.append(Read(node, key, is_count(node), is_numbered and bool(is_keyed)))
    return found
