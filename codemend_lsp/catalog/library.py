"""The catalogue: look-ups over data/api.json, which `python -m training.catalog` generates."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

import rtoml

from codemend_lsp.catalog.entries import Function, Parameter, find_parameter

API_FILE = Path(__file__).with_name("data") / "api.json"
FAMILIES_FILE = API_FILE.with_name("families.toml")
_REMEMBERED = 4096  # look-ups, whose names may come from any script


class Catalog:
    """Functions are built on first use, from records that many of them share."""

    def __init__(self, api: Mapping[str, Any]) -> None:
        self._api = api
        self._built: dict[tuple[str, int], Function] = {}
        self.colormaps: tuple[str, ...] = tuple(api["colormaps"])
        self.palettes: tuple[str, ...] = tuple(api["palettes"])
        self.styles: tuple[str, ...] = tuple(api["styles"])
        self.colours: Mapping[str, str] = api["colours"]
        self._built_parameter = cache(self._build_parameter)
        self.function = lru_cache(_REMEMBERED)(self._function)
        self.parameter = lru_cache(_REMEMBERED)(self._parameter)
        self.in_family = lru_cache(_REMEMBERED)(self._in_family)
        self.families_of = lru_cache(_REMEMBERED)(self._families_of)

    def _function(self, name: str, kind: str = "") -> Function | None:
        """A function, or a member of what one returns. No kind means the default one."""
        if kinds := self.kinds(name):
            index = self._api["index"].get(f"{name}:{kind or kinds[0]}")
        else:
            index = self._api["index"].get(name)
        return self._result_member(name) if index is None else self._build(name, index)

    def draws(self, name: str) -> bool:
        """Whether a function adds to the picture, found without building it."""
        index = self._api["index"].get(f"{name}:{self.default_kind(name)}".rstrip(":"))
        return index is not None and self._api["functions"][index]["role"] in ("draw", "mark")

    def kinds(self, name: str) -> tuple[str, ...]:
        """What `kind=` may be, the default first; empty for most functions."""
        return tuple(self._api["kinds"].get(name, ()))

    def default_kind(self, name: str) -> str:
        return next(iter(self.kinds(name)), "")

    def member(self, owner: Literal["pyplot", "axes", "figure"], path: str) -> Function | None:
        """What `plt.PATH`, `ax.PATH` or `fig.PATH` calls."""
        name = self._api["members"][owner].get(path)
        return self.function(name) if name else None

    def _parameter(self, element: str, kind: str = "") -> Parameter | None:
        """A parameter or dictionary key, by name, alias or position. No kind means any."""
        name, *path = element.split("@")
        for each in (kind,) if kind else self.kinds(name) or ("",):
            function = self.function(name, each)
            if function and path and (found := _descend(function, path)):
                return found
        return None

    def knows(self, element: str) -> bool:
        return bool(self.parameter(element) if "@" in element else self.function(element))

    def elements(self) -> list[str]:
        """Everything that may be offered, with the members of results that the corpus uses."""
        found: dict[str, None] = {}
        for key in (*self._api["index"], *self._api["results"]):
            name, _, kind = key.partition(":")
            function = self.function(name, kind)
            if function and function.offered:
                found[name] = None
                found |= dict.fromkeys(_offered(name, _named(function)))
        return list(found)

    @cached_property
    def callees(self) -> frozenset[str]:
        """The last word of every way to call a function: `xlabel`, `set_xlabel`, `tick_top`."""
        tables = self._api["index"], *self._api["members"].values(), *self._api["classes"].values()
        paths = (path for table in tables for path in table)
        return frozenset(word for path in paths for word in path.rpartition(".")[2].split(":"))

    @cached_property
    def keywords(self) -> frozenset[str]:
        """Those that any function takes."""
        records = self._api["parameters"]
        return frozenset(name for one in records for name in (one["name"], *one.get("aliases", ())))

    def family(self, name: str) -> tuple[str, ...]:
        """Its members, such as `plt.bar` and `df.plot:bar`; empty if there is no such family."""
        return self._families.get(name, ())

    def _in_family(self, family: str, function: str, kind: str = "") -> bool:
        members = self.family(family)
        return function in members or f"{function}:{kind or self.default_kind(function)}" in members

    def _families_of(self, function: str, kind: str = "") -> tuple[str, ...]:
        return tuple(name for name in self._families if self.in_family(name, function, kind))

    @cached_property
    def _families(self) -> dict[str, tuple[str, ...]]:
        families: dict[str, tuple[str, ...]] = {}
        for name, entries in rtoml.loads(FAMILIES_FILE.read_text("utf-8")).items():
            families[name] = tuple(m for entry in entries for m in families.get(entry, (entry,)))
        return families

    def _result_member(self, name: str) -> Function | None:
        parent_name, _, method = name.rpartition(".")
        if parent_name.endswith(".ax"):  # the Axes that a colorbar is drawn in
            return self._colorbar_axes_member(parent_name.removesuffix(".ax"), method)
        parent = self.function(parent_name) if "." in parent_name else None
        members = self._api["classes"].get(parent.returns, {}) if parent else {}
        if parent is None or method not in members:
            return None
        index = members[method]
        return self._build(f"{parent.name}.{self._api['functions'][index]['method']}", index)

    def _colorbar_axes_member(self, parent_name: str, method: str) -> Function | None:
        parent, member = self.function(parent_name), self.member("axes", method)
        if not (parent and member and parent.returns == "Colorbar"):
            return None
        path = f"ax.{member.method}"
        return replace(
            member, name=f"{parent.name}.{path}", owner="artist", pyplot=None, method=path, count=0
        )

    def _build(self, name: str, index: int) -> Function:
        if (name, index) not in self._built:
            record = self._api["functions"][index]
            fields: dict[str, Any] = {"pyplot": None, "method": None, "positional": ()}
            fields |= self._fields(record)
            fields["parameters"] = self._parameters(name, record.get("parameters", ()))
            self._built[name, index] = Function(name, count=self._count(name), **fields)
        return self._built[name, index]

    def _parameters(self, parent: str, indexes: list[int]) -> dict[str, Parameter]:
        parameters = {}
        for index in indexes:
            record = self._api["parameters"][index]
            element = f"{parent}@{record['name']}"
            is_own = "keys" in record or self._count(element) or element in self._api["values"]
            parameters[record["name"]] = self._built_parameter(index, element if is_own else "")
        return parameters

    def _build_parameter(self, index: int, element: str) -> Parameter:
        """Most have nothing that depends on their element, and functions share those."""
        record = self._api["parameters"][index]
        fields = self._fields(record)
        # Where the corpus never sets it here, values set through the same setter stand in.
        values = self._api["values"].get(element) or self._api["values"].get(
            f"{fields.get('source')}@{record['name']}", {}
        )
        fields["keys"] = self._parameters(element, record.get("keys", ()))
        return Parameter(values=tuple(values.items()), count=self._count(element), **fields)

    def _count(self, element: str) -> int:
        return self._api["counts"].get(element, 0)

    def _fields(self, record: Mapping[str, Any]) -> dict[str, Any]:
        fields = {k: tuple(v) if isinstance(v, list) else v for k, v in record.items()}
        if "source" in record:
            fields["source"] = self._api["sources"][record["source"]]
        return fields


def _named(function: Function) -> Mapping[str, Parameter]:
    """What follows the first `@`. A setter's dictionary is left out: `set_bbox@pad`."""
    if len(function.parameters) == 1 and (function.method or "").startswith("set_"):
        return next(iter(function.parameters.values())).keys or function.parameters
    return function.parameters


def _descend(function: Function, path: list[str]) -> Parameter | None:
    first, *keys = path
    if first.isdecimal() and int(first) < len(function.positional):
        first = function.positional[int(first)]
    found = function.parameter(first) or find_parameter(_named(function), first)
    for key in keys:
        found = found and find_parameter(found.keys, key)
    return found


def _offered(parent: str, parameters: Mapping[str, Parameter]) -> Iterator[str]:
    for parameter in parameters.values():
        if parameter.offered:
            yield f"{parent}@{parameter.name}"
            yield from _offered(f"{parent}@{parameter.name}", parameter.keys)


def _sharing_strings(record: dict[str, Any]) -> dict[str, Any]:
    return {k: sys.intern(v) if isinstance(v, str) else v for k, v in record.items()}


@cache
def catalog() -> Catalog:
    # One object for each distinct number and string, of which there are few.
    api = json.loads(API_FILE.read_bytes(), parse_int=cache(int), object_hook=_sharing_strings)
    return Catalog(api)
