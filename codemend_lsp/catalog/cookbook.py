"""The recipes: changes that take more than setting one keyword. See docs/recipes.md."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import rtoml

from codemend_lsp.catalog.library import catalog
from codemend_lsp.catalog.mirroring import mirror, sides

FOLDER = Path(__file__).with_name("recipes")


class Way(NamedTuple):
    do: str
    on: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    each: str = ""
    at: str = ""
    title: str = ""
    element: str = ""
    drops: str = ""  # the functions whose calls it replaces
    aim: str = ""  # "others" where it changes every series but those meant, "all" for them too
    declines: str = ""  # why nothing can be written, where `do` is "pass"
    texts: str = ""  # "examples" where a stated text or percentage only shows what is meant


@dataclass(frozen=True, slots=True)
class Recipe:
    name: str
    element: str
    ways: tuple[Way, ...]
    planner: str = ""  # the code that plans it, where no template can


def is_element(label: str) -> bool:
    """A label is an element, or the name of a recipe of its own."""
    return "." in label or "@" in label


def function_of(element: str) -> str:
    return element.partition("@")[0]


def read_recipes(path: Path) -> Iterator[Recipe]:
    for name, table in rtoml.loads(path.read_text("utf-8")).items():
        for side in range(sides(name)):
            yield _recipe(name, table, side)


def _recipe(name: str, table: Mapping[str, Any], side: int) -> Recipe:
    element = mirror(table.get("element", name), side)
    if "planner" in table and "ways" not in table:
        return Recipe(mirror(name, side), element, (), table["planner"])
    shared = {key: value for key, value in table.items() if key not in ("ways", "planner")}
    ways = []
    for own in table.get("ways", [{}]):
        keys = {key: mirror(value, side) for key, value in (shared | own).items()}
        on, when = (tuple(keys.pop(key, "").split()) for key in ("on", "when"))
        ways.append(Way(on=on, when=when, **keys))
    return Recipe(mirror(name, side), element, tuple(ways), table.get("planner", ""))


@cache
def recipes() -> Mapping[str, Recipe]:
    return {r.name: r for path in sorted(FOLDER.glob("*.toml")) for r in read_recipes(path)}


@cache
def recipes_for(label: str, kind: str = "") -> tuple[Recipe, ...]:
    """Those that say how a label is written, the most particular first."""
    function, _, keyword = label.partition("@")
    names = [label]
    if keyword:
        names += [f"{family}@{keyword}" for family in catalog().families_of(function, kind)]
        names.append(f"{function}@*")
    return tuple(recipes()[name] for name in names if name in recipes())


def is_planned(label: str) -> bool:
    return label in recipes() and bool(recipes()[label].planner) and not recipes()[label].ways


def element_of(label: str) -> str:
    return label if is_element(label) else recipes()[label].element


@lru_cache(maxsize=1024)
def is_new_plot(element: str) -> bool:
    function = catalog().function(element) if "@" not in element else None
    return function is not None and function.role in ("draw", "create")
