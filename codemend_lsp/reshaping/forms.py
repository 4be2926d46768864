"""Draws the same data with another mark."""

from __future__ import annotations

import ast
from collections.abc import Collection
from functools import partial

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.roles import totals_in
from codemend_lsp.reshaping import call_forms, guides, per_item, stacking, turning
from codemend_lsp.reshaping.call_forms import SAMPLES
from codemend_lsp.reshaping.captions import axis_label, label_nodes, relabel
from codemend_lsp.reshaping.drawn import drawn_table, group_keys, one_or_list, statistic_of
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.lineage import calls_in, spine
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.parallel import is_row
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.reductions import reductions
from codemend_lsp.reshaping.selecting import select
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.reshapes import Asked, Mention

# Each form by its label, with its noun, seaborn's kind and pandas' kind.
_FORMS = {
    "bar": ("bars", "bars", "bar", "bar"),
    "line": ("lines", "lines", "line", "line"),
    "point": ("points", "points", "strip", "line"),
    "area": ("areas", "areas", "", "area"),
    "pie": ("pie", "a pie", "", "pie"),
    "box": ("boxes", "boxes", "box", "box"),
    "violin": ("violins", "violins", "violin", ""),
    "histogram": ("histogram", "a histogram", "hist", "hist"),
    "image": ("heatmap", "a heatmap", "", ""),
}
# The keywords that mean the same for any mark.
_OF_SEABORN = set(
    """data x y hue order hue_order palette color ax legend col row col_wrap height aspect
    kind""".split()
)
_OF_SOME = ("estimator", "errorbar", "alpha", "width", "dodge", "capsize")
_OF_ANY_TABLE = set("x y ax figsize title colormap subplots kind label fontsize".split())
_OF_AXES = set("legend color xlabel ylabel grid rot logy alpha ylim".split())
_AXIS_SETTINGS = ("label", "ticks", "ticklabels", "lim", "grid", "tick_params", "axis", "line")
_PIE = "autopct='%1.1f%%', ylabel=''"
_STATISTICS = ("mean", "average", "median", "total", "avg")


def draw_as(edit: Editor, asked: Asked, way: str, form: str, may_have_total: bool = True) -> str:
    plot, title = edit.plot, f"Draw {_FORMS[form][1]} instead"
    meant = [mark for mark in plot.marks if mark.call in plot.pointed] or plot.marks
    if not (marks := [mark for mark in meant if mark.form not in (form, "band", "image")]):
        raise AlreadySo if meant and meant[0].form == form and way in ("on", "set") else Unfit
    marks = _nearest_to(form, marks)
    first = marks[0]
    if form == "pie" and _has_negatives(plot, first):
        raise Declined("Some values are negative, and a pie has no slice for those.")
    if form == "pie" and may_have_total and (totals := totals_in(plot.column(first, first.along))):
        edit.then = partial(draw_as, asked=asked, way=way, form=form, may_have_total=False)
        select(edit, Asked(tuple(map(Mention, totals))), way, keep=False)
        return f"{title}, without {totals[0]}"
    if (
        first.sideways
        and first.form == "bar"
        and form in ("line", "area")
        and first.library != "sns"
    ):
        edit.then = partial(draw_as, asked=asked, way=way, form=form)
        turning.turn_bars(edit, asked, way, sideways=False)
        return title
    for own in plot.by_panel(marks):
        _redraw(edit, [mark for mark in own if mark.form == own[0].form], form, way)
    is_looped = plot.loop_of(first) and not first.is_in_each_panel
    is_several = is_looped or sum(mark.call.panel is first.call.panel for mark in marks) > 1
    if form == "bar" and first.library == "plt" and is_several:
        arrange = stacking.stack if way == "stacked" else stacking.side_by_side
        edit.then = partial(arrange, asked=asked, way="")
    elif way == "sideways":
        edit.then = partial(turning.turn_bars, asked=asked, way="", sideways=True)
    return title


def _nearest_to(form: str, marks: list[Mark]) -> list[Mark]:
    """Points laid over boxes stay points, and violins replace boxes sooner than lines."""
    under = [mark for mark in marks if mark.form != "swarm"] or marks
    return [mark for mark in under if {form, mark.form} == {"box", "violin"}] or under


def _has_negatives(plot: Plot, mark: Mark) -> bool:
    """As the data shows, or as is likely from how it is computed."""
    names = {*plot.drawn_columns(mark), plot.name_of(mark, mark.value)}
    columns = [
        c for h in plot.holders([mark]) for c in (*h.columns, h.series) if c and c.name in names
    ]
    lows = (c.low for c in (*columns, *(plot.column(mark, node) for node in mark.values)))
    steps = calls_in(plot.lineage.upstream(mark.data), "diff", "pct_change")
    return bool(steps) or any(isinstance(low, int | float) and low < 0 for low in lows)


