"""Wishes that calculate with each series by itself: running totals, indexes and the like."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from datetime import datetime
from functools import partial

from codemend_lsp.reshaping import formulas, guides
from codemend_lsp.reshaping.baselines import against_category
from codemend_lsp.reshaping.captions import axis_label, lowered, with_unit
from codemend_lsp.reshaping.combining import combine
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.formulas import Formula
from codemend_lsp.reshaping.linking import meant_marks, names_axis, series_within, unlinked
from codemend_lsp.reshaping.marks import MEASURED, SEQUENCES, Mark
from codemend_lsp.reshaping.periods import steps_in
from codemend_lsp.reshaping.shares import column_of_wholes
from codemend_lsp.reshaping.transforming import transform
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.tables.conversion import converted
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.reshapes import Asked
from codemend_lsp.understanding.row_tests import RowTest

_LOWER_IS_BETTER = re.compile(r"loss|err|cost|mse|mae|perplex|regret|time|latency|dist|resid", re.I)
_SCALE_WORDS = {1e3: "thousands", 1e6: "millions", 1e9: "billions"}
_DAYS = {"day": 1, "week": 7}
_EVEN_LAGS = (3, 4, 7, 12, 24, 52)  # of points in a period
_WINDOW = 7  # points, where none is stated


def _in_order(edit: Editor, asked: Asked, formula: Formula) -> str:
    """A formula that goes from each value to the next, and so trusts their order."""
    marks = meant_marks(edit, asked, *SEQUENCES)
    for mark in marks:
        column = edit.plot.column(mark, mark.along)
        is_jumbled = column.kind in ("date", "number") and column.distinct and not column.ascending
        if is_jumbled and mark.library != "sns" and not edit.plot.loop_of(mark):
            edit.doubt(0.5)
    return transform(edit, marks, formula)


def running(edit: Editor, asked: Asked, way: str) -> str:
    if way not in formulas.RUNNING and asked.statistic in ("min", "max"):
        way = asked.statistic
    if way == "best":
        mark = edit.plot.marks_of(*SEQUENCES)[0]
        name = axis_label(edit.plot, mark, mark.value_axis) or edit.plot.series_name(mark)
        way, other = ("min", "max") if _LOWER_IS_BETTER.search(name) else ("max", "min")
        edit.rival = partial(running, asked=asked, way=other)
    return _in_order(edit, asked, formulas.RUNNING.get(way, formulas.RUNNING["sum"]))


def _windows(marks: Iterable[Mark]) -> list[ast.expr]:
    """The sizes of the rolling windows that the marks' own arguments spell."""
    nodes = (node for mark in marks for node in ast.walk(mark.node) if isinstance(node, ast.Call))
    rolling = (node for node in nodes if getattr(node.func, "attr", "") == "rolling")
    return [
        node.args[0] for node in rolling if node.args and isinstance(node.args[0], ast.Constant)
    ]


def rolling(edit: Editor, asked: Asked, way: str) -> str:
    mark = edit.plot.marks_of(*SEQUENCES)[0]
    count = int(asked.numbers[0]) if asked.numbers else 1 if asked.span == "week" else _WINDOW
    window, column = count, edit.plot.column(mark, mark.along)
    low, high = column.low, column.high
    if asked.span in _DAYS and isinstance(low, datetime) and isinstance(high, datetime):
        step = (high - low).total_seconds() / 86400 / max(1, column.distinct - 1)
        is_daily = 0.9 < step < 1.6 or (not column.values and not column.unique)  # or weekdays only
        window = round(count * _DAYS[asked.span] / (1 if is_daily or not step else step))
    if window < 2:
        raise Declined("A rolling mean needs a window of two points or more.")
    statistic = next(
        (s for s in (way, asked.statistic) if s in ("median", "sum", "max", "min")), "mean"
    )
    manner = way if way == "centred" or (way, statistic) == ("exponential", "mean") else ""
    words = f"{count}-{asked.span or 'point'}"
    if windows := _windows(meant_marks(edit, asked, *SEQUENCES)):  # smoothing twice is not meant
        for old in windows:
            edit.replace(old, str(window))
        return f"Change the rolling window to {window} points"
    return _in_order(edit, asked, formulas.rolling(window, statistic, words, manner))


def index_to_first(edit: Editor, asked: Asked, way: str) -> str:
    if title := against_category(edit, asked, way):
        return title
    if whole := column_of_wholes(edit.plot, asked):
        return combine(edit, Asked((whole,)), "percent" * asked.is_percent, "/")
    plot, marks = edit.plot, edit.plot.marks_of(*SEQUENCES)
    first = marks[0]
    if way == "last":
        return _in_order(
            edit, asked, formulas.indexed("" if asked.is_percent else "one", -1, "last value")
        )
    for test in asked.tests if len(plot.by_panel(marks)) == 1 else ():
        if place := _place_of(edit, marks, test):
            return transform(edit, marks, formulas.indexed(way, place, test.quotation))
    series = [*map(plot.series_name, marks), *series_within(plot, first)]
    said = asked.named or asked.spelled(series_within(plot, first))
    if len(series) > 2 and any(mention.among(series) for mention in said):
        return combine(
            edit,
            asked,
            "percent" * (asked.is_percent or 100 in asked.numbers),
            "-" if way == "zero" else "/",
        )
    for test in asked.tests:
        if test.test != "first":
            unlinked(edit, test.quotation)
    return _in_order(edit, asked, formulas.indexed(way))


