"""Follows a run of statements, to learn which figure and panel each plotting call is for."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.catalog.entries import Function
from codemend_lsp.script import grids
from codemend_lsp.script.building import Builder, elements_of
from codemend_lsp.script.callees import Callees, is_axes_name, is_figure_name, rc_key
from codemend_lsp.script.facts import UNKNOWN, Argument, Call, Panel, Span, Use
from codemend_lsp.script.limits import DEEPEST_HELPERS
from codemend_lsp.script.outline import Place
from codemend_lsp.script.state import State
from codemend_lsp.script.syntax import Clause, Node
from codemend_lsp.script.things import Axes, AxesArray, Library, Result, Several, Sheet, Thing

_FLATTENING = ("flat", "flatten", "ravel", "values", "tolist", "reshape")
_PASSING = ("list", "reversed", "ravel", "array", "atleast_1d")
_MAKES_FIGURE = frozenset(["subplots", "figure", "subplot_mosaic"])


class Tracer:
    def __init__(self, builder: Builder, callees: Callees) -> None:
        self._builder, self._outline, self._callees = builder, builder.outline, callees
        self.state = State()
        self._known: ChainMap[str, Thing] = ChainMap()
        self._place = Place(0)
        self.helpers: dict[int, tuple[dict[str, Panel], list[Sheet]]] = {}  # by their `def` line
        self._returned: Thing = None
        self._borrowed: Sheet | None = None  # holds the Axes that are made elsewhere

    def trace(self, numbers: Sequence[int]) -> None:
        outline, cell = self._outline, None
        for number in numbers:
            line = outline.lines[number]
            if line.name or line.head in ("import", "magic") or not self._may_matter(number):
                continue
            if outline.cells and cell != (cell := outline.cell(number)):
                self.state.sheet = None
            for part, clause in enumerate(line.clauses):
                self._place = Place(number, part)
                self._clause(clause)

    def _may_matter(self, number: int) -> bool:
        line = self._outline.lines[number]
        return self._callees.may_plot(line) or any(word in self._known for word in line.words)

    def _clause(self, clause: Clause) -> None:
        place = self._place
        if clause.kind == "for":
            self._loop(clause.targets[0], self._evaluate(clause.values[0]))
        elif clause.targets and (key := rc_key(clause.targets[0], self._library)):
            self._set_rc(key, clause)
        else:
            for value in clause.values:
                thing = self._evaluate(value)
                self._place = place
                if clause.kind == "leave":
                    self._returned = thing
                for target in clause.targets if clause.kind == "plain" else ():
                    self._bind(target.bare, thing)

    def _text(self, node: Node) -> str:
        return self._outline.source(self._place.line, node)

    def _library(self, node: Node) -> str | None:
        return self._callees.library(node, self._place)

    def _bind(self, target: Node, thing: Thing) -> None:
        if target.kind in ("tuple", "list"):
            things = (
                grids.items(thing)
                if isinstance(thing, AxesArray)
                else [thing] * len(target.children)
            )
            things = list(thing.things) if isinstance(thing, Several) else things
            for index, child in enumerate(target.children):
                self._bind(child.bare, things[index] if index < len(things) else None)
            return
        name = target.dotted
        if name is None or name == "_":
            return
        if thing is None:
            self._known.pop(name, None)
            return
        self._known[name] = thing
        is_local = (
            len(self._known.maps) > 1 and isinstance(thing, Sheet | Axes) and self._is_older(thing)
        )
        if isinstance(thing, Sheet) and not is_local:
            thing.expression = (
                name if thing.expression is None or self._returned else thing.expression
            )
        elif isinstance(thing, AxesArray):
            grids.name_cells(thing, name)
        elif isinstance(thing, Axes) and not thing.path and not is_local:
            self._name_panel(thing.panel, name)
        elif (
            isinstance(thing, Result) and thing.call.function.startswith("sns.") and not thing.path
        ):
            if thing.call.panel and thing.call.panel.made is thing.call.statement:
                thing.sheet.expression = f"{name}.figure"
                thing.sheet.array = (
                    f"{name}.figure.axes" if "oint" in thing.call.function else f"{name}.axes.flat"
                )
                if not thing.call.panel.many:
                    thing.call.panel.expression = f"{name}.ax"

    def _is_older(self, thing: Sheet | Axes) -> bool:
        return (
            thing.expression if isinstance(thing, Sheet) else thing.panel.expression
        ) is not None

    def _name_panel(self, panel: Panel, name: str) -> None:
        statement = self._builder.statement(self._place)
        is_returned = (
            panel.made and len(panel.made.blocks) > len(statement.blocks) and self._returned
        )
        if panel.expression is None or is_returned or (panel.many and "[" in panel.expression):
            panel.expression, panel.made = name, statement

    def _loop(self, target: Node, iterated: Thing) -> None:
        target = target.bare
        if isinstance(iterated, Several) and target.children:  # `zip` and `enumerate`
            for child, thing in zip(target.children, iterated.things, strict=False):
                self._loop(child, thing)
        elif isinstance(iterated, AxesArray) and target.kind == "name" and iterated.columns:
            self._known[target.name] = AxesArray(iterated.sheet)
        elif isinstance(iterated, AxesArray) and target.kind == "name":
            scope = self._builder.statement(self._place).blocks
            panel = self._for_several(target.name, iterated, scope)
            self._known[target.name] = Axes(iterated.sheet, panel)
        else:
            self._bind(target, iterated if isinstance(iterated, Result) else None)

    def _for_several(self, expression: str, array: AxesArray, scope: tuple) -> Panel:
        projection = array.sheet.panels[0].projection if array.sheet.panels else ""
        return Panel(
            expression, None, scope, many=True, members=array.panels, projection=projection
        )

    def _evaluate(self, node: Node) -> Thing:
        node = node.bare
        if (dotted := node.dotted) and dotted in self._known:
            return self._known[dotted]
        if node.kind in ("name", "attribute") and (path := self._library(node)):
            return Library(path)
        if node.kind == "attribute":
            return self._attribute(self._evaluate(node.children[0]), node.name)
        if node.kind == "index":
            return self._index(self._evaluate(node.children[0]), node)
        if node.kind == "call":
            return self._call(node)
        things = [self._evaluate(child) for child in node.children]
        if node.kind not in ("tuple", "list") or not any(things):
            return things[0] if node.kind == "keyword" else None
        axes = [thing for thing in things if isinstance(thing, Axes)]
        if len(axes) == len(things):
            return AxesArray(axes[0].sheet, tuple(thing.panel for thing in axes))
        return Several(tuple(things))

    def _attribute(self, owner: Thing, name: str) -> Thing:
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

    def _index(self, owner: Thing, node: Node) -> Thing:
        subscript = node.children[1].bare
        parts = subscript.children if subscript.kind == "tuple" else (subscript,)
        literal = self._builder.names.literal
        indexes = [slice(None) if self._text(p) == ":" else literal(p, self._place) for p in parts]
        if isinstance(owner, Several) and type(indexes[0]) is int:
            return next(iter(owner.things[indexes[0] :]), None)
        if not isinstance(owner, AxesArray):
            return owner if isinstance(owner, Axes | Result) else None
        if found := grids.indexed(owner, indexes):
            return found
        if subscript.kind == "slice":
            return AxesArray(owner.sheet)
        statement, text = self._builder.statement(self._place), self._text(node)
        if not owner.panels and UNKNOWN not in indexes:
            return self._once(text, owner.sheet, Panel(text, None))
        panel = self._for_several(text, owner, statement.blocks)
        return self._once(
            f"{text} in {[block.span for block in statement.blocks]}", owner.sheet, panel
        )

    def _once(self, key: str, sheet: Sheet, panel: Panel) -> Thing:
        """The same panel each time that the same expression is met."""
        known = self._known.get(key)
        if not (isinstance(known, Axes) and known.sheet is sheet):
            known = self._known[key] = Axes(sheet, panel)
            sheet.panels += [panel] if not panel.many else []
        return known

    def _call(self, node: Node) -> Thing:
        callee, place = node.children[0], self._place
        receiver = self._evaluate(callee.children[0]) if callee.kind == "attribute" else None
        if callee.kind == "attribute" and receiver is None:
            receiver = self._made_elsewhere(callee.children[0].bare, callee.name)
        things = [self._evaluate(child) for child in node.children[1:]]
        self._place = place
        if (plain := self._without_call(callee, receiver, things)) is not None:
            return plain
        found = self._callees.function(node, place, receiver)
        if found is None:
            return self._helper(node, things)
        function, kind = found
        given = [
            t
            for child, t in zip(node.children[1:], things, strict=True)
            if child.name == "ax" and child.kind == "keyword"
        ]
        if (keyword := node.keyword("ax")) and given == [None]:
            given = [self._made_elsewhere(keyword.bare, "plot")]
        on = receiver if not isinstance(receiver, Library) else None
        if function.role == "draw" or (on is None and function.name != "plt.colorbar"):
            first = things[:1] if function.owner == "library" or function.role == "output" else []
            on = next(
                filter(None, [*given, on, *(t for t in first if not isinstance(t, Library))]), None
            )
        if function.owner == "library" and isinstance(on, Result):
            on = Axes(on.sheet, on.call.panel) if on.call.panel else on.sheet
        sizes = [
            node.keyword(n) or next(iter(node.positional[at:]), None)
            for at, n in enumerate(("nrows", "ncols"))
        ]
        count = self._builder.names.count
        rows, columns = (
            count(size, place) if size and function.name == "plt.subplots" else 1 for size in sizes
        )
        return self.state.record(
            self._fact(node, function, kind, receiver), function, on, (rows, columns)
        )

    def _without_call(self, callee: Node, receiver: Thing, things: list[Thing]) -> Thing:
        """Calls that only hand over a figure or its panels."""
        name, state = callee.name, self.state
        if isinstance(receiver, AxesArray) and name in _FLATTENING:
            return replace(receiver, columns=0, keys=())
        if name in ("gca", "gcf", "sca") and (isinstance(receiver, Sheet) or self._library(callee)):
            if name == "sca" and things and isinstance(things[0], Axes):
                state.sheet, things[0].sheet.current = things[0].sheet, things[0].panel
            sheet = receiver if isinstance(receiver, Sheet) else state.current_sheet()
            return sheet if name == "gcf" else state.current_axes(sheet)
        if name in ("get_figure", "get_axes") and receiver:
            return self._attribute(receiver, name.removeprefix("get_"))
        if any(things) and name in ("zip", "enumerate") and callee.kind == "name":
            return Several((None, things[0]) if name == "enumerate" else tuple(things))
        if name in _PASSING and things and isinstance(things[0], AxesArray):
            return replace(things[0], columns=0) if name == "ravel" else things[0]
        return None

    def _made_elsewhere(self, node: Node, method: str) -> Thing:
        """A parameter, an attribute or a snippet's name that can only be an Axes or a figure."""
        base = node
        while base.kind == "index":
            base = base.children[0].bare
        if node.kind in ("attribute", "index") and base.name in ("xaxis", "yaxis", "spines"):
            return self._attribute(self._made_elsewhere(base.children[0].bare, "plot"), base.name)
        name, text = base.dotted, self._text(node)
        is_figure = name is not None and is_figure_name(name)
        if not name or not (
            is_figure or is_axes_name(name) or self._callees.is_annotated(name, self._place)
        ):
            return None
        if not self._callees.may_be_artist(name, self._place, method, is_figure):
            return None
        sheet = self._borrowed = self._borrowed or self.state.current_sheet()
        if is_figure:
            sheet.expression, self._known[name] = sheet.expression or name, sheet
            return sheet
        blocks = self._builder.statement(self._place).blocks
        made = self._builder.names.binding(name, self._place)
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

    def _helper(self, node: Node, things: list[Thing]) -> Thing:
        """A call of the script's own function, or of any other that is handed a panel."""
        place, statement = self._place, self._builder.statement(self._place)
        axes = [thing for thing in things if isinstance(thing, Axes) and not thing.path]
        header = self._callees.definition(node.children[0], place)
        if header is not None and not any(isinstance(t, Axes | AxesArray | Sheet) for t in things):
            words = self._callees.words_in(header)
            is_kept = bool(self._outline.clause(place).targets) and "return" in words
            header = None if words & _MAKES_FIGURE and not is_kept else header
        returned, sheets = self._enter(header, node, things) if header is not None else (None, [])
        strings = tuple(
            n.literal for c in node.children[1:] for n in c.walk() if isinstance(n.literal, str)
        )
        for sheet in dict.fromkeys([*(thing.sheet for thing in axes), *sheets]):
            panels = tuple(thing.panel for thing in axes if thing.sheet is sheet)
            sheet.uses.append(Use(statement, panels or tuple(sheet.panels), strings))
        return returned

    def _enter(self, header: int, node: Node, things: list[Thing]) -> tuple[Thing, list[Sheet]]:
        """A helper is traced once; later calls only add to what its parameters stand for."""
        place, parameters = self._place, self._outline.clause(Place(header)).targets
        names = [p.name for p in parameters if p.name not in ("self", "cls")]
        given = {
            child.name if child.kind == "keyword" else next(iter(names[at:]), ""): thing
            for at, (child, thing) in enumerate(zip(node.children[1:], things, strict=True))
        }
        if header in self.helpers:
            panels, sheets = self.helpers[header]
            for name, thing in given.items():
                if name in panels and isinstance(thing, Axes):
                    panels[name].members += thing.panel.members or (thing.panel,)
            return None, sheets
        if len(self._known.maps) > DEEPEST_HELPERS:
            return None, []
        scope = self._builder.statement(Place(header)).blocks
        panels = {
            name: Panel(
                name,
                None,
                scope,
                many=True,
                members=t.panel.members or (t.panel,),
                projection=t.panel.projection,
            )
            for name, t in given.items()
            if isinstance(t, Axes)
        }
        own = {
            n: Axes(t.sheet, panels[n]) if isinstance(t, Axes) else t for n, t in given.items() if t
        }
        self.helpers[header] = panels, (sheets := [])
        counts = {sheet: len(sheet.calls) for sheet in self.state.sheets}
        self._known, self._returned = self._known.new_child(own), None
        self.trace(self._outline.body(header))
        shared = {
            name: thing for name, thing in self._known.maps[0].items() if name.startswith("self.")
        }
        self._known, self._place = self._known.parents, place
        self._known.update(shared)
        sheets += [s for s in self.state.sheets if len(s.calls) > counts.get(s, 0)]
        returned = self._returned
        if isinstance(returned, Axes) and returned.panel in panels.values():
            returned = Axes(returned.sheet, returned.panel.members[0])
        return returned, sheets

    def _fact(self, node: Node, function: Function, kind: str, receiver: Thing) -> Call:
        builder, place, callee = self._builder, self._place, node.children[0]
        clause = self._outline.clause(place)
        whole = (
            clause.kind == "plain"
            and clause.values[0].bare is node
            and not self._outline.is_header(place)
        )
        target = clause.targets[0].bare if whole and clause.targets else None
        while target and target.kind in ("tuple", "list") and len(target.children) == 1:
            target = target.children[0].bare
        arguments = builder.arguments(node, place, function)
        if function.name == "plt.rcParams.update" and arguments and arguments[0].value.entries:
            arguments = (replace(arguments[0], name="", stars=2),)
        parens, closed = builder.parens(node, place)
        name_end = self._outline.span(place.line, callee).end
        return Call(
            function=function.name,
            kind=kind,
            receiver=self._text(callee.children[0]) if callee.kind == "attribute" else "",
            pyplot=function.name.startswith("plt.")
            and not isinstance(receiver, Sheet | Axes | Result),
            span=self._outline.span(place.line, node),
            callee=Span(name_end - len(callee.name), name_end),
            parens=parens,
            closed=closed,
            arguments=arguments,
            statement=builder.statement(place),
            whole=whole,
            result=target.dotted if target else None,
            panel=None,
            source=receiver.call if isinstance(receiver, Result) else None,
            elements=elements_of(function, arguments),
        )

    def _set_rc(self, key: str, clause: Clause) -> None:
        statement = self._builder.statement(self._place)
        value, name = self._builder.value(clause.values[0], self._place), "plt.rcParams.update"
        span = self._outline.span(self._place.line, clause.targets[0])
        self.state.style_calls.append(
            Call(
                name, "", "", True, statement.span, span, None, True,
                (Argument(key, key, statement.span, value),), statement, True, None, None, None,
                (name, f"{name}@{key}"),
            )
        )  # fmt: skip
