"""A stated position, seen from the middle of a figure or a pie."""

from __future__ import annotations

import math

from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.understanding.values import Stated

ALL_ACROSS = "10"  # columns of a legend, of which the empty ones take no room


def around(position: Stated) -> dict[str, str]:
    """A figure legend's `loc` `outside` the panels and its `columns`; a `bearing` from east."""
    x, y = (float(position.parts[along]) - 0.5 for along in "xy")
    if not (x or y):
        return {"outside": "'outside center right'"} if position.also else {}
    words = literal_of(position.parts["inside"]).split()
    anchor = literal_of(position.also["bbox_to_anchor"]) if position.also else (0, 0)
    if x and y and not 0 <= anchor[0] <= 1:
        words.reverse()  # the first word says on which side room is made
    bearing = round(math.degrees(math.atan2(y, x))) % 360
    parts = {"outside": repr(" ".join(["outside", *words])), "bearing": str(bearing)}
    return parts | {"columns": ALL_ACROSS} if words[0] in ("upper", "lower") else parts
