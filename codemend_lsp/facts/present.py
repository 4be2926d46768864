"""What a call sets a parameter to now, however the script spells it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from codemend_lsp.catalog.habits import function_habit, keyword_habit
from codemend_lsp.catalog.shorthand import PARTS, split_shorthand
from codemend_lsp.facts.figures import Argument, Call, Figure, Value
from codemend_lsp.facts.overrides import later_setting


class Present(NamedTuple):
    text: str
    literal: Any
    shared: bool = False  # a variable that other code reads too


def argument_for(call: Call, name: str) -> Argument | None:
    """By its own name, or by one that does the same."""
    names = (name, *keyword_habit(call.function, call.kind, name).twins)
    return next((found for each in names if (found := call.argument(each))), None)


def shorthand_of(call: Call) -> tuple[Argument, dict[str, str]] | None:
    name = function_habit(call.function).shorthand
    argument = call.argument(name) if name else None
    if argument and isinstance(argument.value.literal, str):
        return argument, split_shorthand(argument.value.literal)
    return None


def entries_of(value: Value) -> tuple[Argument, ...] | None:
    return (value.origin or value).entries


def defaults_set(calls: Iterable[Call]) -> Iterator[tuple[str, Call, Argument]]:
    """Each rcParam that some style calls set, however they spell that."""
    for call in calls:
        group = call.argument("group") if call.function == "plt.rc" else None
        for argument in call.arguments:
            if group and argument.keyword:
                yield f"{group.value.literal}.{argument.keyword}", call, argument
            elif call.parens is None:
                yield argument.name, call, argument
            else:
                yield from ((e.name, call, e) for e in entries_of(argument.value) or ())


def present(figure: Figure | None, call: Call, path: Sequence[str]) -> Present | None:
    """`path` is a parameter, and then any keys of its dictionary."""
    name, *keys = path
    argument = later_setting(figure, call, name) or argument_for(call, name)
    for key in keys:
        entries = entries_of(argument.value) if argument else None
        argument = next((entry for entry in entries or () if entry.name == key), None)
    packs = function_habit(call.function).packs
    packed = call.argument(packs[0]) if name in packs else None
    if packed and len(packed.value.items) == len(packs):
        return _present(packed.value.items[packs.index(name)])
    if argument and argument.value.text:
        return _present(argument.value)
    if name in PARTS and not keys and (shorthand := shorthand_of(call)):
        parts = shorthand[1]
        part = parts.get(name, "none" if name == "linestyle" and "marker" in parts else None)
        return Present(repr(part), part) if part else None
    return None


def size_set(call: Call | None) -> Present | None:
    """By `set_size_inches`, which takes a pair or two numbers."""
    if call is None or call.function != "plt.gcf.set_size_inches":
        return None
    sides = [one.value for one in call.arguments if one.name != "forward"]
    if len(sides) != 2:
        return _present(sides[0]) if sides else None
    return Present(f"({sides[0].text}, {sides[1].text})", tuple(side.literal for side in sides))


def _present(value: Value) -> Present:
    return Present(value.text, value.literal, value.shared)
