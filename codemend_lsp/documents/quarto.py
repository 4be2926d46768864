"""A Quarto or R Markdown document, read as a script of the same length and lines."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.cells import CODE_MARK, PROSE_MARK

SUFFIXES = (".qmd", ".rmd")
_FENCE = re.compile(r"(?<![^\r\n\ufeff])(`{3,}|~{3,})([^\r\n]*)(?:\r\n|\r|\n)?")
_PYTHON = re.compile(r"[ \t]*\{python[ ,}]")
_CHARACTER = re.compile(r"[^\r\n]+")


class Chunk(NamedTuple):
    opening: int  # of its first fence
    code: Span  # whole lines, up to the start of the closing fence


def chunks(path: Path | None, text: str) -> list[Chunk]:
    """Those in Python. Empty for a file of another kind."""
    return list(_chunks(text)) if path and path.suffix.lower() in SUFFIXES else []


def as_script(text: str, python: list[Chunk]) -> str:
    """Each chunk is a cell, and all else is blank."""
    pieces, done = [], 0
    for opening, (start, end) in python:
        prose, fence = text[done:opening], text[opening:start]
        pieces += [_blank(prose, PROSE_MARK), _blank(fence, CODE_MARK), text[start:end]]
        done = end
    return "".join([*pieces, _blank(text[done:], PROSE_MARK)])


def _chunks(text: str) -> Iterator[Chunk]:
    fences = _FENCE.finditer(text)
    for opening in fences:
        closings = (f for f in fences if f[1].startswith(opening[1]) and not f[2].strip())
        closing = next(closings, None)
        if _PYTHON.match(opening[2]):
            end = closing.start() if closing else len(text)
            yield Chunk(opening.start(), Span(opening.end(), end))


def _blank(text: str, mark: str) -> str:
    blank = _CHARACTER.sub(lambda line: " " * len(line[0]), text)
    return mark + blank[len(mark) :] if blank.startswith(" " * len(mark)) else blank
