"""Refuses what the overlay cannot contain, and takes native libraries' files through it."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn
from urllib.parse import parse_qs, quote, unquote, urlsplit

from . import forking
from .overlay import DEVICES, WRITING, Overlay
from .watch import Watch

_REFUSAL = "A preview does not {}, because that could not be undone."
_PROGRAM = "start another program or process"
_DATABASE = "write to a database file"
_REMOTE = "send data to a server"
_REFUSED_EVENTS = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.spawn"), _PROGRAM),
    **dict.fromkeys(("os.posix_spawn", "os.fork", "os.forkpty", "os.startfile"), _PROGRAM),
    **dict.fromkeys(("_winapi.CreateProcess", "webbrowser.open"), _PROGRAM),
    "smtplib.send": _REMOTE,
    "os.killpg": "signal other processes",
}
# These reach the hook only when the call went round the overlay.
_CHANGING_EVENTS = {
    *("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.link", "os.symlink"),
    *("os.chmod", "os.chown", "os.utime", "os.setxattr", "os.removexattr"),
}
_CHANGING_METHODS = (b"POST ", b"PUT ", b"PATCH ", b"DELETE ")
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
_MODES = {"r": os.O_RDONLY, "r+": os.O_RDWR, "a": os.O_RDWR | os.O_CREAT}
# module -> function, the position and keyword of its path, and its mode where it takes none
_NATIVE: dict[str, list[tuple[str, int, str, str | None]]] = {
    "h5py": [("File.__init__", 1, "name", None)],
    "tables": [("open_file", 0, "filename", None)],
    "cv2": [("imwrite", 0, "filename", "w"), ("imread", 0, "filename", "r")],
    "torch": [("save", 1, "f", "w")],
    "pyarrow.parquet": [("write_table", 1, "where", "w"), ("read_table", 0, "source", "r")],
}
_SQLITE_ATTACH = 24


class Refused(PermissionError):
    """An OSError, so that a library that only probes for a program carries on without it."""


def refuse(action: str) -> NoReturn:
    raise Refused(_REFUSAL.format(action))


def refusal_behind(error: BaseException | None) -> str | None:
    """What was refused, however the libraries in between have wrapped it."""
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        if isinstance(error, Refused):
            return error.args[0]
        if type(error).__module__ == "sqlite3" and any(
            words in str(error) for words in ("readonly database", "authoriz")
        ):
            return _REFUSAL.format(_DATABASE)
        error = error.__cause__ or error.__context__
    return None


class Guards:
    def __init__(self, overlay: Overlay, watch: Watch) -> None:
        self._overlay, self._watch = overlay, watch

    def install(self) -> None:
        sys.addaudithook(self._audit)

    def adapters(self) -> dict[str, Callable[[ModuleType], None]]:
        """What to do to each module once it has been imported."""
        return {
            **dict.fromkeys(_NATIVE, self._redirect_native),
            "sqlite3.dbapi2": self._guard_sqlite,
            "multiprocessing.process": _refusing("BaseProcess.start", _PROGRAM),
            "multiprocessing.util": _refusing("spawnv_passfds", _PROGRAM),
            "dbm.gnu": self._guard_dbm,
            "dbm.ndbm": self._guard_dbm,
        }

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _REFUSED_EVENTS:
            if not forking.forking:
                refuse(_REFUSED_EVENTS[event])
        elif event == "os.kill":
            if arguments[0] != os.getpid() and arguments[1]:
                refuse(_REFUSED_EVENTS["os.killpg"])
        elif event == "http.client.send":
            if isinstance(arguments[1], bytes) and arguments[1].startswith(_CHANGING_METHODS):
                refuse(_REMOTE)
        elif event in ("open", "os.listdir") or event in _CHANGING_EVENTS:
            self._audit_file(event, *arguments)

    def _audit_file(self, event: str, path: Any, *details: Any) -> None:
        if not self._overlay.active or not isinstance(path, (str, bytes, os.PathLike)):
            return
        name = os.path.abspath(os.fsdecode(path))
        if event == "os.listdir":
            with self._overlay.lifted():
                self._watch.modules(name)
        elif event == "open" and not details[1] & WRITING:
            self._watch.file(name)
        elif name not in DEVICES and not self._overlay.shadows.owns(name):
            refuse(f"change {os.fsdecode(path)} in this way")

    def _redirect_native(self, module: ModuleType) -> None:
        for name, position, keyword, mode in _NATIVE[module.__name__]:
            _wrap(module, name, functools.partial(self._call_native, position, keyword, mode))

    def _call_native(
        self, position: int, keyword: str, mode: str | None, real: Any, /, *args: Any, **kwargs: Any
    ) -> Any:
        given = list(args)
        mode = mode or kwargs.get("mode", [*given[position + 1 :], "r"][0])
        holder: Any = given if position < len(given) else kwargs
        key: Any = position if holder is given else keyword
        path = holder[key] if holder is given else kwargs.get(keyword)
        if isinstance(path, (str, os.PathLike)) and "://" not in str(path):
            holder[key] = self._overlay.locate(path, _MODES.get(str(mode), _CREATE))
        return real(*given, **kwargs)

    def _guard_dbm(self, module: ModuleType) -> None:
        def open_database(real: Any, path: Any, flag: str = "r", *args: Any) -> Any:
            if not flag.startswith("r"):
                refuse(_DATABASE)
            return real(self._overlay.locate(path), flag, *args)

        _wrap(module, "open", open_database)

    def _guard_sqlite(self, module: ModuleType) -> None:
        def connect(real: Any, database: Any, *args: Any, **kwargs: Any) -> Any:
            name = os.fsdecode(database)
            if name.startswith("file:"):
                address = urlsplit(name)
                in_memory = parse_qs(address.query).get("mode") == ["memory"]
                name = "" if in_memory else unquote(address.path)
            if name not in ("", ":memory:"):
                database, kwargs["uri"] = self._read_only(name), True
            connection = real(database, *args, **kwargs)
            connection.set_authorizer(
                lambda action, file, *_: action == _SQLITE_ATTACH and file not in ("", ":memory:")
            )
            return connection

        _wrap(module, "connect", connect)
        if hasattr(package := sys.modules["sqlite3"], "connect"):  # it was imported before
            vars(package)["connect"] = module.connect

    def _read_only(self, name: str) -> str:
        if not os.path.exists(name):
            refuse(f"create the database file {name}")
        # A mere reader would leave a write-ahead log and its index beside the database.
        options = "mode=ro" if os.path.exists(name + "-wal") else "mode=ro&immutable=1"
        return f"file:{quote(self._overlay.locate(name))}?{options}"


def _wrap(module: ModuleType, dotted: str, wrapper: Callable[..., Any]) -> None:
    *owners, name = dotted.split(".")
    owner = functools.reduce(getattr, owners, module)
    if real := getattr(owner, name, None):
        setattr(owner, name, functools.wraps(real)(lambda *a, **k: wrapper(real, *a, **k)))


def _refusing(dotted: str, action: str) -> Callable[[ModuleType], None]:
    return lambda module: _wrap(module, dotted, lambda *_, **__: refuse(action))
