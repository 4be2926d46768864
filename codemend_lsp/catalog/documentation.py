"""What the installed libraries say about an element. The project stores none of it."""

from __future__ import annotations

import atexit
import json
import subprocess
import threading
from collections.abc import Callable
from functools import cache

from codemend_lsp.catalog import docstrings
from codemend_lsp.catalog.environment import OWN, Environment
from codemend_lsp.catalog.library import catalog

IDLE_SECONDS = 60.0  # after which the child gives its memory back


def documentation(element: str, environment: Environment = OWN) -> str:
    """Markdown: a function's summary or a parameter's paragraph. Empty without the library."""
    return passage(element, _reader(environment.for_looking.python))


def summary(element: str, environment: Environment = OWN) -> str:
    """One plain sentence."""
    return docstrings.first_sentence(documentation(element, environment))


def passage(element: str, docstring: Callable[[str], str]) -> str:
    """The element's documentation, given a way to read the docstring of a source."""
    if "@" not in element:
        function = catalog().function(element)
        return docstrings.passage(docstring(function.source)) if function else ""
    parameter = catalog().parameter(element)
    if parameter is None or not parameter.source:
        return ""
    text = docstring(parameter.source)
    if parameter.source.endswith(f".set_{parameter.name}"):
        return docstrings.passage(text)
    described = (docstrings.passage(text, name) for name in (parameter.name, *parameter.aliases))
    is_setter = ".set_" in parameter.source
    return next(filter(None, described), docstrings.passage(text) if is_setter else "")


class _Child:
    """Imports the libraries, which are too heavy for the server, in a process of its own."""

    def __init__(self, python: str) -> None:
        self._python = python
        self._lock = threading.RLock()
        self._process: subprocess.Popen[str] | None = None
        self._idle: threading.Timer | None = None
        atexit.register(self.stop)

    def docstring(self, source: str) -> str:
        with self._lock:
            process = self._running()
            assert process.stdin and process.stdout
            print(source, file=process.stdin, flush=True)
            reply = process.stdout.readline()
            if not reply:  # importing a broken library ended it
                self.stop()
                return ""
            self._stop_when_idle()
            return json.loads(reply)

    def stop(self) -> None:
        with self._lock:
            if self._process:
                self._process.kill()
                self._process.communicate()
                self._process = None

    def _running(self) -> subprocess.Popen[str]:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            self._process = subprocess.Popen(
                # Run by its path, it cannot import a project's own `matplotlib.py`.
                [self._python, "-B", docstrings.__file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
            )
        return self._process

    def _stop_when_idle(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = threading.Timer(IDLE_SECONDS, self.stop)
        self._idle.daemon = True
        self._idle.start()


@cache
def _reader(python: str) -> Callable[[str], str]:
    return cache(_Child(python).docstring)
