"""Units of measurement, as requests, labels and names spell them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import rtoml

from codemend_lsp.syntax.basics import Span

_WORD = re.compile(r"°\s?[CF]\b|°|[^\W\d_]+3?(?:/[^\W\d_]+3?)?³?")
# Where a label or a name keeps its unit: "Mass (g)", "mass in g", "Mass / g", "mass_g".
_HELD = re.compile(r"[(\[]([^()\[\]]+)[)\]]|(?:\bin |, | / |_)([^_,]+)$| ([a-z]{2,3})$")


class Unit(NamedTuple):
    symbol: str
    kind: str
    size: float
    zero: float = 0


class Conversion(NamedTuple):
    """The new value is `old * factor + offset`."""

    factor: float
    offset: float
    symbol: str


@cache
def _spellings() -> dict[str, Unit]:
    kinds = rtoml.loads(Path(__file__).with_name("units.toml").read_text("utf-8"))
    exact = {
        spelling: Unit(symbol, kind, size, *zero)
        for kind, units in kinds.items()
        for symbol, (size, others, *zero) in units.items()
        for spelling in (symbol, *others.split())
    }
    return {spelling.lower(): unit for spelling, unit in reversed(exact.items())} | exact


def _unit(spelling: str) -> Unit | None:
    """Any two make a quotient, such as mg/L."""
    if known := _spellings().get(spelling) or _spellings().get(spelling.lower()):
        return known
    top, bottom = map(_unit, spelling.split("/", 1)) if "/" in spelling else (None, None)
    if top and bottom:
        kind = f"{top.kind}/{bottom.kind}".replace("length/time", "speed")
        return Unit(spelling, kind, top.size / bottom.size)
    return None


def _units(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[Unit, Span]]:
    for word in _WORD.finditer(text, start, len(text) if end is None else end):
        if unit := _unit(word[0].replace(" ", "")):
            yield unit, Span(*word.span())


def unit_said(words: str) -> Unit | None:
    """The last, so that "degrees Celsius" is a temperature."""
    words = re.sub(r"(?i)^(?:in|to) ", "", words)
    if speed := re.fullmatch(r"(\w+) (?:per|an|a) (\w+)", words):
        parts = [unit_said(word) for word in speed.groups()]
        words = "/".join(unit.symbol.replace("miles", "mi") if unit else "?" for unit in parts)
    return next((unit for unit, _ in reversed(list(_units(words)))), None)


def unit_in(name: str, kind: str) -> tuple[Unit, Span] | None:
    """The unit of that kind which an axis label, a column or a variable names, and where."""
    for held in _HELD.finditer(name):
        found = [
            one for one in _units(name, *held.span(held.lastindex or 0)) if one[0].kind == kind
        ]
        if found:
            degrees = re.search(r"(?i)deg(?:rees?)?\.? $", name[: found[-1][1].start])
            return found[-1][0], Span(
                degrees.start() if degrees else found[-1][1].start, found[-1][1].end
            )
    is_plain = "°" in name or name.lower() == "day"
    spelt_out = (one for one in _units(name) if one[1].end - one[1].start > 3 or is_plain)
    return next((one for one in spelt_out if one[0].kind == kind), None)


def between(old: Unit, new: Unit) -> Conversion:
    return Conversion(old.size / new.size, round((old.zero - new.zero) / new.size, 9), new.symbol)


def conversion(name: str, words: str) -> Conversion | None:
    """From the unit that a label or a column names to the one that some words say."""
    new = unit_said(words)
    old = unit_in(name, new.kind) if new else None
    return between(old[0], new) if old and new else None
