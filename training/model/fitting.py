"""Trains the bimodal network, whichever encoder it has."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize
from tqdm import tqdm

from codemend_lsp.ranking.artefacts import MANIFEST
from codemend_lsp.ranking.tokens import tokenise
from training.corpus.store import MinedFigure
from training.model.batches import IGNORED, Batch, batch_of, encoder_inputs, grouped
from training.model.encoders import Encoder
from training.model.network import Bimodal, LabelScorer, RequestReader
from training.model.requests import Requests
from training.model.resuming import resume_reader, resume_scorer
from training.model.space import Space
from training.phrasebook.answers import answers
from training.phrasebook.filling import fill
from training.phrasebook.reading import Intent
from training.phrasebook.whole import WholeRequest

_BATCH_TOKENS, _UNASKED, _USUAL_PARTS = 900, 24, 70
_PHRASES_DESCRIBING = 6
_WARM_UP = 0.05


@dataclass(frozen=True)
class Material:
    intents: Sequence[Intent]
    whole: Sequence[WholeRequest]
    figures: Sequence[MinedFigure]
    descriptions: Mapping[str, str]
    unrelated: Sequence[str]


def fit(
    encoder: Encoder, material: Material, space: Space, passes: int, seed: int, start: Path | None
) -> Bimodal:
    """`start` is the folder of a model to go on from."""
    random = Random(seed)
    reader = RequestReader(encoder, len(space.manners))
    if start:
        resume_reader(reader, space, start)
    known = set(json.loads((start / MANIFEST).read_bytes())["labels"]) if start else set()
    described = _described(reader, material, space, known, random)
    model = Bimodal(reader, LabelScorer(space, described))
    if start:
        resume_scorer(model, space, start)
    requests = Requests(material.intents, material.whole, material.figures, random)
    encoding = [p for p in encoder.parameters() if p.requires_grad]
    quick = ("context", "bias", "flags")
    rates = [
        (encoding, encoder.learning_rate),
        ([p for n, p in reader.named_parameters() if not n.startswith("encoder.")], 2e-3),
        ([p for n, p in model.scorer.named_parameters() if n in quick], 4e-3),
        ([p for n, p in model.scorer.named_parameters() if n not in quick], 1e-3),
    ]
    groups = [{"params": parameters, "lr": rate} for parameters, rate in rates]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    model.train()
    for number in range(passes):
        asked = requests.one_pass(material.descriptions, material.unrelated, known)
        batches = grouped(asked, encoder.tokenizer, _BATCH_TOKENS, random)
        unasked = requests.mined.unasked(_UNASKED * len(batches))
        progress, recent = tqdm(batches, desc=f"pass {number + 1} of {passes}", mininterval=5), 0.0
        for step, group in enumerate(progress):
            done = (number + (step + 1) / len(batches)) / passes
            for settings, (_, peak) in zip(optimiser.param_groups, rates, strict=True):
                settings["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            batch = batch_of(group, unasked[step :: len(batches)], space, encoder.tokenizer)
            losses = _losses(model, batch)
            optimiser.zero_grad()
            losses.sum().backward()
            torch.nn.utils.clip_grad_norm_(encoding, 2.0)
            optimiser.step()
            recent += (losses.detach().numpy() - recent) / min(step + 1, 40)
            progress.set_postfix(losses=np.round(recent, 2), refresh=False)
    return model.eval()


def _fast_maths() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def _losses(model: Bimodal, batch: Batch) -> Tensor:
    """Of the labels, manners, stances, references, roles and starts."""
    with _fast_maths():
        read = model.reader(*batch.inputs)
    meanings, manners, stances, references = (
        batch.pooling @ output.float().flatten(0, 1) for output in read[:4]
    )
    scores = model.scorer(normalize(meanings)[batch.part_of], batch.present)
    likelihoods = scores.log_softmax(1)[batch.answer_rows[:, None], batch.answers]
    any_right = likelihoods.masked_fill(batch.answers < 0, -1e4).logsumexp(1)
    summed = partial(cross_entropy, ignore_index=IGNORED, reduction="sum")
    is_known = batch.starts != IGNORED
    losses = [
        -(any_right * batch.shares).sum(),
        summed(manners[:-1], batch.manners),
        -stances[:-1].log_softmax(1).masked_fill(~batch.stances, -1e4).logsumexp(1).sum(),
        summed(references[:-1], batch.references) / 2,
        summed(read.tags.float().flatten(0, 1), batch.tags.flatten()),
        binary_cross_entropy_with_logits(
            read.starts.float()[is_known], batch.starts[is_known].float(), reduction="sum"
        ),
    ]
    return torch.stack(losses) / _USUAL_PARTS


@torch.no_grad()
def _described(
    reader: RequestReader, material: Material, space: Space, known: Set[str], random: Random
) -> Tensor:
    """Where V_X starts: each label's docstring and a few of its phrases."""
    texts: dict[str, list[int]] = defaultdict(list)
    for index, label in enumerate(space.labels):
        name = " ".join(label.replace("@", ".").replace("-", ".").split(".")[-2:]).replace("_", " ")
        texts[" ".join([name, *material.descriptions.get(label, "").split()[:12]])].append(index)
    for intent in (intent for intent in material.intents if not intent.follows):
        usable = [p for p in intent.phrases if not p.held_out and "{b:" not in p.text]
        for phrase in random.sample(usable, min(len(usable), _PHRASES_DESCRIBING)):
            text = "".join(words for words, _ in fill(phrase.text, "marks", random))
            texts[text] += [space.label_index[answer.label] for answer in answers(intent)]
    reader.eval()
    sums = torch.zeros(len(space.labels), reader.encoder.width)
    new = (text for text, own in texts.items() if any(space.labels[i] not in known for i in own))
    ordered = sorted(new, key=len)
    for start in tqdm(range(0, len(ordered), 256), desc="describing labels"):
        some = ordered[start : start + 256]
        with _fast_maths():
            vectors = reader.vectors(
                *encoder_inputs([tokenise(reader.encoder.tokenizer, t) for t in some])
            )
        for text, vector in zip(some, vectors, strict=True):
            sums[texts[text]] += vector
    return normalize(normalize(sums) - normalize(sums).mean(0) / 2)
