"""Runs one job to its end, and leaves checkpoints on the way for the jobs after it."""

from __future__ import annotations

import base64
import builtins
import contextlib
import os
import re
import socket
import sys
import threading
import time
import traceback
from typing import Any

import matplotlib

from . import chance, confinement, console, forking, layers, origins
from .channel import Channel, end_process
from .figures import Camera
from .guards import Guards, refusal_behind
from .importing import Importer
from .overlay import Overlay
from .program import Program
from .watch import Watch

SLOW_SECONDS = 0.2  # work worth a checkpoint of its own
_LONGEST_MESSAGE = 2000
_SAVE = re.compile(r"\s*[\w.]+\.savefig\([^;]*\Z")
_READS_NOTHING = re.compile(r"""\s*([\w.]+\.(show|close)|print)\(([^()]*)\)\s*(#.*)?\s*\Z""")
_EXIT_AFTER_CALL = re.compile(r"\s*(sys\.exit|exit|raise SystemExit)\(\w+\(.*\)\)")


class Watchdog(threading.Thread):
    """A type of its own, so that it is not taken for one of the script's threads."""


class Runner:
    def __init__(
        self, overlay: Overlay, watch: Watch, channel: Channel, job: dict[str, Any], *, forks: bool
    ) -> None:
        self._overlay, self._watch, self._forks = overlay, watch, forks
        self._channel, self._job = channel, job
        self._limits = job["limits"]
        self._too_large = (
            f"The script needs more than the limit of {self._limits['memory_mb']} MB of memory."
        )
        self._program = Program(job["file"])
        self._camera = Camera(job["notebook"], self._limits["figures"], self._stop)
        self._index = 0

    def run(self) -> None:
        self._accept([])
        try:
            self._prepare()
            self._run_steps()
            self._camera.finish()
        except BaseException as error:
            self._fail(error)
        self._report(None)

    def _accept(self, files: list[layers.OpenFile]) -> None:
        """Takes on the job, in a fresh fork or in a spare process."""
        self._channel.send(pid=os.getpid())
        self._program.load(self._job["text"], self._job["steps"])
        self._camera.dpi = self._job["dpi"]
        self._camera.looks = self._job["look"]
        layers.begin(self._overlay, files)
        Watchdog(target=self._enforce_limits, args=[threading.get_ident()], daemon=True).start()

    def _prepare(self) -> None:
        confinement.limit_resources(self._limits["memory_mb"] << 20)
        console.install(self._limits["output_mb"], self._stop)
        chance.fix()
        self._camera.install()
        origins.install(self._program.file)
        self._camera.skip_save = self._skip_save
        vars(os)["_exit"] = lambda status: self._stop(_exit_message(status))
        if self._job["notebook"]:
            vars(builtins)["display"] = self._camera.display
        folder = os.path.dirname(self._program.file)
        os.chdir(folder if os.path.isdir(folder) else self._overlay.shadows.layer)
        self._overlay.script = self._program.file
        guards = Guards(self._overlay, self._watch)
        guards.install()
        Importer(self._overlay, self._watch, guards.adapters()).install()
        if os.path.isfile("matplotlibrc"):
            matplotlib.rc_file("matplotlibrc")

    def _run_steps(self) -> None:
        value = None
        since = time.monotonic()
        # A checkpoint returns here with another job, so nothing of the job is kept in locals.
        while True:
            slow = time.monotonic() - since > SLOW_SECONDS
            wanted = self._index in self._job["stops"] or slow
            if self._forks and wanted and 0 < self._index <= self._job["shared"]:
                self._checkpoint()
                since = time.monotonic()
            if self._index == len(self._program.steps):
                return
            step = self._program.steps[self._index]
            self._channel.send(step=self._index, line=step.line)
            if step.ends_cell:
                self._camera.display(value)
                self._camera.end_cell()
            value = self._program.run(self._index)
            self._index += 1

    def _checkpoint(self) -> None:
        files = layers.open_files(self._overlay)
        if files is None or not forking.can_fork():
            return
        with self._overlay.lifted():
            self._watch.unseen_reads(self._program.file, self._program.possible_paths())
        ours, theirs = socket.socketpair()
        if forking.fork():
            theirs.close()
            self._channel.drop()
            with self._overlay.lifted():
                self._channel = forking.serve(ours, self._watch, forking.IDLE_SECONDS)
            try:
                self._job = self._channel.receive()
            except (OSError, ValueError):  # the server has gone
                end_process()
            self._accept(files)
        else:
            with ours, theirs:
                drawn = self._camera.has_drawn
                self._channel.send_with(theirs, checkpoint=self._index, drawn=drawn)
            layers.begin(self._overlay, files)

    def _skip_save(self) -> bool:
        """True if the file that is being saved is sure never to be read back."""
        this, *rest = (step.source for step in self._program.steps[self._index :])
        if not (_SAVE.match(this) and all(map(_READS_NOTHING.match, filter(None, rest)))):
            return False
        self._forks = False  # a later checkpoint could go on with steps that do read it
        return True

    def _enforce_limits(self, main_thread: int) -> None:
        deadline = time.monotonic() + self._limits["seconds"]
        while time.monotonic() < deadline:
            time.sleep(0.1)
            if confinement.exceeds(self._limits["memory_mb"] << 20):
                self._stop(self._too_large, main_thread)
        self._stop(self._job["too_slow"], main_thread)

    def _stop(self, message: str, thread: int | None = None) -> None:
        """Ends the run from the inside, where no `except` of the script's can catch it."""
        frame = sys._current_frames()[thread or threading.get_ident()]
        self._report((message, self._program.line_in(traceback.walk_stack(frame))))

    def _fail(self, error: BaseException) -> None:
        line = self._program.line_in(reversed(list(traceback.walk_tb(error.__traceback__))))
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)
            self._program.namespace.clear()
            self._report((self._too_large, line))
        if isinstance(error, SyntaxError) and error.filename == self._program.file:
            failure = (f"{type(error).__name__}: {error.msg}", error.lineno)
        elif isinstance(error, SystemExit):
            failure = (_exit_message(error.code), line)
        elif isinstance(error, ModuleNotFoundError):
            failure = (f"ModuleNotFoundError: {error} (the Python is {sys.executable})", line)
        elif refusal := refusal_behind(error):
            failure = (f"{refusal} Line {line} tries to." if line else refusal, line)
        else:
            failure = ("".join(traceback.format_exception_only(type(error), error)).strip(), line)
        if self._is_ordinary_exit(error):
            try:
                self._camera.finish()
            except Exception as later:
                self._fail(later)
            self._report(None)
        with contextlib.suppress(Exception):
            self._camera.finish()
        self._report(failure)

    def _is_ordinary_exit(self, error: BaseException) -> bool:
        """`sys.exit(main())`, with success."""
        return (
            isinstance(error, SystemExit)
            and not error.code
            and any(
                _EXIT_AFTER_CALL.match(s.source) for s in self._program.steps[self._index :][:1]
            )
        )

    def _report(self, failure: tuple[str, int | None] | None) -> None:
        try:
            self._channel.send(
                pictures=[base64.b64encode(png).decode() for png in self._camera.pictures()],
                failure=failure and (failure[0][:_LONGEST_MESSAGE], failure[1]),
                saves=self._camera.saves,
                sights=self._camera.sights(lambda at: self._program.line_in([(at, at.line)])),
            )
        finally:
            end_process()


def _exit_message(status: object) -> str:
    return f"The script stopped itself with exit({'' if status is None else repr(status)})."
