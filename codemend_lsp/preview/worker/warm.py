"""The warm process: it loads matplotlib once, and runs no user code unless there is no fork."""

from __future__ import annotations

import gc
import os
import socket

from .channel import Channel
from .overlay import Overlay
from .watch import Watch, is_stale


def main(control: str, guardian: str) -> None:
    """The arguments are the descriptors of sockets, or empty."""
    witness = socket.socket(fileno=int(guardian)) if guardian else None
    pipes = os.dup(0), os.dup(1)
    channel = Channel(*pipes)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    watch = Watch()
    overlay = Overlay(os.getcwd(), watch)
    overlay.install()  # before any library keeps the real functions for itself
    try:
        import matplotlib

        from . import figures, forking, runner

        figures.warm_up()
    except Exception as error:
        channel.send(unusable=f"{type(error).__name__}: {error}")
        return
    watch.note("file", matplotlib.matplotlib_fname())
    gc.freeze()  # the collector would touch, and so copy, every page in each fork
    channel.send(ready=True)
    if control:
        for pipe in pipes:
            os.close(pipe)
        channel = forking.serve(socket.socket(fileno=int(control)), watch, None)
    job = channel.receive()
    if control or not is_stale(watch.stamps):
        runner.Runner(overlay, watch, channel, job, witness, forks=bool(control)).run()
