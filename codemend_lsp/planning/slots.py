"""Fills a template's slots from the wish and the script."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from codemend_lsp.catalog.cookbook import element_of, function_of
from codemend_lsp.catalog.entries import Function, Parameter
from codemend_lsp.catalog.habits import KeywordHabit, function_habit, habits, keyword_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call, Panel
from codemend_lsp.facts.present import Present, defaults_set, present, size_set
from codemend_lsp.facts.series import colour_of, loops_of, role_of
from codemend_lsp.planning.action import EDGES, Action, Usage
from codemend_lsp.planning.bindings import Bindings
from codemend_lsp.planning.choosing import AMOUNTS, REMOVE, Chooser, chosen
from codemend_lsp.planning.conditions import calls_named
from codemend_lsp.planning.formatters import are_words, formatter, reformatted
from codemend_lsp.planning.palettes import as_colormap
from codemend_lsp.planning.relative import amount_of
from codemend_lsp.planning.series_data import SeriesData
from codemend_lsp.planning.shown import SHOWN, Shown
from codemend_lsp.planning.sources import own_value
from codemend_lsp.planning.surroundings import around
from codemend_lsp.planning.template import BINDINGS, HOLE, Expression, Slot, Step, Template
from codemend_lsp.rewriting.arguments import New, literal_of
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.values import DATED, Stated, overlaps

_COMMON = ("plt.setp", "plt.text", "plt.plot", "plt.bar", "plt.legend", "plt.tick_params")
_INNERMOST = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|'[^']*'|\"[^\"]*\"")
_COMPOUND = {"range", "pair", "format"}
_PAIRED = ("numbers", "texts")
_LOOKS = ("colour", "linestyle", "marker")
_UNSTATED = (*BINDINGS, *SHOWN, "notation", "value")
_SIGNS = ("'+'", "'|'", "'_'")  # markers whose names mostly mean sums and lines
_CALLED = (*AMOUNTS, "colour")  # a part of these says what the value is called
_CORNER = {"left": "x", "bottom": "y"}  # of an inset a third as large as its panel
_OMITTED = "\1"
_WITHOUT = re.compile(
    rf",\s*(?:\w+=|['\"]\w+['\"]: )?{_OMITTED}|(?:\w+=|['\"]\w+['\"]: )?{_OMITTED}(?:,\s*)?"
)


class Spot(NamedTuple):
    """Where an expression is being written."""

    call: Call | None = None  # the bound call
    panel: Panel | None = None
    turn: int = 0
    function: Function | None = None  # that it is an argument of
    path: tuple[str, ...] = ()  # the parameter, then any dictionary keys
    changed: Call | None = None  # the script's own call of that function
    series: int | None = None  # which of several new series the statement is for

    def inside(self, key: str) -> Spot:
        return self._replace(path=(*self.path, key))


class Filler:
    def __init__(
        self,
        action: Action,
        template: Template,
        draft: Draft,
        bindings: Bindings,
        usage: Usage,
        turns: int,
    ) -> None:
        """`turns` is how many calls the way binds."""
        self._usage, self._turns = usage, turns
        self._action, self._slots, self._draft, self._bindings = (
            action,
            template.slots,
            draft,
            bindings,
        )
        self._data = SeriesData(action, template.slots, usage)
        self._shown = Shown(action, draft.dialect, bindings, usage)
        self._takers: dict[Span, Slot] = {}  # of each stated value
        self.values: list[str] = []  # what the wish filled in
        self.choosers: list[Chooser] = []
        self.chosen: set[str] = set()  # their parameters
        self.also: dict[str, str] = {}  # keywords that the values filled so far bring with them

    def claim(self) -> None:
        """Marks what the slots will take, and refuses early if one cannot be filled."""
        defaults = " ".join(slot.default or "" for slot in self._slots)
        lists = []
        for index, slot in enumerate(self._slots):
            if slot.name not in _UNSTATED and not self._data.fills(slot):
                found = self._stated(slot, Spot())
                optional = (
                    slot.mark == "?" or slot.default or slot.base or f"_s{index}_" in defaults
                )
                if found is None and not optional:
                    raise Unfit
                lists += [literal_of(found.source)] if found and slot.name in _PAIRED else []
        if len(lists) == 2 and len({len(one) for one in lists if isinstance(one, list)}) > 1:
            raise Unfit  # places and their names must come in equal numbers

    def turns(self, step: Step) -> Sequence[int | None]:
        """The new series for which the step is written."""
        return self._data.turns([self._slots[int(index)] for index in HOLE.findall(step.text)])

    def argument(self, expression: Expression, spot: Spot) -> tuple[bool, New]:
        """Whether the argument is written at all, and as what."""
        if isinstance(expression, Mapping):
            keys = {
                key: self.argument(inner, spot.inside(key)) for key, inner in expression.items()
            }
            kept = {key: new for key, (written, new) in keys.items() if written}
            return bool(kept), kept
        if hole := HOLE.fullmatch(expression):
            source = self._fill(self._slots[int(hole[1])], spot)
            return source != _OMITTED and source != "", source
        return True, self.code(expression, spot)

    def code(self, text: str, spot: Spot) -> str:
        spot = Spot(spot.call, spot.panel, spot.turn, series=spot.series)

        def fill(hole: re.Match[str]) -> str:
            slot = self._slots[int(hole[1])]
            source = self._fill(slot, spot)
            if source is None:
                raise Unfit
            if slot.quoted and not isinstance(literal_of(source), int | float):
                raise Unfit  # text inside a string would be code
            if text.endswith(("cmap(", "cmap="), 0, hole.start()):
                source = as_colormap(source, self._draft.dialect)
            is_operand = text[hole.end() : hole.end() + 1] in (".", "[") and slot.name != "value"
            return _operand(source) if is_operand else source or _OMITTED

        text = self._draft.dialect.translate(text)
        return _WITHOUT.sub("", HOLE.sub(fill, text))

    def _fill(self, slot: Slot, spot: Spot) -> str | None:
        """Source text, `_OMITTED`, or None to remove the argument."""
        if slot.name in BINDINGS:
            source = self._bindings.value(slot, spot.call, spot.panel)
        elif self._data.fills(slot):
            source = self._data.value(slot, spot.series)
            source = source and self._draft.dialect.value(source)
        elif slot.name in SHOWN:
            source = self._shown.value(slot, spot.call, spot.panel)
        elif (source := self._notation(slot, spot)) or slot.name == "notation":
            source = source and self._draft.dialect.value(source)
        elif (found := self._chosen(slot, spot)) is REMOVE:
            return None
        elif found and (source := _part(found, slot)):
            if source == slot.default:
                return self.code(source, spot)
            if found.also and not slot.part and self._is_on_panel(spot):
                self.also |= found.also
            elif found.also and not slot.part:
                source = found.parts["inside"]
            source = self._draft.dialect.value(source)
            self.values.append(source)
        else:
            source = None
        if source is not None:
            return source
        if slot.name == "text" and slot.nth and slot.default and self._action.values.of("text"):
            raise Unfit  # a stand-in would go where the user asked for nothing
        if slot.name == "text" and isinstance(literal_of(slot.default or ""), str):
            return self._in_place_of(self.code(slot.default or "", spot))
        self._usage.has_stand_in |= slot.name == "texts" and slot.default is not None
        if slot.default is not None:
            return self.code(slot.default, spot)
        if slot.mark == "?":
            return _OMITTED
        raise AlreadySo if slot.name == "value" and self._action.manner == "off" else Unfit

    def _notation(self, slot: Slot, spot: Spot) -> str | None:
        """A number format that is more than its decimals, where the argument can hold one."""
        if slot.name != "notation" and (
            slot.keyword not in ("fmt", "format") or self._action.manner == "off"
        ):
            return None
        noted = self._action.values.noted
        function = spot.function.name if spot.function else element_of(self._action.label)
        place = "ticks" if slot.keyword == "format" else slot.part or function_of(function)
        shown = spot.call.argument(place) if spot.call and slot.part else None
        if (
            shown
            and spot.call
            and are_words(shown.value.text, self._action.scene.members(spot.call))
        ):
            return None
        source = reformatted(noted, shown.value.text) if shown else formatter(noted, place)
        self._usage.main += noted.spans if source else ()
        return source

    def _in_place_of(self, stand_in: str) -> str:
        """The text that the request gives after all, else the made-up one."""
        action, is_only = self._action, sum(slot.name == "text" for slot in self._slots) == 1
        if is_only and (given := action.values.introduced(action.role == "setting")):
            self._usage.take(given)
            return self._draft.dialect.value(given.source)
        self._usage.has_stand_in |= not action.draws  # a new curve's own name is no stand-in
        return stand_in

    def _is_on_panel(self, spot: Spot) -> bool:
        """A figure's legend has nowhere outside to go."""
        is_grid = calls_named(self._action.scene.calls, ["figure_level"])
        return bool(spot.function and function_habit(spot.function.name).movable and not is_grid)

    def _chosen(self, slot: Slot, spot: Spot) -> Stated | None:
        if slot.name != "value" and slot.base is None:
            found = self._stated(slot, spot)
            return found or self._next_default(slot, spot)
        chooser = self._chooser(slot, spot)
        self._note(chooser)
        action, main = self._action, self.choosers[0]
        if chooser is main and not action.forced and chooser.is_out_of_range:
            raise Unfit  # the number is meant for something else
        is_forced = action.forced and chooser.parameter.type == main.parameter.type
        others = [span for span, taker in self._takers.items() if taker.keyword != slot.keyword]
        found = action.forced if is_forced else chooser.first(others)
        if found and chooser is main and self._is_needless(chooser, found):
            raise Unfit
        is_made_up = found and found.span == REMOVE.span and chooser.parameter.type == "text"
        if found and is_made_up and not is_forced and found.source.strip("'").istitle():
            return chosen(self._in_place_of(found.source))
        if found and not is_forced:
            self._usage.take(found)
            self._takers.setdefault(found.span, slot)
        return found

    def _note(self, chooser: Chooser) -> None:
        self.choosers.append(chooser)
        self.chosen.add(chooser.parameter.name)

    def _is_needless(self, chooser: Chooser, value: Stated) -> bool:
        """A default spelt out may undo a style or a shared axis, but not as a plot's switch."""
        is_alone = chooser.call and len(self._slots) == 2 and self._action.role == "draw"
        is_idle = self._action.is_spare or (is_alone and chooser.parameter.type == "switch")
        return bool(is_idle) and chooser.is_default(value)

    def _stated(self, slot: Slot, spot: Spot) -> Stated | None:
        if slot.base is not None:
            return None
        action = self._action
        parameter = Parameter(slot.keyword or slot.name, cast(Any, slot.name))
        habit = keyword_habit(spot.function.name if spot.function else "", "", parameter.name)
        call = spot.call if slot.name == "errors" else spot.changed
        chooser = Chooser(
            action, parameter, habit, "set", self._present(spot), slot.default, call=call
        )
        is_first = not self.choosers or self.choosers[0].parameter == parameter
        is_first &= not any(other.name == "value" for other in self._slots)
        if spot.function and not slot.nth and not slot.part and slot.default and is_first:
            self._note(chooser)
            if action.forced:
                return action.forced
        found = self._for_slot(slot, chooser)
        if slot.name == "text" and slot.part == "own":
            found = self._nth_text(found, spot.turn, self._turns)
        if spot.series is not None and slot.name in (*_LOOKS, "text"):
            found = self._for_series(slot, found, spot.series)
        for one in found[slot.nth : slot.nth + 1]:
            self._usage.take(one)
        return next(iter(found[slot.nth :]), None)

    def _for_slot(self, slot: Slot, chooser: Chooser) -> list[Stated]:
        """The stated values that it may take, in their order."""
        action = self._action
        if slot.name in AMOUNTS and slot.part:
            called = action.values.measures.get(slot.part)
            if called is None or (slot.part == "bins" and self._is_in_range(called)):
                return []
            return list(filter(None, [chooser.amount(called)]))
        if slot.name == "colour" and slot.part:
            return list(filter(None, [action.values.signed.get(slot.part)]))
        wanted = {one.span: one for one in reversed(list(chooser.wanted()))}
        found = sorted(
            wanted.values(), key=lambda one: (not action.values.is_marked(one), one.span)
        )
        if slot.name in ("file", "column"):
            found = list(chooser.wanted())
        if slot.name == "texts" and any(other.name == "items" for other in self._slots):
            found = [one for one in found if "series" not in one.parts]  # those are only some
        if slot.name == "texts" and slot.mark == "!" and not found:
            found = action.lists_of_names()
        if slot.name in (*AMOUNTS, "position") and slot.mark == "?":
            # "Two histograms" are not two bins, and "the above plot" is no place for a legend.
            found = [one for one in found if action.values.is_marked(one)]
        if slot.name in (*AMOUNTS, "text") and found:
            taken = self._compounds(with_numbers=slot.name != "text")
            found = [one for one in found if not overlaps(one.span, taken)]
        if slot.keyword in EDGES:  # a list of them, and not its first number
            found.sort(key=lambda one: not one.source.endswith(("]", ")")) and not one.variable)
        colours = action.values.of("colour") if slot.name == "colormap" else []
        if slot.mark == "?" and len(colours) > 1:  # "blue below and red above" is not `Blues`
            found = [one for one in found if one.span not in (own.span for own in colours)]
        if slot.keyword == "label" and action.draws:  # "s=6" is a keyword
            written = [value.span for _, value in action.values.keywords]
            found = [one for one in found if one.span not in written]
        if slot.name == "marker" and slot.mark == "?":  # a quoted "x" may be a label
            found = [one for one in found if not overlaps(one.span, self._texts)]
            found = [
                one for one in found if one.source not in _SIGNS or action.values.is_marked(one)
            ]
        return [one for one in found if not self._is_called(one)]

    @property
    def _texts(self) -> list[Span]:
        takes_text = any(slot.name == "text" for slot in self._slots)
        return [one.span for one in self._action.values.of("text")] if takes_text else []

    def _is_in_range(self, value: Stated) -> bool:
        """As the 10 of "bins 10 to 50", where a slot takes that range."""
        return overlaps(value.span, self._compounds(with_numbers=True))

    def _is_called(self, value: Stated) -> bool:
        """Whether another slot takes it by its word."""
        words = {slot.part for slot in self._slots if slot.name in _CALLED and slot.part}
        values = self._action.values
        called = {**values.measures, **values.signed} if words else {}
        return overlaps(value.span, (called[word].span for word in words & called.keys()))

    def _for_series(self, slot: Slot, found: list[Stated], place: int) -> list[Stated]:
        series, values = self._data.series, self._action.values
        if slot.name != "text":
            return list(filter(None, [values.of_series(series[place], series, found)]))
        return self._nth_text(found, place, len(series))

    def _nth_text(self, found: list[Stated], place: int, count: int) -> list[Stated]:
        """Where there is one for each of `count` series, stated apart or as a list."""
        listed = [(one, literal_of(one.source)) for one in self._action.values.of("texts")]
        texts = [one._replace(source=repr(text)) for one, own in listed for text in own]
        texts = found if len(found) == count else texts
        return texts[place : place + 1] if len(texts) == count else []

    def _compounds(self, with_numbers: bool) -> list[Span]:
        """The 1 of "1 decimal" or of "1 to 5" is no count, and the June of a date no label."""
        values, script = self._action.values, self._action.scene.script
        kinds = {slot.name for slot in self._slots}
        found = [one for kind in kinds & DATED.keys() for one in values.dates(kind, script)]
        if with_numbers and not any(slot.nth for slot in self._slots if slot.name in AMOUNTS):
            found += [one for kind in kinds & _COMPOUND for one in values.of(kind)[:1]]
        return [one.span for one in found]

    def _next_default(self, slot: Slot, spot: Spot) -> Stated | None:
        """A default does not overwrite the script's own value of some other parameter."""
        now = self._present(spot) if slot.default else None
        if slot.name == "text" and slot.nth and self._action.values.of("text"):
            return None
        element = self._action.label.rpartition("@")[2]
        is_open = "@" not in self._action.label and self._action.values.is_empty
        is_open &= slot.name != "text" or self._action.manner != "on"
        is_main = is_open or element in spot.path
        return chosen(now.text) if now and not is_main else None

    def _present(self, spot: Spot) -> Present | None:
        if spot.changed and spot.path:
            scene, is_relative = self._action.scene, self._action.manner in ("more", "less")
            own = own_value(scene, spot.changed, spot.path[-1]) if is_relative else None
            return own or present(scene.figure, spot.changed, spot.path)
        return None

    def _chooser(self, slot: Slot, spot: Spot) -> Chooser:
        action, function = self._action, spot.function
        name = slot.keyword or (spot.path[-1] if spot.path else "")
        now = self._present(spot) or (size_set(spot.call) if slot.name == "size" else None)
        owner, kind = (
            (function.name, spot.changed.kind if spot.changed else "") if function else ("", "")
        )
        parameter = self._parameter(name, spot, owner, kind)
        habit = keyword_habit(
            owner, kind, parameter.name if parameter and not slot.keyword else name
        )
        if slot.base is not None:
            value_type = parameter.type if slot.name == "value" and parameter else slot.name
            parameter = Parameter(name, cast(Any, value_type), default=slot.base)
            habit = replace(habit, default=None) if value_type in AMOUNTS else KeywordHabit()
        if parameter is None:
            raise Unfit
        figure, call = action.scene.figure, spot.changed
        if figure and call and not now and spot.path == ("color",) and role_of(call) == "draw":
            cycled = None if loops_of([call]) else repr(colour_of(figure, call))
            parameter = replace(parameter, default=cycled)
        if habit.rc and not now and (styled := _styled(action.scene.styles, habit.rc, parameter)):
            parameter = replace(parameter, default=styled)
        is_gap = habit.gap and action.manner in ("more", "less")
        manner = (is_gap and action.values.direction) or action.manner
        return Chooser(action, parameter, habit, manner, now, slot.default, spot.turn, call)

    def _parameter(self, name: str, spot: Spot, owner: str, kind: str) -> Parameter | None:
        labelled = catalog().parameter(self._action.label) if "@" in self._action.label else None
        path = "@".join(spot.path)
        own = catalog().parameter(f"{owner}@{path}", kind) if owner and path else None
        if own and own.type != "other" and not (owner == "plt.setp" and labelled):
            return own
        if labelled and (not name or name in (labelled.name, *labelled.aliases)):
            return labelled
        common = (catalog().parameter(f"{function}@{name}") for function in _COMMON)
        return own or next(filter(None, common), labelled)


