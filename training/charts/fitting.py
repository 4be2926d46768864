"""Trains the chart reader on requests that are drawn afresh for every step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from tqdm import tqdm

from codemend_lsp.ranking.chart_labels import QUESTIONS, Hint, Role
from codemend_lsp.ranking.chart_tagger import pieces_of
from codemend_lsp.understanding.charts.spelling import Names, units_in
from training.charts.network import ChartNetwork
from training.charts.requests import example

BATCH = 20
_IGNORED = -100
_COMMON_WORDS = (2000, 9000)  # their places in the vocabulary


class Instance(NamedTuple):
    ids: list[int]
    hints: list[int]
    roles: list[int]
    answers: list[int]


def instance(tokenizer: Tokenizer, random: Random) -> Instance:
    one = example(random)
    by_character = [role for text, role in one.pieces for _ in text]
    units = units_in(one.text, Names(one.subject.table(typed=random.random() < 0.94)))
    ids, hints, firsts = pieces_of(tokenizer, [(unit.text, unit.hint) for unit in units])
    roles = [_IGNORED] * len(ids)
    for first, unit in zip(firsts, units, strict=True):
        roles[first] = by_character[unit.span.end - 1] or by_character[unit.span.start]
        if unit.hint and random.random() < 0.1 and roles[first]:
            ids[first] = random.randrange(*_COMMON_WORDS)  # a column may be called anything
        elif unit.hint and random.random() < 0.15:
            hints[first] = int(unit.hint & ~Hint.WHOLE) * (
                random.random() < 0.6
            )  # as for a synonym
    plain = [at for at in firsts if roles[at] == Role.PLAIN and roles[at - 1] <= Role.PLAIN]
    if plain and random.random() < 0.15:  # people use words that no wording has
        at = random.choice(plain)
        ids.insert(at, random.randrange(*_COMMON_WORDS))
        hints.insert(at, 0)
        roles.insert(at, _IGNORED)
    answers = [options.index(one.answers.get(name, "")) for name, options in QUESTIONS.items()]
    return Instance(ids, hints, roles, answers)


def batches(tokenizer: Tokenizer, random: Random) -> Iterator[Sequence[Instance]]:
    """Of requests of like length, since padding costs as much as words."""
    while True:
        drawn = [instance(tokenizer, random) for _ in range(BATCH * 20)]
        drawn.sort(key=lambda one: len(one.ids))
        starts = range(0, len(drawn), BATCH)
        yield from (drawn[start : start + BATCH] for start in random.sample(starts, len(starts)))


def _padded(rows: Sequence[list[int]], padding: int = 0) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [padding] * (longest - len(row)) for row in rows])


def fit(tokenizer: Tokenizer, steps: int, seed: int) -> ChartNetwork:
    torch.manual_seed(seed)
    network = ChartNetwork().train()
    new = [network.hints, *network.roles.parameters(), *network.answers.parameters()]
    groups = [{"params": new}, {"params": network.layers.parameters()}]
    network.embeddings.requires_grad_(False)
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [3e-3, 3e-4],
        steps,
        pct_start=0.08,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    # Most words are plain, and those of conditions are rare.
    weights = [0.5 if role == Role.PLAIN else 2 if role >= Role.KEPT else 1 for role in Role]
    role_loss = nn.CrossEntropyLoss(torch.tensor(weights), ignore_index=_IGNORED)
    loss_of = nn.CrossEntropyLoss()
    progress, usual = tqdm(range(steps), "chart reader", mininterval=10), 0.0
    for _, batch in zip(progress, batches(tokenizer, Random(seed)), strict=False):
        ids, hints, roles, answers = zip(*batch, strict=True)
        tokens = _padded(ids)
        by_piece, *by_question = network(tokens, _padded(hints), (tokens != 0).float())
        loss = 4 * role_loss(by_piece.transpose(1, 2), _padded(roles, _IGNORED))
        loss += sum(map(loss_of, by_question, torch.tensor(answers).T))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        usual += (loss.item() - usual) / 50
        progress.set_postfix(loss=f"{usual:.3f}", refresh=False)
    return network.eval()
