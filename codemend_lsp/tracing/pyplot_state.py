"""pyplot's state, and what each plotting call does to it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from codemend_lsp.catalog.library import catalog
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.limits import MOST_PANELS
from codemend_lsp.syntax.outline import Place
from codemend_lsp.tracing.axes_arrays import unknown_panel
from codemend_lsp.tracing.drafts import (
    CallDraft,
    FigureDraft,
    Group,
    PanelDraft,
    Spec,
    Thing,
    figure_of,
    panels_in,
)
from codemend_lsp.tracing.names import Names

_ENDINGS = ("plt.show", "plt.close", "plt.clf")
_PANDAS_GRIDS = ("pd.plotting.scatter_matrix", "pd.plotting.bootstrap_plot")

Given = dict[str | int, Thing]  # what the arguments stand for, by keyword or position


class Canvas:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.figures: list[FigureDraft] = []
        self.loose: list[CallDraft] = []  # calls that belong to no figure
        self.depth = 0
        self.is_numbered = False  # whether `plt.figure(1)` may come back to a figure
        # Traces a function that made its own figure, should the caller go on with that figure.
        self.deferred: Callable[[], object] | None = None
        self._open: FigureDraft | None = None
        self._last: FigureDraft | None = None
        self._numbered: dict[Any, FigureDraft] = {}

    @property
    def open_figure(self) -> FigureDraft | None:
        if deferred := self.deferred:
            self.deferred = None
            deferred()
        return self._open

    def end_cell(self) -> None:
        self.deferred = self._open = self._last = None
        self._numbered.clear()

    def new_figure(self) -> FigureDraft:
        self.deferred = None
        self._open = self._last = FigureDraft(self.depth)
        self.figures.append(self._open)
        return self._open

    def figure(self) -> FigureDraft:
        return self.open_figure or self.new_figure()

    def panel(self, place: Place | None, figure: FigureDraft | None = None) -> PanelDraft:
        """The current axes, made if need be."""
        figure = figure or self.figure()
        return figure.current or self.new_panel(figure, place)

    def new_panel(self, figure: FigureDraft, place: Place | None, **fields: Any) -> PanelDraft:
        scope = self.names.outline.function_scope(place) if place else ()
        figure.current = PanelDraft(figure, place, scope, **fields)
        figure.panels.append(figure.current)
        return figure.current

    def mark(self, figure: FigureDraft, place: Place) -> None:
        figure.places[place] = figure.places.get(place, False) or self.depth <= figure.depth

    def apply(self, call: CallDraft, given: Given, data: str = "") -> Thing:
        """Files a call under its figure and panel. `data` is the kind that pandas is plotting."""
        function = call.function
        if function.role == "style":
            self.loose.append(call)
            return None
        result: Thing = call
        if call.source:
            if function.name.endswith(".subplots") and isinstance(given.get("self"), Spec):
                result = self._subplots(call, given)
        elif function.role == "create" or function.name in ("plt.gca", "plt.gcf", "plt.sca"):
            result = self._create(call, given)
        elif function.name.startswith(("df.", "pd.", "sns.")):
            result = self._library_plot(call, given, data)
        elif function.role == "output" and function.owner != "axes":
            self._output(call, given)
        else:
            self._place(call, given)
        call.figure = call.figure or (call.panel.figure if call.panel else None)
        if call.figure:
            if not self._only_fetches(call):
                call.figure.calls.append(call)
            self.mark(call.figure, call.place)
        else:
            self.loose.append(call)
        return result

    def _only_fetches(self, call: CallDraft) -> bool:
        """`plt.gca()` in `plt.gca().grid()` is a way to name the axes, not a call of its own."""
        if call.function.name not in ("plt.gca", "plt.gcf"):
            return False
        return all(value is not call.node for value in self.names.outline.clause(call.place).values)

    def _place(self, call: CallDraft, given: Given) -> None:
        function = call.function
        if call.panel or call.figure:
            return
        if function.name == "plt.matshow":
            self.new_figure()
        handed = given.get("ax") or given.get(0)
        if function.owner == "axes":
            call.panel = self.panel(call.place)
            call.panel.projection = (
                "polar" if function.name == "plt.polar" else call.panel.projection
            )
        elif function.owner == "figure":
            call.figure = figure_of(handed) or self.figure()
        else:
            call.figure = figure_of(handed) or self.open_figure
            about = handed.panel if isinstance(handed, CallDraft) else handed
            call.panel = about if isinstance(about, PanelDraft) else None

    def _output(self, call: CallDraft, given: Given) -> None:
        call.figure = call.figure or figure_of(given.get(0)) or self.open_figure or self._last
        name = call.function.name
        if name in _ENDINGS and call.figure is self._open and (call.pyplot or name == "plt.clf"):
            self._open = None
        if name in _ENDINGS:
            every = name == "plt.show" or self._literal(call, "fig") == "all"
            kept = {} if every else self._numbered
            self._numbered = {key: kept[key] for key in kept if kept[key] is not call.figure}

    def _library_plot(self, call: CallDraft, given: Given, data: str) -> Thing:
        name, target = call.function.name, given.get("ax")
        if catalog().in_family("figure_level", name, call.kind):
            call.figure = self.new_figure()
            faceted = any(call.node.keyword(key) for key in ("row", "col"))
            single = catalog().in_family("facets", name, call.kind) and not faceted
            call.panel = self.new_panel(call.figure, call.place, many=not single)
            return call
        if call.function.role != "draw":
            about = target or given.get(0)
            about = about.panel if isinstance(about, CallDraft) else about
            call.panel = about if isinstance(about, PanelDraft) else None
            call.figure = (
                figure_of(about) or (call.function.role != "query" and self.open_figure) or None
            )
            return call
        if isinstance(target, PanelDraft):
            return self._draw_on(target, call)
        if target and (figure := figure_of(target)):
            call.figure = figure
            return target
        several = self._literal(call, "subplots") is True or name in _PANDAS_GRIDS
        if several or (name == "df.hist" and data != "series"):
            call.panel = self.new_panel(self.new_figure(), call.place, many=True)
            return Group(figure=call.panel.figure)
        own_figure = name == "df.plot" and data != "series"
        if (own_figure and not call.node.keyword("ax")) or (
            name == "df.boxplot" and call.node.keyword("by")
        ):
            self.new_figure()
        return self._draw_on(self.panel(call.place), call)

    def _draw_on(self, panel: PanelDraft, call: CallDraft) -> PanelDraft:
        """For `secondary_y` pandas makes a twin, which it returns if all the data go there."""
        call.panel = panel
        if not call.node.keyword("secondary_y") or panel.many or panel.twin_of:
            return panel
        if (secondary := self._literal(call, "secondary_y")) is not False:
            twin = next((one for one in panel.figure.panels if one.twin_of is panel), None)
            twin = twin or self.new_panel(panel.figure, call.place, cell=panel.cell, twin_of=panel)
            call.panel = twin if secondary is True else panel
        return call.panel

    def _create(self, call: CallDraft, given: Given) -> Thing:
        name = call.function.name.rpartition(".")[2]
        match name:
            case "figure":
                return self._select_figure(call, given)
            case "gcf":
                call.figure = self.figure()
                return call.figure
            case "subplots":
                return self._subplots(call, given)
            case "subplot_mosaic":
                return self._mosaic(call)
            case "add_gridspec":
                return Spec(self.shape(call.node, call.place), call=call)
            case "add_subfigure":
                return call.figure
            case "subfigures":
                return Group([call.figure] * max(self.shape(call.node, call.place) or (1,)))
            case "gca":
                call.panel = self.panel(call.place, call.figure)
                call.panel.projection = call.panel.projection or self._projection(call)
            case "sca" | "axes" if isinstance(
                chosen := given.get(0) or given.get("ax"), PanelDraft
            ):
                self._open, call.panel = chosen.figure, chosen
                chosen.figure.current = chosen
            case "twinx" | "twiny":
                base = (
                    call.panel
                    or next(iter(panels_in(given.get(0))), None)
                    or self.panel(call.place)
                )
                call.panel = self.new_panel(
                    base.figure, call.place, cell=base.cell, twin_of=base, many=base.many
                )
                call.panel.scope = base.scope if base.many else call.panel.scope
            case "inset_axes" if call.panel:
                return self.inset(call.panel, call.place)
            case "subplot" | "subplot2grid" | "axes":
                call.panel = self._subplot(call, given)
            case _:
                return call
        return call.panel

    def inset(self, host: PanelDraft, place: Place) -> PanelDraft:
        current = host.figure.current
        inset = self.new_panel(host.figure, place, is_inset=True)
        host.figure.current = current
        return inset

    def _select_figure(self, call: CallDraft, given: Given) -> FigureDraft:
        number = self._literal(call, "num")
        number = number if isinstance(number, int | str) else None
        call.figure = figure_of(given.get(0)) or self._numbered.get(number) or self.new_figure()
        self._open = self._last = call.figure
        if number is not None:
            self._numbered[number], self.is_numbered = call.figure, True
        return call.figure

    def _subplots(self, call: CallDraft, given: Given) -> Thing:
        figure = call.figure = call.figure or self.new_figure()
        spec = given.get("self")
        shape = spec.shape if isinstance(spec, Spec) else self.shape(call.node, call.place)
        squeeze = self._literal(call, "squeeze") is not False
        axes: Thing
        if shape:
            figure.grid, projection = shape, self._projection(call)
            rows = [
                Group([
                    self.new_panel(figure, call.place, cell=(row, column), projection=projection)
                    for column in range(shape[1])
                ])
                for row in range(shape[0])
            ]  # fmt: skip
            axes = Group(list(rows), dimensions=2)
            if squeeze and 1 in shape:
                line = panels_in(axes)
                axes = Group(list(line)) if line[1:] else line[0]
            call.panel = figure.current if shape == (1, 1) else None
        else:
            flat = 1 in self._sides(call.node, call.place)
            axes = Group(figure=figure, dimensions=1 if squeeze and flat else 2)
        return Group([figure, axes]) if call.pyplot else axes

    def _mosaic(self, call: CallDraft) -> Thing:
        figure = call.figure = call.figure or self.new_figure()
        rows = self._literal(call, "mosaic")
        if isinstance(rows, str):
            rows = [list(row) for row in rows.replace(";", "\n").split()]
        axes = Group(figure=figure)
        if isinstance(rows, list) and rows and all(isinstance(row, list | str) for row in rows):
            figure.grid = len(rows), len(rows[0])
            cells: dict[Any, tuple[int, int]] = {}
            for row, keys in enumerate(rows):
                for column, key in enumerate(keys[:MOST_PANELS]):
                    if isinstance(key, str | int) and key != ".":
                        cells.setdefault(key, (row, column))
            panels = [self.new_panel(figure, call.place, cell=cell) for cell in cells.values()]
            axes = Group(list(panels), keys=list(cells))
        return Group([figure, axes]) if call.pyplot else axes

    def _subplot(self, call: CallDraft, given: Given) -> PanelDraft:
        figure = call.figure or figure_of(given.get("fig")) or self.figure()
        shape, cell = self._position(call, given)
        figure.grid = figure.grid or shape
        position = (shape, cell) if shape and cell else None
        if call.pyplot and position and not call.node.keyword("projection"):
            for panel in figure.panels:
                if (panel.position or (figure.grid, panel.cell)) == position and not panel.twin_of:
                    figure.current = panel
                    return panel
        loops = () if cell else self.names.outline.loop_scope(call.place)
        varies = any(self.names.literal(a, call.place) is UNKNOWN for a in call.node.positional)
        if varies and loops != self.names.outline.function_scope(call.place) and not cell:
            panel = figure.current = unknown_panel(figure, call.place, loops, many=True)
        else:
            panel = self.new_panel(figure, call.place, cell=cell, position=position)
        panel.projection = self._projection(call)
        return panel

    def _position(self, call: CallDraft, given: Given) -> tuple[Any, Any]:
        """The grid's shape and the cell in it, each None where it is not known."""
        if isinstance(spec := given.get(0), Spec):
            return spec.shape, spec.cell
        if call.function.name == "plt.axes":
            return None, None
        if call.function.name == "plt.subplot2grid":
            return _pair(self._literal(call, "shape")), _pair(self._literal(call, "loc"))
        numbers = [self.names.literal(node, call.place) for node in call.node.positional] or [111]
        if len(numbers) == 1 and type(numbers[0]) is int and 111 <= numbers[0] <= 999:
            numbers = [int(digit) for digit in str(numbers[0])]
        shape = _pair(numbers[:2])
        index = numbers[2] if len(numbers) == 3 else None
        index = index[0] if isinstance(index, tuple) and index else index
        return shape, divmod(index - 1, shape[1]) if shape and shape[1] and type(
            index
        ) is int else None

    def _sides(self, node: Node, place: Place) -> list[int | None]:
        sides = []
        for index, name in enumerate(("nrows", "ncols")):
            side = node.keyword(name) or next(iter(node.positional[index:]), None)
            sides.append(self.names.count(side, place) if side else 1)
        return [None, None] if any(child.name == "*" for child in node.children) else sides

    def shape(self, node: Node, place: Place) -> tuple[int, int] | None:
        """The rows and columns that `subplots` or `GridSpec` is called with."""
        shape = _pair(self._sides(node, place))
        return shape if shape and min(shape) > 0 and shape[0] * shape[1] <= MOST_PANELS else None

    def _projection(self, call: CallDraft) -> str:
        options = self._literal(call, "subplot_kw")
        if not isinstance(options, dict):
            options = {key: self._literal(call, key) for key in ("projection", "polar")}
        projection = "polar" if options.get("polar") is True else options.get("projection")
        return projection if projection in ("polar", "3d") else ""

    def _literal(self, call: CallDraft, parameter: str) -> Any:
        by_position = dict(zip(call.function.positional, call.node.positional, strict=False))
        node = call.node.keyword(parameter) or by_position.get(parameter)
        return self.names.literal(node, call.place)


def _pair(value: Any) -> tuple[int, int] | None:
    whole = isinstance(value, list | tuple) and [type(item) for item in value] == [int, int]
    return (value[0], value[1]) if whole else None
