"""Keeps or drops the rows, points or categories that pass a test."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from codemend_lsp.facts.roles import is_year
from codemend_lsp.facts.tables import Column
from codemend_lsp.reshaping import guides, masks
from codemend_lsp.reshaping.categories import Categories, of_each_panel
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.earlier_tests import replace_earlier
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import is_plain
from codemend_lsp.reshaping.linking import (
    Field,
    field_named,
    fields,
    missing,
    names_on,
    no_column,
    variable_named,
)
from codemend_lsp.reshaping.marks import BY_CATEGORY, Mark
from codemend_lsp.reshaping.masks import Subject
from codemend_lsp.reshaping.parallel import companions
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.points import Masking, mask_points, subscript
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import called
from codemend_lsp.tables.steps import number
from codemend_lsp.understanding.reshapes import Mention
from codemend_lsp.understanding.row_tests import RowTest
from codemend_lsp.understanding.units import between, unit_in

_SCALED = re.compile(r"\d ?(?:k|m|thousand|million)\b", re.I)
_SCALES = (
    (1e3, re.compile(r"(?i:thousands?)|[(\[]\W?k\W?[)\]]|_k$")),
    (1e6, re.compile(r"(?i:millions?)|[(\[]\W?M\W?[)\]]|_mn$")),
)


def filter_everywhere(edit: Editor, field: Field, masking: Masking, *names: str) -> None:
    """Also for the marks that get the same column from another table."""
    plot, found = edit.plot, [field]
    for mark in plot.marks if plot.marks[1:] else ():
        if not any(_feeds(plot, each, mark.data) for each in found):
            found += [each for each in fields(plot, [mark]) if _is_like(each, field)][:1]
    for each in found:
        if not any(
            other is not each and _feeds(plot, other, [each.holder.node]) for other in found
        ):
            filter_table(edit, each, masking, *names)


def _feeds(plot: Plot, field: Field, nodes: Iterable[ast.expr]) -> bool:
    return any(plot.lineage.feeds(field.holder.node, node) for node in nodes)


def _is_like(other: Field, field: Field) -> bool:
    """A total is not like the amounts that it adds up, and one fixed value leaves no choice."""
    one, two = other.column, field.column
    if (one.name, one.kind) != (two.name, two.kind) or not one.name or one.distinct == 1:
        return False
    if one.kind == "category":
        return not (one.values and two.values and set(one.values).isdisjoint(two.values))
    are_keys = bool(one.distinct and two.distinct)
    return are_keys or other.holder.table.summary == field.holder.table.summary


def filter_table(edit: Editor, field: Field, masking: Masking, *names: str) -> None:
    """Of the table that has the column, before anything is computed from it."""
    held = "index" if field.is_index else "series"

    def rows(table: str) -> str:
        return f"{table}[{masking(Subject(field.code(table), field.column, held))}]"

    if not replace_earlier(edit, field, masking):
        derive(edit, field.holder.node, rows, *names, "shown", "subset")
    with suppress(Declined):  # marks of other data are drawn beside the categories
        for group in of_each_panel(edit):
            guides.leave(edit, _left_by(group, field))


def _left_by(group: Categories, field: Field) -> list[ast.expr]:
    """Where categories go with the rows, what is listed by their order no longer fits."""
    plot, table, is_own = group.plot, field.holder.node, field.name == group.column.name
    column = field.holder.table.column(group.column.name)
    if not (is_own or (column and column.unique)) or not _feeds(plot, field, group.first.data):
        return []
    rows = () if is_own and group.first.library == "sns" else group.parallel
    return [*group.strays(table), *(node for node in rows if not plot.lineage.feeds(table, node))]


def by_test(edit: Editor, test: RowTest, about: Mention | None, keep: bool) -> str:
    """`about` names what is tested. Gives words for what passes."""
    plot = edit.plot
    if not plot.marks:
        raise Unfit
    first, known = plot.marks[0], fields(plot, plot.marks)
    field = field_named(about, known, edit) if about else _of_time(plot, test, known)
    has_dates = field or plot.column(first, first.along).kind == "date"
    if plot.is_one_per_turn(first) and not (test.is_bound or test.test in ("in", "not in")):
        raise Unfit
    side = None
    if test.unit and not (test.span and has_dates):
        test, side = _in_unit_of_data(plot, test, field)
        if side is None and not field and (field := _only_column_in_unit(test, known)):
            test, side = _in_unit_of_data(plot, test, field)
    if not (about or field) and side is None and test.is_bound:
        field = _only_column_in_range(edit, test, known)
    elif not (about or field) and side is None and test.test == "in":
        field = _only_column_ending_at(test, known)
    if test.test in ("first", "last", "every") and not (test.span and has_dates) and not side:
        edit.doubt(0.5 if test.span else 1)  # that each point is one day, or one year
        _by_position(edit, test, keep)
        return f"the {test.quotation}"
    along = _is_along(edit, test, about, field) if side is None else side
    names = [field.name] if field else names_on(plot, first, bool(along))
    masking = partial(masks.mask, _at_scale(test, names, field), keep=keep)
    groups = [] if plot.is_one_per_turn(first) else of_each_panel(edit, "bar", "pie")
    if groups and along is False:
        for group in groups:
            _by_size(group, masking)
    elif groups and along and first.library != "sns" and not (field and groups[0].holder):
        for group in groups:
            subject = Subject(f"np.array({group.names_code()})", group.column, "array")
            group.rearrange(f"np.flatnonzero({masking(subject)})", True)
    elif field and len(groups) == 1 and _is_listed_by_row(groups[0], field):
        subject = Subject(field.code(plot.atom(field.holder.node)), field.column, "series")
        groups[0].rearrange(f"np.flatnonzero({masking(subject)})", True)
    elif field := field or (None if along is None else _own_field(plot, plot.marks, along)):
        _check_numbers(_at_scale(test, names, field), field)
        filter_everywhere(edit, field, masking)
        if field.column.kind == "category" and test.test != "missing":
            follow_listed(edit, field.column, masks.categories_passing(test, field.column), keep)
    else:
        variable = variable_named(plot, about, first) if about and along is None else None
        if about and along is None and variable is None:
            raise no_column(about, known)
        mask_points(edit, masking, bool(along), variable)
    if along:
        _free_limits(edit, first)
    return masks.described(test, (field and field.name) or (about and about.quotation) or "values")


def _is_listed_by_row(group: Categories, field: Field) -> bool:
    """Whether each row is a bar, with a colour or note that its table does not hold."""
    plot, root = group.plot, group.plot.root(group.first)
    if group.first.library == "sns" or group.marks != plot.marks or field.is_index:
        return False
    return bool(root and plot.lineage.is_same(root.node, field.holder.node) and not group.holder)


def _check_numbers(test: RowTest, field: Field) -> None:
    """To keep a number that no row has would empty the plot, and to drop it would do nothing."""
    column, is_plain = field.column, not (masks.is_about_dates(test) or test.is_percent)
    is_listed = field.holder.table.complete and 0 < column.distinct == len(column.values)
    is_asked = test.test == "in" and test.numbers and is_plain and column.kind == "number"
    if is_asked and is_listed and set(test.numbers).isdisjoint(column.values):
        raise missing(Mention(test.quotation), field.name or "value", column.values)


def _in_unit_of_data(plot: Plot, test: RowTest, field: Field | None) -> tuple[RowTest, bool | None]:
    """Also tells whether the unit is that of the positions; None where it is of neither axis."""
    sides = [(None, [field.name])] if field else []
    axes = [(side, names_on(plot, plot.marks[0], side)) for side in (True, False)]
    for side, names in sides or axes:
        for found in (unit_in(name, test.unit.kind) for name in names if test.unit):
            if found and test.unit:
                factor, offset, _ = between(test.unit, found[0])
                numbers = (float(f"{n * factor + offset:.6g}") for n in test.numbers or (1,))
                whole = tuple(int(n) if n.is_integer() else n for n in numbers)
                return replace(test, numbers=whole, span="", dates=()), side
    return test, None


def _at_scale(test: RowTest, names: list[str], field: Field | None) -> RowTest:
    """ "50M" is 50 where the axis counts millions."""
    high, least = field.column.high if field else None, min(test.numbers, default=0)
    is_small = isinstance(high, int | float) and 0 < 1000 * high < least
    scales = (
        size
        for size, words in _SCALES
        if any(map(words.search, names)) or (is_small and 1 <= least / size < 1000)
    )
    size = next(scales, 1) if _SCALED.search(test.quotation) else 1
    return replace(test, numbers=tuple(n / size for n in test.numbers)) if size > 1 else test


def _only_column_in_range(edit: Editor, test: RowTest, known: list[Field]) -> Field | None:
    """ "Under 30" is not about salaries, which all lie far above it."""

    def place(column: Column) -> float | None:
        low, high = column.low, column.high
        if isinstance(low, int | float) and isinstance(high, int | float) and low < high:
            return (test.numbers[0] - low) / (high - low)
        return None

    mark = edit.plot.marks[0]
    name = edit.plot.name_of(mark, mark.value)
    places = {f: at for f in known if test.numbers and (at := place(f.column)) is not None}
    own = next((f.column for f in places if f.name == name), None)
    is_far_below = own and isinstance(own.low, int | float) and 0 < 5 * test.numbers[0] < own.low
    inside = [f for f, at in places.items() if 0.05 < at < 0.95] if is_far_below else []
    edit.doubt(1 if not inside else 0.5 if inside[1:] else 0.8)
    return min(inside, key=lambda field: abs(places[field] - 0.5), default=None)


def _only_column_in_unit(test: RowTest, known: list[Field]) -> Field | None:
    """ "Longer than 2 hours" is about Running Time (min)."""
    kind = test.unit.kind if test.unit and test.is_bound else ""
    found = [f for f in known if kind and f.column.kind == "number" and unit_in(f.name, kind)]
    return found[0] if len({field.name for field in found}) == 1 else None


def _only_column_ending_at(test: RowTest, known: list[Field]) -> Field | None:
    """A stand-in for missing values, such as -999, lies beyond all the others."""
    ends = set(test.numbers) - {0, 1}
    found = [field for field in known if ends & {field.column.low, field.column.high}]
    return found[0] if len({field.name for field in found}) == 1 else None


def _free_limits(edit: Editor, mark: Mark) -> None:
    for guide in guides.guides(edit.plot, mark, mark.along_axis):
        if "lim" in called(guide.call) and not any(map(edit.has_reached, guide.places)):
            guides.free_scale(edit, guide)


def follow_listed(edit: Editor, column: Column, values: list[Any], keep: bool) -> None:
    """seaborn leaves a gap for each category that `order` names, with rows or without."""
    plot = edit.plot
    for mark in (each for each in plot.marks if each.library == "sns"):
        roles = {"order": mark.along, "hue_order": mark["hue"], "col_order": mark["col"]}
        for name in (n for n, role in roles.items() if plot.column_name(mark, role) == column.name):
            old = plot.value(mark[name]) if mark[name] else list(column.values)
            if isinstance(old, list):
                _shorten_lists(edit, mark, name, old, [k for k in old if (k in values) == keep])


def _shorten_lists(edit: Editor, mark: Mark, order: str, old: list[Any], kept: list[Any]) -> None:
    plot, palette = edit.plot, mark["palette"]

    def by_name(node: ast.expr | None) -> dict[Any, Any]:
        items = plot.value(node)
        pairs = zip(old, items, strict=False) if isinstance(items, list) and edit.once(node) else ()
        return {name: item for name, item in pairs if name in kept}

    if mark[order] and not edit.has_reached(mark[order]):
        edit.replace(mark[order], repr(kept))
    if (order == "hue_order" or not mark["hue"]) and (colours := by_name(palette)):
        edit.replace(palette, repr(colours))
    for _, places, names in plot.tick_names(mark) if order == "order" else ():
        if texts := by_name(names):
            edit.replace(names, repr(list(texts.values())))
        if places and edit.once(places):
            edit.replace(places, f"range({len(kept)})")


def _is_time(plot: Plot, test: RowTest) -> bool:
    """2000 is a year, unless the values are of that size and it is compared with them."""
    first = plot.marks[0]
    values = plot.column(first, first.value) if first.value else Column("")  # else it is the index
    low, high = values.low, values.high
    is_amount = isinstance(low, int | float) and isinstance(high, int | float)
    is_amount = is_amount and any(low <= each <= high for each in test.numbers)  # type: ignore[operator]
    is_dated = bool(test.dates) and (test.test in ("in", "between") or not is_amount)
    return masks.is_about_dates(test) or is_dated


def _of_time(plot: Plot, test: RowTest, known: list[Field]) -> Field | None:
    """The column that a date is about."""
    found = (f for fits in _time_columns(test) for f in known if fits(f.column))
    return next(found, None) if _is_time(plot, test) else None


def _time_columns(test: RowTest) -> Iterator[Callable[[Column], bool]]:
    """The likeliest sort first."""
    yield lambda column: column.kind == "date"
    if test.span == "year" or not masks.is_about_dates(test):
        yield is_year
        yield lambda c: c.kind != "category" and c.low is None and c.name.lower().endswith("year")
    else:
        yield lambda c: c.kind == "number" and (test.span or "month") in c.name.lower()
    yield lambda c: c.kind == "category" and not test.span and _passes_some(test, c)
    yield lambda c: c.kind == "unknown" and any(w in c.name.lower() for w in ("date", "time"))


def _passes_some(test: RowTest, column: Column) -> bool:
    try:
        return bool(masks.categories_passing(test, column))
    except Unfit:
        return False


def _is_along(
    edit: Editor, test: RowTest, about: Mention | None, field: Field | None
) -> bool | None:
    """Whether the test is on the marks' positions or on their values; None for neither."""
    plot, mark = edit.plot, edit.plot.marks[0]
    is_named = mark.form in BY_CATEGORY
    position = Categories(edit, [mark]).column if is_named else plot.column(mark, mark.along)
    if field:
        return True if field.name == position.name else None
    if about:
        axes = {False: mark.value_axis, True: mark.along_axis}
        sides = (s for s in axes if about.axis == axes[s] or about.among(names_on(plot, mark, s)))
        return next(sides, None)
    is_timed = position.kind in ("date", "category") or is_year(position)
    if masks.is_about_dates(test) and not is_timed and position.kind != "unknown":
        raise Unfit
    return _is_time(plot, test) and (is_timed or masks.is_about_dates(test))


