"""The data files that a script reads."""

from __future__ import annotations

import ast

from codemend_lsp.checks.reading import frames
from codemend_lsp.checks.reading.data import Data, Table
from codemend_lsp.checks.reading.source import Source
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.facts.tables import Sources
from codemend_lsp.tables.scope import tables_at


class Files:
    def __init__(self, source: Source, sources: Sources) -> None:
        self._source, self._sources = source, sources

    def table_read_by(self, call: Call) -> Table | None:
        """Where the call's statement gives the table a name."""
        statement = call.statement
        if not (
            call.method.startswith(("read_", "load_"))
            and isinstance(statement, ast.Assign)
            and statement.value is call.node
            and isinstance(name := statement.targets[0], ast.Name)
        ):
            return None
        if any(getattr(call.things.get(node), "form", "") == "file" for node in call.node.args):
            return None  # its text is at hand, which tells the checks more than a sample does
        tables = tables_at(self._source.script, self._source.span(statement).end, self._sources)
        found = next((table for table in tables if table.name == name.id), None)
        return frames.from_file(found) if found and found.closed else None

    def opened(self, name: object, characters: int) -> Data:
        """A text file, with its first whole lines."""
        folder = self._sources.folder
        try:
            if folder and isinstance(name, str) and (folder / name).is_file():
                with (folder / name).open(encoding="utf-8-sig") as file:
                    head = file.read(characters)
                whole = len(head) < characters
                return Data("file", head if whole else head.rpartition("\n")[0], exact=whole)
        except (OSError, ValueError):  # the script's own run will say so
            pass
        return Data("file")
