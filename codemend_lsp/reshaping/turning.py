"""Swaps x and y, lays bars sideways, or swaps a table's rows and columns."""

from __future__ import annotations

import ast
from functools import partial

from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.axes import exchange, other, turn_axes, turn_keywords
from codemend_lsp.reshaping.captions import in_words, label_nodes, legends, relabel
from codemend_lsp.reshaping.categories import Categories
from codemend_lsp.reshaping.drawn import as_list, drawn_table
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.lineage import calls_in, owner_of
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.parallel import inlined
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.transforming import redraw
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.understanding.reshapes import Asked

_FALLING = ("nlargest", "value_counts", "most_common")
_SORTING = ("sort_values", "argsort", "sorted")


def set_kind(edit: Editor, mark: Mark, kind: str) -> None:
    """Of a pandas plot, in the way that it is spelled."""
    if called(mark.node) == "plot":
        edit.keywords(mark.node, kind=repr(kind))
    elif getattr(owner_of(mark.node), "attr", "") == "plot":
        edit.rename(mark.node, kind)
    else:
        raise Unfit


def _turn_mark(edit: Editor, mark: Mark) -> None:
    node = mark.node
    if mark.library == "sns":
        _turn_seaborn(edit, mark)
    elif mark.form == "bar" and mark.library == "df":
        set_kind(edit, mark, other(mark.kind))
        edit.keywords(node, rot=None, orientation=None)
        turn_keywords(edit, node, "err")
    elif mark.form in ("bar", "band"):
        edit.rename(node, other(mark.kind))
        edit.keywords(node, orientation=None)
        turn_keywords(edit, node)
    elif mark.form in ("histogram", "box", "violin") and mark.kind != "kde":
        is_turned = mark.sideways != (mark.form == "histogram")
        is_vert = mark.library == "df" and mark.form == "box"
        edit.keywords(node, vert="False" if is_vert and not is_turned else None)
        edit.keywords(node, orientation=None if is_vert or is_turned else "'horizontal'")
    elif mark.form in ("line", "point") and mark.kind not in ("step", "stem"):
        _turn_points(edit, mark)
    else:
        raise Unfit


def _turn_seaborn(edit: Editor, mark: Mark) -> None:
    if not (mark["x"] and mark["y"]):
        turn_keywords(edit, mark.node, "x", "y")
        return
    exchange(edit, mark["x"], mark["y"])
    # seaborn tells the direction by which of the two holds categories.
    is_clear = mark.form == "point" or edit.plot.column(mark, mark.along).kind == "category"
    orient = "'y'" if mark.kind == "line" else None if is_clear else "'h'"
    edit.keywords(mark.node, orient=None if mark.sideways else orient)


def _turn_points(edit: Editor, mark: Mark) -> None:
    plot, node = edit.plot, mark.node
    if mark.kind == "errorbar" and len(node.args) > 2:
        raise Unfit
    if mark.library == "df" and mark.form == "line":
        names = plot.drawn_columns(mark)
        if len(names) != 1:
            raise Unfit
        edit.keywords(node, x=repr(names[0]), y=plot.text(mark.along), legend="False")
    elif mark.along:
        exchange(edit, mark.along, mark.value)
    else:
        name, is_series = edit.named(mark.value, "values"), plot.held_as(mark.value) == "pandas"
        edit.replace(
            mark.value, f"{name}, " + (f"{name}.index" if is_series else f"range(len({name}))")
        )
    if mark.kind.startswith("semilog"):
        edit.rename(node, other(mark.kind))
    turn_keywords(edit, node, "err")


def swap_axes(edit: Editor, asked: Asked, way: str) -> str:
    marks = edit.plot.marks
    if not marks:
        raise Unfit
    if marks[0].form == "image":
        return transpose(edit, asked, way)
    for mark in marks:
        _turn_mark(edit, mark)
    turn_axes(edit, marks)
    return "Swap x and y"


def turn_bars(edit: Editor, asked: Asked, way: str, sideways: bool) -> str:
    plot = edit.plot
    bars = plot.marks_of("bar", "box", "violin", "swarm")
    if not (bars := [mark for mark in bars if mark.sideways != sideways]):
        raise AlreadySo
    marks = [m for m in plot.marks if plot.touches(m.call.panel, [bar.call.panel for bar in bars])]
    for mark in marks:
        _turn_mark(edit, mark)
    for call in () if sideways else plot.inversions(bars[0]):
        edit.remove(plot.node(call))
    turn_axes(edit, marks)
    for own in plot.by_panel(bars):
        # A ranking is read from the top, where matplotlib would put its last bar.
        if sideways and own[0].library != "sns" and _is_falling(plot, own[0]):
            edit.add_setting(own, "invert_yaxis")
    what = {"bar": "bars", "box": "boxes", "violin": "violins"}.get(bars[0].form, "points")
    return f"Lay the {what} sideways" if sideways else f"Stand the {what} upright"


