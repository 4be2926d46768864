"""Code actions. Editors ask for them at every move of the cursor."""

from collections.abc import Callable, Iterable

from lsprotocol import types

from codemend_lsp.assistant.rows import Row
from codemend_lsp.assistant.source import Range
from codemend_lsp.server.diagnostics import quick_fixes
from codemend_lsp.server.documents import Document
from codemend_lsp.server.handlers import answers, follows
from codemend_lsp.server.server import Server

FIX, REWRITE = types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite
_APPLY = "codemend.applyEdit"
Provider = Callable[[Server, Document, Range], Iterable[types.CodeAction]]


def _requested(server: Server, document: Document, selection: Range) -> list[types.CodeAction]:
    answer = server.assistant.grant(document.source, selection)
    actions = [_action(document, row, FIX) for row in answer.rows]
    if actions and not answer.rows[0].doubt:
        actions[0].is_preferred = True  # editors apply such an action without showing it
    if answer.message and server.editor.shows_disabled_actions:
        why = types.CodeActionDisabled(answer.message)
        actions.append(types.CodeAction(answer.message, FIX, disabled=why))
    return actions


def _next_steps(server: Server, document: Document, selection: Range) -> list[types.CodeAction]:
    rows = server.assistant.next_steps(document.source, selection)
    return [_action(document, row, REWRITE) for row in rows]


_PROVIDERS: list[tuple[str, Provider]] = [
    (FIX.value, _requested),
    (FIX.value, quick_fixes),
    (REWRITE.value, _next_steps),
]
_OPTIONS = types.CodeActionOptions(code_action_kinds=sorted({kind for kind, _ in _PROVIDERS}))


@answers(types.TEXT_DOCUMENT_CODE_ACTION, options=_OPTIONS, refused=list)
def code_actions(
    server: Server, params: types.CodeActionParams, document: Document
) -> list[types.CodeAction] | list[types.Command]:
    only = tuple(f"{getattr(kind, 'value', kind)}." for kind in params.context.only or ())
    actions = [
        action
        for kind, provider in _PROVIDERS
        if not only or f"{kind}.".startswith(only)
        for action in provider(server, document, document.range(params.range))
    ]
    if server.editor.takes_actions:
        return actions
    return [
        types.Command(each.title, _APPLY, arguments=[each.edit]) for each in actions if each.edit
    ]


@follows(types.INITIALIZE)
def _offer_command(server: Server, _: types.InitializeParams) -> None:
    """Only where it is needed: VS Code allows one owner for a command's name."""

    async def apply(edit: types.WorkspaceEdit) -> None:
        await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))

    if not server.editor.takes_actions:
        server.command(_APPLY)(apply)


def _action(document: Document, row: Row, kind: types.CodeActionKind) -> types.CodeAction:
    edit = document.workspace_edit(row.edits)
    return types.CodeAction(title=row.label, kind=kind, edit=edit)
