"""Code actions. Editors ask for them at every move of the cursor."""

from collections.abc import Callable, Iterable

from lsprotocol import types

from codemend_lsp.assistant.rows import Row
from codemend_lsp.assistant.source import Range
from codemend_lsp.server.documents import Document
from codemend_lsp.server.handlers import answers
from codemend_lsp.server.server import Server

FIX, REWRITE = types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite
Provider = Callable[[Server, Document, Range], Iterable[types.CodeAction]]


def _requested(server: Server, document: Document, selection: Range) -> list[types.CodeAction]:
    rows = server.assistant.grant(document.source, selection)
    return [_action(document, row, FIX) for row in rows]


def _next_steps(server: Server, document: Document, selection: Range) -> list[types.CodeAction]:
    rows = server.assistant.next_steps(document.source, selection)
    return [_action(document, row, REWRITE) for row in rows]


_PROVIDERS: list[tuple[str, Provider]] = [
    (FIX.value, _requested),
    (REWRITE.value, _next_steps),
]
_OPTIONS = types.CodeActionOptions(code_action_kinds=sorted({kind for kind, _ in _PROVIDERS}))


@answers(types.TEXT_DOCUMENT_CODE_ACTION, options=_OPTIONS, refused=list)
def code_actions(
    server: Server, params: types.CodeActionParams, document: Document
) -> list[types.CodeAction]:
    only = tuple(f"{getattr(kind, 'value', kind)}." for kind in params.context.only or ())
    return [
        action
        for kind, provider in _PROVIDERS
        if not only or f"{kind}.".startswith(only)
        for action in provider(server, document, document.range(params.range))
    ]


def _action(document: Document, row: Row, kind: types.CodeActionKind) -> types.CodeAction:
    edit = document.workspace_edit(row.edits)
    return types.CodeAction(title=f"{row.title}: {row.code}", kind=kind, edit=edit)
