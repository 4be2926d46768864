"""Margins, and the gaps between panels."""

from __future__ import annotations

import math
from collections.abc import Iterator

from codemend_lsp.checks.seen.editing import Editor, spell
from codemend_lsp.checks.seen.geometry import centre
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.checks.seen.source import MAKERS, Source
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import role_of
from codemend_lsp.preview.sight import Box, Sight
from codemend_lsp.rewriting.unfit import Unfit

LAYOUT = "layout"
_TITLE = "fit the margins"
_WHOLE = (0.0, 0.0, 1.0, 1.0)


def layouts(case: Case) -> Iterator[Remedy]:
    """`tight_layout` is the smaller edit; the constrained layout also copes with colorbars."""
    sight, room = case.first, _room(case.now)
    constrained = Remedy(LAYOUT, _TITLE, constrain)
    if sight.layout == "constrained" and room == _WHOLE:
        return
    has_colorbar = any(panel.kind == "colorbar" for panel in sight.panels)
    is_shared = any(panel.kind == "colorbar" and not panel.cell for panel in sight.panels)
    if has_colorbar and is_shared:
        yield constrained
    yield Remedy(LAYOUT, _TITLE, tighten, (room, None))
    if room == _WHOLE:
        yield constrained
    yield Remedy(LAYOUT, _TITLE, tighten, (room, 0.4))


def other_engine(case: Case) -> Iterator[Remedy]:
    """The constrained layout can leave labels outside where a panel keeps its aspect."""
    if case.first.layout == "constrained":
        yield Remedy(LAYOUT, _TITLE, tighten, (_room(case.now), None))


def is_stale(layout: Remedy, case: Case) -> bool:
    old = layout.settings[0] if layout.settings else _WHOLE
    return any(abs(a - b) > 0.015 for a, b in zip(old, _room(case.now), strict=True))


def _room(sight: Sight) -> tuple[float, ...]:
    """What is left beside the figure's own legends and notes, which `tight_layout` ignores."""
    left, bottom, right, top = _WHOLE
    page = sight.box
    boxes: list[Box] = [legend.box for legend in sight.legends if legend.panel is None]
    boxes += [text.box for text in sight.texts if text.role == "figure note"]
    for box in () if sight.cropped else boxes:
        x, y = centre(box)
        costs = {
            "left": box.right / page.width,
            "bottom": box.top / page.height,
            "right": 1 - box.left / page.width,
            "top": 1 - box.bottom / page.height,
        }
        side = min(costs, key=lambda side: costs[side])
        cost = math.ceil(costs[side] * 100) / 100
        if 0 < cost < 0.45 and 0 < x < page.width and 0 < y < page.height:
            left = max(left, cost * (side == "left"))
            bottom = max(bottom, cost * (side == "bottom"))
            right = min(right, 1 - cost * (side == "right"))
            top = min(top, 1 - cost * (side == "top"))
    return left, bottom, right, top


def _layout_calls(source: Source) -> list[Call]:
    endings = ("tight_layout", "subplots_adjust")
    return [call for call in source.calls if call.function.endswith(endings) and call.whole]


def tighten(editor: Editor, room: tuple[float, ...] = _WHOLE, pad: float | None = None) -> None:
    source = editor.source
    old = _layout_calls(source)
    others = (c for c in source.calls if c not in old and role_of(c) not in ("output", "query"))
    last = max((call.span.start for call in others), default=0)
    touching = {
        f"{side}_pad": 0
        for call in old
        for side in "hw"
        if (gap := call.argument(f"{side}space")) and gap.value.literal == 0
    }
    settings = {"rect": None if room == _WHOLE else room, "pad": pad, **touching}
    if source.sight and source.sight.layout == "constrained":
        for maker in source.named(*MAKERS):
            editor.set(maker, layout=None, constrained_layout=None)
    if old and old[-1].function == "plt.tight_layout" and old[-1].span.start > last:
        editor.set(old[-1], **{k: v for k, v in settings.items() if v is not None or k == "rect"})
        return
    for call in old:
        editor.remove(call)
    editor.lay_out(f"{{fig}}.tight_layout({spell(**settings)})")


def constrain(editor: Editor) -> None:
    source = editor.source
    makers = source.named(*MAKERS)
    if makers:
        editor.set(makers[0], layout="constrained")
    elif source.sight and any(panel.kind == "colorbar" for panel in source.sight.panels):
        raise Unfit  # matplotlib refuses to change the engine once there is a colorbar
    else:
        editor.lay_out("{fig}.set_layout_engine('constrained')")
    for call in _layout_calls(source):
        editor.remove(call)


def zooms(case: Case, panel: int) -> Iterator[Remedy]:
    """No layout makes room for the labels of a 3D panel."""
    for zoom in (0.85, 0.7):
        yield Remedy(("zoom", panel), "shrink the 3D box", _zoom, (panel, zoom))


def _zoom(editor: Editor, panel: int, zoom: float) -> None:
    editor.on_panel(panel, f"{{ax}}.set_box_aspect(None, zoom={zoom})")
