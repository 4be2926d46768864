"""What an expression holds, as far as that can be told without running anything.

A value is a Table, a Series, Groups, a plain Python value, a loop's `Each`, or UNKNOWN.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from codemend_lsp.facts.tables import Column, Sources, Table
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.tree import called, dotted
from codemend_lsp.tables import steps
from codemend_lsp.tables.building import constructed, from_library
from codemend_lsp.tables.held import Array, Each, Given, Groups, Series, Vector

MOST_ITEMS = 5000  # of a list that is worked out
_MOST_TURNS = 500
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt,
    ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
_TYPES = {"str": str, "int": int, "float": float}
_TEXT_METHODS = ("lower", "upper", "strip", "title", "capitalize", "split", "replace")


class Evaluator:
    """`names` maps variables, such as `df` and `self.df`, to their values."""

    def __init__(self, names: dict[str, Any], sources: Sources) -> None:
        self.names = names
        self.sources = sources

    def value(self, node: ast.AST | None) -> Any:
        try:
            return self._value(node)
        except (
            TypeError,
            ValueError,
            LookupError,
            AttributeError,
            ArithmeticError,
            RecursionError,
        ):
            return UNKNOWN  # the script's arguments are not what pandas documents

    def own_call(self, name: str, given: Given) -> Any:
        """The result of one of the script's own functions."""
        return UNKNOWN

    def _value(self, node: ast.AST | None) -> Any:
        if (name := dotted(node)) in self.names:
            return self.names[name]
        match node:
            case ast.Constant(value):
                return value
            case ast.Name("__file__"):
                return PurePath(self.sources.folder or "", "script.py")
            case ast.Name(name):
                return _TYPES.get(name, UNKNOWN)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                if not any(isinstance(item, ast.Starred) for item in items):
                    values = map(self.value, items)
                    return tuple(values) if isinstance(node, ast.Tuple) else list(values)
            case ast.Dict(keys, items) if None not in keys:
                found = dict(zip(map(self.value, keys), map(self.value, items), strict=True))
                return UNKNOWN if UNKNOWN in found else found
            case ast.JoinedStr(parts):
                texts = [
                    self.value(getattr(p, "value", p) if hasattr(p, "conversion") else p)
                    for p in parts
                ]
                plain = all(isinstance(text, str | int | PurePath) for text in texts)
                if plain and not any(getattr(part, "format_spec", None) for part in parts):
                    return "".join(map(str, texts))[:4096]
            case ast.UnaryOp(ast.USub(), operand):
                return _operation(ast.Sub, 0, self.value(operand))
            case ast.BinOp(left, sign, right):
                return _operation(type(sign), self.value(left), self.value(right))
            case ast.Compare(left):
                if isinstance(found := self.value(left), Series):
                    return Series(
                        Column(found.column.name, "category", None, (False, True), 2), found.table
                    )
            case ast.Attribute(owner, name):
                return self._attribute(owner, name)
            case ast.Subscript(owner, key):
                return self._item(owner, key)
            case ast.Call():
                return self._call(node)
            case ast.ListComp(item, [loop]):
                return [turn.value(item) for turn in self._turns_of(loop)]
            case ast.DictComp(key, item, [loop]):
                found = {turn.value(key): turn.value(item) for turn in self._turns_of(loop)}
                return UNKNOWN if UNKNOWN in found else found
        return UNKNOWN

    def _turns_of(self, loop: ast.comprehension) -> Iterator[Evaluator]:
        items = iterated(self.value(loop.iter))
        if loop.ifs or items is UNKNOWN or len(items) > _MOST_TURNS:
            raise ValueError
        for item in items:
            is_tuple = isinstance(loop.target, ast.Tuple)
            names = map(dotted, loop.target.elts if is_tuple else [loop.target])  # type: ignore[attr-defined]
            inner = copy(self)
            inner.names = self.names | dict(zip(names, item if is_tuple else [item], strict=True))
            yield inner

    def _attribute(self, owner: ast.expr, name: str) -> Any:
        value = self.value(owner)
        if value is str and name in _TEXT_METHODS:
            return getattr(str, name)
        if isinstance(value, PurePath):
            return (
                value.parent
                if name == "parent"
                else list(value.parents)
                if name == "parents"
                else UNKNOWN
            )
        if isinstance(value, Groups):
            return _keyed(value, name)
        if isinstance(value, list) and name == "str":
            return value
        if isinstance(value, Vector):
            return (
                Vector(steps.date_part(value.column, name))
                if value.column.kind == "date"
                else value
            )
        table = value.table if isinstance(value, Series) else value
        if not isinstance(table, Table):
            return UNKNOWN
        if name == "index":
            return Vector(table.index[0] if len(table.index) == 1 else Column(""))
        if name == "values":
            return Vector(value.column if isinstance(value, Series) else Column(""))
        if name in ("loc", "iloc", "dt", "str"):
            return value
        if isinstance(value, Series):
            is_date = value.column.kind == "date" or getattr(owner, "attr", "") == "dt"
            return Series(steps.date_part(value.column, name), table) if is_date else UNKNOWN
        if name == "columns":
            return [column.name for column in table.columns] if table.closed else UNKNOWN
        if name == "T":
            return steps.table_method(table, "transpose", Given((), {}))
        return _keyed(table, name) if table.column(name) or not table.closed else UNKNOWN

    def _item(self, owner: ast.expr, key: ast.expr) -> Any:
        value, by_rows = self.value(owner), getattr(owner, "attr", "") in ("loc", "iloc")
        if isinstance(value, Series):
            is_one = isinstance(self.value(key), str | int) and not by_rows
            return UNKNOWN if is_one else Series(value.column, self._rows(value.table, key))
        if isinstance(value, Table) and by_rows:
            rows, *columns = key.elts if isinstance(key, ast.Tuple) else [key]
            value = self._rows(value, rows)
            if not columns or (
                isinstance(columns[0], ast.Slice) and not any(ast.iter_child_nodes(columns[0]))
            ):
                return value
            return _keyed(value, self._key(columns[0]))
        wanted = self._key(key)
        if isinstance(value, Vector):
            return UNKNOWN if isinstance(wanted, int) else value
        if isinstance(value, Array) and not isinstance(wanted, int | Each):
            return (
                Array(value[wanted])
                if isinstance(wanted, slice)
                else Vector(steps.as_column("", value))
            )
        if isinstance(value, Table) and not isinstance(wanted, str | list | Each):
            is_name = isinstance(key, ast.Name) and wanted is UNKNOWN and "mask" not in key.id
            return UNKNOWN if is_name else self._rows(value, key)
        if isinstance(value, Table | Groups):
            return _keyed(value, wanted)
        if isinstance(wanted, Each) and isinstance(value, dict | list | tuple):
            return Each(tuple(value[each] for each in wanted.values))
        return value[wanted] if isinstance(value, dict | list | tuple) else UNKNOWN

    def _key(self, key: ast.expr) -> Any:
        if isinstance(key, ast.Slice):
            return slice(*(end and self.value(end) for end in (key.lower, key.upper, key.step)))
        return self.value(key)

    def _rows(self, table: Table, test: ast.expr) -> Table:
        match test:
            case ast.BinOp(left, ast.BitAnd(), right):
                return self._rows(self._rows(table, left), right)
            case ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
                column, bound = self._tested(left), self.value(right)
                if column and isinstance(bound, str if column.kind == "category" else int | float):
                    compare = _OPERATORS[type(sign)]
                    return steps.narrowed(table, column.name, lambda v: compare(v, bound))
            case ast.Call(ast.Attribute(left, "isin"), [right]):
                column, among = self._tested(left), self.value(right)
                if column and isinstance(among, list) and UNKNOWN not in among:
                    return steps.narrowed(table, column.name, among.__contains__)
        return replace(table, rows=None)

    def _tested(self, node: ast.expr) -> Column | None:
        """The column, where the node is a plain one."""
        found = self.value(node)
        plain = isinstance(found, Series) and found.table.column(found.column.name) == found.column
        return found.column if plain and found.column.kind in ("category", "number") else None

    def _call(self, node: ast.Call) -> Any:
        name, keywords = called(node), dict[str, Any]()
        for keyword in node.keywords:
            value = self.value(keyword.value)
            keywords |= (
                {keyword.arg: value}
                if keyword.arg
                else value
                if isinstance(value, dict)
                else {"**": UNKNOWN}
            )
        given = Given(tuple(map(self.value, node.args)), keywords)
        receiver = node.func.value if isinstance(node.func, ast.Attribute) else None
        owner = self.value(receiver)
        if name == "pipe" and node.args and isinstance(step := node.args[0], ast.Lambda):
            inner = copy(self)
            inner.names = self.names | {step.args.args[0].arg: owner}
            return inner.value(step.body)
        if isinstance(owner, Each) and all(isinstance(v, Vector | Array) for v in owner.values):
            owner = Vector(steps.number(""))
        if isinstance(owner, Series) and name == "items":
            keys = owner.table.index[0].values if len(owner.table.index) == 1 else ()
            return [(key, UNKNOWN) for key in keys]
        if called(receiver) in ("rolling", "expanding", "ewm") and isinstance(
            owner, Table | Series
        ):
            return owner  # a summary of each window has as many rows
        if isinstance(owner, Table):
            return steps.table_method(owner, name, given)
        if isinstance(owner, Groups):
            return steps.groups_method(owner, name, given)
        if isinstance(owner, Series):
            return _series_call(owner, getattr(receiver, "attr", ""), name, given)
        if isinstance(owner, Vector | Array) and name != "tolist":
            if name in steps.SUMMARIES:
                return Vector(steps.number("")) if given.args or keywords else UNKNOWN
            if isinstance(owner, Vector) and owner.column.kind == "date":
                return Vector(steps.date_part(owner.column, name))
            return Vector(steps.as_column("", owner) if name == "astype" else Column(""))
        if owner is not UNKNOWN:
            return _plain_method(owner, name, given)
        for source in (self.own_call, constructed):
            if (found := source(name, given)) is not UNKNOWN:
                return found
        return from_library(name, given, self.sources) if dotted(receiver) != "pl" else UNKNOWN


