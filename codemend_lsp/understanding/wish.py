"""One wish of a request, with the role of each of its parts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span

QUOTES = "\"'`“”‘’"
_PLAIN_MARKS = str.maketrans('“”‘’"`−–—×', "''''''---x")


class Stated(NamedTuple):
    """A value found in a wish."""

    source: str
    span: Span
    parts: Mapping[str, str] = {}  # `low` of a range, `x` of a point
    factor: float | None = None  # of the present value: "twice", "20% bigger"
    step: bool = False  # "by 2": to be added to the present value
    also: Mapping[str, str] = {}  # keywords that must go with it


@dataclass(frozen=True, eq=False)
class Wish:
    text: str
    parts: tuple[tuple[Tag, Span], ...] = ()
    found: dict[Any, list[Stated]] = field(default_factory=dict)  # each type is read once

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

    def marked(self, span: Span, tag: Tag) -> Wish:
        parts = [part for part in self.parts if not overlaps(part[1], [span])]
        return Wish(self.text, tuple(sorted([*parts, (tag, span)], key=lambda part: part[1])))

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
        lower = "".join(letter.lower()[0] for letter in self.text)
        return lower.translate(_PLAIN_MARKS)

    @cached_property
    def open(self) -> str:
        """`plain`, with blanks for what is text to show, a target or data."""
        return self.without(tag for tag in Tag if tag != Tag.VALUE)

    def without(self, tags: Iterable[Tag]) -> str:
        text = self.plain
        for start, end in self.spans(*tags):
            text = text[:start] + " " * (end - start) + text[end:]
        return text

    def is_value(self, span: Span) -> bool:
        return overlaps(span, self.spans(Tag.VALUE))


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span.start < other.end and other.start < span.end for other in others)
