"""Code that turns numbers and dates held as text into the real thing."""

import re
from collections.abc import Iterable

from codemend_lsp.facts.tables import Cell, Column, DateText

_COERCE = ", errors='coerce'"
_AN_INDEX = re.compile(r"\.index(?:\.get_level_values\(.*\))?$")


def converted(expression: str, column: Column) -> str:
    """`expression` is the column as a Series. The code calls pandas `pd`."""
    text = column.text
    if column.is_period:
        return expression + ".dt" * (not _AN_INDEX.search(expression)) + ".to_timestamp()"
    if text is None:
        return expression
    if isinstance(text, DateText):
        return f"pd.to_datetime({expression}{date_options(text)})"
    if len(text.junk) == 1:
        expression += f".str.replace({text.junk!r}, '')"
    elif text.junk:
        pattern = "[" + re.sub(r"[\\\]^-]", r"\\\g<0>", text.junk) + "]"
        expression += f".str.replace({pattern!r}, '', regex=True)"
    if text.decimal != ".":
        expression += f".str.replace({text.decimal!r}, '.')"
    return f"pd.to_numeric({expression}{_COERCE * text.gaps})"


def date_options(text: DateText) -> str:
    """The further arguments of `pd.to_datetime`."""
    form = text.format or "ISO8601" * text.gaps
    return f", format={form!r}" * bool(form) + _COERCE * text.gaps


def holds_text(column: Column) -> bool:
    return column.kind != "number" and all(isinstance(value, str) for value in column.values)


def as_text(table: str, key: str) -> str:
    """seaborn 0.12 labels bars with a hue's own values, and matplotlib 3.8.0 takes only text."""
    return f"{table}.astype({{{key}: str}})"


def respelling(columns: Iterable[Column]) -> str:
    """The method that gives each of their values one spelling; "" where they have."""
    pairs = {column.name: dict(column.respelt) for column in columns if column.respelt}
    return f".replace({pairs!r})" if pairs else ""


def spellings_of(values: Iterable[Cell], column: Column) -> list[Cell]:
    """With the other ways in which the column spells them."""
    usual: dict[Cell, Cell] = dict(column.respelt)
    meant = dict.fromkeys(usual.get(value, value) for value in values)
    return [*meant, *(value for value in usual if usual[value] in meant)]
