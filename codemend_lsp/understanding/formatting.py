"""A wish for a number format, whose traits are spread over labels, parts and the script."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import is_sideways
from codemend_lsp.facts.series import is_a, loops_of, stands_for
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.aiming import targets_of
from codemend_lsp.understanding.beliefs import pooled_in
from codemend_lsp.understanding.intent import Intent, Pick, Target
from codemend_lsp.understanding.notations import OPEN, Notation, notation_in, read_notation
from codemend_lsp.understanding.quantities import Quantity
from codemend_lsp.understanding.references import points_back
from codemend_lsp.understanding.setting import Setting

_BARS, _COLORBAR = "plt.bar_label@fmt", "plt.colorbar@format"
_X, _Y = (f"plt.gca.{axis}axis.set_major_formatter" for axis in "xy")
_PERCENT = Notation(suffix="%")


def _of_axis(axis: str) -> dict[str, Notation]:
    return {
        f"plt.gca.{axis}axis.set_major_formatter": OPEN,
        f"{axis}-no-decimals": Notation(decimals=0),
        f"{axis}-dollars": Notation("$"),
        f"{axis}-thousands": Notation(separator=","),
        f"{axis}-in-thousands": Notation(mark="k"),
        f"{axis}-in-millions": Notation(mark="M"),
        f"{axis}-percent": _PERCENT,
        f"{axis}-fraction-percent": _PERCENT,
    }


# For each label that can write any notation, those that write one of their own in its place.
_FAMILIES: Mapping[str, Mapping[str, Notation]] = {
    _X: _of_axis("x"),
    _Y: _of_axis("y")
    | {"euro-ticks": Notation("€"), "pound-ticks": Notation("£")}
    | {"ticks-in-billions": Notation(mark="B")},
    _COLORBAR: {_COLORBAR: OPEN, "colorbar-scientific": OPEN},
    _BARS: {
        _BARS: OPEN,
        "bar-labels-thousands": Notation(separator=","),
        "bar-labels-in-thousands": Notation(mark="k"),
        "bar-labels-in-millions": Notation(mark="M"),
    },
}
_FORMATS = [label for family in _FAMILIES.values() for label in family]
# These change the data, or write an affix alone, where an example shows the whole format.
_RIVALS = ("apply-arithmetic", "bar-labels-suffix", "y-tick-suffix", "y-si-prefixes")
_SHARES = ("as-shares", "index-to-first", "bar-shares")
_WRITING_VALUES = ("plt.bar_label", "sns.heatmap@fmt")
_NOTES = ("plt.text", "plt.annotate")
_NAMES_A_PLACE = re.compile(r"\b(?:[xy]|ax[ie]s|ticks?|bars?|labels?|cells?|colou?rbar|panel)\b")
_NAMES_A_WHOLE = re.compile(r"\b(?:of\b|total|whole|share|change|growth|since|from|100|each|relat)")
_EACH_BAR = re.compile(r"\b(?:on|above|over|in|inside|to|(?:top|end) of) each +(?:bar|column)\b")
_DOUBTED = 0.5
_HEARD, _BY_EXAMPLE = 0.1, 4  # the least belief in the formats; how their odds rise


def with_whole_formats(intents: Iterable[Intent]) -> list[Intent]:
    found: list[Intent] = []
    for intent in intents:
        if found and _goes_on(found[-1], intent):
            first = found.pop()
            intent = first.worded(first.wish + intent.wish)
        found.append(intent)
    return found


def with_notations(intents: Iterable[Intent], setting: Setting) -> Iterator[Intent]:
    before = None
    for intent in intents:
        yield _formatted(intent, before, setting)
        before = intent


def _goes_on(first: Intent, second: Intent) -> bool:
    """ "In thousands" and "with one decimal" are one format."""
    is_format = second.label in _FORMATS or second.label.endswith("@fmt")
    takes_one = first.label in (*_FORMATS, "plt.bar_label", "bar-shares")
    if not (is_format and takes_one and first.is_wish and second.is_wish):
        return False
    is_placed = _NAMES_A_PLACE.search(second.wish.plain) or second.wish.spans(Tag.PANEL, Tag.SERIES)
    return not is_placed and bool(read_notation(second.wish).spans)


def _formatted(intent: Intent, before: Intent | None, setting: Setting) -> Intent:
    beliefs = {label: intent.actions.of_label(label) for label in _FORMATS}
    is_heard = intent.label in (*_SHARES, *_WRITING_VALUES) or sum(beliefs.values()) > _HEARD
    if not (is_heard and intent.is_wish and intent.target.figure):
        return intent
    stated, _, is_example = read_notation(intent.wish)
    if intent.label in _SHARES:
        return _as_percent(intent, setting) if stated.is_percent else intent
    has_texts = any(call.function in _NOTES and loops_of([call]) for call in _calls(intent.target))
    if intent.label == "plt.bar_label" and has_texts and stated != OPEN:  # they are there already
        intent = pooled_in(intent, [intent.label], _BARS)
        beliefs[_BARS] = intent.belief
    if intent.label in _WRITING_VALUES:
        of_one = _are_fractions(intent, setting) if stated.is_percent else None
        return _with(intent, Notation(of_one=of_one))
    if intent.label not in _FORMATS and not is_example:
        return intent
    intent = _by_its_data(intent, setting)
    intent = replace(intent, targets=_aimed(intent, before, stated, setting))
    general = _general(intent, beliefs)
    family = _FAMILIES[general]
    if general != _COLORBAR and _is_misplaced(intent, general):
        intent = intent.less_sure(_DOUBTED)
    own = family[max(family, key=beliefs.__getitem__)]
    implied = OPEN if is_example else own.over(_present(intent.target, general, setting))
    notation = stated.over(implied)
    is_own = notation == own and not (is_example or (has_texts and general == _BARS))
    if is_own or (notation.is_percent and general == _COLORBAR):
        return intent
    if notation.is_percent and general != _BARS:
        general = f"{'x' if general == _X else 'y'}-percent"  # it finds out what they are of
    elif notation.is_percent and implied.of_one is None:
        implied = implied._replace(of_one=_are_fractions(intent, setting))
    labels, gain = [*family, *_RIVALS * is_example], _BY_EXAMPLE if is_example else 1
    intent = pooled_in(intent, labels, general, gain)
    manners = intent.manners if notation.is_plain and own == OPEN else {"set": 1.0}
    return _with(replace(intent, manners=manners), implied)


def _with(intent: Intent, implied: Notation) -> Intent:
    return replace(intent, values=replace(intent.values, implied=implied))


def _general(intent: Intent, beliefs: Mapping[str, float]) -> str:
    has_bars = any(is_a(call, "bars", "histograms") for call in _calls(intent.target))
    possible = [general for general in _FAMILIES if general != _BARS or has_bars]
    return max(possible, key=lambda general: sum(map(beliefs.__getitem__, _FAMILIES[general])))


def _is_misplaced(intent: Intent, general: str) -> bool:
    """The wish names other numbers than the model would change."""
    others = r"\b(?:ticks?|axis)\b" if general == _BARS else r"\b(?:cells?|colou?r ?bar)\b"
    return bool(re.search(others, intent.wish.open)) and "bars" not in intent.wish.open


def _as_percent(intent: Intent, setting: Setting) -> Intent:
    """Fractions "as a percentage" of nothing else are shares already."""
    names_a_whole = _NAMES_A_WHOLE.search(_EACH_BAR.sub("", intent.wish.open))
    if names_a_whole or not _are_fractions(intent, setting):
        return intent
    label = _BARS if intent.label == "bar-shares" else "y-percent"
    intent = replace(pooled_in(intent, _SHARES, label), manners={"set": 1.0})
    targets = intent.targets if label == _BARS else (_its_panels(intent.target),)
    return _with(replace(intent, targets=targets), Notation(of_one=True))


def _its_panels(target: Target) -> Target:
    return replace(target, calls=(), pick=Pick(), drawn_by=(), guessed=False)


def _by_its_data(intent: Intent, setting: Setting) -> Intent:
    """In "sales in millions", the data only says which axis is meant."""
    if not (data := intent.wish.spans(Tag.Y)):
        return intent
    target, _ = targets_of(intent.wish.retagged(data, Tag.SERIES), setting)[0]
    if target.missing or not (target.named or target.singles_out):
        return intent
    wish = intent.wish.retagged(data, Tag.PLAIN)
    return replace(intent.worded(wish), targets=(_its_panels(target),))


def _aimed(
    intent: Intent, before: Intent | None, stated: Notation, setting: Setting
) -> tuple[Target, ...]:
    """The panels that it or its story names, else those whose numbers are large enough."""
    target, wish = intent.target, intent.wish
    if target.named or len(target.panels) < 2:
        return intent.targets
    if before and before.target.named and points_back(wish):
        return (_its_panels(before.target),)
    quantities = _quantities(target, setting) if stated.power else ()
    sizes = {one.panel: max(map(abs, one.extent)) for one in quantities if one.extent}
    large = tuple(panel for panel, size in sizes.items() if size >= 10 ** (stated.power - 1))
    is_mixed = 0 < len(large) < len(sizes)
    return (replace(target, panels=large, named=True),) if is_mixed else intent.targets


def _calls(target: Target) -> list[Call]:
    figure, meant = target.figure, set(target.panels)
    calls = figure.calls if figure else ()
    return [c for c in calls if c.panel and figure and meant & {*stands_for(c.panel, figure)}]


def _quantities(target: Target, setting: Setting) -> Iterator[Quantity]:
    """The axis of each panel along which its values lie."""
    for panel in target.panels:
        if target.figure:
            upright = Quantity(setting, target.figure, panel, "y")
            yield upright.other() if any(map(is_sideways, upright.drawing)) else upright


def _are_fractions(intent: Intent, setting: Setting) -> bool | None:
    signs = {one.has_fractions for one in _quantities(intent.target, setting)}
    return signs.pop() if len(signs) == 1 else None


def _present(target: Target, general: str, setting: Setting) -> Notation:
    """What the script's own formatter has stays, unless the wish says otherwise."""
    calls = [c for c in _calls(target) if c.function == general.partition("@")[0]]
    if general == _BARS and not calls:
        calls = [c for c in _calls(target) if c.function in _NOTES and loops_of([c])]
    found = {notation_in(setting.script.text[slice(*call.span)]) for call in calls}
    return found.pop() if len(found) == 1 else OPEN
