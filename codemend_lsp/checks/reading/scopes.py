"""Which names a stretch of code binds or changes, and what its functions are given."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from codemend_lsp.checks.reading.data import Data, Table
from codemend_lsp.checks.reading.source import Source
from codemend_lsp.checks.reading.things import Call, Figure, Grid, Library, Local, Panel, Thing

CHANGING_METHODS = frozenset(
    """append extend insert remove pop clear sort reverse update add setdefault fill resize
    popitem""".split()
)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_PLOTS = re.compile(r"plt|pylab|sns|plot|draw|show|hist|fig|\bax")


def _within(root: ast.AST) -> Iterator[ast.AST]:
    waiting = list(ast.iter_child_nodes(root))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _SCOPES):
            waiting += ast.iter_child_nodes(node)


def stored_in(root: ast.AST, deep: bool = False) -> Counter[str]:
    """How often each name is bound. `deep` counts inner functions too."""
    names: Counter[str] = Counter()
    for node in ast.walk(root) if deep else _within(root):
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                names[node.id] += 1
        elif isinstance(node, ast.alias):
            names[node.asname or node.name.partition(".")[0]] += 1
        elif isinstance(node, ast.arg):
            names[node.arg] += 1
        elif isinstance(name := getattr(node, "name", None), str):
            names[name] += 1
    return names


def changed_in(root: ast.AST) -> set[str]:
    """The names whose objects may be changed in place."""
    names = set()
    for node in ast.walk(root):
        target: Any = None
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            in_place = any(keyword.arg == "inplace" for keyword in node.keywords)
            target = node.func if in_place or node.func.attr in CHANGING_METHODS else None
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            target = node
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def joined(first: Thing, *others: Thing) -> Thing:
    """What is true of a name that may hold any of these."""
    if all(other == first for other in others):
        return first
    things = [first, *others]
    if all(isinstance(thing, Table) for thing in things):
        return Table()
    if all(isinstance(thing, Panel) for thing in things):
        return Panel(Figure())
    if isinstance(first, Library) and all(getattr(o, "form", "") == "none" for o in others):
        return first  # an optional import
    forms = {getattr(thing, "form", "") for thing in things}
    return Data(forms.pop()) if forms == {"list"} else None


class Functions:
    """The script's own functions, and the calls of them."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.calls: dict[ast.AST, list[Call]] = {}

    def note_call(self, function: Local, call: Call) -> None:
        self.calls.setdefault(function.node, []).append(call)

    def may_plot(self, function: Local) -> bool:
        """Whether it looks like plotting, or makes calls for their effect."""
        if _PLOTS.search(self._source.of(function.node)):
            return True
        return any(
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
            for node in ast.walk(function.node)
        )


def parameters(function: Any, functions: Functions, source: Source) -> dict[str, Thing]:
    """What each holds, where every call agrees or its annotation says."""
    declared = [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]
    calls = functions.calls.get(function, [])
    found: dict[str, Thing] = {}
    for place, parameter in enumerate(declared):
        given = [_given(call, place, parameter.arg) for call in calls]
        thing = _inside(given[0]) if given else None
        if len(given) > 1:
            alike = all(type(other) is type(given[0]) for other in given)
            thing = Panel(Figure()) if alike and isinstance(thing, Panel) else None
        annotation = source.of(parameter.annotation) if parameter.annotation else ""
        usual = parameter.arg == "ax" and not annotation and "matplotlib" in source.text
        if thing is None and (usual or re.match(r"(?:[\w.]+\.)?Axes\b", annotation)):
            thing = Panel(Figure())
        if isinstance(thing, Panel):
            thing.name = parameter.arg
        found[parameter.arg] = thing
    return found


def _given(call: Call, place: int, name: str) -> Thing:
    if call.starred:
        return None
    given = call.node.args
    return call.things.get(given[place]) if place < len(given) else call.thing(name)


def _inside(thing: Thing) -> Thing:
    """As a function sees its argument: other callers, in other files, may give other data."""
    if isinstance(thing, Panel):
        return Panel(Figure(), projection=thing.projection)
    if isinstance(thing, Grid):
        return Grid(Figure(), thing.dimensions, None, thing.projection)
    if isinstance(thing, Figure):
        return Figure()
    if isinstance(thing, Data):
        return None if thing.single or thing.form == "none" else replace(thing, items=())
    return thing if isinstance(thing, Table) else None
