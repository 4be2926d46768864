"""Links words to a table's columns and values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from codemend_lsp.facts.chart import Period
from codemend_lsp.facts.roles import is_many, is_time, yes_of
from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.ranking.meanings import ADDITIVE, meaning_of, vector_of
from codemend_lsp.understanding.charts.likeness import (
    by_meaning,
    is_opposite,
    known_form,
    likeness,
    means_quotient,
    of_words,
    only_resembles,
    unspelt,
)
from codemend_lsp.understanding.charts.spelling import (
    SMALL_WORDS,
    Name,
    Unit,
    hint_of,
    joined,
    name_words,
    names_of,
    stem,
    telling,
)
from codemend_lsp.understanding.units import unit_said

LEAST = 0.3  # the score of the faintest link
_MOST_NAMED = 30  # in a message
_HINTED, _HINTS_AT = 0.66, 0.77
SPELT = 0.8  # the score from which a link is by spelling
_MOST_VALUES = 600  # that are compared one by one, where none is spelt
_PERIODS: dict[Period, str] = {
    "hour of day": "hour of day|hour of the day|time of day|time of the day",
    "weekday": "weekday|day of week|day of the week",
    "month of year": "month of year|month of the year|calendar month",
    "hour": "hour|hourly",
    "day": "day|daily",
    "week": "week|weekly",
    "month": "month|monthly",
    "quarter": "quarter|quarterly",
    "year": "year|yearly|annual|annually|yr",
}
_PERIOD_OF = {joined(text.split()): p for p, texts in _PERIODS.items() for text in texts.split("|")}
# "Soil" is more likely "Soil Type" than "Soil Moisture".
_KINDS = [(word,) for word in "id name type category group code".split()]
_OF_ITS_KIND, _COMPLETED = 0.95, 0.88
_MUCH_ALIKE = 0.55  # of two words
_OF_RATES = -0.065  # a word that leans so far from amounts makes a rate of one
_OF_LEVELS = -0.035  # and one that leans so far, at a name's end, a level
_LONG_TAIL, _MANY_ROWS = 20, 100
DENIALS = ("without", "no", "non", "not")
# What a column is called that holds the places after these words.
ENDS = {
    "from": "from origin source start departure pickup sender".split(),
    "to": "to destination dest target end arrival dropoff recipient".split(),
}
_OF_FLAGS = ("is", "was", "has", "flag")
_TIME = ("time", "date", "timeline", "period")


class Link(NamedTuple):
    column: Column
    score: float  # 1 for its name, about 0.85 for a part of that, less for a synonym
    period: Period | None = None  # of a date
    value: str | None = None
    years: int | None = None  # in each step of a date or a year


def chance(score: float) -> float:
    """That words whose best link has this score mean a column at all."""
    return min(1.0, max(0.0, (score - 0.22) / 0.44))


def period_in(words: Sequence[str]) -> tuple[Period | None, Sequence[str]]:
    """A unit of time, and the words around it."""
    for length in range(min(4, len(words)), 0, -1):
        for start in range(len(words) - length + 1):
            if period := _PERIOD_OF.get(joined(words[start : start + length])):
                return period, [*words[:start], *words[start + length :]]
    return None, words


@lru_cache(maxsize=128)
def columns_for(text: str, table: Table) -> list[Link]:
    """Best first."""
    said, names = name_words(text), names_of(table)
    if not said:
        return []
    whole = [name for name in names.whole.get(joined(said), ()) if name.value is None]
    if not whole and (decades := _by_decade(said, table)):
        return decades
    if said[1:] and means_quotient(said[-1]) and (flag := flag_for(" ".join(said[:-1]), table)):
        return [Link(name.column, 1) for name in whole] or [Link(flag, _OF_ITS_KIND)]
    rivals = [name for name in names.parts.get(joined(said), ()) if name.value is None]
    if not (whole or rivals) and is_subject(text, table):
        titles = (c for c in (*table.index, *table.columns) if is_many(c))
        title = max(titles, key=lambda column: column.distinct, default=None)
        if title:
            return [Link(title, _OF_ITS_KIND)]
    links = [Link(n.column, _score(said, n)) for n in (whole + rivals) or names.columns]
    if period_in(said)[0] and not period_in(said)[1]:
        links = [link for link in links if not _is_unread_date(link)]
    links += _of_time(said, table)
    best: dict[tuple[str, Period | None], Link] = {}
    for link in sorted(links, key=lambda link: -link.score):
        best.setdefault((link.column.name, link.period), link)
    return [link for link in best.values() if link.score >= LEAST]


def _by_decade(said: Sequence[str], table: Table) -> list[Link]:
    rest = [word for word in said if stem(word) != stem("decade")]
    has_own = stem("decade") in names_of(table).parts
    if len(rest) == len(said) or has_own:
        return []
    links = columns_for(" ".join(["year", *rest]), table)
    return [link._replace(period=None, years=10) for link in links if is_time(link.column)]


def flag_for(text: str, table: Table) -> Column | None:
    """The column of yes and no that the words spell."""
    best = next(iter(columns_for(text, table)), None)
    if best is None or yes_of(best.column) is None or is_time_itself(text):
        return None
    return None if unspelt(flag_words(best.column), name_words(text)) else best.column


def flag_words(column: Column) -> list[str]:
    return [word for word in name_words(column.name) if word not in _OF_FLAGS]


def is_time_itself(text: str) -> bool:
    return text.lower() in _TIME


def with_likeliest_date(table: Table, words: Sequence[str]) -> Table:
    """Of several dates, one that the words hint at comes first: Sale Date for "homes sold"."""
    dates = [column for column in table.columns if column.kind == "date"]

    def is_hinted(column: Column) -> bool:
        others = {w for each in dates if each is not column for w in name_words(each.name)}
        own = [w for w in telling(name_words(column.name)) if w not in (*others, *_TIME)]
        return any(of_words(word, each) >= _HINTS_AT for word in words for each in own)

    hinted = list(filter(is_hinted, dates)) if dates[1:] else []
    if len(hinted) != 1 or hinted[0] is dates[0]:
        return table
    ordered = iter(sorted(dates, key=lambda column: column is not hinted[0]))
    return replace(table, columns=tuple(next(ordered) if c in dates else c for c in table.columns))


def _is_unread_date(link: Link) -> bool:
    """Serial numbers, or dates in several formats, have no months to group by."""
    column = link.column
    is_known = is_time(column) or column.kind == "unknown" or link.score > 0.8
    return not is_known and "date" in name_words(column.name)


def is_subject(text: str, table: Table) -> bool:
    """Whether the words name the rows themselves, as "book" does those of books.csv."""
    return joined(name_words(text)) == joined(name_words(table.subject)[-1:])


def says_the_rest(word: str, said: Sequence[str], name: Sequence[str]) -> bool:
    """Whether it stands for the one word of the name that is not said."""
    rest = [each for each in telling(name) if stem(each) not in map(stem, said)]
    return len(rest) == 1 and word not in SMALL_WORDS and of_words(word, rest[0]) >= _MUCH_ALIKE


def _score(said: Sequence[str], name: Name) -> float:
    """A category is also known by its values: "country" is near "Japan"."""
    score, column = likeness(said, name.words), name.column
    if name.words[-1:] in _KINDS and joined(name.words[:-1]) == joined(said):
        return _OF_ITS_KIND
    if name.words[:1] == ("total",) and joined(name.words[1:]) == joined(said):
        return _OF_ITS_KIND
    if 1 < len(said) == len(name.words) and says_the_rest(said[0], said[1:], name.words):
        return max(score, _COMPLETED)
    if column.kind == "category" and not is_many(column) and score < 0.8:
        values = [word for value in column.values[:8] for word in name_words(str(value))]
        by_values = by_meaning(telling(said), values)
        score = min(0.8, max(score, by_values) + 0.3 * min(score, by_values))
    return score


def _of_time(said: Sequence[str], table: Table) -> Iterator[Link]:
    period, rest = period_in([known_form(word) for word in said])
    rest = [word for word in rest if word not in (*_TIME, "of", "the")]
    if len(rest) == len(said) or (rest and not period):
        return
    times = time_links(table)
    for link in times:
        if link.column.kind == "date" or period in (None, "year"):
            named = likeness(rest, name_words(link.column.name)) if rest else 0
            score = link.score * (0.8 if rest else 1) if named < 0.7 else min(0.97, named + 0.1)
            yield Link(link.column, score, period if link.column.kind == "date" else None)


def time_links(table: Table) -> list[Link]:
    """What "over time" may mean. The first of several dates is usually the row's own."""
    times = [column for column in (*table.index, *table.columns) if is_time(column)]
    if not times:
        named = (name for name in names_of(table).columns if period_in(name.words)[0])
        return [Link(name.column, 0.8) for name in named if not period_in(name.words)[1]]
    return [Link(column, 0.84 if place else 0.93) for place, column in enumerate(times)]


