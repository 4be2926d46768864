"""How much of a wish an edit does."""

from __future__ import annotations

from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import Edit

_UNAIMED = 0.6  # for an edit that has no use for the series which the wish names


def fidelity(action: Action, edit: Edit) -> tuple[float, tuple[str, ...]]:
    """How sure its target is, and the stated values that it leaves out."""
    scene, usage, target = action.scene, edit.usage, action.scene.target
    data = scene.data if action.values.plots_data else ()
    unread = action.values.unread([*usage.main, *usage.extra], data)
    is_unaimed = target.pick and not (usage.is_aimed or edit.calls or target.inverted)
    is_unaimed = is_unaimed and not (target.guessed or target.named)
    return target.sureness * action.values.sureness * (_UNAIMED if is_unaimed else 1), unread


def has_loose_words(action: Action, edit: Edit) -> bool:
    if action.is_spare:
        return False  # it hardly matters there, and reading them takes time
    keywords = {action.label.rpartition("@")[2], edit.way.element.rpartition("@")[2]}
    return action.values.has_loose_words([*edit.usage.main, *edit.usage.extra], keywords)
