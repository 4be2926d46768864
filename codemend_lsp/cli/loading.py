"""Loading the model while the rest of the program starts."""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codemend_lsp.ranking.ranker import Ranker

_BLAS_THREADS = "OPENBLAS_NUM_THREADS"
_SWITCH_S = 0.001  # how long one thread can keep another waiting
_YOUNG_OBJECTS = 20_000  # between collections; parsing makes many, and few become garbage

Load = Callable[[], "Ranker"]


def load_in_background(folder: Path | None) -> Load:
    """Gives a function that waits for the model, or raises what loading it raised."""
    loaded: Future[Ranker] = Future()

    def load() -> None:
        try:
            _import_numpy()
            from codemend_lsp.ranking.ranker import Ranker

            loaded.set_result(Ranker(folder))
        except BaseException as error:
            loaded.set_exception(error)
        finally:
            gc.freeze()
            gc.set_threshold(_YOUNG_OBJECTS)
            gc.enable()

    gc.disable()  # all that start-up makes is kept, so looking for garbage in it is wasted
    sys.setswitchinterval(_SWITCH_S)
    threading.Thread(target=load, name="model").start()
    return loaded.result


def _import_numpy() -> None:
    """Without a pool of spinning threads. The setting must not reach the user's scripts."""
    ours = _BLAS_THREADS not in os.environ
    os.environ.setdefault(_BLAS_THREADS, "1")
    try:
        import numpy  # noqa: F401
    finally:
        if ours:
            del os.environ[_BLAS_THREADS]
