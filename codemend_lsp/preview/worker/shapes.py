"""The series in a panel as geometry: where each lies, how it looks, and what hides it."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import Collection, LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex, to_rgba, to_rgba_array
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle, Wedge
from matplotlib.path import Path
from matplotlib.transforms import Bbox

MOST_SHAPES = 400  # in one panel
_MOST_PATHS = 300  # of one collection
_MOST_COLOURS = 24
_MOST_RIVALS = 40  # more series than this are a texture, and none is meant to be seen alone
_SAMPLE = 200
_OPAQUE = 0.9
_QUANTILES = (0, 0.1, 0.5, 0.8, 1)
_NOTHING = ("None", "none", "", " ", None)
_NO_POINTS = np.empty((0, 2))


def is_shown(artist: Any) -> bool:
    alpha = artist.get_alpha()
    return artist.get_visible() and not (np.isscalar(alpha) and alpha == 0)


class Shape:
    """`data` is in the panel's units; all else is in pixels."""

    def __init__(self, kind: str, artist: Any, data: Any = _NO_POINTS) -> None:
        self.kind, self.artist, self.ax = kind, artist, artist.axes
        self.label = str(artist.get_label() or "")
        self.data: Any = np.ma.filled(np.ma.asarray(data, dtype=float), np.nan).reshape(-1, 2)
        self.points = _finite(self.ax.transData.transform(self.data))
        self.strokes: list[Path] = []
        self.fills: list[Path] = []
        self.rectangles = np.empty((0, 4))
        self.colours: Any = []
        self.look = look_of(artist)
        self.box = Bbox.null()

    def bound(self, *corners: Any) -> Shape:
        paths = [path.vertices for path in self.strokes + self.fills]
        every = _finite(np.vstack([self.points, self.rectangles.reshape(-1, 2), *paths, *corners]))
        box = Bbox([every.min(axis=0), every.max(axis=0)]) if len(every) else None
        self.box = (box and Bbox.intersection(box, self.ax.bbox)) or Bbox.from_bounds(0, 0, 0, 0)
        return self

    def enters(self, box: Bbox) -> bool:
        if self.kind in ("image", "rule", "shape") or not self.box.overlaps(box):
            return False
        left, bottom, right, top = self.rectangles.T
        return bool(
            ((left < box.x1) & (right > box.x0) & (bottom < box.y1) & (top > box.y0)).any()
            or box.count_contains(self.points)
            or any(path.intersects_bbox(box, filled=False) for path in self.strokes)
            or any(path.intersects_bbox(box) for path in self.fills)
        )

    def covers(self, points: Any) -> Any:
        """For each point, whether it lies under this shape's paint."""
        x, y = points[:, :1], points[:, 1:]
        left, bottom, right, top = self.rectangles.T
        inside = (left - 0.5 <= x) & (x <= right + 0.5) & (bottom - 0.5 <= y) & (y <= top + 0.5)
        found = inside.any(axis=1)
        for path in self.fills:
            found |= path.contains_points(points)
        return found

    def report(self) -> dict[str, Any]:
        data, artist = _finite(self.data), self.artist
        limits = np.sort([self.ax.get_xlim(), self.ax.get_ylim()])
        slack = 0.005 * (limits[:, 1] - limits[:, 0])
        beyond = (data < limits[:, 0] - slack) | (data > limits[:, 1] + slack)
        ranks = [int(share * (len(data) - 1)) for share in _QUANTILES if len(data)]
        xs, ys = np.sort(data, axis=0)[ranks].T.tolist()
        is_mapped = hasattr(artist, "get_array") and np.ndim(artist.get_array()) in (1, 2)
        return {
            "kind": self.kind,
            "label": "" if self.label.startswith("_") else self.label,
            "look": self.look,
            "colours": list(dict.fromkeys(map(to_hex, self.colours)))[:_MOST_COLOURS],
            "colormap": artist.get_cmap().name if is_mapped else "",
            "stroke": _stroke(artist, self.look),
            "parts": len(data),
            "outside": beyond.sum(axis=0).tolist(),
            "xs": xs,
            "ys": ys,
        }


