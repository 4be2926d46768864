"""Which rows some words describe, from what the model marked as a condition."""

from __future__ import annotations

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from codemend_lsp.understanding.lexicon import find, spellings, words
from codemend_lsp.understanding.units import Unit, unit_said

_MONTHS = [name.lower() for name in calendar.month_abbr]
_MONTH = rf"(?:{'|'.join(calendar.month_name[1:])}|{'|'.join(_MONTHS[1:])}|sept)\b".lower()
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_NTH = r"(?:first|second|third|fourth|1st|2nd|3rd|4th)"
_DATE = re.compile(
    rf"\b(?:(?P<iso>{_YEAR}[-/][01]?\d(?:[-/][0-3]?\d)?)\b"
    rf"|(?:(?:(?P<day>[0-3]?\d)(?:st|nd|rd|th)? (?:of )?)?(?P<month>{_MONTH})"
    rf"(?: (?P<late>[0-3]?\d)(?:st|nd|rd|th)?\b)?"
    rf"|(?P<part>[qh])(?P<nth>[1-4])\b|(?P<ordinal>{_NTH}) (?P<piece>quarter|half))"
    rf"(?:,? (?:of )?(?P<year>{_YEAR})\b)?|(?P<alone>{_YEAR})\b(?![.,]\d))"
)
_NUMBER = re.compile(
    r"((?<![\w.])-)?(\d[\d,]*(?:\.\d+)?(?:e-?\d+)?|\.\d+) ?(k\b|m\b|million|thousand)?"
)
_IN_NAME = re.compile(r"\b[^\W\d]+\d\w*")  # CO2 holds no number, if another is said
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
_UNIT = re.compile(r"\d ?((?!in\b|[km]\b)°?[^\W\d]+(?:/\w+)?)[\s.,;!?)]*$")
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "winter": 12}  # their first months, up north
_SPAN = re.compile(r"\b(hour|day|week|month|quarter|year)s?\b")
_THAN = re.compile(r"(\w+) than\b")
_RANGE = re.compile(r"between|\w ?(?:[-–]|\.\.) ?\w|\w (?:to|through|until|till) \w")
_WEEKDAYS: dict[str, tuple[int, ...]] = {
    name.lower(): (day,) for day, name in enumerate(calendar.day_name)
}
_WEEKDAYS |= {"weekend": (5, 6), "weekday": (0, 1, 2, 3, 4), "workday": (0, 1, 2, 3, 4)}


