"""Doubt of a wish that names no axis, where the usual one may not be meant."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.axes import shows_matrix
from codemend_lsp.understanding.intent import Intent

_DOUBTED = 0.45
_AN_AXIS = re.compile(r"\b(?:[xy]|horizontal|vertical|bottom|left|top|side)s?\b")
_ROWS_FIRST = re.compile(r"\brows?\b.*\bcolumns?\b")
_TICK_NAMES = ("plt.xticks@labels", "plt.gca.set_xticklabels")


def doubting_axes(intents: Sequence[Intent]) -> list[Intent]:
    return [one.less_sure(_DOUBTED) if _is_loose(one, intents) else one for one in intents]


def _is_loose(intent: Intent, parts: Sequence[Intent]) -> bool:
    """A matrix has names along both sides, and a remark may have said which axis is which."""
    label, figure = intent.label, intent.target.figure
    if label not in ("no-ticks", "axis-labels", *_TICK_NAMES) or not (figure and intent.is_wish):
        return False
    said = intent.wish.without([Tag.TEXT])
    if _AN_AXIS.search(said):
        return False
    if label in _TICK_NAMES:
        return shows_matrix(figure) and intent.values.is_empty and not intent.values.axis(figure)
    told = " ".join(one.wish.plain for one in parts if one is not intent)
    if label == "no-ticks":
        return "its" in said.split() and len({*re.findall(r"\b([xy])[ -]axis", told)}) == 1
    return shows_matrix(figure) and bool(_ROWS_FIRST.search(f"{told} {said}"))
