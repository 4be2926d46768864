"""The parts of a picture, for a user who points at what they cannot name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from codemend_lsp.assistant.drawing import Drawing
from codemend_lsp.assistant.source import Range, Source
from codemend_lsp.preview import comparison

if TYPE_CHECKING:
    from codemend_lsp.features.parts import Part as Found
    from codemend_lsp.preview.sight import Sight

MOST_PARTS = 1000


class Part(NamedTuple):
    """docs/protocol.md says what the fields mean."""

    name: str
    code: str
    image: int
    outline: list[list[float]]
    solid: bool
    level: int
    movable: bool
    parent: int | None
    range: Range | None
    target: str


def sights(
    drawing: Drawing, source: Source, part: int, wanted: Callable[[], bool] = lambda: True
) -> list[Sight | None]:
    """Runs the user's code, behind any preview. It blocks, and any thread may call it."""
    trial = drawing.trial(source, part, ())
    while wanted():
        if not (drawn := trial.draw(look=True)).cancelled:
            return [picture.sight for picture in drawn.pictures]
    return []


def parts(source: Source, seen: Sequence[Sight | None]) -> list[Part]:
    from codemend_lsp.features.parts import parts_of

    text, listed = source.joined.text, list[Part]()

    def flattened(found: Found, image: int, parent: int | None) -> Iterator[Part]:
        own, span, aim = len(listed), found.span, found.aim
        yield Part(
            found.name,
            " ".join(text[span.start : span.end][:200].split()) if span else "",
            image,
            found.outline,
            found.solid,
            found.level,
            bool(aim.rails),
            parent,
            span and source.range(span),
            aim.token(text),
        )
        for member in found.members:
            yield from flattened(member, image, own)

    for image, sight in enumerate(seen):
        for found in parts_of(sight, source.script) if sight else ():
            listed += list(flattened(found, image, None))
    return listed[:MOST_PARTS]


def outlined(png: bytes, outline: Sequence[Sequence[float]], solid: bool, colour: str) -> bytes:
    """For a client that cannot draw on a picture."""
    return comparison.outlined(png, outline, solid, colour)
