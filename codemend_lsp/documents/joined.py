"""A notebook's Python cells as one text, so that nothing above needs to know about cells."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.syntax.lines import Lines

_ENDS_WITH_A_CALL = re.compile(r"\n(?![\w.]*\bshow\()[\w.]+\([^\n#]*\)\Z")


class Joined:
    """Parts joined by a line feed. A plain script is one part."""

    def __init__(self, parts: Sequence[str], notebook: bool = False) -> None:
        self.parts = tuple(parts)
        self.notebook = notebook
        self.text = "\n".join(self.parts)
        self.starts = tuple(accumulate((len(part) + 1 for part in self.parts[:-1]), initial=0))

    @property
    def cells(self) -> tuple[int, ...]:
        """Where each cell starts; empty for a script."""
        return self.starts if self.notebook else ()

    def locate(self, offset: int) -> tuple[int, int]:
        """The part that holds an offset, and the offset within it."""
        index = bisect_right(self.starts, offset) - 1
        return index, offset - self.starts[index]

    def locate_line(self, line: int) -> tuple[int, int]:
        """The part that holds a line, and the line within it. Lines count from 1."""
        index, offset = self.locate(Lines(self.text).offset(line - 1, 0, "utf-32"))
        return index, Lines(self.parts[index]).position(offset, "utf-32")[0] + 1

    def split(self, changes: Iterable[Change]) -> dict[int, list[Change]]:
        """Changes by part. The joints are not text, so a change that crosses one is cut there."""
        by_part: dict[int, list[Change]] = {}
        for start, end, text in changes:
            index, _ = self.locate(start)
            while index < len(self.parts) and self.starts[index] <= end:
                origin = self.starts[index]
                piece = max(start - origin, 0), min(end - origin, len(self.parts[index]))
                if text or piece[0] < piece[1]:
                    by_part.setdefault(index, []).append(Change(*piece, text))
                index, text = index + 1, ""
        return by_part

    def edited(self, changes: Iterable[Change]) -> Joined:
        parts = list(self.parts)
        for index, local in self.split(changes).items():
            parts[index] = apply_changes(parts[index], local)
        return Joined(parts, self.notebook)

    def kept_quiet(self, change: Change) -> Change:
        """A cell that ends with `;` hides its last value, and so must new lines at its end."""
        index, end = self.locate(change.end)
        cell, added = self.parts[index], change.text.rstrip()
        is_last = self.notebook and cell[:end].rstrip().endswith(";") and not cell[end:].strip()
        if not (is_last and _ENDS_WITH_A_CALL.search(added)):
            return change
        return change._replace(text=f"{added};{change.text[len(added) :]}")

    def through(self, index: int) -> Joined:
        """Without the parts after this one."""
        return Joined(self.parts[: index + 1], self.notebook)
