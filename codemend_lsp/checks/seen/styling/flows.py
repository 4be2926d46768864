"""Follows a value back to the literals that it may be: through names, loops, tables and calls."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import lru_cache

from codemend_lsp.facts.figures import Value
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.tree import called

# What to take from a value, outermost first: an item by its index or key, or None for each.
Path = tuple[int | str | None, ...]

_PASSING = ("list", "tuple", "sorted", "reversed", "iter", "cycle")
_DEEPEST = 12


def literals_of(script: Script, value: Value) -> list[tuple[Span, object]] | None:
    """None where something else may flow in too."""
    spelt = value.origin or value
    if isinstance(spelt.literal, str | int | float) and spelt.origin is None:
        return [(spelt.span, spelt.literal)]  # which needs no tree of a long script
    tree = script.tree_around([value.span.start])
    around = (s for s in tree.module.body if tree.span(s).holds(value.span.start))
    nodes = (n for statement in around for n in ast.walk(statement) if isinstance(n, ast.expr))
    node = next((node for node in nodes if tree.span(node) == value.span), None)
    found = list(dict.fromkeys(_flows(tree.module).into(node, (), 0)))
    if not found or None in found:
        return None
    return [(tree.span(constant), constant.value) for constant in found if constant]


class _Flows:
    def __init__(self, module: ast.Module) -> None:
        kinds = (ast.Assign, ast.For, ast.comprehension, ast.FunctionDef, ast.Call)
        self._nodes = [node for node in ast.walk(module) if isinstance(node, kinds)]

    def into(self, node: ast.AST | None, path: Path, depth: int) -> Iterator[ast.Constant | None]:
        steps = list(self._steps(node, path)) if node and depth < _DEEPEST else []
        if isinstance(node, ast.Constant) and not path:
            yield node
        elif not steps:
            yield None
        for source, rest in steps:
            yield from self.into(source, rest, depth + 1)

    def _steps(self, node: ast.AST, path: Path) -> Iterator[tuple[ast.AST, Path]]:
        first, rest = (path[0] if path else None), path[1:]
        match node:
            case ast.List(items) | ast.Tuple(items):
                is_one = isinstance(first, int) and first < len(items)
                yield from ((item, rest) for item in ([items[first]] if is_one else items))  # type: ignore[index]
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                own = [v for k, v in pairs if first and getattr(k, "value", None) == first]
                yield from ((value, rest) for value in own or values)
            case ast.IfExp(_, one, other):
                yield from ((one, path), (other, path))
            case ast.ListComp(item) | ast.GeneratorExp(item):
                yield item, rest
            case ast.Subscript(whole, ast.Slice()):
                yield whole, path
            case ast.Subscript(whole, index):
                yield (
                    whole,
                    (
                        getattr(index, "value", None) if isinstance(index, ast.Constant) else None,
                        *path,
                    ),
                )
            case ast.Name(name):
                yield from self._bindings(name, path)
            case ast.Call():
                yield from self._results(node, path)

    def _results(self, call: ast.Call, path: Path) -> Iterator[tuple[ast.AST, Path]]:
        name, owner = called(call), getattr(call.func, "value", call.func)
        part = path[1] if len(path) > 1 else None
        if name in _PASSING and call.args:
            yield call.args[0], path
        elif name == "next" and call.args:
            yield call.args[0], (None, *path)
        elif name == "zip" and isinstance(part, int) and part < len(call.args):
            yield call.args[part], (None, *path[2:])
        elif name in ("enumerate", "items") and part == 1:
            yield (call.args[0] if call.args else owner), (None, *path[2:])
        elif name == "values":
            yield owner, path
        elif name == "get":
            yield owner, (None, *path)
            yield from ((default, path) for default in call.args[1:])
        elif name == "map" and len(call.args) == 1:
            yield call.args[0], path
        elif name == "dict":
            own = [keyword for keyword in call.keywords if path and keyword.arg == path[0]]
            yield from ((keyword.value, path[1:]) for keyword in own or call.keywords)
            yield from ((pairs, (None, 1, *path[1:])) for pairs in call.args)

    def _bindings(self, name: str, path: Path) -> Iterator[tuple[ast.AST, Path]]:
        for node in self._nodes:
            if isinstance(node, ast.Assign):
                places = (place for target in node.targets for place in _places(target, name))
                yield from ((node.value, (*place, *path)) for place in places)
            elif isinstance(node, ast.For | ast.comprehension):
                yield from ((node.iter, (None, *at, *path)) for at in _places(node.target, name))
            elif isinstance(node, ast.FunctionDef):
                yield from ((given, path) for given in self._passed(node, name))

    def _passed(self, function: ast.FunctionDef, name: str) -> Iterator[ast.AST]:
        names = [parameter.arg for parameter in function.args.args]
        if name not in names:
            return
        position, defaults = names.index(name), function.args.defaults
        yield from (
            defaults[position - len(names) :][:1] if len(names) - position <= len(defaults) else ()
        )
        position -= names[0] == "self"
        for call in self._nodes:
            if isinstance(call, ast.Call) and called(call) == function.name:
                yield from call.args[position : position + 1]
                yield from (keyword.value for keyword in call.keywords if keyword.arg == name)


_flows = lru_cache(maxsize=1)(_Flows)


def _places(target: ast.AST, name: str) -> Iterator[Path]:
    if isinstance(target, ast.Name) and target.id == name:
        yield ()
    elif isinstance(target, ast.Tuple | ast.List):
        for index, item in enumerate(target.elts):
            yield from ((index, *place) for place in _places(item, name))
