"""What native code opens and connects to, which no hook in Python sees. Linux 5.19 or later.

A seccomp filter has the kernel put these system calls to the guardian. It denies those with an
effect, and writes them and every read to the caller's journal. Like all the guards, it is for
accidents: hostile code could change an argument after it has been looked at.
"""

from __future__ import annotations

import contextlib
import ctypes
import errno
import faulthandler
import json
import os
import select
import signal
import socket
import struct
import sys
import threading
from typing import Any

from .shadows import WRITING, is_within
from .watch import stamp

if sys.platform != "win32":
    import fcntl

JOURNAL = 250  # a fixed descriptor, so that the guardian finds it in any process
# Its column below, its name for the filter, and the numbers of seccomp and memfd_create.
_ARCHITECTURES = {"x86_64": (0, 0xC000003E, 317, 319), "aarch64": (1, 0xC00000B7, 277, 279)}
# Its number on each architecture, what it does, and which arguments are the folder and the path.
_CALLS = [
    ((2, None), "open", None, 0),
    ((257, 56), "open", 0, 1),
    ((85, None), "write", None, 0),  # creat
    ((82, None), "write", None, 1),  # rename
    ((264, 38), "write", 2, 3),
    ((316, 276), "write", 2, 3),
    ((83, None), "make", None, 0),  # mkdir
    ((258, 34), "make", 0, 1),
    ((76, 45), "change", None, 0),  # truncate
    ((84, None), "change", None, 0),  # rmdir
    ((87, None), "change", None, 0),  # unlink
    ((263, 35), "change", 0, 1),
    ((42, 203), "connect", 0, 1),
    ((44, 206), "send", 0, 1),
]
_LOAD, _JUMP_IF_EQUAL, _RETURN, _ALLOW, _NOTIFY = 0x20, 0x15, 0x06, 0x7FFF0000, 0x7FC00000
_FLAGS = 4 | 8 | 32  # no slowing of speculation; give a listener; signals wait for the answer
_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_NAME_SERVICES = (
    b"/var/run/nscd/",
    b"/run/nscd/",
    b"/run/systemd/",
    b"/var/lib/sss/",
    b"/run/avahi",
)


def summon(guardian: socket.socket) -> bool:
    """In a preview, for itself and all its forks. False where the kernel does not allow it."""
    if os.uname().machine not in _ARCHITECTURES:
        return False
    column, architecture, seccomp, _ = _ARCHITECTURES[os.uname().machine]
    numbers = [call[0][column] for call in _CALLS if call[0][column]]
    rules = [
        (_LOAD, 0, 0, 4),
        (_JUMP_IF_EQUAL, 0, len(numbers) + 1, architecture),
        (_LOAD, 0, 0, 0),
    ]
    rules += [(_JUMP_IF_EQUAL, len(numbers) - at, 0, n or 0) for at, n in enumerate(numbers)]
    rules += [(_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _NOTIFY)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    program = struct.pack("HP", len(rules), ctypes.addressof(code))
    if (listener := system_call(seccomp, 1, _FLAGS, program)) < 0:
        return False
    socket.send_fds(guardian, [bytes([column])], [listener])
    os.close(listener)
    open_journal()
    os.listdir("/")  # the guardian may be forbidden to look into this process
    works = os.fstat(JOURNAL).st_size > 0
    os.ftruncate(JOURNAL, 0)
    return works


def system_call(*arguments: int | bytes) -> int:
    libc = ctypes.CDLL(None)
    libc.prctl(38, 1, 0, 0, 0)  # no new privileges: a process must say so to restrict itself
    return libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))


def open_journal() -> None:
    """Each denial in it is followed by Python's stack at that moment."""
    journal = system_call(_ARCHITECTURES[os.uname().machine][3], b"journal", 0)
    fcntl.fcntl(journal, fcntl.F_SETFL, os.O_APPEND)
    os.dup2(journal, JOURNAL)
    os.close(journal)
    faulthandler.register(signal.SIGURG, JOURNAL)


def vouch_for(connection: socket.socket) -> None:
    """Lets it connect, since Python checks what it sends. The flag means nothing to a socket."""
    if sys.platform == "linux":
        fcntl.fcntl(connection, fcntl.F_SETFL, fcntl.fcntl(connection, fcntl.F_GETFL) | os.O_APPEND)


