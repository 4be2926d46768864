"""The paper's instances, which need no phrase: from docstrings, comments and code alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from codemend_lsp.catalog.cookbook import function_of
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import Tag
from training.corpus.store import MinedCall, MinedFigure
from training.model.contexts import Contexts
from training.model.instance import Instance
from training.phrasebook.answers import element_needs
from training.phrasebook.filling import SLOT_TAGS, fill, fillers

NEAR_LINES = 5
_SPELT_OUT = (
    "set the {name} of the {function} to {value}",
    "{function} {name} {value}",
    "use {value} as the {name} of the {function}",
    "{name} {value}",
    "change the {function} {name}",
)


class Mined:
    def __init__(self, figures: Sequence[MinedFigure], contexts: Contexts, random: Random) -> None:
        self._figures, self._contexts, self._random = figures, contexts, random
        self._weights = [figure.weight * len(figure.calls) ** 0.5 for figure in figures]

    def described(self, element: str, description: str) -> Instance:
        """The paper's instance, or the element's own name as someone who knows the API says it."""
        random, contexts = self._random, self._contexts
        function, _, keyword = element.partition("@")
        needs = element_needs(element)
        markers = [contexts.likely(needs)] if needs else [function] * (random.random() < 0.5)
        context, right = frozenset(contexts.around(markers)), (frozenset([element]),)
        parameter = catalog().parameter(element) if keyword else None
        if parameter is None or random.random() < 0.5:
            return Instance(
                [(" ".join(description.split()[:18]), Tag.PLAIN)], context, right, weight=0.3
            )
        slot = parameter.type if parameter.type in SLOT_TAGS and parameter.type in fillers() else ""
        choice = (
            random.choice(parameter.choices or ("True",))
            .strip("'")
            .replace("}", "")
            .replace("{", "")
        )
        phrase = random.choice(_SPELT_OUT).format(
            name=keyword.replace("@", " ").replace("_", random.choice("_ ")),
            function=function.rpartition(".")[2].replace("set_", ""),
            value=f"{{{slot}}}" if slot else f"{{v:{choice or 'none'}}}",
        )
        return Instance(
            fill(phrase, "marks", random), context, right, "set", tagged=True, weight=0.3
        )

    def commented(self) -> Iterator[Instance]:
        for figure in self._figures:
            for call in figure.calls:
                if 1 < len(call.comment.split()) <= 12 and figure.weight == 1:
                    context = self._near(figure, call, frozenset(call.elements))
                    right = (frozenset(call.elements),)
                    yield Instance([(call.comment, Tag.PLAIN)], context, right, weight=0.2)

    def unasked(self, count: int) -> list[Instance]:
        """Code to code: one element, from some of those near it."""
        found = []
        for figure in self._random.choices(self._figures, self._weights, k=count):
            call = self._random.choice(figure.calls)
            named = [e for e in call.elements if not e.rpartition("@")[2].isdigit()]
            element = (
                call.function
                if self._random.random() < 0.5
                else self._random.choice(named or [call.function])
            )
            own = {e for e in call.elements if e.startswith(element)} | {f"{element}:{call.kind}"}
            found.append(
                Instance(
                    [],
                    self._near(figure, call, frozenset(own)),
                    (frozenset([element]),),
                    weight=0.3,
                )
            )
        return found

    def _near(self, figure: MinedFigure, call: MinedCall, hidden: frozenset[str]) -> frozenset[str]:
        """The paper drops half of them; a whole context is what the server sends."""
        kept = self._random.choice([0.5, 1])
        near = {
            e for c in figure.calls if abs(c.line - call.line) <= NEAR_LINES for e in c.elements
        }
        near |= {marker for marker in figure.context if ":" in marker}
        dropped = {e for e in near if function_of(e) in hidden}
        return frozenset(e for e in sorted(near - hidden - dropped) if self._random.random() < kept)
