"""Finds the script's own call that a new setting belongs in."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.facts.figures import Call, Panel
from codemend_lsp.facts.series import stands_for
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.syntax.basics import UNKNOWN

_INDEX = re.compile(r"(?<=spines)(\[.*\]|\.\w+)")


def existing_call(
    scene: Scene, function: Function, panel: Panel | None, given: Mapping[str, str], path: str
) -> Call | None:
    """`given` are the arguments that tell calls of this function apart, where they are known."""
    output = scene.placer.output if scene.placer else None
    for call in reversed(_by_function(scene).get(function.name, ())):
        is_late = output and call.span.start > output.span.start and call.function != "plt.savefig"
        if (
            call.whole
            and not (is_late and output and call.statement.blocks == output.blocks)
            and not (call.result and not call.arguments and not function_habit(function.name).adds)
            and is_on(scene, call, panel)
            and _index(call.receiver) == _index(path)
            and all(_agrees(call, function, name, source) for name, source in given.items())
        ):
            return call
    return None


@lru_cache(maxsize=1)  # one edit may ask once for each call of the figure
def _by_function(scene: Scene) -> dict[str, list[Call]]:
    found: dict[str, list[Call]] = {}
    for call in scene.calls:
        found.setdefault(call.function, []).append(call)
    return found


def is_on(scene: Scene, call: Call, panel: Panel | None) -> bool:
    if panel is None or call.panel is None or scene.figure is None or call.panel is panel:
        return True
    return panel in stands_for(call.panel, scene.figure)


def _index(path: str) -> str:
    found = _INDEX.search(path + ".")
    return re.sub(r"\W", "", found[0].removeprefix(".set_")) if found else ""


def _agrees(call: Call, function: Function, name: str, source: str) -> bool:
    argument, parameter = call.argument(name), function.parameter(name)
    default = (parameter.default if parameter else None) or ""
    if argument is None:
        return (source or default) == default or literal_of(source) == literal_of(
            default
        ) != UNKNOWN
    if argument.value.literal is UNKNOWN:
        return argument.value.text.replace('"', "'") == source.replace('"', "'")
    return bool(argument.value.literal == literal_of(source or default))
