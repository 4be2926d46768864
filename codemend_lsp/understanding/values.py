"""The values that a wish states, by type. Each is read when it is first asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from codemend_lsp.facts.figures import Call, Figure, Variable
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding import data
from codemend_lsp.understanding.axes import Axis, axis_named
from codemend_lsp.understanding.belonging import by_sign, lies_on, value_for
from codemend_lsp.understanding.data import Datum
from codemend_lsp.understanding.dates import is_ambiguous, read_dates, read_periods
from codemend_lsp.understanding.lexicon import find, name_parts, spellings, words
from codemend_lsp.understanding.measures import read_measures
from codemend_lsp.understanding.names import likeness
from codemend_lsp.understanding.notations import OPEN, Notation, Noted, read_notation
from codemend_lsp.understanding.panels import drawing_as_said
from codemend_lsp.understanding.readers import stated, stated_choices, stated_keywords
from codemend_lsp.understanding.texts import possible_texts, read_introduced
from codemend_lsp.understanding.wish import Stated, Wish, overlaps

__all__ = ["DATED", "NOTHING", "Datum", "Guide", "Stated", "Values", "overlaps"]

DATED = {"date": read_dates, "period": read_periods}
_LATER = re.compile(r"\b(?:after|below|under|beneath|follows?)\b")
_LOOSE = ("number", "colour", "linestyle")
_WORDS_BEFORE = re.compile(r"(?:(\w+) )?(\w+)(?: (?:of|to|at|is|be|to be))?[ =:]+$")


class Adjective(NamedTuple):
    """A second property, as in "a *faint* grid"."""

    keywords: Sequence[str]  # the first that a call accepts is meant
    manner: str
    span: Span
    marked: bool  # by the model, as a value
    qualifies: bool  # it counts on a new call even if it is not marked


class Guide(NamedTuple):
    """What is settled about a reference line or a band, with the script in view."""

    axis: Axis | None = None  # that the wish says its place is on
    span: Span = Span(0, 0)  # of the words that say so
    places: Mapping[str, list[Stated]] = {}  # by type, in the units of the axis
    unknown: Span | None = None  # the words for a place that was not found


_NO_GUIDE = Guide()


@cache
def _adjectives() -> Mapping[str, Mapping[str, Any]]:
    return {word: extra for extra in words()["extras"] for word in extra["words"].split("|")}


@dataclass(frozen=True, eq=False)
class Values:
    """A `Span` here tells values apart; only this room can say which words it covers."""

    _wish: Wish
    guide: Guide = _NO_GUIDE
    implied: Notation = OPEN  # by the label and the script, where the wish leaves it open

    @staticmethod
    def only(value: Stated) -> Values:
        return Values(Wish(value.source, ((Tag.VALUE, Span(0, len(value.source))),)))

    @property
    def wish(self) -> Wish:
        """For this room alone."""
        return self._wish

    def __bool__(self) -> bool:
        return bool(self._wish.text)

    @property
    def is_empty(self) -> bool:
        """Whether the model marked no value and no text."""
        return not self._wish.spans(Tag.VALUE, Tag.TEXT)

    @property
    def is_for_all(self) -> bool:
        """Whether it says "all", "every" or "both"."""
        return any(find(spellings("every"), self._wish.without([Tag.TEXT])))

    @property
    def states_several(self) -> bool:
        """Whether both a text and a value are marked, of which an edit may use only one."""
        return bool(self._wish.spans(Tag.VALUE) and self._wish.spans(Tag.TEXT))

    def of(self, value_type: str) -> list[Stated]:
        """Those that the model marked if there are any, else any in the wish."""
        places = self.guide.places
        return places[value_type] if value_type in places else stated(value_type, self._wish)

    def marked(self, value_type: str) -> list[Stated]:
        found = self.of(value_type) if self._wish.spans(Tag.VALUE) else []
        return [one for one in found if self.is_marked(one)]

    def is_marked(self, value: Stated) -> bool:
        return self._wish.is_value(value.span)

    def quoted(self, value_type: str) -> list[Stated]:
        """With whatever is in quotes taken as text to show."""
        return stated(value_type, self._wish.as_text)

    @property
    def leftover(self) -> list[Stated]:
        """Marked words that are no value of any type, or else were taken for data, as text."""
        spans = [span for span in self._wish.spans(Tag.VALUE) if not overlaps(span, self._owed)]
        spans = spans or self._wish.spans(Tag.X, Tag.Y)
        is_one = len(spans) == 1 and not self.of("position")
        return stated("text", self._wish.retagged(spans, Tag.TEXT)) if is_one else []

    def introduced(self, is_caption: bool) -> Stated | None:
        """A text that the model did not mark, where one is needed."""
        return next(read_introduced(self._wish, is_caption), None)

    def possible_texts(self, used: Sequence[Span]) -> tuple[str, ...]:
        return tuple(self._wish.said(s) for s in possible_texts(self._wish) if s not in used)

    @property
    def listed(self) -> list[Stated]:
        """The series named, as a list of texts. "A after B" lists B first."""
        spans = self._wish.spans(Tag.SERIES)
        spans = [span for span in spans if self._wish.said(span) not in words()["ordinals"]]
        found = stated("texts", self._wish.retagged(spans, Tag.TEXT)) if spans else []
        if len(spans) == 2 and _LATER.search(self._wish.plain, spans[0].end, spans[1].start):
            found = [
                one._replace(source=repr([*map(self._wish.said, spans[::-1])])) for one in found[:1]
            ]
        return [one._replace(parts={"series": one.source}) for one in found]

    @cached_property
    def noted(self) -> Noted:
        own = read_notation(self._wish)
        return own._replace(notation=own.notation.over(self.implied))

    def unnoted(self, used: Sequence[Span]) -> tuple[str, ...]:
        """The traits of its number format that are not among those `used`."""
        return tuple(self._wish.said(s) for s in self.noted.spans if not overlaps(s, used))

    def choices(self, choices: tuple[str, ...]) -> list[Stated]:
        return stated_choices(choices, self._wish)

    @property
    def sureness(self) -> float:
        """That they are read as they were meant."""
        return 0.5 if is_ambiguous(self._wish) else 1.0

    def dates(self, value_type: str, script: Script) -> list[Stated]:
        return list(DATED[value_type](self._wish, script.text))

    @cached_property
    def keywords(self) -> list[tuple[str, Stated]]:
        """`alpha=0.3`, written out."""
        return list(stated_keywords(self._wish)) if "=" in self._wish.text else []

    @cached_property
    def named_numbers(self) -> list[tuple[list[str], Stated]]:
        """ "Font size 16" and "300 dpi", each with the keywords that it may be for."""
        text, found = self._wish.plain, []
        for value in self.of("number") if self._wish.spans(Tag.VALUE) else ():
            before = _WORDS_BEFORE.search(text[: value.span.start])
            after = re.match(r" ?(\w+)", text[value.span.end :])
            said = ["".join(before.groups("")), before[2]] if before else []
            said += [after[1]] if after else []
            found.append(
                ([n for word in said for n in (word, *words()["keywords"].get(word, ()))], value)
            )
        return found

    @cached_property
    def measures(self) -> Mapping[str, Stated]:
        """The numbers that it calls by a word: "radius 2", "3 wide"."""
        return read_measures(self._wish)

    @cached_property
    def signed(self) -> Mapping[str, Stated]:
        """The colours that it gives to what is `positive` and `negative`."""
        return by_sign(self.of("colour"), self._wish)

    def of_series(
        self, datum: Datum, series: Sequence[Datum], found: Sequence[Stated]
    ) -> Stated | None:
        """Which of the values `found` is for one of several new series."""
        return value_for(datum.name, [one.name for one in series], found, self._wish)

    def is_against(self, datum: Datum) -> bool:
        return data.is_against(datum, self._wish)

    def bottom_first(self, layers: Sequence[Datum]) -> list[Datum]:
        """ "A on top of b" names the upper one first."""
        upper, lower = layers[0].span, layers[-1].span
        is_reversed = upper and lower and lies_on(upper.end, lower.start, self._wish)
        return list(reversed(layers) if is_reversed else layers)

    @cached_property
    def adjectives(self) -> list[Adjective]:
        wish = self._wish
        return [
            Adjective(
                extra["keywords"],
                extra["manner"],
                span,
                wish.is_value(span) or extra.get("unmistakable", False),
                extra.get("qualifies", False) or wish.plain[: span.start].split()[-1:] == ["a"],
            )
            for extra, span in find(_adjectives(), wish.open)
        ]

    def switches(self, names: Sequence[str]) -> Iterator[tuple[str, Span]]:
        """The keywords that a marked word spells, as "filled" does `fill`."""
        for span in self._wish.spans(Tag.VALUE):
            for word in re.finditer(r"[a-z]{4,}", self._wish.plain[span.start : span.end]):
                name = next((name for name in names if word[0].startswith(name) and name[3:]), None)
                if name:
                    yield name, Span(span.start + word.start(), span.start + word.end())

    @property
    def direction(self) -> str | None:
        """Which way a gap is to go: the model's manner is that of the bars beside it."""
        return next((way for way, _ in find(spellings("comparatives"), self._wish.open)), None)

    def axis(self, figure: Figure) -> Axis | None:
        return axis_named(figure, self._wish)

    def drawing_as_said(self, calls: Sequence[Call]) -> list[Call]:
        return drawing_as_said(calls, self._wish.open)

    def likeness(self, name: str) -> float:
        return likeness(name_parts(self._wish.text), name)

    def table(self, variables: Sequence[Variable]) -> Variable | None:
        return data.table_meant(self._wish, variables)

    def data(self, variables: Sequence[Variable], table: Variable | None) -> list[Datum]:
        return data.named_data(self._wish, variables, table)

    def formulas(self, variables: Sequence[Variable]) -> list[Datum]:
        return data.computed_data(self._wish, variables)

    def variables(self, variables: Sequence[Variable]) -> list[tuple[Variable, Span]]:
        """Those that the wish spells."""
        return list(data.named_variables(self._wish, variables))

    def may_offer_variable(self, script: Script) -> bool:
        """Asked first, since reading a long script's variables is slow."""
        said = (self._wish.said(span) for span in self._wish.spans(Tag.VALUE, Tag.GROUP, Tag.TEXT))
        return any(script.binds(word) for text in said for word in re.findall(r"[^\W\d]\w*", text))

    def offered(self, variables: Sequence[Variable]) -> list[tuple[Variable, Span]]:
        """The variables that the wish offers as values."""
        marked = self._wish.spans(Tag.VALUE, Tag.GROUP, Tag.TEXT)
        placed = [one.span for one in self.guide.places.get("number", ())]
        found = (pair for pair in self.variables(variables) if overlaps(pair[1], marked))
        return [pair for pair in found if not overlaps(pair[1], placed)]

    @property
    def plots_data(self) -> bool:
        return bool(self._wish.spans(Tag.X, Tag.Y))

    @cached_property
    def _owed(self) -> list[Span]:
        """What an edit must take up to do all that the wish says."""
        wish, kinds = self._wish, ("number", "colour", "linestyle", "marker", "font", "file")
        spans = [one.span for kind in kinds for one in self.marked(kind)]
        spans += [one.span for one in self.adjectives if wish.is_value(one.span)]
        spans = [span for at, span in enumerate(spans) if not overlaps(span, spans[:at])]
        return spans + wish.spans(Tag.TEXT)

    def has_loose_words(self, used: Sequence[Span], keywords: Set[str]) -> bool:
        """Whether a look or number that the model did not mark, and so may be wanted, is unused."""
        looks = (one.span for kind in _LOOSE for one in self.of(kind))
        words = (one.span for one in self.adjectives if keywords.isdisjoint(one.keywords))
        return any(not overlaps(span, [*used, *self._owed]) for span in (*looks, *words))

    def said(self, span: Span) -> str:
        """To show the user what was not done."""
        return self._wish.said(span)

    def unread(self, used: Sequence[Span], data: Sequence[Datum] = ()) -> tuple[str, ...]:
        """The stated values that are not among those `used`, in the user's words."""
        plotted = [one.span for one in data if one.span and one.tag in (Tag.X, Tag.Y, Tag.GROUP)]
        left = sorted(span for span in {*self._owed, *plotted} if not overlaps(span, used))
        return tuple(dict.fromkeys(map(self._wish.said, left)))


NOTHING = Values(Wish(""))
