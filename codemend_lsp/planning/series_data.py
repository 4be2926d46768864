"""Decides which of the user's data goes on which axis of a new plot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from codemend_lsp.catalog.cookbook import element_of
from codemend_lsp.catalog.library import catalog
from codemend_lsp.planning.action import Action, Usage
from codemend_lsp.planning.template import Slot
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.understanding.data import Datum, holds_names, usual_data

_ROLES = {"x": Tag.X, "y": Tag.Y, "group": Tag.GROUP}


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
        return slot.name in (*_ROLES, "z", "data", "matrix")

    def value(self, slot: Slot) -> str | None:
        if slot.name == "matrix":
            return self._matrix(slot.nth)
        if slot.name == "data":
            found = self._several()
            spelt = [self._spell(datum, slot) for datum in found]
            return f"[{', '.join(spelt)}]" if len(found) > 1 else None
        datum = self._named.get(_role(slot))
        if datum is None and not slot.mark and not slot.nth:
            datum = self._usual.get(slot.name)
        return self._spell(datum, slot) if datum else None

    def _spell(self, datum: Datum, slot: Slot) -> str:
        variables = self._action.scene.variables
        self._usage.variables += [v for v in variables if v.name == (datum.table or datum.name)][
            -1:
        ]
        self._usage.main += [datum.span] if datum.span else []
        if datum.lack:
            raise Declined(datum.lack)
        return repr(datum.name) if slot.part == "name" else datum.expression

    def _several(self) -> list[Datum]:
        """Without what the way puts on the x axis or groups by."""
        scene = self._action.scene
        is_line = catalog().in_family("lines", element_of(self._action.label))
        if is_line and "x" not in self._wanted and [d.tag for d in scene.data] == [Tag.X, Tag.Y]:
            return []  # one line, of the second against the first
        taken = [self._named.get(role) for role in ("x", "group") if role in self._wanted]
        found = [datum for datum in scene.data if datum not in taken]
        return (
            found
            if scene.data
            else usual_data(scene.variables, scene.table, "table" in self._wanted)
        )

    @cached_property
    def _named(self) -> dict[str, Datum]:
        """Each role takes what is marked for it, else what has its name, else what is left."""
        left = [datum for datum in self._action.scene.data if not self._is_value(datum)]
        tests: list[Callable[[str, Datum], bool]] = [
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
        is_guess = x and y and (x.tag, y.tag) != (Tag.X, Tag.Y)
        if x and y and is_guess and holds_names(y, variables) and not holds_names(x, variables):
            roles["x"], roles["y"] = y, x
        return roles

    def _is_value(self, datum: Datum) -> bool:
        return bool(datum.span and not datum.table and datum.span in self._usage.main)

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
        if roles == ["y"] or (roles == ["x"] and not named and spare[:1] != [Datum("x")]):
            spare = spare[-1:]
        return dict(zip(roles, spare, strict=False))

    def _matrix(self, nth: int) -> str | None:
        scene = self._action.scene
        grids = [v for v in scene.variables if v.kind in ("matrix", "unknown", "table")]
        found = [variable for variable, _ in scene.values.variables(grids)]
        found = found or [v for v in reversed(scene.variables) if v.kind == "matrix"]
        self._usage.variables += found[nth : nth + 1]
        return found[nth].name if nth < len(found) else None


def _role(slot: Slot) -> str:
    return f"{slot.name}{slot.nth + 1}" if slot.nth else slot.name
