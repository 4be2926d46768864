"""Fills the slots that stand for what the plot shows already: its names, members and texts."""

from __future__ import annotations

import re

from codemend_lsp.facts.figures import Call, Panel
from codemend_lsp.facts.plotted import plotted, series_names
from codemend_lsp.facts.present import present
from codemend_lsp.facts.series import is_a
from codemend_lsp.planning.action import Action, Usage
from codemend_lsp.planning.bindings import Bindings
from codemend_lsp.planning.picking import pick_test
from codemend_lsp.planning.template import Slot
from codemend_lsp.planning.typesetting import scripted, stressed
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.imports import Dialect

SHOWN = ("item", "items", "captions", "pick", "ink", "stressed", "lowered", "raised")


class Shown:
    def __init__(self, action: Action, dialect: Dialect, bindings: Bindings, usage: Usage) -> None:
        self._action, self._dialect = action, dialect
        self._bindings, self._usage = bindings, usage

    def value(self, slot: Slot, call: Call | None, panel: Panel | None) -> str | None:
        match slot.name:
            case "item":
                return self._item(call, slot.nth)
            case "items":
                return self._items()
            case "captions":
                return self._captions(call)
            case "pick":
                return self._pick(call, panel, slot.part)
            case "ink":
                return self._ink(call, panel)
            case "stressed":
                return self._stressed(call, slot.part)
        return self._scripted(call, slot.part, slot.name)

    def _scripted(self, call: Call | None, name: str, level: str) -> str | None:
        values = self._action.values
        self._usage.main += [one.span for one in (*values.of("text"), *values.of("number"))]
        source = call and scripted(call, name, level)
        return self._dialect.value(source) if source else None

    def _stressed(self, call: Call | None, face: str) -> str | None:
        said = self._action.values.quoted("text")[:1]
        self._usage.main += [one.span for one in said]
        source = call and stressed(call, literal_of(said[0].source) if said else "", face)
        return self._dialect.value(source) if source else None

    def _pick(self, call: Call | None, panel: Panel | None, sort: str) -> str | None:
        self._usage.is_aimed = True
        test = call and pick_test(self._action.scene, call, sort, "\2")
        test = test and self._dialect.translate(test)
        return test.replace("\2", self._bindings.axes(panel)) if test else None

    def _ink(self, call: Call | None, panel: Panel | None) -> str | None:
        """The one colour of the series, for a statement right after the call that draws it."""
        figure = self._action.scene.figure
        if figure is None or call is None:
            return None
        mapped = call.argument("c")
        own = mapped.value if mapped else present(figure, call, ["color"])
        is_column = mapped and (call.argument("data") or call.function == "df.plot")
        if own and not is_column and isinstance(ink := own.literal, str):
            return self._dialect.value(repr(ink))
        if call.function == "plt.scatter" and not mapped:
            drawn = "collections[-1].get_facecolor()[0]"
        elif call.function in ("plt.plot", "plt.step"):
            drawn = "lines[-1].get_color()"
        else:
            return self._dialect.value("'black'")
        return f"{self._bindings.axes(panel)}.{drawn}"

    def _items(self) -> str | None:
        target = self._action.scene.target
        self._usage.is_aimed = True
        names = () if target.inverted else target.pick.names
        return self._dialect.value(repr(list(names))) if names else None

    def _captions(self, call: Call | None) -> str | None:
        """The column or index that names each point, of the rows that the call draws."""
        scene, rows = (
            self._action.scene,
            re.match(r"\w+(?=\[)", (call and plotted(call, "xs")) or ""),
        )
        names = set(scene.target.pick.names)
        columns = (c for table in scene.tables() for c in table.columns if c.kind == "category")
        found = next((c for c in columns if (names & set(c.values) if names else c.unique)), None)
        if rows and found:
            return self._dialect.value(f"{rows[0]}[{found.name!r}]")
        own = (table for table in scene.tables() if rows and table.name == rows[0] and not names)
        return next((f"{table.name}.index" for table in own if len(table.index) == 1), None)

    def _item(self, call: Call | None, nth: int) -> str | None:
        target = self._action.scene.target
        if target.inverted:
            return None
        self._usage.is_aimed = True
        if target.pick.names[nth:]:
            return self._dialect.value(repr(target.pick.names[nth]))
        if nth:
            return None
        if len(target.calls) == 1 and not call and (label := target.calls[0].argument("label")):
            return label.value.text
        if call and target.pick.ordinals and is_a(call, "lines"):
            names = series_names(call)
            return names and f"{names}[{target.pick.ordinals[0]}]"
        categories = plotted(call, "categories") if call and target.pick.ordinals else None
        if categories and call and call.function.startswith("sns."):
            return f"{categories}.unique()[{target.pick.ordinals[0]}]"
        return categories and f"list({categories})[{target.pick.ordinals[0]}]"
