"""What a script imports, under which names, and where one more import may go."""

from __future__ import annotations

from functools import cached_property

from codemend_lsp.syntax.lexing import physical_end
from codemend_lsp.syntax.lines import LINE_END
from codemend_lsp.syntax.outline import MODULE, Outline, Place

PYPLOT = ("matplotlib.pyplot", "pylab", "matplotlib.pylab")
_PLOTTING = ("matplotlib", "pylab", "seaborn", "mpl_toolkits")


class Imports:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._all = [
            (Place(number, part), *imported)
            for number, line in enumerate(outline.lines)
            if line.imports
            for part, clause in enumerate(line.clauses)
            for imported in clause.imports
        ]
        self.packages = {path.partition(".")[0] for *_, path in self._all}
        self.plotting_names = {
            name
            for _, name, _, path in self._all
            if path.startswith((*_PLOTTING, "pandas.plotting"))
        } | {"plt", "sns"}
        self.starred = [
            path for _, name, _, path in self._all if name == "*" and path in (*PYPLOT, "seaborn")
        ]

    @cached_property
    def modules(self) -> dict[str, tuple[str, int]]:
        """Each module imported at the top level: its expression, and where its import ends."""
        found: dict[str, tuple[str, int]] = {}
        for place, name, meaning, path in self._all:
            if self.outline.scopes(place) != [MODULE]:
                continue
            expression = "" if name == "*" else name if meaning == path else path
            named = {path: expression} | ({meaning: name} if meaning != path else {})
            if path in PYPLOT[1:]:
                named |= {PYPLOT[0]: expression, "numpy": expression}
            end = self.outline.line_span(place.line).end
            for module, text in named.items():
                if module not in found or (module == path and not found[module][0]):
                    found[module] = text, end
        return found

    @cached_property
    def _first_code(self) -> int:
        """The first line after the docstring and `__future__` imports."""
        lines = self.outline.lines
        starts_with_text = bool(lines) and lines[0].mask.code.strip(' "_') == ""
        first = int(starts_with_text and bool(lines[0].mask.strings))
        while first < len(lines) and lines[first].imports and "__future__" in lines[first].words:
            first += 1
        return first

    @cached_property
    def end(self) -> int | None:
        """Of the last import in the leading run, which set-up such as `mpl.use` may interrupt."""
        lines, last = self.outline.lines, None
        for number in range(self._first_code, len(lines)):
            line = lines[number]
            if line.head == "import" and not line.width:
                last = number
            elif line.head != "magic" and not (last is not None and "use" in line.words):
                break
        return None if last is None else self.outline.line_span(last).end

    @cached_property
    def body_start(self) -> int:
        text = self.outline.text
        if self._first_code:
            return _next_line(text, self.outline.line_span(self._first_code - 1).end)
        cell = self.outline.all_cells.at(0)
        if cell and cell.body > 1:
            return cell.body
        start = at = int(text.startswith("\ufeff"))
        for _ in range(2):
            line = text[at : physical_end(text, at, len(text))]
            at = _next_line(text, at)
            if line.startswith("#!") or (line.startswith("#") and "coding" in line):
                start = at
        return start


def _next_line(text: str, at: int) -> int:
    found = LINE_END.search(text, at)
    return found.end() if found else len(text)