def iterated(value: Any) -> Any:
    """The items of a value, as a list."""
    if isinstance(value, Table) and value.closed:
        return [column.name for column in value.columns]
    return list(value) if isinstance(value, list | tuple | dict | range) else UNKNOWN


def _keyed(value: Table | Groups, key: Any) -> Any:
    if isinstance(value, Groups):
        part = _keyed(value.of, key) if isinstance(value.of, Table) else UNKNOWN
        return UNKNOWN if part is UNKNOWN else replace(value, of=part)
    if isinstance(key, Each) and key.values and isinstance(key.values[0], str):
        return Series(Column("", (value.column(key.values[0]) or Column("")).kind), value)
    if isinstance(key, list) and UNKNOWN not in key:
        return steps.selected(value, key)
    return Series(value.column(key) or Column(key), value) if isinstance(key, str) else UNKNOWN


def _operation(sign: type, left: Any, right: Any) -> Any:
    for value in (left, right):
        if isinstance(value, Table):
            return steps.table_method(value, "mul", Given((), {}))
    for value in (left, right):
        if isinstance(value, Series):
            is_number = value.column.kind == "number" or sign in (ast.Mult, ast.Div)
            return Series(
                Column(value.column.name, "number" if is_number else "unknown"), value.table
            )
    for value in (left, right):
        if all(
            isinstance(each, Vector | Array)
            for each in (value.values or [0] if isinstance(value, Each) else [value])
        ):
            return Vector(steps.number(""))
    # Only what stays small: `"a" * 10**9` is not worked out.
    small = all(isinstance(value, int | float) and abs(value) < 1e18 for value in (left, right))
    joins = sign is ast.Add and isinstance(left, str | list) and len(left) + len(right) < MOST_ITEMS
    if sign is ast.Mult and isinstance(left, list) and type(right) is int:
        joins = len(left) * right < MOST_ITEMS
    is_path = sign is ast.Div and isinstance(left, PurePath)
    return _OPERATORS[sign](left, right) if small or joins or is_path else UNKNOWN


