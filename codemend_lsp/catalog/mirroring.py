"""`<x|y>` in recipes and phrases: one text that stands for several."""

import re

_CHOICE = re.compile(r"<([^<>|\n]*(?:\|[^<>|\n]*)+)>")


def sides(text: str) -> int:
    """How many texts this one stands for."""
    found = _CHOICE.search(text)
    return found[1].count("|") + 1 if found else 1


def mirror(text: str, side: int) -> str:
    return _CHOICE.sub(lambda choice: choice[1].split("|")[side], text)
