"""The nested search: which layers stay open, and what lies below a suggestion."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING

from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.library import catalog
from codemend_lsp.suggesting.results import Suggestion

if TYPE_CHECKING:
    from codemend_lsp.ranking.ranker import Ranking

CUT_OFF_RANK = 10
CUT_OFF_SHARE = 0.02  # of the best element's probability
_SEARCHED_ROWS = 30
_OPEN_ENDED = {"data", "other", "text", "texts", "file", "column", "numbers", "dictionary"}


def open_layers(
    scope: Sequence[str],
    items: Callable[[str], Iterator[Suggestion]],
    request: str,
    ranking: Ranking | None,
) -> tuple[tuple[str, ...], Iterator[Suggestion] | None]:
    """Closes layers from the inside out. Gives those left, and the innermost one's items.

    Without a ranking, only empty layers close.
    """
    for depth in range(len(scope), 0, -1):
        element = scope[depth - 1]
        rows = items(element) if catalog().knows(element) else iter(())
        fits = ranking is None or _ranks_high(element, ranking)
        first = list(islice(rows, 1 if fits else _SEARCHED_ROWS))
        # Half a word means little to the model, but it may spell one of the rows.
        spelled = [] if fits else [row for row in first if _spells(request, row)]
        if spelled or (fits and first):
            rest = [row for row in first if row not in spelled]
            return tuple(scope[:depth]), chain(spelled, rest, rows)
    return (), None


def has_layer(suggestion: Suggestion) -> bool:
    return suggestion.kind != "value" and _opens(suggestion.element)


@cache
def _opens(element: str) -> bool:
    if "@" in element:
        parameter = catalog().parameter(element)
        return parameter is not None and _has_values(parameter)
    function = catalog().function(element)
    return function is not None and any(map(_has_values, function.parameters.values()))


def _has_values(parameter: Parameter) -> bool:
    listed = parameter.choices or parameter.values or parameter.keys
    return parameter.offered and (bool(listed) or parameter.type not in _OPEN_ENDED)


def _ranks_high(element: str, ranking: Ranking) -> bool:
    if ranking.unrelated:
        return False
    leaders = list(islice(ranking.best(), CUT_OFF_RANK))
    if not leaders:
        return False
    cut_off = max(leaders[-1][1], leaders[0][1] * CUT_OFF_SHARE)
    if "@" not in element:
        return ranking.function_probability(element) >= cut_off
    inside = (name for name, probability in leaders if probability >= cut_off)
    return any(f"{name}@".startswith(f"{element}@") for name in inside)


def _spells(request: str, row: Suggestion) -> bool:
    own = row.code.partition("=")[2] if row.kind == "value" else row.element.rpartition("@")[2]
    return request.strip().lower() in (own or row.code).lower()
