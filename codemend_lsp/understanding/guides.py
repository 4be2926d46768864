"""Where a reference line or a band goes. The model sees neither the axes nor what a name holds."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from codemend_lsp.facts.figures import Figure
from codemend_lsp.facts.series import panels_of
from codemend_lsp.ranking.labels import Stance, Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.axes import AXES, Axis
from codemend_lsp.understanding.axis_signs import NAMED, chance_of_x, is_far, named_weight
from codemend_lsp.understanding.beliefs import believing, moved
from codemend_lsp.understanding.dates import read_dates
from codemend_lsp.understanding.intent import Intent, Pick, Target
from codemend_lsp.understanding.lexicon import find, name_parts, spellings
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.places import (
    Place,
    categories_as_places,
    numbers_as_places,
    offset_from,
    on_axis,
    spread,
    unknown_place,
    with_variables,
)
from codemend_lsp.understanding.quantities import Quantity
from codemend_lsp.understanding.references import points_back
from codemend_lsp.understanding.setting import Setting
from codemend_lsp.understanding.values import Guide, Values
from codemend_lsp.understanding.wish import Stated, Wish, overlaps

# Each label for a place on the y axis, with that for one on the x axis.
_TWINS = {
    "plt.axhline": "plt.axvline",
    "horizontal-lines": "vertical-lines",
    "plt.axhspan": "plt.axvspan",
    "shade-above": "shade-after",
    "shade-below": "shade-before",
}
_GUIDES = frozenset([*_TWINS, *_TWINS.values()])
_ONE_WAY = {
    "x": {"fill-above": "shade-after", "fill-below": "shade-before"},
    "y": {"fill-section": "plt.axhspan"},
}
_PLACED = frozenset([*_GUIDES, *_ONE_WAY["x"], *_ONE_WAY["y"]])
_PEAKS = {"max-line": "line-at-maximum", "min-line": "line-at-minimum"}
_STATISTICS = frozenset([*_PEAKS, "mean-line", "median-line", "mean-value", "median-value"])
_RESTYLES = ("plt.plot@linestyle", "plt.axhline@color", "plt.axvline@color")
# What the model makes of a name that it takes for a series, or for a description of the data.
_FOR_A_NUMBER = {
    **dict.fromkeys(_PEAKS.values(), "plt.axvline"),
    **dict.fromkeys([*_STATISTICS, "add-series", *_RESTYLES], "plt.axhline"),
    "fill-between-data": "plt.axvspan",
    "horizontal-zero-line": "plt.axhline",
    "vertical-zero-line": "plt.axvline",
}
_FOR_TWO = {
    "plt.axhline": "horizontal-lines",
    "plt.axvline": "vertical-lines",
    "shade-after": "plt.axvspan",
    "shade-before": "plt.axvspan",
}
_CONCERNED = _PLACED | _FOR_A_NUMBER.keys() - {*_RESTYLES}
_PERCENTILE = re.compile(r"\b(\d\d?(?:\.\d+)?)(?:st|nd|rd|th)\b|\bp(\d\d(?:\.\d+)?)\b")
_EQUALS = re.compile(r"\b(?:at ([xy]) (?=[-\d])|([xy]) ?=)")
_OF_STATISTIC = re.compile(r"(?: values?)?(?: of)?(?: the| both)?((?: (?!in |on |of )[\w/]+){1,4})")
_ASIDE = re.compile(r" (?:over|across|per|by|for|at|with|as|along|against|during|so|to)\b.*")
_EXTREME = re.compile(
    r"est\b|\b(?:peak|top|bottom|m[ai][xn]|optim|trough|dip|spike|high|low|crest|ape)"
)
_LIKELY, _DOUBTED, _MOST_PANELS = 0.15, 0.45, 16


def placed(intents: Iterable[Intent], setting: Setting) -> list[Intent]:
    found: list[Intent] = []
    for intent in intents:
        own = _placed(intent, found[-1] if found else None, setting)
        if found and _says_where(own[0], found[-1]):
            found.pop()
        found += own
    return found


def _says_where(intent: Intent, before: Intent) -> bool:
    """In "shade the holidays, days 20 to 34", the first part only names what the second draws."""
    is_open = before.values.guide.unknown and before.values.is_empty
    is_alike = ("span" in intent.function) == ("span" in before.function)
    is_guide = intent.is_wish and intent.label in _GUIDES
    return bool(is_open and is_alike and is_guide and intent.values.of("number"))


def _placed(intent: Intent, before: Intent | None, setting: Setting) -> list[Intent]:
    """One for each axis that is meant. `before` is the part that it follows."""
    if intent.label == "percentile-lines":
        return [_at_percentiles(intent)]
    figure, leading = intent.target.figure, islice(intent.actions.labels(), 2)
    labels = [label for label, belief in leading if belief > _LIKELY or label == intent.label]
    is_concerned = not _CONCERNED.isdisjoint(labels) or _styles_no_series(intent)
    if not (intent.is_wish and is_concerned) or intent.manner == "off":
        return [intent]
    if figure is None or not figure.calls or len(figure.panels) > _MOST_PANELS:
        return [intent]
    if intent.label in _STATISTICS and not _spells_a_variable(intent.wish, figure, setting):
        if offset := offset_from(intent.wish):
            return [_unplaced(intent, offset)]
        return _for_statistic(intent, _quantities(intent.target, figure, setting))
    return [_for_places(intent, before, figure, setting)]


def _spells_a_variable(wish: Wish, figure: Figure, setting: Setting) -> bool:
    """`max_load` is a number of the script's own, and no statistic of the data."""
    places = with_variables([], wish, figure, setting) if "_" in wish.text else ()
    return any("_" in wish.said(place.span) for place in places)


