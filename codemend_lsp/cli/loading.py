"""Loading the model while the rest of the program starts."""

from __future__ import annotations

import ctypes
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
_YOUNG_OBJECTS = 20_000  # between collections: imports and parsing make little garbage
_M_ARENA_MAX = -8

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
        _call_glibc("malloc_trim", 0)  # loading frees as much memory as the model keeps

    _call_glibc("mallopt", _M_ARENA_MAX, 1)  # what one thread frees, another can use
    gc.set_threshold(_YOUNG_OBJECTS)
    sys.setswitchinterval(_SWITCH_S)
    threading.Thread(target=load, name="model").start()
    return loaded.result


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def _import_numpy() -> None:
    """Without a pool of spinning threads. The setting must not reach the user's scripts."""
    ours = _BLAS_THREADS not in os.environ
    os.environ.setdefault(_BLAS_THREADS, "1")
    try:
        import numpy  # noqa: F401
    finally:
        if ours:
            del os.environ[_BLAS_THREADS]
