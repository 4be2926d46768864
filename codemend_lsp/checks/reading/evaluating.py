"""What each expression is."""

from __future__ import annotations

import ast
import builtins
import math
import operator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from codemend_lsp.checks.reading import frames
from codemend_lsp.checks.reading.calling import call
from codemend_lsp.checks.reading.data import SEQUENCES, Data, Table, known
from codemend_lsp.checks.reading.folding import MOST_VALUES, weight
from codemend_lsp.checks.reading.things import Artist, Figure, Grid, Library, Local, Panel, Thing

if TYPE_CHECKING:
    from codemend_lsp.checks.reading.walking import Walker

_CONSTANTS = {"numpy.pi": math.pi, "math.pi": math.pi, "numpy.nan": math.nan, "numpy.e": math.e}
_SAME = {"matplotlib.pylab": "pylab", "matplotlib.pyplot.np": "numpy"} | {
    f"matplotlib.pyplot.{name}": f"matplotlib.{name}" for name in ("cm", "style", "rcParams")
}
_PARTS = {"xaxis": "XAxis", "yaxis": "YAxis", "title": "Text", "spines": "Spines"}
_PART_LISTS = {"lines": "Line2D", "patches": "Patch", "containers": "Container", "texts": "Text"}


def evaluate(walker: Walker, node: ast.AST) -> Thing:
    handler = _HANDLERS.get(type(node), _parts)
    thing = walker.things[node] = handler(walker, node)
    walker.nodes.setdefault(type(node), []).append(node)
    return thing


