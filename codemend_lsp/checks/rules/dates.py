"""Dates that are held as text or as numbers, and formats that misread them."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

import numpy as np

from codemend_lsp.checks.editing import Edit, Part
from codemend_lsp.checks.reading.data import DATE, Data
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.data_types import converted, drawn_along, is_even, samples_of
from codemend_lsp.checks.rules.ticks import tickers
from codemend_lsp.checks.wording import axes_of, shown
from codemend_lsp.facts.tables import DateText
from codemend_lsp.tables.conversion import date_options

_READABLE = 12  # dates as text that still fit along an axis


def _date_options(data: Data) -> tuple[str, bool]:
    """What `to_datetime` needs to be told, and whether that is certain."""
    if isinstance(data.spelling, DateText):
        return date_options(data.spelling), not data.spelling.ambiguous
    dates = [found for text in samples_of(data) if (found := DATE.fullmatch(text)) and found["a"]]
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
    for call, node, data, is_value in (*drawn_along(program), *indexed):
        if data.holds != "date text" or is_value or data.single:
            continue
        try:
            days = np.array(data.texts, "datetime64[s]").astype(float).tolist()
        except ValueError:
            days = []
        harmless = 0 < len(days) <= _READABLE and is_even(days) and call.panel not in dated
        harmless |= not days and (data.length or _READABLE + 1) <= 3
        options, sure = _date_options(data)
        edit = converted(program, call, node, "Convert to dates", "pd.to_datetime(", f"{options})")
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
        if call.has("unit", "format", "origin", "**") or len(call.node.args) != 1:
            continue
        if numbers is None:
            if data.holds == "number":
                edit = Edit("Take them as seconds").set(call, "unit", "'s'")
                why = "Plain numbers are taken as nanoseconds since 1970."
                yield Mistake(call.node, why, edit, certainty="doubtful")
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
    for call, node, data, is_value in drawn_along(program):
        numbers = (data.among or data).numbers if data.holds == "number" and not is_value else None
        if numbers is not None and 1e9 < numbers.min() <= numbers.max() < 2.2e9:
            fix = converted(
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
