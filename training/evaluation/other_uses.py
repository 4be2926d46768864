"""The paper's other uses of the model: code to code, code to words, and analogies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from statistics import mean

import numpy as np
from matplotlib.figure import Figure

from codemend_lsp.catalog.cookbook import is_element
from codemend_lsp.ranking.ranker import Ranker
from training.corpus.store import MinedFigure
from training.evaluation.ranking import Case, Ranks
from training.model.mined import NEAR_LINES

_CANDIDATE_CAPTIONS = 20
_MIRRORED = ("lim", "label", "ticks", "scale")


def next_element_cases(figures: Sequence[MinedFigure]) -> list[Case]:
    """Each call that brings a new function, given only the calls on the lines before it."""
    cases = []
    for figure in figures:
        for call in figure.calls if figure.weight == 1 else ():
            earlier = (c for c in figure.calls if 0 < call.line - c.line <= NEAR_LINES)
            context = frozenset(element for c in earlier for element in c.elements)
            if context and call.function not in context:
                cases.append(Case("", context, frozenset([call.function])))
    return cases


def next_functions(ranks: Ranks) -> Ranks:
    return lambda case: (e for e in ranks(case) if "@" not in e and e not in case.context)


def by_frequency(figures: Sequence[MinedFigure]) -> Ranks:
    counts = Counter(call.function for f in figures if f.weight == 1 for call in f.calls)
    commonest = [function for function, _ in counts.most_common()]
    return lambda _: commonest


def caption_accuracy(ranker: Ranker, cases: Sequence[Case]) -> float:
    """How often an element's own held-out phrase beats those of 19 other elements."""
    random, right = Random(0), []
    for case in cases:
        element = min(filter(is_element, case.answers))
        others = [other for other in cases if element not in other.answers]
        sentences = [other.request for other in random.sample(others, _CANDIDATE_CAPTIONS - 1)]
        best = max(
            [*sentences, case.request],
            key=lambda sentence: ranker.rank(sentence, case.context).probability(element),
        )
        right.append(best == case.request)
    return mean(right)


def symmetric_pairs() -> list[tuple[str, str]]:
    pairs = [(f"plt.x{name}", f"plt.y{name}") for name in _MIRRORED]
    pairs += [("plt.gca.invert_xaxis", "plt.gca.invert_yaxis")]
    return [*pairs, ("plt.gca.set_xticklabels", "plt.gca.set_yticklabels")]


def analogy_accuracy(ranker: Ranker, pairs: Iterable[tuple[str, str]]) -> float:
    pairs = list(pairs)
    return mean(ranker.analogy(a, b, c, 1)[0][0] == d for a, b in pairs for c, d in pairs if a != c)


def draw_pairs(ranker: Ranker, pairs: Sequence[tuple[str, str]], path: Path) -> None:
    """V_X in the plane of its first two principal components: the pairs lie parallel."""
    names = [name for pair in pairs for name in pair]
    vectors = np.array([ranker.vector(name) for name in names])
    vectors -= vectors.mean(axis=0)
    points = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:2].T
    figure = Figure(figsize=(8, 6), layout="constrained")
    axes = figure.add_subplot(title="Symmetric elements in V_X", xticks=[], yticks=[])
    for start, end in points.reshape(-1, 2, 2):
        axes.plot(*zip(start, end, strict=True), "o-")
    for name, point in zip(names, points, strict=True):
        label = name.rpartition(".")[2]
        axes.annotate(label, tuple(point), (5, 5), textcoords="offset points")
    axes.margins(0.15)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
