"""Tick labels: wrapped, turned, thinned or smaller. What fits is worked out before it is drawn."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from codemend_lsp.checks.seen.editing import Editor, spell
from codemend_lsp.checks.seen.geometry import centre, letter_width
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.facts.figures import Call
from codemend_lsp.preview.sight import Axis, Text

MOST_NAMES = 40  # more names than this cannot all be read at any size, and may be thinned
_FEW = 14  # so many bars should each keep their year
_LEADING = 1.2
_STEPS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 50, 100, 200)
_TURNS = {0: 0.0, 45: 2.0, 90: 3.5}  # how much each angle hinders reading


class Style(NamedTuple):
    """None leaves that as the script has it."""

    angle: int | None = None
    size: float | None = None
    wrap: int | None = None  # characters to a line
    step: int | None = None  # every so many of the ticks are kept
    bins: int | None = None  # for ticks that matplotlib places


class _Label(NamedTuple):
    text: str
    place: float  # along the axis
    letter: float  # the width of a letter at 1 point


def tick_remedies(case: Case, panel: int, name: str, depth: float = 0.34) -> Iterator[Remedy]:
    """`depth` is the share of the panel's cell that the labels may take."""
    drawn = case.now.panels[panel]
    axis: Axis = drawn.y if name == "y" else drawn.x
    yield from _minor_remedies(case, panel, name) if axis.scale == "log" else ()
    styles: Iterable[Style]
    if drawn.kind in ("3d", "polar") or name == "z":
        styles = _curved_styles(case, case.texts(f"{name}tick", panel), axis, drawn.kind)
    else:
        styles = _styles(case, panel, name, axis, depth)
    for style in styles:
        if style != Style():
            title = f"{_verb(style)} the {name} tick labels"
            needs_room = bool(style.angle or style.wrap or style.angle == 0)
            yield Remedy(
                (f"{name}tick", panel),
                title,
                _write,
                (panel, name, style),
                needs_room,
                bool(style.size),
            )


def _minor_remedies(case: Case, panel: int, name: str) -> Iterator[Remedy]:
    """A short logarithmic axis labels its minor ticks too, which no other remedy reaches."""
    labels = case.texts(f"{name}tick", panel, first=True)
    minor = [label for label in labels if r"\times" in label.text]
    codes = {}
    if minor and len(labels) - len(minor) > 1:
        codes["drop"] = f"{{ax}}.{name}axis.set_minor_formatter('')"
    if minor and name == "x":
        codes["turn"] = "{ax}.tick_params(axis='x', which='both', labelrotation=90)"
    for verb, code in codes.items():
        title = f"{verb} the minor {name} tick labels"
        yield Remedy((f"{name}tick", panel, "minor"), title, Editor.on_panel, (panel, code), True)


def _verb(style: Style) -> str:
    if style.step or style.bins:
        return "thin"
    return "turn" if style.angle else "wrap" if style.wrap else "shrink" if style.size else "level"


def _curved_styles(case: Case, labels: list[Text], axis: Axis, kind: str) -> Iterator[Style]:
    sizes = list(case.sizes(labels[0].size if labels else axis.size))[1:]
    bins = 3 if kind == "3d" or axis.ticks == "numbers" else None
    yield Style(bins=bins and 4)
    yield from (Style(size=size, bins=bins) for size in sizes if size in (8, 7, 6))


