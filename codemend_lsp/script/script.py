"""One version of a buffer. Every fact is worked out when it is first asked for."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Protocol

from codemend_lsp.facts.figures import Call, Figure, Layout, Statement, Typing, Variable
from codemend_lsp.script import cursor
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.cells import Cell
from codemend_lsp.syntax.expressions import string_value
from codemend_lsp.syntax.imports import Imports
from codemend_lsp.syntax.limits import LONGEST_STRING, MOST_VARIABLES
from codemend_lsp.syntax.lines import LINE_END, Lines
from codemend_lsp.syntax.outline import MODULE, Outline, Place
from codemend_lsp.tracing.data_kinds import Data
from codemend_lsp.tracing.drafts import FigureDraft
from codemend_lsp.tracing.fact_builder import FactBuilder
from codemend_lsp.tracing.figure_search import FigureSearch
from codemend_lsp.tracing.names import Names
from codemend_lsp.tracing.trace import Reading

if TYPE_CHECKING:
    from codemend_lsp.syntax.tree import Tree

_LINES_SAMPLED = 30  # for the file's habits
_IMPORT_MARKERS = {"pandas": "import:pd", "seaborn": "import:sns"}


class Rereader(Protocol):
    def read(self, text: str, cells: Sequence[int] = ()) -> Script: ...


_NAME = re.compile(r"\w+")


class Script:
    def __init__(self, outline: Outline, reader: Rereader) -> None:
        self.text = outline.text
        self.cells = outline.cells
        self.reader = reader
        self._outline = outline
        self._names = Names(outline)
        self._data = Data(self._names)
        self._facts = FactBuilder(self._names)
        self._contexts: dict[Figure | None, frozenset[str]] = {}
        self._variables: dict[Place, tuple[Variable, ...]] = {}

    @cached_property
    def _imports(self) -> Imports:
        return Imports(self._outline)

    @cached_property
    def _search(self) -> FigureSearch:
        quote = self.layout.quote
        return FigureSearch(
            Reading(self._outline, self._names, self._data, self._imports, quote, {})
        )

    @cached_property
    def tree(self) -> Tree:
        """Parsed anew for each version, so only for requests that are about data."""
        from codemend_lsp.syntax.tree import Tree

        return Tree(self._outline)

    def tree_around(self, offsets: Iterable[int]) -> Tree:
        """Only the statements at the offsets, with those that bear on their values."""
        from codemend_lsp.syntax.tree import Tree
        from codemend_lsp.tracing.slicing import slice_around

        return Tree(self._outline, slice_around(self._names, offsets))

    def kind_at(self, name: str, offset: int) -> str:
        """Of data, as a `Variable` has it."""
        return self._data.kind_of(name, self._names.binding(name, self._place(offset)))

    @cached_property
    def layout(self) -> Layout:
        lines = self._outline.lines
        balance = sum(islice(filter(None, (line.quoting for line in lines)), _LINES_SAMPLED))
        newline = LINE_END.search(self.text)
        steps = (
            inner.indent.removeprefix(outer.indent)
            for outer, inner in zip(lines, islice(lines, 1, None), strict=False)
            if outer.opens_block and inner.width > outer.width
        )
        return Layout(
            newline.group() if newline else "\n", "'" if balance < 0 else '"', next(steps, "    ")
        )

    @cached_property
    def figures(self) -> Sequence[Figure]:
        return tuple(map(self._facts.figure, self._search.figures()))

    def last_figures(self) -> Iterator[Figure]:
        """From the end of the file backwards, reading no more of it than is taken."""
        return map(self._facts.figure, self._search.backwards())

    def figure_at(self, offset: int | None) -> Figure | None:
        """The figure around the offset, else the one before, else the next. One in the offset's
        own cell comes first."""
        draft = self._search.last_figure() if offset is None else self._draft_at(offset)
        return self._facts.figure(draft) if draft else None

    def cell_at(self, offset: int) -> Cell | None:
        """The Python cell around the offset, else the nearest. None in a plain script."""
        return self._outline.all_cells.at(offset)

    def is_in_another_cell(self, figure: Figure, cursor: int | None) -> bool:
        """If so, a request may still change that figure, but a new plot does not belong in it."""
        cell = None if cursor is None else self.cell_at(cursor)
        spans = [figure.span, *(call.statement.span for call in figure.calls)]
        spans += [use.statement.span for use in figure.uses]
        return bool(cell and not any(cell.start < span.end <= cell.end for span in spans))

    def _draft_at(self, offset: int) -> FigureDraft | None:
        here, cell = self._place(offset), self.cell_at(offset)
        found = self._search.figure_at(here)
        if found is None or cell is None:
            return found
        outline = self._outline
        lines = range(outline.line_at(cell.start - 1) + 1, outline.line_at(cell.filled - 1) + 1)
        if any(place.line in lines for place in found.places):
            return found
        return self._search.first_figure_in(lines) or found

    def _place(self, offset: int) -> Place:
        """The clause at or before the offset."""
        line = self._outline.line_at(offset)
        if line < 0:
            return Place(line)
        starts = [part.start for part in self._outline.lines[line].parts]
        return Place(line, max(0, bisect_right(starts, offset - self._outline.starts[line]) - 1))

    @cached_property
    def style_calls(self) -> tuple[Call, ...]:
        return tuple(map(self._facts.call, self._search.style_calls()))

    def _loose_calls(self, line: int | None) -> Iterator[Call]:
        drafts = self._search.loose_calls(line)
        yield from (self._facts.call(d) for d in drafts if d.function.role != "style")
        yield from self.style_calls

    @cached_property
    def calls(self) -> Sequence[Call]:
        every = [call for figure in self.figures for call in figure.calls]
        distinct = {call.span: call for call in reversed([*every, *self._loose_calls(None)])}
        return tuple(distinct[span] for span in sorted(distinct))

    def _calls_near(self, offset: int) -> list[Call]:
        figure = self.figure_at(offset)
        line = max(0, self._outline.line_at(offset))
        return (
            [*(figure.calls if figure else ()), *self._loose_calls(line)]
            if self._outline.lines
            else []
        )

    def call_at(self, offset: int) -> Call | None:
        """The innermost plotting call around the offset."""
        around = (call for call in self._calls_near(offset) if call.span.holds(offset))
        return min(around, key=lambda call: call.span.end - call.span.start, default=None)

    def context(self, figure: Figure | None) -> frozenset[str]:
        """The elements of a figure and of the style calls, with markers for what they lack."""
        if figure not in self._contexts:
            self._contexts[figure] = self._context(figure)
        return self._contexts[figure]

    def _context(self, figure: Figure | None) -> frozenset[str]:
        calls = (*(figure.calls if figure else ()), *self.style_calls)
        found = {element for call in calls for element in call.elements}
        found |= {f"{call.function}:{call.kind}" for call in calls if call.kind}
        found |= {mark for name, mark in _IMPORT_MARKERS.items() if name in self._imports.packages}
        panels = figure.panels if figure else ()
        found |= {f"trait:{panel.projection}" for panel in panels if panel.projection}
        if any(panel.twin_of for panel in panels):
            found.add("trait:twin")
        gridded = figure and figure.grid not in (None, (1, 1))
        if gridded or sum(1 + panel.many for panel in panels if not panel.twin_of) > 1:
            found.add("trait:panels")
        return frozenset(found)

    @cached_property
    def modules(self) -> Mapping[str, str]:
        return {module: name for module, (name, _) in self._imports.modules.items()}

    @property
    def packages(self) -> Collection[str]:
        """The top-level ones that it imports."""
        return self._imports.packages

    @cached_property
    def module_ends(self) -> Mapping[str, int]:
        return {module: end for module, (_, end) in self._imports.modules.items()}

    @property
    def import_end(self) -> int | None:
        return self._imports.end

    @property
    def body_start(self) -> int:
        return self._imports.body_start

    def line_at(self, offset: int) -> tuple[object, int] | None:
        """A token for the offset's logical line, shared by lines of that text, and its start."""
        number = self._outline.line_at(offset)
        return (self._outline.lines[number], self._outline.starts[number]) if number >= 0 else None

    def last_statement(self, offset: int | None) -> Statement | None:
        """The last simple statement that ends by the end of the cursor's line."""
        outline = self._outline
        end = len(self.text) if offset is None else Lines(self.text).line_span(offset).end
        for number in range(outline.line_at(end), -1, -1):
            line = outline.lines[number]
            for part in range(len(line.parts) - 1, line.opens_block - 1, -1):
                if line.head != "@" and outline.starts[number] + line.parts[part].end <= end:
                    return self._facts.statement(Place(number, part))
        return None

    def binds(self, name: str) -> bool:
        """Whether the code uses or binds the name anywhere."""
        lines = self._outline.lines
        return any(lines[number].mentions(name) for number in self._outline.occurrences(name))

    def is_ever_bound(self, name: str) -> bool:
        return self._names.is_ever_bound(name)

    def is_out_of_reach(self, name: str, offset: int, indent: str) -> bool:
        """Whether the script binds the name, but not for a statement put there at that indent."""
        outline, lines = self._outline, self._outline.lines
        before = self._place(offset - 1) if offset else Place(-1)
        if before.line >= 0 and not outline.text[outline.starts[before.line] : offset].strip():
            before = self._place(outline.starts[before.line] - 1)
        around = [before.line, *outline.scopes(before)[:-1]] if before.line >= 0 else []
        width = len(indent.expandtabs())
        scopes = [n for n in dict.fromkeys(around) if lines[n].name and lines[n].width < width]
        if self._names.binding_in(name, Place(before.line, before.part + 1), [*scopes, MODULE]):
            return False
        return self._names.is_ever_bound(name)

    def binds_later(self, name: str, offset: int) -> bool:
        """Whether the function around the offset binds the name, but only further down."""
        here, lines = self._place(offset), self._outline.lines
        scope = self._outline.scopes(here)[0] if here.line >= 0 else MODULE
        stores = self._names.stores(scope).get(name, ()) if scope != MODULE else ()
        return next((line for line in stores if lines[line].may_bind(name)), -1) > here.line

    def variables(self, offset: int | None) -> tuple[Variable, ...]:
        """The names that may hold data at the offset, in text order."""
        outline = self._outline
        here = self._place(len(self.text) if offset is None else offset)
        if here not in self._variables and here.line >= 0:
            after = Place(here.line, here.part + 1)
            scopes = [MODULE] if offset is None else outline.scopes(after)
            after = Place(len(outline.lines) - 1, 1 << 30) if offset is None else after
            names = self._names.latest(scopes, after.line, MOST_VARIABLES)
            found = filter(None, (self._variable(name, after, scopes) for name in names))
            self._variables[here] = tuple(sorted(found, key=self._text_order))
        return self._variables.get(here, ())

    def _text_order(self, variable: Variable) -> tuple[int, int]:
        """Names that are unpacked from one value share its place."""
        value, targets = variable.value.span.start, variable.statement.span.start
        names = _NAME.findall(self.text, targets, value)
        return value, names.index(variable.name) if variable.name in names else 0

    def variable(self, name: str, offset: int) -> Variable | None:
        """One of `variables`, without reading the others."""
        here = self._place(offset)
        after = Place(here.line, here.part + 1)
        return self._variable(name, after, self._outline.scopes(after)) if here.line >= 0 else None

    def _variable(self, name: str, place: Place, scopes: list[int]) -> Variable | None:
        found = self._names.binding_in(name, place, scopes)
        while found and found.how == "updated":
            found = self._names.binding(name, found.place)
        if not (found and found.node and found.how in ("assigned", "unpacked")):
            return None
        kind = self._data.kind_of(name, found)
        words = self._outline.lines[found.place.line].words
        plots = (
            self._outline.lines[found.place.line].may_plot or words & self._imports.plotting_names
        )
        if kind == "object" or (plots and (kind == "unknown" or "plot" in words)):
            return None
        return Variable(
            name,
            "vector" if kind == "series" else kind,  # type: ignore[arg-type]
            self._facts.arguments.value(found.node, found.place),
            self._facts.statement(found.place),
            tuple(self._data.columns(name, found.node, found.place)) if kind == "table" else (),
        )

    @cached_property
    def strings(self) -> tuple[str, ...]:
        """The distinct short string literals."""
        sources = dict.fromkeys(
            line.text[start:end]
            for line in self._outline.lines
            if "'" in line.text or '"' in line.text
            for start, end in line.mask.strings
            if end - start <= LONGEST_STRING and line.mask.code[start] == '"'
        )
        values = map(string_value, sources)
        return tuple(dict.fromkeys(v for v in values if isinstance(v, str) and v.strip()))

    def comment_at(self, offset: int) -> Span | None:
        """The comment on the offset's line."""
        start, end = Lines(self.text).line_span(offset)
        number = self._outline.line_at(end)
        if number >= 0 and (line := self._outline.line_span(number)).end >= end:
            comments = self._outline.lines[number].mask.comments
            found = (Span(line.start + first, line.start + last) for first, last in comments)
            return next((comment for comment in found if comment.end == end), None)
        mark = self.text.find("#", start, end)
        return Span(mark, end) if mark >= 0 else None

    def typing_at(self, offset: int) -> Typing | None:
        """The argument being typed, if the innermost call around the offset is a plotting call."""
        number = self._outline.line_at(offset)
        if number < 0:
            return None
        line, (start, end) = self._outline.lines[number], self._outline.line_span(number)
        brackets = cursor.open_brackets(line, offset - start)
        if not brackets or self.text[end:offset].strip():
            return None
        for call in self._calls_near(offset):
            if call.parens and call.parens.start == start + brackets[0].start:
                return cursor.typing(call, line, start, offset - start, brackets)
        return None
