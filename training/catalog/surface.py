"""Which functions the catalogue holds, and what each is called."""

from __future__ import annotations

import inspect
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, Literal

import rtoml
from matplotlib.artist import Artist, ArtistInspector

SURFACE = rtoml.loads(Path(__file__).with_name("surface.toml").read_text("utf-8"))
CLASSES: dict[str, str] = SURFACE["classes"]

Owner = Literal["axes", "figure", "library", "artist"]


@dataclass(frozen=True)
class Entry:
    name: str
    source: str
    owner: Owner
    pyplot: str | None = None
    method: str | None = None
    holder: str = ""  # the class that it is a method of


def matches(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def first_match(name: str, table: dict[str, str]) -> Any:
    """The first key of the table with a pattern that fits the name, or None."""
    return next((key for key, patterns in table.items() if matches(name, patterns)), None)


def resolve(source: str) -> Any:
    return pkgutil.resolve_name(source)


@cache
def property_aliases(holder: str) -> dict[str, list[str]]:
    """Each settable property of an artist, with its other names."""
    cls = resolve(CLASSES[holder])
    if not issubclass(cls, Artist):
        return {}
    inspector = ArtistInspector(cls)
    return {name: sorted(inspector.aliasd.get(name, ())) for name in inspector.get_setters()}


def method_aliases(holder: str) -> dict[str, str]:
    """`set_lw` is `set_linewidth`."""
    aliases = property_aliases(holder)
    return {f"set_{alias}": f"set_{name}" for name in aliases for alias in aliases[name]}


def public_callables(source: str) -> list[str]:
    namespace = resolve(source)
    return [
        name
        for name in dir(namespace)
        if not name.startswith("_")
        and not matches(name, SURFACE["ignored"])
        and inspect.isfunction(getattr(namespace, name))
    ]


def methods(holder: str) -> Iterator[tuple[str, str]]:
    """A class's methods, each with the source that defines it. Aliases are left out."""
    cls, aliases = resolve(CLASSES[holder]), method_aliases(holder)
    for name in public_callables(CLASSES[holder]):
        wanted = not name.startswith("get_") or matches(name, SURFACE["getters"])
        if wanted and name not in aliases:
            definer = next(base for base in cls.__mro__ if name in vars(base))
            public = cls if definer.__name__.startswith("_") else definer
            yield name, f"{public.__module__}:{public.__name__}.{name}"


def entries() -> list[Entry]:
    """Every function that has an element of its own."""
    on_objects = {(e.owner, e.method): e for e in reversed(list(_object_entries()))}
    found = []
    for name in public_callables("matplotlib.pyplot"):
        source = f"matplotlib.pyplot:{name}"
        if resolve(source).__module__ != "matplotlib.pyplot":
            continue
        twin = None
        for owner, method in _twin_candidates(name):
            twin = twin or on_objects.pop((owner, method), None)
        if twin is None:
            found.append(Entry(f"plt.{name}", source, "library", name))
            continue
        signature = inspect.signature(resolve(source)).parameters.values()
        if all(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in signature):
            source = twin.source
        found.append(Entry(f"plt.{name}", source, twin.owner, name, twin.method, twin.holder))
    spelled = SURFACE["spellings"]
    found += [e for e in reversed(on_objects.values()) if e.method not in spelled[e.owner]]
    return found + list(_library_entries())


def _twin_candidates(name: str) -> list[tuple[Any, str]]:
    if name in SURFACE["twins"]:
        owner, _, method = SURFACE["twins"][name].partition(".")
        return [(owner, method)]
    return [("axes", name), ("figure", name)]


def _object_entries() -> Iterator[Entry]:
    roots: dict[Owner, str] = {"axes": "plt.gca", "figure": "plt.gcf"}
    for owner, root in roots.items():
        for prefix, holders in SURFACE["paths"][owner].items():
            for holder in holders.split():
                for name, source in methods(holder):
                    path = prefix + name
                    yield Entry(f"{root}.{path}", source, owner, None, path, holder)


def _library_entries() -> Iterator[Entry]:
    for name in public_callables("seaborn"):
        yield Entry(f"sns.{name}", f"seaborn:{name}", "library")
    for name, source in SURFACE["functions"].items():
        pyplot = name.removeprefix("plt.") if name.startswith("plt.") else None
        method = name.removeprefix("df.") if name.startswith("df.") else None
        yield Entry(name, source, "library", pyplot, method)


def class_entries(holder: str) -> list[Entry]:
    return [
        Entry(f"{holder}.{name}", source, "artist", None, name, holder)
        for name, source in methods(holder)
    ]
