"""The measurements, each made through the protocol or the command line."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median

from training.benchmark import features
from training.benchmark.client import Editor, NoAnswer, Program
from training.benchmark.features import Feature
from training.benchmark.inputs import CHART, IMPORTS, Input
from training.benchmark.opened import Opened, saved
from training.benchmark.timing import LEAST_TURNS, Times, once, repeated, rounded

PATIENCE_S = 10  # for the peer's turns at one feature
_IDLE_S = 2
_SETTLING_S = 1.5  # the peer checks a file for a second after it changes
_SLOW_LOADING = "import time\ntime.sleep(3)\n"
_THUMBNAILS = 10

Column = dict[str, object]


class Bench:
    def __init__(self, peer: Program, folder: Path) -> None:
        self._codemend = str(Path(sys.executable).with_name("codemend"))
        self._ours = Program([self._codemend, "server"], {"XDG_CACHE_HOME": str(folder / "cache")})
        self._peer = peer
        self._folder = folder

    def requests(self, source: Input) -> Column:
        with self._open(self._ours, source) as opened:
            ours = {name: _after_edits(opened, use) for name, use in features.OURS.items()}
            if source.drawable:
                features.preview(opened)
                ours["preview"] = repeated(partial(features.preview, opened))
        path = saved(source, self._folder)
        ours["`codemend ask`"] = repeated(
            lambda: subprocess.check_output([self._codemend, "ask", path, features.request()])
        )
        peers = self._peer_requests(source)
        column: Column = {**ours}
        for name in features.SHARED_WITH_PEER:
            column[f"peer's {name}"] = peers.get(name, "no answer")
        return column

    def start(self, source: Input) -> Column:
        """Our query and the peer's completion take turns, so that a busy spell slows both."""
        peers = [(self._peer, use) for use in features.PEER_COMPLETIONS.values()]
        turns = [
            [
                self._start(server, source, use)
                for server, use in ((self._ours, features.query), *peers)
            ]
            for _ in range(LEAST_TURNS)
        ]
        column: Column = {}
        for name in turns[0][0]:
            ours, *others = (median(run[name] for run in runs) for runs in zip(*turns, strict=True))
            column[name] = ours
            for place, theirs in zip(features.PEER_COMPLETIONS, others, strict=True):
                ratio = f"{rounded(theirs)} (× {ours / theirs:.2f})"
                column[f"{name}: peer completing {place} (our share)"] = ratio
        return column

    def idle(self, source: Input) -> dict[str, Column]:
        columns: dict[str, Column] = {}
        for name, server, uses in (
            ("CodeMend", self._ours, [features.query]),
            ("CodeMend after a preview", self._ours, [features.query, features.preview]),
            ("peer", self._peer, [features.completion]),
        ):
            with self._open(server, source) as opened:
                for use in uses:
                    once(partial(use, opened))
                time.sleep(_SETTLING_S)
                before = opened.editor.processor_seconds()
                time.sleep(_IDLE_S)
                share = (opened.editor.processor_seconds() - before) / _IDLE_S
                columns[name] = {
                    "processor": f"{share:.1%}",
                    "memory, MB": opened.editor.megabytes(),
                }
        return columns

    def previews(self) -> dict[str, Column]:
        return {
            "a simple plot": self._preview(IMPORTS + CHART),
            "after 3 s of loading": self._preview(IMPORTS + _SLOW_LOADING + CHART),
        }

    def thumbnails(self) -> Column:
        with Editor(self._ours, self._folder) as editor:
            examples = editor.request("codemend/gallery", {"limit": _THUMBNAILS + 1})["examples"]
            first, *others = (
                partial(editor.request, "codemend/gallery/thumbnail", {"id": example["id"]})
                for example in examples
            )
            return {
                "the first": once(first),
                "drawn": Times([once(thumbnail) for thumbnail in others]),
                "cached": Times([once(thumbnail) for thumbnail in others]),
            }

    def _peer_requests(self, source: Input) -> dict[str, Times]:
        times = {}
        with self._open(self._peer, source) as opened:
            for name, use in features.SHARED_WITH_PEER.items():
                with suppress(NoAnswer, BrokenPipeError), opened.editor.patience(PATIENCE_S):
                    times[name] = _after_edits(opened, use)
        return times

    def _start(self, server: Program, source: Input, feature: Feature) -> dict[str, float]:
        started = time.perf_counter()
        with self._open(server, source) as opened:
            once(partial(feature, opened))
            first = (time.perf_counter() - started) * 1000
            return {
                "first answer, ms": first,
                "answer after an edit, ms": _after_edits(opened, feature).median,
                "memory, MB": opened.editor.megabytes(),
            }

    def _preview(self, text: str) -> Column:
        with self._open(self._ours, Input("", [text])) as opened:
            first = once(partial(features.preview, opened))
            later = repeated(partial(features.preview, opened))
            next_row = _next_rows(opened, pause=4 * later.median / 1000)
        command = [sys.executable, "-c", text.replace("plt.show()", "plt.savefig('sales.png')")]
        environment = os.environ | {"MPLBACKEND": "agg"}
        fresh = repeated(
            lambda: subprocess.run(command, cwd=self._folder, env=environment, check=True)
        )
        return {
            "first preview": first,
            "later previews": later,
            "fresh interpreter": fresh,
            "times faster": fresh.median / later.median,
            "next row, drawn ahead": next_row,
            "times faster, next row": fresh.median / next_row.median,
        }

    @contextmanager
    def _open(self, server: Program, source: Input) -> Iterator[Opened]:
        with Editor(server, self._folder) as editor:
            yield Opened(editor, source, saved(source, self._folder))


def _after_edits(opened: Opened, feature: Feature) -> Times:
    """From a keystroke to the answer. The first use loads what it needs, and is not timed."""

    def after_edit() -> object:
        opened.type()
        return feature(opened)

    feature(opened)
    return repeated(after_edit)


def _next_rows(opened: Opened, pause: float) -> Times:
    """Steps down a list as an editor does, and stays `pause` seconds on each row."""
    rows = [features.new_edit(opened) for _ in range(12)]
    times = []
    for row, following in pairwise(rows):
        step = partial(features.preview_with, opened, edit=row, ahead=[following], compare=True)
        times.append(once(step))
        time.sleep(pause)
    return Times(times[1:])  # nothing was ahead of the first
