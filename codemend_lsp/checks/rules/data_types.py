"""Data of the wrong type: numbers as text, and lists where arrays are needed."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

import numpy as np

from codemend_lsp.checks.editing import Edit, Part
from codemend_lsp.checks.reading.data import GAPS, Data, Table
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import along, shown
from codemend_lsp.facts.tables import NumberText

_OF_VALUES = ("sns.barplot", "sns.boxplot", "sns.violinplot", "sns.histplot", "sns.kdeplot")


def drawn_along(program: Program) -> Iterator[tuple[Call, ast.expr, Data, bool]]:
    """What is drawn along a scale, and whether that is the axis of values."""
    for call in program.plotting:
        names = [
            (along(call, "x"), call.name in ("plt.hist", "plt.barh")),
            (along(call, "y"), True),
        ]
        if call.is_a("bars") and call.name.startswith("plt."):
            names = [("height" if call.name == "plt.bar" else "width", True)]
        elif call.name in _OF_VALUES and call.has("x") != call.has("y"):
            names = [("x", True), ("y", True)]
        elif call.name in _OF_VALUES or (call.name == "df.plot" and not along(call, "x")):
            names = [("y", call.data("x").holds != "number" or call.name == "df.plot")]
        elif call.name in ("plt.boxplot", "plt.pie"):
            names = [("x", True)] * (call.name == "plt.boxplot")
        for name, is_value in names if call.role == "draw" else ():
            if node := call.argument(name):
                yield call, node, call.data(name), is_value
        if isinstance(call.owner, Data) and call.table_node:
            yield call, call.table_node, call.owner, True
        elif call.name == "df.plot" and call.table and call.table_node and not call.has("y"):
            others = [c for name, c in call.table.columns.items() if name != call.literal("x")]
            if others and call.table.closed and all(c.holds == "numerals" for c in others):
                yield call, call.table_node, Data("table", stated="numerals"), True


def _column_of(program: Program, call: Call, node: ast.expr) -> tuple[ast.Name, str] | None:
    """The table and the column that an argument is."""
    name = program.literal(node)
    if isinstance(name, str):
        holder = call.argument("data") or call.table_node
    else:
        holder, name = getattr(node, "value", None), program.data(node).column
    is_table = isinstance(holder, ast.Name) and isinstance(program.thing(holder), Table)
    return (holder, name) if isinstance(holder, ast.Name) and is_table and name else None


def converted(
    program: Program, call: Call, node: ast.expr, title: str, head: str, tail: str
) -> Edit | None:
    """Converts a column where its table is made, and anything else where it is drawn."""
    if not (found := _column_of(program, call, node)):
        return (
            None
            if isinstance(program.literal(node), str)
            else Edit(title).replace(node, head, node, tail)
        )
    table, name = found
    column: list[Part] = [table, f"[{name!r}]"]
    made, edit = program.binder(table), Edit(title)
    if isinstance(made, ast.Assign | ast.Expr):
        return edit.after(made, *column, " = ", head, *column, tail)
    return edit.before(call.statement, *column, " = ", head, *column, tail)


def samples_of(data: Data) -> list[str]:
    item = data.item.value if isinstance(data.item, Data) and data.item.known else None
    return data.texts or (
        data.spelling if isinstance(data.spelling, list) else [str(item)] * bool(item)
    )


def _number_text(data: Data) -> NumberText:
    if isinstance(data.spelling, NumberText):
        return data.spelling
    texts = [text.strip() for text in samples_of(data)]
    filled = [text for text in texts if text.lower() not in GAPS]
    commas = [text for text in filled if "," in text]
    decimal = "," if any(not re.search(r",\d{3}\b", text) for text in commas) else "."
    junk = "".join(sorted({c for text in filled for c in text if c in "$€£%," and c != decimal}))
    return NumberText(junk, decimal, len(filled) < len(texts))


def is_even(numbers: Sequence[float]) -> bool:
    steps = np.diff(numbers)
    return not len(steps) or (steps.min() > 0 and steps.max() <= 1.15 * steps.min())


@rule("misdraws", "mend-text-numbers", "mend-empty-plot", "fill-empty-figure")
def numbers_as_text(program: Program) -> Iterator[Mistake]:
    """Numbers are held as text, so they are drawn as names, in order of appearance."""
    for call, node, data, is_value in drawn_along(program):
        unread = (
            data.holds == "text"
            and not samples_of(data)
            and not data.column
            and data.item is not None
        )
        if (
            not (
                data.holds == "numerals"
                or (unread and is_value and call.name in (*CURVES, "plt.bar"))
            )
            or data.single
        ):
            continue
        spelling = _number_text(data)
        plain = not (spelling.junk or spelling.gaps or spelling.decimal != ".")
        if (
            not is_value
            and (not plain or is_even([float(text) for text in data.texts]))
            and (data.texts or not call.name.startswith("plt.") or not plain)
        ):
            continue
        cleaning = "".join(f".replace({junk!r}, '')" for junk in spelling.junk)
        cleaning += ".replace(',', '.')" * (spelling.decimal == ",")
        if data.form == "table":
            names = [
                name for name in getattr(call.table, "columns", ()) if name != call.literal("x")
            ]
            edit: Edit | None = Edit("Convert to numbers").append(
                node, f".astype(dict.fromkeys({names!r}, float))"
            )
        elif data.form == "series":
            mixed = data.known and not all(isinstance(value, str) for value in data.value)
            tail = ".astype(str)" * bool(mixed and cleaning) + cleaning.replace(
                ".replace", ".str.replace"
            )
            edit = converted(
                program,
                call,
                node,
                "Convert to numbers",
                "pd.to_numeric(",
                tail + ", errors='coerce'" * spelling.gaps + ")",
            )
        elif spelling.gaps:
            edit = (
                Edit("Convert to numbers").replace(
                    node, "pd.to_numeric(", node, ", errors='coerce')"
                )
                if not cleaning
                else None
            )
        else:
            edit = Edit("Convert to numbers").replace(
                node, f"[float(value{cleaning}) for value in ", node, "]"
            )
        why = f"{shown(program, node)} holds numbers as text, which are drawn as names."
        refused = call.name.startswith("df.") and call.kind != "scatter" and is_value
        yield Mistake(node, why, edit, effect="raises" if refused else None)


@rule("raises")
def list_arithmetic(program: Program) -> Iterator[Mistake]:
    """Arithmetic is done on a list or a range as if it were an array, or with `^` for a power."""
    for node in program.nodes(ast.BinOp):
        left, right = program.data(node.left), program.data(node.right)
        if (
            isinstance(node.op, ast.BitXor)
            and left.form == "array"
            and program.literal(node.right) in (2, 3, 4)
        ):
            edit = Edit("Use `**`").replace(node, node.left, " ** ", node.right)
            alone = not isinstance(node.left, ast.BinOp)
            yield Mistake(node, "`^` is not a power in Python.", edit if alone else None)
        for side, data, other in ((node.left, left, right), (node.right, right, left)):
            if data.form not in ("list", "range") or data.holds != "number":
                continue
            repeats = (
                isinstance(node.op, ast.Mult)
                and data.form == "list"
                and not isinstance(other.value, float)
            )
            joins = isinstance(node.op, ast.Add) and other.form == data.form == "list"
            if other.form not in ("number", "list", "range") or not isinstance(
                node.op, ast.Add | ast.Sub | ast.Mult | ast.Div | ast.Pow
            ):
                continue
            if not ((repeats and other.form == "number") or joins) or _is_too_long(
                program, node, data
            ):
                edit = Edit("Make it an array").replace(side, "np.array(", side, ")")
                if (counting := program.call_of(side)) and counting.method == "range":
                    edit = Edit("Make it an array").replace(counting.node.func, "np.arange")
                yield Mistake(
                    side,
                    f"{shown(program, side)} is a {data.form}, not an array of numbers.",
                    edit,
                )
                break
    for call in program.calls:
        if (
            call.name.startswith("math.")
            and program.data(next(iter(call.node.args), None)).form
            in ("array", "series", "list", "range")
            and hasattr(np, call.method)
            and call.method != "prod"
        ):
            edit = Edit(f"Use `np.{call.method}`").replace(call.node.func, f"np.{call.method}")
            yield Mistake(call.node.func, f"`math.{call.method}` takes one number.", edit)


def _is_too_long(program: Program, node: ast.BinOp, part: Data) -> bool:
    """Whether a repeated or joined list is drawn against something as long as its part."""
    whole = program.thing(node)
    return (
        any(
            call.role == "draw"
            and whole
            in (
                things := [
                    program.thing(n)
                    for n in (*call.node.args, *(k.value for k in call.node.keywords))
                ]
            )
            and getattr(whole, "length", None) != part.length
            and any(getattr(thing, "length", 0) == part.length for thing in things[:2])
            and call.name
            in (*CURVES, "plt.bar", "plt.barh", "plt.scatter", "plt.fill_between", "plt.errorbar")
            for call in program.plotting
        )
        if whole and part.length
        else False
    )


@rule("raises", "mend-empty-plot", "fill-empty-figure")
def iterator_as_data(program: Program) -> Iterator[Mistake]:
    """A generator, a `map` or a whole dictionary is given as data."""
    for call in program.plotting:
        if call.role != "draw" or not call.name.startswith("plt.") or not call.flat:
            continue
        for node in call.node.args[:2]:
            form = program.data(node).form
            if form == "iterator" or (
                form == "view" and call.name in ("plt.boxplot", "plt.stem", "plt.imshow")
            ):
                edit = Edit("Make it a list").replace(node, "list(", node, ")")
                yield Mistake(
                    node, f"{shown(program, node)} is no sequence, so it cannot be drawn.", edit
                )
            elif (
                form == "dict"
                and len(call.node.args) == 1
                and call.name in (*CURVES, "plt.bar", "plt.barh", "plt.pie")
            ):
                keys: list[Part] = ["list(", node, ".keys())"]
                values: list[Part] = ["list(", node, ".values())"]
                parts = (
                    [*values, *([] if call.has("labels") else [", labels=", *keys])]
                    if call.name == "plt.pie"
                    else [*keys, ", ", *values]
                )
                yield Mistake(
                    node,
                    "A dictionary is drawn as its keys and its values.",
                    Edit("Pass both").replace(node, *parts),
                )
