"""The many ways in which one phrase gets typed."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from codemend_lsp.ranking.labels import UNRELATED, Stance, Tag
from codemend_lsp.understanding.mentions import possible_names
from training.model.instance import Instance, background
from training.phrasebook.filling import Pieces, fill, fillers

Parts = list[Instance]

_OPENINGS = (
    "please |can you |could you |how do I |how to |how can I |I want to |I need to |"
    "I'd like to |is there a way to |now |also |just |let's |ok, |I would like to |help me |"
    "is it possible to |matplotlib |what's the best way to |and |make sure to |in the figure, "
).split("|")
_CLOSINGS = (
    " please|, please| thanks| a bit| for me| in the chart| on the graph| of the plot|"
    " in this figure| in matplotlib| for my paper| as well| too| instead|"
    " so it looks better| in the above plot| of this graph| thank you"
).split("|")
_JOINS = [" and "] * 10 + [", "] * 4 + [", and ", ", and ", "; ", " then ", ", then ", ", also "]
_JOINS += [" and also ", " but ", " & ", " + ", ". ", " plus ", " with ", " with "]
_STOPS = [". "] * 6 + [". Also ", ". Then ", ". And ", "; "]
_COMPLAINT = re.compile(r"\b(too|hard|hardly|barely|cannot|can't|looks?|is|are)\b")
_MARK_NOUN = re.compile(
    r"\bthe (\{marks?\}|(?:line|curve|bar|point|dot|marker|histogram|area|band|slice|series)s?\b)"
)
_PANEL_AFTER = (" in ", " on ", " for ", " of ", " only in ", " in ", " on ")
_ATTACHED = (
    "with ", "without ", "where ", "in which ", "showing ", "using ", "whose ", "that ", "having ",
    "omitting ", "leaving ", "hiding ",
)  # fmt: skip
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
    Tag.PLAIN: 0.02, Tag.JOIN: 0, Tag.VALUE: 0.05, Tag.TEXT: 0.25, Tag.SERIES: 0.7, Tag.PANEL: 0.2,
    Tag.SPARED_SERIES: 0.7, Tag.SPARED_PANEL: 0.2, Tag.CONDITION: 0.1, Tag.REST: 0.02,
}  # fmt: skip
_SWAPS = [*_TWINS, *((b, a) for a, b in _TWINS)]


def varied(pieces: Pieces, random: Random, is_plotting: bool = True) -> Pieces:
    """The same wish in other words, perhaps for one panel."""
    pieces = [(_swapped(text, random) if tag == Tag.PLAIN else text, tag) for text, tag in pieces]
    if is_plotting and all(tag != Tag.PANEL for _, tag in pieces):
        chance, panel = random.random(), fill("{panel}", "marks", random)
        if chance < 0.09:
            pieces = [*pieces, (random.choice(_PANEL_AFTER), Tag.PLAIN), *panel]
        elif chance < 0.112:
            pieces = [*pieces, *fill(random.choice(fillers()["sparing"]), "marks", random)]
        elif chance < 0.13:
            pieces = [
                (random.choice(["in ", "for ", "on "]), Tag.PLAIN),
                *panel,
                (", ", Tag.PLAIN),
                *pieces,
            ]
    return pieces


def with_series(phrase: str, random: Random) -> str:
    """Sometimes for one series only."""
    if re.search(r"\{[secr][:ep]|\{name", phrase) or random.random() > 0.3:
        return phrase
    aim = "{target}" if random.random() < 0.3 else r"the {series} \1"
    named, count = _MARK_NOUN.subn(aim, phrase, count=1)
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


def is_command(text: str) -> bool:
    return text.strip().partition(" ")[0].lower() in fillers()["verbs"]


def is_complaint(text: str) -> bool:
    return not is_command(text) and _COMPLAINT.search(text) is not None


def linked(first: Parts, join: str, second: Parts) -> Parts:
    if join == ". ":
        second = _starting(second, lambda text: text[:1].upper() + text[1:])
    return [*first[:-1], first[-1].then(join), *second]


def joined(wishes: list[Parts], random: Random) -> Parts:
    """In a sentence, in sentences, or as a list."""
    layout, parts = random.random(), wishes[0]
    bullet = random.choice(["{}) ", "{}. ", "- ", "* ", "", "", ""])
    if layout < 0.1 and len(wishes) > 1:
        parts = [
            replace(parts[0], pieces=[(bullet.format(1), Tag.JOIN), *parts[0].pieces]),
            *parts[1:],
        ]
    for number, wish in enumerate(wishes[1:], 2):
        join = ", " if number < len(wishes) and random.random() < 0.8 else random.choice(_JOINS)
        verb, _, rest = wish[0].text.partition(" ")
        is_repeated = verb.lower() == wishes[0][0].text.partition(" ")[0].lower()
        drops = join == " with " or random.random() < (0.7 if is_repeated else 0.15)
        if layout < 0.25:
            join = "\n" + bullet.format(number) if layout < 0.1 else random.choice(_STOPS)
        elif is_command(verb) and drops and rest:
            wish = _starting(wish, lambda text: text.partition(" ")[2])
        elif join == " with ":
            join = " and "
        parts = linked(parts, join, wish)
    return parts


def followed(wish: Parts, follow_up: Instance, random: Random) -> Parts:
    opening = follow_up.text.lower()
    is_sentence = is_command(opening) or opening.startswith(("it ", "its ", "they ", "their "))
    if opening.startswith(_ATTACHED):
        joins = [" ", " ", " ", ", ", " but " if opening.startswith("with") else ", "]
    elif opening.startswith(("in ", "at ", "on ")):
        joins = [", ", " and ", " but "]
    elif is_sentence or opening.startswith(("both", "all", "each")):
        joins = [" and ", " and ", ", ", ", ", ". "]
    else:
        joins = [" and ", " and ", " and ", ", ", ", ", " with ", " with ", ", with ", " using "]
    return linked(wish, random.choice(joins), [follow_up])


def as_sentence(parts: Parts, random: Random) -> Parts:
    end = random.choice([". ", ". ", "! "])
    if is_command(parts[0].text) and random.random() < 0.7:
        opening = random.choice(_OPENINGS)
        parts = _starting(parts, lambda text: opening + text[:1].lower() + text[1:])
        end = "? " if opening.startswith(("how", "is", "can", "could", "what")) else end
    parts = _starting(parts, lambda text: text[:1].upper() + text[1:])
    return [*parts[:-1], parts[-1].then(" " if parts[-1].text[-1] in ".?!" else end)]


def typed(parts: Parts, random: Random) -> Parts:
    """With the politeness, slips and punctuation of a real request."""
    is_plotting = all(UNRELATED not in part.answers[0] for part in parts if part.answers)
    if is_command(parts[0].text) and Stance.DO in parts[0].stances and random.random() < 0.22:
        opening = random.choice(_OPENINGS if is_plotting else _OPENINGS[:9])
        parts = _starting(parts, lambda text: opening + text[:1].lower() + text[1:])
    if parts[-1].text.rstrip()[-1] not in ".?!":
        parts = _ended(parts, random, is_plotting)
    parts = [replace(part, pieces=_slipped(part.pieces, random)) for part in parts]
    chance = random.random()
    if chance < 0.3:
        return _starting(parts, lambda text: text[:1].upper() + text[1:])
    case = str.title if chance < 0.31 else str.lower if chance < 0.36 else str
    return [
        replace(part, pieces=[(case(t) if g == Tag.PLAIN else t, g) for t, g in part.pieces])
        for part in parts
    ]


def _ended(parts: Parts, random: Random, is_plotting: bool) -> Parts:
    *others, last = parts
    chance = random.random() if is_plotting else 1
    if chance < 0.06:
        last = replace(last, pieces=[*last.pieces, (random.choice(_CLOSINGS), Tag.PLAIN)])
    elif chance < 0.1:
        join = random.choice([", ", ". ", " because ", " since ", " - ", " as "])
        *others, last = linked(parts, join, [background(random.choice(fillers()["aside"]))])
    elif chance < 0.11:
        aside = [background(random.choice(fillers()["aside"]))]
        *others, last = linked(aside, random.choice([", ", ". ", ", so ", " - "]), parts)
    return [*others, last.then(random.choice("....??!")) if random.random() < 0.25 else last]


def _starting(parts: Parts, change: Callable[[str], str]) -> Parts:
    (text, tag), *rest = [piece for piece in parts[0].pieces if piece[0]]
    pieces = [(change(text) if tag == Tag.PLAIN else text, tag), *rest]
    return [replace(parts[0], pieces=pieces), *parts[1:]]


def _slipped(pieces: Pieces, random: Random) -> Pieces:
    if random.random() < 0.1:
        pieces = [(re.sub(r"\b(the|a) ", "", t) if g == Tag.PLAIN else t, g) for t, g in pieces]
    index = random.randrange(len(pieces)) if random.random() < 0.1 else -1
    return [
        (_mistyped(text, random) if tag == Tag.PLAIN and at == index else text, tag)
        for at, (text, tag) in enumerate(pieces)
    ]


def in_script(parts: Parts, random: Random) -> frozenset[str]:
    """Data is nearly always a name of the script's, and other words are now and then."""
    if random.random() < 0.1:  # read from a file, or said in other words
        return frozenset()
    return frozenset(
        word.lower()
        for part in parts
        for text, tag in part.pieces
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
