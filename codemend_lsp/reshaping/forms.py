"""Draws the same data with another mark."""

from __future__ import annotations

import ast
from functools import partial

from codemend_lsp.catalog.library import catalog
from codemend_lsp.reshaping import stacking, turning
from codemend_lsp.reshaping.captions import axis_label, label_nodes, relabel
from codemend_lsp.reshaping.categories import Categories, is_row
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.transforming import as_list, drawn_table, group_keys, statistic_of
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.understanding.reshapes import Asked

_SEABORN = {
    "bar": "barplot", "line": "lineplot", "point": "stripplot", "box": "boxplot",
    "violin": "violinplot", "histogram": "histplot",
}  # fmt: skip
_PANDAS = {
    "bar": "bar",
    "line": "line",
    "area": "area",
    "pie": "pie",
    "box": "box",
    "histogram": "hist",
    "point": "line",
}
_TITLES = {
    "bar": "bars", "line": "lines", "point": "points", "area": "areas", "pie": "a pie", "box": "boxes",
    "violin": "violins", "histogram": "a histogram", "image": "a heatmap",
}  # fmt: skip
_SAMPLES = ("box", "violin", "histogram")
_SHARED = (
    "data",
    "x",
    "y",
    "hue",
    "order",
    "hue_order",
    "palette",
    "color",
    "ax",
    "legend",
    "col",
    "row",
    "col_wrap",
    "height",
    "aspect",
)
_OF_TABLE = (
    "x",
    "y",
    "ax",
    "figsize",
    "title",
    "legend",
    "color",
    "colormap",
    "xlabel",
    "ylabel",
    "grid",
    "rot",
    "subplots",
    "logy",
    "alpha",
    "kind",
    "label",
    "fontsize",
    "ylim",
)


def draw_as(edit: Editor, asked: Asked, way: str, form: str) -> str:
    plot = edit.plot
    marks = [mark for mark in plot.marks if mark.call in plot.pointed] or plot.marks
    marks = [mark for mark in marks if mark.form not in (form, "band") and mark.form != "image"]
    if not marks:
        raise (
            AlreadySo
            if plot.marks and plot.marks[0].form == form and way in ("on", "set")
            else Unfit
        )
    for own in plot.by_panel(marks):
        own = [mark for mark in own if mark.form == own[0].form]
        first = own[0]
        if (
            first.sideways
            and first.form == "bar"
            and form in ("line", "area")
            and first.library != "sns"
        ):
            edit.then = partial(draw_as, asked=asked, way=way, form=form)
            turning.turn_bars(edit, asked, way, sideways=False)
            break
        if form == "image":
            _as_heatmap(edit, first)
        elif first.library == "plt":
            (_of_samples if form in _SAMPLES else _of_calls)(edit, own, form)
        else:
            for mark in own:
                (_of_seaborn if mark.library == "sns" else _of_pandas)(edit, mark, form, way)
        _clear_up(edit, own, form)
        is_several = len(own) > 1 or (
            plot.loop_of(first) and not (first.call.panel and first.call.panel.many)
        )
        if form == "bar" and first.library == "plt" and is_several:
            edit.then = partial(
                stacking.stack if way == "stacked" else stacking.side_by_side, asked=asked, way=""
            )
        elif way == "sideways":
            edit.then = partial(turning.turn_bars, asked=asked, way="", sideways=True)
    return f"Draw {_TITLES[form]} instead"


