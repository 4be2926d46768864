"""How well some words stand for a name: by spelling, as a typo or abbreviation, or by meaning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from codemend_lsp.ranking.meanings import meaning_of, vector_of
from codemend_lsp.understanding.charts.spelling import joined, stem, telling
from codemend_lsp.understanding.names import is_sibling

_BY_MEANING = 0.8  # the most that words are worth which only mean the same
_UNRELATED, _SYNONYM = 0.17, 0.7  # cosines
_SAME, _SUBSTITUTE = 0.83, 0.6  # cosines: "weight" and "mass" pass both, "profit" and "revenue" one
_QUOTIENTS, _ALIKE = ("ratio", "rate"), 0.75
_SLIP, _SHORTENED, _CONTRACTED = 0.9, 0.85, 0.72


def likeness(said: Sequence[str], name: Sequence[str]) -> float:
    """From 0 to 1. A part of a name is worth more than 0.75, and its synonym up to 0.8."""
    if not (said and name):
        return 0
    if joined(said) == joined(name):
        return 1
    if is_sibling(said, name):
        return 0
    if len(said) == 1 < len(name) and _are_initials(said[0], name):
        return _SHORTENED
    if len(said) > 1 and any(_are_initials(word, said) for word in name):
        return _SLIP
    said, name = telling(said), telling(name)
    grid = [[of_words(one, other) for other in name] for one in said]
    found = sum(map(max, grid)) / len(said)
    covered = sum(map(max, zip(*grid, strict=True))) / len(name)
    by_word = found * (0.75 + 0.24 * covered)
    if covered >= _SLIP:  # the whole name, with a word of explanation
        by_word = max(by_word, covered * (0.7 + 0.25 * found))
    return max(by_word, by_meaning(said, name) * _SLIP)


def only_resembles(said: Sequence[str], name: Sequence[str]) -> bool:
    """Whether another word stands in for one of the name, and may mean another thing."""
    is_abbreviated = any(_are_initials(w, b) for a, b in ((said, name), (name, said)) for w in a)
    if joined(said) == joined(name) or is_abbreviated:
        return False
    extra, lacking = unspelt(said, name), unspelt(name, said)
    cosines = (_cosine([one], [other]) for one in extra for other in lacking)
    least = -1 if len(extra) == len(telling(said)) else _SUBSTITUTE
    return least < max(cosines, default=1) < _SAME


def is_opposite(said: Sequence[str], name: Sequence[str]) -> bool:
    """As "unpaid" is of Paid."""
    return any(f"un{word}" in said for word in name)


def means_quotient(word: str) -> bool:
    said = [word.lower().removesuffix("s")]
    return word.isalpha() and any(by_meaning(said, [one]) >= _ALIKE for one in _QUOTIENTS)


def unspelt(words: Sequence[str], among: Sequence[str]) -> list[str]:
    """Those that none of the others spells, even with a slip or in short."""

    def spells(score: float) -> bool:
        return score > _BY_MEANING or score == _CONTRACTED

    return [w for w in telling(words) if not any(spells(of_words(w, other)) for other in among)]


def _are_initials(word: str, words: Sequence[str]) -> bool:
    return any(
        word == "".join(each[:1] for each in some) for some in (words, telling(words)) if some[1:]
    )


def _cosine(said: Sequence[str], name: Sequence[str]) -> float:
    one, other = (meaning_of(tuple(map(known_form, words))) for words in (said, name))
    return float(one @ other)


def by_meaning(said: Sequence[str], name: Sequence[str]) -> float:
    cosine = _cosine(said, name)
    return _BY_MEANING * min(1, max(0, cosine - _UNRELATED) / (_SYNONYM - _UNRELATED))


@lru_cache(maxsize=1 << 14)
def of_words(said: str, word: str) -> float:
    if stem(said) == stem(word):
        return 1
    if not (said.isalpha() and word.isalpha()):
        return 0
    meaning = max(by_meaning([form], [word]) for form in {said, said.removesuffix("s")})
    short, long = sorted((said, word), key=len)
    # Two English words that look alike, as "count" and "country" do, must also mean alike.
    are_apart = meaning < 0.3 or (said[0] != word[0] and len(said) == len(word))  # late, date
    if are_apart and _is_english(said) and _is_english(word) and len(short) > 3:
        return meaning
    if len(short) > 3 and _slips(
        stem(short), stem(long), 1 + (len(short) > 7 and not _is_english(said))
    ):
        return _SLIP
    if len(long) == 3 and sorted(short) == sorted(long) and not _is_english(said):
        return _CONTRACTED
    shared = _shared_start(short, long)
    is_abbreviation = not _is_english(short) or meaning > (0.15 if len(short) > 3 else 0.6)
    if (shared == len(short) > 2 and is_abbreviation) or shared >= max(5, 0.7 * len(short)):
        return _SHORTENED
    if len(short) > 3 and stem(short) in long and not _is_english(long):
        return _SHORTENED
    letters = iter(long)
    is_contracted = shared and 1 < len(short) < len(long) - 1 and all(c in letters for c in short)
    has_vowels = not set(short[1:]).isdisjoint("aeiou")
    return max(
        meaning, _CONTRACTED if is_contracted and not (has_vowels and _is_english(short)) else 0
    )


def _shared_start(one: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _is_english(word: str) -> bool:
    return vector_of(word) is not None or vector_of(word.removesuffix("s")) is not None


def _slips(one: str, other: str, most: int) -> bool:
    """Whether so many letters left out, changed or swapped make one word of the other."""
    if abs(len(one) - len(other)) > most:
        return False
    shared = _shared_start(one, other)
    one, other = one[shared:], other[shared:]
    if one == other or not most:
        return one == other
    swapped = one[1:2] + one[:1] + one[2:]
    rests = ((one[1:], other), (one, other[1:]), (one[1:], other[1:]), (swapped, other))
    return any(_slips(*rest, most - 1) for rest in rests)


@lru_cache(maxsize=4096)
def known_form(word: str) -> str:
    """The word, its singular, or an English word one slip away."""
    return next((form for form in _forms(word) if vector_of(form) is not None), word)


def _forms(word: str) -> Iterator[str]:
    yield from (word, word.removesuffix("s"), word.removesuffix("es"))
    places = range(1, len(word)) if 4 < len(word) < 12 and word.isascii() else ()
    yield from (word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :] for at in places)
    yield from (word[:at] + word[at + 1 :] for at in places)
    yield from (word[:at] + letter + word[at:] for at in places for letter in "aeiou")
