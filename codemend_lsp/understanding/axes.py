"""Whether a wish is about the x or the y axis, where it says so only by what the axis shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.facts.figures import Figure
from codemend_lsp.facts.series import is_a, role_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.lexicon import name_parts, spellings
from codemend_lsp.understanding.names import best_named
from codemend_lsp.understanding.wish import Wish

Axis = Literal["x", "y"]
AXES: tuple[Axis, Axis] = ("x", "y")
_SAYS_AXIS = frozenset(["x", "y", "horizontal", "vertical", "xaxis", "yaxis", "both", "axes"])
_SIDE = re.compile(r"\b(left|right)([ -]hand)? axis")
_LINE_NAMES = re.compile(r"\b(row|column) (?:names|labels|headers|headings|ticks)")
_MOST_CALLS = 40


def axis_named(figure: Figure, wish: Wish) -> Axis | None:
    """ "Show strain as a percentage" means the axis that is labelled or plotted with strain."""
    said = name_parts(wish.without([Tag.TEXT]))
    lines = set(_LINE_NAMES.findall(wish.without([Tag.TEXT])))
    if len(lines) == 1 and not set(AXES).intersection(said) and shows_matrix(figure):
        return "y" if "row" in lines else "x"
    if _SAYS_AXIS.intersection(said):
        return None
    if _SIDE.search(wish.plain):
        return "y"
    common = (spellings("nouns"), spellings("plotting"), spellings("sides"))
    rare = [word for word in said if len(word) > 1 and word.isalpha()]
    rare = [word for word in rare if not any(word.removesuffix("s") in words for words in common)]
    found = best_named(rare, {axis: list(_names(figure, axis)) for axis in AXES}) if rare else []
    return found[0] if len(found) == 1 else None


def shows_matrix(figure: Figure) -> bool:
    return any(is_a(call, "images") for call in figure.calls)


def _names(figure: Figure, axis: Axis) -> Iterator[tuple[str, float]]:
    for call in figure.calls[:_MOST_CALLS]:
        if label := call.argument(f"{axis}label"):
            yield label.value.text, 1.0
        habit = function_habit(call.function, call.kind)
        data = call.argument(habit.xs if axis == "x" else habit.ys)
        if data and role_of(call) == "draw" and not habit.values and call.kind != "barh":
            yield data.value.text[:60], 0.7