def _unplaced(intent: Intent, words: Span) -> Intent:
    guide = Guide(places={"number": []}, unknown=words)
    return replace(intent, values=Values(intent.values.wish, guide))


def _styles_no_series(intent: Intent) -> bool:
    """In "the goal as a dashed line", `goal` may be a number that is not drawn yet."""
    is_named = intent.wish.names and intent.wish.spans(Tag.SERIES)
    return bool(is_named) and intent.label in _RESTYLES and not intent.target.singles_out


def _quantities(target: Target, figure: Figure, setting: Setting) -> list[Quantity]:
    return [Quantity(setting, figure, panel, axis) for panel in target.panels for axis in AXES]


def _directions(wish: Wish) -> dict[Axis, Span]:
    """By the axis that holds the place: a vertical line stands at an x."""
    text = wish.without([Tag.TEXT, Tag.PANEL])
    said = [pair for pair in find(spellings("directions"), text) if pair[0]]
    said = said or [(one[1] or one[2], Span(*one.span())) for one in _EQUALS.finditer(text)]
    return dict(said)


def _for_statistic(intent: Intent, quantities: Sequence[Quantity]) -> list[Intent]:
    """ "The average height" is on the axis that shows the heights."""
    directions, named = _directions(intent.wish), _of_statistic(intent.wish, quantities)
    is_at_peak = [*directions] == ["x"] and "x" not in named and intent.label in _PEAKS
    if is_at_peak and not any(quantity.is_of_a_sample for quantity in quantities):
        return [moved(intent, _PEAKS)]
    is_crossed = directions and named and directions.keys() != named.keys()
    sureness = intent.sureness * (_DOUBTED if is_crossed else 1)
    wish = intent.wish
    wish = wish.retagged(wish.spans(Tag.X, Tag.Y), Tag.PLAIN) if len(named) > 1 else wish
    found = (Values(wish, Guide(axis, span)) for axis, span in (directions or named).items())
    return [replace(intent, values=values, sureness=sureness) for values in found] or [intent]


def _of_statistic(wish: Wish, quantities: Sequence[Quantity]) -> dict[Axis, Span]:
    """Only points and lines have two quantities of which it may be taken."""
    text, found = wish.without([Tag.TEXT, Tag.PANEL]), dict[Axis, Span]()
    paired = [one for one in quantities if one.is_of_pairs and not one.is_of_a_sample]
    for _, span in find(spellings("statistics"), text):
        said = _OF_STATISTIC.match(text, span.end)
        for item in _ASIDE.sub("", said[1]).split(" and ") if said else ():
            for word in reversed(name_parts(item)):
                axes = {one.axis for one in paired if word == one.axis or one.is_called(word)}
                if len(axes) == 1:
                    start = text.index(item.strip(), span.end)
                    found[axes.pop()] = Span(start, start + len(item.strip()))
                    break
    return found


