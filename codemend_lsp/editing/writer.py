"""Carries out the steps of one way."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codemend_lsp.catalog.cookbook import Way
from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.editing import statements
from codemend_lsp.editing.arguments import CallEditor, New, spelt
from codemend_lsp.editing.bindings import ANY_PANEL, Bindings, tidied
from codemend_lsp.editing.conditions import calls_named, uses_pyplot
from codemend_lsp.editing.draft import Draft
from codemend_lsp.editing.extras import extras
from codemend_lsp.editing.imports import Dialect
from codemend_lsp.editing.insertions import Insertions, Site
from codemend_lsp.editing.job import Job
from codemend_lsp.editing.merging import existing_call, is_on
from codemend_lsp.editing.slots import Filler, Spot
from codemend_lsp.editing.template import CALL_BINDINGS, Step, Template
from codemend_lsp.editing.unfit import Unfit
from codemend_lsp.script.facts import Call, Panel, Span
from codemend_lsp.wishes.panels import stands_for
from codemend_lsp.wishes.present import present
from codemend_lsp.wishes.series import role_of

_OWN_FIGURE = re.compile(r"plt\.(figure|subplots|subplot_mosaic)\(")
_PYPLOT_CALL = re.compile(r"plt\.(\w+)\(")
_AT = {"style": "start", "layout": "layout", "output": "output"}


class Writer:
    def __init__(self, job: Job, way: Way, template: Template, calls: Sequence[Call]) -> None:
        scene = job.scene
        self._job, self._scene, self._way, self._template, self._calls = (
            job,
            scene,
            way,
            template,
            calls,
        )
        offset = scene.figure.span.start if scene.figure else len(scene.script.text)
        self.draft = Draft(scene.script, Dialect(scene.script, offset))
        self._bindings = Bindings(scene, self.draft)
        self.filler = Filler(job, template, self.draft, self._bindings)
        self._insertions = Insertions(job, self.draft, self._bindings)
        self._updates: dict[Call, dict[str, New]] = {}
        self._deleted: list[Call] = []
        self._own_figure = job.draws and not way.on and not way.at and _makes_figure(way.do)
        self._main = next((step for step in template.steps if _takes_extras(step)), None)

    def write(self) -> Draft:
        self.filler.claim()
        self.draft.dialect.reserve(self._template.locals)
        for turn, (calls, panel) in enumerate(self._rounds()):
            for step in self._template.steps:
                if step.action in ("code", "invoke"):
                    self._add(step, Spot(calls[0] if calls else None, panel, turn))
                    continue
                for index, call in enumerate(calls):
                    self._change(step, Spot(call, panel, turn + index), call)
        for call, updates in self._updates.items():
            CallEditor(self.draft, self._scene.figure, call, list(self._updates)).set(updates)
        self._delete()
        self._make_room()
        self._insertions.write(() if self._job.draws else self._restyled())
        return self.draft

    def _restyled(self) -> list[str]:
        """Asked again, a mark at another place or with other text is one more mark."""
        values = self.filler.values
        styles = [value for value in values if re.fullmatch(r"['\"][#\w:.-]*['\"]", value)]
        has_text = any(slot.name == "text" for slot in self._template.slots)
        return values if self._job.role != "mark" else [] if has_text else styles

    def _rounds(self) -> Iterator[tuple[Sequence[Call], Panel | None]]:
        steps, scene = self._template.steps, self._scene
        each = self._way.each or (
            "call" if any(step.bindings.intersection(CALL_BINDINGS) for step in steps)
            else "panel" if any(map(_is_on_panel, steps)) else "figure"
        )  # fmt: skip
        panels = self._panels()
        if each == "call":
            yield from (([call], panel) for call in self._calls for panel in self._panels_of(call))
        elif each == "figure" or not panels:
            yield self._calls, next(iter(panels), None)
        else:
            for panel in panels:
                calls = [call for call in self._calls if is_on(scene, call, panel)]
                if calls or not self._way.on:
                    yield calls, panel

    def _panels(self) -> Sequence[Panel]:
        scene, target = self._scene, self._scene.target
        if self._own_figure or scene.figure is None:
            return ()
        if target.named or self._way.on:
            return target.panels
        panels = [panel for panel in target.panels if not panel.twin_of]
        if self._job.draws:
            drawn = {
                p
                for c in scene.calls
                if role_of(c) == "draw"
                for p in stands_for(c.panel, scene.figure)
            }
            return [panel for panel in panels if panel not in drawn][:1] or panels[-1:]
        return panels

    def _panels_of(self, call: Call) -> Sequence[Panel | None]:
        if call.panel is None:
            return self._panels()[:1] or [None]
        return [call.panel]

    def _change(self, step: Step, spot: Spot, call: Call) -> None:
        function = catalog().function(call.function, call.kind)
        if step.action == "set":
            self._update(
                call, self._arguments(step, replace(spot, function=function, changed=call))
            )
        elif step.action == "delete" and step.argument:
            self._update(call, {step.argument: None})
        elif step.action == "delete":
            self._deleted.append(call)
        elif step.action == "replace":
            code = tidied(self.filler.code(step.text, spot))
            code = code.replace(ANY_PANEL, (spot.panel and self._bindings.named(spot.panel)) or "")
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

    def _arguments(self, step: Step, spot: Spot) -> dict[str, New]:
        """By parameter name, or by position as `#0` where the signature does not say."""
        function, filler = spot.function, self.filler
        arguments: dict[str, New] = {}
        filler.also.clear()
        for name, (_, expression) in zip(_names(step, function), step.arguments, strict=True):
            written, new = filler.argument(expression, replace(spot, path=(name,)))
            if written:
                arguments[name] = new
        if function and function.parameter("bbox_to_anchor"):
            arguments |= filler.also
        if function and step is self._main:
            chosen = {chooser.parameter.name for chooser in filler.choosers}
            for name, source in extras(self._job, function, spot.changed):
                if name not in chosen or name not in arguments or "=" in self._job.wish.text:
                    arguments[name] = self.draft.dialect.value(source)
        if function:
            self._check_version(function, spot, arguments)
        return arguments

    def _check_version(self, function: Function, spot: Spot, arguments: dict[str, New]) -> None:
        version = self._scene.version
        for name in list(arguments) if version else ():
            parameter = function.parameter(name)
            since = (parameter and parameter.since) or function.since
            if version and since and since > version:
                if not (parameter and parameter.aliases and parameter.since):
                    raise Unfit
                arguments[parameter.aliases[0]] = arguments.pop(name)  # `ncol` before `ncols`

    def _update(self, call: Call, arguments: dict[str, New]) -> None:
        if any(variable.statement.span.end > call.span.start for variable in self._job.needed):
            raise Unfit
        condition = self._scene.target.condition(call)
        updates = self._updates.setdefault(call, {})
        for name, new in arguments.items():
            if name.startswith("#"):
                raise Unfit
            if isinstance(new, str) and ANY_PANEL in new:
                new = new.replace(ANY_PANEL, self._bindings.named(call.panel or self._panels()[0]))
            updates[name] = self._only_if(condition, call, name, new) if condition else new

    def _only_if(self, condition: str, call: Call, name: str, new: New) -> New:
        now = present(self._scene.figure, call, [name])
        condition = self.draft.dialect.value(condition)
        parameter = catalog().parameter(f"{call.function}@{name}", call.kind)
        default = parameter.default if parameter and parameter.type != "colour" else None
        old = now.text.partition(f" if {condition} else ")[2] or now.text if now else default
        fallback = "None" if call.function != "plt.title" or name != "color" else "'black'"
        return f"{spelt(new)} if {condition} else {self.draft.dialect.value(old or fallback)}"

    def _add(self, step: Step, spot: Spot) -> None:
        function = step.function
        if step.receiver == "result" and spot.call:
            function = catalog().function(f"{spot.call.function}.{step.path.replace('()', '')}")
        if step.receiver in ("base", "twin"):
            spot = replace(spot, panel=self._bindings.of_pair(step.receiver))
        if function is None:
            code = self.filler.code(step.text, spot)
        elif (code := self._invoke(step, replace(spot, function=function), function)) == "":
            return
        self._insertions.add(self._site(step, spot, function), code, once=not step.has_locals)

    def _invoke(self, step: Step, spot: Spot, function: Function) -> str:
        """The statement to insert, or "" where the script's own call takes the change."""
        habit = function_habit(function.name)
        existing = self._existing(step, spot, function)
        arguments = self._arguments(step, replace(spot, changed=existing))
        is_computed = step.has_locals or any(name.startswith("#") for name in arguments)
        is_computed |= bool(step.bindings & {"result", "twin", "axes"} - {step.receiver})
        needs_more = habit.method_needs and arguments.keys() - set(function.positional)
        if (
            existing
            and needs_more
            and not existing.pyplot
            and not existing.argument(habit.method_needs)
        ):
            existing = None
        if existing and not is_computed and not self._is_wider(existing, function, arguments):
            self._update(existing, _settable(existing, function, arguments))
            return ""
        if existing and is_computed and habit.adds and not existing.result:
            self._insertions.superseded.append(existing)
            kept = (
                a for a in existing.arguments if a.keyword and a.name not in function.positional
            )
            arguments |= {a.name: a.value.text for a in kept if a.name not in arguments}
        elif not existing and habit.adds and self._changes_only_present(function):
            return ""
        if function.name == "plt.rcParams.update" and not step.receiver:
            ((key, new),) = arguments.items()
            return self.draft.dialect.value(f"plt.rcParams[{key!r}] = ") + spelt(new)
        if any(new is None for new in arguments.values()):
            arguments = {name: new for name, new in arguments.items() if new is not None}
            if not arguments.keys() - set(habit.identity):
                return ""
        return f"{self._callee(step, spot, function)}({_listed(step, function, arguments)})"

    def _existing(self, step: Step, spot: Spot, function: Function) -> Call | None:
        if function.role in ("create", "draw", "query") or self._own_figure:
            return None
        names = _names(step, function)
        identity = function_habit(function.name).identity
        if function.role == "mark":
            identity = [
                n for n, (keyword, _) in zip(names, step.arguments, strict=True) if not keyword
            ]
            if (
                not identity
                or "result" in step.bindings
                or any(n.startswith("#") for n in identity)
            ):
                return None
        given = dict.fromkeys(identity, "")
        for name, (_, expression) in zip(names, step.arguments, strict=True):
            if name in given:
                written, new = self.filler.argument(expression, replace(spot, function=None))
                given[name] = (
                    spelt(new).replace(ANY_PANEL, (spot.panel and spot.panel.expression) or "ax")
                    * written
                )
        if function.name == "plt.rcParams.update":
            return next(
                (
                    c
                    for c in reversed(self._scene.calls)
                    if names and c.argument(names[0]) and c.function == function.name
                ),
                None,
            )
        found = existing_call(self._scene, function, spot.panel, given, step.path)
        if found or function.owner != "axes" or names != list(function.positional[:1]):
            return found
        setters = calls_named(self._scene.calls, ["plt.gca.set"])
        name = (function.method or "").removeprefix("set_")
        return next(
            (c for c in setters if c.argument(name) and is_on(self._scene, c, spot.panel)), None
        )

    def _is_wider(self, existing: Call, function: Function, arguments: dict[str, New]) -> bool:
        """Whether the call serves other panels too, while a new one could stand alone."""
        required = {p.name for p in function.parameters.values() if p.required}
        stands_alone = required <= arguments.keys() and not function_habit(function.name).adds
        is_text = bool(required) and required <= arguments.keys() and not self._scene.target.turn
        return bool(self._scene.target.condition(existing)) and (stands_alone or is_text)

    def _changes_only_present(self, function: Function) -> bool:
        """A bigger legend is no wish for legends in the panels that have none."""
        is_keyword = "@" in self._job.label or self._job.manner == "off"
        return (
            is_keyword and not self._scene.target.named and function.name in self._scene.functions
        )

    def _callee(self, step: Step, spot: Spot, function: Function) -> str:
        figure = self._scene.figure
        if step.receiver == "plt" and function.method and not self._own_figure:
            pyplot = uses_pyplot(self._scene, spot.panel)
            if function.owner == "axes" and not pyplot:
                return f"{ANY_PANEL}.{function.method}"
            is_named = figure and figure.expression and function.role != "create"
            if (
                function.owner == "figure"
                and is_named
                and figure
                and not _all_pyplot(figure.calls, function)
            ):
                return f"{figure.expression}.{function.method}"
        return self.filler.code(
            step.text[: step.text.index(f".{step.path}")] + f".{step.path}", spot
        )

    def _site(self, step: Step, spot: Spot, function: Function | None) -> Site:
        placer, call = self._scene.placer, spot.call
        if self._own_figure:
            return Site("own")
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
        ):
            return Site(at, spot.panel, call)
        on_panel = any(map(_is_on_panel, self._template.steps)) if together else _is_on_panel(step)
        is_spread = bindings & {"twin", "base", "axes"}
        site = Site(at, spot.panel if on_panel else None)
        return site if not is_spread or "ax" in bindings else Site(at)

    def _delete(self) -> None:
        figure, script = self._scene.figure, self._scene.script
        calls = [c for c in (figure.calls if figure else ()) if c.source in self._deleted]
        calls = list(dict.fromkeys([*self._deleted, *calls]))
        for call in calls:
            reads = (
                len(re.findall(rf"(?<![\w.]){re.escape(call.result)}\b(?!=)", script.text))
                if call.result
                else 0
            )
            if not call.whole or reads > 1 + sum(other.source is call for other in calls):
                raise Unfit
            statement = call.statement
            if condition := self._scene.target.condition(call):
                test = self.draft.dialect.value(_negated(condition))
                if statement.inline or "\n" in self.draft.source(statement.line):
                    raise Unfit
                indent = script.layout.newline + statement.indent + script.layout.indent
                self.draft.insert(statement.span.start, f"if {test}:{indent}")
                self.draft.written.append(f"if {test}: …")
            else:
                statements.remove(self.draft, statement, _empties_suite(script.text, call, calls))

    def _make_room(self) -> None:
        """A legend outside its panel would be cut off."""
        written = " ".join(self.draft.written) + " ".join(
            map(" ".join, self._insertions.lines.values())
        )
        calls, figure = self._scene.calls, self._scene.figure
        if not self.filler.also or "bbox_to_anchor" not in written or "tight_layout" in written:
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


