"""Inserts and removes whole statements."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from codemend_lsp.facts.figures import Statement
from codemend_lsp.rewriting.draft import Draft, comments_in
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.cells import Cell

_LINE_END = re.compile(r"[^\r\n]*")
_BREAK = re.compile(r"\r\n|\r|\n")
_NO_CODE = re.compile(r"(?:[\s;]|#[^\r\n]*+)*+")
_SEMICOLON = re.compile(r"[ \t]*;[ \t]*(?=[^\s#])")


class Place(NamedTuple):
    """`below` a line that ends at the offset, `above` one that starts there, within a line, or
    `alone` in an empty cell."""

    offset: int
    indent: str = ""
    side: Literal["below", "above", "after", "before", "alone"] = "below"
    cramped: Span | None = None  # the suite, where that follows its colon on the same line


def after(text: str, statement: Statement, depth: int | None = None) -> Place:
    """After the statement, or after its blocks beyond the first `depth`."""
    if depth is not None and depth < len(statement.blocks):
        block = statement.blocks[depth]
        return Place(_LINE_END.match(text, block.span.end).end(), block.indent)  # type: ignore[union-attr]
    if statement.leaves:
        return before(text, statement)
    if statement.inline or _SEMICOLON.match(text, statement.span.end):
        return _within(statement, statement.span.end, "after")
    return Place(statement.line.end, statement.indent)


def before(text: str, statement: Statement, depth: int | None = None) -> Place:
    if depth is not None and depth < len(statement.blocks):
        block = statement.blocks[depth]
        return Place(block.span.start - len(block.indent), block.indent, "above")
    if statement.heads:
        return Place(statement.line.start, statement.indent, "above")
    if text[statement.line.start : statement.span.start].strip("\ufeff \t\f"):
        return _within(statement, statement.span.start, "before")
    return Place(statement.span.start - len(statement.indent), statement.indent, "above")


def at_end_of(text: str, cell: Cell) -> Place:
    if cell.filled > cell.start and text[cell.filled - 1] not in "\r\n\ufeff":
        return Place(_LINE_END.match(text, cell.filled).end())  # type: ignore[union-attr]
    return Place(cell.filled, side="alone" if cell.start == cell.end else "above")


def _within(statement: Statement, offset: int, side: Literal["after", "before"]) -> Place:
    return Place(offset, statement.indent, side, statement.suite if statement.inline else None)


def insert(draft: Draft, place: Place, code: str) -> None:
    """`code` has `\\n` line ends and four-space indents."""
    layout, lines = draft.script.layout, code.split("\n")
    draft.written.append(code)
    if place.side in ("after", "before") and all(map(_is_simple, lines)):
        joined = "; ".join(filter(None, lines))
        draft.insert(place.offset, f"; {joined}" if place.side == "after" else f"{joined}; ")
        return
    if place.cramped:
        place = _unfolded(draft, place, place.cramped)
    block = indented(code, place.indent, layout.indent, layout.newline)
    if place.side == "below":
        draft.insert(place.offset, layout.newline + block)
    elif place.side == "above":
        draft.insert(place.offset, block + layout.newline)
    elif place.side == "alone":
        draft.insert(place.offset, block)
    else:  # a compound statement splits the line at its semicolon
        text = draft.script.text
        start = place.offset if place.side == "after" else text.rindex(";", 0, place.offset)
        end = place.offset
        if place.side == "after" and (gap := _SEMICOLON.match(text, start)):
            end = gap.end()
        draft.replace(Span(start, end), layout.newline + block + layout.newline + place.indent)


def _is_simple(line: str) -> bool:
    return not line.startswith(" ") and not comments_in(line)


def _unfolded(draft: Draft, place: Place, suite: Span) -> Place:
    """Moves a suite below its header, as only simple statements may follow a colon."""
    text, layout = draft.script.text, draft.script.layout
    indent = place.indent + layout.indent
    gap = Span(text.rindex(":", 0, suite.start) + 1, suite.start)
    draft.replace(gap, layout.newline + indent)
    if place.offset == suite.start:
        return Place(gap.start, indent)
    if place.side == "after" and not _SEMICOLON.match(text, place.offset):
        return Place(suite.end, indent)
    return Place(place.offset, indent, place.side)


def indented(code: str, indent: str, unit: str, newline: str) -> str:
    def line_of(line: str) -> str:
        levels, extra = divmod(len(line) - len(line.lstrip(" ")), 4)
        return indent + unit * levels + " " * extra + line.lstrip(" ") if line else ""

    return newline.join(map(line_of, code.split("\n")))


def remove(draft: Draft, statements: Iterable[Statement]) -> None:
    """Their comments stay, and so does a suite that they make up, as `pass`."""
    suites: dict[Span | None, list[Statement]] = {}
    for statement in sorted(set(statements), key=lambda statement: statement.span):
        suites.setdefault(statement.suite, []).append(statement)
    for suite, doomed in suites.items():
        runs = _runs(draft.script.text, doomed)
        is_emptied = suite is not None and _make_up(draft, runs, suite)
        for statement in runs:
            _remove(draft, statement, is_emptied and statement is runs[-1])


def _runs(text: str, statements: Iterable[Statement]) -> list[Statement]:
    """Neighbours that only a semicolon parts count as one."""
    runs: list[Statement] = []
    for statement in statements:
        if runs and text[runs[-1].span.end : statement.span.start].strip() == ";":
            joined = Span(runs[-1].span.start, statement.span.end)
            if runs[-1].line == statement.line:
                statement = replace(runs.pop(), span=joined)
        runs.append(statement)
    return runs


def _make_up(draft: Draft, statements: Sequence[Statement], suite: Span) -> bool:
    edges = [suite.start, *(edge for each in statements for edge in each.span), suite.end]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    return all(_NO_CODE.fullmatch(draft.script.text, *gap) for gap in gaps)


def _remove(draft: Draft, statement: Statement, empties_suite: bool) -> None:
    text, span, line = draft.script.text, statement.span, statement.line
    draft.anchors.append(span)
    draft.written.append(f"without {draft.source(span)}")
    newline = draft.script.layout.newline + statement.indent
    kept = "".join(comment + newline for comment in comments_in(draft.source(span)))
    head, tail = text[line.start : span.start], text[span.end : line.end]
    if kept and head.strip("\ufeff \t"):
        raise Unfit
    if empties_suite:
        draft.replace(span, kept + "pass")
    elif following := _SEMICOLON.match(text, span.end):
        draft.replace(Span(span.start, following.end()), kept)
    elif head.rstrip().endswith(";"):
        draft.replace(Span(line.start + len(head.rstrip()[:-1].rstrip()), span.end), "")
    elif kept or "#" in tail:
        comment = span.end + tail.index("#") if "#" in tail else line.end
        draft.replace(
            Span(span.start, comment), kept if "#" in tail else kept.removesuffix(newline)
        )
    else:
        draft.replace(_with_line_end(draft, Span(span.start - len(statement.indent), line.end)), "")


def _with_line_end(draft: Draft, line: Span) -> Span:
    """The line end between two cells is in neither, so a cell's last line takes the one before."""
    text, cells = draft.script.text, draft.script.cells
    ending = _BREAK.match(text, line.end)
    if ending and ending.end() not in cells:
        return Span(line.start, ending.end())
    if not ending or line.start in cells or not line.start:
        return line
    return Span(line.start - (2 if text[line.start - 2 : line.start] == "\r\n" else 1), line.end)
