"""pandas tables that are not what the plot takes them for."""

from __future__ import annotations

import ast
import calendar
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Part, listed
from codemend_lsp.checks.reading.data import TEXTS, Table
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call, class_of
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.functions import KINDS
from codemend_lsp.checks.surface import members, nearest_own
from codemend_lsp.checks.wording import along, one_of, shown

_NAMING_COLUMNS = ("x", "y", "hue", "col", "row", "column", "by", "style", "size")
_WORD_START = re.compile(r"(?<![^\W_])\w|(?<=[a-z])[A-Z]")
_BY_COLUMN = ("groupby", "sort_values", "set_index", "pivot", "pivot_table")
_COPYING = """sort_values sort_index dropna set_index reset_index drop_duplicates fillna rename drop
astype replace query""".split()
_PANDAS = ("DataFrame", "Series")
_IN_ORDER = [
    list(names)[first:]
    for names, first in (
        (calendar.month_name, 1),
        (calendar.month_abbr, 1),
        (calendar.day_name, 0),
        (calendar.day_abbr, 0),
    )
]


def _mentions(program: Program) -> Iterator[tuple[ast.expr, Table, ast.expr | None]]:
    """What names columns, with their table and the expression for it."""
    for node in program.nodes(ast.Subscript):
        table, groups = program.thing(node.value), program.data(node.value)
        if isinstance(table, Table):
            yield node.slice, table, node.value
        elif groups.form == "groups" and groups.table and groups.index:
            whole = {**groups.table.columns, groups.index.column: groups.index}
            yield node.slice, Table(whole, groups.table.closed), None
    for call in program.calls:
        if call.draws and call.table and not call.name.startswith("plt."):
            holder = call.argument("data") or call.table_node
            if call.name == "df.plot" and len(call.node.args) == 1 and call.literal("x") in KINDS:
                continue
            names = [n for n in _NAMING_COLUMNS if n != "style" or call.name.startswith("sns.")]
            yield from ((node, call.table, holder) for node in map(call.argument, names) if node)
        elif isinstance(call.owner, Table) and call.method in _BY_COLUMN and not call.has("axis"):
            given = [*call.node.args[:1], *map(call.argument, ("by", "index", "columns", "values"))]
            whole = {
                **call.owner.columns,
                **({call.owner.index.column: call.owner.index} if call.owner.index else {}),
            }
            yield from (
                (node, Table(whole, call.owner.closed and "" not in whole), None)
                for node in given
                if node
            )


def columns_meant(name: str, columns: list[str]) -> list[str]:
    """Those that it misspells or shortens."""
    same = [column for column in columns if column.strip().lower() == name.strip().lower()]
    return same or nearest_own(name, columns) or [one for one in columns if _has_word(one, name)]


def _has_word(whole: str, part: str) -> bool:
    """From the start of a word, since `male` is not short for `female`."""
    starts = (found.start() for found in _WORD_START.finditer(whole))
    return len(part) > 2 and any(whole[at:].lower().startswith(part.lower()) for at in starts)


@rule("raises")
def unknown_column(program: Program) -> Iterator[Mistake]:
    """A column that is not in the table."""
    for names, table, holder in _mentions(program):
        for node in names.elts if isinstance(names, ast.List) else [names]:
            name = program.literal(node)
            if not isinstance(name, str) or name in table.columns:
                continue
            parent = program.source.parent(names)
            if table.index and table.index.column == name and holder:
                call = program.call_of(
                    program.source.parent(parent) if isinstance(parent, ast.keyword) else parent
                )
                if isinstance(parent, ast.Subscript):
                    edit = Edit("Use the index").replace(parent, holder, ".index")
                elif call and call.name == "df.plot":
                    edit = Edit("Make it a column again").append(holder, ".reset_index()")
                else:
                    continue
                yield Mistake(node, f"{name!r} is the table's index, not a column.", edit)
            elif table.closed and table.columns:
                source, meant = program.origin(node), columns_meant(name, list(table.columns))
                # `price_per_kg` may be `price`, or a column that was never made from it.
                offered = meant or [one for one in table.columns if _has_word(name, one)]
                edits = (Edit(f"Use {c!r}").replace(source, repr(c)) for c in offered[:3])
                yield Mistake(
                    node,
                    f"The table has no {name!r}, only {one_of(list(table.columns)[:10])}.",
                    *edits,
                    certainty="evident" if meant else "choice",
                )
    for use in program.nodes(ast.Attribute):
        owner = program.thing(use.value)
        if (
            isinstance(owner, Table)
            and owner.closed
            and use.attr not in (*owner.columns, *members("DataFrame"))
        ):
            for column in nearest_own(use.attr, owner.columns)[:1]:
                edit = Edit(f"Use {column!r}").replace(use, use.value, f"[{column!r}]")
                yield Mistake(use, f"The table has no column `{use.attr}`.", edit)


