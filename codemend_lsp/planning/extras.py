"""What a wish states beside its main point, as in "add a faint dashed grid, width 2"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.entries import Function, Parameter
from codemend_lsp.catalog.habits import function_habit, keyword_habit
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.present import present
from codemend_lsp.planning.action import Action, Usage
from codemend_lsp.planning.choosing import AMOUNTS, Chooser
from codemend_lsp.planning.surroundings import ALL_ACROSS
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.values import NOTHING, Stated, Values, overlaps

_KEYWORDS = {
    "colour": ("color", "colors", "facecolor"),
    "edge": ("markeredgecolor", "edgecolor", "edgecolors"),
    "linestyle": ("linestyle", "linestyles"),
    "marker": ("marker",),
    "hatch": ("hatch",),
    "colormap": ("cmap", "palette"),
    "font": ("fontfamily",),
}
_UPRIGHT = ("'||'", "'--'", "'++'")  # hatches whose names mostly say which way something lies
_SPELT_OUT = {"on": "True", "off": "False|'none'", "less": r"0\.\d|\$\{[\w.]+=0\.\d"}
Found = Iterator[tuple[Parameter, Stated]]


class Extras:
    def __init__(self, action: Action, usage: Usage, function: Function, call: Call | None) -> None:
        self._action, self._values, self._usage = action, action.values, usage
        self._function, self._call = function, call
        self._used = list(usage.main)

    def found(self) -> Iterator[tuple[str, str]]:
        needed = function_habit(self._function.name).method_needs
        is_closed = needed and not (self._call and self._call.pyplot)
        is_closed = is_closed and not self._action.label.endswith(f"@{needed}")
        if not self._values or self._function.name == "plt.setp" or is_closed:
            return
        readers = (
            self._written_out,
            self._typed,
            self._placed,
            self._in_one_row,
            self._file,
            self._turning,
            self._named_numbers,
            self._adjectives,
        )
        found: dict[str, str] = {}
        for reader in (*readers, self._spelt):
            for parameter, value in reader():
                if not overlaps(value.span, self._used):
                    self._used.append(value.span)
                    self._usage.extra.append(value.span)
                    found.setdefault(parameter.name, value.source)  # "small (s=6)" is 6
        if self._is_invisible(found):
            found["edgecolors"] = "'C0'"
        yield from found.items()

    def _is_invisible(self, found: Mapping[str, str]) -> bool:
        """A point's edge takes the colour of its face unless it is given one."""
        is_hollow = "'none'" in (found.get("facecolor"), found.get("facecolors"))
        is_new = self._function.name == "plt.scatter" and not self._call
        return is_hollow and is_new and not self._values.of("colour")

    def _accepted(self, names: Sequence[str]) -> Parameter | None:
        return next(
            (p for name in names if (p := self._function.parameter(name)) and p.offered), None
        )

    def _written_out(self) -> Found:
        for name, value in self._values.keywords:
            parameter = self._function.parameter(name)
            if (
                parameter
                and parameter.keyword
                and parameter.type not in ("data", "other", "column")
            ):
                self._used = [span for span in self._used if not overlaps(span, [value.span])]
                yield parameter, value

    def _typed(self) -> Found:
        """One value of each type, unless the main wish took one of that type."""
        values = self._values
        for sort, names in _KEYWORDS.items() if not values.is_empty else ():
            value_type = "colour" if sort == "edge" else sort
            marked = [
                v for v in values.marked(value_type) if ("edge" in v.parts) == (sort == "edge")
            ]
            own = keyword_habit(self._function.name, "", self._action.label.partition("@")[2])
            names = (own.ink, *names) if sort == "colour" else names
            parameter = self._accepted(names) if marked else None
            rivals = values.of("colour") if sort == "colormap" else []
            is_taken = any(overlaps(value.span, self._used) for value in [*marked, *rivals])
            is_shape = sort == "hatch" and (
                values.marked("marker")
                or values.marked("linestyle")
                or any(one.source in _UPRIGHT for one in marked)
            )
            if parameter and parameter.type == value_type and not (is_taken or is_shape):
                yield parameter, marked[0]

    def _placed(self) -> Found:
        """Where a legend goes, if that is inside its panel."""
        parameter = self._accepted(["loc"]) if function_habit(self._function.name).movable else None
        inside = [one for one in self._values.marked("position") if not one.also]
        yield from ((parameter, one) for one in inside[:1] if parameter)

    def _in_one_row(self) -> Found:
        is_legend = "legend" in self._function.name and not self._values.is_empty
        row = self._values.measures.get("row") if is_legend else None
        if row and row.source == "1" and (parameter := self._accepted(["ncols"])):
            yield parameter, row._replace(source=ALL_ACROSS)

    def _file(self) -> Found:
        parameter = self._accepted(["fname"]) if self._values.marked("file") else None
        if parameter:
            named = self._chooser(parameter, "set", self._values).wanted()
            yield from ((parameter, one) for one in islice(named, 1))

    def _turning(self) -> Found:
        if parameter := self._accepted(["counterclock"]):
            ways = self._values.of("turning")[:1]
            yield from ((parameter, one._replace(source=str(one.source == "1"))) for one in ways)

    def _named_numbers(self) -> Found:
        for names, value in self._values.named_numbers:
            numeric = (p for name in names if (p := self._accepted([name])))
            parameter = next((p for p in numeric if p.type in (*AMOUNTS, "angle")), None)
            if parameter and not value.factor and not value.parts.get("unit"):
                wanted = self._chooser(parameter, "set", Values.only(value)).wanted()
                yield from ((parameter, one._replace(span=value.span)) for one in islice(wanted, 1))

    def _adjectives(self) -> Found:
        for word in self._values.adjectives:
            parameter = self._accepted(word.keywords)
            is_wanted = word.marked or (word.qualifies and not self._call)
            is_wanted &= self._action.manner != "off" or word.manner == "off"
            if parameter and parameter.type != "text" and is_wanted:
                new = self._chooser(parameter, word.manner, NOTHING).first()
                yield from [(parameter, new._replace(span=word.span))] if new else ()

    def _spelt(self) -> Found:
        """On a new plot, a marked word may be one of its switches or choices: "filled", "step"."""
        if not self._action.draws or self._values.is_empty:
            return
        offered = {p.name: p for p in self._function.parameters.values() if p.offered}
        switches = [name for name, p in offered.items() if p.type == "switch"]
        yield from (
            (offered[n], Stated("True", span)) for n, span in self._values.switches(switches)
        )
        for parameter in (p for p in offered.values() if p.type == "choice" and p.name != "kind"):
            chosen = self._values.choices(parameter.choices)
            yield from ((parameter, one) for one in chosen[:1] if self._values.is_marked(one))

    def _chooser(self, parameter: Parameter, manner: str, values: Values) -> Chooser:
        """With only `values` stated: the request's other numbers are not this parameter's."""
        scene, call = self._action.scene, self._call
        action = Action(replace(scene, values=values), self._action.label)
        now = present(scene.figure, call, [parameter.name]) if call else None
        habit = keyword_habit(self._function.name, call.kind if call else "", parameter.name)
        return Chooser(action, parameter, habit, manner, now)


def met_anyway(values: Values, template: str) -> Iterator[Span]:
    """The stated looks that a template spells out itself, as the "bold" of panel letters."""
    if values.is_empty:
        return
    for word in values.adjectives:
        own = _SPELT_OUT.get(word.manner, re.escape(word.manner))
        is_computed = word.manner == "'median'" and "median(" in template
        if is_computed or any(re.search(rf"\b{name}=({own})", template) for name in word.keywords):
            yield word.span
    for kind in ("colour", "linestyle", "marker"):
        yield from (
            one.span
            for one in values.marked(kind)
            if f"{_KEYWORDS[kind][0]}={one.source}" in template
        )
    yield from (one.span for one in values.of("text") if f"kind={one.source}" in template)
