"""Orders the categories of bars, slices and boxes."""

from __future__ import annotations

import ast
import calendar
from functools import partial
from typing import Any

from codemend_lsp.reshaping import cells
from codemend_lsp.reshaping.categories import Categories, of_each_panel
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.lineage import calls_in, owner_of, spine
from codemend_lsp.reshaping.linking import missing, pieces
from codemend_lsp.reshaping.plot import Holder, Plot
from codemend_lsp.reshaping.series_order import order_series, series_of
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.understanding.reshapes import Asked, Mention

_NOUNS = {"bar": "bars", "pie": "slices", "box": "boxes", "violin": "violins", "swarm": "groups"}
_SEASONS = ["Spring", "Summer", "Autumn", "Fall", "Winter"]


def panels(edit: Editor) -> list[Categories]:
    dated = {m.form for m in edit.plot.marks if edit.plot.column(m, m.along).kind == "date"}
    if {"bar", "line"} <= dated:
        raise Declined("The bars stand along the same dates as a line, and cannot leave them.")
    if found := of_each_panel(edit):
        return found
    raise Unfit


def key_columns(group: Categories, asked: Asked) -> list[str] | None:
    """The columns of the group's table whose sum gives the order; none, for a Series.

    None where the group has no table, or draws something other than its columns.
    """
    plot, holder = group.plot, group.holder
    if holder is None or holder.series:
        return holder and []
    numbers = [column.name for column in holder.table.columns if column.kind != "category"]
    if named := [name for mention in asked.named for name in mention.among(numbers)]:
        return named[:1]
    if group.first.frame:
        return plot.drawn_columns(group.first) or None
    names: list[Any] = []
    for node in (node for mark in _keyed(group, asked) for node in mark.values):
        key = (
            plot.value(node.slice) if isinstance(node, ast.Subscript) else getattr(node, "attr", "")
        )
        names += getattr(key, "values", [key])
    return names if all(name in numbers for name in names) else None


def _keyed(group: Categories, asked: Asked) -> list[Any]:
    """The series that count: those named, else all of a stack, or the first of a cluster."""
    names = {mark: group.plot.series_name(mark) for mark in group.marks}
    named = [name for mention in asked.named for name in mention.among(names.values())]
    is_total = asked.statistic == "sum" or any(mark.base for mark in group.marks)
    chosen = [mark for mark, name in names.items() if name in named]
    return chosen or (group.marks if is_total else group.marks[:1])


def sizes(group: Categories, asked: Asked) -> str:
    """Code for what the wish ranks the categories by."""
    plot, mark = group.plot, group.first
    statistic = asked.statistic if mark.form != "bar" and asked.statistic[:2] == "me" else ""
    if hue := plot.column_name(mark, mark["hue"]):
        table, values = plot.text(mark.frame), plot.column(mark, mark["hue"]).values
        for value in (value for mention in asked.named for value in mention.among(values)):
            rows = f"{table}[{table}[{hue!r}] == {value!r}]"
            return group.sizes(None, statistic).replace(table, rows, 1)
    loop = plot.loop_of(mark)
    for node in ast.walk(loop.iter) if loop else ():
        series = plot.value(node)
        for mention in asked.named if isinstance(series, dict) else ():
            if keys := mention.among(series):
                return f"{plot.text(node)}[{keys[0]!r}]"
    return group.sizes(_keyed(group, asked), statistic)


def ranks(group: Categories, asked: Asked, falling: bool) -> str:
    """Code for the numbers of the categories, by size."""
    code, mark = sizes(group, asked), group.first
    is_series = mark.frame or group.plot.held_as(mark.value) == "pandas"
    return f"np.argsort({f'list({code})' if is_series else code}){'[::-1]' * falling}"


def _falling(is_falling: bool) -> str:
    return "ascending=False" * is_falling


