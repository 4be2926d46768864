"""A request as the encoder's input. Training calls this too, so that both tokenise alike."""

from __future__ import annotations

import re
from collections.abc import Set
from dataclasses import dataclass

from tokenizers import Tokenizer

from codemend_lsp.syntax.basics import Span

MOST_TOKENS = 128
HINTS = 4
WORD = re.compile(r"\w+")
_PLAIN_MARKS = str.maketrans("“”‘’`−–—\n", "\"\"'''---¶")


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: list[int]
    # 1 for a capital, which the vocabulary lacks and which often marks a title, plus 2 for a name
    # of the script's, which may look like any English word.
    hints: list[int]
    words: dict[int, Span]  # by the index of each word's first token
    cut: bool = False  # the text goes on beyond `MOST_TOKENS`


def tokenise(tokenizer: Tokenizer, text: str, names: Set[str] = frozenset()) -> Tokens:
    encoding = tokenizer.encode(text.translate(_PLAIN_MARKS))
    has_case = not text.isupper()
    named = [word.span() for word in WORD.finditer(text) if word[0].lower() in names]
    hints: list[int] = []
    words: dict[int, Span] = {}
    first, previous = 0, None
    for index, (word, (start, end)) in enumerate(
        zip(encoding.word_ids, encoding.offsets, strict=True)
    ):
        if word is not None and word != previous:
            first, words[index] = index, Span(start, end)
        elif word is not None:
            words[first] = Span(words[first].start, end)
        is_capital = word is not None and has_case and text[words[first].start].isupper()
        hints.append(is_capital + 2 * any(low <= start < end <= high for low, high in named))
        previous = word
    return Tokens(encoding.ids, hints, words, bool(encoding.overflowing))
