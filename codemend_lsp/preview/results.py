"""What a preview gives back, and the limits that it runs under."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codemend_lsp.preview.sight import Sight


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes
    sight: Sight | None = field(default=None, compare=False)  # if the render was asked to look


@dataclass(frozen=True, slots=True)
class Failure:
    message: str
    line: int | None = None  # 1-based, in the text that was run
    kind: str = field(default="", compare=False)  # the exception's or warning's class, or as below
    before: bool = field(default=False, compare=False)  # the unedited script fails alike

    def is_like(self, other: Failure | None) -> bool:
        """Whatever their lines, and the addresses of the objects that they name."""
        return other is not None and _ADDRESS.sub("", self.message) == _ADDRESS.sub(
            "", other.message
        )


HELD = "held"  # an effect was refused
SKIPPED = "skipped"  # a notebook's shell command was not run
UNKNOWN = "unknown"  # nor was a magic, which a real run would skip too
TOO_SLOW = "too slow"
_ADDRESS = re.compile(r"0x\w+")


@dataclass(frozen=True, slots=True)
class Rendering:
    """After an exception, `pictures` holds what the script had drawn by then."""

    pictures: tuple[Picture, ...] = ()
    failure: Failure | None = None
    cancelled: bool = False
    saves: tuple[str, ...] = ()  # the arguments of each `savefig`, which a picture may not show
    held_back: tuple[Failure, ...] = field(default=(), compare=False)
    warnings: tuple[Failure, ...] = field(default=(), compare=False)
    tables: tuple[dict, ...] = field(default=(), compare=False)  # samples, if there was no edit
    from_real_run: bool = field(default=False, compare=False)
    lasting: bool = field(default=False, compare=False)  # true until a file that it read changes

    @property
    def problem(self) -> Failure | None:
        """Why the pictures are not the script's own: it stopped, or went on after a refusal."""
        return self.failure or next((each for each in self.held_back if each.kind == HELD), None)


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 20
    memory_mb: int = 4096
    output_mb: int = 10
    figures: int = 50


REAL_LIMITS = Limits(600, 2**30, 2**30, 1000)  # stopping halfway has a cost there
