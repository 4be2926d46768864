"""Replacing a file's bytes so that neither a crash nor another writer costs the user anything."""

import os
import shutil
import stat
import tempfile
from pathlib import Path

from codemend_lsp.errors import Refusal

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def replace_contents(path: Path, expected: bytes, contents: bytes) -> None:
    """Writes `contents` if the file still holds `expected`. Links and permissions stay."""
    target = path.resolve()
    status = target.stat()
    if not status.st_mode & _WRITABLE or not os.access(target, os.W_OK):
        raise Refusal(f"{path} is read-only, so nothing was written.")
    copy = _write_beside(target, contents)
    try:
        swappable = status.st_nlink == 1 and _give_owner(copy, status)
        shutil.copystat(target, copy)
        os.utime(copy)
        if target.read_bytes() != expected:
            raise Refusal(f"{path} changed after it was read, so nothing was written. Ask again.")
        if swappable:
            copy.replace(target)
            return
    except BaseException:
        copy.unlink(missing_ok=True)
        raise
    # A rename would part the file from its hard links or its owner. It is written in place
    # instead, and the finished copy stays until that has worked.
    try:
        _write(target, contents)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}. Its text is in {copy}.") from error
    copy.unlink()


def _write_beside(target: Path, contents: bytes) -> Path:
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".codemend-")
    os.close(descriptor)
    try:
        _write(Path(name), contents)
    except BaseException:
        Path(name).unlink()
        raise
    return Path(name)


def _write(path: Path, contents: bytes) -> None:
    with path.open("r+b") as file:
        file.write(contents)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def _give_owner(copy: Path, wanted: os.stat_result) -> bool:
    """Whether the copy now has the original's owner and group."""
    status = copy.stat()
    if (status.st_uid, status.st_gid) != (wanted.st_uid, wanted.st_gid):
        try:
            shutil.chown(copy, wanted.st_uid, wanted.st_gid)
        except PermissionError:
            return False
    return True
