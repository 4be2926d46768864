"""Where a script sums up groups of rows on the way to a plot, and by which statistic."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

from codemend_lsp.reshaping.deriving import check_own
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import calls_in, owner_of, spine
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Holder, Plot
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.tree import argument, called, literal

GROUPINGS = ("groupby", "resample")
_STATISTICS = ("mean", "median", "sum", "max", "min", "count", "nunique", "size")
_OF_ARRAYS = ("mean", "median", "sum", "max", "min", "average", "nanmean", "nanmedian")
_COUNTS = dict.fromkeys(("value_counts", "crosstab", "size"), "count")


def reductions(plot: Plot, mark: Mark) -> list[ast.Call]:
    """Nearest first."""
    lineage, data = plot.lineage, mark.frame or mark.value
    nodes = lineage.upstream([mark.frame] if mark.frame else mark.values)

    def is_grouped(call: ast.Call) -> bool:
        chain = [*spine(call), *spine(lineage.origin(spine(call)[-1]))[:3]]
        is_second = called(owner_of(call)) in ("rolling", *_STATISTICS)
        is_of_keys = getattr(owner_of(call), "attr", "") == "index"
        return bool(calls_in(chain, *GROUPINGS)) and not (is_second or is_of_keys)

    def is_repeated(call: ast.Call) -> bool:
        ups = list(plot.tree.ancestors(call))
        is_listed = any(isinstance(up, ast.ListComp | ast.DictComp | ast.List) for up in ups)
        is_drawn = data is not None and call is lineage.origin(data)
        return is_listed or is_drawn or bool(calls_in(ups, "append") or argument(call, "axis"))

    found = [c for c in calls_in(nodes, *_STATISTICS, "std", "agg", "aggregate") if is_grouped(c)]
    found += calls_in(nodes, "pivot_table", "value_counts", "crosstab")
    return found or [call for call in calls_in(nodes, *_OF_ARRAYS) if is_repeated(call)]


def named_entry(plot: Plot, call: ast.Call, mark: Mark) -> ast.expr | None:
    """The drawn one of `agg(total=("sales", "sum"), ...)`."""
    return argument(call, plot.name_of(mark, mark.value))


def statistic_in(plot: Plot, call: ast.Call, mark: Mark) -> str:
    name = called(call).removeprefix("nan")
    if name == "pivot_table":
        node = argument(call, "aggfunc")
        return literal(node) if isinstance(literal(node), str) else getattr(node, "attr", "mean")
    if not name.startswith("agg"):
        return {**_COUNTS, "average": "mean"}.get(name, name)
    entry, drawn = named_entry(plot, call, mark), plot.name_of(mark, mark.value)
    parts = (node for each in ([entry] if entry else call.args) for node in ast.walk(each))
    named = [literal(node) for node in parts if isinstance(node, ast.Constant)]
    named = [each for each in named if each in _STATISTICS]
    return drawn if drawn in named else next(iter(named), "")


def rename_variable(edit: Editor, call: ast.Call, old: Iterable[str], new: str) -> None:
    """`means` must not come to hold medians, nor `daily` the months."""
    plot, statement = edit.plot, edit.plot.tree.statement(call)
    target = statement.targets[0] if isinstance(statement, ast.Assign) else None
    if not isinstance(target, ast.Name) or not edit.once(target, "renamed"):
        return
    uses = plot.lineage.uses_of(statement)
    check_own(plot, target.id, uses)
    words = "|".join(word for word in old if word.isalpha()) or "(?!)"
    name = re.sub(rf"(?<![a-z])(?:{words})(?=s?(?![a-z]))", new, target.id)
    in_text = any(isinstance(up, ast.JoinedStr) for use in uses for up in plot.tree.ancestors(use))
    if not (plot.script.binds(name) or in_text or name in ("max", "min")):
        for node in (target, *uses):
            edit.replace(node, name)


def fills_periods(node: ast.AST) -> bool:
    """Whether it adds the periods that have no rows."""
    spans = calls_in(getattr(node, "args", ()), "period_range", "date_range")
    return called(node) == "asfreq" or (called(node) == "reindex" and bool(spans))


def drop_filling(edit: Editor) -> None:
    """For where the groups are no longer those periods."""
    plot = edit.plot
    calls = calls_in(plot.lineage.upstream(plot.roots), "asfreq", "reindex")
    for call in filter(fills_periods, calls):
        statement, table = plot.tree.statement(call), owner_of(call) or call
        targets = getattr(statement, "targets", ())
        if getattr(statement, "value", None) is call and plot.text(table) in map(
            plot.text, targets
        ):
            edit.remove(statement, is_rebinding=True)
        else:
            edit.replace(Span(plot.tree.span(table).end, plot.tree.span(call).end), "")


def drawn_names(plot: Plot, holder: Holder) -> list[str]:
    """The columns of a table whose values the plot draws; empty where that is not known."""
    names: list[str] = []
    for mark in plot.marks:
        names += plot.drawn_columns(mark) or [plot.name_of(mark, node) for node in mark.values]
        parts = (part for node in mark.values for part in ast.walk(node))  # of `a / b`
        picked = (getattr(part, "attr", None) or literal(part) for part in parts)
        names += [name for name in picked if isinstance(name, str) and holder.table.column(name)]
    is_known = all(
        holder.table.column(name) or (name and not holder.table.closed) for name in names
    )
    return list(dict.fromkeys(names)) if is_known else []