def _styled(calls: Sequence[Call], key: str, parameter: Parameter) -> str | None:
    """What the script's rcParams set the key to. The sizes of texts follow `font.size`."""
    values = {name: argument.value for name, _, argument in defaults_set(calls)}
    if key in values:
        return values[key].text
    base = amount_of(values["font.size"].literal) if "font.size" in values else None
    own = amount_of(literal_of(parameter.default or "")) if parameter.type == "fontsize" else None
    return spell(own * base / habits()["font_sizes"]["medium"]) if own and base else None


def _part(value: Stated, slot: Slot) -> str | None:
    if slot.part == "stripped":
        return re.sub(r"^(['\"]) +", r"\1", value.source)
    if slot.name == "position" and slot.part in ("outside", "columns", "bearing"):
        return around(value).get(slot.part)
    if slot.name == "position" and (along := value.parts.get(_CORNER.get(slot.part, ""))):
        return spell(0.08 + 0.55 * float(along), 2)
    if slot.part in ("low_share", "high_share"):
        return spell(float(value.parts[slot.part.removesuffix("_share")]) / 100)
    is_whole = not slot.part or slot.name in (*_CALLED, "text")
    return value.source if is_whole else value.parts.get(slot.part)


def _operand(source: str) -> str:
    """In brackets, if a dot or an index after it would bind to only its last part."""
    outer = source
    while (bare := _INNERMOST.sub("", outer)) != outer:
        outer = bare
    return f"({source})" if re.search(r"[ +\-*/]", outer) else source
