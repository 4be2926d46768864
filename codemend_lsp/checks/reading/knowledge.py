"""What is known at one point of the reading."""

from __future__ import annotations

import ast
import math
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from codemend_lsp.checks.reading.canvas import Canvas
from codemend_lsp.checks.reading.data import Data, Table, known
from codemend_lsp.checks.reading.files import Files
from codemend_lsp.checks.reading.folding import Folder
from codemend_lsp.checks.reading.scopes import Functions, stored_in
from codemend_lsp.checks.reading.source import Source
from codemend_lsp.checks.reading.things import Block, Call, Library, Thing, figures_in
from codemend_lsp.checks.surface import members
from codemend_lsp.rewriting.imports import MODULES

_CONSTANTS = {"numpy.pi": math.pi, "math.pi": math.pi, "numpy.nan": math.nan, "numpy.e": math.e}
_SAME = {"matplotlib.pylab": "pylab", "matplotlib.pyplot.np": "numpy"} | {
    f"matplotlib.pyplot.{name}": f"matplotlib.{name}"
    for name in ("cm", "mlab", "style", "rcParams")
}
_OTHER_TABLES = re.compile(r"\b(?:geopandas|xarray|polars|hvplot|pyspark|cudf|dask|modin|mne)\b")


def library(path: str) -> Thing:
    return known(_CONSTANTS[path]) if path in _CONSTANTS else Library(_SAME.get(path, path))


class Binding(NamedTuple):
    thing: Thing
    where: ast.AST | None = None  # the statement or clause that gave it


class Knowledge(ABC):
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

    @abstractmethod
    def evaluate(self, node: ast.AST) -> Thing: ...

    @abstractmethod
    def bind(self, target: ast.AST, thing: Thing, where: ast.AST) -> None: ...

    def postpone(self, function: ast.AST) -> None:
        self._postponed.append(function)

    def is_bound(self, name: str) -> bool:
        return name in self._stores

    def unbound(self, node: ast.Name) -> Thing:
        """What a name that the script never binds must be."""
        for module in self.starred[-1:]:
            if node.id in members("matplotlib.pyplot" if module == "pylab" else module):
                return library(f"{module}.{node.id}")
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
