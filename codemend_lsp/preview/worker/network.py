"""One rule for every client: nothing is sent through a socket but a request to download."""

from __future__ import annotations

import functools
import re
import socket
import weakref
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import witness
from .guards import guard
from .ledger import Ledger
from .overlay import Overlay
from .watch import Watch

# Whole requests with no body. What follows a proxy's CONNECT is checked in its turn.
_DOWNLOADS = re.compile(
    rb"(?:(?:GET|HEAD|CONNECT) \S+ HTTP/1\.[01]\r\n"
    rb"(?:(?!(?i:content-length: *0*[1-9]|transfer-encoding|upgrade|x-[\w-]*method))"
    rb"[^\r\n]+\r\n)*\r\n)*"
)
_ENCRYPTED = re.compile(rb"[\x14-\x17]\x03[\x00-\x04]")  # checked on its way into TLS
_METHOD = re.compile(rb"([A-Z]+) \S+ HTTP/1")
_SENDERS = {
    "socket": [f"socket.{name}" for name in ("send", "sendall", "sendto", "sendmsg", "sendfile")],
    "asyncio.windows_events": [f"IocpProactor.{name}" for name in ("send", "sendto", "sendfile")],
    "ssl": ["SSLSocket.send", "SSLSocket.write", "SSLObject.write"],
    "OpenSSL.SSL": ["Connection.send", "Connection.sendall", "Connection.write"],
}


def adapters(
    overlay: Overlay, watch: Watch, ledger: Ledger
) -> dict[str, Callable[[ModuleType], None]]:
    private: weakref.WeakSet[socket.socket] = weakref.WeakSet()  # both ends are the script's

    def pair(real: Any, *args: Any, **kwargs: Any) -> Any:
        with overlay.lifted():  # on Windows it connects
            ends = real(*args, **kwargs)
        private.update(ends)
        return ends

    def connect(real: Any, connection: socket.socket, address: Any) -> Any:
        if connection.family not in (socket.AF_INET, socket.AF_INET6):
            ledger.refuse("connect to a server on this machine")
        watch.downloaded = True
        witness.vouch_for(connection)
        return real(connection, address)

    def check(connection: Any, sent: bytes) -> None:
        if connection in private:
            return
        encrypted = type(connection) is socket.socket and _ENCRYPTED.match(sent)
        if not (encrypted or _DOWNLOADS.fullmatch(sent)):
            what = (
                f"this {method[1].decode()} request" if (method := _METHOD.match(sent)) else "data"
            )
            ledger.refuse(f"send {what} to a server")
        watch.downloaded = True

    def send(real: Any, *args: Any, **kwargs: Any) -> Any:
        given = [*args, *kwargs.values()]
        connection, data = given[1:3] if "Proactor" in real.__qualname__ else given[:2]
        if real.__name__ == "sendmsg":  # its buffers can be gone through only once
            data = b"".join(data)
            args = (connection, [data], *args[2:])
        check(connection, b"a file" if real.__name__ == "sendfile" else bytes(data))
        return real(*args, **kwargs)

    def guard_senders(names: list[str], module: ModuleType) -> None:
        for name in names:
            guard(overlay, module, name, send)

    guard(overlay, socket, "socketpair", pair)
    guard(overlay, socket, "socket.connect", connect)
    guard(overlay, socket, "socket.connect_ex", connect)
    return {module: functools.partial(guard_senders, names) for module, names in _SENDERS.items()}
