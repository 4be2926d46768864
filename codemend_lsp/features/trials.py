"""Trying edits out on a copy of a script or notebook. This runs the user's code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from codemend_lsp.documents.joined import Joined
from codemend_lsp.preview.results import TOO_SLOW, Failure, Rendering
from codemend_lsp.rewriting.change import Change
from codemend_lsp.syntax.lines import Lines

if TYPE_CHECKING:  # the server loads these only once it is asked to draw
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
        self,
        changes: Sequence[Change] = (),
        dpi: int | None = None,
        look: bool = False,
        *,
        ahead: bool = False,
        for_real: bool = False,
    ) -> Rendering:
        """The lines of its failure, warnings and held-back effects are those of the buffer."""
        edited = self.joined.edited(changes)
        drawn = self.previewer.render(
            edited.text,
            self.path,
            original=self.joined if changes else None,
            cells=edited.cells,
            dpi=dpi,
            look=look,
            supersede=not look,  # looking goes on beside the previews
            ahead=ahead,
            for_real=for_real,
        )
        if not (changes and (drawn.failure or drawn.held_back or drawn.warnings)):
            return drawn

        def in_buffer(note: Failure) -> Failure:
            line = note.line and _unedited_line(self.joined.text, edited.text, changes, note.line)
            return replace(note, line=line)

        failure = drawn.failure and in_buffer(drawn.failure)
        if failure and not (failure.before or failure.kind == TOO_SLOW or ahead or for_real):
            failure = replace(failure, before=failure.is_like(self.draw((), dpi, look).failure))
        held_back, warnings = (tuple(map(in_buffer, n)) for n in (drawn.held_back, drawn.warnings))
        return replace(drawn, failure=failure, held_back=held_back, warnings=warnings)

    def look(self, changes: Sequence[Change] = ()) -> Rendering:
        """Each picture comes with a `Sight`."""
        return self.draw(changes, look=True)


def _unedited_line(text: str, edited: str, changes: Sequence[Change], line: int) -> int:
    """A line that the changes add counts as the one that it is added at."""
    offset = Lines(edited).offset(line - 1, 0)
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        if offset > start:
            offset = start if offset < start + len(new) else offset - len(new) + end - start
    return Lines(text).position(min(offset, len(text)))[0] + 1
