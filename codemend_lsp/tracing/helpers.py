"""Calls of the script's own functions. One is traced once for each figure that it is handed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.limits import DEEPEST_HELPERS, MOST_RERUNS
from codemend_lsp.syntax.outline import Place
from codemend_lsp.tracing.drafts import (
    FigureDraft,
    Frame,
    Group,
    Helper,
    PanelDraft,
    Thing,
    add_members,
    figure_of,
    panels_in,
    stand_in,
)
from codemend_lsp.tracing.pyplot_state import Given
from codemend_lsp.tracing.trace import Trace


class Helpers:
    def __init__(self, trace: Trace, run: Callable[[Iterable[int]], list[int]]) -> None:
        """`run` traces some lines, and returns the functions and classes that they define."""
        self._run = run
        self.trace = trace
        self.outline = trace.outline
        self._stack: list[int] = []
        self._runs: dict[tuple[int, FigureDraft | None], tuple[Frame, Given]] = {}
        self._budget = MOST_RERUNS * len(self.outline.lines)

    def call(self, helper: Helper, node: Node, given: Given) -> Thing:
        trace, outline, header = self.trace, self.outline, helper.header
        body = range(header, outline.end(header))
        figure = next(filter(None, map(figure_of, given.values())), None)
        panels = [panel for thing in given.values() for panel in panels_in(thing)]
        if not figure:
            if not any(map(trace.matters, body[1:] or body)):
                return None
            if any(outline.lines[number].opens_figure for number in body):
                clause = outline.clause(trace.place)
                if clause.kind == "plain" and not clause.targets and clause.values[0] is node:
                    trace.canvas.deferred = partial(self._enter, helper, {})
                    return None
                return self._enter(helper, {}).returned
            figure = trace.canvas.open_figure
            if figure and figure.current and any("plt" in outline.lines[n].words for n in body):
                panels = [figure.current]
                given = {**given, "": figure.current}
        trace.record_use(node, panels)
        if earlier := figure and self._runs.get((header, figure)):
            frame, stand_ins = earlier
            for key, thing in self._by_parameter(helper, given).items():
                for old, new in zip(panels_in(stand_ins.get(key)), panels_in(thing), strict=False):
                    add_members(old, [new])
        else:
            scope = (*outline.function_scope(Place(header)), header)
            stand_ins = {
                key: _standing_in(thing, scope)
                for key, thing in self._by_parameter(helper, given).items()
            }
            is_bare = figure and not figure.panels
            frame = self._enter(helper, stand_ins)
            if figure and is_bare:  # as after `plt.figure()`: the helper has made its panels
                trace.record_use(node, list(figure.panels))
            self._runs[header, figure] = frame, stand_ins
        returned = frame.returned
        handed_back = (key for key, thing in stand_ins.items() if thing is returned)
        name = next(handed_back, None)
        return returned if name is None else self._by_parameter(helper, given).get(name)

    def _by_parameter(self, helper: Helper, given: Given) -> Given:
        parameters = self.outline.clause(Place(helper.header)).targets
        names = [p.name for p in parameters if p.kind == "name"][helper.is_method :]
        named = {
            names[k] if isinstance(k, int) and k < len(names) else k: v for k, v in given.items()
        }
        return {key: thing for key, thing in named.items() if key in names or key == ""}

    def _enter(self, helper: Helper, arguments: Given) -> Frame:
        """Traces a function's body. The argument "" takes the place of pyplot's current axes."""
        trace, header, body = self.trace, helper.header, self.outline.body(helper.header)
        frame = Frame(header, helper.frame)
        self._budget -= len(body)
        if header in self._stack or len(self._stack) >= DEEPEST_HELPERS or self._budget < 0:
            return frame
        saved, trace.frame, trace.place = (trace.frame, trace.place), frame, Place(header)
        self._stack.append(header)
        trace.entered.add(header)
        trace.canvas.depth += 1
        implicit, current = arguments.get(""), None
        if isinstance(implicit, PanelDraft):
            current, implicit.figure.current = implicit.figure.current, implicit
        for name, thing in arguments.items():
            if name:
                trace.bind_name(str(name), thing, None, Place(header))
        trace.postponed += [(inner, frame) for inner in self._run(body)]
        if isinstance(implicit, PanelDraft) and implicit.figure.current is implicit:
            implicit.figure.current = current
        trace.canvas.depth -= 1
        self._stack.pop()
        trace.frame, trace.place = saved
        frame.finished = True
        return frame


def _standing_in(thing: Thing, scope: tuple[int, ...]) -> Thing:
    if isinstance(thing, Group) and not thing.figure:
        items = [_standing_in(item, scope) for item in thing.items]
        return Group(items, thing.keys, dimensions=thing.dimensions)
    return stand_in([thing], None, scope) if isinstance(thing, PanelDraft) else thing
