"""The script's standard streams: output is counted and dropped, and there is no input."""

from __future__ import annotations

import builtins
import io
import sys
from collections.abc import Callable
from typing import Any

_NO_INPUT = "The script waits for input, which a preview cannot give."


class _Stream(io.RawIOBase):
    def __init__(
        self, descriptor: int, limits: dict[str, Any], stop: Callable[[str], None]
    ) -> None:
        self._descriptor, self._limits, self._stop = descriptor, limits, stop
        self._written = 0

    def fileno(self) -> int:
        return self._descriptor

    def readable(self) -> bool:
        return self._descriptor == 0

    def writable(self) -> bool:
        return self._descriptor != 0

    def readinto(self, _: Any) -> None:
        self._stop(_NO_INPUT)

    def write(self, data: Any) -> int:
        self._written += len(data)
        if self._written > (most := self._limits["output_mb"]) << 20:
            self._stop(f"The script prints more than the limit of {most} MB of output.")
        return len(data)


def install(limits: dict[str, Any], stop: Callable[[str], None]) -> None:
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_Stream(0, limits, stop)), "utf-8")
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(io.BufferedWriter(_Stream(n, limits, stop)), "utf-8", "replace")
        for n in (1, 2)
    )
    vars(builtins)["input"] = lambda *_: stop(_NO_INPUT)