def _clear_up(edit: Editor, marks: list[Mark], form: str) -> None:
    """Takes away what only the old mark could have."""
    plot, old = edit.plot, marks[0].form
    for call in plot.beside(marks[0]):
        name = call.function.rpartition(".")[2]
        of_axes = (
            name.endswith(
                ("label", "ticks", "ticklabels", "lim", "grid", "tick_params", "axis", "line")
            )
            or "axis." in call.function
        )
        if (
            name == "bar_label"
            or (form == "pie" and of_axes)
            or (old == "pie" and name in ("axis", "set_aspect"))
        ):
            loops = plot.lineage.loops(node := plot.node(call))
            edit.remove(loops[0] if loops and len(loops[0].body) == 1 else node)
        elif name in ("text", "annotate") and (
            form in ("pie", "image", "histogram")
            or any(getattr(n, "attr", "").startswith("get_") for n in ast.walk(plot.node(call)))
        ):
            raise Declined(
                f"The note on line {plot.node(call).lineno} is placed by the present marks, and would be left behind."
            )
    for mark in marks if marks[0].library == "plt" else ():
        statement = plot.tree.statement(mark.node)
        stored = [
            n
            for t in getattr(statement, "targets", ())
            for n in ast.walk(t)
            if isinstance(n, ast.Name)
        ]
        uses = [
            n
            for n in plot.tree.parents
            if isinstance(n, ast.Name)
            and n not in stored
            and any(n.id == s.id for s in stored)
            and plot.lineage.binding(n) is statement
        ]
        if any(not edit.is_changed(use) for use in uses):
            raise Declined(
                f"Line {uses[0].lineno} works on the present marks, and would fail on others."
            )
        if stored:
            start, end = plot.tree.span(statement).start, plot.tree.span(mark.node).start
            edit.replace(type(mark.call.span)(start, end), "")
    if old in ("bar", "line") and form in ("box", "violin", "point") and marks[0].library == "sns":
        relabel(edit, marks, marks[0].value_axis, _without_statistic, add=False)
    if (form == "histogram") != (old == "histogram") and form != "pie":
        name = axis_label(plot, marks[0], marks[0].value_axis)
        new = {"x": name, "y": "Count"} if form == "histogram" else {"x": "", "y": name}
        for axis, text in new.items():
            for node in label_nodes(plot, marks[0], f"{axis}label"):
                edit.replace(node, repr(text))
            if text and name and not any(label_nodes(plot, marks[0], f"{axis}label")):
                edit.add_setting(marks, f"{axis}label", repr(text))


def _without_statistic(label: str) -> str:
    first, _, rest = label.partition(" ")
    return (
        rest[:1].upper() + rest[1:]
        if first.lower() in ("mean", "average", "median", "total", "avg") and rest
        else label
    )


def _keep_only(edit: Editor, mark: Mark, names: tuple[str, ...], function: str = "") -> None:
    known = catalog().function(function)
    for keyword in mark.node.keywords:
        is_own = (
            known
            and known.parameter(keyword.arg or "")
            and keyword.arg in ("estimator", "errorbar", "alpha", "width", "dodge", "capsize")
        )
        if keyword.arg not in names and not is_own and not edit.is_changed(keyword):
            edit.drop(keyword)


def _of_seaborn(edit: Editor, mark: Mark, form: str, way: str) -> None:
    plot = edit.plot
    if form in ("pie", "area") or (mark.kind == "count" and form != "histogram"):
        table = _seaborn_table(edit, mark, form == "pie")
        looks = (
            "autopct='%1.1f%%', ylabel=''"
            if form == "pie"
            else "marker='o'"
            if form == "line"
            else ""
        )
        if form not in ("pie", "area", "line"):
            raise Unfit
        arguments = ", ".join(filter(None, [looks, mark["ax"] and f"ax={plot.text(mark['ax'])}"]))  # type: ignore[arg-type]
        edit.replace(mark.node, f"{table}.plot.{form}({arguments})")
        return
    name = _SEABORN[form]
    if form == "line" and (mark["order"] or mark.is_grid or mark.sideways):
        name = "pointplot"
    if mark.is_grid:
        if mark.call.function != "sns.catplot":
            edit.rename(mark.node, "catplot")
        edit.keywords(mark.node, kind=repr(name.removesuffix("plot")))
    else:
        edit.rename(mark.node, name)
    shared = (*_SHARED, "kind")
    if form == "histogram" and mark.values and mark.form != "histogram":
        shared = tuple(each for each in shared if each not in ("order", "x", "y", "hue"))
        hue = mark["hue"] or mark.along
        edit.append(
            mark.node, f"x={plot.text(mark.values[0])}" + (f", hue={plot.text(hue)}" if hue else "")
        )
    elif mark.form == "histogram":
        shared = tuple(each for each in shared if each not in ("x", "y", "hue"))
        edit.append(
            mark.node,
            (f"x={plot.text(mark['hue'])}, " if mark["hue"] else "")
            + f"y={plot.text(mark.values[0])}",
        )  # type: ignore[arg-type]
    _keep_only(edit, mark, shared, f"sns.{name}")
    if name == "lineplot":
        edit.append(mark.node, "marker='o'")


