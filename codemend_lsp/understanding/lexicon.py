"""Looks for the spellings of words.toml in a request."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import rtoml

from codemend_lsp.syntax.basics import Span

_TOKEN = re.compile(r"'.'|\w+|[^\w\s]")
_LONGEST = 5  # tokens in a spelling


@cache
def words() -> dict[str, Any]:
    return rtoml.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@cache
def spellings(table: str) -> Mapping[str, str]:
    return {word: value for value, row in words()[table].items() for word in row.split("|")}


def find(spelt: Mapping[str, Any], text: str) -> Iterator[tuple[Any, Span]]:
    """The longest spellings in lower-case `text`, from left to right."""
    done = 0
    for run, span in _runs(text):
        if run in spelt and span.start >= done:
            done = span.end
            yield spelt[run], span


@lru_cache(maxsize=16)
def _runs(text: str) -> list[tuple[str, Span]]:
    """Every few tokens in a row, by their start and then the longest first."""
    tokens = list(_TOKEN.finditer(text))
    return [
        (text[first.start() : last.end()], Span(first.start(), last.end()))
        for index, first in enumerate(tokens)
        for last in reversed(tokens[index : index + _LONGEST])
    ]


def name_parts(text: str) -> list[str]:
    """The words of a label, a request or an identifier, made comparable."""
    parts = re.findall(
        r"[α-ω](?=[a-z])|[^\W\d_]+|\d+(?:\.\d+)?", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    )
    return [words()["synonyms"].get(part, part) for part in parts]
