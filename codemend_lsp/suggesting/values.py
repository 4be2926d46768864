"""One keyword's edit again, with each of the other values that it might take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.cookbook import function_of
from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.facts.plotted import table_of
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.suggesting.describing import described
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scoring import Evidence
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import spellings, words
from codemend_lsp.understanding.values import Stated


def values_of(
    ranker: Ranker, actions: Sequence[Action], score: float, skip: int = 0
) -> Iterator[Suggestion]:
    """`actions` differ in manner; the values of the first come first."""
    seen = set()
    for action in actions:
        try:
            chooser = edit_for(action).chooser
        except Unfit:
            chooser = None
        if chooser is None:
            continue
        counts = dict(chooser.parameter.values)
        for value in islice(chooser.all(), skip, None):
            name = _in_words(chooser.parameter, value.source)
            if name in seen:
                continue
            seen.add(name)
            forced = replace(action, forced=value)
            try:
                edit = edit_for(forced)
            except Unfit:
                continue
            score *= 0.9
            suggestion = described(ranker, forced, edit, Evidence(score))
            count = counts.get(value.source, 0)
            yield replace(
                suggestion,
                element=action.label,
                kind="value",
                title=name,
                count=count,
                score=score,
                evidence=(),
            )


def columns_of(ranker: Ranker, action: Action, score: float) -> Iterator[Suggestion]:
    """A keyword that names a column, with each column of the call's table."""
    function = function_of(action.label)
    names = {table_of(call) for call in action.scene.calls if call.function == function}
    for column in (c for t in action.scene.tables() if t.name in names for c in t.columns):
        forced = replace(action, forced=Stated(repr(column.name), Span(0, 0)))
        with suppress(Unfit):
            row = described(ranker, forced, edit_for(forced), Evidence(score))
            yield replace(row, element=action.label, kind="value", title=column.name, score=score)


def _in_words(parameter: Parameter, source: str) -> str:
    """`'--'` and `'dashed'` are both "dashed"."""
    if parameter.type in ("linestyle", "marker"):
        source = spellings(parameter.type).get(source.strip("'"), source)
        source = words()[parameter.type].get(source, source).partition("|")[0]
    return source.strip("'") or "Remove it"
