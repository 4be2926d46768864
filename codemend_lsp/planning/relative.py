"""Bigger, thinner, darker, twice as wide: a value measured from the present one."""

from __future__ import annotations

import math
import re
from typing import Any

from codemend_lsp.catalog.habits import KeywordHabit, habits
from codemend_lsp.facts.present import Present
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.values import Stated

_SIZE_STEPS = {
    "more": (1.4, 1.4),
    "less": (0.7, 0.7),
    "wider": (1.5, 1),
    "narrower": (0.7, 1),
    "taller": (1, 1.5),
    "shorter": (1, 0.7),
}


def amount_of(value: Any) -> float | None:
    if isinstance(value, str):
        return habits()["font_sizes"].get(value)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def factor_of(amount: Stated, less: bool) -> float:
    """ "Twice as thin" halves; "20% smaller" is 0.8."""
    factor = amount.factor or 1
    if amount.step:
        return 1 - factor if less else 1 + factor
    return 1 / factor if less and factor > 1 else factor


def moved(
    base: Present, habit: KeywordHabit, whole: bool, less: bool, by: Stated | None
) -> str | None:
    """One step from `base`, or as far as `by` says."""
    factor = factor_of(by, less) if by and by.factor else 1 / habit.step if less else habit.step
    amount = amount_of(base.literal)
    if amount is None:
        if isinstance(base.literal, str | list | tuple | bool) or base.literal is None:
            return None
        operand = (
            base.text if re.fullmatch(r"[\w.]+(\[.*\]|\(.*\))?", base.text) else f"({base.text})"
        )
        if by and not by.factor:
            return f"{operand} {'-' if less else '+'} {by.source}"
        scaled = f"{operand} * {spell(factor, 2)}"
        return f"min({scaled}, {spell(habit.most)})" if habit.most and not less else scaled
    if by:
        new = amount * factor if by.factor else amount + float(by.source) * (-1 if less else 1)
        if new <= 0 < amount and "way" in by.parts and not habit.signed:
            return None
        return spell(round(new) if whole else min(new, 1) if habit.most == 1 else new, 4)
    if less and not amount and not habit.signed:
        return None
    if less:
        new = amount - abs(amount) * (1 - factor) if habit.floor is None else habit.floor
        new = max(1, math.floor(new)) if whole else new if amount else -(habit.jump or 1)
    else:
        new = amount + max(abs(amount) * (factor - 1), habit.jump or (0 if amount else 1))
        new = math.ceil(new) if whole else new
    if habit.most is not None and amount <= habit.most:
        new = max(min(new, habit.most), amount) if not less else new
    return spell(
        round(new) if abs(new) >= 6 else new, 10 if abs(new) >= 6 else 2 + (habit.step < 1.2)
    )


def resized(size: Any, manner: str, by: Stated | None) -> str | None:
    """A width and a height, of which the manner says what changes."""
    if not (isinstance(size, tuple | list) and len(size) == 2 and None not in map(amount_of, size)):
        return None
    if manner not in _SIZE_STEPS and not (by and by.factor):
        return None
    if by and by.factor and (longer := by.parts.get("longer")):  # than the other side, which stays
        kept = size[longer == "width"]
        pair = spell(kept * by.factor, 4), spell(kept, 4)
        return f"({', '.join(pair if longer == 'width' else pair[::-1])})"
    sides = []
    for side, step in zip(size, _SIZE_STEPS.get(manner, _SIZE_STEPS["more"]), strict=True):
        if by and step != 1 and "way" in by.parts:
            new = side + float(by.source) * (-1 if by.parts["way"] == "less" else 1)
            if new <= 0:
                return None
            sides.append(spell(new, 4))
        elif by and step != 1:
            sides.append(spell(side * factor_of(by, step < 1), 4) if by.factor else by.source)
        else:
            sides.append(spell(round(side * step, 1)))
    return f"({', '.join(sides)})"
