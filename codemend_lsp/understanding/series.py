"""Which series some words point at: a call, one pass of a loop, or one category."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Block, Call, Figure
from codemend_lsp.facts.present import present
from codemend_lsp.understanding.colours import looks_like, read_colours
from codemend_lsp.understanding.names import best_named, likeness
from codemend_lsp.understanding.values import stated
from codemend_lsp.understanding.wish import Wish

_ONE_FIELD = re.compile(r"""f(['"])([^{}]*)\{(\w+)(?::[^{}]*)?\}([^{}]*)\1""")
_NOT_DATA = ("fmt", "color", "linestyle", "marker", "ax", "cmap", "kind")
_LINE_STYLES = {"solid": "-", "dashed": "--", "dotted": ":", "dashdot": "-."}


@dataclass(frozen=True, slots=True)
class Pass:
    """One turn of a loop."""

    loop: Block
    condition: str
    index: int | None = None


def role_of(call: Call) -> str:
    function = catalog().function(call.function, call.kind)
    return function.role if function else "query"


def drawn(figure: Figure) -> list[Call]:
    return [call for call in figure.calls if role_of(call) in ("draw", "mark")]


def series_by_name(figure: Figure, said: Sequence[str]) -> list[Call]:
    return best_named(said, {call: list(_names(call)) for call in drawn(figure)})


def _names(call: Call) -> Iterator[tuple[str, float]]:
    if call.result:
        yield call.result, 0.8
    for argument in call.arguments:
        text = argument.value.literal
        if argument.name in ("label", "text", "s") and isinstance(text, str):
            yield text, 1.0
        elif isinstance(text, list) and call.function.startswith("df."):
            continue  # each of these columns is an item of the call
        elif argument.name not in _NOT_DATA and (not argument.keyword or argument.name == "y"):
            yield argument.value.text[:80], 0.7
    if call.function.startswith("df."):
        yield call.receiver[:80], 0.6


def series_by_look(figure: Figure, text: str) -> list[Call]:
    """ "The red one", "the dashed line"."""
    wish, calls = Wish(text), drawn(figure)
    if colour := next(read_colours(wish), None):
        name = ast.literal_eval(colour.source)
        return [call for call in calls if looks_like(colour_of(figure, call), name)]
    if styles := stated("linestyle", wish):
        return [call for call in calls if repr(_line_style(figure, call)) == styles[0].source]
    return []


def _line_style(figure: Figure, call: Call) -> Any:
    style = present(figure, call, ["linestyle"])
    if style is None:
        return "-" if catalog().in_family("lines", call.function, call.kind) else None
    return _LINE_STYLES.get(str(style.literal), style.literal)


def colour_of(figure: Figure, call: Call) -> Any:
    """Its own colour, or the one that its turn in the colour cycle gives it."""
    if own := present(figure, call, ["color"]):
        return own.literal
    return f"C{_turns(figure).get(call, 0) % 10}" if role_of(call) == "draw" else "C0"


@lru_cache(maxsize=1)
def _turns(figure: Figure) -> dict[Call, int]:
    turns, taken = {}, Counter[object]()
    for call in figure.calls:
        turns[call] = taken[call.function, call.panel]
        taken[call.function, call.panel] += not present(figure, call, ["color"])
    return turns


def loops_of(calls: Sequence[Call]) -> list[Block]:
    blocks = (block for call in calls for block in call.statement.blocks)
    return list(dict.fromkeys(block for block in blocks if block.kind == "for"))


def loop_label(call: Call) -> str | None:
    """The loop variable that labels each of the series which a call draws."""
    label = call.argument("label")
    name = label.value.text if label else ""
    return name if any(name in loop.variables for loop in loops_of([call])) else None


def pass_by_name(figure: Figure, said: Sequence[str], text: str) -> Pass | None:
    passes = {
        Pass(loop, f"{variable} == {value!r}", index): [(str(value), 1.0)]
        for loop in loops_of(figure.calls)
        for variable, values in loop.variables.items()
        for index, value in enumerate(values)
        if isinstance(value, str | int | float)
    }
    return next(iter(best_named(said, passes)), None) or pass_by_label(figure, text)


def pass_by_label(figure: Figure, text: str) -> Pass | None:
    """`f"Sensor {name}"` and the words "Sensor C" give `name == "C"`."""
    for call in figure.calls:
        for loop in loops_of([call]):
            for argument in call.arguments:
                field = _ONE_FIELD.fullmatch(argument.value.text)
                if not (field and field[3] in loop.variables and (field[2] + field[4]).strip()):
                    continue
                before, after = (re.escape(field[at]).replace(r"\ ", " ?") for at in (2, 4))
                if hit := re.search(rf"(?i:\b{before})([A-Z]\w*|\d[\d.]*)(?i:{after})(?!\w)", text):
                    number = re.fullmatch(r"(0|[1-9]\d*)(\.\d+)?", hit[1])
                    return Pass(loop, f"{field[3]} == {hit[1] if number else repr(hit[1])}")
    return None


def pass_by_order(call: Call, ordinal: int) -> Pass | None:
    for loop in reversed(loops_of([call])):
        for variable, values in loop.variables.items():
            for value in values[ordinal:][:1]:
                if isinstance(value, str | int | float):
                    return Pass(loop, f"{variable} == {value!r}", ordinal)
    return None


def item_by_name(strings: Sequence[str], said: Sequence[str]) -> str | None:
    """The script's spelling of a category, if the words hold all of it."""
    whole = [text for text in strings if likeness(said, text) % 1 > 0.09]
    return max(whole, key=lambda text: likeness(said, text), default=None)
