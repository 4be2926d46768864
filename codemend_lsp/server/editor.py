"""What the editor can do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.capabilities import get_capability


@dataclass(frozen=True, slots=True)
class Editor:
    versioned_edits: bool
    applies_completion_edits: bool
    takes_actions: bool  # else only commands
    shows_disabled_actions: bool
    hover_markup: types.MarkupKind | None  # None for an editor that takes only a bare string
    completion_markup: types.MarkupKind | None

    @staticmethod
    def of(capabilities: types.ClientCapabilities) -> Editor:
        has: Callable[[str], Any] = partial(get_capability, capabilities)
        return Editor(
            versioned_edits=bool(has("workspace.workspace_edit.document_changes")),
            # JupyterLab, known by its lack of code actions, types a completion's label instead.
            applies_completion_edits=has("text_document.code_action") is not None,
            takes_actions=has("text_document.code_action.code_action_literal_support") is not None,
            shows_disabled_actions=bool(has("text_document.code_action.disabled_support")),
            hover_markup=_markup(has("text_document.hover.content_format")),
            completion_markup=_markup(
                has("text_document.completion.completion_item.documentation_format")
            ),
        )


def _markup(formats: list[types.MarkupKind] | None) -> types.MarkupKind | None:
    markdown = types.MarkupKind.Markdown
    return markdown if markdown in (formats or ()) else next(iter(formats or ()), None)
