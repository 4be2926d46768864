"""The encoder's outputs for one reading of a request, as the request's parts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from codemend_lsp.ranking.encoder import Outputs
from codemend_lsp.ranking.labels import Reference, Stance, Tag
from codemend_lsp.ranking.tokens import WORD, Tokens
from codemend_lsp.syntax.basics import Span

_QUOTED = re.compile(r"""(?<!\w)(?:"[^\n]+?"|'[^\n]+?'|“.+?[”"]|‘.+?’|`.+?`)(?!\w)""")
_LEAN, _NO_SEAM = 2.0, -7.0  # as logarithms of the odds that a part starts
CLEAR = 6.0
_LEAST_MANNER = 0.002
_FEWEST_CUTS = 3  # between words: fewer seldom hold two wishes
_TEXT_GAP, _TEXT_MARGIN = 3, 4.0  # so few words amid a text belong to it, unless far from it


class Rift(NamedTuple):
    """Where the vectors of a part's words differ most. Their mean says only what most do."""

    text: str  # of the part, before it was joined or cut
    likeness: float  # the cosine of the two sides
    sides: Callable[[], tuple[Part, Part]]


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """A wish, a complaint, something to keep, a question, or background."""

    text: str
    vector: np.ndarray
    manners: Mapping[str, float]  # the likely ones, best first
    stances: Mapping[Stance, float]
    reference: Reference
    words: tuple[tuple[Tag, Span], ...]
    seam: Span | None = None  # the word that is likeliest to join a second part
    is_seamless: bool = True  # even that one is very unlikely to
    clarity: float = CLEAR  # the least margin, in log odds, of a word's role or of a cut
    gathering: float = 0  # the chance that it is about every target named so far
    rift: Rift | None = None


def quoted(text: str) -> list[Span]:
    return [Span(*found.span()) for found in _QUOTED.finditer(text)]


def last_break(text: str, tokens: Tokens) -> int:
    """Where a text that is too long for one reading is cut: after a line, a sentence or a word."""
    end = max(tokens.words.values()).start
    breaks = (text.rfind(mark, end // 3, end) for mark in ("\n", ". ", " "))
    return next((at + 1 for at in breaks if at > 0), end or len(text) // 2)


def parts_of(text: str, tokens: Tokens, read: Outputs, manners: Sequence[str]) -> Iterator[Part]:
    firsts, spans = list(tokens.words), list(tokens.words.values())
    if not firsts:
        yield _part("", (), list(range(len(tokens.ids))), read, manners)
        return
    quotes = quoted(text)
    is_quoted = [any(q.start <= span.start < q.end for q in quotes) for span in spans]
    scores, starts = read.tags[firsts], read.starts[firsts].tolist()
    tags = _tags(scores, is_quoted)
    joins = {w for w, tag in enumerate(tags) if tag == Tag.JOIN and not is_quoted[w]}
    joins -= {w for w in joins if _is_inner(text, spans[w]) and text[spans[w].start].isalnum()}
    odds = {
        word: starts[word] + _lean(text, spans[word - 1], word - 1 in joins)
        for word in range(1, len(firsts))
        if not (
            word in joins or _is_inner(text, spans[word]) or all(is_quoted[word - 1 : word + 1])
        )
    }
    ordered = np.sort(scores)
    joining = (scores[:, int(Tag.JOIN)] - ordered[:, -1]).tolist()
    margins = (ordered[:, -1] - ordered[:, -2]).tolist()
    ends = [*firsts[1:], len(tokens.ids) - 1]
    for words in _split(len(firsts), odds, joins):
        own = [word for word in words if word not in joins] or words
        start = spans[own[0]].start
        tagged = tuple((tags[w], Span(spans[w].start - start, spans[w].end - start)) for w in own)
        rows = [row for word in own for row in range(firsts[word], ends[word])]
        part = _part(text[start : spans[own[-1]].end], tagged, rows, read, manners)
        doubts = [*(margins[w] for w in own), *(abs(odds[w]) for w in own if w in odds), CLEAR]
        rift = _rift(part, [firsts[word] for word in own], rows, read, manners)
        part = replace(part, clarity=float(min(doubts)), rift=rift)
        seam = max(own[1:-1], key=joining.__getitem__, default=0)
        if seam + 1 in odds and seam:
            part = replace(
                part, seam=tagged[own.index(seam)][1], is_seamless=joining[seam] < _NO_SEAM
            )
        yield part


def _rift(
    part: Part, firsts: Sequence[int], rows: list[int], read: Outputs, manners: Sequence[str]
) -> Rift | None:
    cuts = [w for w, (_, span) in enumerate(part.words) if w and part.text[span.start - 1] == " "]
    cuts = [word for word in cuts if WORD.search(part.text, part.words[word][1].start)]
    if len(cuts) < _FEWEST_CUTS:
        return None
    sums, counts = read.meanings[rows].cumsum(0), [rows.index(firsts[word]) for word in cuts]
    heads, shares = sums[[count - 1 for count in counts]], np.array(counts, np.float32) / len(rows)
    gaps = heads - np.outer(shares, sums[-1])
    best = int(((gaps * gaps).sum(1) / (shares - shares * shares)).argmax())
    head, tail, word, count = heads[best], sums[-1] - heads[best], cuts[best], counts[best]

    def sides() -> tuple[Part, Part]:
        at = part.words[word][1].start
        moved = tuple((tag, Span(own.start - at, own.end - at)) for tag, own in part.words[word:])
        first = _part(part.text[:at].rstrip(), part.words[:word], rows[:count], read, manners)
        return first, _part(part.text[at:], moved, rows[count:], read, manners)

    return Rift(part.text, float(head @ tail / np.sqrt((head @ head) * (tail @ tail))), sides)


def _is_inner(text: str, word: Span) -> bool:
    """The tokeniser also cuts inside `0.5` and `net_income`."""
    return word.start > 0 and text[word.start - 1] not in " \t\r\n,;(/"


def _lean(text: str, before: Span, is_join: bool) -> float:
    """A part is likelier to start after a join or a line end, and less so amid words."""
    if is_join or "\n" in text[before.start : before.end + 1]:
        return _LEAN
    return -_LEAN / 2 * text[before.end - 1].isalnum()


def _split(count: int, odds: Mapping[int, float], joins: Set[int]) -> list[list[int]]:
    """The words of each part. One word alone is a part only if the model is sure of that."""
    found: list[list[int]] = []
    for first, end in pairwise([0, *(word for word, own in odds.items() if own > 0), count]):
        size = sum(word not in joins for word in range(first, end))
        is_empty = found and set(found[-1]) <= joins
        if found and (is_empty or not size or (size == 1 and odds[first] < 2 * _LEAN)):
            found[-1] += range(first, end)
        else:
            found.append(list(range(first, end)))
    return found


def _tags(scores: np.ndarray, is_quoted: Sequence[bool]) -> list[Tag]:
    best = scores.argmax(1).tolist()
    texts = [word for word, tag in enumerate(best) if tag == Tag.TEXT and not is_quoted[word]]
    for before, after in pairwise(texts):
        gap = scores[before + 1 : after]
        if 0 < len(gap) <= _TEXT_GAP and (gap.max(1) - gap[:, Tag.TEXT]).max() < _TEXT_MARGIN:
            best[before:after] = [Tag.TEXT] * (after - before)
    for word in range(1, len(best)):
        goes_on = best[word - 1] == Tag.TEXT and best[word] == Tag.PLAIN and not is_quoted[word - 1]
        if goes_on and scores[word, Tag.PLAIN] - scores[word, Tag.TEXT] < _TEXT_MARGIN / 2:
            best[word] = Tag.TEXT
    return [Tag(tag) for tag in best]


def _part(
    text: str,
    words: tuple[tuple[Tag, Span], ...],
    rows: list[int],
    read: Outputs,
    names: Sequence[str],
) -> Part:
    shares = np.full(len(rows), 1 / len(rows), np.float32)
    vector, manners, stances, references = (shares @ output[rows] for output in read[:4])
    manners = _softmax(manners)
    likely = sorted((manners > _LEAST_MANNER).nonzero()[0].tolist(), key=lambda i: -manners[i])
    return Part(
        text,
        vector / np.sqrt(vector @ vector),
        {names[index]: float(manners[index]) for index in likely},
        dict(zip(Stance, _softmax(stances).tolist(), strict=True)),
        Reference(int(references.argmax())),
        words,
        gathering=float(_softmax(references)[Reference.NAMED]),
    )


def _softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()
