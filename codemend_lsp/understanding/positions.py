"""Places in and around a panel."""

from __future__ import annotations

from collections.abc import Iterator

from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import find, spellings
from codemend_lsp.understanding.wish import Stated, Wish

_ACROSS = {"left": 0.05, "center": 0.5, "right": 0.95}
_UP = {"lower": 0.05, "center": 0.5, "upper": 0.95}
_OPPOSITE = {"left": "right", "right": "left", "upper": "lower", "lower": "upper"}
_BEYOND = {"left": -0.12, "right": 1.02, "upper": 1.08, "lower": -0.15}  # clear of labels and title


def sides_in(text: str) -> dict[str, Span]:
    """Which of upper, lower, left, right and center the text names."""
    return dict(find(spellings("sides"), text))


def read_positions(wish: Wish) -> Iterator[Stated]:
    """As a legend's `loc`, with the `bbox_to_anchor` that a place outside the panel needs."""
    sides = sides_in(wish.open)
    sides = {side: span for side, span in sides.items() if wish.is_value(span)} or sides
    outside = [span for _, span in find(spellings("outside"), wish.open)]
    if "inside" in wish.open:
        outside = []
    if not sides and not outside:
        return
    spans = [*sides.values(), *outside]
    span = Span(min(span.start for span in spans), max(span.end for span in spans))
    up = next((side for side in sides if side in ("upper", "lower")), "center")
    across = next((side for side in sides if side in ("left", "right")), "center")
    parts = {"x": str(_ACROSS[across]), "y": str(_UP[up]), "inside": _loc(up, across)}
    parts |= {"ha": repr(across), "va": repr({"upper": "top", "lower": "bottom"}.get(up, up))}
    if not outside:
        yield Stated(_loc(up, across), span, parts)
    elif up != "center" and (across == "center" or sides[up] in outside):
        anchor = (round(2 * _ACROSS[across]) / 2, _BEYOND[up])
        yield Stated(_loc(_OPPOSITE[up], across), span, parts, also=_anchored(*anchor))
    else:
        across = "right" if across == "center" else across
        anchor = (_BEYOND[across], round(2 * _UP[up]) / 2)
        yield Stated(_loc(up, _OPPOSITE[across]), span, parts, also=_anchored(*anchor))


def _loc(up: str, across: str) -> str:
    return repr("center" if up == across else f"{up} {across}")


def _anchored(x: float, y: float) -> dict[str, str]:
    return {"bbox_to_anchor": f"({x:g}, {y:g})"}
