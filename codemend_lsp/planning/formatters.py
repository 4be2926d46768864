"""A notation as code: for ticks, for the values on bars, or for a heatmap's cells."""

from __future__ import annotations

import re

from codemend_lsp.understanding.notations import Notation, Noted

_OTHER_SEPARATORS = {" ": ".replace(',', ' ')", ".": ".translate(str.maketrans(',.', '.,'))"}


def formatter(noted: Noted, place: str) -> str | None:
    """`place` is a function that takes a `fmt`, or `ticks`, or `digits` for the decimals alone."""
    notation = noted.notation
    if place == "digits":
        return None if notation.decimals is None else str(notation.decimals)
    if notation.is_plain and not noted.is_example:
        return None
    if place == "ticks":
        return None if notation.is_percent else _written(notation, "lambda value, _", "x", ".10g")
    writer = {"plt.bar_label": _for_bars, "sns.heatmap": _for_cells}.get(place)
    return writer(notation) if writer else None


def _for_bars(notation: Notation) -> str:
    if notation.prefix and notation.decimals is None and not (notation.mark or notation.suffix):
        exact = _for_bars(notation._replace(decimals=2))
        if exact[0] == "'":  # amounts keep their cents, if they have any
            return f"lambda amount: {exact}.format(amount).removesuffix('.00')"
    is_rounded = notation.mark or notation.is_percent
    return _written(notation, "lambda amount", "", ".1f" if is_rounded else ".0f")


def _for_cells(notation: Notation) -> str | None:
    """seaborn takes only what `format` does."""
    source = _for_bars(notation._replace(decimals=notation.decimals or 0))
    field = re.fullmatch(r"'\{:(.+)\}'", source)
    return repr(field[1]) if field else None


def _written(notation: Notation, head: str, name: str, usual: str) -> str:
    """A format string where one will do, else a function. `usual` is for open decimals."""
    is_share = notation.is_percent and notation.of_one
    is_grouped = notation.separator or (notation.separator is None and notation.prefix)
    digits = usual if notation.decimals is None else f".{notation.decimals}f"
    spec = "," * bool(is_grouped) + (f"{digits[:-1]}%" if is_share else digits)
    before = notation.prefix or ""
    after = (notation.mark or "") + ("" if is_share else notation.suffix or "")
    respelt = _OTHER_SEPARATORS.get(notation.separator or "", "")
    if not (notation.power or respelt):
        return repr(f"{before}{{{name}:{spec}}}{after}")
    number = head.split()[1].rstrip(",") + f" / 1e{notation.power}" * bool(notation.power)
    text = f"{before}{{{number}:{spec}}}{after}"
    return f"{head}: f{text!r}{respelt}"
