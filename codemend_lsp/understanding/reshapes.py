"""What a wish to change a plot's data states, as typed parts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.charts.linking import DENIALS
from codemend_lsp.understanding.charts.spelling import joined, name_words, stem, telling, words_in
from codemend_lsp.understanding.lexicon import find, spellings, words
from codemend_lsp.understanding.names import is_sibling
from codemend_lsp.understanding.row_tests import RowTest, numbers_said, read_row_test, span_said
from codemend_lsp.understanding.units import Unit, unit_said
from codemend_lsp.understanding.values import Values
from codemend_lsp.understanding.wish import QUOTES, Wish

Name = TypeVar("Name")

LINKED = 0.55  # the least likeness at which words are taken for a name
_LIST_SIGN = re.compile(r"\s*(?:,\s*(?:and |or |then )?|\band\b|\bor\b|&)\s*")
_LOOKS = (("color", "colour"), ("linestyle", "linestyle"))
_UNIT = re.compile(r"\b(?:in|into|to|from|as|use) ((?:degrees )?[^\s,.]+)")
_SPEC = re.compile(r",?(?:\.\d[fge%]|d)")
_SCALES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}
_SCALE = re.compile(r"\b(?:in|to|as) \$?(k|bn|thousands?|[mb]illions?)\b")
_NEW_NAME = re.compile(r".*\b(?:into|as|called|named) (?!(?:a|an|one|the) )([^,;()]+?)\.?$")
_FIGURE = r"-?\d+(?:\.\d+)?\b"
_NUMBERED = re.compile(
    rf"\b([^\W\d]\w+)(?: (?:of|is|are|equals|number))?(?: ?==? ?| #?)"
    rf"({_FIGURE}(?:(?:, |,? and |,? or ){_FIGURE})*)"
)
_MOST_COUNTED = 100
_COUNTING = ("first", "last", "every")  # their number may stand outside the mark
_LONGEST_TEST = 8  # words
_NAMING = (Tag.SERIES, Tag.X, Tag.Y, Tag.GROUP, Tag.SPARED_SERIES)


@dataclass(frozen=True)
class Mention:
    """Words that name a series, a category, a column or a variable."""

    quotation: str  # for messages
    tag: Tag = Tag.SERIES

    @cached_property
    def _words(self) -> tuple[str, ...]:
        return name_words(self.quotation)

    @property
    def axis(self) -> str:
        """ "x" or "y", if that is all that it says."""
        said = [word for word in self._words if word not in ("the", "axis", "values")]
        return said[0] if said in (["x"], ["y"]) else ""

    @property
    def is_negated(self) -> bool:
        return self._words[:1] in (("non",), ("not",))

    @property
    def is_lines(self) -> bool:
        said = self.quotation.lower()
        return spellings("marks").get(said) == "lines" or said in ("series", "ones", "those")

    @property
    def is_statistic(self) -> bool:
        return self.quotation.lower() in spellings("statistics")

    @property
    def ordinal(self) -> int | None:
        known = words()["ordinals"] | {"last": -1}
        return known.get(self._words[0]) if len(self._words) == 1 else None

    @property
    def test(self) -> RowTest | None:
        """ "2023" may name a series, or the rows of a year."""
        return read_row_test(self.quotation)

    def likeness(self, name: object) -> float:
        """From 0 to 1."""
        said, own = self._words, name_words(str(name))
        if not said or not own:
            return 0.0
        if joined(said) == joined(own):
            return 1.0 if self.quotation == str(name) else 0.98
        if is_sibling(said, own):
            return 0.0
        said, own = tuple(telling(said)), tuple(telling(own))
        heard, named = _covered(said, own), _covered(own, said)
        whole, part = "".join(own), "".join(said)
        is_short = part.isalpha() and len(part) > 1 and part == "".join(word[0] for word in own)
        is_inside = (
            len(part) > 2 and part.isalpha() and (whole.startswith(part) or whole.endswith(part))
        )
        differs = {w for w in said if len(w) < 2 or w.isdigit()} - set(own)
        return max(
            0.0 if differs else heard * (0.72 + 0.2 * named),
            (0.55 + 0.3 * heard) * named if named > 0.8 else 0.0,
            0.7 * (is_short or is_inside),
        )

    def is_sibling_of(self, name: object) -> bool:
        """Whether one word alone sets it apart, as in "v3" beside "Model v2"."""
        own = name_words(str(name))
        others = [word for word in self._words if word not in own]
        is_formed_alike = self._words[1:] or [*map(len, own)] == [*map(len, others)]
        return len(others) == 1 and bool(is_formed_alike) and is_sibling(self._words, own)

    def among(self, names: Iterable[Name]) -> list[Name]:
        """Those that it is most like, if it is like any."""
        scores = {name: self.likeness(name) for name in names}
        best = max(scores.values(), default=0)
        return [name for name, score in scores.items() if score == best >= LINKED]

    def parts(self) -> list[Mention]:
        pieces = (piece.strip(QUOTES + " ") for piece in _LIST_SIGN.split(self.quotation))
        return [Mention(piece, self.tag) for piece in pieces if piece]


def _covered(these: Sequence[str], those: Sequence[str]) -> float:
    return sum(max(_alike(word, other) for other in those) for word in these) / len(these)


def _alike(word: str, other: str) -> float:
    if stem(word) == stem(other):
        return 1.0
    short, long = sorted((word, other), key=len)
    if len(short) < 3 or not (short + long).isalpha():
        return 0.0
    if long.startswith(short):
        return 0.9
    is_near = len(short) > 3 and short[0] == long[0] and len(long) - len(short) < 3
    return 0.85 * (is_near and SequenceMatcher(None, short, long).ratio() >= 0.8)


@dataclass(frozen=True)
class Asked:
    """Where the model has marked no words for a part, that part is sought in the whole wish."""

    mentions: tuple[Mention, ...] = ()  # in the order said
    tests: tuple[RowTest, ...] = ()
    numbers: tuple[float, ...] = ()
    span: str = ""  # the days of a "7 day" window
    units: tuple[Unit, ...] = ()
    statistic: str = ""
    texts: tuple[str, ...] = ()
    looks: dict[str, str] = field(default_factory=dict)  # keywords for a new series, as source
    _text: str = ""
    format: str = ""  # of a number, as `format` takes it
    drops_by_denial: bool = False  # "without sequels", unlike "drop homes without a garage"

    @property
    def named(self) -> list[Mention]:
        """Those that are not set aside, as the old column is in "this instead of that"."""
        return [each for each in self.mentions if each.tag != Tag.SPARED_SERIES]

    @property
    def unmarked_test(self) -> RowTest | None:
        """A comparison or a date, which cannot be mistaken for other words."""
        test = read_row_test(self._text)
        is_plain = test and (test.is_bound or test.dates or test.span or test.is_counted)
        short = _in_fewest_words(test) if test and is_plain else None
        return short if short and len(short.quotation.split()) < _LONGEST_TEST else None

    @property
    def is_percent(self) -> bool:
        return "%" in self._text or "percent" in self._text.lower()

    @property
    def is_stacked(self) -> bool:
        return re.search(r"(?i)(?<!not )(?<!n't )\bstack", self._text) is not None

    @property
    def height(self) -> str:
        """ "top" or "bottom", where a place in a stack is stated."""
        return next((word for word in name_words(self._text) if word in ("top", "bottom")), "")

    @property
    def scale(self) -> float:
        """Of "in thousands"; 0 where none is said."""
        found = _SCALE.search(self._text.lower())
        return _SCALES[found[1].removesuffix("s")] if found else 0

    def denies(self, name: object) -> bool:
        """Whether the wish is about the rows that are not so, as "only those not closed" is."""
        said = (f"{denial} {article} {name}" for denial in DENIALS for article in ("", "a", "an"))
        return not self.drops_by_denial and bool(self.spelled(said))

    @property
    def undenied(self) -> str:
        """The wish without its first denial; "" if it has none."""
        first = next((word for word in words_in(self._text) if word.text in DENIALS), None)
        return self._text[: first.span.start] + self._text[first.span.end + 1 :] if first else ""

    def new_name(self, known: Iterable[Any]) -> str:
        """A text to show, or else the words after "into", if the plot has none like them."""
        found = _NEW_NAME.search(self._text)
        is_new = found and not Mention(found[1]).among(known)
        return next(iter(self.texts), found[1].strip(QUOTES) if found and is_new else "")

    def around(self, test: RowTest) -> list[Mention]:
        """What a comparison may be about: the few words before it, or the one after it."""
        before, _, after = self._text.partition(test.quotation)
        said, counted = before.split(), re.findall(r"\d ([^\W\d]{4,})", test.quotation + after)[:1]
        said = said[:-1] if said[-1:] in (["is"], ["are"], ["of"], ["was"]) else said
        near = (" ".join(said[-size:]) for size in (3, 2, 1) if len(said) >= size)
        following = [] if any(map(str.isdigit, test.quotation)) else after.split()[:1]
        return [Mention(words) for words in (*near, *counted, *following)]

    def before(self, test: RowTest) -> list[Mention]:
        """Each word that leads up to a test."""
        return [Mention(word) for word in re.findall(r"\w+(?:['’]t)?", self._lead(test))]

    def value_tested(self, test: RowTest) -> tuple[str, Mention] | None:
        """The statistic, "first" or "last" that is stated before a test, with its words."""
        lead = self._lead(test)
        found = [*find({**spellings("statistics"), **spellings("series_ends")}, lead)]
        return next(((name, Mention(lead[slice(*at)])) for name, at in reversed(found)), None)

    def _lead(self, test: RowTest) -> str:
        lead, found, _ = self._text.partition(test.quotation)
        return lead.lower() if found else ""

    @property
    def every_number(self) -> list[float]:
        """Those in figures that stand alone, marked or not."""
        found = re.findall(rf"(?<![\w.-]){_FIGURE}", self._text)
        return [number for each in found for number in numbers_said(each)]

    def numbered(self) -> list[tuple[Mention, RowTest]]:
        """Each word that numbers follow, as in "trials 3 and 4" or "ages of 0"."""
        found = _NUMBERED.findall(self._text.replace("−", "-"))
        return [(Mention(w), RowTest("in", numbers_said(n), quotation=n)) for w, n in found]

    @property
    def counted(self) -> Mention | None:
        """The plural after the only number, if that is a count."""
        said = re.findall(r"[\w.-]*\w", self._text.lower())
        plurals = (b for a, b in pairwise(said) if numbers_said(a) and b.endswith("s"))
        is_count = len(self.numbers) == 1 and self.numbers[0] in range(2, _MOST_COUNTED)
        return next(map(Mention, plurals), None) if is_count else None

    def measures(self, number: int) -> bool:
        """Whether a unit follows it, as in "the top 15 m". Days and months can be counted."""
        said = re.search(rf"\b{number} ?(?!in\b)([^\W\d]+)(?![\w'-])", self._text)
        unit = unit_said(said[1]) if said else None
        return unit is not None and unit.kind != "time"

    def spelled(self, names: Iterable[Any]) -> list[Mention]:
        """The names that the wish spells in full, in its order."""
        said = _key(self._text)
        own = (str(name) for name in names if len(str(name)) > 1 and name_words(str(name)))
        places = {name: said.find(_key(name)) for name in own}
        found = [name for name in sorted(places, key=places.__getitem__) if places[name] >= 0]
        keys = {_key(name): name for name in reversed(found)}  # "Oslo" and "oslo" are one
        whole = (key for key in keys if not any(key != other and key in other for other in keys))
        return [Mention(name) for name in sorted(map(keys.__getitem__, whole), key=found.index)]

    def hinted(self, names: Iterable[Any]) -> list[Mention]:
        """The same, or else the single words that are much like a name."""
        names = list(names)
        each = (Mention(word) for word in re.findall(r"[^\W\d_]{4,}", self._text))
        return self.spelled(names) or [m for m in each if any(m.likeness(n) >= 0.7 for n in names)]

    def listed(self, mentions: Sequence[Mention], names: Iterable[Any]) -> list[Mention]:
        """With the names that stand in one list with them."""
        items = [item.strip("()" + QUOTES) for item in _LIST_SIGN.split(self._text.rstrip(".?!"))]
        names, found = list(names), list(mentions)
        for before, item, after in zip(["", *items], items, [*items[1:], ""], strict=False):
            said = item.split()
            if not said or any(mention.quotation in item for mention in found):
                continue
            if any(before.endswith(mention.quotation) for mention in found):
                word = Mention(said[0])
            elif any(after.startswith(mention.quotation) for mention in found):
                word = Mention(said[-1])
            else:
                continue
            found += [word] if word.among(names) else []
        return found


def _in_fewest_words(test: RowTest) -> RowTest:
    """For a title: "since March", and not the whole wish."""
    said = test.quotation.split()
    for size in range(1, min(len(said), _LONGEST_TEST)):
        for start in range(len(said) - size + 1):
            short = read_row_test(" ".join(said[start : start + size]))
            if short and replace(short, quotation=test.quotation) == test:
                return short
    return test


def _key(text: str) -> str:
    return f" {' '.join(map(stem, name_words(text)))} "


def asked_in(wish: Wish, linked: Sequence[object] = ()) -> Asked:
    """`linked` are names of the script that the wish spells, for where no words are marked."""
    mentions, tests, values = [], [], []
    for tag, span in _joined_parts(wish):
        said = wish.said(span)
        if tag == Tag.CONDITION and (test := _whole_test(wish, span)):
            tests.append(_in_fewest_words(test) if test.is_bound else test)
        elif tag in (*_NAMING, Tag.CONDITION):
            mentions.append(Mention(said, Tag.SERIES if tag == Tag.CONDITION else tag))
        elif tag == Tag.VALUE:
            values.append(said)
    whole = read_row_test(wish.text) if tests and not any(t.is_bound for t in tests) else None
    if whole and whole.test == "between":  # its ends were marked apart
        tests = [_in_fewest_words(whole)]
    stated = " ; ".join(values).lower()
    statistics = (
        name for t in (stated, wish.plain) for name, _ in find(spellings("statistics"), t)
    )
    marked, unmarked = (map(unit_said, each) for each in (values, _UNIT.findall(wish.text)))
    return Asked(
        tuple(mentions if mentions or tests else (Mention(str(name)) for name in linked)),
        tuple(tests),
        _numbers_in(stated, wish.open, wish.plain),
        span_said(stated) or span_said(wish.plain),
        tuple(filter(None, marked)) or tuple(filter(None, unmarked)),
        next(statistics, ""),
        tuple(map(wish.said, wish.spans(Tag.TEXT))),
        {name: found[0].source for name, kind in _LOOKS if (found := Values(wish).marked(kind))},
        wish.text,
        _format_in(wish),
    )


def _joined_parts(wish: Wish) -> list[tuple[Tag, Span]]:
    """The model may mark a condition on either side of a currency's sign."""
    parts: list[tuple[Tag, Span]] = []
    for tag, span in wish.parts:
        last = parts[-1][1] if parts and tag == parts[-1][0] == Tag.CONDITION else None
        if last and wish.text[last.end : span.start].strip() in tuple("$€£¥"):
            parts[-1] = tag, Span(last.start, span.end)
        else:
            parts.append((tag, span))
    return parts


