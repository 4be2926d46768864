"""Scripts for a phrase to be asked of, as bags of elements put together from the corpus."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from codemend_lsp.catalog.library import catalog
from training.corpus.store import MinedFigure

_ENOUGH_CALLS = 12


class Contexts:
    def __init__(self, figures: Sequence[MinedFigure], random: Random) -> None:
        self._random = random
        self._figures = [f for f in figures if f.weight == 1 and 2 <= len(f.calls) <= 25]
        self._calls: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        self._settings: list[str] = []
        for figure in figures:
            for call in figure.calls:
                self._calls[f"{call.function}:{call.kind}" if call.kind else call.function].append(
                    call.elements
                )
                function = catalog().function(call.function)
                if figure.weight == 1 and function and function.role not in ("draw", "query"):
                    self._settings.append(call.function)
        self._drawings = catalog().family("marks")

    def likely(self, markers: Iterable[str]) -> str:
        """Rare functions are drawn more often than they are written, so that each is learnt."""
        ordered = sorted(markers)
        weights = [(len(self._calls.get(marker, ())) + 30) ** 0.6 for marker in ordered]
        return self._random.choices(ordered, weights)[0]

    def call(self, marker: str) -> set[str]:
        """The elements of one call of a function."""
        random, (name, _, kind) = self._random, marker.partition(":")
        function = catalog().function(name, kind)
        if function is None:
            return {marker, "plt.twinx"} if marker == "trait:twin" else {marker}
        kind = kind or catalog().default_kind(name)
        marker = f"{name}:{kind}" if kind else name
        elements = {name, marker}
        if len(self._calls.get(marker, ())) > random.randrange(_ENOUGH_CALLS):
            elements.update(random.choice(self._calls[marker]))
        else:
            common = [
                p for p in ("data", "x", "y", "hue", "color", "label") if function.parameter(p)
            ]
            elements.update(f"{name}@{p}" for p in common if random.random() < 0.5)
        if library := {"df": "import:pd", "sns": "import:sns"}.get(name.partition(".")[0]):
            elements |= {library, "import:pd"} if random.random() < 0.8 else {library}
        return elements | ({"trait:3d"} if catalog().in_family("surfaces", name) else set())

    def around(self, markers: Sequence[str]) -> set[str]:
        """A script with these calls, whatever else it has."""
        random = self._random
        draws = any(self._draws(marker) for marker in markers)
        if random.random() < (0.15 if draws else 0.35):
            context = set(random.choice(self._figures).context)
        else:
            context = self.imports()
            others = (not draws and random.random() < 0.92) + (random.random() < 0.2)
            added = [self.likely(self._drawings) for _ in range(others)]
            added += random.choices(self._settings, k=random.choice([0, 1, 2, 3, 5, 7, 9]))
            added += ["trait:panels", "plt.subplots"] if random.random() < 0.15 else []
            context.update(*map(self.call, added))
        return context.union(*map(self.call, markers))

    def imports(self) -> set[str]:
        return {marker for marker in ("import:pd", "import:sns") if self._random.random() < 0.2}

    @staticmethod
    def _draws(marker: str) -> bool:
        function = catalog().function(*marker.split(":"))
        return function is not None and function.role == "draw"
