"""A text change, and how several are applied."""

from collections.abc import Iterable
from typing import NamedTuple


class Change(NamedTuple):
    start: int
    end: int
    text: str


def apply_changes(text: str, changes: Iterable[Change]) -> str:
    """`changes` are in text order and do not overlap."""
    pieces, done = [], 0
    for change in changes:
        pieces += [text[done : change.start], change.text]
        done = change.end
    return "".join([*pieces, text[done:]])
