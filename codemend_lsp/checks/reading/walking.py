"""Goes through a script's statements in order. Each loop and each function is read once."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from codemend_lsp.checks.reading import frames
from codemend_lsp.checks.reading.containers import item_of, unpacked
from codemend_lsp.checks.reading.data import Data, Table
from codemend_lsp.checks.reading.evaluating import evaluate
from codemend_lsp.checks.reading.knowledge import Binding, Knowledge, library
from codemend_lsp.checks.reading.scopes import changed_in, joined, parameters, stored_in
from codemend_lsp.checks.reading.things import (
    Grid,
    Library,
    Local,
    Panel,
    Thing,
)
from codemend_lsp.rewriting.imports import MODULES

_LEAVING = (ast.Return, ast.Raise, ast.Continue, ast.Break)
_QUIET_MAGIC = re.compile(r"!|%+(?:matplotlib|config|load_ext|pip|conda|autoreload|cd|time\s*$)")
_LIVE_FIGURES = re.compile(r"%matplotlib +(?!inline)\w")


class Walker(Knowledge):
    def evaluate(self, node: ast.AST) -> Thing:
        return evaluate(self, node)

    def walk(self) -> None:
        self.canvas.interactive = bool(_LIVE_FIGURES.search(self.source.text))
        source, cell = self.source, None
        broken = list(source.broken)
        for statement in source.tree.body:
            start = source.span(statement).start
            while broken and broken[0].start < start:
                self._skip(source.text[slice(*broken.pop(0))])
            if source.has_cells and cell != (cell := source.script.cell_at(start)):
                self._end_cell()
            self._suite([statement])
        for span in broken:
            self._skip(source.text[span.start : span.end])
        self._read_functions()

    def _end_cell(self) -> None:
        """A notebook closes its figures there. A script with `# %%` may be run whole."""
        if self.source.cells and not self.canvas.interactive:
            self.canvas.end_all(None)
        elif self.canvas.figure:
            self.canvas.lose_track()

    def _read_functions(self) -> None:
        outer, changed = self.names, changed_in(self.source.tree)
        top = [call for call in self.calls if call.role != "style"]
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
            calls = self._functions.calls.get(function, [])
            if (
                len(calls) == 1
                and [c for c in top if c.function or c is calls[0]] == calls
                and calls[0] is top[-1]
                and not calls[0].blocks
            ):
                self.canvas.end_all(None)  # the script's main function starts with no figure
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
            parts = unpacked(thing, target.elts)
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
            if magic := self.source.magic(statement):
                self._skip(magic)
            self._run(statement)

    def _skip(self, text: str) -> None:
        if not _QUIET_MAGIC.match(text):
            words = set(re.findall(r"\w+", text))
            self._stores.update(words if "import" in text else words - set(MODULES))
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
                self.names[name] = Binding(library(path), node)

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
            self.bind(node.target, item_of(source), node)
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
    for place, number in np.ndenumerate(grid.cells):
        panel = grid.panels[number]
        if not panel.many and (not panel.name or "[" in panel.name):
            panel.name = f"{name}[{', '.join(map(str, place))}]"
