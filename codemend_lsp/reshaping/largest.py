"""Keeps the largest or smallest few, or gathers the rest as one category."""

from __future__ import annotations

import ast
import re
from dataclasses import replace

from codemend_lsp.reshaping import sorting
from codemend_lsp.reshaping.captions import retitle, swapping
from codemend_lsp.reshaping.categories import Categories
from codemend_lsp.reshaping.combining import sum_up
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.drawn import as_series, assigned, drawn_table, followers
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.lineage import calls_in, spine
from codemend_lsp.reshaping.linking import field_named, fields, pieces, series_within
from codemend_lsp.reshaping.marks import BY_CATEGORY
from codemend_lsp.reshaping.masks import Subject, mask
from codemend_lsp.reshaping.parallel import companions
from codemend_lsp.reshaping.plot import Holder, Plot
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import called
from codemend_lsp.tables.held import Series
from codemend_lsp.tables.steps import number
from codemend_lsp.understanding.reshapes import Asked
from codemend_lsp.understanding.row_tests import RowTest

_FEW = 5  # where no count is stated
_RANKING = re.compile(r"\b(?:top|bottom)[ -]\d+\b", re.I)
_SMALL = RowTest("<", (5,), is_percent=True, quotation="under 5%")


def keep_extreme(edit: Editor, asked: Asked, way: str, largest: bool, keep: bool = True) -> str:
    counts = [*(test.count for test in asked.tests if test.numbers), *asked.numbers]
    count, word = int(counts[0]) if counts else _FEW, "largest" if largest else "smallest"
    is_bound = any(test.is_bound and test.numbers[:1] == (count,) for test in asked.tests)
    if is_bound or asked.measures(count):
        raise Unfit  # the number is a level, and no count
    edit.doubt(1 if counts else 0.7)
    if keep and all(mark.form == "point" for mark in edit.plot.marks):
        column = _of_points(edit, asked, f"n{word}", count)
        return f"Keep only the {count} rows with the {word} {column}"
    if not any(mark.form in BY_CATEGORY for mark in edit.plot.marks):
        _of_series(edit, f"n{word}({count})" if keep else "")
        return f"Keep only the {count} series with the {word} totals"
    for group in sorting.panels(edit):
        key = sorting.key_columns(group, asked)
        if group.first.library == "sns":
            rest = f"sort_values(ascending={not largest}).index[{count}:]"
            pick = f"n{word}({count}).index" if keep else rest
            group.reorder_seaborn(f"{sorting.sizes(group, asked)}.{pick}", True)
        elif group.holder and key is not None:
            _of_table(group, group.holder, key, f"n{word}", count, keep)
        else:
            ranks = sorting.ranks(group, asked, largest)
            kept = f"{ranks}[:{count}]" + "[::-1]" * group.reads_upwards
            group.rearrange(kept if keep else f"np.sort({ranks}[{count}:])", True)
    if keep:
        ranking = f"{'top' if largest else 'bottom'} {count}"
        retitle(
            edit,
            edit.plot.marks,
            lambda text: swapping(dict.fromkeys(_RANKING.findall(text), ranking))(text),
        )
    return f"{'Keep only' if keep else 'Leave out'} the {count} {word}"


