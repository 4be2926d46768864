"""The arguments that a step writes, and the script's calls that receive them."""

from __future__ import annotations

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.habits import keyword_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.present import present
from codemend_lsp.facts.series import role_of
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.bindings import ANY_PANEL
from codemend_lsp.planning.companions import companions
from codemend_lsp.planning.data_sorts import check_names_fit
from codemend_lsp.planning.extras import Extras
from codemend_lsp.planning.insertions import Insertions
from codemend_lsp.planning.old_hues import for_old_seaborn
from codemend_lsp.planning.palettes import as_colormap
from codemend_lsp.planning.singling import Singler
from codemend_lsp.planning.slots import Filler, Spot
from codemend_lsp.planning.template import Step, Template
from codemend_lsp.rewriting.arguments import CallEditor, New, literal_of, spelt
from codemend_lsp.rewriting.unfit import Unfit

_LOOK_TYPES = ("colour", "linestyle", "marker", "hatch", "fraction")
_LOOKS = ("linewidth", "linewidths", "s", "markersize", "zorder", "colors")


class Updates:
    def __init__(
        self, action: Action, template: Template, filler: Filler, added: Insertions
    ) -> None:
        draft, bindings, self._usage = added.draft, added.bindings, added.usage
        self._singler = Singler(action.scene, draft, bindings, added)
        self._action, self._scene, self._draft = action, action.scene, draft
        self._bindings, self._filler = bindings, filler
        self._updates: dict[Call, dict[str, New]] = {}
        self._takes_item = any(slot.name == "item" for slot in template.slots)
        self._main = next((step for step in template.steps if _takes_extras(step, action)), None)

    def write(self) -> None:
        together = tuple(self._updates)
        for call, updates in self._updates.items():
            CallEditor(self._draft, self._scene.figure, call, together).set(updates)

    def arguments(self, step: Step, spot: Spot) -> dict[str, New]:
        """By parameter name, or by position as `#0` where the signature does not say."""
        function, filler = spot.function, self._filler
        arguments: dict[str, New] = {}
        filler.also.clear()
        for name, (_, expression) in zip(
            argument_names(step, function), step.arguments, strict=True
        ):
            written, new = filler.argument(expression, spot._replace(path=(name,)))
            if written:
                arguments[name] = new
        if function and function.parameter("bbox_to_anchor"):
            arguments |= filler.also
        if function and step is self._main:
            chosen = filler.chosen
            for name, source in Extras(self._action, self._usage, function, spot.changed).found():
                if name not in chosen or name not in arguments or self._action.values.keywords:
                    arguments[name] = self._draft.dialect.value(source)
            has_hue = "hue" in arguments or (spot.changed and spot.changed.argument("hue"))
            if has_hue and "cmap" in arguments and function.parameter("palette"):
                arguments["palette"] = arguments.pop("cmap")  # seaborn colours groups by that
        for name in arguments.keys() & {"cmap", "colormap"}:
            if isinstance(new := arguments[name], str):
                arguments[name] = as_colormap(new, self._draft.dialect)
        if function:
            arguments |= for_old_seaborn(self._scene, function.name, spot.changed, arguments)
        return arguments

    def add(self, call: Call, arguments: dict[str, New]) -> None:
        if any(variable.statement.span.end > call.span.start for variable in self._usage.variables):
            raise Unfit
        check_names_fit(self._scene, call, arguments)
        updates: dict[str, New] = {}
        is_look = all(_is_look(call, name) for name in arguments)
        is_partial = is_look and not self._takes_item and self._singler.is_partial(call)
        if is_partial and self._tests_sign(arguments):
            is_partial, self._usage.is_aimed = False, True
        for name, new in arguments.items():
            habit = keyword_habit(call.function, call.kind, name)
            is_ready = all(need in arguments or call.argument(need) for need in habit.needs)
            is_ready &= is_partial or not any(
                arguments.get(other, call.argument(other)) for other in habit.unless
            )
            # `fig.subplots` shares its element with `plt.subplots`, but makes no figure.
            is_method = (
                not call.pyplot
                and role_of(call) == "create"
                and call.function.startswith("plt.subplot")
            )
            is_ready &= not (is_method and name in ("figsize", "dpi", "layout", "facecolor"))
            if name.startswith("#") or not (is_ready or new is None):
                raise Unfit
            if self._is_default(call, name, new):
                continue
            updates |= habit.brings if new is not None else {}
            if isinstance(new, str) and ANY_PANEL in new:
                new = new.replace(
                    ANY_PANEL, self._bindings.named(call.panel or self._scene.target.panels[0])
                )
            updates[name] = new
        if updates and is_partial:
            self._usage.is_aimed = True
            some = self._singler.write(call, {name: spelt(new) for name, new in updates.items()})
            updates = {name: self._draft.dialect.value(new) for name, new in some.items()}
        self._updates.setdefault(call, {}).update(updates)
        if arguments.get("color") and self._action.label.endswith("@color"):
            for other in companions(self._scene, call, is_at_source=not updates):
                if other not in self._updates:
                    self.add(other, {"color": arguments["color"]})

    def _tests_sign(self, arguments: dict[str, New]) -> bool:
        """Whether the recipe's own list tells the negative ones apart, as the target does."""
        threshold = self._scene.target.pick.threshold
        is_sign = threshold is not None and threshold.level == "0"
        return is_sign and any(" 0 else " in spelt(new) for new in arguments.values())

    def _is_default(self, call: Call, name: str, new: New) -> bool:
        """Writing out a choice that is in effect anyway would change nothing."""
        parameter = catalog().parameter(f"{call.function}@{name}")
        is_plain = call.function.startswith("plt.") and not self._scene.script.style_calls
        replaced = keyword_habit(call.function, call.kind, name).replaces
        if not (is_plain and parameter and parameter.type == "choice" and parameter.default):
            return False
        is_set = any(present(self._scene.figure, call, [each]) for each in (name, *replaced))
        return not is_set and literal_of(spelt(new)) == literal_of(parameter.default)


def _is_look(call: Call, name: str) -> bool:
    """Whether it can differ among the members of a call, unlike `order` or `secondary_y`."""
    parameter = catalog().parameter(f"{call.function}@{name}", call.kind)
    is_looped = any(block.kind in ("for", "def") for block in call.statement.blocks)
    return is_looped or not parameter or name in _LOOKS or parameter.type in _LOOK_TYPES


def argument_names(step: Step, function: Function | None) -> list[str]:
    positional = function.positional if function else ()
    names: list[str] = []
    for index, (keyword, expression) in enumerate(step.arguments):
        is_plain = not str(expression).startswith("*") and not any(n.startswith("#") for n in names)
        parameter = function.parameter(keyword) if function and keyword else None
        by_position = positional[index] if index < len(positional) and is_plain else f"#{index}"
        names.append(parameter.name if parameter else keyword or by_position)
    return names


def _takes_extras(step: Step, action: Action) -> bool:
    role = step.function.role if step.function else ""
    if action.draws and role == "setting":
        return False  # a new plot's looks are not its axis label's
    return step.action == "set" or role in ("draw", "mark", "setting", "output")