@rule("raises")
def column_brackets(program: Program) -> Iterator[Mistake]:
    """Several columns are picked without a list, or a column is given where its name is taken."""
    for node in program.nodes(ast.Subscript):
        table = program.thing(node.value)
        table = table if isinstance(table, Table) else program.data(node.value).table
        names = program.literal(node.slice)
        is_flat = (
            table
            and program.data(node.value).form in ("", "groups")
            and isinstance(node.slice, ast.Tuple)
        )
        if (
            table
            and is_flat
            and isinstance(names, tuple)
            and all(isinstance(name, str) and name in table.columns for name in names)
        ):
            edit = Edit("Put them in a list").replace(
                node.slice, "[", *listed(getattr(node.slice, "elts", [])), "]"
            )
            yield Mistake(node.slice, "Several columns are picked with a list.", edit)
    for call in program.named("df.plot"):
        for name in ("x", "y") if call.table else ():
            given, data = call.argument(name), program.data(call.argument(name))
            if given and data.form == "series" and data.column:
                edit = Edit("Give its name").replace(given, repr(data.column))
                yield Mistake(given, f"`{name}` takes the name of a column.", edit)
            elif name == "x" and data.form == "index" and name in call.named:
                yield Mistake(
                    call.named[name],
                    "pandas draws against the index unasked.",
                    Edit("Remove it").drop(call, call.named[name]),
                )


@rule("raises")
def pandas_plot_needs_columns(program: Program) -> Iterator[Mistake]:
    """A pie or scatter of a table is not told which columns to draw."""
    for call in program.named("df.plot"):
        needed = {"pie": "y", "scatter": "xy", "hexbin": "xy"}.get(call.kind, "")
        missing = [name for name in needed if not call.has(name)]
        if not (missing and call.table) or call.starred or call.has("subplots"):
            continue
        taken = [call.literal(name) for name in needed]
        numeric = [
            n
            for n, column in call.table.columns.items()
            if column.holds == "number" and n not in taken
        ]
        edit = Edit("Name the columns")
        for name, column in zip(missing, numeric, strict=False):
            edit.set(call, name, repr(column))
        fits = call.table.closed and len(numeric) == len(missing)
        yield Mistake(
            call.node, f"A {call.kind} needs `{'` and `'.join(missing)}`.", edit if fits else None
        )


@rule("misdraws", "mend-no-effect", "sort-line", "mend-dates", "mend-text-numbers")
def result_discarded(program: Program) -> Iterator[Mistake]:
    """pandas returns a changed copy that is thrown away, or `inplace=True` returns None."""
    is_notebook = program.source.has_cells
    for call in program.calls:
        changed = (
            call.receiver if class_of(call.owner) in _PANDAS and call.method in _COPYING else None
        )
        if call.name in ("pandas.to_datetime", "pandas.to_numeric") and call.node.args:
            changed = call.node.args[0] if isinstance(call.node.args[0], ast.Subscript) else None
        if not isinstance(changed, ast.Name | ast.Subscript):
            continue
        statement = call.statement
        if (
            call.literal("inplace") is True
            and isinstance(statement, ast.Assign)
            and statement.value is call.node
        ):
            edit = Edit("Take the copy").drop(call, call.named["inplace"])
            yield Mistake(
                call.named["inplace"],
                "With `inplace=True` the result is None.",
                edit,
                effect="raises",
            )
        elif (
            call.alone
            and not call.has("inplace", "**")
            and not (is_notebook and _ends_cell(program, statement))
        ):
            name = changed.id if isinstance(changed, ast.Name) else getattr(changed.value, "id", "")
            plotted = any(
                other.draws for other in call.later(program.plotting) if other.unit is call.unit
            )
            if plotted and any(
                use.lineno > (statement.end_lineno or 0) for use in program.uses(name)
            ):
                edit = Edit("Keep the result").replace(statement, changed, " = ", call.node)
                yield Mistake(
                    call.node,
                    f"`{call.method}` only copies {shown(program, changed)}.",
                    edit,
                )


