"""Cuts a script into the steps that the worker runs, and finds those that an edit leaves alone."""

import ast
import difflib
import hashlib
import io
import itertools
import re
import tokenize
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codemend_lsp.preview.postponing import (
    Step,
    plain_function,
    postpone_functions,
    postpone_new_imports,
    unfold_main,
)

_MAGIC = re.compile(r"(\s*)(?:[%!?]|[\w, ]+=\s*[%!]|[\w.]+\?\??\s*$)")
_TIMED = re.compile(r"(\s*)%(?:time|timeit|prun)\s+(?:-\w+\s*\d*\s+)*(.*\n)")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_PYTHON_CELLS = {"time", "timeit", "capture", "prun"}
_MAIN_GUARD = re.compile(r"""if\s+__name__\s*==\s*["']__main__["']\s*:\s*(#.*)?$""")
_PLOTS = re.compile(r"\b(?:plt|pyplot|sns)\.\w+\(|\.plot\b")
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True, slots=True)
class Plan:
    steps: list[Step]
    keys: list[str]  # keys[n] names the state after n steps
    shared: int  # how many steps the original starts with too
    stops: list[int]  # where a checkpoint pays, however quick the steps before it


def plan(text: str, original: str | None, cells: Sequence[int], setting: str) -> Plan:
    """`setting` is all else that the run depends on."""
    steps = _steps(text, cells)
    before = steps
    if original is not None and original != text:
        before = _steps(original, carry_cells(cells, text, original))
        steps = postpone_new_imports(steps, before)
    keys = _keys(steps, setting)
    shared = len(set(keys) & set(_keys(before, setting))) - 1
    plotting = next((n for n, step in enumerate(steps) if _PLOTS.search(step.source)), shared)
    stops = [min(plotting, shared)] if before is steps else [min(plotting, shared), shared]
    return Plan(steps, keys, shared, stops)


def carry_cells(cells: Sequence[int], source: str, target: str) -> list[int]:
    """Where the cells that start at these offsets of `source` start in its edited copy."""
    if not cells:
        return []
    old, new = _lines(source), _lines(target)
    blocks = difflib.SequenceMatcher(None, old, new).get_opcodes()
    new_starts = _starts(new)

    def carried(line: int) -> int:
        for _, start, end, new_start, new_end in blocks:
            if start <= line < end:
                return new_starts[min(new_start + line - start, new_end)]
        return len(target)

    return [carried(line) if line else 0 for line in _line_numbers(cells, old)]


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _starts(lines: list[str]) -> list[int]:
    return [0, *itertools.accumulate(map(len, lines))]


def _line_numbers(offsets: Sequence[int], lines: list[str]) -> list[int]:
    starts = _starts(lines)
    return [bisect_right(starts, offset) - 1 for offset in offsets]


def _keys(steps: list[Step], setting: str) -> list[str]:
    digest = hashlib.sha256(ascii(setting).encode())
    keys = [digest.hexdigest()]
    for step in steps:
        digest.update(ascii((step.source, step.ends_cell)).encode())
        keys.append(digest.hexdigest())
    return keys


def _steps(text: str, cells: Sequence[int]) -> list[Step]:
    written = _lines(text)
    lines = [line.removeprefix("\ufeff").rstrip("\r\n") + "\n" for line in written]
    edges = sorted({0, *_line_numbers(cells, written), len(lines)})
    steps: list[Step] = []
    for start, end in itertools.pairwise(edges):
        steps += _cell_steps(lines[start:end], start, alone=not cells)
        if cells:
            steps.append(Step("", end, ends_cell=True))
    return postpone_functions(steps)


def _cell_steps(lines: list[str], skipped: int, *, alone: bool) -> list[Step]:
    body = _parse(lines)
    if body is None:
        lines = _without_magics(lines)
        body = _parse(lines)
    if body is None:  # the user's Python may be newer than ours: it has the last word
        return [Step("".join(lines), skipped + 1)]
    steps: list[Step] = []
    done = 0
    body = list(_statements(body, lines))
    for node in unfold_main(body, lines) if alone else body:
        first = min(n.lineno for n in [node, *getattr(node, "decorator_list", ())]) - 1
        end = node.end_lineno or node.lineno
        if first + 1 == done:  # after a semicolon
            last = steps.pop()
            steps.append(Step(last.source + "".join(lines[done:end]), last.line))
        else:
            imports = isinstance(node, ast.Import | ast.ImportFrom)
            source = "".join(lines[first:end])
            steps.append(Step(source, skipped + first + 1, imports, plain_function(node)))
        done = end
    return steps


def _parse(lines: list[str]) -> list[ast.stmt] | None:
    try:
        return ast.parse("".join(lines)).body
    except _UNREADABLE:
        return None


def _statements(body: list[ast.stmt], lines: list[str]) -> Iterator[ast.stmt]:
    for node in body:
        if (
            isinstance(node, ast.If)
            and not node.orelse
            and _MAIN_GUARD.match(lines[node.lineno - 1])
        ):
            yield from node.body
        else:
            yield node


def _without_magics(lines: list[str]) -> list[str]:
    """Line for line. A `%` that continues an expression or sits in a string is no magic."""
    kept: list[str] = []
    statement_start = 0
    foreign = False
    for line in lines:
        foreign = foreign and not line.startswith("# %%")
        if foreign:
            line = "\n"
        elif (magic := _MAGIC.match(line)) and _is_complete(kept[statement_start:]):
            statement_start = len(kept)
            if cell := _CELL_MAGIC.match(line):
                foreign = cell[1] not in _PYTHON_CELLS
            timed = _TIMED.match(line)
            line = timed[1] + timed[2] if timed else magic[1] + "pass\n"
        kept.append(line)
    return kept


def _is_complete(lines: list[str]) -> bool:
    try:
        list(tokenize.generate_tokens((line.lstrip(" \t") for line in lines).__next__))
    except (tokenize.TokenError, SyntaxError):
        return False
    return True
