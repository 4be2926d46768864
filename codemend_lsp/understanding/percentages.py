"""Limits in percent, on an axis whose data are fractions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import plotted
from codemend_lsp.facts.series import role_of, stands_for
from codemend_lsp.script.rounds import cells_of
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.numbers import numbers_in, spell
from codemend_lsp.understanding.setting import Setting
from codemend_lsp.understanding.values import Values
from codemend_lsp.understanding.wish import Stated

_SHOWS_FRACTIONS = re.compile(r"PercentFormatter\((?:xmax=)?1(?:\.0)?[,)]|:[.\d]*%\}")
_SAYS_PERCENT = re.compile(r"(?i)%|percent|pct")
_LARGEST_FRACTION = 1.5
_UNKNOWN_UNIT = 0.45


def in_axis_units(intent: Intent, setting: Setting) -> Intent:
    """Where the script does not show which the axis has, the numbers stand, with less trust."""
    wish, target = intent.wish, intent.target
    if intent.function not in ("plt.xlim", "plt.ylim") or not _SAYS_PERCENT.search(wish.open):
        return intent
    figure, axis, numbers = target.figure, intent.function[4], numbers_in(wish)
    if figure is None or not 0 < len(numbers) < 3:
        return intent
    calls = [
        c for c in figure.calls if c.panel and {*stands_for(c.panel, figure)} & {*target.panels}
    ]
    has_fractions = next(_signs(calls, axis, setting), None)
    if has_fractions is None:
        return replace(intent, sureness=intent.sureness * _UNKNOWN_UNIT)
    stated = Stated(" to ".join(spell(number.value / 100) for number in numbers), numbers[0].span)
    return replace(intent, values=Values.only(stated)) if has_fractions else intent


def _signs(calls: list[Call], axis: str, setting: Setting) -> Iterator[bool]:
    """Whether the axis has fractions, by the best evidence first."""
    script = setting.script
    if any(_SHOWS_FRACTIONS.search(script.text[slice(*call.span)]) for call in calls):
        yield True
    amounts = [
        a.value.literal for c in calls if c.function == f"plt.{axis}lim" for a in c.arguments
    ]
    for call in (call for call in calls if role_of(call) == "draw"):
        source = plotted(call, f"{axis}s")
        cells = cells_of(script, source, call.span.start, setting.tables()) if source else ()
        amounts += [cell.literal for cell in cells]
    if sizes := [abs(amount) for amount in amounts if isinstance(amount, int | float)]:
        yield max(sizes) <= _LARGEST_FRACTION
    labels = (label.value.text for call in calls if (label := call.argument(f"{axis}label")))
    if any(map(_SAYS_PERCENT.search, labels)):
        yield False
