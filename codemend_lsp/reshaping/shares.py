"""Shows values as shares of their total."""

from __future__ import annotations

import ast
import re
from dataclasses import replace
from functools import partial

from codemend_lsp.facts.roles import totals_among
from codemend_lsp.reshaping import cells, formulas, guides, printed
from codemend_lsp.reshaping.baselines import against_category
from codemend_lsp.reshaping.captions import axis_label, relabel, with_unit, without_unit
from codemend_lsp.reshaping.combining import combine
from codemend_lsp.reshaping.drawn import as_array, as_list, drawn_table, group_keys, summarised
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.linking import fields
from codemend_lsp.reshaping.marks import MEASURED, Mark
from codemend_lsp.reshaping.parallel import is_row, total_of
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.series_order import series_of
from codemend_lsp.reshaping.stacking import stack
from codemend_lsp.reshaping.transforming import put, redraw, transform
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import literal
from codemend_lsp.understanding.reshapes import Asked, Mention

_A_RATE = re.compile(r"\brate|fraction|proportion|share|accuracy|probab|recall|precision", re.I)
_PERCENT = formulas.linear(
    100, 0, "Show the fractions as percentages", "percent", lambda old: with_unit(old, "%")
)._replace(style=printed.PERCENT)
_FRACTION = formulas.linear(0.01, 0, "Show the percentages as fractions", "fraction", without_unit)


def as_shares(edit: Editor, asked: Asked, way: str) -> str:
    plot, is_percent = edit.plot, way != "fraction"
    if cells.is_heatmap(edit):
        return cells.as_shares(edit, asked, way, "total")
    if way == "fraction" and "%" in axis_label(plot, plot.marks_of(*MEASURED)[0], "y"):
        return transform(edit, plot.marks_of(*MEASURED), _FRACTION)
    first = plot.marks_of(*MEASURED)[0]
    places = plot.column(first, first.along).values
    if not asked.named and (totals := totals_among([*series_of(plot), *places])):
        asked = replace(asked, mentions=(Mention(totals[0]),))  # it is the whole, and no part
    if title := against_category(edit, asked, "" if is_percent else "one"):
        return title
    if whole := column_of_wholes(plot, asked):
        edit.rival = partial(as_shares, asked=Asked(), way=way)
        return combine(edit, Asked((whole,)), "percent" * is_percent, "/")
    series = series_of(plot)
    if series[1:] and sum(bool(mention.among(series)) for mention in asked.named) == 1:
        edit.doubt(0.65)
        edit.rival = partial(as_shares, asked=Asked(), way=way)
        return combine(edit, asked, "percent" * is_percent, "/")
    marks, formula = plot.marks_of("bar", "line", "area", "histogram"), formulas.share(is_percent)
    old = axis_label(plot, marks[0], marks[0].value_axis)
    if old.startswith("Share of") and old.endswith("(%)") == is_percent:
        raise AlreadySo
    if is_percent and _are_fractions(plot, marks, old):
        return transform(edit, marks, _PERCENT)
    title = formula.title
    for own in plot.by_panel(marks):
        mark, axis, label = own[0], own[0].value_axis, formula.label
        if mark.form == "histogram" or mark.kind == "count":
            if mark.form == "histogram":
                axis, label = mark.along_axis, lambda _: formula.label("")
            for each in own:
                _of_counts(edit, each, is_percent)
        elif _is_several(plot, own):
            _of_several(edit, own, "100 * " * is_percent)
            title += " at each place"
            if asked.is_stacked and mark.form == "bar" and not _is_stacked(mark, own):
                edit.then = partial(stack, asked=asked, way=way)
                title += ", stacked"
        elif mark.library == "sns" and mark.frame:
            _of_groups(edit, mark, "100 * " * is_percent)
        else:
            edit.doubt(0.6 if mark.form == "line" else 1)
            transform(edit, own, formula)
        guides.follow(edit, own, axis, None)
        relabel(edit, own, axis, label)
        printed.restyle(edit, mark, formula.style)
    return title


def _is_stacked(mark: Mark, marks: list[Mark]) -> bool:
    return any(one.base for one in marks) or literal(mark["stacked"]) is True