def sort_by_size(edit: Editor, asked: Asked, way: str, descending: bool) -> str:
    if cells.is_heatmap(edit):
        return cells.sort(edit, asked, descending)
    groups = panels(edit)
    for group in groups:
        mark, down = group.first, descending != group.reads_upwards
        if mark.library == "sns":
            code = _still_shown(group, sizes(group, asked))
            is_sorted = down and code.endswith("value_counts()")
            code += "" if is_sorted else f".sort_values({_falling(down)})"
            group.reorder_seaborn(f"{code}.index", False)
        elif group.holder and (key := key_columns(group, asked)) is not None:
            _sort_table(edit, group.holder, key, down)
            as_names(group)
        elif not _turn_round(group, down):
            group.rearrange(ranks(group, asked, down), False)
    noun = _NOUNS[groups[0].first.form]
    return f"Sort the {noun}, {'largest' if descending else 'smallest'} first"


def _still_shown(group: Categories, code: str) -> str:
    """An `order` that leaves categories out goes on doing so."""
    plot, node = group.plot, group.first["order"]
    order = plot.value(node)
    is_fewer = isinstance(order, list) and len(order) < len(group.names)
    is_cut = node and calls_in(plot.lineage.upstream([node]), "nlargest", "nsmallest", "head")
    return f"{code}.loc[{plot.text(node)}]" if is_fewer or is_cut else code


def as_names(group: Categories) -> None:
    """matplotlib puts numbers and dates at their own places, whatever their order."""
    is_placed = group.column.kind in ("number", "date") and not group.column.text
    for mark in group.marks:
        if mark.along and not mark.frame and not group.has_places and is_placed:
            group.edit.wrap(mark.along, "{}.astype(str)")


def _sort_table(edit: Editor, holder: Holder, key: list[str], down: bool) -> None:
    last = edit.plot.lineage.origin(holder.node)
    if len(key) > 1:
        is_all = key == [column.name for column in holder.table.columns]
        _sort_rows(edit, holder.node, down, "" if is_all else repr([key]))
    elif isinstance(last, ast.Call) and called(last) == "sort_values" and _sorts_by(last, key):
        if (literal(argument(last, "ascending")) is False) == down:
            raise AlreadySo
        edit.keywords(last, ascending="False" if down else None)
    elif direction(edit.plot, holder, key) == down:
        raise AlreadySo
    else:
        method = joined(".sort_values", *map(repr, key), _falling(down))
        derive(edit, holder.node, lambda table: table + method, "ranked", "ordered")


def direction(plot: Plot, holder: Holder, key: list[str]) -> bool | None:
    """Whether the script has ranked the rows falling or rising; None where it has not."""
    node = plot.lineage.origin(holder.node)
    if isinstance(node, ast.Subscript) and plot.text(node).endswith(".iloc[::-1]"):
        inner = direction(plot, holder._replace(node=spine(node)[2]), key)
        return None if inner is None else not inner
    while called(node) in ("head", "tail", "copy") and (owner := owner_of(node)):
        node = plot.lineage.origin(owner)
    if not isinstance(node, ast.Call) or len(key) > 1:
        return None
    if called(node) in ("nlargest", "nsmallest"):
        by = argument(node, "columns", 1)
        return called(node) == "nlargest" if by is None or literal(by) in (key, *key) else None
    rising = literal(argument(node, "ascending"))
    if called(node) == "value_counts" and not argument(node, "sort"):
        return rising is not True
    return rising is False if called(node) == "sort_values" and _sorts_by(node, key) else None


def _sorts_by(call: ast.Call, key: list[str]) -> bool:
    by = argument(call, "by", 0)
    return by is None or literal(by) in (key, *key)


def _sort_rows(edit: Editor, table: ast.expr | None, down: bool, columns: str = "") -> None:
    order = f"{columns}.sum(axis=1).sort_values({_falling(down)}).index"
    derive(edit, table, lambda name: f"{name}.loc[{name}{order}]", "ranked")


def _turn_round(group: Categories, down: bool) -> bool:
    """Turns round an order that an earlier request made."""
    plot = group.plot

    def by_size(call: ast.Call) -> bool:
        ranked = call.args[0] if call.args else None
        is_listed = isinstance(ranked, ast.ListComp) and called(ranked.elt) == "index"
        return not is_listed and plot.column(group.first, ranked).kind != "category"

    for call in calls_in(plot.lineage.upstream(group.first.data), "argsort"):
        up = plot.tree.parents[call]
        is_down = isinstance(up, ast.Subscript) and plot.text(up.slice) == "::-1"
        whole = up if is_down else call
        if isinstance(plot.tree.parents[whole], ast.Assign) and by_size(call):
            if is_down == down:
                raise AlreadySo
            group.edit.replace(whole, plot.text(call) + "[::-1]" * down)
            return True
    return False


