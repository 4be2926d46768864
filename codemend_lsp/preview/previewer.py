"""Draws the user's script in another process: one job at a time, from the nearest checkpoint."""

import base64
import os
import shutil
import socket
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from codemend_lsp.catalog.environment import environment_of
from codemend_lsp.errors import Refusal
from codemend_lsp.preview.planning import Plan, plan
from codemend_lsp.preview.processes import Message, Run, Worker, run_in_fork
from codemend_lsp.preview.results import Failure, Limits, Picture, Rendering
from codemend_lsp.preview.sight import read_sight

Lens = tuple[int | None, bool]  # the resolution, and whether what is drawn is measured

MAX_CHECKPOINTS = 6
_START_SECONDS = 120  # matplotlib's first start lists the machine's fonts
_GRACE_SECONDS = 1  # for the worker to report the time limit itself, with the exact line
_CHOOSE_ANOTHER = "or name another Python in CodeMend's interpreter setting."


@dataclass(eq=False)
class _Request:
    supersede: bool
    cancelled: bool = False


@dataclass(frozen=True)
class _Job:
    run: Run
    plan: Plan
    lens: Lens
    deadline: float


@dataclass(frozen=True)
class _Checkpoint:
    key: str
    control: socket.socket
    drawn: bool  # it holds pictures, so it serves only their lens
    lens: Lens


class _Cancelled(Exception):
    pass


