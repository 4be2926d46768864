"""Which names hold figures, panels and artists at the statement being traced."""

from __future__ import annotations

import re
from collections import ChainMap
from dataclasses import replace

from codemend_lsp.catalog.library import catalog
from codemend_lsp.script import grids
from codemend_lsp.script.building import Builder
from codemend_lsp.script.callees import Callees, is_axes_name, is_figure_name
from codemend_lsp.script.facts import UNKNOWN, Block, Panel
from codemend_lsp.script.outline import Place
from codemend_lsp.script.state import State
from codemend_lsp.script.syntax import Node
from codemend_lsp.script.things import Axes, AxesArray, Result, Several, Sheet, Thing


class Environment:
    def __init__(self, builder: Builder, callees: Callees, state: State) -> None:
        self._builder, self._outline, self._callees = builder, builder.outline, callees
        self.state = state
        self.known: ChainMap[str, Thing] = ChainMap()
        self.place = Place(0)
        self.returned: Thing = None  # by the helper that was traced last
        self._borrowed: Sheet | None = None  # holds the Axes that are made elsewhere

    def text(self, node: Node) -> str:
        return self._outline.source(self.place.line, node)

    def bind(self, target: Node, thing: Thing) -> None:
        if target.kind in ("tuple", "list"):
            things = (
                grids.items(thing)
                if isinstance(thing, AxesArray)
                else [thing] * len(target.children)
            )
            things = list(thing.things) if isinstance(thing, Several) else things
            for index, child in enumerate(target.children):
                self.bind(child.bare, things[index] if index < len(things) else None)
            return
        name = target.dotted
        if name is None or name == "_":
            return
        if thing is None:
            self.known.pop(name, None)
            return
        self.known[name] = thing
        is_local = (
            len(self.known.maps) > 1 and isinstance(thing, Sheet | Axes) and self._is_older(thing)
        )
        if isinstance(thing, Sheet) and not is_local:
            thing.expression = (
                name if thing.expression is None or self.returned else thing.expression
            )
        elif isinstance(thing, AxesArray):
            grids.name_cells(thing, name)
        elif isinstance(thing, Axes) and not thing.path and not is_local:
            self._name_panel(thing.panel, name)
        elif isinstance(thing, Result) and not thing.path:
            _name_grid(thing, name)

    def _is_older(self, thing: Sheet | Axes) -> bool:
        return (
            thing.expression if isinstance(thing, Sheet) else thing.panel.expression
        ) is not None

    def _name_panel(self, panel: Panel, name: str) -> None:
        statement = self._builder.statement(self.place)
        is_returned = (
            panel.made and len(panel.made.blocks) > len(statement.blocks) and self.returned
        )
        if panel.expression is None or is_returned or (panel.many and "[" in panel.expression):
            panel.expression, panel.made = name, statement

    def loop(self, target: Node, iterated: Thing) -> None:
        target = target.bare
        if isinstance(iterated, Several) and target.children:  # `zip` and `enumerate`
            for child, thing in zip(target.children, iterated.things, strict=False):
                self.loop(child, thing)
        elif isinstance(iterated, AxesArray) and target.kind == "name" and iterated.columns:
            self.known[target.name] = AxesArray(iterated.sheet)
        elif isinstance(iterated, AxesArray) and target.kind == "name":
            scope = self._builder.statement(self.place).blocks
            panel = self._for_several(target.name, iterated, scope)
            self.known[target.name] = Axes(iterated.sheet, panel)
        else:
            self.bind(target, iterated if isinstance(iterated, Result) else None)

    def _for_several(self, expression: str, array: AxesArray, scope: tuple[Block, ...]) -> Panel:
        projection = array.sheet.panels[0].projection if array.sheet.panels else ""
        return Panel(
            expression, None, scope, many=True, members=array.panels, projection=projection
        )

    def attribute(self, owner: Thing, name: str) -> Thing:
        if isinstance(owner, AxesArray):
            return replace(owner, columns=0) if name == "flat" else None
        if isinstance(owner, Sheet):
            return (
                AxesArray(owner, tuple(p for p in owner.panels if not p.many))
                if name == "axes"
                else None
            )
        if isinstance(owner, Axes | Result) and name in ("figure", "fig") and not owner.path:
            return owner.sheet
        if isinstance(owner, Result) and owner.call.panel and owner.call.function != "plt.colorbar":
            if name == "axes" and owner.call.function.startswith("sns."):
                return AxesArray(owner.sheet)
            if name in ("ax", "axes"):
                return Axes(owner.sheet, owner.call.panel)
        if isinstance(owner, Axes | Result):
            is_side = owner.path == "spines" and name in ("top", "bottom", "left", "right")
            return owner if is_side else replace(owner, path=f"{owner.path}.{name}".lstrip("."))
        return None

    def index(self, owner: Thing, node: Node) -> Thing:
        subscript = node.children[1].bare
        parts = subscript.children if subscript.kind == "tuple" else (subscript,)
        literal = self._builder.names.literal
        indexes = [slice(None) if self.text(p) == ":" else literal(p, self.place) for p in parts]
        if isinstance(owner, Several) and type(indexes[0]) is int:
            return next(iter(owner.things[indexes[0] :]), None)
        if not isinstance(owner, AxesArray):
            return owner if isinstance(owner, Axes | Result) else None
        if found := grids.indexed(owner, indexes):
            return found
        if subscript.kind == "slice":
            return AxesArray(owner.sheet)
        statement, text = self._builder.statement(self.place), self.text(node)
        if not owner.panels and UNKNOWN not in indexes:
            return self._once(text, owner.sheet, Panel(text, None))
        panel = self._for_several(text, owner, statement.blocks)
        return self._once(
            f"{text} in {[block.span for block in statement.blocks]}", owner.sheet, panel
        )

    def _once(self, key: str, sheet: Sheet, panel: Panel) -> Thing:
        """The same panel each time that the same expression is met."""
        known = self.known.get(key)
        if not (isinstance(known, Axes) and known.sheet is sheet):
            known = self.known[key] = Axes(sheet, panel)
            sheet.panels += [panel] if not panel.many else []
        return known

    def made_elsewhere(self, node: Node, method: str) -> Thing:
        """A parameter, an attribute or a snippet's name that can only be an Axes or a figure."""
        base = node
        while base.kind == "index":
            base = base.children[0].bare
        if node.kind in ("attribute", "index") and base.name in ("xaxis", "yaxis", "spines"):
            return self.attribute(self.made_elsewhere(base.children[0].bare, "plot"), base.name)
        name, text = base.dotted, self.text(node)
        is_figure = name is not None and is_figure_name(name)
        if not name or not (
            is_figure or is_axes_name(name) or self._callees.is_annotated(name, self.place)
        ):
            return None
        if not self._callees.may_be_artist(name, self.place, method, is_figure):
            return None
        sheet = self._borrowed = self._borrowed or self.state.current_sheet()
        if is_figure:
            sheet.expression, self.known[name] = sheet.expression or name, sheet
            return sheet
        blocks = self._builder.statement(self.place).blocks
        made = self._builder.names.binding(name, self.place)
        statement = (
            self._builder.statement(made.place) if made and made.how != "parameter" else None
        )
        functions = [depth for depth, block in enumerate(blocks, 1) if block.kind == "def"]
        is_looped = bool(re.search(r"\[.*[^\W\d]", text)) or bool(made and made.how == "loop")
        scope = blocks if is_looped else blocks[: max(functions, default=0)]
        found = self._once(
            text, sheet, Panel(text, None if is_looped else statement, scope, many=is_looped)
        )
        if isinstance(found, Axes):
            sheet.panels += [found.panel] if not sheet.panels else []
            sheet.current = sheet.current or found.panel
        return found


def _name_grid(grid: Result, name: str) -> None:
    """Seaborn's figures are reached through what its functions return."""
    call, panel = grid.call, grid.call.panel
    if call.function.startswith("sns.") and panel and panel.made is call.statement:
        grid.sheet.expression = f"{name}.figure"
        is_facets = catalog().in_family("facets", call.function, call.kind)
        grid.sheet.array = f"{name}.axes.flat" if is_facets else f"{name}.figure.axes"
        panel.expression = None if panel.many else f"{name}.ax"