class Stretch(NamedTuple):
    """Of the calendar. Without a year, it is those months of every year."""

    year: int | None
    months: tuple[int, int] = (1, 12)
    day: int | None = None

    def ends(self, year: int) -> tuple[date, date]:
        """Its first day, and the day after its last."""
        year = self.year or year
        first = date(year, self.months[0], self.day or 1)
        after = date(year + self.months[1] // 12, self.months[1] % 12 + 1, 1)
        return first, first + timedelta(days=1) if self.day else after


@dataclass(frozen=True, slots=True)
class RowTest:
    """The column's kind decides whether `numbers` or `dates` count: 2023 is both.

    `test` is in, not in, between or a comparison; first, last, every, top or bottom, with a count;
    or missing, outliers or weekdays.
    """

    test: str
    numbers: tuple[float, ...] = ()
    dates: tuple[Stretch, ...] = ()
    level: str = ""  # "mean" or "median", in place of a number
    span: str = ""  # the days in "last 30 days"
    is_percent: bool = False
    quotation: str = ""
    unit: Unit | None = None  # of its numbers

    @property
    def is_bound(self) -> bool:
        return self.test[0] in "<>" or self.test == "between"

    @property
    def is_level(self) -> bool:
        """Whether it compares with a height, as "above" does and "after" does not."""
        is_range = self.test == "between" and not self.dates
        is_spelt = any(find(spellings("thresholds"), self.quotation.lower()))
        return is_range or (self.is_bound and is_spelt)

    @property
    def is_counted(self) -> bool:
        return self.test in ("first", "last", "every") and bool(self.numbers)

    @property
    def count(self) -> int:
        return max(1, int(self.numbers[0])) if self.numbers else 1


def numbers_said(text: str) -> tuple[float, ...]:
    apart = _IN_NAME.sub("", text)
    text = apart if _NUMBER.search(apart) else text
    found = [
        float((sign or "") + _plain(digits)) * _SCALES.get(scale, 1)
        for sign, digits, scale in _NUMBER.findall(text)
    ]
    named = words()["numbers"] | words()["multiples"] | {"double": 2, "once": 1, "zeros": 0}
    found = found or [named[word] for word in re.findall(r"[a-z]{3,}", text) if word in named]
    return tuple(int(each) if each == int(each) else each for each in found if abs(each) < 1e300)


def _plain(digits: str) -> str:
    """The comma of "1,5" is a decimal one."""
    whole, _, rest = digits.rstrip(",").partition(",")
    return f"{whole}.{rest}" if rest.isdigit() and len(rest) < 3 else digits.replace(",", "")


def span_said(text: str) -> str:
    return found[1] if (found := _SPAN.search(text)) else ""


def _stretch(found: re.Match[str]) -> Stretch:
    year = int(found["year"] or found["alone"] or 0) or None
    if found["iso"]:
        year, month, *day = map(int, re.split("[-/]", found["iso"]))
        return Stretch(year, (month, month), *day)
    if found["month"]:
        month = _MONTHS.index(found["month"][:3])
        return Stretch(year, (month, month), int(found["day"] or found["late"] or 0) or None)
    if part := found["part"] or found["piece"]:
        nth = int(found["nth"] or _NTH[3:-1].split("|").index(found["ordinal"]) % 4 + 1)
        size = 3 if part[0] == "q" else 6
        return Stretch(year, (size * (nth - 1) + 1, size * nth))
    return Stretch(year)


def _dates(text: str) -> tuple[Stretch, ...]:
    found = [_stretch(each) for each in _DATE.finditer(text)]
    for first in () if found else (_SEASONS[w] for w in text.split() if w in _SEASONS):
        found += [
            Stretch(None, (month % 12 + 1, month % 12 + 1)) for month in range(first - 1, first + 2)
        ]
    year = next((each.year for each in reversed(found) if each.year), None)
    try:
        return tuple(each._replace(year=each.year or year) for each in found if each.ends(2000))
    except ValueError:
        return ()


def date_said(text: str) -> Stretch | None:
    """Where the words are one date and nothing else."""
    text = re.sub(r"\b(?:the|year) ", "", text.lower()).strip()
    return next(iter(_dates(text)), None) if _DATE.fullmatch(text) else None


def _signs_of(comparative: str, unit: Unit | None) -> list[str]:
    """Slower is more of a time, and less of a speed."""
    if unit is None or comparative not in ("slower", "faster", "quicker"):
        return []
    return [">" if (comparative == "slower") == (unit.kind == "time") else "<"]


def read_row_test(said: str) -> RowTest | None:
    text = said.lower().replace("−", "-")
    dates, numbers = _dates(text), numbers_said(text)
    tests = [test for test, _ in find({**spellings("thresholds"), **spellings("rows")}, text)]
    if span_said(text) and not dates:  # "the past 30 days"
        tests = ["last" if "past" in text else test for test in tests]
    signs = re.findall(r"[<>!]=|[<>]", text) + [">="] * bool(re.search(r"\d(?:\+| on)$", text))
    level = next((test for test in tests if test in ("mean", "median")), "")

    def test(name: str, *own: float) -> RowTest:
        return RowTest(
            name,
            own or numbers,
            dates,
            level,
            span_said(text),
            "%" in text or "percent" in text,
            said,
            unit_said(unit[1]) if (unit := _UNIT.search(said)) else unit_said(span_said(text)),
        )

    if days := [d for name, days in _WEEKDAYS.items() if name in text for d in days]:
        return test("weekdays", *days)
    for name in ("missing", "outliers", "every"):
        if name in tests:
            nth = [words()["ordinals"][w] + 1 for w in text.split() if w in words()["ordinals"]]
            return test(name, *(numbers or nth or [2]))
    comparisons = [*signs, *(each for each in tests if each[0] in "<>")]
    if not comparisons and (comparative := _THAN.search(text)):
        comparisons = _signs_of(comparative[1], test("in").unit)
        if not comparisons:
            return None  # it is no equality either
    has_ends = len(dates) == 2 or (len(numbers) == 2 and all(d.months == (1, 12) for d in dates))
    if has_ends and (_RANGE.search(text) or {each[0] for each in comparisons} == {"<", ">"}):
        return test("between")
    if comparisons and (numbers or dates or level):
        return test("not in" if comparisons[0] == "!=" else comparisons[0])
    if "positive" in tests or "negative" in tests:
        return test(">" if "positive" in tests else "<", 0)
    if "nonzero" in tests:
        return test("not in", 0)
    ranks = [name for name in ("first", "last", "bottom", "top") if name in tests]
    if ranks and not dates:
        return test(ranks[0])
    if "true" in tests or "false" in tests:
        return RowTest("in", ("true" in tests,), quotation=said)
    return test("in") if numbers or dates else None
