"""A request on a script."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from codemend_lsp.catalog.versions import UNKNOWN_VERSIONS, Versions
from codemend_lsp.facts.tables import Sources, Table
from codemend_lsp.rewriting.change import Change, apply_changes, moved_offset
from codemend_lsp.script.script import Script
from codemend_lsp.tables.scope import tables_at
from codemend_lsp.understanding.mentions import script_names


@dataclass(frozen=True)
class Query:
    script: Script
    request: str
    cursor: int | None = None
    versions: Versions = UNKNOWN_VERSIONS
    subject: str = ""  # the function that the request's wish before this one was about
    sources: Sources = field(default_factory=Sources, hash=False)

    @cached_property
    def tables(self) -> tuple[Table, ...]:
        return tables_at(self.script, self.cursor, self.sources)

    @cached_property
    def names(self) -> frozenset[str]:
        return script_names(self.request, self.script)

    def after(self, changes: Sequence[Change]) -> Query:
        """The same request on the edited script."""
        script = self.script
        cells = [moved_offset(start, changes) for start in script.cells]
        edited = script.reader.read(apply_changes(script.text, changes), cells)
        cursor = None if self.cursor is None else moved_offset(self.cursor, changes)
        return replace(self, script=edited, cursor=cursor)
