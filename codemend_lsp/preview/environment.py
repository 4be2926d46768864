"""Which Python runs the user's script, and what is installed there. Nothing here runs it."""

import os
import re
import shutil
import sys
from pathlib import Path

_PROGRAMS = ("bin/python", "Scripts/python.exe", "python.exe")
_RECORDS = ("lib/python*/site-packages", "lib/python*/dist-packages", "Lib/site-packages")


def choose_interpreter(setting: str | None, root: Path | None) -> str:
    """The setting, else the active environment, else the project's, else the server's own."""
    if setting:
        path = ((root or Path()) / os.path.expanduser(setting)).absolute()  # noqa: PTH111
        if path.is_dir():
            return _python_in(path) or str(path)
        # A bare name is a command, even if the project holds a file of that name.
        return shutil.which(setting) or setting if Path(setting).name == setting else str(path)
    folders = [Path(os.environ[n]) for n in ("VIRTUAL_ENV", "CONDA_PREFIX") if os.environ.get(n)]
    if root:
        folders += [root / ".venv", root / "venv"]
    return next(filter(None, map(_python_in, folders)), sys.executable)


def installed_matplotlib(interpreter: str) -> tuple[int, int] | None:
    """The version that the environment's package records name."""
    if interpreter == sys.executable:
        folders = [Path(entry) for entry in sys.path]
    else:
        prefixes = Path(interpreter).parents[:2]
        folders = [found for p in prefixes for pattern in _RECORDS for found in p.glob(pattern)]
    for folder in folders:
        for record in folder.glob("matplotlib-[0-9]*-info"):
            if version := re.match(r"matplotlib-(\d+)\.(\d+)", record.name):
                return int(version[1]), int(version[2])
    return None


def _python_in(folder: Path) -> str | None:
    # Not resolved: an environment's python is a link, and its target knows no environment.
    paths = (folder.absolute() / program for program in _PROGRAMS)
    return next((str(path) for path in paths if path.is_file()), None)
