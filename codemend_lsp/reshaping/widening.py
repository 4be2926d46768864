"""Turns a summary by one key into a table with a column for each group, and draws that."""

from __future__ import annotations

import ast

from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.captions import in_words, relabel, show_legend
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.lineage import calls_in, owner_of, spine
from codemend_lsp.reshaping.linking import Field
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.reductions import (
    GROUPINGS,
    fills_periods,
    named_entry,
    reductions,
    statistic_in,
)
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal

_HARMLESS = ("sort_values", "sort_index", "reset_index", "round", "reindex")


def widen(edit: Editor, mark: Mark, field: Field, way: str) -> None:
    """Where the script sums up the rows itself."""
    plot, holder = edit.plot, edit.plot.root(mark)
    call = next(iter(reductions(plot, mark)), None)
    chain = spine(plot.lineage.origin(holder.node)) if holder else []
    if chain and fills_periods(chain[0]) and isinstance(chain[2], ast.Name):
        chain = spine(plot.lineage.origin(chain[2]))  # which serves several columns as well
    if holder is None or call is None or call not in chain:
        raise Unfit
    later = [node for node in chain[: chain.index(call)] if isinstance(node, ast.Call)]
    readers = plot.lineage.readers(holder.node) if isinstance(holder.node, ast.Name) else []
    is_alone = all(mark.node in plot.tree.ancestors(reader) for reader in readers)
    if mark.errors or not is_alone or len(calls_in(later, *_HARMLESS, "pipe")) < len(later):
        raise Declined("The script does more with these totals than draw them, so they must stay.")
    if ratios := calls_in(later, "pipe"):
        code = _piped_by_two_keys(edit, ratios[0], field)
    else:
        code = _by_two_keys(plot, mark, call, field)
    code += "".join(
        joined(".reindex", plot.text(c.args[0])) for c in calls_in(later, "reindex") if c.args
    )
    if isinstance(holder.node, ast.Name):
        edit.replace(chain[0], code)
        _draw(edit, mark, holder.node.id, field.name, way)
    else:
        _draw(edit, mark, _named(edit, mark, field, code), field.name, way)


def _named(edit: Editor, mark: Mark, field: Field, code: str) -> str:
    name = edit.fresh(f"by_{field.name}", "wide")
    edit.before(mark.node, f"{name} = {code}")
    return name


def _piped_by_two_keys(edit: Editor, pipe: ast.Call, field: Field) -> str:
    """As a ratio of two sums is, whose function only picks columns."""
    grouping = next(iter(calls_in(spine(pipe), "groupby")), None)
    is_plain = all(
        called(c) == "replace" for c in ast.walk(pipe.args[0]) if isinstance(c, ast.Call)
    )
    if not (grouping and grouping.args and is_plain and isinstance(pipe.args[0], ast.Lambda)):
        raise Unfit
    keys = f"[{edit.plot.text(grouping.args[0])}, {field.name!r}]"
    code = edit.rewritten(pipe, {grouping.args[0]: keys})
    return "".join(map(str.strip, code.splitlines())) + ".unstack()"


def _by_two_keys(plot: Plot, mark: Mark, call: ast.Call, field: Field) -> str:
    if called(call) == "value_counts":
        return (
            f"pd.crosstab({plot.text(owner_of(call))}, {field.code(plot.text(field.holder.node))})"
        )
    grouping = next(iter(calls_in(spine(call), *GROUPINGS)), None)
    if grouping is None or not grouping.args:
        raise Unfit
    table, key = owner_of(grouping), plot.text(grouping.args[0])
    if isinstance(table, ast.Subscript) and isinstance(plot.value(table.slice), str):
        table = table.value
    if called(grouping) == "resample":
        on = argument(grouping, "on")
        key = joined("pd.Grouper", f"key={plot.text(on)}" if on else "", f"freq={key}")
    statistic, entry = statistic_in(plot, call, mark), literal(named_entry(plot, call, mark))
    column = entry[0] if isinstance(entry, tuple) else plot.name_of(mark, mark.value)
    summary = ".size()" if called(call) == "size" else f"[{column!r}].{statistic}()"
    gaps = "fill_value=0" * (statistic in ("sum", "count"))
    return f"{plot.text(table)}.groupby([{key}, {field.name!r}]){summary}.unstack({gaps})"


def pivot(edit: Editor, mark: Mark, field: Field, way: str) -> None:
    """Where each row is a bar, or part of an area."""
    plot, table = edit.plot, edit.plot.text(field.holder.node)
    along, values = plot.column(mark, mark.along).name, plot.name_of(mark, mark.value)
    keys = f"index={repr(along) if along else f'{table}.index'}", f"columns={field.name!r}"
    code = joined(f"{table}.pivot_table", *keys, f"values={values!r}", "aggfunc='sum'")
    _draw(edit, mark, _named(edit, mark, field, code), field.name, way)
    relabel(edit, [mark], mark.value_axis, str)


def _draw(edit: Editor, mark: Mark, table: str, name: str, way: str) -> None:
    stacked = way == "stacked"
    if mark.library == "df":
        edit.replace(mark.frame, table)
        edit.keywords(mark.node, **dict.fromkeys(("x", "y", "color", "legend", "label")))
        edit.keywords(mark.node, stacked="True" if stacked else None)
    elif mark.form == "line" and not stacked:
        if mark.along:
            edit.replace(mark.along, f"{table}.index")
        edit.replace(mark.value, table)
        edit.drop(mark["color"])
        edit.keywords(mark.node, label=f"{table}.columns")
        show_legend(edit, [mark], in_words(name))
    elif mark.call.result:
        raise Declined(f"The script goes on to use {mark.call.result}, which would change.")
    else:
        kind = mark.kind if mark.form == "bar" else "area"
        panel = "plt.gca()" if mark.call.pyplot else mark.call.receiver
        looks = "stacked=True" * (stacked and kind != "area"), "rot=0" * (kind == "bar")
        edit.replace(mark.node, joined(f"{table}.plot.{kind}", f"ax={panel}", *looks))
    if not stacked:
        guides.free_scales(edit, mark, mark.value_axis)
