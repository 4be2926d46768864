"""Runs one of our own small scripts, and says what it drew."""

from __future__ import annotations

import contextlib
import hashlib
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from unittest.mock import patch

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

_LETTERS = dict(mpl.colors.BASE_COLORS)


@dataclass
class Drawing:
    figures: list[Figure] = field(default_factory=list)
    saved: list[dict[str, Any]] = field(default_factory=list)  # the arguments of each `savefig`
    names: dict[str, Any] = field(default_factory=lambda: {"__name__": "__main__"})
    is_late: bool = False  # a figure changed after it was shown or saved

    def show(self, *_: Any, **__: Any) -> None:
        for figure in map(plt.figure, plt.get_fignums()):
            if figure not in self.figures:
                self.figures.append(figure)
                figure.canvas.draw()
                figure.stale = False


@contextlib.contextmanager
def drawn(code: str) -> Iterator[Drawing]:
    """Raises what the script raises. Its settings hold until the block ends."""
    drawing = Drawing()

    def save(_: Figure, fname: Any, **options: Any) -> None:
        drawing.saved.append({"fname": fname, **options})
        drawing.show()

    plt.switch_backend("agg")
    plt.close("all")
    for letter, colour in _LETTERS.items():  # seaborn's themes redefine them for good
        mpl.colors.get_named_colors_mapping()[letter] = colour
    np.random.seed(0)
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        warnings.catch_warnings(action="ignore"),
        mpl.rc_context(),
        patch.object(plt, "show", drawing.show),
        patch.object(plt, "close", drawing.show),
        patch.object(plt, "savefig", lambda fname, **options: save(plt.gcf(), fname, **options)),
        patch.object(Figure, "savefig", save),
    ):
        exec(code, drawing.names)
        drawing.is_late = any(figure.stale for figure in drawing.figures)
        drawing.show()
        yield drawing


@dataclass(frozen=True)
class Outcome:
    error: str | None = None
    picture: str = ""  # a digest of the figures and of how they are saved


@lru_cache(maxsize=256)
def outcome_of(code: str) -> Outcome:
    try:
        with drawn(code) as drawing:
            digest = hashlib.sha256(repr(drawing.saved).encode())
            for figure in drawing.figures:
                # On matplotlib 3.8, `PdfPages` leaves a figure with a canvas that has no pixels.
                digest.update(getattr(figure.canvas, "buffer_rgba", bytes)())
            return Outcome(picture=digest.hexdigest())
    except Exception as error:
        return Outcome(f"{type(error).__name__}: {error}".splitlines()[0])
