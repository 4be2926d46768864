"""Pyplot's state while a script is traced, and what each plotting call does to it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.library import catalog
from codemend_lsp.script import grids
from codemend_lsp.script.facts import Call, Panel
from codemend_lsp.script.things import Axes, AxesArray, Result, Several, Sheet, Thing

_ONE_PANEL = ("plt.subplot", "plt.axes", "plt.subplot2grid")
_TWINS = ("plt.twinx", "plt.twiny")


class State:
    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self.sheet: Sheet | None = None  # pyplot's current figure
        self.style_calls: list[Call] = []
        self._numbered: dict[Any, Sheet] = {}

    def new_sheet(self) -> Sheet:
        self.sheet = Sheet()
        self.sheets.append(self.sheet)
        return self.sheet

    def current_sheet(self) -> Sheet:
        return self.sheet or self.new_sheet()

    def current_axes(self, sheet: Sheet | None = None) -> Axes:
        sheet = sheet or self.current_sheet()
        if sheet.current is None:
            sheet.current = Panel(None, None)
            sheet.panels.append(sheet.current)
        return Axes(sheet, sheet.current)

    def record(
        self, call: Call, function: Function, on: Thing, size: tuple[int | None, int | None]
    ) -> Thing:
        """`on` is the receiver or the `ax` argument. Gives what the call returns."""
        if function.role == "style":
            self.style_calls.append(call)
            return None
        if function.role == "create" and not call.function.startswith("sns."):
            return self._create(call, on, size)
        if function.role == "output":
            return self._output(call, on)
        if isinstance(on, Result):
            return self._add(on.sheet, call, on.call.panel)
        if isinstance(on, AxesArray):
            on = Axes(on.sheet, Panel(None, None, many=True, members=on.panels))
        if not isinstance(on, Axes) and (made := self._own_figure(call)):
            return made
        sheet = on if isinstance(on, Sheet) else on.sheet if isinstance(on, Axes) else None
        draws = function.role == "draw"
        if not isinstance(on, Axes) and (function.owner == "axes" or draws):
            on = self.current_axes(sheet)
        if not isinstance(on, Axes):
            return self._add(sheet or self.current_sheet(), call, None)
        if call.function == "plt.polar":
            on.panel.projection = "polar"
        result = self._add(on.sheet, call, on.panel)
        return (
            Axes(on.sheet, on.panel) if draws and not call.function.startswith("plt.") else result
        )

    def _add(self, sheet: Sheet, call: Call, panel: Panel | None) -> Result:
        call = replace(call, panel=panel)
        sheet.calls.append(call)
        return Result(sheet, call)

    def _create(self, call: Call, on: Thing, size: tuple[int | None, int | None]) -> Thing:
        name = call.function
        if name == "plt.figure":
            return self._figure(call)
        if name in ("plt.subplots", "plt.subplot_mosaic"):
            sheet = on if isinstance(on, Sheet) else self.new_sheet()
            sheet.calls.append(call)
            made = (
                grids.subplots(sheet, call, *size)
                if name == "plt.subplots"
                else grids.mosaic(sheet, call)
            )
            return made if isinstance(on, Sheet) else Several((sheet, made))
        if name in _TWINS:
            base = on if isinstance(on, Axes) else self.current_axes()
            panel = Panel(None, call.statement, cell=base.panel.cell, twin_of=base.panel)
            return self._panel(base.sheet, call, panel)
        sheet = (
            on
            if isinstance(on, Sheet)
            else on.sheet
            if isinstance(on, Axes)
            else self.current_sheet()
        )
        cell = grids.cell_of(call) if name in _ONE_PANEL else None
        same = next((p for p in sheet.panels if cell and p.cell == cell and call.pyplot), None)
        panel = same or Panel(None, call.statement, cell=cell, projection=grids.projection_of(call))
        if name in _ONE_PANEL:
            return self._panel(sheet, call, panel)
        made = self._add(sheet, call, on.panel if isinstance(on, Axes) else None)
        return Axes(sheet, panel) if "inset" in name else made

    def _figure(self, call: Call) -> Sheet:
        number = call.argument("num")
        key = number.value.literal if number else None
        is_known = isinstance(key, int | str)
        self.sheet = (self._numbered.get(key) if is_known else None) or self.new_sheet()
        self._numbered |= {key: self.sheet} if is_known else {}
        self.sheet.calls.append(call)
        return self.sheet

    def _panel(self, sheet: Sheet, call: Call, panel: Panel) -> Axes:
        sheet.panels += [panel] if panel not in sheet.panels else []
        sheet.current = panel
        self._add(sheet, call, panel)
        return Axes(sheet, panel)

    def _output(self, call: Call, on: Thing) -> None:
        own = on if isinstance(on, Sheet) else on.sheet if isinstance(on, Result | Axes) else None
        if sheet := own or self.sheet or next(reversed(self.sheets), None):
            sheet.calls.append(call)
        if not call.function.endswith("savefig") and (own is None or own is self.sheet):
            self.sheet = None
            self._numbered.clear()

    def _own_figure(self, call: Call) -> Thing:
        """Seaborn's grids and a table's plots open a figure; a column's plot does not."""
        is_grid = catalog().in_family("figure_level", call.function, call.kind)
        is_table = call.function.startswith(("df.", "pd.")) and not _is_column(call.receiver)
        if not (
            is_grid
            or (is_table and call.function != "df.boxplot")
            or call.function == "plt.matshow"
        ):
            return None
        if is_grid:
            many = not catalog().in_family("facets", call.function, call.kind)
            many = many or any(map(call.argument, ("row", "col")))
        else:
            split = call.argument("subplots")
            many = call.function in ("df.hist", "pd.plotting.scatter_matrix")
            many = many or bool(split and split.value.literal is not False)
        # A `plt.figure(figsize=...)` just before does nothing for it, but is meant to.
        unused = self.sheet if self.sheet and not self.sheet.panels else None
        sheet = unused or self.new_sheet()
        sheet.expression, sheet.current = None, Panel(None, call.statement, many=many)
        sheet.panels.append(sheet.current)
        result = self._add(sheet, call, sheet.current)
        if is_grid or call.function == "plt.matshow":
            return result
        return AxesArray(sheet) if many else Axes(sheet, sheet.current)


def _is_column(receiver: str) -> bool:
    selected = receiver.replace("[[", "").removesuffix(".plot")
    is_reshaped = any(word in receiver for word in ("unstack", "pivot", "to_frame", "reset_index"))
    return (
        not is_reshaped
        and ("[[" not in receiver)
        and any(mark in selected for mark in ('["', "['", "value_counts", ".size()", "Series"))
    )
