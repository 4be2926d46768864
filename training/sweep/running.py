"""Runs one of our own small scripts and says what it drew."""

from __future__ import annotations

import contextlib
import hashlib
import tempfile
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from unittest.mock import patch

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np


@dataclass(frozen=True)
class Outcome:
    error: str | None = None
    picture: str = (
        ""  # a digest of the figures when they were first shown, and of how they are saved
    )


@lru_cache(maxsize=256)
def outcome_of(code: str) -> Outcome:
    digest = hashlib.sha256()
    shown: set[Any] = set()

    def show(*arguments: Any, **options: Any) -> None:
        digest.update(repr(([a for a in arguments if isinstance(a, str)], options)).encode())
        for figure in map(plt.figure, set(plt.get_fignums()) - shown):
            shown.add(figure.number)
            figure.set_dpi(figure.dpi / 2)
            figure.canvas.draw()
            digest.update(figure.canvas.buffer_rgba())  # type: ignore[attr-defined]

    plt.switch_backend("agg")
    np.random.seed(0)
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        warnings.catch_warnings(action="ignore"),
        mpl.rc_context(),
        patch.object(plt, "show", show),
        patch.object(mpl.figure.Figure, "savefig", show),
    ):
        try:
            exec(code, {"__name__": "__main__"})
            show()
        except Exception as error:
            return Outcome(f"{type(error).__name__}: {error}".splitlines()[0])
        finally:
            plt.close("all")
    return Outcome(picture=digest.hexdigest())
