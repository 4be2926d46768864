"""Plain words for any element, from data/function-titles.toml and data/keyword-titles.toml."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import rtoml

from codemend_lsp.catalog.library import catalog
from codemend_lsp.catalog.mirroring import mirror, sides

_FILES = ("function-titles.toml", "keyword-titles.toml")
_FIELD = re.compile(r"\{(\w+)(?:=([^}]+))?\}")
_METHODS = {"remove": "Remove", "set": "Set properties of"}
_ADDING = ("Add", "Annotate", "Draw", "Label", "Mark", "Plot", "Shade", "Show", "Title", "Write")
_VAGUE = re.compile(r"(of|Colour) what is drawn|the data is$")  # captions that serve several marks
_REMEMBERED = 1024


def row_title(element: str, manner: str, captions: Sequence[str]) -> str:
    """The phrasebook's captions read best, but those of a choice or a switch assume its value."""
    parameter = catalog().parameter(element)
    if captions and manner != "off" and not (parameter and parameter.type in ("choice", "switch")):
        return title(element) if parameter and _VAGUE.search(captions[0]) else captions[0]
    if parameter and manner in parameter.choices:
        return setting(element, "", manner, manner) or title(element)
    return title(element, removes=manner == "off")


@lru_cache(maxsize=_REMEMBERED)
def title(element: str, kind: str = "", removes: bool = False) -> str:
    """For an edit that sets the element, or that turns it off or takes it out."""
    function, _, path = element.partition("@")
    if not path and not is_setter(function):
        return _undone(function, kind) if removes else does(function, kind) or f"Call {function}"
    if _is_switch(element, kind) and (said := _switched(element, kind, not removes)):
        return said
    name, owner = _parts(element, kind)
    if styled := _look_up("dictionaries", name):
        return f"{'Remove the style of' if removes else 'Style'} {styled.format(owner)}"
    what = _what(element, kind) or f"the {name} option of {owner}"
    return f"{'Remove' if removes else 'Set'} {what}"


def setting(element: str, kind: str, value: Any, written: str) -> str | None:
    """What giving a keyword or a setter this value does. `written` is empty if too long to show."""
    if isinstance(value, bool):
        return _switched(element, kind, value)
    name, owner = _parts(element, kind)
    if styled := _look_up("dictionaries", name):
        return None if value is None else f"Style {styled.format(owner)}"
    what = _what(element, kind)
    return what and f"Set {what}" + f" to {written}" * bool(written)


def does(function: str, kind: str = "") -> str:
    """True whatever the arguments are. Empty where nothing is on record."""
    method, entry = function.rpartition(".")[2], _entry(function, kind)
    if action := entry.partition(";")[0]:
        return action
    if entry and method.startswith("get_"):
        return f"Get {_thing(function, kind)}"
    return f"{_METHODS[method]} {_thing(function, kind)}" if method in _METHODS else ""


def does_with(function: str, literals: Mapping[str, Any]) -> str | None:
    """From the sentences that some functions have for particular arguments."""
    for sentence in _look_up("calls", function) or ():
        fields = _FIELD.findall(sentence)
        if all(name in literals and value in ("", repr(literals[name])) for name, value in fields):
            return _FIELD.sub(lambda field: "" if field[2] else repr(literals[field[1]]), sentence)
    return None


def is_setter(function: str) -> bool:
    """`set_color(c)` is worded as `color=c` is."""
    return function.rpartition(".")[2].startswith("set_") and not does(function)


def _undone(function: str, kind: str) -> str:
    verb, _, rest = (does(function, kind) or f"Call {function}").partition(" ")
    if verb in _ADDING:
        return f"Remove {_thing(function, kind)}"
    return f"Remove {rest}" if verb == "Set" else f"Do not {verb.lower()} {rest}"


def _is_switch(element: str, kind: str) -> bool:
    parameter = catalog().parameter(element if "@" in element else f"{element}@0", kind)
    return parameter is not None and parameter.type == "switch"


def _parts(element: str, kind: str) -> tuple[str, str]:
    """The property that is set, and the thing that has it."""
    function, *path = element.split("@")
    if is_setter(function):
        entry = catalog().function(function)
        is_main = entry is not None and len(path) == 1 and path[0] in entry.positional[:1]
        method = function.rpartition(".")[2].removeprefix("set_")
        if is_main or not path or _look_up("dictionaries", method):
            path = [method, *path[is_main:]]
    owner = _thing(function, kind)
    for outer in path[:-1]:
        owner = (_look_up("dictionaries", outer) or owner).format(owner)
    return path[-1], owner


def _what(element: str, kind: str) -> str | None:
    name, owner = _parts(element, kind)
    noun = _look_up("values", name, element) or (name if name in _plain() else None)
    if noun is None or noun.startswith("the "):
        return noun
    is_line = owner.endswith(("line", "lines"))
    return f"the {noun.removeprefix('line ') if is_line else noun} of {owner}"


def _switched(element: str, kind: str, on: bool) -> str | None:
    name, owner = _parts(element, kind)
    if not (sentence := _look_up("switches", name, element)):
        return None
    verb, _, rest = sentence.format(owner).partition(" ")
    return f"{verb if on else 'Hide' if verb == 'Show' else 'Do not ' + verb.lower()} {rest}"


def _thing(function: str, kind: str) -> str:
    """Its own, else that of what it is a member of."""
    while function and not (entry := _entry(function, kind)):
        function = function.rpartition(".")[0]
    return entry.partition("; ")[2] if function else "the plot"


def _entry(function: str, kind: str) -> str:
    return _look_up("functions", f"{function}:{kind}") or _look_up("functions", function) or ""


@lru_cache(maxsize=_REMEMBERED)
def _look_up(table: str, name: str, element: str = "") -> Any:
    """A pattern for the element comes before the name; a pattern for the name, after it."""
    names, patterns = _table(table)
    if not element and name in names:
        return names[name]
    ending = name.partition(":")[0][-2:]  # spares compiling most patterns
    likely = (pair for pair in patterns if pair[0].endswith((ending, "*")))
    found = (value for pattern, value in likely if fnmatchcase(element or name, pattern))
    return next(found, names.get(name))


@cache
def _table(name: str) -> tuple[dict[str, Any], list[tuple[str, Any]]]:
    entries = [
        (key, mirror(value, side) if isinstance(value, str) else [mirror(v, side) for v in value])
        for keys, value in _data()[name].items()
        for side in range(sides(keys))
        for key in mirror(keys, side).split()
    ]
    return dict(entries), [entry for entry in entries if "*" in entry[0] or "@" in entry[0]]


@cache
def _plain() -> frozenset[str]:
    return frozenset(_data()["plain"]["names"].split())


@cache
def _data() -> dict[str, Any]:
    folder = Path(__file__).with_name("data")
    return {name: table for file in _FILES for name, table in rtoml.load(folder / file).items()}
