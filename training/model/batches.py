"""Instances as tensors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from codemend_lsp.ranking.tokens import Tokens, tokenise
from training.model.instance import Instance
from training.model.space import Space

IGNORED = -100
_SHARES = {1: [1.0], 2: [0.85, 0.15], 3: [0.8, 0.14, 0.06]}  # of an instance, by answer's place


def grouped(
    instances: Sequence[Instance], tokenizer: Tokenizer, size: int, random: Random
) -> list[list[Instance]]:
    """Batches of about one length, which need little padding."""
    order = sorted(instances, key=lambda i: len(tokenizer.encode(i.text)) + 3 * random.random())
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    random.shuffle(batches)
    return batches


def encoder_inputs(rows: Sequence[Tokens]) -> tuple[Tensor, Tensor, Tensor]:
    columns = (
        [row.ids for row in rows],
        [row.hints for row in rows],
        [[1.0] * len(row.ids) for row in rows],
    )
    tokens, hints, mask = (
        pad_sequence([torch.tensor(row) for row in column], True) for column in columns
    )
    return tokens, hints, mask


@dataclass(frozen=True)
class Batch:
    """The last text is the empty request, which all the unasked instances share."""

    inputs: tuple[Tensor, Tensor, Tensor]
    text_of: Tensor
    present: Tensor
    manners: Tensor
    tags: Tensor
    answer_rows: Tensor  # the instance of each group of answers
    answers: Tensor  # the labels of each group, padded with -1
    shares: Tensor


def batch_of(
    asked: Sequence[Instance], unasked: Sequence[Instance], space: Space, tokenizer: Tokenizer
) -> Batch:
    rows = [*(tokenise(tokenizer, one.text, one.names) for one in asked), tokenise(tokenizer, "")]
    inputs = encoder_inputs(rows)
    tags = torch.full(inputs[0].shape, IGNORED)
    for number, instance in enumerate(asked):
        roles = [tag for text, tag in instance.pieces for _ in text] if instance.tagged else []
        words = rows[number].words if roles else {}
        tags[number, list(words)] = torch.tensor(
            [roles[span.start] for span in words.values()], dtype=torch.long
        )
    everything = [*asked, *unasked]
    present = torch.zeros(len(everything), len(space.contexts))
    answers: list[Tensor] = []
    answer_rows, shares = [], []
    for number, instance in enumerate(everything):
        present[
            number, [0, *(space.context_index.get(marker, 0) for marker in instance.context)]
        ] = 1
        known = (
            [space.label_index[a] for a in sorted(group) if a in space.label_index]
            for group in instance.answers
        )
        groups = [group for group in known if group]
        answer_rows += [number] * len(groups)
        answers += map(torch.tensor, groups)
        parts = _SHARES.get(len(groups), []) if instance.ordered else [0.5] * len(groups)
        shares += [instance.weight * part for part in parts]
    manners = [space.manners.index(i.manner) if i.manner else IGNORED for i in asked]
    return Batch(
        inputs,
        torch.arange(len(everything)).clamp(max=len(asked)),
        present,
        torch.tensor([*manners, IGNORED]),
        tags,
        torch.tensor(answer_rows),
        pad_sequence(answers, True, -1),
        torch.tensor(shares),
    )
