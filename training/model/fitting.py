"""Trains the bimodal network, whichever encoder it has."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from tqdm import tqdm

from codemend_lsp.ranking.tokens import tokenise
from training.corpus.store import MinedFigure
from training.model.batches import IGNORED, Batch, batch_of, encoder_inputs, grouped
from training.model.encoders import Encoder
from training.model.instances import Instances
from training.model.network import Bimodal, LabelScorer, RequestReader
from training.model.space import Space
from training.phrasebook.answers import answers
from training.phrasebook.filling import fill
from training.phrasebook.reading import Intent

_BATCH, _UNASKED = 96, 48
_PHRASES_DESCRIBING = 6
_WARM_UP = 0.05


@dataclass(frozen=True)
class Material:
    intents: Sequence[Intent]
    figures: Sequence[MinedFigure]
    descriptions: Mapping[str, str]
    unrelated: Sequence[str]


def fit(encoder: Encoder, material: Material, space: Space, passes: int, seed: int) -> Bimodal:
    random = Random(seed)
    reader = RequestReader(encoder, len(space.manners))
    model = Bimodal(reader, LabelScorer(space, _described(reader, material, space, random)))
    instances = Instances(material.intents, material.figures, random)
    groups = [
        {
            "params": [p for p in encoder.parameters() if p.requires_grad],
            "lr": encoder.learning_rate,
        },
        {"params": [*reader.manner.parameters(), *reader.tag.parameters()], "lr": 3e-3},
        {
            "params": [
                p for n, p in model.scorer.named_parameters() if n in ("context", "bias", "flags")
            ],
            "lr": 4e-3,
        },
        {
            "params": [
                p
                for n, p in model.scorer.named_parameters()
                if n not in ("context", "bias", "flags")
            ],
            "lr": 1e-3,
        },
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    peaks = [group["lr"] for group in optimiser.param_groups]
    model.train()
    for number in range(passes):
        asked = instances.one_pass(material.descriptions, material.unrelated)
        batches = grouped(asked, encoder.tokenizer, _BATCH, random)
        unasked = instances.mined.unasked(_UNASKED * len(batches))
        progress, recent = tqdm(batches, desc=f"pass {number + 1} of {passes}", mininterval=2), 0.0
        for step, group in enumerate(progress):
            done = (number + (step + 1) / len(batches)) / passes
            for settings, peak in zip(optimiser.param_groups, peaks, strict=True):
                settings["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            loss = _loss(
                model, batch_of(group, unasked[step :: len(batches)], space, encoder.tokenizer)
            )
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(groups[0]["params"], 2.0)
            optimiser.step()
            recent += (loss.item() - recent) / min(step + 1, 30)
            progress.set_postfix(loss=f"{recent:.2f}", refresh=False)
    return model.eval()


def _fast_maths() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def _loss(model: Bimodal, batch: Batch) -> Tensor:
    with _fast_maths():
        requests, manners, tags = model.reader(*batch.inputs)
        scores = model.scorer(requests[batch.text_of], batch.present)
    likelihoods = scores.log_softmax(1)[batch.answer_rows[:, None], batch.answers]
    any_right = likelihoods.masked_fill(batch.answers < 0, -1e4).logsumexp(1)
    labels = -(any_right * batch.shares).sum()
    manner = cross_entropy(manners.float(), batch.manners, ignore_index=IGNORED, reduction="sum")
    roles = cross_entropy(
        tags.float().flatten(0, 1), batch.tags.flatten(), ignore_index=IGNORED, reduction="sum"
    )
    return (labels + manner + roles) / _BATCH


@torch.no_grad()
def _described(reader: RequestReader, material: Material, space: Space, random: Random) -> Tensor:
    """Where V_X starts: each label's docstring and a few of its phrases."""
    texts: dict[str, list[int]] = defaultdict(list)
    for index, label in enumerate(space.labels):
        name = " ".join(label.replace("@", ".").replace("-", ".").split(".")[-2:]).replace("_", " ")
        texts[" ".join([name, *material.descriptions.get(label, "").split()[:12]])].append(index)
    for intent in (intent for intent in material.intents if not intent.follows):
        usable = [phrase for phrase in intent.phrases if not phrase.held_out]
        for phrase in random.sample(usable, min(len(usable), _PHRASES_DESCRIBING)):
            text = "".join(words for words, _ in fill(phrase.text, "marks", random))
            texts[text] += [space.label_index[answer.label] for answer in answers(intent)]
    reader.eval()
    sums = torch.zeros(len(space.labels), reader.encoder.width)
    ordered = sorted(texts, key=len)
    for start in tqdm(range(0, len(ordered), 256), desc="describing labels"):
        some = ordered[start : start + 256]
        with _fast_maths():
            vectors = reader(
                *encoder_inputs([tokenise(reader.encoder.tokenizer, t) for t in some])
            )[0]
        for text, vector in zip(some, vectors, strict=True):
            sums[texts[text]] += vector
    return normalize(normalize(sums) - normalize(sums).mean(0) / 2)
