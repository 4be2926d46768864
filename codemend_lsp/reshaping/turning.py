"""Exchanges the axes, with their labels, limits, ticks, rules and notes."""

from __future__ import annotations

import ast
import re
from functools import partial

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.tables import Table
from codemend_lsp.reshaping.captions import in_words, label_nodes, legends, relabel
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.transforming import drawn_table, redraw
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.understanding.reshapes import Asked

_OF_AXIS = re.compile(
    r"(set_|get_|sup|invert_|semilog|secondary_|share|autofmt_)?([xy])(label|lim|ticks|ticklabels|scale|axis|bound|margin|err|)"
)
_PAIRS = {
    "axhline": "axvline",
    "axhspan": "axvspan",
    "hlines": "vlines",
    "fill_between": "fill_betweenx",
    "get_width": "get_height",
    "bar": "barh",
}
_PAIRS |= {new: old for old, new in _PAIRS.items()}
_KEYWORDS = {
    "y1": "x1",
    "y2": "x2",
    "xmin": "ymin",
    "xmax": "ymax",
    "logx": "logy",
    "left": "bottom",
    "right": "top",
    "width": "height",
}
_KEYWORDS |= {new: old for old, new in _KEYWORDS.items()}
_RANKING = ("sort_values", "nlargest", "value_counts", "argsort", "most_common", "sorted")


def _other(name: str) -> str:
    if found := _OF_AXIS.fullmatch(name):
        return f"{found[1] or ''}{'x' if found[2] == 'y' else 'y'}{found[3]}"
    return _PAIRS.get(name, name)


def _exchange(edit: Editor, one: ast.expr | None, other: ast.expr | None) -> None:
    """Their texts, with what they ask of a bar turned too."""
    if one is None or other is None:
        raise Unfit
    for old, new in ((one, other), (other, one)):
        edit.replace(
            old, re.sub(r"get_(?:[xy]|width|height)\b", lambda m: _other(m[0]), edit.plot.text(new))
        )


def _turn_keywords(edit: Editor, node: ast.Call) -> None:
    for keyword in node.keywords:
        name = keyword.arg or ""
        if (new := _KEYWORDS.get(name, _other(name))) != name:
            edit.rename(keyword, new)


def turn_axes(edit: Editor, marks: list[Mark], is_data_only: bool = False) -> None:
    """Everything on the panels but the marks themselves."""
    plot = edit.plot
    if any(panel.twin_of or panel.projection for panel in plot.figure.panels):
        raise Declined("Twin, polar and 3D axes cannot be exchanged.")
    for own in plot.by_panel(marks):
        xs, ys = (list(label_nodes(plot, own[0], f"{axis}label")) for axis in "xy")
        is_pair = len(xs) == len(ys) == 1
        if is_pair and edit.once(xs[0], "turned"):
            _exchange(edit, xs[0], ys[0])
        for call in plot.beside(own[0]):
            if (
                call.parens
                and not any(call.span == mark.call.span for mark in plot.marks)
                and edit.once(call.span, "turned")
            ):
                _turn_call(edit, call, own[0], is_pair)
        for mark in own if not is_pair else ():
            for keyword in mark.node.keywords:
                if keyword.arg in ("xlabel", "ylabel"):
                    edit.rename(keyword, _other(keyword.arg))


def _turn_call(edit: Editor, call: Call, mark: Mark, keeps_labels: bool) -> None:
    plot, node = edit.plot, edit.plot.node(call)
    name = called(node)
    if name in ("text", "annotate"):
        _turn_note(edit, node, mark)
        return
    if (keeps_labels and name.endswith(("xlabel", "ylabel"))) or name in (
        "subplots_adjust",
        "legend",
        "title",
        "set_title",
    ):
        return
    was_slanted = (
        not mark.sideways
        and mark.form in ("bar", "box", "violin", "swarm")
        and ("xtick" in plot.text(node) or literal(argument(node, "axis")) == "x")
    )
    slant = (
        [
            k
            for k in node.keywords
            if k.arg in ("rotation", "labelrotation", "ha", "horizontalalignment", "rotation_mode")
        ]
        if was_slanted
        else []
    )
    others = [
        each
        for each in (*node.args, *node.keywords)
        if each not in slant
        and getattr(each, "arg", "") != "axis"
        and not called(each).startswith("get_")
    ]
    if (slant and not others) or name == "autofmt_xdate":
        edit.remove(node)
        return
    for keyword in slant:
        edit.drop(keyword)
    for part in ast.walk(node.func):
        if (
            isinstance(part, ast.Attribute)
            and _other(part.attr) != part.attr
            and len(part.attr) > 1
        ):
            edit.rename(part, _other(part.attr))
    for value in (*node.args, *(k.value for k in node.keywords)):
        if literal(value) in ("x", "y") and name in (
            "grid",
            "tick_params",
            "ticklabel_format",
            "locator_params",
            "autoscale",
        ):
            edit.replace(value, repr(_other(literal(value))))
    if name == "set" or name == "margins" or "lim" in name or name in _PAIRS:
        for keyword in node.keywords:
            arg = keyword.arg or ""
            new = _KEYWORDS.get(arg, _other(arg))
            if new != arg and not (keeps_labels and arg.endswith("label")):
                edit.rename(keyword, new)
    elif call.function not in ("plt.subplots", "plt.figure") and name in (
        "add_patch",
        "arrow",
        "axline",
        "contour",
        "contourf",
        "quiver",
        "fill",
        "imshow",
        "plot",
        "scatter",
    ):
        raise Declined(f"What line {node.lineno} draws cannot be turned with the rest.")