def _may_be_signed(plot: Plot, mark: Mark) -> bool:
    nodes = plot.lineage.upstream(mark.data)
    is_noise = calls_in(nodes, "randn", "normal", "standard_normal", "sin", "cos", "sub")
    return (
        bool(is_noise) or any(isinstance(n, ast.Sub) for n in nodes) or _has_negatives(plot, mark)
    )


def _redraw(edit: Editor, marks: list[Mark], form: str, way: str) -> None:
    first = marks[0]
    if form == "image":
        _as_heatmap(edit, first)
    elif first.library == "plt":
        call_forms.rewrite(edit, marks, form)
    else:
        for mark in marks:
            (_of_seaborn if mark.library == "sns" else _of_pandas)(edit, mark, form, way)
    _clear_up(edit, marks, form)
    if first.form in ("bar", "line") and form in ("box", "violin"):
        relabel(edit, marks, first.value_axis, _without_statistic, add=False)
    if (form == "histogram") != (first.form == "histogram") and form != "pie":
        _move_label(edit, marks, form == "histogram")


def _clear_up(edit: Editor, marks: list[Mark], form: str) -> None:
    """Takes away what only the old mark could have."""
    plot, first = edit.plot, marks[0]
    for call in plot.beside(first):
        name = call.function.rpartition(".")[2]
        is_of_axes = name.endswith(_AXIS_SETTINGS) or "axis." in call.function
        is_round = first.form == "pie" and name in ("axis", "set_aspect")
        if name == "bar_label" or (form == "pie" and is_of_axes) or is_round:
            loops = plot.lineage.loops(node := plot.node(call))
            edit.remove(loops[0] if loops and len(loops[0].body) == 1 else node)
    for guide in guides.guides(plot, first, first.value_axis):
        is_lost = form in ("pie", "image", *SAMPLES) or guides.reads_the_marks(plot, guide)
        if guide.role == "note" and (is_lost or (marks[-1].base and form != "area")):
            guides.discard(edit, guide)
    if kept := [key for key in per_item.picked(plot, marks) if not edit.is_changed(key)]:
        raise Declined(f"Line {kept[0].lineno} works on the present marks, and needs them.")
    for mark in marks if first.library == "plt" else ():
        statement = plot.tree.statement(mark.node)
        for use in plot.lineage.uses_of(statement):
            if not edit.is_changed(use):
                raise Declined(f"Line {use.lineno} works on the present marks, and needs them.")
        if isinstance(statement, ast.Assign) and not edit.is_changed(statement):
            edit.replace(Span(plot.tree.span(statement).start, mark.call.span.start), "")


def _move_label(edit: Editor, marks: list[Mark], to_histogram: bool) -> None:
    """A histogram has its values along x."""
    name = axis_label(edit.plot, marks[0], marks[0].value_axis)
    for axis, text in zip("xy", (name, "Count") if to_histogram else ("", name), strict=True):
        nodes = list(label_nodes(edit.plot, marks[0], f"{axis}label"))
        for node in nodes:
            edit.replace(node, repr(text))
        if text and name and not nodes:
            edit.add_setting(marks, f"{axis}label", repr(text))


def _without_statistic(label: str) -> str:
    first, _, rest = label.partition(" ")
    return rest[:1].upper() + rest[1:] if first.lower() in _STATISTICS and rest else label


def _keep_only(edit: Editor, mark: Mark, names: Collection[str]) -> None:
    for keyword in mark.node.keywords:
        if keyword.arg not in names and not edit.is_changed(keyword):
            edit.drop(keyword)


def _of_seaborn(edit: Editor, mark: Mark, form: str, way: str) -> None:
    plot, kind = edit.plot, _FORMS[form][2]
    if form in ("pie", "area") or (mark.kind == "count" and form == "line"):
        area = "stacked=False" * _may_be_signed(plot, mark)
        looks = {"pie": _PIE, "line": "marker='o'"}.get(form, area)
        table = _seaborn_table(edit, mark, form == "pie")
        edit.replace(mark.node, joined(f"{table}.plot.{form}", looks, plot.keyword(mark, "ax")))
        return
    if mark.value is None or mark.value in mark.node.args or (mark.is_grid and form == "histogram"):
        raise Unfit
    kind = "point" if form == "line" and (mark["order"] or mark.is_grid or mark.sideways) else kind
    edit.rename(mark.node, "catplot" if mark.is_grid else f"{kind}plot")
    edit.keywords(mark.node, **({"kind": repr(kind)} if mark.is_grid else {}))
    function = catalog().function(f"sns.{kind}plot")
    kept = _OF_SEABORN | {name for name in _OF_SOME if function and function.parameter(name)}
    if "histogram" in (form, mark.form):
        kept -= {"x", "y", "hue", "order"}
        groups = mark["hue"] or mark.along
        value, group = ("x", "hue") if form == "histogram" else ("y", "x")
        edit.append(mark.node, f"{value}={plot.text(mark.value)}")
        if groups:
            edit.append(mark.node, f"{group}={plot.text(groups)}")
    if kind == "line" and plot.lineage.is_same(mark["hue"], mark.along):
        kept -= {"hue", "palette", "hue_order"}  # each point would be a line of its own
    _keep_only(edit, mark, kept)
    if kind == "line":
        edit.append(mark.node, "marker='o'")


