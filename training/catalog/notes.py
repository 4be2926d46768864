"""What introspection cannot tell about parameters; parameters/0-common.toml has the notation."""

from __future__ import annotations

import ast
import shlex
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

import matplotlib as mpl
import numpy as np
import rtoml
from matplotlib.font_manager import font_scalings

from codemend_lsp.catalog.entries import ValueType
from training.catalog.surface import matches

_FILES = sorted(Path(__file__).with_name("parameters").glob("*.toml"))
_NOTES = rtoml.loads("\n".join(file.read_text("utf-8") for file in _FILES))
_RC_DEFAULTS: dict[Any, Any] = dict(mpl.rcParamsDefault)
HIDDEN: str = _NOTES.pop("hidden")
LISTS: dict[str, str] = _NOTES.pop("lists")
TYPES_BY_NAME: dict[str, str] = _NOTES.pop("types")


class Note(NamedTuple):
    type: Any = None  # a value type, where the note gives one
    words: tuple[str, ...] = ()  # its choices, or where a dictionary's keys come from
    aliases: tuple[str, ...] = ()
    default: str | None = None
    offered: bool | None = None


@cache
def section(scope: str) -> dict[str, str]:
    """The notes of every section that names this function or class; later ones win."""
    merged: dict[str, str] = {}
    for patterns, notes in _NOTES.items():
        if matches(scope, patterns) or matches(scope.partition(":")[0], patterns):
            for names, note in notes.items():
                merged |= dict.fromkeys(names.split(), note)
    return merged


def words(text: str) -> list[str]:
    """The words of a note, with each `$list` spelled out."""
    return [
        each
        for word in shlex.split(text)
        for each in (words(LISTS[word[1:]]) if word.startswith("$") else [word])
    ]


@cache
def parse(note: str) -> Note:
    if note == "hidden":
        return Note(offered=False)
    head, _, default = note.partition("= ")
    given = words(head)
    value_type = given.pop(0) if given and given[0] in get_args(ValueType) else None
    return Note(
        value_type,
        tuple(word for word in given if not word.startswith("~")),
        tuple(word[1:] for word in given if word.startswith("~")),
        default or None,
        True if value_type else None,
    )


def choice_text(word: str) -> str:
    """Choices are strings, unless they read as numbers, tuples, booleans or None."""
    try:
        ast.literal_eval(word)
    except (ValueError, SyntaxError):
        return repr(word)
    return word


def rc_default(key: str) -> Any:
    return _RC_DEFAULTS.get(key)


def literal_text(value: Any, value_type: str) -> str | None:
    """A value as source text, with font sizes in points; None if it has no literal."""
    if value_type == "fontsize" and isinstance(value, str) and value in font_scalings:
        value = font_scalings[value] * rc_default("font.size")
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, bool):
        return repr(value)
    if isinstance(value, str):
        return repr(getattr(value, "value", value))
    if isinstance(value, int | float):
        return f"{value:g}" if np.isfinite(value) else None
    if isinstance(value, list | tuple) and len(value) > 1:
        items = [literal_text(item, "") or "None" for item in value]
        return f"({', '.join(items)})"
    return None
