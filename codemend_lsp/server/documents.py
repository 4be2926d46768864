"""What the editor has open, and the conversion between its positions and our offsets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from pygls.exceptions import JsonRpcContentModified, JsonRpcInvalidParams
from pygls.uris import to_fs_path, urlparse

from codemend_lsp.documents.joined import Joined
from codemend_lsp.rewriting.change import Change
from codemend_lsp.script.reader import Reader
from codemend_lsp.script.script import Script
from codemend_lsp.server.params import Params
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import Lines

Json = dict[str, Any]


def identity(uri: str) -> tuple[str, ...]:
    """The same for every spelling of a URI: escapes and a drive letter's case do not count."""
    scheme, host, path, *rest = urlparse(uri)
    if path[:1] == "/" and path[2:3] == ":":
        path = path[:2].lower() + path[2:]
    return scheme, host.lower(), path, *rest


def local_path(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path) if path else None


class Buffer:
    """One version of an open script or cell."""

    def __init__(self, uri: str, version: int | None, text: str, encoding: str) -> None:
        self.uri = uri
        self.version = version
        self.text = text
        self._encoding = encoding
        self._positions: dict[int, Json] = {}  # the rows of one answer share most of theirs

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.text)

    def offset(self, position: Params) -> int:
        line, character = position.required("line", int), position.required("character", int)
        return self._lines.offset(line, character, self._encoding)

    def span(self, range_: Params) -> Span:
        return Span(*sorted((self.offset(range_["start"]), self.offset(range_["end"]))))

    def range(self, start: int, end: int) -> Json:
        return {"start": self._position(start), "end": self._position(end)}

    def text_edits(self, changes: Iterable[Change]) -> list[Json]:
        return [{"range": self.range(start, end), "newText": text} for start, end, text in changes]

    def changed(self, version: int | None, changes: Iterable[Params]) -> Buffer:
        current = self
        for change in changes:
            text = change.required("text", str)
            if range_ := change["range"]:
                start, end = current.span(range_)
                text = current.text[:start] + text + current.text[end:]
            current = Buffer(self.uri, version, text, self._encoding)
        return Buffer(self.uri, version, current.text, self._encoding)

    def _position(self, offset: int) -> Json:
        if offset not in self._positions:
            line, character = self._lines.position(offset, self._encoding)
            self._positions[offset] = {"line": line, "character": character}
        return self._positions[offset]


class Document:
    """A script, or a notebook's Python cells, at one moment and as seen from one buffer."""

    def __init__(
        self,
        buffers: Sequence[Buffer],
        index: int,
        reader: Reader,
        versioned: bool,
        notebook_uri: str | None = None,
        cell_numbers: Sequence[int] = (1,),
    ) -> None:
        self.buffers = buffers
        self.index = index
        self.buffer = buffers[index]
        self.cell_numbers = cell_numbers
        self.joined = Joined([buffer.text for buffer in buffers], notebook_uri is not None)
        self._file_uri = notebook_uri or self.buffer.uri
        self._reader = reader
        self._versioned = versioned

    @cached_property
    def script(self) -> Script:
        return self._reader.read(self.joined.text, self.joined.cells)

    @property
    def path(self) -> Path | None:
        return local_path(self._file_uri)

    def offset(self, position: Params) -> int:
        return self.joined.starts[self.index] + self.buffer.offset(position)

    def cursor(self, position: Params) -> int | None:
        """Without a position, a cell still says which part of the notebook is meant."""
        if position:
            return self.offset(position)
        return self.extent.end if self.joined.notebook else None

    @property
    def extent(self) -> Span:
        """Of the buffer asked about."""
        start = self.joined.starts[self.index]
        return Span(start, start + len(self.buffer.text))

    def location(self, span: Span) -> Json:
        index, start = self.joined.locate(span.start)
        buffer = self.buffers[index]
        end = min(start + span.end - span.start, len(buffer.text))
        return {"uri": buffer.uri, "range": buffer.range(start, end)}

    def workspace_edit(self, changes: Iterable[Change]) -> Json:
        edits = [
            (self.buffers[index], self.buffers[index].text_edits(local))
            for index, local in self.joined.split(changes).items()
        ]
        if not self._versioned:
            return {"changes": {buffer.uri: own for buffer, own in edits}}
        return {
            "documentChanges": [
                {"textDocument": {"uri": buffer.uri, "version": buffer.version}, "edits": own}
                for buffer, own in edits
            ]
        }

    def changes(self, edit: Params) -> list[Change]:
        """A WorkspaceEdit as changes to the joined text."""
        plain = edit["changes"]
        groups = [
            (part["textDocument"], part.objects("edits"))
            for part in edit.objects("documentChanges")
        ] or [(Params({"uri": uri}), plain.objects(uri)) for uri in plain.names()]
        changes = []
        for target, edits in groups:
            index = self._index_of(target)
            origin = self.joined.starts[index]
            for item in edits:
                start, end = self.buffers[index].span(item["range"])
                changes.append(Change(origin + start, origin + end, item.required("newText", str)))
        changes.sort(key=lambda change: change[:2])
        if any(first.end > second.start for first, second in pairwise(changes)):
            raise JsonRpcInvalidParams("The parts of params.edit overlap.")
        return changes

    def _index_of(self, target: Params) -> int:
        wanted, version = identity(target.required("uri", str)), target.optional("version", int)
        for index, buffer in enumerate(self.buffers):
            if identity(buffer.uri) == wanted and version in (None, buffer.version):
                return index
        message = "This edit was made for another document, or an older version. Ask again."
        raise JsonRpcContentModified(message)
