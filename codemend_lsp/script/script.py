"""A buffer as facts. Each is worked out when it is first asked for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from codemend_lsp.script.building import Builder
from codemend_lsp.script.callees import PYPLOT
from codemend_lsp.script.facts import Call, Figure, Layout, Span, Statement, Typing, Variable
from codemend_lsp.script.limits import LONGEST_STRING
from codemend_lsp.script.lines import Lines
from codemend_lsp.script.outline import MODULE, Outline, Place
from codemend_lsp.script.scanning import Scan
from codemend_lsp.script.syntax import string_value
from codemend_lsp.script.unfinished import typing_in
from codemend_lsp.script.units import Units
from codemend_lsp.script.variables import variables_at

if TYPE_CHECKING:
    from codemend_lsp.script.reader import Reader

_PREAMBLE = re.compile(
    r"\ufeff?(?:#![^\r\n]*\r?\n)?(?:(?:#[^\r\n]*\r?\n)?[ \t]*#[^\r\n]*coding[:=][^\r\n]*\r?\n)?"
)
_LINE_END = re.compile(r"\r\n|\r|\n")
_SAMPLED_LINES = 80  # from which the file's habits are taken


class Script:
    def __init__(self, scan: Scan, reader: Reader) -> None:
        self.text, self.cells, self.reader = scan.text, scan.cells, reader
        self._outline = Outline(scan)
        self._builder = Builder(self._outline)
        self._units = Units(self._builder)
        self._contexts: dict[Figure | None, frozenset[str]] = {}
        self._variables: dict[int | None, tuple[Variable, ...]] = {}
        self._bound: dict[str, bool] = {}

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        found = (figure for unit in self._units.all for figure in self._units.figures(unit))
        return tuple(sorted(found, key=lambda figure: figure.calls[-1].span))

    def last_figures(self) -> Iterator[Figure]:
        """From the end of the file backwards, reading no more of it than is taken."""
        for unit in reversed(self._units.all):
            yield from reversed(self._units.figures(unit))

    @property
    def style_calls(self) -> list[Call]:
        return self._units.style_calls

    @cached_property
    def calls(self) -> tuple[Call, ...]:
        own = (call for unit in self._units.all for call in self._units.traced(unit).style_calls)
        calls = [*own, *(call for figure in self.figures for call in figure.calls)]
        return tuple(call for _, call in sorted({call.callee: call for call in calls}.items()))

    def figure_at(self, offset: int | None) -> Figure | None:
        """That at the offset, else the nearest before or after it; for None, the last drawn."""
        if offset is None or not self._outline.lines:
            drawn = (figure for figure in self.last_figures() if figure.panels)
            return next(drawn, None) or next(self.last_figures(), None)
        line = max(0, self._outline.line_at(offset))
        end = max(offset, self._outline.line_span(line).end)
        figures = self._units.traced(self._units.holding(line)).figures or self.figures

        def last_before(figure: Figure) -> int:
            starts = (each.statement.span.start for each in (*figure.calls, *figure.uses))
            return max((start for start in starts if start <= end), default=-figure.span.start)

        return max(figures, key=last_before, default=None)

    def call_at(self, offset: int) -> Call | None:
        """The innermost one."""
        around = (call for call in self._calls_near(offset) if call.span.holds(offset))
        return min(around, key=lambda call: call.span.end - call.span.start, default=None)

    def _calls_near(self, offset: int) -> list[Call]:
        line = self._outline.line_at(offset)
        if line < 0:
            return []
        traced = self._units.traced(self._units.holding(line))
        return [*traced.style_calls, *(call for figure in traced.figures for call in figure.calls)]

    def typing_at(self, offset: int) -> Typing | None:
        def call_opened(at: int) -> Call | None:
            return next(
                (c for c in self._calls_near(offset) if c.parens and c.parens.start == at), None
            )

        line = self._outline.line_at(offset)
        return (
            typing_in(self.text, self._outline.starts[line], offset, call_opened)
            if line >= 0
            else None
        )

    def context(self, figure: Figure | None) -> frozenset[str]:
        """The figure's elements, with markers for kinds, libraries and sorts of panel."""
        if figure not in self._contexts:
            calls, panels = (
                [*self.style_calls, *(figure.calls if figure else ())],
                figure.panels if figure else (),
            )
            found = {element for call in calls for element in call.elements}
            found |= {f"{call.function}:{call.kind}" for call in calls if call.kind}
            found |= {
                f"import:{alias}"
                for alias, module in (("pd", "pandas"), ("sns", "seaborn"))
                if module in self.modules
            }
            found |= {f"trait:{panel.projection}" for panel in panels if panel.projection}
            found |= {"trait:twin" for panel in panels if panel.twin_of}
            if sum(1 + panel.many for panel in panels if not panel.twin_of) > 1:
                found.add("trait:panels")
            self._contexts[figure] = frozenset(found)
        return self._contexts[figure]

    @cached_property
    def _module_imports(self) -> dict[str, tuple[str, int]]:
        found: dict[str, tuple[str, int]] = {}
        for place, name, meaning, path in self._units.callees.imports:
            if self._outline.scopes(place) == [MODULE]:
                module = meaning if name == "*" or meaning == PYPLOT or name != meaning else path
                alias = "" if name == "*" else name if module == meaning else path
                end = self._outline.line_span(place.line).end
                found.setdefault(module, (alias, end))
                if "pylab" in path:
                    found.setdefault("numpy", (alias, end))
        return found

    @cached_property
    def modules(self) -> Mapping[str, str]:
        """How the script names each module that it imports at the top level; "" after a star."""
        return {module: alias for module, (alias, _) in self._module_imports.items()}

    @cached_property
    def module_ends(self) -> Mapping[str, int]:
        return {module: end for module, (_, end) in self._module_imports.items()}

    @cached_property
    def import_end(self) -> int | None:
        """Of the first run of imports."""
        end = None
        for number, line in enumerate(self._outline.lines):
            if line.head == "import" and not line.width and len(line.parts) == 1:
                end = self._outline.line_span(number).end
            elif end is not None or not (line.head == "magic" or self._is_docstring(number)):
                break
        return end

    def _is_docstring(self, number: int) -> bool:
        return number == 0 and self._outline.lines[0].mask.code.lstrip().startswith('"')

    @cached_property
    def body_start(self) -> int:
        """The first place for an import."""
        preamble = _PREAMBLE.match(self.text)
        if self._outline.lines and self._is_docstring(0):
            ending = _LINE_END.search(self.text, self._outline.line_span(0).end)
            return ending.end() if ending else len(self.text)
        return preamble.end() if preamble else 0

    @cached_property
    def layout(self) -> Layout:
        lines = self._outline.lines[:_SAMPLED_LINES]
        strings = (line.text[a:b].lstrip("rRfFbB") for line in lines for a, b in line.mask.strings)
        quotes = Counter(text[0] for text in strings if text and text[1:3] != text[0] * 2)
        endings = Counter(_LINE_END.findall(self.text, 0, 10_000))
        return Layout(
            newline=max(endings, key=endings.__getitem__, default="\n"),
            quote="'" if quotes["'"] > quotes['"'] else '"',
            indent=next((line.indent for line in self._outline.lines if line.indent), "    "),
        )

    def last_statement(self, offset: int | None) -> Statement | None:
        """The last that starts on or before the offset's line."""
        outline = self._outline
        line = len(outline.lines) - 1 if offset is None else outline.line_at(offset)
        while line >= 0 and not outline.lines[line].parts:
            line -= 1
        return (
            self._builder.statement(Place(line, len(outline.lines[line].parts) - 1))
            if line >= 0
            else None
        )

    def binds(self, name: str) -> bool:
        """Whether the script uses this name for anything."""
        if name not in self._bound:
            used = re.compile(rf"(?<![\w.]){name}\b(?!=[^=]*[,)])")
            lines = (self._outline.lines[number] for number in self._outline.occurrences(name))
            self._bound[name] = any(used.search(line.mask.code) for line in lines)
        return self._bound[name]

    def variables(self, offset: int | None) -> tuple[Variable, ...]:
        """Those that may hold data at the offset, in text order."""
        if offset not in self._variables:
            self._variables[offset] = variables_at(self._builder, offset)
        return self._variables[offset]

    @cached_property
    def strings(self) -> tuple[str, ...]:
        sources = (line.text[a:b] for line in self._outline.lines for a, b in line.mask.strings)
        values = (
            string_value(source)
            for source in dict.fromkeys(sources)
            if 2 < len(source) <= LONGEST_STRING
        )
        return tuple(value for value in values if isinstance(value, str))

    def comment_at(self, offset: int) -> Span | None:
        """The comment on the offset's line."""
        outline, row = self._outline, Lines(self.text).line_span(offset)
        number = outline.line_at(row.end)
        if number >= 0 and outline.line_span(number).end >= row.start:
            start = outline.starts[number]
            spans = (Span(start + a, start + b) for a, b in outline.lines[number].mask.comments)
            return next((span for span in spans if row.holds(span.start)), None)
        mark = self.text.find("#", row.start, row.end)
        return Span(mark, row.end) if mark >= 0 else None
