"""The `codemend/*` requests. docs/protocol.md describes each."""

import shutil
from collections.abc import Callable, Sequence

from pygls.exceptions import JsonRpcRequestCancelled

from codemend_lsp.assistant import example_data, suggestion_data
from codemend_lsp.catalog.versions import spelt
from codemend_lsp.documents.diffs import unified_diff
from codemend_lsp.errors import Refusal
from codemend_lsp.facts.tables import Sources
from codemend_lsp.features.captions import reference
from codemend_lsp.features.layers import has_layer
from codemend_lsp.features.trials import CHECKED, Trial
from codemend_lsp.gallery.examples import Example, examples
from codemend_lsp.gallery.insertion import insertion
from codemend_lsp.preview.results import Failure, Rendering
from codemend_lsp.rewriting.change import Change
from codemend_lsp.server.connection import Later
from codemend_lsp.server.documents import Document, Json
from codemend_lsp.server.drawing import image, pixel_grid
from codemend_lsp.server.params import Params
from codemend_lsp.server.session import Session
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.suggester import Query

MOST_SUGGESTIONS = 200


def query(session: Session, params: Params) -> Json | Later:
    document = session.workspace.document(params)
    request, scope = params.required("query", str), params.strings("scope")
    limit = min(params.within("limit", 1, 2**31, default=10), MOST_SUGGESTIONS)
    checked, keep_scope = params.optional("check", bool), bool(params.optional("keepScope", bool))
    cursor = document.cursor(params["position"])
    sources = Sources(document.path and document.path.parent)
    versions = session.drawing.environment(document.path).versions
    asked = Query(document.script, request, cursor, versions, sources=sources)
    answer = session.assistant.ask(
        asked, max(limit, CHECKED) if checked else limit, scope, keep_scope
    )
    rows = [_suggestion(document, each) for each in answer.suggestions]
    result = {
        "suggestions": rows,
        "highlights": [
            document.location(span) | {"score": round(score, 4)}
            for span, score in answer.highlights
        ],
        "scope": answer.scope,
        "version": document.buffer.version,
        "message": answer.message,
    }
    if not (checked and rows):
        return result
    edits = [change for each in answer.suggestions[:CHECKED] for change in each.changes]
    trial = _trial(session, document, edits)

    def check(_: object) -> Json:
        order = trial.check(answer.suggestions)[:limit]
        ranked = [rows[index] | ({"check": verdict} if verdict else {}) for index, verdict in order]
        return result | {"suggestions": ranked}

    return session.drawing.later(check, grace=False)


def documentation(session: Session, params: Params) -> Later:
    element = params.required("element", str)

    def look_up() -> Json:
        found = reference(element, environment=session.drawing.latest)
        return {
            "element": element,
            "summary": found.summary,
            "documentation": found.documentation,
            "default": found.default,
            "values": [{"code": code, "count": count} for code, count in found.values],
            "markdown": found.markdown(),
        }

    return Later(session.documentation_thread, look_up)


def diff(session: Session, params: Params) -> Json:
    document = session.workspace.document(params)
    changes, context = document.changes(params["edit"]), params.within("context", 0, 100, default=2)
    return {"diff": unified_diff(document.joined, changes, document.cell_numbers, context)}


def preview(session: Session, params: Params) -> Later:
    document = session.workspace.document(params)
    changes = document.changes(params["edit"])
    compare, grid = params.optional("compare", bool), pixel_grid(params)
    dpi = params.within("dpi", 10, 400) if params.optional("dpi", int) is not None else None
    trial = _trial(session, document, changes)

    def draw(edits: Sequence[Change], wanted: Callable[[], bool]) -> Rendering:
        while wanted():  # an older request that starts late can cancel this one's run
            if not (rendering := trial.draw(edits, dpi)).cancelled:
                return rendering
        raise JsonRpcRequestCancelled

    def answer(wanted: Callable[[], bool]) -> Json:
        after = draw(changes, wanted)
        result: Json = {"images": [image(picture.png, grid) for picture in after.pictures]}
        if compare:
            before = draw((), wanted) if changes else after
            result["before"] = [image(picture.png, grid) for picture in before.pictures]
        if after.failure:
            result["error"] = _error(after.failure, document, changes)
        return result

    return session.drawing.later(answer)


def search_gallery(session: Session, params: Params) -> Json:
    request = params.optional("query", str) or ""
    limit = params.within("limit", 1, 2**31, default=2**31)
    return {
        "examples": [example_data(each) for each in session.assistant.examples(request)[:limit]]
    }


def thumbnail(session: Session, params: Params) -> Later:
    from codemend_lsp.gallery import thumbnails

    example, grid = _example(params), pixel_grid(params)
    previewer = session.drawing.gallery_previewer
    return Later(
        session.thumbnail_thread, lambda: image(thumbnails.thumbnail(example, previewer), grid)
    )


def insert_example(session: Session, params: Params) -> Json:
    document = session.workspace.document(params)
    example = _example(params)
    changes = insertion(example, document.script, document.cursor(params["position"]))
    return {"edit": document.workspace_edit(changes)}


def status(session: Session, _: Params) -> Json:
    from importlib.metadata import version  # too slow to import at start-up

    problems = []
    try:
        session.assistant.ranker.rank("", frozenset())
    except Refusal as refusal:
        problems.append(str(refusal))
    interpreter, versions = session.drawing.latest.python, session.drawing.latest.versions
    problems += filter(None, [versions.warning()])
    if not shutil.which(interpreter):
        problems.append(f"There is no Python at {interpreter}. Change the interpreter setting.")
    return {
        "version": version("codemend-lsp"),
        "model": str(session.model),
        "interpreter": interpreter,
        **{name: found and spelt(found) for name, found in versions._asdict().items()},
        "problems": problems,
    }


def _suggestion(document: Document, suggestion: Suggestion) -> Json:
    edit = document.workspace_edit(suggestion.changes)
    return suggestion_data(suggestion) | {"edit": edit, "hasLayer": has_layer(suggestion)}


def _example(params: Params) -> Example:
    wanted = params.required("id", str)
    for example in examples():
        if example.id == wanted:
            return example
    raise Refusal(f"The gallery has no example {wanted!r}.")


def _trial(session: Session, document: Document, edits: Sequence[Change]) -> Trial:
    previewer = session.drawing.previewer(document.path)
    return Trial.of(previewer, document.joined, document.path, document.index, edits)


def _error(failure: Failure, document: Document, changes: Sequence[Change]) -> Json:
    if failure.line is None:
        return {"message": failure.message}
    index, line = document.joined.edited(changes).locate_line(failure.line)
    return {"message": failure.message, "line": line, "uri": document.buffers[index].uri}
