"""Limits that the operating system enforces, and so hold for native code too."""

from __future__ import annotations

import contextlib
import os
import struct
import sys

from .witness import system_call as call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # Landlock's system calls
_WRITE, _REMOVE_AND_MAKE, _REFER, _TRUNCATE = 1 << 1, 0x1FF0, 1 << 13, 1 << 14
_LARGEST_FILE = 2 << 30


def forbid_writes_outside(scratch: str) -> None:
    """With Landlock, on Linux 5.19 or later. Elsewhere only Python's own writes are caught."""
    if sys.platform != "linux":
        return
    version = call(_CREATE_RULESET, 0, 0, 1)
    if version < 2:  # the first version forbids every move between folders
        return
    rights = _WRITE | _REMOVE_AND_MAKE | _REFER | (_TRUNCATE if version > 2 else 0)
    rules = call(_CREATE_RULESET, struct.pack("Q", rights), 8, 0)
    for folder, allowed in ((scratch, rights), ("/dev/shm", rights), ("/dev", _WRITE)):
        with contextlib.suppress(OSError):
            descriptor = os.open(folder, os.O_PATH)
            call(_ADD_RULE, rules, 1, struct.pack("=Qi", allowed, descriptor), 0)
            os.close(descriptor)
    call(_RESTRICT_SELF, rules, 0)
    os.close(rules)


def limit_resources(memory: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_DATA: memory,
        resource.RLIMIT_FSIZE: _LARGEST_FILE,
        resource.RLIMIT_CORE: 0,  # a crash leaves no file in the project
    }
    for kind, most in limits.items():
        with contextlib.suppress(ValueError, OSError):  # a lower one is in force already
            resource.setrlimit(kind, (most, most))


def exceeds(memory: int) -> bool:
    """For macOS, which accepts a limit on memory and ignores it."""
    if sys.platform != "darwin":
        return False
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > memory