def _for_places(intent: Intent, before: Intent | None, figure: Figure, setting: Setting) -> Intent:
    wish = intent.values.wish  # which may be that of an earlier part, as in "the same for B"
    places = spread(with_variables(numbers_as_places(wish), wish, figure, setting), wish)
    if not places and before and before.stance == Stance.BACKGROUND and intent.label in _GUIDES:
        told = numbers_as_places(Wish(before.wish.text))
        if len(told) == 1 + ("span" in intent.label) and points_back(wish):
            wish, places = Wish(before.wish.text) + wish, told
    if any(place.variable for place in places):
        intent = _with_numbers_named(intent, len(places))
    elif intent.label in _PEAKS.values() and not _names_an_extreme(wish):
        intent = moved(intent, dict.fromkeys(_PEAKS.values(), "plt.axvline"))
    if intent.label not in _PLACED:
        return intent
    if offset := offset_from(wish):
        return _unplaced(intent, offset)
    directions = _directions(wish)
    if not places and (at_names := _at_categories(intent, wish, figure, setting)):
        return at_names
    if any(read_dates(wish, setting.script.text)):
        return _turned(intent, float("x" in directions)) if len(directions) == 1 else intent
    if len(directions) == 2 == len(places) and intent.function.endswith("line"):
        x, y = places if directions["x"] < directions["y"] else places[::-1]
        span, parts = Span(places[0].span.start, places[1].span.end), {"x": x.source, "y": y.source}
        pair = Stated("", span, parts, variable=x.variable or y.variable)
        values = Values(wish, Guide(places={"pair": [pair]}))
        return replace(moved(intent, dict.fromkeys(_GUIDES, "crosshair")), values=values)
    target = _without_places(intent.target, figure, wish, places)
    weights = {one: named_weight(one, wish, places) for one in _quantities(target, figure, setting)}
    sides = [*_TWINS.values(), *_ONE_WAY["y"]], [*_TWINS, *_ONE_WAY["x"]]
    x_belief, y_belief = (sum(map(intent.actions.of_label, labels)) + 1e-9 for labels in sides)
    across = float("x" in directions)
    if len(directions) != 1:
        across = chance_of_x(x_belief / y_belief, weights, places)
    axis = AXES[across < 0.5]
    meant = [one for one in weights if one.axis == axis]
    if not (intent.wish.spans(Tag.PANEL, Tag.SPARED_PANEL) or target.focus):
        is_chosen = target.named and (before or wish.spans(Tag.SERIES))
        others = () if is_chosen else (p for p in panels_of(figure) if p not in target.panels)
        meant = _showing(meant, weights, [Quantity(setting, figure, p, axis) for p in others])
    if {one.panel for one in meant} != set(target.panels):
        target = replace(target, panels=tuple(one.panel for one in meant), named=True)
    if meant:
        holder = max(meant, key=lambda one: weights.get(one, 0))
        if _is_doubtful(meant, holder, places, target.named):
            target = replace(target, sureness=target.sureness * _DOUBTED)
        places = [on_axis(place, holder) for place in places]
    direction = Guide(axis, directions[axis]) if len(directions) == 1 else Guide()
    return _settled(_turned(intent, across), wish, target, places, direction)


def _at_categories(intent: Intent, wish: Wish, figure: Figure, setting: Setting) -> Intent | None:
    for quantity in _quantities(intent.target, figure, setting):
        places, is_line = categories_as_places(wish, quantity), "span" not in intent.function
        is_between = len(places) == 2 and wish.plain.endswith("between ", 0, places[0].span.start)
        if is_line and is_between:
            order = [*quantity.categories.values()]
            middle = sum(order.index(place.source) for place in places) / 2
            places = [Place(spell(middle), Span(places[0].span.start, places[1].span.end))]
            intent = moved(intent, {_FOR_TWO[one]: one for one in ("plt.axhline", "plt.axvline")})
        if len(places) >= (1 if is_line else 2):
            intent = moved(intent, _FOR_TWO) if places[1:] else intent
            target = _without_places(intent.target, figure, wish, places)
            return _settled(_turned(intent, float(quantity.axis == "x")), wish, target, places)
    return None


def _at_percentiles(intent: Intent) -> Intent:
    """Elsewhere an ordinal counts things, and is no number."""
    found = list(_PERCENTILE.finditer(intent.wish.open))
    if not found:
        return intent
    levels = ", ".join(one[1] or one[2] for one in found)
    stated = Stated(f"[{levels}]", Span(found[0].start(), found[-1].end()))
    return replace(intent, values=Values(intent.wish, Guide(places={"numbers": [stated]})))


def _names_an_extreme(wish: Wish) -> bool:
    tests = (test for test, _ in find(spellings("thresholds"), wish.plain))
    return any(test.isalpha() for test in tests) or _EXTREME.search(wish.plain) is not None


