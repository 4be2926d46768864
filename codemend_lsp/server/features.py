"""The standard requests, which give an editor without a plug-in most of CodeMend."""

from collections.abc import Callable, Generator
from contextlib import suppress
from functools import wraps
from typing import Any

from lsprotocol.types import CodeActionKind, CompletionItemKind, CompletionTriggerKind

from codemend_lsp.errors import Refusal
from codemend_lsp.features.captions import reference
from codemend_lsp.features.colours import Rgba, colours_by_call, spellings
from codemend_lsp.features.comments import CommentRequest, comment_request
from codemend_lsp.features.completion import Completion
from codemend_lsp.rewriting.change import Change
from codemend_lsp.server.connection import Later, Patient
from codemend_lsp.server.documents import Document, Json
from codemend_lsp.server.params import Params
from codemend_lsp.server.session import Session
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.syntax.basics import Span

VALUE_TRIGGERS = ["=", '"', "'"]
COMMENT_TRIGGERS = ["?", " "]
ACTION_KINDS = [CodeActionKind.QuickFix.value, CodeActionKind.RefactorRewrite.value]

Handler = Callable[[Session, Params], Any]


def _unasked(nothing: Any) -> Callable[[Handler], Handler]:
    """Editors send these on their own, and would show a refusal at every keystroke."""

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def quiet(session: Session, params: Params) -> Any:
            try:
                return handler(session, params)
            except Refusal:
                return nothing

        return quiet

    return decorate


@_unasked(None)
def completion(session: Session, params: Params) -> Json | None:
    document = session.workspace.document(params)
    offset, context = document.offset(params["position"]), params["context"]
    triggered = context.optional("triggerKind", int) == CompletionTriggerKind.TriggerCharacter
    trigger = context.optional("triggerCharacter", str) if triggered else None
    if trigger in COMMENT_TRIGGERS and "#?" not in document.buffer.text:
        return None  # most spaces: nothing is parsed for them
    script, versions = document.script, session.drawing.environment(document.path).versions
    comment = comment_request(script, offset)
    if comment and comment.span.start < offset:
        if not (comment.marked and session.applies_completion_edits):
            return None
        granted = session.assistant.grant(script, comment, versions)
        items = [_edit_item(document, comment, offset, each) for each in granted]
        return {"isIncomplete": True, "items": _in_order([item for item in items if item])}
    typing = script.typing_at(offset)
    if typing is None or trigger in COMMENT_TRIGGERS:
        return None
    replaced = document.location(typing.span)["range"]
    found = session.assistant.complete(script, typing, versions)
    items = [_argument_item(each, typing.kind, replaced) for each in found]
    return {"isIncomplete": False, "items": _in_order(items)} if items else None


def resolve_completion(session: Session, params: Params) -> Later:
    item, data = params.plain(), params["data"]
    element, kind = data.optional("element", str) or "", data.optional("kind", str) or ""

    def documented() -> Json:
        try:
            text = reference(element, kind, session.drawing.latest).markdown()
            return {"documentation": _marked_up(text, session.completion_markup)} | item
        except Refusal:
            return item

    return Later(session.documentation_thread, documented)


@_unasked(None)
def hover(session: Session, params: Params) -> Later | None:
    document = session.workspace.document(params)
    caption = session.assistant.caption_at(document.script, document.offset(params["position"]))
    if caption is None:
        return None
    name = document.location(caption.mention.span)["range"]

    def documented() -> Json:
        environment = session.drawing.environment(document.path)
        found = reference(caption.mention.element, caption.call.kind, environment)
        contents = _marked_up(found.markdown(caption.text), session.hover_markup)
        return {"contents": contents, "range": name}

    return Later(session.documentation_thread, documented)


