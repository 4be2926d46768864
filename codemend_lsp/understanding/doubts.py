"""Signs that a wish is for fewer things than its target holds. They never choose."""

from __future__ import annotations

import re

from codemend_lsp.catalog.habits import keyword_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.series import panels_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.axes import AXES, axis_named
from codemend_lsp.understanding.descriptions import of_sort
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.lexicon import find, spellings, words
from codemend_lsp.understanding.mentions import possible_names
from codemend_lsp.understanding.pairing import LISTED
from codemend_lsp.understanding.positions import sides_in
from codemend_lsp.understanding.restyling import is_look
from codemend_lsp.understanding.wish import QUOTES

_DOUBTED, _LOST, _REVERSED = 0.45, 0.5, 0.25
_RULES, _LIKELY = ("plt.axhline", "plt.axvline"), 0.2
_MARK = re.compile(r" (?:\w+ )?(?:one|line|curve|bar|point|slice|series)s?\b")
_ONE_LINE = re.compile(r"^(?:\w+ )?the ([a-z]+) (?:line|curve)\b")
_LEVEL = re.compile(r"(?: than)? the \w")
_SIDE = re.compile(r"\bon the (?:left|right)\b")
_PAINT = re.compile(
    r"[\w.]*(?:bar|scatter|df\.plot)(?:h|plot)?@(?:color|hatch|alpha)|negative-bars"
)
_PLACED = re.compile(
    r"(?:\bthe |^)(?P<place>(?:top|upper|bottom|lower|left|right)(?:most|[ -]hand)?|middle"
    r"|first|second|third|fourth|fifth|last|\d(?:st|nd|rd|th)) (?:\w+ ){0,2}?"
    r"(?:(?:sub)?plot|panel|chart|graph|facet|one|title|legend|[xy][ -]?(?:axis|label)|colou?r ?bar"
    r"|grid|histogram|heatmap|image|map|pie|scatter)s?\b"
)
_MODEL = re.compile(
    r"\b(?:same(?: \w+){1,2} as|like|match(?:es|ing)?) (?:its|their) (?:own )?(\w+)"
)
_EXCEPT = re.compile(r" (?:except|apart from|other than) ")
_BOTH = re.compile(r"\bboth (?:axes|scales|sides)\b")
_OF_Y = re.compile(r"[._]y(?:lim|scale|tick|axis)|^y-|-y$|origin")
_PRESENT_TITLE = re.compile(r"\b(?:current|existing|old|present|original) (?:title|heading|one)\b")
_FOR_SERIES = ("plt.bar_label", "leave-out", "negative-bars")


def doubted(intent: Intent) -> Intent:
    if not intent.is_wish:
        return intent
    if _has_loose_exception(intent) or _may_drop_only_a_colour(intent):
        return intent.less_sure(_REVERSED)
    if is_look(intent.label) and (word := _loose_description(intent)):
        return intent.narrowed(missing=(word,))
    function, _, keyword = intent.label.partition("@")
    is_for_series = is_look(intent.label) and not keyword_habit(function, "", keyword).whole
    is_for_series |= intent.label in _FOR_SERIES
    is_unmarked = is_for_series and (_has_loose_rank(intent) or _has_loose_side(intent))
    is_doubtful = is_unmarked or _has_loose_level(intent) or _is_ambiguous(intent)
    is_doubtful = is_doubtful or _has_loose_place(intent) or _has_loose_twin(intent)
    is_doubtful = is_doubtful or _changes_its_model(intent) or _names_neither_axis(intent)
    is_doubtful = is_doubtful or _lists_titles(intent) or _keeps_a_title(intent)
    return intent.less_sure(_DOUBTED) if is_doubtful else intent


def _loose_description(intent: Intent) -> str | None:
    """ "The zigzag line" is one of several, though nothing tells which."""
    target, said = intent.target, _ONE_LINE.search(intent.wish.without(Tag))
    if not (said and target.figure) or target.singles_out or target.named or target.missing:
        return None
    own = [c for c in target.figure.calls if c.function == intent.function == "plt.plot"]
    is_plain = not possible_names(said[1]) or said[1] in words()["ordinals"] or target.focus
    return None if is_plain or len(of_sort(target.figure, own, "line")) < 2 else said[1]


def _changes_its_model(intent: Intent) -> bool:
    """In "the name in the same colour as its line", the line is what stays."""
    said = _MODEL.search(intent.wish.plain) if is_look(intent.label) else None
    family = spellings("marks").get(said[1]) if said else None
    return family is not None and catalog().in_family(family, intent.function, "")


def _may_drop_only_a_colour(intent: Intent) -> bool:
    """ "No green" may want another colour for that series, unlike "not the green one"."""
    wish = intent.wish
    spans = wish.spans(Tag.SERIES) if intent.label == "leave-out" else []
    if len(spans) != 1 or wish.plain[spans[0].end :].strip(" .!") not in ("", "please"):
        return False
    said = wish.said(spans[0]).lower()
    return said in catalog().colours and said not in wish.names and bool(intent.target.calls)


