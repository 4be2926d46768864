"""`$ax`, `$result` and the rest, as the script names them."""

from __future__ import annotations

import re

from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.facts.figures import Call, Panel
from codemend_lsp.facts.plotted import name_of, plotted, table_of
from codemend_lsp.facts.present import present
from codemend_lsp.facts.series import is_a, panels_of
from codemend_lsp.planning.conditions import uses_pyplot
from codemend_lsp.planning.data_sorts import as_numbers
from codemend_lsp.planning.naming import Naming
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.template import Slot
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import STRING
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.basics import Span

ANY_PANEL = "\0"  # stands for the panel until it is known whether a loop will name it
_COLUMN = re.compile(r"(\w+)(?:\[['\"].*['\"]\]|\.(?!values\b)\w+)(?:\.values|\.to_numpy\(\))?")
_ROUNDABOUT = re.compile(
    rf"{STRING}|(?P<current>, ax=\w*\.?gca\(\)|(?<=\()ax=\w*\.?gca\(\)(?:, )?)"
    r"|(?<![\w.])str\((?P<text>'[^'\\]*'|\"[^\"\\]*\")\)"
    r"|(?<![\w\])])\((?P<names>\w+(?:, \w+)*),?\)\[(?P<index>\d)\]"
    r"|(?P<nothing> \+ 0 \* \w+)|(?P<times> \+ (?P<minus>-)?(?:1 \* |(?<=-)))"
)


