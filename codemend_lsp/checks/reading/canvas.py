"""Which figure and axes each plotting call is about, and what it returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from codemend_lsp.checks.reading.data import Data, Table, known
from codemend_lsp.checks.reading.folding import histogram_of
from codemend_lsp.checks.reading.frames import literal
from codemend_lsp.checks.reading.things import CURVES, Artist, Call, Figure, Grid, Panel, Thing
from codemend_lsp.syntax.limits import MOST_PANELS

_GRIDS = {"sns.pairplot": "PairGrid", "sns.jointplot": "JointGrid", "sns.clustermap": "ClusterGrid"}
_LISTS = ("plt.bar_label", "plt.fill", "plt.stackplot", "plt.clabel", "plt.triplot", *CURVES)


@dataclass(frozen=True)
class State:
    figure: Figure | None
    panel: Panel | None
    ended: Call | None


class Canvas:
    """pyplot's state. It starts with no figure."""

    def __init__(self) -> None:
        self.figures: list[Figure] = []
        self.figure: Figure | None = None
        self.ended: Call | None = None
        self.interactive = False
        self._open: list[Figure] = []

    @property
    def state(self) -> State:
        return State(self.figure, self.figure.current if self.figure else None, self.ended)

    def restore(self, state: State) -> None:
        self.figure, self.ended = state.figure, state.ended
        if state.figure:
            state.figure.current = state.panel

    def lose_track(self, spoil: bool = True) -> None:
        """Other code may have drawn on the current figure, or made another."""
        if self.figure and spoil:
            self.figure.whole = False
        self.figure, self.ended, self._open = Figure(), None, []

    def end_all(self, call: Call | None) -> None:
        self.figure, self.ended, self._open = None, call, []

    def _new_figure(self, call: Call) -> Figure:
        self.figure = Figure(call, True, None if self.figure else self.ended, self.figure)
        self.figures.append(self.figure)
        self._open.append(self.figure)
        return self.figure

    def _new_panel(self, figure: Figure, call: Call, **traits: Any) -> Panel:
        figure.current = Panel(figure, call, **{"projection": _projection(call), **traits})
        figure.panels.append(figure.current)
        return figure.current

    def _gcf(self, call: Call) -> Figure:
        call.pyplot = True
        return self.figure or self._new_figure(call)

    def _gca(self, figure: Figure, call: Call) -> Panel:
        if figure.current is None and not (figure.whole and not figure.panels):
            figure.current = Panel(figure, many=True)
        polar = {"projection": "polar"} if call.name == "plt.polar" else {}
        return figure.current or self._new_panel(figure, call, **polar)

    def apply(self, call: Call) -> Thing:
        assert call.function
        owner = call.owner
        if isinstance(owner, Figure):
            call.figure = owner
        elif isinstance(owner, Panel):
            call.panel = owner
        elif isinstance(owner, Artist):
            call.panel = owner.panel
        if call.name.startswith(("sns.", "df.", "pd.")) and not isinstance(owner, Artist):
            result = self._of_another_library(call)
        else:
            result = self._of_matplotlib(call)
        call.figure = call.panel.figure if call.panel else call.figure
        if call.figure:
            call.figure.calls.append(call)
        return result or _returned(call)

    def _of_matplotlib(self, call: Call) -> Thing:
        assert call.function
        name, through_pyplot = call.name, not isinstance(call.owner, Figure | Panel | Artist)
        if through_pyplot:
            if name in ("plt.figure", "plt.subplots", "plt.subplot_mosaic", "plt.matshow"):
                if call.has("num", "fignum") and (self._open or self.figure):
                    self.lose_track()  # it may be one that is open already
                    call.figure = self.figure
                else:
                    call.figure = self._new_figure(call)
            elif name in ("plt.show", "plt.close", "plt.ion", "plt.pause", "plt.sca"):
                self._control(call)
                return None
            elif call.function.owner != "library" or name in (
                "plt.gcf",
                "plt.subplot2grid",
                "plt.polar",
            ):
                call.figure = self._gcf(call)
            if call.figure and (
                call.function.owner == "axes" or name in ("plt.gca", "plt.polar", "plt.matshow")
            ):
                call.pyplot = True
                call.panel = self._gca(call.figure, call)
        figure = call.panel.figure if call.panel else call.figure
        if figure is None or isinstance(call.owner, Artist):
            return None
        if name == "plt.clf":
            self._clear(figure, call, through_pyplot)
            return None
        if name in ("plt.figure", "plt.gcf", "plt.gca.get_figure"):
            return figure
        if name == "plt.gca":
            return self._gca(figure, call)
        if name == "plt.subplots":
            grid = self._subplots(figure, call)
            return Data("tuple", items=(figure, grid)) if through_pyplot else grid
        if name in ("plt.subplot", "plt.axes", "plt.subplot2grid"):
            call.panel = self._subplot(figure, call, through_pyplot)
            return call.panel
        if name in ("plt.twinx", "plt.twiny"):
            host = call.panel or self._gca(figure, call)
            return self._new_panel(figure, call, twin_of=host)
        if call.role == "create":
            figure.whole, figure.current = False, None
            if name == "plt.subplot_mosaic" and through_pyplot:
                return Data("tuple", items=(figure, Data("dict", item=Panel(figure, many=True))))
            return Panel(Figure()) if name == "plt.gca.inset_axes" else None
        return None

    def _control(self, call: Call) -> None:
        call.figure, first = self.figure, next(map(call.things.get, call.node.args), None)
        if call.name == "plt.sca":
            self.lose_track(spoil=not isinstance(first, Panel))
            if isinstance(first, Panel):
                self.figure, first.figure.current = first.figure, first
        elif call.name in ("plt.ion", "plt.pause") or call.has("block"):
            self.interactive = True
        elif call.name == "plt.show":
            for figure in self._open:
                if figure is not self.figure:
                    figure.calls.append(call)
            if not self.interactive:
                self.end_all(call)
        elif literal(first) == "all":
            self.end_all(call)
        elif first not in (None, self.figure) or (call.node.args and first is None):
            call.figure = first if isinstance(first, Figure) else None
            self.lose_track(spoil=False)
        elif self._open == [self.figure]:
            self.end_all(call)
        elif self.figure:
            self.lose_track(spoil=False)

    def _clear(self, figure: Figure, call: Call, through_pyplot: bool) -> None:
        if through_pyplot and figure.whole and not call.loops:
            self._open = [other for other in self._open if other is not figure]
            self.figure, self.ended = None, call
        else:
            figure.whole, figure.current = False, None

    def _subplots(self, figure: Figure, call: Call) -> Thing:
        sides = [call.literal(name) if call.has(name) else 1 for name in ("nrows", "ncols")]
        squeezed = not call.has("squeeze") or call.literal("squeeze") is True
        projection = _projection(call)
        if call.starred or not (squeezed or call.literal("squeeze") is False):
            figure.current = Panel(figure, many=True)
            return None
        if not all(type(side) is int and 0 < side <= MOST_PANELS**0.5 for side in sides):
            self._new_panel(figure, call, many=True)
            return Grid(figure, None if squeezed else 2, None, projection)
        cells = np.arange(sides[0] * sides[1]).reshape(sides)
        panels = [self._new_panel(figure, call, cell=(*sides, n + 1)) for n in range(cells.size)]
        return Grid(figure, 2, cells, projection, panels).part(
            cells.squeeze() if squeezed else cells
        )

    def _subplot(self, figure: Figure, call: Call, through_pyplot: bool) -> Panel:
        given = [literal(call.things.get(argument)) for argument in call.node.args]
        cell = None
        if call.name == "plt.subplot" and all(type(number) is int for number in given):
            digits = str(given[0]) if len(given) == 1 else "" if given else "111"
            cell = tuple(map(int, digits)) if digits.isdecimal() else tuple(given)
        again = (panel for panel in figure.panels if cell and panel.cell == cell)
        if through_pyplot and not call.node.keywords and (found := next(again, None)):
            figure.current = found
            return found
        return self._new_panel(figure, call, cell=cell)

    def _of_another_library(self, call: Call) -> Thing:
        if not call.draws:
            if call.name in ("sns.despine", "sns.move_legend"):
                call.figure = self.figure
            return None
        axes = call.thing("ax")
        if call.is_a("figure_level"):
            call.panel = self._new_panel(self._new_figure(call), call, many=True)
            kind = _GRIDS.get(call.name, call.name[4:] if "Grid" in call.name else "FacetGrid")
            return Artist(kind, call, call.panel)
        several = call.has("subplots", "by") or call.name.startswith("pd.")
        several |= call.name == "df.hist" and not isinstance(call.owner, Data)
        if isinstance(axes, Panel):
            call.panel = axes
        elif isinstance(axes, Grid):
            call.panel = Panel(axes.figure, many=True)
        elif call.has("ax") or "**" in call.named or call.owner is None or call.name[:3] == "pd.":
            self.lose_track()
            call.panel = self._gca(self._gcf(call), call)
            call.pyplot = False
            return call.panel if call.name.startswith("sns.") else None
        elif isinstance(call.owner, Table) and (call.name != "df.boxplot" or several):
            call.panel = self._new_panel(self._new_figure(call), call, many=several)
        else:
            call.panel = self._gca(self._gcf(call), call)
        if call.has("secondary_y"):
            call.panel.figure.whole, call.panel.figure.current = False, None
            return Panel(call.panel.figure, projection="")
        if several and call.name in ("df.hist", "df.plot") and isinstance(call.owner, Table):
            flat = call.name == "df.plot" and call.literal("subplots") and not call.has("layout")
            square = call.name == "df.hist" and not call.has("by")
            return (
                Grid(call.panel.figure, 1 if flat else 2 if square else None)
                if flat or not axes
                else None
            )
        return None if several or call.has("return_type") else call.panel


