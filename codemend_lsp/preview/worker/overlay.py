"""Sends Python's file functions through the shadows, so that the real files stay as they are."""

from __future__ import annotations

import builtins
import contextlib
import errno
import functools
import io
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

from .shadows import WRITING, Shadows, failure
from .watch import Watch

DEVICES = (os.devnull, "/dev/stdout", "/dev/stderr", "/dev/tty")
_PATH_KEYWORDS = ("path", "file", "src")
_METADATA = ("chmod", "lchmod", "chown", "lchown", "chflags", "utime", "setxattr", "removexattr")


class Overlay:
    def __init__(self, scratch: str, watch: Watch) -> None:
        self.scratch = scratch
        self.shadows = Shadows()
        self.script = ""
        self.confined = False  # not before the script starts, nor in a real run
        self._watch = watch
        self._folder = ""  # the working folder, where that exists only in the shadows
        self._thread = threading.local()

    @property
    def is_lifted(self) -> bool:
        """True for what the worker does on its own account."""
        return getattr(self._thread, "lifted", False)

    @property
    def active(self) -> bool:
        return self.confined and not self.is_lifted

    @contextlib.contextmanager
    def lifted(self, lifted: bool = True) -> Iterator[None]:
        before, self._thread.lifted = self.is_lifted, lifted
        try:
            yield
        finally:
            self._thread.lifted = before

    def install(self) -> None:
        handlers: dict[str, Callable[..., Any]] = {
            "open": self._open_descriptor,
            "listdir": self._listdir,
            "scandir": self._scandir,
            "chdir": self._chdir,
            "truncate": lambda real, path, length: real(self.locate(path, os.O_WRONLY), length),
            "mkdir": lambda _, path, *a, **k: self.shadows.make_folder(self._name(path)),
            "rmdir": lambda _, path, **k: self.shadows.remove_folder(self._name(path)),
            "link": lambda _, src, dst, **k: self.shadows.link(self._name(src), self._name(dst)),
            "symlink": self._symlink,
            **dict.fromkeys(("remove", "unlink"), self._remove),
            **dict.fromkeys(("rename", "replace"), self._rename),
            **dict.fromkeys(("stat", "access", "listxattr", "getxattr"), self._inspect),
            **dict.fromkeys(("lstat", "readlink"), functools.partial(self._inspect, follow=False)),
            **dict.fromkeys(_METADATA, self._set_metadata),
        }
        for name, handler in handlers.items():
            if real := getattr(os, name, None):
                setattr(os, name, _Redirected(self, real, handler))
                if real in os.supports_follow_symlinks:
                    os.supports_follow_symlinks.add(getattr(os, name))
        builtins.open = io.open = _Redirected(self, open, self._open)
        getcwd = os.getcwd
        os.getcwd = lambda: self._folder or getcwd()
        # Shortcuts that work on descriptors or in native code would go round the shadows.
        shutil.__dict__.update(_use_fd_functions=False, _rmtree_impl=vars(shutil)["_rmtree_unsafe"])
        if sys.platform == "win32":
            vars(__import__("_winapi")).pop("CopyFile2", None)
            for name in ("exists", "lexists", "isfile", "isdir", "islink"):
                setattr(os.path, name, _Redirected(self, getattr(os.path, name), self._inspect))

    def locate(self, path: Any, flags: int = os.O_RDONLY) -> str:
        """The file to open with `flags` in place of `path`."""
        absolute = self._absolute(path)
        with self.lifted():
            if absolute in DEVICES or absolute == os.path.abspath(os.devnull):
                return os.fsdecode(path)
            if not flags & os.O_TRUNC:
                self._watch.note("file", absolute)
            if flags & WRITING:
                return self.shadows.writable(self._name(path, follow=True), flags)
            return self._backing(path, follow=True)

    def _absolute(self, path: Any) -> str:
        if not os.fspath(path):
            raise failure(errno.ENOENT)
        name = os.fsdecode(path)
        return name if os.path.isabs(name) else os.path.join(os.getcwd(), name)

    def _name(self, path: Any, follow: bool = False) -> str:
        """The one spelling of a path that the shadows know."""
        absolute = self._absolute(path)
        parent, last = os.path.split(absolute)
        if last in ("", os.curdir, os.pardir):
            return os.path.realpath(absolute)
        name = os.path.join(os.path.realpath(parent), last)
        return os.path.realpath(name) if follow and name not in self.shadows.entries else name

    def _backing(self, path: Any, follow: bool) -> str:
        if self.shadows.entries:
            name = self._name(path, follow)
            if not name.startswith(("/proc/", "/dev/")):  # links there lead to no real path
                return self.shadows.backing(name)
        return self._absolute(path)

    def _open(self, real: Callable[..., Any], file: Any, *args: Any, **kwargs: Any) -> Any:
        opener = kwargs.pop("opener", None) or functools.partial(os.open, mode=0o666)

        def redirected(path: Any, flags: int) -> int:
            with self.lifted(False):
                return opener(path, flags)

        return real(file, *args, opener=redirected, **kwargs)

    def _open_descriptor(self, real: Any, path: Any, flags: int, *args: Any, **kwargs: Any) -> int:
        return real(self.locate(path, flags), flags, *args, **kwargs)

    def _inspect(self, real: Any, path: Any, *args: Any, follow: bool = True, **kwargs: Any) -> Any:
        if (absolute := self._absolute(path)) != self.script:  # saving it spoils no checkpoint
            self._watch.note("file", absolute)
        follow = kwargs.get("follow_symlinks", follow)
        return real(self._backing(path, follow), *args, **kwargs)

    def _set_metadata(self, real: Any, path: Any, *args: Any, **kwargs: Any) -> None:
        backing = self._backing(path, follow=True)
        os.lstat(backing)
        if self.shadows.owns(backing):
            real(backing, *args, **kwargs)

    def _remove(self, _: Any, path: Any, **kwargs: Any) -> None:
        self._watch.note("file", self._absolute(path))
        self.shadows.remove_file(self._name(path))

    def _rename(self, _: Any, src: Any, dst: Any, **kwargs: Any) -> None:
        self._watch.note("file", self._absolute(src))
        self.shadows.move(self._name(src), self._name(dst))

    def _symlink(self, _: Any, src: Any, dst: Any, *args: Any, **kwargs: Any) -> None:
        link = self._name(dst)
        source = os.path.join(os.path.dirname(link), os.fsdecode(src))
        self.shadows.link(self._name(source, follow=True), link)

    def _chdir(self, real: Any, path: Any) -> None:
        name = self._name(path, follow=True)
        backing = self.shadows.backing(name)
        real(backing)
        self._folder = "" if backing == name else name

    def _children(self, path: Any) -> dict[str, str]:
        self._watch.note("names", self._absolute(path))
        return self.shadows.children(self._name(path, follow=True))

    def _listdir(self, _: Any, path: Any) -> list[Any]:
        return [_spelled_like(path, name) for name in self._children(path)]

    def _scandir(self, _: Any, path: Any) -> _Listing:
        children = self._children(path).items()
        return _Listing([_Entry(path, name, backing, self) for name, backing in children])


