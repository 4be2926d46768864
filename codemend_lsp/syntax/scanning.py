"""A buffer split into logical lines, rescanning only what an edit touched."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

from codemend_lsp.syntax.lexing import BLANK_LINES, logical_end, physical_end
from codemend_lsp.syntax.logical import LogicalLine

FOREIGN = r"%%(?!time|capture|prun|codemend)\w"  # starts a cell that is not Python
_LINE_START = re.compile(
    BLANK_LINES + r"(?:[ \t]*+[\f\ufeff])*+(?P<indent>[ \t]*+)"
    rf"(?:(?P<foreign>{FOREIGN})|(?P<magic>[%!?]|\w++[ \t]*=[ \t]*[%!]))?"
)
_CELL_MARKER = re.compile(r"(?:\r\n|\r|\n)[ \t]*#[ \t]*%%")

MakeLine = Callable[[str, bool, bool], LogicalLine]


class Scan(NamedTuple):
    text: str = ""
    cells: tuple[int, ...] = ()
    lines: tuple[LogicalLine, ...] = ()
    starts: tuple[int, ...] = ()


def scan(text: str, cells: tuple[int, ...], old: Scan, make_line: MakeLine) -> Scan:
    prefix, suffix = _unchanged(old.text, text)
    growth = len(text) - len(old.text)
    if cells != tuple(cell + growth if cell > prefix else cell for cell in old.cells):
        prefix = suffix = 0
    kept = max(0, bisect_left(old.starts, prefix) - 2)
    # Where a broken line ends depends on the text after it.
    kept = next((index for index in range(kept) if old.lines[index].broken), kept)
    lines, starts = list(old.lines[:kept]), list(old.starts[:kept])
    at = starts[-1] + len(lines[-1].text) if kept else 0
    while at < len(text):
        cell = bisect_right(cells, at)
        limit = min(cells[cell], len(text)) if cell < len(cells) else len(text)
        found = _LINE_START.match(text, at, limit)
        assert found
        start, code = found.span("indent")
        if code == limit:
            at = limit
            continue
        if start > len(text) - suffix:
            same = bisect_left(old.starts, start - growth)
            if old.starts[same : same + 1] == (start - growth,):
                lines += old.lines[same:]
                starts += [offset + growth for offset in old.starts[same:]]
                break
        broken = False
        if found["foreign"]:
            marker = _CELL_MARKER.search(text, start, limit)
            at = marker.start() if marker else start + len(text[start:limit].rstrip("\r\n"))
        elif found["magic"]:
            at = physical_end(text, start, limit)
        else:
            at, broken = logical_end(text, code, limit, len(found["indent"].expandtabs()))
        lines.append(make_line(text[start:at], broken, found.end() > code))
        starts.append(start)
    return Scan(text, cells, tuple(lines), tuple(starts))


def _unchanged(old: str, new: str) -> tuple[int, int]:
    """The lengths of the texts' common prefix and suffix, which do not overlap."""
    shortest = min(len(old), len(new))
    prefix = _longest(shortest, lambda low, high: new.startswith(old[low:high], low))
    suffix = _longest(
        shortest - prefix,
        lambda low, high: new.endswith(old[len(old) - high : len(old) - low], 0, len(new) - low),
    )
    return prefix, suffix


def _longest(most: int, agree: Callable[[int, int], bool]) -> int:
    low, high = 0, most
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if agree(low, middle) else (low, middle - 1)
    return low