def _place_of(edit: Editor, marks: list[Mark], test: RowTest) -> str:
    """Code for the number of the point at a stated position; "" where that cannot be told."""
    plot, mark = edit.plot, marks[0]
    column = plot.column(mark, mark.along)
    is_shared = all(plot.lineage.is_same(each.along, mark.along) for each in marks[1:])
    if test.test != "in" or mark.library == "sns" or not (is_shared and (mark.along or mark.frame)):
        return ""
    along = plot.column_code(mark, mark.along) if mark.along else f"{plot.atom(mark.frame)}.index"
    if column.kind == "date" and test.dates and isinstance(column.low, datetime):
        day = test.dates[0].ends(column.low.year)[0]
        return f"pd.DatetimeIndex({converted(along, column)}).searchsorted('{day}')"
    is_there = test.numbers and test.numbers[0] in column.values
    along = converted(along, column)
    return f"list({along}).index({test.numbers[0]})" if is_there else ""


def change_per_step(edit: Editor, asked: Asked, way: str) -> str:
    if way == "slope":
        plot, marks = edit.plot, meant_marks(edit, asked, "line", "point")
        for mark in marks:
            if mark.frame or plot.column(mark, mark.along).kind in ("date", "category"):
                return _in_order(edit, asked, formulas.CHANGE)
            if not plot.lineage.is_same(mark.along, marks[0].along) and mark is not marks[0]:
                raise Unfit
        along = edit.named(marks[0].along, "x") if marks[0].along else ""
        return transform(edit, marks, formulas.slope(along))
    formula = formulas.GROWTH if way == "percent" else formulas.CHANGE
    lag = steps_in(edit.plot, edit.plot.marks_of(*SEQUENCES)[0], asked.span) if asked.span else 0
    if lag > 1:  # "year on year", of months
        edit.doubt(1 if lag in _EVEN_LAGS else 0.6)
        formula = formula._replace(
            title=formula.title.replace("each value to the next", f"a {asked.span} before"),
            pandas=formula.pandas.replace("()", f"({lag})"),
            array="",
        )
    return _in_order(edit, asked, formula)


def normalise(edit: Editor, asked: Asked, way: str) -> str:
    if title := against_category(edit, asked, "" if asked.is_percent else "one"):
        return title
    marks = meant_marks(edit, asked, *SEQUENCES, "histogram")
    if marks[0].form == "histogram" and way not in ("z-score", "centre", "range"):
        raise Unfit  # a normalised histogram is a density
    return transform(edit, marks, formulas.NORMALISED.get(way, formulas.NORMALISED["peak"]))


def arithmetic(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks_of(*MEASURED)
    along = names_axis(plot, asked, marks[0], True) and not names_axis(plot, asked, marks[0], False)
    marks = marks if along else meant_marks(edit, asked, *MEASURED)
    if way in formulas.FUNCTIONS:
        return transform(edit, marks, formulas.FUNCTIONS[way], along)
    if way in ("cap", "floor") and asked.numbers:
        return transform(edit, marks, formulas.clipped(asked.numbers[0], way == "cap"), along)
    if way == "complement":
        return _complement(edit, marks, along)
    if way == "negate" and len(asked.named) > 1 and not asked.numbers:
        raise Unfit  # of two names, a difference is meant
    way = "divide" if asked.scale else way
    number = -1 if way == "negate" else asked.scale or next(iter(asked.numbers), 0)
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


def _complement(edit: Editor, marks: list[Mark], along: bool) -> str:
    """What is left of a whole, which is 100 for percentages."""
    axis = marks[0].along_axis if along else marks[0].value_axis
    whole = 100 if "%" in axis_label(edit.plot, marks[0], axis) else 1
    formula = formulas.linear(-1, whole, f"Plot {whole} minus the values", "complement")
    for mark in marks:
        guides.free_scales(edit, mark, axis)
    formula = formula._replace(
        pandas=f"{whole} - {{a}}", label=lambda old: f"{whole} − {lowered(old) or 'value'}"
    )
    return transform(edit, marks, formula, along)


def fill_gaps(edit: Editor, asked: Asked, way: str) -> str:
    formula = formulas.FILLED.get(way, formulas.FILLED["interpolate"])
    return _in_order(edit, asked, formula)


LABELS = {
    "fill-gaps": fill_gaps,
    "running": running,
    "rolling-mean": rolling,
    "index-to-first": index_to_first,
    "change-per-step": change_per_step,
    "normalise": normalise,
    "apply-arithmetic": arithmetic,
}