def _seaborn_table(edit: Editor, mark: Mark, is_single: bool) -> str:
    """Code for the numbers that seaborn draws, by position and series."""
    plot, keys = edit.plot, group_keys(edit.plot, mark)
    along = plot.column_name(mark, mark.along)
    if not (mark.frame and along) or mark.is_grid or len(keys) > (not is_single):
        raise Unfit
    summary = (
        f"[{plot.text(mark.values[0])}].{statistic_of(plot, mark)}()" if mark.values else ".size()"
    )
    code = (
        f"{plot.atom(mark.frame)}.groupby({([along, *keys] if keys else along)!r}){summary}"
        + ".unstack()" * bool(keys)
    )
    name = edit.fresh("summary" if mark.values else "counts")
    edit.before(
        mark.node,
        f"{name} = {code}" + (f".reindex({plot.text(mark['order'])})" if mark["order"] else ""),
    )  # type: ignore[arg-type]
    return name


def _of_pandas(edit: Editor, mark: Mark, form: str, way: str) -> None:
    plot = edit.plot
    if (
        form not in _PANDAS
        or (mark.form in _SAMPLES and form not in _SAMPLES)
        or mark["by"]
        or (form == "pie" and plot.is_wide(mark))
    ):
        raise Unfit
    if form == "pie" or (form in _SAMPLES and mark.along):
        assert mark.frame
        code = (
            drawn_table(edit, mark)
            if form == "pie"
            else f"{plot.atom(mark.frame)}[{plot.drawn_columns(mark)!r}]"
        )
        code = (
            code[: code.rindex("[[")] + code[code.rindex("[[") + 1 : -1]
            if form == "pie" and code.endswith("]]")
            else code
        )
        edit.replace(mark.frame, code)
        for node in (mark.along, *mark.values) if form != "pie" else ():
            edit.drop(node)
    turning.set_kind(edit, mark, _PANDAS[form])
    unfit = (
        ("color", "xlabel", "ylabel", "grid", "rot", "legend", "alpha", "logy", "ylim")
        if form == "pie"
        else ()
    )
    one_each = ("color",) * bool(
        mark["color"] and not plot.is_wide(mark) and is_row(plot, mark["color"])
    )  # type: ignore[arg-type]
    _keep_only(edit, mark, tuple(name for name in _OF_TABLE if name not in (*unfit, *one_each)))
    looks = {
        "pie": "autopct='%1.1f%%', ylabel=''",
        "point": "style='o'",
        "line": "marker='o'" * (mark.form == "bar"),
        "bar": "stacked=True" * (way == "stacked"),
        "histogram": "alpha=0.5" * (plot.is_wide(mark) and not mark["alpha"]),
    }
    if looks.get(form):
        edit.append(mark.node, looks[form])


def _call(edit: Editor, mark: Mark, function: str, *arguments: str | None) -> str:
    owner = getattr(mark.node.func, "value", None)
    return f"{edit.plot.text(owner) + '.' if owner else ''}{function}({', '.join(filter(None, arguments))})"


