"""One label to be written for one wish, and what the script offers for it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from codemend_lsp.catalog.cookbook import element_of, function_of, is_new_plot
from codemend_lsp.catalog.library import catalog
from codemend_lsp.catalog.versions import UNKNOWN_VERSIONS, Versions
from codemend_lsp.facts.figures import Call, Figure, Variable
from codemend_lsp.planning.placement import Placer
from codemend_lsp.planning.plotted import table_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import UNKNOWN, Span
from codemend_lsp.understanding import data
from codemend_lsp.understanding.colours import rgb_of
from codemend_lsp.understanding.lexicon import name_parts, spellings
from codemend_lsp.understanding.names import likeness
from codemend_lsp.understanding.panels import stands_for
from codemend_lsp.understanding.series import role_of
from codemend_lsp.understanding.targets import Target
from codemend_lsp.understanding.values import stated
from codemend_lsp.understanding.wish import Stated, Wish, overlaps

_LISTS = ("colours", "texts", "numbers", "range", "pair", "data")
_STILL_TYPING = 3  # letters; so short a word is more likely the start of one
EDGES = ("bins", "levels")  # a count, or a list


@dataclass(eq=False)
class Scene:
    """A wish in one figure. Every label tried for the wish shares it."""

    script: Script
    target: Target
    cursor: int | None = None
    versions: Versions = UNKNOWN_VERSIONS

    @property
    def figure(self) -> Figure | None:
        return self.target.figure

    def asking(self, wish: Wish) -> Scene:
        """The same target with another wish."""
        return replace(self, target=replace(self.target, wish=wish))

    @cached_property
    def bare(self) -> Scene:
        """With nothing stated."""
        return self.asking(Wish(""))

    @cached_property
    def placer(self) -> Placer | None:
        return Placer(self.script, self.figure) if self.figure else None

    @cached_property
    def calls(self) -> list[Call]:
        """Those in the panels meant, on their figure, or that style it."""
        figure, meant = self.figure, set(self.target.panels)
        if figure is None:
            return list(self.script.style_calls)
        own = [c for c in figure.calls if not c.panel or meant & set(stands_for(c.panel, figure))]
        return [*(c for c in self.script.style_calls if c.span.start < figure.span.end), *own]

    @cached_property
    def is_empty(self) -> bool:
        return not any(role_of(call) == "draw" for call in self.calls)

    @cached_property
    def functions(self) -> frozenset[str]:
        return frozenset(call.function for call in self.calls)

    @cached_property
    def variables(self) -> Sequence[Variable]:
        inside = self.figure and any(
            block.kind == "def" for block in self.figure.calls[-1].statement.blocks
        )
        return self.script.variables(
            self.figure.span.end if self.figure and inside else self.cursor
        )

    @cached_property
    def table(self) -> Variable | None:
        return data.table_meant(self.target.wish, self.variables)

    @cached_property
    def names_table(self) -> bool:
        named = data.named_variables(self.target.wish, [self.table] if self.table else [])
        return next(named, None) is not None

    @cached_property
    def data(self) -> list[data.Datum]:
        return data.named_data(self.target.wish, self.variables, self.table)

    @property
    def names_series(self) -> bool:
        """Whether the wish puts some of the script's data on an axis."""
        return any(datum.tag in (Tag.X, Tag.Y) for datum in self.data)

    @cached_property
    def stating(self) -> list[Span]:
        """Where the wish states a text, a number, a colour or data."""
        wish = self.target.wish
        marked = wish.spans(Tag.VALUE)
        kinds = ("number", "colour") if marked else ()
        values = [one.span for kind in kinds for one in stated(kind, wish)]
        spans = [span for span in marked if overlaps(span, values)] + wish.spans(Tag.TEXT)
        if wish.spans(Tag.X, Tag.Y):
            spans += [d.span for d in self.data if d.span and d.tag in (Tag.X, Tag.Y)]
        return spans

    @cached_property
    def named_variables(self) -> list[tuple[Variable, Span]]:
        """Those that the wish offers as values."""
        wish = self.target.wish
        marked = wish.spans(Tag.VALUE, Tag.GROUP, Tag.TEXT)
        said = (word for span in marked for word in re.findall(r"[^\W\d]\w*", wish.said(span)))
        if not any(map(self.script.binds, said)):
            return []  # reading a long script's variables is slow
        plotted = wish.spans(Tag.X, Tag.Y, Tag.SERIES, Tag.PANEL)
        return [
            (variable, span)
            for variable, span in data.named_variables(wish, self.variables)
            if overlaps(span, marked) and not overlaps(span, plotted)
        ]


