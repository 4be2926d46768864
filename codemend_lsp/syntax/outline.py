"""How logical lines nest, taken from their indents so that no syntax error can disturb it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from codemend_lsp.errors import Refusal
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.cells import Cells
from codemend_lsp.syntax.expressions import Clause, Node
from codemend_lsp.syntax.limits import DEEPEST_BLOCKS
from codemend_lsp.syntax.logical import CONTINUATIONS
from codemend_lsp.syntax.scanning import Scan

_LOOPS = ("for", "while")
MODULE = -1  # the scope, or parent, of a line that has no other


class Place(NamedTuple):
    """A clause: the number of its logical line, and of its part there."""

    line: int
    part: int = 0


class Outline:
    def __init__(self, scan: Scan) -> None:
        self.text, self.cells, self.lines, self.starts = scan
        self.all_cells = Cells(scan)  # also those that comments mark
        self._parents: dict[int, int] = {}
        self._ends: dict[int, int] = {MODULE: len(self.lines)}
        self._firsts: dict[int, int] = {}
        self._bodies: dict[int, list[int]] = {}

    def line_at(self, offset: int) -> int:
        """The last line that starts at or before the offset; -1 before the first."""
        return bisect_right(self.starts, offset) - 1

    def line_span(self, line: int) -> Span:
        return Span(self.starts[line], self.starts[line] + len(self.lines[line].text))

    def span(self, line: int, part: Span | Node) -> Span:
        """In the buffer. The brackets that complete an unclosed line are not there."""
        start, size = self.starts[line], self.lines[line].parts[-1].end
        return Span(start + min(part.start, size), start + min(part.end, size))

    def source(self, line: int, node: Node) -> str:
        start, end = self.span(line, node)
        return self.text[start:end]

    def clause(self, place: Place) -> Clause:
        return self.lines[place.line].clauses[place.part]

    def is_header(self, place: Place) -> bool:
        return not place.part and self.lines[place.line].opens_block

    def cell(self, line: int) -> int:
        return bisect_right(self.all_cells.starts, self.starts[line])

    @cached_property
    def _unindented(self) -> list[int]:
        return [index for index, line in enumerate(self.lines) if not line.width]

    def top(self, line: int) -> int:
        """The unindented line that this one is, or stands under."""
        return self._unindented[index - 1] if (index := bisect_right(self._unindented, line)) else 0

    def end(self, header: int) -> int:
        """The first line after the header's suite."""
        if header not in self._ends:
            lines, width = self.lines, self.lines[header].width
            if width:
                after = (i for i in range(header + 1, len(lines)) if lines[i].width <= width)
                self._ends[header] = next(after, len(lines))
            else:
                index = bisect_right(self._unindented, header)
                self._ends[header] = [*self._unindented[index : index + 1], len(lines)][0]
        return self._ends[header]

    def parent(self, line: int) -> int:
        """The header of the suite that holds the line."""
        width = self.lines[line].width
        if not width:
            return MODULE
        if line not in self._parents:
            siblings, at = [line], line - 1
            while at >= 0 and not (self.lines[at].width < width and self.lines[at].opens_block):
                if not self.lines[at].width:
                    at = MODULE
                    break
                if self.lines[at].width == width:
                    if at in self._parents:
                        at = self._parents[at]
                        break
                    siblings.append(at)
                at -= 1
            self._parents.update(dict.fromkeys(siblings, at))
        return self._parents[line]

    def headers(self, place: Place) -> list[int]:
        """Of the suites around a clause, outermost first."""
        found = [place.line] if place.part and self.lines[place.line].opens_block else []
        line = place.line
        while (line := self.parent(line)) != MODULE:
            found.append(line)
            if len(found) > DEEPEST_BLOCKS:
                raise Refusal(f"The script nests blocks more than {DEEPEST_BLOCKS} deep.")
        return found[::-1]

    def scopes(self, place: Place) -> list[int]:
        """The functions and classes around a clause, innermost first, and then the module."""
        return [*(line for line in self.headers(place)[::-1] if self.lines[line].name), MODULE]

    def body(self, scope: int) -> list[int]:
        """A scope's own lines: its inner functions and classes count only with their headers."""
        if scope not in self._bodies:
            lines, own, at, end = self.lines, [], scope + 1, self.end(scope)
            tops = self._unindented if scope == MODULE else []
            following = dict(pairwise(tops))
            while at < end:
                own.append(at)
                at = (following.get(at) or self.end(at)) if lines[at].name else at + 1
            self._bodies[scope] = own
        return self._bodies[scope]

    @cached_property
    def function_names(self) -> set[str]:
        return {line.name for line in self.lines if line.head == "def"}

    def function_scope(self, place: Place) -> tuple[int, ...]:
        """The classes and functions around a clause, outermost first."""
        return tuple(self.scopes(place)[-2::-1])

    def loop_scope(self, place: Place, variables: set[str] | None = None) -> tuple[int, ...]:
        """The same with its loops, down to the innermost that binds one of the variables."""
        headers = [*self.headers(place), *([place.line] if self.is_header(place) else [])]
        kept = [n for n in headers if self.lines[n].name or self.lines[n].head in _LOOPS]
        for count in range(len(kept), 0, -1) if variables else ():
            line = self.lines[kept[count - 1]]
            if line.name:
                break
            targets = line.clauses[0].targets
            if any(node.name in (variables or ()) for target in targets for node in target.walk()):
                return tuple(kept[:count])
        return tuple(kept)

    def changes_in_loop(self, name: str, place: Place) -> bool:
        """Whether a loop around the clause may bind the name, as it does a counter."""
        loops = [header for header in self.headers(place) if self.lines[header].head in _LOOPS]
        within = self.occurrences(name, self.compound_span(loops[0])) if loops else ()
        return any(name in self.lines[line].stores for line in within)

    def span_between(self, first: int, end: int) -> Span:
        """From the start of one line to the start of another."""
        return Span(
            *(self.starts[n] if n < len(self.starts) else len(self.text) for n in (first, end))
        )

    def first_header(self, header: int) -> int:
        """Of the compound statement that a clause such as `else` belongs to."""
        lines, width = self.lines, self.lines[header].width
        passed = []
        while lines[header].head in CONTINUATIONS and header not in self._firsts:
            passed.append(header)
            before = next((i for i in range(header - 1, -1, -1) if lines[i].width <= width), None)
            if before is None or not lines[before].opens_block or lines[before].width < width:
                break
            header = before
        header = self._firsts.get(header, header)
        self._firsts.update(dict.fromkeys(passed, header))
        return header

    def compound_span(self, header: int) -> Span:
        """From the first header, or its decorators, to the end of the last clause."""
        lines, first, end = self.lines, header, self.end(header)
        while first and lines[header].name and lines[first - 1].head == "@":
            first -= 1
        while (
            end < len(lines)
            and lines[end].head in CONTINUATIONS
            and lines[end].width == lines[header].width
        ):
            end = self.end(end)
        return Span(self.starts[first] + len(lines[first].indent), self.line_span(end - 1).end)

    def suite_span(self, header: int) -> Span:
        """From the first statement under a header to the end of the last one's line."""
        if inline := self.lines[header].parts[1:]:
            return Span(self.span(header, inline[0]).start, self.line_span(header).end)
        start = self.starts[header + 1] + len(self.lines[header + 1].indent)
        return Span(start, self.line_span(self.end(header) - 1).end)

    def occurrences(self, word: str, within: Span | None = None) -> Iterator[int]:
        """Each line whose text, comments and strings included, may hold the word."""
        at, end = within or (0, len(self.text))
        while (at := self.text.find(word, at, end)) >= 0:
            line = self.line_at(at)
            if line >= 0 and word in self.lines[line].words:
                yield line
            at = self.starts[line + 1] if line + 1 < len(self.starts) else end
