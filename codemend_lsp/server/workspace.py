"""pygls's copy of what the editor has open. The disk is never read."""

from __future__ import annotations

from typing import Any, cast

from lsprotocol import types
from pygls.workspace import TextDocument, Workspace

from codemend_lsp.assistant.source import Part, Source
from codemend_lsp.errors import Refusal
from codemend_lsp.server.documents import Document, Version, identity, local_path
from codemend_lsp.server.editor import Editor


class _Buffer(TextDocument):
    """pygls also ends a line at a form feed or U+2028, which puts later changes on wrong lines."""

    def __init__(self, item: TextDocument, encoding: str) -> None:
        super().__init__(item.uri, "", item.version, item.language_id)
        self._encoding = encoding
        self.part = Part(item.source, encoding)

    @property
    def source(self) -> str:
        return self.part.text

    @property
    def is_python(self) -> bool:
        return "python" in (self.language_id or "python").lower()

    def apply_change(self, change: types.TextDocumentContentChangeEvent) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = change.range.start, change.range.end
            ends = (start.line, start.character), (end.line, end.character)
            self.part = self.part.replaced(*ends, change.text)
        else:
            self.part = Part(change.text, self._encoding)


class Documents(Workspace):
    def __init__(self, plain: Workspace, editor: Editor) -> None:
        folders = list(plain.folders.values())
        encoding = types.PositionEncodingKind(plain.position_encoding)
        super().__init__(plain.root_uri, workspace_folders=folders, position_encoding=encoding)
        self._encoding = encoding.value
        self._editor = editor
        self._sources: dict[str, Source] = {}  # the last made, by script or notebook

    def document(self, uri: str) -> Document:
        """A snapshot of the script, or of the notebook as seen from this cell."""
        asked = self._buffer(uri)
        notebook = self.get_notebook_document(cell_uri=asked.uri)
        cells = self._python_cells(notebook) if notebook else {}
        buffers = list(cells.values()) if notebook else [asked]
        if asked not in buffers:
            raise Refusal("This cell is not Python code.")
        whole, parts = (notebook or asked).uri, tuple(buffer.part for buffer in buffers)
        source = self._sources.get(whole)
        if not source or (source.parts, source.cell_numbers) != (parts, tuple(cells)):
            source = self._sources[whole] = Source(parts, local_path(whole), list(cells), source)
        if not asked.is_python:
            source.refuse_unless_python()
        versions = [Version(buffer.uri, buffer.version) for buffer in buffers]
        return Document(source, versions, buffers.index(asked), self._editor.versioned_edits)

    def is_open(self, uri: str) -> bool:
        return any(buffer.uri == uri for buffer in self._buffers())

    def asked_about(self, params: Any) -> Document | Refusal | None:
        try:
            named = getattr(params, "text_document", None)
            return self.document(named.uri) if named else None
        except Refusal as refusal:
            return refusal

    def update_notebook_document(self, params: types.DidChangeNotebookDocumentParams) -> None:
        """pygls closes cells last, which loses one that is moved by closing and opening it."""
        if structure := params.change.cells and params.change.cells.structure:
            for cell in structure.did_close or ():
                self.remove_text_document(cell.uri)
            structure.did_close = None
        super().update_notebook_document(params)

    def remove_text_document(self, doc_uri: str) -> None:
        super().remove_text_document(doc_uri)
        self._sources.pop(doc_uri, None)

    def remove_notebook_document(self, params: types.DidCloseNotebookDocumentParams) -> None:
        super().remove_notebook_document(params)
        self._sources.pop(params.notebook_document.uri, None)

    def _create_text_document(self, *arguments: Any, **named: Any) -> _Buffer:
        return _Buffer(super()._create_text_document(*arguments, **named), self._encoding)

    def _buffer(self, uri: str) -> _Buffer:
        for buffer in self._buffers():
            if buffer.uri == uri:
                return buffer
        for buffer in self._buffers():
            if identity(buffer.uri) == identity(uri):
                return buffer
        raise Refusal(f"{uri} is not open in the editor.")

    def _buffers(self) -> list[_Buffer]:
        return cast("list[_Buffer]", list(self.text_documents.values()))

    def _python_cells(self, notebook: types.NotebookDocument) -> dict[int, _Buffer]:
        """By their number among all the cells."""
        python = {b.uri: b for b in self._buffers() if b.is_python}
        return {
            number: python[cell.document]
            for number, cell in enumerate(notebook.cells, 1)
            if cell.kind == types.NotebookCellKind.Code and cell.document in python
        }
