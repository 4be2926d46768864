"""Lines, offsets and position encodings. Only LF, CRLF and CR end a line."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from codemend_lsp.syntax.basics import Span

LINE_END = re.compile(r"\r\n|\r|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def _width(text: str, encoding: str) -> int:
    if text.isascii():
        return len(text)
    codec, unit = _CODECS[encoding]
    return len(text.encode(codec, "surrogatepass")) // unit


class Lines:
    """Converts between offsets into a `str` and an editor's (line, character) positions."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _starts(self) -> list[int]:
        """Where each line starts, less one for each line before it, which is quick to sum."""
        uniform = self.text.replace("\r\n", " \n").replace("\r", "\n")
        return list(accumulate(map(len, uniform.split("\n")[:-1]), initial=0))

    def offset(self, line: int, character: int, encoding: str = "utf-16") -> int:
        """A position past the end of its line, or of the text, is moved back to that end."""
        if line >= len(self._starts):
            return len(self.text)
        if line < 0:
            return 0
        start, end = self.line_span(self._starts[line] + line)
        head = self.text[start : min(end, start + max(character, 0))]
        if head.isascii():
            return start + len(head)
        widths = list(accumulate(_width(letter, encoding) for letter in head))
        return start + bisect_right(widths, character)

    def position(self, offset: int, encoding: str = "utf-16") -> tuple[int, int]:
        start, end = self.line_span(offset)
        starts = self._starts
        line = bisect_right(range(len(starts)), start, key=lambda n: starts[n] + n) - 1
        return line, _width(self.text[start : max(start, min(offset, end))], encoding)

    def line_span(self, offset: int) -> Span:
        """The line that holds the offset, without its line end."""
        text = self.text
        offset = max(0, min(offset, len(text)))
        if offset and text.startswith("\r\n", offset - 1):
            offset -= 1
        start = text.rfind("\n", 0, offset) + 1
        start = text.rfind("\r", start, offset) + 1 or start
        end = LINE_END.search(text, offset)
        return Span(start, end.start() if end else len(text))
