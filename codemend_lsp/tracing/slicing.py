"""The top-level statements that bear on some code, so that a long script costs no more."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache

from codemend_lsp.syntax.logical import CONTINUATIONS, LogicalLine
from codemend_lsp.syntax.outline import MODULE, Outline
from codemend_lsp.tracing.names import Names

_MOST_READERS = 20  # the first and the last so many of one value
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*+(?!\s*=(?!=))")
_CHANGE = re.compile(r"[.\[][^=(]*=(?!=)|\.(?:append|extend|insert|update|sort)\(|.*inplace")
_TARGETS = re.compile(r"(?:for [^:]*? in |[\w, ()]+(?<![<>!])=(?!=))")


@lru_cache(maxsize=1024)
def _reads(line: LogicalLine) -> frozenset[str]:
    targets = _TARGETS.match(line.code)
    is_plain = targets and targets[0].count("(") == targets[0].count(")")
    code = line.code[targets.end() :] if targets and is_plain else line.code
    return frozenset((*_NAME.findall(code), *line.formatted_names))


def statement_around(outline: Outline, line: int) -> range:
    """The lines of the top-level statement, with its decorators and all its clauses."""
    lines, top = outline.lines, outline.top(line)
    while lines[top].head == "@" and top + 1 < len(lines):
        top += 1
    start, end = outline.compound_span(
        outline.first_header(top) if lines[top].head in CONTINUATIONS else top
    )
    return range(outline.line_at(start), outline.line_at(end) + 1)


def slice_around(names: Names, offsets: Iterable[int]) -> list[range]:
    """Those at the offsets, what makes and changes the values that they read, and other readers."""
    outline, stores = names.outline, names.stores(MODULE)
    found: set[range] = set()
    followed: set[range] = set()
    seen: set[tuple[str, int]] = set()
    lines = (line for offset in offsets if (line := outline.line_at(offset)) >= 0)
    queue = list(dict.fromkeys(statement_around(outline, line) for line in lines))
    for statement in queue:
        if statement in followed:
            continue
        followed.add(statement)
        free, own = _free_names(outline, statement)
        is_function = any(outline.lines[number].name for number in statement[:3])
        wanted = [(name, bisect_left(stores.get(name, ()), statement.start)) for name in free]
        wanted += [(name, bisect_left(stores.get(name, ()), statement.stop)) for name in own]
        # A function sees what the module binds after it.
        wanted += [(name, len(stores.get(name, ()))) for name in free if is_function]
        for name, count in wanted:
            if count and (name, count) not in seen:
                seen.add((name, count))
                for line, matters in _mentions(
                    outline, name, stores[name], count, name in own and is_function
                ):
                    (queue.append if matters else found.add)(statement_around(outline, line))
    return sorted(found | followed, key=lambda statement: statement.start)


def _free_names(outline: Outline, statement: range) -> tuple[set[str], set[str]]:
    """The names that it reads before it surely binds them, and those that it binds."""
    free, own, is_sure = set[str](), set[str](), True
    for line in (outline.lines[number] for number in statement):
        free |= _reads(line) - own
        is_sure = is_sure and line.head not in ("if", "try")
        own |= line.stores
        free |= set() if is_sure else line.stores
    is_function = next((outline.lines[n].name for n in statement[:3] if outline.lines[n].name), "")
    return free, {is_function} if is_function else own


def _mentions(
    outline: Outline, name: str, binders: list[int], count: int, is_called: bool
) -> Iterator[tuple[int, bool]]:
    """From the name's `count`th binding to its next: each line, and whether it shapes the value."""
    first = binders[count - 1]
    yield first, outline.lines[first].head != "import"
    if outline.lines[first].head == "import":
        return
    rebinder = binders[count] if count < len(binders) else len(outline.lines)
    # With the name first, the search is for a literal, and quick.
    word = re.compile(rf"{name}\b(?<![\w.]{name})")
    hits = word.finditer(outline.text, *outline.span_between(first + 1, rebinder + 1))
    lines = list(dict.fromkeys(outline.line_at(hit.start()) for hit in hits))
    readers = {*lines[:_MOST_READERS], *lines[-_MOST_READERS:]}
    for number in (each for each in lines if name in _reads(outline.lines[each])):
        code = outline.lines[number].code.removeprefix("del ")
        is_change = code.startswith(name) and _CHANGE.match(code, len(name)) and number != rebinder
        if is_called or is_change or number in readers:
            yield number, bool(is_called or is_change)