def _of_table(
    group: Categories, holder: Holder, key: list[str], pick: str, count: int, keep: bool
) -> None:
    chain, is_largest = spine(group.plot.lineage.origin(holder.node)), pick == "nlargest"
    falling = sorting.direction(group.plot, holder, key)
    end = "" if falling is None else "head" if falling == is_largest else "tail"
    old = calls_in(chain, "nlargest", "nsmallest", *(("head", "tail") if end else ()))
    if keep and old and old[0].args:  # the other end is that of all, and not of the present few
        group.edit.rename(old[0], end if called(old[0]) in ("head", "tail") else pick)
        group.edit.replace(old[0].args[0], str(count))
        return
    if keep and end:
        derive(
            group.edit, holder.node, f"{{}}.{end}({count})".format, "top" if is_largest else "shown"
        )
        return

    def cut(table: str) -> str:
        if len(key) < 2:
            chosen = rows = joined(f"{table}.{pick}", str(count), *map(repr, key))
        else:
            chosen = f"{table}[{key!r}].sum(axis=1).{pick}({count})"
            rows = f"{table}.loc[{chosen}.index]"
        return (
            rows + ".iloc[::-1]" * group.reads_upwards if keep else f"{table}.drop({chosen}.index)"
        )

    derive(group.edit, holder.node, cut, "top" if pick == "nlargest" and keep else "shown")
    sorting.as_names(group)


def _of_points(edit: Editor, asked: Asked, pick: str, count: int) -> str:
    """Gives the column that they are ranked by."""
    plot, mark = edit.plot, edit.plot.marks_of("point")[0]
    numbers = [f for f in fields(plot, [mark]) if f.column.kind == "number" and not f.is_index]
    said = [*asked.named, *asked.hinted(field.name for field in numbers)]
    named = next(filter(None, (field_named(mention, numbers) for mention in said)), None)
    field = named or next((f for f in numbers if f.name == plot.name_of(mark, mark.value)), None)
    if field is None:
        raise Unfit
    edit.doubt(1 if named else 0.6)
    derive(edit, field.holder.node, lambda table: f"{table}.{pick}({count}, {field.name!r})", "top")
    return field.name


def _of_series(edit: Editor, pick: str) -> None:
    """The lines of one table, by their totals."""
    plot, mark = edit.plot, edit.plot.marks_of("line", "area")[0]
    loop, name = plot.loop_of(mark), plot.name_of(mark, mark.value)
    grouping = calls_in([loop.iter] if loop else [], "groupby")
    by = plot.value(grouping[0].args[0] if grouping and grouping[0].args else mark["hue"])
    field = next((each for each in fields(plot, [mark]) if each.name == by), None)
    if pick and field and field.holder.table.column(name):
        top = f".groupby({field.name!r})[{name!r}].sum().{pick}.index"
        derive(edit, field.holder.node, lambda t: f"{t}[{t}[{by!r}].isin({t}{top})]", "top")
    elif pick and plot.is_wide(mark) and not (mark.along or mark.value):
        derive(edit, mark.frame, lambda t: f"{t}[{t}.sum(numeric_only=True).{pick}.index]", "top")
    else:
        raise Unfit


def merge_the_rest(edit: Editor, asked: Asked, way: str) -> str:
    series = [*map(edit.plot.series_name, edit.plot.marks[1:])]
    series += [name for mark in edit.plot.marks for name in series_within(edit.plot, mark)[1:]]
    if any(mention.among(series) for mention in pieces(asked.named, series)):
        return sum_up(edit, asked, "sum")
    group = sorting.panels(edit)[0]
    plot, mark = group.plot, group.first
    other = asked.new_name([*group.names, "other"]) or "Other"
    is_several = len(group.marks) > 1 or plot.loop_of(mark) or plot.is_wide(mark)
    has_more = group.riders or any(names for *_, names in group.ticks)
    if is_several or mark.form not in ("bar", "pie") or has_more:
        raise Unfit
    own = [] if mark.frame else followers(plot, mark.values[0])
    if left := [node for node in group.strays(None) if node not in own]:
        raise Declined(f"Line {left[0].lineno} goes by the present categories, and would not fit.")
    averages = mark.library != "sns" and calls_in(
        plot.lineage.upstream(mark.data), "mean", "median"
    )
    if mark.errors or averages or any(_is_ratio(plot, n) for n in plot.lineage.upstream(mark.data)):
        raise Declined("These are averages or ratios, which cannot be added up into one category.")
    sizes = _sizes(group)
    kept, title = _kept(group, asked, sizes, other)
    top = edit.fresh("top", "main")
    edit.before(mark.node, f"{top} = {kept}")
    if mark.library == "sns":
        name, merged = plot.column_name(mark, mark.along) or "", edit.fresh("merged")
        column = plot.column_code(mark, mark.along)
        code = f"{column}.astype(object).where({column}.isin({top}.index), {other!r})"
        edit.before(mark.node, f"{merged} = {assigned(plot.atom(mark.frame), name, code)}")
        edit.replace(mark.frame, merged)
        edit.keywords(mark.node, order=f"[*{top}.index, {other!r}]")
    else:
        edit.before(mark.node, f"{top}[{other!r}] = {sizes}.drop({top}.index).sum()")
        _draw_merged(group, sizes, top + ".iloc[::-1]" * group.reads_upwards)
    return f"{title} into {other}"


