"""Colours: finding them in a wish, and making them lighter or darker."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from codemend_lsp.catalog.library import catalog
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import find
from codemend_lsp.understanding.wish import Stated, Wish, overlaps

Rgb = tuple[float, float, float]

_CODES = re.compile(
    r"(?P<hex>#(?:[0-9a-f]{8}|[0-9a-f]{6}|[0-9a-f]{3})\b)"
    r"|\( ?(?P<rgb>\d*\.?\d+(?:, ?\d*\.?\d+){2,3}) ?\)"
)
_BEFORE_CODE = re.compile(r" \(?(?=#)")
_EDGE = r"(?:edge|outline|border|rim)\w*"
_EDGE_AFTER = re.compile(rf"'? (?:marker )?{_EDGE}")
_EDGE_BEFORE = re.compile(rf"{_EDGE}(?: colou?rs?)?(?: in| of| to)?[ =']+$")
_SHADE = re.compile(
    r"\b(?:(light|pale|pastel|soft|faint)|(dark|deep))(?:e?r|ish)?(?: shade of)?[ -]$"
)


@cache
def _names(everyday: bool) -> Mapping[str, str]:
    """Spellings of CSS names. The others ("wine", "paper") count only where marked as a value."""
    known = catalog().colours
    names = (
        {} if everyday else {name.removeprefix("xkcd:").lower(): name for name in known if name[1:]}
    )
    names |= {name: name for name in known if len(name) > 2 and not name.startswith("xkcd:")}
    for name in known:
        spaced = name.removeprefix("xkcd:")
        if " " in spaced and spaced.replace(" ", "") in known:
            names[spaced] = names[spaced.replace(" ", "-")] = spaced.replace(" ", "")
    return names


def read_colours(wish: Wish) -> Iterator[Stated]:
    found = []
    for code in _CODES.finditer(wish.open):
        span = Span(*code.span())
        if code["hex"]:
            found.append(Stated(repr(wish.text[span.start : span.end]), span))
        elif (channels := [float(part) for part in code["rgb"].split(",")]) and max(channels) <= 1:
            found.append(Stated(f"({code['rgb']})", span))
        elif max(channels) <= 255:
            red, green, blue = (channel / 255 for channel in channels[:3])
            found.append(Stated(repr(_hex((red, green, blue))), span))
    rare = [hit for hit in find(_names(False), wish.open) if _all_value(wish, hit[1])]
    codes = {stated.span.start for stated in found}
    for name, span in [*rare, *find(_names(True), wish.open)]:
        gap = _BEFORE_CODE.match(wish.open, span.end)
        is_glossed = gap and gap.end() in codes  # "our green #228833" is one colour
        if not (is_glossed or overlaps(span, (stated.span for stated in found))):
            found.append(_named(name, span, wish.open))
    for stated in sorted(found, key=lambda stated: stated.span):
        before, after = wish.plain[: stated.span.start], wish.plain[stated.span.end :]
        is_edge = _EDGE_AFTER.match(after) or _EDGE_BEFORE.search(before)
        yield stated._replace(parts={**stated.parts, "edge": stated.source}) if is_edge else stated


def _all_value(wish: Wish, span: Span) -> bool:
    return wish.is_value(Span(span.start, span.start + 1)) and wish.is_value(
        Span(span.end - 1, span.end)
    )


def _named(name: str, span: Span, text: str) -> Stated:
    spaced = re.search(r"(\w+) $", text[: span.start])
    if spaced and spaced[1] + name in catalog().colours and not _SHADE.search(spaced[0]):
        return Stated(repr(spaced[1] + name), Span(spaced.start(), span.end))
    if shade := _SHADE.search(text[: span.start]):
        span, darker = Span(shade.start(), span.end), bool(shade[2])
        base = name.removeprefix("xkcd:")
        css = ("dark" if darker else "light") + base
        name = css if css in catalog().colours else shaded(name, darker) or name
    # CSS's dark grey is lighter than its grey.
    return Stated(
        repr("dimgray" if name in ("darkgray", "darkgrey") else name),
        span,
        {"shade": name} if shade else {},
    )


def rgb_of(colour: Any) -> Rgb | None:
    if isinstance(colour, tuple | list):
        is_rgb = len(colour) in (3, 4) and all(isinstance(c, int | float) for c in colour)
        return (colour[0], colour[1], colour[2]) if is_rgb else None
    if not isinstance(colour, str):
        return None
    code = catalog().colours.get(colour) or catalog().colours.get(colour.lower(), colour)
    if re.fullmatch(r"#[0-9a-fA-F]{3}", code):
        code = "#" + "".join(2 * digit for digit in code[1:])
    if re.fullmatch(r"#[0-9a-fA-F]{6}(..)?", code):
        red, green, blue = (int(code[at : at + 2], 16) / 255 for at in (1, 3, 5))
        return red, green, blue
    return (float(code),) * 3 if re.fullmatch(r"[01]?\.?\d+", code) else None


def shaded(colour: Any, darker: bool, amount: float = 0.4) -> str | None:
    """The same hue, `amount` of the way to black or white."""
    if (rgb := rgb_of(colour)) is None:
        return None
    hue, light, saturation = colorsys.rgb_to_hls(*rgb)
    light = light * (1 - amount) if darker else light + (1 - light) * amount
    return _hex(colorsys.hls_to_rgb(hue, light, saturation))


def looks_like(colour: Any, name: str) -> bool:
    """Whether someone might call `colour` by this name: "tab:red" is red, "0.85" is grey."""
    one, other = rgb_of(colour), rgb_of(name)
    if one is None or other is None:
        return False
    (hue, light, saturation), (named_hue, named_light, named_saturation) = (
        colorsys.rgb_to_hls(*rgb) for rgb in (one, other)
    )
    if min(saturation, named_saturation) < 0.15:
        tones = [(value > 0.15) + (value > 0.97) for value in (light, named_light)]
        return max(saturation, named_saturation) < 0.15 and tones[0] == tones[1]
    distance = abs(hue - named_hue)
    return min(distance, 1 - distance) < (0.05 if named_hue < 0.2 else 0.13)


def _hex(rgb: Rgb) -> str:
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in rgb)
