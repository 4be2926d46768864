"""Data of the wrong type: numbers and dates as text, and lists where arrays are needed."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

import numpy as np

from codemend_lsp.checks.editing import Edit, Part
from codemend_lsp.checks.reading.data import DATE, GAPS, Data, Table
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.ticks import tickers
from codemend_lsp.checks.wording import along, axes_of, shown
from codemend_lsp.facts.tables import DateText, NumberText

_READABLE = 12  # dates as text that still fit along an axis
_OF_VALUES = ("sns.barplot", "sns.boxplot", "sns.violinplot", "sns.histplot", "sns.kdeplot")


def _drawn(program: Program) -> Iterator[tuple[Call, ast.expr, Data, bool]]:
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


def _convert(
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


def _samples(data: Data) -> list[str]:
    item = data.item.value if isinstance(data.item, Data) and data.item.known else None
    return data.texts or (
        data.spelling if isinstance(data.spelling, list) else [str(item)] * bool(item)
    )


def _number_text(data: Data) -> NumberText:
    if isinstance(data.spelling, NumberText):
        return data.spelling
    texts = [text.strip() for text in _samples(data)]
    filled = [text for text in texts if text.lower() not in GAPS]
    commas = [text for text in filled if "," in text]
    decimal = "," if any(not re.search(r",\d{3}\b", text) for text in commas) else "."
    junk = "".join(sorted({c for text in filled for c in text if c in "$€£%," and c != decimal}))
    return NumberText(junk, decimal, len(filled) < len(texts))


def _is_even(numbers: Sequence[float]) -> bool:
    steps = np.diff(numbers)
    return not len(steps) or (steps.min() > 0 and steps.max() <= 1.15 * steps.min())


@rule("misdraws", "mend-text-numbers", "mend-empty-plot")
def numbers_as_text(program: Program) -> Iterator[Mistake]:
    """Numbers are held as text, so they are drawn as names, in order of appearance."""
    for call, node, data, is_value in _drawn(program):
        unread = (
            data.holds == "text"
            and not _samples(data)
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
            and (not plain or _is_even([float(text) for text in data.texts]))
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
            edit = _convert(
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


def _date_options(data: Data) -> tuple[str, bool]:
    """What `to_datetime` needs to be told, and whether that is certain."""
    if isinstance(data.spelling, DateText):
        return f", format={data.spelling.format!r}" * bool(
            data.spelling.format
        ), not data.spelling.ambiguous
    dates = [found for text in _samples(data) if (found := DATE.fullmatch(text)) and found["a"]]
    day_first = any(int(date["a"]) > 12 for date in dates)
    return ", dayfirst=True" * day_first, day_first or not dates or any(
        int(date["b"]) > 12 for date in dates
    )


@rule("misdraws", "mend-dates", "mend-text-numbers", "sort-line", "date-format", "mend-tick-labels")
def dates_as_text(program: Program) -> Iterator[Mistake]:
    """Dates are held as text, so each gets a tick and the gaps between them are lost."""
    dated = {
        call.panel for call, _, _ in tickers(program, r"\w*(?:Date|Year|Month|Day|day|Hour)\w+")
    }
    indexed = [
        (call, call.table_node, index, False)
        for call in program.named("df.plot")
        if call.table_node
        and call.kind in ("line", "area")
        and not call.has("x")
        and (index := getattr(call.owner, "index", None))
    ]
    for call, node, data, is_value in (*_drawn(program), *indexed):
        if data.holds != "date text" or is_value or data.single:
            continue
        try:
            days = np.array(data.texts, "datetime64[s]").astype(float).tolist()
        except ValueError:
            days = []
        harmless = 0 < len(days) <= _READABLE and _is_even(days) and call.panel not in dated
        harmless |= not days and (data.length or _READABLE + 1) <= 3
        options, sure = _date_options(data)
        edit = _convert(program, call, node, "Convert to dates", "pd.to_datetime(", f"{options})")
        if node is call.table_node:
            edit = Edit("Convert the index to dates").append(
                node, ".set_axis(pd.to_datetime(", node, f".index{options}))"
            )
        elif days and data.form != "series" and "pandas" not in program.source.text:
            edit = Edit("Convert to dates").replace(
                node, "np.array(", node, ", dtype='datetime64')"
            )
        why = f"{shown(program, node)} holds dates as text, which are drawn as names."
        yield Mistake(
            node, why, edit, certainty="doubtful" if harmless else "evident" if sure else "choice"
        )


@rule("misdraws", "mend-dates")
def numbers_as_dates(program: Program) -> Iterator[Mistake]:
    """Years or seconds are converted to dates as nanoseconds, so they all fall in 1970."""
    for call in program.named("pandas.to_datetime"):
        data = program.data(next(iter(call.node.args), None))
        numbers = (data.among or data).numbers if data.holds == "number" else None
        if numbers is None or call.has("unit", "format", "origin", "**") or len(call.node.args) > 1:
            continue
        kinds = [
            (1500, 2200, "format", "%Y"),
            (15e6, 22e6, "format", "%Y%m%d"),
            (1e8, 5e9, "unit", "s"),
            (1e11, 5e12, "unit", "ms"),
        ]
        for low, high, name, value in kinds:
            if low <= numbers.min() <= numbers.max() <= high:
                edit, node = Edit(f"Add `{name}={value!r}`"), call.node.args[0]
                head, tail = (
                    ("list(map(str, ", "))")
                    if data.form in ("list", "tuple", "range")
                    else ("", ".astype(str)")
                )
                edit = edit.replace(node, head, node, tail) if name == "format" else edit
                edit.set(call, name, repr(value))
                yield Mistake(call.node, "Plain numbers are taken as nanoseconds since 1970.", edit)
    for call, node, data, is_value in _drawn(program):
        numbers = (data.among or data).numbers if data.holds == "number" and not is_value else None
        if numbers is not None and 1e9 < numbers.min() <= numbers.max() < 2.2e9:
            fix = _convert(
                program, call, node, "Convert to dates", "pd.to_datetime(", ", unit='s')"
            )
            dated = any(user.panel is call.panel for user, _, _ in tickers(program, r"\w*Date\w+"))
            yield Mistake(
                node,
                f"{shown(program, node)} looks like seconds since 1970.",
                fix,
                certainty="evident" if dated else "doubtful",
            )


@rule("misdraws", "mend-dates", "date-format", "mend-tick-labels")
def date_ticks_unfit(program: Program) -> Iterator[Mistake]:
    """A date formatter is set on an axis that counts something else, so it shows 1970."""
    for call, made, axis in tickers(program, "DateFormatter"):
        data = [other for other in call.panel.drawn if other.role == "draw"] if call.panel else []
        if not data or axis != "x" or not (call.alone and made.node.args):
            continue
        first, axes = data[0], axes_of(call)
        axes = getattr(call.receiver, "value", axes)
        x = first.data("x") if first.has("x") else getattr(first.owner, "index", None) or Data("")
        why = "This axis counts {}, which the formatter takes for days since 1970."
        if first.name == "df.plot" and first.kind == "bar" and (holder := first.table_node):
            name, style = first.literal("x"), made.node.args[0]
            edit = Edit("Write the dates as names").remove(call.statement)
            if isinstance(name, str):
                edit.append(
                    holder,
                    f".assign(**{{{name!r}: pd.to_datetime(",
                    holder,
                    f"[{name!r}]).dt.strftime(",
                    style,
                    ")})",
                )
            else:
                edit.append(
                    holder, ".set_axis(pd.to_datetime(", holder, ".index).strftime(", style, "))"
                )
            yield Mistake(call.node, why.format("the bars"), edit)
        elif first.name in ("sns.barplot", "sns.boxplot") and not first.has("native_scale"):
            dates: list[Part] = [
                "pd.to_datetime([label.get_text() for label in ",
                axes,
                ".get_xticklabels()])",
            ]
            edit = Edit("Format the labels themselves")
            edit.replace(
                call.node,
                axes,
                ".set_xticks(",
                axes,
                ".get_xticks(), ",
                *dates,
                ".strftime(",
                made.node.args[0],
                "))",
            )
            yield Mistake(call.node, why.format("the bars"), edit)
        elif (
            first.name == "df.plot"
            and first.kind == "line"
            and x.holds != "date text"
            and "x_compat" not in program.source.text
        ):
            edit = Edit("Use matplotlib's dates").set(first, "x_compat", "True")
            daily = not re.search(r"freq=.(?!D)|resample\(.(?!D)", program.source.text)
            yield Mistake(
                call.node,
                why.format("pandas' own periods"),
                edit,
                certainty="doubtful" if daily else "evident",
            )
        elif x.numbers is not None and 1500 < x.numbers.min() <= x.numbers.max() < 2200:
            edit = Edit("Write the years as they are").replace(call.node.args[0], "'{x:.0f}'")
            yield Mistake(call.node, why.format("years"), edit)


@rule("misdraws", "mend-dates", "date-format")
def minutes_for_months(program: Program) -> Iterator[Mistake]:
    """A date format has `%M`, minutes, where `%m`, the month, is meant, or the reverse."""
    for call in program.calls:
        node = call.argument("format") if call.method == "to_datetime" else None
        if call.method in ("DateFormatter", "strftime", "strptime") and call.node.args:
            node = call.node.args[-1] if call.method == "strptime" else call.node.args[0]
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            continue
        text = re.sub(r"(%[HI]:)%m", r"\1%M", node.value)
        if not re.search("%[HISmbB]", text) and re.search("%[Yyd]", text):
            text = text.replace("%M", "%m")
        if text != node.value:
            yield Mistake(
                node,
                "`%m` is the month, and `%M` the minute.",
                Edit(f"Write {text!r}").replace(node, repr(text)),
            )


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


@rule("raises", "mend-empty-plot")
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
