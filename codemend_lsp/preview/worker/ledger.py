"""What a run was refused, and whether its picture can still be trusted."""

from __future__ import annotations

import collections
import json
import os
import re
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

from . import witness
from .overlay import Overlay
from .program import Frame, Place, Program, stack
from .watch import Watch

HELD = "held"
_REFUSAL = "A preview does not {}, because that could not be undone."
_UNSEEN = "The script changes {}. A preview changes only a copy, which native code does not see."
_ENTRY_AND_STACK = re.compile(rb'(\[".*)\n((?:(?!\[").*\n)*)')
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
_NOT_FOUND = re.compile(r"(?i)no such file|not ?found|no files|not exist|unable to open")
_NO_DATA = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg", ".log")
_NATIVE_LIBRARY = re.compile(r"^(?!.*(lib-dynload|DLLs)).*\.(so|pyd)$")
_OPENS_NO_FILES = re.compile(
    r"(numpy|pandas|matplotlib|scipy|PIL|kiwisolver|contourpy|fontTools|sklearn|statsmodels"
    r"|pyarrow\.(lib|_compute))\b|_"
)
_MOST_NOTES = 50  # of each kind


class Ledger:
    def __init__(
        self, overlay: Overlay, watch: Watch, program: Program, stop: Callable[[Any], NoReturn]
    ) -> None:
        self.notes: list[tuple[str, Place, str]] = []  # the message, where, and its kind
        self.listed: collections.Counter[str] = collections.Counter()  # folders, by Python itself
        self._overlay, self._watch, self._program, self._stop = overlay, watch, program, stop
        self._read = 0
        self._lock = threading.RLock()

    def begin(self) -> None:
        self._read = 0
        self.listed.clear()
        if self._watch.witnessed:
            witness.open_journal()

    def note(self, message: str, kind: str, frames: list[Frame] | None = None) -> None:
        note = (message, self._program.place(stack() if frames is None else frames), kind)
        if note not in self.notes and sum(each[2] == kind for each in self.notes) < _MOST_NOTES:
            self.notes.append(note)

    def refuse(self, action: str) -> NoReturn:
        """With an OSError, so that code which can do without carries on."""
        self.hold(action, stack())
        raise PermissionError(_REFUSAL.format(action))

    def hold(self, action: str, frames: list[Frame]) -> None:
        """What a library tries on this machine while it is imported is not the script's doing."""
        for file in (code.co_filename for code, _ in frames):
            if file.startswith("<frozen importlib") and "server" not in action:
                return
            if not self._watch.is_installed(file) and not file.startswith("<"):
                break
        self.note(_REFUSAL.format(action), HELD, frames or self._program.step_frames())

    def settle(self) -> None:
        """Reads what the witness has seen since the last time."""
        if not self._watch.witnessed:
            return
        with self._lock, self._overlay.lifted():
            size = os.fstat(witness.JOURNAL).st_size
            new = os.pread(witness.JOURNAL, size - self._read, self._read)
            self._read += new.rfind(b"\n") + 1
            for entry, dump in _ENTRY_AND_STACK.findall(new):
                kind, subject, *stamp = json.loads(entry)
                if kind == HELD:
                    frames = _DUMPED_FRAME.findall(dump.decode("unicode_escape"))
                    self.hold(subject, [self._program.frame(*each) for each in frames])
                elif kind == "names" and self.listed[os.path.normpath(subject)]:
                    self.listed[os.path.normpath(subject)] -= 1
                elif not self._watch.is_installed(subject):
                    self._watch.note(kind, subject, *stamp)
                    if changed := self._overlay.shadows.change_at(subject, kind == "names"):
                        self.note(_UNSEEN.format(changed), HELD, self._program.step_frames())
                        self._stop(self.notes[-1])

    def is_complete(self) -> bool:
        """Whether all that the run has read is known, and can be looked at again.

        A real run's data is kept whatever its source, and is labelled so.
        """
        self.settle()
        return not (self._overlay.confined and (self._watch.downloaded or self._is_blind()))

    def doubt_unseen_reads(self) -> None:
        with self._overlay.lifted():
            for path in self._overlay.shadows.entries if self._is_blind() else ():
                if os.path.isfile(path) and not path.lower().endswith(_NO_DATA):
                    self.note(_UNSEEN.format(path), HELD, [])

    def cause_of(self, error: BaseException, frames: list[Frame]) -> str | None:
        """What was held back there, however the libraries in between have reworded it."""
        self.settle()
        if not getattr(error, "filename", None) and _NOT_FOUND.search(repr(error)):
            for path in self._overlay.shadows.entries:
                if re.search(rf"(?<![\w.-]){re.escape(os.path.basename(path))}\b", str(error)):
                    self.note(_UNSEEN.format(path), HELD, frames)
        place = self._program.place(frames)
        for message, where, kind in reversed(self.notes):
            later = isinstance(error, (PermissionError, ConnectionError))  # as asyncio reports it
            same_step = where and place and where[0] == place[0]
            if kind == HELD and (where == place or (later and same_step)):
                return message
        return None

    def _is_blind(self) -> bool:
        return not self._watch.witnessed and any(
            _NATIVE_LIBRARY.search(str(getattr(module, "__dict__", {}).get("__file__")))
            for name, module in list(sys.modules.items())
            if not _OPENS_NO_FILES.match(name)
        )
