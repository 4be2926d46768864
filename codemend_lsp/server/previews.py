"""`codemend/preview`, which runs the user's code."""

import asyncio
from collections.abc import Callable
from functools import partial

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcRequestCancelled

from codemend_lsp.assistant.drawing import Error, Preview
from codemend_lsp.assistant.source import Edit
from codemend_lsp.server.documents import Document, local_path
from codemend_lsp.server.handlers import Json, answers, follows
from codemend_lsp.server.params import Size, image, whole
from codemend_lsp.server.server import Server

_MOST_AHEAD = 4
_drawing_ahead: set[asyncio.Task[None]] = set()


@attrs.frozen
class PreviewParams:
    text_document: types.TextDocumentIdentifier
    edit: types.WorkspaceEdit | None = None
    compare: bool | None = None
    dpi: int | None = whole(10, 400)
    pixels: Size | None = None
    ahead: list[types.WorkspaceEdit] | None = None
    for_real: bool | None = None


def _lane(params: PreviewParams) -> object:
    """A real run replaces no other, and none replaces it."""
    return object() if params.for_real else "any document"


@answers("codemend/preview", PreviewParams, newest=_lane)
async def preview(server: Server, params: PreviewParams, document: Document) -> Json:
    drawing, edits = server.assistant.drawing, document.edits(params.edit)
    ahead = [document.edits(edit) for edit in (params.ahead or ())[:_MOST_AHEAD]]
    _stop_drawing_ahead()

    def draw(wanted: Callable[[], bool]) -> tuple[Json, bool]:
        found = drawing.preview(
            document.source,
            document.part,
            edits,
            bool(params.compare),
            params.dpi,
            lambda: wanted() and _is_open(server, document),
            bool(params.for_real),
        )
        return _result(found, params, document), found.lasting

    try:
        result, lasting = await server.threads.drawn(drawing, draw)
    except asyncio.CancelledError:
        if params.for_real:
            drawing.cancel(real_runs=True, path=document.source.path)
        raise
    if not _is_open(server, document):
        raise JsonRpcRequestCancelled
    if ahead and lasting:
        _drawing_ahead.add(asyncio.create_task(_draw_ahead(server, document, ahead, params.dpi)))
    return result


@follows(types.TEXT_DOCUMENT_DID_CLOSE, types.NOTEBOOK_DOCUMENT_DID_CLOSE)
def _end_its_runs(
    server: Server, params: types.DidCloseTextDocumentParams | types.DidCloseNotebookDocumentParams
) -> None:
    is_script = isinstance(params, types.DidCloseTextDocumentParams)
    closed = getattr(params, "text_document" if is_script else "notebook_document")
    path = local_path(closed.uri)
    server.assistant.drawing.cancel(path=path)  # a preview that is still wanted starts again
    if path:
        server.assistant.drawing.cancel(real_runs=True, path=path)


async def _draw_ahead(
    server: Server, document: Document, rows: list[list[Edit]], dpi: int | None
) -> None:
    drawing = server.assistant.drawing
    while rows and _is_open(server, document) and drawing is server.assistant.drawing:
        draw = partial(drawing.draw_ahead, document.source, document.part, rows[0], dpi)
        if await server.threads.in_turn("ahead", draw):
            del rows[0]


def _stop_drawing_ahead() -> None:
    while _drawing_ahead:
        _drawing_ahead.pop().cancel()


def _is_open(server: Server, document: Document) -> bool:
    return server.documents.is_open(document.versions[document.part].uri)


def _result(found: Preview, params: PreviewParams, document: Document) -> Json:
    result: Json = {"images": [image(png, params.pixels) for png in found.pictures]}
    if found.before is not None:
        result["before"] = [image(png, params.pixels) for png in found.before]
    if found.error:
        result["error"] = problem(found.error, document) | {"raisedBefore": found.error.before}
    if found.held_back:
        result["heldBack"] = [problem(each, document) for each in found.held_back]
    if found.from_real_run:
        result["fromRealRun"] = True
    return result


def problem(error: Error, document: Document) -> Json:
    place = error.place
    where = {"line": place.line + 1, "uri": document.uri(place)} if place else {}
    return {"message": error.message, "held": error.held, **where}
