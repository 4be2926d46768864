"""A script or notebook at one moment, and places in it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from codemend_lsp.documents import languages, marimo, quarto
from codemend_lsp.documents.diffs import unified_diff
from codemend_lsp.documents.joined import Joined
from codemend_lsp.errors import Refusal
from codemend_lsp.facts.tables import Sources, Table
from codemend_lsp.rewriting.change import Change
from codemend_lsp.script.reader import Reader
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import Lines


class Place(NamedTuple):
    """Each counts from 0. A script is one part, and a notebook has one for each Python cell."""

    part: int
    line: int
    column: int


class Range(NamedTuple):
    start: Place
    end: Place  # in the same part


class Edit(NamedTuple):
    range: Range
    text: str


class Part:
    """The text of a script or of one cell. Its columns count in `encoding`."""

    def __init__(self, text: str, encoding: str = "utf-32") -> None:
        self.text = text
        self._encoding = encoding
        self._lines = Lines(text)

    def offset(self, line: int, column: int) -> int:
        """A position past the end of its line, or of the text, is moved back to that end."""
        return self._lines.offset(line, column, self._encoding)

    def position(self, offset: int) -> tuple[int, int]:
        return self._lines.position(offset, self._encoding)

    def replaced(self, start: tuple[int, int], end: tuple[int, int], text: str) -> Part:
        first, last = sorted((self.offset(*start), self.offset(*end)))
        return Part(self.text[:first] + text + self.text[last:], self._encoding)


class Source:
    """Immutable, and read only when something asks about its code.

    A notebook gives its parts' `cell_numbers` among all its cells, from 1. With the `earlier`
    version of the same document, only what has changed since is read.
    """

    patience = Sources().patience

    def __init__(
        self,
        parts: Sequence[Part],
        path: Path | None = None,
        cell_numbers: Sequence[int] = (),
        earlier: Source | None = None,
    ) -> None:
        self.parts = tuple(parts)
        self.path = path
        self.cell_numbers = tuple(cell_numbers)
        self.live: tuple[Table, ...] = ()  # see assistant/tables.py
        self._reader: Reader = earlier._reader if earlier else Reader()

    @property
    def is_notebook(self) -> bool:
        return bool(self.cell_numbers)

    @property
    def folder(self) -> Path | None:
        return self.path and self.path.parent

    def refuse_unless_python(self) -> None:
        """For a document that an editor does not call Python."""
        languages.refuse_unless_python(self.path or Path("This"), self._written.text)

    def end_of(self, part: int) -> Place:
        return Place(part, *self.parts[part].position(len(self.parts[part].text)))

    def place_data(self, place: Place) -> dict[str, int]:
        """Lines and columns count from 1, and columns count characters."""
        cell = {"cell": self.cell_numbers[place.part]} if self.is_notebook else {}
        return cell | {"line": place.line + 1, "column": place.column + 1}

    def place_name(self, place: Place) -> str:
        data = self.place_data(place)
        return ", ".join(f"{key} {number}" for key, number in data.items() if key != "column")

    def text_in(self, range_: Range) -> str:
        return self._written.text[slice(*self.span(range_))]

    def texts_after(self, edits: Iterable[Edit]) -> tuple[str, ...]:
        """Of each part."""
        return self._written.edited(self.changes(edits)).parts

    def diff(self, edits: Iterable[Edit], context: int = 2) -> str:
        return unified_diff(self._written, self.changes(edits), self.cell_numbers, context)

    # The rest is for the facade's own modules, which translate to and from the rooms below.

    @cached_property
    def joined(self) -> Joined:
        """The code alone: the prose of a Quarto document is blank here."""
        if self._chunks:
            return Joined([quarto.as_script(self._written.text, self._chunks)])
        return self._written

    @cached_property
    def script(self) -> Script:
        """Versions of one document share their reader, so only one thread may use this."""
        return self._reader.read(self.joined.text, self.joined.cells)

    @property
    def sources(self) -> Sources:
        notebook = self.path if self.is_notebook else None
        return Sources(self.folder, self.live, notebook, self.patience)

    def offset(self, place: Place) -> int:
        part, line, column = place
        return self.joined.starts[part] + self.parts[part].offset(line, column)

    def cursor(self, place: Place | None) -> int | None:
        return None if place is None else self.offset(place)

    def span(self, range_: Range) -> Span:
        return Span(*sorted(map(self.offset, range_)))

    def range(self, span: Span) -> Range:
        """Cut short at the end of the part that it starts in."""
        part, start = self.joined.locate(span.start)
        return self._range(part, start, start + span.end - span.start)

    def edits(self, changes: Iterable[Change]) -> tuple[Edit, ...]:
        """Refuses changes that would put code where this kind of document has none."""
        return tuple(
            Edit(self._range(part, start, end), text)
            for part, local in self.joined.split(self._fitted(tuple(changes))).items()
            for start, end, text in local
        )

    def changes(self, edits: Iterable[Edit]) -> list[Change]:
        changes = [Change(*self.span(range_), text) for range_, text in edits]
        changes.sort(key=lambda change: change[:2])
        if any(first.end > second.start for first, second in pairwise(changes)):
            raise Refusal("The parts of this edit overlap.")
        return changes

    @cached_property
    def _written(self) -> Joined:
        return Joined([part.text for part in self.parts], self.is_notebook)

    @cached_property
    def _chunks(self) -> list[quarto.Chunk]:
        return [] if self.is_notebook else quarto.chunks(self.path, self._written.text)

    @cached_property
    def _is_marimo(self) -> bool:
        return marimo.is_marimo(self._written.text)

    def _fitted(self, changes: tuple[Change, ...]) -> tuple[Change, ...]:
        for start, end, _ in changes if self._chunks else ():
            if not any(code.holds(start) and code.holds(end) for _, code in self._chunks):
                raise Refusal("This edit would reach outside the document's Python chunks.")
        if self.is_notebook:
            return tuple(map(self._written.kept_quiet, changes))
        return marimo.fitted(self.script, changes) if changes and self._is_marimo else changes

    def _range(self, part: int, start: int, end: int) -> Range:
        position = self.parts[part].position
        first = Place(part, *position(start))
        return Range(first, first if end == start else Place(part, *position(end)))
