"""What one editor has told the server: its abilities, its settings and its documents."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from codemend_lsp.assistant import Assistant
from codemend_lsp.server.documents import local_path
from codemend_lsp.server.drawing import Drawing
from codemend_lsp.server.params import Params
from codemend_lsp.server.workspace import Workspace

_ENCODINGS = ("utf-8", "utf-16", "utf-32")


class Session:
    def __init__(self, assistant: Assistant, model: Path, initialize: Params) -> None:
        self.assistant = assistant
        self.model = model
        self.documentation_thread = ThreadPoolExecutor(1, "documentation")
        self.thumbnail_thread = ThreadPoolExecutor(1, "thumbnails")

        client = initialize["capabilities"]
        offered = client["general"].strings("positionEncodings")
        self.workspace = Workspace(
            encoding=next((name for name in offered if name in _ENCODINGS), "utf-16"),
            versioned_edits=bool(
                client["workspace"]["workspaceEdit"].optional("documentChanges", bool)
            ),
        )
        # JupyterLab, known by its lack of code actions, types a completion's label instead.
        self.applies_completion_edits = "codeAction" in client["textDocument"].names()
        item = client["textDocument"]["completion"]["completionItem"]
        self.completion_markup = _markup(item.strings("documentationFormat"))
        self.hover_markup = _markup(client["textDocument"]["hover"].strings("contentFormat"))

        self._root = _root(initialize)
        self._interpreter = initialize["initializationOptions"].optional("interpreter", str) or None
        self.drawing = Drawing(self._interpreter, self._root)

    def configure(self, params: Params) -> None:
        settings = params["settings"]["codemend"]
        if "interpreter" not in settings.names():
            return  # editors also announce changes to other tools' settings
        interpreter = settings.optional("interpreter", str) or None
        if interpreter != self._interpreter:
            threading.Thread(target=self.drawing.close, name="closing").start()
            self._interpreter, self.drawing = interpreter, Drawing(interpreter, self._root)


def _markup(formats: list[str]) -> str | None:
    """None for an editor that takes only a bare string."""
    return "markdown" if "markdown" in formats else next(iter(formats), None)


def _root(initialize: Params) -> Path | None:
    folders = [folder.required("uri", str) for folder in initialize.objects("workspaceFolders")]
    uri = initialize.optional("rootUri", str) or next(iter(folders), None)
    return local_path(uri) if uri else None