def shapes_in(ax: Any, renderer: Any) -> list[Shape]:
    """In the order in which they are painted."""
    groups = {c[0]: c for c in ax.containers if isinstance(c, BarContainer) and len(c)}
    grouped = {bar for bars in groups.values() for bar in bars}
    with_errors = {c[0]: c.get_label() for c in ax.containers if isinstance(c, ErrorbarContainer)}
    furniture = {ax.patch, *ax.spines.values()}
    shapes: list[Shape] = []
    for artist in sorted(ax.get_children(), key=lambda each: each.get_zorder()):
        if artist in furniture or not is_shown(artist) or len(shapes) == MOST_SHAPES:
            continue
        if artist in groups:
            shapes.append(_bars(groups[artist]))
        elif isinstance(artist, Line2D):
            shapes.append(_line(artist))
            shapes[-1].label = with_errors.get(artist) or shapes[-1].label
        elif isinstance(artist, Collection):
            shapes.append(_collection(artist))
        elif isinstance(artist, AxesImage):
            shapes.append(Shape("image", artist).bound(artist.get_window_extent(renderer)))
        elif isinstance(artist, Patch) and artist not in grouped:
            shapes.append(_patch(artist))
    return shapes


def _line(line: Any) -> Shape:
    is_data = line.get_transform() == line.axes.transData
    is_joined = line.get_linestyle() not in _NOTHING
    kind = "rule" if not is_data else "line" if is_joined else "points"
    shape = Shape(kind, line, line.get_xydata() if is_data else _NO_POINTS)
    if is_joined or not is_data:
        shape.strokes = [line.get_transform().transform_path(line.get_path())]
    return shape.bound()


def _bars(container: Any) -> Shape:
    bars = [bar for bar in container if is_shown(bar) and bar.axes] or [container[0]]
    x, y, width, height = np.array(
        [(bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()) for bar in bars], float
    ).T
    is_level = getattr(container, "orientation", "") == "horizontal"
    tips = (x + width, y + height / 2) if is_level else (x + width / 2, y + height)
    real = np.nan_to_num(width * height) != 0
    shape = Shape("bars", bars[0], np.column_stack(tips)[real])
    shape.label = str(container.get_label() or "")
    shape.colours = dict.fromkeys(bar.get_facecolor() for bar in bars)
    ends = [
        np.nan_to_num(shape.ax.transData.transform(np.column_stack(corner)[real]), nan=-1e6)
        for corner in ((x, y), (x + width, y + height))
    ]
    shape.rectangles = np.hstack([np.minimum(*ends), np.maximum(*ends)]).clip(-1e6, 1e6)
    return shape.bound()


def _collection(collection: Any) -> Shape:
    ax, transform = collection.axes, collection.get_transform()
    if isinstance(collection, PathCollection):
        is_data = collection.get_offset_transform() == ax.transData
        shape = Shape("points", collection, collection.get_offsets() if is_data else _NO_POINTS)
        if collection.get_array() is None:
            shape.colours = np.unique(collection.get_facecolor()[:5000], axis=0)[:_MOST_COLOURS]
        return shape.bound()
    if collection.get_array() is not None or not isinstance(
        collection, (PolyCollection, LineCollection)
    ):
        return Shape("image", collection).bound(ax.bbox)
    paths = [transform.transform_path(path) for path in collection.get_paths()[:_MOST_PATHS]]
    is_data = transform == ax.transData
    if isinstance(collection, LineCollection):
        shape = Shape("line" if is_data else "rule", collection)
        shape.strokes = paths
    else:
        corners = [path.vertices for path in collection.get_paths()[:_MOST_PATHS] if is_data]
        shape = Shape("area" if is_data else "span", collection, np.vstack([_NO_POINTS, *corners]))
        shape.fills = paths
    return shape.bound()


