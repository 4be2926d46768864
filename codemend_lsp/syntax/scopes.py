"""The names that a script reads where nothing has bound them."""

from __future__ import annotations

import ast
import builtins
from collections import Counter
from dataclasses import dataclass, field

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(eq=False)
class _Scope:
    title: str
    parent: _Scope | None = None
    bound: set[str] = field(default_factory=set)
    early: set[str] = field(default_factory=set)  # read before this scope had bound them
    declared: set[str] = field(default_factory=set)  # `global` or `nonlocal`
    is_function: bool = False

    def finds_outside(self, name: str) -> bool:
        if self.is_function and name in self.bound - self.declared:
            return False
        outer = self.parent
        while outer and name not in outer.bound:
            outer = outer.parent
        return outer is not None or hasattr(builtins, name)


def unbound_names(tree: ast.Module) -> set[str]:
    """Each as `name in function`, or alone if nothing in the script binds it.

    After a star import, a name that the script never binds is taken to come from there.
    """
    scopes = [_Scope("the module")]
    _walk(tree, scopes[0], scopes, frozenset())
    anywhere = set().union(*(scope.bound for scope in scopes))
    return {
        f"{name} in {scope.title}" if name in anywhere else name
        for scope in scopes
        for name in scope.early
        if not scope.finds_outside(name) and (name in anywhere or "*" not in anywhere)
    }


def bound_on_one_branch(tree: ast.Module) -> set[str]:
    """Names that only one side of an `if` binds, and that code outside it reads."""
    found = set()
    uses = Counter((node.id, type(node.ctx)) for node in _names(tree))
    for choice in (node for node in ast.walk(tree) if isinstance(node, ast.If)):
        inner = Counter((node.id, type(node.ctx)) for node in _names(choice))
        ways = [{n.id for s in way for n in _names(s)} for way in (choice.body, choice.orelse)]
        found |= {
            name
            for name in ways[0] ^ ways[1]
            if inner[name, ast.Store] == uses[name, ast.Store] > 0
            and inner[name, ast.Load] < uses[name, ast.Load]
        }
    return found


def _names(node: ast.AST) -> list[ast.Name]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Name)]


def _walk(node: ast.AST, scope: _Scope, scopes: list[_Scope], inner: frozenset[str]) -> None:
    """In the order of running. `inner` are the variables of the comprehensions around."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(name, ast.Load()) if name not in scope.bound and name not in inner:
            scope.early.add(name)
        case ast.Name(name, ast.Store()) if name not in inner:
            scope.bound.add(name)
        case ast.arg(name) | ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            scope.bound.add(name)
        case ast.alias(name, alias):
            scope.bound.add(alias or name.partition(".")[0])
        case ast.Global(names) | ast.Nonlocal(names):
            scope.declared.update(names)
            scopes[0].bound.update(names)
        case ast.Assign(targets, value):
            children = [value, *targets]
    if isinstance(node, COMPREHENSIONS):
        parts = (part for loop in node.generators for part in ast.walk(loop.target))
        inner |= {part.id for part in parts if isinstance(part, ast.Name)}
    elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        title = getattr(node, "name", "a lambda")
        scope.bound.add(title)
        scope = _Scope(title, scope, is_function=isinstance(node, FUNCTIONS))
        scopes.append(scope)
    for child in children:
        _walk(child, scope, scopes, inner)
