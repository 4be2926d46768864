"""What the model tells apart: labels, context markers and manners."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from codemend_lsp.catalog.cookbook import element_of, function_of, is_element, recipes
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import PLAIN_MANNERS, UNRELATED, subject_marker
from training.corpus.store import MinedFigure
from training.phrasebook.answers import TRAITS, answers, expand
from training.phrasebook.reading import Intent

LEAST_SEEN = 10  # for a context element, as in the paper
_CAPTIONS_KEPT = 4


class Space:
    def __init__(self, intents: Sequence[Intent], figures: Sequence[MinedFigure]) -> None:
        self._intents = intents
        self._captioned = [intent for intent in intents if not intent.follows]
        phrased = [answer.label for intent in intents for answer in answers(intent)]
        written = [name for name in recipes() if "@" not in name and catalog().knows(name)]
        self.labels = list(dict.fromkeys([UNRELATED, *catalog().elements(), *written, *phrased]))
        self.label_index = {label: index for index, label in enumerate(self.labels)}
        self.elements = [UNRELATED, *map(element_of, self.labels[1:])]
        self.needs = [_needs(label) for label in self.labels]
        self.subjects = [
            frozenset(map(subject_marker, _functions(needs) | {function_of(element)}))
            for element, needs in zip(self.elements, self.needs, strict=True)
        ]
        seen = Counter(marker for figure in figures for marker in figure.context)
        markers = {marker for marker, count in seen.items() if count >= LEAST_SEEN}
        markers |= {function_of(element) for element in self.elements}.union(
            *self.needs, *self.subjects
        )
        markers |= {f"trait:{trait}" for trait in TRAITS} | {"import:pd", "import:sns"}
        markers |= {label for label in phrased if is_element(label)}
        self.contexts = ["", *sorted(markers)]  # the first is in every context
        self.context_index = {marker: index for index, marker in enumerate(self.contexts)}
        literals = {phrase.manner for intent in intents for phrase in intent.phrases}
        self.manners = [*PLAIN_MANNERS, *sorted(literals - set(PLAIN_MANNERS))]

    @cached_property
    def label_manners(self) -> dict[str, list[int]]:
        found: dict[str, set[int]] = defaultdict(set)
        for intent in self._intents:
            manners = {self.manners.index(phrase.manner) for phrase in intent.phrases}
            for answer in answers(intent):
                found[answer.label] |= manners
        return {label: sorted(manners) for label, manners in found.items()}

    @cached_property
    def captions(self) -> list[str]:
        return [intent.caption for intent in self._captioned]

    @cached_property
    def label_captions(self) -> dict[str, list[int]]:
        """Of the intents that name a label, those that are most about it first."""
        found: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for index, intent in enumerate(self._captioned):
            removes = all(phrase.manner == "off" for phrase in intent.phrases)
            for answer in answers(intent):
                if removes and is_element(answer.label) and "@" not in answer.label:
                    continue  # "Remove a line" is no caption for a call that draws one
                found[answer.label].append((answer.place, -len(intent.phrases), index))
        return {
            label: list(dict.fromkeys(index for *_, index in sorted(rows)))[:_CAPTIONS_KEPT]
            for label, rows in found.items()
        }


def _functions(markers: frozenset[str]) -> set[str]:
    return {marker.partition(":")[0] for marker in markers if "." in marker}


def _needs(label: str) -> frozenset[str]:
    return next(expand(label), (label, frozenset()))[1]
