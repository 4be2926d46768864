"""Follows a run of statements, to learn which figure and panel each plotting call is for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.script.building import Builder
from codemend_lsp.script.callees import Callees, rc_key
from codemend_lsp.script.calls import call_fact, rc_fact
from codemend_lsp.script.environment import Environment
from codemend_lsp.script.facts import Panel, Use
from codemend_lsp.script.limits import DEEPEST_HELPERS
from codemend_lsp.script.outline import Place
from codemend_lsp.script.state import State
from codemend_lsp.script.syntax import Clause, Node
from codemend_lsp.script.things import Axes, AxesArray, Library, Result, Several, Sheet, Thing

_FLATTENING = ("flat", "flatten", "ravel", "values", "tolist", "reshape")
_PASSING = ("list", "reversed", "ravel", "array", "atleast_1d")
_MAKES_FIGURE = frozenset(["subplots", "figure", "subplot_mosaic"])


class Tracer:
    def __init__(self, builder: Builder, callees: Callees) -> None:
        self._builder, self._outline, self._callees = builder, builder.outline, callees
        self.state = State()
        self._names = Environment(builder, callees, self.state)
        self.helpers: dict[int, tuple[dict[str, Panel], list[Sheet]]] = {}  # by their `def` line

    def trace(self, numbers: Sequence[int]) -> None:
        outline, cell = self._outline, None
        for number in numbers:
            line = outline.lines[number]
            if line.name or line.head in ("import", "magic") or not self._may_matter(number):
                continue
            if outline.cells and cell != (cell := outline.cell(number)):
                self.state.sheet = None
            for part, clause in enumerate(line.clauses):
                self._names.place = Place(number, part)
                self._clause(clause)

    def _may_matter(self, number: int) -> bool:
        line = self._outline.lines[number]
        return self._callees.may_plot(line) or any(word in self._names.known for word in line.words)

    def _clause(self, clause: Clause) -> None:
        place = self._names.place
        if clause.kind == "for":
            self._names.loop(clause.targets[0], self._evaluate(clause.values[0]))
        elif clause.targets and (key := rc_key(clause.targets[0], self._library)):
            self.state.style_calls.append(rc_fact(self._builder, place, key, clause))
        else:
            for value in clause.values:
                thing = self._evaluate(value)
                self._names.place = place
                if clause.kind == "leave":
                    self._names.returned = thing
                for target in clause.targets if clause.kind == "plain" else ():
                    self._names.bind(target.bare, thing)

    def _library(self, node: Node) -> str | None:
        return self._callees.library(node, self._names.place)

    def _evaluate(self, node: Node) -> Thing:
        node = node.bare
        if (dotted := node.dotted) and dotted in self._names.known:
            return self._names.known[dotted]
        if node.kind in ("name", "attribute") and (path := self._library(node)):
            return Library(path)
        if node.kind == "attribute":
            return self._names.attribute(self._evaluate(node.children[0]), node.name)
        if node.kind == "index":
            return self._names.index(self._evaluate(node.children[0]), node)
        if node.kind == "call":
            return self._call(node)
        things = [self._evaluate(child) for child in node.children]
        if node.kind not in ("tuple", "list") or not any(things):
            return things[0] if node.kind == "keyword" else None
        axes = [thing for thing in things if isinstance(thing, Axes)]
        if len(axes) == len(things):
            return AxesArray(axes[0].sheet, tuple(thing.panel for thing in axes))
        return Several(tuple(things))

    def _call(self, node: Node) -> Thing:
        callee, place = node.children[0], self._names.place
        receiver = self._evaluate(callee.children[0]) if callee.kind == "attribute" else None
        if callee.kind == "attribute" and receiver is None:
            receiver = self._names.made_elsewhere(callee.children[0].bare, callee.name)
        things = [self._evaluate(child) for child in node.children[1:]]
        self._names.place = place
        if (plain := self._without_call(callee, receiver, things)) is not None:
            return plain
        found = self._callees.function(node, place, receiver)
        if found is None:
            return self._helper(node, things)
        function, kind = found
        given = [
            t
            for child, t in zip(node.children[1:], things, strict=True)
            if child.name == "ax" and child.kind == "keyword"
        ]
        if (keyword := node.keyword("ax")) and given == [None]:
            given = [self._names.made_elsewhere(keyword.bare, "plot")]
        on = receiver if not isinstance(receiver, Library) else None
        if function.role == "draw" or (on is None and function.name != "plt.colorbar"):
            first = things[:1] if function.owner == "library" or function.role == "output" else []
            on = next(
                filter(None, [*given, on, *(t for t in first if not isinstance(t, Library))]), None
            )
        if function.owner == "library" and isinstance(on, Result):
            on = Axes(on.sheet, on.call.panel) if on.call.panel else on.sheet
        sizes = [
            node.keyword(n) or next(iter(node.positional[at:]), None)
            for at, n in enumerate(("nrows", "ncols"))
        ]
        count = self._builder.names.count
        rows, columns = (
            count(size, place) if size and function.name == "plt.subplots" else 1 for size in sizes
        )
        return self.state.record(
            call_fact(self._builder, place, node, function, kind, receiver),
            function,
            on,
            (rows, columns),
        )

    def _without_call(self, callee: Node, receiver: Thing, things: list[Thing]) -> Thing:
        """Calls that only hand over a figure or its panels."""
        name, state = callee.name, self.state
        if isinstance(receiver, AxesArray) and name in _FLATTENING:
            return replace(receiver, columns=0, keys=())
        if name in ("gca", "gcf", "sca") and (isinstance(receiver, Sheet) or self._library(callee)):
            if name == "sca" and things and isinstance(things[0], Axes):
                state.sheet, things[0].sheet.current = things[0].sheet, things[0].panel
            sheet = receiver if isinstance(receiver, Sheet) else state.current_sheet()
            return sheet if name == "gcf" else state.current_axes(sheet)
        if name in ("get_figure", "get_axes") and receiver:
            return self._names.attribute(receiver, name.removeprefix("get_"))
        if any(things) and name in ("zip", "enumerate") and callee.kind == "name":
            return Several((None, things[0]) if name == "enumerate" else tuple(things))
        if name in _PASSING and things and isinstance(things[0], AxesArray):
            return replace(things[0], columns=0) if name == "ravel" else things[0]
        return None

    def _helper(self, node: Node, things: list[Thing]) -> Thing:
        """A call of the script's own function, or of any other that is handed a panel."""
        place, statement = self._names.place, self._builder.statement(self._names.place)
        axes = [thing for thing in things if isinstance(thing, Axes) and not thing.path]
        header = self._callees.definition(node.children[0], place)
        if header is not None and not any(isinstance(t, Axes | AxesArray | Sheet) for t in things):
            words = self._callees.words_in(header)
            is_kept = bool(self._outline.clause(place).targets) and "return" in words
            header = None if words & _MAKES_FIGURE and not is_kept else header
        returned, sheets = self._enter(header, node, things) if header is not None else (None, [])
        strings = tuple(
            n.literal for c in node.children[1:] for n in c.walk() if isinstance(n.literal, str)
        )
        for sheet in dict.fromkeys([*(thing.sheet for thing in axes), *sheets]):
            panels = tuple(thing.panel for thing in axes if thing.sheet is sheet)
            sheet.uses.append(Use(statement, panels or tuple(sheet.panels), strings))
        return returned

    def _enter(self, header: int, node: Node, things: list[Thing]) -> tuple[Thing, list[Sheet]]:
        """A helper is traced once; later calls only add to what its parameters stand for."""
        place, parameters = self._names.place, self._outline.clause(Place(header)).targets
        names = [p.name for p in parameters if p.name not in ("self", "cls")]
        given = {
            child.name if child.kind == "keyword" else next(iter(names[at:]), ""): thing
            for at, (child, thing) in enumerate(zip(node.children[1:], things, strict=True))
        }
        if header in self.helpers:
            panels, sheets = self.helpers[header]
            for name, thing in given.items():
                if name in panels and isinstance(thing, Axes):
                    panels[name].members += thing.panel.members or (thing.panel,)
            return None, sheets
        if len(self._names.known.maps) > DEEPEST_HELPERS:
            return None, []
        scope = self._builder.statement(Place(header)).blocks
        panels = {
            name: Panel(
                name,
                None,
                scope,
                many=True,
                members=t.panel.members or (t.panel,),
                projection=t.panel.projection,
            )
            for name, t in given.items()
            if isinstance(t, Axes)
        }
        own = {
            n: Axes(t.sheet, panels[n]) if isinstance(t, Axes) else t for n, t in given.items() if t
        }
        self.helpers[header] = panels, (sheets := [])
        counts = {sheet: len(sheet.calls) for sheet in self.state.sheets}
        self._names.known, self._names.returned = self._names.known.new_child(own), None
        self.trace(self._outline.body(header))
        shared = {
            name: thing
            for name, thing in self._names.known.maps[0].items()
            if name.startswith("self.")
        }
        self._names.known, self._names.place = self._names.known.parents, place
        self._names.known.update(shared)
        sheets += [s for s in self.state.sheets if len(s.calls) > counts.get(s, 0)]
        returned = self._names.returned
        if isinstance(returned, Axes) and returned.panel in panels.values():
            returned = Axes(returned.sheet, returned.panel.members[0])
        return returned, sheets
