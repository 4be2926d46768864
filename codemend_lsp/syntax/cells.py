"""The cells of a notebook, or of a script that marks them with comments such as `# %%`."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from codemend_lsp.syntax.scanning import FOREIGN, Scan

CODE_MARK, PROSE_MARK = "# %%", "#%-"  # for a document that is read as such a script
_MARK = re.compile(
    r"#(?<![^\r\n\ufeff]#)(?: ?%%(?![a-z])|%-| In\[[ \d]*\]:| COMMAND -{4}| <codecell>)"
)
_NOT_PYTHON = re.compile(rf"#%-|# ?%%[^\r\n]*\[(?:markdown|md|raw)\]|\s*{FOREIGN}")
_HEAD = re.compile(r"(?:(?:\s*%%|#\|)[^\r\n]*+(?:\r\n|\r|\n)?)*+")  # a cell magic, Quarto's options
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)?")


class Cell(NamedTuple):
    start: int
    body: int  # where code may start: below its mark, its cell magic and its options
    filled: int  # the end of its last line that is not blank, but at least `body`
    end: int


class Cells:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan

    @cached_property
    def starts(self) -> tuple[int, ...]:
        """Empty for a plain script."""
        if self._scan.cells:
            return self._scan.cells
        marks = [found.start() for found in _MARK.finditer(self._scan.text)]
        marks = [mark for mark in marks if self._is_between_statements(mark)]
        return tuple(dict.fromkeys([0, *marks])) if marks else ()

    def at(self, offset: int) -> Cell | None:
        """The Python cell around the offset, else the one before, else the next."""
        index = bisect_right(self.starts, offset) - 1
        order = (*range(index, -1, -1), *range(index + 1, len(self.starts)))
        return next(filter(None, map(self._python_cell, order)), None)

    def _python_cell(self, index: int) -> Cell | None:
        text, notebook, _, statements = self._scan
        start, following = self.starts[index], self.starts[index + 1 : index + 2]
        end = following[0] - bool(notebook) if following else len(text)
        if _NOT_PYTHON.match(text, start, end):
            return None
        body = start + text.startswith("\ufeff", start)
        if not notebook and _MARK.match(text, body):
            body = _end_of(_LINE, text, body, end)
        elif not notebook and not (statements and statements[0] < end):
            return None  # only a header stands above the first mark
        body = _end_of(_HEAD, text, body, end)
        return Cell(start, body, body + len(text[body:end].rstrip()), end)

    def _is_between_statements(self, mark: int) -> bool:
        """Not in a string or a bracket, nor a heading within a function."""
        _, _, lines, starts = self._scan
        below = bisect_right(starts, mark)
        if below and starts[below - 1] + len(lines[below - 1].text) > mark:
            return False
        return below == len(lines) or not lines[below].width


def _end_of(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    found = pattern.match(text, start, end)
    return found.end() if found else start
