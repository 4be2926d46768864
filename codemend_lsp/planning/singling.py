"""Writes an argument for only some of what a call draws."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import is_sideways, plotted
from codemend_lsp.facts.present import argument_for, entries_of, present
from codemend_lsp.facts.series import colour_of
from codemend_lsp.planning.artists import for_bars, for_columns, for_points, passes
from codemend_lsp.planning.bindings import Bindings
from codemend_lsp.planning.cases import Cases, expression_of
from codemend_lsp.planning.insertions import Insertions, Site
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.selecting import condition, counts_calls, picked
from codemend_lsp.planning.sources import spelt_values
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.members import Members
from codemend_lsp.syntax.basics import UNKNOWN

Arguments = dict[str, str]

_PLAIN_DATA = re.compile(r"[\w.]+(\[[^()]*\]|\.(keys|values)\(\))?(\.\w+)*")
_LISTABLE = {"color": "", "colors": "", "edgecolor": "'none'", "linewidth": "0.8", "hatch": "''"}
_PER_POINT = {"color": "", "edgecolors": "'none'", "s": "36", "alpha": "1", "linewidths": "1"}
# seaborn maps each level of a column: the channel, the keyword for the mapping, the usual value.
_CHANNELS = {
    "color": ("hue", "palette", ""),
    "linewidth": ("size", "sizes", "1.5"),
    "s": ("size", "sizes", "36"),
    "marker": ("style", "markers", "'o'"),
    "linestyle": ("style", "dashes", "''"),
}
_DASHES = {"-": "''", "--": "(4, 2)", ":": "(1, 1)", "-.": "(4, 1.5, 1, 1.5)"}
_MOST_LISTED = 10  # the colour cycle's length


class Singler:
    def __init__(self, scene: Scene, draft: Draft, bindings: Bindings, added: Insertions) -> None:
        self._scene, self._draft, self._bindings, self._added = scene, draft, bindings, added
        self._inverted = scene.target.inverted

    def is_partial(self, call: Call) -> bool:
        """Whether only some of what the call draws is meant."""
        scene, pick = self._scene, self._scene.target.pick
        if condition(scene, call) or picked(scene, call):
            return True
        kin = [other for other in scene.calls if other.function == call.function]
        is_counted = pick.ordinals and not counts_calls(scene, kin) and scene.members(call)
        is_drawn = catalog().in_family("marks", call.function, call.kind)
        return bool(pick.threshold or is_counted) and is_drawn and call not in scene.target.calls

    def write(self, call: Call, arguments: Arguments) -> Arguments:
        """The arguments to set instead. It may also change other text, or add statements."""
        scene, found = self._scene, picked(self._scene, call)
        if any(isinstance(literal_of(new), list) for new in arguments.values()):
            raise Unfit
        if call.kind == "pie":
            arguments = {
                "colors" if name == "color" else name: new for name, new in arguments.items()
            }
        if found and not scene.target.pick.threshold:
            members, names = found
            arguments = {
                k: v for k, v in arguments.items() if not self._at_source(call, k, v, *found)
            }
            if not arguments:
                return {}
            if members.sort == "pass":
                return {
                    k: self._for_passes(call, k, v, members, names) for k, v in arguments.items()
                }
            if members.sort == "column":
                return self._for_columns(call, arguments, members, names)
            if call.function.startswith("sns.") and (
                members.sort == "level" or [*arguments] == ["color"]
            ):
                return self._for_levels(call, arguments, members, names)
            return self._for_bars(call, arguments, members, names)
        if (test := condition(scene, call)) and not scene.target.pick.threshold:
            return {
                k: self._cases(call, k, "").for_test(test, v, False).source
                for k, v in arguments.items()
            }
        if catalog().in_family("points", call.function, call.kind) and scene.target.pick.threshold:
            return self._for_points(call, arguments)
        return self._for_bars(call, arguments, None, ())

    def _at_source(
        self, call: Call, name: str, new: str, members: Members, names: Sequence[Any]
    ) -> bool:
        argument = argument_for(call, name) or (
            call.argument("palette") if name == "color" else None
        )
        cells = spelt_values(self._scene, call, argument, members) if argument else ()
        for own, cell in zip(members.names, cells, strict=False):
            if cell.span and (own in names) != self._inverted and cell.literal != literal_of(new):
                self._draft.replace(cell.span, new)
                self._draft.anchors.append(cell.span)
                self._draft.written.append(f"{own}: {new}")
        return bool(cells)

    def _cases(self, call: Call, name: str, key: str) -> Cases:
        now = present(self._scene.figure, call, [name])
        parameter = catalog().parameter(f"{call.function}@{name}", call.kind)
        default = parameter.default if parameter and parameter.type != "colour" else None
        fallback = "None" if call.function != "plt.title" or name != "color" else "'black'"
        spread = next((a.value for a in call.arguments if a.stars == 2), None)
        if spread and not now and entries_of(spread) is None:
            return Cases(
                key, f"{spread.text}.get({name!r}, {default or fallback})".replace(", None)", ")")
            )
        return Cases.read(key, now.text if now else default or fallback)

    def _for_passes(
        self, call: Call, name: str, new: str, members: Members, names: Sequence[Any]
    ) -> str:
        cases = self._cases(call, name, members.key)
        is_cycled = (
            name == "color"
            and cases == Cases(members.key, "None")
            and not (call.panel and call.panel.many)
        )
        is_cycled &= catalog().in_family("marks", call.function, call.kind)
        if is_cycled and members.block and 0 < len(members.names) <= _MOST_LISTED:
            # A series with a colour of its own takes no turn, which would recolour those after it.
            first = int(str(colour_of(self._scene.figure, call))[1:]) if self._scene.figure else 0
            inks = {own: f"'C{first + turn}'" for turn, own in enumerate(members.names)}
            if self._inverted:
                return replace(cases, named=tuple(inks.items())).for_names(names, new, True).source
            if members.block.kind == "for" and any(
                own not in names for own in members.names[min(map(members.names.index, names)) :]
            ):
                depth = call.statement.blocks.index(members.block)
                held = self._hoist(
                    call, "colors", _dictionary(inks | dict.fromkeys(names, new)), depth
                )
                return f"{held}[{members.key}]"
        return cases.for_names(names, new, self._inverted).source

    def _for_levels(
        self, call: Call, arguments: Arguments, members: Members, names: Sequence[Any]
    ) -> Arguments:
        axis = call.argument("y" if is_sideways(call) else "x")
        column = call.argument("hue") or axis
        written: Arguments = {}
        for name, new in arguments.items():
            channel, mapping, usual = _CHANNELS.get(name, ("", "", ""))
            if not (column and catalog().parameter(f"{call.function}@{mapping}", call.kind)):
                raise Unfit
            if (
                call.argument("hue")
                and members.sort == "category"
                and column.value.text != (axis and axis.value.text)
            ):
                return self._for_bars(call, arguments, members, names)
            if name == "linestyle":
                new = _DASHES.get(literal_of(new)) or new
            if (own := call.argument(channel)) and own.value.text != column.value.text:
                raise Unfit
            written[channel] = column.value.text
            written[mapping] = self._mapping(call, name, mapping, usual, members, names, new)
        return written if call.argument("hue") else written | {"legend": "False"}

    def _mapping(
        self,
        call: Call,
        name: str,
        mapping: str,
        usual: str,
        members: Members,
        names: Sequence[Any],
        new: str,
    ) -> str:
        given, same = call.argument(mapping), call.argument(name)
        usual = (
            same.value.text if same else "'C0'" if not (usual or call.argument("hue")) else usual
        )
        levels = members.key if members.sort == "level" else f"{members.key}.dropna().unique()"
        if given and (inner := _comprehended(given.value.text, ast.DictComp)):
            cases = Cases.read("name", inner).for_names(names, new, self._inverted)
            return given.value.text.replace(inner, cases.source, 1)
        if given and isinstance(given.value.literal, dict):
            own = {key: repr(value) for key, value in given.value.literal.items()}
            changed = {key: new for key in own if (key in names) != self._inverted}
            return (
                f"{{**{given.value.text}, {_dictionary(changed)[1:]}"
                if given.value.origin
                else _dictionary(own | changed)
            )
        if given and name == "color":
            usual = f"sns.color_palette({given.value.text}, len({levels}))[turn]"
        elif members.names and len(members.names) <= _MOST_LISTED:
            own = {each: usual or f"'C{turn}'" for turn, each in enumerate(members.names)}
            return _dictionary(
                {k: new if (k in names) != self._inverted else v for k, v in own.items()}
            )
        value = Cases("name", usual or "f'C{turn}'").for_names(names, new, self._inverted).source
        over = f"turn, name in enumerate({levels})" if "turn" in value else f"name in {levels}"
        return f"{{name: {value} for {over}}}"

    def _for_columns(
        self, call: Call, arguments: Arguments, members: Members, names: Sequence[Any]
    ) -> Arguments:
        now = call.argument("color")
        if (
            [*arguments] == ["color"]
            and not call.argument("colormap")
            and (members.names or not now)
        ):
            inks = (
                now.value.literal
                if now
                else [f"C{turn % 10}" for turn in range(len(members.names))]
            )
            if members.names and isinstance(inks, list) and len(inks) >= len(members.names):
                own = zip(members.names, inks, strict=False)
                chosen = {
                    k: arguments["color"] if (k in names) != self._inverted else repr(v)
                    for k, v in own
                }
                return {"color": _dictionary(chosen)}
        kind = "bars" if catalog().in_family("bars", call.function, call.kind) else "lines"
        if call.argument("subplots") or not catalog().in_family(kind, call.function, call.kind):
            raise Unfit
        return self._afterwards(call, for_columns(names, self._inverted, arguments, kind))

    def _for_bars(
        self, call: Call, arguments: Arguments, members: Members | None, names: Sequence[Any]
    ) -> Arguments:
        is_bar = catalog().in_family("bars", call.function, call.kind)
        takes_lists = call.function in ("plt.bar", "plt.barh", "plt.pie") or (
            call.function == "df.plot" and [*arguments] in (["color"], ["colors"])
            and (is_bar or call.kind == "pie")
            and not any(each.sort == "column" for each in self._scene.members(call))
            and _PLAIN_DATA.fullmatch(plotted(call, "values") or "")
        )  # fmt: skip
        if takes_lists and arguments.keys() <= _LISTABLE.keys():
            listed = {k: self._listed(call, k, v, members, names) for k, v in arguments.items()}
            if all(listed.values()):
                return listed
        if not is_bar or call.function == "sns.catplot":
            raise Unfit
        pick, is_grouped = (
            self._scene.target.pick,
            bool(call.argument("hue")) or call.function == "df.plot",
        )
        bars = self._bindings.result(call) if call.function.startswith("plt.") else None
        pick = replace(pick, names=tuple(names), ordinals=() if names else pick.ordinals)
        code = for_bars(pick, self._inverted, arguments, is_sideways(call), bars, is_grouped)
        return self._afterwards(call, code, at="end" if names and bars else "after")

    def _listed(
        self, call: Call, name: str, new: str, members: Members | None, names: Sequence[Any]
    ) -> str:
        """A value for each bar or slice; empty where the present value cannot be taken into it."""
        pick, now = self._scene.target.pick, present(self._scene.figure, call, [name])
        usual = _LISTABLE[name] or ("f'C{turn}'" if name == "colors" else "'C0'")
        if name == "color" and self._scene.figure and not now:
            usual = repr(colour_of(self._scene.figure, call))
        inner = _comprehended(now.text, ast.ListComp) if now else None
        is_single = now is None or isinstance(now.literal, str | int | float)
        if not (inner or is_single or isinstance(now and now.literal, list)):
            return ""
        cases = Cases.read(
            "name", inner or (now.text if now and is_single else usual if not now else "before")
        )
        categories = next((m.key for m in self._scene.members(call) if m.sort == "category"), None)
        if names:
            cases = cases.for_names(names, new, self._inverted)
        elif pick.threshold:
            test = passes(pick.threshold, "value", self._data(call, "values"))
            cases = cases.for_test(ast.unparse(expression_of(test)), new, self._inverted)
        else:
            size = f"len({self._data(call, 'values')})"
            turns = [str(n) if n >= 0 else f"{size} - {-n}" for n in pick.ordinals]
            test = f"turn == {turns[0]}" if len(turns) == 1 else f"turn in ({', '.join(turns)})"
            cases = cases.for_test(test, new, self._inverted)
        used = {
            node.id
            for node in ast.walk(expression_of(f"({cases.source})"))
            if isinstance(node, ast.Name)
        }
        if ("name" in used and not categories) or (inner and "before" in used):
            return ""
        over = {"name": self._data(call, "categories", categories)} if "name" in used else {}
        over |= {"value": self._data(call, "values")} if "value" in used or not over else {}
        over |= {"before": now.text} if now and "before" in used else {}
        variables = ", ".join(over)
        sequence = (
            f"zip({', '.join(over.values())})" if len(over) > 1 else next(iter(over.values()))
        )
        if "turn" in used:
            variables, sequence = (
                f"turn, ({variables})" if len(over) > 1 else f"turn, {variables}",
                f"enumerate({sequence})",
            )
        return f"[{cases.source} for {variables} in {sequence}]"

    def _for_points(self, call: Call, arguments: Arguments) -> Arguments:
        threshold, figure = self._scene.target.pick.threshold, self._scene.figure
        assert threshold and figure
        if call.function != "plt.scatter" or not arguments.keys() <= _PER_POINT.keys():
            if call.argument("hue") or call.function not in ("sns.scatterplot", "df.plot"):
                raise Unfit
            return self._afterwards(call, for_points(threshold, self._inverted, arguments))
        data, written = self._data(call, f"{threshold.axis}s"), {}
        test = passes(threshold, "value", data)
        for name, new in arguments.items():
            now = present(figure, call, [name])
            inner = _comprehended(now.text, ast.ListComp) if now else None
            if now and not inner and (now.literal is UNKNOWN or isinstance(now.literal, list)):
                raise Unfit
            usual = now.text if now else _PER_POINT[name] or repr(colour_of(figure, call))
            cases = Cases.read("", inner or usual).for_test(
                ast.unparse(expression_of(test)), new, self._inverted
            )
            written[name] = f"[{cases.source} for value in {data}]"
        return written

    def _data(self, call: Call, role: str, source: str | None = None) -> str:
        """A name for the call's data, so that what computes it still runs once."""
        source = source or plotted(call, role)
        if source is None:
            raise Unfit
        argument = next((a for a in call.arguments if a.value.text == source), None)
        if _PLAIN_DATA.fullmatch(source) or re.fullmatch(
            r"list\(\w+(\.(keys|values)\(\))?\)", source
        ):
            return source
        if argument is None:
            if literal_of(source) is UNKNOWN:
                raise Unfit
            return source
        name = self._draft.dialect.local({"categories": "names"}.get(role, role))
        if not any(change.text == name for change in self._draft.changes):
            self._hoist(call, {"categories": "names"}.get(role, role), source, None)
            self._draft.replace(argument.value.span, name)
        return name

    def _hoist(self, call: Call, name: str, source: str, depth: int | None) -> str:
        draft = self._draft
        name, place = (
            draft.dialect.local(name),
            statements.before(draft.script.text, call.statement, depth),
        )
        statements.insert(draft, place, f"{name} = {draft.dialect.value(source)}")
        return name

    def _afterwards(self, call: Call, code: str, at: str = "after") -> Arguments:
        dialect = self._draft.dialect
        dialect.reserve(
            n
            for n in ("bar", "bars", "tick", "line", "sizes", "points", "values")
            if re.search(rf"\b{n}(,| =| in)", code)
        )
        code = dialect.translate(code).replace("$ax", self._bindings.axes(call.panel))
        self._added.add(Site(at, call.panel, call if at == "after" else None), code, once=True)
        return {}


def _dictionary(entries: dict[Any, str]) -> str:
    return "{" + ", ".join(f"{key!r}: {value}" for key, value in entries.items()) + "}"


def _comprehended(source: str, kind: type[ast.ListComp | ast.DictComp]) -> str | None:
    """The value of a comprehension that an earlier edit wrote."""
    text = f"({source}\n)"
    node = expression_of(text)
    if not isinstance(node, kind) or len(node.generators) > 1:
        return None
    own = {n.id for n in ast.walk(node.generators[0].target) if isinstance(n, ast.Name)}
    value = node.elt if isinstance(node, ast.ListComp) else node.value
    return (
        ast.get_source_segment(text, value) if own <= {"name", "value", "turn", "before"} else None
    )
