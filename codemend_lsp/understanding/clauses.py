"""From the model's tag for each word to wishes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import is_command
from codemend_lsp.understanding.wish import Wish, overlaps

Tagged = Sequence[tuple[Tag, Span]]

_QUOTED = re.compile(r"""(?<!\w)(?:"[^\n]+?"|'[^\n]+?'|“.+?[”"]|‘.+?’|`.+?`)(?!\w)""")
_SENTENCE_END = re.compile(r"(?<=[\w)\"'”][.;])\s+(?=[A-Z])")
_MAY_JOIN = re.compile(
    r",? (?:and|with|but) |[,;] |,? (?=(?:using|showing|titled|without|where|normali[sz]ed)\b)"
)
_REFERS_BACK = re.compile(r"\b(it|that|this|them|those)\b")
_PAIRED = re.compile(r"\b(both|between)\b(?!.* and )[^,]*$", re.IGNORECASE)  # its "and" is to come
_INSIDE_TEXT = re.compile(r"[ (-]*(?:(?!(?:and|or|as|for|on|is|to|[xy])\b)[\w'-]+ ){0,2}\(?")
_NO_TEXT = ("", "and", "or", "to", "which")
_KEYWORD_NAME = re.compile(r"(?<=\()[a-z_]+=")
_NAMING = re.compile(r"\b(?:label|title|heading|called|named|titled)(?: it)?:? ([A-Z][a-z].*)$")
_QUESTION = re.compile(r"(?:Wh\w+|How|Is|Are|Does|Do|Did|Can|Will|Should) ")
_ILLUSTRATES = re.compile(r"[\s,(]*(e\.g\.|i\.e\.|such as |for example|rather than )")
_KEEPING = re.compile(r",? (?:but (?:keep|leave)|while (?:keeping|leaving)) ")
_SHORTEST_SENTENCE = 3  # words; "Fig. A" and "vs. Time" end no sentence


def sentences(request: str) -> list[str]:
    """Lines and sentences, which the model reads one at a time."""
    found = []
    for line in request.splitlines():
        quoted, start = _quoted(line), 0
        for end in _SENTENCE_END.finditer(line):
            sides = line[start : end.start()], line[end.end() :]
            long = all(len(side.split()) >= _SHORTEST_SENTENCE for side in sides)
            is_apart = is_command(sides[0]) or not _REFERS_BACK.search(sides[1])
            if long and is_apart and not overlaps(Span(*end.span()), quoted):
                found.append(sides[0])
                start = end.end()
        found.append(line[start:])
    return [sentence.strip() for sentence in found if re.search(r"\w", sentence)]


def clauses(sentence: str, words: Tagged) -> list[str]:
    """The wishes that a sentence joins."""
    quoted, found, start = _quoted(sentence), [], 0
    for tag, span in words:
        if tag == Tag.JOIN and not overlaps(span, quoted) and _can_part(sentence, span):
            found.append(sentence[start : span.start])
            start = span.end
    found.append(sentence[start:])
    return [clause.strip(" ,;") for clause in found if re.search(r"\w", clause)] or [sentence]


def wish_of(clause: str, words: Tagged) -> Wish:
    quoted = _quoted(clause)
    kept = _KEEPING.search(clause)
    if kept and not overlaps(Span(*kept.span()), quoted):  # what stays states no new value
        clause = clause[: kept.start()]
        words, quoted = [word for word in words if word[1].end <= len(clause)], _quoted(clause)
    parts = [(_quoted_tag(span, words), span) for span in quoted]
    loose = [(Tag.PLAIN if overlaps(span, quoted) else tag, span) for tag, span in words]
    for tag, run in groupby(loose, key=lambda word: word[0]):
        if tag not in (Tag.PLAIN, Tag.JOIN):
            spans = [span for _, span in run]
            span = Span(spans[0].start, spans[-1].end)
            if not quoted or clause[span.start : span.end].strip("[](), "):
                parts.append((tag, _whole_words(clause, span)))
    texts = [span for tag, span in parts if tag == Tag.TEXT and span not in quoted]
    parts = [part for part in parts if part[1] not in texts]
    others = [span for _, span in parts]
    texts = _joined_texts(clause, texts, others) or _unmarked_text(clause, others)
    for span in texts:
        is_filler = clause[span.start : span.end].lower().strip(" ,()") in _NO_TEXT
        if not (is_filler or _KEYWORD_NAME.match(clause, span.start)):
            whole = _whole_text(clause, span, [*others, *(text for text in texts if text != span)])
            parts.append((Tag.TEXT, whole))
    return Wish(clause, tuple(sorted(dict.fromkeys(parts), key=lambda part: part[1])))


def possible_cuts(wish: Wish) -> list[tuple[str, str]]:
    """A few places where a second wish may start, after any data that the first one names."""
    start = max((span.end for span in wish.spans(Tag.X, Tag.Y, Tag.GROUP)), default=0)
    marked, text = [span for _, span in wish.parts], wish.text
    cuts = [
        (text[: cut.start()], text[cut.end() :])
        for cut in _MAY_JOIN.finditer(wish.plain, start)
        if not overlaps(Span(*cut.span()), marked) and _can_part(text, Span(*cut.span()))
    ]
    cuts = cuts[:3] + [(text[:start], text[start:])] * (text[start:].count(" ") > 2)
    return [(head, tail) for head, tail in cuts if " " in head.strip() and tail.strip()]


def _joined_texts(clause: str, texts: Sequence[Span], others: Sequence[Span]) -> list[Span]:
    """A word or two that the model left out of a text's middle belong to it."""
    joined: list[Span] = []
    for span in texts:
        gap = Span(joined[-1].end, span.start) if joined else None
        if gap and _INSIDE_TEXT.fullmatch(clause, *gap) and not overlaps(gap, others):
            span = _whole_words(clause, Span(joined.pop().start, span.end))
        joined.append(span)
    return joined


def _unmarked_text(clause: str, others: Sequence[Span]) -> list[Span]:
    found = _NAMING.search(clause)
    return [Span(*found.span(1))] if found and not overlaps(Span(*found.span(1)), others) else []


def _whole_text(clause: str, span: Span, others: Sequence[Span]) -> Span:
    """Unquoted text begins at a capital or after a colon, and does not end in "of" or "and"."""
    start = max((other.end for other in others if other.end <= span.start), default=0)
    end = min((other.start for other in others if other.start >= span.end), default=len(clause))
    head = re.search(r"(?<=: )(\w+ ){1,2}$|(?<= )([A-Z]\w+ )+$", clause[start : span.start])
    place = re.search(r" (along|on|up|at|to|for|in|under)$", clause[span.start : span.end])
    if place and clause.startswith(" the ", span.end):
        return Span(span.start, span.start + place.start())
    is_cut = re.search(r"(\b(of|and|per|by|in|vs|the|for)|,)$", clause[span.start : span.end])
    is_question = _QUESTION.match(clause, span.start)
    more = r" \w+" if is_cut else r"\?$" if is_question else r"( [A-Z]\w+)+"
    tail = re.match(more, clause[span.end : end])
    return Span(
        start + head.start() if head else span.start, span.end + (tail.end() if tail else 0)
    )


def _quoted(text: str) -> list[Span]:
    return [Span(*found.span()) for found in _QUOTED.finditer(text)]


def _can_part(text: str, join: Span) -> bool:
    before, after = text[: join.start], text[join.end :]
    is_paired = "and" in text[join.start : join.end] and _PAIRED.search(before)
    is_bracketed = sum(map(before.count, "([")) > sum(map(before.count, ")]"))
    if _ILLUSTRATES.match(after):
        return False
    return not is_bracketed and not (is_paired and not is_command(after))


def _quoted_tag(quote: Span, words: Tagged) -> Tag:
    votes = Counter(tag for tag, span in words if overlaps(span, [quote]))
    del votes[Tag.PLAIN], votes[Tag.JOIN]
    return votes.most_common(1)[0][0] if votes else Tag.TEXT


def _whole_words(text: str, span: Span) -> Span:
    """The tokeniser cuts at `_` and at brackets, where a name or a label goes on."""
    start, end = span
    while start and (text[start - 1].isalnum() or text[start - 1] == "_"):
        start -= 1
    while end < len(text) and (text[end].isalnum() or text[end] == "_"):
        end += 1
    for opening, closing in ("()", "[]"):
        if text.count(opening, start, end) > text.count(closing, start, end):
            end = text.find(closing, end) + 1 or end
    return Span(start, end)
