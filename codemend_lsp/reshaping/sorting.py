"""Orders categories, keeps the largest few, or gathers the rest as one."""

from __future__ import annotations

import ast
import calendar
from dataclasses import replace
from functools import partial

from codemend_lsp.reshaping.categories import Categories, companions
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import spine
from codemend_lsp.reshaping.linking import missing, pieces
from codemend_lsp.reshaping.marks import BY_CATEGORY
from codemend_lsp.reshaping.masks import Subject, mask
from codemend_lsp.reshaping.plot import Holder
from codemend_lsp.reshaping.transforming import as_list, assigned, drawn_table, followers
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.tables.steps import number
from codemend_lsp.understanding.reshapes import Asked, Mention
from codemend_lsp.understanding.row_tests import RowTest

_NOUNS = {"bar": "bars", "pie": "slices", "box": "boxes", "violin": "violins", "swarm": "groups"}


def panels(edit: Editor) -> list[Categories]:
    found = []
    for own in edit.plot.by_panel(edit.plot.marks_of(*BY_CATEGORY)):
        marks = [mark for mark in own if mark.form == own[0].form]
        found.append(Categories(edit, marks))
    return found


def _reads_upwards(group: Categories) -> bool:
    """Sideways bars are read from the top, but the first is at the bottom."""
    return group.first.sideways and not group.plot.is_inverted(group.first)


def _key_column(group: Categories, holder: Holder, asked: Asked) -> list[str] | None:
    """The columns whose sum gives the order; none for a Series. None, if they are no columns."""
    plot = group.plot
    numbers = [column.name for column in holder.table.columns if column.kind != "category"]
    if holder.series:
        return []
    if named := [name for mention in asked.named for name in mention.among(numbers)]:
        return named[:1]
    if group.first.frame:
        return plot.drawn_columns(group.first) or None
    nodes = [node for mark in group.marks for node in mark.values]
    names = [
        plot.value(n.slice) if isinstance(n, ast.Subscript) else getattr(n, "attr", None)
        for n in nodes
    ]
    names = [each for name in names for each in getattr(name, "values", [name])]
    return (
        names
        if all(isinstance(name, str) and holder.table.column(name) for name in names)
        else None
    )  # type: ignore[return-value]


def _by(columns: list[str], *more: str) -> str:
    return ", ".join(filter(None, [*map(repr, columns), *more]))


def _sizes(group: Categories, asked: Asked) -> str:
    plot, mark = group.plot, group.first
    statistic = asked.statistic or next(
        (
            m.quotation.lower()
            for m in asked.spelled(("mean", "median", "max"))
            if mark.form != "bar"
        ),
        "",
    )
    if (
        mark.library == "sns"
        and mark.frame
        and mark.along
        and (hue := plot.column_name(mark, mark["hue"]))
    ):
        for value in (
            v
            for mention in asked.named
            for v in mention.among(plot.column(mark, mark["hue"]).values)
        ):
            table = plot.text(mark.frame)
            return group.sizes(None, statistic).replace(
                table, f"{table}[{table}[{hue!r}] == {value!r}]", 1
            )
    names = {m: plot.series_name(m) for m in group.marks}
    chosen = [
        m
        for mention in asked.named
        for m in group.marks
        if names[m] in mention.among(names.values())
    ]
    for mention in asked.named if not chosen and plot.loop_of(mark) else ():
        loop = plot.loop_of(mark)
        owner = next((n for n in ast.walk(loop.iter) if isinstance(plot.value(n), dict)), None)  # type: ignore[union-attr]
        for key in mention.among(plot.value(owner)) if owner else ():
            return f"{plot.text(owner)}[{key!r}]"  # type: ignore[arg-type]
    return group.sizes(chosen, statistic)


def sort_by_size(edit: Editor, asked: Asked, way: str, descending: bool) -> str:
    groups = panels(edit)
    for group in groups:
        plot, mark = group.plot, group.first
        down = descending != _reads_upwards(group)
        falling = "ascending=False" * down
        if mark.library == "sns":
            group.reorder_seaborn(
                f"{_shown(group, _sizes(group, asked))}.sort_values({falling}).index", False
            )
        elif mark.library == "df" and mark.form == "box":
            if mark.along or mark.values:
                raise Unfit
            edit.derive(
                mark.frame,
                lambda t, f=falling: f"{t}[{t}.median(numeric_only=True).sort_values({f}).index]",
                "ordered",
            )  # type: ignore[arg-type,misc]
        elif (holder := group.holder) and (key := _key_column(group, holder, asked)) is not None:
            if edit.once(ast.unparse(holder.node), "sorted"):
                _sort_table(edit, holder, key, down)
            _as_names(group)
        elif not _resort(group, down):
            group.rearrange(
                f"np.argsort({_sizes(group, asked)}){'[::-1]' * down}".replace(
                    ")[::-1]",
                    ".to_numpy())[::-1]"
                    if mark.frame
                    or (
                        plot.held_as(mark.values[0]) == "pandas"
                        and len(group.marks) == 1
                        and mark.form in ("bar", "pie")
                    )
                    else ")[::-1]",
                ),
                False,
            )
    return (
        f"Sort the {_NOUNS[groups[0].first.form]}, {'largest' if descending else 'smallest'} first"
    )


