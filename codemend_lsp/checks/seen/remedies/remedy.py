"""What a remedy is, and what it may know."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from codemend_lsp.checks.seen.source import Source
from codemend_lsp.preview.sight import Panel, Sight, Text


class Remedy(NamedTuple):
    subject: Hashable  # a later remedy for the same subject takes this one's place
    title: str  # an order in lower case: "slant the x labels"
    write: Callable[..., None]  # is given an `Editor`, and then the settings
    settings: tuple[Any, ...] = ()
    needs_room: bool = False  # it moves something into the margins, which must be laid out anew
    resizes: bool = False  # it states a type size


@dataclass(frozen=True)
class Case:
    source: Source
    first: Sight  # of the script as it is
    now: Sight  # with the remedies taken so far
    taken: Mapping[Hashable, Remedy]
    smallest: float  # no remedy sets type below this
    stated: Collection[float] = ()  # nor changes one of these sizes

    def texts(self, role: str, panel: int | None, first: bool = False) -> list[Text]:
        texts = (self.first if first else self.now).texts
        return [text for text in texts if text.role == role and text.panel == panel]

    def cells(self, panel: Panel) -> tuple[float, float]:
        """The rows and columns of its grid, or fewer if it spans several."""
        page, (rows, columns) = self.now.box, panel.cell[2:] if panel.cell else (1, 1)
        high, wide = page.height / max(panel.box.height, 1), page.width / max(panel.box.width, 1)
        return max(1, min(rows, high)), max(1, min(columns, wide))

    def sizes(self, size: float) -> Iterator[float]:
        """This type size, and then each whole one below it that is allowed."""
        yield size
        if size not in self.stated:
            yield from (float(s) for s in range(int(size - 0.5), 5, -1) if s >= self.smallest)
