"""The runs of statements that are traced together, each only when it is asked for."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from codemend_lsp.script.building import Builder
from codemend_lsp.script.callees import Callees
from codemend_lsp.script.facts import Call, Figure
from codemend_lsp.script.limits import DEEPEST_HELPERS
from codemend_lsp.script.outline import MODULE, Place
from codemend_lsp.script.tracing import Tracer

_LONG_BODY = 150  # lines; a longer one is cut where a new figure begins
_SHORTEST_RUN = 30
_STYLE_WORDS = frozenset(
    "rcParams rc style set set_theme set_style set_context set_palette xkcd".split()
)


class Unit(NamedTuple):
    scope: int
    run: int


class Traced(NamedTuple):
    figures: list[Figure]
    style_calls: list[Call]
    helpers: frozenset[int]


class Units:
    def __init__(self, builder: Builder) -> None:
        self._builder, self._outline = builder, builder.outline
        self.callees = Callees(builder.names)
        self._runs: dict[int, list[list[int]]] = {}
        self._traced: dict[Unit, Traced] = {}
        self._owners: dict[int, Unit | None] = {}

    def runs(self, scope: int) -> list[list[int]]:
        if scope not in self._runs:
            lines = self._outline.lines
            body = [number for number in self._outline.body(scope) if not lines[number].name]
            runs = self._runs[scope] = [[]] if len(body) > _LONG_BODY else [body]
            is_shown = False
            for number in body if len(body) > _LONG_BODY else ():
                line = lines[number]
                opens = (
                    "subplots(" in line.text
                    or "figure(" in line.text
                    or "show(" in lines[number - 1].text
                )
                if (
                    opens
                    and line.width == lines[body[0]].width
                    and (is_shown or len(runs[-1]) > _SHORTEST_RUN)
                ):
                    runs.append([])
                    is_shown = False
                is_shown = is_shown or "show(" in line.text or "close(" in line.text
                runs[-1].append(number)
        return self._runs[scope]

    def traced(self, unit: Unit) -> Traced:
        if unit not in self._traced:
            self._traced[unit] = self._trace(self.runs(unit.scope)[unit.run])
        return self._traced[unit]

    def _trace(self, numbers: list[int]) -> Traced:
        tracer = Tracer(self._builder, self.callees)
        tracer.trace(numbers)
        figures = [sheet.finished() for sheet in tracer.state.sheets if sheet.calls]
        return Traced(figures, tracer.state.style_calls, frozenset(tracer.helpers))

    def holding(self, line: int, depth: int = 0) -> Unit:
        """The unit in which a line is traced: for a helper's, that of its caller."""
        outline = self._outline
        scope = line if outline.lines[line].head == "def" else outline.scopes(Place(line))[0]
        if scope != MODULE and (owner := self._owner(scope, depth)):
            return owner
        starts = [run[0] for run in self.runs(scope) if run]
        return Unit(scope, max(0, bisect_right(starts, line) - 1))

    def _owner(self, header: int, depth: int) -> Unit | None:
        if header not in self._owners:
            self._owners[header] = None
            for caller in self.callees.callers(header)[:5] if depth < DEEPEST_HELPERS else ():
                unit = self.holding(caller, depth + 1)
                if header in self.traced(unit).helpers:
                    self._owners[header] = unit
                    break
        return self._owners[header]

    @cached_property
    def all(self) -> list[Unit]:
        """In text order, helpers included."""
        scopes = [MODULE, *(at for at, line in enumerate(self._outline.lines) if line.name)]
        runs = [(run[0], Unit(s, at)) for s in scopes for at, run in enumerate(self.runs(s)) if run]
        return [unit for _, unit in sorted(runs)]

    def figures(self, unit: Unit) -> list[Figure]:
        """None for a helper, whose calls are in its caller's figures."""
        is_helper = unit.scope != MODULE and self._owner(unit.scope, 0)
        return [] if is_helper else self.traced(unit).figures

    @cached_property
    def style_calls(self) -> list[Call]:
        lines = self._outline.lines
        body = (number for run in self.runs(MODULE) for number in run)
        return self._trace(
            [
                n
                for n in body
                if not _STYLE_WORDS.isdisjoint(lines[n].words) and "ax" not in lines[n].words
            ]
        ).style_calls
