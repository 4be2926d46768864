"""A cell that is about to run in a kernel. It is the only text that an edit can change."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy  # noqa: F401  # before the model loads it with one thread: it is the user's numpy too

from codemend_lsp.assistant import checking
from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.loading import Model
from codemend_lsp.assistant.rows import Row
from codemend_lsp.assistant.source import Edit, Part, Place, Range, Source
from codemend_lsp.assistant.tables import show_tables
from codemend_lsp.catalog.library import catalog
from codemend_lsp.preview.snapshot import imports_of, snapshot
from codemend_lsp.rewriting.imports import is_import_lines

_MOST_HISTORY = 200_000  # characters of the cells that ran last
_LEADING_IMPORTS = re.compile(r"(?:(?:%|import |from \S+ import \w).*\n)*")
_ELSEWHERE = "That would change an earlier cell, so put the request on top of that one:"


class Kernel(NamedTuple):
    history: Sequence[str]  # the cells that have run, oldest first
    namespace: dict[str, Any]
    memory: Source  # the same one each time, so that no earlier cell is parsed twice


class CellAnswer(NamedTuple):
    rows: list[Row]  # their edits are of the cell alone
    message: str | None
    elsewhere: str | None = None  # the diff of an edit that belongs in an earlier cell


class Tidying(NamedTuple):
    edits: tuple[Edit, ...]  # of the cell alone
    repaired: list[str]
    left: list[str]
    missing: list[str]  # the variables for want of which the figure was not drawn


def kernel_assistant() -> Assistant:
    return Assistant(Model(), sys.executable)


def cell_source(cell: str) -> Source:
    return Source([Part(_ended(cell))])


def edited(cell: Source, edits: Iterable[Edit]) -> str:
    return cell.texts_after(edits)[0].lstrip("\n").rstrip()


def ask_in_cell(
    assistant: Assistant, kernel: Kernel, cell: str, request: str, limit: int
) -> CellAnswer:
    source = in_context(kernel, cell)
    answer = assistant.ask(source, request, source.end_of(len(source.parts) - 1), limit)
    rows = [own_row(source, row) for row in answer.rows]
    if not rows or rows[0]:
        return CellAnswer([row for row in rows if row], answer.message)
    alone = in_context(kernel._replace(history=()), cell)
    if kernel.history and any(catalog().draws(call.function) for call in alone.script.calls):
        # The value is set in an earlier cell, but this one can set its own.
        again = ask_in_cell(assistant, kernel._replace(history=()), cell, request, limit)
        if again.rows and again.rows[0].element == answer.rows[0].element:
            return again
    diff = re.sub(r"(?m)^@@.*", "@@", source.diff(answer.rows[0].edits, context=1))
    return CellAnswer([], _ELSEWHERE, diff)


def tidy_cell(assistant: Assistant, kernel: Kernel, cell: str) -> Tidying:
    """Runs the cell in a preview, on copies of what it needs from the kernel."""
    with TemporaryDirectory(prefix="codemend-") as folder, assistant.drawing as drawing:
        state = snapshot(kernel.namespace, cell, Path(folder))
        source = _notebook(kernel, [state.code, _ended(cell)])
        mending = checking.mend(drawing, source, run=not state.missing)
        edits = own_edits(source, mending.edits)
    repaired = [] if edits is None else mending.repaired
    left = [*mending.repaired, *mending.left] if edits is None else mending.left
    return Tidying(
        edits or (),
        list(dict.fromkeys(f"{each.fixes[0].title}: {each.message}" for each in repaired)),
        list(dict.fromkeys(each.message for each in left)),
        state.missing,
    )


def in_context(kernel: Kernel, cell: str) -> Source:
    """A notebook of the kernel's imports, the cells that have run, and this one."""
    texts = [imports_of(kernel.namespace), *_earlier(kernel.history, cell), _ended(cell)]
    return _notebook(kernel, texts)


def _notebook(kernel: Kernel, texts: Sequence[str]) -> Source:
    path = Path.cwd() / "cell.ipynb"  # relative paths start where the kernel is
    source = Source([Part(text) for text in texts], path, range(1, len(texts) + 1), kernel.memory)
    show_tables(source, kernel.namespace)
    return source


def own_row(source: Source, row: Row) -> Row | None:
    edits = own_edits(source, row.edits)
    return replace(row, edits=edits) if edits else None


def own_edits(source: Source, edits: Iterable[Edit]) -> tuple[Edit, ...] | None:
    """As edits of the last cell alone, its new imports included. None if they change another."""
    last, own, imports = len(source.parts) - 1, [], list[str]()
    for (start, end), text in edits:
        if start.part == last:
            own.append(Edit(Range(start._replace(part=0), end._replace(part=0)), text))
        elif start == end and is_import_lines(text):
            imports += text.strip().splitlines()
        else:
            return None
    if imports:
        leading = _LEADING_IMPORTS.match(source.parts[last].text)
        top = Place(0, leading[0].count("\n") if leading else 0, 0)
        own.insert(0, Edit(Range(top, top), "".join(f"{line}\n" for line in imports)))
    return tuple(own)


def _ended(cell: str) -> str:
    """With a last line for the cursor, since the user has pointed at none of the calls."""
    return cell and f"{cell}\n"


def _earlier(history: Sequence[str], cell: str) -> list[str]:
    """Each once, and without the versions of this cell that have run before."""
    own, kept, size = set(cell.splitlines()), [], 0
    for text in dict.fromkeys(reversed(history)):
        lines = set(text.splitlines()) - {""}
        if 2 * len(lines & own) <= len(lines) and (size := size + len(text)) <= _MOST_HISTORY:
            kept.append(text)
    return kept[::-1]
