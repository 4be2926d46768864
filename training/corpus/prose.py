"""Sentences from docstrings and comments: for word vectors, and as requests that fit nothing."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator

from training.corpus.snippets import DOCSTRING, PLOTTING
from training.corpus.sources import File

WORD_BUDGET = 1_500_000
UNRELATED_COMMENTS = 3_000

_COMMENT_BLOCK = re.compile(r"(?:^[ \t]*#.*\n)+", re.MULTILINE)
_NOT_PROSE = re.compile(r"^\s*(?:>>>|\.\.|[-=~%#]{2,}|\S+(?:, \S+)* : ).*$", re.MULTILINE)
_MARKUP = re.compile(r":[\w:]+:|[`*~]")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])|\n\s*\n")
_WORD = re.compile(r"(?<!\S)[A-Za-z][a-z'-]*[.,:;]?(?!\S)")
_PLOTTING_WORD = re.compile(
    r"plot|figure|colou?r|label|legend|ax[ie]s|tick|title|grid|line|marker|font|draw|image|hist"
    r"|scale|\bbars?\b|limit|size|width|rotat|point|text|\blog",
    re.IGNORECASE,
)


class Prose:
    def __init__(self) -> None:
        self._near_plots: dict[str, None] = {}
        self._elsewhere: dict[str, None] = {}
        self._unrelated: dict[str, None] = {}

    def add(self, file: File) -> None:
        if not file.path.endswith(".py"):
            return
        blocks = _COMMENT_BLOCK.findall(file.text)
        comments = [s for block in blocks for s in sentences(re.sub(r"(?m)^\s*#+", "", block))]
        documented = [s for text in DOCSTRING.findall(file.text) for s in sentences(text)]
        if PLOTTING.search(file.text):
            self._near_plots |= dict.fromkeys(comments + documented)
        else:
            self._elsewhere |= dict.fromkeys(comments + documented)
            short = (comment for comment in comments if len(comment.split()) <= 12)
            self._unrelated |= dict.fromkeys(c for c in short if not _PLOTTING_WORD.search(c))

    def sentences(self) -> Iterator[str]:
        """Up to the budget of words, those of files that plot first."""
        words = 0
        for sentence in self._near_plots | dict.fromkeys(_shuffled(self._elsewhere)):
            words += len(sentence.split())
            if words > WORD_BUDGET:
                return
            yield sentence

    def unrelated(self) -> list[str]:
        return _shuffled(self._unrelated)[:UNRELATED_COMMENTS]


def sentences(text: str) -> Iterator[str]:
    """Those of three words or more that are mostly words, not code."""
    for piece in _SENTENCE_END.split(_MARKUP.sub("", _NOT_PROSE.sub("", text))):
        tokens = piece.split()
        if 3 <= len(tokens) <= 80 and len(_WORD.findall(piece)) >= 0.75 * len(tokens):
            yield " ".join(tokens)


def _shuffled(items: dict[str, None]) -> list[str]:
    return random.Random(0).sample(list(items), len(items))