def _ends_cell(program: Program, statement: ast.stmt) -> bool:
    source, end = program.source, program.source.span(statement).end
    later = [
        source.span(other).start for other in source.tree.body if source.span(other).start > end
    ]
    gap = (end, later[0] if later else len(source.text))
    return (
        any(gap[0] < cell <= gap[1] for cell in source.cells)
        or "%%" in source.text[gap[0] : gap[1]]
    )


@rule("raises")
def text_in_numbers(program: Program) -> Iterator[Mistake]:
    """A mean, a correlation or a plot is made of text."""
    for call in program.named("df.plot"):
        if (
            (names := call.table_node)
            and program.data(names).holds == "text"
            and call.kind in ("bar", "barh", "pie")
        ):
            yield Mistake(
                names,
                f"{shown(program, names)} holds text.",
                Edit("Count it").append(names, ".value_counts()"),
            )
    for call in program.calls:
        table = call.owner if isinstance(call.owner, Table) else getattr(call.owner, "table", None)
        if program.data(call.receiver).column or not isinstance(table, Table):
            table = None
        if call.name == "sns.heatmap":
            table = call.table
        elif call.method not in ("corr", "cov", "mean", "median", "std") or call.has(
            "numeric_only", "**"
        ):
            continue
        texts = (
            [name for name, column in table.columns.items() if column.holds in TEXTS]
            if table
            else []
        )
        if not (table and texts):
            continue
        why = f"The column {texts[0]!r} holds text."
        if node := call.argument("data") if call.name == "sns.heatmap" else None:
            yield Mistake(node, why, _as_matrix(node, table, texts))
        elif program.has("pandas", (2, 0)):
            yield Mistake(
                call.node, why, Edit("Take the numbers only").set(call, "numeric_only", "True")
            )


def _as_matrix(node: ast.expr, table: Table, texts: list[str]) -> Edit | None:
    names = list(table.columns)
    keys = table.columns[texts[0]].texts
    if len(texts) == 1 and len(set(keys)) == len(keys):
        return Edit("Name the rows by it").append(node, f".set_index({texts[0]!r})")
    if len(names) == 3 and table.closed and table.columns[names[2]].holds == "number":
        return Edit("Pivot it").append(
            node, ".pivot_table(index={!r}, columns={!r}, values={!r})".format(*names)
        )
    return None