def _carried(edit: Editor, mark: Mark, form: str) -> list[str]:
    plot, found = edit.plot, []
    colour = mark["color"] or mark["colors"] or mark["c"]
    if (
        colour
        and (form in ("bar", "point") or is_row(plot, colour) == (form == "pie"))
        and (colour is not mark["c"] or isinstance(plot.value(colour), str))
    ):
        found.append(f"color{'s' * (form == 'pie')}={plot.text(colour)}")
    names = ("data",) if form == "pie" else ("label", "alpha", "zorder", "data")
    return found + [f"{name}={plot.text(node)}" for name in names if (node := mark[name])]


def _of_calls(edit: Editor, marks: list[Mark], form: str) -> None:
    plot, first = edit.plot, marks[0]
    if first.form in _SAMPLES:
        raise Unfit
    if first.form == "area":
        _of_layers(edit, first, form)
        return
    if form == "area":
        _as_layers(edit, marks)
        return
    if form == "pie" and (len(marks) > 1 or plot.loop_of(first)):
        raise Declined("A pie shows one series. Keep only one first.")
    names = Categories(edit, marks).names_node if "pie" in (form, first.form) else None
    for mark in marks:
        values, errors = as_list(plot, mark.values[0]), mark["yerr"]
        along = (
            names
            if mark.form == "pie"
            else mark.along and stacking.centres(plot, mark.along)
            if mark.form == "bar"
            else mark.along
        )
        if along is None and form == "bar":
            values = edit.named(mark.values[0], "values")
        places = (
            as_list(plot, along) if along else f"range(len({values}))" if form == "bar" else None
        )
        extra = _carried(edit, mark, form) + (
            [f"yerr={plot.text(errors)}"] if errors and form != "pie" else []
        )
        if form == "pie":
            code = _call(
                edit,
                mark,
                "pie",
                values,
                names and f"labels={as_list(plot, names)}",
                "autopct='%1.1f%%'",
                *extra,
            )
        elif form == "bar":
            code = _call(edit, mark, "bar", places, values, *extra)
        elif errors:
            code = _call(
                edit,
                mark,
                "errorbar",
                places,
                values,
                "fmt='o-'" if form == "line" else "fmt='o'",
                *extra,
            )
        elif form == "point":
            code = _call(
                edit,
                mark,
                "scatter",
                *((values, places) if mark.sideways else (places, values)),
                *extra,
            )
        else:
            code = _call(edit, mark, "plot", places, values, "marker='o'", *extra)
        edit.replace(mark.node, code)
    if first.form == "bar" and form != "pie":
        stacking.centre_ticks(edit, first)


def _as_layers(edit: Editor, marks: list[Mark]) -> None:
    plot, first = edit.plot, marks[0]
    loop = plot.loop_of(first)
    if (
        first.along is None
        or first.frame
        or (loop and (len(loop.body) > 1 or plot.lineage.varies_in(first.along, loop)))
    ):
        raise Unfit
    along = plot.text(stacking.centres(plot, first.along) if first.form == "bar" else first.along)
    if len(marks) == 1 and not loop:
        edit.replace(
            first.node,
            _call(
                edit,
                first,
                "fill_between",
                along,
                plot.text(first.values[0]),
                *_carried(edit, first, "area"),
            ),
        )
        return

    def listed(nodes: list[ast.expr | None]) -> str:
        items = ", ".join(plot.text(node) for node in nodes if node)
        return (
            f"[{items} for {plot.text(loop.target)} in {plot.text(loop.iter)}]"
            if loop
            else f"[{items}]"
        )

    looks = [
        f"{name}s={listed([m[name] for m in marks])}"
        for name in ("label", "color")
        if all(m[name] for m in marks)
    ]
    layers = listed([mark.values[0] for mark in marks])
    code = _call(edit, first, "stackplot", along, layers if loop else layers[1:-1], *looks)
    edit.replace_statement(loop, code) if loop else edit.replace(marks[-1].node, code)
    for mark in marks[:-1]:
        edit.remove(mark.node)


