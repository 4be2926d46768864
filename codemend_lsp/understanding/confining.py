""" "A grid only in the middle panel" takes it from the others, where the script has it there."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.facts.figures import Figure, Panel
from codemend_lsp.facts.series import panels_of, panels_with
from codemend_lsp.ranking.labels import Stance, Tag
from codemend_lsp.understanding.beliefs import moved, pooled_in
from codemend_lsp.understanding.intent import Intent, Target
from codemend_lsp.understanding.positions import sides_in

_ONLY = r"(?:only|just|alone)"
_BEFORE = re.compile(
    rf"\b{_ONLY}(?: (?:be|show|shown|keep|want|need)\b.*?)?(?: \w+)?(?: the)? $|^only (?:the )?$"
)
_AFTER = re.compile(rf"(?: \w+)? {_ONLY}\W*$")
_NEGATED = re.compile(rf"(?:not|n't) {_ONLY}\b")
_CALLED = ("plt.grid", "plt.legend", "plt.title", "plt.xlabel", "plt.ylabel")
_FRAME = ("plt.box", "plt.gca.spines.set_visible")
_SPINES = {"upper": "top", "lower": "bottom", "left": "left", "right": "right"}
_SWITCHES = {
    "plt.xticks@labels": "plt.tick_params@labelbottom",
    "plt.yticks@labels": "plt.tick_params@labelleft",
}


def confined(intent: Intent) -> list[Intent]:
    """The wish for the panels named, if they lack the thing, and its removal from the others."""
    target, figure = intent.target, intent.target.figure
    if intent.label in _FRAME and (side := _side_spared(intent)):
        return [pooled_in(intent, _FRAME, f"only-{side}-spine")]
    if not (figure and target.named and intent.stance == Stance.DO and _says_only(intent)):
        return [intent]
    is_plain = intent.manner in ("on", "set") and not intent.wish.spans(Tag.VALUE, Tag.TEXT)
    others = [one for one in panels_of(figure) if one not in target.panels and not one.twin_of]
    if not is_plain or target.calls or any(panel.twin_of for panel in target.panels):
        return [intent]
    if others and intent.label in (*_SWITCHES, *_SWITCHES.values()):
        # With no texts stated, a wish for the labels is about whether they show.
        return [_removal(moved(intent, _SWITCHES, share=1), others)]
    if intent.label in _CALLED and (having := _having(figure, intent.label, others)):
        lacks = len(_having(figure, intent.label, target.panels)) < len(target.panels)
        return [intent] * lacks + [_removal(intent, having)]
    return [intent]


def _says_only(intent: Intent) -> bool:
    """Of its panels, and not as in "just add a grid to the left panel"."""
    spans, text = intent.wish.spans(Tag.PANEL), intent.wish.plain
    if not spans or _NEGATED.search(text):
        return False
    return bool(_BEFORE.search(text[: spans[0].start]) or _AFTER.match(text, spans[-1].end))


def _having(figure: Figure, function: str, panels: Sequence[Panel]) -> list[Panel]:
    having = panels_with((call for call in figure.calls if call.function == function), figure)
    return [panel for panel in panels if panel in having]


def _side_spared(intent: Intent) -> str | None:
    """Of a frame that is to go, where the words for what is spared are no panel's."""
    spans = intent.wish.spans(Tag.SPARED_PANEL, Tag.SPARED_SERIES)
    if not spans or intent.manner != "off" or intent.target.named:
        return None
    sides = [*sides_in(intent.wish.plain[spans[0].start :])]
    return _SPINES.get(sides[0]) if len(sides) == 1 else None


def _removal(intent: Intent, panels: Sequence[Panel]) -> Intent:
    target = Target(intent.target.figure, tuple(panels), True, sureness=intent.target.sureness)
    return replace(intent, manners={"off": 1.0}, targets=(target,))
