"""The places on an axis that a wish names: numbers, the script's variables, or categories."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemend_lsp.facts.figures import Figure, Value, Variable
from codemend_lsp.facts.series import role_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.formulas import read_formulas
from codemend_lsp.understanding.lexicon import find, spellings, words
from codemend_lsp.understanding.measures import read_measures
from codemend_lsp.understanding.mentions import possible_names
from codemend_lsp.understanding.numbers import numbers_in, spell
from codemend_lsp.understanding.quantities import Quantity
from codemend_lsp.understanding.setting import Setting
from codemend_lsp.understanding.units import Unit, between, unit_in, unit_said
from codemend_lsp.understanding.wish import QUOTES, Stated, Wish, overlaps

_LEADS = re.compile(
    r"(?:\b(?:at|from|to|until|between|and|after|before|above|below|of)|[=,±]|\+/?-|minus)"
    r" ?(?:the |my |our )?'?$"
)
_ENDS_RANGE = re.compile(r"'? ?(?:to|until|and|-|\.\.) ?'?")
_AROUND = re.compile(r"%? ?(?:±|\+/?-|plus or minus) ?")
_BOTH_SIGNS = re.compile(r"(?:±|\+/?-|plus or minus) ?$")
_ONE_VALUE = re.compile(r"(?:arg|idx)(?:max|min)\(|(?:quantile|percentile)\([^\[]*$")
_ONE_DATE = re.compile(r"""(?:\w+\.)*(?:Timestamp\(|date(?:time\d*)?\(|to_datetime\(["'])""")
_HEADER = re.compile(r"def \w+(\([^\0]*?\))(?: ->.*)?:")
_PARAMETER = re.compile(r"[(,]\s*([^\W\d]\w*)")
_UNIT = re.compile(r" ?((?:degrees? )?[°%]?(?:[^\W\d]+(?:/\w+)?)?)")
_LARGE = {"M": 1e6, "m": 1e6, "B": 1e9}
_PLACE_WORDS = re.compile(
    r"(?:\b(?:at|for|during|between|from|after|before|above|below|mark|marking|shade|highlight"
    r"|indicate|indicating|showing|representing)|(?= whe(?:re|n)\b)) (?!(?:at|for|between|from)\b)"
    r"(\S.*?)(?=,|  | (?:in|on|with|as|using|so|and|please)\b|\W*$)"
)
_OFFSET = re.compile(
    r"(?<=\bat )[\d.]+ ?(?:%|sds?|sigmas?|std|standard deviations?)"
    r" (?:above|below|over|under) the \w+"
    r"|(?<=\bat )the \w+ (?:plus|minus) [\d.]+%?"
)
_LOOKS = ("alpha", "thickness", "size", "width")
_NO_PLACE = frozenset(["some", "somewhere", "reference", "region", "strip", "part", "me", "it"])


class Place(NamedTuple):
    source: str
    span: Span
    value: float | None = None
    unit: str = ""  # or whatever other word follows the number
    variable: Variable | None = None

    @property
    def is_date(self) -> bool:
        return self.variable is not None and bool(_ONE_DATE.match(self.variable.value.text))

    def stated(self) -> Stated:
        return Stated(self.source, self.span, variable=self.variable)


def numbers_as_places(wish: Wish) -> list[Place]:
    """A number that the model took for a condition is one too: nothing is picked by it."""
    wish = wish.retagged(wish.spans(Tag.CONDITION), Tag.VALUE)
    looks = [one.span for name, one in read_measures(wish).items() if name in _LOOKS]
    numbers = [one for one in numbers_in(wish) if not overlaps(one.span, looks)]
    units = [one.unit or _UNIT.findall(wish.text, one.span.end)[0] for one in numbers]
    if len(numbers) == 2 and _ENDS_RANGE.fullmatch(
        wish.plain, numbers[0].span.end, numbers[1].span.start
    ):
        units[0] = numbers[0].unit or units[1]
    return [Place(n.source, n.span, n.value, unit) for n, unit in zip(numbers, units, strict=True)]


def with_variables(
    numbers: list[Place], wish: Wish, figure: Figure, setting: Setting
) -> list[Place]:
    """Beside a number, a variable counts only in a formula or as the other end of a range."""
    script = setting.script
    if numbers and not (wish.names or re.search(r"\w[_(]\w|\b[b-z]\b", wish.text)):
        return numbers
    parameters = _parameters(figure, script.text)
    is_inside = any(block.kind == "def" for block in figure.calls[-1].statement.blocks)
    variables = [*parameters, *script.variables(figure.span.end if is_inside else setting.cursor)]
    named = list(_spelt(wish, [one for one in variables if _may_be_a_place(one, figure)]))
    spelt = [place.variable for place in named if place.variable]
    last = max(spelt, key=lambda variable: variable.statement.span, default=None)
    formulas = read_formulas(Wish(wish.text), spelt, of_numbers=True)
    led = (one for one in formulas if spelt or _LEADS.search(wish.plain, 0, one.span.start))
    found = [Place(one.source, one.span, variable=last) for one in led if "x" not in one.names]
    numbers = [one for one in numbers if not overlaps(one.span, (own.span for own in found))]
    named = [one for one in named if not overlaps(one.span, (own.span for own in found))]
    if numbers:
        named = [one for one in named if any(_are_joined(one, other, wish) for other in numbers)]
    else:
        own = [one for one in named if _LEADS.search(wish.plain, 0, one.span.start)]
        named = own if own or found else [one for one in named if _is_telling(one, wish)]
    once = {place.span.start: place for place in reversed([*found, *named])}
    return sorted([*numbers, *once.values()], key=lambda place: place.span)


def _parameters(figure: Figure, script: str) -> list[Variable]:
    """Of the function that draws it."""
    statement = figure.calls[0].statement
    starts = [block.span.start for block in statement.blocks if block.kind == "def"]
    header = _HEADER.search(script, starts[-1], statement.span.start) if starts else None
    names = _PARAMETER.findall(header[1]) if header else []
    return [Variable(name, "unknown", Value(Span(0, 0), name), statement) for name in names]


def spread(places: list[Place], wish: Wish) -> list[Place]:
    """The two ends of "50 ± 5" and of "±5"."""
    if len(places) == 1 and _BOTH_SIGNS.search(wish.plain, 0, places[0].span.start):
        (end,) = places
        return [end._replace(source=f"-{end.source}", value=end.value and -end.value), end]
    if len(places) != 2 or not _AROUND.fullmatch(_between(places[0], places[1], wish)):
        return places
    centre, reach = places
    if centre.value is not None and reach.value is not None:
        ends = zip(places, (centre.value - reach.value, centre.value + reach.value), strict=True)
        return [Place(spell(end), own.span, end, reach.unit) for own, end in ends]
    size = f"({reach.source})" if re.search(" [-+] ", reach.source) else reach.source
    signed = zip(places, "-+", strict=True)
    return [
        Place(f"{centre.source} {sign} {size}", own.span, variable=own.variable)
        for own, sign in signed
    ]


def _between(one: Place, other: Place, wish: Wish) -> str:
    first, second = sorted([one.span, other.span])
    return wish.plain[first.end : second.start]


def _are_joined(one: Place, other: Place, wish: Wish) -> bool:
    between = _between(one, other, wish)
    return bool(_ENDS_RANGE.fullmatch(between) or _AROUND.fullmatch(between))


def _is_telling(place: Place, wish: Wish) -> bool:
    """Whether the name can hardly be there for another reason."""
    is_shown = overlaps(place.span, wish.spans(Tag.TEXT, Tag.PANEL))
    is_one = place.variable is not None and _is_one_value(place.variable)
    return is_one and not is_shown and bool(possible_names(wish.said(place.span)))


def _is_one_value(variable: Variable) -> bool:
    code = variable.value.text
    return variable.kind == "number" or bool(_ONE_VALUE.search(code) or _ONE_DATE.match(code))


def _may_be_a_place(variable: Variable, figure: Figure) -> bool:
    if variable.kind not in ("number", "vector", "unknown"):
        return False
    given = (a.value.text for c in figure.calls if role_of(c) == "draw" for a in c.arguments)
    return (_is_one_value(variable) or variable.kind == "unknown") and variable.name not in given


def _spelt(wish: Wish, variables: Sequence[Variable]) -> Iterator[Place]:
    """By its name, also in words, as "the pass mark" spells `PASS_MARK`. The longest first."""
    quoted = [s for s in wish.spans(Tag.TEXT) if wish.text[s.start] in QUOTES.replace("`", "")]
    for variable in sorted(variables, key=lambda one: -len(one.name)):
        name, is_short = re.escape(variable.name).replace("_", "[_ -]"), len(variable.name) < 3
        spelling = rf"(?<![\w.]){name}\b(?![ -]?(?:axis|=)| (?:\w+ )?(?:line|band)\b)"
        found = list(re.finditer(spelling, wish.text, 0 if is_short else re.IGNORECASE))
        is_article = variable.name == "a" and " a " in f" {wish.text}"
        for one in found or re.finditer(rf"(?i)\b{name}(?= line\b)", wish.text):
            if not (is_article or overlaps(Span(*one.span()), quoted)):
                yield _scaled(Place(variable.name, Span(*one.span()), variable=variable), wish)


def _scaled(place: Place, wish: Wish) -> Place:
    """With the sign or the factor before it: "-limit", "half the limit"."""
    start, end = place.span
    if re.search(r"(?<![\w+/)] )(?<![\w+/)])-$|\bat -$|\band -$", wish.plain[:start]):
        return place._replace(source=f"-{place.source}", span=Span(start - 1, end))
    for factor, span in find(words()["factors"], wish.plain[:start]):
        if wish.plain[span.end : start] in (" ", " the ", " of ", " of the "):
            source = f"{spell(factor, 4)} * {place.source}"
            return place._replace(source=source, span=Span(span.start, end))
    return place


def categories_as_places(wish: Wish, quantity: Quantity) -> list[Place]:
    text, marked = wish.without([Tag.TEXT, Tag.PANEL]), wish.spans(Tag.VALUE, Tag.SERIES)
    found = (
        Place(source, Span(*spelt.span()))
        for name, source in quantity.categories.items()
        if (spelt := re.search(rf"(?<!\w)(?:{_spellings(name.lower())})(?!\w)", text))
        and (_LEADS.search(text, 0, spelt.start()) or overlaps(Span(*spelt.span()), marked))
        and (name[1:] or wish.text[slice(*spelt.span())] == name)
    )
    return sorted(found, key=lambda place: place.span)


def _spellings(name: str) -> str:
    whole = (one.lower() for one in (*calendar.month_name, *calendar.day_name))
    return "|".join([*(one for one in whole if name and one[:3] == name), re.escape(name)])


def units_of(place: Place, quantity: Quantity) -> tuple[Unit, Unit] | None:
    """The place's own and that of the axis, if they are of one kind."""
    said = unit_said(place.unit) if place.unit not in ("in", "a") else None
    readings = [said, *[unit_said("°C")] * (said is not None and said.symbol == "degrees")]
    for own in filter(None, readings):
        if held := next(filter(None, (unit_in(name, own.kind) for name in quantity.names)), None):
            return own if own is said else held[0], held[0]
    return None


def on_axis(place: Place, quantity: Quantity) -> Place:
    """In the axis's own unit."""
    if place.value is None:
        return place
    value, largest = place.value, max(map(abs, quantity.extent or [0]))
    if place.unit == "%":
        value /= 100 if quantity.has_fractions else 1
    elif units := units_of(place, quantity):
        conversion = between(*units)
        value = value * conversion.factor + conversion.offset
    elif place.unit in _LARGE and largest > _LARGE[place.unit] / 100:
        value *= _LARGE[place.unit]
    return place if value == place.value else place._replace(source=spell(value, 6), value=value)


def offset_from(wish: Wish) -> Span | None:
    """In "2 SD above the mean" and "the goal plus 10", the number is no place."""
    found = _OFFSET.search(wish.without([Tag.TEXT, Tag.PANEL]))
    return Span(*found.span()) if found else None


def unknown_place(wish: Wish) -> Span | None:
    """The words that say where, in a wish in which no place was found."""
    text = wish.without([Tag.TEXT, Tag.PANEL, Tag.SPARED_PANEL])
    for found in _PLACE_WORDS.finditer(text):
        said = set(possible_names(found[1])) - _NO_PLACE - spellings("directions").keys()
        if said or re.search(r"\bthe (?:limit|total|start|end)", found[1]):
            return Span(*found.span(1))
    number = re.search(r"\bat (?:the )?(\S*(?: ?= ?)?-?\d[\d.]*\d?)", wish.without([Tag.TEXT]))
    return Span(*number.span(1)) if number else None
