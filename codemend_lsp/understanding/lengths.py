"""Lengths with the units that a wish states them in."""

from __future__ import annotations

import re
from typing import NamedTuple

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.intent import Intent

_UNITS = {
    "mm": r"mm|millimet(?:re|er)s?",
    "cm": r"cm|centimet(?:re|er)s?",
    "in": r"inch(?:es)?|in(?! [a-z]{3})|''?",
    "px": r"px|pixels?",
    "pt": r"pts?|points?",
    "pc": r"pc|picas?",
    "": r"dpi|ppi|%|-? ?col(?:umn)?s?",  # these numbers are no lengths
}
_LENGTH = re.compile(
    r"(?<![\d.])(?:(?<![a-z])|(?<=\dx)|(?<=\dmmx))"
    r"(?P<amount>[1-9]\d{0,2}(?:,\d{3})+|\d+[.,]\d+|\d+|\.\d+)"
    rf"(?:[ -]?(?P<unit>{'|'.join(_UNITS.values())})(?![a-wyz]))?"
)
# Nothing on a page is measured in these units, nor from zero: bare numbers beside them are data.
_OF_DATA = re.compile(r"\d ?(?:ms|seconds?|minutes?|hours?|days?|years?|kg|km)\b|\bfrom 0 to \d")
_NAMED = {
    "a3": (297, 420, "mm"),
    "a4": (210, 297, "mm"),
    "a5": (148, 210, "mm"),
    "us letter": (8.5, 11, "in"),
    "full hd": (1920, 1080, "px"),
    "1080p": (1920, 1080, "px"),
    "4k": (3840, 2160, "px"),
}
_SIDES = {"width": r"wid(?:e|th|er)\b|across\b", "height": r"height\b|tall(?:er)?\b|high\b|deep\b"}
_BOUNDS = {
    manner: re.compile(
        rf"(?:{sign}=?|\b(?:{before}|not? (?:{beyond}) than)) ?[\d.]"
        rf"|\d[ a-z]{{0,7}} or (?:{after})\b"
    )
    for manner, sign, before, beyond, after in [
        ("more", "[>≥]", "at least|min(?:imum)?", "less|smaller|thinner", "more|larger|thicker"),
        ("less", "[<≤]", "at most|max(?:imum)?", "more|larger|thicker", "less|smaller|thinner"),
    ]
}


class Measure(NamedTuple):
    amount: float
    unit: str  # mm, cm, in, px, pt, pc, or "" where none is stated
    side: str = ""  # "width" or "height", where that is said of it


def lengths_in(intent: Intent) -> list[Measure]:
    """In the order stated. One unit serves those before it."""
    text = intent.wish.without(tag for tag in Tag if tag not in (Tag.VALUE, Tag.CONDITION))
    for name, (width, height, unit) in _NAMED.items():
        named = re.search(rf"\b{name}\b", text)
        if named and not re.search(r"\d", text.replace(name, "")):
            sides = (height, width) if "landscape" in text and width < height else (width, height)
            return [Measure(side, unit) for side in sides]
    found: list[Measure] = []
    for match in reversed(list(_LENGTH.finditer(text))):
        said = match["unit"] or ""
        unit = next((name for name, spelt in _UNITS.items() if re.fullmatch(spelt, said)), "")
        amount = float(re.sub(r",(?=\d{3})", "", match["amount"]).replace(",", "."))
        if amount and (unit or not said):
            is_joined = found and re.match(r" ?(?:x|by|to|and|or|-|\.\.)", text[match.end() :])
            found.insert(
                0, Measure(amount, unit or (found[0].unit if is_joined else ""), _side(text, match))
            )
    bare = [] if _OF_DATA.search(intent.wish.plain) else found
    return [measure for measure in found if measure.unit] or bare


def _side(text: str, match: re.Match[str]) -> str:
    after, before = text[match.end() :], text[: match.start()]
    for pattern, words in ((r"^ ?(?:in )?(?:{})", after), (r"(?:{})[a-z :=]{{0,14}}$", before)):
        for side, spelt in _SIDES.items():
            if re.search(pattern.format(spelt), words):
                return side
    return ""


def is_range(intent: Intent) -> bool:
    """Whether two numbers are joined as in "5 to 7", and not as in "5 by 7"."""
    return (
        bool(re.search(r"\d ?(?:[a-z]{2,6} )?(?:-|to|and) ?\d", intent.wish.plain))
        and sum(bool(measure.side) for measure in lengths_in(intent)) < 2
    )


def bound_in(intent: Intent) -> str | None:
    """The manner of a bounded number: `more` for "≥ 8" or "at least 8", `less` for "max 8"."""
    found = [manner for manner, bound in _BOUNDS.items() if bound.search(intent.wish.plain)]
    return found[0] if len(found) == 1 else None


def vector_file_in(intent: Intent) -> tuple[str, str]:
    """The first vector format that it names, and the file's name if it states one."""
    found = re.search(r"([\w./-]+\.)?\b(pdf|svg|eps)\b", intent.wish.text, re.IGNORECASE)
    return (found[2].lower(), found[0] if found[1] else "") if found else ("", "")
