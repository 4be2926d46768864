"""What the parameters of the `codemend/*` requests have in common."""

import base64
from typing import Any

import attrs

from codemend_lsp.assistant.drawing import pixels_of
from codemend_lsp.server.handlers import Json


def whole(low: int, high: int = 2**31, default: Any = None) -> Any:
    """A field that holds an integer within limits."""

    def check(_: object, field: "attrs.Attribute[int | None]", value: int | None) -> None:
        if value is not None and not low <= value <= high:
            raise ValueError(f"{field.name} must be from {low} to {high}")

    return attrs.field(default=default, validator=check)


@attrs.frozen
class Size:
    width: int = whole(1, 1000, attrs.NOTHING)
    height: int = whole(1, 1000, attrs.NOTHING)


def image(png: bytes, size: Size | None) -> Json:
    result: Json = {"mimeType": "image/png", "data": base64.b64encode(png).decode()}
    if size:
        width, height, rgb = pixels_of(png, size.width, size.height)
        result["pixels"] = {"width": width, "height": height, "rgb": base64.b64encode(rgb).decode()}
    return result
