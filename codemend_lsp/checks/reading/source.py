"""A script's syntax tree, and the places of its nodes."""

from __future__ import annotations

import ast
from bisect import bisect_right

from codemend_lsp.errors import Refusal
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import LINE_END

MOST_CHARACTERS = 1_000_000


class Source:
    def __init__(self, script: Script) -> None:
        if (size := len(script.text)) > MOST_CHARACTERS:
            raise Refusal(
                f"It has {size:,} characters; the limit for checks is {MOST_CHARACTERS:,}."
            )
        self.script, self.text, self.cells = script, script.text, script.cells
        tree = script.tree
        self.tree, self.broken = tree.module, sorted(tree.broken)
        self.span, self.of = tree.span, tree.source
        self.has_cells = bool(script.cells) or script.cell_at(0) is not None
        ends = (found.end() for found in LINE_END.finditer(self.text))
        self._starts = [int(self.text.startswith("\ufeff")), *ends]

    def line_of(self, offset: int) -> int:
        return max(1, bisect_right(self._starts, offset))

    def lines(self, first: int, last: int) -> Span:
        """With the line end of the last."""
        end = self._starts[last] if last < len(self._starts) else len(self.text)
        return Span(self._starts[min(first, len(self._starts)) - 1], end)

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self.script.tree.parents.get(node)

    def statement(self, node: ast.AST) -> ast.stmt:
        return self.script.tree.statement(node)

    def magic(self, statement: ast.stmt) -> str:
        """The line of IPython's that the statement stands in for, if it does."""
        if not (isinstance(statement, ast.Expr) and getattr(statement.value, "value", None) == 0):
            return ""
        end = self.lines(statement.lineno, statement.lineno).end
        return self.text[self.span(statement).start : end].strip().removeprefix("0")
