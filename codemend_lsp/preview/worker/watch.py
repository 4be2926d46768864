"""What a run has read, so that its checkpoints and pictures can tell when they are out of date."""

from __future__ import annotations

import os
import stat
import sys
import time
import zlib
from collections.abc import Iterable, Sequence
from os import access, listdir  # the real ones, bound before the overlay replaces them
from os import stat as status


class Watch:
    def __init__(self) -> None:
        packages = [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
        roots = [os.path.dirname(os.__file__), os.path.dirname(__file__), *packages]
        self._installed = tuple(os.path.join(root, "") for root in roots)
        self._ignored = (
            *self._installed,
            "/proc/",
            "/sys/",
            "/dev/",
            os.path.join(os.getcwd(), ""),
        )
        self._stamps = {("names", folder): stamp("names", folder) for folder in packages}
        self.witnessed = False  # whether what native code reads is seen too
        self.downloaded = False

    @property
    def stamps(self) -> list[tuple[str, str, str]]:
        return [(*key, value) for key, value in list(self._stamps.items())]

    def is_installed(self, path: str) -> bool:
        return os.path.join(path, "").startswith(self._installed)

    def note(self, measure: str, path: str, known: str | None = None) -> None:
        """`measure` is "file", or for a folder "names" or "modules"."""
        ignored = os.path.join(path, "").startswith(self._ignored)
        if not ignored and (measure, path) not in self._stamps:
            self._stamps[measure, path] = known or stamp(measure, path)


def is_stale(stamps: Iterable[Sequence[str]]) -> bool:
    return any(stamp(measure, path) != known for measure, path, known in stamps)


def stamp(measure: str, path: str) -> str:
    try:
        if measure != "file":
            names = listdir(path)
            if measure == "modules":
                names = [name for name in names if _is_module(path, name)]
            return str(zlib.crc32(ascii(sorted(names)).encode()))
        found = status(path)
    except (OSError, ValueError):
        return "missing"
    # A coarse clock could hide the next write, and a pipe gives new data each time.
    coarse = found.st_mtime_ns % 10**9 == 0 and abs(time.time() - found.st_mtime) < 2
    if coarse or stat.S_ISFIFO(found.st_mode):
        return os.urandom(8).hex()
    if not stat.S_ISREG(found.st_mode):
        return str(stat.S_IFMT(found.st_mode))
    return str((found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino))


def _is_module(folder: str, name: str) -> bool:
    if name.isidentifier():
        return access(os.path.join(folder, name, "__init__.py"), os.F_OK)
    return name.endswith(".py")
