"""As much of IPython as decides what a notebook draws. It need not be installed."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import types
from collections.abc import Callable
from typing import Any

from . import magics
from .ledger import Ledger
from .overlay import Overlay

# They show something, or set up the front end.
_WITHOUT_EFFECT = re.compile(
    r"matplotlib|config|(re|un)?load_ext|autoreload|aimport|precision|pprint|xmode|pdb|autosave"
    r"|whos?|ls|ll|cat|history|lsmagic|pinfo2?|watermark|clear|html|HTML|markdown|latex|javascript|js"
)
_PROGRAMS = {
    **dict.fromkeys(("!", "system", "sx", "script"), ""),
    **{name: f"{name} " for name in ("bash", "sh", "conda", "mkdir", "rm", "rmdir", "cp", "mv")},
    "pip": f'"{sys.executable}" -m pip ',
}
_PYLAB = """import numpy, matplotlib
from matplotlib import pylab, mlab, pyplot
np, plt = numpy, pyplot
figsize = lambda width, height: matplotlib.rc("figure", figsize=(width, height))
"""


class ZMQInteractiveShell:
    """Scripts tell a notebook by this name."""

    def __init__(self, namespace: dict[str, Any], overlay: Overlay, ledger: Ledger) -> None:
        self.user_ns = namespace
        self.config: dict[str, Any] = {"IPKernelApp": {}}
        self._overlay, self._ledger = overlay, ledger
        self._previous = os.getcwd()
        self._pushed: list[str] = []

    def system(self, command: str) -> None:
        self.run_cell_magic("!", command)

    def getoutput(self, command: str) -> Any:
        return self.run_cell_magic("sx", command)

    def captured(self) -> Any:
        return types.SimpleNamespace(stdout="", stderr="", outputs=[], show=lambda: None)

    def run_cell_magic(self, name: str, line: str, cell: str = "") -> Any:
        if name in ("time", "timeit", "prun", "capture"):
            return self._execute(cell or magics.OPTIONS.sub("", line, count=1))
        line = re.sub(r"\$?\{([^{}]+)\}|\$(\w+)", self._expand, line)
        words = [word.strip("'\"") for word in re.findall(r"""(?:"[^"]*"|'[^']*'|\S)+""", line)]
        plain = [word for word in words if not re.match(r"-+\w", word)]
        if name in ("cd", "pushd", "popd"):
            self._change_folder(name, " ".join(plain).replace("\\ ", " "))
        elif name == "pwd":
            return os.getcwd()
        elif name in ("env", "set_env"):
            key, value = [*re.split(r"\s*=\s*|\s+", line, maxsplit=1), None][:2]
            if value is None:
                return os.environ[key] if key else dict(os.environ)
            os.environ[str(key)] = value
        elif name == "pylab":
            everything = "from matplotlib.pylab import *\nfrom numpy import *"
            exec(_PYLAB + everything * ("--no-import-all" not in words), self.user_ns)
        elif name == "run" and plain and "-m" not in words:
            self._run_file(plain[0], words[words.index(plain[0]) :], "-i" in words)
        elif name in ("writefile", "file"):
            with open(plain[0], "a" if "-a" in words else "w", encoding="utf-8") as file:
                file.write(cell)
        elif name == "reset" and not plain:
            for key in [key for key in self.user_ns if not key.startswith("__")]:
                del self.user_ns[key]
        elif name in _PROGRAMS and not self._overlay.confined:
            command = _PROGRAMS[name] + line
            done = subprocess.run(
                command, shell=True, input=cell, text=True, stdout=subprocess.PIPE
            )
            return done.stdout.splitlines() if name == "sx" else None
        elif name == "sx":  # the notebook goes on to use its output
            self._ledger.refuse("run a shell command")
        elif name in _PROGRAMS:
            self._ledger.note(
                "A preview skips shell commands, which could not be undone.", "skipped"
            )
        elif not _WITHOUT_EFFECT.fullmatch(name):
            self._ledger.note(f"CodeMend does not know the magic %{name}, and skips it.", "unknown")
        return None

    run_line_magic: Callable[..., Any] = run_cell_magic

    def _expand(self, found: re.Match[str]) -> str:
        with contextlib.suppress(Exception):
            return str(eval(found[1] or found[2], self.user_ns))
        return found[0]

    def _change_folder(self, name: str, folder: str) -> None:
        here = os.getcwd()
        if name == "pushd":
            self._pushed.append(here)
        folder = self._pushed.pop() if name == "popd" else folder or "~"
        try:
            os.chdir(self._previous if folder == "-" else os.path.expanduser(folder))
            self._previous = here
        except OSError as error:  # IPython only prints it
            self._ledger.note(f"%{name} did nothing: {error}.", "unknown")

    def _run_file(self, path: str, arguments: list[str], shared: bool) -> None:
        path = path if os.path.exists(path) else path + ".py"
        with open(path, "rb") as file:
            source = file.read()
        if path.endswith(".ipynb"):
            for cell in json.loads(source)["cells"]:
                if cell["cell_type"] == "code":
                    self._execute("".join(cell["source"]))
            return
        names = self.user_ns if shared else {"__name__": "__main__", "__file__": path}
        before = sys.argv, sys.path[:]
        sys.argv, sys.path[:0] = arguments, [os.path.dirname(os.path.abspath(path))]
        try:
            exec(compile(source, path, "exec", dont_inherit=True), names)
        finally:
            sys.argv, sys.path[:] = before
        self.user_ns.update({k: v for k, v in names.items() if not k.startswith("__")})

    def _execute(self, source: str) -> None:
        lines = magics.translate(io.StringIO(source + "\n").readlines(), source)
        exec(compile("".join(lines), "<cell>", "exec", dont_inherit=True), self.user_ns)