def _negated(condition: str) -> str:
    for test, opposite in ((" == ", " != "), (" is ", " is not "), (" in ", " not in ")):
        if test in condition:
            return condition.replace(test, opposite, 1)
    return f"not ({condition})"


def _empties_suite(text: str, call: Call, deleted: Sequence[Call]) -> bool:
    """Whether this is the last of some statements that are all that their block holds."""
    statement = call.statement
    if statement.alone or not statement.blocks:
        return statement.alone and bool(statement.blocks)
    block = statement.blocks[-1]
    inside = [other.statement for other in deleted if other.statement.blocks == statement.blocks]
    rest = text[block.span.start : inside[0].span.start].rstrip()
    gaps = "".join(text[a.span.end : b.span.start] for a, b in itertools.pairwise(inside))
    is_all = (
        rest.endswith(":")
        and not gaps.strip(" \t\r\n;")
        and inside[-1].span.end >= block.span.end - 1
    )
    return is_all and statement is inside[-1]


def _all_pyplot(calls: Sequence[Call], function: Function) -> bool:
    own = [
        c for c in calls if c.function.startswith("plt.") and role_of(c) not in ("create", "output")
    ]
    return bool(own) and all(call.pyplot for call in own) and bool(function.pyplot)


def _settable(existing: Call, function: Function, arguments: dict[str, New]) -> dict[str, New]:
    if existing.function == "plt.gca.set":
        return {(function.method or "").removeprefix("set_"): next(iter(arguments.values()))}
    habit = function_habit(function.name)
    return {
        name: new
        for name, new in arguments.items()
        if existing.argument(name)
        or not (name in habit.identity or _is_implied(existing, name, new))
    }


