"""Draws the user's script in another process: one job at a time, from the nearest checkpoint."""

import base64
import os
import shutil
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from codemend_lsp.catalog.environment import environment_of
from codemend_lsp.documents.joined import Joined
from codemend_lsp.errors import Refusal
from codemend_lsp.preview.planning import Plan, plan
from codemend_lsp.preview.processes import Message, Run, Worker, run_in_fork
from codemend_lsp.preview.results import (
    HELD,
    REAL_LIMITS,
    SKIPPED,
    TOO_SLOW,
    UNKNOWN,
    Failure,
    Limits,
    Picture,
    Rendering,
)
from codemend_lsp.preview.sight import read_sight
from codemend_lsp.preview.worker.watch import is_stale

MAX_CHECKPOINTS = 6
_REMEMBERED, _REMEMBERED_SECONDS = 12, 60  # not for long, since a script may read the clock
_START_SECONDS = 120  # matplotlib's first start lists the machine's fonts
_GRACE_SECONDS = 1  # for the worker to report the time limit itself, with the exact line
_CHOOSE_ANOTHER = "or name another Python in CodeMend's interpreter setting."


class _Subject(NamedTuple):
    """All that decides the pictures, apart from the files that the script reads."""

    text: str
    path: Path | None
    cells: tuple[int, ...]
    lens: tuple[int | None, bool]  # the resolution, and whether what is drawn is measured


@dataclass(eq=False)
class _Request:
    subject: _Subject
    supersede: bool
    ahead: bool
    for_real: bool
    limits: Limits
    cancelled: bool = False

    @property
    def too_slow(self) -> str:
        return f"The script ran past the time limit of {self.limits.seconds:g} seconds."


class _Job(NamedTuple):
    request: _Request
    plan: Plan
    run: Run
    deadline: float


