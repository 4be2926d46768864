"""The tables that code at one place of a script can use."""

from __future__ import annotations

from codemend_lsp.facts.tables import Column, Sources, Table
from codemend_lsp.script.script import Script


def tables_at(script: Script, offset: int | None, sources: Sources) -> tuple[Table, ...]:
    """In text order, as they are after the offset's statement; with None, at the script's end."""
    live = {table.name: table for table in sources.live}
    spelled = {
        v.name: Table(v.name, tuple(map(Column, v.columns)), statement=v.statement)
        for v in script.variables(offset)
        if v.kind == "table"
    }
    return tuple((spelled | live).values())
