"""Where texts lie, and where they would lie if they were smaller, turned or moved."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from codemend_lsp.preview.sight import Box, Sight, Text

_GRAZE = 1.9  # pixels; a text's box is a little larger than its ink
_ACROSS = {"left": 0.0, "center": 0.5, "right": 1.0}
_UP = {"bottom": 0.0, "baseline": 0.2, "center": 0.5, "center_baseline": 0.6, "top": 1.0}


def graze(sight: Sight) -> float:
    """How far, in points, a text's box may reach into another's unnoticed."""
    return _GRAZE * 72 / max(sight.dpi, 100)


def collide(one: Text, other: Text, slack: float) -> bool:
    """Whether their turned rectangles meet. Words that abut on one line read as one word."""
    (x, y), (other_x, other_y) = centre(one.box), centre(other.box)
    sides = [*_sides(one, slack), *_sides(other, slack)]
    for _, along_x, along_y in sides:
        reach = sum(half * abs(dx * along_x + dy * along_y) for half, dx, dy in sides)
        if abs((other_x - x) * along_x + (other_y - y) * along_y) >= reach:
            return False
    return True


def _sides(text: Text, slack: float) -> list[tuple[float, float, float]]:
    """Half the length and the direction of each."""
    cos, sin = math.cos(math.radians(text.angle)), math.sin(math.radians(text.angle))
    lengthwise = min(slack, 0) if text.role.endswith("tick") else slack
    lengthwise -= (1.5 if text.role.endswith(("label", "title")) else 0.5) * (slack <= 0)
    return [
        (max(text.width / 2 - lengthwise, 0.1), cos, sin),
        (max(text.height / 2 - slack, 0.1), -sin, cos),
    ]


def collisions(texts: Sequence[Text], slack: float) -> Iterator[tuple[Text, Text]]:
    ordered = sorted(texts, key=lambda text: text.box.left)
    for index, one in enumerate(ordered):
        reach = one.box.padded(3 * (slack <= 0))
        for later in range(index + 1, len(ordered)):
            other = ordered[later]
            if other.box.left >= reach.right:
                break
            if reach.meets(other.box) and collide(one, other, slack):
                yield one, other


def as_text(box: Box, like: Text) -> Text:
    """A box in the form that `collide` takes."""
    return like._replace(role="", box=box, width=box.width, height=box.height, angle=0)


def centre(box: Box) -> tuple[float, float]:
    return (box.left + box.right) / 2, (box.bottom + box.top) / 2


def around(boxes: Sequence[Box]) -> Box:
    left, bottom, right, top = zip(*boxes, strict=True)
    return Box(min(left), min(bottom), max(right), max(top))


def redrawn(
    text: Text,
    size: float | None = None,
    angle: float | None = None,
    at: Sequence[float] | None = None,
    align: Sequence[str] | None = None,
) -> Text:
    scale = (size or text.size) / text.size
    angle = text.angle if angle is None else angle
    (x, y), (across, up) = at or text.at, align or text.align
    width, height = text.width * scale, text.height * scale
    cos, sin = abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
    wide, tall = width * cos + height * sin, width * sin + height * cos
    left, bottom = x - wide * _ACROSS[across], y - tall * _UP[up]
    return text._replace(
        box=Box(left, bottom, left + wide, bottom + tall),
        width=width,
        height=height,
        angle=angle,
        size=size or text.size,
        at=[x, y],
        align=[across, up],
    )


def letter_width(text: Text) -> float:
    """The mean, for each point of type size."""
    return text.width / max(map(len, text.text.split("\n"))) / text.size
