"""Requests as tensors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from codemend_lsp.ranking.labels import Stance, Tag
from codemend_lsp.ranking.tokens import Tokens, tokenise
from training.model.instance import Instance, Request
from training.model.space import Space

IGNORED = -100
_SHARES = {1: [1.0], 2: [0.85, 0.15], 3: [0.8, 0.14, 0.06]}  # of an instance, by answer's place

Tokenised = tuple[Request, Tokens]


def grouped(
    requests: Sequence[Request], tokenizer: Tokenizer, tokens: int, random: Random
) -> list[list[Tokenised]]:
    """Batches of about so many tokens and of about one length, which need little padding."""
    rows = ((one, tokenise(tokenizer, one.text, one.names)) for one in requests)
    whole = (row for row in rows if row[1].words and not row[1].cut)
    batches: list[list[Tokenised]] = [[]]
    for row in sorted(whole, key=lambda row: len(row[1].ids) * (1 + 0.1 * random.random())):
        if len(batches[-1]) * len(row[1].ids) > tokens:
            batches.append([])
        batches[-1].append(row)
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
    """The last text and the last part are the empty request, which the unasked instances share."""

    inputs: tuple[Tensor, Tensor, Tensor]
    tags: Tensor
    starts: Tensor
    pooling: Tensor  # for each part, the share of each token of the batch
    manners: Tensor
    stances: Tensor  # for each part, whether each stance is right
    references: Tensor
    part_of: Tensor  # of each instance that has answers
    present: Tensor
    answer_rows: Tensor  # the instance of each group of answers
    answers: Tensor  # the labels of each group, padded with -1
    shares: Tensor


def batch_of(
    asked: Sequence[Tokenised], unasked: Sequence[Instance], space: Space, tokenizer: Tokenizer
) -> Batch:
    empty = tokenise(tokenizer, "")
    inputs = encoder_inputs([*(tokens for _, tokens in asked), empty])
    tags, starts = (torch.full(inputs[0].shape, IGNORED) for _ in range(2))
    width, parts, pooled = tags.shape[1], [], []
    for number, (request, tokens) in enumerate(asked):
        for part, roles, own in _parts(request, tokens):
            if part.tagged:
                tags[number, list(roles)] = torch.tensor(list(roles.values()), dtype=torch.long)
            if part.tagged or part.whole or len(request.parts) > 1:
                starts[number, list(roles)] = 0
                starts[number, own[0]] = 1 if part is not request.parts[0] else IGNORED
            parts.append(part)
            pooled.append([number * width + token for token in own])
    pooled.append([len(asked) * width + token for token in range(len(empty.ids))])
    pooling = torch.zeros(len(pooled), tags.numel())
    for number, own in enumerate(pooled):
        pooling[number, own] = 1 / len(own)
    answered = [(number, part) for number, part in enumerate(parts) if part.answers]
    answered += [(len(parts), instance) for instance in unasked]
    return Batch(
        inputs,
        tags,
        starts,
        pooling,
        torch.tensor([space.manners.index(p.manner) if p.manner else IGNORED for p in parts]),
        torch.tensor([[stance in part.stances for stance in Stance] for part in parts]),
        torch.tensor([IGNORED if p.reference is None else int(p.reference) for p in parts]),
        torch.tensor([number for number, _ in answered]),
        *_answers([instance for _, instance in answered], space),
    )


def _parts(
    request: Request, tokens: Tokens
) -> Iterator[tuple[Instance, dict[int, Tag], list[int]]]:
    """Each with the role of its words' first tokens, and its tokens that are no join."""
    ends = dict(zip(tokens.words, [*list(tokens.words)[1:], len(tokens.ids) - 1], strict=True))
    start = 0
    for part in request.parts:
        by_letter = [tag for text, tag in part.pieces for _ in text]
        roles = {
            first: by_letter[span.start - start]
            for first, span in tokens.words.items()
            if 0 <= span.start - start < len(by_letter)
        }
        own = [
            t for first, tag in roles.items() if tag != Tag.JOIN for t in range(first, ends[first])
        ]
        start += len(by_letter)
        if own:
            yield part, roles, own


def _answers(instances: Sequence[Instance], space: Space) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    present = torch.zeros(len(instances), len(space.contexts))
    answers: list[Tensor] = []
    rows, shares = [], []
    for number, instance in enumerate(instances):
        present[number, [0, *(space.context_index.get(m, 0) for m in instance.context)]] = 1
        known = (
            [space.label_index[a] for a in sorted(group) if a in space.label_index]
            for group in instance.answers
        )
        groups = [group for group in known if group]
        rows += [number] * len(groups)
        answers += map(torch.tensor, groups)
        shares += [instance.weight * share for share in _SHARES.get(len(groups), [])]
    return present, torch.tensor(rows), pad_sequence(answers, True, -1), torch.tensor(shares)
