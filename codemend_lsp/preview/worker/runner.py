"""Runs one job to its end, and leaves checkpoints on the way for the jobs after it."""

from __future__ import annotations

import atexit
import base64
import builtins
import contextlib
import gc
import io
import os
import re
import socket
import sys
import threading
import time
import traceback
import warnings
from typing import Any, NoReturn

import matplotlib

from . import chance, confinement, console, forking, frames, layers, network, origins, witness
from .channel import Channel, end_process
from .figures import Camera
from .guards import Guards
from .importing import Importer
from .ledger import HELD, Ledger
from .overlay import Overlay
from .program import Place, Program, stack
from .shell import ZMQInteractiveShell
from .watch import Watch

SLOW_SECONDS = 0.2  # work worth a checkpoint of its own
_LONGEST_MESSAGE = 2000
_SAVE = re.compile(r"\s*[\w.]+\.savefig\([^;]*\Z")
_READS_NOTHING = re.compile(r"""\s*([\w.]+\.(show|close)|print)\(([^()]*)\)\s*(#.*)?\s*\Z""")


class Watchdog(threading.Thread):
    """A type of its own, so that it is not taken for one of the script's threads."""


class Runner:
    def __init__(
        self,
        overlay: Overlay,
        watch: Watch,
        channel: Channel,
        job: dict[str, Any],
        guardian: socket.socket | None,
        *,
        forks: bool,
    ) -> None:
        self._overlay, self._watch, self._forks = overlay, watch, forks
        self._channel, self._job, self._guardian = channel, job, guardian
        self._began_for_real = job["for_real"]
        self._tables: list[Any] = []
        self._limits: dict[str, Any] = {}
        self._program = Program(job["file"], job["notebook"])
        self._ledger = Ledger(overlay, watch, self._program, self._distrust)
        self._camera = Camera(job["notebook"], self._stop)

    def run(self) -> None:
        self._accept([])
        failure = None
        try:
            self._prepare()
            self._run_steps()
        except BaseException as error:
            failure = self._explain(error)
        try:
            self._camera.finish()
        except BaseException as error:
            failure = failure or self._explain(error)
        if self._job["unedited"] and not any(note[2] == HELD for note in self._ledger.notes):
            with contextlib.suppress(Exception), warnings.catch_warnings(record=True):
                self._tables = frames.samples(self._program.namespace)
        if not self._overlay.confined:
            _end_as_python_does(self._program.namespace)
        self._report(failure)

    def _accept(self, files: list[layers.OpenFile]) -> None:
        """Takes on the job, in a fresh fork or in a spare process."""
        job = self._job
        self._pid = os.getpid()
        self._channel.send(pid=self._pid)
        self._limits.update(job["limits"])
        self._program.load(job["text"], job["steps"])
        self._camera.dpi, self._camera.most = job["dpi"], self._limits["figures"]
        self._camera.looks, self._camera.for_real = job["look"], job["for_real"]
        if not job["for_real"]:
            self._ledger.begin()
            layers.begin(self._overlay, files)
            if not self._overlay.confined:
                self._confine()
        Watchdog(target=self._enforce_limits, args=[threading.get_ident()], daemon=True).start()

    def _confine(self) -> None:
        """For good: this process and its forks can never have effects again."""
        confinement.forbid_writes_outside(self._overlay.scratch)
        confinement.limit_resources(self._limits["memory_mb"] << 20)
        if self._guardian:
            with self._guardian, self._overlay.lifted():
                self._watch.witnessed = witness.summon(self._guardian)
        chance.fix()
        self._overlay.confined = True

    def _prepare(self) -> None:
        overlay, watch, ledger = self._overlay, self._watch, self._ledger
        console.install(self._limits, self._stop)
        self._camera.install()
        origins.install(self._program.file)
        self._camera.skip_save = self._skip_save
        vars(os)["_exit"] = self._exit
        warnings.showwarning = lambda message, category, *_, **__: ledger.note(
            f"{category.__name__}: {message}", category.__name__
        )
        overlay.script, overlay.shadows.before_change = self._program.file, ledger.settle
        folder = os.path.dirname(self._program.file)
        os.chdir(folder if os.path.isdir(folder) else overlay.shadows.layer or overlay.scratch)
        self._shell = ZMQInteractiveShell(self._program.namespace, overlay, ledger)
        vars(builtins)["__shell__"] = self._shell
        adapters = Guards(overlay, watch, ledger).adapters() | network.adapters(
            overlay, watch, ledger
        )
        Importer(overlay, watch, adapters).install(self._job["notebook"])
        if os.path.isfile("matplotlibrc"):
            matplotlib.rc_file("matplotlibrc")

    def _run_steps(self) -> None:
        program, value = self._program, None
        since = time.monotonic()
        # A checkpoint returns here with another job, so nothing of the job is kept in locals.
        while True:
            slow = time.monotonic() - since > SLOW_SECONDS
            wanted = program.index in self._job["stops"] or slow
            if self._forks and wanted and 0 < program.index <= self._job["shared"]:
                with self._overlay.lifted():
                    self._checkpoint()
                since = time.monotonic()
            if program.index == len(program.steps):
                return
            step = program.steps[program.index]
            self._channel.send(step=program.index, line=step.line)
            if self._job["notebook"]:
                self._offer_ipythons_names()
            if step.ends_cell:
                self._camera.display(value)
                self._camera.end_cell()
                program.namespace.update({} if value is None else {"_": value})
            value = program.run()
            self._ledger.settle()
            program.index += 1

    def _offer_ipythons_names(self) -> None:
        """Also in place of imported ones, which know no shell and show nothing."""
        names = self._program.namespace
        for name, ours in (("get_ipython", lambda: self._shell), ("display", self._camera.display)):
            if name not in names or str(getattr(names[name], "__module__", "")).startswith("IPy"):
                names[name] = ours

    def _checkpoint(self) -> None:
        if not (forking.can_fork() and self._ledger.is_complete()):
            return
        guardian = self._guardian.fileno() if self._guardian else -1
        files = layers.open_files(
            self._overlay, {self._channel.descriptor, guardian, witness.JOURNAL}
        )
        if files is None:
            return
        ours, theirs = socket.socketpair()
        if forking.fork():
            theirs.close()
            layers.cut_ties(files)
            os.close(self._channel.descriptor)
            os.closerange(witness.JOURNAL, witness.JOURNAL + self._watch.witnessed)
            self._channel = forking.serve(ours, self._watch, forking.IDLE_SECONDS)
            self._job = self._channel.receive()
            self._accept(files)
        else:
            with ours, theirs:
                drawn = self._camera.has_drawn
                self._channel.send_with(theirs, checkpoint=self._program.index, drawn=drawn)
            if self._overlay.confined:
                layers.begin(self._overlay, files)

    def _skip_save(self) -> bool:
        """True if the file that is being saved is sure never to be read back."""
        this, *rest = [step.source for step in self._program.steps[self._program.index :]] or [""]
        unread = _SAVE.match(this) and all(map(_READS_NOTHING.match, filter(None, rest)))
        if not (unread and self._overlay.confined):
            return False
        self._forks = False  # a later checkpoint could go on with steps that do read it
        return True

    def _enforce_limits(self, main_thread: int) -> None:
        deadline = time.monotonic() + self._limits["seconds"]
        while time.monotonic() < deadline:
            time.sleep(0.1)
            if confinement.exceeds(self._limits["memory_mb"] << 20):
                self._stop(self._too_large(), "", main_thread)
        self._stop(self._job["too_slow"], "too slow", main_thread)

    def _too_large(self) -> str:
        return f"The script needs more than the limit of {self._limits['memory_mb']} MB of memory."

    def _exit(self, status: int) -> None:
        if os.getpid() != self._pid:  # a process that a real run has started
            end_process(status)
        self._stop(f"The script stopped itself with exit({status!r}).")

    def _stop(self, message: str, kind: str = "", thread: int | None = None) -> NoReturn:
        """Ends the run from the inside, where no `except` of the script's can catch it."""
        frame = sys._current_frames()[thread or threading.get_ident()]
        self._report((message, self._program.place(stack(frame)), kind))

    def _distrust(self, note: tuple[str, Place, str]) -> NoReturn:
        """What has been drawn may show data that the script has replaced."""
        self._camera.forget()
        self._report(note)

    def _explain(self, error: BaseException) -> tuple[str, Place, str] | None:
        trace = [(f.f_code, line) for f, line in traceback.walk_tb(error.__traceback__)][::-1]
        place, kind = self._program.place(trace), type(error).__name__
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)
            self._program.namespace.clear()
            self._report((self._too_large(), place, ""))
        if isinstance(error, SystemExit):
            ordinary = not error.code and not self._job["notebook"]
            message = f"The script stopped itself with exit({error.code!r})."
            return None if ordinary else (message, place, "")
        if cause := self._ledger.cause_of(error, trace):
            return cause, place, HELD
        if isinstance(error, SyntaxError) and error.filename == self._program.file:
            first = self._program.steps[self._program.index].line
            return f"{kind}: {error.msg}", (self._program.index, (error.lineno or 1) - first), kind
        message = "".join(traceback.format_exception_only(type(error), error)).strip()
        if isinstance(error, ModuleNotFoundError):
            message += f" (the Python is {sys.executable})"
        return message, place, kind

    def _report(self, failure: tuple[str, Place, str] | None) -> NoReturn:
        def located(message: str, place: Place, kind: str) -> tuple[str, int | None, str]:
            return message[:_LONGEST_MESSAGE], self._program.line(place), kind

        try:
            complete = self._ledger.is_complete()
            self._ledger.doubt_unseen_reads()
            self._channel.send(
                pictures=[base64.b64encode(png).decode() for png in self._camera.pictures()],
                failure=failure and located(*failure),
                notes=[located(*note) for note in self._ledger.notes],
                saves=self._camera.saves,
                sights=self._camera.sights(
                    lambda at: self._program.line(self._program.place([at]))
                ),
                tables=self._tables,
                stamps=self._watch.stamps if complete else None,
                from_real_run=self._began_for_real and self._overlay.confined,
            )
        finally:
            end_process()


def _end_as_python_does(namespace: dict[str, Any]) -> None:
    """Waits for the script's threads, calls its exit handlers and closes its files."""
    vars(threading)["_shutdown"]()
    atexit._run_exitfuncs()
    for each in gc.get_objects():
        if issubclass(type(each), io.IOBase):
            with contextlib.suppress(Exception):
                each.flush()
    namespace.clear()
    gc.collect()
