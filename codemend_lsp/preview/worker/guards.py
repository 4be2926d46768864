"""Refuses what the overlay cannot contain, and takes native libraries' files through it."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

from .ledger import Ledger
from .overlay import DEVICES, Overlay
from .program import stack
from .shadows import WRITING
from .watch import Watch

_PROGRAM = "start another program or process"
_DATABASE = "write to a database file"
_PROGRAM_EVENTS = {
    *("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork"),
    *("os.forkpty", "os.startfile", "_winapi.CreateProcess", "webbrowser.open"),
}
# Python and its libraries ask these about the machine. They change nothing.
_PROBE = re.compile(r"uname -p|lscpu --parse=\w+|sysctl -n [\w.]+|/sbin/ldconfig -p")
# These reach the hook only when the call went round the overlay.
_CHANGING_EVENTS = {
    *("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.link", "os.symlink"),
    *("os.chmod", "os.chown", "os.utime", "os.setxattr", "os.removexattr"),
}
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
_MODES = {"r": os.O_RDONLY, "r+": os.O_RDWR, "a": os.O_RDWR | os.O_CREAT}
_FORMATS = ("csv", "parquet", "ipc", "json", "ndjson")
# module -> function, the position and keyword of its path, and its mode where it takes none
_NATIVE: dict[str, list[tuple[str, int, str, str | None]]] = {
    "h5py": [("File.__init__", 1, "name", None)],
    "tables": [("open_file", 0, "filename", None)],
    "cv2": [("imwrite", 0, "filename", "w"), ("imread", 0, "filename", "r")],
    "torch": [("save", 1, "f", "w")],
    "pyarrow.parquet": [("write_table", 1, "where", "w"), ("read_table", 0, "source", "r")],
    "pandas.io.parquet": [("to_parquet", 1, "path", "w")],
    "polars": [
        *((f"DataFrame.write_{form}", 1, "file", "w") for form in _FORMATS),
        *((f"{verb}_{form}", 0, "source", "r") for form in _FORMATS for verb in ("read", "scan")),
    ],
    "xarray.backends.netCDF4_": [("NetCDF4DataStore.open", 0, "filename", None)],
}
_LARGEST_COPY = 1 << 30
_SQL_CREATES, _SQL_CHANGES, _SQL_ATTACH = (1, 2, 8), (9, 11, 18, 23, 26), 24


class Guards:
    def __init__(self, overlay: Overlay, watch: Watch, ledger: Ledger) -> None:
        self._overlay, self._watch, self._ledger = overlay, watch, ledger
        sys.addaudithook(self._audit)

    def adapters(self) -> dict[str, Callable[[ModuleType], None]]:
        """What to do to each module once it has been imported."""
        wrap = functools.partial(guard, self._overlay)
        return {
            **dict.fromkeys(_NATIVE, self._redirect_native),
            **dict.fromkeys(("dbm.gnu", "dbm.ndbm"), lambda m: wrap(m, "open", self._open_dbm)),
            "duckdb": lambda m: wrap(m, "connect", self._connect_duckdb),
            "sqlite3.dbapi2": self._guard_sqlite,
            "_posixsubprocess": lambda m: wrap(m, "fork_exec", self._spawn),
        }

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir") or event in _CHANGING_EVENTS:
            self._audit_file(event, *arguments)
        elif event in _PROGRAM_EVENTS and self._overlay.active:
            if not (event in ("subprocess.Popen", "os.posix_spawn") and _is_probe(arguments[1])):
                named = event == "subprocess.Popen" and arguments[0]
                self._ledger.refuse(f"{_PROGRAM} ({os.fsdecode(named)})" if named else _PROGRAM)
        elif event in ("os.kill", "os.killpg") and self._overlay.active and _hits_other(*arguments):
            self._ledger.refuse("signal other processes")

    def _audit_file(self, event: str, path: Any, *details: Any) -> None:
        listing = event in ("os.listdir", "os.scandir")
        path = os.curdir if listing and path is None else path
        if not isinstance(path, (str, bytes, os.PathLike)):
            return
        name = os.path.abspath(os.fsdecode(path))
        self._ledger.listed[name] += listing
        if self._overlay.is_lifted:
            return
        if listing or (event == "open" and not details[1] & WRITING):
            importing = listing and "importlib" in sys._getframe(2).f_code.co_filename
            with self._overlay.lifted():
                self._watch.note("modules" if importing else "names" if listing else "file", name)
        elif self._overlay.confined and not (name in DEVICES or self._overlay.shadows.owns(name)):
            self._ledger.refuse(f"change {os.fsdecode(path)} in this way")

    def _spawn(self, real: Any, command: Any, *args: Any) -> Any:
        return real(command, *args) if _is_probe(command) else self._ledger.refuse(_PROGRAM)

    def _redirect_native(self, module: ModuleType) -> None:
        for row in _NATIVE[module.__name__]:
            guard(self._overlay, module, row[0], functools.partial(self._call_native, *row[1:]))

    def _call_native(
        self, position: int, keyword: str, mode: str | None, real: Any, /, *args: Any, **kwargs: Any
    ) -> Any:
        given = list(args)
        flags = _MODES.get(
            str(mode or kwargs.get("mode", [*given[position + 1 :], "r"][0])), _CREATE
        )
        holder: Any = given if position < len(given) else kwargs
        key: Any = position if holder is given else keyword
        path = holder[key] if holder is given else kwargs.get(keyword)
        if isinstance(path, (str, os.PathLike)) and "://" not in str(path):
            path = os.path.expanduser(path)
            copy = self._overlay.locate(path, os.O_RDONLY if os.path.isdir(path) else flags)
            if copy != os.path.join(os.getcwd(), path):
                holder[key] = copy
        return real(*given, **kwargs)

    def _open_dbm(self, real: Any, path: Any, flag: str = "r", *args: Any) -> Any:
        if not flag.startswith("r"):
            self._ledger.refuse(_DATABASE)
        return real(self._overlay.locate(path), flag, *args)

    def _connect_duckdb(
        self, real: Any, database: Any = ":memory:", *args: Any, **kwargs: Any
    ) -> Any:
        """It opens its file for writing even to query it."""
        name = os.path.expanduser(database)
        is_file = (
            name and ":" not in os.path.splitdrive(name)[1] and not os.path.exists(name + ".wal")
        )
        if is_file and not (os.path.exists(name) and os.path.getsize(name) > _LARGEST_COPY):
            reads = kwargs.get("read_only", args and args[0])
            database = self._overlay.locate(name, _MODES["r" if reads else "a"])
        return real(database, *args, **kwargs)

    def _guard_sqlite(self, module: ModuleType) -> None:
        guard(self._overlay, module, "connect", self._connect_sqlite)
        if hasattr(package := sys.modules["sqlite3"], "connect"):  # it was imported before
            vars(package)["connect"] = module.connect

    def _connect_sqlite(self, real: Any, database: Any, *args: Any, **kwargs: Any) -> Any:
        name = os.fsdecode(database)
        if name.startswith("file:"):
            address = urlsplit(name)
            in_memory = parse_qs(address.query).get("mode") == ["memory"]
            name = "" if in_memory else unquote(address.path)
        if on_disk := name not in ("", ":memory:"):
            if not os.path.exists(name):
                self._ledger.refuse(f"create the database file {name}")
            # A mere reader would leave a write-ahead log and its index beside the database.
            options = "mode=ro" if os.path.exists(name + "-wal") else "mode=ro&immutable=1"
            database, kwargs["uri"] = f"file:{quote(self._overlay.locate(name))}?{options}", True
        connection = real(database, *args, **kwargs)
        known = {name for (name,) in connection.execute("select name from sqlite_master")}

        def forbids(action: int, subject: str, _: Any, schema: str, trigger: Any) -> bool:
            writes = action in _SQL_CHANGES or (action in _SQL_CREATES and subject not in known)
            writes = writes and on_disk and schema != "temp" and not subject.startswith("sqlite_")
            if writes := writes or (action == _SQL_ATTACH and subject not in ("", ":memory:")):
                self._ledger.hold(_DATABASE, stack())
            return writes

        connection.set_authorizer(forbids)
        return connection


def guard(overlay: Overlay, module: Any, dotted: str, check: Callable[..., Any]) -> None:
    """Has `check` take the function and the arguments of each call that a preview makes."""
    *owners, name = dotted.split(".")
    owner = functools.reduce(lambda outer, inner: getattr(outer, inner, None), owners, module)
    if real := getattr(owner, name, None):

        def guarded(*args: Any, **kwargs: Any) -> Any:
            return check(real, *args, **kwargs) if overlay.active else real(*args, **kwargs)

        setattr(owner, name, functools.wraps(real)(guarded))


def _hits_other(process: int, signal: int) -> bool:
    return process != os.getpid() and signal != 0


def _is_probe(command: Any) -> bool:
    return isinstance(command, list) and bool(_PROBE.fullmatch(" ".join(map(os.fsdecode, command))))
