"""`codemend/parts`, which runs the user's code, and `codemend/outline`."""

import base64
import binascii
from functools import partial

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from codemend_lsp.assistant import pointing
from codemend_lsp.server.documents import Document, lsp_range
from codemend_lsp.server.handlers import Json, answers
from codemend_lsp.server.params import Size, image
from codemend_lsp.server.server import Server


@attrs.frozen
class PartsParams:
    text_document: types.TextDocumentIdentifier


@attrs.frozen
class OutlineParams:
    data: str
    outline: list[list[float]]
    solid: bool | None = None
    color: str | None = None
    pixels: Size | None = None


@answers("codemend/parts", PartsParams)
async def parts(server: Server, params: PartsParams, document: Document) -> Json:
    source, drawing = document.source, server.assistant.drawing
    look = partial(pointing.sights, drawing, source, document.part)
    found = pointing.parts(source, await server.threads.drawn(drawing, look))

    def data(part: pointing.Part) -> Json:
        fields = {name: value for name, value in part._asdict().items() if value is not None}
        if part.range:
            fields |= {"uri": document.uri(part.range.start), "range": lsp_range(part.range)}
        return fields

    return {"parts": list(map(data, found))}


@answers("codemend/outline", OutlineParams)
async def outline(server: Server, params: OutlineParams) -> Json:
    try:
        png = base64.b64decode(params.data, validate=True)
    except binascii.Error:
        raise JsonRpcInvalidParams("params.data must be base64.") from None

    def draw() -> Json:
        colour = params.color or "#7c00ff"
        drawn = pointing.outlined(png, params.outline, bool(params.solid), colour)
        return image(drawn, params.pixels)

    return await server.threads.in_turn("outlines", draw)
