"""The statement that an error or a warning is about."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass
from typing import TypeVar

from codemend_lsp.checks.reading.data import Data, Table
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Artist, Call, Figure, Grid, Panel, Thing

Node = TypeVar("Node", bound=ast.AST)


@dataclass(frozen=True)
class Site:
    """The statement that a message is about."""

    program: Program
    statement: ast.stmt
    columns: tuple[str, ...] = ()  # of the tables that the run held

    def nodes(self, kind: type[Node]) -> list[Node]:
        """Of a compound statement, only those in its header."""
        body = getattr(self.statement, "body", None)
        end = body[0].lineno if body else float("inf")
        found = (node for node in ast.walk(self.statement) if isinstance(node, kind))
        return [node for node in found if getattr(node, "lineno", 0) < end]

    @property
    def calls(self) -> list[Call]:
        return list(filter(None, map(self.program.call_of, self.nodes(ast.Call))))

    def texts(self, value: str) -> list[ast.expr]:
        """The literals here, or behind the names here, that are this text."""
        roots = [self.statement, *map(self.program.origin, self.nodes(ast.Name))]
        nodes = (node for root in roots for node in ast.walk(root))
        return [n for n in dict.fromkeys(nodes) if isinstance(n, ast.Constant) and n.value == value]


def site_at(program: Program, line: int) -> Site | None:
    """The innermost statement on that line."""
    around = [
        node
        for node in ast.walk(program.source.tree)
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    tables = (program.thing(name) for name in program.nodes(ast.Name))
    columns = {c: None for table in tables if isinstance(table, Table) for c in table.columns}
    return Site(program, around[-1], tuple(columns)) if around else None


def learn(site: Site, message: str) -> None:
    """Tells the reading what the message says an expression is, so that the checks see more."""
    found = re.search(r"'(?:\w+\.)*(\w+)' object has no attribute '(\w+)'", message)
    for node in site.nodes(ast.Attribute) if found else ():
        if found and node.attr == found[2] and site.program.thing(node.value) is None:
            site.program.assume(node.value, _instance_of(found[1]))


def _instance_of(kind: str) -> Thing:
    panels = {"Axes": "", "AxesSubplot": "", "Axes3D": "3d", "PolarAxes": "polar"}
    if kind in panels:
        return Panel(Figure(), projection=panels[kind])
    others: dict[str, Thing] = {
        "Figure": Figure(),
        "ndarray": Grid(Figure(), 1),
        "list": Data("list", item=Artist("Line2D")),
        "DataFrame": Table(),
        "Series": Data("series"),
    }
    return others.get(kind, Artist("Tick" if kind.endswith("Tick") else kind))
