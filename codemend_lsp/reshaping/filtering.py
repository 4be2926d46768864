"""Keeps or drops the rows, points or categories that pass a test."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from codemend_lsp.facts.tables import Column
from codemend_lsp.reshaping import guides, masks
from codemend_lsp.reshaping.captions import axis_label
from codemend_lsp.reshaping.categories import Categories, companions
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import is_plain
from codemend_lsp.reshaping.linking import Field, field_named, fields, missing, variable_named
from codemend_lsp.reshaping.marks import BY_CATEGORY, Mark
from codemend_lsp.reshaping.masks import Subject
from codemend_lsp.reshaping.plot import Holder, Plot
from codemend_lsp.reshaping.transforming import as_array, as_list
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.tables.steps import number
from codemend_lsp.understanding.reshapes import LINKED, Mention
from codemend_lsp.understanding.row_tests import RowTest

Masking = Callable[[Subject], str]


def filter_table(edit: Editor, field: Field, masking: Masking, *names: str) -> None:
    """Of the table that has the column, before anything is computed from it."""
    held = "index" if field.is_index else "series"
    edit.derive(
        field.holder.node,
        lambda t: f"{t}[{masking(Subject(field.code(t), field.column, held))}]",
        *names,
        "shown",
        "subset",
    )


def check_follows(plot: Plot, marks: list[Mark], holder: Holder) -> None:
    """Declines where a list is written out for the present rows."""
    for mark in marks:
        if mark.form in ("bar", "pie") and mark.library != "sns":
            names = [names for *_, names in plot.tick_names(mark)]
            for node in filter(None, (*companions(plot, mark), *names)):
                if not any(
                    plot.lineage.is_same(each, holder.node)
                    for each in plot.lineage.upstream([node])
                ):
                    raise Declined(
                        f"Line {node.lineno} lists one item for each present category, and would no longer fit."
                    )


def by_test(edit: Editor, test: RowTest, about: Mention | None, keep: bool) -> str:
    plot, marks = edit.plot, edit.plot.marks
    if not marks:
        raise Unfit
    first, known = marks[0], fields(plot, marks)
    is_counted = test.test in ("first", "last", "every")
    field = _field_for(edit, test, about, known)
    along = _is_along(plot, first, test, about, field)
    if is_counted and not (test.span and (field or plot.column(first, first.along).kind == "date")):
        _by_position(edit, marks, test, keep)
        return f"the {test.quotation}"

    def masking(subject: Subject) -> str:
        return masks.mask(test, subject, keep)

    name = field.column.name if field else ""
    groups = [
        Categories(edit, own) for own in plot.by_panel(m for m in marks if m.form in ("bar", "pie"))
    ]
    is_size = field is None and not along and (about is None or along is False)
    if groups and is_size:
        for group in groups:
            by_size(group, masking)
    elif (
        groups
        and along
        and (field is None or (groups[0].holder is None and first.library != "sns"))
    ):
        for group in groups:
            column = plot.column(first, group.names_node)
            group.rearrange(
                f"np.flatnonzero({masking(Subject(f'np.array({group.names_code()})', column, 'array'))})",
                True,
            )
    elif field := field or (None if along is None else _own_field(plot, marks, along)):
        check_follows(plot, marks, field.holder) if along else None
        filter_table(edit, field, masking)
        _follow_order(edit, field, test, keep)
        name = field.column.name
    else:
        variable = variable_named(plot, about, first) if about and along is None else None
        if about and along is None and variable is None:
            missing(about, "column", (f.column.name for f in known), [f.holder for f in known])
        for mark in marks:
            _of_points(edit, mark, masking, bool(along), variable)
        name = variable or plot.name_of(first, first.along if along else first.values[0])
    if along:
        _free_limits(edit, marks)
    return masks.described(test, name or "values")


def _free_limits(edit: Editor, marks: list[Mark]) -> None:
    for guide in guides.guides(edit.plot, marks[0], marks[0].along_axis):
        if (
            guide.role == "scale"
            and "lim" in called(guide.call)
            and all(literal(p) is not literal(None) for p in guide.places)
        ):
            guides.free_scale(edit, guide)


def _follow_order(edit: Editor, field: Field, test: RowTest, keep: bool) -> None:
    if field.column.kind == "category":
        follow_listed(
            edit,
            field.column,
            masks.categories_passing(test, field.column) if test.test != "missing" else [],
            keep,
        )


def follow_listed(edit: Editor, column: Column, values: list[Any], keep: bool) -> None:
    """seaborn leaves a gap for each category that `order` names, with rows or without."""
    plot = edit.plot
    for mark in plot.marks:
        for role, name in (
            (mark.along, "order"),
            (mark["hue"], "hue_order"),
            (mark["col"], "col_order"),
        ):
            node = mark[name]
            if mark.library != "sns" or plot.column_name(mark, role) != column.name:
                continue
            old = plot.value(node) if node else list(column.values)
            if not isinstance(old, list):
                continue
            kept = [each for each in old if (each in values) == keep]
            if node and not any(map(edit.is_changed, plot.lineage.upstream([node]))):
                edit.replace(node, repr(kept))
            palette = mark["palette"]
            if (
                palette
                and isinstance(colours := plot.value(palette), list)
                and (name == "hue_order" or not mark["hue"])
                and edit.once(palette)
            ):
                edit.replace(
                    palette,
                    repr({k: colour for k, colour in zip(old, colours, strict=False) if k in kept}),
                )
            for _, places, names in plot.tick_names(mark) if name == "order" else ():
                if names and isinstance(texts := plot.value(names), list) and edit.once(names):
                    edit.replace(
                        names,
                        repr([text for k, text in zip(old, texts, strict=False) if k in kept]),
                    )
                if places and edit.once(places):
                    edit.replace(places, f"range({len(kept)})")


def _field_for(
    edit: Editor, test: RowTest, about: Mention | None, known: list[Field]
) -> Field | None:
    """The column that the test is made on, unless that is the drawn values."""
    plot, first = edit.plot, edit.plot.marks[0]
    if about:
        field = field_named(about, known, edit)
        is_drawn = (
            field
            and first.form == "bar"
            and first.library == "sns"
            and field.column.name == plot.column_name(first, next(iter(first.values), None))
        )
        return field if not is_drawn or test.test in ("missing", "outliers") else field
    is_year = (
        bool(test.dates)
        and not test.is_percent
        and (
            test.test in ("in", "between")
            or not _in_range(plot.column(first, next(iter(first.values), None)), test)
        )
    )
    if masks.is_about_dates(test) or is_year:
        wants_years = test.span == "year" or not masks.is_about_dates(test)
        for fits in (
            lambda c: c.kind == "date",
            lambda c: wants_years and masks.is_years(c),
            lambda c: (
                c.kind == "number" and (test.span or "month") in c.name.lower() and not wants_years
            ),
            lambda c: c.kind == "category" and not test.span and _passes_some(test, c),
            lambda c: (
                c.kind == "unknown" and any(word in c.name.lower() for word in ("date", "time"))
            ),
        ):
            if found := next((field for field in known if fits(field.column)), None):
                return found
    return None


def _passes_some(test: RowTest, column: Column) -> bool:
    try:
        return bool(masks.categories_passing(test, column))
    except Unfit:
        return False


def _in_range(column: Column, test: RowTest) -> bool:
    low, high = column.low, column.high
    return (
        isinstance(low, int | float)
        and isinstance(high, int | float)
        and any(low <= n <= high for n in test.numbers)
    )


def _is_along(
    plot: Plot, mark: Mark, test: RowTest, about: Mention | None, field: Field | None
) -> bool | None:
    """Whether the test is on the mark's positions or on its values; None for neither."""
    names_node = mark.along
    if mark.form in BY_CATEGORY and not mark.frame:
        names_node = next((n for *_, n in plot.tick_names(mark) if n), mark["labels"] or mark.along)
    position, value = plot.column(mark, names_node), next(iter(mark.values), None)
    if field:
        return True if field.column.name == position.name else None
    if about is None:
        is_years = (
            bool(test.dates)
            and (
                (position.kind in ("date", "category") and test.test == "in")
                or position.kind == "date"
                or masks.is_years(position)
            )
            and not _in_range(plot.column(mark, value), test)
        )
        if masks.is_about_dates(test) and not (names_node or mark.frame):
            raise Unfit
        return masks.is_about_dates(test) or is_years
    for along, node, axis in ((False, value, mark.value_axis), (True, names_node, mark.along_axis)):
        names = (plot.name_of(mark, node) if node else "", axis_label(plot, mark, axis))
        if about.axis == axis or any(about.likeness(name) >= LINKED for name in names):
            return along
    return None


