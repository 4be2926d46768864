"""Code for the numbers that a mark draws, in the form that a calculation needs."""

from __future__ import annotations

import ast
import keyword

from codemend_lsp.facts.tables import Table
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import draws_lots
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.per_item import is_one_point
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.tree import called


def as_list(edit: Editor, node: ast.expr | None) -> str:
    """numpy takes no view of a dictionary."""
    if node is None:
        raise Unfit
    plot, text = edit.plot, edit.name_given(node)
    is_view = called(plot.lineage.origin(node)) in ("keys", "values")
    return f"list({text})" if is_view or isinstance(plot.value(node), dict) else text


def as_array(edit: Editor, node: ast.expr | None) -> str:
    """Fit for arithmetic."""
    if node and edit.plot.held_as(node):
        return edit.atom(node)
    return f"np.array({as_list(edit, node)})"


def as_series(edit: Editor, values: ast.expr | None, index: str) -> str:
    is_indexed = edit.plot.held_as(values) == "pandas"
    data = f"list({edit.plot.text(values)})" if is_indexed else as_list(edit, values)
    return f"pd.Series({data}, index={index})"


def followers(plot: Plot, node: ast.expr) -> list[ast.expr]:
    """The same data where notes and rules use it, as in `for i, v in enumerate(sales)`."""
    drawn = set(plot.lineage.upstream(m.node for m in plot.marks if not is_one_point(plot, m)))
    others = (each for each in plot.lineage.upstream(plot.roots) if each not in drawn)
    return [
        each
        for each in others
        if isinstance(each, ast.expr) and plot.lineage.is_same(each, node) and not draws_lots(node)
        if not isinstance(getattr(each, "ctx", None), ast.Store)
    ]


def drawn_table(edit: Editor, mark: Mark, single: bool = False) -> str:
    """Just the numbers that pandas draws, by their positions. The call is to draw this.

    With `single`, one column is a Series.
    """
    plot, code = edit.plot, edit.plot.atom(mark.frame)
    if mark.along and mark.form in ("histogram", "box"):
        raise Unfit
    code += f".set_index({plot.text(mark.along)})" if mark.along else ""
    table, along = plot.value(mark.frame), plot.column_name(mark, mark.along)
    kinds = {c.kind for c in table.columns if c.name != along} if isinstance(table, Table) else ()
    if mark.value:
        # As a table, a column keeps the legend that pandas gave it.
        is_listed = plot.column_name(mark, mark.value) and not (single or mark["label"])
        code += ("[[{}]]" if is_listed and mark.form != "pie" else "[{}]").format(
            plot.text(mark.value)
        )
    elif "category" in kinds or "date" in kinds:
        code += ".select_dtypes('number')"
    edit.drop(mark.along)
    edit.drop(mark.value)
    return code


def group_keys(plot: Plot, mark: Mark) -> list[str]:
    """The columns by which seaborn tells a mark's series apart."""
    roles = ("hue", "style", "units", "col", "row") if mark.library == "sns" else ()
    names = (plot.column_name(mark, mark[role]) for role in roles)
    along = plot.column_name(mark, mark.along)
    return list(dict.fromkeys(name for name in names if name and name != along))


def one_or_list(names: list[str]) -> str:
    return repr(names if len(names) != 1 else names[0])


def statistic_of(plot: Plot, mark: Mark) -> str:
    """By which seaborn sums up the rows of one bar or point."""
    node = mark["estimator"]
    name = plot.value(node)
    name = name if isinstance(name, str) else getattr(node, "attr", getattr(node, "id", "mean"))
    return "count" if mark.kind == "count" or name == "len" else name


def summarised(plot: Plot, mark: Mark) -> str:
    """A table with one row for each bar or point that seaborn draws."""
    along = plot.column_name(mark, mark.along)
    if along is None:
        raise Unfit
    keys, column = one_or_list([*group_keys(plot, mark), along]), plot.column(mark, mark.along)
    # Unsorted, the groups stay in the order that gave them their colours.
    groups = f"{plot.atom(mark.frame)}.groupby({keys}, as_index=False, sort=False)"
    order = "" if column.ascending or column.kind == "category" else f".sort_values({along!r})"
    return f"{groups}[{plot.text(mark.value)}].{statistic_of(plot, mark)}(){order}"


def assigned(table: str, column: str, code: str) -> str:
    if column.isidentifier() and not keyword.iskeyword(column):
        return f"{table}.assign({column}={code})"
    return f"{table}.assign(**{{{column!r}: {code}}})"
