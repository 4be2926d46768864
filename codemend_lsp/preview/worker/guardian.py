"""Starts the worker, and ends it when standard input closes.

That happens however the server dies. No user code runs here, so nothing can keep it busy.
"""

import contextlib
import ctypes
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time

from . import witness

_PR_SET_CHILD_SUBREAPER = 36


def main(interpreter: str, control: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with contextlib.ExitStack() as ending:
        scratch = os.path.realpath(tempfile.mkdtemp(prefix="codemend-"))
        ending.callback(shutil.rmtree, scratch, ignore_errors=True)
        line = ""
        if sys.platform == "linux":
            ours, theirs = socket.socketpair()
            line = str(theirs.detach())
            threading.Thread(target=witness.attend, args=(ours, scratch), daemon=True).start()
        descriptors = [int(number) for number in (control, line) if number]
        worker = subprocess.Popen(
            [interpreter, "-B", sys.argv[0], "warm", control, line],
            stdin=subprocess.PIPE,
            cwd=scratch,
            pass_fds=descriptors,
            start_new_session=True,
        )
        ending.callback(_kill, worker)
        for descriptor in [1, *descriptors]:  # the server must notice the worker's death
            os.close(descriptor)
        # Checkpoints outlive the runs that made them, and a container's init may not reap.
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        assert worker.stdin
        for job in sys.stdin.buffer:
            worker.stdin.write(job)
            worker.stdin.flush()


def _kill(worker: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        worker.kill()
        worker.wait()
    else:
        with contextlib.suppress(OSError):
            for _ in range(500):  # until all have gone, so that none writes to the scratch folder
                os.killpg(worker.pid, signal.SIGKILL)
                worker.poll()
                time.sleep(0.002)
