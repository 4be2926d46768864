"""A check that reads the code: a function with a name, whose docstring says what it finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from codemend_lsp.checks.editing import Edit, Where
from codemend_lsp.checks.finding import Effect
from codemend_lsp.checks.reading.program import Program

# "evident" is surely a mistake, with one reading; of a "choice" the user must pick the repair.
# "doubtful" and "remote" are the same for code that may well be meant: they are reported only
# where a complaint or an error points at them.
Certainty = Literal["evident", "choice", "doubtful", "remote"]


class Mistake:
    def __init__(
        self,
        where: Where,
        why: str,
        *edits: Edit | None,
        certainty: Certainty = "evident",
        effect: Effect | None = None,
    ) -> None:
        """Several edits are a choice. `effect` overrides the rule's."""
        self.where, self.why, self.effect = where, why, effect
        self.edits = [edit for edit in edits if edit]
        self.doubtful = certainty in ("doubtful", "remote")
        self.evident = certainty in ("evident", "doubtful") and len(self.edits) == 1


Finder = Callable[[Program], Iterable[Mistake]]


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    summary: str
    effect: Effect
    explains: tuple[str, ...]  # the labels of the complaints that it may be the cause of
    find: Finder


RULES: dict[str, Rule] = {}


def rule(effect: Effect, *explains: str) -> Callable[[Finder], Finder]:
    def register(find: Finder) -> Finder:
        name = find.__name__.replace("_", "-")
        RULES[name] = Rule(name, " ".join((find.__doc__ or "").split()), effect, explains, find)
        return find

    return register
