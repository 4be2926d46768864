"""Checkpoints: a process that waits, and forks a copy of itself for each job."""

from __future__ import annotations

import os
import random
import signal
import socket
import sys
import threading

from .channel import Channel, end_process
from .watch import Watch, is_stale

IDLE_SECONDS = 600
# Their native thread pools do not survive a fork.
_FORK_UNSAFE = ("polars", "duckdb", "jax", "tensorflow", "grpc")
# tqdm's and ours, and those that a pool of processes leaves idle after a real run
_HARMLESS_THREADS = {"TMonitor", "Watchdog", "_ExecutorManagerThread", "QueueFeederThread"}


def can_fork() -> bool:
    others = (t for t in threading.enumerate() if t is not threading.current_thread())
    harmless = all({type(thread).__name__, thread.name} & _HARMLESS_THREADS for thread in others)
    return harmless and not any(name in sys.modules for name in _FORK_UNSAFE)


def fork() -> bool:
    """True in the child."""
    state = random.getstate()  # a fork reseeds it
    is_child = os.fork() == 0
    random.setstate(state)
    return is_child


def serve(control: socket.socket, watch: Watch, idle_seconds: float | None) -> Channel:
    """Returns only in a fork, with the line to its job. Exits once it is stale or unwanted."""
    control.settimeout(idle_seconds)
    on_child = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        try:
            _, descriptors, _, _ = socket.recv_fds(control, 1, 1)
            if not descriptors or is_stale(watch.stamps):
                end_process()
            control.send(b".")  # a receipt
        except OSError:
            end_process()
        if fork():
            signal.signal(signal.SIGCHLD, on_child)
            control.close()
            os.set_inheritable(descriptors[0], False)
            return Channel(descriptors[0], descriptors[0])
        os.close(descriptors[0])
