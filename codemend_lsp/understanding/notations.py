"""How numbers are to be written: described, shown by an example, or as the script has it."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.readers import stated
from codemend_lsp.understanding.units import unit_said
from codemend_lsp.understanding.wish import Wish

_CURRENCIES = {
    "$": r"dollars?|usd",
    "€": r"euros?|eur",
    "£": r"pounds?|sterling|gbp",
    "¥": r"yen|yuan|jpy",
    "₹": r"rupees?|inr",
}
_SIGN = f"[{''.join(_CURRENCIES)}]"
_POWERS = {"k": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_MARKS = {"thousand": "k", "million": "M", "billion": "B"}
_EXAMPLE = re.compile(
    r"(?P<cue>\b(?:like|as|e\.?g\.?,?|example,?|style of|format:?|reads?|says?) ['\"]?)?"
    rf"(?<![\w.,])(?P<prefix>{_SIGN} ?)?"
    r"(?:\d{1,3}(?:(?P<separator>[, ])\d{3})+|\d+)(?:\.(?P<decimals>\d+))?"
    r"(?P<mark> ?(?:[kKMmB]|mn|bn|[mb]illion)\b)?"
    rf"(?P<suffix> ?(?:%|{_SIGN}|[^\W\d_]+))?(?![\w^/:]|(?:[,.-]| to )\d)"
)
_NO_UNIT = re.compile(
    r"and|or|on|in|at|for|with|instead|rather|not|but|so|etc|please|to|above|inside|rounded|style"
)
_COUNTS_DIGITS = re.compile(r"decimal|digit|place|dp?$|sig|[exf]$")
_REFUSED = re.compile(r"(?:instead of|than|not|from) (?:the )?$")
_WITHOUT = re.compile(r"\b(?:no|without|remove|drop|lose|hide|rid of)(?: the| any)? $")
_SEPARATED = re.compile(
    r"\b(space|dot|period|point)s? (?:as|for|between) (?:an? |the )?thousands?(?: separators?)?"
    r"|\bthousands?'?[- ](?:comma|separator)s?"
    r"|\bcommas?\b"
)
_DECIMAL_COMMA = re.compile(r"\bdecimal commas?|\bcommas? (?:as|for) (?:an? |the )?decimal")
_SCALED = re.compile(r"\b(?:in|as|to) (thousand|million|billion)s?\b(?![- ](?:sep|comma))")
_OF_UNIT = re.compile(r" of (\w+)$")
_COUNTS_DECIMALS = re.compile(r"decimal|\bd\.?p\b|whole numbers|integers")
_UNIT = re.compile(
    r"(?:(?<=\band )|(?<=\bwith )|(?<=\bin )|(?<=\bplus )|(?<=\bby )|(?<=\ba )|(?<=\bunit ))"
    r"(?:°[CF]?|[^\W\d_]+(?:/[^\W\d_]+)?)(?![\w'-])"
    r"(?=[.,]|$| (?:unit|suffix|sign|symbol|after|on|with|and)\b)"
)
_PERCENT = re.compile(r"\bper ?cent\w*|(?<![\d{])%(?![.\d]*[dfg])")
_FIELD = re.compile(
    r"\{\w*(?P<by> ?/ ?[\d_.e]+)?:(?P<comma>,)?(?:\.(?P<decimals>\d)(?P<sort>[f%]))?[^{}]*\}"
    r"(?P<tail>[^'\"{}]*)"
)


class Notation(NamedTuple):
    """The traits of a number format. None leaves one open, and "" says that it is not wanted."""

    prefix: str | None = None
    separator: str | None = None  # of thousands
    decimals: int | None = None
    mark: str | None = None  # of the scale, as it is written: "k", " bn"
    suffix: str | None = None
    of_one: bool | None = None  # the numbers are fractions, for a suffix of "%"

    def over(self, other: Notation) -> Notation:
        """With its open traits taken from the other. A percentage and an amount do not mix."""
        own: dict[str, Any] = {k: v for k, v in self._asdict().items() if v is not None}
        if self.is_percent != other.is_percent and (self.is_percent or self.prefix or self.mark):
            other = Notation(decimals=other.decimals, of_one=other.of_one)
        return other._replace(**own)

    @property
    def is_percent(self) -> bool:
        return (self.suffix or "").strip() == "%"

    @property
    def is_plain(self) -> bool:
        """Whether a printf format says all of it."""
        return not (self.prefix or self.separator or self.mark or self.suffix)

    @property
    def power(self) -> int:
        return _POWERS.get((self.mark or "").strip().lower(), 0)


OPEN = Notation()


class Noted(NamedTuple):
    notation: Notation
    spans: tuple[Span, ...] = ()
    is_example: bool = False


def read_notation(wish: Wish) -> Noted:
    described, spans = _described(wish)
    for found in _EXAMPLE.finditer(wish.text):
        if example := _example(found, wish):
            span = Span(found.end("cue") if found["cue"] else found.start(), found.end())
            if described.decimals is not None and not found["decimals"]:
                example = example._replace(decimals=None)
            return Noted(example.over(described), (*spans, span), True)
    return Noted(described, spans)


def notation_in(source: str) -> Notation:
    """Of a formatter in the script."""
    if "PercentFormatter" in source:
        return Notation(suffix="%")
    if not (field := _FIELD.search(source)):
        return OPEN
    sign, tail = re.search(rf"{_SIGN}$", source[: field.start()]), field["tail"]
    is_scaled, is_share = field["by"] and tail.strip().lower() in _POWERS, field["sort"] == "%"
    if field["by"] and not is_scaled:
        return OPEN
    return Notation(
        sign[0] if sign else None,
        field["comma"],
        int(field["decimals"]) if field["decimals"] else None,
        tail if is_scaled else None,
        "%" if is_share else None if is_scaled else tail or None,
        is_share or None,
    )


def _example(found: re.Match[str], wish: Wish) -> Notation | None:
    prefix, mark, suffix = (found[name] or "" for name in ("prefix", "mark", "suffix"))
    if _COUNTS_DIGITS.match(suffix.strip()) or _REFUSED.search(wish.plain, 0, found.start()):
        return None
    if not (found["cue"] or prefix or mark) or (found["separator"] == " " and not found["cue"]):
        return None
    if mark == " m" and not prefix:
        mark, suffix = "", mark  # metres
    suffix = "" if _NO_UNIT.fullmatch(suffix.strip()) else suffix
    if not (prefix or mark or suffix or found["separator"] or found["decimals"]):
        return None
    # "20k" says nothing against a tick at 2.5k.
    decimals = len(found["decimals"]) if found["decimals"] else None if mark else 0
    return Notation(prefix or None, found["separator"], decimals, mark or None, suffix or None)


def _unit_of(wish: Wish) -> re.Match[str] | None:
    """In "one decimal and °C". A number's own unit, as in "5 cm", is none."""
    found = _UNIT.finditer(wish.text) if _COUNTS_DECIMALS.search(wish.plain) else ()
    return next((one for one in found if one[0] not in ("a", "in") and unit_said(one[0])), None)


