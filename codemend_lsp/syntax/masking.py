"""A logical line rewritten, at equal length, as one line that parso is sure to understand."""

from __future__ import annotations

import ast
import re
import warnings
from dataclasses import dataclass, field

from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lexing import (
    CLOSERS,
    OPENERS,
    QUOTES,
    group_end,
    is_formatted,
    physical_end,
    string_end,
    string_start,
)
from codemend_lsp.syntax.limits import LONGEST_GROUP, LONGEST_LIST

FILLER = "ǂ"  # a letter that no script uses: it stands for code that cannot be read
_SIGN = re.compile(r"""["'#()\[\]{};,\\\r\n\f]|:(?!=)""")


@dataclass(slots=True)
class Mask:
    """Strings are blanked between plain quotes; comments, line ends and long tails are spaces."""

    code: str = ""
    unclosed: str = ""  # the brackets that would complete the line
    colon: int | None = None  # the first one outside brackets
    semicolons: list[int] = field(default_factory=list)
    strings: list[Span] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)
    shortened: set[int] = field(default_factory=set)  # opening brackets of the groups cut short


def mask(text: str) -> Mask:
    result = Mask()
    pieces: list[str] = []
    groups: list[tuple[int, int]] = []  # each open bracket, and how much had been blanked by then
    copied = blanked = at = 0

    def overwrite(start: int, end: int, filling: str = "") -> None:
        nonlocal copied, blanked, at
        pieces.extend((text[copied:start], filling or " " * (end - start)))
        blanked += end - start
        copied = at = end

    while found := _SIGN.search(text, at):
        start, at = found.span()
        sign = found.group()
        if sign in OPENERS:
            groups.append((start, blanked))
        elif sign in CLOSERS:
            if groups:
                groups.pop()
            else:
                overwrite(start, at)
        elif sign == ",":
            opener, before = groups[-1] if groups else (start, blanked)
            longest = LONGEST_LIST if text[opener] == "[" else LONGEST_GROUP
            strings = len(result.strings) if len(text) > LONGEST_GROUP else 0
            if groups and start - opener - (blanked - before) + strings > longest:
                result.shortened.add(opener)
                overwrite(at, group_end(text, at))
        elif sign in QUOTES:
            end, closed = string_end(text, start, len(text))
            start = max(copied, string_start(text, start))
            result.strings.append(Span(start, end))
            size = end - start
            overwrite(start, end, f'"{"_" * (size - 2)}"' if closed else FILLER * size)
        elif sign == "#":
            result.comments.append(Span(start, physical_end(text, start, len(text))))
            overwrite(*result.comments[-1])
        elif sign not in ":;":
            overwrite(start, at)
        elif not groups and sign == ";":
            result.semicolons.append(start)
        elif not groups and result.colon is None:
            result.colon = start
    result.code = "".join(pieces) + text[copied:]
    result.unclosed = "".join(CLOSERS[OPENERS.index(text[start])] for start, _ in groups[::-1])
    return result


def python_tree(code: str) -> ast.Module:
    """As `ast.parse`, but an f-string that only a newer Python can read counts as empty."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(code)
        except SyntaxError:
            found = mask(code)
            for start, end in reversed(found.strings):
                prefix = code[start:end].partition(code[end - 1])[0]
                if found.code[start] != FILLER and is_formatted(code, start + len(prefix)):
                    code = f'{code[:start]}""{code[end:]}'
            return ast.parse(code)