def _shown(group: Categories, sizes: str) -> str:
    """An `order` that leaves categories out goes on doing so."""
    order = group.plot.value(group.first["order"])
    is_fewer = isinstance(order, list) and len(order) < len(group.names)
    is_cut = group.first["order"] and any(
        called(n) in ("nlargest", "nsmallest", "head")
        for n in group.plot.lineage.upstream([group.first["order"]])
    )  # type: ignore[list-item]
    return f"{sizes}.loc[{group.plot.text(group.first['order'])}]" if is_fewer or is_cut else sizes  # type: ignore[arg-type]


def _as_names(group: Categories) -> None:
    """matplotlib puts numbers and dates at their own places, whatever their order."""
    for mark in group.marks:
        if (
            mark.along
            and not mark.frame
            and not group.has_places
            and group.plot.column(mark, mark.along).kind in ("number", "date")
            and not group.plot.column(mark, mark.along).text
        ):
            group.edit.wrap(mark.along, "{}.astype(str)")


def _sort_table(edit: Editor, holder: Holder, key: list[str], down: bool) -> None:
    last = edit.plot.lineage.origin(holder.node)
    if (
        called(last) == "sort_values"
        and isinstance(last, ast.Call)
        and len(key) < 2
        and literal(argument(last, "by", 0)) in (*key, key, literal(None))
    ):
        if (literal(argument(last, "ascending")) is False) == down:
            raise AlreadySo
        edit.keywords(last, ascending="False" if down else None)
    elif len(key) < 2:
        edit.derive(
            holder.node,
            lambda t: f"{t}.sort_values({_by(key, 'ascending=False' * down)})",
            "ranked",
            "ordered",
        )
    else:
        falling = "ascending=False" * down
        is_all = key == [column.name for column in holder.table.columns]
        edit.derive(
            holder.node,
            lambda t: (
                f"{t}.loc[{t}{'' if is_all else [key]}.sum(axis=1).sort_values({falling}).index]"
            ),
            "ranked",
        )


def _resort(group: Categories, down: bool) -> bool:
    """Turns round an order that an earlier request made."""
    plot = group.plot
    for node in plot.lineage.upstream(group.first.data):
        up = plot.tree.parents[node]
        if called(node) == "argsort" and isinstance(up, ast.Assign | ast.Subscript):
            is_down = isinstance(up, ast.Subscript) and plot.text(up.slice) == "::-1"
            if not isinstance(plot.tree.parents[up] if is_down else up, ast.Assign):
                return False
            if is_down == down:
                raise AlreadySo
            group.edit.replace(up if is_down else node, plot.text(node) + "[::-1]" * down)
            return True
    return False


def _in_order(group: Categories, names: list[object]) -> None:
    """`names` are all the categories, from the left or the top."""
    names = names[::-1] if _reads_upwards(group) else names
    holder, mark = group.holder, group.first
    along = group.plot.column(mark, mark.along if mark.frame else group.names_node)
    if mark.library == "sns":
        group.reorder_seaborn(repr(names), False)
    elif holder and along in holder.table.index:
        group.edit.derive(holder.node, lambda t: f"{t}.reindex({names!r})", "ordered")
    else:
        group.rearrange(f"[list({group.names_code()}).index(name) for name in {names!r}]", False)


