"""Measures a figure while it is drawn. `preview/sight.py` says what each field means."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any

import matplotlib
import numpy as np
from matplotlib import dates, ticker
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex, to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from .origins import Origin, origins_of
from .outlines import outline_of
from .shapes import Shape, hider_of, is_shown, look_of, shapes_in

Report = dict[str, Any]

MOST_TEXTS = 3000
_TYPE_KEYS = (
    "font.size axes.titlesize axes.labelsize xtick.labelsize ytick.labelsize legend.fontsize "
    "legend.title_fontsize figure.titlesize figure.labelsize"
).split()
_STROKE_KEYS = (
    "lines.linewidth axes.linewidth grid.linewidth patch.linewidth xtick.major.width "
    "ytick.major.width xtick.minor.width ytick.minor.width"
).split()
_LOCS: dict[str, Any] = {
    "upper right": "NE",
    "upper left": "NW",
    "lower right": "SE",
    "lower left": "SW",
    "upper center": "N",
    "lower center": "S",
    "center right": "E",
    "center left": "W",
}
_SHARES = (1.0, 0.85, 0.7)
_GRAZE = 1.9  # pixels of a legend's frame that may lie over data


@contextlib.contextmanager
def surveying(figure: Any, options: dict[str, Any]) -> Iterator[Report]:
    """The report is filled in as the figure is saved, so it describes that very picture."""
    report: Report = {}
    cropped = (options.get("bbox_inches") or matplotlib.rcParams["savefig.bbox"]) == "tight"
    whole = {"inches": figure.get_size_inches().tolist(), "dpi": float(figure.dpi)}
    engine = figure.get_constrained_layout(), figure.get_tight_layout()
    layout = "constrained" if engine[0] else "tight" if engine[1] else ""

    def measure(event: Any) -> None:
        if "draw_path" in vars(event.renderer):  # a dry run for the layout, which paints nothing
            return
        with contextlib.suppress(Exception):  # another library's artist must not cost the picture
            found = _Survey(figure, event.renderer, whole["dpi"]).report()
            report.update(found, **whole, cropped=cropped, layout=layout)

    connection = figure.canvas.mpl_connect("draw_event", measure)
    try:
        yield report
    finally:
        figure.canvas.mpl_disconnect(connection)


def saved_as(figure: Any, kind: str, dpi: Any) -> tuple[str, float, bool]:
    rc = matplotlib.rcParams
    dpi = dpi or rc["savefig.dpi"]
    live = {"pdf": rc["pdf.fonttype"] == 42, "svg": rc["svg.fonttype"] == "none"}
    live["eps"] = live["ps"] = rc["ps.fonttype"] == 42
    return kind, float(dpi if isinstance(dpi, Real) else figure.dpi), live.get(kind, False)


def with_lines(report: Report, line_of: Callable[[Origin], int | None]) -> Report:
    """Left to the last, as an edit may have moved the lines since a checkpoint drew the figure."""

    def placed(row: Report) -> Report:
        return {**row, "lines": list(filter(None, map(line_of, row["lines"])))}

    parts = ("panels", "texts", "marks", "legends")
    return {**placed(report), **{part: list(map(placed, report[part])) for part in parts}}


class _Survey:
    def __init__(self, figure: Any, renderer: Any, dpi: float) -> None:
        self._figure, self._renderer = figure, renderer
        self._unit = 72 / figure.dpi
        self._graze = _GRAZE * figure.dpi / dpi
        self._axes = [ax for top in figure.axes for ax in (top, *top.child_axes) if is_shown(ax)]
        self._shapes = [shapes_in(ax, renderer) for ax in self._axes]
        self._numbers = {
            shape: number for number, shape in enumerate(s for own in self._shapes for s in own)
        }

    def report(self) -> Report:
        figure = self._figure
        owners = [(None, part) for part in _with_subfigures(figure)] + list(enumerate(self._axes))
        legends = [
            (panel, child)
            for panel, owner in owners
            for child in dict.fromkeys(owner.get_children())
            if isinstance(child, Legend) and is_shown(child)
        ]
        texts = [
            (role, panel, text, source)
            for panel, owner in owners
            for role, text, source in (_figure_texts if panel is None else _panel_texts)(owner)
        ]
        for panel, legend in legends:
            texts += [("legend entry", panel, text, legend) for text in legend.get_texts()]
            texts.append(("legend title", panel, legend.get_title(), legend))
        texts = [row for row in texts if is_shown(row[2]) and row[2].get_text().strip()]
        return {
            "box": self._box(figure.bbox),
            "page": self._box(Bbox.unit().transformed(figure.transFigure)),
            "background": _ground(figure.get_facecolor(), "#ffffff"),
            "lines": origins_of(figure),
            "defaults": _defaults(),
            "panels": [self._panel(ax) for ax in self._axes],
            "texts": list(filter(None, (self._text(*row) for row in texts[:MOST_TEXTS]))),
            "marks": [self._mark(n, shape) for n, own in enumerate(self._shapes) for shape in own],
            "legends": [self._legend(*row) for row in legends],
        }

    def _box(self, box: Bbox) -> list[float]:
        return [round(float(side) * self._unit, 2) for side in np.nan_to_num(box.extents)]

    def _panel(self, ax: Any) -> Report:
        spec = ax.get_subplotspec() if hasattr(ax, "get_subplotspec") else None
        spec = spec and spec.get_topmost_subplotspec()
        every = self._figure.axes
        ticks = {
            name: [tick for axis in _axis_list(ax) for tick in getattr(axis, name)[:1]]
            for name in ("majorTicks", "minorTicks")
        }
        has_minor = any(len(axis.get_minorticklocs()) for axis in _axis_list(ax))
        strokes = {
            "frame": list(ax.spines.values()) if ax.axison and ax.get_frame_on() else [],
            "grid": [tick.gridline for tick in ticks["majorTicks"]],
            "ticks": [tick.tick1line for tick in ticks["majorTicks"]],
            "minor ticks": [tick.tick1line for tick in ticks["minorTicks"] if has_minor],
        }
        behind = _ground(ax.figure.get_facecolor(), "#ffffff")
        is_filled = ax.axison and ax.get_frame_on() and ax.patch.get_visible()
        return {
            "kind": _panel_kind(ax, every),
            "box": self._box(ax.bbox),
            "lines": origins_of(ax),
            "place": every.index(ax) if ax in every else None,
            "cell": spec and [spec.rowspan[0], spec.colspan[0], *spec.get_geometry()[:2]],
            "framed": bool(ax.axison),
            "background": _ground(ax.get_facecolor(), behind) if is_filled else behind,
            "x": _axis(ax.xaxis, ax.get_autoscalex_on()),
            "y": _axis(ax.yaxis, ax.get_autoscaley_on()),
            "strokes": {
                name: sorted({_stroke(name, each) for each in artists if is_shown(each)} - {0})
                for name, artists in strokes.items()
            },
        }

    def _text(self, role: str, panel: int | None, text: Any, source: Any) -> Report | None:
        is_annotation = isinstance(text, Annotation)
        if is_annotation and not text._check_xy(self._renderer):
            return None
        box = Text.get_window_extent(text, self._renderer)
        clip = text.get_clip_box() if text.get_clip_on() else None
        if not np.isfinite(box.extents).all() or (clip and not clip.overlaps(box)):
            return None
        angle = float(text.get_rotation())
        width, height = self._unturned(text, box, angle)
        at = anchor = text.get_transform().transform(text.get_unitless_position())
        if is_annotation:
            anchor = text._get_position_xy(self._renderer)
        return {
            "role": role,
            "text": text.get_text(),
            "panel": panel,
            "box": self._box(box),
            "lines": origins_of(source),
            "width": round(float(width) * self._unit, 2),
            "height": round(float(height) * self._unit, 2),
            "angle": angle,
            "size": float(text.get_fontsize()),
            "colour": to_hex(text.get_color()),
            "at": [round(float(side) * self._unit, 2) for side in at],
            "anchor": [round(float(side) * self._unit, 2) for side in anchor],
            "align": [text.get_horizontalalignment(), text.get_verticalalignment()],
            "backed": bool(text.get_bbox_patch() or text.get_path_effects()),
        }

    def _unturned(self, text: Any, box: Bbox, angle: float) -> tuple[float, float]:
        cos, sin = abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
        if abs(determinant := cos * cos - sin * sin) > 0.3:
            return (
                (box.width * cos - box.height * sin) / determinant,
                (box.height * cos - box.width * sin) / determinant,
            )
        own = {name: vars(text)[name] for name in ("_rotation", "_transform_rotates_text")}
        vars(text).update(_rotation=0, _transform_rotates_text=False)  # a setter marks it stale
        level = Text.get_window_extent(text, self._renderer)
        vars(text).update(own)
        return level.width, level.height

    def _mark(self, panel: int, shape: Shape) -> Report:
        hider = hider_of(shape, self._shapes[panel])
        return {
            **shape.report(),
            "panel": panel,
            "box": self._box(shape.box),
            "lines": origins_of(shape.artist),
            "outline": outline_of(shape, self._unit),
            "hidden_by": hider and self._numbers[hider],
        }

    def _legend(self, panel: int | None, legend: Any) -> Report:
        box = legend.legendPatch.get_bbox()  # as drawn; asking the legend would place it again
        handles = getattr(legend, "legend_handles", None) or getattr(legend, "legendHandles", [])
        covers = [self._numbers[shape] for shape in self._under(box)]
        clear = {}
        if panel is not None and (covers or len(self._axes[panel].texts)):
            room = self._axes[panel].bbox.padded(-legend._fontsize / 2 / self._unit)
            for loc, corner in _LOCS.items():
                sizes = (Bbox.from_bounds(0, 0, *box.size * share) for share in _SHARES)
                for share, size in zip(_SHARES, sizes):
                    there = size.anchored(corner, container=room)
                    if (size.size <= room.size).all() and not any(self._under(there)):
                        clear[loc] = share
                        break
        return {
            "panel": panel,
            "box": self._box(box),
            "lines": origins_of(legend),
            "size": float(legend._fontsize),
            "columns": getattr(legend, "_ncols", None) or legend._ncol,
            "entries": [
                (text.get_text(), self._look(text.get_text(), handle))
                for text, handle in zip(legend.get_texts(), handles)
            ],
            "covers": covers,
            "clear": clear,
        }

    def _look(self, label: str, handle: Any) -> Report:
        """The handle of a series with error bars is only the bar."""
        own = (shape.look for shape in self._numbers if shape.label == label)
        return next(own, look_of(handle)) if isinstance(handle, LineCollection) else look_of(handle)

    def _under(self, box: Bbox) -> Iterator[Shape]:
        for ax, shapes in zip(self._axes, self._shapes):
            if within := Bbox.intersection(box.padded(-self._graze), ax.bbox):
                yield from (shape for shape in shapes if shape.enters(within))


def _with_subfigures(figure: Any) -> list[Any]:
    return [figure, *(inner for part in figure.subfigs for inner in _with_subfigures(part))]


def _figure_texts(figure: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each with its role, and with the artist that knows its line."""
    roles = {figure._suptitle: "suptitle", figure._supxlabel: "xlabel", figure._supylabel: "ylabel"}
    return ((roles.get(text, "figure note"), text, text) for text in figure.texts)


