"""A look for some levels of a column, as the mapping that seaborn takes."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from typing import Any

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import is_sideways
from codemend_lsp.planning.cases import Cases, comprehended, dictionary
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.script.members import Members

# By keyword: the channel, the keyword of its mapping, and the value of the other levels.
_CHANNELS = {
    "color": ("hue", "palette", ""),
    "linewidth": ("size", "sizes", "1.5"),
    "s": ("size", "sizes", "36"),
    "marker": ("style", "markers", "'o'"),
    "linestyle": ("style", "dashes", "''"),
}
_DASHES = {"-": "''", "--": "(4, 2)", ":": "(1, 1)", "-.": "(4, 1.5, 1, 1.5)"}
_MOST_LISTED = 10


def for_levels(
    call: Call, arguments: Mapping[str, str], members: Members, names: Sequence[Any], inverted: bool
) -> dict[str, str]:
    """Empty where seaborn has no such mapping."""
    hue, axis = call.argument("hue"), call.argument("y" if is_sideways(call) else "x")
    column = hue if members.sort == "level" else axis
    if column is None or (hue and hue.value.text != column.value.text):
        return {}
    written: dict[str, str] = {}
    for name, new in arguments.items():
        channel, keyword, usual = _CHANNELS.get(name, ("", "", ""))
        taken, same = call.argument(channel), call.argument(name)
        is_free = not (channel and taken) or taken.value.text == column.value.text
        if not (is_free and catalog().parameter(f"{call.function}@{keyword}", call.kind)):
            return {}
        new = _DASHES.get(literal_of(new), new) if name == "linestyle" else new
        usual = same.value.text if same else usual or ("" if hue else "'C0'")
        mapping = _mapping(call, keyword, usual, members, names, new, inverted)
        written |= {channel: column.value.text, keyword: mapping}
    return written if hue else written | {"legend": "False"}


def _mapping(
    call: Call,
    keyword: str,
    usual: str,
    members: Members,
    names: Sequence[Any],
    new: str,
    inverted: bool,
) -> str:
    argument = call.argument(keyword)
    given = argument.value if argument else None
    levels = members.key if members.sort == "level" else f"{members.key}.dropna().unique()"
    if given and (inner := comprehended(given.text, ast.DictComp)):
        cases = Cases.read("name", inner).for_names(names, new, inverted)
        return given.text.replace(inner, cases.source, 1)
    known = [*given.literal] if given and isinstance(given.literal, dict) else members.names
    is_mapping = given and (isinstance(given.literal, dict) or given.text.startswith("{**"))
    known = known or (tuple(names) if is_mapping and not inverted else ())
    changed = dictionary({name: new for name in known if (name in names) != inverted})
    if given and known and is_mapping:
        start = given.text.rstrip(" ,}\n") if given.text.startswith("{**") else f"{{**{given.text}"
        return f"{start}, {changed[1:]}"
    if given and keyword == "palette":
        count = len(known) or f"len({levels})"
        usual = f"sns.color_palette({given.text}, {count})"
        if known:
            return f"{{**dict(zip({list(known)!r}, {usual})), {changed[1:]}"
        usual += "[turn]"
    elif 0 < len(known) <= _MOST_LISTED:
        own = ((name, usual or f"'C{turn}'") for turn, name in enumerate(known))
        return dictionary({name: new if (name in names) != inverted else old for name, old in own})
    value = Cases("name", usual or "f'C{turn}'").for_names(names, new, inverted).source
    over = f"turn, name in enumerate({levels})" if "turn" in value else f"name in {levels}"
    return f"{{name: {value} for {over}}}"
