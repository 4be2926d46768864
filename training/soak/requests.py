"""Varied requests for a script: mostly phrases that suit it, and some that nobody should type."""

from __future__ import annotations

from collections.abc import Set
from random import Random

from codemend_lsp.catalog.cookbook import function_of
from training.phrasebook.filling import family_of, fill
from training.phrasebook.reading import Intent, intents

ODD = (
    "",
    "?",
    "   \n\t",
    "😀 图例 もっと大きく",
    'title it "it\'s" \\ {x} $y ${z} %s \\N \\x \\',
    "label the x axis '''); import os; ('''",
    "title: first\nsecond\r\nthird",
    'set the title to "a\u2028b\x0cc\x00d # e"',
    "title it “\ud83d”",
    "line width 1e999",
    "font size -0",
    "x limits from nan to inf",
    f"rotate the labels by {'9' * 400} degrees",
    "use 007 bins",
    "make it 0 times thicker",
    "figure size 1/0 by 3",
    "a grid of 0 by 99999 panels",
    "alpha=((( lw=) color=#",
    "class=3 lambda=x for=in",
    "legend ncol=2, ncols=3, loc=best",
    "colour the 999th line #12",
    "save as C:\\new\\table.png",
    "format the ticks as {:.2f} or %d or {x",
    "remove everything",
    "the the the the",
    "² ½ ٣ thicker",
)
_ODD_SHARE, _JOINED_SHARE, _SUITED_SHARE = 0.08, 0.15, 0.5


class Requests:
    def __init__(self) -> None:
        self._intents = [intent for intent in intents() if intent.phrases]
        self._by_function: dict[str, list[Intent]] = {}
        for intent in self._intents:
            for function in {*map(function_of, intent.labels), *intent.within}:
                self._by_function.setdefault(function, []).append(intent)

    def one(self, context: Set[str], random: Random) -> str:
        """`context` holds the elements of the figure asked about."""
        if random.random() < _ODD_SHARE:
            return random.choice(ODD)
        count = random.randint(2, 4) if random.random() < _JOINED_SHARE else 1
        joint = random.choice([" and ", ", ", ". ", "\n"])
        return joint.join(self._phrase(context, random) for _ in range(count))

    def _phrase(self, context: Set[str], random: Random) -> str:
        function = random.choice(sorted(context & self._by_function.keys()) or [""])
        suited = self._by_function.get(function) if random.random() < _SUITED_SHARE else None
        phrase = random.choice(random.choice(suited or self._intents).phrases)
        return "".join(words for words, _ in fill(phrase.text, family_of(function), random))