def _series_call(series: Series, accessor: str, name: str, given: Given) -> Any:
    column = series.column
    if accessor == "dt" or (
        column.kind == "date" and name in ("to_period", "month_name", "day_name")
    ):
        return Series(steps.date_part(column, name), series.table)
    if accessor != "str":
        return steps.series_method(series, name, given)
    if name in _TEXT_METHODS and column.kind == "category" and not given.args:
        values = tuple(dict.fromkeys(getattr(str(value), name)() for value in column.values))
        return Series(replace(column, values=values), series.table)
    return Series(Column(column.name), series.table)


def _plain_method(owner: Any, name: str, given: Given) -> Any:
    if isinstance(owner, dict) and name in ("keys", "values", "items"):
        return list(getattr(owner, name)())
    if isinstance(owner, PurePath):
        if name in ("resolve", "absolute", "expanduser"):
            return owner
        return getattr(owner, name)(*given.args) if name in ("joinpath", "with_name") else UNKNOWN
    if name in _TEXT_METHODS and all(isinstance(a, str) and len(a) < 9 for a in given.args):
        if isinstance(owner, list):  # `df.columns.str.lower()`
            return [getattr(each, name)(*given.args) for each in owner]
        return getattr(owner, name)(*given.args) if len(owner) < MOST_ITEMS else UNKNOWN
    return list(owner) if name in ("tolist", "copy") and isinstance(owner, list) else UNKNOWN