def _styles(case: Case, panel: int, name: str, axis: Axis, depth: float) -> list[Style]:
    before, drawn = case.first.panels[panel], case.now.panels[panel]
    first = case.texts(f"{name}tick", panel, first=True)
    if not first:
        return []
    is_x = name == "x"
    stretch = drawn.box.width / before.box.width if is_x else drawn.box.height / before.box.height
    if case.now is case.first and not case.now.layout:
        stretch *= 0.95  # the layout that follows may take a little
    taken = case.taken.get((f"{name}tick", panel))
    now = case.texts(f"{name}tick", panel)
    is_resized = taken and taken.settings[2].size
    size = first[0].size if is_resized or not now else now[0].size
    labels = sorted(
        {
            _Label(
                text.text,
                round((text.at[0] if is_x else centre(text.box)[1]) * stretch, 1),
                letter_width(text),
            )
            for text in first
            if abs(text.at[is_x] - first[0].at[is_x]) < 2 * size  # of one side only
        },
        key=lambda label: label.place,
    )
    rows, columns = case.cells(drawn)
    room = depth * (case.now.box.height / rows if is_x else case.now.box.width / columns)
    angle = round(first[0].angle) % 180
    has_names = sum(not any(map(str.isdigit, label.text)) for label in labels)
    may_thin = not 0 < has_names <= MOST_NAMES
    is_scale = axis.ticks != "names"
    # Dates and numbers can be read between the ticks that are left; "Site 12" cannot.
    thinning = 0.8 if is_scale else 1.6 if _count_up(labels) and len(labels) > _FEW else 9
    angles = {angle, *_TURNS} if is_x else {angle, 0}
    options = []
    for turn, type_size, wrap in product(angles, case.sizes(size), _wraps(labels, is_scale)):
        shapes = [_shape(label, type_size, wrap) for label in labels]
        for step in _STEPS if may_thin else (1,):
            if step > 1 and len(labels[::step]) < (2 if is_scale else 3):
                break
            if not _fit(labels[::step], shapes[::step], turn if is_x else 90 - turn, type_size):
                continue
            lean = math.radians(turn if is_x else 90 - turn)
            deep = max(w * abs(math.sin(lean)) + h * abs(math.cos(lean)) for w, h in shapes[::step])
            cost = (
                _TURNS.get(turn, 2.0) * (1.6 if is_scale and axis.ticks == "numbers" else 1)
                + 0.7 * (turn != angle)
                + (min(size, 11) - min(type_size, 11)) * 0.8
                + (size - type_size) * 0.1
                + max(0, 8 - type_size) * (type_size < size)
                + (0.8 + 0.6 * max(h for _, h in shapes) / type_size / _LEADING)
                * bool(wrap)
                * (1 + 0.3 * bool(turn and is_x))
                + thinning * math.log2(step) ** 0.7
                + 2.5 * (len(labels[::step]) < 3 < len(labels))
                + 25 * max(0, deep / room - 1)
                + 4 * max(0, deep / room - 0.6)
            )
            is_placed = not axis.listed and axis.ticks == "numbers" and axis.scale == "linear"
            style = Style(
                None if turn == angle else turn,
                None if type_size == size else type_size,
                wrap,
                step if step > 1 and not is_placed else None,
                max(2, math.ceil(len(labels) / step)) if step > 1 and is_placed else None,
            )
            options.append((cost, style))
            break
    return [style for _, style in sorted(options, key=lambda option: option[0])]


def _count_up(labels: Sequence[_Label]) -> bool:
    """Whether they are years, dates or numbers that were plotted as names."""
    digits = sum(sum(map(str.isdigit, label.text)) for label in labels)
    return digits >= 0.5 * sum(len(label.text) for label in labels) or len(labels) > MOST_NAMES


