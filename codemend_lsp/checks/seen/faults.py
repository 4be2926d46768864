"""Finds the faults in a sight."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from codemend_lsp.checks.seen import vision
from codemend_lsp.checks.seen.geometry import as_text, collide, collisions, graze
from codemend_lsp.preview.sight import Axis, Legend, Look, Mark, Panel, Sight, Text

Thing = Text | Legend | Mark | Panel

NAMES = {
    "text-overlaps": "Texts are printed over each other, or over another panel.",
    "text-cut-off": "A text or a legend reaches beyond the edge of the picture.",
    "legend-on-data": "A legend lies over the data.",
    "type-too-small": "Text is smaller than 6 points.",
    "data-squashed": "The data takes up a sliver of its axis.",
    "data-outside-limits": "Data lies beyond the limits of its axes.",
    "series-hidden": "One series is painted over another.",
    "empty-figure": "A figure shows no data.",
    "colours-alike": "Two series in a legend look the same.",
    "colour-blind-unsafe": "Colour-blind readers cannot tell two series apart.",
    "too-faint": "A series or a text can hardly be told from its background.",
}
# Their repair keeps the data, the words, the colours and the size.
LEGIBILITY = frozenset(["text-overlaps", "text-cut-off", "legend-on-data", "type-too-small"])
SQUEEZED, OVERFLOWING = "squeezed", "overflowing"  # blemishes
SMALLEST_TYPE = 6.0
DATA_KINDS = ("line", "points", "bars", "area")

_MOST_COLLISIONS = 2000
_TOUCHING = 0.0
_LEAST_AREA = 0.25  # of the picture, for all its panels


class Fault(NamedTuple):
    name: str
    why: str
    things: tuple[Thing, ...]
    axis: str = ""
    certain: bool = True  # else it may be meant, and counts only once somebody complains


def faults_in(sight: Sight, smallest: float = SMALLEST_TYPE) -> list[Fault]:
    finders = (_covered, _empty, _scales, _hidden, _colours, _faint)
    tiny = tuple(text for text in sight.texts if text.size < smallest - 0.01)
    found = [*_overlaps(sight, graze(sight)), *_cut_off(sight, graze(sight))]
    found += [fault for finder in finders for fault in finder(sight)]
    if tiny:
        why = f"{named(tiny[0])} is set in {tiny[0].size:g} points, which is too small to read."
        found.append(Fault("type-too-small", _sentence(why), tiny))
    return found


def blemishes_in(sight: Sight) -> list[Fault]:
    """Nothing to report, but what a repair should not leave: texts that touch, and no room."""
    near = [*_overlaps(sight, _TOUCHING), *_cut_off(sight, -1.5)]
    return [*near, *_overflows(sight), *_squeezed(sight)]


def free_texts(sight: Sight) -> list[Text]:
    """Those outside legends."""
    return [text for text in sight.texts if not text.role.startswith("legend")]


def named(thing: Thing) -> str:
    if isinstance(thing, Legend):
        return "the legend"
    if isinstance(thing, Panel):
        return "another panel"
    if isinstance(thing, Mark):
        return f"“{thing.label}”" if thing.label else f"the {thing.kind}"
    words = " ".join(thing.text.split())
    return f"“{words[:29]}…”" if len(words) > 30 else f"“{words}”"


def _sentence(words: str) -> str:
    return words[0].upper() + words[1:]


def _family(thing: Thing) -> tuple[object, ...]:
    """Things of one family are at fault together: an axis's labels, or the notes of one call."""
    if isinstance(thing, Text):
        return thing.role, thing.panel, *thing.lines[:1]
    return (type(thing).__name__, thing.box)


def _overlaps(sight: Sight, slack: float) -> Iterator[Fault]:
    texts = free_texts(sight)
    pairs: list[tuple[Thing, Thing]] = [
        (one, other)
        for one, other in islice(collisions(texts, slack), _MOST_COLLISIONS)
        if (one.text, one.box) != (other.text, other.box)  # printed twice, it only looks bolder
    ]
    for text in texts:
        others: list[Legend | Panel] = [*sight.legends, *_neighbours(text, sight)]
        pairs += [
            (text, other)
            for other in others
            if text.box.meets(other.box) and collide(text, as_text(other.box, text), slack)
        ]
    pairs += [
        (one, other)
        for one, other in combinations(sight.legends, 2)
        if one.box.padded(-slack).meets(other.box.padded(-slack))
    ]
    groups: dict[frozenset[object], list[Thing]] = {}
    for pair in pairs:
        groups.setdefault(frozenset(map(_family, pair)), []).extend(pair)
    for things in groups.values():
        more = f", as do {len(things) // 2 - 1} more pairs" if len(things) > 4 else ""
        why = f"{named(things[0])} and {named(things[1])} overlap{more}."
        distinct = tuple({id(thing): thing for thing in things}.values())
        yield Fault("text-overlaps", _sentence(why), distinct)


