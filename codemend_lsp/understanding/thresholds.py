"""Conditions on the data, from the words that the model marked as one."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from codemend_lsp.understanding.lexicon import find, name_parts, spellings, words
from codemend_lsp.understanding.numbers import number_in, numbers_in
from codemend_lsp.understanding.wish import Wish

_COMPARISONS = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}


@dataclass(frozen=True, slots=True)
class Threshold:
    """`test` compares with `level`, or is "top" or "bottom" with a count as its level."""

    test: str
    level: str  # a number or a variable as source text, "mean" or "median"
    upto: str = ""  # the other end, for "between"
    axis: Literal["x", "y"] = "y"

    def among(self, amounts: Sequence[float]) -> tuple[float, ...]:
        level, upto = number_in(self.level), number_in(self.upto)
        if level is None:
            return ()
        if self.test in _COMPARISONS:
            return tuple(one for one in amounts if _COMPARISONS[self.test](one, level))
        if upto is not None:
            return tuple(one for one in amounts if level <= one <= upto)
        return tuple(sorted(amounts, reverse=self.test == "top")[: int(level)])


def read_threshold(said: str) -> Threshold | None:
    wish = Wish(said)
    numbers = [number.source for number in numbers_in(wish)]
    tests = [test for test, _ in find(spellings("thresholds"), wish.plain)]
    parts = name_parts(said)
    axis: Literal["x", "y"] = "x" if "x" in parts else "y"
    levels = numbers or [part for part in parts if part in ("mean", "median")]
    if re.search(r"\d\+", said) and numbers:
        return Threshold(">=", numbers[0])
    if "between" in parts and len(numbers) == 2:
        return Threshold("between", numbers[0], numbers[1], axis)
    if {"negative", "positive"}.intersection(parts) and not numbers:
        return Threshold("<" if "negative" in parts else ">", "0")
    if comparing := [test for test in tests if test[0] in "<>"]:
        return Threshold(comparing[0], levels[0], axis=axis) if levels else None
    is_nth = any(part in words()["ordinals"] for part in parts)
    count = numbers[0] if numbers else "1"
    if not tests or is_nth or not count.isdigit() or count == "0":
        return None
    return Threshold("bottom" if "bottom" in tests else "top", count)
