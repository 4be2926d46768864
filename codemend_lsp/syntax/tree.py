"""A whole buffer as Python's own syntax tree, for code that must see every operator."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from codemend_lsp.syntax.basics import UNKNOWN, Span
from codemend_lsp.syntax.lines import LINE_END
from codemend_lsp.syntax.outline import Outline

_MOST_BROKEN = 20  # top-level statements, past which the tree is empty


class Tree:
    """Without magics, and without the top-level statements that do not parse.

    Given `statements`, each a range of logical lines, it holds only those.
    """

    def __init__(self, outline: Outline, statements: Sequence[range] | None = None) -> None:
        self.text = outline.text
        self.broken: list[Span] = []
        self._outline = outline
        self._starts: dict[int, int] = {}  # of each line that is parsed, by its number
        self._spans: dict[ast.AST, Span] = {}
        self._pieces: list[tuple[Span, str]] = []
        number = 1
        for lines in _joined([range(len(outline.lines))] if statements is None else statements):
            span = outline.span_between(lines.start, lines.stop)
            gap = self.text[self._pieces[-1][0].start if self._pieces else 0 : span.start]
            number += gap.count("\n") + gap.count("\r") - gap.count("\r\n")
            ends = (found.end() for found in LINE_END.finditer(self.text, *span))
            self._starts |= enumerate([span.start, *ends], number)
            self._pieces.append((span, self._without_magics(span, lines)))
        self.module = self._parse()

    def _without_magics(self, span: Span, lines: range) -> str:
        code = self.text[span.start : span.end]
        for number in lines:
            if (line := self._outline.lines[number]).head == "magic":
                start, end = (at - span.start for at in self._outline.line_span(number))
                code = _blanked(code, Span(start + len(line.indent), end), "0")
        return code

    def _code(self) -> str:
        """With empty lines for what is left out."""
        numbers, parts, reached = {at: n for n, at in self._starts.items()}, [], 1
        for span, code in self._pieces:
            for start, end in self.broken:
                if span.start <= start < span.end:
                    code = _blanked(code, Span(start - span.start, end - span.start))
            parts += ["\n" * (numbers[span.start] - reached), code]
            reached = numbers.get(span.end, reached)
        return "".join(parts)

    def _parse(self) -> ast.Module:
        outline = self._outline
        for _ in range(_MOST_BROKEN):
            try:
                return _parsed(self._code())
            except SyntaxError as error:
                at = self._starts.get(error.lineno or 1, max(self._starts.values()))
                top = outline.top(max(outline.line_at(at), 0))
                while top and outline.starts[top] in (span.start for span in self.broken):
                    top = outline.top(top - 1)
                self.broken.append(outline.span_between(top, outline.end(top)))
            except (ValueError, RecursionError, MemoryError):
                break
        self.broken = [Span(0, len(self.text))]
        return ast.Module([], [])

    def parses_with(self, changes: Sequence[tuple[int, int, str]]) -> bool:
        """Whether the statements that parse still do, once they are changed."""
        for span, code in self._pieces:
            if not any(span.start <= each.start < span.end for each in self.broken):
                inside = [c for c in changes if span.start <= c[0] and c[1] <= span.end]
                for start, end, text in reversed(inside):
                    code = code[: start - span.start] + text + code[end - span.start :]
                try:
                    _parsed(code if inside else "")
                except SyntaxError:
                    return False
        return True

    def span(self, node: Any) -> Span:
        if node not in self._spans:
            start = self._offset(node.lineno, node.col_offset)
            self._spans[node] = Span(start, self._offset(node.end_lineno, node.end_col_offset))
        return self._spans[node]

    def _offset(self, line: int, byte: int) -> int:
        start = self._starts[line]
        head = self.text[start : start + byte]
        return start + (
            byte if head.isascii() else len(head.encode()[:byte].decode(errors="ignore"))
        )

    def source(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        parents: dict[ast.AST, ast.AST] = {}
        nodes: list[ast.AST] = [self.module]
        for node in nodes:
            for child in children(node):
                parents[child] = node
                nodes.append(child)
        return parents

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(n for n in (node, *self.ancestors(node)) if isinstance(n, ast.stmt))

    @cached_property
    def _calls(self) -> dict[Span, ast.Call]:
        return {self.span(node): node for node in self.parents if isinstance(node, ast.Call)}

    def call_at(self, span: Span) -> ast.Call | None:
        return self._calls.get(span)


def children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes` but quicker, and without the marks for loading and storing."""
    found: list[ast.AST] = []
    for name in node._fields:
        value = getattr(node, name, None)
        if type(value) is list:
            found += [each for each in value if isinstance(each, ast.AST)]
        elif name != "ctx" and isinstance(value, ast.AST):
            found.append(value)
    return found


def _joined(statements: Iterable[range]) -> list[range]:
    runs: list[range] = []
    for lines in filter(None, statements):
        is_next = runs and lines.start <= runs[-1].stop
        runs.append(range(runs[-1].start, max(runs.pop().stop, lines.stop)) if is_next else lines)
    return runs


def _parsed(code: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def _blanked(code: str, span: Span, filler: str = "") -> str:
    """With its line ends kept, so that later lines keep their numbers."""
    old = code[span.start : span.end]
    new = "".join(letter if letter in "\r\n" else " " for letter in old)
    return code[: span.start] + filler + new[len(filler) :] + code[span.end :]


def literal(node: ast.AST | None) -> Any:
    try:
        return ast.literal_eval(node) if node else UNKNOWN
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
