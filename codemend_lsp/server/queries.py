"""`codemend/query`, `codemend/diff` and `codemend/status`."""

from functools import partial

import attrs
from lsprotocol import types

from codemend_lsp.assistant.looking import check
from codemend_lsp.assistant.rows import Row
from codemend_lsp.server.documents import Document, lsp_range
from codemend_lsp.server.handlers import Json, answers, per_document
from codemend_lsp.server.params import whole
from codemend_lsp.server.server import Server

USUAL_ROWS = 10
MOST_ROWS = 200


@attrs.frozen
class Shift:
    x: float = attrs.field(validator=[attrs.validators.ge(-10), attrs.validators.le(10)])
    y: float = attrs.field(validator=[attrs.validators.ge(-10), attrs.validators.le(10)])


@attrs.frozen
class QueryParams:
    text_document: types.TextDocumentIdentifier
    query: str
    position: types.Position | None = None
    scope: list[str] | None = None
    keep_scope: bool | None = None
    limit: int | None = whole(1)
    check: bool | None = None
    pointed: str | None = None
    move_by: Shift | None = None


@attrs.frozen
class DiffParams:
    text_document: types.TextDocumentIdentifier
    edit: types.WorkspaceEdit
    context: int | None = whole(0, 100)


@answers("codemend/query", QueryParams, newest=per_document)
async def query(server: Server, params: QueryParams, document: Document) -> Json:
    source, drawing = document.source, server.assistant.drawing
    at = document.cursor(params.position)
    limit = min(params.limit or USUAL_ROWS, MOST_ROWS)
    answer = server.assistant.ask(
        source,
        params.query,
        at,
        limit,
        params.scope or (),
        bool(params.keep_scope),
        to_check=bool(params.check),
        pointed=params.pointed,
        move_by=attrs.astuple(params.move_by) if params.move_by else None,
    )
    server.warn_once(answer.warning)
    if params.check:
        work = partial(check, drawing, source, at, document.part, answer)
        answer = await server.threads.drawn(drawing, work, grace=False)
    return {
        "suggestions": [row_data(document, row) for row in answer.rows[:limit]],
        "highlights": [
            {"uri": document.uri(range_.start), "range": lsp_range(range_), "score": score}
            for range_, score in answer.highlights
        ],
        "scope": answer.scope,
        "version": document.versions[document.part].version,
        "message": answer.message,
    }


@answers("codemend/diff", DiffParams)
def diff(server: Server, params: DiffParams, document: Document) -> Json:
    context = 2 if params.context is None else params.context
    return {"diff": document.source.diff(document.edits(params.edit), context)}


@answers("codemend/status")
def status(server: Server, _: None) -> Json:
    data = server.assistant.status()._asdict()
    return data.pop("libraries") | data


def row_data(document: Document, row: Row) -> Json:
    data = row.data() | {"edit": document.workspace_edit(row.edits), "hasLayer": row.has_layer}
    return data | {key: said for key, said in (("check", row.check), ("note", row.note)) if said}