def _own_field(plot: Plot, marks: list[Mark], along: bool) -> Field | None:
    """The drawn column, where all marks are rows of one table."""
    roots, first = [plot.root(mark) for mark in marks], marks[0]
    holder, node = roots[0], first.along if along else first.value
    if not (holder and all(r and plot.lineage.is_same(r.node, holder.node) for r in roots)):
        return None
    beside = (each for mark in marks if not mark.frame for each in companions(plot, mark))
    is_column = first.frame or (node and is_plain(node) and (along or len(marks) == 1))
    if not is_column or not all(map(plot.root_of, beside)):
        return None
    if holder.series and not along:
        return Field(holder, holder.series)
    if node is None and not along:
        names = plot.drawn_columns(first)
        return (
            Field(holder, holder.table.column(names[0]) or Column(names[0]))
            if len(names) == 1
            else None
        )
    column = plot.column(first, node)
    if column.name and (holder.table.column(column.name) or not holder.table.index):
        return Field(holder, column)
    is_index = along and (node is None or getattr(node, "attr", "") == "index")
    table = replace(holder.table, index=(column,))
    return Field(holder._replace(table=table), column) if is_index else None


def _by_size(group: Categories, masking: Masking) -> None:
    """Tests each bar or slice as it is drawn."""
    edit, plot, mark = group.edit, group.plot, group.first
    is_single = len(group.marks) == 1 and not plot.is_wide(mark)
    if mark.library == "sns":
        sizes = edit.fresh("sizes", "heights")
        order = f".reindex({plot.text(mark['order'])})" if mark["order"] else ""
        edit.before(group.top, f"{sizes} = {group.sizes()}{order}")
        shown = f"{sizes}.index[{masking(Subject(sizes, number('')))}]"
        group.reorder_seaborn(shown, True, needs_old=bool(order))
    elif group.holder and group.holder.series:
        filter_table(edit, Field(group.holder, group.holder.series), masking)
    elif group.holder and is_single and (field := _own_field(plot, [mark], False)):
        filter_table(edit, field, masking)
    else:
        is_array = not is_single or mark.frame or plot.loop_of(mark) or plot.held_as(mark.value)
        sizes = group.sizes() if is_array else f"np.array({group.sizes()})"
        sizes = sizes if len(group.marks) == 1 else f"({sizes})"
        known = plot.column(mark, mark.value) if is_single else number("")
        group.rearrange(f"np.flatnonzero({masking(Subject(sizes, known, 'array'))})", True)