def _is_ratio(plot: Plot, node: ast.AST) -> bool:
    """Of two columns, and not of one column and its sum."""
    is_quotient = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
    divisor = getattr(node, "right", None) if is_quotient else None
    is_piped = divisor and any(isinstance(up, ast.Lambda) for up in plot.tree.ancestors(node))
    return isinstance(plot.value(divisor), Series) or bool(is_piped and called(divisor) != "sum")


def _sizes(group: Categories) -> str:
    """The name of a Series with the size of each category."""
    edit, mark, holder = group.edit, group.first, group.holder
    if mark.library == "sns":
        code = group.sizes()
    elif mark.frame:
        code = drawn_table(edit, mark, single=True)
    elif holder and holder.series:
        code = group.plot.text(holder.node)
    else:
        code = as_series(edit, mark.value, group.names_code())
    if code.isidentifier():
        return code
    name = edit.fresh("totals", "sizes", "amounts")
    edit.before(mark.node, f"{name} = {code}")
    return name


def _kept(group: Categories, asked: Asked, sizes: str, other: str) -> tuple[str, str]:
    """Code for the categories that stay, and the start of a title."""
    own = f"{sizes}.drop({other!r})" if other in group.names else sizes
    mentions = asked.listed(pieces(asked.named, group.names), group.names)
    named = [name for each in mentions for name in each.among(group.names) if name != other]
    tests = [test for test in (*asked.tests, asked.unmarked_test) if test and test.test[0] == "<"]
    counts = [
        *(test.count for test in asked.tests if test.test == "top" and test.numbers),
        *asked.numbers,
    ]
    if named:
        return f"{own}.drop({named!r})", f"Merge {', '.join(map(str, named))}"
    if counts and not tests:
        count = int(counts[0])
        return f"{own}.nlargest({count})", f"Keep the {count} largest, and merge the rest"
    test = tests[0] if tests else _SMALL
    subject = Subject(f"100 * {own} / {sizes}.sum()" if test.is_percent else own, number(""))
    stays = mask(replace(test, is_percent=False), subject, keep=False)
    return f"{own}[{stays}].copy()", "Merge the small ones"


def _draw_merged(group: Categories, old: str, new: str) -> None:
    edit, plot, mark = group.edit, group.plot, group.first
    values: list[ast.expr] = (
        [mark.frame] if mark.frame else [*mark.values, *followers(plot, mark.values[0])]
    )
    names = [node for node in group.parallel if plot.lineage.is_same(node, group.names_node)]
    for node in values:
        edit.replace(node, new)
    for node in names:
        edit.replace(node, f"{new}.index")
    for node in (each for each in companions(plot, mark) if each not in names):
        name, default = ("offsets", 0) if node is mark["explode"] else ("colours", "lightgray")
        name = edit.fresh(name, f"{name}_by_name")
        edit.before(mark.node, f"{name} = dict(zip({old}.index, {plot.text(node)}))")
        edit.replace(node, f"[{name}.get(name, {default!r}) for name in {new}.index]")


LABELS = {"merge-the-rest": merge_the_rest}
