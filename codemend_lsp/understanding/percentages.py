"""Limits in percent, on an axis whose data are fractions."""

from __future__ import annotations

from dataclasses import replace

from codemend_lsp.understanding.axes import Axis
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.numbers import numbers_in, spell
from codemend_lsp.understanding.quantities import SAYS_PERCENT, Quantity
from codemend_lsp.understanding.setting import Setting
from codemend_lsp.understanding.values import Values
from codemend_lsp.understanding.wish import Stated

_UNKNOWN_UNIT = 0.45


def in_axis_units(intent: Intent, setting: Setting) -> Intent:
    """Where the script does not show which the axis has, the numbers stand, with less trust."""
    wish, target = intent.wish, intent.target
    if intent.function not in ("plt.xlim", "plt.ylim") or not SAYS_PERCENT.search(wish.open):
        return intent
    figure, numbers = target.figure, numbers_in(wish)
    if figure is None or not 0 < len(numbers) < 3:
        return intent
    axis: Axis = "x" if intent.function == "plt.xlim" else "y"
    signs = (Quantity(setting, figure, panel, axis).has_fractions for panel in target.panels)
    has_fractions = next((sign for sign in signs if sign is not None), None)
    if has_fractions is None:
        return intent.less_sure(_UNKNOWN_UNIT)
    stated = Stated(" to ".join(spell(number.value / 100) for number in numbers), numbers[0].span)
    return replace(intent, values=Values.only(stated)) if has_fractions else intent
