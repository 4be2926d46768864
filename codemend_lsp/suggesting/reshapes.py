"""Rows that change what an existing plot shows."""

from __future__ import annotations

from collections.abc import Iterator

from codemend_lsp.catalog.cookbook import element_of
from codemend_lsp.planning.action import Action
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.reshaper import reshape
from codemend_lsp.suggesting.describing import one_line
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.reshapes import asked_in


def plan(query: Query, intent: Intent, action: Action) -> Iterator[Suggestion]:
    target = action.scene.target
    if target.figure is None:
        return
    panels, pointed = target.panels if target.named else (), () if target.inverted else target.calls
    plot = Plot(query.script, target.figure, panels, query.sources, query.versions, pointed)
    for found in reshape(plot, action.label, action.manner, asked_in(intent.wish)):
        yield Suggestion(
            element_of(action.label),
            "recipe",
            found.title,
            one_line(*found.written),
            found.sureness,
            found.changes,
            found.anchors,
            unread=found.unread,
        )
