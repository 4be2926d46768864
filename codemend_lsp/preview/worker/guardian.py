"""Starts the worker named in its arguments, and ends it when standard input closes.

That happens however the server dies. No user code runs here, so nothing can keep it busy.
"""

import contextlib
import ctypes
import os
import shutil
import signal
import subprocess
import sys
import tempfile

_PR_SET_CHILD_SUBREAPER = 36


def guard(command: list[str]) -> None:
    scratch = os.path.realpath(tempfile.mkdtemp(prefix="codemend-"))
    descriptors = [int(argument) for argument in command if argument.isdigit()]
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        worker = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            cwd=scratch,
            pass_fds=descriptors,
            start_new_session=True,
        )
        try:
            for descriptor in [1, *descriptors]:  # the server must notice the worker's death
                os.close(descriptor)
            _adopt_orphans()
            assert worker.stdin
            for job in sys.stdin.buffer:
                worker.stdin.write(job)
                worker.stdin.flush()
        finally:
            _kill(worker)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _adopt_orphans() -> None:
    """Checkpoints outlive the runs that made them, and a container's init may not reap."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)


def _kill(worker: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        worker.kill()
        worker.wait()
    else:
        with contextlib.suppress(OSError):
            os.killpg(worker.pid, signal.SIGKILL)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()


if __name__ == "__main__":
    guard(sys.argv[1:])
