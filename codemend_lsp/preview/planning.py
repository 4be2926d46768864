"""Cuts a script into the steps that the worker runs, and finds those that an edit leaves alone."""

import ast
import hashlib
import io
import itertools
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codemend_lsp.documents.joined import Joined
from codemend_lsp.preview.postponing import (
    Step,
    plain_function,
    postpone_functions,
    postpone_new_imports,
    unfold_main,
)
from codemend_lsp.preview.worker.magics import translate

_MAIN_GUARD = re.compile(r"""if\s+__name__\s*==\s*["']__main__["']\s*:\s*(#.*)?$""")
_PLOTS = re.compile(r"\b(?:plt|pyplot|sns)\.\w+\(|\.plot\b")
_MAY_BE_COMMAND = re.compile(r"\s*(cd|ls|pwd|env|pylab)\b")  # `cd /data` parses as a division
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True, slots=True)
class Plan:
    steps: list[Step]
    keys: list[str]  # keys[n] names the state after n steps
    shared: int  # how many steps the original starts with too
    stops: list[int]  # where a checkpoint pays, however quick the steps before it
    plots: list[int]  # where each stretch of plotting starts


def plan(text: str, cells: Sequence[int], original: Joined | None, setting: str) -> Plan:
    """`setting` is all else that the run depends on."""
    steps = before = _steps(text, cells)
    if original and original.text != text:
        before = _steps(original.text, original.cells)
        steps = postpone_new_imports(steps, before)
    keys = _keys(steps, setting)
    shared = len(set(keys) & set(_keys(before, setting))) - 1
    drawing = [False, *(bool(_PLOTS.search(step.source)) for step in steps)]
    plots = [n for n in range(shared) if drawing[n + 1] and not drawing[n]]
    stops = [*plots, shared][:1] if before is steps else [*plots[:1], shared]
    return Plan(steps, keys, shared, stops, plots)


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _line_numbers(offsets: Sequence[int], lines: list[str]) -> list[int]:
    starts = [0, *itertools.accumulate(map(len, lines))]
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
        steps += _cell_steps(lines[start:end], start, text if cells else None)
        if cells:
            steps.append(Step("", end, ends_cell=True))
    return postpone_functions(steps)


def _cell_steps(lines: list[str], skipped: int, notebook: str | None) -> list[Step]:
    body = _parse(lines)
    if body is None or (notebook and len(body) == 1 and _MAY_BE_COMMAND.match("".join(lines))):
        lines = translate(lines, notebook or "".join(lines))
        body = _parse(lines)
    if body is None:  # the user's Python may be newer than ours: it has the last word
        return [Step("".join(lines), skipped + 1)]
    steps: list[Step] = []
    done = 0
    body = list(_statements(body, lines))
    for node in unfold_main(body, lines) if notebook is None else body:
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
