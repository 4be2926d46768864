"""Writes a trained network as the files that `codemend_lsp.ranking` loads."""

from __future__ import annotations

import json
import logging
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from codemend_lsp.catalog.cookbook import is_element
from codemend_lsp.ranking import artefacts
from training.model.network import Bimodal, LabelScorer, RequestReader
from training.model.space import Space


class _Reading(nn.Module):
    def __init__(self, reader: RequestReader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, tokens: Tensor, capitals: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        request, manners, tags = self.reader(tokens, capitals)
        return request, manners.softmax(1), tags


class _Scoring(nn.Module):
    """The scorer for one context given as indexes, with V_X worked out once."""

    def __init__(self, scorer: LabelScorer) -> None:
        super().__init__()
        self.scorer = scorer
        self.outputs = scorer.vectors().detach().T.contiguous()
        self.weights = scorer.flag_weights().detach()

    def forward(self, request: Tensor, context: Tensor) -> Tensor:
        scorer = self.scorer
        size = torch.ones_like(context, dtype=torch.float32).sum()
        query = scorer.query(request, scorer.context[context].sum(0, keepdim=True), size)
        passed = scorer.passes[context].float().amax(0)
        flags = (passed[scorer.test_of] * self.weights).sum(0)
        return (query @ self.outputs + scorer.bias + flags).softmax(1)


def export(model: Bimodal, space: Space, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokens = torch.ones(1, 5, dtype=torch.long)
    _write_graph(
        _Reading(model.reader),
        {"tokens": tokens, "capitals": tokens * 0},
        {"tokens": {1: "length"}, "capitals": {1: "length"}},
        folder / artefacts.ENCODER,
    )
    _write_graph(
        _Scoring(model.scorer),
        {"request": torch.ones(1, model.reader.encoder.width), "context": torch.arange(3)},
        {"context": {0: "size"}},
        folder / artefacts.SCORER,
    )
    model.reader.encoder.tokenizer.save(str(folder / artefacts.TOKENIZER), pretty=False)
    vectors = model.scorer.vectors().detach().numpy()
    scaled = vectors / np.abs(vectors).max(axis=1, keepdims=True) * 127
    np.save(folder / artefacts.VECTORS, scaled.round().astype(np.int8))
    pairs = zip(space.labels[1:], space.elements[1:], strict=True)
    manifest = {
        "format": artefacts.FORMAT,
        "checksums": {name: artefacts.checksum(folder / name) for name in artefacts.FILES},
        "labels": space.labels,
        "recipes": {label: element for label, element in pairs if not is_element(label)},
        "contexts": space.contexts,
        "manners": space.manners,
        "label_manners": space.label_manners,
        "captions": space.captions,
        "label_captions": space.label_captions,
    }
    (folder / artefacts.MANIFEST).write_text(json.dumps(manifest, separators=(",", ":")), "utf-8")


def _write_graph(
    module: nn.Module, inputs: dict[str, Tensor], sizes: dict[str, dict[int, str]], path: Path
) -> None:
    """Traced, fused, and with 8-bit weights."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        traced, fused = Path(scratch, "traced.onnx"), Path(scratch, "fused.onnx")
        torch.onnx.export(
            module.eval(), tuple(inputs.values()), str(traced), input_names=list(inputs),
            dynamic_axes=sizes, opset_version=20, dynamo=False,
        )  # fmt: skip
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(fused)
        onnxruntime.InferenceSession(str(traced), options)
        logging.disable(logging.WARNING)  # it advises the step just taken
        # Seven bits keep sums from overflowing on processors without VNNI.
        quantize_dynamic(
            fused,
            path,
            ["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        logging.disable(logging.NOTSET)
