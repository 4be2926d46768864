"""Inserts and removes whole statements."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from codemend_lsp.editing.draft import Draft, comments_in
from codemend_lsp.editing.unfit import Unfit
from codemend_lsp.script.facts import Span, Statement

_LINE_END = re.compile(r"[^\r\n]*")
_BREAK = re.compile(r"\r\n|\r|\n")
_SEMICOLON = re.compile(r"[ \t]*;[ \t]*(?=[^\s#])")


@dataclass(frozen=True, slots=True)
class Place:
    """`below` a line that ends at the offset, `above` one that starts there, or within a line."""

    offset: int
    indent: str = ""
    side: Literal["below", "above", "after", "before"] = "below"
    cramped: bool = False  # after a block's colon, where only simple statements can stand


def after(text: str, statement: Statement, depth: int | None = None) -> Place:
    """After the statement, or after its blocks beyond the first `depth`."""
    if depth is not None and depth < len(statement.blocks):
        block = statement.blocks[depth]
        return Place(_LINE_END.match(text, block.span.end).end(), block.indent)  # type: ignore[union-attr]
    if statement.leaves:
        return before(text, statement)
    if statement.inline or _SEMICOLON.match(text, statement.span.end):
        return Place(statement.span.end, statement.indent, "after", statement.inline)
    return Place(statement.line.end, statement.indent)


def before(text: str, statement: Statement, depth: int | None = None) -> Place:
    if depth is not None and depth < len(statement.blocks):
        block = statement.blocks[depth]
        start = max(text.rfind(end, 0, block.span.start) for end in "\r\n\ufeff") + 1
        return Place(start, block.indent, "above")
    if text[statement.line.start : statement.span.start].strip("\ufeff \t\f"):
        return Place(statement.span.start, statement.indent, "before", statement.inline)
    return Place(statement.span.start - len(statement.indent), statement.indent, "above")


def insert(draft: Draft, place: Place, code: str) -> None:
    """`code` has `\\n` line ends and four-space indents."""
    layout, lines = draft.script.layout, code.split("\n")
    draft.written.append(code)
    if place.side in ("after", "before") and not any(line.startswith(" ") for line in lines):
        joined = "; ".join(filter(None, lines))
        draft.insert(place.offset, f"; {joined}" if place.side == "after" else f"{joined}; ")
        return
    if place.cramped:
        raise Unfit
    block = indented(code, place.indent, layout.indent, layout.newline)
    if place.side == "below":
        draft.insert(place.offset, layout.newline + block)
    elif place.side == "above":
        draft.insert(place.offset, block + layout.newline)
    else:  # a compound statement splits the line at its semicolon
        text = draft.script.text
        start = place.offset if place.side == "after" else text.rindex(";", 0, place.offset)
        gap = _SEMICOLON.match(text, start)
        lined = layout.newline + block + layout.newline + place.indent
        draft.replace(Span(start, gap.end() if gap else start), lined)


def indented(code: str, indent: str, unit: str, newline: str) -> str:
    def line_of(line: str) -> str:
        levels, extra = divmod(len(line) - len(line.lstrip(" ")), 4)
        return indent + unit * levels + " " * extra + line.lstrip(" ") if line else ""

    return newline.join(map(line_of, code.split("\n")))


def remove(draft: Draft, statement: Statement, empties_suite: bool) -> None:
    """Its comments stay, and so does its suite, as `pass`."""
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
        draft.replace(Span(line.start + len(head.rstrip()) - 1, span.end), "")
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