def _projection(call: Call) -> str | None:
    """Of the axes that the call makes."""
    given = [call.things.get(node) for node in call.node.args]
    if call.starred or (call.method == "add_axes" and not any(isinstance(g, Data) for g in given)):
        return None
    if call.has("subplot_kw"):
        options = call.literal("subplot_kw")
    else:
        options = {
            key: call.literal(key) or "?"
            for key in ("projection", "polar", "axes_class")
            if key in call.named
        }
    if not isinstance(options, dict) or "axes_class" in options:
        return None
    name = (
        "polar"
        if options.get("polar") is True
        else options.get("projection", options.get("polar", ""))
    )
    return name if name in ("", "polar", "3d") else None


def _returned(call: Call) -> Thing:
    assert call.function
    kind = call.function.returns
    if call.name == "plt.hist":
        single = call.data("x").holds == "number" and len(call.data("x").shape or (0,)) == 1
        bins = call.thing("bins") if call.has("bins") else known(10)
        return Data("tuple", items=(*histogram_of(bins if single else None).items, None))
    if call.name == "plt.hist2d":
        return Data("tuple", items=(None, None, None, Artist("QuadMesh", call, call.panel)))
    if kind in (None, "Axes", "Figure") or (call.panel and call.panel.projection == "3d"):
        return None
    artist = Artist(kind, call, call.panel)
    if call.name in ("plt.bar", "plt.barh"):
        return Artist("BarContainer", call, call.panel)
    if kind in ("XAxis", "YAxis"):
        return Artist(kind, call, call.panel, f"{kind.lower()}.")
    plural = call.name.endswith(("labels", "lines", "images")) and "get_" in call.name
    if call.name in _LISTS or plural or call.name.endswith("ticklabels"):
        return Data("list", item=artist)
    return None if call.name == "plt.eventplot" else artist
