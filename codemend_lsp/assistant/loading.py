"""Loading the model while the rest of the program starts."""

from __future__ import annotations

import ctypes
import gc
import os
import sys
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codemend_lsp.ranking.ranker import Ranker

_BLAS_THREADS = "OPENBLAS_NUM_THREADS"
_SWITCH_S = 0.001  # how long one thread can keep another waiting
_YOUNG_OBJECTS = 20_000  # between collections: imports and parsing make little garbage
_M_ARENA_MAX = -8


class Model:
    """Starts loading at once, in another thread. Without a folder it is the one that is shipped."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._loaded: Future[Ranker] = Future()
        threading.Thread(target=self._load, name="model").start()

    @property
    def folder(self) -> Path:
        from codemend_lsp.ranking.artefacts import shipped_folder

        return self._folder or shipped_folder()

    def ranker(self) -> Ranker:
        """For the facade's own modules. Waits, or raises what loading raised."""
        return self._loaded.result()

    def _load(self) -> None:
        try:
            import_numpy()
            from codemend_lsp.ranking.ranker import Ranker

            self._loaded.set_result(Ranker(self._folder))
        except BaseException as error:
            self._loaded.set_exception(error)
        _call_glibc("malloc_trim", 0)  # loading frees as much memory as the model keeps


def tune_process() -> None:
    """For a process that is CodeMend's alone, before the model loads."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)  # what one thread frees, another can use
    gc.set_threshold(_YOUNG_OBJECTS)
    sys.setswitchinterval(_SWITCH_S)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def import_numpy() -> None:
    """Without a pool of spinning threads. The setting must not reach the user's scripts."""
    ours = _BLAS_THREADS not in os.environ
    os.environ.setdefault(_BLAS_THREADS, "1")
    try:
        import numpy  # noqa: F401
    finally:
        if ours:
            del os.environ[_BLAS_THREADS]
