"""What a sample of cells says about their column."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from heapq import nsmallest
from itertools import pairwise
from statistics import median_low
from typing import Any
from unicodedata import normalize

from codemend_lsp.facts.tables import Column, DateText, NumberText

MOST_CATEGORIES = 500  # that are listed
MOST_NUMBERS = 60  # past which a column of numbers lists none
_MOST_PARSED = 1500  # distinct dates, where their format is slow to parse
_MOST_RANKED = 200  # cells that a median is taken of
_MOST_RESPELT = 40  # that are written out in code
_STAND_INS = (-999, -9999, -99999)
_MOST_GAPS = 0.1  # the share of cells that may be words in a column of numbers

_NUMBER = re.compile(
    r"\s*(?P<sign>[-+]?)(?:[$€£¥₹]\s?)?-?(?P<digits>\d(?:[\d.,' \u00a0\u202f]*\d)?|\.\d+)"
    r"\s?(?:[%$€£¥₹]|°[CF]?|kr|zł|CHF|EUR|USD)?\s*"
)
_POINTED = re.compile(r"(?:\d{1,3}(?:[,' \u00a0\u202f]\d{3})+|\d*)(?:\.\d+)?")
_COMMAED = re.compile(r"(?:\d{1,3}(?:[.' \u00a0\u202f]\d{3})+|\d+)(?:,\d+)?")
_MAY_BE_DATE = re.compile(r"\d[-/. ]\w|[^\W\d]{3}[-/. ,]+\d")
_DIGIT = re.compile(r"\d")
_DAYS = [
    *(
        sign.join(parts)
        for year in ("%Y", "%y")
        for sign, first, second in ("/md", "/dm", ".dm", "-md", "-dm")
        for parts in [(f"%{first}", f"%{second}", year)]
    ),
    *("%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%d", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y"),
    *("%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y", "%a, %d %b %Y", "%A, %B %d, %Y"),
]
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_MONTHS = ("%Y-%m", "%Y/%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%Y", "%b-%y")


def profile(name: str, cells: Sequence[Any], prefers_comma: bool = False) -> Column:
    """`cells` are as the table holds them; None and NaN are empty."""
    filled = [cell for cell in cells if cell is not None and cell == cell]
    missing, types = len(filled) < len(cells), set(map(type, filled))
    text: NumberText | DateText | None = None
    if types == {str}:
        text, filled = (
            _numbers(filled, prefers_comma) or _dates_among_words(filled) or (None, filled)
        )
    elif types <= {int, float, Decimal}:
        filled = [float(cell) for cell in filled] if Decimal in types else filled
    elif all(issubclass(kind, date) for kind in types):
        filled = [_moment(cell) for cell in filled]
    elif types != {bool}:
        filled = [cell if isinstance(cell, int | float) else str(cell) for cell in filled]
        return _category(name, filled, missing)
    if not filled:
        return Column(name, missing=missing)
    if isinstance(filled[0], str | bool):
        return _category(name, filled, missing)
    distinct, is_date = dict.fromkeys(filled), isinstance(filled[0], datetime)
    whole = not is_date and all(cell % 1 == 0 for cell in distinct)
    listed = distinct if len(distinct) <= MOST_NUMBERS else ()
    return Column(
        name,
        "date" if is_date else "number",
        text,
        tuple(map(int, listed) if whole else listed),
        len(distinct),
        min(distinct),
        max(distinct),
        whole,
        missing,
        len(distinct) == len(filled),
        all(a <= b for a, b in pairwise(filled)),
        len(filled),
        None if is_date else median_low(filled[:: 1 + len(filled) // _MOST_RANKED]),
        stand_in=None if is_date or text else _stand_in(distinct),
    )


def _stand_in(numbers: Collection[float]) -> int | None:
    if len(numbers) < 4 or min(numbers) not in _STAND_INS:
        return None
    lowest, second = nsmallest(2, numbers)
    return int(lowest) if second > lowest / 10 else None


def _category(name: str, cells: list[Any], missing: bool) -> Column:
    distinct = list(dict.fromkeys(cells))
    values, unique = tuple(distinct[:MOST_CATEGORIES]), len(distinct) == len(cells)
    column = Column(name, "category", None, values, len(distinct), missing=missing, unique=unique)
    return column if unique else replace(column, respelt=_respelt(values, cells))


def _respelt(values: Sequence[Any], cells: list[Any]) -> tuple[tuple[str, str], ...]:
    """Values that differ only in case or spaces. Codes such as "Aa" and "mW" differ on purpose."""
    groups: dict[str, list[str]] = defaultdict(list)
    for value in (each for each in values if isinstance(each, str)):
        groups[" ".join(normalize("NFKC", value).split()).casefold().rstrip(".")].append(value)
    alike = {key: group for key, group in groups.items() if group[1:]}
    if not any(len(key) > 2 and all(map(_is_plainly_cased, group)) for key, group in alike.items()):
        alike = {key: g for key, g in alike.items() if len({each.strip() for each in g}) == 1}
    counts, pairs = Counter(cells if alike else ()), []
    for group in alike.values():
        usual = max(group, key=lambda value: (value == value.strip(), counts[value]))
        pairs += [(value, usual.strip()) for value in group if value != usual.strip()]
    return tuple(pairs) if len(pairs) <= _MOST_RESPELT else ()


def _is_plainly_cased(text: str) -> bool:
    return all(word.islower() or word.isupper() or word.istitle() for word in text.split()[:1])


def _moment(cell: date) -> datetime:
    return datetime(*cell.timetuple()[:6])


def _numbers(cells: list[str], prefers_comma: bool) -> tuple[NumberText, list[float]] | None:
    if not any(map(_NUMBER.fullmatch, cells[:8])):
        return None
    found = [match for cell in cells if (match := _NUMBER.fullmatch(cell))]
    words = {cell for cell in cells if not _NUMBER.fullmatch(cell)}
    is_code = any(re.match(r"0\d", match["digits"]) for match in found)
    too_wordy = len(cells) - len(found) > max(1, _MOST_GAPS * len(cells)) or len(found) < 2
    if is_code or (words and (too_wordy or any(re.match(r"[^#]*\d", word) for word in words))):
        return None
    spellings = [(".", _POINTED), (",", _COMMAED)]
    for decimal, pattern in spellings[::-1] if prefers_comma else spellings:
        if all(pattern.fullmatch(match["digits"]) for match in found):
            junk = set("".join(match[0] for match in found)) - set("0123456789+-" + decimal)
            clean = str.maketrans({decimal: "."} | dict.fromkeys(junk))
            with suppress(ValueError):
                numbers = [float(match[0].translate(clean)) for match in found]
                return NumberText("".join(sorted(junk)), decimal, bool(words)), numbers
    return None


def _dates_among_words(cells: list[str]) -> tuple[DateText, list[datetime]] | None:
    """A few cells may say "unknown" or "Total"."""
    if not any(map(_MAY_BE_DATE.search, cells[:8])):
        return None
    words = {cell for cell in set(cells) if not _DIGIT.search(cell)}
    dates = [cell for cell in cells if cell not in words] if words else cells
    if len(cells) - len(dates) > max(1, _MOST_GAPS * len(cells)) or (words and len(dates) < 3):
        return None
    found = _dates(dates)
    return found and (replace(found[0], gaps=bool(words)), found[1])


def _dates(cells: list[str]) -> tuple[DateText, list[datetime]] | None:
    if len(cells[0]) > 40 or not _MAY_BE_DATE.search(cells[0]):
        return None
    with suppress(ValueError):
        return DateText(), [
            datetime.fromisoformat(cell.strip()).replace(tzinfo=None) for cell in cells
        ]
    distinct = list(dict.fromkeys(cells))
    tried = [*distinct[:: 1 + len(distinct) // _MOST_PARSED], distinct[-1]]
    times = _TIMES[1:] if ":" in cells[0] else _TIMES[:1]
    formats = [*(day + time for day in _DAYS for time in times), *_MONTHS]
    readings = {form: read for form in formats if (read := _parsed(tried, form))}
    if not readings:
        return None

    # Of 01/02 and 02/01, the likelier reading puts the rows in order, and has not only Januaries.
    def oddness(form: str) -> tuple[bool, bool]:
        dates = readings[form].values()
        is_one_month = len({d.month for d in dates}) == 1 < len({d.year for d in dates})
        return any(a > b for a, b in pairwise(dates)), is_one_month

    form = min(readings, key=oddness)
    ambiguous = any(read != readings[form] for read in readings.values())
    return DateText(form, ambiguous), [readings[form][c] for c in cells if c in readings[form]]


def _parsed(cells: Iterable[str], form: str) -> dict[str, datetime] | None:
    try:
        return {cell: datetime.strptime(cell, form) for cell in cells}
    except ValueError:
        return None