def _own_field(plot: Plot, marks: list[Mark], along: bool) -> Field | None:
    """The drawn column, where all marks are rows of one table."""
    roots, first = [plot.root(mark) for mark in marks], marks[0]
    holder = roots[0]
    if holder is None or not all(
        root and plot.lineage.is_same(root.node, holder.node) for root in roots
    ):
        return None
    if any(
        not plot.root_of(node)
        for mark in marks
        if not mark.frame
        for node in companions(plot, mark)
    ):
        return None
    node = first.along if along else next(iter(first.values), None)
    if not first.frame and (node is None or not is_plain(node) or (len(marks) > 1 and not along)):
        return None
    if along and node is None and not holder.table.index:
        holder = holder._replace(
            table=holder.table.__class__("", holder.table.columns, (Column(""),))
        )
    if not along and node is None and not holder.series:
        names = plot.drawn_columns(first)
        return (
            Field(holder, holder.table.column(names[0]) or Column(names[0]))
            if len(names) == 1
            else None
        )
    column = holder.series if holder.series and not along else plot.column(first, node)
    return (
        Field(holder, column)
        if column.name or column in holder.table.index or holder.series
        else None
    )


def by_size(group: Categories, masking: Masking) -> None:
    """Tests each bar or slice as it is drawn."""
    plot, holder, mark = group.plot, group.holder, group.first
    known = (
        plot.column(mark, mark.values[0])
        if mark.values and mark.library != "sns"
        else (holder and holder.series) or number("")
    )
    if mark.library == "sns":
        sizes = group.edit.fresh("sizes", "heights")
        code = group.sizes() + (f".reindex({plot.text(mark['order'])})" if mark["order"] else "")  # type: ignore[arg-type]
        group.edit.before(group.top, f"{sizes} = {code}")
        group.reorder_seaborn(f"{sizes}.index[{masking(Subject(sizes, number('')))}]", True)
    elif holder and holder.series:
        group.edit.derive(holder.node, lambda t: f"{t}[{masking(Subject(t, known))}]", "shown")
    elif (
        holder
        and len(group.marks) == 1
        and not plot.is_wide(mark)
        and (field := _own_field(plot, [mark], False))
    ):
        filter_table(group.edit, field, masking)
    else:
        sizes = group.sizes()
        is_array = (
            len(group.marks) > 1 or mark.frame or plot.loop_of(mark) or plot.held_as(mark.values[0])
        )
        subject = Subject(sizes if is_array else f"np.array({sizes})", number(""), "array")
        group.rearrange(f"np.flatnonzero({masking(subject)})", True)


