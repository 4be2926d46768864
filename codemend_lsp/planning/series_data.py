"""Decides which of the user's data goes on which axis of a new plot."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from codemend_lsp.catalog.cookbook import element_of
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Variable
from codemend_lsp.planning.action import Action, Usage
from codemend_lsp.planning.template import Slot
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.data import (
    Datum,
    holds_colours,
    holds_lists,
    holds_names,
    holds_pairs,
    holds_series,
    is_size,
    usual_data,
)
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.values import overlaps

_ROLES = {"x": Tag.X, "y": Tag.Y, "group": Tag.GROUP}
_OF_MATRIX = ("names", "mesh")
_BY_CATEGORY = [f"sns.{kind}plot" for kind in "bar box boxen violin strip swarm point cat".split()]
_MESH = re.compile(r"\b(?P<x>\w+), (?P<y>\w+) = \w+\.meshgrid\(")
_AXIS_WORDS = {"x": "x|col", "y": "y|row"}  # how the name of a list for that axis may start
_SHAPES: dict[str, Callable[[Variable], bool]] = {
    "pairs": holds_pairs,
    "mapping": lambda variable: variable.kind == "mapping" and not holds_lists(variable),
    "lists": holds_lists,
    "series": holds_series,
    "grid": lambda variable: (
        variable.kind == "matrix" and not (holds_pairs(variable) or _is_mesh(variable))
    ),
    "wide": lambda v: v.kind in ("matrix", "table") or holds_lists(v) or holds_series(v),
    "palette": holds_colours,
}


class SeriesData:
    def __init__(self, action: Action, slots: Sequence[Slot], usage: Usage) -> None:
        self._usage = usage
        self._action = action
        self._slots = slots

    @cached_property
    def _wanted(self) -> set[str]:
        return {slot.name for slot in self._slots}

    @cached_property
    def _roles(self) -> list[str]:
        roles = {_role(slot) for slot in self._slots if slot.name in (*_ROLES, "z")}
        return sorted(roles, key=lambda role: (role.startswith("group"), role))

    @staticmethod
    def fills(slot: Slot) -> bool:
        return slot.name in (
            *_ROLES,
            *_SHAPES,
            "z",
            "data",
            "matrix",
            "each",
            "formula",
            *_OF_MATRIX,
        )

    @cached_property
    def series(self) -> list[Datum]:
        """Those that the way draws one by one, if it draws several."""
        if "each" in self._wanted:
            return [y for _, y in self._pairs]
        found = [datum for role, datum in sorted(self._named.items()) if role[0] == "y"]
        return found if "y2" in self._roles else []

    def turns(self, slots: Sequence[Slot]) -> Sequence[int | None]:
        """The places in `series` for which a statement with these slots is written."""
        if any(slot.name == "each" and slot.part not in ("count", "first") for slot in slots):
            return range(len(self.series))
        own = [slot.nth for slot in slots if slot.name == "y"]
        return own[:1] if len(set(own)) == 1 and own[0] < len(self.series) else [None]

    def value(self, slot: Slot, turn: int | None = None) -> str | None:
        if slot.name == "matrix":
            return self._matrix(slot.nth)
        if slot.name in _SHAPES:
            return self._shaped(slot.name)
        if slot.name == "mesh":
            return self._mesh(slot.part)
        if slot.name == "names":
            return self._axis_names(slot.part)
        if slot.name == "each":
            return self._of_each(slot, turn or 0)
        if slot.name == "data":
            found = self._several() if self._action.scene.data or not slot.mark else []
            spelt = [self._spell(datum, slot) for datum in found]
            return f"[{', '.join(spelt)}]" if len(found) > 1 else None
        if slot.name == "formula":
            datum = next(iter(self._formulas[slot.nth :]), None)
        elif slot.name == "x" and "each" in self._wanted:
            datum = self._pairs[turn or 0][0]
        elif (datum := self._named.get(_role(slot))) is None and not slot.mark and not slot.nth:
            datum = self._usual.get(slot.name)
        elif datum is None and (slot.name, slot.mark) == ("x", "?") and self._is_by_name:
            y = self._named.get("y")
            datum = self._names if y and self._length(y) == self._length(self._names) != 0 else None
        if datum and self._is_by_name and self._is_grid(datum):
            return None
        if datum and slot.part == "numbers" and self._is_category(datum):
            return None
        if datum is None or (slot.part == "sizes" and not is_size(datum)):
            return None
        return self._spell(datum, slot)

    def _needs_numbers(self, slot: Slot) -> bool:
        is_fit = catalog().in_family("fits", element_of(self._action.label))
        return self._action.draws and (slot.keyword == "c" or (is_fit and slot.name in ("x", "y")))

    def _is_category(self, datum: Datum) -> bool:
        scene = self._action.scene
        tables = (table for table in scene.tables() if table.name == datum.table)
        column = next((table.column(datum.name) for table in tables), None)
        is_text = column is not None and any(isinstance(value, str) for value in column.values)
        return is_text or holds_names(datum, scene.variables)

    def _is_grid(self, datum: Datum) -> bool:
        grids = (v.name for v in self._action.scene.variables if v.kind == "matrix")
        return not datum.table and datum.name in grids

    def _spell(self, datum: Datum, slot: Slot) -> str:
        variables = {variable.name: variable for variable in self._action.scene.variables}
        names = datum.reads or [datum.table or datum.name]
        self._usage.variables += [variables[name] for name in names if name in variables]
        self._usage.main += [datum.span] if datum.span else []
        if datum.lack:
            raise Declined(datum.lack)
        is_column = slot.part == "name" and "table" in self._wanted
        if is_column and not datum.table:
            raise Unfit
        if self._needs_numbers(slot) and self._is_category(datum):
            raise Unfit
        if not variables.keys() >= set(datum.reads):
            if "x" in self._wanted:
                raise Unfit  # another way makes the formula's x
            own = Dialect(self._action.scene.script, 0).local("x")
            return re.sub(r"\bx\b", own, datum.expression)
        return repr(datum.name) if slot.part == "name" else datum.expression

    def _of_each(self, slot: Slot, turn: int) -> str | None:
        series = self.series
        if slot.part == "below":
            lower = [datum.expression for datum in series[:turn]]
            return f"np.sum([{', '.join(lower)}], axis=0)" if turn > 1 else next(iter(lower), None)
        numbers = {"count": len(series), "number": turn, "offset": turn - (len(series) - 1) / 2}
        if slot.part == "count":
            counts = self._action.values.of("count")
            self._usage.main += [one.span for one in counts if one.source == str(len(series))]
        if slot.part in numbers:
            return spell(numbers[slot.part])
        return self._spell(series[0 if slot.part == "first" else turn], slot)

    @cached_property
    def _formulas(self) -> list[Datum]:
        return self._action.values.formulas(self._action.scene.variables)

    @cached_property
    def _pairs(self) -> list[tuple[Datum | None, Datum]]:
        """Each series with what it is drawn against."""
        scene = self._action.scene
        spans = [formula.span for formula in self._formulas if formula.span]
        data = [d for d in self._data if not (d.span and overlaps(d.span, spans))]
        xs = [datum for datum in data if datum.tag == Tag.X] if "x" in self._wanted else []
        xs = self._only_axes(xs, data)
        ys = [datum for datum in data if datum not in xs and not self._is_grouping(datum)]
        if not xs and "x" in self._wanted:
            xs = [d for d in ys if holds_names(d, scene.variables) or d.name == "x"][:1]
            xs = xs if ys[2:] or spans or (xs and xs[0].name != "x") else []
            xs = xs or [datum for datum in ys[:1] if ys[2:] and datum.tag == Tag.PLAIN]
        ys = [datum for datum in ys if datum not in xs] + self._formulas
        ys = ys or self._unnamed(xs)
        ys.sort(key=lambda datum: datum.span or Span(0, 0))
        if len(ys) == 1 < len(xs):
            ys *= len(xs)
        if len(ys) < 2 and not spans:
            raise Unfit
        if any(slot.part == "below" for slot in self._slots):
            ys = self._action.values.bottom_first(ys)
        if len(xs) == len(ys):
            return list(zip(xs, ys, strict=True))
        along = xs[0] if xs else self._along(ys)
        return [(along, y) for y in ys]

    def _only_axes(self, xs: list[Datum], data: Sequence[Datum]) -> list[Datum]:
        """Where more is marked as x than can be, what the words put the series against."""
        against = [datum for datum in data if self._action.values.is_against(datum)]
        if "x" in self._wanted and against and len(data) - len(against) > 1:
            return against
        others = [datum for datum in data if datum not in xs]
        return others if self._is_by_name and len(xs) > len(others) == 1 else xs

    def _unnamed(self, xs: Sequence[Datum]) -> list[Datum]:
        """For bars by a named list, the script's lists of numbers that are as long."""
        length = self._length(xs[0]) if xs and self._is_by_name else 0
        variables = self._action.scene.variables
        lists = [Datum(v.name) for v in variables if length and v.name != xs[0].name]
        return [d for d in lists if self._length(d) == length and not holds_names(d, variables)]

    def _is_grouping(self, datum: Datum) -> bool:
        return datum.tag == Tag.GROUP and bool(datum.table)

    def _along(self, ys: Sequence[Datum]) -> Datum | None:
        """Where none is named: the script's names for bars, or what the series are made from."""
        variables = self._action.scene.variables
        if self._is_by_name:
            return self._names
        made = " ".join(v.value.text for v in variables if v.name in (y.name for y in ys))
        read = {name for y in ys for name in y.reads} or set(re.findall(r"\w+", made))
        sources = {v.name for v in variables if v.kind == "vector"} - {y.name for y in ys}
        if "x" in sources and (ys[0].reads or "x" in read):
            return Datum("x")
        return Datum(min(read & sources)) if len(read & sources) == 1 else None

    def _several(self) -> list[Datum]:
        """Without what the way puts on the x axis or groups by."""
        scene = self._action.scene
        taken = [self._named.get(role) for role in ("x", "group") if role in self._wanted]
        taken = [datum for datum in taken if datum and datum.tag in (Tag.X, Tag.GROUP)]
        found = [datum for datum in self._data if datum not in taken]
        return (
            found
            if scene.data
            else usual_data(scene.variables, scene.table, "table" in self._wanted)
        )

    @cached_property
    def _data(self) -> list[Datum]:
        """What is named, but for the variables that other slots take as values."""
        scene = self._action.scene
        colours = {v.name for v in scene.variables if holds_colours(v)} if scene.data else ()
        plain = (d for d in scene.data if d.table or d.name not in colours)
        return [datum for datum in plain if not self._is_value(datum)]

    @cached_property
    def _named(self) -> dict[str, Datum]:
        """Each role takes what is marked for it, else what has its name, else what is left."""
        left = list(self._data)
        if "data" in self._wanted and self._roles == ["group"]:  # the others are all its data
            left = [datum for datum in left if datum.tag == Tag.GROUP]
        if "y" in self._roles and (partner := self._grid_partner(left)):
            left = [*(datum for datum in left if datum.name != partner.name), partner]
        if "z" in self._roles and len(left) == 3 and left[0].tag != Tag.Y:
            is_listed = not any(d.tag == Tag.GROUP or d.is_placed for d in left)
            left = [replace(datum, tag=Tag.PLAIN) for datum in left] if is_listed else left
        tests: list[Callable[[str, Datum], bool]] = [
            lambda role, datum: datum.is_placed and datum.tag == _ROLES.get(role),
            lambda role, datum: datum.tag == _ROLES.get(role.rstrip("23456")),
            lambda role, datum: datum.name == role,
            lambda role, datum: datum.tag == Tag.PLAIN,
            lambda role, datum: not role[-1].isdigit(),
        ]
        roles: dict[str, Datum] = {}
        for fits in tests:
            for role in (role for role in self._roles if role not in roles):
                if datum := next((datum for datum in left if fits(role, datum)), None):
                    roles[role] = datum
                    left.remove(datum)
        x, y, variables = roles.get("x"), roles.get("y"), self._action.scene.variables
        is_guess = x and y and not (x.is_placed or y.is_placed)
        is_guess = is_guess and x and y and (self._is_by_name or (x.tag, y.tag) != (Tag.X, Tag.Y))
        if x and y and is_guess and holds_names(y, variables) and not holds_names(x, variables):
            roles["x"], roles["y"] = y, x
        if x and y and not (x.is_placed or y.is_placed) and self._lies_down(roles["y"]):
            roles["x"], roles["y"] = roles["y"], roles["x"]
        return roles

    def _lies_down(self, y: Datum) -> bool:
        """Seaborn draws horizontally where the categories are its `y`."""
        label, values = self._action.label, self._action.values
        if element_of(label) not in _BY_CATEGORY or "horizontal" in label:
            return False
        is_asked = any(map(values.is_marked, values.choices(("'horizontal'",))))
        return is_asked and not self._is_category(y)

    def _grid_partner(self, data: Sequence[Datum]) -> Datum | None:
        """The y that one `meshgrid` makes together with the x named."""
        grids = [v for v in self._action.scene.variables if _is_mesh(v)]
        xs = [datum.name for datum in data if datum.tag == Tag.X and not datum.table]
        if len(grids) != 2 or xs[:1] != [grids[0].name] or not data[1:]:
            return None
        said = next((datum for datum in data if datum.name == grids[1].name), Datum(grids[1].name))
        return replace(said, tag=Tag.Y, is_placed=True)

    def _is_value(self, datum: Datum) -> bool:
        return bool(datum.span and not datum.table and datum.span in self._usage.main)

    @cached_property
    def _is_by_name(self) -> bool:
        """Whether the plot's x holds the names of its bars or slices."""
        element = element_of(self._action.label)
        return element.startswith("plt.") and any(
            catalog().in_family(family, element) for family in ("bars", "pies")
        )

    @cached_property
    def _names(self) -> Datum | None:
        variables = self._action.scene.variables
        lists = (Datum(v.name) for v in reversed(variables) if not holds_colours(v))
        found = [datum for datum in lists if holds_names(datum, variables)]
        lengths = {self._length(datum) for datum in self._data}
        return max(found, key=lambda datum: self._length(datum) in lengths, default=None)

    def _length(self, datum: Datum | None) -> int:
        """Zero unless the script writes the items out."""
        variables = reversed(self._action.scene.variables) if datum and not datum.table else ()
        items = next((v.value.literal for v in variables if datum and v.name == datum.name), None)
        return len(items) if isinstance(items, list | tuple) else 0

    @cached_property
    def _usual(self) -> dict[str, Datum]:
        scene = self._action.scene
        named = {(datum.name, datum.table) for datum in self._named.values()}
        tables = {table for _, table in named}
        table = scene.table if tables != {None} else None
        in_table = "table" in self._wanted or any(tables)
        spare = [
            d
            for d in usual_data(scene.variables, table, in_table)
            if (d.name, d.table) not in named
        ]
        roles = [role for role in ("x", "y") if role in self._wanted and role not in self._named]
        found = {}
        if self._is_by_name and not any(datum.table for datum in spare):
            spare = [datum for datum in spare if not holds_names(datum, scene.variables)]
            if "x" in roles and (self._names or element_of(self._action.label) == "plt.pie"):
                roles.remove("x")
                found = {"x": self._names} if self._names else {}
        if roles == ["y"] or (roles == ["x"] and not named and spare[:1] != [Datum("x")]):
            spare = spare[-1:]
        return found | dict(zip(roles, spare, strict=False))

    def _shaped(self, shape: str) -> str | None:
        """The variable of that shape which the wish names, or else the script's only data."""
        scene = self._action.scene
        fitting = [variable for variable in scene.variables if _SHAPES[shape](variable)]
        found = scene.values.variables(fitting) if fitting else []
        if shape != "palette":
            named = {datum.name for datum in self._data}
            if len(named) > 1 or named - {variable.name for variable in fitting}:
                return None
            if not found and shape != "wide" and len(scene.variables) == len(fitting) == 1:
                found = [(fitting[0], Span(0, 0))]
        self._usage.variables += [variable for variable, _ in found[-1:]]
        self._usage.main += [span for _, span in found]
        return found[-1][0].name if found else None

    def _axis_names(self, axis: str) -> str | None:
        """For a matrix's columns (x) or rows (y): the list that is named for them, or for both."""
        scene = self._action.scene
        lists = [v for v in scene.variables if v.kind == "vector" and not holds_colours(v)]
        named = scene.values.variables(lists)
        if not named:
            found = scene.values.of("texts") or self._action.lists_of_names()
            self._usage.main += [one.span for one in found[:1]]
            return found[0].source if found else None
        own = [pair for pair in named if re.match(_AXIS_WORDS[axis], pair[0].name)]
        variable, span = own[0] if own else named[-(axis == "y")]
        self._usage.variables.append(variable)
        self._usage.main.append(span)
        return variable.name

    def _matrix(self, nth: int) -> str | None:
        scene = self._action.scene
        grids = [v for v in scene.variables if v.kind in ("matrix", "unknown", "table")]
        grids = [variable for variable in grids if not holds_colours(variable)]
        named = scene.values.variables(grids)
        self._usage.main += [span for _, span in named[nth : nth + 1]]
        found = [variable for variable, _ in named]
        found = found or [v for v in reversed(grids) if v.kind == "matrix"]
        self._usage.variables += found[nth : nth + 1]
        return found[nth].name if nth < len(found) else None

    def _mesh(self, axis: str) -> str | None:
        """One of the two grids from which the script computes the matrix."""
        scene, name = self._action.scene, self._matrix(0)
        made = next((v.value.text for v in reversed(scene.variables) if v.name == name), "")
        read = set(re.findall(r"\w+", made))
        meshes = (one for one in _MESH.finditer(scene.script.text) if read >= set(one.groups()))
        return next((one[axis] for one in meshes), None)


def _is_mesh(variable: Variable) -> bool:
    return re.search(r"meshgrid\(|mgrid\[", variable.value.text) is not None


def _role(slot: Slot) -> str:
    return f"{slot.name}{slot.nth + 1}" if slot.nth else slot.name