def _wraps(labels: Sequence[_Label], is_scale: bool) -> list[int | None]:
    """Widths that break no word."""
    texts = [label.text for label in labels]
    if is_scale or any("$" in text or "\n" in text for text in texts):
        return [None]
    word, whole = max(len(w) for text in texts for w in text.split()), max(map(len, texts))
    widths = {max(word, width) for width in (word, whole // 3 + 2, whole // 2 + 2, whole * 2 // 3)}
    return [None, *sorted((width for width in widths if width < whole), reverse=True)]


def _shape(label: _Label, size: float, wrap: int | None) -> tuple[float, float]:
    lines = textwrap.wrap(label.text, wrap) if wrap else label.text.split("\n")
    width = max(map(len, lines)) * label.letter * size * (1.05 if len(lines) > 1 else 1)
    return width, size * (1 + _LEADING * (len(lines) - 1))


def _fit(
    labels: Sequence[_Label], shapes: Sequence[tuple[float, float]], angle: int, size: float
) -> bool:
    """`angle` is between the text and its axis."""
    sin, cos = abs(math.sin(math.radians(angle))), abs(math.cos(math.radians(angle)))
    for (one, (w1, h1)), (other, (w2, h2)) in pairwise(zip(labels, shapes, strict=True)):
        gap = other.place - one.place
        # At the smallest size anything that can be read will do.
        leading = (h1 + h2) / 2 * (1.0 if size > 6 else 0.7)
        if gap * cos < (w1 + w2) / 2 + 0.35 * size and gap * sin < leading:
            return False
    return True


def _write(editor: Editor, panel: int, name: str, style: Style) -> None:
    source = editor.source
    setters = [
        call
        for call in source.calls_on(panel, f"plt.{name}ticks", f"plt.gca.set_{name}ticklabels")
        if (call.pyplot or call.argument("labels")) and not call.argument("minor")
    ]
    setter = setters[-1] if setters else None
    if style.wrap:
        _wrap(editor, panel, name, style.wrap, setter)
    assert source.sight
    axis = getattr(source.sight.panels[panel], name, None)
    if style.step and axis and axis.scale == "log" and not axis.listed:
        count = len([t for t in source.sight.texts if (t.panel, t.role) == (panel, f"{name}tick")])
        _call(editor, panel, "locator_params", axis=name, numticks=count // style.step + 1)
    elif style.step:
        editor.on_panel(panel, f"{{ax}}.set_{name}ticks({{ax}}.get_{name}ticks()[::{style.step}])")
    elif style.bins and axis and axis.fixed:
        locator = f"mticker.MaxNLocator({style.bins})"
        editor.on_panel(panel, f"{{ax}}.{name}axis.set_major_locator({locator})")
    elif style.bins:
        _call(editor, panel, "locator_params", axis=name, nbins=style.bins)
    if style.angle is not None or style.size:
        _restyle(editor, panel, name, style, setter)


def _call(editor: Editor, panel: int, method: str, **keywords: object) -> None:
    call = f"{method}({spell(**keywords)})"
    editor.on_panel(panel, f"{{ax}}.{call}", f"plt.{call}")


def _wrap(editor: Editor, panel: int, name: str, width: int, setter: Call | None) -> None:
    labels = setter and setter.argument("labels")
    each = editor.name("label")
    if setter and labels and "ticklabels" not in labels.value.text:
        wrapped = f"[textwrap.fill({each}, {width}) for {each} in {labels.value.text}]"
        editor.write(setter, {"labels": wrapped})
        return
    names = editor.name("names")
    editor.on_panel(
        panel,
        f"{names} = [textwrap.fill({each}.get_text(), {width})"
        f" for {each} in {{ax}}.get_{name}ticklabels()]\n"
        f"{{ax}}.set_{name}ticks({{ax}}.get_{name}ticks(), {names})",
    )


def _restyle(editor: Editor, panel: int, name: str, style: Style, setter: Call | None) -> None:
    source = editor.source
    assert source.sight
    label = next(t for t in source.sight.texts if (t.panel, t.role) == (panel, f"{name}tick"))
    is_top = label.box.bottom > source.sight.panels[panel].box.top - 1
    align = None
    if name == "x" and style.angle is not None:
        align = "center" if style.angle % 90 == 0 else "left" if is_top else "right"
        align = None if align == label.align[0] else align
    settings = {"rotation": style.angle, "horizontalalignment": align, "fontsize": style.size}
    for call in source.calls_on(panel, "plt.tick_params"):
        axis = call.argument("axis")
        if axis and axis.value.literal == name and (not setter or call.span > setter.span):
            settings = _moved(
                editor, call, settings, rotation="labelrotation", fontsize="labelsize"
            )
    if style.angle is not None:
        for call in source.named("plt.gcf.autofmt_xdate")[:1] if name == "x" else ():
            editor.set(call, rotation=settings.pop("rotation"), **{"ha": align} if align else {})
            settings.pop("horizontalalignment")
    plots = source.calls_on(panel, "df.plot", "df.boxplot")
    is_index = plots and (plots[-1].kind == "barh") == (name == "y")
    is_turned = is_index and not setter and settings.get("rotation") is not None
    if is_turned and (not align or plots[-1].argument("rot")):
        editor.set(plots[-1], rot=settings.pop("rotation"))
    given = {key: value for key, value in settings.items() if value is not None}
    if setter and given and not setter.argument("fontdict"):
        has_long = setter.argument("horizontalalignment")
        editor.set(setter, **{_short(k) if not has_long else k: v for k, v in given.items()})
    elif given:
        arguments = spell(**{_short(key): value for key, value in given.items()})
        ticks = spell(axis=name, labelrotation=given.get("rotation"), labelsize=style.size)
        code = f"plt.setp({{ax}}.get_{name}ticklabels(), {arguments})"
        pyplot = (
            f"plt.{name}ticks({arguments})" if source.sight.panels[panel].kind == "plain" else ""
        )
        editor.on_panel(panel, code if align else f"{{ax}}.tick_params({ticks})", pyplot)


def _moved(editor: Editor, call: Call, settings: dict, **names: str) -> dict:
    """Writes those settings in the call that it has a name for. The others are left."""
    own = {new: settings[old] for old, new in names.items() if settings.get(old) is not None}
    editor.set(call, **own)
    return {key: None if names.get(key) in own else value for key, value in settings.items()}


def _short(keyword: str) -> str:
    return "ha" if keyword == "horizontalalignment" else keyword
