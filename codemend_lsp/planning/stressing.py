"""Bold or italics for a part of a text, which matplotlib has only in maths."""

from __future__ import annotations

import re

from codemend_lsp.facts.figures import Call

_MATHS = re.compile(r"(?<!\\)\$(?!\\math)([^$]*[\\^_][^$]*|[A-Za-z])\$")


def _text_of(call: Call) -> str:
    label = call.argument("label")
    return label.value.literal if label and isinstance(label.value.literal, str) else ""


def has_maths(call: Call) -> bool:
    return _MATHS.search(_text_of(call)) is not None


def stressed(call: Call, words: str, face: str) -> str | None:
    """The call's text as source, with `words`, or else its maths, in the face `bf` or `it`."""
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
