"""Where slow work waits, so that queries need not."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from codemend_lsp.assistant.drawing import Drawing

Result = TypeVar("Result")

# A client that steps through a list cancels one preview just before it asks for the next, which
# can take over the data that the first has loaded.
_GRACE_S = 0.5


class Threads:
    def __init__(self) -> None:
        self._lanes: dict[str, ThreadPoolExecutor] = {}
        self._drawers = ThreadPoolExecutor(4, "preview")
        self._wanted: set[object] = set()

    async def in_turn(self, lane: str, work: Callable[[], Result]) -> Result:
        """Each lane is one thread."""
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, lane)
        return await asyncio.wrap_future(self._lanes[lane].submit(work))

    async def drawn(
        self, drawing: Drawing, work: Callable[[Callable[[], bool]], Result], grace: bool = True
    ) -> Result:
        """`work` is given a way to ask whether anybody still waits for it."""
        ticket = object()
        self._wanted.add(ticket)
        try:
            running = self._drawers.submit(work, lambda: ticket in self._wanted)
            return await asyncio.wrap_future(running)
        except asyncio.CancelledError:
            if grace:
                asyncio.get_running_loop().call_later(_GRACE_S, self._stop_if_unwanted, drawing)
            else:
                drawing.cancel()  # a preview that is still wanted starts again
            raise
        finally:
            self._wanted.discard(ticket)

    def _stop_if_unwanted(self, drawing: Drawing) -> None:
        if not self._wanted:
            drawing.cancel()