def _names_neither_axis(intent: Intent) -> bool:
    """ "The velocity axis", where the labels say time and distance."""
    wish, figure = intent.wish, intent.target.figure
    marked = (span for span in wish.spans(Tag.PANEL) if wish.plain.startswith(" axis", span.end))
    if not (figure and any(possible_names(wish.said(span)) for span in marked)):
        return False
    is_labelled = all(any(c.argument(f"{a}label") for c in figure.calls) for a in AXES)
    return is_labelled and not (intent.target.named or axis_named(figure, wish))


def _lists_titles(intent: Intent) -> bool:
    """One title or label for several panels, which lists as many things as there are panels."""
    panels, wish = [one for one in intent.target.panels if not one.twin_of], intent.wish
    if len(panels) < 2 or intent.label not in ("plt.title", "plt.xlabel", "plt.ylabel"):
        return False
    texts = [
        wish.said(span) for span in wish.spans(Tag.TEXT) if wish.text[span.start] not in QUOTES
    ]
    return any(len(LISTED.split(text)) == len(panels) for text in texts)


def _keeps_a_title(intent: Intent) -> bool:
    """A subtitle is written from the wish's words, never from a text that the figure has."""
    is_unworded = intent.label == "subtitle" and not intent.wish.spans(Tag.TEXT)
    return is_unworded and bool(_PRESENT_TITLE.search(intent.wish.plain))


def _has_loose_rank(intent: Intent) -> bool:
    """A word such as "first" or "tallest" that the model did not mark."""
    text = intent.wish.without(Tag) if intent.label != "leave-out" else ""
    ranks = (span for test, span in find(spellings("thresholds"), text) if test.isalpha())
    counts = (span for _, span in find(words()["ordinals"], text))
    spans = [span for span in ranks if _MARK.match(text, span.end)]
    spans += [span for span in counts if _MARK.match(text, span.end) or not text[span.end :]]
    return not intent.target.focus and any(text.endswith("the ", 0, span.start) for span in spans)


def _has_loose_side(intent: Intent) -> bool:
    """ "On the left", which chose no panel."""
    wish, target = intent.wish, intent.target
    if target.figure is None or len(target.panels) < len(panels_of(target.figure)):
        return False
    if len(target.panels) > 1:
        return bool(_SIDE.search(wish.without(Tag))) and not intent.values.marked("position")
    return any(sides_in(wish.plain[slice(*span)]) for span in wish.spans(Tag.PANEL))


def _has_loose_place(intent: Intent) -> bool:
    """ "The third colorbar" or "the left facet", which chose none of several panels."""
    target, figure = intent.target, intent.target.figure
    every = panels_of(figure) if figure else ()
    if sum(1 + p.many for p in every if not p.twin_of) < 2 or target.singles_out:
        return False
    if len(target.panels) < len(every) or target.named or target.facets:
        return False
    function = catalog().function(intent.function)
    if not function or function.role in ("create", "layout", "output"):
        return False  # these act on the whole figure
    said = _PLACED.search(intent.wish.without([Tag.VALUE, Tag.TEXT]))
    return said is not None and said["place"] not in intent.label


def _has_loose_twin(intent: Intent) -> bool:
    """ "Both axes", of twins, while the edit is for one y axis."""
    target = intent.target
    is_for_base = not target.named and any(panel.twin_of for panel in target.panels)
    return is_for_base and bool(_OF_Y.search(intent.label) and _BOTH.search(intent.wish.plain))


def _has_loose_level(intent: Intent) -> bool:
    """ "Above the quota", which the model did not mark as a condition."""
    text = intent.wish.without(Tag) if _PAINT.fullmatch(intent.label) else ""
    tests = (span for test, span in find(spellings("thresholds"), text) if not test.isalpha())
    return any(_LEVEL.match(text, span.end) for span in tests)


def _has_loose_exception(intent: Intent) -> bool:
    """An exception that spares nothing: the side that is to stay may be the one removed."""
    side = intent.label.partition("-")[0]
    spared = "".join(_EXCEPT.split(intent.wish.without(Tag), 1)[1:])
    if intent.label == "plt.box":
        return bool(sides_in(spared))
    if kept := re.fullmatch(r"only-(\w+)-spine", intent.label):
        return bool(sides_in(spared)) and spellings("sides")[kept[1]] not in sides_in(spared)
    return side in spellings("sides") and side in spared.split()


def _is_ambiguous(intent: Intent) -> bool:
    target = intent.target
    if target.pick.threshold and intent.label.startswith("plt.plot@"):
        return True  # lines may cross, and be ranked by their peaks, their ends or something else
    if rest := intent.wish.spans(Tag.REST):
        is_article = all(intent.wish.plain[slice(*span)] == "the" for span in rest)
        if (is_article and target.inverted) or (target.sureness < _LOST and not target.singles_out):
            return True  # it is not known what the rest are the rest of
    if intent.label == "series-colours":
        return target.inverted
    rules = [call.function for call in target.calls if call.function in _RULES]
    is_added = any(intent.actions.of_label(rule) > _LIKELY for rule in rules)
    return is_added and not (intent.values.is_empty or intent.reference)  # it may be to move
