"""Applies a formula to the data on one axis, and takes along what depends on it."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from functools import partial

from codemend_lsp.reshaping import guides, printed
from codemend_lsp.reshaping.captions import relabel, reword
from codemend_lsp.reshaping.deriving import derive, name_for
from codemend_lsp.reshaping.drawn import (
    as_array,
    as_list,
    assigned,
    drawn_table,
    followers,
    group_keys,
    one_or_list,
    summarised,
)
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.formulas import Formula, linear
from codemend_lsp.reshaping.lineage import draws_lots, is_plain, spine
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.per_item import is_one_point
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.tables.conversion import converted
from codemend_lsp.tables.held import Each, Series
from codemend_lsp.understanding.numbers import spell

_SHORT = 60  # characters of an argument; a longer one gets a name
_SLOT = re.compile(r"\{([sav])\}")
_ONE_NUMBER = ("min", "max", "mean", "median")
_OF_EACH = {"v": "each", "a": "np.array(each)", "s": "pd.Series(each)"}
_ONE_METHOD = re.compile(r"\{s\}\.(?!interpolate)\w+\(\)( \* 100)?")


def transform(edit: Editor, marks: list[Mark], formula: Formula, along: bool = False) -> str:
    """Of the marks' values, or with `along` of their positions."""
    plot = edit.plot
    axis = marks[0].along_axis if along else marks[0].value_axis
    bands = (mark for mark in plot.marks if mark.form == "band" and mark not in marks)
    lines = [mark.value for mark in marks if mark.value]
    marks = marks + [b for b in bands if any(plot.lineage.feeds(n, b.values[0]) for n in lines)]
    for mark in marks:
        if plot.is_one_per_turn(mark) and not formula.each:
            raise Declined(
                "The loop draws one value at a time, so there is no series to calculate with."
            )
        if mark.kind == "count" and not along:
            raise Declined(
                "seaborn counts the rows itself. Count them first, and draw bars of that."
            )
        if is_one_point(plot, mark) and edit.is_changed(spine(mark.data[not along])[1]):
            continue  # it has followed the line that it is picked from
        _of_companions(edit, mark, formula, along)
        if mark.frame is None:
            _of_vectors(edit, mark, formula, along)
        elif not along and (mark.value is None or (mark.library == "df" and mark.form != "point")):
            redraw(edit, mark, drawn_table(edit, mark), formula.pandas, formula.name)
        else:
            _of_column(edit, mark, formula, along)
    # An axis changes only with all that is drawn against it.
    partly = {mark.call.panel for mark in plot.marks if mark not in marks}
    covered = [mark for mark in marks if mark.call.panel not in partly]
    for mark in marks:
        reword(edit, None if mark in covered else mark["label"], formula.label)
    if covered and not formula.keeps_scale:
        move = partial(moved, edit, formula=formula) if formula.each else None
        if formula.name in ("magnitude", "squared", "reciprocal"):  # limits would cross or meet
            for mark in covered:
                guides.free_scales(edit, mark, axis)
        guides.follow(edit, covered, axis, move, formula.factor)
    for mark in () if along else marks:
        printed.restyle(edit, mark, formula.style)
        if mark.library == "df" and mark.form == "area" and formula.is_signed:
            edit.keywords(mark.node, stacked="False")  # pandas stacks no values of mixed sign
    relabel(edit, covered, axis, formula.label)
    return formula.title


def filled(template: str, text: str) -> str:
    return _SLOT.sub(lambda _: text, template)


