"""Converts the data on an axis to another unit."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from codemend_lsp.reshaping import guides, printed
from codemend_lsp.reshaping.calculating import arithmetic
from codemend_lsp.reshaping.captions import (
    label_nodes,
    retitle,
    reword,
    swapping,
    text_of,
    with_unit,
)
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.formulas import Formula, Label, linear
from codemend_lsp.reshaping.linking import names_axis, names_on
from codemend_lsp.reshaping.marks import MEASURED, Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.transforming import transform
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.reshapes import Asked
from codemend_lsp.understanding.units import Unit, between, unit_in, unit_said

_USUAL = {"degrees": "rad", "rad": "degrees", "°F": "°C", "°C": "°F", "K": "°C"}
_SPELT_OUT = {"min": "minutes", "h": "hours", "s": "seconds"}
_AMOUNT = re.compile(r"(-?\d+(?:\.\d+)?)( ?)(°[CF]?|[^\W\d_]+(?:/[a-z]+)?)")


class Side(NamedTuple):
    """One axis of one panel."""

    marks: list[Mark]
    along: bool


def convert_unit(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks_of(*MEASURED)
    is_warmth = any(unit_in(name, "temperature") for name in names_on(plot, marks[0], False))
    if asked.scale and not is_warmth:
        return arithmetic(edit, asked, "divide")
    if not asked.units:
        raise Unfit
    *others, new = asked.units[::-1] if way == "instead" else asked.units
    if new.kind == "level":
        return _in_decibels(edit, marks)
    stated = next((unit for unit in others if unit.kind == new.kind and unit != new), None)
    sides = [Side(own, False) for own in plot.by_panel(marks)]
    sides += [Side(own, True) for own, _ in sides if own[0].along or own[0].library == "df"]
    named = [side for side in sides if names_axis(plot, asked, side.marks[0], side.along)]
    held = [(side, old) for side in sides if (old := _unit_on(plot, side, new.kind))]
    chosen = [each for each in held if each[0] in named] or ([] if named and stated else held)
    if chosen and stated and all(old == new for _, old in chosen):
        new = stated  # the two were taken in the wrong order
    if not chosen:
        chosen = _guessed(edit, sides, named, new, stated)
    if not (chosen := [(side, old) for side, old in chosen if old != new]):
        raise AlreadySo
    for side, old in chosen:
        title = _convert(edit, side, old, new)
    return title


def _first_unit(names: Iterable[str], kind: str) -> Unit | None:
    return next((found[0] for name in names if (found := unit_in(name, kind))), None)


def _unit_on(plot: Plot, side: Side, kind: str) -> Unit | None:
    """Panels that share their positions may leave the label to one of them."""
    marks, along = side
    sharing = [m for m in plot.marks if along and plot.lineage.is_same(m.along, marks[0].along)]
    return _first_unit((n for m in (*marks, *sharing) for n in names_on(plot, m, along)), kind)


def _guessed(
    edit: Editor, sides: list[Side], named: list[Side], new: Unit, stated: Unit | None
) -> list[tuple[Side, Unit]]:
    """Where no label or name tells the unit."""
    titles = label_nodes(edit.plot, sides[0].marks[0], "title")
    known = stated or _first_unit((text_of(edit.plot, node) or "" for node in titles), new.kind)
    old = known or unit_said(_USUAL.get(new.symbol, ""))
    if old is None:
        raise Declined(f'Nothing says which unit the data is in. Ask "from … to {new.symbol}".')
    edit.doubt(0.9 if named and known else 0.65)
    usual = [side for side in sides if side.along == (new.kind in ("time", "angle"))]
    return [(side, old) for side in named or usual or sides[:1]]


def _convert(edit: Editor, side: Side, old: Unit, new: Unit) -> str:
    (marks, along), (factor, offset, symbol) = side, between(old, new)
    axis = marks[0].along_axis if along else marks[0].value_axis
    label = _relabelling(old, new)
    is_shared = along and len(edit.plot.by_panel(edit.plot.marks)) > 1
    if is_shared and not any(label_nodes(edit.plot, marks[0], f"{axis}label")):
        label = lambda text: ""  # noqa: E731
    title = f"Convert from {old.symbol} to {symbol}"
    formula = linear(factor, offset, title, symbol.strip("°"), label)
    style = formula.style._replace(words=swapping({old.symbol: symbol}))
    transform(edit, marks, formula._replace(style=style), along)
    retitle(edit, marks, _relabelling(old, new, add=False))

    def amount(found: re.Match[str]) -> str:
        if unit_said(found[3]) != old:
            return found[0]
        return spell(float(found[1]) * factor + offset, 4) + found[2] + symbol

    for guide in guides.guides(edit.plot, marks[0], axis):
        if (entry := argument(guide.call, "label")) and edit.has_reached(entry):
            printed.reprint(edit, entry, style)
        text = guides.note_text(guide) if guide.role == "note" else None
        for node in (text, *(k.value for k in guide.call.keywords if k.arg == "label")):
            reword(edit, node, lambda said: _AMOUNT.sub(amount, said))
    return title


def _relabelling(old: Unit, new: Unit, add: bool = True) -> Label:
    def label(text: str) -> str:
        found = unit_in(text, new.kind)
        if found and found[0] == old:
            start, end = found[1]
            is_word = end - start > 2 + bool(start) and "(" not in text and "[" not in text
            name = _SPELT_OUT.get(new.symbol, new.symbol) if is_word else new.symbol
            return (
                text[:start] + (name.capitalize() if is_word and not start else name) + text[end:]
            )
        # A label made from `mass_g` ends in the bare unit.
        stem, _, last = text.rpartition(" ")
        bare = stem if stem and unit_said(last) == old else text
        return with_unit(bare, new.symbol) if add else text

    return label


def _in_decibels(edit: Editor, marks: list[Mark]) -> str:
    plot, logarithmic = edit.plot, ("plt.yscale", "plt.loglog", "plt.semilogy")
    if any(call.function in logarithmic for call in plot.beside(marks[0])):
        raise Declined("Decibels are a logarithm, and so is this axis. Make it linear first.")
    is_power = re.search(r"(?i)power|psd", " ".join(names_on(plot, marks[0], False)))
    factor, what = (10, "a power") if is_power else (20, "an amplitude")
    title = f"Convert to decibels, as {factor} log10 of {what}"
    code = f"{factor} * np.log10({{v}})"
    return transform(edit, marks, Formula(title, "db", code, lambda old: with_unit(old, "dB")))


LABELS = {"convert-unit": convert_unit}
