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
_PLOTTING_LINE = re.compile(r"\b(?:plt|sns|ax\w*|fig)[.\[][^\r\n]*")
_LATE_FORMAT = re.compile(r"""(, *\w+=.*?)(, *(['"])[^'"]{1,4}\3)(?=[,)])""")


@rule("raises")
def not_python(program: Program) -> Iterator[Mistake]:
    """`%matplotlib inline` in a script, curly quotes, or a format after the keywords."""
    source = program.source
    for statement in source.tree.body if not source.has_cells else ():
        if source.magic(statement).startswith("%matplotlib"):
            whole = source.lines(statement.lineno, statement.lineno)
            why = "`%matplotlib` works in a notebook, not in a script."
            yield Mistake(
                Span(whole.start, whole.start + 11), why, Edit("Remove it").replace(whole)
            )
    for broken in source.broken:
        for found in _PLOTTING_LINE.finditer(source.text, *broken):
            span, line = Span(*found.span()), found[0]
            repairs = {
                "Python's quotes and minus signs are plain ones.": line.translate(_CURLY),
                "A size is a pair, in brackets.": re.sub(
                    r"(?<=figsize=)[\d.]+, *[\d.]+", r"(\g<0>)", line
                ),
                "The format comes before the keywords.": _LATE_FORMAT.sub(r"\2\1", line),
            }
            for why, better in repairs.items():
                if better != line and _parses(better) and not _parses(line):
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
