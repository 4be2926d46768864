"""Where on the picture a series lies, closely enough to point at it."""

from __future__ import annotations

from typing import Any

import numpy as np

from .shapes import Shape

_MOST_CORNERS = 800  # of one series
_MOST_BARS = 200
_SPOTS_ACROSS = 40  # a panel; points that lie closer than this count as one


def outline_of(shape: Shape, unit: float) -> dict[str, Any]:
    """`unit` is the points in a pixel."""
    room = shape.ax.bbox
    low, high = room.min, room.max

    def flat(corners: Any, step: int = 1) -> list[float]:
        kept = np.vstack([corners[:-1:step], corners[-1:]])
        return np.round(np.clip(kept, low, high).ravel() * unit, 1).tolist()

    def thinned(lines: list[Any]) -> list[list[float]]:
        step = sum(map(len, lines)) // _MOST_CORNERS + 1
        return [flat(line, step) for line in lines[:_MOST_CORNERS] if len(line) > 1]

    strokes = [path.cleaned(remove_nans=True, clip=tuple(room.extents)) for path in shape.strokes]
    bars = [
        np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        for left, bottom, right, top in shape.rectangles[:_MOST_BARS]
    ]
    spots = shape.points if shape.kind == "points" else shape.points[:0]
    spots = spots[((low <= spots) & (spots <= high)).all(axis=1)]
    cells = (spots - low) // (max(room.width, room.height, 1) / _SPOTS_ACROSS)
    _, firsts = np.unique(cells[:, 0] * (_SPOTS_ACROSS + 1) + cells[:, 1], return_index=True)
    return {
        "strokes": thinned([p for path in strokes for p in path.to_polygons(closed_only=False)]),
        "fills": [*map(flat, bars), *thinned([p for f in shape.fills for p in f.to_polygons()])],
        "spots": flat(spots[firsts]),
    }
