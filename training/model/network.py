"""The bimodal network, in the two halves that are exported: reading a request, scoring labels."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from codemend_lsp.catalog.cookbook import function_of, is_element
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.encoder import Outputs
from codemend_lsp.ranking.labels import Reference, Stance, Tag
from training.model.encoders import Encoder
from training.model.space import Space

_SHARPNESS = 20  # turns a cosine into a logit
_CONTEXT_WIDTH = 96


class RequestReader(nn.Module):
    """Everything is given token by token, so that one reading serves each part of a request."""

    def __init__(self, encoder: Encoder, manners: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.manner = nn.Linear(encoder.width, manners)
        self.stance = nn.Linear(encoder.role_width, len(Stance))
        self.reference = nn.Linear(encoder.role_width, len(Reference))
        self.tag = _word_classifier(encoder.role_width, len(Tag))
        self.start = _word_classifier(encoder.role_width, 1)

    def forward(self, tokens: Tensor, hints: Tensor, mask: Tensor | None = None) -> Outputs:
        meanings, roles = self.encoder(tokens, hints, mask)
        return Outputs(
            meanings,
            self.manner(meanings),
            self.stance(roles),
            self.reference(roles),
            self.tag(roles),
            self.start(roles)[..., 0],
        )

    def vectors(self, tokens: Tensor, hints: Tensor, mask: Tensor) -> Tensor:
        """Of whole texts."""
        return normalize((self(tokens, hints, mask).meanings * mask[..., None]).sum(1).float())


def _word_classifier(width: int, classes: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, 128), nn.GELU(), nn.Linear(128, classes))


def _numbered(keys: Sequence[Hashable]) -> Tensor:
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return torch.tensor([numbers[key] for key in keys])


class LabelScorer(nn.Module):
    """V_X is a label's description, plus vectors of its own, of its function and of its keyword."""

    def __init__(self, space: Space, described: Tensor) -> None:
        super().__init__()
        width = described.shape[1]
        functions = [function_of(element) for element in space.elements]
        keywords = [label.rpartition("@")[2] for label in space.labels]
        self.own = nn.Parameter(described.clone())
        self.function_of, self.keyword_of = _numbered(functions), _numbered(keywords)
        self.function = nn.Parameter(torch.zeros(len(set(functions)), width))
        self.keyword = nn.Parameter(torch.zeros(len(set(keywords)), width))
        self.bias = nn.Parameter(torch.zeros(len(space.labels)))
        self.context = nn.Parameter(torch.randn(len(space.contexts), _CONTEXT_WIDTH) * 0.1)  # V_C
        self.mix = nn.Sequential(
            nn.Linear(width + _CONTEXT_WIDTH, 256), nn.GELU(), nn.Linear(256, width, bias=False)
        )
        nn.init.zeros_(self.mix[2].weight)
        # A label's flags: the script has what it needs, has its function, and that is the subject.
        tests = [*space.needs, *(frozenset([function]) for function in functions), *space.subjects]
        self.test_of = _numbered(tests).view(3, -1)
        self.passes = torch.zeros(len(space.contexts), len(set(tests)), dtype=torch.uint8)
        for number, markers in enumerate(dict.fromkeys(tests)):
            self.passes[[space.context_index[marker] for marker in markers or [""]], number] = 1
        self.sort_of = _numbered(
            [_sort(*pair) for pair in zip(space.labels, functions, strict=True)]
        )
        self.flags = nn.Parameter(
            torch.tensor([[1.0], [0.2], [0.6]]).repeat(1, int(self.sort_of.max()) + 1)
        )

    def vectors(self) -> Tensor:
        return normalize(self.own + self.function[self.function_of] + self.keyword[self.keyword_of])

    def flag_weights(self) -> Tensor:
        return 5 * self.flags[:, self.sort_of]

    def query(self, request: Tensor, context_sum: Tensor, size: Tensor) -> Tensor:
        both = torch.cat([request * request.shape[1] ** 0.5 / 4, context_sum / size.sqrt() * 2], 1)
        return _SHARPNESS * (request + 0.2 * self.mix(both))

    def forward(self, request: Tensor, present: Tensor) -> Tensor:
        """`present` has a one for each marker of the context."""
        query = self.query(request, present @ self.context, present.sum(1, keepdim=True))
        passed = (present @ self.passes.float()).clamp(max=1)
        flags = (passed[:, self.test_of] * self.flag_weights()).sum(1)
        return (query @ self.vectors().T).float() + self.bias + flags


def _sort(label: str, function: str) -> tuple[bool, bool, str]:
    entry = catalog().function(function)
    return is_element(label), "@" in label, entry.role if entry else ""


class Bimodal(nn.Module):
    def __init__(self, reader: RequestReader, scorer: LabelScorer) -> None:
        super().__init__()
        self.reader, self.scorer = reader, scorer
