"""Changes as a unified diff. Only the lines around them are compared."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from codemend_lsp.documents.joined import Joined
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.syntax.lines import Lines

_WIDEST_CONTEXT = 200


def unified_diff(
    joined: Joined, changes: Sequence[Change], cell_numbers: Sequence[int], context: int = 2
) -> str:
    rows: list[str] = []
    for index, local in joined.split(changes).items():
        label = f" cell {cell_numbers[index]}" if joined.notebook else ""
        rows += _hunks(joined.parts[index], local, context, label)
    return "\n".join(rows)


def _hunks(text: str, changes: list[Change], context: int, label: str) -> Iterator[str]:
    lines, growth = Lines(text), 0
    for first, last, group in _neighbourhoods(lines, changes, context):
        start, end = lines.offset(first, 0, "utf-32"), lines.offset(last + 1, 0, "utf-32")
        moved = [Change(c.start - start, c.end - start, c.text) for c in group]
        old, new = _rows(text[start:end]), _rows(apply_changes(text[start:end], moved))
        for steps in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(context):
            removed = _extent(first + steps[0][1], first + steps[-1][2])
            added = _extent(first + growth + steps[0][3], first + growth + steps[-1][4])
            yield f"@@ -{removed} +{added} @@{label}"
            for tag, old_from, old_to, new_from, new_to in steps:
                if tag == "equal":
                    yield from (f" {row[:_WIDEST_CONTEXT]}" for row in old[old_from:old_to])
                else:
                    yield from (f"-{row}" for row in old[old_from:old_to])
                    yield from (f"+{row}" for row in new[new_from:new_to])
        growth += len(new) - len(old)


def _neighbourhoods(
    lines: Lines, changes: list[Change], context: int
) -> list[tuple[int, int, list[Change]]]:
    """Changes whose context overlaps, with the first and last line of that context."""
    groups: list[tuple[int, int, list[Change]]] = []
    for change in changes:
        first = max(lines.position(change.start, "utf-32")[0] - context, 0)
        last = lines.position(change.end, "utf-32")[0] + context
        earlier: list[Change] = []
        if groups and first <= groups[-1][1] + 1:
            first, _, earlier = groups.pop()
        groups.append((first, last, [*earlier, change]))
    return groups


def _rows(text: str) -> list[str]:
    lines, rows, start = Lines(text), [], 0
    while start < len(text):
        rows.append(text[start : lines.line_span(start)[1]])
        start = lines.offset(len(rows), 0, "utf-32")
    return rows


def _extent(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"
