"""Subscripts, powers, bold and italic within a text that the script shows."""

from __future__ import annotations

import re

from codemend_lsp.facts.figures import Call

_MATHS = re.compile(r"(?<!\\)\$(?!\\math)([^$]*[\\^_][^$]*|[A-Za-z])\$")
_SCRIPTS = {  # the 2 of CO2 or x_2; the power of m2, s-1 or 10^3
    "lowered": (
        "_",
        re.compile(r"(?<=[A-Za-z])_(\w{1,4})\b|(?:(?<=[A-Z])|(?<=[A-Z][a-z]))(\d\d?)(?!\d)"),
    ),
    "raised": ("^", re.compile(r"(?:\^|\*\*)(-?\w+)|(?<=[a-zR])(-?\d)(?![\d.])")),
}


def _text_of(call: Call, name: str = "label") -> str:
    label = call.argument(name)
    return label.value.literal if label and isinstance(label.value.literal, str) else ""


def has_maths(call: Call) -> bool:
    return _MATHS.search(_text_of(call)) is not None


def stressed(call: Call, words: str, face: str) -> str | None:
    """The call's text as source, with `words`, or else its maths, in the face `bf` or `it`.

    matplotlib can change the face within a text only in maths.
    """
    text = _text_of(call)
    if has_maths(call):
        new = _MATHS.sub(lambda maths: f"$\\math{face}{{{maths[1]}}}$", text)
    elif re.fullmatch(r"[A-Za-z\d .,]+", words) and "$" not in text:
        spaced = words.replace(" ", "\\ ")
        new = text.replace(words, f"$\\math{face}{{{spaced}}}$", 1)
    else:
        return None
    if new == text:
        return None
    return f"r'{new}'" if new.isprintable() and "'" not in new and new[-1] != "\\" else repr(new)


def scripted(call: Call, name: str, level: str) -> str | None:
    """The text in that argument as source, with its indices `lowered` or its powers `raised`."""
    text, (sign, pattern) = _text_of(call, name), _SCRIPTS[level]
    new = pattern.sub(lambda found: f"${sign}{{{found[1] or found[2]}}}$", text)
    return repr(new) if new != text and "$" not in text else None
