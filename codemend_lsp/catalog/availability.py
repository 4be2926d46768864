"""What the user's libraries lack of the catalogue, and how they spell it instead."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import rtoml

from codemend_lsp.catalog.library import catalog
from codemend_lsp.catalog.versions import Versions

SINCE_FILE = Path(__file__).with_name("data") / "since.json"
_REGISTRIES = {"colormap": "colormap", "colours": "colormap", "choice": "style"}  # by value type
_WORD = re.compile(r"\w+")


class Lacking:
    """Entries such as `plt.pie_label`, `sns.catplot:box@fill` and `colormap='berlin'`."""

    def __init__(self, releases: Mapping[str, str]) -> None:
        self._entries = releases
        # The last word of each, with the names of the functions to which it matters.
        self._callees: dict[str, set[str]] = {}
        for entry in self._entries:
            function, at, _ = entry.partition("@")
            callee = _WORD.findall(function.partition(":")[0])[-1] if at else ""
            self._callees.setdefault(_WORD.findall(entry)[-1], set()).add(callee)

    def __bool__(self) -> bool:
        return bool(self._entries)

    def has(self, element: str, kind: str = "") -> str | None:
        """The release that brought it, if the user's is older."""
        function, at, rest = element.partition("@")
        spellings = (function, f"{function}:{kind}", _on_its_class(function))
        return next(filter(None, (self._entries.get(each + at + rest) for each in spellings)), None)

    def has_value(self, element: str, kind: str, value: str) -> str | None:
        """`value` is as `repr` writes it."""
        parameter = catalog().parameter(element, kind)
        registry = _REGISTRIES.get(parameter.type, "") if parameter else ""
        return self.has(f"{element}={value}", kind) or self._entries.get(f"{registry}={value}")

    def callees_for(self, code: str) -> set[str]:
        """The functions that may lack a word of this code. The empty name stands for any."""
        return set().union(*(self._callees.get(word, ()) for word in _WORD.findall(code)))


def _on_its_class(function: str) -> str:
    """`plt.legend.set_loc` is `Legend.set_loc`."""
    parent, _, method = function.rpartition(".")
    source = catalog().function(parent) if "." in parent else None
    return f"{source.returns}.{method}" if source else function


@lru_cache(maxsize=16)
def lacking(versions: Versions) -> Lacking:
    if not any(versions):
        return Lacking({})
    listed = ((release, entries.split()) for release, entries in older()["since"].items())
    releases = [*json.loads(SINCE_FILE.read_bytes()).items(), *listed]
    return Lacking({e: name for name, own in releases if is_before(versions, name) for e in own})


def is_before(versions: Versions, release: str) -> bool:
    """`release` is such as "seaborn 0.13"."""
    library, major, minor = re.split(r"[ .]", release)
    return versions.before(library, (int(major), int(minor)))


@cache
def older() -> Mapping[str, Any]:
    return rtoml.load(SINCE_FILE.with_name("older.toml"))