def _patch(patch: Any) -> Shape:
    is_data = patch.get_data_transform() == patch.axes.transData
    kind = "wedge" if isinstance(patch, Wedge) else "area" if is_data else "span"
    is_empty = isinstance(patch, Rectangle) and not patch.get_width() * patch.get_height()
    is_drawing = type(patch).__name__ not in ("Polygon", "Rectangle", "PathPatch", "StepPatch")
    shape = Shape("shape" if is_empty or (is_drawing and kind != "wedge") else kind, patch)
    outline = [patch.get_transform().transform_path(patch.get_path())]
    shape.fills, shape.strokes = (outline, []) if patch.get_fill() else ([], outline)
    return shape.bound()


def look_of(artist: Any) -> dict[str, Any]:
    face: Any = "none"
    edge: Any = "none"
    dashes = marker = ""
    if isinstance(artist, Line2D):
        is_joined = artist.get_linestyle() not in _NOTHING
        face = artist.get_color() if is_joined else artist.get_markerfacecolor()
        face = to_rgba(face, artist.get_alpha())
        pattern = vars(artist).get("_unscaled_dash_pattern", (0, artist.get_linestyle()))[1]
        dashes = str(pattern or "-") if is_joined else ""
        if artist.get_marker() is not None and str(artist.get_marker()) not in _NOTHING:
            marker, edge = str(artist.get_marker())[:40], artist.get_markeredgecolor()
    elif isinstance(artist, LineCollection):
        style: Any = artist.get_linestyle()
        face, dashes = artist.get_edgecolor(), str(style[0][1] or "-")
    elif isinstance(artist, (Collection, Patch)):
        face = artist.get_facecolor()
        edge = artist.get_edgecolor() if np.any(artist.get_linewidth()) else "none"
        if isinstance(artist, PathCollection) and len(artist.get_paths()):
            marker = str(zlib.crc32(np.asarray(artist.get_paths()[0].vertices).tobytes()))
    (colour, alpha), (rim, _) = _paint(face), _paint(edge)
    hatch = artist.get_hatch() if hasattr(artist, "get_hatch") else ""
    return {
        "colour": colour,
        "edge": rim,
        "alpha": alpha,
        "dashes": dashes,
        "marker": marker,
        "hatch": hatch or "",
    }


def hider_of(shape: Shape, painted: Sequence[Shape]) -> Shape | None:
    """A shape painted later, under which most of this one is lost."""
    if len(painted) > _MOST_RIVALS or not len(shape.points) or shape.ax.name != "rectilinear":
        return None
    sample = shape.points[:: len(shape.points) // _SAMPLE + 1]
    for later in painted[painted.index(shape) + 1 :]:
        if later.look["alpha"] < _OPAQUE or not later.box.overlaps(shape.box):
            continue
        if shape.kind == "bars" and later.kind in ("bars", "area"):
            corners = shape.rectangles[:: len(shape.rectangles) // _SAMPLE + 1]
            is_sliver = (corners[:, 2:] - corners[:, :2]).min(axis=1) < 1.5  # beside its neighbour
            if (
                later.covers(corners[:, :2]) & later.covers(corners[:, 2:]) & ~is_sliver
            ).mean() >= 0.3:
                return later
        elif later.kind in ("bars", "area"):
            if later.covers(sample).mean() >= 0.9:
                return later
        elif later.kind == shape.kind and _coincide(shape, later):
            return later
    return None


def _coincide(shape: Shape, later: Shape) -> bool:
    if shape.points.shape != later.points.shape or later.look["dashes"] not in ("", "-"):
        return False
    is_as_bold = _stroke(later.artist, later.look) >= _stroke(shape.artist, shape.look)
    is_alike = shape.look["marker"] in ("", later.look["marker"])
    return is_as_bold and is_alike and np.abs(shape.points - later.points).max() < 1


def _stroke(artist: Any, look: dict[str, Any]) -> float:
    is_stroked = look["dashes"] or (look["edge"] and not isinstance(artist, Line2D))
    return float(np.max(artist.get_linewidth(), initial=0)) if is_stroked else 0


def _paint(colours: Any) -> tuple[str, float]:
    rgba = to_rgba_array(colours)
    return (to_hex(rgba[0]), float(rgba[0][3])) if len(rgba) and rgba[0][3] else ("", 0)


def _finite(points: Any) -> Any:
    return points[np.isfinite(points).all(axis=1)]
