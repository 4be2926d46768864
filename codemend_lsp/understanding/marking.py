"""Mends the model's marks where the script's own names, which it cannot see, say otherwise."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Figure
from codemend_lsp.facts.series import panels_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.descriptions import described, of_sort
from codemend_lsp.understanding.lexicon import name_parts, spellings, words
from codemend_lsp.understanding.names import likeness
from codemend_lsp.understanding.panels import panels_by_place
from codemend_lsp.understanding.references import COMPARED
from codemend_lsp.understanding.thresholds import read_threshold
from codemend_lsp.understanding.wish import Wish, overlaps

_LAST_ITEM = re.compile(r",? (?:and |& )?")
_BEFORE_MARK = re.compile(r"\bthe (\w+) (?:line|curve|bar|slice)s?\b")
_LEVEL = re.compile(r"\+| [-$€£]?\d[\d,.]*[%k]?")
_WORD_BEFORE = re.compile(r"(\w+) $")
_ITEM_GAP = re.compile(r"(?: \w+)?(?:,? and|,) (?:the )?")
_ROW_BEFORE = re.compile(r"\b(?:top|upper|bottom|lower)[ -]$")
_NEXT_WORD = re.compile(r"[ -](\w+)")
_SIZE_BEFORE = re.compile(
    r"(?<!the )(?<!too )\b(?:big|large|huge|small|tiny|little|thick|thin),? $"
)
_SHAPES = ("stars", "triangles", "squares", "diamonds", "crosses", "hexagons", "pentagons")
_FACES = {"bold", "italic"}
_PLACE = r"(?:top|upper|bottom|lower|left|right|middle)"
_NTH = r"(?:first|second|third|fourth|last|[1-9](?:st|nd|rd|th))"
_PAIR = re.compile(
    rf"\bthe (?:{_PLACE}|{_NTH})(?: \w+)? (?:and|with) (?:the )?(?:{_PLACE}|{_NTH})"
    r" (?:(?:sub)?plot|panel|chart|graph|one)s?\b"
)
_TITLED_PAIR = re.compile(r"\bthe (\w+) and (\w+) (?:panels|subplots)\b")
_PLACED = re.compile(
    rf"(?:\bthe |^)(?P<place>{_PLACE}(?:[ -]{_PLACE})?|{_NTH}) "
    r"(?:(?P<panel>(?:sub)?plot|panel|chart|graph|facet)"
    r"|title|legend|[xy](?:[ -]axis)?[ -]?label)\b"
)
_BOTH_TWINS = re.compile(
    r"\b(both|each|all) (?:of )?(?:the )?(?:y|vertical)[ -]?(?:ax[ei]s|scales?)\b"
)
_NOT_MEANT = re.compile(r"\b(?:as|like|than|match\w*|not|except|but|from|all|every)\b")
_OWNERS = ("our", "my", "your", "their")


def remarked(
    wish: Wish, script: Script, figure: Figure, labels: Callable[[], Sequence[str]]
) -> Wish:
    """`labels` are the names of the figure's series, which take time to find."""
    wish = _with_count(_whole_condition(_whole_panels(_whole_list(_without_owners(wish)))))
    wish = _whole_look(wish)
    if len(figure.panels) > 1 or any(panel.many for panel in figure.panels):
        wish = _with_place(_with_pair(_with_both_twins(wish, figure), figure), figure)
    if wish.spans(Tag.SPARED_PANEL) and (wish.spans(Tag.PANEL) or len(panels_of(figure)) < 2):
        wish = _with_spared_series(wish, labels())
    if wish.spans(Tag.SERIES, Tag.SPARED_SERIES):
        wish = _without_noun_of_rest(_widened(wish, labels()), labels())
        return _with_listed(_with_compared(wish, labels()), labels())
    colours = (word for word in re.findall(r"[a-z]{3,}", wish.plain) if word in catalog().colours)
    if any(re.search(rf"['\"]{word.title()}['\"]", script.text) for word in colours):
        return _with_colourful_name(wish, labels())
    common = _BEFORE_MARK.search(wish.open)
    is_spelt = common and re.search(rf"(?i)['\"]{common[1]}['\"]", script.text)
    if common and is_spelt and common[1] in map(str.lower, labels()):  # as "Total" or "Limit"
        return _marked(wish, Tag.SERIES, Span(*common.span(1)))
    if common and common[1] in spellings("makings") and _has_a_choice(wish, script, figure, common):
        return _marked(wish, Tag.SERIES, Span(*common.span(1)))
    return wish


def _has_a_choice(wish: Wish, script: Script, figure: Figure, said: re.Match[str]) -> bool:
    """Whether "the noisy line" is one of several lines. "The data lines" are all of them."""
    noun = said[0].rpartition(" ")[2]
    is_one = noun in ("line", "curve") and not wish.is_value(Span(*said.span(1)))
    has_several = is_one and len(of_sort(figure, figure.calls, noun)) > 1
    return has_several and described(script, figure, [said[1]], noun) is not None


