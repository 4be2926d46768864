"""A script whose `if` chooses how to draw, as one script for each choice."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from codemend_lsp.facts.figures import Block, Call, Figure
from codemend_lsp.facts.series import loops_of, role_of
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.tree import Tree

_MOST_BRANCHES = 5
_LINE_END = re.compile(r"[ \t;]*(?:#[^\r\n]*)?")


class Branch(NamedTuple):
    body: Span
    width: int  # of its indent
    header: str  # `if log` or `else`


class Run(NamedTuple):
    """One way through the script. Skipped branches are blanked, so every offset still holds."""

    script: Script
    taken: tuple[Branch, ...]
    skipped: tuple[Branch, ...]

    def moved(self, cursor: int | None) -> int | None:
        """From a branch that is skipped to the nearest that is taken."""
        if cursor is None or not any(b.body.start <= cursor <= b.body.end for b in self.skipped):
            return cursor
        return min((branch.body.end for branch in self.taken), key=lambda end: abs(end - cursor))


def runs_of(script: Script, figure: Figure) -> list[Run]:
    """The first takes each first branch, the next each second one. Empty without a choice."""
    blocks = _choosing_blocks(figure)
    if not blocks:
        return []
    tree, starts = script.tree, {block.span.start for block in blocks}
    nodes = (node for node in tree.parents if isinstance(node, ast.If | ast.Match))
    choices = [list(_branches(tree, node)) for node in nodes if tree.span(node).start in starts]
    drawing = [call.span.start for call in figure.calls]
    choices = [[b for b in each if any(map(b.body.holds, drawing))] for each in choices]
    choices = [each for each in choices if len(each) > 1]
    count = max(map(len, choices), default=0)
    return [_run(script, choices, n) for n in range(count if count <= _MOST_BRANCHES else 0)]


def _choosing_blocks(figure: Figure) -> list[Block]:
    """In a loop, or in a helper that is called again, every branch may run."""
    inside: dict[Block, list[Call]] = {}
    for call in figure.calls:
        if block := next((b for b in call.statement.blocks if b.kind in ("if", "match")), None):
            inside.setdefault(block, []).append(call)
    if not inside:
        return []
    uses = [use.statement for use in figure.uses]
    is_repeated = len(uses) > 1 or any(b.kind in ("for", "while") for s in uses for b in s.blocks)
    made = [call for call in figure.calls if role_of(call) == "create"][:1]

    def runs_once(block: Block, call: Call) -> bool:
        around = call.statement.blocks[: call.statement.blocks.index(block)]
        repeating = ("for", "while", "def") if is_repeated else ("for", "while")
        return {b for b in around if b.kind in repeating} <= set(loops_of(made))

    return [
        block
        for block, calls in inside.items()
        if _are_rivals(calls) and runs_once(block, calls[0])
    ]


def _are_rivals(calls: list[Call]) -> bool:
    """Whether several suites draw, or set the same thing."""
    suites: dict[str, set[Span | None]] = {}
    for call in calls:
        if (role := role_of(call)) in ("draw", "mark", "setting"):
            what = call.function if role == "setting" else "drawing"
            suites.setdefault(what, set()).add(call.statement.suite)
    return any(len(each) > 1 for each in suites.values())


def _branches(tree: Tree, node: ast.If | ast.Match) -> Iterator[Branch]:
    def branch(body: list[ast.stmt], header: str) -> Branch:
        end = tree.span(body[-1]).end
        rest = _LINE_END.match(tree.text, end)  # a new line comes after its comment
        span = Span(tree.span(body[0]).start, rest.end() if rest else end)
        is_inline = tree.text[span.start - body[0].col_offset : span.start].strip()
        return Branch(span, 0 if is_inline else body[0].col_offset, " ".join(header.split()))

    if isinstance(node, ast.Match):
        yield from (branch(case.body, f"case {tree.source(case.pattern)}") for case in node.cases)
        return
    yield branch(node.body, f"if {tree.source(node.test)}")
    rest = node.orelse
    if rest and isinstance(rest[0], ast.If) and tree.source(rest[0]).startswith("elif"):
        yield from _branches(tree, rest[0])
    elif rest:
        yield branch(rest, "else")


def _run(script: Script, choices: list[list[Branch]], number: int) -> Run:
    taken = tuple(each[min(number, len(each) - 1)] for each in choices)
    skipped = tuple(branch for each in choices for branch in each if branch not in taken)
    text = script.text
    for start, end in (branch.body for branch in skipped):
        blank = re.sub(r"[^\r\n]", " ", text[start + 1 : end - 1])
        text = f"{text[:start]}({blank}){text[end:]}"
    return Run(script.reader.read(text, script.cells), taken, skipped)
