"""Whether some words of a wish are a name in the script."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import starmap
from typing import TypeVar

from codemend_lsp.understanding.lexicon import name_parts, words

Thing = TypeVar("Thing")

_SHORTEST_STEM = 3  # "cos" is "cosine", but "c" is not
_SHORTEST_SLIP = 5  # letters of a word that may be mistyped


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


def coverage(said: Sequence[str], name: str) -> float:
    """The share of the words that the name has; none if a number among them is another."""
    parts = _parts(name)
    if said and "".join(said) == "".join(parts):
        return 1.0
    shared = {word: max((_same(word, part) for part in parts), default=0) for word in said}
    is_other = any(word[0].isdigit() and not share for word, share in shared.items())
    if is_other or not said or is_sibling(said, parts):
        return 0.0
    return sum(shared.values()) / len(shared)


def is_sibling(said: Sequence[str], name: Sequence[str]) -> bool:
    """Whether the words name another of its family, as "Group C" does beside "Group A"."""
    asked, own = (set(filter(None, map(_member, each))) for each in (said, name))
    lacking = {family for family, _ in own - asked}
    return any(family in lacking for family, _ in asked - own)


@lru_cache(maxsize=4096)
def _member(word: str) -> tuple[str, str] | None:
    """Its family, and which of it the word is."""
    for family, members in words()["families"].items():
        if member := next((one for one in members if word in one.split("|")), None):
            return family, member
    if word.isdecimal():
        return "number", word.lstrip("0")
    return ("letter", word) if len(word) == 1 and word != "s" else None  # of "Ann's"


def _same(word: str, part: str) -> float:
    if word == part:
        return 1.0
    short, long = sorted((word, part), key=len)
    is_stem = len(short) >= _SHORTEST_STEM and short.isalpha() and long.startswith(short)
    if is_stem and long in words()["ordinals"]:
        return 0.0  # "first" is not "Fir"
    if is_stem or len(short) < _SHORTEST_SLIP or len(long) > len(short) + 1:
        return 0.9 * is_stem
    is_slip = short[0] == long[0] and short.isalpha()
    return 0.8 if is_slip and SequenceMatcher(None, short, long).ratio() >= 0.8 else 0.0


def best_named(
    said: Sequence[str], names: Mapping[Thing, Iterable[tuple[str, float]]]
) -> list[Thing]:
    """The things whose names, each with its weight, are most like what was said."""

    def score(name: str, weight: float) -> float:
        return 0 if is_sibling(said, _parts(name)) else likeness(said, name) * weight

    scores = {thing: max(starmap(score, own), default=0) for thing, own in names.items()}
    best = max(scores.values(), default=0)
    return [thing for thing, score in scores.items() if best and score == best]