@dataclass(eq=False)
class Job:
    scene: Scene
    label: str
    manner: str = "set"
    literals: frozenset[str] = frozenset()  # the manners that the model learnt for this label
    forced: Stated | None = None  # the value to write, where the user is stepping through them
    is_spare: bool = False  # an alternative, not worth offering if it only spells out a default
    used: list[Span] = field(default_factory=list)  # the parts of the wish that values came from
    extra: list[Span] = field(default_factory=list)  # and those that went on other keywords
    needed: list[Variable] = field(default_factory=list)  # must be defined before the edit

    @property
    def wish(self) -> Wish:
        return self.scene.target.wish

    @property
    def role(self) -> str:
        """Of the function that the label's element belongs to."""
        return _role(self.label)

    @property
    def draws(self) -> bool:
        """Whether the label is a new plot."""
        return is_new_plot(element_of(self.label))

    def unused(self) -> int:
        """How many texts, numbers, colours and data the wish states that nothing took."""
        return sum(not overlaps(span, self.used + self.extra) for span in self.scene.stating)

    def adjectives(self) -> tuple[str, ...]:
        """The words that the wish marks as values and that nothing took, such as "filled"."""
        if not self.wish.spans(Tag.VALUE):
            return ()
        text = self.wish.text
        for start, end in self.used + self.extra:
            text = text[:start] + " " * (end - start) + text[end:]
        # What is left of "45 degrees" or of "top right corner" asks for nothing more.
        whole = [one.span for one in stated("number", self.wish)]
        whole += [one.span for one in stated("position", self.wish) if one.span in self.used]
        marked = [span for span in self.wish.spans(Tag.VALUE) if not overlaps(span, whole)]
        left = (text[start:end].strip(" ,'\"") for start, end in marked)
        return tuple(words for words in left if len(words) > _STILL_TYPING)

    def label_knows(self, source: str) -> bool:
        return source in self.literals

    def variable_for(self, value_type: str, name: str) -> Stated | None:
        fitting = [
            (variable, span)
            for variable, span in self.scene.named_variables
            if _holds(variable, "numbers" if name in EDGES else value_type)
            and not (variable.kind == "matrix" and self.draws)
            and (value_type in _LISTS or name in EDGES or self.wish.is_value(span))
        ]
        if not fitting:
            return None
        said = name_parts(f"{name} {value_type}")
        variable, span = max(
            fitting, key=lambda one: (likeness(said, one[0].name), one[1] not in self.used)
        )
        self.needed.append(variable)
        name = variable.name
        parts = {"low": f"{name}[0]", "x": f"{name}[0]", "high": f"{name}[1]", "y": f"{name}[1]"}
        return Stated(name, span, parts)

    def columns(self, call: Call | None) -> Iterator[Stated]:
        """Those that the wish names, groups first. A call with no table takes the data itself."""
        has_table = call is None or table_of(call) is not None
        plotted = [a.value.literal for a in call.arguments if a.name in ("x", "y")] if call else []
        for datum in sorted(self.scene.data, key=lambda d: (d.tag != Tag.GROUP, d.name in plotted)):
            source = repr(datum.name) if datum.table and has_table else datum.expression
            yield Stated(source, datum.span or Span(0, 0))

    def errors(self) -> list[Stated]:
        """The script's last variable whose name says that it holds errors."""
        named = [
            variable
            for variable in self.scene.variables
            if variable.kind != "table" and spellings("errors").keys() & name_parts(variable.name)
        ][-1:]
        self.needed += named
        return [Stated(variable.name, Span(0, 0)) for variable in named]

    def lists_of_names(self) -> list[Stated]:
        """The script's lists of texts, that most like the wish's words first."""
        said = name_parts(self.wish.text)
        lists = [
            variable
            for variable in self.scene.variables
            if isinstance(variable.value.literal, list | tuple)
            and all(isinstance(item, str) for item in variable.value.literal)
            and _holds(variable, "texts")
        ]
        lists.sort(key=lambda variable: -likeness(said, variable.name))
        self.needed += lists[:1]
        return [Stated(variable.name, Span(0, 0)) for variable in lists[:1]]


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
