"""The language server, from `initialize` to `exit`."""

from __future__ import annotations

import asyncio
import inspect
import logging
import os
import threading
import time
from collections.abc import Awaitable, Callable
from importlib import import_module
from io import BufferedReader
from typing import Any, BinaryIO, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcParseError
from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.loading import Model
from codemend_lsp.errors import Refusal
from codemend_lsp.server import parent
from codemend_lsp.server.documents import Document, local_path
from codemend_lsp.server.editor import Editor
from codemend_lsp.server.handlers import FOLLOWERS, REQUESTS, Request, follows
from codemend_lsp.server.protocol import Protocol, strict_converter
from codemend_lsp.server.threads import Threads
from codemend_lsp.server.workspace import Documents

log = logging.getLogger(__name__)

_HANDLERS = [
    "queries",
    "previews",
    "pointing",
    "looking",
    "gallery",
    "completion",
    "actions",
    "reading",
    "diagnostics",
]
_PYTHON_CELLS = types.NotebookDocumentFilterWithCells(
    notebook="*", cells=[types.NotebookCellLanguage(language="python")]
)


class Server(LanguageServer):
    protocol: Protocol
    # These three exist from `initialize` on.
    assistant: Assistant
    editor: Editor
    documents: Documents

    def __init__(self, model: Model, editor_process: int | None = None) -> None:
        super().__init__(
            "CodeMend",
            None,  # type: ignore[arg-type]  # too slow to look up; codemend/status has it
            notebook_document_sync=types.NotebookDocumentSyncOptions([_PYTHON_CELLS]),
            protocol_cls=Protocol,
            converter_factory=strict_converter,
        )
        self.model = model
        self.threads = Threads()
        self.heard = 0.0  # when the editor last sent anything
        for module in _HANDLERS:
            import_module(f"codemend_lsp.server.{module}")
        for method, request in REQUESTS.items():
            self.feature(method, request.options)(self._answering(request))
        for method, followers in FOLLOWERS.items():
            self.feature(method)(self._telling(followers))
        self.feature(types.SHUTDOWN)(lambda _: self.assistant.drawing.close())
        self.feature(types.EXIT)(lambda _: self.exit(0 if self.protocol._shutdown else 1))
        self.end_with(editor_process)
        self._warned: set[str] = set()

    def serve(self, source: BufferedReader, output: BinaryIO) -> NoReturn:
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)
        self.protocol.set_writer(StdoutWriter(output))
        asyncio.run(self._listen(source))

    def exit(self, code: int) -> NoReturn:
        """Does not wait for threads: one is always blocked reading, and none has work to save."""
        try:
            if hasattr(self, "assistant"):
                self.assistant.drawing.close()
        finally:
            os._exit(code)

    def warn_once(self, message: str | None) -> None:
        if message and message not in self._warned:
            self._warned.add(message)
            self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def report_server_error(self, error: Exception, source: object) -> None:
        """In the log, not in a window."""
        if not isinstance(error, JsonRpcException) or error.data:
            log.error("%s %s", error, getattr(error, "data", ""))

    async def _listen(self, source: BufferedReader) -> NoReturn:
        """Unlike `start_io`, reads all that has arrived before it answers any of it, so that a
        burst of keystrokes costs one answer."""
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()

        def read() -> None:
            while chunk := source.read1():
                self.heard = time.monotonic()
                loop.call_soon_threadsafe(reader.feed_data, chunk)
            loop.call_soon_threadsafe(reader.feed_eof)

        def unreadable(error: Exception, _: object) -> None:
            self.protocol.refuse(None, JsonRpcParseError(f"This message is not JSON: {error}"))

        threading.Thread(target=read, name="reader", daemon=True).start()
        try:
            await run_async(threading.Event(), reader, self.protocol, log, unreadable)
        finally:
            self.exit(0)

    def end_with(self, process: int | None) -> None:
        if process and process > 0:
            parent.watch(process, lambda: self.exit(1))

    def _answering(self, request: Request) -> Callable[[Any], Awaitable[Any]]:
        async def answer(asked: tuple[Any, Document | Refusal | None]) -> Any:
            params, document = asked
            try:
                if isinstance(document, Refusal):
                    raise document
                result = request.handler(self, params, *([document] if document else []))
                return await result if inspect.isawaitable(result) else result
            except Refusal as refusal:
                if request.refused:
                    return request.refused()
                code = types.LSPErrorCodes.RequestFailed.value
                raise JsonRpcException(str(refusal), code) from None

        return answer

    def _telling(self, followers: list[Callable[..., None]]) -> Callable[[Any], None]:
        def tell(params: Any) -> None:
            for follower in followers:
                follower(self, params)

        return tell


@follows(types.INITIALIZE)
def _initialize(server: Server, params: types.InitializeParams) -> None:
    server.editor = Editor.of(params.capabilities)
    server.protocol._workspace = server.documents = Documents(server.workspace, server.editor)
    folders = [folder.uri for folder in params.workspace_folders or ()]
    root = params.root_uri or next(iter(folders), "")
    setting = _interpreter(params.initialization_options)
    server.assistant = Assistant(server.model, setting, local_path(root))
    server.end_with(params.process_id)


@follows(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def _configure(server: Server, params: types.DidChangeConfigurationParams) -> None:
    settings = params.settings.get("codemend") if isinstance(params.settings, dict) else None
    if isinstance(settings, dict) and "interpreter" in settings:  # else another tool's settings
        server.assistant.use_interpreter(_interpreter(settings))


def _interpreter(settings: Any) -> str | None:
    setting = settings.get("interpreter") if isinstance(settings, dict) else None
    return str(setting) if setting else None


def _is_a_fault(record: logging.LogRecord) -> bool:
    """pygls also logs refusals, and cancellations that come too late."""
    answered = record.exc_info and isinstance(record.exc_info[1], JsonRpcException)
    return record.levelno >= logging.ERROR and not answered
