"""One label to be written for one wish, and the script's own data as its values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from codemend_lsp.catalog.cookbook import element_of, function_of, is_new_plot
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call, Variable
from codemend_lsp.facts.plotted import plotted, table_of
from codemend_lsp.planning.scene import Scene
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.syntax.basics import UNKNOWN, Span
from codemend_lsp.understanding.colours import rgb_of
from codemend_lsp.understanding.data import holds_colours
from codemend_lsp.understanding.lexicon import name_parts, spellings
from codemend_lsp.understanding.names import likeness
from codemend_lsp.understanding.values import Stated, Values

_LISTS = ("colours", "texts", "numbers", "range", "pair", "data")
EDGES = ("bins", "levels")  # a count, or a list


@dataclass(eq=False)
class Usage:
    """What one edit takes from its wish and its script, noted while the edit is written."""

    main: list[Span] = field(default_factory=list)  # the values that fill its slots
    extra: list[Span] = field(default_factory=list)  # those that go on other keywords
    variables: list[Variable] = field(default_factory=list)  # must be defined before it
    is_aimed: bool = False  # it acts on the members that the target picks, not on whole calls
    is_in_facets: bool = False  # it changes only those that the target names
    has_stand_in: bool = False  # it writes a made-up text, such as "Title"

    def take(self, value: Stated) -> None:
        self.main += [value.span] * (value.span not in self.main)
        self.is_aimed |= "series" in value.parts
        self.variables += [value.variable] if value.variable else []


@dataclass(frozen=True, eq=False)
class Action:
    scene: Scene
    label: str
    manner: str = "set"
    literals: frozenset[str] = frozenset()  # the manners that the model learnt for this label
    forced: Stated | None = None  # the value to write, where the user is stepping through them
    is_spare: bool = False  # an alternative, not worth offering if it only spells out a default

    @property
    def values(self) -> Values:
        return self.scene.values

    @property
    def role(self) -> str:
        """Of the function that the label's element belongs to."""
        return _role(self.label)

    @property
    def draws(self) -> bool:
        """Whether the label is a new plot."""
        return is_new_plot(element_of(self.label))

    def label_knows(self, source: str) -> bool:
        return source in self.literals

    def variable_for(self, value_type: str, name: str) -> Stated | None:
        fitting = [
            (variable, span)
            for variable, span in self.scene.offered
            if _holds(variable, "numbers" if name in EDGES else value_type)
            and not (variable.kind == "matrix" and self.draws)
            and not (value_type == "pair" and self.values.marked("pair"))  # the x of "x=0.5"
            and (value_type in _LISTS or name in EDGES or self.values.is_marked(Stated("", span)))
        ]
        if not fitting:
            return None
        said = name_parts(f"{name} {value_type}")
        variable, span = max(fitting, key=lambda one: likeness(said, one[0].name))
        name = variable.name
        parts = {"low": f"{name}[0]", "x": f"{name}[0]", "high": f"{name}[1]", "y": f"{name}[1]"}
        return Stated(name, span, parts | {"named": name}, variable=variable)

    def columns(self, call: Call | None) -> Iterator[Stated]:
        """Those that the wish names, groups first. A call with no table takes the data itself."""
        names = self.scene.target.pick.names if call and call.function == "df.plot" else ()
        if names and not self.scene.data:
            source = repr(names[0] if len(names) == 1 else list(names))
            yield Stated(source, Span(0, 0), {"series": source})
        has_table = call is None or table_of(call) is not None
        drawn = [a.value.literal for a in call.arguments if a.name in ("x", "y")] if call else []
        for datum in sorted(self.scene.data, key=lambda d: (d.tag != Tag.GROUP, d.name in drawn)):
            if datum.lack:
                raise Declined(datum.lack)
            source = repr(datum.name) if datum.table and has_table else datum.expression
            yield Stated(source, datum.span or Span(0, 0))

    def errors(self, call: Call | None) -> list[Stated]:
        """The variable or number stated, else a variable whose name says that it holds errors.

        Of several variables, it is the one most like the data of `call`: `b_sd` for `b`.
        """
        drawn = name_parts((call and plotted(call, "ys")) or "")
        found = [one for one in self.scene.offered if one[0].kind != "table"]
        found = [one for one in found if not holds_colours(one[0])]
        found = [one for one in found if name_parts(one[0].name) != drawn]
        if not found and (numbers := self.values.marked("number")):
            return numbers[:1]
        found = found or [
            (variable, Span(0, 0))
            for variable in reversed(self.scene.variables)
            if variable.kind != "table" and spellings("errors").keys() & name_parts(variable.name)
        ]
        found.sort(key=lambda one: -len(set(drawn) & set(name_parts(one[0].name))))
        return [Stated(variable.name, span, variable=variable) for variable, span in found[:1]]

    def lists_of_names(self) -> list[Stated]:
        """The script's lists of texts, that most like the wish's words first."""
        lists = [
            variable
            for variable in self.scene.variables
            if isinstance(variable.value.literal, list | tuple)
            and all(isinstance(item, str) for item in variable.value.literal)
            and _holds(variable, "texts")
        ]
        lists.sort(key=lambda variable: -self.values.likeness(variable.name))
        lists.sort(key=lambda one: set(self.scene.target.pick.names).isdisjoint(one.value.literal))
        return [Stated(variable.name, Span(0, 0), variable=variable) for variable in lists[:1]]


@cache
def _role(label: str) -> str:
    function = catalog().function(function_of(element_of(label)))
    return function.role if function else "setting"


def _holds(variable: Variable, value_type: str) -> bool:
    value: Any = variable.value.literal
    if value_type == "variable":
        return True
    if value_type == "column":
        return False
    if variable.kind in ("number", "text"):
        is_text = value_type in (
            "text",
            "colour",
            "colormap",
            "file",
            "marker",
            "linestyle",
            "font",
        )
        return is_text == (variable.kind == "text") and value_type not in _LISTS
    if value_type not in _LISTS or variable.kind == "table":
        return False
    if value is UNKNOWN or not isinstance(value, list | tuple):
        return True
    if value_type == "colours":
        return all(rgb_of(item) for item in value)
    if value_type == "texts":
        return not all(rgb_of(item) for item in value) or not isinstance(next(iter(value), ""), str)
    is_pair = value_type not in ("range", "pair") or len(value) == 2
    return is_pair and not any(isinstance(item, str) for item in value)
