"""A new text that is stated by an old one: some words put for others, added or taken out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from codemend_lsp.facts.wordings import Wording
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.ranking.parts import quoted
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.wish import QUOTES, Wish, blanked, overlaps

_NAME = r"(?:label|title|name|caption|text)s?"
_SORTS = {
    r"(?:legend|key)(?:'s)? (?:title|heading)": ("heading",),
    r"colou?r ?bar(?: label| title)?": ("colorbar",),
    rf"(?:[xy][- ]?)?(?:axis )?ticks?(?: ?{_NAME})?": ("tick",),
    rf"(?:x[- ]?|horizontal |bottom )(?:axis )?{_NAME}": ("xlabel",),
    rf"(?:y[- ]?|vertical )(?:axis )?{_NAME}": ("ylabel",),
    r"(?:x[- ]?|horizontal )axis": ("xlabel", "tick"),
    r"(?:y[- ]?|vertical )axis": ("ylabel", "tick"),
    rf"ax[ie]s {_NAME}": ("xlabel", "ylabel", "zlabel"),
    rf"(?:legend|key)(?: entry| entries| {_NAME})?": ("entry", "heading"),
    r"(?:main|overall|figure|super) (?:title|heading)|suptitle": ("suptitle", "title"),
    r"(?:every|each) (?:title|heading)|titles|headings": ("title",),
    r"title|heading|headline": ("title", "suptitle"),
    r"(?:note|annotation|callout|footnote)s?": ("note",),
    r"labels?": ("xlabel", "ylabel", "zlabel", "entry", "tick", "colorbar", "note"),
}
_NOUN = re.compile(rf"\b(?:{'|'.join(f'({noun})' for noun in _SORTS)})\b")
_EVERYWHERE = r"everywhere|throughout|wherever\b.*|in all (?:the )?texts?"
_TAIL = re.compile(
    rf",? (?:(?:in|on|of) (?:(?!in |on |of )\S+ ){{0,4}}?{_NOUN.pattern}|{_EVERYWHERE}"
    r"|(?:please|instead|too|as well)\W*$)"
)
_LEAD = re.compile(r"(?:the |a )?(?:words?|typo|spelling(?: of)?|text|units?|phrase|year):? ")
_CHANGES = re.compile(
    r"\b(?:change|replace|rename|relabel|reword|correct|fix|swap|switch|turn|update|(from)) "
)
_INTO = re.compile(r" (?:to|with|by|as|into|for)(?: say| read)? ")
_BECOMES = re.compile(
    r" ?(?:-+>|=>|→) ?|,? (?:(?:it|that|but|which) )?(?:should|must|ought to|needs to|has to) "
    r"(?:be|say|read|become) "
)
_STARTS = re.compile(r"^|[,:;] |\b(?:says|reads) ")
_PREFERS = re.compile(
    r"\b(?:say|read|be|have|write|use|put|it's) (.+?),? (?:instead of|in place of|rather than|not) "
)
_REMOVES = re.compile(
    r"\b(?:remove|drop|delete|erase|cut|strip|lose|take(?: out| off)?|get rid of) "
    r"(.+(?= from )|.+?)(?: (from|in|out of|off|under|below|above|beside|at|on) .+)?$"
)
_ADDS = r"\b(?:add|append|prepend|put|write|stick|insert|include|tack|attach) "
_AFTER = r"after|behind|(?:to|at|on) the end(?: of)?"
_BEFORE = r"before|in front(?: of)?|(?:to|at) the (?:start|beginning|front)(?: of)?"
_ADDITIONS = (
    re.compile(rf"{_ADDS}(?P<new>.+?) (?:{_AFTER}|(?P<before>{_BEFORE}))\b"),
    re.compile(
        r"\b(?:(?P<before>prefix|start|begin)|end|suffix|finish)s? (?:.*? )??with (?P<new>.+)"
    ),
    re.compile(r"\b(?:add|append|(?P<before>prepend)|tack) (?P<new>.+) (?P<loose>to|onto) "),
    re.compile(
        r"\b(?:add|include|insert|mention|put(?= \S*[\d(])) (?P<new>.+) (?P<loose>in|into)"
        r"(?P<before>) (?=the (?:\S+ ){0,2}(?:title|heading|label)$)"
    ),
    re.compile(r"\b(?:add|append|(?P<before>prepend)) (?P<new>.+)(?P<loose>)"),
)
_NEW_LINE = re.compile(r"\b(?:second|new|another|next|extra|own|a) (?:line|row)\b")
_DESCRIBED = {
    "units?|(?:part in )?(?:brackets|parentheses)": r"[(\[][^()\[\]]*[)\]]$",
    "year": r"\b(?:19|20)\d\d\b",
}
_MISSPELT = 0.74  # the least likeness of a word to its right spelling


class Revision(NamedTuple):
    old: str  # the words that go, or beside which the new ones go; empty for the whole text
    new: str
    side: Literal["", "before", "after", "below"] = ""
    sorts: tuple[str, ...] = ()  # of the texts that the wish names
    is_everywhere: bool = False

    @property
    def mends_spelling(self) -> bool:
        return not self.side and self.old[3:] != "" and _likeness(self.old, self.new) > _MISSPELT


def occurrences(words: str, text: str) -> list[re.Match[str]]:
    before, after = r"(?<![^\W_])" * words[:1].isalnum(), r"(?![^\W_])" * words[-1:].isalnum()
    pattern = before + re.escape(words) + after
    return list(re.finditer(pattern, text, re.IGNORECASE)) if words else []


def sorts_named(text: str) -> tuple[str, ...]:
    found = _NOUN.search(text)
    return list(_SORTS.values())[found.lastindex - 1] if found and found.lastindex else ()


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()


class Revisions:
    """The readings of one wish. Those that quote a text which is not there come last."""

    def __init__(self, wish: Wish, shown: Sequence[Wording]) -> None:
        self._wish, self._shown = wish, shown
        # What is quoted is never an instruction.
        self._plain = blanked(wish.plain, quoted(wish.text), "'").rstrip(".?! ")
        self._texts = wish.spans(Tag.TEXT)

    def replacements(self) -> list[Revision]:
        found = [self._revision(old, new) for old, new in self._pairs() if new.start < new.end]
        found = [one for one in found if one.old and one.new]
        return sorted(found, key=lambda one: -len(one.old) * self.is_shown(one))

    def of_marked_texts(self) -> Iterator[Revision]:
        """Two, of which the figure shows one; or one, which it shows misspelt."""
        if len(self._texts) == 2:
            pairs = (self._revision(*pair) for pair in (self._texts, self._texts[::-1]))
            yield from sorted(filter(self.is_shown, pairs), key=lambda one: -len(one.old))
        for span in self._texts[-1:]:
            right = self._revision(None, span)
            spelt = {word for one in self._shown for word in re.findall(r"\w+", one.text)}
            near = (right._replace(old=w) for w in sorted(spelt) if w.lower() != right.new.lower())
            yield from (one for one in near if one.mends_spelling)

    def removal(self) -> Revision | None:
        found = _REMOVES.search(self._plain)
        if not found:
            return None
        old = self._trimmed(Span(*found.span(1)))
        is_words = old.start > found.start(1) or self._wish.text[old.start] in QUOTES
        revision = self._revision(old, None)
        is_placed = found[2] in ("from", "in", "out of", "off") and revision.sorts
        # "Remove Control from the legend" is about its whole entry.
        is_entry = re.search(r"\b(?:legend|key|ticks?|axis)$", self._plain) and not is_words
        is_a_text = sorts_named(self._plain[slice(*old)]) and not is_words
        if is_entry or is_a_text or not (is_words or is_placed):
            return None
        whole = {one.sort for one in self._shown if one.text.lower() == revision.old.lower()}
        is_emptied = whole and whole <= {"xlabel", "ylabel"}  # other texts go with their calls
        return revision if is_emptied or not whole else None

    def addition(self) -> Revision | None:
        for pattern in _ADDITIONS:
            if not (found := pattern.search(self._plain)) or self._is_in_a_text(found):
                continue
            new = self._trimmed(Span(*found.span("new")))
            new = self._as_marked(new) if pattern is _ADDITIONS[-1] else new
            said, is_loose = self._wish.text[slice(*new)], "loose" in found.groupdict()
            is_marked = any(start <= new.start < end for start, end in self._texts)
            if not said or (not is_marked and (said[0].islower() or sorts_named(said.lower()))):
                continue
            rest = self._plain[new.end :]
            revision = self._revision(None, new)
            revision = revision._replace(old=self._anchor(found.end() if rest else new.end, new))
            is_clear = revision.old or len(revision.sorts) < 2 or "title" in revision.sorts
            if is_loose and not (is_clear or said[0] in "(["):
                continue  # "add Target to the legend" is a new entry
            if pattern is _ADDITIONS[-1] and (
                said[0].islower() or (rest and not _TAIL.match(rest))
            ):
                continue
            return revision._replace(side="before" if found["before"] else self._ending)
        return None

    def appended(self) -> Revision | None:
        """Its one text, at the end."""
        revision = self._revision(None, self._texts[0]) if len(self._texts) == 1 else None
        return revision and revision._replace(side=self._ending)

    def is_shown(self, revision: Revision) -> bool:
        return any(occurrences(revision.old, one.text) for one in self._shown)

    @property
    def _ending(self) -> Literal["after", "below"]:
        return "below" if _NEW_LINE.search(self._wish.without([Tag.TEXT])) else "after"

    def _is_in_a_text(self, found: re.Match[str]) -> bool:
        """A new text may hold any words."""
        return any(0 < start <= found.start() < end for start, end in self._texts[:1])

    def _pairs(self) -> Iterator[tuple[Span, Span]]:
        plain, end = self._plain, len(self._plain)
        for leads, links in ((_CHANGES, _INTO), (_STARTS, _BECOMES)):
            for lead in leads.finditer(plain):
                if self._is_in_a_text(lead):
                    continue
                for link in links.finditer(plain, lead.end() + 1):
                    old, new = Span(lead.end(), link.start()), Span(link.end(), end)
                    yield self._trimmed(old), self._as_marked(self._trimmed(new))
        if found := _PREFERS.search(plain):
            yield self._trimmed(Span(found.end(), end)), self._trimmed(Span(*found.span(1)))

    def _trimmed(self, span: Span) -> Span:
        """Without "the word" before it and "in the title" after it."""
        lead, tail = _LEAD.match(self._plain, *span), _TAIL.search(self._plain, *span)
        end = tail.start() if tail else span.end
        return Span(lead.end() if lead and lead.end() < end else span.start, end)

    def _as_marked(self, span: Span) -> Span:
        """Without a remark that follows it."""
        ends = [own.end for own in self._texts if overlaps(own, [span])]
        return Span(span.start, min(span.end, ends[-1])) if ends else span

    def _anchor(self, start: int, new: Span) -> str:
        """The shown words beside which the new ones go."""
        own = self._said(self._trimmed(Span(min(start + 1, len(self._plain)), len(self._plain))))
        rest = self._wish.text[: new.start] + self._wish.text[new.end :]
        nouns = " ".join(noun[0] for noun in _NOUN.finditer(rest.lower()))
        texts = [one.text for one in self._shown if one.text[1:]]
        whole = [t for t in texts if occurrences(t, rest) and not occurrences(t, nouns)]
        is_name = own.lower() in self._wish.names
        is_part = not sorts_named(own) and (is_name or self.is_shown(Revision(own, "")))
        return own if is_part and own != "it" else max(whole, key=len, default="")

    def _said(self, span: Span | None) -> str:
        return self._wish.said(span).strip() if span and span.start < span.end else ""

    def _revision(self, old: Span | None, new: Span | None) -> Revision:
        rest = blanked(self._plain, filter(None, (old, new)))
        is_everywhere = re.search(_EVERYWHERE, rest) is not None
        revision = Revision(self._said(old), self._said(new), "", sorts_named(rest), is_everywhere)
        return revision if self.is_shown(revision) else self._as_described(revision)

    def _as_described(self, revision: Revision) -> Revision:
        """ "The unit" is whatever stands in brackets."""
        texts = [one.text for one in self._shown if one.sort in revision.sorts]
        for name, pattern in _DESCRIBED.items():
            if re.fullmatch(rf"(?:the )?(?:{name})", revision.old.lower()):
                for found in filter(None, (re.search(pattern, text) for text in texts)):
                    is_inner = revision.new[:1] not in "([" and found[0][0] in "(["
                    new = found[0][0] + revision.new + found[0][-1] if is_inner else revision.new
                    return revision._replace(old=found[0], new=new)
        return revision
