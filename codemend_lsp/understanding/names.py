"""Whether some words of a wish are a name in the script."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from codemend_lsp.understanding.lexicon import name_parts

Thing = TypeVar("Thing")

_SHORTEST_STEM = 3  # "cos" is "cosine", but "c" is not


@lru_cache(maxsize=4096)
def _parts(name: str) -> tuple[str, ...]:
    return tuple(name_parts(name))


def likeness(said: Sequence[str], name: str) -> float:
    """About the number of words shared; a name that is said in full counts a little more."""
    parts = _parts(name)
    shared = [max((_same(word, part) for part in parts), default=0) for word in said]
    if not any(shared):
        return 1.0 if parts and "".join(said) == "".join(parts) else 0.0
    return sum(shared) + 0.1 * min(1, sum(map(bool, shared)) / len(parts))


def _same(word: str, part: str) -> float:
    if word == part:
        return 1.0
    short, long = sorted((word, part), key=len)
    is_stem = len(short) >= _SHORTEST_STEM and short.isalpha() and long.startswith(short)
    return 0.9 if is_stem else 0.0


def best_named(
    said: Sequence[str], names: Mapping[Thing, Iterable[tuple[str, float]]]
) -> list[Thing]:
    """The things whose names, each with its weight, are most like what was said."""
    scores = {
        thing: max((likeness(said, name) * weight for name, weight in own), default=0)
        for thing, own in names.items()
    }
    best = max(scores.values(), default=0)
    return [thing for thing, score in scores.items() if best and score == best]
