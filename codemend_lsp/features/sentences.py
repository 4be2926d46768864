"""Sentences that are true of a call or a keyword, with the arguments that it has."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from codemend_lsp.catalog import titles
from codemend_lsp.catalog.cookbook import Way, recipes
from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call, Value
from codemend_lsp.planning.conditions import calls_named
from codemend_lsp.syntax.basics import UNKNOWN

_LONGEST_VALUE = 40
_SIDE = re.compile(r"""["'.](top|bottom|left|right)\b""")
_FIXED_CALL = re.compile(r"(plt|\$ax|\$fig)\.([\w.]+)\(([^$\n]*)\)")
_OWNERS: Mapping[str, Any] = {"plt": "pyplot", "$ax": "axes", "$fig": "figure"}


def of_call(call: Call, figure: Sequence[Call]) -> list[str]:
    """Equally true ones: the titles of the recipes that would write just this, else one."""
    literals = {argument.name: argument.value.literal for argument in call.arguments}
    written = _fixed_ways().get(_signature(call.function, literals), ())
    fitting = [way.title for way in written if not way.on or calls_named(figure, way.on)]
    return list(dict.fromkeys(fitting)) or [*filter(None, [_composed(call)])]


def of_keyword(element: str, kind: str, value: Value) -> str | None:
    parameter = catalog().parameter(element, kind)
    if parameter and parameter.type == "switch" and not isinstance(value.literal, bool):
        return None  # it may be on or off
    return titles.setting(element, kind, value.literal, _shown(value))


def _composed(call: Call) -> str | None:
    known = {a.name: a.value.literal for a in call.arguments if a.value.literal is not UNKNOWN}
    if sentence := titles.does_with(call.function, known):
        return sentence
    only = call.arguments[0] if len(call.arguments) == 1 and call.arguments[0].name else None
    if titles.is_setter(call.function):
        said = of_keyword(f"{call.function}@{only.name}", call.kind, only.value) if only else None
        return said and said.replace("the frame", _side(call), ".spines." in call.function)
    is_kind_open = call.argument("kind") and "kind" not in known
    action = titles.does(call.function, "" if is_kind_open else call.kind)
    is_vague = action.startswith(("Set ", "Style ", "Change ", "Format "))
    if is_vague and not call.arguments:
        return None  # `plt.xlim()` only reads
    if is_vague and only and (only.keyword or call.parens is None):
        return of_keyword(f"{call.function}@{only.name}", call.kind, only.value) or action
    return action or None


def _side(call: Call) -> str:
    """Of `ax.spines["top"]`."""
    sides = _SIDE.findall(call.receiver)
    return f"the {' and '.join(sides) or 'chosen sides'} of the frame"


def _shown(value: Value) -> str:
    return value.text if len(value.text) <= _LONGEST_VALUE and "\n" not in value.text else ""


def _signature(function: str, literals: Mapping[str, Any]) -> str:
    return f"{function}{sorted(literals.items(), key=lambda item: item[0])!r}"


@cache
def _fixed_ways() -> Mapping[str, list[Way]]:
    """The ways that are one call with constant arguments, whatever was asked."""
    found = defaultdict(list)
    for way in (way for recipe in recipes().values() for way in recipe.ways):
        call = _FIXED_CALL.fullmatch(way.do)
        function = catalog().member(_OWNERS[call[1]], call[2]) if call else None
        if call and function and way.title and not way.when:
            literals = _literals(function, call[3])
            if literals is not None:
                found[_signature(function.name, literals)].append(way)
    return found


def _literals(function: Function, arguments: str) -> dict[str, Any] | None:
    try:
        call = ast.parse(f"f({arguments})", mode="eval").body
        if not isinstance(call, ast.Call) or len(call.args) > len(function.positional):
            return None
        nodes = dict(zip(function.positional, call.args, strict=False))
        nodes |= {str(keyword.arg): keyword.value for keyword in call.keywords}
        return {name: ast.literal_eval(node) for name, node in nodes.items()}
    except (SyntaxError, ValueError):
        return None
