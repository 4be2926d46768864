"""Wishes that calculate with each series by itself: running totals, units and the like."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from datetime import datetime
from functools import partial

from codemend_lsp.reshaping import formulas
from codemend_lsp.reshaping.captions import (
    axis_label,
    label_nodes,
    relabel,
    retitle,
    text_of,
    with_unit,
)
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.formulas import Formula
from codemend_lsp.reshaping.linking import meant_marks, unlinked
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.transforming import transform
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.reshapes import LINKED, Asked
from codemend_lsp.understanding.units import Unit, between, unit_in, unit_said

_SEQUENCES = ("line", "point", "bar", "area", "band")
_ANY = (*_SEQUENCES, "histogram", "box", "violin", "swarm")
_LOWER_IS_BETTER = re.compile(
    r"loss|err|cost|rmse|mse|mae|perplex|regret|time|latency|objective|dist|resid", re.I
)
_USUAL = {"degrees": "rad", "rad": "degrees", "°F": "°C", "°C": "°F", "K": "°C"}
_SCALE_WORDS = {1e3: "thousands", 1e6: "millions", 1e9: "billions"}
_DAYS = {"day": 1, "week": 7}


def _in_order(edit: Editor, asked: Asked, formula: Formula) -> str:
    """A formula that goes from each value to the next."""
    marks = meant_marks(edit, asked, *_SEQUENCES)
    for mark in marks:
        column = edit.plot.column(mark, mark.along)
        is_jumbled = column.kind in ("date", "number") and column.distinct and not column.ascending
        if is_jumbled and mark.library != "sns" and not edit.plot.loop_of(mark):
            edit.sureness = 0.5
    return transform(edit, marks, formula)


def running(edit: Editor, asked: Asked, way: str) -> str:
    if way == "best":
        mark = edit.plot.marks_of(*_SEQUENCES)[0]
        name = axis_label(edit.plot, mark, mark.value_axis) or edit.plot.series_name(mark)
        way, other = ("min", "max") if _LOWER_IS_BETTER.search(name) else ("max", "min")
        edit.rival = partial(running, asked=asked, way=other)
    return _in_order(edit, asked, formulas.RUNNING.get(way, formulas.RUNNING["sum"]))


def rolling(edit: Editor, asked: Asked, way: str) -> str:
    mark = edit.plot.marks_of(*_SEQUENCES)[0]
    count = int(asked.numbers[0]) if asked.numbers else 1 if asked.span else 7
    window, column = count, edit.plot.column(mark, mark.along)
    if (
        asked.span in _DAYS
        and isinstance(column.low, datetime)
        and isinstance(column.high, datetime)
        and column.distinct > 1
    ):
        step = (column.high - column.low).total_seconds() / 86400 / (column.distinct - 1)
        # Weekdays alone still count as daily.
        window = round(count * _DAYS[asked.span] / (1 if 0.9 < step < 1.6 else step))
    if window < 2:
        raise Declined("A rolling mean needs a window of two points or more.")
    statistic = way if way in ("median", "sum") else "mean"
    return _in_order(
        edit, asked, formulas.rolling(window, statistic, f"{count}-{asked.span or 'point'}")
    )


def index_to_first(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks_of(*_SEQUENCES)
    along = plot.column(marks[0], marks[0].along)
    bases = [v for mention in asked.named for v in mention.among(along.values)]
    bases += [v for test in asked.tests for v in along.values if v in test.numbers]
    if (
        bases
        and len(along.values) == along.distinct
        and (along.unique or marks[0].library == "sns")
    ):
        place = (
            sorted(along.values)
            if marks[0].library == "sns" and along.kind == "number"
            else along.values
        ).index(bases[0])  # type: ignore[type-var]
        formula = formulas.indexed(way, "", str(bases[0]))
        return transform(
            edit,
            marks,
            formula._replace(
                pandas=formula.pandas.replace("[0]", f"[{place}]"),
                array=formula.array.replace("[0]", f"[{place}]"),
            ),
        )
    for test in asked.tests:
        if test.test != "first":
            unlinked(edit, test.quotation)
    return _in_order(edit, asked, formulas.indexed(way))


def change_per_step(edit: Editor, asked: Asked, way: str) -> str:
    return _in_order(edit, asked, formulas.CHANGES.get(way, formulas.CHANGES[""]))


def normalise(edit: Editor, asked: Asked, way: str) -> str:
    marks = meant_marks(edit, asked, *_SEQUENCES, "histogram")
    if marks[0].form == "histogram" and way not in ("z-score", "centre", "range"):
        raise Unfit  # a normalised histogram is a density
    return transform(edit, marks, formulas.NORMALISED.get(way, formulas.NORMALISED["peak"]))


def _names_on(plot: Plot, mark: Mark, along: bool) -> list[str]:
    """What tells the quantity on an axis, the surest first."""
    node = mark.along if along else next(iter(mark.values), None)
    label = axis_label(plot, mark, mark.along_axis if along else mark.value_axis)
    own = plot.column(mark, None).name if along and node is None else plot.name_of(mark, node)
    columns = [] if along else plot.drawn_columns(mark)
    return [
        name
        for name in (label, own, *columns, *([] if along else [plot.series_name(mark)]))
        if name
    ]


def _is_named(plot: Plot, mark: Mark, along: bool, asked: Asked) -> bool:
    axis = mark.along_axis if along else mark.value_axis
    names = _names_on(plot, mark, along)
    return any(
        m.axis == axis or any(m.likeness(name) >= LINKED for name in names) for m in asked.named
    )


def arithmetic(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks_of(*_ANY)
    along = _is_named(plot, marks[0], True, asked) and not _is_named(plot, marks[0], False, asked)
    marks = marks if along else meant_marks(edit, asked, *_ANY)
    if way in formulas.FUNCTIONS:
        return transform(edit, marks, formulas.FUNCTIONS[way], along)
    number = -1 if way == "negate" else next(iter(asked.numbers), 0)
    if not number:
        raise Unfit
    said = spell(number)
    factor, offset, title, words = {
        "divide": (1 / number, 0, f"Divide the values by {said}", f"/ {said}"),
        "add": (1, number, f"Add {said} to the values", f"+ {said}"),
        "subtract": (1, -number, f"Subtract {said} from the values", f"− {said}"),
    }.get(way, (number, 0, f"Multiply the values by {said}", f"× {said}"))

    def label(old: str) -> str:
        if way != "divide" or number not in _SCALE_WORDS:
            return f"{old} {words}" if old else ""
        unit = re.search(r"[(\[](.*)[)\]]$", old)
        return with_unit(old or "Value", _SCALE_WORDS[number] + (f" of {unit[1]}" if unit else ""))

    return transform(edit, marks, formulas.linear(factor, offset, title, "scaled", label), along)


def _relabelling(old: Unit, new: Unit, add: bool = True) -> Callable[[str], str]:
    def label(text: str) -> str:
        found = unit_in(text, new.kind)
        if found and found[0] == old:
            start, end = found[1]
            is_whole = (start, end) == (0, len(text)) or (
                "(" not in text and "[" not in text and end - start > 3
            )
            return (
                text[:start]
                + (_LONG.get(new.symbol, new.symbol) if is_whole else new.symbol)
                + text[end:]
            )
        # A label made from `mass_g` ends in the bare unit.
        stem, _, last = text.rpartition(" ")
        return (
            with_unit(stem if stem and unit_said(last) == old else text, new.symbol)
            if add
            else text
        )

    return label


_LONG = {"min": "minutes", "h": "hours", "s": "seconds"}


def convert_unit(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks_of(*_ANY)
    if not asked.units:
        raise Unfit
    units = asked.units[::-1] if way == "instead" else asked.units
    new, stated = (
        units[-1],
        units[0] if len(units) > 1 and units[0].kind == units[-1].kind else None,
    )
    sides = [
        (own, along)
        for own in plot.by_panel(marks)
        for along in (False, True)
        if not along or own[0].along or own[0].frame
    ]
    held = [
        next(
            filter(
                None,
                (unit_in(name, new.kind) for mark in own for name in _names_on(plot, mark, along)),
            ),
            None,
        )
        for own, along in sides
    ]
    if new.kind == "level":
        return _in_decibels(edit, marks)
    chosen = [(*side, found[0]) for side, found in zip(sides, held, strict=True) if found]
    named = [side for side in sides if _is_named(plot, side[0][0], side[1], asked)]
    chosen = [each for each in chosen if each[:2] in named] or (
        chosen if not named or not stated else []
    )
    if chosen and all(old == new for *_, old in chosen):
        raise AlreadySo
    if not chosen:
        titles = (text_of(plot, node) or "" for node in label_nodes(plot, marks[0], "title"))
        titled = next(filter(None, (unit_in(title, new.kind) for title in titles)), None)
        old = stated or (titled and titled[0]) or unit_said(_USUAL.get(new.symbol, ""))
        if old is None:
            raise Declined(
                f'The script does not say which unit the data is in. Ask for "from … to {new.symbol}".'
            )
        is_position = new.kind == "time" or (new.kind == "angle" and not named)
        chosen = [
            (*side, old) for side in named or [s for s in sides if s[1] == is_position] or sides[:1]
        ]
        edit.sureness = 0.9 if named and (stated or titled) else 0.65
    for own, along, old in chosen:
        if old != new:
            formula = formulas.converting(between(old, new), old.symbol, _relabelling(old, new))
            transform(edit, own, formula, along)
            retitle(edit, own, _relabelling(old, new, add=False))
            _shared_label(edit, own, along, formula)
    return formula.title


def _shared_label(edit: Editor, marks: list[Mark], along: bool, formula: Formula) -> None:
    """Panels that share an axis may leave its label to one of them."""
    plot = edit.plot
    node = marks[0].along if along else None
    for own in plot.by_panel(plot.marks) if node else ():
        mark = own[0]
        if (
            node
            and mark.along
            and not edit.is_changed(mark.along)
            and plot.lineage.is_same(mark.along, node)
        ):
            if not any(
                isinstance(n, ast.expr) for n in label_nodes(plot, mark, f"{mark.along_axis}label")
            ):
                transform(edit, own, formula._replace(label=lambda old: ""), along)


def _in_decibels(edit: Editor, marks: list[Mark]) -> str:
    plot, mark = edit.plot, marks[0]
    if any(
        call.function in ("plt.yscale", "plt.loglog", "plt.semilogy") for call in plot.beside(mark)
    ):
        raise Declined(
            "Decibels are a logarithm, and this axis is logarithmic too. Make it linear first."
        )
    is_power = any(
        "power" in name.lower() or "psd" in name.lower() for name in _names_on(plot, mark, False)
    )
    factor = 10 if is_power else 20
    code = f"{factor} * np.log10({{v}})"
    title = f"Convert to decibels, as {factor} log10 of {'a power' if is_power else 'an amplitude'}"
    transform(
        edit, marks, Formula(title, "db", code, "", lambda old: with_unit(old or "Level", "dB"))
    )
    relabel(edit, marks, mark.value_axis, lambda old: with_unit(old, "dB"), add=False)
    return title


LABELS = {
    "running": running,
    "rolling-mean": rolling,
    "index-to-first": index_to_first,
    "change-per-step": change_per_step,
    "normalise": normalise,
    "apply-arithmetic": arithmetic,
    "convert-unit": convert_unit,
}
