"""Grids of panels: making them, indexing them and naming their cells."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from codemend_lsp.script.facts import Call, Panel
from codemend_lsp.script.limits import MOST_PANELS
from codemend_lsp.script.things import Axes, AxesArray, Sheet, Thing


def projection_of(call: Call) -> str:
    options = call.argument("subplot_kw")
    entries = (options.value.origin or options.value).entries if options else call.arguments
    given = {entry.name: entry.value.literal for entry in entries or ()}
    projection = "polar" if given.get("polar") is True else given.get("projection")
    return projection if projection in ("polar", "3d") else ""


def subplots(sheet: Sheet, call: Call, rows: int | None, columns: int | None) -> Thing:
    if not (rows and columns and 0 < rows * columns <= MOST_PANELS):
        sheet.current = Panel(None, call.statement, many=True, projection=projection_of(call))
        sheet.panels.append(sheet.current)
        return AxesArray(sheet)
    cells = [(row, column) for row in range(rows) for column in range(columns)]
    panels = [Panel(None, call.statement, cell=c, projection=projection_of(call)) for c in cells]
    sheet.panels += panels
    sheet.grid, sheet.current = (rows, columns), panels[-1]
    squeeze = call.argument("squeeze")
    if min(rows, columns) > 1 or (squeeze and squeeze.value.literal is False):
        return AxesArray(sheet, tuple(panels), columns)
    return AxesArray(sheet, tuple(panels)) if len(panels) > 1 else Axes(sheet, panels[0])


def mosaic(sheet: Sheet, call: Call) -> AxesArray:
    layout = call.arguments[0].value.literal if call.arguments else None
    if isinstance(layout, str):
        layout = [row.strip() for row in re.split(r"[;\n]", layout.strip())]
    cells: dict[str, tuple[int, int]] = {}
    for row, keys in enumerate(layout if isinstance(layout, list) else ()):
        for column, key in enumerate(keys if isinstance(keys, str | list) else ()):
            if isinstance(key, str) and key != ".":
                cells.setdefault(key, (row, column))
    panels = [Panel(None, call.statement, cell=cell) for cell in cells.values()]
    sheet.panels += panels
    return AxesArray(sheet, tuple(panels), keys=tuple(cells))


def cell_of(call: Call) -> tuple[int, int] | None:
    """From `211`, `2, 1, 1`, `gs[0, 1]` or `(2, 2), (0, 1)`."""
    values = [argument.value for argument in call.arguments if not argument.keyword]
    numbers = [value.literal for value in values]
    if len(numbers) == 1 and type(numbers[0]) is int:
        numbers = [int(digit) for digit in str(abs(numbers[0]))]
    if len(numbers) == 3 and all(type(number) is int and number > 0 for number in numbers):
        return divmod(numbers[2] - 1, numbers[1])
    if call.function == "plt.subplot2grid" and numbers[1:] and isinstance(numbers[1], tuple):
        return numbers[1] if [type(number) for number in numbers[1]] == [int, int] else None
    spec = (
        re.fullmatch(r"\w+\[(\d*)(?::\d*)?(?:, ?(\d*)(?::\d*)?)?\]", values[0].text)
        if values
        else None
    )
    return (int(spec[1] or 0), int(spec[2] or 0)) if spec else None


def indexed(array: AxesArray, indexes: Sequence[Any]) -> Thing:
    """None unless each index is a literal that the grid has. A slice is `slice(None)`."""
    sheet, panels, width = array.sheet, array.panels, array.columns
    if array.keys:
        return (
            Axes(sheet, panels[array.keys.index(indexes[0])]) if indexes[0] in array.keys else None
        )
    if not panels or not all(type(index) in (int, slice) for index in indexes):
        return None
    try:
        if not width:
            found = panels[indexes[0]]
        else:
            rows = [panels[start : start + width] for start in range(0, len(panels), width)]
            row, column = (*indexes, slice(None))[:2]
            if isinstance(row, slice):
                return (
                    AxesArray(sheet, tuple(each[column] for each in rows))
                    if type(column) is int
                    else array
                )
            found = rows[row][column]
    except IndexError:
        return None
    return AxesArray(sheet, found) if isinstance(found, tuple) else Axes(sheet, found)


def items(array: AxesArray) -> list[Thing]:
    """What unpacking it gives."""
    count = len(array.panels) // (array.columns or 1)
    return [indexed(array, [index]) for index in range(count)] if not array.keys else []


def name_cells(array: AxesArray, name: str) -> None:
    """The array has been assigned to `name`."""
    sheet = array.sheet
    if len(array.panels) in (0, len(sheet.panels)):
        sheet.array = f"{name}.values()" if array.keys else f"{name}.flat"
    for index, panel in enumerate(array.panels):
        if panel.expression is None or panel.expression.startswith(f"{name}["):
            where = ", ".join(map(str, divmod(index, array.columns))) if array.columns else index
            panel.expression = f"{name}[{repr(array.keys[index]) if array.keys else where}]"
