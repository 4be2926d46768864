"""Plotting lines that are no Python, as they come from a notebook or a web page."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Raw
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.syntax.basics import Span

_CURLY = str.maketrans("“”‘’−", "\"\"''-")
_LATE_FORMAT = re.compile(r"""(, *\w+=.*?)(, *(['"])[^'"]{1,4}\3)(?=[,)])""")


@rule("raises")
def not_python(program: Program) -> Iterator[Mistake]:
    """`%matplotlib inline` in a script, curly quotes, or a format after the keywords."""
    source = program.source
    has_cells = source.cells or re.search(r"(?m)^# ?%%|^```", source.text)
    for span, magic in source.blanked.values():
        line = source.text[span.start : span.end]
        if magic and line.startswith("%matplotlib") and not has_cells:
            number = source.line_of(span.start)
            edit = Edit("Remove it").replace(Span(*source.lines(number, number)))
            yield Mistake(span, "`%matplotlib` works in a notebook, not in a script.", edit)
        elif not magic and re.match(r"[\w, =]*\b(?:plt|sns|ax\w*|fig)[.\[]", line):
            repairs = {
                "Python's quotes and minus signs are plain ones.": line.translate(_CURLY),
                "The format comes before the keywords.": _LATE_FORMAT.sub(r"\2\1", line),
            }
            for why, better in repairs.items():
                if better != line and _parses(better):
                    yield Mistake(
                        span, why, Edit("Write it as Python does").replace(span, Raw(better))
                    )
                    break


def _parses(line: str) -> bool:
    try:
        ast.parse(line)
    except SyntaxError:
        return False
    return True