def column_of_wholes(plot: Plot, asked: Asked) -> Mention | None:
    """In "as a percentage of total cost", one that is not drawn."""
    marks = plot.marks_of(*MEASURED)
    drawn = {*series_of(plot), *(plot.name_of(mark, mark.value) for mark in marks)}
    amounts = {f.name for f in fields(plot, marks) if f.column.kind == "number"} - drawn
    for name in sorted(name for name in amounts if name and name.lower() != "total"):
        if asked.spelled([f"of {name}", f"of the {name}"]):
            return Mention(name)
    return None


def _are_fractions(plot: Plot, marks: list[Mark], label: str) -> bool:
    """Then percentages are the same numbers, a hundred times."""
    highs = [plot.column(mark, node).high for mark in marks for node in mark.values]
    known = [high for high in highs if isinstance(high, int | float)]
    is_rate = max(known) <= 1 if known else bool(_A_RATE.search(label))
    return is_rate and marks[0].form != "histogram"


def _is_several(plot: Plot, marks: list[Mark]) -> bool:
    mark = marks[0]
    is_looped = plot.loop_of(mark) and not mark.is_in_each_panel
    is_one_call = plot.is_wide(mark) or mark.kind == "stackplot" or group_keys(plot, mark)
    return bool(len(marks) > 1 or is_looped or is_one_call)


def _of_counts(edit: Editor, mark: Mark, is_percent: bool) -> None:
    plot, node = edit.plot, mark.frame or mark.value
    if mark.library == "sns" and mark.kind in ("hist", "count"):
        edit.keywords(mark.node, stat=repr("percent" if is_percent else "proportion"))
        return
    holds_samples = (
        isinstance(node, ast.List) and node.elts and is_row(plot, node.elts[0], likely=True)
    )
    if mark.kind != "hist" or plot.is_wide(mark) or mark["weights"] or holds_samples:
        raise Unfit
    name = edit.named(node, "sample", "values")
    column = f"{name}[{plot.text(mark.value)}]" if mark.frame and mark.value else name
    count = f"{column}.count()" if plot.held_as(node) == "pandas" else f"len({name})"
    weights = f"np.full(len({name}), {100 if is_percent else 1} / {count})"
    edit.keywords(mark.node, density=None, weights=weights)


def _of_groups(edit: Editor, mark: Mark, times: str) -> None:
    """seaborn's bars or points: of all, or with a `hue` of those at each place."""
    plot, name, key = edit.plot, edit.fresh("shares"), edit.plot.text(mark.value)
    total = f"{name}[{key}].sum()"
    if group_keys(plot, mark):
        total = f"{name}.groupby({plot.text(mark.along)})[{key}].transform('sum')"
    edit.before(mark.node, f"{name} = {summarised(plot, mark)}")
    edit.before(mark.node, f"{name}[{key}] = {times}{name}[{key}] / {total}")
    edit.replace(mark.frame, name)


def _of_several(edit: Editor, marks: list[Mark], times: str) -> None:
    plot, first = edit.plot, marks[0]
    if any(mark.errors or mark.form == "band" for mark in plot.marks):
        raise Declined("The error bars are computed for the present values, and would not fit.")
    if first.frame and len(marks) > 1:
        raise Unfit
    if first.library == "sns":
        _of_groups(edit, first, times)
    elif first.frame:
        shares = f"{times}{{s}}.div({{s}}.sum(axis=1), axis=0)"
        redraw(edit, first, drawn_table(edit, first), shares, "shares")
    elif first.kind == "stackplot" and len(first.values) == 1:
        name = edit.fresh("layers")
        edit.before(first.node, f"{name} = np.array({as_list(edit, first.value)})")
        edit.replace(first.value, f"{times}{name} / {name}.sum(axis=0)")
    else:
        total = edit.fresh("total", "totals")
        edit.before(edit.outermost(first.node, first), f"{total} = {total_of(edit, marks)}")
        for mark in marks:
            for node in mark.values:
                code = f"{times}{as_array(edit, node)} / {total}"
                put(edit, node, code, f"{plot.series_name(mark)}_share", "share")
            if mark.base:
                edit.replace(mark.base, f"{times}{as_array(edit, mark.base)} / {total}")


LABELS = {"as-shares": as_shares}
