"""Writes a trained chart reader as the files that `codemend_lsp.ranking.chart_tagger` loads."""

from __future__ import annotations

import json
from pathlib import Path

import torch

from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.chart_tagger import FILES, GRAPH, LABELS, MANIFEST
from training.charts.network import ChartNetwork, Probabilities
from training.charts.requests import own_words
from training.model.export import quantised, take_word_table, write_fused


def export(network: ChartNetwork, folder: Path) -> None:
    tokens = torch.ones(1, 5, dtype=torch.long)
    inputs = {"tokens": tokens, "hints": tokens * 0}
    graph = quantised(Probabilities(network), inputs, {name: {1: "length"} for name in inputs})
    if take_word_table(graph) != (folder / artefacts.WORDS).read_bytes():
        raise ValueError(f"{artefacts.WORDS} in {folder} is not MiniLM's own word table")
    write_fused(graph, folder / GRAPH)
    checksums = {name: artefacts.checksum(folder / name) for name in FILES}
    manifest = {"checksums": checksums, "labels": LABELS, "words": " ".join(own_words())}
    (folder / MANIFEST).write_text(json.dumps(manifest), "utf-8")
