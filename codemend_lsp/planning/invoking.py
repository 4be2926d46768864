"""A step that calls a catalogued function: merged into the script's call, or a new one."""

from __future__ import annotations

from collections.abc import Sequence

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import role_of
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.bindings import ANY_PANEL, figure_name
from codemend_lsp.planning.conditions import calls_named, uses_pyplot
from codemend_lsp.planning.merging import existing_call, is_on
from codemend_lsp.planning.selecting import condition
from codemend_lsp.planning.slots import Filler, Spot
from codemend_lsp.planning.template import Step
from codemend_lsp.planning.updates import Updates, argument_names
from codemend_lsp.rewriting.arguments import New, literal_of, spelt
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.unfit import Unfit


class Invoker:
    def __init__(
        self,
        action: Action,
        draft: Draft,
        filler: Filler,
        updates: Updates,
        own_figure: bool,
        again: Sequence[str],
    ) -> None:
        """The functions in `again` are called once more, whatever the script has."""
        self._again = again
        self._action, self._scene, self._draft, self._filler = action, action.scene, draft, filler
        self._updates, self._own_figure = updates, own_figure
        self.superseded: list[Call] = []  # to go, once the new statements are in

    def statement(self, step: Step, spot: Spot, function: Function) -> str:
        """The statement to insert, or "" where the script's own call takes the change."""
        habit = function_habit(function.name)
        existing = self._existing(step, spot, function)
        arguments = self._updates.arguments(step, spot._replace(changed=existing))
        is_broad = arguments.keys().isdisjoint(habit.identity) and existing is None
        if is_broad and self._scene.functions.intersection(habit.clashes):
            raise Unfit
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
            self._updates.add(existing, _settable(existing, function, arguments))
            return ""
        if existing and is_computed and habit.adds and not existing.result:
            self.superseded.append(existing)
            kept = (
                a for a in existing.arguments if a.keyword and a.name not in function.positional
            )
            arguments |= {a.name: a.value.text for a in kept if a.name not in arguments}
        elif not existing and habit.adds and self._changes_only_present(function):
            return ""
        if function.name == "plt.rcParams.update" and not step.receiver:
            ((key, new),) = arguments.items()
            return self._draft.dialect.value(f"plt.rcParams[{key!r}] = ") + spelt(new)
        if any(new is None for new in arguments.values()):
            arguments = {name: new for name, new in arguments.items() if new is not None}
            if not arguments.keys() - set(habit.identity):
                return ""
        return f"{self._callee(step, spot, function)}({_listed(step, function, arguments)})"

    def _existing(self, step: Step, spot: Spot, function: Function) -> Call | None:
        if (
            function.role in ("create", "draw", "query")
            or self._own_figure
            or function.name in self._again
        ):
            return None
        names = argument_names(step, function)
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
                written, new = self._filler.argument(expression, spot._replace(function=None))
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
        is_text = bool(required) and required <= arguments.keys() and not self._scene.target.pick
        return bool(condition(self._scene, existing)) and (stands_alone or is_text)

    def _changes_only_present(self, function: Function) -> bool:
        """A bigger legend is no wish for legends in the panels that have none."""
        is_keyword = "@" in self._action.label or self._action.manner == "off"
        return (
            is_keyword and not self._scene.target.named and function.name in self._scene.functions
        )

    def _callee(self, step: Step, spot: Spot, function: Function) -> str:
        figure = self._scene.figure
        if step.receiver == "plt" and function.method and not self._own_figure:
            pyplot = uses_pyplot(self._scene, spot.panel)
            if function.owner == "axes" and not pyplot:
                return f"{ANY_PANEL}.{function.method}"
            is_method = function.owner == "figure" and function.role != "create"
            if is_method and function.name != "plt.show" and figure and figure.expression:
                name = figure_name(self._scene, spot.panel if spot.call else None)
                if not _all_pyplot(figure.calls, function):
                    return f"{name}.{function.method}"
        owner = self._filler.code(step.text[: step.text.index(f".{step.path}")] + ".", spot)
        is_twinned = function.pyplot and function.method == step.path and function.role != "create"
        if is_twinned and owner.endswith(("gca().", "gcf().")):
            return self._draft.dialect.value(f"plt.{function.pyplot}")
        return owner + self._filler.code(f".{step.path}", spot)[1:]


def _all_pyplot(calls: Sequence[Call], function: Function) -> bool:
    own = [
        c for c in calls if c.function.startswith("plt.") and role_of(c) not in ("create", "output")
    ]
    return bool(own) and all(call.pyplot for call in own) and bool(function.pyplot)


def _settable(existing: Call, function: Function, arguments: dict[str, New]) -> dict[str, New]:
    if existing.function != function.name:  # `ax.set(xlabel=...)`
        name = (function.method or "").removeprefix("set_")
        return dict(zip([name], arguments.values(), strict=False))
    habit = function_habit(function.name)
    old = existing.argument(habit.sort) if habit.sort in arguments else None
    if old and old.value.literal != literal_of(spelt(arguments[habit.sort])):
        arguments = dict.fromkeys(a.name for a in existing.arguments if a.name) | arguments
    return {
        name: new
        for name, new in arguments.items()
        if existing.argument(name)
        or not (name in habit.identity or _is_implied(existing, name, new))
    }


def _is_implied(call: Call, name: str, new: New) -> bool:
    """`grid(axis="y")` is on without saying so."""
    return name == "visible" and new == "True" and call.function.endswith("grid")


def _listed(step: Step, function: Function, arguments: dict[str, New]) -> str:
    keywords = dict(
        zip(argument_names(step, function), (k for k, _ in step.arguments), strict=True)
    )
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
