"""An editor, as far as a stopwatch needs one: it sends a request and waits for the answer."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Self

import psutil

Json = dict[str, Any]
_CAPABILITIES = {
    "textDocument": {"codeAction": {}, "hover": {"contentFormat": ["markdown"]}},
    "notebookDocument": {"synchronization": {}},
}


class NoAnswer(Exception):
    """An error, an empty result or the end of the server: its time would mean nothing."""


@dataclass(frozen=True)
class Program:
    command: list[str]
    environment: Mapping[str, str] = field(default_factory=dict)


class Editor:
    def __init__(self, server: Program, folder: Path) -> None:
        self._process = psutil.Popen(
            server.command,
            cwd=folder,
            env={**os.environ, **server.environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._numbers = count(1)
        self.request(
            "initialize",
            {"processId": os.getpid(), "rootUri": folder.as_uri(), "capabilities": _CAPABILITIES},
        )
        self.notify("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        self._process.communicate()

    @contextmanager
    def patience(self, seconds: float) -> Iterator[None]:
        """Ends a server that is still at work after so long."""
        timer = threading.Timer(seconds, self._process.kill)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def notify(self, method: str, params: Json) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> Any:
        number = next(self._numbers)
        self._send({"id": number, "method": method, "params": params})
        while "method" in (message := self._receive()):
            pass  # such as the peer's diagnostics
        if "error" in message:
            raise NoAnswer(f"{method} failed: {message['error']['message']}")
        return message["result"]

    def megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self._family()) / 2**20

    def processor_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._family())

    def _family(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]

    def _send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self) -> Json:
        output = self._process.stdout
        headers = dict(line.split(b":", 1) for line in iter(lambda: output.readline().strip(), b""))
        if not headers:
            raise NoAnswer("The server has ended.")
        return json.loads(output.read(int(headers[b"Content-Length"])))
