"""Days and periods as people write them. A year left out is the first that the script shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.texts import literal
from codemend_lsp.understanding.wish import Stated, Wish

_NAMES = (
    "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? "
    "sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?"
).split()
_MONTHS = [name[:3] for name in _NAMES]
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
_DATE = re.compile(
    r"\b(\d{4})[-/](\d\d)(?:[-/](\d\d))?\b"
    rf"|\b(?:{_DAY}(?: of)? )?({'|'.join(_NAMES)})\b\.?(?: {_DAY})?(?:,? (\d{{4}})\b)?"
)
_IN_DIGITS = re.compile(r"\b(\d\d?)[/.-](\d\d?)[/.-](\d{4})\b")
_EXAMPLE_IN_DIGITS = re.compile(r"(?<![\w/.-])(\d\d?)([/.-])(\d\d?)(?:\2(\d{4}|\d\d))?\b(?![/-])")
_MONTH = rf"\b(?:{'|'.join(_NAMES)})\b"
_SHORT_YEAR = re.compile(rf"({_MONTH})( ?'|-)\d\d\b")
_MONTH_LIST = re.compile(rf"{_MONTH}(?:(?:, |/| ){_MONTH})+")
_SPELT_OUT = re.compile(
    r"\b(?:full|long|whole) (month|weekday|day)[ -]names?\b(?! (?:and|with|plus)\b)"
)
_DAY_ALONE = re.compile(r"\b(?:only|just) the day (?:of the month|numbers?)\b")
_PATTERN = re.compile(r"%-?[a-zA-Z](?:(?:[-/:., ]{0,2}|\\n)%-?[a-zA-Z])*")
_CODES = {"yyyy": "%Y", "yy": "%y", "mmm": "%b", "mm": "%m", "dd": "%d", "hh": "%H", "ss": "%S"}
_LETTER = "|".join(_CODES)
_LETTERS = re.compile(rf"\b(?:{_LETTER})(?:[-/:. ](?:{_LETTER}))+\b")
_BEFORE_MONTH = ("of ", "in ", "to ", "from ", "and ", "only ", "just ", "on ")
_SCRIPT_YEAR = re.compile(r"""['"]([12]\d{3})[-/]\d\d|\bdate(?:time)?\(([12]\d{3}),""")


class _Said(NamedTuple):
    """0 for what is left out."""

    year: int
    month: int
    day: int
    span: Span


def read_dates(wish: Wish, script: str) -> Iterator[Stated]:
    """As `'2021-05-01'`; a month is its first day."""
    for first, _, span in _stretches(wish, script):
        yield Stated(repr(str(first)), span)


def read_periods(wish: Wish, script: str) -> Iterator[Stated]:
    """From one date to the next, or one whole month."""
    if found := list(_stretches(wish, script))[:2]:
        low, high = found[0][0], found[-1][1]
        if low < high:
            parts = {"low": repr(str(low)), "high": repr(str(high))}
            span = Span(found[0][2].start, found[-1][2].end)
            yield Stated(f"({parts['low']}, {parts['high']})", span, parts)


def read_date_formats(wish: Wish) -> Iterator[Stated]:
    """For `strftime`, from its own codes, from letters such as dd/mm/yyyy, or from an example."""
    for found in _PATTERN.finditer(wish.text):
        yield Stated(literal(found[0]), Span(*found.span()))
    for found in _LETTERS.finditer(wish.plain):
        codes = re.sub(r"(?<=:)mm|mm(?=:)", "%M", found[0])
        yield Stated(repr(re.sub(_LETTER, lambda m: _CODES[m[0]], codes)), Span(*found.span()))
    for found in _EXAMPLE_IN_DIGITS.finditer(wish.plain):
        if pattern := _format_in_digits(found):
            yield Stated(repr(pattern), Span(*found.span()))
    for found in _SHORT_YEAR.finditer(wish.plain):
        yield Stated(literal(f"{_month_code(found[1])}{found[2]}%y"), Span(*found.span()))
    for found in _DATE.finditer(wish.plain):
        if not found[0].isalpha():
            yield Stated(repr(_format_of(found)), Span(*found.span()))
    for found in _MONTH_LIST.finditer(wish.plain):
        yield Stated(repr(_month_code(*re.findall(_MONTH, found[0]))), Span(*found.span()))
    for found in _SPELT_OUT.finditer(wish.plain):
        yield Stated("'%B'" if found[1] == "month" else "'%A'", Span(*found.span()))
    for found in _DAY_ALONE.finditer(wish.plain):
        yield Stated("'%d'", Span(*found.span()))


def _month_code(*names: str) -> str:
    return "%B" if any(len(name) > 3 and name != "sept" for name in names) else "%b"


def _format_in_digits(example: re.Match[str]) -> str | None:
    """The day comes first, unless it cannot. Two numbers alone must show which is the day."""
    first, second, mark, year = int(example[1]), int(example[3]), example[2], example[4]
    if min(first, second) > 12 or not (year or (mark == "/" and 12 < max(first, second) <= 31)):
        return None
    codes = ["%m", "%d"] if second > 12 else ["%d", "%m"]
    return mark.join(codes + (["%Y" if len(year) == 4 else "%y"] if year else []))


def _format_of(example: re.Match[str]) -> str:
    month = _month_code(example[5] or "")
    codes, pattern = ["%Y", "%m", "%d", "%d", month, "%d", "%Y"], example[0]
    for group in range(len(codes), 0, -1):
        if example[group]:
            start, end = (edge - example.start() for edge in example.span(group))
            pattern = pattern[:start] + codes[group - 1] + pattern[end:]
    return pattern


def _stretches(wish: Wish, script: str) -> Iterator[tuple[date, date, Span]]:
    """The first and last day of each date."""
    found = [_said(match) for match in _DATE.finditer(wish.plain) if _is_date(match, wish)]
    found = list(map(_in_digits, _IN_DIGITS.finditer(wish.plain))) or found
    shown = _SCRIPT_YEAR.search(script) if found else None
    usual = max((one.year for one in found), default=0) or int(shown[1] or shown[2] if shown else 0)
    for year, month, day, span in found:
        with suppress(ValueError):  # no year is known, or there is no such day
            first = date(year or usual, month, day or 1)
            following = (first + timedelta(31)).replace(day=1)
            yield first, first if day else following - timedelta(1), span


def _is_date(match: re.Match[str], wish: Wish) -> bool:
    """Not a word of a label, nor the verb "may"."""
    labels = [span for span in wish.spans(Tag.TEXT) if span.holds(match.start())]
    if any(_DATE.sub("", wish.said(span).lower()).strip(" -/0123456789") for span in labels):
        return False
    return (
        match[0] != "may"
        or wish.is_value(Span(*match.span()))
        or wish.plain.endswith(_BEFORE_MONTH, 0, match.start())
    )


def _in_digits(match: re.Match[str]) -> _Said:
    """The day comes first, unless it cannot. The edit shows the date in full, so a slip shows."""
    day, month, year = map(int, match.groups())
    day, month = (month, day) if month > 12 else (day, month)
    return _Said(year, month, day, Span(*match.span()))


def is_ambiguous(wish: Wish) -> bool:
    """Whether it has a date such as 03/04/2023, which may start with the day or the month."""
    pairs = ((int(found[1]), int(found[2])) for found in _IN_DIGITS.finditer(wish.plain))
    return any(first != second and max(first, second) <= 12 for first, second in pairs)


def _said(match: re.Match[str]) -> _Said:
    year, month, day, day_before, name, day_after, named_year = match.groups()
    return _Said(
        int(year or named_year or 0),
        int(month) if month else _MONTHS.index(name[:3]) + 1,
        int(day or day_before or day_after or 0),
        Span(*match.span()),
    )
