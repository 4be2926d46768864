"""Working out a parameter's type, choices and default from its documentation and signature."""

from __future__ import annotations

import re
from typing import Any

from codemend_lsp.catalog.docstrings import Field
from codemend_lsp.catalog.entries import Parameter, ValueType
from training.catalog import notes
from training.catalog.surface import first_match, matches

_BY_TYPE_LINE: list[tuple[str, ValueType]] = [
    (r"^bool", "switch"),
    (r"^(:mpltype:`color`|(matplotlib )?color)", "colour"),
    (r"^(\(float, float\)|(2-tuple|pair|tuple) of (float|number))", "pair"),
    (r"^(float|scalar|number|numeric)", "number"),
    (r"^(positive )?int", "count"),
    (r"^(\(.*\) )?(\dD )?(array|sequence|list|vector|series|dataframe|`?numpy)", "data"),
    (r"^str", "text"),
]
_BY_DEFAULT: dict[type, ValueType] = {bool: "switch", int: "number", float: "number"}


def infer(name: str, field: Field | None, default: Any, source: str) -> Parameter:
    type_line, text = field or ("", "")
    accepted = re.split(r",? default", type_line)[0]
    choices = _choices(accepted)
    if rc_key := re.search(r"default:? :rc:`([\w.]+)`", type_line):
        default = notes.rc_default(rc_key[1])
    elif default is None and (stated := re.search(r"default:? (True|False|-?[\d.]+)$", type_line)):
        default = stated[1] == "True" if stated[1].isalpha() else float(stated[1])
    value_type = first_match(name, notes.TYPES_BY_NAME) or _type(accepted, choices, default)
    if value_type != "choice":
        choices = tuple(map(notes.choice_text, notes.words(notes.LISTS.get(value_type, ""))))
    return Parameter(
        name,
        value_type,
        choices=choices,
        default=notes.literal_text(default, value_type),
        offered=not matches(name, notes.HIDDEN) and not re.search(r"^\.\. deprecated", text, re.M),
        source=source,
    )


def _choices(accepted: str) -> tuple[str, ...]:
    strings = [repr(s) for s in re.findall(r"""['"]([^'"]+)['"]""", accepted)]
    switches = ["True", "False"] if strings and "bool" in accepted else []
    return tuple(dict.fromkeys(switches + strings))


def _type(accepted: str, choices: tuple[str, ...], default: Any) -> ValueType:
    if len(choices) > 1:
        return "choice"
    found = (t for pattern, t in _BY_TYPE_LINE if re.search(pattern, accepted, re.IGNORECASE))
    return next(found, _BY_DEFAULT.get(type(default), "other"))
