"""The table in a file that a script names: read once, and again when the file changes."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from pathlib import Path
from threading import Thread

from codemend_lsp.facts.tables import Sources, Table
from codemend_lsp.tables.delimited import WHOLE_BYTES, read_delimited, read_delimited_text
from codemend_lsp.tables.formats import read_excel, read_json, read_parquet
from codemend_lsp.tables.sheets import Options, Unreadable

Read = Callable[[Path, Options], Table]
READERS: dict[str, Read] = {
    "read_csv": read_delimited,
    "read_table": lambda path, options: read_delimited(path, {"sep": "\t", **options}),
    "read_parquet": read_parquet,
    "read_excel": read_excel,
    "read_json": read_json,
}
_FILES_KEPT = 16
_readings: dict[tuple[Path, str, str], tuple[tuple[int, int], Future[Table]]] = {}


def unread(problem: str) -> Table:
    return Table("", (), problem=problem)


def read_file(function: str, name: str, options: Options, sources: Sources) -> Table:
    if "://" in name or name.startswith(("\\\\", "//")):
        return unread(f"{name} is on another machine, and CodeMend opens no connection.")
    if sources.folder is None:
        return unread(f"Save the script, so that CodeMend knows where to find {name}.")
    path = sources.folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises)
    try:
        status = path.stat()
    except (OSError, ValueError):
        return unread(f"{name} was not found in {sources.folder}.")
    if not (path.is_file() or (function == "read_parquet" and path.is_dir())):
        return unread(f"{name} is not a plain file.")
    key, stamp = (path, function, repr(options)), (status.st_mtime_ns, status.st_size)
    old_stamp, future = _readings.pop(key, (None, None))
    if future is None or old_stamp != stamp:
        future = Future()
        job = Thread(target=_read, args=(future, function, path, options), daemon=True)
        if function == "read_excel" and status.st_size > WHOLE_BYTES // 4:
            job.start()
            wait([future], sources.patience)
        else:
            job.run()
    _readings[key] = stamp, future
    for old in list(_readings)[:-_FILES_KEPT]:
        _readings.pop(old, None)
    return future.result() if future.done() else unread(f"{name} is still being read. Ask again.")


def _read(future: Future[Table], function: str, path: Path, options: Options) -> None:
    try:
        future.set_result(replace(READERS[function](path, options), subject=path.stem))
    except Unreadable as error:
        future.set_result(unread(f"{path.name} {error}."))
    except Exception as error:  # each library has errors of its own for a damaged file
        future.set_result(unread(f"{path.name} could not be read: {error}."))


def read_text(function: str, text: str, options: Options) -> Table:
    """For `read_csv` or `read_table` of text that the script holds."""
    separator = {"sep": "\t"} if function == "read_table" else {}
    try:
        return read_delimited_text(text, {**separator, **options})
    except Unreadable as error:
        return unread(f"The text {error}.")
    except Exception as error:  # as for a file
        return unread(f"The text could not be read: {error}.")


def seaborn_file(name: str, home: str | None) -> Path:
    """Where `sns.load_dataset` keeps what it has fetched."""
    caches = {
        "darwin": Path.home() / "Library/Caches/seaborn",
        "win32": Path(os.environ.get("LOCALAPPDATA", ""), "seaborn/seaborn/Cache"),
    }
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "seaborn")
    folder = home or os.environ.get("SEABORN_DATA") or caches.get(sys.platform, cache)
    return Path(folder, f"{name}.csv")