class Bindings:
    def __init__(self, scene: Scene, draft: Draft) -> None:
        self._scene, self._draft = scene, draft
        self._results: dict[Call, str] = {}
        self.naming = Naming(draft)

    def value(self, slot: Slot, call: Call | None, panel: Panel | None) -> str | None:
        if slot.name == "ax":
            return self.axes(panel)
        if slot.name in ("base", "twin"):
            return self.named(self.of_pair(slot.name))
        if slot.name == "fig" and call and self._is_named_outside(call):
            return self._draft.dialect.value("plt.gcf()")
        if slot.name == "fig":
            return (figure_name(self._scene, panel) if call else None) or self.figure()
        if slot.name == "axes" and slot.part == "meant":
            return f"[{', '.join(map(self.named, self._scene.target.panels))}]"
        if slot.name == "axes":
            return f"{self.figure()}.axes"
        if call is None:
            table = self._scene.table if slot.name == "table" else None
            return table.name if table else None
        if slot.name == "table":
            return table_of(call)
        if slot.name == "result":
            return self.result(call)
        if slot.name == "call":
            return self._of_call(call, slot.part)
        if slot.part in ("all", "compared"):
            return self._of_kin(slot.name, call, may_reach_out=slot.part == "compared")
        expression = plotted(call, slot.name)
        if slot.part == "table":
            column = _COLUMN.fullmatch(expression or "")
            return column[1] if column else None
        if expression and slot.part == "name":
            expression = name_of(expression)
        elif expression:
            expression = self.naming.reusable(call, expression)
        if expression and slot.part == "numbers":
            expression = as_numbers(self._scene, call, slot.name, expression)
        return expression and self._draft.dialect.value(expression)

    def is_named_later(self, expression: str | None, call: Call) -> bool:
        """As in `plt.plot(x); ax = plt.gca()`."""
        name = re.split(r"\W", expression or "")[0]
        return bool(call.pyplot and name) and self._draft.script.is_out_of_reach(
            name, call.span.start, call.statement.indent
        )

    def _is_named_outside(self, call: Call) -> bool:
        """Whether the figure gets its name only after the block that the call is in."""
        figure = self._scene.figure
        name = figure.expression if figure else None
        return bool(call.statement.blocks) and self.is_named_later(name, call)

    def axes(self, panel: Panel | None) -> str:
        if panel is None or (uses_pyplot(self._scene, panel) and not panel.expression):
            return self._draft.dialect.value("plt.gca()")
        return ANY_PANEL

    def named(self, panel: Panel) -> str:
        """A name that holds wherever the figure is complete."""
        figure = self._scene.figure
        if figure and not panel.expression and panel not in panels_of(figure):
            raise Unfit
        index = panels_of(figure).index(panel) if figure and not panel.expression else 0
        return panel.expression or f"{self.figure()}.axes[{index}]"

    def main_panel(self) -> str | None:
        """Of a seaborn figure whose other panels only line its edges."""
        for call in self._scene.calls:
            if name := function_habit(call.function).main_panel:
                return f"{self.result(call)}.{name}" if call.whole else None
        return None

    def of_pair(self, side: str) -> Panel:
        figure = self._scene.figure
        twin = next((p for p in (panels_of(figure) if figure else ()) if p.twin_of), None)
        if twin is None or twin.twin_of is None:
            raise Unfit
        return twin if side == "twin" else twin.twin_of

    def figure(self) -> str:
        figure, script = self._scene.figure, self._scene.script
        if figure and figure.expression:
            return figure.expression
        named = [p.expression for p in (panels_of(figure) if figure else ()) if not p.many]
        if named and named[0] and "matplotlib.pyplot" not in script.modules:
            return f"{named[0]}.figure"
        return self._draft.dialect.value("plt.gcf()")

    def result(self, call: Call) -> str:
        if not call.whole:
            raise Unfit
        assigned = self._draft.source(Span(call.statement.span.start, call.span.start))
        if names := assigned.partition("=")[0].strip():
            return (
                f"({names})" if "," in names and names[0] not in "([" else names.partition(":")[0]
            )
        if call not in self._results:
            name = function_habit(call.function).result or _result_name(call)
            number = len(self._results) + 1
            self._results[call] = self._draft.dialect.local(
                f"{name}_{number}" if number > 1 else name
            )
            self._draft.insert(call.span.start, f"{self._results[call]} = ")
        return self._results[call]

    def _of_kin(self, role: str, call: Call, may_reach_out: bool) -> str | None:
        """A list with the data of each such call in the panel, if each has a name of its own."""
        kin = [c for c in self._scene.calls if (c.function, c.panel) == (call.function, call.panel)]
        if may_reach_out and len(kin) == 1:
            kin = [c for c in self._scene.calls if c.function == call.function]
        sources = [source for one in kin if (source := plotted(one, role)) and "(" not in source]
        return f"[{', '.join(sources)}]" if len(set(sources)) == len(kin) else None

    def _of_call(self, call: Call, part: str) -> str | None:
        if part == "receiver":
            return call.receiver
        if part == "keywords":
            named = (a for a in call.arguments if a.keyword or a.stars == 2)
            return ", ".join(self._draft.source(argument.span) for argument in named)
        if not part:
            return self._draft.source(call.span)
        found = present(self._scene.figure, call, [part])
        return self._draft.dialect.value(found.text) if found else None


def figure_name(scene: Scene, panel: Panel | None) -> str | None:
    """A helper function does not see its caller's `fig`."""
    is_parameter = panel and not panel.made and any(block.kind == "def" for block in panel.scope)
    if panel and is_parameter and panel.expression:
        return f"{panel.expression}.figure"
    return scene.figure.expression if scene.figure else None


def _result_name(call: Call) -> str:
    if is_a(call, "figure_level"):
        return "grid"
    return (
        "ax" if call.function.startswith("sns.") else call.function.rpartition(".")[2] + "_result"
    )


def tidied(code: str) -> str:
    """Without the roundabout spellings that filling a template can leave."""

    def tidy(found: re.Match[str]) -> str:
        if found["names"] and "," in found[0]:
            return found["names"].split(", ")[int(found["index"])]
        if found["times"]:
            return " - " if found["minus"] else " + "
        return "" if found["current"] or found["nothing"] else found["text"] or found[0]

    return _ROUNDABOUT.sub(tidy, code)