def applied(edit: Editor, node: ast.expr, formula: Formula, name: str = "values") -> str:
    """Code for the result, which evaluates the node only once."""
    plot, value = edit.plot, edit.plot.value(node)
    held, data = plot.held_as(node), as_list(edit, node)
    if isinstance(value, Each) and value.values and isinstance(value.values[0], int | float):
        held = "array"  # one number on each turn
    start = plot.tree.span(node).start
    is_matrix = data.isidentifier() and plot.script.kind_at(data, start) == "matrix"
    if is_matrix and not formula.each and held != "pandas":
        data, held = f"pd.DataFrame({data})", "pandas"
    elif isinstance(value, Series) and value.column.text:
        data = converted(plot.atom(node), value.column)
    template = formula.pandas if held == "pandas" else formula.array or formula.pandas
    is_own = data == edit.name_given(node)
    array = (edit.atom(node) if is_own else data) if held else f"np.array({data})"
    if len(_SLOT.findall(template)) > 1 and not (held and is_own and is_plain(node)):
        raw = edit.fresh(name, f"raw_{name}", "raw")
        edit.before(node, f"{raw} = {data if held else array}")
        data = array = raw
    forms = {"v": data, "a": array, "s": array if held == "pandas" else f"pd.Series({data})"}
    return _SLOT.sub(lambda slot: forms[slot[1]], template)


def put(edit: Editor, node: ast.expr, code: str, *names: str) -> None:
    """Replaces a mark's data, for the notes that read it too."""
    others = [each for each in followers(edit.plot, node) if not edit.is_changed(each)]
    others = [each for each in others if each.lineno >= node.lineno]
    if others or len(code) > _SHORT:
        name = edit.fresh(*names)
        edit.before(node, f"{name} = {code}")
        code = name
    for each in (node, *others):
        edit.replace(each, code)


def moved(edit: Editor, node: ast.expr, formula: Formula) -> None:
    """A coordinate, or several, at the new scale."""
    plot, value = edit.plot, literal(node)
    if isinstance(node, ast.List | ast.Tuple):
        for item in node.elts:
            moved(edit, item, formula)
    elif isinstance(value, int | float) and formula.each:
        code = "None"  # a limit of zero has no logarithm
        with suppress(ValueError):
            code = spell(formula.each(value), 6)
        edit.replace(node, code)
    elif isinstance(plot.value(node), int | float) or called(node) in _ONE_NUMBER:
        edit.replace(node, filled(formula.array or formula.pandas, plot.atom(node)))
    elif value is not None:
        edit.replace(node, applied(edit, node, formula))


def _of_vectors(edit: Editor, mark: Mark, formula: Formula, along: bool) -> None:
    plot = edit.plot
    if mark.library == "sns" and not formula.each and (mark["hue"] or mark.form == "bar"):
        raise Unfit
    if mark.form == "band" and mark.values[1:] and not (formula.each or formula.keeps_scale):
        _of_band(edit, mark, formula)
        return
    for node in [mark.along] if along else mark.values:
        if node is None:
            raise Unfit
        if mark.form == "band" and literal(node) == 0:
            continue
        name = plot.name_of(mark, node) or "values"
        if not along and _holds_series(edit, mark, node):
            code = _SLOT.sub(lambda slot: _OF_EACH[slot[1]], formula.array or formula.pandas)
            code = f"[{code} for each in {edit.name_given(node)}]"
        else:
            code = applied(edit, node, formula, name)
        put(edit, node, code, f"{name}_{formula.name}", formula.name)


def _holds_series(edit: Editor, mark: Mark, node: ast.expr) -> bool:
    items = edit.plot.value(node)
    if mark.form not in ("box", "violin", "area", "histogram") or mark.library == "sns":
        return False
    if isinstance(items, list):
        return not any(isinstance(each, int | float) for each in items)
    return mark.form in ("box", "violin") and not edit.plot.held_as(node)


def _of_band(edit: Editor, band: Mark, formula: Formula) -> None:
    """Its edges are scaled by the line that it lies around."""
    plot = edit.plot
    lines = [mark.value for mark in plot.marks if mark.form == "line" and mark.value]
    centre = next((n for n in lines if plot.lineage.feeds(n, band.values[0]) and is_plain(n)), None)
    if not (formula.spread and centre):
        raise Declined("The band is computed for the present values, and would not fit.")
    is_pandas = plot.held_as(centre) == "pandas"
    template = formula.pandas if is_pandas else formula.array or formula.pandas
    for edge in band.values:
        code = template.replace("{a}", as_array(edit, edge), 1)
        edit.replace(edge, filled(code, as_array(edit, centre)))


