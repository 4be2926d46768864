"""Takes a picture of every figure: as it is saved, shown, cleared or closed, or at the end."""

from __future__ import annotations

import functools
import io
import itertools
import os
import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib._pylab_helpers import Gcf
from matplotlib.animation import Animation
from matplotlib.cbook import _setattr_cm
from matplotlib.figure import Figure

from . import survey

LONGEST_SIDE = 2400  # pixels
_FILE_OPTIONS = {"dpi", "format", "metadata", "pil_kwargs", "backend", "orientation", "papertype"}
_save, _animate = Figure.savefig, Animation.save


@dataclass(eq=False)
class _Shot:
    figure: Figure
    options: dict[str, Any] = field(default_factory=dict)  # of the `savefig` that it stands for
    png: bytes | None = None
    saved: bool = False
    files: list[tuple[str, float, bool]] = field(default_factory=list)
    sight: survey.Report = field(default_factory=dict)


def warm_up() -> None:
    """Draws once, so that fonts and lazy imports are loaded before any fork."""
    plt.plot([0, 1], label="$x$")
    plt.bar(["a"], [1])
    plt.legend()
    plt.savefig(io.BytesIO(), format="png")
    plt.close("all")


class Camera:
    def __init__(self, notebook: bool, stop: Callable[[str], None]) -> None:
        self.dpi: int | None = None
        self.looks = False  # whether to measure what is drawn
        self.most = 0
        self.for_real = False
        self.saves: list[str] = []
        self.skip_save: Callable[[], bool] = lambda: False
        self._notebook, self._stop = notebook, stop
        self._shots: list[_Shot] = []
        self._earlier: list[_Shot] = []  # of the last cell that drew
        self._latest: dict[Figure, _Shot] = {}

    def install(self) -> None:
        serials = itertools.count()

        def create(figure: Figure, *_: Any, **__: Any) -> None:
            vars(figure)["_codemend_serial"] = next(serials)

        def close(figure: Any = None, *, fig: Any = None) -> None:
            before = _open_figures()
            real_close(fig if figure is None else figure)
            for closed in set(before) - set(_open_figures()):
                self._leave(closed)

        real_close = plt.close
        _before(Figure, "__init__", create)
        for name in ("clear", "clf"):
            _before(Figure, name, lambda figure, *_, **__: self._clear(figure))
        _replace(plt, "close", close)
        _replace(plt, "show", self._show)
        _replace(plt, "savefig", lambda *a, **k: plt.gcf().savefig(*a, **k))  # else it draws twice
        _replace(Figure, "savefig", lambda figure, *a, **k: self._savefig(figure, *a, **k))
        _replace(Figure, "show", lambda figure, *_, **__: self.display(figure))
        _replace(Figure, "ginput", lambda *_, **__: [])
        for owner, name in (
            (matplotlib, "use"),
            (plt, "switch_backend"),
            (plt, "pause"),
            (Figure, "waitforbuttonpress"),
        ):
            _replace(owner, name, lambda *_, **__: None)
        _replace(Animation, "save", self._save_animation)

    @property
    def has_drawn(self) -> bool:
        return any(shot.png for shot in self._shots + self._earlier)

    def display(self, *values: Any, **_: Any) -> None:
        """The figure's present state replaces its last picture, and keeps how that was saved."""
        for figure in values:
            if not isinstance(figure, Figure) or _is_blank(figure):
                continue
            shot = self._latest.get(figure)
            if shot is None:
                self._take(self._add(figure, {}))
            elif figure.stale:
                self._take(shot)

    def forget(self) -> None:
        self._shots = self._earlier = []

    def end_cell(self) -> None:
        self._show(block=True)
        self._earlier, self._shots, self._latest = self._shots or self._earlier, [], {}

    def finish(self) -> None:
        for figure in _open_figures():
            self._leave(figure)
        for shot in self._shots or self._earlier:
            shot.png = shot.png or self._draw(shot)

    def pictures(self) -> list[bytes]:
        return [shot.png for shot in self._ordered() if shot.png]

    def sights(self, line_of: Callable[[Any], int | None]) -> list[survey.Report | None]:
        """One for each picture."""
        return [
            survey.with_lines({**shot.sight, "files": shot.files}, line_of) if shot.sight else None
            for shot in self._ordered()
            if shot.png
        ]

    def _ordered(self) -> list[_Shot]:
        shots = self._shots or self._earlier
        return sorted(shots, key=lambda shot: vars(shot.figure).get("_codemend_serial", 0))

    def _show(self, *args: Any, block: bool | None = None, **_: Any) -> None:
        self.display(*_open_figures())
        # A blocking `show` returns once its windows have been closed.
        if self._notebook or (not plt.isinteractive() if block is None else block):
            Gcf.destroy_all()

    def _leave(self, figure: Figure) -> None:
        shot = self._latest.get(figure)
        if not (shot and shot.saved):  # else what it saved is its output
            self.display(figure)

    def _clear(self, figure: Figure) -> None:
        if getattr(figure, "_axstack", None) is None or _is_blank(figure):  # still being made
            return
        self._leave(figure)
        shot = self._latest.pop(figure)
        shot.png = shot.png or self._draw(shot)

    def _savefig(self, figure: Figure, fname: Any, *args: Any, **kwargs: Any) -> None:
        named = isinstance(fname, (str, os.PathLike))
        name = os.path.basename(fname) if named else ""
        settings = [item for item in plt.rcParams.items() if item[0].startswith("savefig.")]
        self.saves.append(re.sub(r" at 0x\w+", "", repr((name, sorted(kwargs.items()), settings))))
        options = {key: value for key, value in kwargs.items() if key not in _FILE_OPTIONS}
        shot = self._latest.get(figure)
        if shot is None or figure.stale:
            shot = self._add(figure, options)
        shot.options, shot.saved = options, True
        self._take(shot)
        kind = str(kwargs.get("format") or os.path.splitext(name)[1][1:] or "png").lower()
        shot.files.append(survey.saved_as(figure, kind, kwargs.get("dpi")))
        ordinary = named and not args and kind in figure.canvas.get_supported_filetypes()
        if ordinary and shot.png and _has_valid_dpi(kwargs) and self.skip_save():
            open(fname, "wb").close()  # nothing will read it, but a missing folder must show
        else:
            _save(figure, fname, *args, **kwargs)
        figure.stale = False

    def _save_animation(self, *args: Any, **kwargs: Any) -> None:
        if self.for_real:
            with _setattr_cm(Figure, savefig=_save):  # its frames are no pictures of ours
                _animate(*args, **kwargs)

    def _add(self, figure: Figure, options: dict[str, Any]) -> _Shot:
        if len(self._shots) == self.most:
            self._stop(f"The script draws more than the limit of {self.most} figures.")
        shot = self._latest[figure] = _Shot(figure, options)
        self._shots.append(shot)
        return shot

    def _take(self, shot: _Shot) -> None:
        # Most cells' figures are never asked for, so a notebook's are drawn at the end.
        shot.png = None if self._notebook and not shot.options else self._draw(shot)
        shot.figure.stale = False

    def _draw(self, shot: _Shot) -> bytes:
        figure = shot.figure
        dpi = min(self.dpi or figure.dpi, LONGEST_SIDE / max(figure.get_size_inches()))
        # Jupyter crops to what is drawn, so nothing is cut off there.
        options = {"bbox_inches": "tight", **shot.options} if self._notebook else shot.options
        png = io.BytesIO()
        measuring: Any = survey.surveying(figure, options) if self.looks else nullcontext({})
        with measuring as shot.sight:
            _save(figure, png, format="png", dpi=dpi, pil_kwargs={"compress_level": 1}, **options)
        return png.getvalue()


def _has_valid_dpi(options: dict[str, Any]) -> bool:
    dpi = options.get("dpi", "figure")
    return dpi == "figure" or (isinstance(dpi, (int, float)) and dpi > 0)


def _open_figures() -> list[Figure]:
    return [manager.canvas.figure for manager in Gcf.get_all_fig_managers()]


def _is_blank(figure: Figure) -> bool:
    return len(figure.get_children()) == 1  # its background


def _replace(owner: Any, name: str, function: Callable[..., Any]) -> None:
    setattr(owner, name, functools.wraps(getattr(owner, name))(lambda *a, **k: function(*a, **k)))


def _before(owner: Any, name: str, function: Callable[..., None]) -> None:
    real = getattr(owner, name)

    def both(*args: Any, **kwargs: Any) -> Any:
        function(*args, **kwargs)
        return real(*args, **kwargs)

    _replace(owner, name, both)
