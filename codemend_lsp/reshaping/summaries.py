"""Changes the statistic by which a plot's rows are summed up."""

from __future__ import annotations

import ast
from contextlib import suppress

from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.captions import (
    in_words,
    is_only_unit,
    lowered,
    relabel,
    retitle,
    reword,
    swapping,
    with_unit,
)
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.drawn import statistic_of
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.formulas import Label
from codemend_lsp.reshaping.lineage import calls_in, owner_of
from codemend_lsp.reshaping.linking import field_named, fields
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.parallel import companions
from codemend_lsp.reshaping.reductions import (
    GROUPINGS,
    drawn_names,
    named_entry,
    reductions,
    rename_variable,
    statistic_in,
)
from codemend_lsp.reshaping.replacing import replace_data
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import called
from codemend_lsp.understanding.reshapes import Asked

# How labels say each statistic. The first is ours.
_WORDS = {
    "mean": ("mean", "average", "avg", "avg."),
    "median": ("median",),
    "sum": ("total", "sum of", "sum"),
    "count": ("number of", "count"),
    "max": ("maximum", "max", "peak", "highest"),
    "min": ("minimum", "min", "lowest"),
    "std": ("standard deviation of", "std"),
    "last": ("closing",),
    "nunique": ("number of distinct",),
}
_CENTRES = ("mean", "median")


def noun(statistic: str) -> str:
    return {"count": "count", "nunique": "distinct count", "last": "last value"}.get(
        statistic
    ) or _WORDS.get(statistic, ("value",))[0].removesuffix(" of")


def restate(
    edit: Editor, marks: list[Mark], old: str, new: str, quantity: str = "", period: Label = str
) -> None:
    """Lets labels and titles name the new statistic, and any new quantity or period."""
    word, mark = _WORDS[new][0], marks[0]
    words = dict.fromkeys(_WORDS.get(old, ()), word)
    if new == "count":  # and not "number of salary"
        name = in_words(edit.plot.name_of(mark, mark.value))
        words |= {f"{each} {name}": "count" for each in words}
    swap = swapping(words)

    def label(text: str) -> str:
        if new == "count":
            return "Count"
        text = quantity.replace("_", " ") or text
        if new == "sum" and period(text) != text:
            return swap(period(text))
        if swap(text) != text or text.lower().startswith(_WORDS[new]):
            return swap(text)
        if is_only_unit(text):
            return with_unit(word.capitalize().removesuffix(" of"), lowered(text.strip("()[]")))
        return f"{word.capitalize()} {lowered(text)}".strip()

    # Without a label of the script's, the column's name stays as true as it was.
    relabel(edit, marks, mark.value_axis, label, add=not old or "count" in (old, new))
    retitle(edit, marks, lambda text: swap(period(text)))
    for each in marks:
        reword(edit, each["label"], swap)
    if not {old, new} <= {*_CENTRES, ""}:
        guides.follow(edit, marks, marks[0].value_axis, None)


def aggregate(edit: Editor, asked: Asked, way: str) -> str:
    plot, new = edit.plot, {"distinct": "nunique"}.get(way, way)
    new = new if new in _WORDS else asked.statistic
    marks = plot.marks_of("line", "bar", "pie", "area", "image", "point")
    if not new:
        raise Unfit
    old = quantity = ""
    for mark in marks:
        call = next(iter(reductions(plot, mark)), None)
        is_estimated = mark.library == "sns" and mark.form in ("line", "bar")
        if mark.errors and new not in _CENTRES:
            raise Declined("The error bars are those of an average, and would not fit.")
        if new != "count" and (mark.kind == "count" or called(call) in ("value_counts", "size")):
            old, quantity = "count", _of_column(edit, mark, call, asked, new)
        elif mark.kind == "count":
            old = new
        elif call:
            old = _change_call(edit, mark, call, new)
        elif is_estimated:
            old = statistic_of(plot, mark)
            _change_estimator(edit, mark, new)
        elif mark.form == "point" and new in _CENTRES and plot.loop_of(mark) and not mark.frame:
            _as_centre(edit, mark, new)
        else:
            _group_rows(edit, mark, new)
    if old == new and asked.named:  # "count by ward"
        with suppress(Unfit):
            return replace_data(edit, asked, way)
    if old == new:
        raise AlreadySo
    restate(edit, marks, old, new, quantity)
    title = f"Plot the {noun(new)}" + f" of {quantity}" * bool(quantity)
    return title + f" instead of the {noun(old)}" * bool(old)


