"""Applies a formula to the data on one axis, and takes along what depends on it."""

from __future__ import annotations

import ast
import re
from contextlib import suppress

from codemend_lsp.facts.tables import Table
from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.captions import relabel, reword
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.formulas import Formula, linear
from codemend_lsp.reshaping.lineage import is_plain
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.tables.conversion import converted
from codemend_lsp.tables.steps import Series
from codemend_lsp.understanding.numbers import spell

_SHORT = 60  # characters of an argument; a longer one gets a name


def as_array(plot: Plot, node: ast.expr, text: str = "") -> str:
    """The node, or `text` in its place, fit for arithmetic."""
    if plot.held_as(node):
        return text or plot.atom(node)
    return f"np.array({as_list(plot, node, text)})"


def as_list(plot: Plot, node: ast.expr, text: str = "") -> str:
    """numpy takes no view of a dictionary."""
    is_view = called(plot.lineage.origin(node)) in ("keys", "values") or isinstance(
        plot.value(node), dict
    )
    return f"list({text or plot.text(node)})" if is_view else text or plot.text(node)


def written(formula: Formula, text: str) -> str:
    """For a Series or a DataFrame."""
    return re.sub(r"\{[sav]\}", lambda _: text, formula.pandas)


def applied(edit: Editor, node: ast.expr, formula: Formula, name: str = "values") -> str:
    """Code for the result, which evaluates the node only once."""
    plot = edit.plot
    held = plot.held_as(node)
    is_matrix = any(
        v.name == plot.text(node) and v.kind == "matrix"
        for v in plot.script.variables(plot.figure.span.end)
    )
    template = (
        formula.pandas
        if held == "pandas" or (is_matrix and not formula.each)
        else formula.array or formula.pandas
    )
    data = plot.atom(node) if held else as_list(plot, node)
    if is_matrix and not formula.each and held != "pandas":
        data, held = f"pd.DataFrame({data})", "pandas"
    elif isinstance(value := plot.value(node), Series) and value.column.text:
        data = converted(data, value.column)
    if len(re.findall(r"\{[sav]\}", template)) > 1 and not (
        held and is_plain(node) and data == plot.text(node)
    ):
        source = (
            plot.text(node)
            if held and data == plot.atom(node)
            else data
            if held
            else f"np.array({data})"
        )
        data, held = edit.fresh(name, f"raw_{name}", "raw"), held or "array"
        edit.before(node, f"{data} = {source}")
    bare = plot.text(node) if data == plot.atom(node) else data
    forms = {
        "v": bare,
        "a": data if held else f"np.array({data})",
        "s": data if held == "pandas" else f"pd.Series({bare})",
    }
    return re.sub(r"\{([sav])\}", lambda slot: forms[slot[1]], template)


def followers(plot: Plot, node: ast.expr, marks: list[Mark]) -> list[ast.expr]:
    """The same data where later notes and rules use it, as in `for i, v in enumerate(sales)`."""
    drawn = {part for mark in plot.marks for part in plot.lineage.upstream([mark.node])}
    later = [
        each
        for each in plot.lineage.upstream(plot.roots)
        if each not in drawn and isinstance(each, ast.expr)
    ]
    same = [each for each in later if plot.lineage.is_same(each, node)]
    return (
        [each for each in same if not isinstance(getattr(each, "ctx", None), ast.Store)]
        if is_plain(node) and marks
        else []
    )


def put(edit: Editor, node: ast.expr, code: str, marks: list[Mark], *names: str) -> None:
    """Replaces a mark's data, for the notes that read it too."""
    others = [each for each in followers(edit.plot, node, marks) if not edit.is_changed(each)]
    if others or len(code) > _SHORT:
        name, first = edit.fresh(*names), min([node, *others], key=edit.plot.tree.span)
        loops = [
            loop
            for loop in edit.plot.lineage.loops(first)
            if not edit.plot.lineage.varies_in(first, loop)
        ]
        if first is not node and re.search(r"\braw", code):
            raise Unfit
        edit.before(loops[-1] if loops else first, f"{name} = {code}")
        code = name
    for each in (node, *others):
        edit.replace(each, code)


def transform(edit: Editor, marks: list[Mark], formula: Formula, along: bool = False) -> str:
    """Of the marks' values, or with `along` of their positions."""
    plot = edit.plot
    axis = marks[0].along_axis if along else marks[0].value_axis
    for mark in marks:
        if mark.frame is None:
            _of_vectors(edit, mark, formula, along)
        elif mark.library == "df" and not along and mark.form != "point":
            _of_wide_table(edit, mark, formula)
        else:
            _of_column(edit, mark, formula, along)
        _spreads(edit, mark, formula, axis)
    whole = [
        own
        for own in plot.by_panel(marks)
        if all(m in marks for m in plot.marks if m.call.panel is own[0].call.panel)
    ]
    covered = [mark for own in whole for mark in own]
    for mark in marks:
        if mark not in covered and (label := mark["label"]):
            reword(edit, label, formula.label)
    if covered and not formula.keeps_scale:
        guides.follow(
            edit,
            covered,
            axis,
            (lambda node: moved(edit, node, formula)) if formula.each else None,
            formula.factor,
        )
    relabel(edit, covered, axis, formula.label)
    return formula.title


