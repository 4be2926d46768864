"""Fits the scores to the executable cases, and shows how well they hold on cases left out."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from tqdm import tqdm

from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting import scoring
from codemend_lsp.suggesting.suggester import Query, Suggester
from training.evaluation.cases import Case, batches

_BANDS = (0, 0.3, 0.7, 0.9, 1.01)
_FOLDS = 5
_SECOND_ROWS = 4  # one case in so many also has its second row run
# Misses on these cases were mended, so new requests go wrong about twice as often as they do.
_WRONG_WEIGHT = 2.0
# The cases hold no request that should be declined, so the fit is drawn towards plain belief.
_PRIOR = {"belief": 1.0, "leaves_out": -3.0}
_PULL, _PULL_ON_BELIEF = 30.0, 1000.0
_NAMES = (*scoring.Evidence._fields, "bias")


class Row(NamedTuple):
    script: str
    features: np.ndarray  # one line for each wish
    fixed: float  # the part of its score that is not fitted
    is_first: bool
    is_right: bool


def rows_of(suggester: Suggester, cases: Sequence[Case]) -> Iterator[Row]:
    for number, case in enumerate(tqdm(cases, desc="running cases", disable=None)):
        found = suggester.suggest(Query(Reader().read(case.code), case.request))
        for place, row in enumerate(islice(found, 1 + (number % _SECOND_ROWS == 0))):
            if row.evidence:
                fixed = row.score / np.prod([scoring.chance(one) for one in row.evidence])
                verdict = case.verdict(apply_changes(case.code, row.changes))
                features = np.array([one.features() for one in row.evidence], float)
                yield Row(case.script, features, min(1, fixed), not place, verdict == "right")


def scores(weights: np.ndarray, rows: Sequence[Row]) -> np.ndarray:
    return np.array([row.fixed * expit(row.features @ weights).prod() for row in rows])


def fitted(rows: Sequence[Row]) -> np.ndarray:
    right = np.array([row.is_right for row in rows])

    prior = np.array([_PRIOR.get(name, 0) for name in _NAMES])
    pull = np.array([_PULL_ON_BELIEF if name == "belief" else _PULL for name in _NAMES])

    def loss(weights: np.ndarray) -> float:
        chances = scores(weights, rows).clip(1e-6, 1 - 1e-6)
        costs = -np.where(right, np.log(chances), _WRONG_WEIGHT * np.log(1 - chances))
        return costs.sum() + pull @ (weights - prior) ** 2

    return minimize(loss, prior).x


def report(rows: Sequence[Row]) -> None:
    """Each script's first rows are scored by a fit that saw none of that script's cases."""
    fold = {name: n % _FOLDS for n, name in enumerate(dict.fromkeys(row.script for row in rows))}
    pairs: list[tuple[float, bool]] = []
    for number in range(_FOLDS):
        own = [row for row in rows if fold[row.script] == number and row.is_first]
        weights = fitted([row for row in rows if fold[row.script] != number])
        pairs += zip(scores(weights, own), (row.is_right for row in own), strict=True)
    for low, high in pairwise(_BANDS):
        if band := [pair for pair in pairs if low <= pair[0] < high]:
            score, right = np.mean(band, axis=0)
            print(f"from {low}: {len(band)} first rows, mean score {score:.2f}, right {right:.2f}")


def calibrate(rows: Sequence[Row]) -> None:
    weights = dict(zip(_NAMES, fitted(rows).round(3).tolist(), strict=True))
    scoring.WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    report(rows)


if __name__ == "__main__":
    every = [case for cases in batches().values() for case in cases]
    calibrate(list(rows_of(Suggester(Ranker()), every)))
