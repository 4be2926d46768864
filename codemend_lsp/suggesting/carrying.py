"""An intent for the script that an earlier wish has changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.facts.series import panels_of
from codemend_lsp.ranking.labels import Reference
from codemend_lsp.rewriting.change import Change, moved_offset
from codemend_lsp.script.script import Script
from codemend_lsp.suggesting.query import Query
from codemend_lsp.understanding.aiming import linked_again
from codemend_lsp.understanding.intent import Intent, Target
from codemend_lsp.understanding.linking import focused


def after(intent: Intent, changes: Sequence[Change], edited: Query) -> Intent:
    """What it named stays the same, even if its colour or label has changed since."""
    target = intent.target
    is_found = target.singles_out or (target.named and not target.focus)
    moved = _moved(target, changes, edited.script) if is_found else None
    return replace(intent, targets=(moved,)) if moved else linked_again(intent, edited.setting)


def following(intent: Intent, changes: Sequence[Change], script: Script) -> Intent:
    """ "Make it red" is about the call that the wish before has just written or changed."""
    own = [change for change in changes if "import " not in change.text]
    target = intent.target
    if intent.reference != Reference.LAST or target.singles_out or len(own) != 1:
        return intent
    lines = own[0].text.rstrip().splitlines(keepends=True) or [""]
    ends = (len("".join(lines[:count]).rstrip()) for count in range(len(lines), 0, -1))
    calls = (script.call_at(moved_offset(own[0].start, changes) + end) for end in ends)
    found = [call for call in calls if call]
    call = max(
        found, key=lambda one: intent.actions.function_probability(one.function), default=None
    )
    if call is None or not (target.figure and call in target.figure.calls):
        return intent
    is_placed = target.named and not target.focus and call.panel and call.panel.many
    near = replace(target, focus=call) if is_placed else focused(replace(target, named=False), call)
    return replace(intent, targets=(near, *intent.targets))


def _moved(target: Target, changes: Sequence[Change], script: Script) -> Target | None:
    old = target.figure
    figure = old and script.figure_at(moved_offset(old.calls[0].callee.start + 1, changes))
    if not (old and figure) or len(panels_of(figure)) != len(panels_of(old)):
        return None
    by_offset = {call.callee.start: call for call in figure.calls}
    calls = [
        by_offset.get(moved_offset(call.callee.start + 1, changes) - 1) for call in target.calls
    ]
    panels = dict(zip(panels_of(old), panels_of(figure), strict=True))
    if None in calls or not panels.keys() >= set(target.panels):
        return None
    own = tuple(panels[panel] for panel in target.panels)
    return replace(target, figure=figure, panels=own, calls=tuple(filter(None, calls)), focus=None)
