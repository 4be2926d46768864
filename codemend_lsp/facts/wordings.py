"""The texts that a figure shows, each with the place where the script spells it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemend_lsp.facts.figures import Argument, Call, Figure, Value
from codemend_lsp.facts.series import role_of

_FIELD = "\0"  # stands for each character of what an f-string computes
_F_STRING = re.compile(r"""(?:f|rf|fr)(["'])((?:(?!\1).)+)\1""")
_BY_PARAMETER = {
    "title": "title",
    **dict.fromkeys(("xlabel", "x_var"), "xlabel"),
    **dict.fromkeys(("ylabel", "y_var"), "ylabel"),
    "zlabel": "zlabel",
    **dict.fromkeys(("labels", "tick_label", "tick_labels", "xticklabels", "yticklabels"), "tick"),
}
_BY_FUNCTION = {
    ("plt.title", "label"): "title",
    ("plt.suptitle", "t"): "suptitle",
    ("plt.gcf.supxlabel", "t"): "xlabel",
    ("plt.gcf.supylabel", "t"): "ylabel",
    ("plt.text", "s"): "note",
    ("plt.figtext", "s"): "note",
    ("plt.annotate", "text"): "note",
    ("plt.colorbar", "label"): "colorbar",
    ("plt.colorbar.set_label", "label"): "colorbar",
    ("plt.bar", "x"): "tick",
    ("plt.barh", "y"): "tick",
    ("plt.stackplot", "labels"): "entry",
    **{(name, "labels"): "entry" for name in ("plt.legend", "plt.figlegend")},
    **{(name, "title"): "heading" for name in ("plt.legend", "plt.figlegend", "sns.move_legend")},
}


class Wording(NamedTuple):
    sort: str  # a value of the tables above; `heading` is the legend's title
    call: Call
    text: str  # empty where it is computed
    value: Value | None = None  # None where a library writes a column's name


def wordings(figure: Figure, source: str) -> list[Wording]:
    """`source` is the script's text."""
    found = [
        Wording(sort, call, text_of(value), value)
        for call in figure.calls
        for argument in call.arguments
        if (sort := _sort(call, argument))
        for value in _spelt(argument.value, sort, source)
    ]
    written = {(one.sort, one.call.panel) for one in found}
    implied = (one for call in figure.calls for one in _column_names(call))
    unwritten = (one for one in implied if (one.sort, one.call.panel) not in written)
    return [
        *(one for one in found if one.text or (one.value and one.value.literal != "")),
        *{(one.sort, one.text): one for one in unwritten}.values(),
    ]


def text_of(value: Value) -> str:
    if isinstance(value.literal, str):
        return value.literal
    found = _F_STRING.fullmatch(value.text)
    return re.sub(r"\{[^{}]*\}|\\.", lambda own: _FIELD * len(own[0]), found[2]) if found else ""


def _sort(call: Call, argument: Argument) -> str:
    name = argument.name
    if sort := _BY_FUNCTION.get((call.function, name)) or _BY_PARAMETER.get(name):
        return sort
    return "entry" if name == "label" and role_of(call) in ("draw", "mark") else ""


def _spelt(value: Value, sort: str, source: str) -> tuple[Value, ...]:
    """A name in a list that other code reads may be a key too, if it is spelt twice."""
    items = (value.origin or value).items
    if not items:
        is_list = sort == "tick" or isinstance(value.literal, list | tuple)
        return () if is_list else (value.origin if value.origin and not value.shared else value,)
    texts = [item for item in items if isinstance(item.literal, str)]
    return tuple(one for one in texts if not value.shared or source.count(one.text) == 1)


def _column_names(call: Call) -> Iterator[Wording]:
    if (hue := call.argument("hue")) and isinstance(hue.value.literal, str):
        yield Wording("heading", call, hue.value.literal)
    is_pandas = call.function == "df.plot"
    if call.function.startswith("sns.") or (is_pandas and call.kind != "barh"):
        for axis in "x" if is_pandas and call.kind != "scatter" else "xy":
            if (column := call.argument(axis)) and isinstance(column.value.literal, str):
                yield Wording(f"{axis}label", call, column.value.literal)
