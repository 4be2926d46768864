"""Completion of arguments, and of `#?` comments."""

from contextlib import suppress
from itertools import pairwise

from lsprotocol import types

from codemend_lsp.assistant import reading
from codemend_lsp.assistant.asking import CommentAnswer
from codemend_lsp.assistant.source import Edit, Place, Range, Source
from codemend_lsp.errors import Refusal
from codemend_lsp.server import jupyterlab
from codemend_lsp.server.documents import Document, text_edit
from codemend_lsp.server.handlers import answers, nothing
from codemend_lsp.server.reading import documented, marked_up
from codemend_lsp.server.server import Server

_VALUE_TRIGGERS = ["=", '"', "'"]
_COMMENT_TRIGGERS = ["?", " "]
_OPTIONS = types.CompletionOptions(_VALUE_TRIGGERS + _COMMENT_TRIGGERS, resolve_provider=True)


@answers(types.TEXT_DOCUMENT_COMPLETION, options=_OPTIONS, refused=nothing)
def completion(
    server: Server, params: types.CompletionParams, document: Document
) -> types.CompletionList | None:
    source, at, context = document.source, document.place(params.position), params.context
    triggered = context and context.trigger_kind == types.CompletionTriggerKind.TriggerCharacter
    in_prose = context and triggered and context.trigger_character in _COMMENT_TRIGGERS
    if in_prose and "?" not in source.text_in(Range(at._replace(column=0), at)):
        return None  # most spaces: nothing is parsed for them
    if comment := server.assistant.complete_request(source, at):
        if not (comment.marked and server.editor.applies_completion_edits):
            return None
        return _listed(_edit_items(document, comment, at), incomplete=True)
    found = [] if in_prose else reading.completions(server.assistant, source, at)
    items = [_argument_item(each) for each in found]
    if found and not server.editor.applies_completion_edits:
        items = _for_jupyterlab(items, source, found[0].range, at)
    return _listed(items, incomplete=False) if items else None


@answers(types.COMPLETION_ITEM_RESOLVE)
async def resolve(server: Server, item: types.CompletionItem) -> types.CompletionItem:
    data = item.data if isinstance(item.data, dict) else {}
    if item.documentation is None:
        with suppress(Refusal):
            found = await documented(server, str(data.get("element")), str(data.get("kind", "")))
            item.documentation = marked_up(found, server.editor.completion_markup)
    return item


def _argument_item(found: reading.Completion) -> types.CompletionItem:
    kinds = types.CompletionItemKind
    return types.CompletionItem(
        label=found.text.strip(),
        kind=kinds.Color if found.colour else kinds.Property if found.is_keyword else kinds.Value,
        detail=found.detail,
        documentation=found.colour,
        filter_text=found.match,
        insert_text=found.text,
        text_edit=text_edit(Edit(found.range, found.text)),
        data={"element": found.element, "kind": found.kind},
    )


def _for_jupyterlab(
    items: list[types.CompletionItem], source: Source, word: Range, at: Place
) -> list[types.CompletionItem]:
    cuts = (word.start, at, word.end, source.end_of(at.part))
    around = [source.text_in(Range(*ends)) for ends in pairwise(cuts)]
    for item in items:
        item.insert_text = jupyterlab.insert_text(item.insert_text or "", *around)
    return [item for item in items if item.insert_text]


def _edit_items(
    document: Document, comment: CommentAnswer, at: Place
) -> list[types.CompletionItem]:
    """A completion's own edit must stay on one line, so it takes just the comment's text."""
    return [
        types.CompletionItem(
            label=row.label,
            kind=types.CompletionItemKind.Text,
            filter_text=document.source.text_in(Range(comment.range.start, at)),
            text_edit=text_edit(Edit(comment.range, "")),
            additional_text_edits=[text_edit(edit) for edit in row.edits],
            data={"element": row.element},
        )
        for row in comment.rows
    ]


def _listed(items: list[types.CompletionItem], incomplete: bool) -> types.CompletionList:
    for rank, item in enumerate(items):
        item.sort_text = f"{rank:04}"
    return types.CompletionList(is_incomplete=incomplete, items=items)
