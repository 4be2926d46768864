"""Upright names that are hard to read, where they are too long to lie flat."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from codemend_lsp.facts.figures import Call, Figure
from codemend_lsp.facts.series import panels_of
from codemend_lsp.ranking.labels import Stance
from codemend_lsp.script.members import members_of
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.setting import Setting

_TURNING = ("plt.xticks@rotation", "plt.tick_params@labelrotation")
_USUAL_WIDTH, _LETTER = 6.4, 0.09  # inches; a letter's share of the figure, with the margins


def slanted(intent: Intent, setting: Setting) -> Intent:
    """A complaint names no angle, so it gets one at which the names stay apart."""
    figure = intent.target.figure
    is_flattening = intent.label in _TURNING and intent.manner == "0" and intent.values.is_empty
    if not (figure and is_flattening and intent.stance == Stance.COMPLAIN):
        return intent
    if any(call.argument(k) for call in figure.calls for k in ("rot", "rotation", "labelrotation")):
        return intent
    bars = (call for call in figure.calls if (call.function, call.kind) == ("df.plot", "bar"))
    is_crowded = any(_would_collide(call, figure, setting) for call in bars)
    return replace(intent, manners={"45": 1.0}) if is_crowded else intent


def _would_collide(bars: Call, figure: Figure, setting: Setting) -> bool:
    every = members_of(setting.script, figure, bars, setting.tables())
    names = next((each.names for each in every if each.sort == "category"), ())
    sizes = (size.value.literal for call in figure.calls if (size := call.argument("figsize")))
    width = next(
        (size[0] for size in sizes if isinstance(size, tuple | list) and size), _USUAL_WIDTH
    )
    columns = len({panel.cell[1] for panel in panels_of(figure) if panel.cell}) or 1
    letters = max((len(f"{one}{other}") / 2 for one, other in pairwise(names)), default=0)
    return bool(letters * _LETTER * len(names) * columns > width)
