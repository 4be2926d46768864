"""What a trace knows so far: which name stands for which figure, panel or artist."""

from __future__ import annotations

import re
from typing import NamedTuple

from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.imports import Imports
from codemend_lsp.syntax.outline import MODULE, Outline, Place
from codemend_lsp.tracing import axes_arrays
from codemend_lsp.tracing.data_kinds import Data
from codemend_lsp.tracing.drafts import (
    CallDraft,
    FigureDraft,
    Frame,
    Group,
    Helper,
    Nameable,
    Naming,
    PanelDraft,
    Spec,
    Thing,
    figure_of,
    panels_in,
)
from codemend_lsp.tracing.names import Names
from codemend_lsp.tracing.pyplot_state import Canvas


class Reading(NamedTuple):
    """What every trace of one buffer shares."""

    outline: Outline
    names: Names
    data: Data
    imports: Imports
    quote: str
    searches: dict[str, bool]


class Trace:
    def __init__(self, reading: Reading) -> None:
        self.outline, self.names, self.data, self.imports, self._quote, self._searches = reading
        self.canvas = Canvas(self.names)
        self.frame = self._module = Frame(MODULE)
        self.place = Place(0)
        self.entered: set[int] = set()  # the functions that were traced
        self.reads: set[int] = set()  # lines that bind names of which the trace knew nothing
        self.picked: dict[object, dict[object, Thing]] = {}
        self._live = self.imports.plotting_names | self.outline.function_names
        self.postponed: list[tuple[int, Frame]] = []  # functions defined inside those called

    def source(self, node: Node) -> str:
        return self.outline.source(self.place.line, node)

    def anywhere(self, pattern: str) -> bool:
        if pattern not in self._searches:
            self._searches[pattern] = bool(re.search(pattern, self.outline.text))
        return self._searches[pattern]

    def matters(self, number: int) -> bool:
        line = self.outline.lines[number]
        if line.may_plot or not line.words.isdisjoint(self._live):
            return True
        return bool(self.imports.starred) and ("(" in line.gist or "rcParams" in line.words)

    def lookup(self, name: str) -> Thing:
        frame: Frame | None = self.frame
        while frame:
            if name in frame.things:
                return frame.things[name]
            if frame.scope != MODULE and name in self.outline.lines[frame.scope].words:
                return None  # a parameter hides what is outside
            frame = frame.parent
        if name.startswith("self."):
            return self._method(name.removeprefix("self."))
        return None

    def _method(self, name: str) -> Helper | None:
        for scope in self.outline.scopes(self.place)[:-1]:
            if self.outline.lines[scope].head == "class":
                for header in self.names.stores(scope).get(name, ()):
                    if self.outline.lines[header].head == "def":
                        return Helper(header, self._module, is_method=True)
        return None

    def only_method(self, callee: Node) -> Helper | None:
        """In `model.draw(ax)`, the script's one method of that name."""
        outline = self.outline
        if callee.kind != "attribute" or callee.name not in outline.function_names:
            return None
        named = [
            n for n in outline.occurrences(callee.name) if outline.lines[n].name == callee.name
        ]
        is_method = len(named) == 1 and outline.lines[outline.parent(named[0])].head == "class"
        is_bound = is_method and "self" in outline.lines[named[0]].words
        return Helper(named[0], self._module, is_method=True) if is_bound else None

    def frame_of(self, place: Place) -> Frame:
        scope, frame = self.outline.scopes(place)[0], self.frame
        while frame.parent and frame.scope != scope:
            frame = frame.parent
        return frame

    def bind(self, target: Node, thing: Thing, unpacked: bool = False) -> None:
        target = target.bare
        if target.kind in ("tuple", "list"):
            for index, child in enumerate(target.children):
                item: Thing = thing if isinstance(thing, CallDraft) else None
                if isinstance(thing, Group) and thing.figure:
                    row = child.bare.kind in ("tuple", "list")
                    item = (
                        Group(figure=thing.figure)
                        if row
                        else self.canvas.new_panel(thing.figure, self.place)
                    )
                elif isinstance(thing, Group) and len(thing.items) == len(target.children):
                    item = thing.items[index]
                self.bind(child, item, unpacked=True)
        elif name := target.dotted:
            self.bind_name(name, thing, self.place, self.place, unpacked)

    def bind_name(
        self, name: str, thing: Thing, made: Place | None, at: Place | None, unpacked: bool = False
    ) -> None:
        """`at` is the clause that binds the name, and `made` the same unless it is a `def`."""
        frame = self._module if name.startswith("self.") else self.frame
        if thing is None and name not in self._live:
            return
        frame.things[name] = thing
        self._live.add(name.rpartition(".")[2])
        if name == "_":
            return
        scope = self._scope_of(name, thing, at)
        naming = Naming(name, made, scope, frame)
        if isinstance(thing, CallDraft):
            self._name_result(thing, naming)
        elif isinstance(thing, Spec) and thing.call:
            thing.call.result = thing.call.result or name
        elif isinstance(thing, Nameable):
            self._name(thing, naming, insists=unpacked or isinstance(thing, Group))
        if isinstance(thing, Group) and (figure := figure_of(thing)):
            self._name_cells(thing, figure, naming)
        if made and (figure := figure_of(thing)):
            self.canvas.mark(figure, made)
            last = figure.calls[-1] if figure.calls else None
            if last and last.place == made and not unpacked and not isinstance(thing, CallDraft):
                last.result = last.result or name

    def _scope_of(self, name: str, thing: Thing, at: Place | None) -> tuple[int, ...]:
        outline = self.outline
        if at is None or name.startswith("self."):
            return outline.function_scope(at or self.place)[:1] if "." in name else ()
        varying = next((panel for panel in panels_in(thing) if panel.many), None)
        if varying and outline.lines[at.line].head != "def":
            looped = outline.lines[at.line].head == "for" or len(varying.scope) > len(
                outline.function_scope(at)
            )
            return outline.loop_scope(at) if looped else outline.function_scope(at)
        own = (at.line,) if outline.lines[at.line].head == "def" and not at.part else ()
        return (*outline.function_scope(at), *own)

    def _name(self, thing: Nameable, naming: Naming, insists: bool = False) -> None:
        old = thing.naming
        if old and old.frame.finished:
            thing.callers_naming = naming
        elif (
            old is None
            or (naming.expression.startswith("self.") and "." not in old.expression)
            or (
                insists
                and "[" in old.expression
                and old.frame is naming.frame
                and "[" not in naming.expression
            )
        ):
            thing.naming = naming

    def _name_result(self, call: CallDraft, naming: Naming) -> None:
        if call.place == self.place and not self.outline.is_header(self.place):
            call.result = call.result or naming.expression
        if (call.function.returns or "").endswith("Grid") and call.panel and call.figure:
            grid = naming.expression
            self._name(call.figure, naming._replace(expression=f"{grid}.figure"))
            if not call.panel.many:
                self._name(call.panel, naming._replace(expression=f"{grid}.ax"))
            elif call.function.returns in ("FacetGrid", "PairGrid"):
                call.figure.array = call.figure.array or f"{grid}.axes.flat"

    def _name_cells(self, group: Group, figure: FigureDraft, naming: Naming) -> None:
        name, cells = naming.expression, axes_arrays.cell_namings(group, naming, self._quote)
        for panel, cell in cells:
            old = panel.naming
            if old and old.frame is naming.frame and old.expression.startswith(f"{name}["):
                panel.naming = cell  # after `axs = axs.flatten()` the old index is wrong
            else:
                self._name(panel, cell)
        if group.naming is naming and (group.figure or len(cells) == len(figure.panels) > 1):
            is_array = self.outline.clause(self.place).values[:1]
            is_list = is_array and is_array[0].kind in ("list", "tuple", "comprehension")
            array = f"{name}.values()" if group.keys else name if is_list else f"{name}.flat"
            if figure.array is None or figure.array.partition(".")[0] == name:
                figure.array = array

    def may_be_ours(self, argument: Node) -> bool:
        """Plain data is not worth looking up."""
        value = argument.children[0] if argument.kind == "keyword" else argument
        if value.kind != "name":
            return True
        return (
            value.name in self._live
            or argument.name == "ax"
            or value.name.startswith(("ax", "fig"))
        )

    def adopt(self, thing: object) -> None:
        if isinstance(thing, PanelDraft) and thing.callers_naming:
            for each in (thing.figure, *thing.figure.panels):
                each.naming, each.callers_naming = each.callers_naming or each.naming, None

    def record_use(self, node: Node, panels: list[PanelDraft]) -> None:
        if panels:
            self.adopt(panels[0])
            panels[0].figure.uses.append((self.place, node, panels))
            self.canvas.mark(panels[0].figure, self.place)