def _neighbours(text: Text, sight: Sight) -> list[Panel]:
    """The other panels of its grid, which a panel's labels should stay out of."""
    own = None if text.panel is None else sight.panels[text.panel]
    if own is None or own.cell is None or text.role == "note" or own.kind in ("3d", "polar"):
        return []
    return [
        panel
        for panel in sight.panels
        if panel.kind == "plain" and panel.framed and panel.cell and not panel.box.meets(own.box)
    ]


def _cut_off(sight: Sight, slack: float) -> Iterator[Fault]:
    page = sight.box.padded(slack)
    things: list[Text | Legend] = [*free_texts(sight), *sight.legends]
    groups: dict[object, list[Thing]] = {}
    for thing in () if sight.cropped else things:
        if not page.holds(thing.box):
            groups.setdefault(_family(thing), []).append(thing)
    for cut in groups.values():
        why = f"{named(cut[0])} reaches beyond the edge of the picture."
        yield Fault("text-cut-off", _sentence(why), tuple(cut))


def _covered(sight: Sight) -> Iterator[Fault]:
    for legend in sight.legends:
        marks = sorted((sight.marks[n] for n in legend.covers), key=lambda m: m.kind == "span")
        if marks:
            why = f"The legend lies over {named(marks[0])}."
            yield Fault("legend-on-data", why, (legend,), certain=marks[0].kind != "span")


def _panel_share(sight: Sight) -> float:
    """How much of the picture the panels take."""
    boxes = {panel.box for panel in sight.panels if panel.kind in ("plain", "polar", "3d")}
    return sum(box.width * box.height for box in boxes) / (sight.box.width * sight.box.height)


def _squeezed(sight: Sight) -> Iterator[Fault]:
    shortfall = _LEAST_AREA - _panel_share(sight) if sight.panels else 0
    for _ in range(math.ceil(shortfall / 0.04)):  # so that a little more room counts as progress
        yield Fault(SQUEEZED, "The labels leave little room for the data.", ())


def _overflows(sight: Sight) -> Iterator[Fault]:
    for number in {mark.panel for mark in sight.marks if mark.kind in ("bars", "points")}:
        box = sight.panels[number].box
        notes = (text for text in sight.texts if (text.role, text.panel) == ("note", number))
        if across := tuple(t for t in notes if t.box.meets(box) and not box.holds(t.box)):
            yield Fault(OVERFLOWING, "The labels cross the frame.", across)


def _empty(sight: Sight) -> Iterator[Fault]:
    drawn = any(mark.parts or mark.box.width or mark.box.height for mark in sight.marks)
    has_words = any(text.role.endswith("note") for text in sight.texts)
    if not drawn and not has_words and any(panel.framed for panel in sight.panels):
        first: Thing = sight.marks[0] if sight.marks else sight.panels[0]
        why = "The data that is plotted is empty." if sight.marks else "The figure has no data."
        yield Fault("empty-figure", why, (first,), certain=bool(sight.marks))


def _scales(sight: Sight) -> Iterator[Fault]:
    for number, panel in enumerate(sight.panels):
        marks = [m for m in sight.marks if m.panel == number and m.parts and m.kind in DATA_KINDS]
        if marks and panel.kind in ("plain", "twin"):
            for name, axis in (("x", panel.x), ("y", panel.y)):
                yield from _outside(marks, name, is_alone=len(sight.panels) == 1)
                yield from _squashed(marks, name, axis)


def _outside(marks: list[Mark], name: str, is_alone: bool) -> Iterator[Fault]:
    """Limits that cut into a series are as often a close-up as a mistake."""
    cut = [mark for mark in marks if mark.outside[name == "y"]]
    if cut:
        lost = [mark for mark in cut if mark.outside[name == "y"] == mark.parts]
        mark = (lost or cut)[0]
        why = f"{'All' if lost else 'Part'} of {named(mark)} lies beyond the {name} limits."
        certain = len(lost) == len(marks) or (is_alone and any(mark.label for mark in lost))
        yield Fault("data-outside-limits", why, tuple(cut), name, certain)


def spreads(marks: list[Mark], name: str) -> list[list[float]]:
    return [mark.xs if name == "x" else mark.ys for mark in marks]


