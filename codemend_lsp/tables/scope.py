"""The tables that code at one place of a script can use."""

from __future__ import annotations

import re
from dataclasses import replace

from codemend_lsp.facts.tables import Column, Sources, Table
from codemend_lsp.script.script import Script

_SHORT = 8000  # characters; of a longer script, only what looks like a table is followed
# Each starts with a fixed text, which `re` finds far sooner than one of several.
_SIGNS = [
    re.compile(sign)
    for sign in ("pandas", r"read_\w+\(", "DataFrame", "load_dataset", r"df(?<!\wdf)")
]


def tables_at(script: Script, offset: int | None, sources: Sources) -> tuple[Table, ...]:
    """In text order, as they are after the offset's statement; with None, at the script's end."""
    if not (sources.live or any(sign.search(script.text) for sign in _SIGNS)):
        return ()
    from codemend_lsp.tables.following import Follower

    spelled = {v.name: v for v in script.variables(offset) if v.kind == "table"}
    is_short = len(script.text) < _SHORT
    places = [len(script.text) if offset is None else offset]
    places += [variable.statement.span.start for variable in spelled.values()]
    tree = script.tree if is_short else script.tree_around(places)
    follower = Follower.at(script, tree, offset, sources)
    found = {name: value for name, value in follower.names.items() if isinstance(value, Table)}
    for name in spelled:
        if follower.holds_nothing_known(name):
            found[name] = Table(name, (), statement=spelled[name].statement)
    tables = []
    for name, table in found.items():
        if not table.closed and name in spelled:
            known = {column.name for column in (*table.columns, *table.index)}
            more = (Column(each) for each in spelled[name].columns if each not in known)
            table = replace(table, columns=(*table.columns, *more))
        if name in follower.ends:
            table = replace(table, statement=script.last_statement(follower.ends[name]))
        tables.append(table)
    return tuple(sorted(tables, key=lambda t: t.statement.span.start if t.statement else -1))
