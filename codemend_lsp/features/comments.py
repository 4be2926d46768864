"""Comments as requests."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from codemend_lsp.rewriting.change import Change
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import LINE_END, Lines

if TYPE_CHECKING:
    from codemend_lsp.script.script import Script

MARK = "#?"
_NOT_PROSE = re.compile(
    r"""\#! | \#+\s*(?:
        %% | In\s*\[ | -\*- | noqa\b | (?:end)?region\b   # cell marks and pragmas
      | (?:type|pylint|pyright|mypy|ruff|fmt|isort|pragma|vim|coding)\s*[:=]
      | [\w.\[\]]+(?:,\s*\w+)*(?:\(|\s*=) | import\s | from\s\S+\simport\s  # code set aside
      | \W*$
    )""",
    re.VERBOSE,
)


class CommentRequest(NamedTuple):
    span: Span
    request: str
    marked: bool  # with `#?`: certainly a request, and gone once it is granted


def comment_request(script: Script, offset: int) -> CommentRequest | None:
    """The comment on the offset's line. After code, an unmarked one needs the offset on it."""
    span = script.comment_at(offset)
    if span is None:
        return None
    text = script.text[span.start : span.end]
    if text.startswith(MARK):
        return CommentRequest(span, text.removeprefix(MARK).strip(), True)
    if offset < span.start and script.text[offset : span.start].strip():
        return None
    return None if _NOT_PROSE.match(text) else CommentRequest(span, text.strip("# \t"), False)


def without_comment(
    text: str, comment: Span, changes: Sequence[Change], cells: Sequence[int] = ()
) -> tuple[Change, ...]:
    """The changes, and the comment's removal in the widest form that clears them all."""
    for start, end in _removals(text, comment, cells):
        if not any(change.start < end and start < change.end for change in changes):
            return tuple(sorted([*changes, Change(start, end, "")], key=lambda c: c[:2]))
    # The comment is inside code that is rewritten, so it is taken out of the new text.
    written = text[comment.start : comment.end]
    return tuple(
        change._replace(text=change.text.replace(written, "", 1))
        if change.start <= comment.start < change.end
        else change
        for change in changes
    )


def _removals(text: str, comment: Span, cells: Sequence[int]) -> Iterator[Span]:
    line = Lines(text).line_span(comment.start)
    code = text[line.start : comment.start].rstrip()
    if not code:  # the line goes too, with the line end after it or else the one before
        ending = LINE_END.match(text, line.end)
        if ending and ending.end() not in cells:
            yield Span(line.start, ending.end())
        if line.start and line.start not in cells:
            yield Span(Lines(text).line_span(line.start - 1).end, line.end)
    yield Span(line.start + len(code), comment.end)
    yield comment


def apart_from(comment: Span, changes: tuple[Change, ...]) -> tuple[Change, ...] | None:
    """The changes that remain once the comment's own text is gone, if one of them removes it."""
    for index, (start, end, text) in enumerate(changes):
        if start <= comment.start and comment.end <= end:
            around = Change(start, comment.start, text), Change(comment.end, end, "")
            kept = [change for change in around if change.text or change.start < change.end]
            return (*changes[:index], *kept, *changes[index + 1 :])
    return None
