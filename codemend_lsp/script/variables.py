"""The names that may hold data, and the columns of tables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, cast

from codemend_lsp.script.building import Builder
from codemend_lsp.script.callees import is_axes_name, is_figure_name
from codemend_lsp.script.facts import UNKNOWN, Variable
from codemend_lsp.script.names import dictionary_entries, unpack
from codemend_lsp.script.outline import MODULE, Place
from codemend_lsp.script.syntax import Node

_MOST_LINES = 300  # before the cursor, in each scope
_TABLE = re.compile(r"DataFrame|read_\w+|load_dataset|concat|merge|pivot\w*|crosstab|melt")
_VECTOR = re.compile(
    r"arange|linspace|logspace|geomspace|range|Series|date_range|list|sorted|repeat|tile|concatenate"
)
_RANDOM = re.compile(
    r"rand\w*|normal|uniform|choice|integers|exponential|poisson|gamma|lognormal|standard_normal"
    r"|zeros|ones|full|empty|binomial|beta|sample"
)
_MATRIX = re.compile(
    r"meshgrid|outer|eye|corr|corrcoef|cov|imread|confusion_matrix|[vh]stack|column_stack"
)
_REDUCING = re.compile(r"mean|sum|std|max|min|median|len|int|float")
_SIZES = ("number", "vector", "matrix")


def variables_at(builder: Builder, offset: int | None) -> tuple[Variable, ...]:
    outline = builder.outline
    last = len(outline.lines) - 1 if offset is None else outline.line_at(offset)
    scopes = outline.scopes(Place(last)) if offset is not None and last >= 0 else [MODULE]
    found: dict[str, Variable] = {}
    for scope in reversed(scopes):
        end = last + 1 if scope == scopes[0] else len(outline.lines)
        for number in outline.body_between(scope, 0, end)[-_MOST_LINES:]:
            line = outline.lines[number]
            for part, clause in enumerate(line.clauses if line.stores and not line.head else ()):
                for target in clause.targets if clause.kind == "plain" else ():
                    for name, node, _ in unpack(target, clause.values[0]):
                        if variable := _variable(builder, name, node, Place(number, part), found):
                            found.pop(name, None)
                            found[name] = variable
    return tuple(found.values())


def _variable(
    builder: Builder, name: str, node: Node, place: Place, known: dict[str, Variable]
) -> Variable | None:
    is_artist = any(n.name in ("plt", "sns", "plot") or is_axes_name(n.name) for n in node.walk())
    kind = _kind(node, known)
    if (
        is_axes_name(name)
        or is_figure_name(name)
        or (is_artist and kind != "table")
        or "plot" in (n.name for n in node.walk())
    ):
        return None
    columns = _columns(builder, name, node, place, known) if kind == "table" else ()
    value = builder.value(node, place, depth=2)
    return Variable(
        name, cast(Any, kind), value, builder.statement(place), tuple(dict.fromkeys(columns))
    )


def _kind(node: Node, known: dict[str, Variable]) -> str:
    node = node.bare
    if node.kind == "name":
        return known[node.name].kind if node.name in known else "unknown"
    if node.kind in ("constant", "string"):
        return (
            "text"
            if node.kind == "string"
            else "number"
            if node.literal not in (None, UNKNOWN)
            else "unknown"
        )
    if node.kind in ("list", "tuple", "comprehension"):
        return (
            "matrix" if node.children and _kind(node.children[0], known) == "vector" else "vector"
        )
    if dictionary_entries(node) is not None:
        return "mapping"
    if node.kind == "index":
        owner, subscript = _kind(node.children[0], known), node.children[1]
        if owner == "table":
            return "vector" if subscript.kind == "string" else "table"
        return "vector" if owner == "matrix" or node.children[0].name == "r_" else owner
    if node.kind == "call":
        return _called_kind(node, known)
    return _largest([_kind(child, known) for child in node.children])


def _called_kind(call: Node, known: dict[str, Variable]) -> str:
    callee, arguments = call.children[0], call.positional
    owner = _kind(callee.children[0], known) if callee.kind == "attribute" else "unknown"
    if _TABLE.fullmatch(callee.name) or (owner == "table" and not _MATRIX.fullmatch(callee.name)):
        return "table"
    if _VECTOR.fullmatch(callee.name):
        return "vector"
    if _MATRIX.fullmatch(callee.name) or (callee.name == "reshape" and arguments):
        return "matrix"
    if _RANDOM.fullmatch(callee.name):
        size = call.keyword("size") or next(reversed(arguments), None)
        is_flat = callee.name not in ("rand", "randn") or len(arguments) < 2
        return "vector" if is_flat and not (size and size.bare.kind == "tuple") else "matrix"
    if _REDUCING.fullmatch(callee.name) and not call.keyword("axis"):
        return "number"
    return _largest([owner, *(_kind(argument, known) for argument in arguments)])


def _largest(kinds: list[str]) -> str:
    sized = [kind for kind in kinds if kind in _SIZES]
    return "table" if "table" in kinds else max(sized, key=_SIZES.index, default="unknown")


def _columns(
    builder: Builder, name: str, node: Node, place: Place, known: dict[str, Variable]
) -> Iterator[str]:
    """Those that it is made with, then those that the script takes from it."""
    for inner in node.walk():
        listed = (
            inner.children[0]
            if inner.kind == "keyword" and inner.name in ("columns", "usecols")
            else None
        )
        listed = (
            inner.children[1]
            if inner.kind == "index" and inner.children[1].kind == "list"
            else listed
        )
        keys = builder.names.literal(listed, place)
        yield from (key for key in (keys if isinstance(keys, list) else ()) if isinstance(key, str))
        variable = known.get(inner.name) if inner.kind == "name" else None
        yield from variable.columns if variable else ()
        yield from (e.name for e in (variable.value.entries or () if variable else ()))
        for entry in inner.children if inner.kind == "dict" else ():
            yield from (
                [entry.children[0].literal] if isinstance(entry.children[0].literal, str) else []
            )
    outline = builder.outline
    taken = re.compile(
        rf"""\b{name}(?:\[\[?|\.groupby\(\[?)['"]([^'"]+)['"]|\b(?:x|y|hue|col|row|size|style)=['"]([^'"]+)['"]"""
    )
    for number in outline.occurrences(name):
        yield from (a or b for a, b in taken.findall(outline.lines[number].gist))
