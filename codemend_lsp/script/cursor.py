"""What is being typed at the cursor, found by matching brackets, since the call may not parse."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from codemend_lsp.catalog.entries import find_parameter
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call, Typing
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.expressions import string_value
from codemend_lsp.syntax.lexing import CLOSERS, OPENERS
from codemend_lsp.syntax.logical import LogicalLine
from codemend_lsp.syntax.masking import FILLER
from codemend_lsp.tracing.arguments import positional_names

_SIGN = re.compile(r"[()\[\]{},]")
_KEYWORD = re.compile(r"\s*(\w+)\s*=(?!=)")
_KEY = re.compile(r'\s*("_*")\s*:')
_WORD_BEFORE = re.compile(r"(?:(?<![\w)\]])-)?[\w.]*\Z")
_WORD_AFTER = re.compile(r"[\w.]*")
_CALLEE = re.compile(r"([\w.]*[\w)\]])\s*\Z")


@dataclass
class Bracket:
    """One that is open at the cursor. Offsets count from the start of the logical line."""

    start: int
    role: str  # "call", "dict" or "display"
    commas: list[int] = field(default_factory=list)

    @property
    def argument_start(self) -> int:
        return (self.commas[-1] if self.commas else self.start) + 1


def open_brackets(line: LogicalLine, at: int) -> list[Bracket]:
    """From the innermost call, other than `dict(...)`, to the cursor."""
    code, stack = line.mask.code, list[Bracket]()
    for found in _SIGN.finditer(code, 0, at):
        sign, start = found.group(), found.start()
        if sign in OPENERS:
            callee = _CALLEE.search(code, max(0, start - 40), start) if sign == "(" else None
            is_dict = sign == "{" or (callee and callee[1] == "dict")
            stack.append(Bracket(start, "dict" if is_dict else "call" if callee else "display"))
        elif stack and sign in CLOSERS:
            stack.pop()
        elif stack:
            stack[-1].commas.append(start)
    calls = [index for index, bracket in enumerate(stack) if bracket.role == "call"]
    return stack[calls[-1] :] if calls else []


def typing(
    call: Call, line: LogicalLine, start: int, at: int, brackets: list[Bracket]
) -> Typing | None:
    """`start` is where the line starts in the buffer; `at` counts from there."""
    function = catalog().function(call.function, call.kind)
    if function is None or any(comment.start < at <= comment.end for comment in line.mask.comments):
        return None
    word = _word(line, at)
    known, names, arguments = function.parameters, list[str](), call.arguments
    current: str | None = None
    for bracket in brackets:
        if bracket.role == "display":
            continue
        if current is not None:
            parameter = find_parameter(known, current)
            known = parameter.keys if parameter else known
            holder = next((a.value.entries for a in arguments if a.span.holds(start + at)), None)
            names, arguments = [*names, current] if current else names, holder or ()
        current = _key(line, bracket, at)
        in_value = bracket is not brackets[-1] or line.mask.code[word.start : word.start + 1] in (
            '"',
            FILLER,
        )
        if current is None and bracket.role == "call" and in_value:
            texts = [isinstance(a.value.literal, str) for a in arguments[: len(bracket.commas)]]
            current = positional_names(function, [*texts, bracket is brackets[-1]])[-1]
        parameter = find_parameter(known, current) if current else None
        current = parameter.name if parameter else current
    given = {a.name for a in arguments if a.name and not a.span.holds(start + at)}
    for argument in arguments:
        if argument.stars == 2:
            given |= {
                entry.name for entry in (argument.value.origin or argument.value).entries or ()
            }
    span = Span(start + word.start, start + word.end)
    return Typing(call.function, call.kind, frozenset(given), current or None, tuple(names), span)


def _key(line: LogicalLine, bracket: Bracket, at: int) -> str | None:
    """The keyword or key whose value the cursor is in."""
    code, start = line.mask.code, bracket.argument_start
    if keyword := _KEYWORD.match(code, start, at):
        return keyword[1]
    key = _KEY.match(code, start, at)
    return str(string_value(line.text[key.start(1) : key.end(1)])) if key else None


def _word(line: LogicalLine, at: int) -> Span:
    code = line.mask.code
    for string in line.mask.strings:
        if string.start < at <= string.end:
            unclosed = code[string.start] == FILLER
            after = _WORD_AFTER.match(line.text, at)
            return Span(string.start, after.end()) if unclosed and after else string
    if at > len(code):
        return Span(at, at)
    before, after = _WORD_BEFORE.search(code, max(0, at - 80), at), _WORD_AFTER.match(code, at)
    return Span(before.start() if before else at, after.end() if after else at)