def _of_points(
    edit: Editor, mark: Mark, masking: Masking, along: bool, variable: str | None
) -> None:
    plot = edit.plot
    if mark.frame:
        if along or variable or mark.library != "df" or mark.along or mark.values:
            raise Unfit
        edit.derive(mark.frame, lambda t: f"{t}.where({masking(Subject(t, number('')))})", "shown")
        return
    node = mark.along if along else mark.values[0]
    if node is None or (mark.form == "band" and not along and not variable):
        raise Unfit
    if mark.form in ("box", "violin") and mark.library == "plt" and not plot.held_as(node):
        test = masking(Subject("sample", number(""), "array"))
        edit.replace(node, f"[sample[{test}] for sample in map(np.array, {plot.text(node)})]")
        return
    name = edit.named(node, plot.series_name(mark) if not along else "x", "values")
    code = f"np.array({variable})" if variable else as_array(plot, node, name)
    column = Column("") if variable else plot.column(mark, node)
    test = masking(
        Subject(
            code, column, "series" if plot.held_as(node) == "pandas" and not variable else "array"
        )
    )
    loops = (
        [loop for loop in plot.lineage.loops(mark.node) if not plot.lineage.varies_in(node, loop)]
        if is_plain(node)
        else []
    )
    key = test if along or variable else mark
    if key not in edit.masks:
        edit.masks[key] = edit.fresh("keep", "shown")
        edit.before(
            loops[-1] if loops and not variable else mark.node, f"{edit.masks[key]} = {test}"
        )
    _subscript(edit, mark, edit.masks[key], True)