def moved(edit: Editor, node: ast.expr, formula: Formula) -> None:
    """A coordinate, or several, at the new scale."""
    value = literal(node)
    if isinstance(node, ast.List | ast.Tuple):
        for item in node.elts:
            moved(edit, item, formula)
    elif isinstance(value, int | float) and formula.each:
        with suppress(ValueError):
            edit.replace(node, spell(formula.each(value), 6))
            return
        edit.replace(node, "None")  # a limit of zero has no logarithm
    elif isinstance(edit.plot.value(node), int | float) or called(node) in (
        "min",
        "max",
        "mean",
        "median",
    ):
        edit.replace(
            node,
            re.sub(r"\{[sav]\}", lambda _: edit.plot.atom(node), formula.array or formula.pandas),
        )
    elif value is not None:
        edit.replace(node, applied(edit, node, formula))


def _of_vectors(edit: Editor, mark: Mark, formula: Formula, along: bool) -> None:
    plot, nodes = edit.plot, [mark.along] if along else mark.values
    is_nested = mark.form in ("box", "violin", "area") or (
        isinstance(nodes[0], ast.List) and not isinstance(literal(nodes[0]), list)
    )
    if mark.library == "sns" and not formula.each and (mark["hue"] or mark.form == "bar"):
        raise Unfit
    if mark.form == "band" and len(nodes) > 1 and not (formula.each or formula.keeps_scale):
        raise Declined(
            "The shaded band is computed for the present values, and would not fit the new ones."
        )
    for node in nodes:
        if node is None:
            raise Unfit
        if mark.form == "band" and literal(node) == 0:
            continue
        name = plot.name_of(mark, node) or "values"
        items = plot.value(node)
        holds_series = isinstance(items, list) and not any(
            isinstance(each, int | float) for each in items
        )
        if is_nested and (holds_series or (mark.form != "area" and not plot.held_as(node))):
            one = re.sub(
                r"\{[as]\}",
                "pd.Series(each)"
                if "{s}" in (formula.array or formula.pandas)
                else "np.array(each)",
                formula.array or formula.pandas,
            )
            code = f"[{one.replace('{v}', 'each')} for each in {plot.text(node)}]"
        else:
            code = applied(edit, node, formula, name)
        put(
            edit,
            node,
            code,
            [mark],
            f"{name}_{formula.name}" if formula.each else f"{formula.name}_{name}",
            formula.name,
        )


def drawn_table(edit: Editor, mark: Mark) -> str:
    """Code for just the numbers that pandas draws, by their positions. The call is to draw it."""
    plot = edit.plot
    assert mark.frame
    code = plot.atom(mark.frame)
    if mark.along and mark.form not in ("histogram", "box"):
        code += f".set_index({plot.text(mark.along)})"
        edit.drop(mark.along)
    elif mark.along:
        raise Unfit
    table = plot.value(mark.frame)
    if mark.values and mark.form == "pie":
        code += f"[{plot.text(mark.values[0])}]"
    elif mark.values:
        code += (
            f"[[{plot.text(mark.values[0])}]]"
            if isinstance(plot.value(mark.values[0]), str)
            else f"[{plot.text(mark.values[0])}]"
        )
    elif isinstance(table, Table) and any(
        c.kind in ("category", "date") and c.name != plot.column_name(mark, mark.along)
        for c in table.columns
    ):
        code += ".select_dtypes('number')"
    for node in mark.values:
        edit.drop(node)
    if (
        mark["label"]
        and mark.values
        and code.endswith("]]")
        and isinstance(plot.value(mark.values[0]), str)
    ):
        return code[: code.rindex("[[")] + code[code.rindex("[[") + 1 : -1]
    return code


def redraw(edit: Editor, mark: Mark, old: str, template: str, *names: str) -> None:
    """Lets a pandas call draw `template`, in which `{s}` is the table `old`."""
    assert mark.frame
    slots = re.findall(r"\{[sav]\}", template)
    if len(slots) > 1 and not old.isidentifier():
        name = edit.fresh(edit.name_for(mark.frame), "table")
        edit.before(mark.node, f"{name} = {old}")
        old = name
    code = re.sub(r"\{[sav]\}", lambda _: old, template)
    others = followers(edit.plot, mark.frame, [mark]) if old == edit.plot.text(mark.frame) else []
    if others or len(code) > _SHORT or not re.fullmatch(r"\{[sav]\}[^ ]*", template):
        name = edit.fresh(*names)
        edit.before(mark.node, f"{name} = {code}")
        code = name
    for node in (mark.frame, *(each for each in others if each.lineno > mark.node.lineno)):
        edit.replace(node, code)


