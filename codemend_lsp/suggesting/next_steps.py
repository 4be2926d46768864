"""Code to code: what to write next, with no request."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from codemend_lsp.catalog.cookbook import is_element, recipes
from codemend_lsp.facts.figures import Figure
from codemend_lsp.planning.action import Action
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.script import Script
from codemend_lsp.suggesting.candidates import Candidate
from codemend_lsp.suggesting.one_wish import realised
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.understanding.intent import Intent

_MOST_TRIED = 600
_NEAR_LINES = 5


def next_steps(ranker: Ranker, query: Query, intent: Intent) -> Iterator[Suggestion]:
    """Plot types while nothing is drawn; then what the figure lacks."""
    scene = query.scenes(intent)[0]
    cell = None if query.cursor is None else query.script.cell_at(query.cursor)
    scene = scene.for_new_plot if cell and cell.filled == cell.body else scene
    ranking = ranker.rank("", _context_near(query.script, scene.figure, query.cursor))
    written = query.script.context(scene.figure)
    labels = (pair for pair in ranking.labels() if is_element(pair[0]) and pair[0] not in written)
    if scene.is_empty:
        labels = (pair for pair in labels if pair[0] in recipes())
    for label, score in islice(labels, _MOST_TRIED):
        action = Action(scene, label)
        if action.draws == scene.is_empty and (action.role == "draw" or not scene.is_empty):
            with suppress(Unfit):
                yield realised(
                    ranker, query, intent, [scene], Candidate(label, "set", score), False
                )


def _context_near(script: Script, figure: Figure | None, cursor: int | None) -> frozenset[str]:
    """The elements within a few lines of the cursor, as the paper has it."""
    context = script.context(figure)
    if figure is None or cursor is None:
        return context
    near = {
        element
        for call in figure.calls
        if script.text.count("\n", *sorted((cursor, call.span.start))) <= _NEAR_LINES
        for element in call.elements
    }
    return frozenset(near | {marker for marker in context if ":" in marker}) if near else context
