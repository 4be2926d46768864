"""Edits of a marimo notebook, where each cell is a function and shows its last expression."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codemend_lsp.errors import Refusal
from codemend_lsp.facts.figures import Block, Statement
from codemend_lsp.rewriting.change import Change, apply_changes, joined_up
from codemend_lsp.rewriting.imports import is_import_lines
from codemend_lsp.script.script import Script

_CELL = re.compile(r"^@app\.cell\b", re.MULTILINE)
_HEADER = re.compile(r"def \w+\([^)]*\)[^\r\n]*")
_PYPLOT = re.compile(r"import matplotlib\.pyplot as (\w+)")
_OUTSIDE = "In a marimo notebook, new code must go into a cell. Put the cursor in one."


def is_marimo(text: str) -> bool:
    return "marimo.App(" in text and bool(_CELL.search(text))


def fitted(script: Script, changes: Sequence[Change]) -> tuple[Change, ...]:
    """The same edit with its imports in its cell, and with the figure still shown."""
    imports = [c for c in changes if is_import_lines(c.text) and not _cell_at(script, c.start)]
    own = [change for change in changes if change not in imports]
    cells = [_cell_at(script, change.start) for change in own]
    if not (cells and cells[0] and all(cells)):
        raise Refusal(_OUTSIDE)
    # One cell's imports serve them all, and marimo allows no second.
    lines = [line for change in imports for line in change.text.splitlines() if line]
    new = [line for line in lines if not re.search(rf"  {re.escape(line)}\b", script.text)]
    header = _HEADER.search(script.text, cells[0].span.start)
    if new and header:
        gap = script.layout.newline + script.layout.indent
        own.insert(0, Change(header.end(), header.end(), gap + gap.join(new)))
    edited = apply_changes(script.text, own)
    return joined_up([*own, *_shown_again(script, cells[-1] or cells[0], own[-1], edited)])


def _cell_at(script: Script, offset: int) -> Block | None:
    statement = script.last_statement(offset)
    outermost = statement.blocks[0] if statement and statement.blocks else None
    inside = outermost and outermost.span.holds(offset)
    return (
        outermost
        if outermost and inside and script.text.startswith("@app.", outermost.span.start)
        else None
    )


def _shown_again(script: Script, cell: Block, last: Change, edited: str) -> list[Change]:
    """Lines below the call that the cell ended with would be shown in its place."""
    final = _final_statement(script, cell)
    if final is None or last.end < final.line.end or ".show()" in last.text:
        return []
    call = script.call_at(final.span.end)
    if not (call and call.whole) or call.result or call.function == "plt.show":
        return []
    pyplot = _PYPLOT.search(edited)
    shown = (call.panel and call.panel.expression) or (pyplot and f"{pyplot[1]}.gca()")
    if not shown or len(final.blocks) > 1:
        return []
    return [Change(last.end, last.end, script.layout.newline + final.indent + shown)]


def _final_statement(script: Script, cell: Block) -> Statement | None:
    """Before its `return`."""
    final = script.last_statement(cell.span.end)
    return script.last_statement(final.line.start - 1) if final and final.leaves else final
