"""A stretch of text, and the value of an expression that cannot be known by reading."""

from enum import Enum
from typing import NamedTuple


class _Unknown(Enum):
    UNKNOWN = "unknown"


UNKNOWN = _Unknown.UNKNOWN


class Span(NamedTuple):
    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset <= self.end
