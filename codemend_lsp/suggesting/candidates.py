"""Labels and manners in the order in which their edits are tried."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cache, lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from codemend_lsp.catalog.cookbook import element_of, function_of, is_element, is_new_plot, recipes
from codemend_lsp.catalog.habits import is_quiet, keyword_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import PLAIN_MANNERS, SIZE_MANNERS, Reference
from codemend_lsp.ranking.ranker import Ranker, Ranking
from codemend_lsp.suggesting.pooling import pooled
from codemend_lsp.understanding.intent import Intent

_WEIGHED = 12  # the labels whose order the manner and the target may change
WORTH_ADDING = 0.1  # the least score for which a missing call is added to hold a keyword
FAINT = 0.001  # below this score, a label is hardly ever what was meant
_LEAST_WEIGHED = FAINT / 20
_MOST_TRIED = 900
_LOOKS = (
    "colour", "colormap", "linestyle", "marker", "hatch", "font", "fontsize", "angle", "fraction",
    "position",
)  # fmt: skip
_SECOND_MANNER = 0.1  # a manner this likely gives a suggestion of its own
# How much likelier a function is for being the series named, under the cursor, or "it".
_NAMED, _FOCUSED, _REFERRED = 8, 2, 20
_ON_AXIS = 0.8  # of a belief, moves to the axis whose label or data the wish names
_TORN = 0.2  # the least belief in each axis
# What the story before a wish is about gains so much, if the wish itself may mean it.
_HEARD, _TOLD = 0.004, 250
_PAIRS = (
    ("plt.tick_params@labelbottom", "plt.tick_params@labelleft"),
    ("plt.xlim@left", "plt.ylim@bottom"),
    ("plt.xlim@right", "plt.ylim@top"),
)
_SPELT_APART = {label: pair for pair in _PAIRS for label in pair}
_OF_ONE_AXIS = {"plt.tick_params@labelrotation": "plt.xticks@rotation"}
_AXIS = re.compile(r"(?:^|[._-])([xy])(?:$|-|lim|tick|scale|label|axis)")


class Candidate(NamedTuple):
    label: str
    manner: str
    score: float
    is_spare: bool = False  # a better suggestion stands before it
    passed_over: float = 0  # the score of those before it that did not fit


def candidates(intent: Intent, called: Set[str]) -> Iterator[Candidate]:
    """The readings of the wish; then the looks of what is drawn; then whatever is left."""
    ranking, manners = intent.actions, intent.manners
    labels = islice(_applicable(ranking, called), _WEIGHED)
    first = takewhile(lambda pair: pair[1] > _LEAST_WEIGHED, labels)
    likely = [one for one in _weighed(intent, first, called) if one.score > FAINT]
    yield from likely
    tried, score = {one.label for one in likely}, likely[-1].score if likely else 1
    for label, probability in islice(_further(ranking, called), _MOST_TRIED):
        if label not in tried:
            tried.add(label)
            score = min(score, probability)
            asked = manners if score > FAINT else {}
            yield Candidate(label, next(iter(manners_for(ranking.ranker, label, asked))), score)


def _weighed(
    intent: Intent, labels: Iterable[tuple[str, float]], called: Set[str]
) -> list[Candidate]:
    ranker, manners, target = intent.actions.ranker, intent.manners, intent.target
    weights = {} if target.inverted else {call.function: _NAMED for call in target.calls}
    if target.focus:
        refers = intent.reference == Reference.LAST or intent.is_bare
        weights[target.focus.function] = _REFERRED if refers else _FOCUSED
    # A recipe that sets one of its keywords is about the call just as much as the keyword is.
    referred = {target.focus.function: weights[target.focus.function]} if target.focus else {}
    is_open = intent.values.is_empty  # a stated value is surer of its place in a keyword
    axis = intent.axis or (intent.values.axis(target.figure) if target.figure else None)
    beliefs = pooled(labels, called)
    for call in () if target.inverted else target.calls:
        if call.function == "plt.suptitle":  # it is named by its text, which the model cannot see
            beliefs = {
                label.replace("plt.title", call.function): p
                for label, p in reversed(beliefs.items())
            }
    if intent.told in beliefs and beliefs[intent.told] > _HEARD:
        beliefs[intent.told] *= _TOLD
    beliefs = beliefs if axis else _doubting_the_axis(beliefs)
    found = []
    for label, probability in _on_axis(beliefs.items(), axis, ranker):
        fitting = manners_for(ranker, label, manners)
        total = sum(fitting.values())
        function, keyword, _ = element_of(label).partition("@")
        weight = weights.get(function_of(label)) or (
            referred.get(function, 1) if keyword and is_open else 1
        )
        score = probability * weight * (0.1 + 0.9 * min(1, total))
        for place, (manner, share) in enumerate(fitting.items()):
            if place == 0 or share > _SECOND_MANNER:
                found.append((label, manner, score * (share / total if place else 1)))
    found.sort(key=lambda one: -one[2])
    scale = max(1, sum(score for *_, score in found))
    scale /= intent.sureness
    return [Candidate(label, manner, score / scale) for label, manner, score in found]


def _doubting_the_axis(beliefs: Mapping[str, float]) -> dict[str, float]:
    """Torn between x and y, the model has only habit to go by: the wish names neither."""

    def is_torn(label: str) -> bool:
        twins = [beliefs.get(_twin(label, axis), 0) for axis in "xy"]
        return bool(_AXIS.search(label)) and min(twins) > _TORN

    return {label: belief / (1 + is_torn(label)) for label, belief in beliefs.items()}


def _twin(label: str, axis: str) -> str:
    if pair := _SPELT_APART.get(label):
        return pair["xy".index(axis)]
    own = _AXIS.search(label)
    return f"{label[: own.start(1)]}{axis}{label[own.end(1) :]}" if own else label


def _on_axis(
    labels: Iterable[tuple[str, float]], axis: str | None, ranker: Ranker
) -> Iterable[tuple[str, float]]:
    """The model cannot know that "price" is what the x axis shows."""
    beliefs: dict[str, float] = {}
    for label, belief in labels:
        twin = _twin(_OF_ONE_AXIS.get(label, label), axis) if axis else label
        moved = _ON_AXIS * belief * (twin in ranker.index)
        beliefs[label] = beliefs.get(label, 0) + belief - moved
        beliefs |= {twin: beliefs.get(twin, 0) + moved} if moved else {}
    return beliefs.items()


def _further(ranking: Ranking, called: Set[str]) -> Iterator[tuple[str, float]]:
    yield from takewhile(lambda pair: pair[1] > FAINT, _applicable(ranking, called))
    leading = islice(_applicable(ranking, called), _WEIGHED)
    yield from (pair for pair in leading if not is_new_plot(element_of(pair[0])))
    yield from ranking.among([label for name in sorted(called) for label in _looks(name)])
    rest = _applicable(ranking, called)
    yield from (pair for pair in rest if not is_new_plot(element_of(pair[0])))


def _applicable(ranking: Ranking, called: Set[str]) -> Iterator[tuple[str, float]]:
    return (pair for pair in ranking.labels() if _may_apply(*pair, called))


@cache
def _looks(name: str) -> list[str]:
    """A function's keywords that change the picture and need nothing of the request."""
    function = catalog().function(name)
    parameters = function.parameters.values() if function else ()
    named = {f"{name}@{p.name}": p for p in parameters if p.offered and not p.required}
    named |= {f"{label}@{k.name}": k for label, p in named.items() for k in p.keys.values()}
    return [
        label
        for label, p in named.items()
        if (p.type in _LOOKS or keyword_habit(name, "", p.name).visible) and not is_quiet(label)
    ]


