"""One wish of a request, with the role of each of its parts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, NamedTuple, Protocol, TypeVar

from codemend_lsp.facts.figures import Variable
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.ranking.parts import Part, quoted
from codemend_lsp.syntax.basics import Span

QUOTES = "\"'`“”‘’"
_DECIMALS = re.compile(r"\d\.\d+|(?<=\d)\.\d+")
_PLAIN_MARKS = str.maketrans('“”‘’"`−–—×', "''''''---x")
_HYPHENATED = re.compile(r"\w+(?:-\w+)+")
_AMID = re.compile(r" (?:(?:for|of|in|at|on|by|from|the|vs\.?) )*(?:[A-Z]\w* )+")
_LISTING = re.compile(r"'?(, ?(and )?| and )'?")


class _Spanned(Protocol):
    @property
    def span(self) -> Span: ...


_Item = TypeVar("_Item", bound=_Spanned)


class Stated(NamedTuple):
    """A value found in a wish."""

    source: str
    span: Span
    parts: Mapping[str, str] = {}  # `low` of a range, `x` of a point
    factor: float | None = None  # of the present value: "twice", "20% bigger"
    step: bool = False  # "by 2": to be added to the present value
    also: Mapping[str, str] = {}  # keywords that must go with it
    variable: Variable | None = None  # of the script, that it reads


@dataclass(frozen=True, eq=False)
class Wish:
    text: str
    parts: tuple[tuple[Tag, Span], ...] = ()
    names: frozenset[str] = frozenset()  # its words, in lower case, that the script has too
    looks: bool = False  # no series has the look that it names, which is taken as a value
    found: dict[Any, list[Stated]] = field(default_factory=dict)  # each type is read once

    def __add__(self, other: Wish) -> Wish:
        shift = len(self.text) + 2
        moved = ((tag, Span(span.start + shift, span.end + shift)) for tag, span in other.parts)
        return Wish(f"{self.text}, {other.text}", (*self.parts, *moved), self.names)

    def spans(self, *tags: Tag) -> list[Span]:
        return [span for tag, span in self.parts if tag in tags]

    def said(self, span: Span) -> str:
        """Without the quotes around it."""
        said = self.text[span.start : span.end]
        return said[1:-1] if len(said) > 1 and said[0] in QUOTES and said[-1] in QUOTES else said

    def retagged(self, spans: Iterable[Span], tag: Tag) -> Wish:
        changed = set(spans)
        parts = tuple((tag if span in changed else old, span) for old, span in self.parts)
        return replace(self, parts=parts, found={})

    @cached_property
    def as_text(self) -> Wish:
        """With whatever is quoted taken as text to show."""
        unnamed = self.spans(Tag.VALUE, Tag.X, Tag.Y, Tag.GROUP)
        return self.retagged(
            (span for span in unnamed if self.text[span.start] in QUOTES), Tag.TEXT
        )

    @cached_property
    def plain(self) -> str:
        """In lower case and plain punctuation, at the same offsets."""
        return lowered(self.text).translate(_PLAIN_MARKS)

    @cached_property
    def open(self) -> str:
        """`plain`, with blanks for what is text to show, a target or data."""
        return self.without(tag for tag in Tag if tag != Tag.VALUE)

    def without(self, tags: Iterable[Tag]) -> str:
        return blanked(self.plain, self.spans(*tags))

    def with_neighbours(self, found: list[_Item], every: Sequence[_Item]) -> list[_Item]:
        """With the rest of the list that they stand in: the model may mark only a part of one."""

        def is_next(first: _Item, second: _Item) -> bool:
            between = self.plain[first.span.end : second.span.start]
            return first.span.end < second.span.start and bool(_LISTING.fullmatch(between))

        for one in every:
            found = [*found, one] if is_next(found[-1], one) else found
        for one in reversed(every):
            found = [one, *found] if is_next(one, found[0]) else found
        return found

    def is_value(self, span: Span) -> bool:
        return overlaps(span, self.spans(Tag.VALUE))


def lowered(text: str) -> str:
    """At the same offsets, though a few capitals are two letters in lower case."""
    return "".join(letter.lower()[0] for letter in text)


def blanked(text: str, spans: Iterable[Span], blank: str = " ") -> str:
    for start, end in spans:
        text = text[:start] + blank * (end - start) + text[end:]
    return text


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span.start < other.end and other.start < span.end for other in others)


def wish_of(part: Part, names: frozenset[str] = frozenset()) -> Wish:
    text, quotes = part.text, quoted(part.text)
    parts = [(_quoted_tag(span, part), span) for span in quotes]
    loose = [(Tag.PLAIN if overlaps(span, quotes) else tag, span) for tag, span in part.words]
    for tag, run in groupby(_with_whole_texts(text, loose), key=lambda word: word[0]):
        spans = [span for _, span in run]
        span = Span(spans[0].start, spans[-1].end)
        is_punctuation = not text[span.start : span.end].strip("[](),:. ")
        is_between = quotes and quotes[0].end <= span.start < quotes[-1].start and tag == Tag.TEXT
        if tag not in (Tag.PLAIN, Tag.JOIN) and not (is_punctuation or is_between):
            parts.append((tag, _whole_words(text, span)))
    firsts = {span: tag for tag, span in reversed(parts)}  # pieces of one name may disagree
    return Wish(text, tuple((firsts[span], span) for span in sorted(firsts)), names)


def _with_whole_texts(text: str, words: list[tuple[Tag, Span]]) -> list[tuple[Tag, Span]]:
    """A piece of a text may be marked as a name: the "IL" of "IL-6", or a "Red" amid it."""
    own = [span for tag, span in words if tag == Tag.TEXT]
    if not own:
        return words
    joined = (Span(*found.span()) for found in _HYPHENATED.finditer(text))
    whole = [span for span in joined if overlaps(span, own)]
    names = [span for tag, span in words if tag == Tag.SERIES]
    if names and own[0] < names[0]:
        gaps = (Span(first.end, second.start) for first, second in pairwise(own))
        whole += [gap for gap in gaps if _AMID.fullmatch(text, *gap) and overlaps(gap, names)]
    return [(Tag.TEXT if overlaps(span, whole) else tag, span) for tag, span in words]


def _quoted_tag(quote: Span, part: Part) -> Tag:
    votes = Counter(tag for tag, span in part.words if overlaps(span, [quote]))
    del votes[Tag.PLAIN], votes[Tag.JOIN]
    return votes.most_common(1)[0][0] if votes else Tag.TEXT


def _whole_words(text: str, span: Span) -> Span:
    """The tokeniser cuts at `_` and at brackets, where a name or a label goes on."""
    start, end = span
    while start and (text[start - 1].isalnum() or text[start - 1] == "_"):
        start -= 1
    while end < len(text) and (text[end].isalnum() or text[end] == "_"):
        end += 1
    if decimals := _DECIMALS.match(text, end - 1):
        end = decimals.end()
    for opening, closing in ("()", "[]"):
        if text.count(opening, start, end) > text.count(closing, start, end):
            end = text.find(closing, end) + 1 or end
    return Span(start, end)
