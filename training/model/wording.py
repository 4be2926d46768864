"""The many ways in which one phrase gets typed."""

from __future__ import annotations

import re
from random import Random

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.lexicon import is_command
from codemend_lsp.understanding.mentions import possible_names
from training.phrasebook.filling import Pieces, fill, fillers

_OPENINGS = (
    "please |can you |could you |how do I |how to |how can I |I want to |I need to |"
    "I'd like to |is there a way to |now |also |just |let's |ok, |I would like to |help me |"
    "is it possible to |matplotlib |what's the best way to |and |make sure to |in the figure, "
).split("|")
_CLOSINGS = (
    " please|, please| thanks| a bit| for me| in the chart| on the graph| of the plot|"
    " in this figure| in matplotlib| for my paper| as well| too| instead|"
    ", leave the rest as it is| so it looks better| but keep everything else|"
    " in the above plot| of this graph|, it's for a slide"
).split("|")
_JOINS = [" and "] * 10 + [", "] * 4 + [", and ", ", and ", "; ", " then ", ", then ", ", also "]
_JOINS += [" and also ", " but ", " & ", " + ", ". ", " plus ", " with ", " with "]
_MARK_NOUN = re.compile(
    r"\bthe (\{marks?\}|(?:line|curve|bar|point|dot|marker|histogram|area|band|slice|series)s?\b)"
)
_PANEL_AFTER = (" in ", " on ", " for ", " of ", " only in ", " in ", " on ", " except ")
_TWINS = [
    ("color", "colour"), ("gray", "grey"), ("center", "centre"), ("chart", "graph"),
    ("chart", "plot"), ("graph", "plot"), ("figure", "picture"), ("x axis", "x-axis"),
    ("y axis", "y-axis"), ("x axis", "xaxis"), ("y axis", "yaxis"), ("remove", "delete"),
    ("remove", "get rid of"), ("bigger", "larger"), ("change", "modify"), ("change", "adjust"),
    ("show", "display"), ("add", "insert"), ("add", "include"), ("subplot", "panel"),
    ("gridlines", "grid lines"), ("colorbar", "color bar"), ("colormap", "color map"),
    ("tick labels", "ticklabels"), ("font size", "fontsize"), ("don't", "do not"),
    ("x ticks", "xticks"), ("y ticks", "yticks"), ("x label", "xlabel"), ("y label", "ylabel"),
]  # fmt: skip
_IN_SCRIPT = {
    Tag.PLAIN: 0.02, Tag.JOIN: 0, Tag.VALUE: 0.05, Tag.TEXT: 0.25, Tag.SERIES: 0.6, Tag.PANEL: 0.2
}  # fmt: skip
_SWAPS = [*_TWINS, *((b, a) for a, b in _TWINS)]


def varied(pieces: Pieces, random: Random, is_plotting: bool = True) -> Pieces:
    """The same wish in other words, perhaps for one panel."""
    pieces = [(_swapped(text, random) if tag == Tag.PLAIN else text, tag) for text, tag in pieces]
    if is_plotting and all(tag != Tag.PANEL for _, tag in pieces):
        chance, panel = random.random(), fill("{panel}", "marks", random)
        if chance < 0.10:
            pieces = [*pieces, (random.choice(_PANEL_AFTER), Tag.PLAIN), *panel]
        elif chance < 0.125:
            pieces = [
                (random.choice(["in ", "for ", "on "]), Tag.PLAIN),
                *panel,
                (", ", Tag.PLAIN),
                *pieces,
            ]
    return pieces


def with_series(phrase: str, random: Random) -> str:
    """Sometimes for one series only."""
    if "{s" in phrase or random.random() > 0.3:
        return phrase
    named, count = _MARK_NOUN.subn(r"the {series} \1", phrase, count=1)
    if count or random.random() > 0.25:
        return named
    return phrase + random.choice(
        [" for {series}", " for the {series} {mark}", " on {series} only"]
    )


def with_extra(pieces: Pieces, random: Random) -> Pieces:
    return [
        *pieces,
        *fill(random.choice([" and {extra}", ", {extra}", " and {colour}"]), "marks", random),
    ]


