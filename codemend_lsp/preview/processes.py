"""The worker's processes, seen from the server: starting them, hearing them, ending them."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

Message = dict[str, Any]

_LAUNCHER = Path(__file__).parent / "worker" / "launch.py"
_ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",  # sets keep their order from one picture to the next
    "OMP_NUM_THREADS": "1",  # OpenMP's threads hang after a fork
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
}
_SIGKILL = 9


class Worker:
    """A warm Python under a guardian, which ends it and its forks when our pipe closes."""

    def __init__(self, interpreter: str, notify: Callable[[], None], *, forks: bool) -> None:
        self.control: socket.socket | None
        self.control, theirs = socket.socketpair() if forks else (None, None)
        descriptors = [theirs.fileno()] if theirs else []
        control = str(theirs.fileno()) if theirs else ""
        self._guardian = subprocess.Popen(
            # Isolated, so that no file of the project can stand in for a standard module.
            [sys.executable, "-I", "-S", str(_LAUNCHER), "guardian", interpreter, control],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=tempfile.gettempdir(),
            env=_environment(),
            pass_fds=descriptors,
            start_new_session=True,
        )
        if theirs:
            theirs.close()
        assert self._guardian.stdin
        assert self._guardian.stdout
        self._jobs, self._reports = self._guardian.stdin, self._guardian.stdout
        self.greeting: Message | None = None  # empty if it died before it was ready

        def hear() -> None:
            self.greeting = next(self._messages(), {})
            notify()

        threading.Thread(target=hear, daemon=True).start()

    def run_once(self, job: Message, notify: Callable[[], None]) -> "Run":
        """Where there is no fork, the warm process runs the job itself and is used up."""
        with suppress(OSError):  # a dead worker shows as a run that never started
            self._jobs.write(_encode(job))
            self._jobs.flush()
        return Run(self._messages(), lambda _: self.close(), notify)

    def close(self) -> None:
        if self.control:
            self.control.close()
        with suppress(OSError):
            self._jobs.close()
        self._guardian.wait()
        self._reports.close()

    def _messages(self) -> Iterator[Message]:
        with suppress(ValueError):  # closed by us
            for line in self._reports:
                if line.startswith(b'{"'):  # a wrapper or sitecustomize may print first
                    yield json.loads(line)


class Run:
    """One job under way. A thread collects what it reports, and calls `notify` each time."""

    def __init__(
        self,
        messages: Iterable[Message],
        kill: Callable[[int], None],
        notify: Callable[[], None],
    ) -> None:
        self.pid: int | None = None
        self.line: int | None = None  # of the statement that it has reached
        self.step = 0
        self.checkpoints: deque[Message] = deque()
        self.result: Message | None = None
        self.ended = False
        self._kill = kill
        self._unwanted = False
        threading.Thread(target=self._listen, args=(messages, notify), daemon=True).start()

    def stop(self) -> None:
        self._unwanted = True
        if self.pid is not None:
            self._kill(self.pid)

    def _listen(self, messages: Iterable[Message], notify: Callable[[], None]) -> None:
        for message in messages:
            if "step" in message:
                self.step, self.line = message["step"], message["line"]
            elif "pid" in message:
                self.pid = message["pid"]
                if self._unwanted:
                    self.stop()
            elif "checkpoint" in message:
                self.checkpoints.append(message)
            else:
                self.result = message
                break
            notify()
        self.ended = True
        notify()


def run_in_fork(control: socket.socket, job: Message, notify: Callable[[], None]) -> Run:
    """Has the warm process or checkpoint at the other end of `control` fork for this job."""
    ours, theirs = socket.socketpair()
    with theirs, suppress(OSError):  # a dead checkpoint shows as a run that never started
        socket.send_fds(control, [b"."], [theirs.fileno()])
        control.recv(1)  # its receipt: macOS can lose a socket that is closed while under way

    def kill(pid: int) -> None:
        if not run.ended:
            with suppress(ProcessLookupError):
                os.kill(pid, _SIGKILL)

    run = Run(_exchange(ours, job), kill, notify)
    return run


def _exchange(channel: socket.socket, job: Message) -> Iterator[Message]:
    """Sends the job and yields the reports. Each checkpoint comes with its own control socket."""
    controls: deque[socket.socket] = deque()
    pending = bytearray()
    with channel, suppress(OSError):
        channel.sendall(_encode(job))
        while True:
            data, descriptors, _, _ = socket.recv_fds(channel, 1 << 18, 1)
            if not data:
                return
            controls.extend(socket.socket(fileno=descriptor) for descriptor in descriptors)
            pending += data
            if b"\n" in data:
                *lines, pending = pending.split(b"\n")
                for message in map(json.loads, lines):
                    if "checkpoint" in message:
                        message["control"] = controls.popleft()
                        message["control"].setblocking(True)  # whatever the script's default
                        channel.sendall(_encode({}))  # a receipt
                    yield message


def _environment() -> dict[str, str]:
    environment = os.environ | _ENVIRONMENT
    if folders := environment.get("PYTHONPATH"):  # the worker starts in another folder
        absolute = (str(Path(folder).absolute()) for folder in folders.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(absolute)
    if sys.platform == "darwin" and not any(
        name.lower().endswith("_proxy") for name in environment
    ):
        environment["no_proxy"] = "*"  # asking the system for its proxies can crash a fork
    return environment


def _encode(job: Message) -> bytes:
    return json.dumps(job).encode() + b"\n"
