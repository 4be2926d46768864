"""A buffer as a Python syntax tree, with the lines that Python cannot parse blanked out."""

from __future__ import annotations

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from codemend_lsp.errors import Refusal
from codemend_lsp.script.reader import Reader, Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import LINE_END
from codemend_lsp.syntax.logical import LogicalLine
from codemend_lsp.syntax.scanning import Scan, scan

MOST_CHARACTERS = 1_000_000
_MOST_UNPARSED = 5  # lines, besides IPython's


class Blanked(NamedTuple):
    span: Span
    magic: bool  # IPython's syntax; otherwise it is broken, or newer than this Python


class Source:
    def __init__(self, text: str, cells: Sequence[int] = ()) -> None:
        if len(text) > MOST_CHARACTERS:
            raise Refusal(
                f"It has {len(text):,} characters; the limit for checks is {MOST_CHARACTERS:,}."
            )
        self.text, self.cells = text, tuple(cells)
        self.blanked: dict[int, Blanked] = {}  # by start
        self._starts = [text.startswith("\ufeff") + 0, *(m.end() for m in LINE_END.finditer(text))]
        self._parsed = text
        try:
            self.tree = self._parse()
        except SyntaxError:
            self.tree = self._parse_the_rest()

    @cached_property
    def script(self) -> Script:
        return Reader().read(self.text, self.cells)

    def _parse(self) -> ast.Module:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self._parsed[self._starts[0] :])
        except (ValueError, RecursionError, MemoryError) as error:
            raise Refusal(f"Python cannot parse it: {error}.") from error

    def _parse_the_rest(self) -> ast.Module:
        _, _, lines, starts = scan(self.text, self.cells, Scan(), LogicalLine)
        for line, start in zip(lines, starts, strict=True):
            if line.head == "magic" or line.broken:
                self._blank(line, start)
        for _ in range(_MOST_UNPARSED + 1):
            try:
                return self._parse()
            except SyntaxError as error:
                number, message = min(error.lineno or 1, len(self._starts)), error.msg
            index = max(0, bisect_right(starts, self._starts[number - 1]) - 1)
            if not lines or not self._blank(lines[index], starts[index]):
                break
        raise Refusal(f"Python cannot parse line {number}: {message}.")

    def _blank(self, line: LogicalLine, start: int) -> bool:
        span = Span(start + len(line.indent), start + len(line.text))
        if span.start in self.blanked:
            return False
        self.blanked[span.start] = Blanked(span, line.head == "magic")
        spaces = re.sub(r"[^\r\n]", " ", self.text[span.start : span.end])
        stub = "if 0:" if line.opens_block and line.code.endswith(":") else "0"
        stub = stub if spaces.startswith(" " * len(stub)) else "0"
        self._parsed = "".join(
            [self._parsed[: span.start], stub, spaces[len(stub) :], self._parsed[span.end :]]
        )
        return True

    def _offset(self, line: int, column: int) -> int:
        """`ast` counts columns in bytes."""
        start = self._starts[line - 1]
        head = self._parsed[start : start + column]
        return start + (column if head.isascii() else len(head.encode()[:column].decode()))

    def span(self, node: ast.AST) -> Span:
        place = vars(node)
        return Span(
            self._offset(place["lineno"], place["col_offset"]),
            self._offset(place["end_lineno"], place["end_col_offset"]),
        )

    def of(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def line_of(self, offset: int) -> int:
        return max(1, bisect_right(self._starts, offset))

    def lines(self, first: int, last: int) -> Span:
        """With the line end of the last."""
        end = self._starts[last] if last < len(self._starts) else len(self.text)
        return Span(self._starts[first - 1], end)

    @cached_property
    def _parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self._parents.get(node)

    def statement(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self._parents[node]
        return node
