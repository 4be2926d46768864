"""Writes arguments for only some of what a call draws."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import is_sideways
from codemend_lsp.facts.present import entries_of, present
from codemend_lsp.facts.series import colour_of, is_a, role_of
from codemend_lsp.planning import artists
from codemend_lsp.planning.bindings import Bindings
from codemend_lsp.planning.cases import Cases, dictionary
from codemend_lsp.planning.insertions import Insertions, Site
from codemend_lsp.planning.levels import for_levels
from codemend_lsp.planning.listing import Lister, hoist
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.selecting import condition, counts_calls, panel_condition, picked
from codemend_lsp.planning.sources import spelt_values
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.members import Members
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.understanding.thresholds import Threshold

Arguments = dict[str, str]

_CYCLE = 10  # colours
_LOCALS = ("bar", "bars", "tick", "key", "line", "sizes", "points", "values", "ranked")


class Singler:
    """It prefers the place where the script sets a value, then an argument, then a statement."""

    def __init__(self, scene: Scene, draft: Draft, bindings: Bindings, added: Insertions) -> None:
        self._scene, self._draft, self._bindings, self._added = scene, draft, bindings, added
        self._pick, self._inverted = scene.target.pick, scene.target.inverted

    def is_partial(self, call: Call) -> bool:
        """Whether only some of what the call draws is meant."""
        scene, pick, within = self._scene, self._pick, self._scene.target.within
        if condition(scene, call) or picked(scene, call):
            return True
        if not (pick.ordinals or pick.threshold) or (call in scene.target.calls) != within:
            return False
        kin = [other for other in scene.calls if other.function == call.function]
        has_members = pick.ordinals and (scene.members(call) or _is_lone_scatter(scene, call))
        is_counted = has_members and not counts_calls(scene, kin)
        return bool(pick.threshold or is_counted) and is_a(call, "marks")

    def write(self, call: Call, arguments: Arguments) -> Arguments:
        """The arguments to set instead. It may also change other text, or add statements."""
        if any(isinstance(literal_of(new), list) for new in arguments.values()):
            raise Unfit
        if call.kind == "pie":
            arguments = {"colors" if k == "color" else k: new for k, new in arguments.items()}
        if self._pick.threshold and call.function == "plt.plot":
            return self._for_lines(call, arguments, self._pick.threshold)
        if self._pick.threshold:
            is_points = is_a(call, "points")
            return (
                self._for_points(call, arguments) if is_points else self._for_bars(call, arguments)
            )
        found, test = picked(self._scene, call), condition(self._scene, call)
        if found and not test and (crossing := self._crossing(call)):
            code = artists.for_one_bar(*crossing, arguments, is_sideways(call))
            return self._afterwards(call, code)
        if found and not panel_condition(self._scene, call):
            return self._for_members(call, arguments, *found)
        if test is None:
            is_points = call.function == "plt.scatter"
            return (self._for_points if is_points else self._for_bars)(call, arguments)
        if found and found[0].sort != "pass":
            raise Unfit
        cases = ((name, self._cases(call, name, ""), new) for name, new in arguments.items())
        return {name: own.for_test(test, new, False).source for name, own, new in cases}

    def _crossing(self, call: Call) -> tuple[int, object] | None:
        """The number of the one column, and the one category, that are named together."""
        if len(self._pick.names) != 2 or self._inverted or not is_a(call, "bars"):
            return None
        every = {each.sort: each for each in self._scene.members(call)}
        if not every.keys() >= {"column", "category"} or call.argument("subplots"):
            return None
        columns, categories = (every[s].among(self._pick.names) for s in ("column", "category"))
        if len(columns) != 1 or len(categories) != 1 or any(map(call.argument, ("yerr", "xerr"))):
            return None
        return every["column"].names.index(columns[0]), categories[0]

    def _for_members(
        self, call: Call, arguments: Arguments, members: Members, names: Sequence[Any]
    ) -> Arguments:
        left = {
            k: v for k, v in arguments.items() if not self._at_source(call, k, v, members, names)
        }
        if members.sort == "pass" or not left:
            return {k: self._for_passes(call, k, v, members, names) for k, v in left.items()}
        if members.sort == "column":
            return self._for_columns(call, left, members, names)
        if members.sort == "layer":
            return self._for_layers(call, left, members, names)
        if mapped := for_levels(call, left, members, names, self._inverted):
            return mapped
        if members.sort == "category":
            return self._for_bars(call, left, names)
        if call.argument("legend") or call.argument("style") or is_a(call, "figure_level"):
            raise Unfit
        return self._afterwards(call, artists.for_levels(names, self._inverted, left, _kind(call)))

    def _at_source(
        self, call: Call, name: str, new: str, members: Members, names: Sequence[Any]
    ) -> bool:
        is_constant = literal_of(new) is not UNKNOWN
        cells = spelt_values(self._scene, call, name, members) if is_constant else ()
        for own, cell in zip(members.names, cells, strict=False):
            if cell.span and (own in names) != self._inverted and cell.literal != literal_of(new):
                self._draft.replace(cell.span, new)
                self._draft.anchors.append(cell.span)
                self._draft.written.append(f"{own}: {new}")
        return bool(cells)

    def _cases(self, call: Call, name: str, key: str) -> Cases:
        """What the argument is now, for each member."""
        if now := present(self._scene.figure, call, [name]):
            return Cases.read(key, now.text)
        parameter = catalog().parameter(f"{call.function}@{name}", call.kind)
        default = parameter.default if parameter and parameter.type != "colour" else None
        default = default or (
            "'black'" if (call.function, name) == ("plt.title", "color") else None
        )
        spread = next((argument.value for argument in call.arguments if argument.stars == 2), None)
        if spread and entries_of(spread) is None:
            return Cases(
                key, f"{spread.text}.get({', '.join(filter(None, [repr(name), default]))})"
            )
        return Cases(key, default or "None")

    def _for_passes(
        self, call: Call, name: str, new: str, members: Members, names: Sequence[Any]
    ) -> str:
        cases, figure = self._cases(call, name, members.key), self._scene.figure
        is_cycled = name == "color" and cases == Cases(members.key, "None") and is_a(call, "marks")
        is_cycled &= 0 < len(members.names) <= _CYCLE and not (call.panel and call.panel.many)
        if is_cycled and figure and members.block:
            # A series with a colour of its own takes no turn, which would recolour those after it.
            first = int(colour_of(figure, call)[1:])
            inks = {own: f"'C{first + turn}'" for turn, own in enumerate(members.names)}
            later = members.names[min(map(members.names.index, names)) :]
            if self._inverted:
                cases = replace(cases, named=tuple(inks.items()))
            elif members.block.kind == "for" and set(later) != set(names):
                source = dictionary(inks | dict.fromkeys(names, new))
                depth = call.statement.blocks.index(members.block)
                return f"{hoist(self._draft, call, 'colors', source, depth)}[{members.key}]"
        return cases.for_names(names, new, self._inverted).source

    def _for_columns(
        self, call: Call, arguments: Arguments, members: Members, names: Sequence[Any]
    ) -> Arguments:
        now, count = call.argument("color"), len(members.names)
        inks = now.value.literal if now else [f"C{turn % _CYCLE}" for turn in range(count)]
        is_listed = isinstance(inks, list) and 0 < count <= len(inks)
        if [*arguments] == ["color"] and is_listed and not call.argument("colormap"):
            own = {name: repr(ink) for name, ink in zip(members.names, inks, strict=False)}
            meant = [name for name in own if (name in names) != self._inverted]
            return {"color": dictionary(own | dict.fromkeys(meant, arguments["color"]))}
        if call.argument("subplots"):
            raise Unfit
        legend = call.argument("legend")
        has_legend = legend is None or legend.value.literal is True
        code = artists.for_columns(names, self._inverted, arguments, _kind(call), has_legend)
        return self._afterwards(call, code)

    def _for_layers(
        self, call: Call, arguments: Arguments, members: Members, names: Sequence[Any]
    ) -> Arguments:
        turns = [n for n, name in enumerate(members.names) if (name in names) != self._inverted]
        figure, keyword = self._scene.figure, next(iter(arguments))
        is_cycled = not (call.argument("colors") or present(figure, call, ["color"]))
        is_listable = call.function != "plt.plot" and [*arguments] in (["color"], ["colors"])
        if figure and is_cycled and is_listable:
            first = int(colour_of(figure, call)[1:])
            inks = [f"'C{(first + turn) % _CYCLE}'" for turn in range(len(members.names))]
            inks = [arguments[keyword] if n in turns else ink for n, ink in enumerate(inks)]
            return {"color" if call.function == "plt.hist" else "colors": f"[{', '.join(inks)}]"}
        code = artists.for_layers(call, self._bindings.result(call), turns, arguments)
        return self._afterwards(call, code)

    def _for_bars(self, call: Call, arguments: Arguments, names: Sequence[Any] = ()) -> Arguments:
        if listed := Lister(self._scene, self._draft, call).for_bars(arguments, names):
            return listed
        if not is_a(call, "bars") or is_a(call, "figure_level"):
            raise Unfit
        is_grouped = bool(call.argument("hue")) or call.function == "df.plot"
        bars = self._bindings.result(call) if call.function.startswith("plt.") else None
        pick = replace(self._pick, names=tuple(names), ordinals=self._pick.ordinals * (not names))
        sideways = is_sideways(call)
        code = artists.for_bars(pick, self._inverted, arguments, sideways, bars, is_grouped)
        return self._afterwards(call, code, is_last=bool(names and bars))  # its ticks come later

    def _for_lines(self, call: Call, arguments: Arguments, threshold: Threshold) -> Arguments:
        kin = [one for one in self._scene.calls if one.function == call.function]
        if sum(one.panel is call.panel for one in kin) < 2 and not self._scene.members(call):
            raise Unfit
        code = artists.for_lines(threshold, self._inverted, arguments)
        return self._afterwards(call, code, is_last=True)

    def _for_points(self, call: Call, arguments: Arguments) -> Arguments:
        if listed := Lister(self._scene, self._draft, call).for_points(arguments):
            return listed
        is_plain = call.function in ("sns.scatterplot", "df.plot") and not call.argument("hue")
        if not (is_plain and self._pick.threshold):
            raise Unfit
        code = artists.for_points(self._pick.threshold, self._inverted, arguments)
        return self._afterwards(call, code)

    def _afterwards(self, call: Call, code: str, is_last: bool = False) -> Arguments:
        dialect = self._draft.dialect
        dialect.reserve(name for name in _LOCALS if re.search(rf"\b{name}(,| =| in)", code))
        code = dialect.translate(code.replace("$ax", "\1"))
        site = Site("end", call.panel) if is_last else Site("after", call.panel, call)
        self._added.add(site, code.replace("\1", self._bindings.axes(call.panel)), once=True)
        return {}


def _is_lone_scatter(scene: Scene, call: Call) -> bool:
    """With no other plot to count, "the third" is one of its points."""
    return call.function == "plt.scatter" and sum(role_of(c) == "draw" for c in scene.calls) == 1


def _kind(call: Call) -> str:
    if kind := next((family for family in ("bars", "lines") if is_a(call, family)), None):
        return kind
    raise Unfit