def _subscript(edit: Editor, mark: Mark, index: str, needs_array: bool) -> None:
    plot = edit.plot
    hue = [mark["hue"]] if mark["hue"] else []
    for node in (*mark.data, *companions(plot, mark), *hue):
        if mark.form == "band" and isinstance(plot.value(node), int | float):
            continue
        text = edit.name_given(node)
        text = text if text.isidentifier() else plot.atom(node)
        whole = as_array(plot, node, text) if needs_array else as_list(plot, node, text)
        code = f"{whole}{'.iloc' * (plot.held_as(node) == 'pandas' and not needs_array)}[{index}]"
        if (
            mark.along is None
            and mark.form == "line"
            and node is mark.values[0]
            and plot.held_as(node) != "pandas"
            and not index.startswith(":")
        ) or (
            index.startswith("::")
            and mark.along is None
            and mark.form == "line"
            and plot.held_as(node) != "pandas"
        ):
            code = f"{f'np.flatnonzero({index})' if needs_array else f'range(len({edit.named(node)}))[{index}]'}, {code if is_plain(node) or needs_array else f'{edit.named(node)}[{index}]'}"
        edit.replace(node, code)


def _by_position(edit: Editor, marks: list[Mark], test: RowTest, keep: bool) -> None:
    plot, count = edit.plot, test.count
    if test.test == "every" and not keep:
        raise Unfit
    part = {"first": (f"{count}:", f":{count}"), "last": (f":-{count}", f"-{count}:")}.get(
        test.test, ("", f"::{count}")
    )[keep]
    for own in plot.by_panel(marks):
        mark = own[0]
        group = Categories(edit, own) if mark.form in BY_CATEGORY else None
        holder = group.holder if group else plot.root(mark)
        if mark.library == "sns" and mark.frame and mark.along and (group or mark.form == "line"):
            column = plot.column(mark, mark.along)
            field = Field(Holder(mark.frame, plot.root(mark).table), column)  # type: ignore[union-attr]
            if group:
                names = (
                    plot.atom(mark["order"])
                    if mark["order"]
                    else f"{field.code(plot.text(mark.frame))}.unique()"
                )  # type: ignore[arg-type]
                group.reorder_seaborn(f"{names}[{part}]", True)
            else:
                filter_table(
                    edit, field, lambda s: f"{s.code}.isin(sorted({s.code}.unique())[{part}])"
                )
        elif holder and all(
            (root := plot.root(each)) and plot.lineage.is_same(root.node, holder.node)
            for each in own
            if not group
        ):
            if edit.once(ast.unparse(holder.node), "cut"):
                edit.derive(holder.node, lambda t: f"{t}.iloc[{part}]", "shown")
        elif group:
            group.rearrange(f"np.arange(len({group.names_code()}))[{part}]", True)
        else:
            for each in own:
                if each.frame:
                    edit.derive(each.frame, lambda t: f"{t}.iloc[{part}]", "shown")
                else:
                    _subscript(edit, each, part, False)
    _free_limits(edit, marks)
