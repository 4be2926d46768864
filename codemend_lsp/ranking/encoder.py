"""The exported text encoder. Its word table, half of its size, stays on disk."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.tokens import Tokens


class Outputs(NamedTuple):
    """A row for each token. A part of a request has the mean of its rows of the first four."""

    meanings: Any
    manners: Any
    stances: Any
    references: Any
    tags: Any
    starts: Any  # above zero where a new part begins


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._graph = artefacts.session(folder / artefacts.ENCODER, min(2, os.cpu_count() or 1))
        (self._width,) = (i.shape[2] for i in self._graph.get_inputs() if i.name == "words")
        # Not mapped: the system would bring in a megabyte around each row.
        self._table = (folder / artefacts.WORDS).open("rb", buffering=0)
        self._seeking = threading.Lock()
        weakref.finalize(self, self._table.close)

    def run(self, tokens: Tokens) -> Outputs:
        inputs = {
            "tokens": np.array([tokens.ids]),
            "words": self.rows(tokens.ids),
            "hints": np.array([tokens.hints]),
        }
        return Outputs(*(output[0] for output in self._graph.run(None, inputs)))

    def rows(self, ids: Sequence[int]) -> np.ndarray:
        return np.frombuffer(b"".join(map(self._row, ids)), np.uint8).reshape(1, -1, self._width)

    def _row(self, token: int) -> bytes:
        with self._seeking:
            self._table.seek(token * self._width)
            return self._table.read(self._width)