def _turn_note(edit: Editor, node: ast.Call, mark: Mark) -> None:
    plot = edit.plot
    if argument(node, "transform") or argument(node, "xycoords"):
        return
    if called(node) == "text":
        pairs = [(argument(node, "x", 0), argument(node, "y", 1))]
    else:
        points = [argument(node, "xy", 1), argument(node, "xytext", 2)]
        if any(point and not isinstance(point, ast.Tuple | ast.List) for point in points):
            raise Unfit
        pairs = [tuple(point.elts) for point in points if point]  # type: ignore[attr-defined,misc]
    for pair in pairs:
        _exchange(edit, *pair)
    for each in plot.lineage.upstream([node]):
        if (
            isinstance(each, ast.Attribute)
            and each.attr in ("get_width", "get_height", "get_x", "get_y")
            and not edit.is_changed(each)
        ):
            edit.rename(each, _other(each.attr))
    if (
        mark.form == "bar"
        and literal(argument(node, "va" if mark.sideways else "ha")) == "center"
        and literal(argument(node, "ha" if mark.sideways else "va")) != "center"
    ):
        edit.keywords(
            node,
            **(
                {"ha": "'center'", "va": "'bottom'"}
                if mark.sideways
                else {"ha": "'left'", "va": "'center'"}
            ),
        )


def set_kind(edit: Editor, mark: Mark, kind: str) -> None:
    """Of a pandas plot, in the way that it is spelled."""
    if called(mark.node) == "plot":
        edit.keywords(mark.node, kind=repr(kind))
    elif (
        isinstance(owner := getattr(mark.node.func, "value", None), ast.Attribute)
        and owner.attr == "plot"
    ):
        edit.rename(mark.node, kind)
    else:
        raise Unfit


def _turn_mark(edit: Editor, mark: Mark) -> None:
    plot, node = edit.plot, mark.node
    if mark.library == "sns":
        if mark["x"] and mark["y"]:
            _exchange(edit, mark["x"], mark["y"])
        for keyword in node.keywords if not (mark["x"] and mark["y"]) else ():
            if keyword.arg in ("x", "y"):
                edit.rename(keyword, _other(keyword.arg))
        is_unclear = (
            mark.form != "point"
            and mark.kind != "count"
            and mark.form != "histogram"
            and (plot.column(mark, mark.along).kind != "category" or mark.kind == "line")
        )
        turned = (
            ("x" if mark.sideways else "y")
            if mark.kind == "line"
            else "v"
            if mark.sideways
            else "h"
        )
        edit.keywords(node, orient=repr(turned) if is_unclear and not mark.sideways else None)
    elif mark.form == "bar" and mark.library == "df":
        set_kind(edit, mark, _other(mark.kind))
        edit.keywords(node, rot=None, orientation=None)
        for keyword in node.keywords:
            if keyword.arg in ("xerr", "yerr", "xlim", "ylim", "logx", "logy"):
                edit.rename(keyword, _KEYWORDS.get(keyword.arg, _other(keyword.arg)))
    elif mark.form in ("bar", "band"):
        edit.rename(node, _other(mark.kind))
        edit.keywords(node, orientation=None)
        _turn_keywords(edit, node)
    elif mark.form in ("histogram", "box", "violin") and mark.kind != "kde":
        is_turned = mark.sideways != (mark.form == "histogram")
        name = "vert" if mark.library == "df" and mark.form == "box" else "orientation"
        edit.keywords(
            node,
            **(
                {"vert": None, "orientation": None}
                | {name: None if is_turned else "False" if name == "vert" else "'horizontal'"}
            ),
        )
    elif mark.library == "df" and mark.form == "line":
        names = plot.drawn_columns(mark)
        if len(names) != 1 or not mark.along:
            raise Unfit
        edit.keywords(node, x=repr(names[0]), y=plot.text(mark.along), legend="False")
    elif mark.form in ("line", "point") and mark.kind not in ("step", "stem"):
        if mark.along:
            _exchange(edit, mark.along, mark.values[0])
        else:
            name = edit.named(mark.values[0], "values")
            edit.replace(
                mark.values[0],
                f"{name}, {name + '.index' if plot.held_as(mark.values[0]) == 'pandas' else f'range(len({name}))'}",
            )
        if mark.kind.startswith("semilog"):
            edit.rename(node, _other(mark.kind))
        for keyword in node.keywords:
            if keyword.arg in ("xerr", "yerr", "logx", "logy", "xlim", "ylim"):
                edit.rename(keyword, _KEYWORDS.get(keyword.arg, _other(keyword.arg)))
        if len(node.args) > 2 and mark.kind == "errorbar":
            raise Unfit
    else:
        raise Unfit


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
    bars = [
        mark
        for mark in plot.marks_of("bar", "box", "violin", "swarm")
        if mark.sideways != sideways or (mark["orientation"] and mark.form == "bar")
    ]
    if not bars:
        raise AlreadySo
    marks = [
        mark
        for mark in plot.marks
        if any(plot.touches(mark.call.panel, [bar.call.panel]) for bar in bars)
    ]
    for mark in marks:
        _turn_mark(edit, mark)
    flips = [
        c for c in plot.beside(bars[0]) if c.function == "plt.gca.invert_yaxis" and not sideways
    ]
    for call in flips:
        edit.once(call.span, "turned")
        edit.remove(plot.node(call))
    turn_axes(edit, marks)
    for own in plot.by_panel(bars) if sideways else ():
        # A ranking is read from the top, where matplotlib would put its last bar.
        if own[0].library != "sns" and _is_falling(plot, own[0]):
            edit.add_setting(own, "invert_yaxis")
    what = {"bar": "bars", "box": "boxes", "violin": "violins"}.get(bars[0].form, "points")
    return f"Lay the {what} sideways" if sideways else f"Stand the {what} upright"


