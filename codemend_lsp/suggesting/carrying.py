"""An intent for the script that an earlier wish has changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import panels_of, role_of
from codemend_lsp.ranking.labels import Reference
from codemend_lsp.rewriting.arguments import literal_of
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
    if moved is None:
        linked = linked_again(intent, edited.setting)
        if target.like and not target.like.singles_out:  # there is still nothing to take it from
            return replace(
                linked, targets=tuple(replace(t, like=target.like) for t in linked.targets)
            )
        return linked
    wider = [one for one in intent.targets[1:2] if one.figure is target.figure]
    others = (_moved(one, changes, edited.script) for one in wider)
    return replace(intent, targets=(moved, *filter(None, others)))


def renamed(intent: Intent, changes: Sequence[Change], text: str) -> Intent:
    """With the names that the changes to `text` give to what it picks."""
    pairs = ((literal_of(text[c.start : c.end]), literal_of(c.text)) for c in changes)
    new = {old: name for old, name in pairs if isinstance(old, str) and isinstance(name, str)}
    pick = intent.target.pick
    if new.keys().isdisjoint(pick.names):
        return intent
    pick = replace(pick, names=tuple(new.get(str(name), name) for name in pick.names))
    return intent.narrowed(pick=pick)


def following(intent: Intent, changes: Sequence[Change], script: Script) -> Intent:
    """ "Make it red" is about the call that the wish before has just written or changed."""
    own = [change for change in changes if "import " not in change.text]
    target = intent.target
    if intent.reference != Reference.LAST or target.singles_out:
        return intent
    written = [_calls_written(change, changes, script) for change in own]
    found = [call for calls in written for call in calls]
    if len(own) > 1 and len(set(found)) > 1:
        return intent
    call = max(
        found, key=lambda one: intent.actions.function_probability(one.function), default=None
    )
    if call is None or not (target.figure and call in target.figure.calls):
        return intent
    if sum(one.function == call.function and role_of(one) == "draw" for one in set(found)) > 1:
        return intent  # it drew several series, and all are meant
    is_placed = target.named and not target.focus and call.panel and call.panel.many
    near = replace(target, focus=call) if is_placed else focused(replace(target, named=False), call)
    return replace(intent, targets=(near, *intent.targets))


def omits_the_unlisted(intent: Intent) -> bool:
    """ "Keep it out of the legend", of a guide without a label, is about no other series."""
    call = intent.target.focus
    if call is None or intent.reference != Reference.LAST or intent.target.singles_out:
        return False
    return intent.label == "legend-omit" and role_of(call) == "mark" and not call.argument("label")


def _calls_written(change: Change, changes: Sequence[Change], script: Script) -> list[Call]:
    lines = change.text.rstrip().splitlines(keepends=True)
    lengths = (len("".join(lines[:count]).rstrip()) for count in range(len(lines), 0, -1))
    ends = list(filter(None, lengths)) or [0]
    calls = (script.call_at(moved_offset(change.start, changes) + end) for end in ends)
    return [call for call in calls if call]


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
    if target.like:
        target = replace(target, like=_moved(target.like, changes, script) or target.like)
    return replace(target, figure=figure, panels=own, calls=tuple(filter(None, calls)), focus=None)
