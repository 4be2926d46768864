"""A snapshot of a document, and the translation between LSP's types and the facade's."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified, JsonRpcInvalidParams
from pygls.uris import to_fs_path, urlparse

from codemend_lsp.assistant.source import Edit, Place, Range, Source


def identity(uri: str) -> tuple[str, ...]:
    """The same for every spelling of a URI: escapes and a drive letter's case do not count."""
    scheme, host, path, *rest = urlparse(uri)
    if path[:1] == "/" and path[2:3] == ":":
        path = path[:2].lower() + path[2:]
    return scheme, host.lower(), path, *rest


def local_path(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path) if path else None


def lsp_range(range_: Range) -> types.Range:
    return types.Range(*(types.Position(line, column) for _, line, column in range_))


def text_edit(edit: Edit) -> types.TextEdit:
    return types.TextEdit(lsp_range(edit.range), edit.text)


class Version(NamedTuple):
    uri: str
    version: int | None


@dataclass(frozen=True, slots=True)
class Document:
    """A script, or a notebook's Python cells as seen from one of them."""

    source: Source
    versions: Sequence[Version]  # of each part
    part: int  # the one asked about
    versioned_edits: bool

    def uri(self, place: Place) -> str:
        return self.versions[place.part].uri

    def place(self, position: types.Position) -> Place:
        return Place(self.part, position.line, position.character)

    def range(self, range_: types.Range) -> Range:
        return _range(self.part, range_)

    def cursor(self, position: types.Position | None) -> Place | None:
        """Without a position, a cell still says which part of the notebook is meant."""
        if position:
            return self.place(position)
        return self.source.end_of(self.part) if self.source.is_notebook else None

    def workspace_edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        by_part: dict[Version, list[types.TextEdit]] = {}
        for edit in edits:
            by_part.setdefault(self.versions[edit.range.start.part], []).append(text_edit(edit))
        if not self.versioned_edits:
            return types.WorkspaceEdit(changes={uri: own for (uri, _), own in by_part.items()})
        return types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(
                    types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version), own
                )
                for (uri, version), own in by_part.items()
            ]
        )

    def edits(self, edit: types.WorkspaceEdit | None) -> list[Edit]:
        """Refuses an edit that was made for another version."""
        if edit is None:
            return []
        groups: list[tuple[Version, Sequence[object]]] = []
        for change in edit.document_changes or ():
            if not isinstance(change, types.TextDocumentEdit):
                raise JsonRpcInvalidParams("params.edit may only change text.")
            target = change.text_document
            groups.append((Version(target.uri, target.version), change.edits))
        groups = groups or [(Version(uri, None), own) for uri, own in (edit.changes or {}).items()]
        return [
            Edit(_range(part, item.range), item.new_text)
            for target, own in groups
            for part in [self._part_of(target)]
            for item in own
            if isinstance(item, types.TextEdit | types.AnnotatedTextEdit)
        ]

    def _part_of(self, target: Version) -> int:
        for part, (uri, version) in enumerate(self.versions):
            if identity(uri) == identity(target.uri) and target.version in (None, version):
                return part
        message = "This edit was made for another document, or an older version. Ask again."
        raise JsonRpcContentModified(message)


def _range(part: int, range_: types.Range) -> Range:
    return Range(*(Place(part, end.line, end.character) for end in (range_.start, range_.end)))
