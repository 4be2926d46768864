"""The changes of one edit, as they are gathered."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.imports import STRING, Dialect, free_names
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span

LONGEST_CODE = 5000  # characters; anything longer holds a data literal
_COMMENT = re.compile(rf"(?P<comment>#[^\r\n]*)|{STRING}", re.S)


def comments_in(code: str) -> list[str]:
    found = _COMMENT.finditer(code) if "#" in code else ()
    return [token["comment"] for token in found if token["comment"]]


@dataclass(eq=False)
class Draft:
    script: Script
    dialect: Dialect
    changes: list[Change] = field(default_factory=list)
    anchors: list[Span] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # for showing what the edit writes
    current: str | None = None  # the first value that it replaces
    owned: dict[str, bool] = field(default_factory=dict)  # whether only its calls read a variable
    _made: set[Change] = field(default_factory=set)

    def source(self, span: Span) -> str:
        return self.script.text[span.start : span.end]

    def replace(self, span: Span, text: str) -> None:
        change = Change(span.start, span.end, text)
        if text != self.source(span) and change not in self._made:
            self._made.add(change)
            self.changes.append(change)

    def insert(self, offset: int, text: str) -> None:
        self.replace(Span(offset, offset), text)

    def check_names(self, code: str, offset: int, indent: str) -> None:
        """An Axes or a variable of another function, or of a later line, is of no use there."""
        for name in free_names(code):
            if not self.dialect.brings(name) and self.script.is_out_of_reach(name, offset, indent):
                raise Unfit

    def _in_place_of(self, removal: Change, insertion: Change) -> Change:
        """New lines that were to follow a line which is being removed."""
        ending = self.source(Span(insertion.start, removal.end))
        if (
            insertion.start != insertion.end
            or ending.strip("\r\n")
            or insertion.text[0] not in "\r\n"
        ):
            raise Unfit
        return removal._replace(text=removal.text + insertion.text.lstrip("\r\n") + ending)

    def finish(self) -> tuple[Change, ...]:
        """In text order. Refuses changes that collide or would lose a comment."""
        if not self.changes:
            raise AlreadySo
        imports = self.dialect.imports(" ".join(change.text for change in self.changes))
        merged: list[Change] = []
        for change in sorted([*imports, *self.changes], key=lambda change: change[:2]):
            replaced = self.script.text[change.start : change.end]
            if "#" in replaced and any(c not in change.text for c in comments_in(replaced)):
                raise Unfit
            if merged and change.start < merged[-1].end:
                merged.append(self._in_place_of(merged.pop(), change))
                continue
            if merged and change.start == merged[-1].end:
                last = merged.pop()
                change = Change(last.start, change.end, last.text + change.text)
            merged.append(change)
        return tuple(merged)
