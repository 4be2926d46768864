"""Writes matplotlib's calls anew, as another mark."""

from __future__ import annotations

import ast
from functools import partial

from codemend_lsp.facts.roles import is_few
from codemend_lsp.reshaping import stacking
from codemend_lsp.reshaping.captions import relabel
from codemend_lsp.reshaping.categories import Categories
from codemend_lsp.reshaping.drawn import as_list
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.lineage import owner_of
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.parallel import is_row, of_each_turn
from codemend_lsp.reshaping.reductions import reductions
from codemend_lsp.reshaping.summaries import restate
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.understanding.reshapes import Asked

SAMPLES = ("box", "violin", "histogram")


def rewrite(edit: Editor, marks: list[Mark], form: str) -> None:
    first = marks[0]
    if form in SAMPLES:
        _as_samples(edit, marks, form)
    elif first.form in ("box", "violin") and form == "bar" and not marks[1:]:
        _as_means(edit, first)
    elif first.form in SAMPLES:
        raise Unfit
    elif first.form == "area":
        _of_layers(edit, first, form)
    elif form == "area":
        _as_layers(edit, marks)
    elif form == "pie":
        _as_pie(edit, marks)
    else:
        for mark in marks:
            edit.replace(mark.node, _as_points(edit, mark, form))
        if first.form == "bar":
            stacking.centre_ticks(edit, first)


def _call(edit: Editor, mark: Mark, function: str, *arguments: str | None) -> str:
    owner = owner_of(mark.node)
    return joined(f"{edit.plot.text(owner)}.{function}" if owner else function, *arguments)


def _looks(edit: Editor, mark: Mark, form: str) -> list[str]:
    """Those that the new mark can have. A line has one colour, and a pie several."""
    plot, colour = edit.plot, mark["color"] or mark["colors"]
    takes_any = form == "bar" or (form == "point" and not mark["yerr"])
    fits = takes_any or is_row(plot, colour) == (form == "pie")
    found = [f"color{'s' * (form == 'pie')}={plot.text(colour)}"] if colour and fits else []
    names = ["data"] if form == "pie" else ["label", "alpha", "zorder", "data"]
    names += ["yerr"] * (form not in ("pie", "area"))
    return found + [plot.keyword(mark, name) for name in names]


def _as_means(edit: Editor, mark: Mark) -> None:
    group = Categories(edit, [mark])
    if group.names_node is None or edit.plot.held_as(mark.value) or edit.plot.loop_of(mark):
        raise Unfit
    means = f"[np.mean(sample) for sample in {edit.plot.text(mark.value)}]"
    function = "barh" if mark.sideways else "bar"
    edit.replace(mark.node, _call(edit, mark, function, as_list(edit, group.names_node), means))
    for call, *_ in group.ticks:
        edit.remove(call)
    restate(edit, [mark], "", "mean")


def _as_pie(edit: Editor, marks: list[Mark]) -> None:
    mark, names = marks[0], Categories(edit, marks).names_node
    if len(marks) > 1 or edit.plot.loop_of(mark):
        raise Declined("A pie shows one series. Keep only one first.")
    if mark.form != "bar" and edit.plot.column(mark, names).kind != "category":
        raise Unfit  # the points of a curve are no parts of a whole
    labels, values = f"labels={as_list(edit, names)}" if names else "", as_list(edit, mark.value)
    looks = _looks(edit, mark, "pie")
    edit.replace(mark.node, _call(edit, mark, "pie", values, labels, "autopct='%1.1f%%'", *looks))


def _as_points(edit: Editor, mark: Mark, form: str) -> str:
    """Bars, a line or points, at the same places."""
    plot, along = edit.plot, mark.along
    if mark.form == "pie":
        along = Categories(edit, [mark]).names_node
    elif mark.form == "bar":
        along = stacking.centres(plot, along)
    places, looks = as_list(edit, along) if along else "", _looks(edit, mark, form)
    if along is None and form != "line":
        places = f"range(len({edit.named(mark.value, 'values')}))"
    values = as_list(edit, mark.value)
    if form == "bar":
        column = plot.column(mark, along)
        if (
            mark.form == "point"
            and plot.loop_of(mark)
            and column.kind == "number"
            and not is_few(column)
        ):
            raise Unfit  # clouds of points have no places in common
        if column.kind == "date" and not column.text and column.unique:  # else a bar is a day wide
            looks.append(f"width=0.8 * np.diff({places}).min()")
        return _call(edit, mark, "bar", places, values, *looks)
    if mark["yerr"]:
        return _call(
            edit,
            mark,
            "errorbar",
            places,
            values,
            f"fmt={'o-' if form == 'line' else 'o'!r}",
            *looks,
        )
    if form == "line":
        return _call(edit, mark, "plot", places, values, "marker='o'", *looks)
    return _call(edit, mark, "scatter", *[places, values][:: -1 if mark.sideways else 1], *looks)


