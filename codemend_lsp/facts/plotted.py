"""A drawing call's data as expressions, however the library takes it."""

from __future__ import annotations

import re

from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.facts.figures import Call


def table_of(call: Call) -> str | None:
    if call.function.startswith("df."):
        return re.sub(r"\.plot$", "", call.receiver)
    table = call.argument("data")
    return table.value.text if table else None


def _argument(call: Call, name: str) -> str | None:
    argument = call.argument(name) if name else None
    if argument is None or argument.stars:
        return None
    table = table_of(call)
    is_column = table and (
        isinstance(argument.value.literal, str) or call.function.startswith("df.")
    )
    return f"{table}[{argument.value.text}]" if is_column else argument.value.text


def is_sideways(call: Call) -> bool:
    turned = call.argument("orientation") or call.argument("orient")
    if turned and turned.value.literal in ("horizontal", "h", "y"):
        return True
    only_y = call.function.startswith("sns.") and call.argument("y") and not call.argument("x")
    return bool(only_y) or function_habit(call.function, call.kind).sideways


def plotted(call: Call, role: str) -> str | None:
    """`role` is xs, ys, categories or values."""
    habit = function_habit(call.function, call.kind)
    xs, ys = _argument(call, habit.xs), _argument(call, habit.ys)
    if call.function.startswith("df.") and (table := table_of(call)):
        xs, ys = xs or f"{table}.index", ys or _argument(call, "column") or table
        xs, ys = (ys, xs) if habit.sideways else (xs, ys)
    elif call.function.startswith("sns.") and not (xs or ys):
        ys = table_of(call) or _argument(call, "a")
    elif ys and not xs and habit.shorthand:
        xs = f"np.arange(len({ys}))"
    if role in ("xs", "ys"):
        return xs if role == "xs" else ys
    if habit.values:
        return _argument(call, getattr(habit, role))
    categories, values = (ys, xs) if is_sideways(call) else (xs, ys)
    return categories if role == "categories" else values or categories


def name_of(expression: str) -> str | None:
    """What to call some data: its column or variable."""
    found = re.fullmatch(r".*\[['\"]([^'\"]+)['\"]\]|(?:\w+\.)?([^\W\d]\w*)", expression)
    return repr(found[1] or found[2]) if found else None


def series_names(call: Call) -> str | None:
    """Where pandas or seaborn draws several lines in one call."""
    if hue := _argument(call, "hue"):
        return f"{hue}.unique()"
    if not call.function.startswith("df."):
        return None
    x, y = call.argument("x"), call.argument("y")
    return (
        y.value.text if y else f"{table_of(call)}.columns" + (f".drop({x.value.text})" if x else "")
    )
