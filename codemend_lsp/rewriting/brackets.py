"""Adds and removes the comma-separated items of a call or a dictionary, keeping its layout."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codemend_lsp.facts.figures import Argument
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.syntax.basics import Span

_WIDTH = 100  # a line is not made longer than this if the call is wrapped already
_COMMA = re.compile(r"[ \t]*,")
_LINE_REST = re.compile(r"[ \t]*(,)?[ \t]*(?:#[^\r\n]*)?(?=[\r\n])")


def rewrite_items(
    draft: Draft,
    brackets: Span,
    items: Sequence[Argument],
    removed: Sequence[Argument],
    added: Sequence[str],
) -> None:
    removed, added = [item for item in items if item in removed], list(added)
    for item in [item for item in removed if item.keyword][: len(added)]:
        draft.replace(item.span, added.pop(0))
        removed.remove(item)
    kept = [item for item in items if item not in removed]
    for item in removed:
        _remove(draft, items, items.index(item), kept)
    if added and kept:
        _append(draft, brackets, kept[-1], added)
    elif added:
        draft.insert(brackets.start + 1, ", ".join(added))


def _remove(draft: Draft, items: Sequence[Argument], index: int, kept: list[Argument]) -> None:
    item = items[index].span
    if kept and kept[-1].span.start > item.start:
        gap = Span(item.end, items[index + 1].span.start)
    else:
        gap = Span(items[index - 1].span.end if index else item.start, item.start)
    if "#" in draft.source(gap) or not (kept or index):
        comma = _COMMA.match(draft.script.text, item.end)
        is_last = index == len(items) - 1
        draft.replace(
            Span(item.start, comma.end() if comma and (kept or is_last) else item.end), ""
        )
    else:
        draft.replace(Span(min(item.start, gap.start), max(item.end, gap.end)), "")


def _append(draft: Draft, brackets: Span, last: Argument, added: list[str]) -> None:
    text, newline = draft.script.text, draft.script.layout.newline
    end = last.span.end
    before = text[_line_start(text, last.span.start) : last.span.start]
    joined = ", ".join(added)
    if not before.strip():
        rest = _LINE_REST.match(text, end)
        if rest and rest[1]:
            draft.insert(rest.end(), "".join(f"{newline}{before}{item}," for item in added))
            return
        if rest and "#" in rest[0]:
            draft.insert(end, ",")
            draft.insert(rest.end(), newline + before + joined)
            return
    start = _line_start(text, end)
    if start > brackets.start and end - start + len(joined) + 3 > _WIDTH:
        line = text[start:end]
        draft.insert(end, f",{newline}{line[: len(line) - len(line.lstrip())]}{joined}")
    else:
        draft.insert(end, f", {joined}")


def _line_start(text: str, offset: int) -> int:
    feed = text.rfind("\n", 0, offset)
    return max(feed, text.rfind("\r", feed + 1, offset)) + 1
