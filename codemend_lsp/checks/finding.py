"""What a check reports."""

from dataclasses import dataclass
from typing import Literal

from codemend_lsp.rewriting.change import Change
from codemend_lsp.syntax.basics import Span

# The script stops there; it warns, and will stop in a later version; it runs and draws the
# wrong thing; it draws the right thing so that it is hard to read.
Effect = Literal["raises", "deprecated", "misdraws", "illegible"]


@dataclass(frozen=True, slots=True)
class Repair:
    title: str  # an order, for a menu: "Save before showing"
    changes: tuple[Change, ...]  # in text order, none overlapping


@dataclass(frozen=True, slots=True)
class Finding:
    name: str  # of its check, by which it is switched off: `save-after-show`
    span: Span
    why: str  # one sentence
    repairs: tuple[Repair, ...] = ()  # best first
    evident: bool = False  # the first repair is the only reading, so `--fix` writes it
    effect: Effect = "misdraws"