def _is_falling(plot: Plot, mark: Mark) -> bool:
    for call in calls_in(plot.lineage.upstream(mark.data), *_FALLING, *_SORTING):
        code = plot.text(plot.tree.statement(call))
        is_turned = any(text in code for text in ("ascending=False", "reverse=True", "::-1"))
        return called(call) in _FALLING or is_turned
    return False


def transpose(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    mark = plot.marks_of("image", "bar", "area", "line", "box", "violin", "point")[0]
    old, hue = plot.column(mark, mark.along).name, plot.column_name(mark, mark["hue"])
    if mark.form == "image":
        _transpose_image(edit, mark)
        return "Swap the rows and the columns"
    if hue and hue != old:
        exchange(edit, mark.along, mark["hue"])
        for keyword in mark.node.keywords:
            if keyword.arg in ("order", "hue_order"):
                edit.rename(keyword, "order" if keyword.arg == "hue_order" else "hue_order")
    elif plot.is_wide(mark):
        redraw(edit, mark, drawn_table(edit, mark), "{s}.T", "transposed")
    elif mark.form == "bar" and not mark.frame and (plot.marks[1:] or plot.loop_of(mark)):
        _regroup_bars(edit, plot.marks)
        return "Swap the groups and the series"
    else:
        edit.doubt(0.5 if len(plot.marks) > 1 or plot.loop_of(mark) else 1)
        return swap_axes(edit, asked, way)
    _swap_roles(edit, mark, old, hue or "")
    return "Swap the groups and the series"


def _regroup_bars(edit: Editor, marks: list[Mark]) -> None:
    """matplotlib's calls become one table, which pandas draws the other way round."""
    plot, first, loop = edit.plot, marks[0], edit.plot.loop_of(marks[0])
    group, statement = Categories(edit, marks), plot.tree.statement(marks[-1].node)
    is_simple = all(m.form == "bar" and not (m.errors or m.call.result) for m in marks)
    if not is_simple or len(plot.by_panel(marks)) > 1 or first.is_in_each_panel:
        raise Unfit
    if loop:
        name, values = (
            inlined(plot, loop, n) for n in (first["label"] or loop.target, first.values[0])
        )
        series = f"{name}: list({values}) for {plot.text(loop.target)} in {plot.text(loop.iter)}"
    else:
        series = ", ".join(f"{plot.series_name(m)!r}: list({plot.text(m.value)})" for m in marks)
    table, panel = edit.fresh("table"), "plt.gca()" if first.call.pyplot else first.call.receiver
    looks = "stacked=True" * any(mark.base for mark in marks), "rot=0" * (not first.sideways)
    code = f"{table} = pd.DataFrame({{{series}}}, index={as_list(edit, group.names_node)})\n"
    edit.replace_statement(
        loop or statement, code + joined(f"{table}.T.plot.{first.kind}", f"ax={panel}", *looks)
    )
    for node in (*(mark.node for mark in marks[:-1]), *(call for call, *_ in group.ticks)):
        edit.remove(node)
    for note in guides.value_labels(plot, first):
        guides.discard(edit, note)
    _swap_captions(edit, first, "", "")


def _swap_roles(edit: Editor, mark: Mark, along: str, series: str) -> None:
    plot = edit.plot
    if any(names for *_, names in plot.tick_names(mark)) or plot.legend_list(mark):
        raise Declined("The ticks or the legend are named in a list, which would no longer fit.")
    for node in (mark["color"], mark["palette"]):
        edit.drop(None if isinstance(plot.value(node), str) else node)
    _swap_captions(edit, mark, along, series)


def _swap_captions(edit: Editor, mark: Mark, along: str, series: str) -> None:
    """The axis' label and the legend's title."""
    plot = edit.plot
    titles = [title for legend in legends(plot, mark) if (title := argument(legend, "title"))]
    labels = list(label_nodes(plot, mark, f"{mark.along_axis}label"))
    if titles and labels:
        exchange(edit, titles[0], labels[0])
        return
    relabel(edit, [mark], mark.along_axis, lambda _: in_words(series), add=False)
    for title in titles:
        edit.replace(title, repr(in_words(along)))


def _transpose_image(edit: Editor, mark: Mark) -> None:
    plot, extent = edit.plot, mark["extent"]
    for node in (mark.frame or mark.value, mark["mask"], mark["annot"]):
        if node and not isinstance(literal(node), bool):
            edit.wrap(node, "{}.T" if plot.held_as(node) else "np.transpose({})")
    if isinstance(extent, ast.List | ast.Tuple):
        edit.replace(extent, f"[{', '.join(map(plot.text, extent.elts[2:] + extent.elts[:2]))}]")
    elif extent:
        raise Unfit
    turn_keywords(edit, mark.node, "ticklabels")
    turn_axes(edit, [mark])


LABELS = {
    "swap-axes": swap_axes,
    "transpose": transpose,
    "horizontal-bars": partial(turn_bars, sideways=True),
    "vertical-bars": partial(turn_bars, sideways=False),
    "horizontal-boxes": partial(turn_bars, sideways=True),
    "vertical-boxes": partial(turn_bars, sideways=False),
}