def _squashed(marks: list[Mark], name: str, axis: Axis) -> Iterator[Fault]:
    length, values = abs(axis.high - axis.low), spreads(marks, name)
    if axis.scale != "linear" or axis.ticks == "names" or not length:
        return
    used = (max(spread[-1] for spread in values) - min(spread[0] for spread in values)) / length
    if axis.limited and 0 < used < 0.25:
        why = f"The data takes up {max(used, 0.01):.0%} of the {name} axis."
        is_level = any(mark.kind == "bars" for mark in marks)  # bars rise from zero
        yield Fault("data-squashed", why, tuple(marks), name, used < 0.02 and not is_level)
        return
    for mark, (least, _, median, most, _) in zip(marks, values, strict=True):
        if (
            mark.parts > 2
            and least < most
            and max(median - least, (most - least) / 3) < length / 20
        ):
            why = f"Most of {named(mark)} is squashed into a sliver of the {name} axis."
            certain = mark.kind == "bars" and 0 < least < median < length / 200
            yield Fault("data-squashed", why, (mark,), name, certain)
            return


def _hidden(sight: Sight) -> Iterator[Fault]:
    for mark in sight.marks:
        if mark.hidden_by is not None:
            front = sight.marks[mark.hidden_by]
            if (mark.look.colour, mark.label) != (front.look.colour, front.label):
                why = f"{named(mark)} is hidden behind {named(front)}."
                certain = bool(mark.label and front.label)
                yield Fault("series-hidden", _sentence(why), (mark, front), certain=certain)


def form(look: Look) -> tuple[str, str, str]:
    """What tells a series from others apart from its colour."""
    return look.dashes, look.marker, look.hatch


def rivals(legend: Legend) -> Iterator[tuple[tuple[str, Look], tuple[str, Look]]]:
    """Pairs of entries that only their colours tell apart."""
    for one, other in combinations(legend.entries, 2):
        coloured = one[1].colour and other[1].colour
        if coloured and one[0] != other[0] and form(one[1]) == form(other[1]):
            yield one, other


def _colours(sight: Sight) -> Iterator[Fault]:
    for legend in sight.legends:
        alike, unsafe = [], []
        for (label, look), (other_label, other) in rivals(legend):
            names = f"“{label}” and “{other_label}”"
            pair = [vision.blended(each.colour, "#ffffff", each.alpha) for each in (look, other)]
            apart = vision.difference(*pair)
            if apart < 15:
                is_series = {label, other_label} <= {mark.label for mark in sight.marks}
                alike.append((not (apart < 3 and is_series and look.edge == other.edge), names))
            elif vision.colourblind_difference(*pair) < min(apart / 4, 25):
                is_default = {look.colour, other.colour} <= set(vision.DEFAULT_CYCLE)
                unsafe.append((is_default or len(legend.entries) > 4, names))
        if alike:
            unsure, names = min(alike)
            yield Fault("colours-alike", f"{names} look the same.", (legend,), certain=not unsure)
        if unsafe:
            unsure, names = min(unsafe)
            why = f"Colour-blind readers cannot tell {names} apart."
            yield Fault("colour-blind-unsafe", why, (legend,), certain=not unsure)


def ground_of(thing: Text | Mark, sight: Sight) -> str:
    is_inside = isinstance(thing, Mark) or thing.role == "note"
    inside = is_inside and thing.panel is not None
    return sight.panels[thing.panel or 0].background if inside else sight.background


def _faint(sight: Sight) -> Iterator[Fault]:
    """Only what lies on the bare background: white on a dark cell is as it should be."""
    fills = [mark for mark in sight.marks if mark.kind not in ("line", "points", "rule")]
    things: list[Mark | Text] = [m for m in sight.marks if m.parts and m.kind in DATA_KINDS]
    things += [text for text in free_texts(sight) if not text.backed]
    faint: dict[object, tuple[float, Mark | Text]] = {}
    for thing in things:
        is_bars = isinstance(thing, Mark) and thing.kind == "bars"
        if not is_bars and any(fill is not thing and fill.box.meets(thing.box) for fill in fills):
            continue
        if isinstance(thing, Mark) and (thing.colormap or len(thing.colours) > 1):
            continue
        paints = [thing.colour] if isinstance(thing, Text) else [thing.look.colour, thing.look.edge]
        ground = ground_of(thing, sight)
        ratio = max((vision.contrast(paint, ground) for paint in paints if paint), default=21)
        if ratio < 1.6:
            faint.setdefault((paints[0], isinstance(thing, Text)), (ratio, thing))
    for ratio, thing in faint.values():
        why = f"{named(thing)} can hardly be told from the background."
        certain = ratio < 1.1 and isinstance(thing, Mark) and bool(thing.label)
        yield Fault("too-faint", _sentence(why), (thing,), certain=certain)
