"""Which labels answer an intent, and what a script must hold for each to apply."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from codemend_lsp.catalog.cookbook import Way, function_of, is_element, recipes
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import UNRELATED
from training.phrasebook.reading import Intent

TRAITS = ("panels", "twin", "polar", "3d")


@dataclass(frozen=True)
class Answer:
    label: str
    place: int  # in the intent's header
    needs: frozenset[str]  # any one of these context markers; empty where it always applies

    def applies(self, context: frozenset[str] | set[str]) -> bool:
        return not self.needs or not self.needs.isdisjoint(context)


def members(name: str) -> tuple[str, ...]:
    return catalog().family(name) or (f"trait:{name}" if name in TRAITS else name,)


@cache
def answers(intent: Intent) -> tuple[Answer, ...]:
    return tuple(
        Answer(label, place, needs)
        for place, name in enumerate(intent.labels)
        for label, needs in expand(name)
    )


def expand(name: str) -> Iterator[tuple[str, frozenset[str]]]:
    """Nothing for a name that neither the catalogue nor the recipes know."""
    head, at, keyword = name.partition("@")
    if name == UNRELATED:
        yield name, frozenset()
    elif catalog().family(head) or ":" in head:
        for member in members(head):
            function, _, kind = member.partition(":")
            element = function + at + keyword
            if not at or catalog().parameter(element, kind) or element in recipes():
                yield _canonical(element, kind), frozenset([member])
    elif name in recipes() and (not at or any(way.on for way in recipes()[name].ways)):
        needs = [_way_needs(way) for way in recipes()[name].ways if "off" not in way.when]
        yield name, frozenset().union(*needs) if all(needs) else frozenset()
    elif is_element(name) and (catalog().knows(name) or name in recipes()):
        yield _canonical(name, ""), element_needs(name)


def _canonical(element: str, kind: str) -> str:
    parameter = catalog().parameter(element, kind) if "@" in element else None
    return f"{element.rpartition('@')[0]}@{parameter.name}" if parameter else element


def element_needs(element: str) -> frozenset[str]:
    """A keyword of something drawn needs that call; a setting can always be added."""
    name = function_of(element)
    function = catalog().function(name)
    if function is None:
        return frozenset()
    if function.owner == "artist":
        return frozenset([".".join(name.split(".")[:2])])
    if name == element or function.role not in ("draw", "mark"):
        return frozenset()
    kinds = [kind for kind in catalog().kinds(name) if catalog().parameter(element, kind)]
    return frozenset([f"{name}:{kind}" for kind in kinds if kind] or [name])


def _way_needs(way: Way) -> frozenset[str]:
    if way.on:
        return frozenset(member for name in way.on for member in members(name))
    for condition in way.when:
        options = [_markers(option) for option in condition.split("|")]
        if all(options):
            return frozenset().union(*options)
    return frozenset()


def _markers(condition: str) -> tuple[str, ...]:
    name = function_of(condition)
    if name in TRAITS:
        return (f"trait:{name}",)
    return catalog().family(name) or ((name,) if catalog().knows(name.partition(":")[0]) else ())