class _Checkpoint(NamedTuple):
    key: str
    control: socket.socket
    lens: tuple[int | None, bool] | None  # if it holds pictures, it serves only their lens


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
        self._root, self._limits, self._forks = root, limits or Limits(), forks
        self._changed = threading.Condition()
        self._queue: list[_Request] = []  # only its head may touch what follows
        self._worker: Worker | None = None
        self._job: _Job | None = None
        self._checkpoints: list[_Checkpoint] = []  # least recently used first
        self._drawn: deque[tuple[_Subject, float, Message, Rendering]] = deque(maxlen=_REMEMBERED)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def render(
        self,
        text: str,
        path: Path | None,
        *,
        original: Joined | str | None = None,
        cells: Sequence[int] = (),
        dpi: int | None = None,
        look: bool = False,
        supersede: bool = True,
        ahead: bool = False,
        for_real: bool = False,
    ) -> Rendering:
        """Runs `text` as if it were the file at `path`, and blocks until it is drawn.

        `original` is the buffer before the edit: what the two start with runs only once.
        `cells` are the offsets in `text` at which a notebook's cells start.
        With `look`, each picture comes with a `Sight`.
        A render with `supersede` cancels the older ones that had it.
        One that is `ahead` of its need gives way to any other, and is remembered for then.
        One `for_real` has all the script's effects, and is never superseded.
        """
        subject = _Subject(text, path, tuple(cells), (dpi, look))
        limits = REAL_LIMITS if for_real else self._limits
        request = _Request(subject, supersede and not (ahead or for_real), ahead, for_real, limits)
        original = Joined([original]) if isinstance(original, str) else original
        recalled = self._recall(request)
        with self._changed:
            for older in self._queue:
                in_the_way = older.ahead and not recalled and older.subject != subject
                older.cancelled |= in_the_way or (request.supersede and older.supersede)
            self._changed.notify_all()
            if recalled:
                return recalled
            self._queue.append(request)
        try:
            self._wait(request, lambda: self._queue[0] is request)
            if for_real:  # it starts afresh, and so does what follows it
                self._forget_all()
            return self._recall(request) or self._draw(request, original)
        except _Cancelled:
            return Rendering(cancelled=True)
        except Refusal as refusal:
            return Rendering(failure=Failure(str(refusal)))
        finally:
            with self._changed:
                # Otherwise the next in line decides if the run is of use to it.
                if self._queue == [request] or (for_real and self._queue[0] is request):
                    self._end_job()
                self._queue.remove(request)
                self._changed.notify_all()

    def cancel(self, real_runs: bool = False, path: Path | None = None) -> None:
        """Ends the previews that are running or waiting, or else the real runs."""
        with self._changed:
            for request in self._queue:
                if request.for_real == real_runs and path in (None, request.subject.path):
                    request.cancelled = True
            self._changed.notify_all()

    def close(self) -> None:
        """Ends all processes. A later `render` starts afresh."""
        with self._changed:
            while self._queue:
                self.cancel()
                self.cancel(real_runs=True)
                self._changed.wait()
            self._end_worker()

    def _recall(self, request: _Request) -> Rendering | None:
        for subject, until, result, rendering in [] if request.for_real else [*self._drawn][::-1]:
            if subject == request.subject and time.monotonic() < until:
                return None if is_stale(result["stamps"]) else rendering
        return None

    def _draw(self, request: _Request, original: Joined | None) -> Rendering:
        text, path, cells, (dpi, look) = request.subject
        folder = (path.parent if path else self._root or Path()).absolute()
        file = str(folder / (path.name if path else "untitled.py"))
        steps = plan(text, cells, original, f"{file} {bool(cells)}")
        if stuck := self._take_over(request, steps):
            return stuck
        message = {
            "file": file,
            "text": text,
            "steps": [(step.source, step.line, step.ends_cell) for step in steps.steps],
            "shared": steps.shared,
            # A preview cannot repeat a real run's loading, wherever in the script that is.
            "stops": steps.stops + steps.plots[2 - MAX_CHECKPOINTS :] * request.for_real,
            "notebook": bool(cells),
            "dpi": dpi,
            "look": look,
            "unedited": original is None,
            "for_real": request.for_real,
            "limits": asdict(request.limits),
            "too_slow": request.too_slow,
        }
        for _ in range(MAX_CHECKPOINTS + 2):
            if rendering := self._attempt(request, steps, message):
                return rendering
        raise Refusal(f"The preview process of {self.interpreter} keeps stopping.")

    def _attempt(self, request: _Request, steps: Plan, message: Message) -> Rendering | None:
        """A source that has gone stale exits instead of starting the run, and is forgotten."""
        worker = self._ready_worker(request)
        checkpoint = self._nearest_checkpoint(request, steps)
        if control := checkpoint.control if checkpoint else worker.control:
            run = run_in_fork(control, message, self._notify)
        else:
            run = worker.run_once(message, self._notify)
            self._worker = self._start_worker()
        deadline = time.monotonic() + request.limits.seconds + _GRACE_SECONDS
        self._job = _Job(request, steps, run, deadline)
        in_time = self._wait(request, lambda: run.ended, deadline)
        self._end_job()
        if run.pid is None and checkpoint:
            self._forget(checkpoint)
        elif run.pid is None:
            worker.close()
            self._end_worker()
        if in_time and run.pid is None:
            return None
        rendering = _rendering(run, Failure(request.too_slow, run.line, TOO_SLOW), in_time)
        if rendering.failure and run.step < steps.shared:
            return replace(rendering, failure=replace(rendering.failure, before=True))
        if run.result and rendering.lasting and not request.for_real:
            until = time.monotonic() + _REMEMBERED_SECONDS
            self._drawn.append((request.subject, until, run.result, rendering))
        return rendering

    def _take_over(self, request: _Request, steps: Plan) -> Rendering | None:
        """Lets a superseded run finish the loading that this one would only start again."""
        if not (job := self._job):
            return None
        common = len(set(job.plan.keys[: job.plan.shared + 1]) & set(steps.keys)) - 1
        in_time = self._wait(request, lambda: job.run.ended or job.run.step >= common, job.deadline)
        self._end_job()
        failure = (job.run.result or {}).get("failure")
        if job.run.step < common and (not in_time or (failure and failure[2] == TOO_SLOW)):
            line, before = steps.steps[job.run.step].line, job.run.step < steps.shared
            return Rendering(failure=Failure(request.too_slow, line, TOO_SLOW, before))
        return None

    def _nearest_checkpoint(self, request: _Request, steps: Plan) -> _Checkpoint | None:
        depths = {key: depth for depth, key in enumerate(steps.keys)}

        def depth(checkpoint: _Checkpoint) -> int:
            fits = checkpoint.lens in (None, request.subject.lens)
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
            lens = job.request.subject.lens if made["drawn"] else None
            self._checkpoints.append(_Checkpoint(key, made["control"], lens))
        for checkpoint in self._checkpoints[:-MAX_CHECKPOINTS]:
            self._forget(checkpoint)

    def _forget(self, checkpoint: _Checkpoint) -> None:
        self._checkpoints.remove(checkpoint)
        checkpoint.control.close()  # which makes it exit

    def _forget_all(self) -> None:
        self._end_job()
        self._drawn.clear()
        for checkpoint in self._checkpoints[:]:
            self._forget(checkpoint)

    def _start_worker(self) -> Worker:
        if not shutil.which(self.interpreter):
            raise Refusal(f"There is no Python at {self.interpreter}. Create it, {_CHOOSE_ANOTHER}")
        return Worker(self.interpreter, self._notify, forks=self._forks)

    def _ready_worker(self, request: _Request) -> Worker:
        worker = self._worker = self._worker or self._start_worker()
        self._wait(request, lambda: worker.greeting is not None, time.monotonic() + _START_SECONDS)
        greeting = worker.greeting or {}
        if "ready" in greeting:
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
        self._forget_all()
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


def _rendering(run: Run, too_slow: Failure, in_time: bool) -> Rendering:
    if not (result := run.result):
        crash = Failure("Python crashed while it ran the script.", run.line)
        return Rendering(failure=crash if in_time else too_slow)
    notes = [Failure(*note) for note in result["notes"]]
    held_back = tuple(note for note in notes if note.kind in (HELD, SKIPPED, UNKNOWN))
    return Rendering(
        tuple(
            Picture(base64.b64decode(png), sight and read_sight(sight))
            for png, sight in zip(result.pop("pictures"), result["sights"], strict=True)
        ),
        result["failure"] and Failure(*result["failure"]),
        saves=tuple(result["saves"]),
        held_back=held_back,
        warnings=tuple(note for note in notes if note not in held_back),
        tables=tuple(result["tables"]),
        from_real_run=result["from_real_run"],
        lasting=not result["failure"] and result["stamps"] is not None,
    )
