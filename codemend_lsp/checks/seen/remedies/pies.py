"""A pie is turned until its thin slices lie at the side, or its names go to a legend."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from codemend_lsp.checks.seen.editing import Editor, spell
from codemend_lsp.checks.seen.geometry import around, centre, collide, collisions, redrawn
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.facts.figures import Call
from codemend_lsp.preview.sight import Text

_REACHES = (0.6, 0.85, 1.2, 0.38, 1.55)  # of the radius, for a number on its slice or beside it


class Style(NamedTuple):
    start: int | None
    size: float | None
    reach: float | None  # of the numbers
    legend: bool = False
    staggered: tuple[tuple[int, float], ...] = ()  # which numbers lie how many times further out


class _Pie(NamedTuple):
    middle: tuple[float, float]
    radius: float
    names: list[Text]
    numbers: list[Text]

    def placed(self, text: Text, turn: float, size: float, reach: float, radius: float) -> Text:
        x, y = self.middle
        angle = math.atan2(text.at[1] - y, text.at[0] - x) + math.radians(turn)
        at = (x + reach * radius * math.cos(angle), y + reach * radius * math.sin(angle))
        side = text.align[0] if text.align[0] == "center" else "left" if at[0] > x else "right"
        return redrawn(text, size, at=at, align=(side, "center"))

    def reach(self, text: Text) -> float:
        return math.dist(text.at, self.middle) / self.radius


def is_pie(call: Call | None) -> bool:
    return call is not None and (call.function == "plt.pie" or call.kind == "pie")


def pie_remedies(case: Case, panel: int, call: Call) -> Iterator[Remedy]:
    wedges = [m.box for m in case.first.marks if m.panel == panel and m.kind == "wedge"]
    texts = [t for t in case.texts("note", panel, first=True) if case.source.maker(t) is call]
    start = call.argument("startangle")
    old_start = start.value.literal if start else 0
    if not (wedges and texts):
        return
    box = case.first.panels[panel].box
    pie = _Pie(
        centre(box),
        min(around(wedges).height, box.height / 1.25) / 2,
        [text for text in texts if text.align[0] != "center"],
        [text for text in texts if text.align[0] == "center"],
    )
    turns = range(0, 360, 15) if isinstance(old_start, int | float) else [0]
    cell = case.first.panels[panel].cell or [0, 0, 1, 1]
    width = case.first.box.width / cell[3] - 12
    size, options = texts[0].size, []
    reach = pie.reach(pie.numbers[0]) if pie.numbers else 0.6
    for smaller in case.sizes(size):
        cost = 7 * (1 - smaller / size) + 0.8 * max(0, min(size, 8) - smaller)
        new_size = None if smaller == size else smaller
        found = []
        for further, turn in product(dict.fromkeys([reach, max(reach, 0.8)]), turns):
            if (radius := _fitting(pie, turn, smaller, further, width)) is not None:
                dearer = 0.7 * bool(turn) + 0.5 * (further != reach) + 6 * (1 - radius / pie.radius)
                new_start = round(old_start + turn) % 360 if turn else None
                style = Style(new_start, new_size, None if further == reach else further)
                found.append((cost + dearer, style))
        options += sorted(found, key=lambda option: option[0])[:2]
        if keyed := _keyed(pie, turns, smaller, width, reach):
            turn, staggered = keyed
            new_start = round(old_start + turn) % 360 if turn else None
            style = Style(new_start, new_size, None, bool(pie.names), staggered)
            options.append((cost + 2.6 + 0.3 * len(staggered), style))
    for _, style in sorted(options, key=lambda option: option[0]):
        if any(style) or style.start is not None:
            title = "name the slices in a legend" if style.legend else "spread the pie's labels"
            has_key = any(key.panel == panel for key in case.first.legends)
            settings = (panel, call, style, has_key)
            yield Remedy(("pie", panel), title, _write, settings, True, bool(style.size))


def _fitting(pie: _Pie, turn: int, size: float, reach: float, width: float) -> float | None:
    """The radius at which the names fit the width, if no texts collide then."""
    for radius in (pie.radius, pie.radius * 0.85, pie.radius * 0.7):
        names = [pie.placed(text, turn, size, pie.reach(text), radius) for text in pie.names]
        xs = [side for text in names for side in (text.box.left, text.box.right)]
        xs += [pie.middle[0] - radius, pie.middle[0] + radius]
        if max(xs) - min(xs) <= width:
            numbers = [pie.placed(text, turn, size, reach, radius) for text in pie.numbers]
            return None if any(collisions([*names, *numbers], 0.3)) else radius
    return None


def _keyed(
    pie: _Pie, turns: Sequence[int], size: float, width: float, reach: float
) -> tuple[int, tuple[tuple[int, float], ...]] | None:
    """With the names gone, the turn at which the fewest numbers must step in or out."""
    key = max((text.width / text.size + 4.5 for text in pie.names), default=0) * size
    radius, found = min(pie.radius, (width - key) / 2.5), []
    for turn in turns if radius > 25 else ():
        placed: list[Text] = []
        staggered = []
        for index, text in enumerate(pie.numbers):
            spots = ((r, pie.placed(text, turn, size, r, radius)) for r in (reach, *_REACHES[1:]))
            free = ((r, s) for r, s in spots if not any(collide(s, o, 0.3) for o in placed))
            further, spot = next(free, (0, None))
            if spot is None or spot.box.right > pie.middle[0] + 1.3 * radius:
                break
            placed.append(spot)
            staggered += [(index, round(further / reach, 1))] * (further != reach)
        else:
            found.append(
                (
                    sum(abs(math.log(f)) for _, f in staggered) + 0.2 * bool(turn),
                    turn,
                    tuple(staggered),
                )
            )
    return min(found)[1:] if found else None


def _write(editor: Editor, panel: int, call: Call, style: Style, has_legend: bool) -> None:
    settings = {"startangle": style.start, "pctdistance": style.reach}
    editor.set(call, **{key: value for key, value in settings.items() if value is not None})
    if style.size and call.function == "plt.pie":
        editor.write(call, {"textprops": {"fontsize": f"{style.size:g}"}})
    elif style.size:
        editor.set(call, fontsize=style.size)
    if style.legend:
        editor.write(call, {"labeldistance": "None"})
    if style.legend and not has_legend:
        key = spell(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=style.size)
        editor.on_panel(panel, f"{{ax}}.legend({key})", f"plt.legend({key})")
    if style.staggered:
        index, factor, text = map(editor.name, ("index", "further", "number"))
        editor.on_panel(
            panel,
            f"for {index}, {factor} in {dict(style.staggered)}.items():  # thin slices\n"
            f"    {text} = [t for t in {{ax}}.texts if t.get_text()][{index}]\n"
            f"    {text}.set_position([{factor} * xy for xy in {text}.get_position()])",
        )
