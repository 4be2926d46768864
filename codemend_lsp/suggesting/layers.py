"""What lies under an element: a function's parameters, their values, a dictionary's keys."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from codemend_lsp.catalog.cookbook import function_of
from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.library import catalog
from codemend_lsp.planning.scene import Scene
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.suggesting.candidates import Candidate, manners_for
from codemend_lsp.suggesting.one_wish import action_for, realised
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.values import columns_of, values_of
from codemend_lsp.understanding.intent import Intent


def layer(ranker: Ranker, query: Query, intent: Intent, element: str) -> Iterator[Suggestion]:
    found, ranking, manners = query.scenes(intent), intent.actions, intent.manners

    def candidate(label: str) -> Candidate:
        return Candidate(
            label, next(iter(manners_for(ranker, label, manners))), ranking.probability(label)
        )

    name = function_of(element)
    kind = next((call.kind for call in found[0].calls if call.function == name), "")
    function, parameter = catalog().function(name, kind), catalog().parameter(element, kind)
    below = (
        parameter.keys if parameter else function.parameters if function and name == element else {}
    )
    offered = sorted((p for p in below.values() if p.offered), key=lambda p: -p.count)
    # A function with one parameter, such as `plt.style.use`, has that one's values.
    if (parameter and not parameter.keys) or (len(offered) == 1 and offered[0].required):
        asked = candidate(element)
        manners_tried = dict.fromkeys([asked.manner, "set"])
        actions = [
            action_for(ranker, found[0], asked._replace(manner=one)) for one in manners_tried
        ]
        values = values_of(ranker, actions, max(asked.score, 0.01))
        if parameter and parameter.type == "column":
            values = chain(columns_of(ranker, actions[-1], max(asked.score, 0.01)), values)
        if first := next(values, None):
            yield from chain([first], values)
            return
        if parameter and (fixed := _either_manner(ranker, query, intent, found, asked)):
            yield from _with_each_choice(fixed, parameter)
    labels = [f"{element}@{p.name}" for p in offered]
    for one in sorted(map(candidate, labels), key=lambda one: -one.score):
        if suggestion := _either_manner(ranker, query, intent, found, one):
            yield replace(suggestion, element=one.label, kind="parameter")


def _with_each_choice(row: Suggestion, parameter: Parameter) -> Iterator[Suggestion]:
    """For a recipe that spells the value out, as that of a minor grid does `which="both"`."""
    spelt = re.compile(rf"""(\b{re.escape(parameter.name)}=['"])\w+""")
    choices = [choice.strip("'") for choice in parameter.choices if choice[0] == "'"]
    for choice in choices if spelt.search(row.code) else ():
        put = partial(spelt.sub, rf"\g<1>{choice}")
        changes = tuple(change._replace(text=put(change.text)) for change in row.changes)
        yield replace(row, kind="value", title=choice, code=put(row.code), changes=changes)


def _either_manner(
    ranker: Ranker, query: Query, intent: Intent, found: Sequence[Scene], candidate: Candidate
) -> Suggestion | None:
    """A layer lists a parameter even where the request's manner means nothing for it."""
    for manner in dict.fromkeys([candidate.manner, "set"]):
        try:
            return realised(
                ranker, query, intent, found, candidate._replace(manner=manner), may_add=True
            )
        except Unfit:
            continue
    return None