def _panel_texts(ax: Any) -> Iterator[tuple[str, Any, Any]]:
    yield from (("title", text, text) for text in (ax.title, ax._left_title, ax._right_title))
    # A text in three dimensions knows its place only while it is drawn.
    yield from (("note", text, text) for text in ax.texts if not hasattr(text, "get_position_3d"))
    for axis in _axis_list(ax):
        name = "z" if axis is getattr(ax, "zaxis", None) else "x" if axis is ax.xaxis else "y"
        yield f"{name}label", axis.label, axis.label
        yield "offset", axis.offsetText, axis
        low, high = sorted(axis.get_view_interval())
        slack = (high - low) * 1e-9 * (axis.get_scale() == "linear")
        major, minor = len(axis.get_majorticklocs()), len(axis.get_minorticklocs())
        for tick in [*axis.majorTicks[:major], *axis.minorTicks[:minor]]:
            if tick.get_visible() and low - slack <= tick.get_loc() <= high + slack:
                yield from ((f"{name}tick", label, axis) for label in (tick.label1, tick.label2))


def _axis_list(ax: Any) -> list[Any]:
    if ax.name == "3d":
        return [ax.xaxis, ax.yaxis, ax.zaxis] if ax._axis3don else []
    return [axis for axis in (ax.xaxis, ax.yaxis) if ax.axison and axis.get_visible()]


