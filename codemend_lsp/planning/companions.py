"""The calls that show the same series as another, and so keep its colour."""

from __future__ import annotations

from collections.abc import Iterator

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.present import argument_for
from codemend_lsp.facts.series import is_a, role_of
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.selecting import picked


def companions(scene: Scene, call: Call, is_at_source: bool) -> Iterator[Call]:
    """The band around a line; and the dots on a box, unless the wish says which of them."""
    target, ink = scene.target, _ink(call)
    if not target.singles_out or _is_band(call) or role_of(call) != "draw":
        return
    if is_at_source and not ink.startswith("{"):
        return  # they read the same variable
    is_part = picked(scene, call) is not None
    others = [one for one in scene.calls if role_of(one) == "draw" and one is not call]
    for other in others:
        if other.function == call.function or other.panel is not call.panel or _ink(other) != ink:
            continue
        if is_a(other, "images"):
            continue
        if is_part and picked(scene, other):
            if _is_band(other) or not scene.values.drawing_as_said([call]):
                yield other
        elif ink and not is_part and _is_band(other) and not other.argument("label"):
            yield other


def _ink(call: Call) -> str:
    given = argument_for(call, "color") or call.argument("palette")
    return given.value.text if given else ""


def _is_band(call: Call) -> bool:
    return is_a(call, "areas") and "fill" in call.function
