"""Code to code: what to write next, with no request."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from codemend_lsp.catalog.cookbook import is_element, recipes
from codemend_lsp.planning.job import Job
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.suggesting.candidates import Candidate
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scenes import context_near, scenes
from codemend_lsp.suggesting.single import realised
from codemend_lsp.understanding.wish import Wish

_MOST_TRIED = 600


def next_steps(ranker: Ranker, query: Query) -> Iterator[Suggestion]:
    """Plot types while nothing is drawn; then what the figure lacks."""
    scene = scenes(query, Wish(""))[0]
    ranking = ranker.rank("", context_near(query.script, scene.figure, query.cursor))
    written = query.script.context(scene.figure)
    labels = (pair for pair in ranking.labels() if is_element(pair[0]) and pair[0] not in written)
    if scene.is_empty:
        labels = (pair for pair in labels if pair[0] in recipes())
    for label, score in islice(labels, _MOST_TRIED):
        job = Job(scene, label)
        if job.draws == scene.is_empty and (job.role == "draw" or not scene.is_empty):
            with suppress(Unfit):
                yield realised(ranker, query, [scene], Candidate(label, "set", score), False)
