"""Mistakes as diagnostics with quick fixes. They are worked out only while the editor is silent."""

import asyncio
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from lsprotocol import types

from codemend_lsp.assistant.source import Range, Source
from codemend_lsp.errors import Refusal
from codemend_lsp.server.documents import Document, lsp_range
from codemend_lsp.server.handlers import follows
from codemend_lsp.server.server import Server

if TYPE_CHECKING:
    from codemend_lsp.assistant.checking import Problem

_TYPING_S = 0.4  # of silence before a check starts
_ANSWER_S = 0.1  # of silence before it goes on after a message
_LONGEST = 200_000  # characters: parsing cannot be interrupted, and more would hold up a query
_SEVERITIES = {
    "raises": types.DiagnosticSeverity.Error,
    "illegible": types.DiagnosticSeverity.Information,
}


class _Checked(NamedTuple):
    source: Source
    problems: "list[Problem]"


class _Outdated(Exception):
    """The document has changed."""


class _Diagnostics:
    def __init__(self, server: Server) -> None:
        self.ignored: list[str] = []
        self.checked: dict[str, _Checked] = {}  # by the URI of each script or cell
        self._server = server
        self._waiting: dict[str, None] = {}
        self._task: asyncio.Task[None] | None = None

    def queue(self, uris: list[str]) -> None:
        self._waiting |= dict.fromkeys(uris)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())

    def forget(self, uri: str) -> None:
        old = self.checked.pop(uri, None)
        if old and old.problems:
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def _work(self) -> None:
        while self._waiting:
            while (rest := self._server.heard + _TYPING_S - time.monotonic()) > 0:
                await asyncio.sleep(rest)
            del self._waiting[uri := next(iter(self._waiting))]
            try:
                await self._check(uri)
            except _Outdated:
                self._waiting[uri] = None
            except Refusal as refusal:
                self.forget(uri)
                message = types.LogMessageParams(types.MessageType.Log, f"Not checked: {refusal}")
                self._server.window_log_message(message)
            except Exception as error:  # the other documents are still to be checked
                self._server.report_server_error(error, None)

    async def _check(self, uri: str) -> None:
        server = self._server
        document = server.documents.document(uri)
        source, drawing = document.source, server.assistant.drawing
        for version in document.versions:
            self._waiting.pop(version.uri, None)

        def pause() -> None:
            while time.monotonic() < server.heard + _ANSWER_S:
                time.sleep(_ANSWER_S)
                if any(version.uri in self._waiting for version in document.versions):
                    raise _Outdated

        def find() -> "list[Problem]":
            from codemend_lsp.assistant.checking import problems

            return problems(drawing, source, self.ignored, pause=pause)

        if sum(len(part.text) for part in source.parts) > _LONGEST:
            raise Refusal(f"{uri} has over {_LONGEST:,} characters. Use `codemend check`.")
        found = await server.threads.in_turn("checks", find)
        if server.documents.document(uri).source is not source:
            raise _Outdated
        for part, (each, number) in enumerate(document.versions):
            old, self.checked[each] = self.checked.get(each), _Checked(source, found)
            if found or (old and old.problems):
                own = [_diagnostic(p) for p in found if p.range.start.part == part]
                params = types.PublishDiagnosticsParams(uri=each, diagnostics=own, version=number)
                server.text_document_publish_diagnostics(params)


_OF: dict[Server, _Diagnostics] = {}


def _diagnostic(problem: "Problem") -> types.Diagnostic:
    return types.Diagnostic(
        range=lsp_range(problem.range),
        message=problem.message,
        severity=_SEVERITIES.get(problem.effect, types.DiagnosticSeverity.Warning),
        code=problem.name,
        source="codemend",
        tags=[types.DiagnosticTag.Deprecated] if problem.effect == "deprecated" else None,
    )


def quick_fixes(server: Server, document: Document, selection: Range) -> list[types.CodeAction]:
    """For the diagnostics on the selected lines, if those are of this very version."""
    checked = _OF[server].checked.get(document.uri(selection.start))
    first, last = selection.start[:2], selection.end[:2]
    return [
        types.CodeAction(
            title=fix.title,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[_diagnostic(problem)],
            is_preferred=problem.evident or None,
            edit=document.workspace_edit(fix.edits),
        )
        for problem in (checked.problems if checked and checked.source is document.source else ())
        if problem.range.start[:2] <= last and first <= problem.range.end[:2]
        for fix in problem.fixes
    ]


def _ignored(settings: Any) -> list[str]:
    names = settings.get("ignore") if isinstance(settings, dict) else None
    return [str(name) for name in names] if isinstance(names, list) else []


@follows(types.INITIALIZE)
def _start(server: Server, params: types.InitializeParams) -> None:
    _OF[server] = _Diagnostics(server)
    _OF[server].ignored = _ignored(params.initialization_options)


@follows(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def _configure(server: Server, params: types.DidChangeConfigurationParams) -> None:
    settings = params.settings.get("codemend") if isinstance(params.settings, dict) else None
    if isinstance(settings, dict):
        if "ignore" in settings:
            _OF[server].ignored = _ignored(settings)
        _OF[server].queue(list(server.documents.text_documents))


@follows(types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(server: Server, params: Any) -> None:
    _OF[server].queue([params.text_document.uri])


@follows(types.NOTEBOOK_DOCUMENT_DID_OPEN, types.NOTEBOOK_DOCUMENT_DID_CHANGE)
def _notebook_changed(server: Server, params: Any) -> None:
    notebook = server.documents.get_notebook_document(notebook_uri=params.notebook_document.uri)
    cells = notebook.cells if notebook else ()
    _closed(server, params)
    _OF[server].queue([c.document for c in cells if c.kind == types.NotebookCellKind.Code])


@follows(types.TEXT_DOCUMENT_DID_CLOSE, types.NOTEBOOK_DOCUMENT_DID_CLOSE)
def _closed(server: Server, _: Any) -> None:
    still_open = {buffer.uri for buffer in server.documents.text_documents.values()}
    for uri in _OF[server].checked.keys() - still_open:
        _OF[server].forget(uri)
