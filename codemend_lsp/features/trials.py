"""Trying edits out on a copy of a script or notebook. This runs the user's code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from codemend_lsp.documents.joined import Joined
from codemend_lsp.preview.results import Rendering
from codemend_lsp.rewriting.change import Change
from codemend_lsp.suggesting.results import Suggestion

if TYPE_CHECKING:  # the server loads these only once it is asked to draw
    from codemend_lsp.preview.checking import Verdict
    from codemend_lsp.preview.previewer import Previewer

CHECKED = 5


@dataclass(frozen=True, slots=True)
class Trial:
    previewer: Previewer
    joined: Joined  # only as far as it is run
    path: Path | None

    @staticmethod
    def of(
        previewer: Previewer, joined: Joined, path: Path | None, part: int, edits: Sequence[Change]
    ) -> Trial:
        """A notebook runs through `part`, or through the last cell that is edited."""
        return Trial(previewer, joined.through(max([part, *joined.split(edits)])), path)

    def draw(
        self, changes: Sequence[Change] = (), dpi: int | None = None, look: bool = False
    ) -> Rendering:
        edited = self.joined.edited(changes)
        original = self.joined.text if changes else None
        return self.previewer.render(
            edited.text, self.path, original=original, cells=edited.cells, dpi=dpi, look=look
        )

    def check(self, suggestions: Sequence[Suggestion]) -> list[tuple[int, Verdict | None]]:
        """The suggestions' indexes in their new order, with the verdicts of those drawn."""
        from codemend_lsp.preview.checking import check, reorder

        texts = [self.joined.edited(each.changes).text for each in suggestions[:CHECKED]]
        verdicts = check(self.previewer, self.joined.text, texts, self.path, self.joined.cells)
        order = reorder(range(len(suggestions)), verdicts)
        return [(index, verdicts[index] if index < len(verdicts) else None) for index in order]
