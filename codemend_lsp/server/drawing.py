"""The server's previewer, and the threads that wait for it so that queries need not."""

from __future__ import annotations

import base64
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from codemend_lsp.catalog.environment import Environment, environment_of
from codemend_lsp.preview.comparison import pixels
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
        self.latest = environment_of(root, setting, root)  # for requests that name no document
        self._setting, self._root = setting, root
        self._threads = ThreadPoolExecutor(4, "preview")
        self._wanted: set[object] = set()
        self._previewers: dict[tuple[str, bool], Previewer] = {}

    def environment(self, script: Path | None) -> Environment:
        self.latest = environment_of(script and script.parent, self._setting, self._root)
        return self.latest

    def previewer(self, script: Path | None) -> Previewer:
        """Asking for it is the user's consent."""
        environment = self.environment(script)
        environment.consent()
        return self._previewer(environment.python, for_gallery=False)

    @property
    def gallery_previewer(self) -> Previewer:
        return self._previewer(self.latest.for_looking.python, for_gallery=True)

    def later(self, work: Callable[[Callable[[], bool]], Any], grace: bool = True) -> Later:
        """`work` is given a way to ask whether anybody still waits for it."""
        ticket = object()
        self._wanted.add(ticket)

        def run() -> Any:
            try:
                return work(lambda: ticket in self._wanted)
            finally:
                self._wanted.discard(ticket)

        def stop() -> None:
            self._wanted.discard(ticket)
            if grace:
                threading.Timer(_GRACE_S, self._cancel_if_unwanted).start()
            else:
                self._cancel()  # a preview that is still wanted starts again

        return Later(self._threads, run, stop)

    def close(self) -> None:
        self._wanted.clear()
        for previewer in self._previewers.values():
            previewer.close()

    def _previewer(self, python: str, for_gallery: bool) -> Previewer:
        from codemend_lsp.preview.previewer import Previewer

        return self._previewers.setdefault((python, for_gallery), Previewer(python, self._root))

    def _cancel(self) -> None:
        for (_, for_gallery), previewer in list(self._previewers.items()):
            if not for_gallery:
                previewer.cancel()

    def _cancel_if_unwanted(self) -> None:
        if not self._wanted:
            self._cancel()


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
