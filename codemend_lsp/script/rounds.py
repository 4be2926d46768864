"""What a loop's variables hold in each pass, and a helper's parameters in each call."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from codemend_lsp.facts.figures import Block, Figure
from codemend_lsp.facts.tables import Table
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import UNKNOWN, Span

_LONGEST = 4000  # characters of a display that is looked into
_FIELD = re.compile(r"""\b(?P<variable>\w+)\[(["'])(?P<key>\w+)\2\]""")
_HEADER_END = re.compile(r":[ \t]*(?:#[^\r\n]*)?[\r\n]")


class Cell(NamedTuple):
    """One value, and where the script spells it."""

    literal: Any = UNKNOWN
    span: Span | None = None
    items: tuple[Cell, ...] = ()  # of a list or tuple; of a dictionary, its pairs
    holder: str = ""  # the variable in whose value it stands


Rounds = Mapping[str, tuple[Cell, ...]]


@lru_cache(maxsize=32)
def rounds_of(script: Script, figure: Figure, block: Block, tables: tuple[Table, ...]) -> Rounds:
    source = script.text[block.span.start : block.span.end][:_LONGEST]
    end = _HEADER_END.search(source)
    header = _parsed(source[: end.start()] + ": pass") if end else None
    match header:
        case ast.For(target, sequence):
            cells = Cells(script, source, block.span.start, tables).sequence(sequence)
            listed = {name: tuple(map(Cell, values)) for name, values in block.variables.items()}
            own = _unpacked(target, cells)
            return listed | own | _fields(script, own, source)
        case ast.FunctionDef(name, parameters):
            return _passed(script, figure, name, [each.arg for each in parameters.args])
    return {name: tuple(map(Cell, values)) for name, values in block.variables.items()}


def _fields(script: Script, rounds: Rounds, body: str) -> dict[str, tuple[Cell, ...]]:
    """For a variable that runs through dictionaries, each entry that is read: `run["name"]`."""
    found = {}
    for field in _FIELD.finditer(body):
        cells = rounds.get(field["variable"], ()) if field[0] not in found else ()
        if cells and all(cell.span for cell in cells):
            found[field[0]] = tuple(entry_of(script, cell, [field["key"]]) for cell in cells)
    return found


def entry_of(script: Script, cell: Cell, keys: Iterable[str]) -> Cell:
    """What the dictionary that a cell spells has under one of these keys."""
    held = looked_up(script, script.text[slice(*cell.span)], cell.span.start) if cell.span else {}
    return next((held[key]._replace(holder=cell.holder) for key in keys if key in held), Cell())


def cells_of(script: Script, source: str, offset: int, tables: Sequence[Table]) -> tuple[Cell, ...]:
    """What looping over an expression gives. Spans hold where `source` stands at `offset`."""
    node = _expression(source)
    return Cells(script, f"({source}", offset - 1, tables).sequence(node) if node else ()


def looked_up(script: Script, holder: str, offset: int) -> dict[object, Cell]:
    """A dictionary's values by their keys, or a list's by their places."""
    return _by_key(cells_of(script, f"{holder}.items()", offset, ()))


def _by_key(pairs: Sequence[Cell]) -> dict[object, Cell]:
    found: dict[object, Cell] = {}
    for number, pair in enumerate(pairs):
        is_entry = len(pair.items) == 2 and pair.span is None
        key, value = (pair.items[0].literal, pair.items[1]) if is_entry else (number, pair)
        found[_key(key)] = value
    return found


def _key(literal: Any) -> object:
    return literal if isinstance(literal, str | int | float) else UNKNOWN


def _viewed(pairs: Sequence[tuple[Cell, Cell]], view: str) -> tuple[Cell, ...]:
    views = {"keys": 0, "values": 1}
    return tuple(pair[views[view]] if view in views else Cell(items=pair) for pair in pairs)


class Cells:
    """Reads the expressions of a piece of source that starts at `offset`."""

    def __init__(
        self, script: Script, source: str, offset: int, tables: Sequence[Table], holder: str = ""
    ) -> None:
        self._script, self._offset, self._tables, self._holder = script, offset, tables, holder
        self._lines = re.split(r"(?<=\n)", f"{source}\n)")  # a bare tuple ends at that bracket

    def cell(self, node: ast.expr) -> Cell:
        items: tuple[Cell, ...] = ()
        if isinstance(node, ast.List | ast.Tuple):
            is_plain = not any(isinstance(item, ast.Starred) for item in node.elts)
            items = tuple(map(self.cell, node.elts)) if is_plain else ()
        try:
            literal = ast.literal_eval(node)
        except (ValueError, TypeError):
            literal = UNKNOWN
        start = self._at(node.lineno, node.col_offset)
        end = self._at(node.end_lineno or 1, node.end_col_offset or 0)
        return Cell(literal, Span(start, end), items, self._holder)

    def sequence(self, node: ast.expr, view: str = "keys") -> tuple[Cell, ...]:
        """Empty where it is not known. `view` is the part of a dictionary that is wanted."""
        match node:
            case ast.List() | ast.Tuple():
                return self.cell(node).items
            case ast.Dict(keys, values) if all(keys):
                pairs = zip(keys, values, strict=True)
                return _viewed([(self.cell(k), self.cell(v)) for k, v in pairs if k], view)
            case ast.Call(ast.Name("dict"), [], options) if all(each.arg for each in options):
                return _viewed([(Cell(each.arg), self.cell(each.value)) for each in options], view)
            case ast.ListComp(
                ast.Subscript(holder, ast.Name(key)), [ast.comprehension(ast.Name(own), over, [])]
            ) if key == own:
                held = _by_key(self.sequence(holder, "items"))
                found = (held.get(_key(each.literal), Cell()) for each in self.sequence(over))
                return tuple(Cell(each.literal) for each in found)
            case ast.Name(name):
                return self._variable(name, view)
            case ast.Call(ast.Attribute(owner, "keys" | "values" | "items" as part), []):
                return self.sequence(owner, part)
            case ast.Call(ast.Name("list" | "tuple") | ast.Attribute(_, "array"), [inner]):
                return self.sequence(inner)
            case ast.Call(ast.Name("sorted"), [inner], []):
                return _sorted(self.sequence(inner))
            case ast.Call(ast.Name("enumerate"), [inner], []):
                return tuple(Cell(items=(Cell(i), c)) for i, c in enumerate(self.sequence(inner)))
            case ast.Call(ast.Name("zip"), parts):
                columns = [self.sequence(part) for part in parts]
                size = min(filter(None, map(len, columns)), default=0)
                rows = (
                    (column[i] if column else Cell() for column in columns) for i in range(size)
                )
                return tuple(Cell(items=tuple(row)) for row in rows)
        return self._of_table(node)

    def _of_table(self, node: ast.expr) -> tuple[Cell, ...]:
        match node:
            case ast.Call(
                ast.Attribute(ast.Name(name), "groupby"), [ast.Constant(column)], options
            ):
                keys = self._values(name, column)
                is_sorted = not any(option.arg == "sort" for option in options)
                return tuple(
                    Cell(items=(k, Cell())) for k in (_sorted(keys) if is_sorted else keys)
                )
            case ast.Call(ast.Attribute(inner, "unique" | "dropna" | "tolist"), []):
                return self.sequence(inner)
            case ast.Call(
                ast.Attribute(ast.Attribute(_, "columns") as every, "drop"), [ast.Constant(x)]
            ):
                return tuple(each for each in self.sequence(every) if each.literal != x)
            case ast.Subscript(ast.Name(name), ast.Constant(column)):
                return self._values(name, column)
            case ast.Attribute(ast.Name(name), "index" | "columns" as side):
                return self._side(name, side)
            case ast.Attribute(
                ast.Subscript(_, ast.List(elts=[ast.Constant(str()), *_]) as chosen), "columns"
            ):
                return tuple(Cell(each.literal) for each in self.sequence(chosen))
            case ast.Attribute(ast.Name(name), column):
                return self._values(name, column)
            case ast.Call(ast.Attribute(_, "Series"), data, options):
                index = [option.value for option in options if option.arg == "index"]
                index += [each for each in data if isinstance(each, ast.Dict)]
                return self.sequence(index[0]) if index else ()
        return ()

    def _table(self, name: str) -> Table | None:
        return next((table for table in self._tables if table.name == name), None)

    def _values(self, name: str, column: object) -> tuple[Cell, ...]:
        table = self._table(name)
        found = table.column(str(column)) if table else None
        is_whole = found and table and table.complete and len(found.values) == found.distinct
        return tuple(map(Cell, found.values)) if found and is_whole else ()

    def _side(self, name: str, side: str) -> tuple[Cell, ...]:
        table = self._table(name)
        if table is None:
            return self._variable(name, "keys") if side == "index" else ()
        if side == "columns":
            return tuple(Cell(column.name) for column in table.columns) if table.closed else ()
        return tuple(map(Cell, table.index[0].values)) if len(table.index) == 1 else ()

    def _variable(self, name: str, view: str) -> tuple[Cell, ...]:
        if self._table(name):
            return self._side(name, "columns") if view == "keys" else ()
        found = self._script.variable(name, self._offset) if name != self._holder else None
        value = found.value if found and found.value.span.end <= self._offset else None
        node = _expression(value.text) if value else None
        if value is None or node is None:
            return ()
        inner = Cells(self._script, f"({value.text}", value.span.start - 1, self._tables, name)
        return inner.sequence(node, view)

    def _at(self, line: int, column: int) -> int:
        before = self._lines[line - 1].encode()[:column].decode()
        return self._offset + sum(map(len, self._lines[: line - 1])) + len(before)


def _sorted(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
    try:
        return tuple(sorted(cells, key=lambda cell: (cell.items or [cell])[0].literal))
    except TypeError:
        return ()


def _unpacked(target: ast.expr, cells: Sequence[Cell]) -> dict[str, tuple[Cell, ...]]:
    if isinstance(target, ast.Name):
        is_known = any(cell.span or cell.literal is not UNKNOWN for cell in cells)
        return {target.id: tuple(cells)} if is_known else {}
    parts = target.elts if isinstance(target, ast.Tuple | ast.List) else []
    found: dict[str, tuple[Cell, ...]] = {}
    if all(len(cell.items) == len(parts) for cell in cells):
        for index, part in enumerate(parts):
            found |= _unpacked(part, [cell.items[index] for cell in cells])
    return found


def _passed(script: Script, figure: Figure, name: str, parameters: list[str]) -> Rounds:
    given = []
    alone = re.finditer(rf"(?m)^[ \t]*({name}\(.*)", script.text)
    spans = {found.start(1): found.end(1) for found in alone}
    for start, end in sorted((spans | dict(use.statement.span for use in figure.uses)).items()):
        source = script.text[start:end]
        cells, statement = Cells(script, source, start, ()), _parsed(source)
        for node in ast.walk(statement) if statement else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name:
                pairs = [*zip(parameters, node.args, strict=False)]
                pairs += [(keyword.arg, keyword.value) for keyword in node.keywords if keyword.arg]
                given.append({parameter: cells.cell(value) for parameter, value in pairs})
    return {each: tuple(one.get(each, Cell()) for one in given) for each in parameters}


def _parsed(source: str) -> ast.stmt | None:
    try:
        return ast.parse(source).body[0] if len(source) <= _LONGEST else None
    except (SyntaxError, ValueError, IndexError, RecursionError):
        return None


def _expression(source: str) -> ast.expr | None:
    statement = _parsed(f"({source}\n)")
    return statement.value if isinstance(statement, ast.Expr) else None
