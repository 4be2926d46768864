"""How elements behave in use, from data/habits.toml."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import rtoml

from codemend_lsp.catalog.library import catalog

QUIET_FILE = Path(__file__).with_name("data") / "quiet.txt"


@dataclass(frozen=True, slots=True)
class FunctionHabit:
    adds: bool = False  # calling it puts something new in the picture
    needs_call: bool = False  # a keyword alone makes no call of it that runs
    movable: bool = False  # it takes `loc` and `bbox_to_anchor`
    identity: Sequence[str] = ()  # two calls that differ in these set different things
    clashes: Sequence[str] = ()  # functions after which it raises, unless given its identity
    not_on: Sequence[str] = ()  # panels on which it raises or shows nothing: polar, 3d, pie
    sort: str = ""  # the parameter whose value decides which other keywords it takes
    packs: Sequence[str] = ()  # parameters that one tuple may fill
    method_needs: str = ""  # the method takes text properties only with this argument
    shorthand: str = ""  # the parameter that takes a format string such as 'ro--'
    result: str = ""  # a name for what it returns
    artist: str = ""  # the element by which the Axes reaches that
    main_panel: str = ""  # the attribute of that which holds the Axes with the data
    xs: str = "x"  # the parameters that hold its data
    ys: str = "y"
    categories: str = ""
    values: str = ""
    sideways: bool = False


@dataclass(frozen=True, slots=True)
class KeywordHabit:
    step: float = 1.5  # what "more" multiplies by, and "less" divides by
    jump: float = 0  # the least that "more" adds
    most: float | None = None  # "more" stops here
    floor: float | None = None  # "less" goes straight here
    signed: bool = False  # "less" may go below zero
    gap: bool = False  # "less space" is less of it, though the same words mean wider bars
    whole: bool = False  # it cannot differ among slices, so a name beside it picks none
    reshapes: bool = False  # changed alone, it breaks the code that uses what the call returns
    default: str | None = None  # where the library's own cannot be measured from
    none: str | None = None  # the value that turns it off
    visible: Sequence[str] = ()  # values that show, best first
    ordered: Sequence[str] = ()  # choices from less to more
    opacity: bool = False  # a percentage of transparency counts from the other end
    rc: str = ""  # the key of rcParams that holds its default
    setter: str = ""  # the method of some part of the result that overrides it
    ink: str = ""  # the keyword that takes a colour stated with it
    shown_by: str = ""  # the function without which it shows nothing
    listed: bool = False  # it also takes a colour for each bar or point
    format: str = "'%{}'"  # how it spells a number format such as `.2f`
    twins: Sequence[str] = ()  # keywords that do the same: the one in use is kept
    brings: Mapping[str, str] = field(default_factory=dict)  # keywords without which it fails
    needs: Sequence[str] = ()  # arguments that the call must have
    unless: Sequence[str] = ()  # arguments beside which it fails, or does nothing
    replaces: Sequence[str] = ()  # keywords that would conflict with it


@cache
def habits() -> dict[str, Any]:
    return rtoml.loads((Path(__file__).parent / "data" / "habits.toml").read_text("utf-8"))


def is_quiet(element: str) -> bool:
    """Whether a keyword, set on a plain call, leaves the picture as it is."""
    return element in _quiet()


@cache
def _quiet() -> frozenset[str]:
    rows = (line.split() for line in QUIET_FILE.read_text("utf-8").splitlines()[1:])
    return frozenset(
        f"{function}@{keyword}" for function, *keywords in rows for keyword in keywords
    )


@cache
def function_habit(function: str, kind: str = "") -> FunctionHabit:
    table = habits()["functions"]
    return FunctionHabit(**table.get(function, {}) | table.get(f"{function}:{kind}", {}))


@cache
def keyword_habit(function: str, kind: str, name: str) -> KeywordHabit:
    fields: dict[str, Any] = {}
    for owner in ("", function.partition(".")[0], *catalog().families_of(function, kind), function):
        fields |= habits()["keywords"].get(f"{owner}@{name}", {})
    return KeywordHabit(**fields)