def _is_falling(plot: Plot, mark: Mark) -> bool:
    nodes = plot.lineage.upstream(mark.data)
    ranks = [node for node in nodes if isinstance(node, ast.Call) and called(node) in _RANKING]
    return bool(ranks) and (
        called(ranks[0]) in ("nlargest", "value_counts", "most_common")
        or any(
            text in plot.text(plot.tree.statement(ranks[0]))
            for text in ("ascending=False", "reverse=True", "::-1")
        )
    )


def transpose(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    mark = plot.marks_of("image", "bar", "area", "line", "box", "violin", "point")[0]
    if mark.form == "image":
        _transpose_image(edit, mark)
        return "Swap the rows and the columns"
    if (
        mark.library == "sns"
        and mark["hue"]
        and mark.along
        and plot.text(mark["hue"]) != plot.text(mark.along)
    ):  # type: ignore[arg-type]
        old, new = plot.name_of(mark, mark.along), plot.name_of(mark, mark["hue"])
        _exchange(edit, mark.along, mark["hue"])
        for keyword in mark.node.keywords:
            if keyword.arg in ("order", "hue_order"):
                edit.rename(keyword, "order" if keyword.arg == "hue_order" else "hue_order")
    elif plot.is_wide(mark):
        table = plot.value(mark.frame)
        old, new = plot.column(mark, mark.along).name, ""
        redraw(edit, mark, drawn_table(edit, mark), "{s}.T", "transposed")
        if not isinstance(table, Table):
            edit.sureness = 0.7
    else:
        return swap_axes(edit, asked, way)
    if any(names for *_, names in plot.tick_names(mark)) or plot.legend_list(mark):
        raise Declined(
            "The ticks or the legend are named in a list, which would name the wrong things."
        )
    for name in ("color", "palette"):
        if mark[name] and not isinstance(plot.value(mark[name]), str):
            edit.drop(mark[name])
    titles = [title for legend in legends(plot, mark) if (title := argument(legend, "title"))]
    labels = list(label_nodes(plot, mark, f"{mark.along_axis}label"))
    if titles and labels:
        _exchange(edit, titles[0], labels[0])
    else:
        relabel(edit, [mark], mark.along_axis, lambda _: in_words(new), add=False)
        for title in titles:
            edit.replace(title, repr(in_words(old)))
    return "Swap the groups and the series"


def _transpose_image(edit: Editor, mark: Mark) -> None:
    plot, node = edit.plot, mark.frame or mark.values[0]
    for each in (node, mark["mask"], mark["annot"]):
        if each and not isinstance(literal(each), bool):
            edit.wrap(each, "{}.T" if plot.held_as(each) else "np.transpose({})")
    if isinstance(extent := mark["extent"], ast.List | ast.Tuple):
        edit.replace(extent, f"[{', '.join(map(plot.text, extent.elts[2:] + extent.elts[:2]))}]")
    elif extent:
        raise Unfit
    for keyword in mark.node.keywords:
        if keyword.arg in ("xticklabels", "yticklabels"):
            edit.rename(keyword, _other(keyword.arg))
    turn_axes(edit, [mark])


LABELS = {
    "swap-axes": swap_axes,
    "transpose": transpose,
    "horizontal-bars": partial(turn_bars, sideways=True),
    "vertical-bars": partial(turn_bars, sideways=False),
    "horizontal-boxes": partial(turn_bars, sideways=True),
    "vertical-boxes": partial(turn_bars, sideways=False),
}
