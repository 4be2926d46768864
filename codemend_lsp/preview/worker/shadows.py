"""The file tree as the script believes it to be. Callers pass absolute paths with no links."""

from __future__ import annotations

import errno
import os
import shutil
import tempfile
from collections.abc import Callable

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND


def failure(code: int) -> OSError:
    return OSError(code, os.strerror(code))


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


class Shadows:
    """Only the current layer is ever written: older ones are shared with checkpoints."""

    def __init__(self) -> None:
        self.layer = ""
        self.entries: dict[str, str | None] = {}  # path -> where its content is; None if deleted
        self.before_change: Callable[[], None] = lambda: None

    def owns(self, path: str) -> bool:
        return is_within(path, self.layer)

    def backing(self, path: str) -> str:
        """Where the content of `path` is, if there is any."""
        above, below = path, ""
        while above not in self.entries:
            above, name = os.path.split(above)
            if not name:
                return path
            below = os.sep + name + below
        return (self.entries[above] or os.path.join(self.layer, "deleted")) + below

    def children(self, folder: str) -> dict[str, str]:
        """Names in the folder, and where the content of each is."""
        backing = self.backing(folder)
        found = {name: os.path.join(backing, name) for name in os.listdir(backing)}
        for path, target in self.entries.items():
            parent, name = os.path.split(path)
            if parent == folder and target:
                found[name] = target
            elif parent == folder:
                found.pop(name, None)
        return found

    def change_at(self, path: str, listed: bool) -> str | None:
        """The change that would be missed by reading, or listing, the real `path`."""
        name = os.path.realpath(path) if self.entries else path
        moved = any(target and is_within(name, target) for target in self.entries.values())
        if self.backing(name) != name and not moved:
            return name
        return next((p for p in self.entries if listed and os.path.dirname(p) == name), None)

    def writable(self, path: str, flags: int) -> str:
        """A private file to open with `flags` in place of `path`."""
        backing = self.backing(path)
        if self.owns(path) or (self.owns(backing) and os.path.exists(backing)):
            return backing
        shadow = self._fresh(path)
        if not os.path.exists(backing):
            if not flags & os.O_CREAT:
                raise failure(errno.ENOENT)
            self._need_folder_for(path)
        elif flags & os.O_EXCL:
            raise failure(errno.EEXIST)
        elif not os.path.isfile(backing):
            raise failure(errno.EISDIR if os.path.isdir(backing) else errno.EACCES)
        elif flags & os.O_TRUNC:
            open(shadow, "wb").close()
        else:
            shutil.copyfile(backing, shadow)
        self._put(path, shadow)
        return shadow

    def make_folder(self, path: str) -> None:
        self._need_vacancy(path)
        folder = path if self.owns(path) else self._fresh(path)
        os.mkdir(folder)
        if folder != path:
            self._put(path, folder)

    def remove_file(self, path: str) -> None:
        backing = self._existing(path)
        if os.path.isdir(backing) and not os.path.islink(backing):
            raise failure(errno.EISDIR)
        if self.owns(backing):
            os.remove(backing)
        self._hide(path)

    def remove_folder(self, path: str) -> None:
        if self.children(path):
            raise failure(errno.ENOTEMPTY)
        if self.owns(path):
            os.rmdir(path)
        self._hide(path)

    def move(self, source: str, target: str) -> None:
        backing = self._existing(source)
        self._need_folder_for(target)
        if source == target:
            return
        if is_within(target, source):
            raise failure(errno.EINVAL)
        if os.path.isdir(self.backing(target)):
            if not os.path.isdir(backing):
                raise failure(errno.EISDIR)
            self.remove_folder(target)
        if self.owns(target):
            if not self.owns(backing):
                raise failure(errno.EXDEV)  # as between disks: `shutil.move` then copies
            os.replace(backing, target)
        else:
            if self.owns(source):
                backing = self._fresh(source)
                os.replace(source, backing)
            inside = {p: b for p, b in self.entries.items() if is_within(p, source)}
            self._put(target, backing)
            self.entries.update({target + p[len(source) :]: b for p, b in inside.items()})
        self._hide(source)

    def link(self, source: str, target: str) -> None:
        """The link reads as its source did. A write through it goes to a copy."""
        self._need_vacancy(target)
        backing = self._existing(source)
        if self.owns(backing) and os.path.isfile(backing):  # which `remove_file` would delete
            backing = shutil.copyfile(backing, self._fresh(source))
        self._put(target, backing)

    def _put(self, path: str, backing: str | None) -> None:
        self.before_change()
        if backing is None:
            self.entries = {p: b for p, b in self.entries.items() if not is_within(p, path)}
        self.entries[path] = backing

    def _hide(self, path: str) -> None:
        if not self.owns(path):
            self._put(path, None)

    def _existing(self, path: str) -> str:
        backing = self.backing(path)
        os.lstat(backing)
        return backing

    def _need_vacancy(self, path: str) -> None:
        if os.path.lexists(self.backing(path)):
            raise failure(errno.EEXIST)
        self._need_folder_for(path)

    def _need_folder_for(self, path: str) -> None:
        if not os.path.isdir(self.backing(os.path.dirname(path))):
            raise failure(errno.ENOENT)

    def _fresh(self, path: str) -> str:
        return os.path.join(tempfile.mkdtemp(dir=self.layer), os.path.basename(path))
