"""The server's previewer, and the threads that wait for it so that queries need not."""

from __future__ import annotations

import base64
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from codemend_lsp.preview.comparison import pixels
from codemend_lsp.preview.environment import choose_interpreter, installed_matplotlib
from codemend_lsp.server.connection import Later
from codemend_lsp.server.documents import Json
from codemend_lsp.server.params import Params

if TYPE_CHECKING:
    from codemend_lsp.preview.previewer import Previewer

# A client that steps through a list cancels one preview just before it asks for the next, which
# can take over the data that the first has loaded.
_GRACE_S = 0.5
_LARGEST_PIXEL_GRID = 1000


class Drawing:
    """Loads and starts nothing until the first picture is asked for."""

    def __init__(self, setting: str | None, root: Path | None) -> None:
        self.interpreter = choose_interpreter(setting, root)
        self.version = installed_matplotlib(self.interpreter)
        self._setting, self._root = setting, root
        self._threads = ThreadPoolExecutor(4, "preview")
        self._wanted: set[object] = set()
        self._previewers: list[Previewer] = []

    @cached_property
    def previewer(self) -> Previewer:
        return self._new_previewer(self.interpreter)

    @cached_property
    def gallery_previewer(self) -> Previewer:
        """Thumbnails need no consent, so they never start a Python that the project supplies."""
        return self._new_previewer(self._setting or sys.executable)

    def later(self, work: Callable[[Callable[[], bool]], Any], grace: bool = True) -> Later:
        """`work` is given a way to ask whether anybody still waits for it."""
        ticket = object()
        self._wanted.add(ticket)

        def run() -> Any:
            try:
                return work(lambda: ticket in self._wanted)
            finally:
                self._wanted.discard(ticket)
                self.version = self.previewer.matplotlib_version

        def stop() -> None:
            self._wanted.discard(ticket)
            if grace:
                threading.Timer(_GRACE_S, self._cancel_if_unwanted).start()
            else:
                self.previewer.cancel()  # a preview that is still wanted starts again

        return Later(self._threads, run, stop)

    def close(self) -> None:
        self._wanted.clear()
        for previewer in self._previewers:
            previewer.close()

    def _new_previewer(self, interpreter: str) -> Previewer:
        from codemend_lsp.preview.previewer import Previewer

        self._previewers.append(Previewer(interpreter, self._root))
        return self._previewers[-1]

    def _cancel_if_unwanted(self) -> None:
        if not self._wanted:
            self.previewer.cancel()


def pixel_grid(params: Params) -> tuple[int, int] | None:
    if not (size := params["pixels"]):
        return None
    return size.within("width", 1, _LARGEST_PIXEL_GRID), size.within(
        "height", 1, _LARGEST_PIXEL_GRID
    )


def image(png: bytes, grid: tuple[int, int] | None) -> Json:
    result: Json = {"mimeType": "image/png", "data": base64.b64encode(png).decode()}
    if grid:
        width, height, rows = pixels(png, *grid)
        rgb = bytes.fromhex("".join(map("".join, rows)).replace("#", ""))
        result["pixels"] = {"width": width, "height": height, "rgb": base64.b64encode(rgb).decode()}
    return result