def attend(worker: socket.socket, scratch: str) -> None:
    """In the guardian: a thread for each preview that starts afresh, until its forks have ended."""
    while (received := socket.recv_fds(worker, 1, 1))[1]:
        calls = {numbers[received[0][0]]: rest for numbers, *rest in _CALLS}
        threading.Thread(target=_answer, args=(received[1][0], calls, scratch), daemon=True).start()


def _answer(listener: int, calls: dict[Any, Any], scratch: str) -> None:
    waiting = select.poll()
    waiting.register(listener, select.POLLIN)
    while not waiting.poll()[0][1] & select.POLLHUP:
        with contextlib.suppress(OSError):  # the caller was killed meanwhile
            notice = bytearray(80)
            fcntl.ioctl(listener, _RECEIVE, notice)
            key, thread, _, number, _, _, *arguments = struct.unpack("QIIiIQ6Q", notice)
            denied = False
            with contextlib.suppress(Exception):  # a checkpoint has no journal
                denied = _judge(thread, calls[number], arguments, scratch)
            answer = struct.pack("QqiI", key, 0, -errno.EACCES * denied, not denied)
            fcntl.ioctl(listener, _SEND, bytearray(answer))
    os.close(listener)


def _judge(thread: int, call: list[Any], arguments: list[int], scratch: str) -> bool:
    kind, holder, pointer = call
    process, journal = f"/proc/{thread}", f"/proc/{thread}/fd/{JOURNAL}"
    if not os.readlink(journal).startswith("/memfd:journal"):
        return False
    descriptor = -1 if holder is None else ctypes.c_int(arguments[holder]).value
    memory = os.open(f"{process}/mem", os.O_RDONLY)
    try:
        given = os.pread(memory, 4096, arguments[pointer])
    finally:
        os.close(memory)
    entry: Any
    if kind == "send":  # a checkpoint of a real run has its connections cut
        cut = os.readlink(f"{process}/fd/{descriptor}") == os.devnull
        entry = cut and ["held", "use a connection that the real run opened"]
    elif kind == "connect":
        entry = _connection(process, descriptor, given)
    else:
        path = os.fsdecode(given.partition(b"\0")[0])
        if not path.startswith("/"):
            folder = f"{process}/cwd" if descriptor < 0 else f"{process}/fd/{descriptor}"
            path = os.path.join(os.readlink(folder), path)
        entry = _file(kind, path, arguments[pointer + 1], scratch)
    denied = bool(entry) and entry[0] == "held"
    if entry:
        with open(journal, "ab", buffering=0) as file:
            file.write(json.dumps(entry).encode() + b"\n")
    if denied:
        os.kill(thread, signal.SIGURG)
    return denied


def _file(kind: str, path: str, flags: int, scratch: str) -> Any:
    if is_within(path, scratch) or path.startswith(("/dev/", "/proc/", "/sys/")):
        return None
    if kind == "open" and not flags & WRITING:
        measure = "names" if flags & os.O_DIRECTORY else "file"
        installed = "/site-packages/" in path  # most of all calls, and watched as a whole
        return not installed and [measure, path, stamp(measure, path)]
    if kind == "open":
        kind = "write" if flags & os.O_CREAT else "change"
    has_effect = kind == "write" or os.path.lexists(path) == (kind == "change")
    return has_effect and ["held", f"let native code change {os.path.normpath(path)}"]


def _connection(process: str, descriptor: int, address: bytes) -> Any:
    with open(f"{process}/fdinfo/{descriptor}") as about:
        if int(about.read().split("flags:")[1].split()[0], 8) & os.O_APPEND:
            return None
    protocol = os.getxattr(f"{process}/fd/{descriptor}", "system.sockprotoname")
    if protocol.startswith(b"TCP") and (port := int.from_bytes(address[2:4], "big")) != 53:
        return ["held", f"let native code connect to a server (port {port})"]
    if protocol.startswith(b"UNIX") and not address.startswith(_NAME_SERVICES, 2):
        return ["held", "let native code connect to a server on this machine"]
    return None  # looking up a host's name connects too
