"""The things in a picture that can be pointed at, each with the code that made it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import is_a, role_of
from codemend_lsp.features.moving import LEGENDS, is_movable_note
from codemend_lsp.features.pointing import Aim, Rail
from codemend_lsp.preview.sight import Box, Legend, Mark, Panel, Sight, Text
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import Lines
from codemend_lsp.understanding.setting import Pointer

Thing = TypeVar("Thing")
Outline = list[list[float]]

MOST_SERIES = 60  # of one call; more are one part
_SPOT = 4.5  # half the side of the square around a point
_LONGEST_NAME = 30
_DESCENT = 0.21  # of a line of type, below its baseline
# What lies on what: the first is at the bottom.
_LEVELS = "panel image span area wedge bars bar shape points rule line text legend".split()
_MARKS = {"rule": "line", "span": "band", "wedge": "slice"}
_TEXTS = {
    "title": ("title", "plt.title"),
    "suptitle": ("figure title", "plt.suptitle"),
    "xlabel": ("x label", "plt.xlabel"),
    "ylabel": ("y label", "plt.ylabel"),
    "zlabel": ("z label", "plt.gca.set_zlabel"),
    "note": ("note", ""),
    "figure note": ("note", ""),
    "xtick": ("x tick labels", "plt.xticks"),
    "ytick": ("y tick labels", "plt.yticks"),
}


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    kind: str  # one of _LEVELS
    outline: Outline  # lines of x, y, x, y..., in fractions of the picture from its top left
    solid: bool  # each line is closed, and what it encloses belongs to the part
    span: Span | None  # of the code that made it
    aim: Aim
    members: tuple[Part, ...] = ()

    @property
    def level(self) -> int:
        return _LEVELS.index(self.kind)


def parts_of(sight: Sight, script: Script) -> list[Part]:
    """In the order for stepping through them: each panel's data first, and the panel last."""
    return list(_Reader(sight, script).parts())