def _whole_look(wish: Wish) -> Wish:
    """The size and the shape around a look: "*big* purple *stars*", "*small* italic"."""
    for span in wish.spans(Tag.VALUE):
        size = _SIZE_BEFORE.search(wish.open, 0, span.start)
        shape = _NEXT_WORD.match(wish.open, span.end)
        is_shape = shape and shape[1] in spellings("marker") and shape[1] in _SHAPES
        is_look = (size or is_shape) and wish.plain[slice(*span)].split()[-1] in (
            catalog().colours.keys() | spellings("marker").keys() | _FACES
        )
        if is_look:
            end = shape.end() if shape and is_shape else span.end
            return _marked(wish, Tag.VALUE, Span(size.start() if size else span.start, end))
    return wish


def _marked(wish: Wish, tag: Tag, span: Span) -> Wish:
    """Other marks keep what they have after the span."""
    parts = [part for part in wish.parts if not overlaps(part[1], [span])]
    touched = (part for part in wish.parts if part not in parts)
    parts += [(own, Span(span.end + 1, at.end)) for own, at in touched if at.end > span.end + 1]
    return Wish(wish.text, tuple(sorted([*parts, (tag, span)], key=lambda p: p[1])), wish.names)


def _without_owners(wish: Wish) -> Wish:
    """ "Our" is no series."""
    spans = wish.spans(Tag.SERIES)
    owners = [span for span in spans if spans[1:] and wish.plain[slice(*span)] in _OWNERS]
    return wish.retagged(owners, Tag.PLAIN) if owners else wish


def _whole_list(wish: Wish) -> Wish:
    """The last of several texts may be a word of the script, and so look like a series."""
    if [tag for tag, _ in wish.parts] != [Tag.TEXT, Tag.SERIES]:
        return wish
    texts, last = (span for _, span in wish.parts)
    is_last = _LAST_ITEM.fullmatch(wish.text, texts.end, last.start) and last.end == len(wish.text)
    is_list = re.search(r",| and$", wish.text[slice(*texts)])
    return _marked(wish, Tag.TEXT, Span(texts.start, last.end)) if is_last and is_list else wish


def _whole_panels(wish: Wish) -> Wish:
    """ "*The* left", "*the* left *panels*", "*either* of *the top plots*", "top *left*"."""
    spans = wish.spans(Tag.PANEL)
    for span, following in zip_longest(spans, spans[1:]):
        row = _ROW_BEFORE.search(wish.open, 0, span.start)
        if row and wish.plain.startswith(("left", "right"), span.start):
            return _marked(wish, Tag.PANEL, Span(row.start(), span.end))
        said = name_parts(wish.said(span))
        if not all(word in spellings("nouns") or word in spellings("every") for word in said):
            continue
        end = span.end
        while (word := _NEXT_WORD.match(wish.open, end)) and word[1] in ("of", *spellings("sides")):
            end = word.end()
        if end > span.end:
            is_joined = following and following.start == end + 1
            return _marked(wish, Tag.PANEL, Span(span.start, following.end if is_joined else end))
    return wish


def _with_place(wish: Wish, figure: Figure) -> Wish:
    """ "Lower *chart*" and "the third title" are in one panel, though the model marks no place."""
    said = _PLACED.search(wish.without([Tag.TEXT, Tag.VALUE, Tag.SERIES, Tag.SPARED_SERIES]))
    if said is None:
        return wish
    span = Span(said.start("place"), said.end("panel" if said["panel"] else "place"))
    touched = [(tag, own) for tag, own in wish.parts if overlaps(own, [span])]
    if touched:
        tag, own = touched[0]
        is_noun = tag in (Tag.PANEL, Tag.SPARED_PANEL) and own.start >= said.end("place")
        return _marked(wish, tag, Span(span.start, own.end)) if is_noun else wish
    if said["panel"] == "facet":
        return _marked(wish, Tag.PANEL, span)
    if said["panel"] or wish.spans(Tag.PANEL, Tag.SPARED_PANEL) or said[0].startswith("lower"):
        return wish  # "lower title" may ask to move it
    has_rival = figure.has_twin or (
        said["place"] in ("top", "upper")
        and any(c.function == "plt.suptitle" for c in figure.calls)
    )
    is_plain = not (has_rival or _NOT_MEANT.search(wish.plain, 0, said.start()))
    is_placed = is_plain and panels_by_place(figure, said["place"])
    return _marked(wish, Tag.PANEL, span) if is_placed else wish


def _with_pair(wish: Wish, figure: Figure) -> Wish:
    """ "The top and bottom panels" are not all of three."""
    titles = _TITLED_PAIR.search(wish.plain)
    spans = [Span(*titles.span(1)), Span(*titles.span(2))] if titles else []
    if set(spans) & set(wish.spans(Tag.TEXT)):
        return wish.retagged(spans, Tag.PANEL)
    said = _PAIR.search(wish.without(Tag)) if len(panels_of(figure)) > 2 else None
    link = re.search(" (?:and|with) ", said[0]) if said else None
    if not (said and link):
        return wish
    wish = _marked(wish, Tag.PANEL, Span(said.start(), said.start() + link.start()))
    return _marked(wish, Tag.PANEL, Span(said.start() + link.end(), said.end()))