@lru_cache(maxsize=128)
def values_for(text: str, table: Table) -> list[Link]:
    """Best first."""
    said, names = name_words(text), names_of(table)
    if not said:
        return []
    whole = [name for name in names.whole.get(joined(said), ()) if name.value is not None]
    parts = [name for name in names.parts.get(joined(said), ()) if name.value is not None]
    few = (
        sorted(names.values, key=lambda name: name.column.distinct)[:_MOST_VALUES]
        if not whole + parts
        else []
    )
    scored = (
        Link(n.column, _value_score(text, said, n), None, n.value) for n in whole or parts or few
    )
    return sorted((link for link in scored if link.score >= 0.6), key=lambda link: -link.score)


def _value_score(text: str, said: Sequence[str], name: Name) -> float:
    """Values that mean alike, as "Spain" and "Italy" do, are still different values."""
    if text == name.value:
        return 1
    score = likeness(said, name.words)
    return min(0.9, score) if score > 0.78 else 0


def with_loose_hints(units: Sequence[Unit], table: Table, own: Set[str]) -> list[Unit]:
    """A typo or a synonym is hinted like a part of a name. `own` words never are."""

    def hinted(unit: Unit) -> Unit:
        is_open = not unit.hint and unit.text.isalpha() and unit.text not in own and unit.text[2:]
        links = (
            columns_for(unit.text, table) if is_open and not is_subject(unit.text, table) else []
        )
        close = (link for link in links if link.score >= max(_HINTED, links[0].score - 0.05))
        return unit._replace(hint=reduce(or_, (hint_of(link.column) for link in close), unit.hint))

    return list(map(hinted, units))