def _seaborn_table(edit: Editor, mark: Mark, is_single: bool) -> str:
    """The name of a table with the numbers that seaborn draws, by position and series."""
    plot, keys = edit.plot, group_keys(edit.plot, mark)
    along = plot.column_name(mark, mark.along)
    if not along or mark.is_grid or len(keys) > (not is_single):
        raise Unfit
    code = f"{plot.atom(mark.frame)}.groupby({one_or_list([along, *keys])})"
    code += f"[{plot.text(mark.value)}].{statistic_of(plot, mark)}()" if mark.value else ".size()"
    code += ".unstack()" * bool(keys)
    code += f".reindex({plot.text(mark['order'])})" if mark["order"] else ""
    name = edit.fresh("summary" if mark.value else "counts")
    edit.before(mark.node, f"{name} = {code}")
    return name


def _of_pandas(edit: Editor, mark: Mark, form: str, way: str) -> None:
    plot, kind, is_wide = edit.plot, _FORMS[form][3], edit.plot.is_wide(mark)
    if form == "box" and (summary := reductions(plot, mark)):
        _boxes_of_groups(edit, mark, summary[0])
        return
    is_counted = mark.form in SAMPLES and form not in SAMPLES
    if not kind or is_counted or mark["by"] or (form == "pie" and is_wide):
        raise Unfit
    if form == "pie":
        edit.replace(mark.frame, drawn_table(edit, mark, single=True))
    elif form in SAMPLES and mark.along:
        edit.replace(mark.frame, f"{plot.atom(mark.frame)}[{plot.drawn_columns(mark)!r}]")
        edit.keywords(mark.node, x=None, y=None)
    turning.set_kind(edit, mark, kind)
    kept = _OF_ANY_TABLE if form == "pie" else _OF_ANY_TABLE | _OF_AXES
    kept = kept | {"linewidth", "lw"} if {form, mark.form} == {"line", "area"} else kept
    _keep_only(
        edit,
        mark,
        kept - {"color"}
        if is_row(plot, mark["color"]) and (form == "box" or not is_wide)
        else kept,
    )
    looks = {
        "pie": _PIE,
        "area": "stacked=False" * (form == "area" and _may_be_signed(plot, mark)),
        "point": "style='o'",
        "line": "marker='o'" * (mark.form == "bar"),
        "bar": "stacked=True" * (way == "stacked"),
        "histogram": "alpha=0.5" * (is_wide and not mark["alpha"]),
    }
    ticks = [*plot.tick_names(mark)] if mark.form == "bar" and form != "pie" else []
    if ticks and not any(places for _, places, _ in ticks) and (names := ticks[0][2]):
        raise Declined(f"Line {names.lineno} names one tick for each bar, and would not fit.")
    if looks.get(form):
        edit.append(mark.node, looks[form])


def _boxes_of_groups(edit: Editor, mark: Mark, summary: ast.Call) -> None:
    """Of the rows that the bars sum up."""
    plot, groupings = edit.plot, calls_in(spine(summary), "groupby")
    if not groupings or plot.is_wide(mark):
        raise Unfit
    table, key = plot.text(spine(groupings[0])[2]), plot.text(next(iter(groupings[0].args), None))
    column = f"column={plot.name_of(mark, mark.value)!r}"
    edit.replace(
        mark.node, joined(f"{table}.boxplot", column, f"by={key}", plot.keyword(mark, "ax"))
    )
    edit.after(mark.node, "plt.suptitle('')")


def _as_heatmap(edit: Editor, mark: Mark) -> None:
    plot = edit.plot
    has_seaborn = "seaborn" in plot.script.modules or plot.versions.seaborn
    if not has_seaborn or not (mark["hue"] or plot.is_wide(mark)):
        raise Unfit
    table = _seaborn_table(edit, mark, False) if mark["hue"] else drawn_table(edit, mark)
    name = axis_label(plot, mark, mark.value_axis)
    options = "annot=True", "fmt='.4g'", name and f"cbar_kws={{'label': {name!r}}}"
    edit.replace(mark.node, joined("sns.heatmap", f"{table}.T", *options, plot.keyword(mark, "ax")))
    for call in plot.beside(mark):
        if call.function in (
            "plt.legend",
            *(f"plt.{mark.value_axis}{n}" for n in ("lim", "label")),
        ):
            edit.remove(plot.node(call))


LABELS = {f"as-{names[0]}": partial(draw_as, form=form) for form, names in _FORMS.items()}
