"""Draws more of the script's data in a plot."""

from __future__ import annotations

import ast
from functools import partial

from codemend_lsp.facts.series import role_of
from codemend_lsp.reshaping import choices, guides, stacking
from codemend_lsp.reshaping.captions import (
    axis_label,
    in_words,
    lowered,
    relabel,
    show_legend,
    without_unit,
)
from codemend_lsp.reshaping.choices import Choice
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.groups import written_anew
from codemend_lsp.reshaping.lineage import calls_in, owner_of
from codemend_lsp.reshaping.linking import in_full, pieces, unlinked
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.understanding.reshapes import Asked, Mention

ON_RIGHT_AXIS = "right axis"


def add_series(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    marks = plot.marks_of("line", "point", "bar", "histogram", "area", "box")
    names = [name for sort in choices.sorts(plot, marks) for name in sort.peers]
    asked = in_full(asked, names)
    mentions = asked.listed(pieces(asked.named, names), names) or asked.spelled(names)
    wanted = [found for each in mentions if (found := choices.chosen(edit, each, marks))]
    if not wanted and asked.numbers and (title := _to_parameters(edit, marks[-1], asked.numbers)):
        return title
    if not wanted:
        if mentions:
            choices.choice_of(edit, mentions[0], marks)
        raise Unfit
    if not (wanted := [each for each in wanted if not choices.is_drawn(plot, marks, each)]):
        raise AlreadySo
    if way == ON_RIGHT_AXIS:
        _on_right_axis(edit, asked, marks, wanted[0])
        for each in wanted[1:]:
            unlinked(edit, each.name)
        return f"Add {wanted[0].name} as a line on a second y axis"
    _add(edit, asked, marks, wanted[0])
    mark = marks[-1]
    label = without_unit(axis_label(plot, mark, mark.value_axis))
    if wanted[0].is_quantity and Mention(plot.name_of(mark, mark.value)).among([label]):
        both = f"{{}} / {lowered(in_words(wanted[0].name))}".format
        relabel(edit, marks, mark.value_axis, both, add=False)
    guides.free_scales(edit, mark, mark.value_axis)
    if wanted[1:] and edit.then is None:
        rest = Asked(tuple(Mention(each.name) for each in wanted[1:]))
        edit.then = partial(add_series, asked=rest, way=way)
    elif wanted[1:]:
        edit.unread += [each.name for each in wanted[1:]]
    return f"Add {', '.join(each.name for each in wanted)}"


def _to_parameters(edit: Editor, mark: Mark, numbers: tuple[float, ...]) -> str:
    """Where a loop draws a curve for each of a list of numbers. Gives "" where none does."""
    plot, loop = edit.plot, edit.plot.loop_of(mark)
    listed = plot.lineage.origin(loop.iter) if loop and not mark.is_in_each_panel else None
    old = literal(listed)
    if not isinstance(listed, ast.List | ast.Tuple) or not isinstance(old, list | tuple):
        return ""
    if not all(type(each) in (int, float) for each in old):
        return ""
    for number in (each for each in numbers if each not in old):
        edit.append(listed, repr(number))
    return f"Add a series for {', '.join(map(str, numbers))}"


def _add(edit: Editor, asked: Asked, marks: list[Mark], choice: Choice) -> None:
    plot, mark, parents = edit.plot, marks[-1], edit.plot.tree.parents
    nodes = plot.lineage.upstream(filter(None, (*mark.values, mark.frame)))
    along = plot.column(mark, mark.along).name
    found = [node for node, name in choices.places(plot, nodes, choice) if name != along]
    if choice.sort == "column":
        found = [node for node in found if not choices.is_key(plot, node)] or found
    lists = (up for n in found if isinstance(up := parents[n], ast.List | ast.Tuple))
    listed = next((each for each in lists if not _is_pair(edit, each)), None)
    is_column = mark.library == "df" and choice.sort == "column" and mark.form != "point"
    if mark.kind == "stackplot" and found and not listed:
        names = mark["labels"]
        if (
            not (isinstance(names, ast.List) and found[0] in ast.walk(mark.values[0]))
            or mark["colors"]
        ):
            raise Unfit
        new: dict[ast.AST, str] = {found[0]: choices.spelled(plot, found[0], choice.name)}
        edit.wrap(mark.values[-1], "{}, " + edit.rewritten(mark.values[0], new))
        edit.append(names, repr(in_words(choice.name) or choice.name))
    elif listed:
        _to_list(edit, mark, listed, choices.spelled(plot, found[0], choice.name), choice.name)
    elif is_column and mark.value:
        edit.replace(mark.value, repr([*plot.drawn_columns(mark), choice.name]))
    elif is_column and found and isinstance(parents[found[0]], ast.Subscript) and len(marks) == 1:
        if calls_in(nodes, "sort_values", "nlargest", "nsmallest"):
            raise Unfit
        edit.replace(found[0], repr([literal(found[0]), choice.name]))
    elif found and not plot.loop_of(mark) and mark.form != "box" and not mark.base:
        _copy(edit, asked, marks, found[0], choice)
        return
    elif found and mark.kind == "plot" and mark["label"] and choice.is_quantity:
        _copy_in_loop(edit, mark, found[0], choice)
    else:
        raise Unfit
    if mark.library == "df":
        edit.keywords(mark.node, label=None, legend=None)
        if isinstance(colours := mark["color"], ast.List) and plot.is_wide(mark):
            edit.append(colours, repr(f"C{len(colours.elts)}"))
        else:
            edit.drop(colours)


def _on_right_axis(edit: Editor, asked: Asked, marks: list[Mark], choice: Choice) -> None:
    """At the places of the bars, from the same rows and by the same computation."""
    plot, mark = edit.plot, marks[-1]
    source = mark.value or mark.frame
    nodes = plot.lineage.upstream(filter(None, [source]))
    place = next((node for node, _ in choices.places(plot, nodes, choice)), None)
    is_simple = not (marks[1:] or plot.loop_of(mark) or plot.is_wide(mark) or mark.library == "sns")
    is_sorted = calls_in(nodes, "sort_values", "nlargest", "nsmallest")
    if not (source and place and is_simple) or mark.form != "bar" or mark.value_axis != "y":
        raise Unfit
    if plot.figure.has_twin:
        raise Unfit
    if is_sorted and (not mark.value or place not in ast.walk(source)):
        raise Unfit  # the other column would come in another order
    parts = _other_data(edit, mark, place, choice)
    inside = {node: code for node, code in parts.items() if node in ast.walk(source)}
    values = edit.rewritten(source, inside)
    if mark.frame and mark.value:
        values = f"{edit.named(mark.frame, 'table')}[{values}]"
    along = f"range(len({values}))" if mark.library == "df" else edit.named(mark.along, "places")
    left = mark.call.result if mark.library == "df" else None
    left = left or (mark.call.panel.expression if mark.call.panel else None)
    lines = [] if left else [f"{(left := edit.fresh('left_axis'))} = plt.gca()"]
    right, looks = edit.fresh("right_axis"), {"color": "'tab:red'", "marker": "'o'", **asked.looks}
    label = next(iter(asked.texts), choice.name)
    keywords = ", ".join(f"{key}={code}" for key, code in looks.items())
    lines += [
        f"{right} = {left}.twinx()",
        f"{right}.plot({along}, {values}, {keywords}, label={label!r})",
        f"{right}.set_ylabel({label!r}, color={looks['color']})",
    ]
    later = (call for call in plot.figure.calls if call.span.start > mark.call.span.start)
    if any(call.pyplot and role_of(call) not in ("output", "layout") for call in later):
        lines.append(f"plt.sca({left})")
    edit.after(mark.node, "\n".join(lines))


def _is_pair(edit: Editor, node: ast.expr) -> bool:
    """As in `agg(total=("sales", "sum"))` and `loc[rows, "sales"]`."""
    up = edit.plot.tree.parents[node]
    is_pair = isinstance(node, ast.Tuple) and isinstance(up, ast.keyword | ast.Subscript)
    return is_pair or called(up) in ("agg", "aggregate")


def _to_list(edit: Editor, mark: Mark, listed: ast.List | ast.Tuple, code: str, name: str) -> None:
    """A list that is zipped with another cannot grow alone."""
    lineage = edit.plot.lineage
    for loop in lineage.loops(mark.node):
        if listed in lineage.upstream([loop.iter]) and calls_in(ast.walk(loop.iter), "zip"):
            raise Declined(f"Line {loop.lineno} pairs that list with another, which must grow too.")
    edit.append(listed, code)
    for names in (mark["tick_labels"], mark["labels"]):
        if isinstance(names, ast.List):
            edit.append(names, repr(name))
    for node in lineage.upstream(keyword.value for keyword in mark.node.keywords):
        styles = edit.plot.value(node.value) if isinstance(node, ast.Subscript) else None
        if isinstance(styles, dict) and name not in styles and node not in mark.data:
            _add_colour(edit, mark, node, name)


def _add_colour(edit: Editor, mark: Mark, entry: ast.AST, name: str) -> None:
    """To the dictionary that gives each series its own."""
    colours = edit.plot.lineage.origin(getattr(entry, "value", None) or mark.node)
    if entry is not mark["color"] or not (isinstance(colours, ast.Dict) and colours.values):
        raise Declined(f"{edit.plot.text(entry)} has no entry for {name}. Add one first.")
    pair = edit.draft.dialect.value(f", {name!r}: 'C{len(colours.values) % 10}'")
    edit.draft.insert(edit.plot.tree.span(colours.values[-1]).end, pair)


def _copy(edit: Editor, asked: Asked, marks: list[Mark], place: ast.expr, choice: Choice) -> None:
    """Draws the last mark again with the other data, and with what that is computed by."""
    plot, mark = edit.plot, marks[-1]
    if mark["hue"] or (mark.form == "bar" and mark.library != "plt"):
        raise Unfit
    parts = _other_data(edit, mark, place, choice)
    is_capital = any(
        str(plot.value(each["label"]))[:1].isupper() for each in marks if each["label"]
    )
    texts = (text for text in asked.texts if text.lower() not in choice.name.lower().split())
    label = next(texts, (is_capital and in_words(choice.name)) or choice.name)
    added = [*(f"{key}={code}" for key, code in asked.looks.items()), f"label={label!r}"]
    if mark.library == "df" and not mark["ax"]:
        added.append(f"ax={mark.call.result or 'plt.gca()'}")
    if mark.form == "histogram" and not mark["alpha"]:
        added.append("alpha=0.5")
        edit.keywords(mark.node, alpha="0.5")
    if isinstance(shorthand := literal(mark["fmt"]), str):
        parts |= dict.fromkeys(
            filter(None, [mark["fmt"]]), repr(shorthand.strip("bgrcmykw") or "-")
        )
    without = ("color", "c", "label", "yerr", "figsize", "title", *asked.looks)
    edit.after(mark.node, written_anew(edit, mark, parts, without, *added))
    if isinstance(names := plot.legend_list(mark), ast.List):
        edit.append(names, repr(label))
    for each in marks if names is None else ():
        own = plot.series_name(each) if choice.is_quantity else literal(place)
        if own and not each["label"]:
            edit.keywords(each.node, label=repr(own))
    show_legend(edit, marks)
    edit.then = stacking.close_up if mark.form == "bar" else None


def _copy_in_loop(edit: Editor, mark: Mark, place: ast.expr, choice: Choice) -> None:
    """Each turn's second line is dashed, in the colour of its first."""
    plot, name = edit.plot, edit.plot.text(mark["label"])
    if mark["fmt"]:
        raise Unfit
    own, parts = plot.name_of(mark, mark.value), _other_data(edit, mark, place, choice)
    panel = "plt.gca()" if mark.call.pyplot else plot.text(owner_of(mark.node))
    added = f"color={panel}.lines[-1].get_color()", "linestyle='--'"
    label = f"label=str({name}) + {', ' + choice.name!r}"
    without = ("color", "c", "label", "linestyle", "ls")
    edit.after(mark.node, written_anew(edit, mark, parts, without, *added, label))
    if own:
        edit.replace(mark["label"], f"str({name}) + {', ' + own!r}")


def _other_data(edit: Editor, mark: Mark, place: ast.expr, choice: Choice) -> dict[ast.AST, str]:
    plot, lineage, nodes = edit.plot, edit.plot.lineage, list(ast.walk(mark.node))
    parts: dict[ast.AST, str] = {place: choices.spelled(plot, place, choice.name)}
    if place in nodes:
        same = (n for n in nodes if choice.sort == "value" and lineage.is_same(n, place))
        return parts | dict.fromkeys(same, parts[place])
    for node in nodes:
        made = lineage.assigned(node)
        if made and place in ast.walk(made):
            name = edit.fresh(choice.name, f"{plot.text(node)}_{choice.name}")
            edit.after(mark.node, f"{name} = {edit.rewritten(made, parts)}")
            return {each: name for each in nodes if lineage.is_same(each, node)}
    raise Unfit


LABELS = {"add-series": add_series}
