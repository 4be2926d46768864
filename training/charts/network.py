"""The chart reader: MiniLM's first layers, told which words spell the table's names."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from codemend_lsp.ranking.chart_labels import QUESTIONS, Hint, Role
from training.model.encoders import PRETRAINED

LAYERS = 3


class ChartNetwork(nn.Module):
    def __init__(self) -> None:
        from transformers import AutoModel

        super().__init__()
        bert = AutoModel.from_pretrained(
            PRETRAINED,
            attn_implementation="eager",
            attention_probs_dropout_prob=0,
            hidden_dropout_prob=0,
        )
        width = bert.config.hidden_size
        self.embeddings, self.layers = bert.embeddings, bert.encoder.layer[:LAYERS]
        self.embeddings.word_embeddings.requires_grad_(False)
        self.hints = nn.Parameter(torch.randn(len(Hint), width) * 0.2)
        self.roles = nn.Linear(width, len(Role))
        self.answers = nn.Linear(width, sum(map(len, QUESTIONS.values())))

    def forward(self, tokens: Tensor, hints: Tensor, mask: Tensor | None = None) -> list[Tensor]:
        """The logits of each piece's role, then of each question's answers."""
        flags = (hints[..., None] // torch.tensor([int(hint) for hint in Hint]) % 2).float()
        hidden = self.embeddings(input_ids=tokens, token_type_ids=tokens * 0) + flags @ self.hints
        hidden = nn.functional.dropout(hidden, 0.1, self.training)
        unseen = None if mask is None else (mask - 1) * 1e4
        for layer in self.layers:
            hidden = layer(hidden, None if unseen is None else unseen[:, None, None, :])
        # One word is enough to answer a question, wherever it stands.
        votes = self.answers(hidden) + (0 if unseen is None else unseen[..., None])
        answers = votes.logsumexp(1).split([len(options) for options in QUESTIONS.values()], 1)
        return [self.roles(hidden), *answers]


class Probabilities(nn.Module):
    """As it is exported."""

    def __init__(self, network: ChartNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor, hints: Tensor) -> tuple[Tensor, ...]:
        return tuple(logits.softmax(-1) for logits in self.network(tokens, hints))