@_unasked([])
def code_actions(session: Session, params: Params) -> list[Json]:
    document = session.workspace.document(params)
    only = params["context"].strings("only")
    kinds = [k for k in ACTION_KINDS if not only or any(f"{k}.".startswith(f"{o}.") for o in only)]
    if not kinds:
        return []  # as when an editor organises imports on save
    script, versions = document.script, session.drawing.environment(document.path).versions
    start, end = (document.offset(params["range"][side]) for side in ("start", "end"))
    # A selected line starts before its comment does.
    comment = comment_request(script, start) or comment_request(script, max(start, end - 1))
    kind = ACTION_KINDS[0 if comment else 1]
    if kind not in kinds:
        return []
    if comment:
        found = session.assistant.grant(script, comment, versions)
    else:
        found = session.assistant.next_steps(script, start, versions)
    return [
        {"title": _label(each), "kind": kind, "edit": document.workspace_edit(each.changes)}
        for each in found
    ]


@_unasked([])
def document_colours(session: Session, params: Params) -> Patient:
    """The one request that reads the whole file, and editors send it after every edit."""
    document = session.workspace.document(params)
    script = document.script

    def steps() -> Generator[None, None, list[Json]]:
        swatches: dict[Span, Json] = {}
        with suppress(Refusal):
            for found in colours_by_call(script, document.extent):
                for span, colour in found.items():
                    range_ = document.location(span)["range"]
                    swatches[span] = {"range": range_, "color": colour._asdict()}
                yield
        return [swatches[span] for span in sorted(swatches)]

    return Patient(steps())


@_unasked([])
def colour_presentations(session: Session, params: Params) -> list[Json]:
    document = session.workspace.document(params)
    colour = Rgba(*map(params["color"].fraction, Rgba._fields))
    start, end = document.buffer.span(params["range"])
    replaced = document.buffer.range(start, end)
    return [
        {"label": text, "textEdit": {"range": replaced, "newText": text}}
        for text in spellings(colour, document.buffer.text[start:end], document.script.layout.quote)
    ]


def _argument_item(found: Completion, kind: str, replaced: Json) -> Json:
    icon = CompletionItemKind.Property if found.kind == "keyword" else CompletionItemKind.Value
    item = {
        "label": found.text.strip(),
        "kind": (CompletionItemKind.Color if found.colour else icon).value,
        "detail": found.detail,
        "filterText": found.match,
        "insertText": found.text,  # JupyterLab reads this, and not textEdit
        "textEdit": {"range": replaced, "newText": found.text},
        "data": {"element": found.element, "kind": kind},
    }
    return item | {"documentation": found.colour} if found.colour else item


def _edit_item(
    document: Document, comment: CommentRequest, offset: int, suggestion: Suggestion
) -> Json | None:
    """None for an edit that a completion cannot carry, such as one in another cell."""
    changes = _apart_from(comment.span, suggestion.changes)
    by_part = document.joined.split(changes or ())
    if changes is None or set(by_part) - {document.index}:
        return None
    return {
        "label": _label(suggestion),
        "kind": CompletionItemKind.Text.value,
        "filterText": document.joined.text[comment.span.start : offset],
        "textEdit": {"range": document.location(comment.span)["range"], "newText": ""},
        "additionalTextEdits": document.buffer.text_edits(by_part.get(document.index, ())),
        "data": {"element": suggestion.element},
    }


def _apart_from(comment: Span, changes: tuple[Change, ...]) -> list[Change] | None:
    """A completion's own edit must stay on one line, so it takes just the comment's text."""
    for index, (start, end, text) in enumerate(changes):
        if start <= comment.start and comment.end <= end:
            around = Change(start, comment.start, text), Change(comment.end, end, "")
            kept = [change for change in around if change.text or change.start < change.end]
            return [*changes[:index], *kept, *changes[index + 1 :]]
    return None


def _in_order(items: list[Any]) -> list[Json]:
    return [item | {"sortText": f"{rank:04}"} for rank, item in enumerate(items)]


def _label(suggestion: Suggestion) -> str:
    return f"{suggestion.title}: {suggestion.code}"


def _marked_up(text: str, kind: str | None) -> Json | str:
    return {"kind": kind, "value": text} if kind else text