def _with_numbers_named(intent: Intent, count: int) -> Intent:
    """A variable that holds one value is a place, and no data to draw."""
    wrong = (label for label in _FOR_A_NUMBER if label != "fill-between-data" or count == 2)
    intent = moved(intent, {label: _FOR_A_NUMBER[label] for label in wrong})
    return moved(intent, _FOR_TWO) if count > 1 else intent


def _without_places(target: Target, figure: Figure, wish: Wish, places: Sequence[Place]) -> Target:
    """The words of a place name no series, nor does a guess at one choose the panel."""
    spans = [place.span for place in places]
    aims = wish.spans(Tag.SERIES, Tag.CONDITION)
    if aims and all(overlaps(span, spans) for span in aims):
        return Target(figure, target.panels, target.named, focus=target.focus)
    return replace(target, pick=Pick()) if target.guessed and places else target


def _turned(intent: Intent, across: float) -> Intent:
    """With the belief in each pair of labels shared out anew."""
    moves = _ONE_WAY[AXES[across < 0.5]]
    if intent.label in moves or not _LIKELY < across < 1 - _LIKELY:
        intent = moved(intent, moves)
    index, beliefs = intent.actions.ranker.index, intent.actions.probabilities.copy()
    for pair in ([index[y], index[x]] for y, x in _TWINS.items()):
        beliefs[pair] = beliefs[pair].sum() * (1 - across), beliefs[pair].sum() * across
    return believing(intent, beliefs)


def _showing(
    own: list[Quantity], weights: dict[Quantity, float], others: Sequence[Quantity]
) -> list[Quantity]:
    """In the panels that show the quantity named, or the same data without its label."""
    best = max((weights[one] for one in own), default=1)
    if best < NAMED:
        return own
    named = [one for one in own if weights[one] == best]
    data = {source for one in named for source in one.data.values()}
    return [one for one in (*own, *others) if one in named or data.intersection(one.data.values())]


def _is_doubtful(
    meant: Sequence[Quantity], holder: Quantity, places: Sequence[Place], is_named: bool
) -> bool:
    """One level seldom suits panels of different quantities, unless it is zero."""
    labels = {one.labels[-1] for one in meant if one.labels and not one.panel.twin_of}
    if len(labels) > 1 and not is_named and any(place.source != "0" for place in places):
        return True
    if any(place.unit == "%" for place in places):
        return {one.has_fractions for one in meant} not in ({True}, {False})
    return is_far(holder, places) and not is_far(holder.other(), places)


def _settled(
    intent: Intent, wish: Wish, target: Target, places: Sequence[Place], guide: Guide | None = None
) -> Intent:
    guide = guide or Guide()
    if not places:
        return replace(intent, values=Values(wish, guide._replace(unknown=unknown_place(wish))))
    targets = (target, *intent.targets[1:]) if target is not intent.target else intent.targets
    spans = [place.span for place in places]
    plain = _plain(intent.values.wish)
    if [(p.source, p.span) for p in places] == [(p.source, p.span) for p in plain]:
        return replace(intent, targets=targets, values=Values(wish, guide))
    is_own = intent.values.wish.text == intent.wish.text
    parts = [part for part in wish.parts if part[0] == Tag.VALUE or not overlaps(part[1], spans)]
    parts += [(Tag.VALUE, span) for span in spans if not wish.is_value(span)]
    wish = Wish(wish.text, tuple(sorted(parts, key=lambda part: part[1])), wish.names)
    values = Values(wish, guide._replace(places=dict(_by_type(places))))
    return replace(intent, targets=targets, values=values, wish=wish if is_own else intent.wish)


def _plain(wish: Wish) -> list[Place]:
    """As the recipes would read them."""
    return [] if wish.spans(Tag.CONDITION) else numbers_as_places(wish)


def _by_type(places: Sequence[Place]) -> Iterator[tuple[str, list[Stated]]]:
    yield "number", [place.stated() for place in places]
    sources, span = [p.source for p in places], Span(places[0].span.start, places[-1].span.end)
    variables = filter(None, (place.variable for place in places))
    last = max(variables, key=lambda variable: variable.statement.span, default=None)
    yield "numbers", [Stated(f"[{', '.join(sources)}]", span, variable=last)]
    ends = dict(zip(("low", "high"), sources, strict=False))
    stretch = Stated(f"({', '.join(sources)})", span, ends, variable=last)
    yield "range", [stretch] if len(sources) == 2 else []
