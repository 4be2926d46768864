"""A whole buffer as Python's own syntax tree, for code that must see every operator."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from codemend_lsp.syntax.basics import UNKNOWN, Span
from codemend_lsp.syntax.lines import LINE_END
from codemend_lsp.syntax.outline import Outline

_MOST_BROKEN = 20  # top-level statements, past which the tree is empty


class Tree:
    """Without magics, and without the top-level statements that do not parse."""

    def __init__(self, outline: Outline) -> None:
        self.text = outline.text
        self.broken: list[Span] = []
        self._outline = outline
        ends = (found.end() for found in LINE_END.finditer(self.text))
        self._starts = [int(self.text.startswith("\ufeff")), *ends]
        self.module = self._parse()

    def _parse(self) -> ast.Module:
        outline, code = self._outline, self.text
        for number, line in enumerate(outline.lines):
            if line.head == "magic":
                start, end = outline.line_span(number)
                code = _blanked(code, Span(start + len(line.indent), end), "0")
        for _ in range(_MOST_BROKEN):
            try:
                with warnings.catch_warnings(action="ignore"):
                    return ast.parse(code.removeprefix("\ufeff"))
            except SyntaxError as error:
                at = self._starts[min(error.lineno or 1, len(self._starts)) - 1]
                top = outline.top(max(outline.line_at(at), 0))
                while top and outline.starts[top] in (span.start for span in self.broken):
                    top = outline.top(top - 1)
                self.broken.append(outline.span_between(top, outline.end(top)))
                code = _blanked(code, self.broken[-1])
            except (ValueError, RecursionError, MemoryError):
                break
        self.broken = [Span(0, len(code))]
        return ast.Module([], [])

    def span(self, node: Any) -> Span:
        return Span(
            self._offset(node.lineno, node.col_offset),
            self._offset(node.end_lineno, node.end_col_offset),
        )

    def _offset(self, line: int, byte: int) -> int:
        start = self._starts[line - 1]
        head = self.text[start : start + byte]
        return start + (
            byte if head.isascii() else len(head.encode()[:byte].decode(errors="ignore"))
        )

    def source(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        nodes = ast.walk(self.module)
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(n for n in (node, *self.ancestors(node)) if isinstance(n, ast.stmt))

    def call_at(self, span: Span) -> ast.Call | None:
        for statement in self.module.body:
            if self.span(statement).holds(span.start):
                calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
                if found := next((call for call in calls if self.span(call) == span), None):
                    return found
        return None


def _blanked(code: str, span: Span, filler: str = "") -> str:
    """With its line ends kept, so that later lines keep their numbers."""
    old = code[span.start : span.end]
    new = "".join(letter if letter in "\r\n" else " " for letter in old)
    return code[: span.start] + filler + new[len(filler) :] + code[span.end :]


def literal(node: ast.AST | None) -> Any:
    try:
        return ast.literal_eval(node) if node else UNKNOWN  # type: ignore[arg-type]
    except (ValueError, TypeError, SyntaxError, RecursionError):
        return UNKNOWN


def called(node: ast.AST | None) -> str:
    """The last name of what a call calls: `mean` in `df.a.mean()`; "" for any other node."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", "") or getattr(function, "id", "")


def dotted(node: ast.AST | None) -> str:
    """`a.b.c`, if that is all there is to it."""
    if isinstance(node, ast.Attribute):
        return (base := dotted(node.value)) and f"{base}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def argument(call: ast.Call, name: str, position: int | None = None) -> ast.expr | None:
    found = next((keyword.value for keyword in call.keywords if keyword.arg == name), None)
    if found is None and position is not None and position < len(call.args):
        return call.args[position]
    return found


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
