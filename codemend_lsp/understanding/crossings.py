"""Names in two parts: "val loss" is the call labelled val, in the loop's pass for loss."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from codemend_lsp.facts.figures import Call, Figure
from codemend_lsp.facts.series import loops_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.names import coverage
from codemend_lsp.understanding.series import Series
from codemend_lsp.understanding.wish import Wish

_TWO_WORDS = re.compile(r"\b(?=([a-z]{3,})[ _]([a-z]{3,})\b)")
_SAME = 0.85  # a stem counts: "validation accuracy" is "val acc"
_ELSEWHERE = (Tag.TEXT, Tag.PANEL, Tag.SPARED_PANEL, Tag.SPARED_SERIES)


class Crossing(NamedTuple):
    call: Call
    name: str
    span: Span


def crossings(figure: Figure, wish: Wish, series: Callable[[], Series]) -> list[Crossing]:
    """`series` takes time, and is asked for only if a loop's label is said."""
    looped = (call for call in figure.calls if call.statement.blocks and loops_of([call]))
    labels = [(call, label.value.literal) for call in looped if (label := call.argument("label"))]
    found: list[Crossing] = []
    for said in _TWO_WORDS.finditer(wish.without(_ELSEWHERE) if labels else ""):
        for call in (call for call, label in labels if _is_called(said[1], label)):
            passes = (each for each in series().members if each.block in call.statement.blocks)
            names = dict.fromkeys(each.shown(name) for each in passes for name in each.names)
            span = Span(said.start(1), said.end(2))
            found += [Crossing(call, name, span) for name in names if _is_called(said[2], name)][:1]
    return found


def _is_called(word: str, name: object) -> bool:
    return isinstance(name, str) and len(name_parts(name)) == 1 and coverage([word], name) > _SAME