def sort_by_name(edit: Editor, asked: Asked, way: str) -> str:
    for group in panels(edit):
        mark, holder = group.first, group.holder
        down = (way == "reversed") != _reads_upwards(group)
        along = group.plot.column(mark, mark.along if mark.frame else group.names_node)
        if way == "calendar":
            _in_order(group, _by_calendar(group.names))
        elif mark.library == "sns" and mark.along:
            names = (
                f"{group.plot.text(mark.frame)}[{group.plot.text(mark.along)}].dropna()"
                if mark.frame
                else group.plot.text(mark.along)
            )
            group.reorder_seaborn(f"sorted(set({names}){', reverse=True' * down})", False)
        elif holder and (along in holder.table.index or not along.name):
            edit.derive(
                holder.node, lambda t, d=down: f"{t}.sort_index({'ascending=False' * d})", "ordered"
            )  # type: ignore[misc]
        elif holder and holder.table.column(along.name):
            _sort_table(edit, holder, [along.name], down)
        else:
            group.rearrange(f"np.argsort({group.names_code()}){'[::-1]' * down}", False)
    return {
        "calendar": "Put the categories in calendar order",
        "reversed": "Sort by name, Z to A",
    }.get(way, "Sort by name")


def _by_calendar(names: list[object]) -> list[object]:
    for known in (
        calendar.month_name[1:],
        list(calendar.day_name),
        ["Spring", "Summer", "Autumn", "Fall", "Winter"],
    ):
        places = {
            name: next((i for i, k in enumerate(known) if Mention(k).among([name])), None)
            for name in names
        }
        if names and None not in places.values():
            return sorted(names, key=places.__getitem__)  # type: ignore[arg-type]
    raise Unfit


def order_as_listed(edit: Editor, asked: Asked, way: str) -> str:
    group = panels(edit)[0]
    present = group.plot.value(group.first["order"]) if group.first["order"] else group.names
    if not isinstance(present, list) or not present:
        raise Unfit
    listed = []
    for mention in pieces(asked.named, present) or asked.spelled(present):
        listed += mention.among(present)[:1] or missing(mention, "category", present)
    if not listed:
        raise Unfit
    rest = [
        name for name in (present[::-1] if _reads_upwards(group) else present) if name not in listed
    ]
    _in_order(group, [*rest, *listed] if way == "last" else [*listed, *rest])
    return f"Put {', '.join(map(str, listed))} {'last' if way == 'last' else 'first' if rest else 'in that order'}"


def reverse(edit: Editor, asked: Asked, way: str) -> str:
    for group in panels(edit):
        mark, name = group.first, f"invert_{group.first.along_axis}axis"
        old = [call for call in group.plot.beside(mark) if call.function == f"plt.gca.{name}"]
        if mark.form == "pie":
            edit.keywords(
                mark.node, counterclock=None if literal(mark["counterclock"]) is False else "False"
            )
        elif old:
            edit.remove(group.plot.node(old[0]))
        else:
            edit.add_setting(group.marks, name)
    return "Reverse the order"


def keep_extreme(edit: Editor, asked: Asked, way: str, largest: bool, keep: bool = True) -> str:
    counts = [*asked.numbers, *(test.count for test in asked.tests if test.numbers)]
    count = int(counts[0]) if counts else 5
    edit.sureness *= 1 if counts else 0.7
    pick = "nlargest" if largest else "nsmallest"
    for group in panels(edit):
        mark, holder, flips = group.first, group.holder, _reads_upwards(group)
        key = _key_column(group, holder, asked) if holder else None
        if mark.library == "sns":
            sizes = _sizes(group, asked)
            group.reorder_seaborn(
                f"{sizes}.{pick}({count}).index"
                if keep
                else f"{sizes}.sort_values(ascending={not largest}).index[{count}:]",
                True,
            )
        elif holder and key is not None:
            old = next(
                (
                    n
                    for n in spine(group.plot.lineage.origin(holder.node))
                    if called(n) in (pick, "head")
                ),
                None,
            )
            if keep and isinstance(old, ast.Call) and old.args and (called(old) == pick or largest):
                edit.replace(old.args[0], str(count))
                continue

            def cut(t: str, key: list[str] = key, flips: bool = flips) -> str:
                chosen = (
                    f"{t}.{pick}({', '.join([str(count), *map(repr, key)])})"
                    if len(key) < 2
                    else f"{t}[{key!r}].sum(axis=1).{pick}({count})"
                )
                if not keep:
                    return f"{t}.drop({chosen}.index)"
                return (
                    chosen if len(key) < 2 else f"{t}.loc[{chosen}.index]"
                ) + ".iloc[::-1]" * flips

            edit.derive(holder.node, cut, "top" if largest and keep else "shown")
            _as_names(group)
        else:
            ranks = f"np.argsort({_sizes(group, asked)}){'[::-1]' * largest}"
            group.rearrange(
                f"{ranks}[:{count}]{'[::-1]' * flips}" if keep else f"np.sort({ranks}[{count}:])",
                True,
            )
    return (
        f"{'Keep only' if keep else 'Leave out'} the {count} {'largest' if largest else 'smallest'}"
    )


