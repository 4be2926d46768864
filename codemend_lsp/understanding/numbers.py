"""Numbers as people write them, and the types built from them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from datetime import date
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import find, words
from codemend_lsp.understanding.wish import Stated, Wish, overlaps

_DIGITS = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?![,\d])|\d+(?:\.\d+)?|(?<!\.)\.\d+)(?:e[-+]?\d{1,3})?"
_TIMES = re.compile(r"\s?(?:x|times|-?fold)\b(?!\s*[\d.]|[ -]?(?:axis|tick|label|value|pos))")
_LISTED = re.compile(r"\d, ?[-\d.]+, ?[-\d.]+,? (and )?[-\d]")
_BETWEEN = re.compile(r" ?(to|through|until|-|\.\.+) ?")
_BRACKETED = re.compile(r"\([^(),]+,[^(),]+\)")
_EXAMPLE = ("e.g. ", "like ", "such as ", "for example ")
_DEFINITE = ("the ", "these ", "those ", "my ", "our ", "all ")
_TRANSPARENCY = re.compile("transparen|see.?through")
_OF_OPACITY = re.compile(r"[ -](?:transparen|opa[cq]|see.?through)")  # and not "half as opaque"
_DECIMAL_COMMA = re.compile(r"(?<![(\[])-?\d+,\d\d?\b")
_SHAPE = re.compile(
    r"(?: times|x)? as (?:(?P<wide>wide|long)|tall|high) as (?:it is |it's )?(?:wide|tall|high)\b"
)
_WIDEST_RANGE = 100  # the ratio of its ends, if they are to share a "million"
_CHANGE = re.compile(r"\s*(?:more|less|\w+er)\b")


class Number(NamedTuple):
    source: str
    value: float
    span: Span
    unit: str = ""


def spell(value: float, digits: int = 10) -> str:
    """The shortest literal for a number."""
    value = float(f"{value:.{digits}g}")
    return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)


@cache
def _pattern() -> re.Pattern[str]:
    spelt, multiples, lengths = (
        "|".join(sorted(words()[table], key=len, reverse=True))
        for table in ("numbers", "multiples", "inches")
    )
    return re.compile(
        r"(?P<date>\b\d{4}-\d\d-\d\d\b)"
        r"|(?P<sign>(?<![\w%)])-|\bminus |\bnegative )?(?<![\d_#])(?:(?<![a-z])|(?<=\dx))"
        rf"(?:(?:(?P<turns>{_DIGITS}) ?\*? ?)?(?P<pi>\bnp\.pi|pi|π)\b(?: ?/ ?(?P<part>[1-9]\d*))?"
        r"|10 ?(?:\^|\*\*) ?(?P<power>-?\d\d?)"
        rf"|(?P<digits>{_DIGITS})(?!\d|d\b|st\b|nd\b|rd\b|th\b)|(?P<word>{spelt})\b"
        r"|(?<=every )(?P<nth>\d+|other|second|third|fourth|fifth|tenth)(?:nd|rd|th)?\b)"
        rf"(?: ?(?P<multiple>{multiples})\b)?(?: ?(?P<unit>%|percent\b|(?:{lengths})\b))?"
    )


@lru_cache(maxsize=64)
def _scan(text: str) -> tuple[Number, ...]:
    matches = list(_pattern().finditer(text))
    found = [_number(match) for match in matches]
    for at, (low, high) in enumerate(pairwise(matches)):
        if high["multiple"] and not (low["multiple"] or found[at].unit or low["pi"]):
            found[at] = _scaled_alike(found[at], found[at + 1], high["multiple"], text)
    return tuple(number for number in found if math.isfinite(number.value))


def _scaled_alike(low: Number, high: Number, multiple: str, text: str) -> Number:
    """ "10 to 16 million" starts at ten million, unlike "500 to 2 million" and "1 to 100k"."""
    value = low.value * words()["multiples"][multiple]
    is_near = value < high.value < _WIDEST_RANGE * abs(value)
    is_scaled = is_near and _is_range(low, high, text)
    return low._replace(source=spell(value), value=value) if is_scaled else low


def _is_range(first: Number, second: Number, text: str) -> bool:
    gap = text[first.span.end : second.span.start]
    is_between = gap == " and " and text.endswith("between ", 0, first.span.start)
    return is_between or bool(_BETWEEN.fullmatch(gap))


def _number(found: re.Match[str]) -> Number:
    span, sign = Span(*found.span()), -1 if found["sign"] else 1
    if found["date"]:
        try:
            return Number(f"np.datetime64('{date.fromisoformat(found['date'])}')", 0, span, "date")
        except ValueError:
            return Number("", math.nan, span)
    if found["pi"]:
        turns, part = sign * float((found["turns"] or "1").replace(",", "")), found["part"]
        source = {1.0: "", -1.0: "-"}.get(turns, f"{spell(turns)} * ") + "np.pi"
        return Number(
            source + (f" / {part}" if part else ""), turns * math.pi / int(part or 1), span
        )
    if found["power"]:
        value = 10.0 ** int(found["power"])
    elif nth := found["nth"]:
        value = int(nth) if nth.isdigit() else words()["ordinals"].get(nth, 1) + 1
    else:
        value = words()["numbers"].get(found["word"], None)
        value = float(found["digits"].replace(",", "")) if value is None else value
    value *= sign * words()["multiples"].get(found["multiple"], 1)
    unit = "%" if found["unit"] == "percent" else found["unit"] or ""
    return Number(spell(value), value, span, unit)


def numbers_in(wish: Wish) -> list[Number]:
    """Those marked as values if there are any; "one" and "the two" must be marked to count."""
    found = _scan(wish.open)
    marked = [number for number in found if wish.is_value(number.span)]
    own = marked or [number for number in found if not _only_counts(number, wish)]
    is_tally = own[3:] and own[0].value == len(own) - 1 and wish.open[own[0].span.start].isalpha()
    return own[1:] if is_tally else own  # "three ticks, at 1, 5 and 9"


def _only_counts(number: Number, wish: Wish) -> bool:
    said = wish.open[slice(*number.span)]
    is_definite = wish.open.endswith(_DEFINITE, 0, number.span.start)
    return said in ("one", "single") or (is_definite and said.isalpha() and not number.unit)


def _enough(wish: Wish, count: int) -> list[Number]:
    marked = numbers_in(wish)
    return marked if len(marked) >= count else list(_scan(wish.open))


def read_amounts(wish: Wish) -> Iterator[Stated]:
    """Single numbers; a multiple or a step of the present value is marked so."""
    for factor, span in find(words()["factors"], wish.open):
        is_level = factor == 0.5 and _OF_OPACITY.match(wish.open, span.end)
        yield Stated(spell(factor, 3), span, {"unit": ""}, None if is_level else factor)
    clear = {"of": "transparency"} if _TRANSPARENCY.search(wish.open) else {}
    for number in _with_decimal_comma(numbers_in(wish), wish):
        if wish.open.endswith(_EXAMPLE, 0, number.span.start):
            continue
        step = wish.open[: number.span.start].endswith("by ")
        if _TIMES.match(wish.open, number.span.end):
            yield Stated(number.source, number.span, factor=number.value)
        elif number.unit == "%" and (step or _CHANGE.match(wish.open, number.span.end)):
            yield Stated(number.source, number.span, factor=number.value / 100, step=True)
        else:
            yield Stated(number.source, number.span, {"unit": number.unit} | clear, step=step)


def _with_decimal_comma(found: list[Number], wish: Wish) -> list[Number]:
    """Where one amount is wanted, "0,5" is a half."""
    span = Span(found[0].span.start, found[-1].span.end) if found else Span(0, 0)
    if said := _DECIMAL_COMMA.match(wish.open, span.start) if len(found) == 2 else None:
        value = float(said[0].replace(",", "."))
        return [Number(spell(value), value, span, found[1].unit)]
    return found


def read_lengths(wish: Wish) -> Iterator[Stated]:
    """In inches. A bare number of three digits is pixels."""
    for one in read_amounts(wish):
        if one.factor is not None:
            shape = _SHAPE.match(wish.open, one.span.end)
            side = shape and ("width" if shape["wide"] else "height")
            yield from [one._replace(parts={"longer": side}) if side else one] * (one.factor > 0)
        elif one.source[0].isdigit() and "pi" not in one.source and one.parts["unit"] != "%":
            unit = one.parts["unit"] or ("px" if float(one.source) > 99 else "")
            yield one._replace(source=spell(float(one.source) * words()["inches"].get(unit, 1), 4))


def read_characters(wish: Wish) -> Iterator[Stated]:
    """A line's length, which "over two lines" does not state."""
    for number in numbers_in(wish):
        if number.value >= 5 and not re.match(r" ?(line|row|word)", wish.open[number.span.end :]):
            yield Stated(spell(round(number.value)), number.span)


