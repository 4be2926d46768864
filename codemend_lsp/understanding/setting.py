"""What a request is read against."""

from __future__ import annotations

from dataclasses import dataclass

from codemend_lsp.script.script import Script
from codemend_lsp.understanding.linking import Tables


@dataclass(frozen=True, slots=True)
class Pointer:
    """A thing in the picture that the user has pointed at."""

    offset: int  # in the call that made it
    name: object = None  # of the series or category, where that call draws several
    index: int | None = None  # else its place among them
    panel: int | None = None  # counted in reading order, where the call serves several
    beside: bool = False  # no call made it, as for tick labels: `offset` only tells the figure
    noun: str = ""  # what it is called: "title", "x tick labels"


@dataclass(frozen=True)
class Setting:
    script: Script
    cursor: int | None
    tables: Tables
    subject: str = ""  # the function whose options are open
    pointed: Pointer | None = None
    apart: tuple[str, ...] = ()  # clauses that are to be read as wishes of their own
