"""`codemend/preview`, which runs the user's code."""

from collections.abc import Callable

import attrs
from lsprotocol import types

from codemend_lsp.server.documents import Document
from codemend_lsp.server.handlers import Json, answers
from codemend_lsp.server.params import Size, image, whole
from codemend_lsp.server.server import Server


@attrs.frozen
class PreviewParams:
    text_document: types.TextDocumentIdentifier
    edit: types.WorkspaceEdit | None = None
    compare: bool | None = None
    dpi: int | None = whole(10, 400)
    pixels: Size | None = None


@answers("codemend/preview", PreviewParams, newest=lambda _: "any document")
async def preview(server: Server, params: PreviewParams, document: Document) -> Json:
    drawing, edits = server.assistant.drawing, document.edits(params.edit)

    def draw(wanted: Callable[[], bool]) -> Json:
        found = drawing.preview(
            document.source, document.part, edits, bool(params.compare), params.dpi, wanted
        )
        result: Json = {"images": [image(png, params.pixels) for png in found.pictures]}
        if found.before is not None:
            result["before"] = [image(png, params.pixels) for png in found.before]
        if found.error:
            result["error"] = {"message": found.error.message}
            if place := found.error.place:
                result["error"] |= {"line": place.line + 1, "uri": document.uri(place)}
        return result

    return await server.threads.drawn(drawing, draw)
