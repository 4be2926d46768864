"""The paper's table: how high the right element ranks, given words, code or both."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean

import numpy as np
from tqdm import tqdm

from codemend_lsp.catalog.cookbook import element_of, function_of
from codemend_lsp.ranking.labels import UNRELATED
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.script.reader import Reader
from training.corpus.store import MinedFigure
from training.model.contexts import Contexts
from training.model.instance import WISHING
from training.model.phrased import Phrased
from training.phrasebook.answers import answers
from training.phrasebook.reading import Intent

_DEEPEST = 200  # a lower rank counts as none


@dataclass(frozen=True)
class Case:
    request: str
    context: frozenset[str]
    answers: frozenset[str]


Ranks = Callable[[Case], Iterable[str]]


def held_out_cases(intents: Sequence[Intent], figures: Sequence[MinedFigure]) -> list[Case]:
    """Phrases that training never sees, each asked of a script made from held-out files."""
    random = Random(0)
    phrased = Phrased(Contexts(figures, random), random)
    asked = (
        phrased.asked(intent, phrase)
        for intent in intents
        if answers(intent) and UNRELATED not in intent.labels and not intent.follows
        for phrase in intent.phrases
        if phrase.held_out and phrase.stance in (None, *WISHING) and "{b:" not in phrase.text
    )
    return [
        Case(
            one.text, one.context, frozenset(element_of(a) for group in one.answers for a in group)
        )
        for one in asked
    ]


def file_cases(path: Path) -> list[Case]:
    """JSON lines with `code`, `query` and `answers`."""
    cases = []
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        script = Reader().read(row["code"])
        context = script.context(script.figure_at(None))
        cases.append(Case(row["query"], context, frozenset(row["answers"])))
    return cases


def modalities(ranker: Ranker) -> dict[str, Ranks]:
    def best(request: str, context: frozenset[str]) -> Iterator[str]:
        return (element for element, _ in ranker.rank(request, context).best())

    return {
        "words only": lambda case: best(case.request, frozenset()),
        "code only": lambda case: best("", case.context),
        "bimodal": lambda case: best(case.request, case.context),
    }


def bm25(descriptions: Mapping[str, str]) -> Ranks:
    """Over each element's name and docstring, doubled where the script has its function."""
    from rank_bm25 import BM25Okapi

    def terms(text: str) -> list[str]:
        return re.findall(r"[a-z]+", text.lower())

    elements = list(descriptions)
    index = BM25Okapi([terms(f"{element} {text}") for element, text in descriptions.items()])

    def ranks(case: Case) -> Iterator[str]:
        boost = [1 + (function_of(element) in case.context) for element in elements]
        scores = index.get_scores(terms(case.request)) * boost
        return (elements[at] for at in np.argsort(-scores, kind="stable"))

    return ranks


def figures_of(ranks: Ranks, cases: Sequence[Case], name: str = "") -> dict[str, float]:
    places = []
    for case in tqdm(cases, desc=name, leave=False, disable=None):
        ranked = enumerate(islice(ranks(case), _DEEPEST), 1)
        places.append(next((place for place, one in ranked if one in case.answers), np.inf))
    recalls = {f"R@{k}": mean(place <= k for place in places) for k in (1, 5, 10)}
    return {"MRR": mean(1 / place for place in places), **recalls}
