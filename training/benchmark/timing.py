"""Repeating something, and saying how long it took."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from training.benchmark.client import NoAnswer

MOST_TURNS = 30
LEAST_TURNS = 3
BUDGET_S = 1.0  # for one figure, once it has had its least turns


@dataclass(frozen=True)
class Times:
    milliseconds: list[float]

    @property
    def median(self) -> float:
        return float(np.median(self.milliseconds))

    def __str__(self) -> str:
        return " / ".join(map(rounded, np.percentile(self.milliseconds, [50, 95])))


def once(action: Callable[[], object]) -> float:
    started = perf_counter()
    if not action():
        raise NoAnswer("The answer was empty.")
    return (perf_counter() - started) * 1000


def repeated(action: Callable[[], object]) -> Times:
    times = [once(action) for _ in range(LEAST_TURNS)]
    while len(times) < MOST_TURNS and sum(times) < BUDGET_S * 1000:
        times.append(once(action))
    return Times(times)


def rounded(value: float) -> str:
    return f"{value:,.{0 if value >= 10 else 1 if value >= 1 else 2}f}"


def table(title: str, columns: Mapping[str, Mapping[str, object]]) -> str:
    """In Markdown. Each column has a cell for some of the rows."""
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = [["", *columns], ["---", *["---:"] * len(columns)]]
    for name in names:
        cells = [column.get(name, "–") for column in columns.values()]
        rows.append([name, *(rounded(c) if isinstance(c, float) else str(c) for c in cells)])
    return "\n".join([f"### {title}", "", *(f"| {' | '.join(row)} |" for row in rows), ""])
