"""Breaks the lines that an edit has made too long."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from codemend_lsp.reshaping.lineage import spine
from codemend_lsp.rewriting.change import Change, apply_changes, composed, moved_offset
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.lines import Lines

_LONGEST = 100  # characters, unless the line was longer before


def wrapped(script: Script, changes: Sequence[Change]) -> tuple[Change, ...]:
    old, new = Lines(script.text), Lines(apply_changes(script.text, changes))
    breaks: dict[int, Change] = {}
    for change in changes:
        start, before = moved_offset(change.start, changes), old.line_span(change.start)
        is_users = before.end - before.start > _LONGEST and "\n" not in change.text
        ends = (at + 1 for at, letter in enumerate(change.text) if letter == "\n")
        for line in () if is_users else (new.line_span(start + at) for at in (0, *ends)):
            text = new.text[line.start : line.end]
            is_new = len(text) > _LONGEST and text not in script.text
            if is_new and (lines := _broken(text, script.layout.indent)):
                breaks[line.start] = Change(*line, script.layout.newline.join(lines))
    return composed(script.text, changes, sorted(breaks.values())) if breaks else tuple(changes)


def _broken(line: str, step: str) -> list[str]:
    """None where it is no whole statement, or has no good place to break."""
    code = line.lstrip()
    indent, data = line[: -len(code)], code.encode(errors="replace")
    try:
        (statement,) = ast.parse(code).body
    except (SyntaxError, ValueError):
        return []
    if not isinstance(statement, ast.Expr | ast.Assign) or code.endswith(","):
        return []
    value = statement.value

    def text(start: int | None, end: int | None) -> str:
        return data[start:end].decode()

    calls = [node for node in reversed(spine(value)) if isinstance(node, ast.Call)]
    if isinstance(statement, ast.Assign) and isinstance(value, ast.DictComp | ast.ListComp):
        start, end = value.col_offset + 1, (value.end_col_offset or 0) - 1
        head, tail, inner = text(0, start), text(end, None), [text(start, end)]
    elif isinstance(statement, ast.Assign) and (calls[1:] or not isinstance(value, ast.Call)):
        cuts = [call.func.value.end_col_offset for call in calls[1:] if hasattr(call.func, "value")]
        edges = [value.col_offset, *cuts, value.end_col_offset]
        head, tail = text(0, value.col_offset) + "(", ")" + text(value.end_col_offset, None)
        inner = list(map(text, edges, edges[1:]))
    elif isinstance(value, ast.Call) and (value.args or value.keywords):
        parts: list[ast.expr | ast.keyword] = [*value.args, *value.keywords]
        opening = data.index(b"(", value.func.end_col_offset) + 1
        head, tail = text(0, opening), ")" + text(value.end_col_offset, None)
        inner = [text(opening, (value.end_col_offset or 0) - 1)]
        if len(indent + step + inner[0]) > _LONGEST:
            parts.sort(key=lambda part: part.col_offset)
            inner = [text(part.col_offset, part.end_col_offset) + "," for part in parts]
    else:
        return []
    lines = [head, *(step + each for each in inner), tail]
    try:
        is_same = ast.dump(ast.parse("\n".join(lines)).body[0]) == ast.dump(statement)
    except SyntaxError:
        return []
    return [indent + each for each in lines] if is_same else []