def is_additive(column: Column) -> bool:
    """Whether a sum of it means something, as one of costs does and one of ages does not."""
    words, direction = telling(name_words(column.name)), vector_of(ADDITIVE)
    if direction is None or not words:
        return False
    of_values = _leaning_of_values(column)
    head = float(meaning_of((known_form(words[-1]),)) @ direction)
    if of_values <= 0 and head < _OF_LEVELS and len(words[-1]) > 3 and not unit_said(words[-1]):
        return False  # "Sale Price" is a price
    readings = (words, words[:1]) if of_values > 0 else (words,)  # "Cost Forecast" is a cost
    leaning = max(float(meaning_of(tuple(map(known_form, each))) @ direction) for each in readings)
    is_plural = words[-1].endswith("s") and known_form(words[-1][:-1]) == words[-1][:-1]
    return leaning + 0.03 * is_plural + of_values > 0


def is_stand_in(text: str, column: Column) -> bool:
    """Whether the words may mean an amount that the table lacks, as "tax rate" does beside Tax."""
    said, name, direction = name_words(text), name_words(column.name), vector_of(ADDITIVE)
    if (
        is_opposite(said, name)
        or only_resembles(said, name)
        or ("per" in said[:-1] and "per" not in name and is_additive(column))
    ):
        return True
    is_longer = said[1:] and said[-1] in unspelt(said, name) and not unspelt(name, said)
    if direction is None or not is_longer or joined(said) == joined(name):
        return False
    return is_additive(column) and meaning_of((known_form(said[-1]),)) @ direction < _OF_RATES


def _leaning_of_values(column: Column) -> float:
    """Among many rows, amounts have a long tail, and levels such as salaries lie close together."""
    low, high, median = column.low, column.high, column.median
    if not (isinstance(low, int | float) and isinstance(high, int | float) and median):
        return 0
    if column.filled < _MANY_ROWS:
        return 0
    return 0.1 if high > _LONG_TAIL * abs(median) else -0.13 if 0 < high < 8 * low else 0


def lack_of_column(text: str, table: Table) -> str:
    return _lack("column", text, table, [name.column.name for name in names_of(table).columns])


def lack_of_value(text: str, table: Table) -> str:
    groups = (c for c in (*table.index, *table.columns) if c.kind == "category" and not is_many(c))
    return _lack("value", text, table, [str(value) for c in groups for value in c.values[:8]])


def _lack(kind: str, text: str, table: Table, there: Sequence[str]) -> str:
    listed = ", ".join(there[:_MOST_NAMED]) + ", …" * (len(there) > _MOST_NAMED)
    cause = f'{table.name} has no {kind} like "{text}". It has {listed or "none"}.'
    return f"{cause} {table.problem}".strip()
