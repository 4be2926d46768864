"""Measures the chart reader on tables and wordings that training never saw."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from statistics import mean
from typing import NamedTuple

from codemend_lsp.facts.chart import Chart
from codemend_lsp.facts.tables import Table
from codemend_lsp.planning.charts.wording import title_of
from codemend_lsp.ranking.chart_tagger import ChartTagger
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.understanding.charts.reading import readings
from training.charts.tables import FOLDER, read_subjects

SURE, GUESS = 0.7, 0.3
_UNAGGREGATED = {"point": "points", "histogram": "histogram", "box": "box", "violin": "box"}


class Case(NamedTuple):
    table: Table
    request: str
    kinds: list[str]  # aggregates, or marks that have none; or "declined"
    columns: frozenset[str]
    in_title: str

    def is_met(self, chart: Chart) -> bool:
        return (
            (chart.aggregate or _UNAGGREGATED.get(chart.mark)) in self.kinds
            and set(replace(chart, filters=()).columns) == self.columns
            and self.in_title in title_of(chart)
            and (not chart.filters or bool(self.in_title))
        )


def cases() -> Iterator[Case]:
    tables = {s.rows[0]: s.table() for s in read_subjects(FOLDER / "unseen" / "tables.txt")}
    for block in (FOLDER / "unseen" / "cases.txt").read_text("utf-8").split("== ")[1:]:
        name, *lines = block.strip().splitlines()
        for line in lines:
            request, _, answer = line.partition(" => ")
            kinds, columns, in_title = [*answer.split(" | "), "", ""][:3]
            yield Case(
                tables[name], request, kinds.split("/"), frozenset(columns.split(", ")), in_title
            )


def report(tagger: ChartTagger) -> None:
    results = []
    for case in cases():
        first = next(iter(readings(tagger, case.request, [case.table])), None)
        chart, score = (first.chart, first.score) if first and first.chart else (None, 0)
        is_right = (
            score < GUESS if case.kinds == ["declined"] else bool(chart and case.is_met(chart))
        )
        results.append((is_right, score >= SURE))
        if not is_right:
            print(f"{case.request} -> {score:.2f} {chart and title_of(chart)}")
    sure = [is_right for is_right, is_sure in results if is_sure]
    print(
        f"{len(results)} requests: {mean(right for right, _ in results):.2f} right; "
        f"{len(sure)} scored {SURE} or more, of which {mean(sure or [0]):.2f} right"
    )


if __name__ == "__main__":
    report(Ranker().chart_tagger)
