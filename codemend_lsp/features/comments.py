"""Comments as requests."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from codemend_lsp.facts.figures import Call
from codemend_lsp.rewriting.change import Change, joined_up
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import LINE_END, Lines

if TYPE_CHECKING:
    from codemend_lsp.script.script import Script

_MARK = re.compile(r"# ?\?(?!\?)")  # formatters add the space
_NOT_PROSE = re.compile(
    r"""\#! | \#+\s*(?:
        %% | In\s*\[ | -\*- | noqa\b | (?:end)?region\b   # cell marks and pragmas
      | (?:type|pylint|pyright|mypy|ruff|fmt|isort|pragma|vim|coding)\s*[:=]
      | [\w.\[\]]+(?:,\s*\w+)*(?:\(|\s*=) | import\s | from\s\S+\simport\s  # code set aside
      | \W*$
    )""",
    re.VERBOSE,
)
_ENDINGS = ("plt.show", "plt.savefig", "plt.close", "plt.clf")
_LONGEST_PARAGRAPH = 20  # lines


class CommentRequest(NamedTuple):
    span: Span
    request: str
    marked: bool  # with `#?`: certainly a request, and gone once it is granted
    cursor: int  # in the code that it is about


def comment_request(script: Script, offset: int) -> CommentRequest | None:
    """The comment on the offset's line. After code, an unmarked one needs the offset on it."""
    span = script.comment_at(offset)
    if span is None:
        return None
    text = script.text[span.start : span.end]
    if mark := _MARK.match(text):
        return CommentRequest(span, text[mark.end() :].strip(), True, _subject(script, span))
    if offset < span.start and script.text[offset : span.start].strip():
        return None
    if _NOT_PROSE.match(text):
        return None
    return CommentRequest(span, text.strip("# \t"), False, _subject(script, span))


def past_comment(script: Script, cursor: int) -> int:
    """A cursor on a comment means the code that the comment is about."""
    span = script.comment_at(cursor)
    is_on_code = span and script.text[cursor : span.start].strip()
    return _subject(script, span) if span and not is_on_code else cursor


def _subject(script: Script, comment: Span) -> int:
    """The plotting call beside the comment, else right below it; else, where the comment opens
    a paragraph, that paragraph's first. Failing these, the figure above is meant."""
    text, lines = script.text, Lines(script.text)
    line = lines.line_span(comment.start)
    if text[line.start : comment.start].strip():
        beside = script.call_at(comment.start) or _call_in(script, line)
        return beside.callee.start if beside else comment.start
    above = lines.line_span(max(line.start - 1, 0))
    reach = 1 if line.start and _call_in(script, above) else _LONGEST_PARAGRAPH
    cell = script.cell_at(comment.start)
    while reach and (ending := LINE_END.match(text, line.end)):
        line = lines.line_span(ending.end())
        code = text[line.start : line.end].strip()
        if not code or (cell and line.end > cell.end):
            break
        if not code.startswith("#"):
            if call := _call_in(script, line):
                return call.callee.start
            reach -= 1
    return comment.start


def _call_in(script: Script, line: Span) -> Call | None:
    """The first that makes or changes a figure, rather than showing it."""
    figure = script.figure_at(line.end)
    calls = (call for call in (figure.calls if figure else ()) if call.function not in _ENDINGS)
    return next((c for c in calls if c.span.start <= line.end and line.start < c.span.end), None)


def without_comment(
    text: str, comment: Span, changes: Sequence[Change], cells: Sequence[int] = ()
) -> tuple[Change, ...]:
    """The changes, and the comment's removal in the widest form that clears them all."""
    for start, end in _removals(text, comment, cells):
        if not any(change.start < end and start < change.end for change in changes):
            return joined_up([*changes, Change(start, end, "")])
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
    """The changes that remain once the comment's own text is gone, if one of them removes it.

    LSP lets no two edits of a completion start at one position.
    """
    for index, (start, end, text) in enumerate(changes):
        if start <= comment.start and comment.end <= end:
            around = Change(start, comment.start, ""), Change(comment.end, end, text)
            kept = [change for change in around if change.text or change.start < change.end]
            return (*changes[:index], *kept, *changes[index + 1 :])
    return None
