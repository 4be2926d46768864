"""Every name that the plotting libraries have, and the nearest of them to one that they lack."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import rtoml

DATA = Path(__file__).with_name("data")
MEMBERS_FILE = DATA / "members.json"  # `python -m training.catalog` writes it
_NUMBER = re.compile(r"\d+")
_LETTER = re.compile(r"(?<![^\W_])[^\W\d_](?![^\W_])")  # by itself, as in `group_a`


@cache
def _listed() -> Mapping[str, Any]:
    return json.loads(MEMBERS_FILE.read_bytes())


@cache
def table(name: str) -> Mapping[str, Any]:
    return rtoml.loads((DATA / f"{name}.toml").read_text("utf-8"))


@cache
def members(owner: str) -> Mapping[str, bool]:
    """The names of a module or class, each with whether it is a function. Empty if unlisted."""
    names = _listed()["members"].get(owner, "").split()
    return {name.removesuffix("("): name.endswith("(") for name in names}


def home_of(name: str) -> str | None:
    """The module that defines a class."""
    return _listed()["homes"].get(name)


@cache
def settings() -> frozenset[str]:
    """The keys of rcParams."""
    return frozenset(_listed()["settings"])


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower().replace("colour", "color").replace("centre", "center")


def nearest(word: str, options: Iterable[str]) -> list[str]:
    """The options that the word may be a slip for, if any: all those that are equally near."""
    bare = _bare(word)
    reach = 0 if len(bare) < 3 else 1 if len(bare) < 9 else 2
    scored = [(_slips(bare, _bare(option), reach), option) for option in dict.fromkeys(options)]
    near = [(n, option) for n, option in scored if n <= reach and not _is_sibling(word, option)]
    least = min((slips for slips, _ in near), default=0)
    found = [option for slips, option in near if slips == least and bare]
    return [option for option in found if is_same_word(word, option)] or found


def nearest_own(word: str, names: Iterable[str]) -> list[str]:
    """Among the script's own names, where `data2` is more likely missing than a slip for `data`."""
    return [name for name in nearest(word, names) if _NUMBER.findall(name) == _NUMBER.findall(word)]


def is_same_word(one: str, other: str) -> bool:
    """But for case, punctuation and number."""
    return _bare(one).removesuffix("s") == _bare(other).removesuffix("s")


def _is_sibling(word: str, option: str) -> bool:
    """Whether they differ as two names of a family do: `xmin` and `vmin`, `run2` and `run3`."""
    one, other = _bare(word), _bare(option)
    is_started_alike = one[:1] == other[:1] or one[:2] == other[1::-1]
    marks = ([mark.findall(name.lower()) for name in (word, option)] for mark in (_NUMBER, _LETTER))
    is_marked_apart = any(all(pair) and pair[0] != pair[1] for pair in marks)
    return one != other and (is_marked_apart or not is_started_alike)


def _slips(one: str, other: str, reach: int) -> int:
    """Letters added, dropped, changed or swapped; more than `reach` where that is too few."""
    if one == other:
        return 0
    if not reach or abs(len(one) - len(other)) > reach:
        return reach + 1
    if len(one) > 4 and one[0] == other[0] and sorted(one) == sorted(other):
        return 1
    same = next((i for i, pair in enumerate(zip(one, other, strict=False)) if len(set(pair)) > 1),
                min(len(one), len(other)))  # fmt: skip
    one, other = one[same:], other[same:]
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return 1 + min(_slips(*rest, reach - 1) for rest in rests)