def _of_wide_table(edit: Editor, mark: Mark, formula: Formula) -> None:
    name = edit.plot.name_of(mark, None) or "values"
    redraw(
        edit, mark, drawn_table(edit, mark), formula.pandas, formula.name, f"{formula.name}_{name}"
    )


def group_keys(plot: Plot, mark: Mark) -> list[str]:
    """The columns by which seaborn tells a mark's series apart."""
    names = (plot.column_name(mark, mark[role]) for role in ("hue", "style", "units", "col", "row"))
    along = plot.column_name(mark, mark.along)
    return list(dict.fromkeys(name for name in names if name and name != along))


def summarised(plot: Plot, mark: Mark) -> str:
    """Code for a table with one row for each bar or point that seaborn draws."""
    assert mark.frame
    keys = [*group_keys(plot, mark), plot.column_name(mark, mark.along)]
    statistic = statistic_of(plot, mark)
    by, order = repr(keys if len(keys) > 1 else keys[0]), plot.column(mark, mark.along)
    # Groups stay in the order that gave them their colours.
    tail = "" if order.ascending or order.kind == "category" else f".sort_values({keys[-1]!r})"
    if None in keys or not mark.values:
        raise Unfit
    return f"{plot.atom(mark.frame)}.groupby({by}, as_index=False, sort=False)[{plot.text(mark.values[0])}].{statistic}(){tail}"


def statistic_of(plot: Plot, mark: Mark) -> str:
    node = mark["estimator"]
    name = (
        plot.value(node)
        if isinstance(plot.value(node), str)
        else getattr(node, "attr", getattr(node, "id", "mean"))
    )
    return {"len": "count"}.get(name, name)


def _of_column(edit: Editor, mark: Mark, formula: Formula, along: bool) -> None:
    plot, node = edit.plot, mark.along if along else next(iter(mark.values), None)
    assert mark.frame
    if node is None and not along:
        _of_wide_table(edit, mark, formula)
        return
    if node is None:
        edit.derive(
            mark.frame, lambda t: f"{t}.set_axis({written(formula, f'{t}.index')})", formula.name
        )
        return
    name, key = plot.column_name(mark, node), plot.text(node)
    if name is None:
        edit.replace(node, applied(edit, node, formula))
        return
    position, keys = plot.column(mark, mark.along), group_keys(plot, mark)
    is_tidy = position.unique and (position.ascending or mark.form == "bar")
    needs_summary = (
        mark.library == "sns" and mark.form in ("line", "bar") and not (formula.each or is_tidy)
    )

    def new_values(table: str) -> str:
        if formula.each or not keys:
            return written(formula, converted(f"{table}[{key}]", plot.column(mark, node)))
        grouped = f"{table}.groupby({(keys if len(keys) > 1 else keys[0])!r})[{key}]"
        if re.fullmatch(r"\{s\}\.\w+\(\)( \* 100)?", formula.pandas):
            return written(formula, grouped)
        return f"{grouped}.transform(lambda values: {written(formula, 'values')})"

    if needs_summary:
        table = edit.fresh(formula.name, f"{formula.name}_{name}")
        edit.before(
            mark.node, f"{table} = {summarised(plot, mark)}\n{table}[{key}] = {new_values(table)}"
        )
        edit.replace(mark.frame, table)
    elif edit.once(ast.unparse(mark.frame), name):
        edit.derive(
            mark.frame,
            lambda table: assigned(table, name, new_values(table)),
            "converted" if formula.each else formula.name,
            whole=True,
        )


def assigned(table: str, column: str, code: str) -> str:
    return (
        f"{table}.assign({column}={code})"
        if column.isidentifier() and column not in ("class", "yield", "return")
        else f"{table}.assign(**{{{column!r}: {code}}})"
    )


def _spreads(edit: Editor, mark: Mark, formula: Formula, axis: str) -> None:
    """Error bars, the bases of stacked bars, and bins."""
    is_values = axis == mark.value_axis
    base = mark["bottom"] or mark["left"] if is_values and mark.form == "bar" else None
    edges = [
        mark[name]
        for name in ("bins", "range", "binrange")
        if is_values and mark.form == "histogram"
    ]
    for node in edges:
        if node and not isinstance(edit.plot.value(node), int | str):
            moved(edit, node, formula) if formula.each else edit.drop(node)
    widths = [mark["binwidth"] if is_values else mark["width"] if mark.kind == "bar" else None]
    for node in filter(None, [mark[f"{axis}err"], base, *widths]):
        if formula.factor is not None and not isinstance(edit.plot.value(node), str):
            if abs(formula.factor) != 1 or node is base:
                scaled = linear(
                    formula.factor if node is base else abs(formula.factor), 0, "", "", str
                )
                edit.replace(node, applied(edit, node, scaled)) if isinstance(
                    node, ast.List
                ) else moved(edit, node, scaled)
        elif node is base and formula.name in ("cumulative", "smoothed"):
            edit.replace(node, applied(edit, node, formula))
        else:
            raise Declined(
                f"The {'stacks' if node is base else 'error bars'} are computed for the present values, and would not fit the new ones."
            )
