"""Pictures for places with no preview panel: one file to open, or cells of a terminal."""

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from codemend_lsp.errors import Refusal
from codemend_lsp.preview.results import Rendering

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_COLOURS = 48
_MARGIN = 16
_HEADING = 36
_EMPTY_SIZE = (320, 240)


class Pixels(NamedTuple):
    width: int
    height: int
    rows: list[list[str]]  # "#rrggbb"


def side_by_side(before: Rendering, after: Rendering) -> bytes:
    """One PNG with two labelled columns, and a row for each figure."""
    from PIL import Image, ImageDraw, ImageFont

    columns = [
        [_opaque(picture.png) for picture in rendering.pictures]
        or [Image.new("RGB", _EMPTY_SIZE, "white")]
        for rendering in (before, after)
    ]
    widths = [max(image.width for image in column) for column in columns]
    heights = [
        max(column[row].height for column in columns if row < len(column)) + _MARGIN
        for row in range(max(map(len, columns)))
    ]
    sheet = Image.new("RGB", (sum(widths) + 3 * _MARGIN, _HEADING + sum(heights)), "#eeeeee")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(size=20)
    left = _MARGIN
    labels = (_label("Before", before), _label("After", after))
    for label, column, width in zip(labels, columns, widths, strict=True):
        pen.text((left, 7), label, fill="#222222", font=font)
        for row, image in enumerate(column):
            sheet.paste(image, (left, _HEADING + sum(heights[:row])))
        left += width + _MARGIN
    png = io.BytesIO()
    sheet.save(png, "png")
    return png.getvalue()


def pixels(png: bytes, width: int, height: int) -> Pixels:
    """The picture fitted into a box, in few enough colours for a terminal's highlight groups."""
    from PIL import Image

    image = _opaque(png)
    scale = min(width / image.width, height / image.height)
    width, height = (max(1, round(side * scale)) for side in image.size)
    small = image.resize((width, height), Image.Resampling.BOX)
    data = small.quantize(MAX_COLOURS, Image.Quantize.MAXCOVERAGE).convert("RGB").tobytes()
    colours = ["#" + data[at : at + 3].hex() for at in range(0, len(data), 3)]
    return Pixels(width, height, [colours[at : at + width] for at in range(0, len(colours), width)])


def outlined(png: bytes, outline: Sequence[Sequence[float]], closed: bool, colour: str) -> bytes:
    """`outline` holds lines of x, y, x, y..., in fractions of the picture."""
    from PIL import Image, ImageColor, ImageDraw

    try:
        image, ink = _opaque(png), ImageColor.getrgb(colour)[:3]
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise Refusal("An outline needs a preview's picture and a colour.") from error
    pen, width = ImageDraw.Draw(image, "RGBA"), max(2, image.width // (120 if closed else 50))
    for line in outline:
        shares = (min(max(0, share), 1) for share in line)
        corners = [
            (x * image.width, y * image.height) for x, y in zip(shares, shares, strict=False)
        ]
        if len(corners) > 1:
            pen.line(corners + corners[:closed], (*ink, 255 if closed else 130), width, "curve")
    drawn = io.BytesIO()
    image.save(drawn, "png", compress_level=1)
    return drawn.getvalue()


def _label(name: str, rendering: Rendering) -> str:
    if rendering.failure:
        return f"{name} (the script fails)"
    return name if rendering.pictures else f"{name} (no figure)"


def _opaque(png: bytes) -> "Image":
    from PIL import Image

    image = Image.open(io.BytesIO(png)).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
