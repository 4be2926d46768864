"""Reads one document's versions, keeping what an edit leaves alone."""

from __future__ import annotations

from collections.abc import Sequence

from codemend_lsp.errors import Refusal
from codemend_lsp.script.limits import MOST_CHARACTERS
from codemend_lsp.script.logical import LogicalLine
from codemend_lsp.script.scanning import Scan, scan
from codemend_lsp.script.script import Script

__all__ = ["Reader", "Script"]

_SCRIPTS_KEPT = 3
_LINES_KEPT = 2000


class Reader:
    def __init__(self) -> None:
        self._scan = Scan()
        self._scripts: list[Script] = []
        self._lines: dict[tuple[str, bool, bool], LogicalLine] = {}

    def read(self, text: str, cells: Sequence[int] = ()) -> Script:
        """`cells` are the offsets at which a notebook's cells start."""
        if len(text) > MOST_CHARACTERS:
            raise Refusal(
                f"The script has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}."
            )
        cells = tuple(cells)
        script = next((s for s in self._scripts if s.text == text and s.cells == cells), None)
        if script is None:
            self._scan = scan(text, cells, self._scan, self._line)
            script = Script(self._scan, self)
        others = [other for other in self._scripts if other is not script]
        self._scripts = [script, *others][:_SCRIPTS_KEPT]
        return script

    def _line(self, text: str, broken: bool, magic: bool) -> LogicalLine:
        """Lines that repeat are parsed once."""
        key = (text, broken, magic)
        if key not in self._lines:
            if len(self._lines) >= _LINES_KEPT:
                self._lines.clear()
            self._lines[key] = LogicalLine(*key)
        return self._lines[key]
