"""The server's life, from `initialize` to `exit`, and which handler takes which method."""

import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcServerNotInitialized,
)

from codemend_lsp.assistant import Assistant
from codemend_lsp.server import features, parent, requests
from codemend_lsp.server.connection import Connection
from codemend_lsp.server.documents import Json
from codemend_lsp.server.params import Params
from codemend_lsp.server.session import Session
from codemend_lsp.server.workspace import Workspace


def _document(params: Params) -> str:
    return params["textDocument"].required("uri", str)


_REQUESTS: dict[str, features.Handler] = {
    "codemend/query": requests.query,
    "codemend/documentation": requests.documentation,
    "codemend/diff": requests.diff,
    "codemend/preview": requests.preview,
    "codemend/gallery": requests.search_gallery,
    "codemend/gallery/thumbnail": requests.thumbnail,
    "codemend/gallery/insert": requests.insert_example,
    "codemend/status": requests.status,
    types.TEXT_DOCUMENT_COMPLETION: features.completion,
    types.COMPLETION_ITEM_RESOLVE: features.resolve_completion,
    types.TEXT_DOCUMENT_HOVER: features.hover,
    types.TEXT_DOCUMENT_CODE_ACTION: features.code_actions,
    types.TEXT_DOCUMENT_DOCUMENT_COLOR: features.document_colours,
    types.TEXT_DOCUMENT_COLOR_PRESENTATION: features.colour_presentations,
}
_SYNC: dict[str, Callable[[Workspace, Params], None]] = {
    types.TEXT_DOCUMENT_DID_OPEN: Workspace.open,
    types.TEXT_DOCUMENT_DID_CHANGE: Workspace.change,
    types.TEXT_DOCUMENT_DID_CLOSE: Workspace.close,
    types.NOTEBOOK_DOCUMENT_DID_OPEN: Workspace.open_notebook,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE: Workspace.change_notebook,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE: Workspace.close_notebook,
}
_LANES: dict[str, Callable[[Params], Hashable]] = {
    "codemend/query": _document,
    types.TEXT_DOCUMENT_DOCUMENT_COLOR: _document,
    "codemend/preview": lambda _: "any document",
}
_CAPABILITIES = {
    "textDocumentSync": {"openClose": True, "change": types.TextDocumentSyncKind.Incremental.value},
    "notebookDocumentSync": {
        "notebookSelector": [{"notebook": "*", "cells": [{"language": "python"}]}]
    },
    "completionProvider": {
        "triggerCharacters": features.VALUE_TRIGGERS + features.COMMENT_TRIGGERS,
        "resolveProvider": True,
    },
    "hoverProvider": True,
    "codeActionProvider": {"codeActionKinds": features.ACTION_KINDS},
    "colorProvider": True,
}


class Server:
    def __init__(self, assistant: Assistant, model: Path) -> None:
        self._model = model
        self._assistant = assistant
        self._session: Session | None = None
        self._shut_down = False

    def serve(self, source: BinaryIO, output: BinaryIO) -> NoReturn:
        Connection(output, self._request, self._notification, _LANES).serve(source)
        self._exit(0)

    def _request(self, method: str, params: Params) -> Any:
        if method == types.INITIALIZE and self._session is None:
            return self._initialize(params)
        if self._session is None:
            raise JsonRpcServerNotInitialized
        if self._shut_down or method == types.INITIALIZE:
            raise JsonRpcInvalidRequest(f"It is too late for {method}.")
        if method == types.SHUTDOWN:
            self._shut_down = True
            return self._session.drawing.close()
        if method not in _REQUESTS:
            raise JsonRpcMethodNotFound.of(method)
        return _REQUESTS[method](self._session, params)

    def _notification(self, method: str, params: Params) -> None:
        if method == types.EXIT:
            self._exit(0 if self._shut_down else 1)
        if self._session and method in _SYNC:
            _SYNC[method](self._session.workspace, params)
        elif self._session and method == types.WORKSPACE_DID_CHANGE_CONFIGURATION:
            self._session.configure(params)

    def _initialize(self, params: Params) -> Json:
        editor = params.optional("processId", int)
        self._session = Session(self._assistant, self._model, params)
        if editor and editor > 0:
            parent.watch(editor, lambda: self._exit(1))
        encoding = {"positionEncoding": self._session.workspace.encoding}
        return {"capabilities": _CAPABILITIES | encoding, "serverInfo": {"name": "CodeMend"}}

    def _exit(self, code: int) -> NoReturn:
        """Does not wait for threads: one is always blocked reading, and none has work to save."""
        try:
            if self._session:
                self._session.drawing.close()
        finally:
            os._exit(code)