class _Redirected:
    """Stands in for a built-in function. Like one, it is no method when a class keeps it."""

    def __init__(self, overlay: Overlay, real: Callable[..., Any], handler: Any) -> None:
        functools.update_wrapper(self, real)
        self._overlay, self._real, self._handler = overlay, real, handler

    def __reduce__(self) -> Any:
        return self._real.__name__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._overlay.active:
            return self._real(*args, **kwargs)
        keyword = next((key for key in _PATH_KEYWORDS if key in kwargs), None)
        path, *rest = args or [kwargs.pop(keyword) if keyword else None]
        path = os.curdir if path is None and self._real.__name__.endswith("dir") else path
        relative = any(key.endswith("dir_fd") and kwargs[key] is not None for key in kwargs)
        if relative or not isinstance(path, (str, bytes, os.PathLike)):
            return self._real(path, *rest, **kwargs)  # the guards refuse it if it writes
        try:
            with self._overlay.lifted():
                return self._handler(self._real, path, *rest, **kwargs)
        except OSError as error:
            error.filename = os.fspath(path)
            raise


class _Entry:
    """An `os.DirEntry`, which cannot be made by hand."""

    def __init__(self, folder: Any, name: str, backing: str, overlay: Overlay) -> None:
        self.name = _spelled_like(folder, name)
        self.path = os.path.join(folder, self.name)
        self._backing, self._overlay = backing, overlay

    def __fspath__(self) -> Any:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def inode(self) -> int:
        return self.stat(follow_symlinks=False).st_ino

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._is(os.path.isdir) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._is(os.path.isfile) and (follow_symlinks or not self.is_symlink())

    def is_symlink(self) -> bool:
        return self._is(os.path.islink)

    def is_junction(self) -> bool:
        return False

    def _is(self, test: Callable[[str], bool]) -> bool:
        with self._overlay.lifted():
            return test(self._backing)


class _Listing(contextlib.AbstractContextManager):
    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> _Listing:
        return self

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())


def _spelled_like(path: Any, name: str) -> Any:
    return os.fsencode(name) if isinstance(os.fspath(path), bytes) else name
