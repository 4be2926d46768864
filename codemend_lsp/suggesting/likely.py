"""What people most often change about a thing that they point at."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.suggesting.candidates import Candidate, manners_for
from codemend_lsp.suggesting.layers import layer
from codemend_lsp.suggesting.one_wish import realised
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.understanding.intent import Intent

# The model ranks keywords by how often they are written, which puts the data and the words first.
_OF_A_PANEL = "plt.grid plt.gca.set_facecolor plt.gca.spines.set_visible plt.yscale plt.margins"
_OF_A_LEGEND = "loc fontsize frameon ncols"
_OF_A_SERIES = "color linewidth linestyle alpha marker s edgecolor hatch cmap"
_OF_A_TEXT = "fontsize color fontweight rotation shrink orientation"
_SCORE = 0.1


def likely_changes(ranker: Ranker, query: Query, intent: Intent) -> Iterator[Suggestion]:
    """Then all the other options of `query.subject`."""
    scenes, subject = query.scenes(intent), query.subject
    for label in _labels(subject):
        if catalog().knows(label):
            manner = next(iter(manners_for(ranker, label, intent.manners)))
            with suppress(Unfit):
                yield realised(
                    ranker, query, intent, scenes, Candidate(label, manner, _SCORE), True
                )
    if subject:
        yield from layer(ranker, query, intent, subject)


def _labels(subject: str) -> list[str]:
    if not subject:
        return _OF_A_PANEL.split()
    takes = catalog().knows
    is_series = not takes(f"{subject}@fontweight") and subject != "plt.colorbar"
    keywords = _OF_A_LEGEND if "legend" in subject else _OF_A_SERIES if is_series else _OF_A_TEXT
    return [f"{subject}@{keyword}" for keyword in keywords.split()]
