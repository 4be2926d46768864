"""What lies under an element: a function's parameters, their values, a dictionary's keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codemend_lsp.catalog.cookbook import function_of
from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.library import catalog
from codemend_lsp.editing.job import Scene
from codemend_lsp.editing.plans import edit_for
from codemend_lsp.editing.unfit import Unfit
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.suggesting.candidates import Candidate, manners_for
from codemend_lsp.suggesting.describing import described
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.single import job_for, ranked, realised
from codemend_lsp.wishes.lexicon import spellings, words


def layer(ranker: Ranker, query: Query, element: str) -> Iterator[Suggestion]:
    request = query.request.strip()
    reading = ranker.read(request)
    found, ranking = ranked(ranker, query, request)
    manners = reading.manners if request else {"set": 1.0}

    def candidate(label: str) -> Candidate:
        return Candidate(
            label, next(iter(manners_for(ranker, label, manners))), ranking.probability(label)
        )

    name = function_of(element)
    kind = next((call.kind for call in found[0].calls if call.function == name), "")
    function, parameter = catalog().function(name, kind), catalog().parameter(element, kind)
    if parameter and not parameter.keys:
        yield from _values(ranker, found[0], candidate(element), parameter)
        return
    below = (
        parameter.keys if parameter else function.parameters if function and name == element else {}
    )
    offered = sorted((p for p in below.values() if p.offered), key=lambda p: -p.count)
    labels = [f"{element}@{p.name}" for p in offered]
    for one in sorted(map(candidate, labels), key=lambda one: -one.score):
        if suggestion := _either_manner(ranker, query, found, one):
            yield replace(suggestion, element=one.label, kind="parameter")


def _either_manner(
    ranker: Ranker, query: Query, found: Sequence[Scene], candidate: Candidate
) -> Suggestion | None:
    """A layer lists a parameter even where the request's manner means nothing for it."""
    for manner in dict.fromkeys([candidate.manner, "set"]):
        try:
            return realised(ranker, query, found, candidate._replace(manner=manner), may_add=True)
        except Unfit:
            continue
    return None


def _values(
    ranker: Ranker, scene: Scene, candidate: Candidate, parameter: Parameter
) -> Iterator[Suggestion]:
    counts, score = dict(parameter.values), max(candidate.score, 0.01)
    seen = set()
    for manner in dict.fromkeys([candidate.manner, "set"]):
        job = job_for(ranker, scene, candidate._replace(manner=manner))
        try:
            chooser = edit_for(job).chooser
        except Unfit:
            chooser = None
        for value in chooser.all() if chooser else ():
            name = _in_words(parameter, value.source)
            if name in seen:
                continue
            seen.add(name)
            forced = replace(job, forced=value, used=[], extra=[], needed=[])
            try:
                edit = edit_for(forced)
            except Unfit:
                continue
            score *= 0.9
            yield replace(
                described(ranker, forced, edit, score),
                element=candidate.label,
                kind="value",
                title=name,
                count=counts.get(value.source, 0),
            )


def _in_words(parameter: Parameter, source: str) -> str:
    """`'--'` and `'dashed'` are both "dashed"."""
    if parameter.type in ("linestyle", "marker"):
        source = spellings(parameter.type).get(source.strip("'"), source)
        source = words()[parameter.type].get(source, source).partition("|")[0]
    return source.strip("'") or "Remove it"
