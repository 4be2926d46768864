"""How much of a wish an edit does."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import Edit
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.values import overlaps

_UNAIMED = 0.6  # for an edit that has no use for the series which the wish names
_MISPLACED = 0.5
_GUIDE = re.compile(r"\bax([hv])(?:line|span)\b")


def fidelity(action: Action, edit: Edit) -> tuple[float, tuple[str, ...]]:
    """How sure its target is, and the stated values that it leaves out."""
    scene, usage, target = action.scene, edit.usage, action.scene.target
    data = scene.data if action.values.plots_data else ()
    unread = action.values.unread([*usage.main, *usage.extra], data)
    is_unaimed = target.pick and not (usage.is_aimed or edit.calls or target.inverted)
    is_unaimed = is_unaimed and not (target.guessed or target.named)
    misplaced = tuple(map(action.values.said, _misplaced(action, edit)))
    if target.facets and not usage.is_in_facets:
        misplaced += (target.facets.quotation,)
    sureness = (_UNAIMED if is_unaimed else 1) * (_MISPLACED if misplaced else 1)
    return target.sureness * action.values.sureness * sureness, (*unread, *misplaced)


def _misplaced(action: Action, edit: Edit) -> Iterator[Span]:
    """The words for a place that the edit makes up, or for a way that its line does not run."""
    guide, usage = action.values.guide, edit.usage
    if guide.unknown and not (usage.is_aimed or overlaps(guide.unknown, usage.main)):
        yield guide.unknown
    ways = set(_GUIDE.findall(" ".join(edit.draft.written))) if guide.axis else ()
    if ways and ("v" if guide.axis == "x" else "h") not in ways:
        yield guide.span


def has_loose_words(action: Action, edit: Edit) -> bool:
    if action.is_spare:
        return False  # it hardly matters there, and reading them takes time
    keywords = {action.label.rpartition("@")[2], edit.way.element.rpartition("@")[2]}
    return action.values.has_loose_words([*edit.usage.main, *edit.usage.extra], keywords)
