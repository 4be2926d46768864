"""A request as the encoder's input. Training calls this too, so that both tokenise alike."""

from __future__ import annotations

from dataclasses import dataclass

from tokenizers import Tokenizer

from codemend_lsp.script.facts import Span

MOST_TOKENS = 128
_PLAIN_MARKS = str.maketrans("“”‘’`−–—", "\"\"'''---")


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: list[int]
    capitals: list[int]  # the encoder's vocabulary has no case, which often marks a title
    words: dict[int, Span]  # by the index of each word's first token


def tokenise(tokenizer: Tokenizer, text: str) -> Tokens:
    encoding = tokenizer.encode(text.translate(_PLAIN_MARKS))
    has_case = not text.isupper()
    capitals: list[int] = []
    words: dict[int, Span] = {}
    first, previous = 0, None
    for index, (word, (start, end)) in enumerate(
        zip(encoding.word_ids, encoding.offsets, strict=True)
    ):
        if word is not None and word != previous:
            first, words[index] = index, Span(start, end)
        elif word is not None:
            words[first] = Span(words[first].start, end)
        capitals.append(int(word is not None and has_case and text[words[first].start].isupper()))
        previous = word
    return Tokens(encoding.ids, capitals, words)
