"""Noticing that the editor has died, even if something else still holds our input open."""

import os
import sys
import threading
import time
from collections.abc import Callable

_PAUSE_S = 2


def watch(pid: int, on_death: Callable[[], None]) -> None:
    """A process that cannot be seen at all runs elsewhere, as outside a container: no watch."""

    def wait() -> None:
        while _alive(pid):
            time.sleep(_PAUSE_S)
        on_death()

    if _alive(pid):
        threading.Thread(target=wait, name="parent", daemon=True).start()


def _alive(pid: int) -> bool:
    try:
        if sys.platform == "win32":  # where `os.kill` would end it
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
            running = _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
            _winapi.CloseHandle(handle)
            return running
        os.kill(pid, 0)
    except PermissionError:
        pass
    except (OSError, OverflowError):
        return False
    return True
