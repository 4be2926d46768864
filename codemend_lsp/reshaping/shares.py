"""Shows values as shares of their total."""

from __future__ import annotations

import ast
import re

from codemend_lsp.reshaping import formulas, guides
from codemend_lsp.reshaping.captions import axis_label, relabel, with_unit
from codemend_lsp.reshaping.categories import total_of
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.transforming import (
    as_array,
    drawn_table,
    group_keys,
    put,
    redraw,
    summarised,
    transform,
)
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import called
from codemend_lsp.understanding.reshapes import Asked

_A_RATE = re.compile(r"rate|fraction|proportion|share|accuracy|probab|ratio|recall|precision", re.I)


def as_shares(edit: Editor, asked: Asked, way: str) -> str:
    plot, is_percent = edit.plot, way != "fraction"
    marks = plot.marks_of("bar", "line", "area", "histogram")
    label, title = (
        formulas.share_label(is_percent),
        f"Show the values as {'percentages' if is_percent else 'fractions'} of the total",
    )
    old = axis_label(plot, marks[0], marks[0].value_axis)
    columns = [plot.column(mark, node) for mark in marks for node in mark.values]
    if "%" in old and "hare" in old:
        raise AlreadySo
    highs = [column.high for column in columns if isinstance(column.high, int | float)]
    if (
        is_percent
        and marks[0].form != "histogram"
        and (max(highs) <= 1 if highs else _A_RATE.search(old))
    ):
        return transform(
            edit,
            marks,
            formulas.linear(
                100,
                0,
                "Show the fractions as percentages",
                "percent",
                lambda text: with_unit(text, "%") if text else "%",
            ),
        )
    for own in plot.by_panel(marks):
        mark, times = own[0], "100 * " * is_percent
        axis = mark.value_axis
        if any(each["yerr"] or each["xerr"] for each in own):
            raise Declined(
                "The error bars are computed for the present values, and would not fit shares."
            )
        if mark.form == "histogram" or mark.kind == "count":
            axis = mark.along_axis if mark.form == "histogram" else axis
            for each in own:
                _of_counts(edit, each, is_percent)
        elif mark.library == "sns" and mark.frame and mark.values:
            name, key, keys = (
                edit.fresh("shares"),
                plot.text(mark.values[0]),
                group_keys(plot, mark),
            )
            total = (
                f"{name}.groupby({plot.text(mark.along)})[{key}].transform('sum')"
                if keys and mark.along
                else f"{name}[{key}].sum()"
            )
            edit.before(
                mark.node,
                f"{name} = {summarised(plot, mark)}\n{name}[{key}] = {times}{name}[{key}] / {total}",
            )
            edit.replace(mark.frame, name)
        elif mark.frame and plot.is_wide(mark):
            redraw(
                edit,
                mark,
                drawn_table(edit, mark),
                f"{times}{{s}}.div({{s}}.sum(axis=1), axis=0)",
                "shares",
            )
        elif (
            len(own) > 1
            or len(mark.values) > 1
            or (plot.loop_of(mark) and not mark.call.panel.many if mark.call.panel else False)
            or _holds_series(edit, mark)
        ):
            _of_several(edit, own, times)
        elif mark.form == "line":
            transform(
                edit,
                own,
                (formulas.SHARE if is_percent else formulas.FRACTION)._replace(label=label),
            )
            edit.sureness = 0.6
            continue
        else:
            transform(
                edit,
                own,
                (formulas.SHARE if is_percent else formulas.FRACTION)._replace(label=label),
            )
            _value_labels(edit, mark, is_percent)
            continue
        if mark.form != "histogram" and (
            len(own) > 1 or plot.is_wide(mark) or mark["hue"] or plot.loop_of(mark)
        ):
            title = title.replace(
                "the total", "the total at each place" if mark.kind != "count" else "all rows"
            )
        guides.follow(edit, own, axis, None)
        relabel(edit, own, axis, label if mark.form != "histogram" else lambda _: label(""))
        _value_labels(edit, mark, is_percent)
    return title


def _value_labels(edit: Editor, mark: Mark, is_percent: bool) -> None:
    for call in edit.plot.beside(mark):
        if call.function == "plt.bar_label" and not call.argument("labels") and edit.once(call):
            edit.keywords(edit.plot.node(call), fmt=repr("%.1f%%" if is_percent else "%.2f"))


def _of_counts(edit: Editor, mark: Mark, is_percent: bool) -> None:
    plot = edit.plot
    if mark.library == "sns":
        if mark.kind not in ("hist", "count"):
            raise Unfit
        edit.keywords(mark.node, stat=repr("percent" if is_percent else "proportion"))
        return
    node = mark.frame or mark.values[0]
    if (
        plot.is_wide(mark)
        or mark["weights"]
        or (isinstance(node, ast.List) and not isinstance(plot.value(node.elts[0]), int | float))
    ):
        raise Unfit
    name = edit.named(node, "sample", "values")
    edit.replace(node, name)
    column = f"{name}[{plot.text(mark.values[0])}]" if mark.frame and mark.values else name
    count = f"{column}.count()" if plot.held_as(node) == "pandas" else f"len({name})"
    edit.keywords(
        mark.node,
        density=None,
        weights=f"np.full(len({name}), {100 if is_percent else 1} / {count})",
    )


def _holds_series(edit: Editor, mark: Mark) -> bool:
    return mark.kind == "stackplot" and len(mark.values) == 1


def _of_several(edit: Editor, marks: list[Mark], times: str) -> None:
    plot, total = edit.plot, edit.fresh("total", "totals")
    if any(mark.frame for mark in marks):
        raise Unfit
    if _holds_series(edit, marks[0]):
        node = marks[0].values[0]
        name = edit.fresh("layers")
        edit.before(
            node,
            f"{name} = np.array({f'list({plot.text(node)})' if called(node) == 'values' else plot.text(node)})",
        )
        edit.replace(node, f"{times}{name} / {name}.sum(axis=0)")
        return
    edit.before(edit.outermost(marks[0].node, marks[0]), f"{total} = {total_of(edit, marks)}")
    for mark in marks:
        for node in filter(None, (*mark.values, mark["bottom"] or mark["left"])):
            text = edit.name_given(node)
            array = as_array(plot, node, text if text.isidentifier() else "")
            code = f"{times}{array} / {total}"
            edit.replace(node, code) if node not in mark.values or plot.loop_of(mark) else put(
                edit, node, code, [mark], f"{plot.series_name(mark)}_share", "share"
            )


LABELS = {"as-shares": as_shares}