@rule("misdraws", "mend-tick-labels")
def names_out_of_step(program: Program) -> Iterator[Mistake]:
    """The values are sorted or counted in one order, and their names are in another."""
    for call in program.named("plt.bar", "plt.barh", "plt.pie", "plt.plot"):
        names = {"plt.pie": ("labels", "x"), "plt.barh": ("y", "width")}.get(
            call.name, ("x", along(call, "y"))
        )
        labels, values = map(call.argument, names)
        if not (labels and values):
            continue
        counted = (
            values.value
            if isinstance(values, ast.Attribute) and values.attr == "values"
            else values
        )
        first, second = (program.call_of(program.origin(node)) for node in (labels, counted))
        index = program.data(counted).index
        reorders = second and (
            second.method in ("value_counts", "sort_values")
            or getattr(second.owner, "form", "") == "groups"
        )
        if (
            first
            and first.method == "unique"
            and reorders
            and index
            and index.column == program.data(first.receiver).column
            and second
            and not second.has("sort")
        ):
            edit = Edit("Take the names from the values").replace(labels, counted, ".index")
            yield Mistake(
                labels, "`unique` lists the names in another order than the values are in.", edit
            )
        elif (
            second
            and second.method in ("sorted", "sort", "sort_values")
            and call.name != "plt.plot"
            and program.data(labels).holds == "text"
        ):
            original = (
                second.receiver
                if second.method == "sort_values"
                else next(iter(second.node.args), None)
            )
            plain = isinstance(program.origin(labels), ast.List | ast.Tuple) or (
                second.method == "sort_values"
                and class_of(second.owner) == "Series"
                and program.data(labels).form == "series"
                and isinstance(labels, ast.Subscript)
            )
            if (
                original
                and plain
                and not second.has("key")
                and program.data(original).length == program.data(labels).length
            ):
                order: list[Part] = [
                    "[name for _, name in sorted(zip(",
                    original,
                    ", ",
                    labels,
                    ")",
                    *listed(["", *second.node.keywords]),
                    ")]",
                ]
                order = (
                    [labels, ".loc[", counted, ".index]"]
                    if second.method == "sort_values"
                    else order
                )
                yield Mistake(
                    labels,
                    "The values are sorted, but their names are not.",
                    Edit("Sort the names with them").replace(labels, *order),
                )


@rule("misdraws", "mend-dates", "mend-tick-labels", "mend-text-numbers")
def alphabetical_months(program: Program) -> Iterator[Mistake]:
    """Grouping by the names of months or weekdays sorts them by the alphabet."""
    if any(
        word in program.source.text
        for word in ("reindex", "Categorical", "order=", ".loc[", "sort_values", "key=")
    ):
        return
    for call in program.calls:
        index = getattr(call.result, "index", None)
        if (
            call.method != "groupby"
            or not index
            or call.has("sort")
            or not call.later(program.plotting)
        ):
            continue
        seen = list(dict.fromkeys(index.spelling)) if isinstance(index.spelling, list) else []
        for names in _IN_ORDER:
            if (
                len(seen) > 2
                and set(seen) <= set(names)
                and (wanted := sorted(seen, key=names.index)) != sorted(seen)
            ):
                title = "Keep them in the calendar's order"
                edit: Edit | None = Edit(title).set(call, "sort", "False")
                reduction = _reduction(program, call)
                if seen != wanted:
                    edit = (
                        Edit(title).append(reduction, f".reindex({wanted!r}).dropna()")
                        if reduction
                        else None
                    )
                yield Mistake(call.node, "`groupby` sorts these names by the alphabet.", edit)


def _reduction(program: Program, grouping: Call) -> ast.AST | None:
    node = program.source.parent(grouping.node)
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = program.source.parent(node)
    return node if isinstance(node, ast.Call) else None


@rule("raises")
def and_between_masks(program: Program) -> Iterator[Mistake]:
    """Conditions on arrays are joined with `and` or `or`, where `&` or `|` is needed."""
    why = "Conditions on whole arrays are joined with `&` and `|`, each in brackets."
    for node in program.nodes(ast.BoolOp):
        if all(program.data(value).form == "mask" for value in node.values):
            sign = " & " if isinstance(node.op, ast.And) else " | "
            parts = [part for value in node.values for part in (sign, "(", value, ")")][1:]
            yield Mistake(node, why, Edit(f"Use `{sign.strip()}`").replace(node, *parts))
    signs = {ast.Lt: " < ", ast.LtE: " <= ", ast.Gt: " > ", ast.GtE: " >= "}
    for chain in program.nodes(ast.Compare):
        if (
            len(chain.ops) == 2
            and program.data(chain.comparators[0]).form in ("array", "series")
            and all(type(op) in signs for op in chain.ops)
        ):
            (middle, last), (one, two) = chain.comparators, (signs[type(op)] for op in chain.ops)
            edit = Edit("Use `&`").replace(
                chain, "(", chain.left, one, middle, ") & (", middle, two, last, ")"
            )
            yield Mistake(chain, why, edit)