def _described(wish: Wish) -> tuple[Notation, tuple[Span, ...]]:
    text, traits, spans = wish.plain, dict[str, Any](), []

    def note(trait: str, found: re.Match[str] | None, value: object, none: object = "") -> None:
        if found and not _REFUSED.search(text, 0, found.start()):
            traits[trait] = none if _WITHOUT.search(text, 0, found.start()) else value
            spans.append(Span(*found.span()))

    for sign, names in _CURRENCIES.items():
        note("prefix", re.search(rf"\b(?:{names})\b|{re.escape(sign)}(?! ?\d)", text), sign)
    if found := _DECIMAL_COMMA.search(text):
        note("separator", found, ".")
    elif found := _SEPARATED.search(text):
        note("separator", found, {None: ",", "space": " "}.get(found[1], "."))
    if found := _SCALED.search(text):
        note("mark", found, _MARKS[found[1]])
        if "prefix" not in traits and (unit := _OF_UNIT.match(wish.text, found.end())):
            note("suffix", unit, f" {unit[1]}")
    if unit := _unit_of(wish):
        note("suffix", unit, " " * (unit[0][0] != "°") + unit[0])
    note("suffix", _PERCENT.search(text), "%")
    note("decimals", re.search(r"\b(?:cents|pence|pennies)\b", text), 2, none=0)
    for one in stated("format", wish)[:1]:
        if digits := re.fullmatch(r"'%(?:\.(\d)f|d)'", one.source):
            traits["decimals"] = int(digits[1] or 0)
            spans.append(one.span)
    return Notation(**traits), tuple(spans)
