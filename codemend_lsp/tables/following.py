"""Follows a script's assignments up to a place, to tell what each name holds there."""

from __future__ import annotations

import ast
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import repeat
from typing import Any

from codemend_lsp.facts.tables import Sources, Table
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.tree import Tree, argument, called, dotted, literal
from codemend_lsp.tables import steps
from codemend_lsp.tables.evaluating import Evaluator, iterated
from codemend_lsp.tables.held import Each, Gathered, Given, Groups, Series, Vector
from codemend_lsp.tables.live import shown_table

_DEEPEST_CALLS = 3
_MOST_CALLS = 200
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Follower(Evaluator):
    """`ends` tells for each table where the last statement that changed it ends."""

    def __init__(
        self, script: Script, tree: Tree, sources: Sources, parent: Follower | None = None
    ) -> None:
        self._live = {table.name: table for table in sources.live}
        super().__init__(dict(parent.names if parent else self._live), sources)
        self.ends: dict[str, int] = dict(parent.ends) if parent else {}
        self._script, self._tree = script, tree
        self._functions: dict[str, Any] = parent._functions if parent else {}
        self._calls: list[str] = parent._calls if parent else []
        self._depth: int = parent._depth + 1 if parent else 0
        self._returned: Any = UNKNOWN
        self._before: dict[ast.stmt, dict[str, Any]] = {}

    @classmethod
    def at(cls, script: Script, tree: Tree, offset: int | None, sources: Sources) -> Follower:
        """After the statements that start before the offset, within its function."""
        top = cls(script, tree, sources)
        function = None if offset is None else _function_at(tree, tree.module.body, offset)
        top._run(tree.module.body, None if function else offset)
        if function is None:
            return top
        inner = top._entered(function, top._first_call(function))
        inner._run(function.body, offset)
        return inner

    def before(self, statement: ast.stmt) -> Follower | None:
        """As things stood at a statement that it has passed in its own function."""
        if statement not in self._before:
            return None
        earlier = copy(self)
        earlier.names = self._before[statement]
        return earlier

    def holds_nothing_known(self, name: str) -> bool:
        return self.names.get(name, UNKNOWN) is UNKNOWN

    def _first_call(self, function: Any) -> Given:
        for node in ast.walk(self._tree.module):
            if isinstance(node, ast.Call) and called(node) == function.name:
                start = self._tree.span(node).start
                caller, there = _function_at(self._tree, self._tree.module.body, start), self
                if caller and caller is not function:
                    there = self._entered(caller, Given((), {}))
                    there._run(caller.body, start)
                keywords = {k.arg: there.value(k.value) for k in node.keywords if k.arg}
                return Given(tuple(map(there.value, node.args)), keywords)
        return Given((), {})

    def _entered(self, function: Any, given: Given) -> Follower:
        inner, signature = Follower(self._script, self._tree, self.sources, self), function.args
        names = [each.arg for each in (*signature.posonlyargs, *signature.args)]
        defaults = dict(zip(names[::-1], map(self.value, signature.defaults[::-1]), strict=False))
        for place, name in enumerate(name for name in names if name != "self"):
            value = given.get(name, place, defaults.get(name, UNKNOWN))
            inner.names[name] = replace(value, name=name) if isinstance(value, Table) else value
            inner.ends.pop(name, None)
        return inner

    def own_call(self, name: str, given: Given) -> Any:
        function = self._functions.get(name)
        if function is None or self._depth >= _DEEPEST_CALLS or len(self._calls) > _MOST_CALLS:
            return UNKNOWN
        self._calls.append(name)
        inner = self._entered(function, given)
        inner._run(function.body, None)
        return inner._returned

    def _run(self, body: Sequence[ast.stmt], stop: int | None) -> None:
        for statement in body:
            start, end = self._tree.span(statement)
            if stop is not None and start >= stop:
                return
            self._before[statement] = self.names.copy()
            self._step(statement, end)
            if not isinstance(statement, _FUNCTIONS):
                for suite in _suites(statement):
                    self._run(suite, stop)

    def _step(self, statement: ast.stmt, end: int) -> None:
        match statement:
            case ast.FunctionDef(name):
                self._functions[name] = statement
                if name == "__init__":
                    inner = self._entered(statement, Given((), {}))
                    inner._run(statement.body, None)
                    self.names |= {k: v for k, v in inner.names.items() if k.startswith("self.")}
            case ast.Assign(targets, value):
                found = self.value(value)
                for target in targets:
                    self._bind(target, found, end)
            case ast.AnnAssign(target, _, value) if value:
                self._bind(target, self.value(value), end)
            case ast.AugAssign(target, sign, value):
                self._bind(target, self.value(ast.BinOp(target, sign, value)), end)
            case ast.For(target, over):
                self._bind(target, self._turns(over), self._tree.span(over).end)
            case ast.Return(value):
                self._returned = self.value(value)
            case ast.Delete([ast.Subscript(owner, key)]):
                if isinstance(table := self.value(owner), Table):
                    gone = Given((), {"columns": self.value(key)})
                    self._bind(owner, steps.table_method(table, "drop", gone), end)
            case ast.Expr(value):
                self._effect(value, end)

    def _effect(self, node: ast.expr, end: int) -> None:
        owner = getattr(getattr(node, "func", None), "value", None)
        if isinstance(node, ast.Call) and owner and (name := dotted(owner)) in self.names:
            if literal(argument(node, "inplace")) is True:
                self._bind(owner, self.value(node), end)
            elif called(node) == "append" and (gathered := self._gathered(self.names[name], node)):
                self.names[name] = gathered
            elif isinstance(held := self.names[name], list | dict | Gathered):
                if called(node) not in ("items", "keys", "values", "get", "index"):
                    self.names[name] = UNKNOWN
            elif isinstance(held, Table) and called(node) in ("insert", "pop", "eval"):
                self.names[name] = replace(held, closed=False)
        shown = dotted(owner if called(node) in ("head", "tail", "sample") else node)
        cells = (*self._script.cells, len(self._tree.text) + 1)
        after = bisect_right(cells, end - 1)
        notebook, text = self.sources.notebook, self._tree.text
        if notebook and shown and not _is_known(self.names.get(shown)):
            is_last = not text[end : cells[after]].strip()
            cell = text[cells[after - 1] : cells[after]]
            if is_last and (table := shown_table(notebook, cell)):
                self.names[shown] = replace(table, name=shown)

    def _gathered(self, held: Any, appending: ast.Call) -> Gathered | None:
        item = self.value(next(iter(appending.args), None))
        if isinstance(item, Table | dict) and (isinstance(held, Gathered) or held == []):
            return Gathered((*getattr(held, "items", ()), item))
        return None

    def _turns(self, over: ast.expr) -> Any:
        value = self.value(over)
        if isinstance(value, Groups):
            key = Each(value.keys[0].values) if len(value.keys) == 1 else UNKNOWN
            return key, replace(value.of, rows=None) if isinstance(value.of, Table) else value.of
        if isinstance(value, Series | Vector):
            return Each(value.column.values)
        items = iterated(value)
        return UNKNOWN if items is UNKNOWN else Each(tuple(items))

    def _bind(self, target: ast.expr, value: Any, end: int) -> None:
        if name := dotted(target):
            owner = getattr(target, "value", None)
            if isinstance(table := self.value(owner), Table) and owner:
                self._bind(owner, _with_axis(table, name.rpartition(".")[2], value), end)
                return
            if name in self._live and not _is_known(value) and not isinstance(value, Series):
                value = self._live[name]
            if isinstance(value, Table):
                parent = value.parent if value.name == name else value.name
                value, self.ends[name] = replace(value, name=name, parent=parent), end
            self.names[name] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for place, item in enumerate(target.elts):
                self._bind(item, _part(value, place, len(target.elts)), end)
        elif isinstance(target, ast.Subscript):
            self._set_item(target, value, end)

    def _set_item(self, target: ast.Subscript, value: Any, end: int) -> None:
        owner, key = target.value, target.slice
        if isinstance(owner, ast.Attribute) and owner.attr == "loc" and isinstance(key, ast.Tuple):
            owner, key, value = owner.value, key.elts[-1], UNKNOWN
        held, name = self.value(owner), self.value(key)
        if not dotted(owner):
            return
        if isinstance(held, Table) and isinstance(name, str):
            old = held.column(name)
            if value is UNKNOWN and old and not old.text:
                self._bind(owner, replace(held, complete=False), end)
            else:
                self._bind(owner, steps.with_column(held, steps.as_column(name, value)), end)
        elif isinstance(held, Table):
            self._bind(owner, replace(held, closed=False, complete=False), end)
        elif isinstance(held, dict | list):
            keys = name.values if isinstance(name, Each) else (name,)
            is_entry = (
                isinstance(held, dict) and keys and all(type(k) in (str, int, float) for k in keys)
            )
            is_in_turn = isinstance(value, Each) and len(value.values) == len(keys)
            entries = (
                dict(zip(keys, value.values if is_in_turn else repeat(value), strict=False))
                if is_entry
                else {}
            )
            self._bind(owner, {**held, **entries} if is_entry else UNKNOWN, end)  # type: ignore[dict-item]


