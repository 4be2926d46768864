"""Labels and manners in the order in which their edits are tried."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Set
from itertools import islice
from typing import NamedTuple

from codemend_lsp.catalog.cookbook import function_of, is_element, recipes
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import PLAIN_MANNERS, SIZE_MANNERS, Tag
from codemend_lsp.ranking.ranker import Ranker, Ranking
from codemend_lsp.wishes.axes import axis_named
from codemend_lsp.wishes.targets import Target

_WEIGHED = 12  # the labels whose order the manner and the target may change
WORTH_ADDING = 0.1  # the least score for which a missing call is added to hold a keyword
_MOST_TRIED = 900
_SECOND_MANNER = 0.1  # a manner this likely gives a suggestion of its own
# How much likelier a function is for being the series named, under the cursor, or "it".
_NAMED, _FOCUSED, _REFERRED = 8, 2, 20
_ON_AXIS = 3  # for being about the axis whose label or data the wish names
_AXIS = re.compile(r"(?:^|[._-])([xy])(?:$|-|lim|tick|scale|label|axis)")
_PRONOUN = re.compile(r"\b(it|its|them|their)\b")


class Candidate(NamedTuple):
    label: str
    manner: str
    score: float


def candidates(
    ranking: Ranking, manners: Mapping[str, float], target: Target, called: Set[str]
) -> Iterator[Candidate]:
    ranker = ranking.ranker
    labels = (pair for pair in ranking.labels() if _may_apply(*pair, called))
    weights = {call.function: _NAMED for call in target.calls}
    if target.focus:
        is_fragment = target.wish.spans(Tag.VALUE) and len(target.wish.text.split()) <= 3
        refers = is_fragment or _PRONOUN.search(target.wish.open)
        weights[target.focus.function] = _REFERRED if refers else _FOCUSED
    axis = axis_named(target.figure, target.wish) if target.figure else None
    first = []
    for label, probability in islice(labels, _WEIGHED):
        fitting = manners_for(ranker, label, manners)
        total = sum(fitting.values())
        score = probability * weights.get(function_of(label), 1) * (0.1 + 0.9 * min(1, total))
        if axis and (own := _AXIS.search(label)):
            score *= _ON_AXIS if own[1] == axis else 1 / _ON_AXIS
        for place, (manner, share) in enumerate(fitting.items()):
            if place == 0 or share > _SECOND_MANNER:
                first.append(Candidate(label, manner, score * (share / total if place else 1)))
    first.sort(key=lambda candidate: -candidate.score)
    scale = max(1, sum(candidate.score for candidate in first))
    yield from (candidate._replace(score=candidate.score / scale) for candidate in first)
    for label, probability in islice(labels, _MOST_TRIED):
        manner = next(iter(manners_for(ranker, label, manners)))
        yield Candidate(label, manner, min(probability, first[-1].score / scale))


def _may_apply(label: str, probability: float, called: Set[str]) -> bool:
    function = function_of(label)
    if label in recipes() or function in called:
        return True
    is_orphan = function != label and probability < WORTH_ADDING and catalog().draws(function)
    return is_element(label) and not is_orphan


def manners_for(ranker: Ranker, label: str, manners: Mapping[str, float]) -> dict[str, float]:
    """The request's manners that make sense for this label, best first; never empty."""
    learnt = ranker.manners_of(label)
    if not is_element(label):
        fitting = {*learnt, *(("set", "on") if learnt & {"set", "on"} else ())}
    elif parameter := catalog().parameter(label) if "@" in label else None:
        plain = (
            PLAIN_MANNERS if parameter.type == "size" else set(PLAIN_MANNERS) - set(SIZE_MANNERS)
        )
        fitting = {*learnt, *plain, *parameter.choices}
    else:
        fitting = {*learnt, "set", "on", "off"}
    found = {manner: share for manner, share in manners.items() if manner in fitting}
    return found or {"set" if "set" in fitting or not fitting else min(fitting): 0.0}