def read_angles(wish: Wish) -> Iterator[Stated]:
    """Matplotlib turns anticlockwise."""
    clockwise = re.search(r"(?<!counter)(?<!counter[ -])(?<!anti)(?<!anti[ -])clockwise", wish.open)
    for number in numbers_in(wish):
        yield Stated(spell(-abs(number.value)) if clockwise else number.source, number.span)


def read_pairs(wish: Wish) -> Iterator[Stated]:
    """Points and ranges. Among an odd count of numbers, brackets say which belong together."""
    found = _enough(wish, 2)
    if len(found) % 2:
        bracketed = [Span(*pair.span()) for pair in _BRACKETED.finditer(wish.open)]
        found = [number for number in found if overlaps(number.span, bracketed)] or found
    for first, second in zip(found[::2], found[1::2], strict=False):
        yield _pair(first.source, second.source, Span(first.span.start, second.span.end))
    if len(found) == 1 and re.search(r"±|\+/?-|plus or minus", wish.open):
        size = spell(abs(found[0].value))
        yield _pair(f"-{size}", size, found[0].span)


def read_ranges(wish: Wish) -> Iterator[Stated]:
    """Two numbers with "to" or the like between them; other numbers may stand around."""
    found, done = _enough(wish, 2), 0
    if len(found) == 2 and _is_range(found[0], found[1], wish.open) and _are_percentages(*found):
        for pair in read_pairs(wish):
            yield pair._replace(parts={**pair.parts, "percent": "%"})
        return
    for first, second in pairwise(found) if len(found) % 2 else ():
        if first.span.start >= done and _is_range(first, second, wish.open):
            done = second.span.end
            yield _pair(first.source, second.source, Span(first.span.start, second.span.end))
    pairs = () if done or _LISTED.search(wish.open) else read_pairs(wish)
    yield from (pair for pair in pairs if pair.parts["low"] != pair.parts["high"])


