"""What a request wants of the drawn figure."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from codemend_lsp.checks.seen.requirements import Requirement


class Aims(NamedTuple):
    # The belief that it complains of one of these faults; under `()`, of something else.
    about: Mapping[tuple[str, ...], float] = {}
    requirements: tuple[Requirement, ...] = ()
    only_complains: bool = False  # so that a repair starts from the script as it is
    spared: frozenset[str] = frozenset()  # the subjects of remedies that it forbids
    is_broad: bool = True  # a repair may mend all that is hard to read, not only what it is about
    complaints: tuple[str, ...] = ()  # in the user's words
    is_asked: bool = False  # it has a wish about the plot, or tells of one
    mends: bool = False  # it asks to repair whatever stops the script
    is_trouble: bool = False  # it tells that something is wrong
    is_vague: bool = False  # one wish about the plot, which may be a complaint that was misread
    measured: float = 0  # the share of its wishes that the picture can bear out
