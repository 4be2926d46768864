"""A repair, written as steps on the syntax tree. It is worked out only if it is reported."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

from codemend_lsp.catalog.versions import Versions
from codemend_lsp.checks.finding import Repair
from codemend_lsp.checks.reading.source import Source
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.facts.figures import Statement
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.porting import ported
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.basics import Span


class Raw(NamedTuple):
    """Text that is written as it is."""

    text: str


class Fresh(NamedTuple):
    """A new variable, renamed if the script has that name."""

    name: str


# A string is our code, which takes the script's aliases and quotes. A node is the script's code.
Part = str | Raw | Fresh | ast.AST
Where = ast.AST | Span

_LOOSE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Lambda, ast.NamedExpr)
_OPEN, _CLOSE = re.compile(r"(?:^|[(\[=]|[,:=] | in )$"), re.compile(r"$|[)\],]| for ")


def listed(items: Sequence[Any]) -> list[Part]:
    """With commas between. An item is a part, or a list of them."""
    parts: list[Part] = []
    for item in items:
        parts += [", ", *(item if isinstance(item, list) else [item])]
    return parts[1:]


def arguments_of(call: Call) -> list[ast.expr | ast.keyword]:
    found: list[ast.expr | ast.keyword] = [*call.node.args, *call.node.keywords]
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


class Edit:
    def __init__(self, title: str) -> None:
        self.title = title
        self._steps: list[Callable[[_Writer], None]] = []

    def _then(self, step: Callable[[_Writer], None]) -> Self:
        self._steps.append(step)
        return self

    def then(self, other: Edit) -> Self:
        self._steps += other._steps
        return self

    def replace(self, where: Where, *parts: Part) -> Self:
        return self._then(lambda writer: writer.replace(writer.span(where), parts))

    def append(self, where: ast.AST, *parts: Part) -> Self:
        return self._then(lambda w: w.replace(Span(*[w.span(where).end] * 2), parts))

    def rename(self, node: ast.AST, name: str) -> Self:
        """An attribute, a keyword or a plain name. It may become `figure.savefig`."""

        def step(writer: _Writer) -> None:
            start, end = writer.span(node)
            if isinstance(node, ast.Attribute):
                start = end - len(node.attr)
            elif isinstance(node, ast.keyword):
                end = start + len(node.arg or "")
            writer.replace(Span(start, end), [Raw(name)])

        return self._then(step)

    def set(self, call: Call, keyword: str, *parts: Part) -> Self:
        if old := call.argument(keyword):
            return self.replace(old, *parts)
        return self._then(lambda writer: writer.add(call, [f"{keyword}=", *parts]))

    def prepend(self, call: Call, *parts: Part) -> Self:
        """A first argument."""
        return self._then(lambda writer: writer.add(call, parts, first=True))

    def drop(self, call: Call, *arguments: ast.AST) -> Self:
        return self._then(lambda writer: writer.drop(call, arguments))

    def before(self, statement: ast.stmt, *parts: Part) -> Self:
        return self._then(lambda writer: writer.insert(statement, parts, statements.before))

    def after(self, statement: ast.stmt, *parts: Part) -> Self:
        return self._then(lambda writer: writer.insert(statement, parts, statements.after))

    def remove(self, *doomed: ast.stmt) -> Self:
        return self._then(lambda writer: writer.remove(doomed))

    def move(self, moved: Sequence[ast.stmt], to: ast.stmt, after: bool = False) -> Self:
        """To just before the statement, or just after it, with the comments on their lines."""
        return self._then(lambda writer: writer.move(moved, to, after))

    def add_import(self, line: str) -> Self:
        return self._then(lambda writer: writer.add_import(line))

    def written(self, source: Source, offset: int, versions: Versions) -> Repair | None:
        """None where the script's layout or comments are in the way, or its libraries too old."""
        writer = _Writer(source, offset)
        try:
            for step in self._steps:
                step(writer)
            return Repair(self.title, ported(source.script, writer.finish(), versions).changes)
        except Unfit:
            return None


