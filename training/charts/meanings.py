"""Builds the table of word meanings: MiniLM's vector of each word, drawn towards its synonyms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from tokenizers import Tokenizer
from tqdm import tqdm

from codemend_lsp.ranking.meanings import ADDITIVE, ROW
from codemend_lsp.understanding.charts.spelling import name_words, telling
from training.charts.tables import FOLDER, subjects
from training.model.encoders import PRETRAINED

_PULL = 1.2  # of a word's synonyms, against its own vector


def synonyms() -> list[list[str]]:
    """The listed groups, and each invented column's last word with the single words for it."""
    groups = [line.split() for line in (FOLDER / "synonyms.txt").read_text("utf-8").splitlines()]
    for field in (field for subject in subjects() for field in subject.fields):
        words = [name_words(field.name)[-1], *(word.split(":")[-1] for word in field.synonyms)]
        if len(group := [word for word in words if word.isalpha() and len(word) > 2]) > 1:
            groups.append(group)
    return groups


def vocabulary(tokenizer: Tokenizer) -> list[str]:
    fields = [field for subject in subjects() for field in subject.fields]
    words = {
        word for field in fields for word in name_words(" ".join((field.name, *field.synonyms)))
    }
    words = words.union(tokenizer.get_vocab(), *synonyms())
    longest = ROW["word"].itemsize
    return sorted(w for w in words if w.isascii() and w.isalpha() and 1 < len(w) <= longest)


@torch.no_grad()
def embedded(tokenizer: Tokenizer, words: Sequence[str]) -> np.ndarray:
    from transformers import AutoModel

    bert = AutoModel.from_pretrained(PRETRAINED).eval()
    pieces = [encoding.ids for encoding in tokenizer.encode_batch(words)]
    vectors = np.zeros((len(words), bert.config.hidden_size), np.float32)
    for batch in tqdm(list(_of_equal_length(pieces)), "word meanings", mininterval=10):
        hidden = bert(torch.tensor([pieces[index] for index in batch])).last_hidden_state
        vectors[batch] = hidden.mean(1).numpy()
    return vectors


def _of_equal_length(pieces: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    for length in set(map(len, pieces)):
        indexes = [index for index, ids in enumerate(pieces) if len(ids) == length]
        yield from (indexes[start : start + 256] for start in range(0, len(indexes), 256))


def meanings(words: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    vectors = _unit(vectors) - _unit(vectors).mean(0)
    directions = np.linalg.eigh(vectors.T @ vectors)[1][:, -ROW["vector"].shape[0] :]
    vectors = _unit(vectors @ directions)
    index = {word: place for place, word in enumerate(words)}
    pulls = np.zeros_like(vectors)
    for group in synonyms():
        places = [index[word] for word in group]
        pulls[places] += vectors[places].sum(0) / len(places) ** 0.5
    vectors = _unit(vectors + _PULL * _unit(pulls))
    named = dict(zip(words, vectors, strict=True))
    named[ADDITIVE] = _additive(named)
    rows = [(word, (v / np.abs(v).max() * 127).round()) for word, v in sorted(named.items())]
    return np.array(rows, ROW)


def _additive(vectors: dict[str, np.ndarray]) -> np.ndarray:
    """A ridge regression on the names of the invented columns."""
    names, signs = [], []
    for field in (f for subject in subjects() for f in subject.fields if f.sort in ("sum", "mean")):
        for name in (field.name, *field.words()):
            if known := [vectors[word] for word in telling(name_words(name)) if word in vectors]:
                names.append(_unit(np.sum(known, 0)))
                signs.append(1 if field.sort == "sum" else -1)
    rows = np.array(names)
    return np.linalg.solve(rows.T @ rows + np.eye(rows.shape[1]), rows.T @ np.array(signs))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
