"""Tables that were seen while the user's code ran: in a kernel, a preview or a saved notebook."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from codemend_lsp.facts.tables import Column, DateText, Table
from codemend_lsp.tables.profiling import profile
from codemend_lsp.tables.sheets import Unreadable, table_of

_LARGEST = 30 * 2**20  # bytes of a notebook
_MOST_HTML = 200_000


def tables_of(samples: Sequence[Mapping[str, Any]]) -> tuple[Table, ...]:
    """`samples` are as `preview.worker.frames.samples` takes them from a namespace."""
    return tuple(
        Table(
            sample["name"],
            tuple(map(_column, sample["columns"])),
            tuple(map(_column, sample["index"])),
            sample["rows"],
            sample["complete"],
            sample["closed"],
        )
        for sample in samples
    )


def _column(sample: Mapping[str, Any]) -> Column:
    column = profile(sample["name"], sample["cells"])
    is_real = sample["dates"] and isinstance(column.text, DateText)
    return replace(column, text=None) if is_real else column


class _Cells(HTMLParser):
    """The rows of the first table, each with how many of its cells are headings."""

    def __init__(self) -> None:
        super().__init__()
        self.head: list[list[str]] = []
        self.body: list[list[str]] = []
        self.levels = 0
        self._rows, self._inside = self.head, False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "tbody":
            self._rows = self.body
        elif tag == "tr":
            self._rows.append([])
        elif tag in ("td", "th") and self._rows:
            self._rows[-1].append("")
            self._inside = True
            self.levels += tag == "th" and self._rows is self.body and len(self.body) == 1

    def handle_endtag(self, tag: str) -> None:
        self._inside &= tag not in ("td", "th")

    def handle_data(self, data: str) -> None:
        if self._inside:
            self._rows[-1][-1] += data


@lru_cache(maxsize=2)
def _outputs(notebook: Path, modified: int) -> Mapping[str, str]:
    """The HTML under each cell, by the cell's code."""
    return {
        "".join(cell["source"]).strip(): "".join(output["data"]["text/html"])[:_MOST_HTML]
        for cell in json.loads(notebook.read_bytes())["cells"]
        for output in cell.get("outputs", ())
        if "text/html" in output.get("data", ()) and output["output_type"] == "execute_result"
    }


def shown_table(notebook: Path, cell: str) -> Table | None:
    """What a saved notebook shows of a DataFrame: its first and last rows and columns."""
    try:
        status = notebook.stat()
        outputs = _outputs(notebook, status.st_mtime_ns) if status.st_size < _LARGEST else {}
    except (OSError, ValueError, LookupError, TypeError):
        return None
    html, cells = outputs.get(cell.strip(), ""), _Cells()
    cells.feed(html.partition("</table>")[0])
    if 'class="dataframe"' not in html or not cells.head or not cells.body:
        return None
    names = cells.head[0][cells.levels :]
    rows = [row[-len(names) :] for row in cells.body if set(row) != {"..."}]
    try:
        table = table_of([names, *rows], {"na_values": ["NaT"]}, complete=False)
    except Unreadable:
        return None
    # A few rows say nothing of order or repeats, and dates look the same whether text or not.
    shown = (replace(c, unique=False, ascending=False) for c in table.columns if c.name != "...")
    return replace(table, columns=tuple(shown), closed="..." not in names)
