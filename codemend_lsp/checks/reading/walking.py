"""Goes through a script's statements in order. Each loop and each function is read once."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from codemend_lsp.checks.reading import evaluating, frames
from codemend_lsp.checks.reading.calls import Block, Call
from codemend_lsp.checks.reading.canvas import Canvas
from codemend_lsp.checks.reading.data import Data, Table
from codemend_lsp.checks.reading.files import Files
from codemend_lsp.checks.reading.folding import Folder
from codemend_lsp.checks.reading.scopes import Functions, changed_in, joined, parameters, stored_in
from codemend_lsp.checks.reading.source import Source
from codemend_lsp.checks.reading.things import Grid, Library, Local, Panel, Thing, figures_in
from codemend_lsp.checks.surface import members
from codemend_lsp.rewriting.imports import MODULES

_LEAVING = (ast.Return, ast.Raise, ast.Continue, ast.Break)
_QUIET_MAGIC = re.compile(r"!|%+(?:matplotlib|config|load_ext|pip|conda|autoreload|cd|time\s*$)")
_CELL_MARK = re.compile(r"^[ \t]*# ?(?:%%|In ?\[|#{20})", re.M)
_OTHER_TABLES = re.compile(r"\b(?:geopandas|xarray|polars|hvplot|pyspark|cudf|dask|modin|mne)\b")
_LIVE_FIGURES = re.compile(r"%matplotlib +(?!inline)\w")


class Binding(NamedTuple):
    thing: Thing
    where: ast.AST | None = None  # the statement or clause that gave it


class Walker:
    evaluate = evaluating.evaluate
    item_of = staticmethod(evaluating.item_of)
    mapping = staticmethod(evaluating.mapping)
    flattened = staticmethod(evaluating.flattened)

    def __init__(self, source: Source, files: Files, pause: Callable[[], None]) -> None:
        self.source, self._pause = source, pause
        self.table_read_by, self.opened = files.table_read_by, files.opened
        self.canvas, self.folder = Canvas(), Folder()
        self.calls: list[Call] = []
        self.things: dict[ast.AST, Thing] = {}
        self.nodes: dict[type, list[Any]] = {}
        self.bindings: dict[ast.AST, Binding] = {}  # of each name that is read
        self.undefined: list[ast.Name] = []
        self.starred: list[str] = []  # modules whose names are all imported; "" for unknown code
        self.names: dict[str, Binding] = {}
        self.blocks: tuple[Block, ...] = ()
        self.unit: ast.AST = source.tree
        self.statement: ast.stmt = ast.Pass()
        self.other_backend = "plotting.backend" in source.text or "backend=" in source.text
        self.only_pandas = "pandas" in source.text and not _OTHER_TABLES.search(source.text)
        self._stores: Counter[str] = stored_in(source.tree, deep=True)
        self._functions = Functions(source)
        self.note_call, self.may_plot = self._functions.note_call, self._functions.may_plot
        self._postponed: list[Any] = []
        marks = [mark.start() for mark in _CELL_MARK.finditer(source.text)]
        self._cells = sorted([*source.cells[1:], *marks], reverse=True)

    def walk(self) -> None:
        self.canvas.interactive = bool(_LIVE_FIGURES.search(self.source.text))
        for statement in self.source.tree.body:
            self._end_cells_before(statement)
            self._suite([statement])
        self._read_functions()

    def _end_cells_before(self, statement: ast.stmt) -> None:
        while self._cells and self._cells[-1] <= self.source.span(statement).start:
            real = self._cells.pop() in self.source.cells
            if real and not self.canvas.interactive:
                self.canvas.end_all(None)
            elif self.canvas.figure:
                self.canvas.lose_track()

    def _read_functions(self) -> None:
        outer, changed = self.names, changed_in(self.source.tree)
        for function in self._postponed:
            own = stored_in(function)
            self.names = {}
            for node in ast.walk(function):
                name = getattr(node, "id", "")
                if name in outer and name not in own and name not in self.names:
                    thing = outer[name].thing
                    self.escape([thing])
                    steady = self._stores[name] == 1 and name not in changed
                    if isinstance(thing, Library | Local) or steady:
                        self.names[name] = outer[name]
            for name, thing in parameters(function, self._functions, self.source).items():
                self.names[name] = Binding(thing, function)
            self.unit, self.blocks = function, ()
            self.canvas.lose_track(spoil=False)
            if isinstance(function, ast.Lambda):
                self.statement = self.source.statement(function)
                self.evaluate(function.body)
            else:
                self._suite(function.body)
            self._read_before(function)

    def _read_before(self, function: ast.AST) -> None:
        """What an inner function can reach may change whenever that is called."""
        inner = (other for other in self._postponed if other is not function)
        last = getattr(function, "end_lineno", 0)
        for other in inner:
            if getattr(function, "lineno", 0) <= other.lineno <= last:
                used = {node.id for node in ast.walk(other) if isinstance(node, ast.Name)}
                self.escape([self.names[name].thing for name in used if name in self.names])

    def postpone(self, function: ast.AST) -> None:
        self._postponed.append(function)

    def is_bound(self, name: str) -> bool:
        return name in self._stores

    def unbound(self, node: ast.Name) -> Thing:
        """What a name that the script never binds must be."""
        for module in self.starred[-1:]:
            if node.id in members("matplotlib.pyplot" if module == "pylab" else module):
                return evaluating.library(f"{module}.{node.id}")
        if not self.starred:
            self.undefined.append(node)
        usual = node.id in ("plt", "np", "pd", "sns", "mpl", "mdates", "mticker")
        return Library(MODULES[node.id]) if usual else None

    def escape(self, things: Iterable[Thing]) -> None:
        for thing in things:
            for figure in figures_in(thing):
                figure.whole = False

    def change(self, old: Thing, new: Thing, holder: ast.AST | None = None) -> None:
        """Every name for the thing now has the new one. What holds it is no longer known."""
        for name, binding in self.names.items():
            if binding.thing is old:
                self.names[name] = Binding(new, self.statement)
        if isinstance(holder, ast.Subscript | ast.Attribute):
            self._spoil(holder.value)

    def _spoil(self, node: ast.AST) -> None:
        thing = self.things.get(node)
        if isinstance(thing, Table | Data):
            self.change(thing, Table() if isinstance(thing, Table) else Data(thing.form), node)

    def bind(self, target: ast.AST, thing: Thing, where: ast.AST) -> None:
        self.things[target] = thing
        if isinstance(target, ast.Name):
            self.names[target.id] = Binding(thing, where)
            if isinstance(thing, Panel) and (not thing.name or "[" in thing.name):
                thing.name = target.id
            if isinstance(thing, Grid) and thing.cells is not None:
                _name_cells(thing, target.id)
            for name in [name for name in self.names if name.startswith(f"{target.id}.")]:
                del self.names[name]
        elif isinstance(target, ast.Tuple | ast.List):
            parts = _unpacked(thing, target.elts)
            if not any(parts):
                self.escape([thing])
            for element, part in zip(target.elts, parts, strict=True):
                self.bind(element, part, where)
        elif isinstance(target, ast.Starred):
            self.bind(target.value, None, where)
        elif isinstance(target, ast.Attribute | ast.Subscript):
            self._store(target, thing, where)

    def _store(self, target: ast.Attribute | ast.Subscript, thing: Thing, where: ast.AST) -> None:
        owner = self.evaluate(target.value)
        key = self.evaluate(target.slice) if isinstance(target, ast.Subscript) else None
        self.nodes.setdefault(ast.Store, []).append(target)
        self.escape([thing])
        if isinstance(owner, Table) and isinstance(target, ast.Subscript):
            self.change(owner, frames.with_column(owner, key, thing), target.value)
        elif isinstance(owner, Table) and getattr(target, "attr", "") == "index":
            self.change(owner, replace(owner, index=frames.as_series(thing, "index")))
        elif isinstance(owner, Table | Data):
            self._spoil(target.value)
        elif isinstance(target, ast.Attribute) and getattr(target.value, "id", "") == "self":
            kept = thing if isinstance(thing, Panel | Grid) else None
            self.names[f"self.{target.attr}"] = Binding(kept, where)

    def _suite(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._pause()
            self.statement = statement
            self.nodes.setdefault(type(statement), []).append(statement)
            blanked = self.source.blanked and self.source.blanked.get(
                self.source.span(statement).start
            )
            if blanked:
                self._skip(self.source.text[blanked.span.start : blanked.span.end])
            self._run(statement)

    def _skip(self, text: str) -> None:
        if not _QUIET_MAGIC.match(text):
            words = set(re.findall(r"\w+", text))
            self._stores.update(words - set(MODULES))
            self._forget(w for w in words if not isinstance(self._held(w), Library))
            self.canvas.lose_track()
            self.starred += [""] * text.startswith(("%run", "%pylab", "%load ", "%store"))

    def _held(self, name: str) -> Thing:
        return self.names[name].thing if name in self.names else None

    def _forget(self, names: Iterable[str]) -> None:
        for name in list(names):
            self.escape([self._held(name)])
            self.names.pop(name, None)

    def _run(self, node: ast.stmt) -> None:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            thing = self.evaluate(node.value)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self.bind(target, thing, node)
        elif isinstance(node, ast.AugAssign):
            self.escape([self.evaluate(node.value)])
            self.bind(node.target, None, node)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self._import(node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            self.postpone(node)
            self.names[node.name] = Binding(None if node.decorator_list else Local(node), node)
        elif isinstance(node, ast.ClassDef):
            names = dict(self.names)
            self._suite(node.body)
            self.names = {**names, node.name: Binding(None, node)}
        elif isinstance(node, ast.For | ast.AsyncFor | ast.While):
            self._loop(node)
        elif isinstance(node, ast.With | ast.AsyncWith):
            for item in node.items:
                thing = self.evaluate(item.context_expr)
                if item.optional_vars:
                    self.bind(item.optional_vars, thing if isinstance(thing, Data) else None, node)
            self._suite(node.body)
        elif isinstance(node, ast.If):
            self.evaluate(node.test)
            if "__main__" in ast.dump(node.test) and not node.orelse:
                self._suite(node.body)
            else:
                self._branches(node, [node.body, node.orelse])
        elif isinstance(node, ast.Try | ast.TryStar):
            self._branches(node, [node.body + node.orelse, *(h.body for h in node.handlers)])
            self._suite(node.finalbody)
        elif isinstance(node, ast.Match):
            self._forget(stored_in(node))
            self._branches(node, [*(case.body for case in node.cases), []])
        elif isinstance(node, ast.Delete):
            self._forget(changed_in(node) | set(stored_in(node)))
        else:
            parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
            things = [self.evaluate(part) for part in parts]
            if not isinstance(node, ast.Expr):
                self.escape(things)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                path = alias.name if alias.asname else alias.name.partition(".")[0]
                name = alias.asname or path
            else:
                module = "." * node.level + (node.module or "")
                path, name = f"{module}.{alias.name}", alias.asname or alias.name
            if name == "*":
                self.starred.append(path.removesuffix(".*"))
            else:
                self.names[name] = Binding(evaluating.library(path), node)

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        source = None if isinstance(node, ast.While) else self.evaluate(node.iter)
        for name in stored_in(node).keys() & self.names.keys():
            if not isinstance(self._held(name), Library):
                self.names[name] = Binding(None, node)
        for name in changed_in(node) & self.names.keys():
            if isinstance(thing := self._held(name), Table):
                self.change(thing, Table())
            elif isinstance(thing, Data):
                self.change(thing, Data(thing.form, order="empty" * (thing.length == 0)))
        blocks, self.blocks = self.blocks, (*self.blocks, (node, 0))
        if isinstance(node, ast.While):
            self.evaluate(node.test)
        else:
            self.bind(node.target, self.item_of(source), node)
        self._suite(node.body)
        self.blocks = blocks
        self._suite(node.orelse)

    def _branches(self, node: ast.stmt, suites: Sequence[Sequence[ast.stmt]]) -> None:
        names, blocks, state = self.names, self.blocks, self.canvas.state
        ends = []
        for number, suite in enumerate(suites):
            self.names, self.blocks = dict(names), (*blocks, (node, number))
            self.canvas.restore(state)
            self._suite(suite)
            if not (suite and isinstance(suite[-1], _LEAVING)):
                ends.append((self.names, self.canvas.state))
        self.names, self.blocks = dict(ends[0][0] if ends else names), blocks
        for other, _ in ends[1:]:
            for name in other.keys() | self.names.keys():
                mine, theirs = self.names.get(name), other.get(name)
                if mine is not theirs:
                    things = [binding.thing for binding in (mine, theirs) if binding]
                    thing = joined(*things)
                    self.escape(each for each in things if each is not thing)
                    self.names[name] = Binding(thing, node)
        self.canvas.restore(ends[0][1] if ends else state)
        if any(end != ends[0][1] for _, end in ends):
            self.escape(end.figure for _, end in ends)
            self.canvas.lose_track()


def _name_cells(grid: Grid, name: str) -> None:
    for place, panel in np.ndenumerate(grid.cells):
        if not panel.many and (not panel.name or "[" in panel.name):
            panel.name = f"{name}[{', '.join(map(str, place))}]"


def _unpacked(thing: Thing, targets: Sequence[ast.expr]) -> Sequence[Thing]:
    count, nothing = len(targets), [None] * len(targets)
    if any(isinstance(target, ast.Starred) for target in targets):
        return nothing
    if isinstance(thing, Grid):
        if thing.cells is None or len(thing.cells) != count:
            return nothing
        if thing.dimensions == 1:
            return list(thing.cells)
        return [replace(thing, dimensions=1, cells=row) for row in thing.cells]
    if not isinstance(thing, Data) or thing.form in ("dict", "text"):
        return nothing
    if thing.items:
        return thing.items if len(thing.items) == count else nothing
    if thing.known and thing.form in ("list", "tuple", "array") and len(thing.value) == count:
        return [frames.known(value, thing) for value in thing.value]
    return [thing.item] * count
