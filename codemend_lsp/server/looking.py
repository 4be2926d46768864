"""`codemend/look`, which runs the user's code."""

from collections.abc import Callable

import attrs
from lsprotocol import types

from codemend_lsp.assistant.looking import Repair, look
from codemend_lsp.server.documents import Document, lsp_range
from codemend_lsp.server.handlers import Json, answers, per_document
from codemend_lsp.server.previews import problem
from codemend_lsp.server.server import Server

_SIDES = ("x", "y", "width", "height")


@attrs.frozen
class LookParams:
    text_document: types.TextDocumentIdentifier


@answers("codemend/look", LookParams, newest=per_document)
async def faults(server: Server, _: LookParams, document: Document) -> Json:
    drawing = server.assistant.drawing

    def repair(found: Repair) -> Json:
        return {"title": found.title, "edit": document.workspace_edit(found.edits)}

    def work(wanted: Callable[[], bool]) -> Json:
        found = look(drawing, document.source, document.part, wanted)
        rows = [
            {
                "name": fault.name,
                "message": fault.message,
                "uri": document.uri(fault.range.start),
                "range": lsp_range(fault.range),
                "image": fault.picture,
                "boxes": [
                    {side: round(share, 4) for side, share in zip(_SIDES, box, strict=True)}
                    for box in fault.boxes
                ],
                "repairs": list(map(repair, fault.repairs)),
            }
            for fault in found.faults
        ]
        result: Json = {"faults": rows, **({"tidy": repair(found.tidy)} if found.tidy else {})}
        return result | {"error": problem(found.error, document)} if found.error else result

    return await server.threads.drawn(drawing, work)
