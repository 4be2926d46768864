"""How much each call and argument has to do with a request."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from codemend_lsp.facts.figures import Call
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.syntax.basics import Span

if TYPE_CHECKING:
    from codemend_lsp.ranking.ranker import Ranking

FAINTEST = 0.03
MOST_HIGHLIGHTS = 20
# The ranking cannot tell two calls of one function apart; a suggestion's anchors can.
_UNANCHORED_WEIGHT = 0.5


class Highlight(NamedTuple):
    span: Span
    score: float


def highlights(
    calls: Sequence[Call], suggestions: Iterable[Suggestion], ranking: Ranking | None
) -> list[Highlight]:
    scores: dict[Span, float] = {}
    for span, score in _evidence(calls, suggestions, ranking):
        if score >= FAINTEST and score > scores.get(span, 0):
            scores[span] = min(float(score), 1.0)
    best = sorted(scores.items(), key=lambda item: (-item[1], item[0]))
    return [Highlight(*item) for item in best[:MOST_HIGHLIGHTS]]


def _evidence(
    calls: Sequence[Call], suggestions: Iterable[Suggestion], ranking: Ranking | None
) -> Iterator[tuple[Span, float]]:
    # An edit may be anchored to a value; it is the whole argument that lights up.
    arguments = {each.value.span: each.span for call in calls for each in call.arguments}
    for suggestion in suggestions:
        for span in suggestion.anchors:
            yield arguments.get(span, span), suggestion.score
    if ranking is None or ranking.unrelated:
        return
    functions: dict[str, float] = {}
    for call in calls:
        # A function's probability includes its parameters, also those not written yet.
        if call.function not in functions:
            functions[call.function] = ranking.function_probability(call.function)
        if functions[call.function] * _UNANCHORED_WEIGHT < FAINTEST:
            continue
        yield call.span, functions[call.function] * _UNANCHORED_WEIGHT
        for argument in call.arguments:
            probability = ranking.probability(f"{call.function}@{argument.name}")
            yield argument.span, probability * _UNANCHORED_WEIGHT
