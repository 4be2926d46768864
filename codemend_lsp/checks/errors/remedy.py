"""A remedy is a function that a message wakes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from codemend_lsp.checks.editing import Edit
from codemend_lsp.checks.sites import Node, Site

Remedy = Callable[[Site, re.Match[str]], Iterator[Edit]]
_REMEDIES: list[tuple[re.Pattern[str], Remedy]] = []


def on(pattern: str) -> Callable[[Remedy], Remedy]:
    def register(remedy: Remedy) -> Remedy:
        _REMEDIES.append((re.compile(pattern, re.S), remedy))
        return remedy

    return register


def remedies(site: Site, message: str) -> Iterator[Edit]:
    """Likeliest first. Each is to be tried out."""
    for pattern, remedy in _REMEDIES:
        if found := pattern.search(message):
            yield from remedy(site, found)


def wrapped(title: str, nodes: list[Node], head: str, tail: str) -> Iterator[Edit]:
    return (Edit(title).replace(node, head, node, tail) for node in nodes)