def _as_layers(edit: Editor, marks: list[Mark]) -> None:
    plot, first, loop = edit.plot, marks[0], edit.plot.loop_of(marks[0])
    along = stacking.centres(plot, first.along) if first.form == "bar" else first.along
    if first.is_in_each_panel:
        loop = None
    if along is None or first.frame or (loop and plot.lineage.varies_in(along, loop)):
        raise Unfit
    if len(marks) == 1 and not loop:
        data = (plot.text(along), plot.text(first.value))
        edit.replace(
            first.node, _call(edit, first, "fill_between", *data, *_looks(edit, first, "area"))
        )
        return

    def listed(nodes: list[ast.expr | None]) -> str:
        if loop and nodes[0]:
            return of_each_turn(plot, loop, nodes[0])
        return f"[{', '.join(map(plot.text, nodes))}]"

    names = [name for name in ("label", "color") if all(mark[name] for mark in marks)]
    looks = [f"{name}s={listed([mark[name] for mark in marks])}" for name in names]
    layers = listed([mark.value for mark in marks])
    code = _call(
        edit, first, "stackplot", plot.text(along), layers if loop else layers[1:-1], *looks
    )
    others = [each for each in loop.body if first.node not in ast.walk(each)] if loop else []
    if any(not isinstance(each, ast.Expr | ast.AugAssign) for each in others):
        raise Unfit
    edit.replace_statement(loop or plot.tree.statement(marks[-1].node), code)
    for mark in marks[:-1]:
        edit.remove(mark.node)


def _of_layers(edit: Editor, mark: Mark, form: str) -> None:
    plot, layers = edit.plot, ", ".join(map(edit.plot.text, mark.values))
    if form not in ("line", "bar"):
        raise Unfit
    pairs = f"zip({plot.text(mark['labels'])}, {f'[{layers}]' if mark.values[1:] else layers})"
    name, values = edit.fresh("name", "series"), edit.fresh("values", "layer")
    function = "plot" if form == "line" else "bar"
    call = _call(edit, mark, function, plot.text(mark.along), values, f"label={name}")
    loop = f"for {name}, {values} in {pairs}:\n    {call}"
    edit.replace_statement(plot.tree.statement(mark.node), loop)
    edit.then = partial(stacking.stack, asked=Asked(), way="") if form == "bar" else None


def _samples(edit: Editor, marks: list[Mark], form: str) -> tuple[str, str]:
    """Code for the samples, and for their names if they have any."""
    plot, first = edit.plot, marks[0]
    if first.form == "bar":  # of `[np.mean(sample) for sample in samples]`
        means = plot.lineage.origin(first.values[0])
        summary = next(iter(reductions(plot, first)), None)
        if not isinstance(means, ast.ListComp) or means.elt is not summary or len(marks) > 1:
            raise Unfit
        sample = summary.args[0] if summary.args else owner_of(summary)
        names = Categories(edit, marks).names_node
        return edit.rewritten(means, {summary: plot.text(sample)}), as_list(edit, names)
    if (loop := plot.loop_of(first)) and form != "histogram" and (label := first["label"]):
        if loop.body[1:] or first.is_in_each_panel:
            raise Unfit
        return of_each_turn(plot, loop, first.values[0]), of_each_turn(plot, loop, label)
    if loop or (first.form not in SAMPLES and form != "histogram"):
        raise Unfit
    if len(marks) > 1:
        samples = ", ".join(plot.text(mark.value) for mark in marks)
        return f"[{samples}]", repr([plot.series_name(mark) for mark in marks])
    names = first["tick_labels"] or first["labels"]
    return plot.text(first.value), plot.text(names) if names else ""


def _as_samples(edit: Editor, marks: list[Mark], form: str) -> None:
    plot, first = edit.plot, marks[0]
    samples, names = _samples(edit, marks, form)
    is_turned = first.sideways and first.form != "histogram"
    options = plot.keyword(first, "positions"), "orientation='horizontal'" * is_turned
    if form == "histogram":
        code = _call(edit, first, "hist", samples, names and f"label={names}")
    elif form == "box":
        code = _call(edit, first, "boxplot", samples, names and f"tick_labels={names}", *options)
    else:
        code = _call(edit, first, "violinplot", samples, "showmedians=True", *options)
    edit.replace(plot.loop_of(first) or marks[-1].node, code)
    for mark in marks[:-1]:
        edit.remove(mark.node)
    for call, *_ in plot.tick_names(first) if first.form == "bar" or form == "histogram" else ():
        edit.remove(call)
    for other in plot.beside(first) if first.form == "histogram" or plot.loop_of(first) else ():
        if other.function == "plt.legend":
            edit.remove(plot.node(other))
    if first.form in ("point", "line") and form != "histogram":
        relabel(edit, marks, first.along_axis, lambda _: "", add=False)
    if names and form == "histogram":
        edit.add_setting(marks, "legend")
    elif names and form == "violin":
        places = first["positions"] and plot.text(first["positions"])
        places = places or f"range(1, len({names}) + 1)"
        edit.add_setting(marks, f"{'y' if is_turned else 'x'}ticks", f"{places}, {names}")
