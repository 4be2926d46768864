"""Carries out the steps of one way."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from codemend_lsp.catalog.cookbook import Way, element_of, function_of
from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.habits import keyword_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call, Panel
from codemend_lsp.facts.series import loops_of, panels_of, panels_with, role_of
from codemend_lsp.planning.action import Action, Usage
from codemend_lsp.planning.bindings import ANY_PANEL, Bindings, tidied
from codemend_lsp.planning.conditions import calls_named
from codemend_lsp.planning.deleting import delete_calls
from codemend_lsp.planning.extras import met_anyway
from codemend_lsp.planning.insertions import Insertions, Site, with_any_values
from codemend_lsp.planning.invoking import Invoker
from codemend_lsp.planning.legends import panels_with_legend
from codemend_lsp.planning.merging import is_on
from codemend_lsp.planning.placement import open_place
from codemend_lsp.planning.selecting import panel_condition
from codemend_lsp.planning.slots import Filler, Spot
from codemend_lsp.planning.template import CALL_BINDINGS, Step, Template, parse
from codemend_lsp.planning.text_dates import convert_text_dates
from codemend_lsp.planning.updates import Updates
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.syntax.basics import Span

_OWN_FIGURE = re.compile(r"plt\.(figure|subplots|subplot_mosaic)\(")
_NEEDS_LEGEND = re.compile(r"move_legend\(\$ax|^[^\n]*\$ax\.get_legend\(\)\.")  # or it raises
_IMPORT = re.compile("(from|import) ")
_PREAMBLE = 300  # characters around a figure in which a recipe's own statements may stand
_AT = {"style": "start", "layout": "layout", "output": "output"}


class Writer:
    def __init__(self, action: Action, way: Way, template: Template, calls: Sequence[Call]) -> None:
        self._scene = scene = action.scene
        template = _showing(action, way) or template
        self._action, self._way, self._template, self._calls = action, way, template, calls
        offset = (
            scene.figure.span.start
            if scene.figure
            else open_place(scene.script, scene.cursor).offset
        )
        self.draft = Draft(scene.script, Dialect(scene.script, offset))
        self._bindings = Bindings(scene, self.draft)
        self.usage = Usage()
        self.filler = Filler(action, template, self.draft, self._bindings, self.usage, len(calls))
        self._insertions = Insertions(action, self.draft, self._bindings, self.usage)
        self._updates = Updates(action, template, self.filler, self._insertions)
        self._deleted: list[Call] = []
        self._own_figure = action.draws and not way.on and not way.at and _makes_figure(way.do)
        self._again = way.on if way.at == "after" and action.role == "output" else ()
        self._invoker = Invoker(
            action, self.draft, self.filler, self._updates, self._own_figure, self._again
        )

    def write(self) -> Draft:
        self.filler.claim()
        if self._is_written():
            raise AlreadySo
        self.draft.dialect.reserve(self._template.locals)
        if "mdates." in self._way.do:
            convert_text_dates(self._scene, self.draft)
        for turn, (calls, panel) in enumerate(self._rounds()):
            for step in self._template.steps:
                if step.action in ("code", "invoke"):
                    bound = calls[-(self._way.at == "after")] if calls else None
                    for series in self.filler.turns(step):
                        own = self._panel_of_series(series) or panel
                        self._add(step, Spot(bound, own, turn, series=series))
                    continue
                for index, call in enumerate(calls):
                    self._change(step, Spot(call, panel, turn + index), call)
        self._updates.write()
        self._bindings.naming.finish()
        dropped = calls_named(self._scene.calls, self._way.drops.split())
        statements.remove(self.draft, (c.statement for c in dropped if c.whole and not c.result))
        if self._deleted:
            delete_calls(self._scene, self.draft, self._deleted)
            self.usage.is_aimed = True
        self._make_room()
        self.usage.extra += met_anyway(self._action.values, self._way.do)
        self.usage.extra += self._data_drawn() + self._described()
        if self._insertions.lines:
            restyled = () if self._action.draws or self._again else self._restyled()
            self._insertions.write(restyled, self._invoker.superseded)
        return self.draft

    def _data_drawn(self) -> list[Span]:
        """ "The peak of `load`" only says which plot is meant."""
        if not (self._calls and self._action.values.plots_data):
            return []
        drawn = " ".join(self.draft.source(call.span) for call in self._calls)
        named = (d for d in self._scene.data if re.search(rf"\b{re.escape(d.name)}\b", drawn))
        return [datum.span for datum in named if datum.span]

    def _described(self) -> list[Span]:
        """A text may be an example of a format, or quote what is to go."""
        values, text = self._action.values, self._scene.script.text
        if self._way.texts == "examples":
            shares = (one for one in values.of("number") if one.parts.get("unit") == "%")
            return [one.span for one in (*values.of("text"), *shares)]
        quoted = values.of("text") if self._action.manner == "off" else ()
        return [one.span for one in quoted if str(literal_of(one.source)) in text]

    def _is_written(self) -> bool:
        """Whether a recipe that rewrites a call's data, as sorting does, has been applied."""
        scene, steps = self._scene, self._template.steps
        is_plain = self._action.manner in ("set", "on") and scene.values.is_empty
        rewrites = any(step.action in ("set", "replace") for step in steps)
        if (
            scene.figure is None
            or scene.target.named
            or scene.target.singles_out
            or not (is_plain and rewrites)
        ):
            return False
        own = [step.text for step in steps if step.has_locals and step.action == "code"]
        binds = scene.script.binds
        if not own or not all(binds(n) and not binds(f"{n}_2") for n in self._template.locals):
            return False
        start, end = scene.figure.span
        near = scene.script.text[max(0, start - _PREAMBLE) : end + _PREAMBLE]
        return all(re.search(with_any_values(text), near) for text in own)

    def _restyled(self) -> list[str]:
        """Asked again, a mark at another place or with other text is one more mark."""
        values = self.filler.values
        if self._action.role != "mark":
            return values
        styles = [value for value in values if re.fullmatch(r"['\"][#\w:.-]*['\"]", value)]
        has_text = any(slot.name == "text" for slot in self._template.slots)
        return [] if has_text else styles

    def _rounds(self) -> Iterator[tuple[Sequence[Call], Panel | None]]:
        steps, scene = self._template.steps, self._scene
        uses_call = any(step.bindings.intersection(CALL_BINDINGS) for step in steps)
        on_panel = any(step.on_panel for step in steps)
        each = self._way.each or ("call" if uses_call else "panel" if on_panel else "figure")
        panels = self._panels()
        if each == "call":
            yield from (([call], panel) for call in self._calls for panel in self._panels_of(call))
        elif each in ("figure", "series") or not panels:
            yield self._calls, next(iter(panels), None)
        elif uses_call and self._calls and all(call.panel for call in self._calls):
            # In a loop or a helper, what a call returns is at hand only beside it.
            by_panel: dict[Panel | None, list[Call]] = {}
            for call in self._calls:
                by_panel.setdefault(call.panel, []).append(call)
            yield from ((calls, panel) for panel, calls in by_panel.items())
        else:
            for panel in panels:
                calls = [call for call in self._calls if is_on(scene, call, panel)]
                if calls or not self._way.on:
                    yield calls, panel

    def _panels(self) -> Sequence[Panel]:
        scene, target = self._scene, self._scene.target
        if self._own_figure or scene.figure is None:
            return ()
        if self._way.each == "axes":
            meant = {panel.twin_of or panel for panel in target.panels}
            twins = [panel for panel in panels_of(scene.figure) if panel.twin_of in meant]
            return list(dict.fromkeys([*target.panels, *twins, *(p.twin_of or p for p in twins)]))
        if _NEEDS_LEGEND.search(self._way.do):
            keyed = panels_with_legend(scene.figure, scene.calls)
            if keyed.isdisjoint(target.panels):
                raise Unfit
            return [panel for panel in target.panels if panel in keyed]
        if target.named or self._way.on:
            return target.panels
        panels = [panel for panel in target.panels if not (panel.twin_of or panel.is_inset)]
        drawing = (call for call in scene.calls if role_of(call) == "draw")
        drawn = panels_with(drawing, scene.figure)
        if self._action.draws:
            return [panel for panel in panels if panel not in drawn][:1] or panels[-1:]
        is_key = function_of(element_of(self._action.label)) == "plt.legend"
        return [panel for panel in panels if panel in drawn or not is_key] or panels

    def _panel_of_series(self, series: int | None) -> Panel | None:
        if self._way.each != "series" or series is None or self._scene.figure is None:
            return None
        panels = panels_of(self._scene.figure)
        if series >= len(panels):
            raise Unfit
        return panels[series]

    def _panels_of(self, call: Call) -> Sequence[Panel | None]:
        if call.panel is None:
            return self._panels()[:1] or [None]
        return [call.panel]

    def _change(self, step: Step, spot: Spot, call: Call) -> None:
        function = catalog().function(call.function, call.kind)
        if step.action == "set":
            self._updates.add(
                call, self._updates.arguments(step, spot._replace(function=function, changed=call))
            )
        elif step.action == "delete" and step.argument:
            self._updates.add(call, {step.argument: None})
        elif step.action == "delete":
            self._deleted.append(call)
        elif step.action == "replace":
            if panel_condition(self._scene, call):
                raise Unfit  # the call serves other panels too
            code = tidied(self.filler.code(step.text, spot))
            code = code.replace(ANY_PANEL, (spot.panel and self._bindings.named(spot.panel)) or "")
            if not self.draft.script.text.startswith(code, call.span.start):
                self.draft.replace(call.span, code)
            self.draft.written.append(code)
        elif not step.argument:
            self.draft.replace(call.callee, step.text)
            self.draft.written.append(f"{step.text}(…)")
        elif (argument := call.argument(step.argument)) and argument.keyword:
            written = self.draft.source(argument.span).replace(argument.keyword, step.text, 1)
            name = Span(argument.span.start, argument.value.span.start)
            self.draft.replace(name, written[: len(written) - len(argument.value.text)])
        self.draft.anchors += [call.span] if step.action in ("replace", "rename") else []

    def _add(self, step: Step, spot: Spot) -> None:
        function = step.function
        if step.receiver == "result" and spot.call:
            function = catalog().function(f"{spot.call.function}.{step.path.replace('()', '')}")
        if step.receiver in ("base", "twin"):
            spot = spot._replace(panel=self._bindings.of_pair(step.receiver))
        if function is None:
            code = self.filler.code(step.text, spot)
        elif (
            code := self._invoker.statement(step, spot._replace(function=function), function)
        ) == "":
            return
        self._insertions.add(self._site(step, spot, function), code, once=not step.has_locals)

    def _site(self, step: Step, spot: Spot, function: Function | None) -> Site:
        placer, call = self._scene.placer, spot.call
        if self._own_figure:
            return Site("own")
        if _IMPORT.match(step.text):  # it goes wherever its first use goes
            user = next(one for one in self._template.steps if not _IMPORT.match(one.text))
            return self._site(user, spot, user.function)
        at = self._way.at or _AT.get(function.role if function else "", "end")
        together = self._template.locals and (step.has_locals or at == "end")
        bindings = (
            frozenset().union(*(s.bindings for s in self._template.steps))
            if together
            else step.bindings
        )
        uses_call = call and bindings.intersection(CALL_BINDINGS)
        if call and (
            at in ("after", "before")
            or (uses_call and placer and not placer.is_home(call.statement))
            or (uses_call and self._is_named_after_its_loop(call))
        ):
            return Site(at, spot.panel, call)
        on_panel = any(s.on_panel for s in self._template.steps) if together else step.on_panel
        is_spread = bindings & {"twin", "base", "axes"}
        site = Site(at, spot.panel if on_panel else None)
        return site if not is_spread or "ax" in bindings else Site(at)

    def _is_named_after_its_loop(self, call: Call) -> bool:
        """Such a name stands for the last pass's panel alone."""
        start = call.panel.made.span.start if call.panel and call.panel.made else 0
        return any(loop.span.end <= start for loop in loops_of([call]))

    def _make_room(self) -> None:
        """A legend outside its panel would be cut off."""
        if not self.filler.also:
            return
        written = " ".join(self.draft.written) + " ".join(
            map(" ".join, self._insertions.lines.values())
        )
        calls, figure = self._scene.calls, self._scene.figure
        if "bbox_to_anchor" not in written or "tight_layout" in written:
            return
        laid_out = any("layout" in element for call in calls for element in call.elements)
        if not laid_out and not calls_named(calls, ["figure_level", "plt.figlegend"]):
            named = figure and figure.expression
            code = (
                f"{named}.tight_layout()"
                if named
                else self.draft.dialect.value("plt.tight_layout()")
            )
            self._insertions.add(Site("layout"), code, once=True)


def _showing(action: Action, way: Way) -> Template | None:
    """With the call that shows the keyword, as a legend does a label, if the script lacks it."""
    function, _, keyword = action.label.partition("@")
    shower = keyword_habit(function, "", keyword).shown_by if function.startswith("plt.") else ""
    if not shower or action.manner == "off" or "$keyword" in way.do:
        return None
    is_there = f"{shower.rpartition('.')[2]}(" in action.scene.script.text + way.do
    return None if is_there else parse(f"{way.do}\n{shower}()")


def _makes_figure(do: str) -> bool:
    drawn = re.findall(r"sns\.\w+", do)
    return bool(_OWN_FIGURE.search(do)) or any(
        catalog().in_family("figure_level", f) for f in drawn
    )
