"""Finds figures while tracing as little of the script as will do.

A unit is a top-level function or class, or else the module's own code. A long unit is traced
in a window around the cursor, which grows until no figure's name crosses its edges.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from codemend_lsp.syntax.outline import MODULE, Place
from codemend_lsp.tracing.drafts import CallDraft, FigureDraft, figure_of
from codemend_lsp.tracing.fact_builder import extent
from codemend_lsp.tracing.trace import Reading
from codemend_lsp.tracing.tracer import Tracer, starts_afresh

_RECEIVER = re.compile(r"(?<![\w.])(\w+)[.\[]")
_SHORT_UNIT = 120  # logical lines; up to here a unit is traced whole


class FigureSearch:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.outline = reading.outline
        self._windows: dict[Tracer, tuple[int, int]] = {}  # the unit and first line of each
        self._traces: dict[tuple[int, int, int], Tracer] = {}
        self._seams: dict[int, list[int]] = {}

    def unit(self, line: int) -> int:
        top = self.outline.top(line)
        return top if line >= 0 and self.outline.lines[top].name else MODULE

    def _trace(self, unit: int, start: int, end: int) -> Tracer:
        if (unit, start, end) not in self._traces:
            tracer = self._traces[unit, start, end] = Tracer(self.reading)
            lines = self.outline.body(unit)[start:end]
            self._windows[tracer] = unit, lines[0] if start else 0
            tracer.run_unit(unit, lines)
            tracer.run_inner_functions()
        return self._traces[unit, start, end]

    def _around(self, unit: int, line: int | None) -> Tracer:
        body = self.outline.body(unit)
        is_class = unit != MODULE and self.outline.lines[unit].head == "class"
        if (
            line is None
            or is_class
            or len(body) - (unit == MODULE) * len(self._units) <= _SHORT_UNIT
        ):
            return self._trace(unit, 0, len(body))
        at, reach, seams = max(0, bisect_right(body, line) - 1), 2, self._seams_of(unit)
        split = bisect_right(seams, at)
        while True:
            start = self._cut(unit, seams[:split][::-1], reach, 0)
            end = self._cut(unit, seams[split:], reach // 2, len(body))
            tracer = self._trace(unit, start, end)
            if end - start == len(body) or self._is_complete(tracer, unit, start, end, body[at]):
                return tracer
            reach *= 4

    def _seams_of(self, unit: int) -> list[int]:
        """The few places in a unit's body that `_cut` need look at."""
        if unit in self._seams:
            return self._seams[unit]
        outline, body, lines = self.outline, self.outline.body(unit), self.outline.lines
        own = (at for at, n in enumerate(body) if lines[n].opens_figure or lines[n].ends_figure)
        cells = (bisect_right(body, outline.line_at(at - 1)) for at in outline.all_cells.starts)
        found = {*cells, *(at + step for at in own for step in (0, 1))}
        return self._seams.setdefault(unit, sorted(found - {0, len(body)}))

    def _cut(self, unit: int, indices: Iterable[int], count: int, otherwise: int) -> int:
        """The `count`th place where one figure gives way to the next."""
        outline, body = self.outline, self.outline.body(unit)
        for index in indices:
            line, before = body[index], body[index - 1]
            new_cell = outline.cell(line) != outline.cell(before) and starts_afresh(outline, line)
            after_end = outline.lines[before].ends_figure and not outline.lines[line].ends_figure
            begins = new_cell or after_end or outline.lines[line].opens_figure
            if begins and outline.parent(line) == unit and not (count := count - 1):
                return index
        return otherwise

    def _is_complete(self, tracer: Tracer, unit: int, start: int, end: int, asked: int) -> bool:
        outline, body = self.outline, self.outline.body(unit)
        # The line asked about may use axes that this window has no reason to suspect.
        receivers = _RECEIVER.findall(outline.lines[asked].code)
        bound = (self.reading.names.binding(name, Place(asked)) for name in receivers)
        reads = tracer.reads | {b.place.line for b in bound if b and b.how != "import"}
        earlier = (line for line in reads if unit < line < body[start])
        if not tracer.canvas.figures or any(map(tracer.matters, earlier)):
            return False
        if tracer.canvas.is_numbered:
            return False
        after = outline.span_between(body[end - 1] + 1, outline.end(unit))
        for name, thing in tracer.frame.things.items():
            if figure_of(thing):
                later = (n for n in outline.occurrences(name, after) if self.unit(n) == unit)
                following = next(later, None)
                if following is not None and name not in outline.lines[following].stores:
                    return False
        return True

    @cached_property
    def _units(self) -> list[int]:
        lines = self.outline.lines
        return [
            line for line in self.outline.body(MODULE) if lines[line].name and not lines[line].width
        ]

    def _traces_of(
        self, unit: int, line: int | None, callees: tuple[int, ...] = ()
    ) -> list[Tracer]:
        """The traces that reach a unit: those of its callers, or else its own."""
        callers: list[Tracer] = []
        if unit != MODULE and self.outline.lines[unit].head == "def" and len(callees) < 4:
            for site in self._call_sites(unit):
                if (caller := self.unit(site)) not in (unit, *callees):
                    found = self._traces_of(
                        caller, None if line is None else site, (*callees, unit)
                    )
                    callers += [t for t in found if unit in t.entered and t not in callers]
                    if callers and line is not None:
                        break
        return callers or [self._around(unit, line)]

    def _call_sites(self, unit: int) -> Iterator[int]:
        outline = self.outline
        if self._is_listing:
            return iter(self._mentions.get(outline.lines[unit].name, ()))
        return outline.occurrences(outline.lines[unit].name)

    @property
    def _is_listing(self) -> bool:
        """Whether so many units are being visited that one index beats a search for each."""
        return len(self._traces) > 8

    @cached_property
    def _mentions(self) -> dict[str, list[int]]:
        mentions: dict[str, list[int]] = {}
        for number, line in enumerate(self.outline.lines):
            for name in line.words & self.outline.function_names:
                mentions.setdefault(name, []).append(number)
        return mentions

    @cached_property
    def _all(self) -> list[Tracer]:
        units = (MODULE, *self._units)
        return list(dict.fromkeys(t for unit in units for t in self._traces_of(unit, None)))

    def figures(self) -> list[FigureDraft]:
        return sorted(_figures(self._all), key=extent)

    def loose_calls(self, line: int | None) -> list[CallDraft]:
        traces = self._all if line is None else self._traces_of(self.unit(line), line)
        return [call for tracer in traces for call in tracer.canvas.loose]

    def style_calls(self) -> list[CallDraft]:
        found: list[CallDraft] = []
        lines, imports = self.outline.lines, self.reading.imports
        for number in [n for n, line in enumerate(lines) if line.may_style]:
            if not imports.starred and lines[number].words.isdisjoint(imports.plotting_names):
                continue
            tracer = Tracer(self.reading)
            tracer.run([number])
            found += [call for call in tracer.canvas.loose if call.function.role == "style"]
        return found

    def figure_at(self, here: Place) -> FigureDraft | None:
        while (
            0 <= here.line < len(self.outline.lines) - 1
            and self.outline.lines[here.line].head == "@"
        ):
            here = Place(here.line + 1)  # a decorator belongs to the function below it
        unit = self.unit(here.line)
        figures = _figures(self._traces_of(unit, max(here.line, 0)))
        if unit != MODULE:
            inside = range(unit, self.outline.end(unit))
            figures = [f for f in figures if any(place.line in inside for place in f.places)]
            if figures:
                return _holding(figures, here) or _nearest(figures, here, inside)
            figures = _figures([self._around(MODULE, here.line)])
        if found := _holding(figures, here):
            return found
        split = bisect_right(self._units, here.line)
        figures += self._first_with(self._units[:split][::-1])
        if not any(extent(figure)[0] <= here for figure in figures):
            figures += self._first_with(self._units[split:])
        return _nearest(figures, here, range(len(self.outline.lines))) if figures else None

    def first_figure_in(self, lines: range) -> FigureDraft | None:
        """Of those with a statement among the lines. Found from the last, a figure at a time."""
        first, end = None, lines.stop
        while end > lines.start and (figure := self.figure_at(Place(end - 1))):
            inside = [place.line for place in figure.places if lines.start <= place.line < end]
            if not inside:
                break
            first, end = figure, min(inside)
        return first

    def last_figure(self) -> FigureDraft | None:
        """The last that draws something, or failing that the last."""
        drawn = (f for f in self.backwards() if any(c.function.role == "draw" for c in f.calls))
        return next(drawn, None) or next(self.backwards(), None)

    def backwards(self) -> Iterator[FigureDraft]:
        """Every figure, by where it ends, tracing only as far as they are taken."""
        seen: set[tuple[Place, ...]] = set()
        line = len(self.outline.lines) - 1
        while line >= 0:
            unit = self.unit(line)
            previous = bisect_right(self._units, line)
            first = (
                unit
                if unit != MODULE
                else self.outline.end(self._units[previous - 1])
                if previous
                else 0
            )
            traces = self._traces_of(unit, line)
            window = self._windows.get(traces[0], (MODULE, 0))
            first = max(first, window[1]) if window[0] == unit else first
            found = [f for f in _figures(traces) if first <= extent(f)[1].line <= line]
            for figure in sorted(found, key=lambda figure: extent(figure)[::-1], reverse=True):
                if (key := _signature(figure)) not in seen:
                    seen.add(key)
                    yield figure
            line = min(first, line) - 1

    def _first_with(self, units: Iterable[int]) -> list[FigureDraft]:
        found = (_figures(self._traces_of(unit, self.outline.end(unit) - 1)) for unit in units)
        return next(filter(None, found), [])


def _signature(figure: FigureDraft) -> tuple[Place, ...]:
    return tuple(sorted({call.place for call in figure.calls}))


def _figures(traces: Iterable[Tracer]) -> list[FigureDraft]:
    """A function that is called twice makes the same figure twice; it counts once."""
    distinct: dict[tuple[Place, ...], FigureDraft] = {}
    for tracer in traces:
        for figure in tracer.canvas.figures:
            distinct.setdefault(_signature(figure), figure)
    return [figure for figure in distinct.values() if figure.calls]


def _holding(figures: list[FigureDraft], here: Place) -> FigureDraft | None:
    on_line = [figure for figure in figures if here in figure.places]
    around = on_line or [f for f in figures if extent(f)[0] <= here <= extent(f)[1]]
    return _nearest(around, here, range(here.line + 1)) if around else None


def _nearest(figures: list[FigureDraft], here: Place, lines: range) -> FigureDraft:
    """The figure with the last statement up to here, or else with the first after."""
    marks = [(place, n) for n, f in enumerate(figures) for place in f.places if place.line in lines]
    before = [mark for mark in marks if mark[0] <= here]
    return figures[(max(before) if before else min(marks))[1]]
