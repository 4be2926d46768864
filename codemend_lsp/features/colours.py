"""The colours that a script spells out, and how a picked one is written."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from codemend_lsp.catalog.library import catalog
from codemend_lsp.catalog.shorthand import fits_shorthand, split_shorthand
from codemend_lsp.facts.figures import Argument, Value
from codemend_lsp.facts.present import shorthand_of
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span

_CALLED = re.compile(r"\b(\w++) *+\((?!\))|\brcParams(?=\[)")
_RENAMED = re.compile(r"\bas +(\w+)")
_LITERAL = re.compile(r"""(?:'[^']*+'|"[^"]*+"|[\d.,()\[\]\s])++""")
_HEX = re.compile(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_GREY = re.compile(r"0(?:\.\d*)?|\.\d+|1(?:\.0*)?")


class Rgba(NamedTuple):
    red: float
    green: float
    blue: float
    alpha: float = 1.0


# By logical line, the colours of calls that name no variable for them. Editors ask after every
# edit, and tracing a long script's calls again would take seconds.
_SPELT_OUT: WeakKeyDictionary[object, dict[int, list[tuple[int, int, Rgba]]]] = WeakKeyDictionary()


def colours_by_call(script: Script, extent: Span) -> Iterator[dict[Span, Rgba]]:
    """One call at a time, so that the reader of a long script can pause."""
    renamed = set(_RENAMED.findall(script.text))
    for match in _CALLED.finditer(script.text, *extent):
        if match[1] and match[1] not in catalog().callees and match[1] not in renamed:
            continue  # most of a long script need not be traced
        found = _in_call(script, match.start())
        yield {span: colour for span, colour in found if extent.holds(span.start)}


def _in_call(script: Script, offset: int) -> list[tuple[Span, Rgba]]:
    if not (logical := script.line_at(offset)):
        return []  # a comment before any code
    line, start = logical
    known = _SPELT_OUT.setdefault(line, {})
    if offset - start in known:
        return [(Span(start + a, start + b), colour) for a, b, colour in known[offset - start]]
    call = script.call_at(offset)
    values = list(_colour_values(call.function, call.kind, call.arguments)) if call else []
    found = [pair for value in values for pair in _in_value(value)]
    if call and (shorthand := shorthand_of(call)) and not call.argument("color"):
        values.append(value := shorthand[0].value)
        found += _in_shorthand(value.origin or value)
    if call and all(_LITERAL.fullmatch(value.text) for value in values):
        known[offset - start] = [(a - start, b - start, colour) for (a, b), colour in found]
    return found


def spellings(colour: Rgba, written: str, quote: str) -> list[str]:
    """Ways to write a colour in place of `written`, the closest in style first."""
    if (letter := _shorthand_colour(written[1:-1])) and not _rgba(written[1:-1]):
        return [written.replace(letter, _nearest_letter(colour), 1)]  # 'r--' can hold no other
    channels = colour if colour.alpha < 1 else colour[:3]
    code = "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)
    names = [
        name
        for name, value in catalog().colours.items()
        if value.lower() == code and len(name) > 2 and not name.startswith("xkcd:")
    ]
    quote = written[0] if written.startswith(("'", '"')) else quote
    words = [code, *names[:1]] if "#" in written else [*names[:1], code]
    strings = [quote + word + quote for word in words]
    numbers = "(" + ", ".join(f"{round(channel, 3):g}" for channel in channels) + ")"
    return [numbers, *strings] if written.startswith("(") else [*strings, numbers]


def _colour_values(parent: str, kind: str, arguments: Iterable[Argument]) -> Iterator[Value]:
    """With the names of the dictionaries that hold them, or may come to."""
    for argument in arguments:
        value = argument.value
        element = parent if argument.stars else f"{parent}@{argument.name}"
        parameter = catalog().parameter(element, kind)
        entries = (value.origin or value).entries
        may_hold = argument.stars == 2 or (parameter and parameter.keys)
        if (parameter and "colour" in parameter.type) or (may_hold and value.entries is None):
            yield value
        elif argument.name == "palette":  # as one string it is the name of a colormap
            yield from () if isinstance(value.literal, str) else [value]
        yield from _colour_values(element, kind, entries or ())


def _in_value(value: Value) -> Iterator[tuple[Span, Rgba]]:
    value = value.origin or value
    if colour := _named(value) or _numeric(value):
        yield value.span, colour
    else:
        for item in (*value.items, *(entry.value for entry in value.entries or ())):
            yield from _in_value(item)


def _in_shorthand(value: Value) -> Iterator[tuple[Span, Rgba]]:
    if value.text[1:-1] == value.literal and (colour := _rgba(_shorthand_colour(value.literal))):
        yield value.span, colour


def _shorthand_colour(text: str) -> str:
    parts = split_shorthand(text)
    return parts.get("color", "") if "".join(parts.values()) == text else ""


def _nearest_letter(colour: Rgba) -> str:
    letters = (name for name in catalog().colours if fits_shorthand("color", name))
    return min(letters, key=lambda letter: math.dist((_rgba(letter) or colour)[:3], colour[:3]))


def _named(value: Value) -> Rgba | None:
    if not isinstance(value.literal, str) or value.text[1:-1] != value.literal:
        return None
    return _rgba(value.literal)


def _rgba(name: str) -> Rgba | None:
    known = catalog().colours
    code = (known.get(name) or known.get(name.lower()) or name).lower()
    if _GREY.fullmatch(code):
        return Rgba(float(code), float(code), float(code))
    if not _HEX.fullmatch(code):
        return None
    digits = code[1:] if len(code) > 5 else "".join(digit * 2 for digit in code[1:])
    return Rgba(*(byte / 255 for byte in bytes.fromhex(digits)))


def _numeric(value: Value) -> Rgba | None:
    """Only a tuple: a list of numbers may be data for a colormap."""
    channels = [None if item.origin else item.literal for item in value.items]
    fractions = [float(n) for n in channels if isinstance(n, int | float) and 0 <= n <= 1]
    whole = value.text.startswith("(") and len(fractions) == len(channels)
    return Rgba(*fractions) if whole and len(fractions) in (3, 4) else None