class Previewer:
    """Thread-safe. Starts nothing until the first `render`."""

    def __init__(
        self,
        interpreter: str | None = None,
        root: Path | None = None,
        *,
        limits: Limits | None = None,
        forks: bool = hasattr(os, "fork"),
    ) -> None:
        self.interpreter = environment_of(root, interpreter, root).python
        self._root = root
        self._limits = limits or Limits()
        self._too_slow = f"The script ran past the time limit of {self._limits.seconds:g} seconds."
        self._forks = forks
        self._changed = threading.Condition()
        self._queue: list[_Request] = []  # only its head may touch what follows
        self._worker: Worker | None = None
        self._job: _Job | None = None
        self._checkpoints: list[_Checkpoint] = []  # least recently used first

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def render(
        self,
        text: str,
        path: Path | None,
        *,
        original: str | None = None,
        cells: Sequence[int] = (),
        dpi: int | None = None,
        look: bool = False,
        supersede: bool = True,
    ) -> Rendering:
        """Runs `text` as if it were the file at `path`, and blocks until it is drawn.

        `original` is the buffer before the edit: what the two start with runs only once.
        `cells` are the offsets in `text` at which a notebook's cells start.
        With `look`, each picture comes with a `Sight`.
        A render with `supersede` cancels the older ones that had it.
        """
        request = _Request(supersede)
        with self._changed:
            for older in self._queue:
                if supersede and older.supersede:
                    older.cancelled = True
            self._queue.append(request)
            self._changed.notify_all()
        try:
            self._wait(request, lambda: self._queue[0] is request)
            return self._draw(request, text, path, original, cells, (dpi, look))
        except _Cancelled:
            return Rendering(cancelled=True)
        except Refusal as refusal:
            return Rendering(failure=Failure(str(refusal)))
        finally:
            with self._changed:
                self._queue.remove(request)
                if not self._queue:  # else the next in line decides if the run is of use to it
                    self._end_job()
                self._changed.notify_all()

    def cancel(self) -> None:
        """Ends every render that is running or waiting."""
        with self._changed:
            for request in self._queue:
                request.cancelled = True
            self._changed.notify_all()

    def close(self) -> None:
        """Ends all processes. A later `render` starts afresh."""
        with self._changed:
            while self._queue:
                self.cancel()
                self._changed.wait()
            self._end_worker()

    def _draw(
        self,
        request: _Request,
        text: str,
        path: Path | None,
        original: str | None,
        cells: Sequence[int],
        lens: Lens,
    ) -> Rendering:
        folder = (path.parent if path else self._root or Path()).absolute()
        file = str(folder / (path.name if path else "untitled.py"))
        steps = plan(text, original, cells, f"{file} {bool(cells)}")
        self._take_over(request, steps)
        message = {
            "file": file,
            "text": text,
            "steps": [(step.source, step.line, step.ends_cell) for step in steps.steps],
            "shared": steps.shared,
            "stops": steps.stops,
            "notebook": bool(cells),
            "dpi": lens[0],
            "look": lens[1],
            "limits": asdict(self._limits),
            "too_slow": self._too_slow,
        }
        for _ in range(MAX_CHECKPOINTS + 2):
            if rendering := self._attempt(request, steps, message, lens):
                return rendering
        raise Refusal(f"The preview process of {self.interpreter} keeps stopping.")

    def _attempt(
        self, request: _Request, steps: Plan, message: Message, lens: Lens
    ) -> Rendering | None:
        """A source that has gone stale exits instead of starting the run, and is forgotten."""
        worker = self._ready_worker(request)
        checkpoint = self._nearest_checkpoint(steps, lens)
        if control := checkpoint.control if checkpoint else worker.control:
            run = run_in_fork(control, message, self._notify)
        else:
            run = worker.run_once(message, self._notify)
            self._worker = self._start_worker()
        deadline = time.monotonic() + self._limits.seconds + _GRACE_SECONDS
        self._job = _Job(run, steps, lens, deadline)
        in_time = self._wait(request, lambda: run.ended, deadline)
        self._end_job()
        if run.pid is None and checkpoint:
            self._forget(checkpoint)
        elif run.pid is None:
            worker.close()
            self._end_worker()
        return None if in_time and run.pid is None else self._outcome(run, in_time)

    def _take_over(self, request: _Request, steps: Plan) -> None:
        """Lets a superseded run finish the loading that this one would only start again."""
        if job := self._job:
            common = len(set(job.plan.keys[: job.plan.shared + 1]) & set(steps.keys)) - 1
            self._wait(request, lambda: job.run.ended or job.run.step >= common, job.deadline)
            self._end_job()

    def _outcome(self, run: Run, in_time: bool) -> Rendering:
        if result := run.result:
            pictures = tuple(
                Picture(base64.b64decode(png), sight and read_sight(sight))
                for png, sight in zip(result["pictures"], result["sights"], strict=True)
            )
            failure = Failure(*result["failure"]) if result["failure"] else None
            return Rendering(pictures, failure, saves=tuple(result["saves"]))
        message = "Python crashed while it ran the script." if in_time else self._too_slow
        return Rendering(failure=Failure(message, run.line))

    def _nearest_checkpoint(self, steps: Plan, lens: Lens) -> _Checkpoint | None:
        depths = {key: depth for depth, key in enumerate(steps.keys)}

        def depth(checkpoint: _Checkpoint) -> int:
            fits = checkpoint.lens == lens or not checkpoint.drawn
            return depths.get(checkpoint.key, 0) if fits else 0

        self._checkpoints.sort(key=depth)  # stable: those of no use here keep their age
        return next((c for c in self._checkpoints[-1:] if depth(c)), None)

    def _end_job(self) -> None:
        job, self._job = self._job, None
        if job is None:
            return
        job.run.stop()
        while job.run.checkpoints:
            made = job.run.checkpoints.popleft()
            key = job.plan.keys[made["checkpoint"]]
            self._checkpoints.append(_Checkpoint(key, made["control"], made["drawn"], job.lens))
        for checkpoint in self._checkpoints[:-MAX_CHECKPOINTS]:
            self._forget(checkpoint)

    def _forget(self, checkpoint: _Checkpoint) -> None:
        self._checkpoints.remove(checkpoint)
        checkpoint.control.close()  # which makes it exit

    def _start_worker(self) -> Worker:
        if not shutil.which(self.interpreter):
            raise Refusal(f"There is no Python at {self.interpreter}. Create it, {_CHOOSE_ANOTHER}")
        worker = Worker(self.interpreter, forks=self._forks)
        worker.hear_greeting(self._notify)
        return worker

    def _ready_worker(self, request: _Request) -> Worker:
        worker = self._worker = self._worker or self._start_worker()
        self._wait(request, lambda: worker.greeting is not None, time.monotonic() + _START_SECONDS)
        greeting = worker.greeting or {}
        if "matplotlib" in greeting:
            return worker
        self._end_worker()
        if "unusable" in greeting:
            raise Refusal(
                f"Previews need matplotlib in {self.interpreter} ({greeting['unusable']}). "
                f"Run `{self.interpreter} -m pip install matplotlib`, {_CHOOSE_ANOTHER}"
            )
        raise Refusal(
            f"{self.interpreter} did not start as Python 3.9 or later. Repair it, {_CHOOSE_ANOTHER}"
        )

    def _end_worker(self) -> None:
        self._end_job()
        for checkpoint in self._checkpoints[:]:
            self._forget(checkpoint)
        if self._worker:
            self._worker.close()
            self._worker = None

    def _wait(
        self, request: _Request, done: Callable[[], bool], deadline: float | None = None
    ) -> bool:
        timeout = None if deadline is None else deadline - time.monotonic()
        with self._changed:
            in_time = self._changed.wait_for(lambda: request.cancelled or done(), timeout)
        if request.cancelled:
            raise _Cancelled
        return in_time

    def _notify(self) -> None:
        with self._changed:
            self._changed.notify_all()