def _may_apply(label: str, probability: float, called: Set[str]) -> bool:
    function = function_of(label)
    if label in recipes() or function in called:
        return True
    is_orphan = function != label and probability < WORTH_ADDING and catalog().draws(function)
    return is_element(label) and not is_orphan


def manners_for(ranker: Ranker, label: str, manners: Mapping[str, float]) -> dict[str, float]:
    """The request's manners that make sense for this label, best first; never empty."""
    fitting = _fitting_manners(label, ranker.manners_of(label))
    if fitting == {"more"} and not is_element(label):  # it does one thing, however it is asked
        return {"more": sum(manners.get(manner, 0) for manner in ("more", "on", "set"))}
    found = {manner: share for manner, share in manners.items() if manner in fitting}
    return found or {"set" if "set" in fitting or not fitting else min(fitting): 0.0}


@lru_cache(maxsize=1024)
def _fitting_manners(label: str, learnt: frozenset[str]) -> frozenset[str]:
    if not is_element(label):
        return learnt | {"set", "on"} if learnt & {"set", "on"} else learnt
    if parameter := catalog().parameter(label) if "@" in label else None:
        sides = () if parameter.type == "size" else SIZE_MANNERS
        return learnt.union(set(PLAIN_MANNERS).difference(sides), parameter.choices)
    return learnt | {"set", "on", "off"}
