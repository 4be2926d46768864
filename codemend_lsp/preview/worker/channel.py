"""Lines of JSON to and from the server."""

from __future__ import annotations

import json
import os
import socket
import threading
from typing import IO, Any


class Channel:
    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], connection: socket.socket | None = None
    ) -> None:
        self._reader, self._writer, self._connection = reader, writer, connection
        self._lock = threading.RLock()

    @classmethod
    def over(cls, connection: socket.socket) -> Channel:
        return cls(connection.makefile("rb"), connection.makefile("wb"), connection)

    def receive(self) -> dict[str, Any]:
        return json.loads(self._reader.readline())

    def send(self, **message: Any) -> None:
        with self._lock:
            try:
                self._writer.write(_encode(message))
                self._writer.flush()
            except OSError:  # nobody is waiting any more
                end_process()

    def send_with(self, control: socket.socket, **message: Any) -> None:
        assert self._connection
        with self._lock:
            socket.send_fds(self._connection, [_encode(message)], [control.fileno()])

    def drop(self) -> None:
        """For a fork that must not keep the line open. Takes no lock: its holder is gone."""
        assert self._connection
        os.close(self._connection.detach())


def _encode(message: dict[str, Any]) -> bytes:
    return _dumps(message).encode() + b"\n"


# Kept here because the script may replace the first, and the worker replaces the second.
_dumps = json.dumps
_exit = os._exit


def end_process() -> Any:
    """At once: neither the script's `finally` clauses nor its exit handlers run."""
    _exit(0)
