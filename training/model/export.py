"""Writes a trained network as the files that `codemend_lsp.ranking` loads."""

from __future__ import annotations

import json
import logging
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from codemend_lsp.catalog.cookbook import is_element
from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.tokens import tokenise
from training.model.batches import encoder_inputs
from training.model.network import Bimodal, LabelScorer, RequestReader
from training.model.space import Space

_LEVELS = onnxruntime.GraphOptimizationLevel
_SAMPLES = {  # a request, and its context
    "make the bars wider": "plt.bar plt.title",
    "move the legend to the upper left": "plt.plot plt.legend",
    "set the title to “Café Prices, 2010–2020”": "plt.scatter",
    "LOG SCALE ON THE Y AXIS": "plt.hist import:pd",
    "rotate the tick labels by 45 degrees": "sns.boxplot import:sns",
    "read the settings from a file": "",
    "": "plt.imshow",
}


class _Reading(nn.Module):
    def __init__(self, reader: RequestReader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, tokens: Tensor, hints: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.reader(tokens, hints))


class _Scoring(nn.Module):
    """The scorer for one context given as indexes, with V_X worked out once."""

    def __init__(self, scorer: LabelScorer) -> None:
        super().__init__()
        self.scorer = scorer
        self.outputs = scorer.vectors().detach().T.contiguous()
        self.weights = scorer.flag_weights().detach()
        # Few markers pass each test, so the pairs are far smaller than their table.
        self.markers, self.tests = scorer.passes.nonzero().T.contiguous()

    def forward(self, request: Tensor, context: Tensor) -> Tensor:
        scorer = self.scorer
        size = torch.ones_like(context, dtype=torch.float32).sum()
        query = scorer.query(request, scorer.context[context].sum(0, keepdim=True), size)
        present = torch.zeros(len(scorer.passes)).scatter(0, context, 1.0)
        passes = torch.zeros(scorer.passes.shape[1]).scatter_add(
            0, self.tests, present[self.markers]
        )
        passed = passes.clamp(max=1)
        # onnxruntime is far slower at indexing, which copies each number as a row.
        flags = (passed.expand(3, -1).gather(1, scorer.test_of) * self.weights).sum(0)
        return (query @ self.outputs + scorer.bias + flags).softmax(1)


def export(model: Bimodal, space: Space, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokens = torch.ones(1, 5, dtype=torch.long)
    encoder = quantised(
        _Reading(model.reader),
        {"tokens": tokens, "hints": tokens * 0},
        {"tokens": {1: "length"}, "hints": {1: "length"}},
    )
    (folder / artefacts.WORDS).write_bytes(take_word_table(encoder))
    write_fused(encoder, folder / artefacts.ENCODER)
    scorer = quantised(
        _Scoring(model.scorer),
        {"request": torch.ones(1, model.reader.encoder.width), "context": torch.arange(3)},
        {"context": {0: "size"}},
    )
    write_fused(scorer, folder / artefacts.SCORER)
    (folder / artefacts.SAMPLES).write_text(json.dumps(list(_samples(model, space))), "utf-8")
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


def quantised(
    module: nn.Module, inputs: dict[str, Tensor], sizes: dict[str, dict[int, str]]
) -> onnx.ModelProto:
    """Traced, and with 8-bit weights."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        traced, small = Path(scratch, "traced.onnx"), Path(scratch, "small.onnx")
        torch.onnx.export(
            module.eval(), tuple(inputs.values()), str(traced), input_names=list(inputs),
            dynamic_axes=sizes, opset_version=20, dynamo=False,
        )  # fmt: skip
        folded = _optimised(onnx.load(traced), _LEVELS.ORT_ENABLE_BASIC)
        logging.disable(logging.WARNING)  # it advises the step just taken
        # Seven bits keep sums from overflowing on processors without VNNI.
        quantize_dynamic(
            folded,
            small,
            ["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        logging.disable(logging.NOTSET)
        return onnx.load(small)


def take_word_table(encoder: onnx.ModelProto) -> bytes:
    """Afterwards the graph is given its tokens' rows of the table, as the input `words`."""
    graph = encoder.graph
    (lookup,) = (n for n in graph.node if n.op_type == "Gather" and n.input[1] == "tokens")
    (table,) = (tensor for tensor in graph.initializer if tensor.name == lookup.input[0])
    graph.input.append(
        onnx.helper.make_tensor_value_info("words", table.data_type, [1, "length", table.dims[1]])
    )
    lookup.CopyFrom(onnx.helper.make_node("Identity", ["words"], lookup.output))
    graph.initializer.remove(table)
    return onnx.numpy_helper.to_array(table).tobytes()


def write_fused(model: onnx.ModelProto, path: Path) -> None:
    """With every fusion that suits any processor, so that loading need make none."""
    fused = _optimised(model, _LEVELS.ORT_ENABLE_EXTENDED)
    used = {node.domain for node in fused.graph.node}
    for unused in [entry for entry in fused.opset_import if entry.domain not in used]:
        fused.opset_import.remove(unused)  # an older runtime may not know its version
    onnx.save(fused, path)


def _optimised(model: onnx.ModelProto, level: int) -> onnx.ModelProto:
    with tempfile.TemporaryDirectory() as scratch:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = level
        options.optimized_model_filepath = str(Path(scratch, "optimised.onnx"))
        onnxruntime.InferenceSession(model.SerializeToString(), options)
        return onnx.load(options.optimized_model_filepath)


@torch.no_grad()
def _samples(model: Bimodal, space: Space) -> Iterator[dict[str, Any]]:
    """By training's own path: one padded batch, dense contexts and no rounding."""
    rows = [tokenise(model.reader.encoder.tokenizer, request) for request in _SAMPLES]
    present = torch.zeros(len(rows), len(space.contexts))
    for number, markers in enumerate(_SAMPLES.values()):
        present[number, [space.context_index[m] for m in ("", *markers.split())]] = 1
    read = model.eval().reader(*encoder_inputs(rows))
    inside = [slice(1, len(row.ids) - 1) if row.words else slice(len(row.ids)) for row in rows]
    vectors, manners = (
        torch.stack([output[number, own].mean(0) for number, own in enumerate(inside)])
        for output in (read.meanings, read.manners)
    )
    vectors, tags = nn.functional.normalize(vectors), read.tags
    labels = model.scorer(vectors, present).softmax(1).topk(5)
    for number, (request, markers) in enumerate(_SAMPLES.items()):
        best = zip(labels.indices[number].tolist(), labels.values[number].tolist(), strict=True)
        chance, manner = manners[number].softmax(0).max(0)
        yield {
            "request": request,
            "context": markers.split(),
            "tokens": rows[number].ids,
            "hints": rows[number].hints,
            "vector": [round(value, 3) for value in vectors[number].tolist()],
            "labels": {space.labels[index]: float(f"{share:.4g}") for index, share in best},
            "manner": {space.manners[manner]: round(chance.item(), 4)},
            "tags": tags[number, list(rows[number].words)].argmax(1).tolist(),
        }
