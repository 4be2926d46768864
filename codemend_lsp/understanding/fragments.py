"""Puts together what the model cut apart: a list, a text, or a wish and the place it is for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from codemend_lsp.ranking.labels import Stance, Tag
from codemend_lsp.ranking.parts import Part
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import spellings
from codemend_lsp.understanding.readers import stated
from codemend_lsp.understanding.references import AIMS, only_aims
from codemend_lsp.understanding.wish import QUOTES, wish_of

_PLACE = re.compile(r"(?:(?:but|and|only|just|not) )*(?:in|on|for|except)\b", re.IGNORECASE)
_LIST_GOES_ON = re.compile(r",? (?:and |& )?")
_OUTLINED = ("outlined ", "edged ", "bordered ", "rimmed ")
_OPEN_END = re.compile(r"\bat (?:th[eo]se |the )?$")
_SENTENCE_END = re.compile(r"[.;!?\n]")
_ASKING = r"(?:wh(?:ich|at|o|y|ere|en)|how|is|are|do|does|did|can|could|will|would|should)\b"
_SERIES = (Tag.SERIES, Tag.SPARED_SERIES)

Labeller = Callable[[Part], str]


def rejoined(
    parts: Iterable[Part], request: str, names: frozenset[str], label: Labeller
) -> list[Part]:
    every, end = list(parts), 0
    found: list[Part] = []
    for part in every:
        start = request.find(part.text, end)
        if start < 0 or not part.words:
            return every
        if found and part.text.lower() in spellings("joining"):
            continue
        between, end = request[end:start], start + len(part.text)
        part = _without_false_seam(_with_its_question_mark(part, request[end : end + 1]))
        end, is_last = start + len(part.text), part is every[-1]
        whole = _as_one(found[-1], between, part, names, is_last) if found else None
        whole = whole or (_sharing(found[-1], between, part, label) if found else None)
        found[len(found) - bool(whole) :] = [whole or part]
    return found


def _as_one(
    first: Part, between: str, second: Part, names: frozenset[str], is_last: bool
) -> Part | None:
    if _stance(first) in (Stance.KEEP, Stance.ASK):
        return None
    last, following = _edge_tag(first, -1), _edge_tag(second, 1)
    is_listed = bool(_LIST_GOES_ON.fullmatch(between))
    if only_aims(wish_of(first, names)) and _is_a_heading(first, between):
        if any(tag == Tag.SERIES for tag, _ in second.words):  # so the heading says where
            first = _retagged(first, [Tag.SERIES], Tag.PANEL)
        return _joined(first, between, second, main=second)
    if only_aims(wish_of(second, names)) and not second.text.endswith(":"):
        if _PLACE.match(second.text) and (is_last or not _SENTENCE_END.search(between)):
            return _joined(first, between, second, main=first)
        if last in _SERIES and is_listed and not _has(second, Tag.PANEL):
            second = _retagged(second, [Tag.CONDITION, Tag.SERIES], last)
            return _joined(first, between, second, main=first)
    if _OPEN_END.search(first.text + between):  # "lines at those" and "minor ticks"
        return _joined(first, between, second, main=first)
    if not is_listed:
        return None
    is_text = last == Tag.TEXT and {first.text[-1], second.text[0]}.isdisjoint(QUOTES)
    if is_text and all(tag == Tag.TEXT for tag, _ in second.words):
        return _joined(first, between, second, main=first)
    if last == following == Tag.VALUE and _list_colours(first, second):
        return _joined(first, between, second, main=first)
    return None


def _is_a_heading(part: Part, after: str) -> bool:
    is_place = _PLACE.match(part.text) and not _SENTENCE_END.search(after)
    return bool(is_place) or ":" in part.text[-1] + after


def _sharing(first: Part, between: str, second: Part, label: Labeller) -> Part | None:
    """ "Highlight A" and "B in green" are one wish, if both are read as the same change."""
    last, following = _edge_tag(first, -1), _edge_tag(second, 1)
    is_next = last in _SERIES and following == Tag.SERIES and between in (" and ", ", and ")
    if not (is_next and _has(second, Tag.VALUE)) or _has(first, Tag.VALUE, Tag.TEXT):
        return None
    readings = {(label(one), _stance(one), next(iter(one.manners))) for one in (first, second)}
    if len(readings) > 1:
        return None
    return _joined(first, between, _retagged(second, [following], last), main=second)


def _stance(part: Part) -> Stance:
    return max(part.stances, key=part.stances.__getitem__)


def _list_colours(first: Part, second: Part) -> bool:
    """Whether a list of colours that has had no "and" yet goes on."""
    before, after = (stated("colour", wish_of(part)) for part in (first, second))
    if len(before) < 2 or not after or _has(first, *AIMS):
        return False
    is_open = " and " not in first.text[before[0].span.start :]
    return is_open and second.text[after[-1].span.end :].split()[:1] in ([], ["for"])


def _with_its_question_mark(part: Part, following: str) -> Part:
    """It belongs to a title that is a question, unless the request is one."""
    if following != "?" or part.words[-1][0] != Tag.TEXT or part.text[-1] in QUOTES:
        return part
    text = part.text[next(span.start for tag, span in part.words if tag == Tag.TEXT) :].lower()
    if re.match(_ASKING, part.text.lower()) or not re.search(rf"(?:^|[,:] ){_ASKING}", text):
        return part
    mark = Tag.TEXT, Span(len(part.text), len(part.text) + 1)
    return replace(part, text=f"{part.text}?", words=(*part.words, mark))


def _without_false_seam(part: Part) -> Part:
    """A wish is not cut inside its list of data, nor in "outlined in red"."""
    if part.seam is None:
        return part
    at = [span for _, span in part.words].index(part.seam)
    is_listing = part.words[at - 1][0] == part.words[at + 1][0] in (Tag.X, Tag.Y)
    is_false = is_listing or part.text.endswith(_OUTLINED, 0, part.seam.start)
    return replace(part, seam=None, is_seamless=True) if is_false else part


def _has(part: Part, *tags: Tag) -> bool:
    return any(tag in tags for tag, _ in part.words)


def _edge_tag(part: Part, step: int) -> Tag:
    """Of its first word, or with a step of -1 of its last."""
    tags = (tag for tag, at in part.words[::step] if part.text[slice(*at)] not in (",", "the"))
    return next(tags, Tag.PLAIN)


def _retagged(part: Part, old: Iterable[Tag], new: Tag) -> Part:
    return replace(part, words=tuple((new if tag in old else tag, at) for tag, at in part.words))


def _joined(first: Part, between: str, second: Part, main: Part) -> Part:
    """`main` is the one that says what to do."""
    shift = len(first.text + between)
    moved = ((tag, Span(span.start + shift, span.end + shift)) for tag, span in second.words)
    text = first.text + between + second.text
    return replace(main, text=text, words=(*first.words, *moved), seam=None, is_seamless=True)
