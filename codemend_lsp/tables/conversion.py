"""Code that turns numbers and dates held as text into the real thing."""

import re

from codemend_lsp.facts.tables import Column, DateText


def converted(expression: str, column: Column) -> str:
    """`expression` is the column as a Series. The code calls pandas `pd`."""
    text = column.text
    if text is None:
        return expression
    if isinstance(text, DateText):
        return f"pd.to_datetime({expression}{f', format={text.format!r}' if text.format else ''})"
    if len(text.junk) == 1:
        expression += f".str.replace({text.junk!r}, '')"
    elif text.junk:
        pattern = "[" + re.sub(r"[\\\]^-]", r"\\\g<0>", text.junk) + "]"
        expression += f".str.replace({pattern!r}, '', regex=True)"
    if text.decimal != ".":
        expression += f".str.replace({text.decimal!r}, '.')"
    coerce = ", errors='coerce'" if text.gaps else ""
    return f"pd.to_numeric({expression}{coerce})"


def holds_text(column: Column) -> bool:
    return column.kind != "number" and all(isinstance(value, str) for value in column.values)


def as_text(table: str, key: str) -> str:
    """seaborn 0.12 labels bars with a hue's own values, and matplotlib 3.8.0 takes only text."""
    return f"{table}.astype({{{key}: str}})"
