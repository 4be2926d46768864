"""The chart reader's model: the role of each word of a request, and what the whole asks for."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from codemend_lsp.errors import Refusal
from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.chart_labels import QUESTIONS, Role

MANIFEST, GRAPH, MEANINGS = "charts.json", "charts.onnx", "meanings.npy"
FILES = (GRAPH, MEANINGS, artefacts.WORDS)
LABELS = {"roles": [role.name for role in Role], **{k: list(v) for k, v in QUESTIONS.items()}}


class Tagging(NamedTuple):
    roles: np.ndarray  # for each word that was read, the probability of each `Role`
    answers: Mapping[str, Mapping[str, float]]  # for each of `QUESTIONS`


class Pieces(NamedTuple):
    ids: list[int]
    hints: list[int]
    firsts: list[int]  # for each word, the index of its first piece


def pieces_of(tokenizer: Tokenizer, words: Sequence[tuple[str, int]]) -> Pieces:
    """`words` come with their hints. A name of several pieces becomes one blank with a hint."""
    texts = [text if text.isprintable() and text else "?" for text, _ in words]
    encoding = tokenizer.encode(texts, is_pretokenized=True)
    found = Pieces([], [], [])
    previous: int | None = None
    for piece, word in zip(encoding.ids, encoding.word_ids, strict=True):
        hint = 0 if word is None else int(words[word][1])
        if word is not None and word != previous:
            found.firsts.extend([len(found.ids)] * (word + 1 - len(found.firsts)))
        elif hint:
            found.ids[-1] = tokenizer.token_to_id("[MASK]") or 0
            continue
        found.ids.append(piece)
        found.hints.append(hint)
        previous = word
    return found


def check(folder: Path, *names: str) -> dict[str, Any]:
    """Gives the manifest."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["labels"] != LABELS:
            raise ValueError("it was trained for other labels")
        for name in names:
            if artefacts.checksum(folder / name) != manifest["checksums"][name]:
                raise ValueError(f"{name} is not the file that it was trained with")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise Refusal(
            f"The chart reader in {folder} is missing or stale ({error}). "
            "Reinstall CodeMend, or train it again with `make model`."
        ) from error
    return manifest


class ChartTagger:
    """It shares the ranker's tokeniser, and the `rows` of its word table.

    `own_words` are those that requests use whatever their table is.
    """

    def __init__(
        self, folder: Path, tokenizer: Tokenizer, rows: Callable[[Sequence[int]], np.ndarray]
    ) -> None:
        self.own_words = frozenset(check(folder, GRAPH, artefacts.WORDS)["words"].split())
        self._graph = artefacts.session(folder / GRAPH)
        self._tokenizer, self._rows = tokenizer, rows

    def tag(self, words: Sequence[tuple[str, int]]) -> Tagging:
        ids, hints, firsts = pieces_of(self._tokenizer, words)
        inputs = {"tokens": np.array([ids]), "words": self._rows(ids), "hints": np.array([hints])}
        roles, *answers = (output[0] for output in self._graph.run(None, inputs))
        return Tagging(
            roles[firsts],
            {
                question: dict(zip(QUESTIONS[question], chances.tolist(), strict=True))
                for question, chances in zip(QUESTIONS, answers, strict=True)
            },
        )