def joined(wishes: list[Pieces], random: Random) -> Pieces:
    pieces = list(wishes[0])
    for index, wish in enumerate(wishes[1:], 2):
        join = ", " if index < len(wishes) else random.choice(_JOINS)
        verb, _, rest = wish[0][0].partition(" ")
        if is_command(verb) and (join == " with " or random.random() < 0.2):
            wish = [(rest, wish[0][1]), *wish[1:]]
        elif join == " with ":
            join = " and "
        pieces += [(join, Tag.JOIN), *wish]
    return pieces


def followed(wish: Pieces, follow_up: Pieces, random: Random) -> Pieces:
    opening = follow_up[0][0].lower()
    if opening.startswith(("without ", "in ", "at ", "on ")):
        return [*wish, (random.choice([", ", " and ", " but "]), Tag.JOIN), *follow_up]
    is_sentence = is_command(opening) or opening.startswith(("it ", "its ", "they ", "their "))
    joins = [" and ", " and ", ", "]
    joins += [] if is_sentence else [" with ", " with ", ", with ", " using "]
    return [*wish, (random.choice(joins), Tag.JOIN), *follow_up]


def typed(pieces: Pieces, random: Random, is_plotting: bool = True) -> Pieces:
    """With the politeness, slips and punctuation of a real request."""
    pieces = [piece for piece in pieces if piece[0]]
    first = pieces[0][0]
    if is_command(first) and random.random() < 0.22:
        opening = random.choice(_OPENINGS if is_plotting else _OPENINGS[:9])
        pieces[0] = (first[0].lower() + first[1:], pieces[0][1])
        pieces.insert(0, (opening, Tag.PLAIN))
    if is_plotting and random.random() < 0.08:
        pieces.append((random.choice(_CLOSINGS), Tag.PLAIN))
    if is_plotting and random.random() < 0.05:
        aside = random.choice(fillers()["aside"])
        before = [(aside + random.choice([", ", ". ", ", so ", " - "]), Tag.PLAIN), *pieces]
        after = [*pieces, (random.choice([", ", ". ", " because ", " since "]) + aside, Tag.PLAIN)]
        pieces = random.choice([before, after, after])
    if random.random() < 0.1:
        pieces = [(re.sub(r"\b(the|a) ", "", t) if g == Tag.PLAIN else t, g) for t, g in pieces]
    if random.random() < 0.1:
        index = random.randrange(len(pieces))
        text, tag = pieces[index]
        pieces[index] = (_mistyped(text, random) if tag == Tag.PLAIN else text, tag)
    if random.random() < 0.25:
        pieces.append((random.choice("....??!"), Tag.PLAIN))
    chance = random.random()
    if chance < 0.3:
        pieces[0] = (pieces[0][0][:1].upper() + pieces[0][0][1:], pieces[0][1])
    elif chance < 0.31:
        pieces = [(text.title() if tag == Tag.PLAIN else text, tag) for text, tag in pieces]
    return pieces


def in_script(pieces: Pieces, random: Random) -> frozenset[str]:
    """Data is nearly always a name of the script's, and other words are now and then."""
    if random.random() < 0.1:  # read from a file, or said in other words
        return frozenset()
    return frozenset(
        word.lower()
        for text, tag in pieces
        for word in possible_names(text)
        if random.random() < (0.9 if "_" in word else _IN_SCRIPT.get(tag, 0.9))
    )


def _swapped(text: str, random: Random) -> str:
    for old, new in _SWAPS:
        if old in text and random.random() < 0.12:
            text = re.sub(rf"\b{old}(?=s?\b)", new, text)
    return text


def _mistyped(text: str, random: Random) -> str:
    long_words = list(re.finditer(r"[a-z]{4,}", text))
    if not long_words:
        return text
    word = random.choice(long_words)
    at = random.randrange(word.start() + 1, word.end() - 1)
    slips = ["" + text[at + 1], text[at + 1] + text[at], text[at] * 2 + text[at + 1]]
    slips.append(random.choice("aeiourstn") + text[at + 1])
    return text[:at] + random.choice(slips) + text[at + 2 :]
