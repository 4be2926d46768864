"""Finds the words of a request that spell a table's column names and values."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from codemend_lsp.facts.roles import is_few, is_many, is_time
from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.ranking.chart_labels import Hint
from codemend_lsp.syntax.basics import Span

_WORD = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*|[^\w\s]")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_PLURAL = re.compile(r"(?<=\w{3})(?:(?<=[^aeiou])(?:ies|y)|(?<=[sxh])es|e?(?<![su])s|e)$")
_INSIDE_NAME = re.compile(r"[ _\-./(&']*")
_LONGEST = 8  # words in a name
SMALL_WORDS = frozenset("a an the of per to in at on as for by and or is s with from".split())


class Word(NamedTuple):
    text: str  # in lower case, without accents
    span: Span


class Unit(NamedTuple):
    """A word, or several that together spell a name."""

    text: str
    span: Span
    hint: Hint


@dataclass(frozen=True, slots=True, eq=False)
class Name:
    """Of a column, or of one of its values."""

    column: Column
    words: tuple[str, ...]
    value: str | None = None

    @property
    def is_one_of_many(self) -> bool:
        """Among hundreds of titles, some spell any word by chance."""
        return self.value is not None and is_many(self.column)


def words_in(text: str) -> list[Word]:
    found = []
    for word in _WORD.finditer(text):
        start = word.start()
        for part in _HUMP.split(word[0]):
            plain = unicodedata.normalize("NFKD", part.casefold())
            plain = "".join(char for char in plain if not unicodedata.combining(char))
            found.append(Word(plain, Span(start, start + len(part))))
            start += len(part)
    return found


@lru_cache(maxsize=4096)
def name_words(text: str) -> tuple[str, ...]:
    words = [word.text for word in words_in(text)]
    return tuple(word for word in words if word[:1].isalnum()) or tuple(words)


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """The same for a singular and its plural."""
    return _PLURAL.sub("", word)


def joined(words: Sequence[str]) -> str:
    """The same for "Sub-Category" and "subcategories"."""
    return stem("".join(words))


def telling(words: Sequence[str]) -> Sequence[str]:
    """The last word of "Group A" is no article."""
    last = ["a"] if words[1:] and words[-1] == "a" else []
    return [*(word for word in words if word not in SMALL_WORDS), *last] or words


class Names:
    """A table's names, by all of their words and by any run of them."""

    def __init__(self, table: Table) -> None:
        columns = (*table.columns, *table.index)
        self.columns = [Name(column, name_words(column.name)) for column in columns]
        self._years = {c.name for c in columns if c.name.isdigit() and len(c.name) == 4}
        self.values = [
            Name(column, name_words(value), value)
            for column in columns
            for value in column.values
            if isinstance(value, str) and 0 < len(name_words(value)) <= _LONGEST
        ]
        self.whole: dict[str, list[Name]] = defaultdict(list)
        self.parts: dict[str, list[Name]] = defaultdict(list)
        for name in (*self.columns, *self.values):
            self.whole[joined(name.words)].append(name)
            if name.value is None and name.words[1:] and telling(name.words) != list(name.words):
                self.parts[joined(telling(name.words))].append(name)  # "km/h" for "km per h"
            for run in () if name.is_one_of_many else _runs(name.words):
                self.parts[joined(run)].append(name)

    def hint(self, words: Sequence[str]) -> Hint:
        is_word = words[0][:1].isalpha() or words[0] in self._years
        if len(words) == 1 and (words[0] in SMALL_WORDS or not is_word):
            return Hint(0)
        key, initials = joined(words), "".join(word[:1] for word in words)
        whole = [name for name in self.whole.get(key, ()) if not name.is_one_of_many]
        if len(words) > 2 and {words[0], words[-1]}.isdisjoint(SMALL_WORDS):
            whole = whole or [name for name in self.whole.get(initials, []) if name.value is None]
        found = Hint.WHOLE if whole else Hint(0)
        for name in whole or self.parts.get(key, []):
            found |= Hint.VALUE if name.value is not None else hint_of(name.column)
        return found


@lru_cache(maxsize=8)
def names_of(table: Table) -> Names:
    return Names(table)


def _runs(words: Sequence[str]) -> Iterator[Sequence[str]]:
    edges = [index for index, word in enumerate(words[:_LONGEST]) if word not in SMALL_WORDS]
    runs = (words[first : last + 1] for first in edges for last in edges if first <= last)
    return (run for run in runs if len(run) < len(words))


def hint_of(column: Column) -> Hint:
    if is_time(column):
        return Hint.TIME
    if column.kind == "number":
        return Hint.FEW_NUMBERS if is_few(column) else Hint.NUMBER
    if column.kind == "category":
        return Hint.NAMES if is_many(column) else Hint.CATEGORY
    return Hint.UNKNOWN


def units_in(text: str, names: Names) -> list[Unit]:
    """The longest names first, from left to right."""
    words, units, start = words_in(text), [], 0
    while start < len(words):
        run, best = [words[start]], Unit(*words[start], names.hint([words[start].text]))
        for word in words[start + 1 : start + _LONGEST] if best.text[:1].isalnum() else ():
            if not word.text[:1].isalnum():
                continue
            if not _INSIDE_NAME.fullmatch(text, run[-1].span.end, word.span.start):
                break
            run.append(word)
            if hint := names.hint(spelt := [each.text for each in run]):
                best = Unit(" ".join(spelt), Span(best.span.start, word.span.end), hint)
        units.append(best)
        while start < len(words) and words[start].span.start < best.span.end:
            start += 1
    return units
