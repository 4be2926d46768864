"""Packing the described functions into api.json."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import matplotlib.style
import rtoml
from matplotlib import colors
from seaborn.palettes import SEABORN_PALETTES

from codemend_lsp.catalog.entries import Function, Parameter
from codemend_lsp.catalog.library import FAMILIES_FILE
from training.catalog.signatures import describe, entries_by_name
from training.catalog.surface import SURFACE, class_entries, method_aliases

_FACETS = rtoml.loads(FAMILIES_FILE.read_text("utf-8"))["facets"]


class _Pools:
    """Stores equal records once, and refers to them by index."""

    def __init__(self) -> None:
        self.pools: dict[str, dict[str, int]] = {"functions": {}, "parameters": {}, "sources": {}}

    def function(self, function: Function) -> int:
        record = self._record(function)
        del record["name"]
        return self._add("functions", record)

    def _record(self, item: Function | Parameter) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for field in dataclasses.fields(item):
            value = getattr(item, field.name)
            if value == field.default or value in (None, (), {}):
                continue
            if isinstance(value, Mapping):
                value = [self._add("parameters", self._record(p)) for p in value.values()]
            record[field.name] = self._add("sources", value) if field.name == "source" else value
        return record

    def _add(self, pool: str, record: object) -> int:
        return self.pools[pool].setdefault(json.dumps(record), len(self.pools[pool]))


def introspect() -> dict[str, Any]:
    """The content of api.json, with nothing from the corpus yet."""
    pools = _Pools()
    kinds = {name: listed.split() for name, listed in SURFACE["kinds"].items()}
    index = {
        f"{name}:{kind}" if kind else name: pools.function(describe(entry, kind))
        for name, entry in entries_by_name().items()
        for kind in kinds.get(name, [""])
    }
    classes = {}
    for holder in [name for name in SURFACE["returns"] if name not in ("Axes", "Figure")]:
        members = {e.method: pools.function(describe(e)) for e in class_entries(holder)}
        aliases = method_aliases(holder).items()
        classes[holder] = members | {a: members[name] for a, name in aliases if name in members}
    return {
        "index": index,
        "kinds": kinds,
        "members": _members(),
        "classes": classes,
        **{name: [json.loads(record) for record in pool] for name, pool in pools.pools.items()},
        **_named_values(),
        "results": _results(),
        "counts": {},
        "values": {},
    }


def _results() -> list[str]:
    grids, members = _FACETS, SURFACE["facet_members"].split()
    return sorted(SURFACE["results"].split() + [f"{grid}.{m}" for grid in grids for m in members])


def _members() -> dict[str, dict[str, str]]:
    entries = entries_by_name().values()
    members = {"pyplot": {e.pyplot: e.name for e in entries if e.pyplot}}
    for owner, paths in SURFACE["paths"].items():
        found = {e.method: e.name for e in entries if e.method and e.owner == owner}
        for prefix, holders in paths.items():
            for alias, name in method_aliases(holders.split()[0]).items():
                if prefix + name in found:
                    found[prefix + alias] = found[prefix + name]
        members[owner] = found | SURFACE["spellings"][owner]
    return members


def _named_values() -> dict[str, Any]:
    cycle = mpl.rcParamsDefault["axes.prop_cycle"].by_key()["color"]
    named = {
        **colors.BASE_COLORS,
        **colors.CSS4_COLORS,
        **colors.TABLEAU_COLORS,
        **{f"C{position}": colour for position, colour in enumerate(cycle)},
        **colors.XKCD_COLORS,
    }
    return {
        "colours": {name: colors.to_hex(colour) for name, colour in named.items()},
        # Not the registry, to which importing seaborn adds maps that a script may not have.
        "colormaps": list(mpl.cm._gen_cmap_registry()),  # type: ignore[attr-defined]
        "palettes": [
            *(name for name in SEABORN_PALETTES if name.isalpha()),
            *["husl", "hls", "rocket", "mako", "flare", "crest", "vlag", "icefire"],
        ],
        "styles": ["default", *(s for s in matplotlib.style.available if not s.startswith("_"))],
    }


def dumps(api: Mapping[str, Any]) -> str:
    """JSON with one record a line, so that its diffs can be read."""

    def compact(value: object) -> str:
        return json.dumps(value, separators=(",", ":"))

    tables = []
    for name, table in api.items():
        if isinstance(table, Mapping):
            rows, brackets = [f"{compact(k)}:{compact(v)}" for k, v in table.items()], "{}"
        else:
            rows, brackets = [compact(row) for row in table], "[]"
        tables.append(f'"{name}":{brackets[0]}\n' + ",\n".join(rows) + f"\n{brackets[1]}")
    return "{" + ",\n".join(tables) + "}\n"