def _in_order(group: Categories, names: list[Any]) -> None:
    """`names` are all the categories, from the left or the top."""
    names, holder = names[::-1] if group.reads_upwards else names, group.holder
    if names == group.names and group.first.library == "plt" and not holder:
        raise AlreadySo
    if group.first.library == "sns":
        group.reorder_seaborn(repr(names), False)
    elif holder and group.column in holder.table.index:
        derive(group.edit, holder.node, lambda table: f"{table}.reindex({names!r})", "ordered")
    else:
        group.rearrange(
            f"np.argsort([{names!r}.index(name) for name in {group.names_code()}])", False
        )


def sort_by_name(edit: Editor, asked: Asked, way: str) -> str:
    for group in panels(edit):
        mark, holder, column = group.first, group.holder, group.column
        down = (way == "reversed") != group.reads_upwards
        if way == "calendar":
            _in_order(group, _by_calendar(group.names))
        elif mark.library == "sns":
            names = group.plot.column_code(mark, mark.along) + ".dropna()" * column.missing
            group.reorder_seaborn(joined("sorted", f"set({names})", "reverse=True" * down), False)
        elif holder and holder.table.column(column.name) and not holder.series:
            _sort_table(edit, holder, [column.name], down)
        elif holder:
            derive(edit, holder.node, f"{{}}.sort_index({_falling(down)})".format, "ordered")
        else:
            # A Series would give an order that is looked up by its index.
            names = f"list({group.names_code()})" if group.reads else group.names_code()
            group.rearrange(f"np.argsort({names}){'[::-1]' * down}", False)
    titles = {"calendar": "Sort by the calendar", "reversed": "Sort by name, Z to A"}
    return titles.get(way, "Sort by name")


def _by_calendar(names: list[Any]) -> list[Any]:
    for known in (calendar.month_name[1:], list(calendar.day_name), _SEASONS):
        ordered = [name for each in known for name in Mention(each).among(names)]
        if names and sorted(map(str, ordered)) == sorted(map(str, names)):
            return ordered
    raise Unfit


def order_as_listed(edit: Editor, asked: Asked, way: str) -> str:
    if cells.is_heatmap(edit):
        return cells.order(edit, asked, way)
    series = series_of(edit.plot)
    categories = [name for group in of_each_panel(edit) for name in group.names]
    if series[1:] and asked.hinted(series) and not asked.spelled(categories):
        return order_series(edit, asked, way)
    group = panels(edit)[0]
    present = group.plot.value(group.first["order"]) if group.first["order"] else group.names
    if not isinstance(present, list) or not present:
        raise Unfit
    spelled, marked = asked.spelled(present), pieces(asked.named, present)
    listed = []
    for mention in spelled if len(spelled) >= len(marked) else marked:
        if not (found := mention.among(present)):
            raise missing(mention, "category", present)
        listed.append(found[0])
    if not listed:
        raise Unfit
    rest = [name for name in present[:: -1 if group.reads_upwards else 1] if name not in listed]
    _in_order(group, [*rest, *listed] if way == "last" else [*listed, *rest])
    where = "last" if way == "last" else "first" if rest else "in that order"
    return f"Put {', '.join(map(str, listed))} {where}"


def reverse(edit: Editor, asked: Asked, way: str) -> str:
    for group in panels(edit):
        mark, name = group.first, f"invert_{group.first.along_axis}axis"
        old = [call for call in group.plot.beside(mark) if call.function == f"plt.gca.{name}"]
        if mark.form == "pie":
            is_clockwise = literal(mark["counterclock"]) is False
            edit.keywords(mark.node, counterclock=None if is_clockwise else "False")
        elif old:
            edit.remove(group.plot.node(old[0]))
        else:
            edit.add_setting(group.marks, name)
    return "Reverse the order"


LABELS = {
    "sort-descending": partial(sort_by_size, descending=True),
    "sort-ascending": partial(sort_by_size, descending=False),
    "sort-by-name": sort_by_name,
    "order-as-listed": order_as_listed,
    "reverse-order": reverse,
}
