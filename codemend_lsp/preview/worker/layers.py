"""Each run's own scratch folder, and the open files that forks would otherwise share."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import sys
import tempfile
from typing import NamedTuple

from .overlay import Overlay

if sys.platform != "win32":
    import fcntl


class OpenFile(NamedTuple):
    descriptor: int
    identity: os.stat_result
    flags: int
    position: int | None  # None if it leads out of a real run, and must be cut
    path: str | None = None  # as the script knows it, if it is being written


def begin(overlay: Overlay, files: list[OpenFile]) -> None:
    """Starts a new layer, and puts the open files back as they were at the checkpoint."""
    with overlay.lifted():
        layer = overlay.shadows.layer = tempfile.mkdtemp(dir=overlay.scratch)
        if sys.platform != "win32":
            # Held for life, and by every fork: a layer that nobody holds can go.
            fcntl.flock(os.open(layer, os.O_RDONLY), fcntl.LOCK_SH)
            _sweep(overlay.scratch)
        tempfile.tempdir = os.environ["TMPDIR"] = tempfile.mkdtemp(dir=layer)
        for file in filter(_is_open, files):
            if file.path:
                _reopen(file, overlay.shadows.writable(file.path, os.O_WRONLY))
            os.lseek(file.descriptor, file.position or 0, os.SEEK_SET)


def cut_ties(files: list[OpenFile]) -> None:
    """In a checkpoint, which must neither use a real run's connections nor keep them open."""
    for file in filter(_is_open, files):
        if file.position is None:
            _reopen(file, os.devnull)


def open_files(overlay: Overlay, ours: set[int]) -> list[OpenFile] | None:
    """None if one of them cannot be given to each fork afresh."""
    files = []
    for descriptor in set(map(int, os.listdir("/dev/fd"))) - ours:
        try:
            found = os.fstat(descriptor)
        except OSError:  # the one that listed them
            continue
        flags = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_ACCMODE | os.O_APPEND)
        regular = stat.S_ISREG(found.st_mode)
        path = _shadowed_path(overlay, found) if flags & os.O_WRONLY else None
        if regular and (path or not flags & os.O_ACCMODE):
            position = os.lseek(descriptor, 0, os.SEEK_CUR)
            files.append(OpenFile(descriptor, found, flags, position, path))
        elif not (stat.S_ISDIR(found.st_mode) or stat.S_ISCHR(found.st_mode)):
            if overlay.confined or (regular and flags & os.O_RDWR):
                return None
            files.append(OpenFile(descriptor, found, flags, None))
    return files


def _reopen(file: OpenFile, path: str) -> None:
    copy = os.open(path, file.flags)
    os.dup2(copy, file.descriptor)
    os.close(copy)


def _is_open(file: OpenFile) -> bool:
    """matplotlib closes its fonts in a fork, and their numbers may be in use again."""
    try:
        return os.path.samestat(os.fstat(file.descriptor), file.identity)
    except OSError:
        return False


def _shadowed_path(overlay: Overlay, found: os.stat_result) -> str | None:
    for path, backing in overlay.shadows.entries.items():
        if backing and os.path.exists(backing) and os.path.samestat(found, os.stat(backing)):
            return path
    return None


def _sweep(scratch: str) -> None:
    for name in os.listdir(scratch):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            layer = os.path.join(scratch, name)
            descriptor = os.open(layer, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(layer)
