"""A request on a script."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from codemend_lsp.catalog.versions import UNKNOWN_VERSIONS, Versions
from codemend_lsp.facts.tables import Sources, Table
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.change import Change, apply_changes, moved_offset
from codemend_lsp.script.script import Script
from codemend_lsp.tables.scope import tables_at
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.setting import Pointer, Setting


@dataclass(frozen=True)
class Query:
    script: Script
    request: str
    cursor: int | None = None
    versions: Versions = UNKNOWN_VERSIONS
    subject: str = ""  # the function whose options are open
    sources: Sources = field(default_factory=Sources, hash=False)
    pointed: Pointer | None = None  # takes the place of whatever the words leave open
    apart: tuple[str, ...] = ()  # clauses of the request that are to be read as wishes of their own

    @cached_property
    def tables(self) -> tuple[Table, ...]:
        return tables_at(self.script, self.cursor, self.sources)

    @property
    def setting(self) -> Setting:
        cursor = self.pointed.offset if self.pointed else self.cursor
        subject, pointed = self.subject, self.pointed
        return Setting(self.script, cursor, lambda: self.tables, subject, pointed, self.apart)

    def scenes(self, intent: Intent) -> list[Scene]:
        """One for each figure that the intent may be about, best first."""
        script, tables = self.script, self.setting.tables
        return [
            Scene(script, target, intent.values, self.cursor, self.versions, tables)
            for target in intent.targets
        ]

    def after(self, changes: Sequence[Change]) -> Query:
        """The same request on the edited script."""
        script = self.script
        cells = [moved_offset(start, changes) for start in script.cells]
        edited = script.reader.read(apply_changes(script.text, changes), cells)
        cursor = None if self.cursor is None else moved_offset(self.cursor, changes)
        pointed = self.pointed
        pointed = pointed and replace(pointed, offset=moved_offset(pointed.offset, changes))
        return replace(self, script=edited, cursor=cursor, pointed=pointed)
