"""A script or notebook on disk."""

import io
import json
import tokenize
from collections.abc import Sequence
from pathlib import Path

from codemend_lsp.documents.joined import Joined
from codemend_lsp.documents.languages import refuse_unless_python
from codemend_lsp.documents.notebook import Cell, python_cells, with_sources
from codemend_lsp.documents.saving import replace_contents
from codemend_lsp.errors import Refusal
from codemend_lsp.rewriting.change import Change

MAX_FILE_BYTES = 200 * 2**20  # a notebook's outputs count too


class SourceFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Refusal(f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
        if not path.is_file():
            raise Refusal(f"{path} is not a file.")
        self._bytes = path.read_bytes()
        refuse_unless_python(path, self._bytes.decode(errors="replace"))
        notebook = path.suffix.lower() == ".ipynb"
        try:
            self._encoding = _encoding(self._bytes, notebook)
            self._text = self._bytes.decode(self._encoding)
        except (SyntaxError, UnicodeError, LookupError) as error:
            raise Refusal(f"Cannot read {path}: {error}. Save it as UTF-8.") from error
        if "\0" in self._text:
            raise Refusal(f"Cannot read {path}: it holds null bytes. Save it as UTF-8.")
        cells = python_cells(self._text) if notebook else [Cell(1, self._text)]
        self.cell_numbers = [cell.number for cell in cells]
        self.joined = Joined([cell.source for cell in cells], notebook)

    def save(self, changes: Sequence[Change]) -> None:
        edited = self.joined.edited(changes)
        text = edited.text
        if edited.notebook:
            changed = self.joined.split(changes)
            cells = [Cell(self.cell_numbers[index], edited.parts[index]) for index in changed]
            text = with_sources(self._text, cells)
        try:
            contents = text.encode(self._encoding)
        except UnicodeEncodeError as error:
            raise Refusal(
                f"{self.path} is in {self._encoding}, which has no {text[error.start]!r}, "
                "so nothing was written. Save it as UTF-8."
            ) from error
        if not edited.notebook and self._text.encode(self._encoding, "replace") != self._bytes:
            contents = self._spliced(changes, text)
        replace_contents(self.path, self._bytes, contents)

    def _spliced(self, changes: Sequence[Change], expected: str) -> bytes:
        """Some encodings, such as cp932, spell a character in two ways. The file's way stays."""
        contents = self._bytes
        for start, end, text in reversed(changes):
            first, last = (len(self._text[:at].encode(self._encoding)) for at in (start, end))
            contents = contents[:first] + text.encode(self._encoding) + contents[last:]
        if contents.decode(self._encoding, "replace") != expected:
            raise Refusal(
                f"{self.path} is in {self._encoding}, where an edit would change other bytes, "
                "so nothing was written. Save it as UTF-8."
            )
        return contents


def _encoding(contents: bytes, notebook: bool) -> str:
    """As Python itself reads each format."""
    if notebook:
        return json.detect_encoding(contents)
    return tokenize.detect_encoding(io.BytesIO(contents).readline)[0]
