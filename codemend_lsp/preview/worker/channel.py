"""Lines of JSON to and from the server."""

from __future__ import annotations

import os
import socket
import threading
from json import dumps, loads  # bound now, since the script may replace them
from os import _exit
from typing import Any, NoReturn


class Channel:
    """On bare descriptors, which the guards on the script's sockets do not see."""

    def __init__(self, reading: int, writing: int) -> None:
        self.descriptor = writing
        self._reader = open(reading, "rb", closefd=False)  # noqa: SIM115
        self._writer = open(writing, "wb", closefd=False)  # noqa: SIM115
        self._lock = threading.RLock()

    def receive(self) -> Any:
        line = self._reader.readline()
        return loads(line) if line.endswith(b"\n") else end_process()

    def send(self, **message: Any) -> None:
        with self._lock:
            try:
                self._writer.write(dumps(message).encode() + b"\n")
                self._writer.flush()
            except OSError:  # nobody is waiting any more
                end_process()

    def send_with(self, control: socket.socket, **message: Any) -> None:
        """Waits for a receipt: macOS can lose a socket that is closed while it is under way."""
        with self._lock, socket.socket(fileno=os.dup(self.descriptor)) as connection:
            connection.setblocking(True)  # whatever default timeout the script has set
            socket.send_fds(connection, [dumps(message).encode() + b"\n"], [control.fileno()])
        self.receive()


def end_process(status: int = 0) -> NoReturn:
    """At once: neither the script's `finally` clauses nor its exit handlers run."""
    _exit(status)
