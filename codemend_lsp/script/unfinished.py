"""The argument being typed, found by matching brackets since its call may not parse yet."""

from __future__ import annotations

import re
from collections.abc import Callable

from codemend_lsp.catalog.library import catalog
from codemend_lsp.script.facts import Call, Span, Typing
from codemend_lsp.script.masking import mask

_SIGN = re.compile(r"[()\[\]{},]")
_NAMED = re.compile(r"""\s*(?:(\w+)\s*=(?!=)|['"](\w+)['"]\s*:)\s*""")
_WORD_OR_STRING = re.compile(r"""'[^'\r\n]*'|"[^"\r\n]*"|['"][\w #.:-]*|[\w.-]*""")


def typing_in(
    text: str, start: int, offset: int, call_opened: Callable[[int], Call | None]
) -> Typing | None:
    """`start` is that of the logical line; `call_opened` finds a call by its opening bracket."""
    masked = mask(text[start:offset])
    if masked.comments and masked.comments[-1].end == offset - start:
        return None
    groups: list[list[int]] = []  # each open bracket, then the commas directly inside it
    for sign in _SIGN.finditer(masked.code):
        if sign[0] in "([{":
            groups.append([start + sign.start()])
        elif groups and sign[0] == ",":
            groups[-1].append(start + sign.start())
        elif groups:
            groups.pop()
    depth = len(groups) - 1
    while depth > 0 and (
        text[groups[depth][0]] == "{" or text.endswith("dict", 0, groups[depth][0])
    ):
        depth -= 1
    call = call_opened(groups[depth][0]) if groups else None
    if call is None:
        return None

    def argument(group: list[int]) -> tuple[str | None, int]:
        """The keyword of the group's last argument, and where its value starts."""
        item = group[-1] + 1
        item += len(masked.code[item - start :]) - len(masked.code[item - start :].lstrip())
        named = _NAMED.match(text, item, offset)
        return (named[1] or named[2], named.end()) if named else (None, item)

    path: list[str] = []
    for group in groups[depth:]:
        keyword, at = argument(group)
        known = (
            catalog().parameter("@".join([call.function, *path, keyword]), call.kind)
            if keyword
            else None
        )
        path.append(known.name if known else keyword or "")
    typed = _WORD_OR_STRING.match(text, at)
    if typed is None or not all(path[:-1]):
        return None
    is_open_string = text[at : at + 1] in ("'", '"') and typed[0][1:][-1:] != typed[0][0]
    span = Span(at, offset if is_open_string else typed.end())
    if not span.holds(offset):
        return None
    entries = call.arguments
    for name in path[:-1]:
        entries = next((entry.value.entries or () for entry in entries if entry.name == name), ())
    given = frozenset(
        entry.name for entry in entries if entry.name and not entry.span.holds(offset)
    )
    own = next((a for a in call.arguments if not a.keyword and a.span.holds(offset)), None)
    is_positional = len(path) == 1 and not path[0] and text[at : at + 1] in ("'", '"')
    parameter = own.name if own and is_positional else path[-1]
    return Typing(call.function, call.kind, given, parameter or None, tuple(path[:-1]), span)
