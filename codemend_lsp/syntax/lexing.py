"""Where strings, brackets and logical lines end, also in code that is half typed."""

from __future__ import annotations

import re

from codemend_lsp.errors import Refusal
from codemend_lsp.syntax.limits import DEEPEST_BRACKETS
from codemend_lsp.syntax.lines import LINE_END

OPENERS = "([{"
CLOSERS = ")]}"
QUOTES = "\"'"
BLANK_LINES = r"(?:[ \t\f\ufeff]*+(?:#[^\r\n]*+)?(?:\r\n|\r|\n|\Z))*+"

# One match runs over plain code, simple strings and shallow groups; Python sees only the rest.
_SIMPLE_STRING = r"Q(?!QQ)(?>[^Q\\\r\n{]++|\\[^\r\n{]|\{[^Q{}\r\n\\]*+\}){0,99}Q"
_ITEM = "|".join(
    [r"""[^"'#()\[\]{}\r\n\\]++""", *(_SIMPLE_STRING.replace("Q", quote) for quote in QUOTES)]
)
_FLAT_GROUP = rf"[(\[{{](?>(?:{_ITEM}){{0,99}})[)\]}}]"
_GROUP = rf"[(\[{{](?>(?:{_ITEM}|{_FLAT_GROUP}){{0,99}})[)\]}}]"
_EASY = re.compile(rf"(?:{_ITEM}|{_GROUP}){{0,999}}")

_PREFIX = re.compile(r"(?<!\w)(?:[rR]?[bBfFtT]|[bBfFtT][rR]|[rRuU])\Z")
_IN_STRING = re.compile(r"""\\(?:\r\n|[^{}])|["'{}\r\n]""")
_NEXT_CODE = re.compile(BLANK_LINES + r"([ \t]*+)")
_STATEMENT_KEYWORD = re.compile(
    r"(?:def|class|import|from|return|while|with|try|except|finally|elif|raise|assert|del|pass)\b"
)
_OPERAND = re.compile(r"""(?!(?:if|else|for|async|in|is|and|or|not)\b)[^\W\d]\w*+(?!["'])""")


def string_start(text: str, quote: int) -> int:
    """Where the string whose first quote is at `quote` starts, its prefix included."""
    prefix = _PREFIX.search(text, max(0, quote - 2), quote)
    return prefix.start() if prefix else quote


def is_formatted(text: str, quote: int) -> bool:
    return not set(text[string_start(text, quote) : quote]).isdisjoint("fFtT")


def physical_end(text: str, at: int, limit: int) -> int:
    found = LINE_END.search(text, at, limit)
    return found.start() if found else limit


def string_end(text: str, quote: int, limit: int) -> tuple[int, bool]:
    """Where a string ends and whether it is closed. An unclosed one ends with its line."""
    end = _closing(text, quote, limit, 0) if is_formatted(text, quote) else None
    end = end or _closing(text, quote, limit, None)
    return (end, True) if end else (physical_end(text, quote, limit), False)


def _closing(text: str, quote: int, limit: int, nesting: int | None) -> int | None:
    """`nesting` counts the f-strings around this one; with None, braces are only text."""
    mark = text[quote] * 3 if text.startswith(text[quote] * 3, quote, limit) else text[quote]
    at, fields = quote + len(mark), 0
    while found := _IN_STRING.search(text, at, limit):
        at, sign = found.end(), found.group()
        if not fields and text.startswith(mark, found.start(), limit):
            return found.start() + len(mark)
        if sign in "\r\n" and len(mark) == 1 and not (fields and _continues(text, at)):
            return None
        if nesting is None:
            continue
        if sign == "{" and not fields and text.startswith("{", at):
            at += 1
        elif sign in "{}":
            fields = max(0, fields + (1 if sign == "{" else -1))
        elif fields and sign in QUOTES:
            inner = nesting + 1 if nesting < 5 and is_formatted(text, at - 1) else None
            if (end := _closing(text, at - 1, limit, inner)) is None:
                return None
            at = end
    return None


def _continues(text: str, at: int) -> bool:
    """A field may span lines, but a half-typed one must not swallow the next statement."""
    return text.startswith((" ", "\t", "}", "\n"), at)


def logical_end(text: str, at: int, limit: int, width: int) -> tuple[int, bool]:
    """Where a logical line, indented by `width`, ends, and whether it leaves something open.

    A bracket that is never closed takes only the following lines that are indented further.
    """
    depth, broken = 0, False
    doubt: int | None = None  # the first line end that may be the end of the statement
    while at < limit:
        easy = _EASY.match(text, at, limit)
        at = easy.end() if easy else at
        sign = text[at] if at < limit else ""
        if not sign:
            break
        if sign in "\r\n":
            if not depth:
                return at, broken
            following = _NEXT_CODE.match(text, at, limit)
            assert following
            code = following.end()
            outdented = len(following[1].expandtabs()) <= width
            if doubt is None and (code == limit or (outdented and text[code] not in CLOSERS)):
                doubt = at
            if _STATEMENT_KEYWORD.match(text, code, limit):
                return doubt or at, True
            if doubt and outdented and text[at - 1] == ")" and _OPERAND.match(text, code, limit):
                return doubt, True
            at = code
        elif sign in OPENERS:
            depth, at = depth + 1, at + 1
            if depth > DEEPEST_BRACKETS:
                if doubt:
                    return doubt, True
                raise Refusal(f"The script nests brackets more than {DEEPEST_BRACKETS} deep.")
        elif sign in CLOSERS:
            depth, at = max(0, depth - 1), at + 1
            doubt = doubt if depth else None
        else:
            at, closed = _step(text, at, limit)
            broken = broken or not closed
    return (doubt or limit, True) if depth else (limit, broken)


def group_end(text: str, at: int) -> int:
    """The bracket that closes the group which `at` is in; the end of the text without one."""
    depth, limit = 1, len(text)
    while (easy := _EASY.match(text, at)) and (at := easy.end()) < limit:
        depth += (text[at] in OPENERS) - (text[at] in CLOSERS)
        if not depth:
            return at
        at = _step(text, at, limit)[0]
    return limit


def _step(text: str, at: int, limit: int) -> tuple[int, bool]:
    """Past one string, comment, continuation or other character, and whether it is complete."""
    sign = text[at]
    if sign in QUOTES:
        return string_end(text, at, limit)
    if sign == "#":
        return physical_end(text, at, limit), True
    if sign == "\\" and (newline := LINE_END.match(text, at + 1, limit)):
        return newline.end(), True
    return at + 1, True