def _is_implied(call: Call, name: str, new: New) -> bool:
    """`grid(axis="y")` is on without saying so."""
    return name == "visible" and new == "True" and call.function.endswith("grid")


def _names(step: Step, function: Function | None) -> list[str]:
    positional = function.positional if function else ()
    names: list[str] = []
    for index, (keyword, expression) in enumerate(step.arguments):
        is_plain = not str(expression).startswith("*") and not any(n.startswith("#") for n in names)
        parameter = function.parameter(keyword) if function and keyword else None
        by_position = positional[index] if index < len(positional) and is_plain else f"#{index}"
        names.append(parameter.name if parameter else keyword or by_position)
    return names


def _listed(step: Step, function: Function, arguments: dict[str, New]) -> str:
    keywords = dict(zip(_names(step, function), (k for k, _ in step.arguments), strict=True))
    missing = [p for p in function.parameters.values() if p.required and p.name not in arguments]
    if (
        missing
        and not any(name.startswith("#") for name in arguments)
        and function.role == "setting"
    ):
        raise Unfit
    return ", ".join(
        f"{keywords.get(name) or name}={spelt(new)}" if keywords.get(name, name) else spelt(new)
        for name, new in arguments.items()
    )


def _is_on_panel(step: Step) -> bool:
    functions = (catalog().member("pyplot", name) for name in _PYPLOT_CALL.findall(step.text))
    return "ax" in step.bindings or any(f and f.owner == "axes" for f in functions)


def _takes_extras(step: Step) -> bool:
    role = step.function.role if step.function else ""
    return step.action == "set" or role in ("draw", "mark", "setting")


def _makes_figure(do: str) -> bool:
    drawn = re.findall(r"sns\.\w+", do)
    return bool(_OWN_FIGURE.search(do)) or any(
        catalog().in_family("figure_level", f) for f in drawn
    )
