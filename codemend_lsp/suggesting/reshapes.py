"""Rows that change what an existing plot shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codemend_lsp.catalog.cookbook import element_of, is_element, recipes
from codemend_lsp.planning.action import Action
from codemend_lsp.reshaping.adding import ON_RIGHT_AXIS
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.reshaper import reshape
from codemend_lsp.rewriting.change import Change, apply_changes, moved_offset
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.suggesting.candidates import Candidate
from codemend_lsp.suggesting.describing import one_line
from codemend_lsp.suggesting.one_wish import realised
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.syntax.lines import Lines
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.reshapes import asked_in

# These mean nothing until it is said which statistic, period or operation.
_NEEDS_A_WAY = ("aggregate", "by-period", "apply-arithmetic", "overlay-periods", "error-measure")
_FORMATTING = ("cell-values", "sns.heatmap@fmt")  # any format suits them
_LIKELY_WAY = 0.15
_STILL_DROPS = 0.5  # the belief from which some other word than a denial asks to drop rows


def _way(intent: Intent, action: Action) -> str:
    if action.label == "add-series" and intent.actions.probability("plt.twinx") > _LIKELY_WAY:
        return ON_RIGHT_AXIS
    if action.label in _FORMATTING and (manner := next(iter(intent.manners)))[0] == "'":
        return manner.strip("'")
    if action.label in _FORMATTING and action.manner == "on" and not intent.values.is_empty:
        return "set"  # a colour or size asks for more than that the values are there
    least = 0 if action.label in _NEEDS_A_WAY else _LIKELY_WAY if action.label == "running" else 1
    literals = (m for m, share in intent.manners.items() if m[0] == "'" and share > least)
    likeliest = next(filter(action.label_knows, literals), action.manner)
    return (action.manner if action.manner[0] == "'" else likeliest).strip("'")


def _changed_lines(text: str, changes: Sequence[Change]) -> str:
    edited, written = Lines(apply_changes(text, changes)), []
    for change in changes:
        start = moved_offset(change.start, changes)
        first, last = (edited.line_span(at) for at in (start, start + len(change.text)))
        is_own_line = "\n" in change.text
        written.append(change.text if is_own_line else edited.text[first.start : last.end])
    return one_line(*written)


def plan(query: Query, intent: Intent, action: Action) -> Iterator[Suggestion]:
    """Some labels are keywords or templates too, which serve where no data or label follows."""
    try:
        yield from _reshaped(query, intent, action)
    except Unfit as reason:
        is_plain = is_element(action.label) or recipes()[action.label].ways
        if not is_plain or isinstance(reason, AlreadySo):
            raise
        candidate = Candidate(action.label, action.manner, 1)
        row = realised(intent.actions.ranker, query, intent, query.scenes(intent), candidate, False)
        yield replace(row, evidence=())


def _reshaped(query: Query, intent: Intent, action: Action) -> Iterator[Suggestion]:
    target = action.scene.target
    if target.figure is None:
        return
    panels, pointed = target.panels if target.named else (), () if target.inverted else target.calls
    plot = Plot(query.script, target.figure, panels, query.sources, query.versions, pointed)
    is_choice = action.label in ("keep-only", "leave-out") and not target.inverted
    asked = asked_in(intent.wish, target.pick.names if is_choice else ())
    if action.label == "leave-out" and asked.undenied:
        ranking = intent.actions.ranker.rank(asked.undenied, query.script.context(target.figure))
        asked = replace(asked, drops_by_denial=ranking.of_label("leave-out") < _STILL_DROPS)
    for found in reshape(plot, action.label, _way(intent, action), asked):
        yield Suggestion(
            element_of(action.label),
            "recipe",
            found.title,
            _changed_lines(query.script.text, found.changes),
            found.sureness,
            found.changes,
            found.anchors,
            unread=found.unread,
            data=found.data,
        )
