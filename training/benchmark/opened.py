"""An input that is open in an editor: places in its chart, and typing there."""

from __future__ import annotations

import json
from pathlib import Path

from training.benchmark.client import Editor, Json
from training.benchmark.inputs import CHART, Input

_CODE_CELL = 2


def saved(source: Input, folder: Path) -> Path:
    if not source.is_notebook:
        path, text = folder / "sales.py", source.parts[0]
    else:
        blank: Json = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        cells = [blank | {"source": part} for part in source.parts]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        path, text = folder / "sales.ipynb", json.dumps(notebook)
    path.write_text(text, "utf-8")
    return path


class Opened:
    def __init__(self, editor: Editor, source: Input, path: Path) -> None:
        self.editor = editor
        self._source, self._file = source, path.as_uri()
        self._version = 1
        last = source.parts[-1]
        self._first_line = last.count("\n", 0, last.index(CHART.strip()))
        uris = [f"notebook-cell:{path}#{number}" for number in range(len(source.parts))]
        texts = [
            {"uri": uri, "languageId": "python", "version": 1, "text": part}
            for uri, part in zip(uris, source.parts, strict=True)
        ]
        self.uri = uris[-1] if source.is_notebook else self._file
        if source.is_notebook:
            cells = [{"kind": _CODE_CELL, "document": uri} for uri in uris]
            notebook = {"uri": self._file, "notebookType": "jupyter-notebook", "version": 1}
            opening = {"notebookDocument": notebook | {"cells": cells}, "cellTextDocuments": texts}
            editor.notify("notebookDocument/didOpen", opening)
        else:
            editor.notify("textDocument/didOpen", {"textDocument": texts[0] | {"uri": self.uri}})

    def after(self, text: str) -> Json:
        """The position just after this text in the chart."""
        before = CHART[: CHART.index(text) + len(text)].split("\n")
        return {"line": self._first_line + len(before) - 1, "character": len(before[-1])}

    def between(self, first: str, second: str) -> Json:
        return {"start": self.after(first), "end": self.after(second)}

    def request(self, method: str, **params: object) -> Json:
        return self.editor.request(method, {"textDocument": {"uri": self.uri}, **params})

    def type(self) -> None:
        """Changes the chart's data, to a text that the server has not seen."""
        self._version += 1
        changes = [{"range": self.between("* 1.", "* 1.000"), "text": f"{self._version:03}"}]
        document = {"uri": self.uri, "version": self._version}
        if self._source.is_notebook:
            cells = {"textContent": [{"document": document, "changes": changes}]}
            notebook = document | {"uri": self._file}
            change = {"notebookDocument": notebook, "change": {"cells": cells}}
            self.editor.notify("notebookDocument/didChange", change)
        else:
            change = {"textDocument": document, "contentChanges": changes}
            self.editor.notify("textDocument/didChange", change)
