"""What each expression is."""

from __future__ import annotations

import ast
import builtins
import operator
from dataclasses import replace
from typing import Any

from codemend_lsp.checks.reading import frames
from codemend_lsp.checks.reading.calling import call
from codemend_lsp.checks.reading.containers import flattened, item_of, mapping
from codemend_lsp.checks.reading.data import DATE, Data, Table, known
from codemend_lsp.checks.reading.folding import MOST_VALUES, weight
from codemend_lsp.checks.reading.knowledge import Knowledge, library
from codemend_lsp.checks.reading.things import Artist, Figure, Grid, Library, Local, Panel, Thing

_PARTS = {"xaxis": "XAxis", "yaxis": "YAxis", "title": "Text", "spines": "Spines"}
_PART_LISTS = {"lines": "Line2D", "patches": "Patch", "containers": "Container", "texts": "Text"}


def evaluate(state: Knowledge, node: ast.AST) -> Thing:
    handler = _HANDLERS.get(type(node), _parts)
    thing = state.things[node] = handler(state, node)
    state.nodes.setdefault(type(node), []).append(node)
    return thing


def _parts(state: Knowledge, node: ast.AST) -> Thing:
    parts = [evaluate(state, n) for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
    if isinstance(node, ast.Compare):
        rows = any(getattr(part, "form", "") in ("series", "array", "index") for part in parts)
        return Data("mask") if rows else None
    if not isinstance(node, ast.JoinedStr | ast.FormattedValue):
        state.escape(parts)
    return _formatted(state, node) if isinstance(node, ast.JoinedStr) else None


def _formatted(state: Knowledge, node: ast.JoinedStr) -> Data:
    """It may put a date together from numbers."""
    fields = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
    sample = "".join(
        str(part.value) if isinstance(part, ast.Constant) else "01" for part in node.values
    )
    numeric = all(getattr(state.things.get(field), "form", "") == "number" for field in fields)
    return Data("text", stated="date text" * bool(numeric and DATE.fullmatch(sample)))


def _name(state: Knowledge, node: ast.Name) -> Thing:
    if binding := state.names.get(node.id):
        state.bindings[node] = binding
        return binding.thing
    if state.is_bound(node.id):
        return None
    if hasattr(builtins, node.id) and not state.starred:
        return Library(f"builtins.{node.id}")
    return state.unbound(node)


def _attribute(state: Knowledge, node: ast.Attribute) -> Thing:
    owner, name = evaluate(state, node.value), node.attr
    if isinstance(node.value, ast.Name) and (held := state.names.get(f"{node.value.id}.{name}")):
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
        return Data("dates", stated="date", count=getattr(owner, "length", None))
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
        done = state.folder.apply(operator.attrgetter(name), [owner])
        return done and replace(done, random=done.random and name == "T", exact=owner.exact)
    if name in ("axes", "figure", "canvas"):
        state.escape([owner])
    return None


def _subscript(state: Knowledge, node: ast.Subscript) -> Thing:
    owner, key = evaluate(state, node.value), evaluate(state, node.slice)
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
    if done := state.folder.apply(operator.getitem, [owner, key], size=size):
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
            return grid.part(grid.cells[place])
        except (IndexError, TypeError, ValueError):
            return None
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


def _slice(state: Knowledge, node: ast.Slice) -> Thing:
    parts = (node.lower, node.upper, node.step)
    bounds = [evaluate(state, part) if part else known(None) for part in parts]
    whole = all(isinstance(getattr(bound, "value", ""), int | None) for bound in bounds)
    done = state.folder.apply(slice, bounds) if whole else None
    return replace(done if done and done.value.step != 0 else Data(""), form="slice")


def _display(state: Knowledge, node: ast.List | ast.Tuple | ast.Set) -> Thing:
    items = tuple(evaluate(state, element) for element in node.elts)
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


def _dictionary(state: Knowledge, node: ast.Dict) -> Thing:
    keys = [key and evaluate(state, key) for key in node.keys]
    values = [evaluate(state, value) for value in node.values]
    state.escape(values)
    return mapping([frames.literal(key) for key in keys], values)


def _binary(state: Knowledge, node: ast.BinOp) -> Thing:
    sides = evaluate(state, node.left), evaluate(state, node.right)
    if "mask" in (getattr(side, "form", "") for side in sides):
        return Data("mask")
    if all(getattr(side, "form", "") == "list" and side.item for side in sides):  # type: ignore[union-attr]
        return sides[0]
    state.escape(sides)
    done = state.folder.operate(node.op, *sides)
    forms = {getattr(side, "form", "") for side in sides}
    return done or (Data(forms.pop()) if forms in ({"number"}, {"text"}) else None)


def _unary(state: Knowledge, node: ast.UnaryOp) -> Thing:
    operand = evaluate(state, node.operand)
    if getattr(operand, "form", "") == "mask":
        return operand
    return state.folder.operate(node.op, operand)


def _comprehension(state: Knowledge, node: Any) -> Thing:
    names, blocks = dict(state.names), state.blocks
    length = None
    for clause in node.generators:
        source = evaluate(state, clause.iter)
        length = getattr(source, "length", None) if len(node.generators) == 1 else None
        state.blocks += ((clause, 0),)
        state.bind(clause.target, item_of(source), clause)
        for condition in clause.ifs:
            evaluate(state, condition)
            length = None
    parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
    item = [evaluate(state, part) for part in parts][-1]
    state.names, state.blocks = names, blocks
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


def _lambda(state: Knowledge, node: ast.Lambda) -> Thing:
    state.postpone(node)
    return Local(node)


def _named(state: Knowledge, node: ast.NamedExpr) -> Thing:
    state.bind(node.target, thing := evaluate(state, node.value), node)
    return thing


def _choice(state: Knowledge, node: ast.IfExp | ast.BoolOp) -> Thing:
    blocks = state.blocks
    for suite, part in enumerate(n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)):
        state.blocks, before = (*blocks, (node, suite)), state.canvas.state
        state.escape([evaluate(state, part)])
        if state.canvas.state != before:
            state.canvas.lose_track()
    state.blocks = blocks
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
