"""The warm process: it loads matplotlib once, and runs no user code unless there is no fork."""

from __future__ import annotations

import gc
import os
import signal
import socket
import sys

from .channel import Channel
from .overlay import Overlay
from .watch import Watch


def main() -> None:
    pipes = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    watch = Watch()
    overlay = Overlay(os.getcwd(), watch)
    overlay.install()  # before any library keeps the real functions for itself
    try:
        import matplotlib

        from . import confinement, figures, forking, runner

        figures.warm_up()
    except Exception as error:
        pipes.send(unusable=f"{type(error).__name__}: {error}")
        return
    watch.installation()
    watch.file(matplotlib.matplotlib_fname())
    confinement.forbid_writes_outside(overlay.scratch)
    gc.freeze()  # the collector would touch, and so copy, every page in each fork
    pipes.send(matplotlib=[int(part) for part in matplotlib.__version__.split(".")[:2]])

    forks = len(sys.argv) > 1
    if forks:
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        channel = forking.serve(socket.socket(fileno=int(sys.argv[1])), watch, None)
        job = channel.receive()
    else:
        channel, job = pipes, pipes.receive()
        if watch.is_stale():
            return
    runner.Runner(overlay, watch, channel, job, forks=forks).run()