def _by_position(edit: Editor, test: RowTest, keep: bool) -> None:
    plot, count = edit.plot, test.count
    if test.test == "every" and not keep:
        raise Unfit
    slices = {"first": (f"{count}:", f":{count}"), "last": (f":-{count}", f"-{count}:")}
    part = slices.get(test.test, ("", f"::{count}"))[keep]
    rows = f"{{}}.iloc[{part}]".format
    for own in plot.by_panel(plot.marks):
        mark, root = own[0], plot.root(own[0])
        group = Categories(edit, own) if mark.form in BY_CATEGORY else None
        if mark.library == "sns" and group:
            names = mark["order"] and plot.atom(mark["order"])
            names = names or f"{plot.column_code(mark, mark.along)}.unique()"
            group.reorder_seaborn(f"{names}[{part}]", True)
        elif mark.library == "sns" and root and mark.form == "line" and mark.along:
            field = Field(root, plot.column(mark, mark.along))
            filter_table(edit, field, lambda x: f"{x.code}.isin(sorted({x.code}.unique())[{part}])")
        elif group and not group.holder:
            group.rearrange(f"np.arange(len({group.names_code()}))[{part}]", True)
        elif group and group.holder:
            derive(edit, group.holder.node, rows, "shown")
        else:
            for each in own:
                if table := plot.root(each):
                    derive(edit, table.node, rows, "shown")
                else:
                    subscript(edit, each, part, is_mask=False)
    _free_limits(edit, plot.marks[0])