def _panel_kind(ax: Any, every: list[Any]) -> str:
    if hasattr(ax, "_colorbar") or ax.get_label() == "<colorbar>":
        return "colorbar"
    if ax not in every:
        return "inset"
    if ax.name in ("polar", "3d"):
        return ax.name
    twins = ax._twinned_axes.get_siblings(ax)
    return "twin" if any(other in twins for other in every[: every.index(ax)]) else "plain"


def _axis(axis: Any, follows: bool) -> Report:
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    listed = isinstance(locator, (ticker.FixedLocator, StrCategoryLocator))
    kind = "numbers"
    if isinstance(locator, dates.DateLocator) or "Date" in type(formatter).__name__:
        kind = "dates"
    elif listed and not isinstance(formatter, (ticker.ScalarFormatter, ticker.LogFormatter)):
        kind = "names"
    low, high = map(float, axis.get_view_interval())
    return {
        "low": low,
        "high": high,
        "scale": axis.get_scale(),
        "ticks": kind,
        "fixed": not isinstance(locator, (ticker.MaxNLocator, ticker.LogLocator)),
        "listed": listed,
        "limited": not follows,
        "size": float(axis.majorTicks[0].label1.get_fontsize()),
    }


def _stroke(name: str, artist: Any) -> float:
    if "ticks" in name:
        return float(artist.get_markeredgewidth()) if artist.get_markersize() else 0
    return float(artist.get_linewidth())


def _ground(colour: Any, behind: str) -> str:
    *rgb, alpha = to_rgba(colour)
    return to_hex(np.array(rgb) * alpha + np.array(to_rgba(behind)[:3]) * (1 - alpha))


def _defaults() -> dict[str, float]:
    rc: Any = matplotlib.rcParams
    sizes = {key: FontProperties(size=rc.get(key)).get_size_in_points() for key in _TYPE_KEYS}
    return {**sizes, **{key: rc[key] for key in _STROKE_KEYS}}
