"""Checkpoints: a process that waits, and forks a copy of itself for each job."""

from __future__ import annotations

import os
import random
import socket
import sys
import threading

from .channel import Channel, end_process
from .watch import Watch

IDLE_SECONDS = 600
# Their native thread pools do not survive a fork.
_FORK_UNSAFE = ("polars", "duckdb", "jax", "tensorflow", "grpc")
_HARMLESS_THREADS = ("TMonitor", "Watchdog")  # tqdm's and ours

forking = False  # tells the guards that this fork is not the script's


def can_fork() -> bool:
    others = (t for t in threading.enumerate() if t is not threading.current_thread())
    return all(type(thread).__name__ in _HARMLESS_THREADS for thread in others) and not any(
        name in sys.modules for name in _FORK_UNSAFE
    )


def fork() -> bool:
    """True in the child."""
    global forking
    state = random.getstate()  # a fork reseeds it
    forking = True
    try:
        return os.fork() == 0
    finally:
        forking = False
        random.setstate(state)


def serve(control: socket.socket, watch: Watch, idle_seconds: float | None) -> Channel:
    """Returns only in a fork, with the line to its job. Exits once it is stale or unwanted."""
    control.settimeout(idle_seconds)
    while True:
        try:
            _, descriptors, _, _ = socket.recv_fds(control, 1, 1)
        except OSError:
            end_process()
        if not descriptors or watch.is_stale():
            end_process()
        if fork():
            control.close()
            connection = socket.socket(fileno=descriptors[0])
            connection.setblocking(True)
            return Channel.over(connection)
        os.close(descriptors[0])
