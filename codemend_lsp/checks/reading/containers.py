"""The items of lists, dictionaries and arrays of Axes."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from codemend_lsp.checks.reading.data import SEQUENCES, Data, known
from codemend_lsp.checks.reading.folding import MOST_VALUES, weight
from codemend_lsp.checks.reading.things import Artist, Figure, Grid, Panel, Thing


def flattened(grid: Grid) -> Grid:
    return replace(grid, dimensions=1, cells=None if grid.cells is None else grid.cells.ravel())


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


def item_of(thing: Thing) -> Thing:
    """What a loop over the thing gives. Of known data that is the last item, as a sample."""
    if isinstance(thing, Grid):
        if thing.dimensions == 1:
            return Panel(thing.figure, projection=thing.projection, many=True)
        if thing.dimensions is None:
            thing.figure.whole = False
            return None
        if thing.cells is None:
            return Grid(thing.figure, 1, None, thing.projection)
        row = np.arange(thing.cells.shape[1])
        panels = [Panel(thing.figure, projection=thing.projection, many=True) for _ in row]
        return Grid(thing.figure, 1, row, thing.projection, panels)
    if isinstance(thing, Artist):
        return replace(thing, kind="Rectangle") if thing.kind == "BarContainer" else None
    if isinstance(thing, Data) and thing.form == "groups" and thing.table:
        rows = thing.table.blurred()
        return Data(
            "tuple", items=(None, Data("series") if thing.column else replace(rows, closed=False))
        )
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


def unpacked(thing: Thing, targets: Sequence[ast.expr]) -> Sequence[Thing]:
    count, nothing = len(targets), [None] * len(targets)
    if any(isinstance(target, ast.Starred) for target in targets):
        return nothing
    if isinstance(thing, Grid):
        if thing.cells is None or len(thing.cells) != count:
            return nothing
        return [thing.part(cells) for cells in thing.cells]
    if not isinstance(thing, Data) or thing.form in ("dict", "text"):
        return nothing
    if thing.items:
        return thing.items if len(thing.items) == count else nothing
    if thing.known and thing.form in ("list", "tuple", "array") and len(thing.value) == count:
        return [known(value, thing) for value in thing.value]
    return [thing.item] * count
