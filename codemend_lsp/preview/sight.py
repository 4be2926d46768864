"""What a picture holds, as the worker measured it while it drew.

Lengths are in points, from the picture's bottom left corner. `lines` are those of the text that
was run, counted from 1: first the line that made the thing, then the lines that called that one.
`panel` is an index into `Sight.panels`, or None for what belongs to the whole figure.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def padded(self, pad: float) -> Box:
        return Box(self.left - pad, self.bottom - pad, self.right + pad, self.top + pad)

    def meets(self, other: Box) -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.bottom < other.top and other.bottom < self.top

    def holds(self, other: Box) -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.bottom <= other.bottom and other.top <= self.top


class Axis(NamedTuple):
    low: float
    high: float
    scale: str  # "linear", "log", ...
    ticks: Literal["numbers", "dates", "names"]  # what its labels are
    fixed: bool  # its ticks stay where they are, however little room there is
    listed: bool  # and were given one by one
    limited: bool  # its limits were set, and do not follow the data
    size: float  # of its tick labels


class Panel(NamedTuple):
    kind: Literal["plain", "polar", "3d", "twin", "colorbar", "inset"]
    box: Box
    lines: list[int]
    place: int | None  # in `fig.axes`
    cell: list[int] | None  # row, column, and the rows and columns of its grid
    framed: bool  # False after `axis("off")`
    background: str
    x: Axis
    y: Axis
    strokes: dict[str, list[float]]  # the widths of its "frame", "ticks", "minor ticks" and "grid"


class Text(NamedTuple):
    # title, suptitle, note, figure note, legend entry, legend title, offset (the `1e6` beside an
    # axis), or x, y or z followed by label or tick
    role: str
    text: str
    panel: int | None
    box: Box  # upright, around the turned text
    lines: list[int]
    width: float  # before it is turned
    height: float
    angle: float
    size: float
    colour: str
    at: list[float]  # the point that it is aligned to
    anchor: list[float]  # the point that it annotates; else the same
    align: list[str]  # horizontal, vertical
    backed: bool  # it has a box or an outline of its own


class Look(NamedTuple):
    """How a series is drawn. Colours are `#rrggbb`; a missing part is ""."""

    colour: str
    edge: str
    alpha: float
    dashes: str
    marker: str
    hatch: str


class Mark(NamedTuple):
    """A series, or another thing drawn in a panel."""

    kind: Literal["line", "points", "bars", "area", "wedge", "image", "rule", "span", "shape"]
    label: str
    panel: int
    box: Box
    lines: list[int]
    look: Look
    colours: list[str]  # the first few distinct ones, where its parts differ
    colormap: str
    stroke: float  # the width of its line or outline; 0 without one
    parts: int  # its points or bars
    outside: list[int]  # how many of them lie beyond the x limits, and beyond the y limits
    xs: list[float]  # of its data: the least, the quantiles 0.1, 0.5 and 0.8, the greatest
    ys: list[float]
    outline: dict[str, Any]  # "strokes" and "fills" are lines of x, y, x, y...; "spots" is one
    hidden_by: int | None  # an index into `Sight.marks`


class Legend(NamedTuple):
    panel: int | None
    box: Box
    lines: list[int]
    size: float
    columns: int
    entries: list[tuple[str, Look]]
    covers: list[int]  # indexes into `Sight.marks`
    clear: dict[str, float]  # by `loc`: the share of its size at which it would cover nothing


class File(NamedTuple):
    format: str
    dpi: float
    live_text: bool  # a vector format that keeps text as text, in TrueType


class Sight(NamedTuple):
    box: Box  # of the picture
    page: list[float]  # the figure's box, which a cropped picture differs from
    inches: list[float]  # of the figure, which a cropped picture differs from
    dpi: float  # the figure's own
    files: list[File]  # that it is saved to
    cropped: bool  # to what is drawn, by `bbox_inches="tight"` or a notebook
    layout: str  # the engine that runs at each drawing: "constrained", "tight" or ""
    background: str
    lines: list[int]
    defaults: dict[str, float]  # the rcParams for type sizes and line widths, in points
    panels: list[Panel]
    texts: list[Text]
    marks: list[Mark]
    legends: list[Legend]


def read_sight(report: Mapping[str, Any]) -> Sight:
    """From the worker's JSON."""

    def made(kind: Any, row: Mapping[str, Any], **parts: Any) -> Any:
        return kind(**{**row, "box": Box(*row["box"]), **parts})

    return made(
        Sight,
        report,
        files=[File(*file) for file in report["files"]],
        panels=[made(Panel, p, x=Axis(**p["x"]), y=Axis(**p["y"])) for p in report["panels"]],
        texts=[made(Text, text) for text in report["texts"]],
        marks=[made(Mark, mark, look=Look(**mark["look"])) for mark in report["marks"]],
        legends=[
            made(Legend, key, entries=[(label, Look(**look)) for label, look in key["entries"]])
            for key in report["legends"]
        ],
    )
