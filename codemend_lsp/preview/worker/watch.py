"""What a process has read, so that a checkpoint can tell when it is out of date."""

from __future__ import annotations

import itertools
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from os import listdir
from os import stat as status

_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
# These open files in native code, where no hook sees it.
_NATIVE_READERS = ("h5py", "netCDF4", "tables", "pyarrow", "cv2", "rasterio", "pyogrio", "lxml")
_NEARBY_FILES = 2000


class Watch:
    def __init__(self) -> None:
        self._packages = [entry for entry in sys.path if entry.endswith(_PACKAGE_FOLDERS)]
        roots = [os.path.dirname(os.__file__), *self._packages]
        self._installed = tuple(os.path.join(root, "") for root in roots)
        self._stamps: dict[tuple[Callable[[str], object], str], object] = {}

    def is_installed(self, path: str) -> bool:
        return path.startswith(self._installed)

    def file(self, path: str) -> None:
        self._note(_file_stamp, path)

    def listing(self, folder: str) -> None:
        self._note(_names, folder)

    def modules(self, folder: str) -> None:
        self._note(module_names, folder)

    def installation(self) -> None:
        for folder in self._packages:
            self._stamps[_names, folder] = _stamp(_names, folder)

    def unseen_reads(self, script: str, names: list[str]) -> None:
        """Guesses at what native code has read: files that the script names, and those near it."""
        for name in names:
            if os.path.isfile(name) and os.path.abspath(name) != script:
                self.file(os.path.abspath(name))
        if any(reader in sys.modules for reader in _NATIVE_READERS):
            for path in itertools.islice(_data_files(os.path.dirname(script)), _NEARBY_FILES):
                self.file(path)

    def is_stale(self) -> bool:
        return any(_stamp(*key) != stamp for key, stamp in self._stamps.items())

    def _note(self, measure: Callable[[str], object], path: str) -> None:
        skipped = self.is_installed(path) or path.startswith(("/proc/", "/sys/"))
        if not skipped and (measure, path) not in self._stamps:
            self._stamps[measure, path] = _stamp(measure, path)


def module_names(folder: str) -> set[str]:
    """Roughly what can be imported from there. An editor's swap files do not count."""
    return {name for name in listdir(folder) if name.endswith(".py") or name.isidentifier()}


def _stamp(measure: Callable[[str], object], path: str) -> object:
    try:
        return measure(path)
    except (OSError, ValueError):
        return None


def _names(folder: str) -> set[str]:
    return set(listdir(folder))


def _file_stamp(path: str) -> object:
    found = status(path)
    if not stat.S_ISREG(found.st_mode):
        return stat.S_IFMT(found.st_mode)
    if found.st_mtime_ns % 10**9 == 0 and abs(time.time() - found.st_mtime) < 2:
        return object()  # a coarse clock could hide the next write: never equal
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


def _data_files(folder: str) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        yield parent
        hidden = "pyvenv.cfg" in files
        folders[:] = [name for name in folders if not hidden and name[0] not in "._"]
        for name in files:
            if name[0] != "." and not name.endswith((".py", ".ipynb", "~")):
                yield os.path.join(parent, name)
