"""Changes a member's value where the script spells it: in a list, a dictionary or a call."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codemend_lsp.facts.figures import Argument, Call
from codemend_lsp.planning.scene import Scene
from codemend_lsp.script.members import Members
from codemend_lsp.script.rounds import Cell, cells_of, rounds_of
from codemend_lsp.syntax.basics import UNKNOWN

_LOOKUP = re.compile(r"(?P<holder>\w+|\{.*\})\[(?P<key>\w+)\]", re.DOTALL)


def spelt_values(scene: Scene, call: Call, argument: Argument, members: Members) -> Sequence[Cell]:
    """One for each of the members' names; none unless changing one changes only this argument."""
    source, script = argument.value.text, scene.script
    lookup = _LOOKUP.fullmatch(source)
    cells: Sequence[Cell]
    if members.block and scene.figure:
        rounds = rounds_of(script, scene.figure, members.block, scene.tables())
        body = script.text[members.block.span.start : members.block.span.end]
        cells = (
            rounds.get(source, ())
            if len(re.findall(rf"\b{re.escape(source)}\b(?!=)", body)) <= 2
            else ()
        )
        if lookup:
            keys = [cell.literal for cell in rounds.get(lookup["key"], ())]
            cells = _looked_up(scene, argument, lookup["holder"], keys)
    elif (argument.value.origin or argument.value).entries is not None:
        cells = _looked_up(scene, argument, source, members.names)
    else:
        cells = cells_of(script, source, argument.value.span.start, ())
    is_whole = len(cells) == len(members.names) == len({cell.span for cell in cells if cell.span})
    return cells if is_whole and all(_is_own(scene, call, cell) for cell in cells) else ()


def _looked_up(scene: Scene, argument: Argument, holder: str, keys: Sequence[object]) -> list[Cell]:
    start = argument.value.span.start
    pairs = cells_of(scene.script, f"{holder}.items()", start, ())
    by_key: dict[object, Cell] = {}
    for number, pair in enumerate(pairs):
        is_entry = len(pair.items) == 2 and pair.span is None
        key = pair.items[0].literal if is_entry else number
        by_key[key if isinstance(key, str | int | float) else UNKNOWN] = (
            pair.items[1] if is_entry else pair
        )
    return [by_key.get(key, Cell()) for key in keys]


def _is_own(scene: Scene, call: Call, cell: Cell) -> bool:
    """A palette that other figures read too stays as it is."""
    figure, text = scene.figure, scene.script.text
    if not cell.holder or figure is None:
        return cell.literal is not UNKNOWN
    reads = (found.start() for found in re.finditer(rf"(?<![\w.]){cell.holder}\b(?! ?=[^=])", text))
    calls = filter(None, map(scene.script.call_at, reads))
    return cell.literal is not UNKNOWN and all(other in figure.calls for other in calls)
