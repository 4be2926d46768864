"""Follows statements in order, as if running them, to see which figure and panel each is about."""

from __future__ import annotations

import re
from collections.abc import Iterable

from codemend_lsp.catalog.library import catalog
from codemend_lsp.syntax.expressions import Clause, Node
from codemend_lsp.syntax.outline import MODULE, Outline, Place
from codemend_lsp.tracing import axes_arrays
from codemend_lsp.tracing.callees import library_function
from codemend_lsp.tracing.drafts import (
    CallDraft,
    Frame,
    Library,
    PanelDraft,
    Thing,
    figure_of,
)
from codemend_lsp.tracing.evaluating import Evaluator
from codemend_lsp.tracing.helpers import Helpers
from codemend_lsp.tracing.trace import Reading, Trace

_CALLED = re.compile(r"\b(\w++)[(.]")
_IF_MISSING = re.compile(r"if (?:(\w+) is None|not (\w+)|(\w+) == None) ?:")


def starts_afresh(outline: Outline, line: int) -> bool:
    """Whether the line's cell leaves the figure above it behind. A script that marks its cells
    also runs as a whole, so there a cell that draws nothing goes on with that figure."""
    cell = None if outline.cells else outline.all_cells.at(outline.starts[line])
    called = _CALLED.findall(outline.text, cell.start, cell.end) if cell else ()
    draws = (catalog().draws(f"{owner}.{name}") for name in called for owner in ("plt", "sns"))
    return cell is None or any(draws)


class Tracer(Trace):
    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self._evaluate = Evaluator(self, Helpers(self, self.run)).evaluate

    def run_unit(self, scope: int, lines: Iterable[int]) -> None:
        """Traces some lines of the module or of a function that nothing here calls."""
        self.frame = self._module if scope == MODULE else Frame(scope, self.frame)
        self.entered.add(scope)
        frame, inner = self.frame, self.run(lines)
        in_class = scope != MODULE and self.outline.lines[scope].head == "class"
        if in_class:
            inner.sort(key=self._method_order)
        for header in inner:
            if header not in self.entered and self.outline.headers(Place(header)):
                if not in_class or not any(name.startswith("self.") for name in self._shared()):
                    self.canvas.end_cell()
                self.run_unit(header, self.outline.body(header))
                self.frame = frame

    def run_inner_functions(self) -> None:
        """Traces those that a called function defines but does not call."""
        frame = self.frame
        for header, outer in self.postponed:
            if header not in self.entered:
                self.frame = outer
                self.canvas.end_cell()
                self.run_unit(header, self.outline.body(header))
        self.frame = frame

    def _shared(self) -> list[str]:
        return [name for name, thing in self._module.things.items() if figure_of(thing)]

    def _method_order(self, header: int) -> tuple[bool, bool]:
        """The constructor first, and last the methods that others call."""
        name = self.outline.lines[header].name
        return name != "__init__", self.anywhere(rf"self\.{name}\(")

    def run(self, numbers: Iterable[int]) -> list[int]:
        """Returns the functions and classes that the lines define."""
        outline, inner, skipped_until, cell = self.outline, [], 0, 0
        lines, in_cells = outline.lines, outline.all_cells.starts and self.frame is self._module
        for number in numbers:
            line = lines[number]
            if line.name:
                inner.append(number)
            elif number >= skipped_until and line.head != "import" and self.matters(number):
                if (
                    in_cells
                    and cell != (cell := outline.cell(number))
                    and starts_afresh(outline, number)
                ):
                    self.canvas.end_cell()
                missing = _IF_MISSING.match(line.text, len(line.indent))
                if missing and figure_of(self.lookup(missing[missing.lastindex or 0])):
                    skipped_until = outline.end(number)
                    continue
                for part, clause in enumerate(line.clauses):
                    self.place = Place(number, part)
                    self._execute(clause)
        return inner

    def _execute(self, clause: Clause) -> None:
        things = [self._evaluate(value) for value in clause.values]
        if clause.kind == "for":
            scope = self.outline.loop_scope(self.place)
            self.bind(clause.targets[0], axes_arrays.each(things[0], self.place, scope))
        elif clause.kind == "leave":
            self.frame.returned = self.frame.returned or next(iter(things), None)
        elif clause.kind == "plain":
            for target in clause.targets:
                self._assign(target, clause.values[0], things[0])

    def _assign(self, target: Node, value: Node, thing: Thing) -> None:
        if target.kind == "index" and isinstance(
            owner := self._evaluate(target.children[0]), Library
        ):
            if function := library_function(f"{owner.path}.update", self.imports.starred):
                pair = Node("pair", target.start, value.end, children=(target, value))
                self.canvas.apply(CallDraft(function, "", pair, self.place, pyplot=True), {})
            return
        # `ax = decorate(ax)` still names the same axes.
        passed_on = value.kind == "call" and any(n.dotted == target.dotted for n in value.walk())
        if thing or not (passed_on and isinstance(self.lookup(target.name), PanelDraft)):
            self.bind(target, thing)