def _change_estimator(edit: Editor, mark: Mark, new: str) -> None:
    edit.keywords(mark.node, estimator=None if new == "mean" and mark["estimator"] else repr(new))
    if new in ("count", "nunique", "max", "min") and not (mark["errorbar"] or mark["ci"]):
        edit.keywords(mark.node, errorbar="None")


def _change_call(edit: Editor, mark: Mark, call: ast.Call, new: str) -> str:
    """Gives the old statistic."""
    plot, name, old = edit.plot, called(call), statistic_in(edit.plot, call, mark)
    if not edit.once(call, "restated") or old == new:
        return old
    owner = owner_of(call)
    is_pandas = plot.held_as(owner) == "pandas" or calls_in(
        plot.lineage.upstream([call]), *GROUPINGS
    )
    if name == "pivot_table":
        edit.keywords(call, aggfunc=repr(new))
    elif name.startswith("agg"):
        entry = named_entry(plot, call, mark)
        for node in ast.walk(entry) if entry else plot.lineage.upstream(plot.roots):
            if isinstance(node, ast.Constant) and node.value == old:
                edit.replace(node, repr(new))
    elif name == "crosstab" or (new in ("count", "nunique") and not is_pandas):
        raise Unfit
    elif owner is None:
        edit.replace(call.func, f"np.{new}")
    elif new == "median" and not call.args and not is_pandas:  # arrays have no such method
        edit.replace(call, joined("np.median", *map(plot.text, (owner, *call.keywords))))
    else:
        edit.rename(call, "nan" * name.startswith("nan") + new)
    rename_variable(edit, call, _WORDS.get(old, ()), "total" if new == "sum" else new)
    return old


def _of_column(edit: Editor, mark: Mark, call: ast.Call | None, asked: Asked, new: str) -> str:
    """In place of a count of rows. Gives the column's name."""
    plot = edit.plot
    known = [each for each in fields(plot, [mark]) if not each.holder.table.summary]
    known = [each for each in known if each.column.kind == "number" or new == "nunique"]
    mentions = [*asked.named, *asked.spelled(field.name for field in known)]
    found = (field_named(mention, known) for mention in mentions)
    field = next(filter(None, found), known[0] if len(known) == 1 else None)
    if field is None:
        raise Declined("The plot counts rows. Name the column to sum up instead.")
    summary, owner = f"[{field.name!r}].{new}()", owner_of(call)
    if call is None and mark.is_grid:
        edit.keywords(mark.node, kind="'bar'")
    elif call is None:
        edit.rename(mark.node, "barplot")
    elif called(call) == "size":
        edit.replace(call, plot.text(owner) + summary)
    else:
        groups = (
            f"{plot.text(getattr(owner, 'value', None))}.groupby({plot.name_of(mark, owner)!r})"
        )
        edit.replace(call, f"{groups}{summary}.sort_values(ascending=False)")
    if call is None:
        edit.keywords(mark.node, **{mark.value_axis: repr(field.name)}, stat=None)
        edit.keywords(mark.node, estimator=repr(new), errorbar="None")
    return field.name


def _as_centre(edit: Editor, mark: Mark, new: str) -> None:
    """One point for each cloud."""
    if companions(edit.plot, mark):
        raise Unfit
    for node in mark.data:
        edit.wrap(node, f"np.nan{new}({{}})")


def _group_rows(edit: Editor, mark: Mark, new: str) -> None:
    """Where each row is drawn, and positions repeat."""
    plot, holder = edit.plot, edit.plot.root(mark)
    along = plot.column(mark, mark.along)
    names = drawn_names(plot, holder) if holder and holder.table.column(along.name) else []
    if not (holder and names) or along.unique:
        raise Unfit
    summary = f".groupby({along.name!r}, as_index=False)[{names!r}].{new}()"
    derive(edit, holder.node, lambda table: table + summary, f"{new}_by_{along.name}", inline=False)


def _by_estimator(edit: Editor, asked: Asked, way: str) -> str:
    if way not in _WORDS or any(mark.library != "sns" for mark in edit.plot.marks):
        raise Unfit
    return aggregate(edit, asked, way)


LABELS = {
    "aggregate": aggregate,
    **{f"sns.{kind}plot@estimator": _by_estimator for kind in ("bar", "line", "point", "cat")},
}
