"""The server's previewer, and the threads that wait for it so that queries need not."""

import base64
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from codemend_lsp.preview.comparison import pixels
from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.server.connection import Later
from codemend_lsp.server.documents import Json
from codemend_lsp.server.params import Params

# A client that steps through a list cancels one preview just before it asks for the next, which
# can take over the data that the first has loaded.
_GRACE_S = 0.5
_LARGEST_PIXEL_GRID = 1000


class Drawing:
    def __init__(self, interpreter: str | None, root: Path | None) -> None:
        self.previewer = Previewer(interpreter, root)
        # Thumbnails need no consent, so they never start a Python that the project supplies.
        self.gallery_previewer = Previewer(interpreter or sys.executable, root)
        self.version = self.previewer.matplotlib_version
        self._threads = ThreadPoolExecutor(4, "preview")
        self._wanted: set[object] = set()

    def later(self, work: Callable[[Callable[[], bool]], Any]) -> Later:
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
            threading.Timer(_GRACE_S, self._cancel_if_unwanted).start()

        return Later(self._threads, run, stop)

    def close(self) -> None:
        self._wanted.clear()
        self.previewer.close()
        self.gallery_previewer.close()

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