def redraw(edit: Editor, mark: Mark, old: str, template: str, *names: str) -> None:
    """Lets a call draw `template` as its table, in which `{s}` is the table `old`."""
    plot, frame = edit.plot, mark.frame
    if len(_SLOT.findall(template)) > 1 and not old.isidentifier():
        name = edit.fresh(name_for(plot, frame))
        edit.before(mark.node, f"{name} = {old}")
        old = name
    code = filled(template, old)
    others = followers(plot, frame) if frame and old == plot.text(frame) else []
    if others or len(code) > _SHORT or not re.fullmatch(r"\{[sav]\}\S*", template):
        name = edit.fresh(*names)
        edit.before(mark.node, f"{name} = {code}")
        code = name
    for node in (frame, *(each for each in others if each.lineno > mark.node.lineno)):
        edit.replace(node, code)


def _of_column(edit: Editor, mark: Mark, formula: Formula, along: bool) -> None:
    plot, node = edit.plot, mark.along if along else mark.value
    name, keys = plot.column_name(mark, node), group_keys(plot, mark)
    if node is None:
        index = partial(filled, formula.pandas)
        derive(edit, mark.frame, lambda t: f"{t}.set_axis({index(f'{t}.index')})", "converted")
        return
    if name is None:
        edit.replace(node, applied(edit, node, formula))
        return

    def new_values(table: str) -> str:
        if formula.each or not keys:
            return filled(formula.pandas, converted(f"{table}[{name!r}]", plot.column(mark, node)))
        grouped = f"{table}.groupby({one_or_list(keys)})[{name!r}]"
        if _ONE_METHOD.fullmatch(formula.pandas):
            return filled(formula.pandas, grouped)
        return f"{grouped}.transform(lambda values: {filled(formula.pandas, 'values')})"

    position = plot.column(mark, mark.along)
    is_tidy = position.unique and (position.ascending or mark.form == "bar")
    if mark.library == "sns" and mark.form in ("line", "bar") and not (formula.each or is_tidy):
        table = edit.fresh(formula.name, f"{formula.name}_{name}")
        edit.before(mark.node, f"{table} = {summarised(plot, mark)}")
        edit.before(mark.node, f"{table}[{name!r}] = {new_values(table)}")
        edit.replace(mark.frame, table)
    else:
        wish = "converted" if formula.each else formula.name
        derive(edit, mark.frame, lambda t: assigned(t, name, new_values(t)), wish, inline=False)


def _of_companions(edit: Editor, mark: Mark, formula: Formula, along: bool) -> None:
    """Error bars, the bases of stacked bars, and bins."""
    plot, base = edit.plot, None if along else mark.base
    for name in ("bins", "range", "binrange") if mark.form == "histogram" and not along else ():
        node = mark[name]
        if node and not isinstance(plot.value(node), int | str):
            (partial(moved, edit, formula=formula) if formula.each else edit.drop)(node)
    errors = mark[f"{mark.along_axis}err"] if along else mark.errors
    width = (mark["width"] if mark.kind == "bar" else None) if along else mark["binwidth"]
    for node in filter(None, (errors, base, width)):
        if isinstance(plot.value(node), str):
            raise Declined("The error bars come from a column, and would not fit the new values.")
        if formula.factor is not None:
            scaled = linear(formula.factor if node is base else abs(formula.factor), 0, "", "")
            if isinstance(plot.value(node), int | float):
                moved(edit, node, scaled)
            elif scaled.factor != 1:
                edit.replace(node, applied(edit, node, scaled))
        elif node is base and formula.name in ("cumulative", "smoothed"):
            edit.replace(node, applied(edit, node, formula))
        elif (
            node is errors
            and formula.spread
            and mark.value
            and not draws_lots(mark.value)
            and not mark.frame
        ):
            code = formula.spread.replace("{e}", as_array(edit, node))
            edit.replace(node, filled(code, as_array(edit, mark.value)))
        else:
            what = "stacks" if node is base else "error bars"
            raise Declined(f"The {what} are computed for the present values, and would not fit.")
