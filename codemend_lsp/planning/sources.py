"""Changes a member's value where the script spells it: in a list, a dictionary or a call."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Argument, Call
from codemend_lsp.facts.present import Present, argument_for
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.selecting import picked
from codemend_lsp.script.members import Members
from codemend_lsp.script.rounds import Cell, cells_of, entry_of, looked_up, rounds_of
from codemend_lsp.syntax.basics import UNKNOWN

_LOOKUP = re.compile(r"(?P<holder>\w+|\{.*\})\[(?P<key>\w+)\]", re.DOTALL)


def spelt_values(scene: Scene, call: Call, keyword: str, members: Members) -> Sequence[Cell]:
    """One for each of the members' names; none unless changing one changes only this argument."""
    argument = argument_for(call, keyword)
    if keyword == "color":
        argument = argument or call.argument("palette") or call.argument("colors")
    spread = next((one for one in call.arguments if one.stars == 2), None)
    if argument:
        cells = _cells(scene, argument, members)
    else:
        options = _cells(scene, spread, members) if spread and members.block else ()
        cells = [entry_of(scene.script, each, _spellings(call, keyword)) for each in options]
    is_whole = len(cells) == len(members.names) == len({cell.span for cell in cells if cell.span})
    return cells if is_whole and all(_is_own(scene, cell) for cell in cells) else ()


def own_value(scene: Scene, call: Call, keyword: str) -> Present | None:
    """What the script spells for the one member meant, to measure "thinner" from."""
    found = picked(scene, call) if scene.target.pick and not scene.target.inverted else None
    cells = spelt_values(scene, call, keyword, found[0]) if found and len(found[1]) == 1 else ()
    if not (found and cells):
        return None
    literal = cells[found[0].names.index(found[1][0])].literal
    return Present(repr(literal), literal)


def _cells(scene: Scene, argument: Argument, members: Members) -> Sequence[Cell]:
    source, script, start = argument.value.text, scene.script, argument.value.span.start
    if members.block and scene.figure:
        rounds = rounds_of(script, scene.figure, members.block, scene.tables())
        if lookup := _LOOKUP.fullmatch(source):
            held = looked_up(script, lookup["holder"], start)
            keys = (cell.literal for cell in rounds.get(lookup["key"], ()))
            return [held.get(key, Cell()) if isinstance(key, Hashable) else Cell() for key in keys]
        body = script.text[members.block.span.start : members.block.span.end]
        is_read_once = len(re.findall(rf"\b{re.escape(source)}\b(?!=)", body)) <= 2
        return rounds.get(source, ()) if is_read_once else ()
    if (argument.value.origin or argument.value).entries is not None:
        held = looked_up(script, source, start)
        return [held.get(name, Cell()) for name in members.names]
    return cells_of(script, source, start, ())


def _spellings(call: Call, keyword: str) -> list[str]:
    function = catalog().function(call.function, call.kind)
    parameter = function.parameter(keyword) if function else None
    return [keyword, *(parameter.aliases if parameter else ())]


def _is_own(scene: Scene, cell: Cell) -> bool:
    """A palette that other figures read too stays as it is."""
    figure, text = scene.figure, scene.script.text
    if not cell.holder or figure is None:
        return cell.literal is not UNKNOWN
    reads = (found.start() for found in re.finditer(rf"(?<![\w.]){cell.holder}\b(?! ?=[^=])", text))
    calls = filter(None, map(scene.script.call_at, reads))
    return cell.literal is not UNKNOWN and all(other in figure.calls for other in calls)
