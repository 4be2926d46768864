"""A script or notebook on disk, with places as a person counts them."""

from collections.abc import Iterable
from pathlib import Path

from codemend_lsp.assistant.source import Edit, Part, Place, Range, Source
from codemend_lsp.documents.files import SourceFile
from codemend_lsp.errors import Refusal


class SavedSource(Source):
    patience = 60  # no other request is waiting

    def __init__(self, path: Path) -> None:
        self._file = file = SourceFile(path)
        numbers = file.cell_numbers if file.joined.notebook else ()
        super().__init__([Part(text) for text in file.joined.parts], path.absolute(), numbers)

    def save(self, edits: Iterable[Edit]) -> None:
        """Refuses if the file has changed since it was read."""
        self._file.save(self.changes(edits))

    def place(self, line: int | None, cell: int | None) -> Place | None:
        """On the first character of the line's code, or at the end of the cell. Both from 1."""
        if line is None and cell is None:
            return None
        if self.is_notebook and cell not in self.cell_numbers:
            numbers = ", ".join(map(str, self.cell_numbers))
            raise Refusal(f"Name one of this notebook's Python cells with --cell: {numbers}.")
        if cell and not self.is_notebook:
            raise Refusal(f"{self._file.path} is not a notebook, so --cell does not apply.")
        end = self.end_of(self.cell_numbers.index(cell) if cell else 0)
        if line is None:
            return end
        if line > end.line + 1:
            raise Refusal(f"There is no line {line}; the last is {end.line + 1}.")
        start = Place(end.part, line - 1, 0)
        text = self.text_in(Range(start, Place(end.part, line, 0))).rstrip("\r\n")
        return start._replace(column=len(text) - len(text.lstrip()))
