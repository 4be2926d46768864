"""Remembers which lines of the script made each artist."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, FigureBase
from matplotlib.legend import Legend


class Origin(NamedTuple):
    """Stands for a frame, without keeping its variables alive."""

    f_code: CodeType
    line: int


_origins: WeakKeyDictionary[Any, list[Origin]] = WeakKeyDictionary()


def origins_of(artist: Any) -> list[Origin]:
    return _origins.get(artist, [])


def install(script: str) -> None:
    """A few steps up the stack for each artist that is added, which costs microseconds."""

    def record(owner: Any, name: str, artist_of: Callable[[tuple[Any, ...], Any], Any]) -> None:
        real = getattr(owner, name)

        @functools.wraps(real)
        def recording(*args: Any, **kwargs: Any) -> Any:
            result = real(*args, **kwargs)
            frame: FrameType | None = sys._getframe(1)
            found = []
            while frame:
                if frame.f_code.co_filename == script:
                    found.append(Origin(frame.f_code, frame.f_lineno))
                frame = frame.f_back
            _origins[artist_of(args, result)] = found
            return result

        setattr(owner, name, recording)

    for owner in (Axes, FigureBase):
        record(owner, "_set_artist_props", lambda args, _: args[1])
    for made in (Figure, Legend):
        record(made, "__init__", lambda args, _: args[0])
    record(FigureBase, "_add_axes_internal", lambda args, _: args[1])
    record(Axis, "set_ticklabels", lambda args, _: args[0])
    record(Axis, "set_label_text", lambda args, _: args[0].label)
    record(Axes, "set_title", lambda _, title: title)
    for name in ("text", "_suplabels"):
        record(FigureBase, name, lambda _, text: text)