class _Reader:
    def __init__(self, sight: Sight, script: Script) -> None:
        self._sight, self._script, self._lines = sight, script, Lines(script.text)
        counted = [n for n, p in enumerate(sight.panels) if p.kind not in ("colorbar", "inset")]
        self._places: dict[int | None, int] = {
            number: place for place, number in enumerate(counted) if len(counted) > 1
        }
        self._calls: dict[int, Call | None] = {}

    def parts(self) -> Iterator[Part]:
        for panel in [*range(len(self._sight.panels)), None]:
            place = f"panel {self._places[panel] + 1}" if panel in self._places else ""
            for part in self._panel_parts(panel):
                name = place if part.kind == "panel" else f"{part.name} in {place}"
                yield replace(part, name=name) if place else part

    def _panel_parts(self, number: int | None) -> Iterator[Part]:
        sight = self._sight
        panel = None if number is None else sight.panels[number]
        texts = [text for text in sight.texts if text.panel == number and text.role in _TEXTS]
        if panel and panel.kind == "colorbar":
            boxes = [panel.box, *(text.box for text in texts)]
            yield self._boxed("colorbar", "text", boxes, panel.lines, None, "plt.colorbar")
            return
        marks = [mark for mark in sight.marks if mark.panel == number]
        for made in _grouped(marks, lambda mark: tuple(mark.lines)):
            yield from self._series(made, texts)
        yield from (self._legend(legend) for legend in sight.legends if legend.panel == number)
        for alike in _grouped(texts, lambda text: (text.role, *text.lines)):
            yield self._text(alike)
        if panel and panel.kind != "twin":  # which would cover the one under it
            yield self._boxed("panel", "panel", [panel.box], panel.lines, number, "")

    def _series(self, marks: list[Mark], texts: list[Text]) -> Iterator[Part]:
        """Those of one call are told apart by name or by colour. Else they are one, as a box is."""
        marks = [mark for mark in marks if mark.box.width or mark.box.height]
        call = self._call(marks[0].lines) if marks else None
        if call is None:
            return
        colours = {mark.look.colour for mark in marks}
        labels = {mark.label for mark in marks} - {""}
        is_apart = len(marks) in (len(colours), len(labels)) and len({m.kind for m in marks}) == 1
        if len(marks) == 1:
            whole = self._mark(marks, marks[0].label)
            yield replace(whole, members=tuple(self._bars(marks[0], whole, texts)))
        elif is_apart and len(marks) <= MOST_SERIES:
            in_loop = any(block.kind == "for" for block in call.statement.blocks)
            for index, mark in enumerate(marks):
                name = mark.label or self._entry(mark) or self._category(mark, mark.box, texts)
                part = self._mark([mark], name, index)
                yield _picking(part, None if in_loop else name or None, index)
        else:
            yield self._mark(marks, next(iter(labels)) if len(labels) == 1 else "")

    def _mark(self, marks: list[Mark], name: str, index: int | None = None) -> Part:
        first = max(marks, key=lambda mark: (bool(mark.outline["fills"]), mark.parts))
        fills = [line for mark in marks for line in mark.outline["fills"]]
        spots = [mark.outline["spots"] for mark in marks]
        squares = [
            _corners(Box(x, y, x, y).padded(_SPOT))
            for flat in spots
            for x, y in zip(flat[::2], flat[1::2], strict=True)
        ]
        strokes = [line for mark in marks for line in mark.outline["strokes"]]
        solid = bool(fills) or not strokes
        outline = (fills + squares or [_corners(first.box)]) if solid else strokes
        noun = _MARKS.get(first.kind, first.kind) + "s" * (len(marks) > 1 and not solid)
        call = self._call(first.lines)
        if call and is_a(call, "boxes"):
            noun = "boxes"
        title = _named(noun, name) if name or index is None else f"{noun} {index + 1}"
        return self._part(title, first.kind, outline, solid, first.lines, first.panel, None)

    def _bars(self, mark: Mark, whole: Part, texts: list[Text]) -> Iterator[Part]:
        """Each bar that stands for a category, unlike those of a histogram."""
        bars = mark.outline["fills"] if mark.kind == "bars" else []
        for index, corners in enumerate(bars if 1 < len(bars) <= MOST_SERIES else ()):
            if name := self._category(mark, Box(*corners[:2], *corners[4:6]), texts):
                outline = self._fractions([corners])
                bar = replace(whole, name=_named("bar", name), kind="bar", outline=outline)
                yield _picking(bar, name, index)

    def _category(self, mark: Mark, box: Box, texts: list[Text]) -> str:
        """The tick label nearest to a bar."""
        panel = self._sight.panels[mark.panel]
        along = [axis.ticks == "names" for axis in (panel.x, panel.y)]
        if mark.kind != "bars" or sum(along) != 1:
            return ""
        side = along.index(True)
        middle = (box[side] + box[side + 2]) / 2
        ticks = (text for text in texts if text.role == "xy"[side] + "tick")
        nearest = min(ticks, key=lambda tick: abs(tick.anchor[side] - middle), default=None)
        return nearest.text if nearest else ""

    def _entry(self, mark: Mark) -> str:
        """seaborn leaves its series unlabelled, and draws the legend apart."""
        entries = (entry for legend in self._sight.legends for entry in legend.entries)
        alike = {label for label, look in entries if look.colour == mark.look.colour}
        return alike.pop() if len(alike) == 1 else ""

    def _legend(self, legend: Legend) -> Part:
        call, box = self._call(legend.lines), legend.box
        subject = call.function if call and call.function in LEGENDS else "plt.legend"
        part = self._boxed("legend", "legend", [box], legend.lines, legend.panel, subject)
        return self._movable(part, legend.panel, box[:2], (box.width, box.height))

    def _text(self, texts: list[Text]) -> Part:
        first, call = texts[0], self._call(texts[0].lines)
        noun, subject = _TEXTS[first.role]
        if first.panel is None and first.role.endswith("label"):
            subject = f"plt.gcf.sup{first.role}"
        if first.role.endswith("tick"):
            name = noun
        else:
            name = _named(noun, first.text) if len(texts) == 1 else f"{noun}s"
        boxes = [text.box.padded(1) for text in texts]
        part = self._boxed(name, "text", boxes, first.lines, first.panel, subject or None)
        if subject or len(texts) > 1 or not (call and is_movable_note(call)):
            return part
        at = _aligned(first) if call.function == "plt.annotate" else first.anchor
        away = [place - point for place, point in zip(at, first.anchor, strict=True)]
        return self._movable(part, first.panel, at, away)

    def _movable(
        self, part: Part, number: int | None, at: Sequence[float], sizes: Sequence[float]
    ) -> Part:
        sight = self._sight
        panel = None if number is None else sight.panels[number]
        frame = panel.box if panel else Box(*sight.page)
        if not (frame.width and frame.height) or (panel and panel.kind in ("3d", "inset")):
            return part
        rails = tuple(
            Rail(
                sight.box[side + 2] - sight.box[side],
                round(frame[side + 2] - frame[side], 2),
                round(at[side] - frame[side], 2),
                round(sizes[side], 2),
                *_limits(panel, side),
            )
            for side in (0, 1)
        )
        return replace(part, aim=part.aim._replace(rails=rails, on_figure=panel is None))

    def _boxed(
        self,
        name: str,
        kind: str,
        boxes: list[Box],
        lines: list[int],
        panel: int | None,
        subject: str | None,
    ) -> Part:
        return self._part(name, kind, list(map(_corners, boxes)), True, lines, panel, subject)

    def _part(
        self,
        name: str,
        kind: str,
        outline: Outline,
        solid: bool,
        lines: list[int],
        panel: int | None,
        subject: str | None,
    ) -> Part:
        """With no `subject`, it is the function of the call that made the thing."""
        call = self._call(lines)
        span = call.span if call else self._line(lines[0]) if lines else None
        home = call or self._call_in(panel)
        offset = home.callee.start if home else span.start if span else 0
        subject = call.function if call and subject is None else subject or ""
        beside = not call or call.function != subject
        noun = name.partition(" “")[0].rstrip(" 0123456789") if subject else ""
        aim = Aim(Pointer(offset, None, None, self._places.get(panel), beside, noun), subject)
        return Part(name, kind, self._fractions(outline), solid, span, aim)

    def _call_in(self, panel: int | None) -> Call | None:
        """Any that draws there, for what no line of the script made."""
        marks = (mark for mark in self._sight.marks if panel in (None, mark.panel))
        lines = [*(mark.lines for mark in marks), self._sight.lines]
        return next(filter(None, map(self._call, lines)), None)

    def _call(self, lines: list[int]) -> Call | None:
        """The plotting call on the innermost of the lines that has one."""
        for number in lines:
            if number not in self._calls:
                line = self._line(number)
                here = (c for c in self._script.calls if c.span.start <= line.end)
                here = (call for call in here if line.start < call.span.end)
                self._calls[number] = min(here, key=_unlikelihood, default=None)
        return next(filter(None, map(self._calls.get, lines)), None)

    def _line(self, number: int) -> Span:
        return self._lines.line_span(self._lines.offset(number - 1, 0))

    def _fractions(self, outline: Outline) -> Outline:
        box = self._sight.box
        origins, lengths = (box.left, box.top), (box.width, -box.height)
        return [
            [round((value - origins[n % 2]) / lengths[n % 2], 4) for n, value in enumerate(line)]
            for line in outline
        ]