def _numbers_in(*texts: str) -> tuple[float, ...]:
    """Of the first text that has any. Digits count before words, as in "top 4 and one more"."""
    ordered = sorted(texts, key=lambda text: not any(map(str.isdigit, text)))
    return next(filter(None, map(numbers_said, ordered)), ())


def _format_in(wish: Wish) -> str:
    stated = (found.source.strip("'") for found in Values(wish).of("format"))
    spec = next((found[0] for text in stated if (found := _SPEC.search(text))), "")
    return spec.replace("d", ".0f").replace("f", "%") if "percent" in wish.plain else spec


def _whole_test(wish: Wish, span: Span) -> RowTest | None:
    """The mark may cover only the number of "under 5", or one end of a range."""
    marked = read_row_test(wish.said(span))
    before, after = wish.text[: span.start].split()[-3:], wish.text[span.end :].split()[:3]
    if marked and marked.test != "in" and (marked.numbers or marked.test not in _COUNTING):
        with_unit = read_row_test(" ".join([wish.said(span), *after[:1]]))
        is_longer = with_unit and with_unit.unit and with_unit.numbers == marked.numbers
        return with_unit if is_longer else marked
    if len(wish.spans(Tag.CONDITION)) > 1:
        return marked
    wider = read_row_test(" ".join([*before, wish.said(span), *after]))
    return _in_fewest_words(wider) if wider and (wider.is_bound or wider.is_counted) else marked
