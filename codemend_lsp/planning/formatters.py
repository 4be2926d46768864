"""A notation as code: for ticks, for the values on bars, or for a heatmap's cells."""

from __future__ import annotations

import re
from collections.abc import Iterable

from codemend_lsp.rewriting.imports import free_names
from codemend_lsp.script.members import Members
from codemend_lsp.understanding.notations import Notation, Noted

_ONE_NUMBER = re.compile(
    r"""f(["'])(?P<lead>[^{}]*)\{(?P<field>[^{}:!'"/]+)(?::[^{}]*)?\}[^{}]*\1"""
    r"""|(?:str\((?=.*\)$))?(?P<shown>[\w.]+(?:\(\))?)\)?"""
)
_WORDS = re.compile(r"[\w =:]*[^\W\d] ?[ =:]+")  # as "n = " before the number, unlike a currency
_OTHER_SEPARATORS = {" ": ".replace(',', ' ')", ".": ".translate(str.maketrans(',.', '.,'))"}


def formatter(noted: Noted, place: str) -> str | None:
    """`place` is a function that takes a `fmt`, or `ticks`, or `digits` for the decimals alone."""
    notation = noted.notation
    if place == "digits":
        return None if notation.decimals is None else str(notation.decimals)
    if notation.is_plain and not noted.is_example:
        return None
    if place == "ticks":
        return None if notation.is_percent else _written(notation, "value, _", "x", ".10g")
    if noted.is_example and notation.decimals is None:
        notation = notation._replace(decimals=0)
    writer = {"plt.bar_label": _for_bars, "sns.heatmap": _for_cells}.get(place)
    return writer(notation) if writer else None


def reformatted(noted: Noted, source: str) -> str | None:
    """The text that a script writes for a number, as `f"{v:.1f}"` or `str(v)`, in a new format."""
    notation, found = noted.notation, _ONE_NUMBER.fullmatch(source)
    if found is None or (notation.is_plain and notation.decimals is None):
        return None
    is_rounded = (notation.mark or notation.is_percent) and not noted.is_example
    number = found["field"] or found["shown"]
    is_operand = re.fullmatch(r"[\w.()\[\]]+", number) or not notation.power
    text = _text(notation, number if is_operand else f"({number})", ".1f" if is_rounded else ".0f")
    lead = _WORDS.match(found["lead"] or "")
    return f"{text[:2]}{lead[0]}{text[2:]}" if lead else text


def are_words(source: str, members: Iterable[Members]) -> bool:
    """Whether a loop's text reads only names, which no number format takes."""
    named = {one.key for one in members if any(isinstance(name, str) for name in one.names)}
    return bool(read := free_names(source)) and read <= named


def _for_bars(notation: Notation) -> str:
    if notation.prefix and notation.decimals is None and not (notation.mark or notation.suffix):
        exact = _for_bars(notation._replace(decimals=2))
        if exact[0] == "'":  # amounts keep their cents, if they have any
            return f"lambda amount: {exact}.format(amount).removesuffix('.00')"
    is_rounded = notation.mark or notation.is_percent
    return _written(notation, "amount", "", ".1f" if is_rounded else ".0f")


def _for_cells(notation: Notation) -> str | None:
    """seaborn takes only what `format` does."""
    source = _for_bars(notation._replace(decimals=notation.decimals or 0))
    field = re.fullmatch(r"'\{:(.+)\}'", source)
    return repr(field[1]) if field else None


def _written(notation: Notation, parameters: str, field: str, usual: str) -> str:
    """A format string where one will do, else a function."""
    if notation.power or notation.separator in _OTHER_SEPARATORS:
        return f"lambda {parameters}: {_text(notation, parameters.partition(',')[0], usual)}"
    return _text(notation, field, usual).removeprefix("f")


def _text(notation: Notation, number: str, usual: str) -> str:
    """As an f-string. `usual` is the format where no decimals are stated."""
    is_share = notation.is_percent and notation.of_one
    is_grouped = notation.separator or (notation.separator is None and notation.prefix)
    digits = usual if notation.decimals is None else f".{notation.decimals}f"
    spec = "," * bool(is_grouped) + (f"{digits[:-1]}%" if is_share else digits)
    after = (notation.mark or "") + ("" if is_share else notation.suffix or "")
    number += f" / 1e{notation.power}" * bool(notation.power)
    text = f"{notation.prefix or ''}{{{number}:{spec}}}{after}"
    return f"f{text!r}{_OTHER_SEPARATORS.get(notation.separator or '', '')}"