def _grouped(things: Iterable[Thing], key: Callable[[Thing], object]) -> list[list[Thing]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return list(groups.values())


def _unlikelihood(call: Call) -> tuple[bool, int]:
    """Of several calls on one line, as in `df.plot().set_title(...)`."""
    return role_of(call) not in ("draw", "mark"), call.span.start - call.span.end


def _picking(part: Part, name: str | None, index: int) -> Part:
    pointer = replace(part.aim.pointer, name=name, index=index)
    return replace(part, aim=part.aim._replace(pointer=pointer))


def _named(noun: str, name: str) -> str:
    words = " ".join(name.split())
    short = words if len(words) <= _LONGEST_NAME else words[: _LONGEST_NAME - 1] + "…"
    return f"{noun} “{short}”" if short else noun


def _corners(box: Box) -> list[float]:
    left, bottom, right, top = box
    return [left, bottom, right, bottom, right, top, left, top]


def _aligned(text: Text) -> list[float]:
    box, (across, up) = text.box, text.align
    x = {"left": box.left, "right": box.right}.get(across, box.left + box.width / 2)
    ys = {"bottom": box.bottom, "top": box.top, "baseline": box.bottom + _DESCENT * text.size}
    return [x, ys.get(up, box.bottom + box.height / 2)]


def _limits(panel: Panel | None, side: int) -> tuple[float, float, float]:
    axis = panel and (panel.x, panel.y)[side]
    is_flat = panel and panel.kind in ("plain", "twin")
    if not (axis and is_flat and axis.scale in ("linear", "log") and axis.ticks != "dates"):
        return 0, 0, 0
    return axis.low, axis.high, float(axis.scale == "log")
