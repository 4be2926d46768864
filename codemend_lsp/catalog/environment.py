"""Which Python a script belongs to, and what is installed there. See docs/environments.md."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from codemend_lsp.catalog.versions import Version, Versions

_PROJECT_FOLDERS = (".venv", "venv", "env", ".conda", ".pixi/envs/default")
_ACTIVE = ("VIRTUAL_ENV", "CONDA_PREFIX")
_PROGRAMS = ("bin/python", "Scripts/python.exe", "python.exe")
_PACKAGES = ("lib/python*/site-packages", "lib/python*/dist-packages", "Lib/site-packages")
_TOOL_RECEIPTS = ("uv-receipt.toml", "pipx_metadata.json")
_RECORD = re.compile(rf"({'|'.join(Versions._fields)})-(\d+)\.(\d+).*-info")
_ACTIVATES = re.compile(r"""VIRTUAL_ENV=(?:\$\(cygpath )?["']?(.+?)["')]*$""", re.MULTILINE)
# The working folder leaves the path before anything is imported, lest it hold a `json.py`.
_ASK = "import sys; sys.path = [p for p in sys.path if p]; import json; print(json.dumps(sys.path))"
_ASK_SECONDS = 5

_consented: set[str] = set()


@dataclass(frozen=True, slots=True)
class Environment:
    python: str
    found_at: Path | None = None  # its folder, if it lay above the script and nobody named it

    @property
    def may_start(self) -> bool:
        """Whether it may run with no question asked. One that came with a download may not."""
        found = self.found_at
        return found is None or self.python in _consented or _was_made_here(found)

    def consent(self) -> None:
        """The user has let it run a script."""
        _consented.add(self.python)

    @property
    def versions(self) -> Versions:
        """From package records. Where its folder does not hold them all, it is asked for more."""
        if self.python == sys.executable:
            return _recorded(tuple(sys.path))
        folders, is_closed = _own_packages(self.python)
        if not is_closed and self.may_start:
            folders = _search_path(self.python) or folders
        return _recorded(folders)

    @property
    def for_looking(self) -> Environment:
        """What gives documentation and thumbnails, to which the user does not consent."""
        return self if self.may_start and self.versions.matplotlib else OWN


OWN = Environment(sys.executable)


def environment_of(
    folder: Path | None, setting: str | None = None, root: Path | None = None
) -> Environment:
    """For a script in this folder. `root` is where a relative setting starts."""
    if setting:
        return Environment(_named(setting, root))
    active = [python for name in _ACTIVE if (python := _python_in(os.environ.get(name, "")))]
    for candidate in _above(folder or root):
        if (python := _python_in(candidate)) and _is_the_users(candidate):
            is_chosen = python in (*active, sys.executable)
            return Environment(python, None if is_chosen else Path(candidate))
    return Environment(active[0]) if active else _usual()


def _named(setting: str, root: Path | None) -> str:
    path = ((root or Path()) / os.path.expanduser(setting)).absolute()  # noqa: PTH111
    if path.is_dir():
        return _python_in(str(path)) or str(path)
    # A bare name is a command, even if the project holds a file of that name.
    return shutil.which(setting) or setting if Path(setting).name == setting else str(path)


@cache
def _usual() -> Environment:
    """Ours, unless that was made for CodeMend alone and the user's `python` can plot."""
    if any(Path(sys.prefix, receipt).exists() for receipt in _TOOL_RECEIPTS):
        for python in filter(None, map(shutil.which, ("python3", "python"))):
            if Path(python).is_absolute() and Environment(python).versions.matplotlib:
                return Environment(python)
    return OWN


def _above(folder: Path | None) -> tuple[str, ...]:
    return _project_folders(os.path.abspath(folder)) if folder else ()  # noqa: PTH100


@lru_cache(maxsize=256)
def _project_folders(folder: str) -> tuple[str, ...]:
    """Nearest first. The home folder is no project to what lies in the folders below it."""
    above = [parent for parent in Path(folder).parents if parent != Path.home()]
    return tuple(str(each / name) for each in (Path(folder), *above) for name in _PROJECT_FOLDERS)


def _python_in(folder: str) -> str | None:
    if not os.path.isdir(folder):  # noqa: PTH112  every request comes here, many times
        return None
    # Not resolved: an environment's python is a link, and its target knows no environment.
    paths = (Path(folder, program).absolute() for program in _PROGRAMS)
    return next((str(path) for path in paths if os.path.isfile(path)), None)  # noqa: PTH113


def _is_the_users(folder: str) -> bool:
    """Anybody can put a `.venv` in a shared folder such as /tmp."""
    if sys.platform == "win32":
        return True
    is_shared = Path(folder).parent.stat().st_mode & 0o002
    return not is_shared or Path(folder).lstat().st_uid in (os.getuid(), 0)


@lru_cache(maxsize=64)
def _was_made_here(folder: Path) -> bool:
    """Its maker wrote down this very place, and no clone brought it."""
    recorded = _text(Path.home() / ".conda/environments.txt").splitlines()
    for script in ("bin/activate", "Scripts/activate.bat"):
        recorded += _ACTIVATES.findall(_text(folder / script))[:1]
    if folder.resolve() not in [Path(place).resolve() for place in recorded if Path(place).root]:
        return False
    for parent in folder.parents:
        index = parent / ".git/index"
        if f"{folder.relative_to(parent).as_posix()}/pyvenv.cfg" in _text(index):
            return False
        if (parent / ".git").is_file():  # a submodule or a worktree, whose index is elsewhere
            link = parent / _text(parent / ".git").removeprefix("gitdir:").strip() / "index"
            return "pyvenv.cfg" not in _text(link)
    return True


@lru_cache(maxsize=64)
def _own_packages(python: str) -> tuple[tuple[str, ...], bool]:
    """Its folders of packages, and whether it sees no others."""
    prefixes = Path(python).parents[:2]
    folders = tuple(str(found) for p in prefixes for name in _PACKAGES for found in p.glob(name))
    settings = "".join(_text(prefix / "pyvenv.cfg") for prefix in prefixes)
    is_isolated = bool(re.search(r"include-system-site-packages *= *false", settings))
    return folders, is_isolated and _recorded(folders).matplotlib is not None


@lru_cache(maxsize=64)
def _search_path(python: str) -> tuple[str, ...]:
    """A shim, a system's Python or one that borrows packages has to be asked. Empty if it fails."""
    try:
        reply = subprocess.run(
            [python, "-B", "-c", _ASK],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_ASK_SECONDS,
        )
        return tuple(map(str, json.loads(reply.stdout.splitlines()[-1])))
    except (OSError, subprocess.TimeoutExpired, ValueError, IndexError, TypeError):
        return ()


def _recorded(folders: tuple[str, ...]) -> Versions:
    return Versions(**dict(reversed([*_records(folders)])))  # the first on the path is imported


def _records(folders: tuple[str, ...]) -> Iterator[tuple[str, Version]]:
    for folder in folders:
        try:
            yield from _records_in(folder, os.stat(folder).st_mtime_ns)  # noqa: PTH116
        except OSError:
            continue


@lru_cache(maxsize=256)
def _records_in(folder: str, _changed: int) -> tuple[tuple[str, Version], ...]:
    """Installing a package changes the folder's time, so an upgrade is seen at once."""
    matches = filter(None, map(_RECORD.fullmatch, os.listdir(folder)))  # noqa: PTH208
    return tuple((match[1], (int(match[2]), int(match[3]))) for match in matches)


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace") if path.is_file() else ""
    except OSError:
        return ""