def merge_the_rest(edit: Editor, asked: Asked, way: str) -> str:
    group = panels(edit)[0]
    plot, mark, other = group.plot, group.first, next(iter(asked.texts), "Other")
    if (
        len(group.marks) > 1
        or plot.loop_of(mark)
        or plot.is_wide(mark)
        or mark.form not in ("bar", "pie")
        or (group.has_places and mark.form == "bar" and not mark.frame)
    ):
        raise Unfit
    if (
        mark["yerr"]
        or mark["xerr"]
        or (
            mark.library != "sns"
            and any(called(n) in ("mean", "median") for n in plot.lineage.upstream(mark.data))
        )
    ):
        raise Declined(
            "These are averages or have errors, which cannot be added up into one category."
        )
    named = [
        name for mention in pieces(asked.named, group.names) for name in mention.among(group.names)
    ]
    tests = [test for test in asked.tests if test.test[0] in "<>"]
    counts = [*asked.numbers, *(test.count for test in asked.tests if test.test == "top")]
    test = tests[0] if tests else RowTest("<", (5,), is_percent=True, quotation="under 5%")
    sizes, top = edit.fresh("totals", "sizes", "amounts"), edit.fresh("top", "main")
    if mark.library == "sns" or mark.frame:
        code = (
            group.sizes()
            if mark.library == "sns"
            else drawn_table(edit, mark)
            + ".squeeze(axis=1)" * bool(mark.values and mark.form == "bar")
        )
    else:
        code = f"pd.Series({as_list(plot, mark.values[0], '') if plot.held_as(mark.values[0]) != 'pandas' else f'list({plot.text(mark.values[0])})'}, index={group.names_code()})"
        holder = group.holder
        code = plot.text(holder.node) if holder and holder.series else code
    lines = [] if code.isidentifier() else [f"{sizes} = {code}"]
    sizes = code if code.isidentifier() else sizes
    own = f"{sizes}.drop({other!r})" if other in group.names else sizes
    if named:
        kept, title = f"{own}.drop({named!r})", f"Merge {', '.join(map(str, named))} into {other}"
    elif counts and not tests:
        kept, title = (
            f"{own}.nlargest({int(counts[0])})",
            f"Keep the {int(counts[0])} largest, and merge the rest into {other}",
        )
    else:
        subject = Subject(f"100 * {own} / {sizes}.sum()" if test.is_percent else own, number(""))
        kept, title = (
            f"{own}[{mask(replace(test, is_percent=False), subject, False)}].copy()",
            f"Merge what is {test.quotation} into {other}",
        )
    lines.append(f"{top} = {kept}")
    if mark.library == "sns":
        name = plot.column_name(mark, mark.along)
        if not (name and mark.frame) or group.ticks:
            raise Unfit
        table = plot.text(mark.frame)
        merged = edit.fresh("merged")
        column = f"{table}[{name!r}]"
        edit.before(
            mark.node,
            "\n".join(
                [
                    *lines,
                    f"{merged} = "
                    + assigned(
                        table,
                        name,
                        f"{column}.astype(object).where({column}.isin({top}.index), {other!r})",
                    ),
                ]
            ),
        )
        edit.replace(mark.frame, merged)
        edit.keywords(mark.node, order=f"[*{top}.index, {other!r}]")
        return title
    edit.before(
        mark.node, "\n".join([*lines, f"{top}[{other!r}] = {sizes}.drop({top}.index).sum()"])
    )
    _draw_merged(group, sizes, top + ".iloc[::-1]" * _reads_upwards(group))
    return title


def _draw_merged(group: Categories, old: str, new: str) -> None:
    edit, plot, mark = group.edit, group.plot, group.first
    names = [
        node
        for node in group.parallel
        if group.names_node and plot.lineage.is_same(node, group.names_node)
    ]
    for node in (
        [mark.frame] if mark.frame else [*mark.values, *followers(plot, mark.values[0], [mark])]
    ):
        edit.replace(node, new)
    for node in names:
        edit.replace(node, f"{new}.index")
    for node in companions(plot, mark):
        if node not in names:
            default = 0 if node is mark["explode"] else "lightgray"
            edit.replace(
                node,
                f"[dict(zip({old}.index, {plot.text(node)})).get(name, {default!r}) for name in {new}.index]",
            )


LABELS = {
    "sort-descending": partial(sort_by_size, descending=True),
    "sort-ascending": partial(sort_by_size, descending=False),
    "sort-by-name": sort_by_name,
    "order-as-listed": order_as_listed,
    "reverse-order": reverse,
    "merge-the-rest": merge_the_rest,
}
