"""Arithmetic on the script's variables that a wish spells out, as in "2 * sin(t)"."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemend_lsp.facts.figures import Variable
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import spellings
from codemend_lsp.understanding.wish import Wish, overlaps

_UNBOUND = "x"  # a formula may use it though the script has none
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow)
_JOINED = re.compile(r"[a-z\d][-/][a-z]+|[a-z]-\d", re.IGNORECASE)  # "x-y plot", "x/y"
_COMPUTES = re.compile(r"[*^+]|\w\(| [-/] |/\d")


class Formula(NamedTuple):
    source: str  # built anew from names, numbers and known functions
    said: str
    span: Span  # with any "y =" before it
    names: tuple[str, ...]  # the arrays that it reads


def read_formulas(
    wish: Wish, variables: Sequence[Variable], of_numbers: bool = False
) -> Iterator[Formula]:
    """Each reads an array, unless they are `of_numbers`."""
    if not _COMPUTES.search(wish.text):
        return
    known = {v.name: v for v in variables if v.kind in ("vector", "matrix", "number", "unknown")}
    names = "|".join(map(re.escape, [*known, _UNBOUND, "pi"]))
    call = rf"(?:np\.)?(?:{'|'.join(spellings('functions'))})\("
    operand = rf"(?:-?(?:{call}|\())*-?(?:\d*(?:{names})|\d+(?:\.\d+)?)\b\)*"
    chain = rf"(?<![\w.])(?:\w+(?:\(\w\))? ?= ?)?({operand}(?: ?(?:\*\*|[-+*/^]) ?{operand})*)"
    for found in re.finditer(chain, wish.text):
        said, span = _balanced(found[1]), Span(*found.span())
        is_text = overlaps(span, wish.spans(Tag.TEXT)) and not _has_data(wish, span)
        if _COMPUTES.search(said) and not (is_text or _JOINED.fullmatch(said)):
            for formula in _formula(said, span, known):
                is_named = re.search(rf"\b(?:{'|'.join([*known, 'np'])})\b", formula.source)
                yield from [formula] if (is_named if of_numbers else formula.names) else ()


def _has_data(wish: Wish, span: Span) -> bool:
    return overlaps(span, wish.spans(Tag.X, Tag.Y))


def _balanced(text: str) -> str:
    while text.count(")") > text.count("(") and text.endswith(")"):
        text = text[:-1]
    return text


def _formula(said: str, span: Span, known: dict[str, Variable]) -> Iterator[Formula]:
    code = re.sub(r"\b(\d+)(?=[a-z])", r"\1*", said.replace("^", "**").replace("np.", ""))
    rebuilder = _Rebuilder(known)
    try:
        source = ast.unparse(rebuilder.rebuilt(ast.parse(code, mode="eval").body))
    except (SyntaxError, ValueError, RecursionError):
        return
    yield Formula(source, said, span, tuple(dict.fromkeys(rebuilder.arrays)))


class _Rebuilder:
    def __init__(self, known: dict[str, Variable]) -> None:
        self._known = known
        self.arrays: list[str] = []

    def rebuilt(self, node: ast.expr, is_argument: bool = False) -> ast.expr:
        match node:
            case ast.BinOp(left, operator, right) if isinstance(operator, _OPERATORS):
                return ast.BinOp(self.rebuilt(left), operator, self.rebuilt(right))
            case ast.UnaryOp(ast.USub(), operand):
                return ast.UnaryOp(ast.USub(), self.rebuilt(operand))
            case ast.Constant(int() | float()):
                return node
            case ast.Call(ast.Name(name), [argument], []) if name in spellings("functions"):
                return _numpy(spellings("functions")[name], self.rebuilt(argument, True))
            case ast.Name("pi") if "pi" not in self._known:
                return ast.Name("np.pi")
            case ast.Name(name) if name in self._known or name == _UNBOUND:
                variable = self._known.get(name)
                self.arrays += [name] * (not variable or variable.kind != "number")
                is_list = variable and re.match(r"[\[(]|(list|range|sorted)\(", variable.value.text)
                return _numpy("array", node) if is_list and not is_argument else node
        raise ValueError


def _numpy(function: str, argument: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(f"np.{function}"), [argument], [])