def _of_layers(edit: Editor, mark: Mark, form: str) -> None:
    plot, labels = edit.plot, mark["labels"]
    if form not in ("line", "bar") or not (mark.along and labels):
        raise Unfit
    layers = (
        plot.text(mark.values[0])
        if len(mark.values) == 1
        else f"[{', '.join(map(plot.text, mark.values))}]"
    )
    name, values = edit.fresh("name", "series"), edit.fresh("values", "layer")
    call = _call(
        edit,
        mark,
        "plot" if form == "line" else "bar",
        plot.text(mark.along),
        values,
        f"label={name}",
    )
    edit.replace_statement(
        plot.tree.statement(mark.node),
        f"for {name}, {values} in zip({plot.text(labels)}, {layers}):\n    {call}",
    )
    edit.then = partial(stacking.stack, asked=Asked(), way="") if form == "bar" else None


def _of_samples(edit: Editor, marks: list[Mark], form: str) -> None:
    plot, first = edit.plot, marks[0]
    if (first.form not in _SAMPLES and (len(marks) > 1 or form != "histogram")) or plot.loop_of(
        first
    ):
        raise Unfit
    samples = ", ".join(plot.text(mark.values[0]) for mark in marks)
    samples = f"[{samples}]" if len(marks) > 1 else samples
    names = first["tick_labels"] or first["labels"]
    listed = (
        plot.text(names)
        if names
        else repr([plot.series_name(m) for m in marks])
        if len(marks) > 1
        else ""
    )
    turned = "orientation='horizontal'" if first.sideways and first.form != "histogram" else None
    places = first["positions"] and f"positions={plot.text(first['positions'])}"  # type: ignore[arg-type]
    if form == "histogram":
        edit.replace(first.node, _call(edit, first, "hist", samples, listed and f"label={listed}"))
        if listed:
            edit.add_setting(marks, "legend")
        for call, *_ in plot.tick_names(first):
            edit.remove(call)
    elif form == "box":
        edit.replace(
            marks[-1].node,
            _call(
                edit, first, "boxplot", samples, places, listed and f"tick_labels={listed}", turned
            ),
        )
    else:
        edit.replace(
            marks[-1].node,
            _call(edit, first, "violinplot", samples, places, "showmedians=True", turned),
        )
        if listed:
            at = (
                plot.text(first["positions"])
                if first["positions"]
                else f"range(1, len({listed}) + 1)"
            )  # type: ignore[arg-type]
            edit.add_setting(marks, f"{'y' if turned else 'x'}ticks", f"{at}, {listed}")
    for mark in marks[:-1]:
        edit.remove(mark.node)
    for call in plot.beside(first) if first.form == "histogram" else ():
        if call.function == "plt.legend":
            edit.remove(plot.node(call))


def _as_heatmap(edit: Editor, mark: Mark) -> None:
    plot = edit.plot
    if "seaborn" not in plot.script.modules and plot.versions.seaborn is None:
        raise Unfit
    if mark.library == "sns" and mark["hue"]:
        table = _seaborn_table(edit, mark, False)
    elif plot.is_wide(mark):
        table = drawn_table(edit, mark)
    else:
        raise Unfit
    name, panel = (
        axis_label(plot, mark, mark.value_axis),
        mark["ax"] and f", ax={plot.text(mark['ax'])}",
    )  # type: ignore[arg-type]
    scale = f", cbar_kws={{'label': {name!r}}}" * bool(name)
    edit.replace(mark.node, f"sns.heatmap({table}.T, annot=True, fmt='.4g'{scale}{panel or ''})")
    for node in label_nodes(plot, mark, f"{mark.value_axis}label"):
        if not edit.is_changed(node):
            edit.replace(node, "''")
    for call in plot.beside(mark):
        if call.function in ("plt.legend", f"plt.{mark.value_axis}lim"):
            edit.remove(plot.node(call))


LABELS = {
    f"as-{name}": partial(draw_as, form=form)
    for name, form in {
        "bars": "bar", "lines": "line", "points": "point", "areas": "area", "pie": "pie",
        "boxes": "box", "violins": "violin", "histogram": "histogram", "heatmap": "image",
    }.items()
}  # fmt: skip
