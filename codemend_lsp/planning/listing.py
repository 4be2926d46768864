"""A look for some bars, slices or points, as a list with a value for each."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from typing import Any

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import plotted, table_of
from codemend_lsp.facts.present import present
from codemend_lsp.facts.series import colour_of
from codemend_lsp.planning.artists import passes
from codemend_lsp.planning.cases import Cases, comprehended, expression_of
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.basics import UNKNOWN, Span

_PLAIN = r"[\w.]+(\[[^()]*\]|\.(keys|values)\(\))?(\.\w+)*"
_PLAIN_DATA = re.compile(rf"{_PLAIN}|list\({_PLAIN}\)")
_ONE_SERIES = re.compile(r"""(\[['"][^\[\]]*['"]\]\.\w+|\.value_counts|\.size)\([^()]*\)""")
_USUAL = {"colors": "f'C{turn}'", "edgecolor": "'none'", "linewidth": "0.8", "hatch": "''"}
_USUAL_FOR_POINTS = {"edgecolors": "'none'", "s": "36", "alpha": "1", "linewidths": "1"}


def hoist(draft: Draft, call: Call, name: str, source: str, depth: int | None = None) -> str:
    """Assigns `source` to a new variable before the call, and gives its name."""
    name, source = draft.dialect.local(name), source.strip()
    source = f"({source})" if "\n" in source and source[0] not in "{[" else source
    place = statements.before(draft.script.text, call.statement, depth)
    statements.insert(draft, place, f"{name} = {draft.dialect.value(source)}")
    return name


def _list_before(source: str) -> str:
    """The user's own list, also once an earlier edit has wrapped it."""
    if not comprehended(source, ast.ListComp):
        return source
    zipped = (n for n in ast.walk(expression_of(source)) if isinstance(n, ast.Call))
    return ast.unparse(next(n for n in zipped if getattr(n.func, "id", "") == "zip").args[-1])


class Lister:
    """Its methods give nothing where the call takes no such lists."""

    def __init__(self, scene: Scene, draft: Draft, call: Call) -> None:
        self._scene, self._draft, self._call = scene, draft, call
        self._pick, self._inverted = scene.target.pick, scene.target.inverted

    def for_bars(self, arguments: Mapping[str, str], names: Sequence[Any]) -> dict[str, str]:
        call = self._call
        is_pandas = call.function == "df.plot" and arguments.keys() <= {"color", "colors"}
        takes_lists = call.function in ("plt.bar", "plt.barh", "plt.pie")
        if not (takes_lists or (is_pandas and self._draws_one_series())):
            return {}
        return self._lists(arguments, _USUAL, "values", names)

    def for_points(self, arguments: Mapping[str, str]) -> dict[str, str]:
        threshold = self._pick.threshold
        if self._call.function != "plt.scatter":
            return {}
        return self._lists(
            arguments, _USUAL_FOR_POINTS, f"{threshold.axis if threshold else 'y'}s", ()
        )

    def _draws_one_series(self) -> bool:
        call, source = self._call, table_of(self._call) or ""
        if any(members.sort == "column" for members in self._scene.members(call)):
            return False
        variable = self._scene.script.variable(source, call.span.start)
        source = variable.value.text if variable else source
        is_series = call.argument("y") or "Series(" in source or _ONE_SERIES.search(source)
        return call.kind in ("bar", "barh", "pie") and bool(is_series) and "unstack" not in source

    def _lists(
        self,
        arguments: Mapping[str, str],
        usual: Mapping[str, str],
        role: str,
        names: Sequence[Any],
    ) -> dict[str, str]:
        figure = self._scene.figure
        usual = {**usual, "color": repr(colour_of(figure, self._call) if figure else "C0")}
        bases = {name: self._base(name, usual[name]) for name in arguments if name in usual}
        if len(bases) < len(arguments) or not all(bases.values()):
            return {}
        lists = {}
        for name, new in arguments.items():
            cases = self._changed(Cases.read("name", bases[name]), new, role, names)
            lists[name] = self._comprehension(cases.source, name, role)
        return lists

    def _base(self, name: str, usual: str) -> str:
        """Each one's present value; empty where that cannot be taken into a list."""
        now = present(self._scene.figure, self._call, [name])
        if now is None or isinstance(now.literal, str | int | float):
            return now.text if now else usual
        return "before" if isinstance(now.literal, list) else comprehended(now.text, ast.ListComp)

    def _changed(self, cases: Cases, new: str, role: str, names: Sequence[Any]) -> Cases:
        if names:
            return cases.for_names(names, new, self._inverted)
        data = self._data(role)
        turns = [str(n) if n >= 0 else f"len({data}) - {-n}" for n in self._pick.ordinals]
        if self._pick.threshold:
            test = passes(self._pick.threshold, "value", data)
        else:
            test = f"turn == {turns[0]}" if len(turns) == 1 else f"turn in ({', '.join(turns)})"
        return cases.for_test(ast.unparse(expression_of(test)), new, self._inverted)

    def _comprehension(self, value: str, name: str, role: str) -> str:
        nodes = ast.walk(expression_of(f"({value})"))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        over = {"name": self._data("categories")} if "name" in used else {}
        over |= {"value": self._data(role)} if "value" in used or not over else {}
        if "before" in used and (now := present(self._scene.figure, self._call, [name])):
            over["before"] = _list_before(now.text)
        variables, sequence = ", ".join(over), ", ".join(over.values())
        if len(over) > 1:
            variables, sequence = (
                f"({variables})" if "turn" in used else variables,
                f"zip({sequence})",
            )
        if "turn" in used:
            variables, sequence = f"turn, {variables}", f"enumerate({sequence})"
        return f"[{value} for {variables} in {sequence}]"

    def _data(self, role: str) -> str:
        """A name for the call's data, so that what computes it still runs once."""
        call = self._call
        named = (each.key for each in self._scene.members(call) if each.sort == "category")
        source = next(named, None) if role == "categories" else plotted(call, role)
        if source is None:
            raise Unfit
        if _PLAIN_DATA.fullmatch(source):
            return source
        if call.function == "df.plot" and (table := table_of(call)) and source.startswith(table):
            span = Span(call.span.start, call.span.start + len(table))
            return self._named(span, "values") + source[len(table) :]
        if argument := next((a for a in call.arguments if a.value.text == source), None):
            return self._named(argument.value.span, "names" if role == "categories" else role)
        if literal_of(source) is UNKNOWN:
            raise Unfit
        return source

    def _named(self, span: Span, name: str) -> str:
        draft = self._draft
        if not any(change[:2] == span for change in draft.changes):
            draft.replace(span, hoist(draft, self._call, name, draft.source(span)))
        return draft.dialect.local(name)
