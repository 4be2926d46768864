"""A legend or a note that the user has dragged, as an edit that puts it there."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from codemend_lsp.facts.figures import Call, Value
from codemend_lsp.features.pointing import Aim, Rail
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.arguments import CallEditor
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.porting import finish_for
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.suggesting.describing import one_line
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.values import Stated

LEGENDS = ("plt.legend", "plt.figlegend", "sns.move_legend")
_SNAP = 12  # points: a legend this near to an edge, or to the middle, is put there by name
_SIDES = (("left", "center", "right"), ("lower", "center", "upper"))
_OFFSET = "offset points"


def is_movable_note(call: Call) -> bool:
    if call.function == "plt.annotate":
        return not any(argument.stars for argument in call.arguments)
    is_text = call.function in ("plt.text", "plt.figtext")
    return is_text and all(map(call.argument, "xy"))


def moved(scene: Scene, aim: Aim, by: Sequence[float]) -> Suggestion:
    """`by` is in fractions of the picture, rightwards and downwards. Raises `Unfit`."""
    if len(aim.rails) != 2:
        raise Unfit
    shifts = [by[0] * aim.rails[0].picture, -by[1] * aim.rails[1].picture]
    if aim.subject in LEGENDS:
        place = _legend_place(aim, shifts)
        edit = edit_for(Action(scene, "plt.legend@loc", forced=Stated(place, Span(0, 0))))
        return _suggestion("plt.legend@loc", "Move the legend here", edit.draft, edit.changes)
    script = scene.script
    call = script.call_at(aim.pointer.offset)
    if not (call and is_movable_note(call)):
        raise Unfit
    draft = Draft(script, Dialect(script, call.span.start))
    where = _annotation_place if call.function == "plt.annotate" else _text_place
    updates = {name: draft.dialect.value(new) for name, new in where(call, aim, shifts).items()}
    CallEditor(draft, script.figure_at(call.span.start), call).set(updates)
    changes = finish_for(draft, scene.versions)
    return _suggestion(call.function, "Move the note here", draft, changes)


def _suggestion(element: str, title: str, draft: Draft, changes: tuple[Change, ...]) -> Suggestion:
    code = one_line(*draft.written)
    return Suggestion(element, "value", title, code, 1.0, changes, tuple(draft.anchors))


def _legend_place(aim: Aim, shifts: Sequence[float]) -> str:
    pairs = list(zip(aim.rails, shifts, strict=True))
    across, up = (_side(*pair, names) for pair, names in zip(pairs, _SIDES, strict=True))
    # A small move must not snap back to where it began.
    if across and up and max(map(abs, shifts)) > 2 * _SNAP:
        return repr("center" if across == up else f"{up} {across}")
    return _pair([_share(*pair) for pair in pairs])


def _side(rail: Rail, shift: float, names: Sequence[str]) -> str | None:
    room = rail.frame - rail.size
    places = zip(names, (_SNAP / 2, room / 2, room - _SNAP / 2), strict=True)
    return next((name for name, at in places if abs(rail.place + shift - at) < _SNAP), None)


def _text_place(call: Call, aim: Aim, shifts: Sequence[float]) -> Mapping[str, str]:
    """In the data's units if it is now, and they are plain numbers. Else in the panel's."""
    pairs = list(zip(aim.rails, shifts, strict=True))
    if not aim.on_figure and not call.argument("transform") and _are_plain(aim.rails):
        return dict(zip("xy", (_in_data(*pair) for pair in pairs), strict=True))
    place = dict(zip("xy", (_share(*pair) for pair in pairs), strict=True))
    transform = call.argument("transform")
    if aim.on_figure and transform:
        raise Unfit
    if aim.on_figure or (transform and transform.value.text.endswith(".transAxes")):
        return place
    owner = f"{call.receiver}.gca()".lstrip(".") if call.pyplot else call.receiver
    return place | {"transform": f"{owner}.transAxes"}


def _annotation_place(call: Call, aim: Aim, shifts: Sequence[float]) -> Mapping[str, str]:
    """In the units that it uses, where they are known. Else as an offset from its point."""
    given, units = call.argument("xytext"), call.argument("textcoords") or call.argument("xycoords")
    kind, old = units.value.literal if units else "data", given and _numbers(given.value)
    pairs = list(zip(aim.rails, shifts, strict=True))
    if old and kind == _OFFSET:
        return {"xytext": _pair([f"{a + b:.0f}" for a, b in zip(old, shifts, strict=True)])}
    if given and kind == "axes fraction":
        return {"xytext": _pair([_share(*pair) for pair in pairs])}
    if old and kind == "data" and _are_plain(aim.rails):
        return {"xytext": _pair([_in_data(*pair) for pair in pairs])}
    away = _pair([f"{rail.size + shift:.0f}" for rail, shift in pairs])
    return {"xytext": away, "textcoords": repr(_OFFSET)}


def _numbers(value: Value) -> Sequence[float] | None:
    pair = value.literal
    is_pair = isinstance(pair, tuple | list) and len(pair) == 2
    return pair if is_pair and all(isinstance(each, int | float) for each in pair) else None


def _are_plain(rails: Sequence[Rail]) -> bool:
    return all(rail.low != rail.high for rail in rails)


def _share(rail: Rail, shift: float) -> str:
    return _rounded((rail.place + shift) / rail.frame, 0.01)


def _in_data(rail: Rail, shift: float) -> str:
    share = (rail.place + shift) / rail.frame
    if rail.log:
        return f"{float(f'{rail.low * (rail.high / rail.low) ** share:.3g}'):g}"
    return _rounded(rail.low + (rail.high - rail.low) * share, abs(rail.high - rail.low) / 100)


def _rounded(number: float, step: float) -> str:
    digits = -math.floor(math.log10(step))
    near = round(number, digits) + 0.0  # which makes 0 of -0
    return repr(int(near) if near.is_integer() and abs(near) < 1e15 else near)


def _pair(numbers: Sequence[str]) -> str:
    return f"({', '.join(numbers)})"