def _with_both_twins(wish: Wish, figure: Figure) -> Wish:
    """Unless it is named, a twin is left as it is."""
    said = _BOTH_TWINS.search(wish.without([Tag.TEXT]))
    if said is None or not figure.has_twin:
        return wish
    own = [span for span in wish.spans(Tag.PANEL) if overlaps(span, [Span(*said.span())])]
    parts = tuple(part for part in wish.parts if part[1] not in own)
    return _marked(Wish(wish.text, parts, wish.names), Tag.PANEL, Span(*said.span(1)))


def _whole_condition(wish: Wish) -> Wish:
    """Its last number may be marked as a value, or not at all."""
    spans = wish.spans(Tag.CONDITION)
    level = _LEVEL.match(wish.text, spans[-1].end) if spans else None
    if level is None or (
        level[0] != "+" and read_threshold(wish.text[spans[0].start : level.start()])
    ):
        return wish
    is_whole = read_threshold(wish.text[spans[0].start : level.end()])
    return _marked(wish, Tag.CONDITION, Span(spans[-1].start, level.end())) if is_whole else wish


def _with_count(wish: Wish) -> Wish:
    """The number of "*four* longest" may be marked as a value, or not at all."""
    span = next(iter(wish.spans(Tag.CONDITION)), None)
    count = _WORD_BEFORE.search(wish.open, 0, span.start) if span else None
    if not (span and count and count[1] in words()["numbers"]):
        return wish
    own = read_threshold(wish.said(span))
    is_uncounted = own and own.test in ("top", "bottom") and own.level == "1"
    return _marked(wish, Tag.CONDITION, Span(count.start(), span.end)) if is_uncounted else wish


def _with_listed(wish: Wish, labels: Sequence[str]) -> Wish:
    """A name that is an everyday word too, or an ordinal, listed before one that is marked."""
    first, ordinals = next(iter(wish.spans(Tag.SERIES)), None), words()["ordinals"]
    names = [label for label in labels if label.lower() in wish.names]
    for name in ordinals if first and wish.plain[slice(*first)] in ordinals else names:
        span = _spelt(name, wish)
        is_free = span and not overlaps(span, (own for _, own in wish.parts))
        if first and span and is_free and _ITEM_GAP.fullmatch(wish.plain, span.end, first.start):
            return _with_listed(_marked(wish, Tag.SERIES, span), labels)
    return wish


def _without_noun_of_rest(wish: Wish, labels: Sequence[str]) -> Wish:
    """In "the remaining metals", the noun is no series unless one has it in its name."""
    ends = {span.end + 1 for span in wish.spans(Tag.REST)}
    nouns = [span for span in wish.spans(Tag.SERIES) if span.start in ends]
    nouns = [s for s in nouns if not any(likeness(name_parts(wish.said(s)), x) for x in labels)]
    return wish.retagged(nouns, Tag.PLAIN) if nouns else wish


def _widened(wish: Wish, labels: Sequence[str]) -> Wish:
    """The model may mark only a part of a name such as "bubble sort" or "313 K"."""
    for label in (label.lower() for label in labels if " " in label):
        span = Span(start := wish.plain.find(label), start + len(label))
        touched = [part for part in wish.parts if start >= 0 and overlaps(part[1], [span])]
        named = [(tag, own) for tag, own in touched if tag in (Tag.SERIES, Tag.SPARED_SERIES)]
        if named and all(span.holds(own.start) and span.holds(own.end) for _, own in named):
            wish = _marked(wish, named[0][0], span)
    return wish


def _with_spared_series(wish: Wish, labels: Sequence[str]) -> Wish:
    """Within one panel, what is left out is a series."""
    spans = wish.spans(Tag.SPARED_PANEL)
    named = (s for s in spans if any(_spelt(label, Wish(wish.said(s))) for label in labels))
    return wish.retagged(named, Tag.SPARED_SERIES)


def _with_compared(wish: Wish, labels: Sequence[str]) -> Wish:
    """The B of "A instead of B" and of "A like B"."""
    for link in COMPARED.finditer(wish.plain):
        spans = (_spelt(label, wish, link.end()) for label in labels)
        span = max((span for span in spans if span and span.start == link.end()), default=None)
        if span and not overlaps(span, (own for _, own in wish.parts)):
            return _marked(wish, Tag.SERIES, span)
    return wish


def _with_colourful_name(wish: Wish, labels: Sequence[str]) -> Wish:
    """ "Lime green", where one of the bars is Lime."""
    values = wish.spans(Tag.VALUE)
    for label in (label for label in labels if label.lower() in catalog().colours):
        span = _spelt(label, wish)
        if span and wish.said(span) == label and any(own.end > span.end for own in values):
            return _marked(wish, Tag.SERIES, span)
    return wish


def _spelt(label: str, wish: Wish, start: int = 0) -> Span | None:
    found = re.compile(rf"(?<!\w){re.escape(label.lower())}(?!\w)").search(wish.plain, start)
    return Span(*found.span()) if found and label else None