def _are_percentages(low: Number, high: Number) -> bool:
    """In "0.25 to 25%", the first is what the second is made from."""
    return high.unit == "%" and (low.unit == "%" or low.value == 0) and low.value < high.value


def read_sizes(wish: Wish) -> Iterator[Stated]:
    """In inches. Pixels count at the default 100 to the inch."""
    found = _enough(wish, 2)[:2]
    if len(found) == 2 and all(number.value > 0 for number in found):
        span = Span(found[0].span.start, found[1].span.end)
        unit = found[1].unit or found[0].unit or ("px" if found[0].value > 99 else "")
        if re.search(r"(height|tall|high)\b.*\b(width|wide)\b", wish.open):
            found.reverse()
        scale = words()["inches"].get(unit, 1)
        yield _pair(spell(found[0].value * scale, 4), spell(found[1].value * scale, 4), span)


def _pair(first: str, second: str, span: Span) -> Stated:
    parts = {"low": first, "x": first, "high": second, "y": second}
    return Stated(f"({first}, {second})", span, parts)


def read_lists(wish: Wish) -> Iterator[Stated]:
    found = numbers_in(wish)
    if not found:
        return
    found = wish.with_neighbours(found, _scan(wish.without([Tag.TEXT])))
    span = Span(found[0].span.start, found[-1].span.end)
    if stepped := _stepped(found, wish.open):
        yield Stated(stepped, span)
    else:
        yield Stated(f"[{', '.join(number.source for number in found)}]", span)


def _stepped(found: list[Number], text: str) -> str | None:
    """ "0 to 10 in steps of 2", "every 2 from 0 to 10", and "0, 2, ..., 10"."""
    values = [number.value for number in found]
    gaps = [text[a.span.end : b.span.start] for a, b in pairwise(found)]
    if len(found) >= 3 and re.search(r"\.\.\.|…", gaps[-1]):
        start, end, step = values[0], values[-1], values[1] - values[0]
    elif len(found) == 3 and re.search(r"step|every|interval|increment|by", gaps[1]):
        start, end, step = values
    elif len(found) == 3 and re.search(r"from|between", gaps[0]):
        step, start, end = values
    elif len(found) == 2 and re.fullmatch(r" ?(to|through|-|\.\.) ?", gaps[0]):
        start, end, step = *values, 1
    else:
        return None
    if step <= 0 or not 0 < (end - start) / step < 1000:
        return None
    if all(float(value).is_integer() for value in (start, end, step)):
        return f"range({spell(start)}, {spell(end + 1)}" + (
            f", {spell(step)})" if step != 1 else ")"
        )
    return f"np.arange({spell(start)}, {spell(end + step / 2)}, {spell(step)})"


def read_formats(wish: Wish) -> Iterator[Stated]:
    """As a printf format; `habits.toml` says how each parameter spells it."""
    for found in re.finditer(r"(?<![\w.])(?:%\d?)?\.(\d)([feg])\b", wish.plain):
        yield Stated(f"'%.{found[1]}{found[2]}'", Span(*found.span()))
    for number in _scan(wish.open):
        following = re.match(
            r"[ -]?(decimal|digit|place|d\.?p\b|sig)", wish.open[number.span.end :]
        )
        if following and number.value in range(10):
            yield Stated(f"'%.{number.source}{'g' if following[1] == 'sig' else 'f'}'", number.span)


def number_in(text: str) -> float | None:
    """The first."""
    return next((float(number.value) for number in _scan(text.lower())), None)
