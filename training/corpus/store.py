"""The mined corpus on disk."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parents[2] / ".cache" / "corpus"
EXAMPLES, FIGURES = "examples.jsonl", "figures.jsonl"
PROSE, UNRELATED = "prose.txt", "unrelated.txt"


@dataclass(frozen=True, slots=True)
class Example:
    id: str  # `package/path`, then `#number` for a part of that file
    package: str
    is_test: bool
    code: str


@dataclass(frozen=True, slots=True)
class MinedCall:
    function: str
    kind: str
    line: int  # in its example, from 0
    elements: tuple[str, ...]
    comment: str  # beside it or just above it, else ""
    values: dict[str, str] = field(default_factory=dict)  # its short literals, by element


@dataclass(frozen=True, slots=True)
class MinedFigure:
    example: str
    weight: float  # lower for tests, which use odd values
    held_out: bool
    context: tuple[str, ...]
    calls: tuple[MinedCall, ...]


def examples(folder: Path = FOLDER) -> list[Example]:
    return [Example(**row) for row in _rows(folder / EXAMPLES)]


def figures(folder: Path = FOLDER) -> list[MinedFigure]:
    return [_figure(row) for row in _rows(folder / FIGURES)]


def prose(folder: Path = FOLDER) -> list[str]:
    """Sentences from docstrings and comments."""
    return _lines(folder / PROSE)


def unrelated(folder: Path = FOLDER) -> list[str]:
    """Short comments that have nothing to do with plotting."""
    return _lines(folder / UNRELATED)


def write_rows(path: Path, rows: Iterable[Example | MinedFigure]) -> None:
    write_lines(path, (json.dumps(asdict(row)) for row in rows))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Replaces the file in one step, so that a reader never sees half of it."""
    partial = path.with_suffix(".partial")
    partial.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    partial.replace(path)


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").splitlines()


def _rows(path: Path) -> Iterable[dict[str, Any]]:
    return map(json.loads, _lines(path))


def _figure(row: dict[str, Any]) -> MinedFigure:
    row.update(context=tuple(row["context"]), calls=tuple(map(_call, row["calls"])))
    return MinedFigure(**row)


def _call(row: dict[str, Any]) -> MinedCall:
    row.update(elements=tuple(row["elements"]))
    return MinedCall(**row)
