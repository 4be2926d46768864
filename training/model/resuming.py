"""Puts an exported model's weights back into a network, to go on training from them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor

from codemend_lsp.ranking import artefacts
from training.model.network import Bimodal, LabelScorer, RequestReader
from training.model.space import Space

_KEPT_LAYERS = 2  # the lowest change little, and leaving them alone saves a quarter of the time


def resume_reader(reader: RequestReader, space: Space, folder: Path) -> None:
    weights = _weights(folder / artefacts.ENCODER)
    known, own = _manifest(folder)["manners"], reader.state_dict()
    for name, tensor in own.items():
        old = weights.get(f"reader.{name}")
        if old is not None and name.startswith("manner."):
            _copy_rows(tensor, space.manners, old, known)
        elif old is not None:
            tensor[: len(old)] = old
    bert = reader.encoder.bert
    for module in (bert.embeddings, *bert.encoder.layer[:_KEPT_LAYERS]):
        module.requires_grad_(False)


@torch.no_grad()
def resume_scorer(model: Bimodal, space: Space, folder: Path) -> None:
    """Labels and context markers that are new keep their starting vectors."""
    scorer: LabelScorer = model.scorer
    weights, manifest = _weights(folder / artefacts.SCORER), _manifest(folder)
    labels = manifest["labels"]
    _copy_rows(scorer.own, space.labels, weights["scorer.weight"], labels)
    _copy_rows(scorer.bias, space.labels, weights["scorer.bias"], labels)
    _copy_rows(scorer.context, space.contexts, weights["scorer.context"], manifest["contexts"])
    scorer.mix[0].weight[:] = weights["scorer.mix.0.weight"]
    scorer.mix[0].bias[:] = weights["scorer.mix.0.bias"]
    scorer.mix[2].weight[:] = weights["unbiased"]
    for old, label in enumerate(labels):
        if label in space.label_index:
            scorer.flags[:, scorer.sort_of[space.label_index[label]]] = weights["flags"][:, old] / 5


def _manifest(folder: Path) -> dict[str, list[str]]:
    return json.loads((folder / artefacts.MANIFEST).read_bytes())


def _copy_rows(new: Tensor, names: Sequence[str], old: Tensor, old_names: Sequence[str]) -> None:
    index = {name: number for number, name in enumerate(old_names)}
    pairs = [(number, index[name]) for number, name in enumerate(names) if name in index]
    new[[to for to, _ in pairs]] = old[[source for _, source in pairs]]


def _weights(path: Path) -> dict[str, Tensor]:
    """Under torch's names. Export drops a matrix's name, but not that of the bias beside it."""
    graph = onnx.load(path).graph
    stored = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    found = {name: array for name, array in stored.items() if array.dtype == np.float32}
    for name in [name.removesuffix("_quantized") for name in stored if name.endswith("_quantized")]:
        steps = stored[f"{name}_quantized"].astype(np.float32) - stored[f"{name}_zero_point"]
        found[name] = steps * stored[f"{name}_scale"]
    for node in graph.node:
        matrix = next(
            (name for name in node.input if name.endswith("_quantized") and name in stored), ""
        )
        if "MatMul" in node.op_type and matrix:
            bias = next((name for name in node.input if name.endswith(".bias")), None)
            name = bias.removesuffix("bias") + "weight" if bias else "unbiased"
            found[name] = found[matrix.removesuffix("_quantized")].T
        for name in node.input if node.op_type == "Mul" else ():
            if name in found and found[name].ndim == 2:
                found["flags"] = found[name]
    return {name: torch.tensor(array) for name, array in found.items()}