def _parts(walker: Walker, node: ast.AST) -> Thing:
    parts = [evaluate(walker, n) for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
    if isinstance(node, ast.Compare):
        rows = any(getattr(part, "form", "") in ("series", "array", "index") for part in parts)
        return Data("mask") if rows else None
    if not isinstance(node, ast.JoinedStr | ast.FormattedValue):
        walker.escape(parts)
    return Data("text") if isinstance(node, ast.JoinedStr) else None


def _name(walker: Walker, node: ast.Name) -> Thing:
    if binding := walker.names.get(node.id):
        walker.bindings[node] = binding
        return binding.thing
    if walker.is_bound(node.id):
        return None
    if hasattr(builtins, node.id) and not walker.starred:
        return Library(f"builtins.{node.id}")
    return walker.unbound(node)


def library(path: str) -> Thing:
    return known(_CONSTANTS[path]) if path in _CONSTANTS else Library(_SAME.get(path, path))


def _attribute(walker: Walker, node: ast.Attribute) -> Thing:
    owner, name = evaluate(walker, node.value), node.attr
    if isinstance(node.value, ast.Name) and (held := walker.names.get(f"{node.value.id}.{name}")):
        return held.thing
    if isinstance(owner, Library):
        return library(f"{owner.path}.{name}")
    if isinstance(owner, Panel):
        if name in _PARTS:
            return Artist(_PARTS[name], None, owner, f"{name}.")
        if name in _PART_LISTS:
            return Data("list", item=Artist(_PART_LISTS[name], None, owner))
        return owner.figure if name == "figure" else None
    if isinstance(owner, Figure) and name == "canvas":
        owner.whole = False
        return Artist("Canvas")
    if getattr(owner, "form", "") == "series" and name == "dt":
        return Artist("Dates")
    if isinstance(owner, Figure) and name == "axes":
        return Data("list", item=Panel(owner, many=True))
    if isinstance(owner, Grid) and name in ("flat", "T"):
        return (
            flattened(owner)
            if name == "flat"
            else replace(owner, cells=getattr(owner.cells, "T", None))
        )
    if isinstance(owner, Artist) and owner.panel and owner.kind.endswith("Grid"):
        figure = owner.panel.figure
        parts = {"fig": figure, "figure": figure, "ax": owner.panel, "axes": Grid(figure, None)}
        return parts.get(name)  # type: ignore[return-value]
    if isinstance(owner, Table) or getattr(owner, "form", "") in ("series", "index"):
        return frames.attribute(owner, name)  # type: ignore[arg-type]
    if isinstance(owner, Data) and owner.form == "array" and name in ("T", "shape", "size"):
        done = walker.folder.apply(operator.attrgetter(name), [owner])
        return done and replace(done, random=done.random and name == "T", exact=owner.exact)
    if name in ("axes", "figure", "canvas"):
        walker.escape([owner])
    return None


def flattened(grid: Grid) -> Grid:
    return replace(grid, dimensions=1, cells=None if grid.cells is None else grid.cells.ravel())


def _subscript(walker: Walker, node: ast.Subscript) -> Thing:
    owner, key = evaluate(walker, node.value), evaluate(walker, node.slice)
    if isinstance(owner, Grid):
        return _cell(owner, key, node)
    if isinstance(owner, Artist) and owner.kind in ("Spines", "BarContainer"):
        if not isinstance(frames.literal(key), str | int):
            return None
        return replace(owner, kind="Spine" if owner.kind == "Spines" else "Rectangle")
    if isinstance(owner, Table):
        return frames.item(owner, key)
    if not isinstance(owner, Data):
        return None
    if owner.form in ("series", "groups", "loc", "iloc"):
        return frames.item(owner, key)
    place = frames.literal(key)
    if owner.items and type(place) is int and owner.form != "dict":
        return owner.items[place] if -len(owner.items) <= place < len(owner.items) else None
    picked = getattr(key, "form", "") in ("array", "list")
    size = weight(owner.value) * (owner.form == "array" and picked and len(owner.shape or ()) > 1)
    size *= weight(getattr(key, "value", 0))
    if done := walker.folder.apply(operator.getitem, [owner, key], size=size):
        return replace(done, form="index") if owner.form == "index" and not done.single else done
    if getattr(key, "form", "") in ("slice", "mask"):
        if owner.count is not None and isinstance(place, slice):
            return replace(owner.blurred(), count=len(range(owner.count)[place]), order=owner.order)
        return owner.blurred()
    return owner.item if owner.form in ("list", "dict") else None


def _cell(grid: Grid, key: Thing, node: ast.Subscript) -> Thing:
    place = frames.literal(key)
    if grid.cells is not None and isinstance(place, int | tuple | slice):
        try:
            found = grid.cells[place]
        except (IndexError, TypeError, ValueError):
            return None
        return (
            found if isinstance(found, Panel) else replace(grid, dimensions=found.ndim, cells=found)
        )
    indexes = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    plain = isinstance(node.slice, ast.Tuple) or getattr(key, "form", "") == "number"
    if any(isinstance(index, ast.Slice) for index in indexes):
        return Grid(grid.figure, None, None, grid.projection)
    if grid.dimensions == 2 and len(indexes) == 1 and plain:
        return Grid(grid.figure, 1, None, grid.projection)
    if grid.dimensions == len(indexes) or len(indexes) == 2:
        panel = Panel(grid.figure, projection=grid.projection, many=True)
        return grid.picked.setdefault(ast.dump(node.slice), panel)
    grid.figure.whole = False
    return None


def _slice(walker: Walker, node: ast.Slice) -> Thing:
    parts = (node.lower, node.upper, node.step)
    bounds = [evaluate(walker, part) if part else known(None) for part in parts]
    whole = all(isinstance(getattr(bound, "value", ""), int | None) for bound in bounds)
    done = walker.folder.apply(slice, bounds) if whole else None
    return replace(done if done and done.value.step != 0 else Data(""), form="slice")


def _display(walker: Walker, node: ast.List | ast.Tuple | ast.Set) -> Thing:
    items = tuple(evaluate(walker, element) for element in node.elts)
    form = type(node).__name__.lower()
    if any(isinstance(element, ast.Starred) for element in node.elts) or form == "set":
        return Data(form)
    data = [item for item in items if isinstance(item, Data)]
    if len(data) == len(items) and all(item.known for item in data):
        value = (list if form == "list" else tuple)(item.value for item in data)
        if weight(value) <= MOST_VALUES:
            plain = all(item.single for item in data)
            return replace(known(value, *data), items=() if plain else items)
    dates = bool(items) and all(getattr(item, "form", "") == "date" for item in items)
    return Data(form, items=items, stated="date" * dates)


def _dictionary(walker: Walker, node: ast.Dict) -> Thing:
    keys = [key and evaluate(walker, key) for key in node.keys]
    values = [evaluate(walker, value) for value in node.values]
    walker.escape(values)
    return mapping([frames.literal(key) for key in keys], values)


def mapping(keys: list[Any], values: list[Thing]) -> Data:
    if not all(isinstance(key, str | int | float) for key in keys):
        return Data("dict")
    data = [value for value in values if isinstance(value, Data) and value.known]
    whole = (
        dict(zip(keys, (d.value for d in data), strict=True)) if len(data) == len(keys) else None
    )
    made = (
        known(whole, *data) if whole is not None and weight(whole) <= MOST_VALUES else Data("dict")
    )
    return replace(made, index=known(keys), items=tuple(values))


def _binary(walker: Walker, node: ast.BinOp) -> Thing:
    sides = evaluate(walker, node.left), evaluate(walker, node.right)
    if "mask" in (getattr(side, "form", "") for side in sides):
        return Data("mask")
    if all(getattr(side, "form", "") == "list" and side.item for side in sides):  # type: ignore[union-attr]
        return sides[0]
    walker.escape(sides)
    done = walker.folder.operate(node.op, *sides)
    forms = {getattr(side, "form", "") for side in sides}
    return done or (Data(forms.pop()) if forms in ({"number"}, {"text"}) else None)


def _unary(walker: Walker, node: ast.UnaryOp) -> Thing:
    operand = evaluate(walker, node.operand)
    if getattr(operand, "form", "") == "mask":
        return operand
    return walker.folder.operate(node.op, operand)


def _comprehension(walker: Walker, node: Any) -> Thing:
    names, blocks = dict(walker.names), walker.blocks
    length = None
    for clause in node.generators:
        source = evaluate(walker, clause.iter)
        length = getattr(source, "length", None) if len(node.generators) == 1 else None
        walker.blocks += ((clause, 0),)
        walker.bind(clause.target, item_of(source), clause)
        for condition in clause.ifs:
            evaluate(walker, condition)
            length = None
    parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
    item = [evaluate(walker, part) for part in parts][-1]
    walker.names, walker.blocks = names, blocks
    form = {ast.ListComp: "list", ast.SetComp: "set", ast.DictComp: "dict"}.get(type(node))
    if isinstance(item, Panel):
        item.many = True
    fresh = isinstance(item, Data) and item.random and item.form == "number"
    return Data(
        form or "iterator",
        count=length if form == "list" else None,
        item=replace(item, exact=False) if isinstance(item, Data) else item,
        order="unsorted" * (fresh and isinstance(parts[0], ast.Call)),
    )


def item_of(thing: Thing) -> Thing:
    """What a loop over the thing gives. Of known data that is the last item, as a sample."""
    if isinstance(thing, Grid):
        if thing.dimensions == 1:
            return Panel(thing.figure, projection=thing.projection, many=True)
        if thing.dimensions is None:
            thing.figure.whole = False
            return None
        row = None if thing.cells is None else np.empty(thing.cells.shape[1], object)
        if row is not None:
            row[:] = [Panel(thing.figure, projection=thing.projection, many=True) for _ in row]
        return Grid(thing.figure, 1, row, thing.projection)
    if isinstance(thing, Artist):
        return replace(thing, kind="Rectangle") if thing.kind == "BarContainer" else None
    if not isinstance(thing, Data) or thing.form in ("dict", "text", "groups"):
        return None
    if thing.form == "file":
        lines = [line for line in thing.value.splitlines() if line.strip()] if thing.known else []
        return Data("text", lines[-1], exact=False) if lines else Data("text")
    if thing.items and all(isinstance(item, Panel) for item in thing.items):
        first, same = thing.items[0], len({id(item.figure) for item in thing.items}) == 1
        for item in thing.items:
            item.figure.whole &= same
        kinds = {item.projection for item in thing.items}
        projection = first.projection if len(kinds) == 1 else None
        return Panel(first.figure if same else Figure(), projection=projection, many=True)
    if thing.known and thing.form in (*SEQUENCES, "view", "iterator") and len(thing.value):
        return replace(known(thing.value[-1], thing), exact=False, among=thing)
    if thing.holds in ("number", "date") and thing.form in ("range", "series", "index"):
        return Data(thing.holds, exact=False)
    return thing.item


def _lambda(walker: Walker, node: ast.Lambda) -> Thing:
    walker.postpone(node)
    return Local(node)


def _named(walker: Walker, node: ast.NamedExpr) -> Thing:
    walker.bind(node.target, thing := evaluate(walker, node.value), node)
    return thing


def _choice(walker: Walker, node: ast.IfExp | ast.BoolOp) -> Thing:
    blocks = walker.blocks
    for suite, part in enumerate(n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)):
        walker.blocks, before = (*blocks, (node, suite)), walker.canvas.state
        walker.escape([evaluate(walker, part)])
        if walker.canvas.state != before:
            walker.canvas.lose_track()
    walker.blocks = blocks
    return None


_HANDLERS: dict[type, Any] = {
    ast.Constant: lambda _, node: known(node.value),
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.Call: call,
    ast.Dict: _dictionary,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.Lambda: _lambda,
    ast.NamedExpr: _named,
    **dict.fromkeys([ast.IfExp, ast.BoolOp], _choice),
    **dict.fromkeys([ast.List, ast.Tuple, ast.Set], _display),
    **dict.fromkeys([ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp], _comprehension),
}