def _is_known(value: Any) -> bool:
    return (
        isinstance(value, Table)
        and value.closed
        and any(c.kind != "unknown" for c in value.columns)
    )


def _part(value: Any, place: int, count: int) -> Any:
    if isinstance(value, Each):
        return Each(tuple(_part(each, place, count) for each in value.values))
    return value[place] if isinstance(value, list | tuple) and len(value) == count else UNKNOWN


def _with_axis(table: Table, name: str, value: Any) -> Table:
    """After `table.index = value` or `table.columns = value`."""
    if name == "index":
        named = value.column.name if isinstance(value, Series | Vector) else ""
        return replace(table, index=(steps.as_column(named, value),))
    if name != "columns":
        return (
            steps.with_column(table, steps.as_column(name, value)) if table.column(name) else table
        )
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        return replace(table, columns=(), closed=False)
    if len(value) != len(table.columns):
        return steps.selected(replace(table, columns=()), value)
    columns = (replace(old, name=new) for old, new in zip(table.columns, value, strict=True))
    return replace(table, columns=tuple(columns))


def _suites(statement: ast.AST) -> Iterator[list[ast.stmt]]:
    """Those that run when nothing raises."""
    for field in ("body", "orelse", "finalbody"):
        if suite := getattr(statement, field, None):
            yield suite


def _function_at(tree: Tree, body: Sequence[ast.stmt], offset: int) -> Any:
    for statement in body:
        if tree.span(statement).holds(offset):
            if isinstance(statement, _FUNCTIONS):
                return statement
            inner = (_function_at(tree, suite, offset) for suite in _suites(statement))
            return next(filter(None, inner), None)
    return None
