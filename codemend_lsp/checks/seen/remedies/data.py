"""Data that is squashed, outside its limits or hidden. These remedies change how it is shown."""

from __future__ import annotations

from collections.abc import Iterator

from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.faults import DATA_KINDS, Fault, named, spreads
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.facts.figures import Call
from codemend_lsp.preview.sight import Mark
from codemend_lsp.rewriting.unfit import Unfit

_ENDS = {"x": ("left", "right"), "y": ("bottom", "top")}


def scale_remedies(case: Case, fault: Fault) -> Iterator[Remedy]:
    number, name = fault.things[0].panel or 0, fault.axis  # type: ignore[union-attr]
    axis = getattr(case.now.panels[number], name)
    marks = [m for m in case.now.marks if m.panel == number and m.parts and m.kind in DATA_KINDS]
    values = spreads(marks, name)
    least, most = min(spread[0] for spread in values), max(spread[-1] for spread in values)
    low, high = sorted((axis.low, axis.high))
    is_idle = (most - least) < 0.25 * (high - low)
    if axis.limited and (fault.name == "data-outside-limits" or is_idle):
        is_bars = any(mark.kind == "bars" for mark in marks)
        ends = (least < low or (is_idle and not is_bars), most > high or is_idle)
        yield Remedy(
            (name, number), f"fit the {name} axis to the data", _free, (number, name, ends)
        )
        yield Remedy((name, number), f"fit the {name} axis to the data", _autoscale, (number, name))
    if fault.name == "data-squashed" and axis.ticks == "numbers":
        scale = "log" if least > 0 else "symlog"
        title = f"use a logarithmic {name} axis"
        yield Remedy((name, number), title, _rescale, (number, name, scale, axis.limited))


def _free(editor: Editor, panel: int, name: str, ends: tuple[bool, bool]) -> None:
    """Drops the limits that hide data, and keeps the other."""
    source = editor.source
    setters = source.calls_on(panel, f"plt.{name}lim")
    packed = [
        c for c in source.calls_on(panel, "plt.gca.set", "df.plot") if c.argument(f"{name}lim")
    ]
    if not setters and not packed:
        raise Unfit
    for call in setters:
        kept = [end for end, is_free in zip(_ENDS[name], ends, strict=True) if not is_free]
        if kept and call.argument(kept[0]) and call.span.start > _last_drawn(editor, panel):
            editor.write(call, {end: "None" for end in _ENDS[name] if end not in kept})
        else:
            editor.remove(call)
    for call in packed:
        if call.function == "plt.gca.set" and len(call.arguments) == 1:
            editor.remove(call)
        else:
            editor.set(call, **{f"{name}lim": None})


def _last_drawn(editor: Editor, panel: int) -> int:
    source = editor.source
    marks = [mark for mark in (source.sight.marks if source.sight else ()) if mark.panel == panel]
    return max(
        (call.span.start for mark in marks for call in source.calls_at(mark.lines)), default=0
    )


def _autoscale(editor: Editor, panel: int, name: str) -> None:
    editor.on_panel(panel, f"{{ax}}.autoscale(axis={name!r})", f"plt.autoscale(axis={name!r})")


def _rescale(editor: Editor, panel: int, name: str, scale: str, is_limited: bool) -> None:
    editor.on_panel(panel, f"{{ax}}.set_{name}scale({scale!r})", f"plt.{name}scale({scale!r})")
    for call in editor.source.calls_on(panel, f"plt.{name}lim") if is_limited else ():
        editor.remove(call)


def uncovering_remedies(case: Case, fault: Fault) -> Iterator[Remedy]:
    back, front = (thing for thing in fault.things if isinstance(thing, Mark))
    behind, before = case.source.maker(back), case.source.maker(front)
    if not (behind and before):
        return
    subject = ("hidden", behind, before)
    if back.kind == front.kind == "line":
        yield Remedy(subject, f"dash {named(front)}", _set, ((before,), "linestyle", "--"))
    elif back.kind != front.kind and behind is not before:
        yield Remedy(subject, f"bring {named(back)} to the front", _set, ((behind,), "zorder", 10))
    calls = tuple(dict.fromkeys([behind, before] if back.kind == front.kind else [before]))
    yield Remedy(subject, "make the series see-through", _set, (calls, "alpha", 0.5))


def _set(editor: Editor, calls: tuple[Call, ...], keyword: str, value: object) -> None:
    for call in calls:
        editor.set(call, **{keyword: value})
