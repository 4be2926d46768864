"""The suggestions for one wish."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from codemend_lsp.catalog.cookbook import function_of, is_new_plot, recipes
from codemend_lsp.catalog.habits import function_habit, is_quiet
from codemend_lsp.planning.job import Job, Scene
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.ranking.labels import Tag, subject_marker
from codemend_lsp.ranking.ranker import Ranker, Ranking
from codemend_lsp.rewriting.change import composed
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.suggesting.candidates import FAINT, WORTH_ADDING, Candidate, candidates
from codemend_lsp.suggesting.describing import described, one_line
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scenes import context_of, scenes
from codemend_lsp.suggesting.values import values_of
from codemend_lsp.understanding.clauses import wish_of

# If the script does a likely thing already, only a close rival is offered in its place.
_LIKELY, _RIVAL = 0.4, 0.4
_HOPELESS = 0.003  # the least score of a first suggestion
_UNLIKELY, _OTHER_VALUES = 0.01, 4  # below this score, so many other values come first
_LEAVING_OUT = 0.3  # what a suggestion is worth if it ignores a stated value


@lru_cache(maxsize=4)
def ranked(ranker: Ranker, query: Query, clause: str) -> tuple[list[Scene], Ranking]:
    """Once for a query's suggestions, layers and highlights."""
    found = scenes(query, wish_of(clause, ranker.read(clause, query.names).words))
    context = context_of(found) | {subject_marker(query.subject)}
    return found, ranker.rank(clause, context, query.names)


def for_wish(ranker: Ranker, query: Query, clause: str) -> Iterator[Suggestion]:
    reading = ranker.read(clause, query.names)
    found, ranking = ranked(ranker, query, clause)
    if ranking.unrelated:
        return
    is_first, done = True, 0.0  # the score of the best candidate that the script fulfils
    held: list[Suggestion] = []  # built, but one that uses more of the request may pass them
    best: tuple[Candidate, Suggestion] | None = None
    called = frozenset().union(*(scene.functions for scene in found))
    for candidate in candidates(ranking, reading.manners, found[0].target, called):
        while held and _merit(held[0]) >= candidate.score:
            yield held.pop(0)
        if is_first and done > _LIKELY and candidate.score < _RIVAL * done:
            raise AlreadySo
        if is_first and candidate.score < _HOPELESS:
            return
        if best and candidate.score < _UNLIKELY and not held:
            yield from _other_values(ranker, found[0], *best)
            best = None
        if not is_first and candidate.score < _UNLIKELY and is_quiet(candidate.label):
            continue
        places = found if _takes_values(candidate) else [scene.bare for scene in found]
        candidate = candidate._replace(is_spare=not is_first)
        try:
            one = realised(ranker, query, places, candidate, candidate.score > WORTH_ADDING)
        except AlreadySo:
            done = done or candidate.score
        except Unfit:
            continue
        else:
            best, is_first = (candidate, one) if is_first else best, False
            insort(held, one, key=lambda suggestion: -_merit(suggestion))
    yield from held


def _takes_values(candidate: Candidate) -> bool:
    """A stated colour suits any colour keyword, but a number only what it was meant for."""
    return candidate.score > FAINT or candidate.label.endswith("color")


def _other_values(
    ranker: Ranker, scene: Scene, candidate: Candidate, first: Suggestion
) -> Iterator[Suggestion]:
    """If the request left the value open, another is likelier to please than another keyword."""
    is_open = not scene.target.wish.spans(Tag.VALUE, Tag.TEXT) and "@" in candidate.label
    if is_open and candidate.manner in ("set", "on", "more", "less"):
        job = job_for(ranker, scene, candidate._replace(is_spare=True))
        values = values_of(ranker, [job], _UNLIKELY, skip=1)
        others = (value for value in values if value.changes != first.changes)
        for value in islice(others, _OTHER_VALUES):
            title = f"{first.title}: {value.title}"
            yield replace(value, element=first.element, title=title, score=_UNLIKELY)


def _merit(suggestion: Suggestion) -> float:
    return suggestion.score * (_LEAVING_OUT if suggestion.unused else 1)


def job_for(ranker: Ranker, scene: Scene, candidate: Candidate) -> Job:
    label, manner, _, is_spare = candidate
    return Job(scene, label, manner, ranker.manners_of(label), is_spare=is_spare)


def realised(
    ranker: Ranker, query: Query, found: Sequence[Scene], candidate: Candidate, may_add: bool
) -> Suggestion:
    """In the first figure that it fits, preferring one that has the function already."""
    function = function_of(candidate.label)
    for scene in sorted(found, key=lambda s: not s.target.named and function not in s.functions):
        job = job_for(ranker, scene, candidate)
        try:
            return described(ranker, job, edit_for(job), candidate.score)
        except AlreadySo:
            raise
        except Unfit:
            continue
    if may_add and candidate.manner != "off" and _can_add(found[0], candidate.label):
        return _with_its_call(ranker, query, found[0], candidate)
    raise Unfit


def _can_add(scene: Scene, label: str) -> bool:
    function = function_of(label)
    if function == label or function in scene.functions or function not in recipes():
        return False
    role = Job(scene, function).role
    return function_habit(function).adds or role == "mark" or (role == "draw" and scene.is_empty)


def _with_its_call(ranker: Ranker, query: Query, scene: Scene, candidate: Candidate) -> Suggestion:
    """ "Label the colorbar" where there is none adds one first."""
    wish, function = scene.target.wish, function_of(candidate.label)
    adding = Job(scene if is_new_plot(function) else scene.bare, function)
    added = edit_for(adding)
    edited = query.after(added.changes)
    try:
        rest = realised(ranker, edited, scenes(edited, wish), candidate, may_add=False)
    except AlreadySo:
        return described(ranker, adding, added, candidate.score)
    return replace(
        rest,
        code=one_line(*added.draft.written, rest.code),
        changes=composed(query.script.text, added.changes, rest.changes),
        anchors=tuple(added.draft.anchors),
    )
