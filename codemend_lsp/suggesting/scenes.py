"""The figures that a wish may be about, and the code that the model is shown for them."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice

from codemend_lsp.facts.figures import Figure
from codemend_lsp.planning.job import Scene
from codemend_lsp.script.script import Script
from codemend_lsp.suggesting.query import Query
from codemend_lsp.understanding.aiming import target_of
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.panels import drawing_as_said, ordinal_in
from codemend_lsp.understanding.wish import Wish

_MOST_FIGURES = 8  # without a cursor, only the last few of a long file are considered
_NEAR_LINES = 5


def scenes(query: Query, wish: Wish) -> list[Scene]:
    """The figure at the cursor; without one, that which the wish names, then the last first."""
    script = query.script
    usual = script.figure_at(query.cursor)
    if usual and not usual.panels:  # as `plt.figure()` before a seaborn grid, which makes its own
        following = (figure for figure in script.figures if figure.span.start > usual.span.start)
        usual = next(following, usual)
    figures: list[Figure | None] = [usual]
    if query.cursor is None and usual:
        last = islice(script.last_figures(), _MOST_FIGURES)
        figures += [figure for figure in last if figure is not usual and figure.panels]
        counted = re.search(r"(\w+) (?:figure|plot|chart|graph)\b", wish.plain)
        ordinal = ordinal_in(name_parts(counted[1])) if counted else None
        if ordinal is not None and len(figures) > 1 and len(usual.panels) == 1:
            figures = [*script.figures[ordinal:][:1]] or figures
    found = [
        Scene(script, target_of(script, figure, wish, query.cursor), query.cursor, query.versions)
        for figure in figures
    ]
    if found[0].target.focus and usual and len(usual.panels) > 1:
        # What the wish changes may be in another panel than the cursor.
        return [*found, replace(found[0], target=target_of(script, usual, wish, None))]
    return sorted(found, key=_distance) if len(found) > 1 else found


def _distance(scene: Scene) -> tuple[bool, bool]:
    """First the figures in which the wish names something, then those of the sort it mentions."""
    target = scene.target
    return not (target.calls or target.named), not drawing_as_said(scene.calls, target.wish.open)


def context_of(found: list[Scene]) -> frozenset[str]:
    return frozenset().union(*(scene.script.context(scene.figure) for scene in found))


def context_near(script: Script, figure: Figure | None, cursor: int | None) -> frozenset[str]:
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
