"""Reads each version of one document, reusing what the versions have in common."""

from __future__ import annotations

from collections.abc import Sequence

from codemend_lsp.errors import Refusal
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.limits import MOST_CHARACTERS
from codemend_lsp.syntax.logical import LogicalLine
from codemend_lsp.syntax.outline import Outline
from codemend_lsp.syntax.scanning import Scan, scan

__all__ = ["Reader", "Script"]

_SCRIPTS_KEPT = 3
_SPARE_LINES = 2_000  # remembered beyond those of the latest version
_SPARE_CHARACTERS = 200_000


class Reader:
    def __init__(self) -> None:
        self._scan = Scan()
        self._lines: dict[tuple[str, bool, bool], LogicalLine] = {}
        self._characters = 0
        self._scripts: list[Script] = []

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
            self._forget()
            script = Script(Outline(self._scan), self)
        others = [other for other in self._scripts if other is not script]
        self._scripts = [script, *others][:_SCRIPTS_KEPT]
        return script

    def _line(self, text: str, broken: bool, magic: bool) -> LogicalLine:
        line = self._lines.get((text, broken, magic))
        if line is None:
            line = self._lines[text, broken, magic] = LogicalLine(text, broken, magic)
            self._characters += len(text)
        return line

    def _forget(self) -> None:
        """Drops the lines of old versions once there are many."""
        text, _, lines, _ = self._scan
        if (
            len(self._lines) > len(lines) + _SPARE_LINES
            or self._characters > 2 * len(text) + _SPARE_CHARACTERS
        ):
            self._lines = {(line.text, line.broken, line.head == "magic"): line for line in lines}
            self._characters = len(text)
