"""`codemend check`."""

import argparse
import os
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from codemend_lsp.assistant import checking
from codemend_lsp.assistant.checking import Problem
from codemend_lsp.assistant.drawing import Drawing
from codemend_lsp.assistant.files import SavedSource
from codemend_lsp.assistant.source import Range, Source
from codemend_lsp.cli.terminal import FAINT, GREEN, say, say_json, say_table
from codemend_lsp.errors import NotPython, Refusal

_SUFFIXES = (".py", ".pyw", ".ipynb", ".qmd")
_NOT_OURS = ("node_modules", "site-packages", "__pycache__", "build", "dist")
_QUIET_S, _LOG_S = 0.5, 10  # before progress shows on a terminal, and between its lines in a log


@dataclass
class _Report:
    as_json: bool
    files: int = 0
    findings: list[dict[str, Any]] = field(default_factory=list)
    fixed: list[dict[str, Any]] = field(default_factory=list)
    refused: list[dict[str, str]] = field(default_factory=list)


class _Progress:
    def __init__(self, total: int) -> None:
        self._total, self._terminal = total, sys.stderr.isatty()
        self._due = time.monotonic() + (_QUIET_S if self._terminal else _LOG_S)
        self._shown = False

    def show(self, done: int) -> None:
        if time.monotonic() >= self._due:
            text = f"Checked {done:,} of {self._total:,} files"
            print(text, end="\r" if self._terminal else "\n", file=sys.stderr, flush=True)
            self._due = time.monotonic() + (0.1 if self._terminal else _LOG_S)
            self._shown = self._terminal

    def clear(self) -> None:
        if self._shown:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
            self._shown = False


def run(options: argparse.Namespace, _: object) -> int:
    if options.list:
        names = dict(sorted(checking.check_names().items()))
        say_json(names) if options.json else say_table(list(names.items()))
        return 0
    if not options.files:
        raise Refusal("Name the files or folders to check. `.` is this folder.")
    options.run |= options.for_real
    ignored = [name.strip() for names in options.ignore for name in names.split(",")]
    checking.refuse_unknown(ignored)
    paths = {path.resolve(): path for given in options.files for path in _found(given)}
    report, progress = _Report(options.json), _Progress(len(paths))
    with Drawing(options.python, Path.cwd()) as drawing:
        for done, path in enumerate(paths.values()):
            progress.show(done)
            try:
                _check(drawing, path, options, ignored, report, progress)
            except (Refusal, OSError) as error:
                if path in options.files or not isinstance(error, NotPython):
                    why = getattr(error, "strerror", None) or str(error)
                    report.refused.append({"file": str(path), "message": why})
                    _warn(progress, why if str(path) in why else f"{path}: {why}")
    progress.clear()
    _conclude(report, options)
    return 2 if report.refused else 1 if report.findings else 0


def _found(given: Path) -> Iterator[Path]:
    """A folder's own scripts and notebooks: none that is hidden, built or installed."""
    if not given.is_dir():
        yield given
    for folder, inner, names in os.walk(given):
        inner[:] = sorted(
            name
            for name in inner
            if not name.startswith(".")
            and name not in _NOT_OURS
            and not any(Path(folder, name, mark).exists() for mark in ("pyvenv.cfg", "conda-meta"))
        )
        for name in sorted(names):
            if name.lower().endswith(_SUFFIXES) and not Path(folder, name).is_symlink():
                yield Path(folder, name)


def _check(
    drawing: Drawing,
    path: Path,
    options: argparse.Namespace,
    ignored: Sequence[str],
    report: _Report,
    progress: _Progress,
) -> None:
    saved = SavedSource(path)
    source: Source = saved
    repaired: list[Problem] = []
    if options.for_real and checking.has_plots(saved):
        drawing.preview(saved, len(saved.parts) - 1, for_real=True)
    if options.fix:
        edits, repaired, source, left = checking.mend(drawing, saved, ignored, options.run)
        if edits:
            saved.save(edits)
    else:
        left = checking.problems(drawing, saved, ignored, options.run)
    report.files += 1
    report.fixed += [_data(path, saved, problem) for problem in repaired]
    report.findings += [_data(path, source, problem) for problem in left]
    for where in checking.unparsed(source):
        if not any(where.start <= problem.range.start <= where.end for problem in left):
            _warn(
                progress,
                f"{_place(path, source, where)}: Python cannot parse this, so it was not checked.",
            )
    if (repaired or left) and not report.as_json:
        progress.clear()
        for problem in repaired:
            place = _place(path, saved, problem.range)
            say(f"{place}: fixed {problem.name}: {problem.fixes[0].title}", GREEN)
        for problem in left:
            say(f"{_place(path, source, problem.range)}: {problem.name}: {problem.message}")
            for fix in problem.fixes:
                say(f"    {'fix' if problem.evident else 'perhaps'}: {fix.title}", FAINT)


def _warn(progress: _Progress, text: str) -> None:
    progress.clear()
    print(f"codemend: {text}", file=sys.stderr)


def _place(path: Path, source: Source, where: Range) -> str:
    place = source.place_data(where.start)
    cell = f":cell {place['cell']}" if "cell" in place else ""
    return f"{path}{cell}:{place['line']}:{place['column']}"


def _data(path: Path, source: Source, problem: Problem) -> dict[str, Any]:
    fixes = [
        {"title": fix.title} | ({"diff": source.diff(fix.edits)} if fix.edits else {})
        for fix in problem.fixes
    ]
    return {
        "file": str(path),
        **source.place_data(problem.range.start),
        "name": problem.name,
        "message": problem.message,
        "effect": problem.effect,
        "evident": problem.evident,
        "fixes": fixes,
    }


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _conclude(report: _Report, options: argparse.Namespace) -> None:
    if report.as_json:
        return say_json({key: value for key, value in vars(report).items() if key != "as_json"})
    if report.refused and not report.files:
        return None
    left, files = len(report.findings), _count(report.files, "file")
    fixable = sum(finding["evident"] for finding in report.findings)
    if report.fixed:
        return say(
            f"Fixed {_count(len(report.fixed), 'problem')} in {files}; {left or 'none'} left."
        )
    hint = f" --fix repairs {fixable}." if fixable and not options.fix else ""
    return say(f"Found {_count(left, 'problem') if left else 'no problem'} in {files}.{hint}")
