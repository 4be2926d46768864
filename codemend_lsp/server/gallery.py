"""The `codemend/gallery` requests."""

import attrs
from lsprotocol import types

from codemend_lsp.assistant import gallery
from codemend_lsp.server.documents import Document
from codemend_lsp.server.handlers import Json, answers
from codemend_lsp.server.params import Size, image, whole
from codemend_lsp.server.server import Server


@attrs.frozen
class GalleryParams:
    query: str | None = None
    limit: int | None = whole(1)


@attrs.frozen
class ThumbnailParams:
    id: str
    pixels: Size | None = None


@attrs.frozen
class InsertParams:
    text_document: types.TextDocumentIdentifier
    id: str
    position: types.Position | None = None


@answers("codemend/gallery", GalleryParams)
def search(server: Server, params: GalleryParams) -> Json:
    found = gallery.examples(server.assistant, params.query or "")
    return {
        "examples": [example._asdict() for example in found[: params.limit]],
        "message": None if found else gallery.NO_EXAMPLE,
    }


@answers("codemend/gallery/thumbnail", ThumbnailParams)
async def thumbnail(server: Server, params: ThumbnailParams) -> Json:
    return await server.threads.in_turn(
        "thumbnails", lambda: image(gallery.thumbnail(server.assistant, params.id), params.pixels)
    )


@answers("codemend/gallery/insert", InsertParams)
def insert(server: Server, params: InsertParams, document: Document) -> Json:
    edits = gallery.inserted(document.source, params.id, document.cursor(params.position))
    return {"edit": document.workspace_edit(edits)}
