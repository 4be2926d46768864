"""Writes a trained chart reader as the files that `codemend_lsp.ranking.chart_tagger` loads."""

from __future__ import annotations

import json
from pathlib import Path

import torch

from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.chart_tagger import FILES, GRAPH, LABELS, MANIFEST
from training.charts.network import ChartNetwork, Probabilities
from training.model.export import _quantised, _take_word_table, _write_fused


def export(network: ChartNetwork, folder: Path) -> None:
    tokens = torch.ones(1, 5, dtype=torch.long)
    inputs = {"tokens": tokens, "hints": tokens * 0}
    graph = _quantised(Probabilities(network), inputs, {name: {1: "length"} for name in inputs})
    if _take_word_table(graph) != (folder / artefacts.WORDS).read_bytes():
        raise ValueError(f"{artefacts.WORDS} in {folder} is not MiniLM's own word table")
    _write_fused(graph, folder / GRAPH)
    checksums = {name: artefacts.checksum(folder / name) for name in FILES}
    (folder / MANIFEST).write_text(json.dumps({"checksums": checksums, "labels": LABELS}), "utf-8")
