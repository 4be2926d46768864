"""Text and notebook synchronisation. The disk is never read."""

from dataclasses import dataclass, field
from functools import lru_cache

from lsprotocol.types import NotebookCellKind

from codemend_lsp.errors import Refusal
from codemend_lsp.script.reader import Reader
from codemend_lsp.server.documents import Buffer, Document, identity
from codemend_lsp.server.params import Params

Key = tuple[str, ...]
_key = lru_cache(maxsize=4096)(identity)


@dataclass
class _Notebook:
    uri: str
    cells: list[Key] = field(default_factory=list)  # of every kind, in order
    prose: set[Key] = field(default_factory=set)  # the cells that are not code
    reader: Reader = field(default_factory=Reader)


class Workspace:
    def __init__(self, encoding: str, versioned_edits: bool) -> None:
        self.encoding = encoding
        self.versioned_edits = versioned_edits
        self._buffers: dict[Key, Buffer] = {}
        self._foreign: set[Key] = set()  # open, but in another language
        self._readers: dict[Key, Reader] = {}
        self._notebooks: dict[Key, _Notebook] = {}
        self._documents: dict[Key, Document] = {}  # until the next change

    def document(self, params: Params) -> Document:
        uri = params["textDocument"].required("uri", str)
        key = _key(uri)
        if key not in self._buffers:
            raise Refusal(f"{uri} is not open in the editor.")
        if key not in self._documents:
            self._documents[key] = self._assemble(key)
        return self._documents[key]

    def open(self, params: Params) -> None:
        self._open(params["textDocument"])

    def change(self, params: Params) -> None:
        self._change(params["textDocument"], params, "contentChanges")

    def close(self, params: Params) -> None:
        self._close(_key_of(params["textDocument"]))

    def open_notebook(self, params: Params) -> None:
        described = params["notebookDocument"]
        notebook = self._notebooks[_key_of(described)] = _Notebook(described.required("uri", str))
        notebook.cells = self._note_kinds(notebook, described.objects("cells"))
        for item in params.objects("cellTextDocuments"):
            self._open(item)

    def change_notebook(self, params: Params) -> None:
        notebook = self._notebooks.get(_key_of(params["notebookDocument"]))
        if notebook is None:
            raise Refusal("That notebook is not open.")
        self._documents.clear()
        cells = params["change"]["cells"]
        structure = cells["structure"]
        if splice := structure["array"]:
            start = splice.required("start", int)
            end = start + splice.required("deleteCount", int)
            notebook.cells[start:end] = self._note_kinds(notebook, splice.objects("cells"))
        for item in structure.objects("didClose"):
            self._close(_key_of(item))
        for item in structure.objects("didOpen"):
            self._open(item)
        self._note_kinds(notebook, cells.objects("data"))
        for item in cells.objects("textContent"):
            self._change(item["document"], item, "changes")

    def close_notebook(self, params: Params) -> None:
        notebook = self._notebooks.pop(_key_of(params["notebookDocument"]), None)
        listed = [_key_of(item) for item in params.objects("cellTextDocuments")]
        for key in listed + (notebook.cells if notebook else []):
            self._close(key)

    def _open(self, item: Params) -> None:
        key, uri = _key_of(item), item.required("uri", str)
        self._close(key)
        version, text = item.optional("version", int), item.required("text", str)
        self._buffers[key] = Buffer(uri, version, text, self.encoding)
        if "python" not in (item.optional("languageId", str) or "python"):
            self._foreign.add(key)

    def _change(self, item: Params, holder: Params, name: str) -> None:
        key = _key_of(item)
        self._documents.clear()
        # If the change cannot be read, our copy is no longer the editor's and must not be used.
        if buffer := self._buffers.pop(key, None):
            self._buffers[key] = buffer.changed(item.optional("version", int), holder.objects(name))

    def _close(self, key: Key) -> None:
        self._documents.clear()
        self._buffers.pop(key, None)
        self._readers.pop(key, None)
        self._foreign.discard(key)

    @staticmethod
    def _note_kinds(notebook: _Notebook, cells: list[Params]) -> list[Key]:
        keys = [_key(cell.required("document", str)) for cell in cells]
        for key, cell in zip(keys, cells, strict=True):
            if cell.required("kind", int) == NotebookCellKind.Code:
                notebook.prose.discard(key)
            else:
                notebook.prose.add(key)
        return keys

    def _assemble(self, key: Key) -> Document:
        notebook = next((n for n in self._notebooks.values() if key in n.cells), None)
        if notebook is None:
            if key not in self._readers:
                self._readers[key] = Reader()
            return Document([self._buffers[key]], 0, self._readers[key], self.versioned_edits)
        numbers = {
            cell: number
            for number, cell in enumerate(notebook.cells, 1)
            if cell in self._buffers and cell not in notebook.prose and cell not in self._foreign
        }
        if key not in numbers:
            raise Refusal("This cell is not Python code.")
        return Document(
            [self._buffers[cell] for cell in numbers],
            list(numbers).index(key),
            notebook.reader,
            self.versioned_edits,
            notebook.uri,
            list(numbers.values()),
        )


def _key_of(item: Params) -> Key:
    return _key(item.required("uri", str))
