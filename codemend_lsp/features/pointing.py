"""What a thing in the picture is to a request, and the token by which a client names it."""

from __future__ import annotations

import json
import math
import zlib
from dataclasses import astuple, replace
from typing import NamedTuple

from codemend_lsp.catalog.library import catalog
from codemend_lsp.errors import Refusal
from codemend_lsp.suggesting.query import Query
from codemend_lsp.understanding.setting import Pointer

STALE = "The code has changed since that part was pointed at. Point at it again."


class Rail(NamedTuple):
    """Where a thing that can be moved lies, across or up. Lengths are in points."""

    picture: float  # its length
    frame: float  # the length of the thing's panel, or of its figure
    place: float  # from the frame's start to the legend's start, or to where a note is aligned
    size: float  # of a legend; of an annotation, how far it is from its point
    low: float  # the panel's limits, which are equal unless the axis is of plain numbers
    high: float
    log: float  # 1 on a logarithmic axis


class Aim(NamedTuple):
    pointer: Pointer
    subject: str  # the function whose options change the thing; "" for a panel
    rails: tuple[Rail, ...] = ()  # across and up, if it can be moved
    on_figure: bool = False  # and not in a panel

    def token(self, text: str) -> str:
        """It holds for this text only."""
        fields = [*astuple(self.pointer), *self[1:]]
        return json.dumps([_fingerprint(text), *fields], separators=(",", ":"))

    @staticmethod
    def of(token: str, text: str) -> Aim:
        try:
            mark, offset, name, index, panel, beside, noun, subject, rails, on_figure = json.loads(
                token
            )
            index, panel = (None if count is None else int(count) for count in (index, panel))
            pointer = Pointer(
                int(offset), name and str(name), index, panel, bool(beside), str(noun)
            )
            aim = Aim(pointer, str(subject), tuple(Rail(*map(float, r)) for r in rails), on_figure)
            is_sound = all(math.isfinite(sum(r)) and r.frame > 0 for r in aim.rails)
        except (ValueError, TypeError, OverflowError, RecursionError):
            is_sound = False
        if not is_sound or (aim.subject and not catalog().knows(aim.subject)):
            raise Refusal("`pointed` must be the `target` of a part, as the server gave it.")
        if mark != _fingerprint(text):
            raise Refusal(STALE)
        return aim

    def aimed(self, query: Query) -> Query:
        return replace(
            query, cursor=self.pointer.offset, pointed=self.pointer, subject=self.subject
        )


def _fingerprint(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
