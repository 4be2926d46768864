"""The two text encoders. Each gives a vector for every token of a request."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from torch import Tensor, nn

from codemend_lsp.ranking.tokens import HINTS, MOST_TOKENS

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"


class Encoder(nn.Module):
    tokenizer: Tokenizer
    width: int
    role_width: int
    learning_rate: float

    def forward(self, tokens: Tensor, hints: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """The vectors to average for the request, and those from which words are tagged."""
        raise NotImplementedError


class MiniLM(Encoder):
    width, role_width = 384, 768
    learning_rate = 1.5e-4

    def __init__(self) -> None:
        from transformers import AutoModel

        super().__init__()
        self.tokenizer = Tokenizer.from_pretrained(PRETRAINED)
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MOST_TOKENS)
        self.bert = AutoModel.from_pretrained(
            PRETRAINED,
            add_pooling_layer=False,
            attn_implementation="eager",
            attention_probs_dropout_prob=0,  # random masks cost a third of a step on a CPU
            hidden_dropout_prob=0,
        )
        embeddings = self.bert.embeddings
        embeddings.word_embeddings.requires_grad_(False)
        # There is only one segment, so its place is free for the hints.
        segment = embeddings.token_type_embeddings.weight.detach()[:1].repeat(HINTS, 1)
        embeddings.token_type_embeddings = nn.Embedding.from_pretrained(segment, freeze=False)

    def forward(self, tokens: Tensor, hints: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        hidden = self.bert.embeddings(input_ids=tokens, token_type_ids=hints)
        hidden = nn.functional.dropout(hidden, 0.1, self.training)
        unseen = None if mask is None else (mask[:, None, None, :] - 1) * 1e4
        layers = [hidden]
        for layer in self.bert.encoder.layer:
            layers.append(layer(layers[-1], unseen))
        # The last layer is drawn towards the whole request; a word's own role shows earlier.
        return layers[-1], torch.cat([layers[4], layers[-1]], 2)


class WordVectors(Encoder):
    """The paper's: CBOW vectors of stemmed, lower-case words, which training leaves alone."""

    width = role_width = 150
    learning_rate = 3e-3

    def __init__(self, sentences: Sequence[str], seed: int) -> None:
        from gensim.models import Word2Vec
        from gensim.parsing.porter import PorterStemmer

        super().__init__()
        split = [re.findall(r"[^\W_]+|[^\w\s]", sentence.lower()) for sentence in sentences]
        counts = Counter(word for words in split for word in words)
        stems = {word: PorterStemmer().stem(word) for word in counts}
        vectors = Word2Vec(
            [[stems[word] for word in words] for words in split],
            vector_size=self.width, window=10, negative=5, epochs=10, sg=0, min_count=3,
            seed=seed, workers=1,
        ).wv  # fmt: skip
        words = [word for word, _ in counts.most_common() if stems[word] in vectors]
        known = torch.from_numpy(vectors[[stems[word] for word in words]])
        table = torch.cat(
            [torch.zeros(2, self.width), nn.functional.normalize(known - known.mean(0))]
        )
        self.words = nn.Embedding.from_pretrained(table * self.width**0.5)
        self.projection = nn.Linear(self.width, self.width)
        self.hint = nn.Embedding(HINTS, self.width)
        self.window = nn.Conv1d(self.width, self.width, 5, padding=2)
        self.tokenizer = _word_tokenizer(["[UNK]", "[START]", *words])

    def forward(self, tokens: Tensor, hints: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        words = self.words(tokens)
        seen = (words + self.hint(hints)) * (1 if mask is None else mask[..., None])
        return self.projection(words), self.window(seen.transpose(1, 2)).transpose(1, 2).relu()


def _word_tokenizer(words: Sequence[str]) -> Tokenizer:
    vocabulary = {word: index for index, word in enumerate(words)}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[START] $A", special_tokens=[("[START]", 1)]
    )
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer
