"""The values that a wish may want for one parameter, best first."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.habits import KeywordHabit, habits
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.present import Present
from codemend_lsp.planning.action import EDGES, Action
from codemend_lsp.planning.relative import amount_of, factor_of, moved, resized
from codemend_lsp.ranking.labels import PLAIN_MANNERS, SIZE_MANNERS
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.syntax.basics import UNKNOWN, Span
from codemend_lsp.understanding.colours import looks_like, rgb_of, shaded
from codemend_lsp.understanding.data import holds_colours
from codemend_lsp.understanding.lexicon import words
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.values import DATED, Stated

AMOUNTS = ("number", "count", "fraction", "fontsize")
REMOVE = Stated("", Span(0, 0))
_UNSHAPED = (
    *AMOUNTS,
    "angle",
    "choice",
    "colour",
    "colormap",
    "linestyle",
    "marker",
    "size",
    "hatch",
)
_CAPTIONS = ("plt.title", "plt.suptitle", "plt.xlabel", "plt.ylabel")
_SEQUENCE = re.compile(r"\[|(?:\w+\.)?(a?range|linspace|logspace|geomspace|array)\(")
_SIDES, _USUAL_SIZE = {"width": "wider", "height": "taller"}, (6.4, 4.8)
_IN_POINTS = ("linewidth", "linewidths", "elinewidth", "markersize", "markeredgewidth", "labelpad")
_METRIC, _POINTS = ("cm", "mm", "centi", "milli"), 72  # to the inch
_PASTEL = ("'pastel'",)
_OFF = ("False", "None")
_NONE = {"colour": "'none'", "text": "''", "texts": "[]", "numbers": "[]", "switch": "False"}


def chosen(source: str) -> Stated:
    return Stated(source, REMOVE.span)


@dataclass(slots=True)
class Chooser:
    action: Action
    parameter: Parameter
    habit: KeywordHabit
    manner: str
    present: Present | None = None
    usual: str | None = None  # the recipe's own default
    turn: int = 0  # which of several calls this is, so that they stay apart
    call: Call | None = None  # that is being changed

    @property
    def _base(self) -> Present | None:
        default = self.habit.default or self.parameter.default
        if self.present and self.present.literal not in (None, "auto"):
            return self.present
        return Present(default, literal_of(default)) if default else None

    def first(self, taken: Sequence[Span] = ()) -> Stated | None:
        """What the request asks for, even if it is set already. `taken` values come second."""
        free = (one for one in self.wanted() if one.span not in taken) if taken else ()
        marked = next((one for one in free if self.action.values.is_marked(one)), None)
        if self._keeps_its_place:
            return None
        return marked or next(self.wanted(), None) or next(self._fresh(self._any()), None)

    @property
    def _keeps_its_place(self) -> bool:
        """ "In one row" states something, and asks for no other place than the one that is set."""
        is_placed = self.parameter.type == "position" and self.present and self.manner != "off"
        return bool(is_placed) and not (self.action.values.is_empty or any(self._stated()))

    @property
    def is_out_of_range(self) -> bool:
        """Whether numbers are stated, and the parameter can take none of them."""
        kind = self.parameter.type
        stated = self.action.values.marked(kind) if kind in AMOUNTS and self.manner == "set" else []
        return bool(stated) and not any(one.factor for one in stated) and not any(self.wanted())

    def is_default(self, value: Stated) -> bool:
        return not self.present and self._base is not None and _same(self._base, value.source)

    def all(self) -> Iterator[Stated]:
        yield from self.wanted()
        yield from self._fresh(self._any(), with_default=True)

    def wanted(self) -> Iterator[Stated]:
        manner, kind = self.manner, self.parameter.type
        if manner == "off" and not (kind == "position" and self.action.values.of(kind)):
            yield from self._off()
            return
        found = list(self._stated()) if self.action.values or kind == "errors" else []
        marked = [
            one for one in found if self.action.values.is_marked(one) or kind in ("text", "texts")
        ]
        if manner in ("more", "less", *SIZE_MANNERS):
            marked += [one for one in found if "way" in one.parts and one not in marked]
            new = (one for one in marked if not self._only_names_present(one))
            yield from new if kind in AMOUNTS else self._fresh(new)
            yield from map(chosen, self._relative())
            return
        yield from marked
        if manner not in PLAIN_MANNERS and self._takes(manner):
            yield chosen(manner)
        yield from found
        if manner == "on" and (kind == "switch" or "True" in self.parameter.choices):
            yield chosen(self.usual if self.usual and self.usual != "False" else "True")
        elif manner == "on" and self.present and kind not in ("text", *AMOUNTS):
            if self.parameter.name == "color":
                return  # whatever is drawn has one, so another is wanted
            is_on = self.present.literal not in (None, False, "", "none", "None")
            yield from [chosen(self.present.text)] * is_on

    def _takes(self, source: str) -> bool:
        value, kind = literal_of(source), self.parameter.type
        if source in self.parameter.choices or self.action.label_knows(source):
            return True
        return kind in (*AMOUNTS, "angle") and isinstance(value, int | float)

    def _only_names_present(self, one: Stated) -> bool:
        """In "darken the grey", grey is not the new colour."""
        is_plain = self.parameter.type == "colour" and "shade" not in one.parts
        return bool(
            is_plain and self._base and looks_like(self._base.literal, literal_of(one.source))
        )

    def _stated(self) -> Iterator[Stated]:
        kind, values = self.parameter.type, self.action.values
        if kind == "errors":
            yield from self.action.errors(self.call)
            return
        if variable := self.action.variable_for(kind, self.parameter.name):
            yield variable
        edges = values.of("numbers") if self.parameter.name in EDGES else ()
        yield from (
            one for one in edges if one.source.count(",") > (2 if one.source[0] == "[" else 1)
        )
        if kind in AMOUNTS:
            yield from filter(None, map(self.amount, values.of(kind)))
        elif kind == "format":
            for one in values.of(kind):
                spec = one.source.strip("'%").replace("d", ".0f")
                yield one._replace(source=self.habit.format.format(spec))
        elif kind == "file":
            yield from map(self._file, values.of(kind))
        elif kind == "colour":
            yield from self._colours() or self._palette()
        elif kind in ("text", "texts"):
            yield from (
                values.listed
                if kind == "texts" and (self.parameter.name.endswith("order") or values.of("text"))
                else ()
            )
            yield from values.of(kind) or (() if self.action.draws else values.quoted(kind))
            yield from values.listed if kind == "texts" and not self.action.draws else ()
            yield from values.leftover if kind == "text" and self.action.label in _CAPTIONS else ()
        elif kind in _SIDES:
            size = self.present.literal if self.present else _USUAL_SIZE
            for one in values.of("length"):
                yield from _with(one, resized(size, _SIDES[kind], one))
        elif kind == "length":  # there is no present one to add a step to
            yield from (one for one in values.of(kind) if "way" not in one.parts)
        elif kind in DATED:
            yield from values.dates(kind, self.action.scene.script)
        elif kind == "column":
            yield from self.action.columns(self.call)
        else:
            if kind == "colormap" and "seaborn" in self.action.scene.script.modules:
                yield from values.choices(tuple(map(repr, catalog().palettes)))
            elif kind == "colormap":  # matplotlib numbers its own
                yield from (one._replace(source="'Pastel1'") for one in values.choices(_PASTEL))
            yield from values.of(kind)
        if kind == "size":
            yield from self._one_side()
        if self.parameter.choices:
            yield from values.choices(self.parameter.choices)

    def _colours(self) -> list[Stated]:
        """In "green bars with a black edge", each colour has its own keyword."""
        found, is_edge = self.action.values.of("colour"), "edge" in self.parameter.name
        face = self.call.argument("color") if self.call and is_edge else None
        if face and isinstance(face.value.literal, str) and self.manner == "on":
            # The colour that the shapes have would make no outline.
            found = [
                one
                for one in found
                if not looks_like(face.value.literal, literal_of(one.source))
                and ("edge" in one.parts or self.action.values.is_marked(one))
            ]
        fitting = [one for one in found if ("edge" in one.parts) == is_edge]
        if self.turn < len(fitting) == len(self.action.scene.target.calls or fitting):
            fitting = fitting[self.turn :]  # one for each series
        return fitting or ([] if self.action.draws else found)

    def _palette(self) -> list[Stated]:
        """A named list of colours, where the keyword takes one for each bar or point."""
        offered = self.action.scene.offered if self.habit.listed else ()
        return [Stated(v.name, span, variable=v) for v, span in offered if holds_colours(v)][-1:]

    def amount(self, one: Stated) -> Stated | None:
        kind, less, base = self.parameter.type, self.manner == "less", self._base
        value, percent = literal_of(one.source), one.parts.get("unit") == "%"
        if value is UNKNOWN:
            return one if kind == "number" else None
        is_in_points = kind == "fontsize" or self.parameter.name in _IN_POINTS
        if is_in_points and (unit := one.parts.get("unit", "")).startswith(_METRIC):
            value = round(value * words()["inches"][unit] * _POINTS, 2)
            one = one._replace(source=spell(value))
        if "way" in one.parts and kind != "fraction":
            less = one.parts["way"] == "less"
            source = base and moved(base, self.habit, kind == "count", less, one)
            return one._replace(source=source) if source else None
        if percent and kind != "fraction" and base:
            one = one._replace(factor=value / 100)
        if one.factor and (edges := self._respaced(factor_of(one, less))):
            return one._replace(source=edges)
        if one.factor or (one.step and self.manner in ("more", "less")):
            source = base and moved(base, self.habit, kind == "count", less, one)
            return one._replace(source=source) if source else None
        if kind == "fraction" and (percent or 2 < value <= 100):
            inverse = self.habit.opacity and one.parts.get("of") == "transparency"
            value = 1 - value / 100 if inverse else value / 100
            one = one._replace(source=spell(value))
        if kind == "fontsize" and not 2 <= value <= 200:
            return None
        if is_in_points and value < 0 and self.parameter.name != "labelpad":
            return None
        is_bounded = self.habit.most == 1 and kind == "fraction"
        if (kind == "count" and not (isinstance(value, int) and value > 0)) or (
            is_bounded and not 0 <= value <= 1
        ):
            return None
        return one

    def _respaced(self, factor: float) -> str | None:
        """So many times the bins or levels, where the script lists their edges."""
        if not (self.present and self.call and self.parameter.name in EDGES):
            return None
        edges = self.present.text
        variable = self.action.scene.script.variable(edges, self.call.span.start)
        made = variable.value.text if variable else edges
        if not (found := _SEQUENCE.match(made)):
            return None
        spaced = "geomspace" if found[1] in ("logspace", "geomspace") else "linspace"
        count = f"round({spell(factor, 2)} * (len({edges}) - 1)) + 1"
        return f"np.{spaced}(min({edges}), max({edges}), {count})"

    def _one_side(self) -> Iterator[Stated]:
        for one in self.action.values.of("length") if self._base else ():
            yield from _with(one, self._base and resized(self._base.literal, self.manner, one))

    def _file(self, one: Stated) -> Stated:
        """ "As a PDF" keeps the name."""
        extension = one.parts.get("extension")
        saved = (
            c.argument("fname") for c in self.action.scene.calls if c.function == "plt.savefig"
        )
        name = self.present or next((argument.value for argument in saved if argument), None)
        source = name and (repr(name.literal) if isinstance(name.literal, str) else name.text)
        if extension and source and re.search(r"\.\w+['\"]$", source):
            return one._replace(source=re.sub(r"\.\w+(?=.$)", f".{extension}", source))
        return one

    def _relative(self) -> Iterator[str]:
        kind, less, base = self.parameter.type, self.manner == "less", self._base
        if kind == "switch":
            yield str(less == self.habit.opacity)
        elif self.habit.ordered:
            yield self.habit.ordered[0 if less else -1]
        elif edges := self._respaced(1 / self.habit.step if less else self.habit.step):
            yield edges
        elif base and kind == "size":
            yield from filter(None, [resized(base.literal, self.manner, None)])
        elif base and kind == "colour":
            shades = (shaded(base.literal, not less, amount) for amount in (0.4, 0.6, 0.2))
            yield from (repr(shade) for shade in shades if shade)
        elif base and kind in (*AMOUNTS, "angle"):
            step = self.habit.step if kind != "fontsize" else 1.4
            for power in (1, 1.6, 0.5):
                habit = replace(self.habit, step=step**power, jump=self.habit.jump * power)
                yield from filter(None, [moved(base, habit, kind == "count", less, None)])

    def _off(self) -> Iterator[Stated]:
        parameter = self.parameter
        none = self.habit.none or next((c for c in _OFF if c in parameter.choices), None)
        if parameter.type == "switch":
            yield chosen("False")
        elif self.present and not parameter.required and self._hidden_by_default(none):
            yield REMOVE
        elif none or (parameter.type in _NONE and parameter.default not in (None, "None", "''")):
            yield chosen(none or _NONE[parameter.type])
        elif self.present:
            yield (
                chosen(_NONE[parameter.type])
                if parameter.required and parameter.type in _NONE
                else REMOVE
            )

    def _hidden_by_default(self, none: str | None) -> bool:
        return none is None or self.parameter.default in (none, None, "None")

    def _any(self) -> Iterator[Stated]:
        """For "change the colour": values that show, then those that people use most."""
        parameter = self.parameter
        if (
            self.manner in ("off", "more", "less", *SIZE_MANNERS)
            and (self.present or not self.usual)
            and (self.manner == "off" or self._base)
        ):
            return
        sources = [self.usual] if self.usual else []
        shown = [*self.habit.visible, *habits()["types"].get(parameter.type, ())]
        turn = self.turn if parameter.type in ("colour", "hatch", "marker") else 0
        sources += shown[turn:] + shown[:turn]
        yield from map(chosen, sources)
        if parameter.type in _UNSHAPED:
            mined = (source for source, _ in parameter.values)
            yield from (chosen(source) for source in mined if self._is_plain(literal_of(source)))
        sources = list(parameter.choices)
        if parameter.type == "text":
            sources.append(repr(parameter.name.rpartition("_")[2].capitalize()))
        if parameter.type in (*AMOUNTS, "angle"):
            sources += [
                *replace(self, manner="more")._relative(),
                "2" if parameter.type != "fraction" else "0.5",
            ]
        yield from map(chosen, sources)

    def _is_plain(self, value: Any) -> bool:
        """Mined values may be lists that fit only their own data."""
        kind = self.parameter.type
        if kind == "size":
            return isinstance(value, tuple)
        if kind == "choice":
            return not self.parameter.choices or repr(value) in self.parameter.choices
        if kind in (*AMOUNTS, "angle"):
            return amount_of(value) is not None and (value != 0 or kind == "angle")
        return isinstance(value, str) and value.lower() not in ("", "none")

    def _fresh(self, values: Iterable[Stated], with_default: bool = False) -> Iterator[Stated]:
        """Without what is in effect already."""
        now = self.present or (None if with_default or self.parameter.required else self._base)
        for value in values:
            is_usual = value.source == self.usual and not self.present
            if is_usual or not now or not _same(now, value.source):
                yield value


def _with(value: Stated, source: str | None) -> list[Stated]:
    return [value._replace(source=source)] if source else []


def _same(present: Present, source: str) -> bool:
    value = literal_of(source)
    if isinstance(value, str) and (rgb := rgb_of(value)) and isinstance(present.literal, str):
        return rgb == rgb_of(present.literal)
    return present.text == source or (value is not UNKNOWN and value == present.literal)
