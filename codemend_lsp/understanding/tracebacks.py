"""An error or a warning that a request quotes."""

from __future__ import annotations

import re
from dataclasses import dataclass

_KIND = re.compile(r"\b[A-Z]\w*(?:Error|Warning|Exception)\b")
_NAME = re.compile(r"""['"`‘“]([^'"`’”\n]{1,60})['"`’”]|(\w+)\(\)""")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_SHORTEST_LINE = 8


@dataclass(frozen=True, slots=True)
class Quoted:
    message: str  # from the name of the last exception on; without one, all that was said
    is_warning: bool
    names: tuple[str, ...]  # what it puts in quotes, and the functions that it names
    lines: tuple[int, ...]  # of the script, from 1, whose code it shows


def quoted_error(request: str, script: str) -> Quoted:
    kinds = list(_KIND.finditer(request))
    message = request[kinds[-1].start() if kinds else 0 :].translate(_PLAIN_QUOTES)
    rows = (row.strip() for row in script.split("\n"))
    return Quoted(
        message,
        bool(kinds) and kinds[-1][0].endswith("Warning"),
        tuple(found[1] or found[2] for found in _NAME.finditer(message)),
        tuple(n for n, row in enumerate(rows, 1) if len(row) >= _SHORTEST_LINE and row in request),
    )