class _Writer:
    def __init__(self, source: Source, offset: int) -> None:
        self._source, self._text = source, source.text
        self._draft = Draft(source.script, Dialect(source.script, offset))
        self._moves: list[Change] = []  # a draft would leave their comments behind
        self._dropped: set[ast.AST] = set()

    def span(self, where: Where) -> Span:
        return where if isinstance(where, Span) else self._source.span(where)

    def _code(self, parts: Sequence[Part]) -> str:
        dialect, code = self._draft.dialect, ""
        for part, following in zip(parts, [*parts[1:], ""], strict=False):
            if isinstance(part, Raw | Fresh):
                code += part.text if isinstance(part, Raw) else dialect.local(part.name)
            elif isinstance(part, str):
                code += dialect.value(part)
            else:
                clear = _OPEN.search(code[-4:]) and _CLOSE.match(str(following))
                text = self._source.of(part)
                code += f"({text})" if isinstance(part, _LOOSE) and not clear else text
        return code

    def replace(self, span: Span, parts: Sequence[Part]) -> None:
        self._draft.replace(span, self._code(parts))

    def _extent(self, call: Call, argument: ast.AST) -> Span:
        """With any brackets of its own."""
        start, end = self.span(argument)
        limit = self._text.index("(", self.span(call.node.func).end) + 1
        while (head := self._text[limit:start].rstrip()).endswith("("):
            start, end = limit + len(head) - 1, self._text.index(")", end) + 1
        return Span(start, end)

    def add(self, call: Call, parts: Sequence[Part], first: bool = False) -> None:
        kept = [node for node in arguments_of(call) if node not in self._dropped]
        code = self._code(parts)
        if any(isinstance(n, ast.GeneratorExp) for n in kept[:1]) and len(kept) == 1:
            raise Unfit
        if not kept:
            again = self.span(call.node).end - 1 in (c.start for c in self._draft.changes if c.text)
            self._draft.insert(self.span(call.node).end - 1, ", " * again + code)
        elif first:
            self._draft.insert(self._extent(call, kept[0]).start, f"{code}, ")
        else:
            start, end = self._extent(call, kept[-1])
            lead = self._text[self._source.lines(*[self._source.line_of(start)] * 2).start : start]
            gap = " " if lead.strip() else self._draft.script.layout.newline + lead
            self._draft.insert(end, f",{gap}{code}")

    def drop(self, call: Call, doomed: Sequence[ast.AST]) -> None:
        self._dropped.update(doomed)
        every = arguments_of(call)
        spans = [self._extent(call, node) for node in every]
        kept = [index for index, node in enumerate(every) if node not in doomed]
        if not kept:
            return self._draft.replace(Span(spans[0].start, self.span(call.node).end - 1), "")
        for index, span in enumerate(spans):
            if index < kept[0]:
                self._draft.replace(Span(span.start, spans[index + 1].start), "")
            elif index not in kept:
                self._draft.replace(Span(spans[index - 1].end, span.end), "")
        return None

    def _statement(self, node: ast.stmt) -> Statement:
        span, lines = self.span(node), self._source.lines(node.lineno, node.end_lineno or 0)
        whole = self._text[lines.start : lines.end].rstrip("\r\n")
        indent = whole[: len(whole) - len(whole.lstrip(" \t"))]
        parent = self._source.parent(node)
        suites = (value for value in vars(parent).values() if isinstance(value, list))
        suite = next(suite for suite in suites if node in suite)
        extent = Span(self.span(suite[0]).start, self.span(suite[-1]).end)
        first = self._source.lines(suite[0].lineno, suite[0].lineno).start
        return Statement(
            span,
            Span(lines.start, lines.start + len(whole)),
            indent,
            inline=bool(self._text[first : extent.start].strip()),
            suite=None if isinstance(parent, ast.Module) else extent,
        )

    def insert(
        self, node: ast.stmt, parts: Sequence[Part], side: Callable[..., statements.Place]
    ) -> None:
        statements.insert(self._draft, side(self._text, self._statement(node)), self._code(parts))

    def remove(self, doomed: Sequence[ast.stmt]) -> None:
        statements.remove(self._draft, map(self._statement, doomed))

    def move(self, moved: Sequence[ast.stmt], to: ast.stmt, after: bool) -> None:
        target, newline = self._statement(to), self._draft.script.layout.newline
        each = [self._statement(node) for node in dict.fromkeys(moved)]
        if not all(map(self._has_own_lines, [target, *each])) or any(
            s.span == s.suite for s in each
        ):
            self.remove(moved)
            code = "\n".join(map(self._source.of, dict.fromkeys(moved)))
            return self.insert(to, [Raw(code)], statements.after if after else statements.before)
        blocks = []
        for node, statement in zip(dict.fromkeys(moved), each, strict=True):
            block = self._text[statement.line.start : statement.line.end]
            if statement.indent != target.indent and re.search("'''|\"\"\"", block):
                raise Unfit
            blocks.append(re.sub(f"(?m)^{statement.indent}", target.indent, block))
            self._moves.append(Change(*self._source.lines(node.lineno, node.end_lineno or 0), ""))
        code = newline.join(blocks)
        at = target.line.end if after else target.line.start
        last = self._moves[-1]
        if after and last.start < at <= last.end:  # it only leaves the block that it ends
            self._moves[-1] = last._replace(text=code + self._text[at : last.end])
        else:
            self._moves.append(Change(at, at, newline + code if after else code + newline))
        return None

    def _has_own_lines(self, statement: Statement) -> bool:
        head = self._text[statement.line.start : statement.span.start]
        tail = self._text[statement.span.end : statement.line.end]
        return not head.strip() and tail.strip(" \t;")[:1] in ("", "#")

    def add_import(self, line: str) -> None:
        script, newline = self._draft.script, self._draft.script.layout.newline
        if script.import_end is None:
            self._draft.insert(script.body_start, line + newline * 2)
        else:
            self._draft.insert(script.import_end, newline + line)

    def finish(self) -> tuple[Change, ...]:
        drafted = self._draft.finish() if self._draft.changes or not self._moves else ()
        changes = sorted([*drafted, *self._moves], key=lambda change: change[:2])
        if any(later.start < earlier.end for earlier, later in pairwise(changes)):
            raise Unfit
        return tuple(changes)
