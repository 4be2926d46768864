"""The bimodal model: p(label | code, request), for each part of a request."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from codemend_lsp.errors import Refusal
from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.chart_tagger import ChartTagger
from codemend_lsp.ranking.encoder import Encoder
from codemend_lsp.ranking.labels import UNRELATED
from codemend_lsp.ranking.parts import Part, last_break, parts_of
from codemend_lsp.ranking.tokens import tokenise

_FIRST_SORTED, _THEN_SORTED = 40, 400  # labels; most callers need no more


@dataclass(frozen=True)
class Ranking:
    ranker: Ranker
    probabilities: np.ndarray  # by label

    @property
    def unrelated(self) -> bool:
        return self.of_label(UNRELATED) > 0.5

    def of_label(self, label: str) -> float:
        index = self.ranker.index.get(label)
        return 0.0 if index is None else float(self.probabilities[index])

    def probability(self, element: str) -> float:
        """With the recipes whose main change it is."""
        recipes = self.ranker.recipes_by_element.get(element, ())
        return self.of_label(element) + sum(map(self.of_label, recipes))

    def function_probability(self, function: str) -> float:
        return float(self.probabilities[self.ranker.by_function.get(function, [])].sum())

    def labels(self) -> Iterator[tuple[str, float]]:
        """Best first."""
        yield from self._likeliest
        yield from self._sorted(self._tiers[_FIRST_SORTED:_THEN_SORTED])
        yield from self._sorted(self._tiers[_THEN_SORTED:])

    def among(self, labels: Iterable[str]) -> Iterable[tuple[str, float]]:
        """Those that the model knows, best first."""
        known = self.ranker.index
        return self._sorted(np.array([known[label] for label in labels if label in known], int))

    @cached_property
    def _tiers(self) -> np.ndarray:
        tiers = (-self.probabilities).argpartition(_THEN_SORTED)
        some = tiers[:_THEN_SORTED]
        some[:] = some[(-self.probabilities[some]).argpartition(_FIRST_SORTED)]
        return tiers

    @cached_property
    def _likeliest(self) -> list[tuple[str, float]]:
        return list(self._sorted(self._tiers[:_FIRST_SORTED]))

    def _sorted(self, indexes: np.ndarray) -> Iterator[tuple[str, float]]:
        scores, names = self.probabilities[indexes], self.ranker.labels
        order = (-scores).argsort(kind="stable")
        pairs = zip(indexes[order].tolist(), scores[order].tolist(), strict=True)
        return ((names[index], score) for index, score in pairs if names[index] != UNRELATED)

    def best(self) -> Iterator[tuple[str, float]]:
        """Elements, best first."""
        seen = set()
        for label, probability in self.labels():
            element = self.ranker.recipes.get(label, label)
            if element not in seen:
                seen.add(element)
                yield element, probability


class Ranker:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder = folder or artefacts.shipped_folder()
        manifest = artefacts.read_manifest(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / artefacts.TOKENIZER))
        self._encoder = Encoder(folder)
        self._scorer = artefacts.session(folder / artefacts.SCORER)
        self.labels: list[str] = manifest["labels"]
        self.index = {label: index for index, label in enumerate(self.labels)}
        self.recipes: Mapping[str, str] = manifest["recipes"]  # the element of each
        self._contexts = {marker: index for index, marker in enumerate(manifest["contexts"])}
        self._manners: list[str] = manifest["manners"]
        self._label_manners: Mapping[str, list[int]] = manifest["label_manners"]
        self._captions: list[str] = manifest["captions"]
        self._label_captions: Mapping[str, list[int]] = manifest["label_captions"]
        self.read = lru_cache(maxsize=256)(self._read)
        self.rank = lru_cache(maxsize=16)(self._rank)
        self.manners_of = lru_cache(maxsize=1024)(self._manners_of)

    def _read(self, text: str, names: frozenset[str] = frozenset()) -> tuple[Part, ...]:
        """`names` are the words, in lower case, that the script uses as its own."""
        text = text.encode(errors="replace").decode()  # the tokeniser refuses lone surrogates
        tokens = tokenise(self._tokenizer, text, names)
        if tokens.cut:
            cut = last_break(text, tokens)
            return self.read(text[:cut], names) + self.read(text[cut:], names)
        return tuple(parts_of(text, tokens, self._encoder.run(tokens), self._manners))

    def _rank(self, request: str, context: frozenset[str]) -> Ranking:
        """For a text that is taken as one wish."""
        return self.score(self._whole(request.strip()), context)

    def _whole(self, text: str) -> np.ndarray:
        total = sum(part.vector * (1 + len(part.words)) for part in self.read(text))
        return total / np.linalg.norm(total)

    def score(self, vector: np.ndarray, context: Set[str]) -> Ranking:
        known = [self._contexts[marker] for marker in context if marker in self._contexts]
        inputs = {"request": vector[None], "context": np.array([0, *sorted(known)])}
        return Ranking(self, self._scorer.run(None, inputs)[0][0])

    def _manners_of(self, label: str) -> frozenset[str]:
        """Those that the phrasebook has for it."""
        return frozenset(self._manners[index] for index in self._label_manners.get(label, ()))

    def captions_of(self, label: str) -> list[str]:
        return [self._captions[index] for index in self._label_captions.get(label, ())]

    def related(self, element: str, limit: int) -> list[tuple[str, float]]:
        return self._nearest(self.vector(element), [element], limit)

    def analogy(self, a: str, b: str, c: str, limit: int) -> list[tuple[str, float]]:
        """What is to `c` as `b` is to `a`, among functions or keywords as deep as `c`."""
        vector = self.vector(b) - self.vector(a) + self.vector(c)
        nearest = self._nearest(vector, [a, b, c], len(self.labels))
        return [pair for pair in nearest if pair[0].count(".") == c.count(".")][:limit]

    def vector(self, element: str) -> np.ndarray:
        """Its row of V_X, of length one."""
        if element not in self.index:
            raise Refusal(f"The model does not know the element {element}.")
        return self._vectors[self.index[element]]

    def _nearest(self, vector: np.ndarray, given: list[str], limit: int) -> list[tuple[str, float]]:
        """Of the sort of the last one given: a function's own keywords would crowd out the rest."""
        likeness = self._vectors @ (vector / np.linalg.norm(vector))
        order = ((self.labels[index], float(likeness[index])) for index in np.argsort(-likeness))
        others = {*given, UNRELATED, *self.recipes}
        alike = (pair for pair in order if pair[0].count("@") == given[-1].count("@"))
        return [pair for pair in alike if pair[0] not in others][:limit]

    @cached_property
    def chart_tagger(self) -> ChartTagger:
        return ChartTagger(artefacts.shipped_folder(), self._tokenizer, self._encoder.rows)

    @cached_property
    def _vectors(self) -> np.ndarray:
        vectors = np.load(self._folder / artefacts.VECTORS).astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    @cached_property
    def recipes_by_element(self) -> Mapping[str, list[str]]:
        found: dict[str, list[str]] = {}
        for recipe, element in self.recipes.items():
            found.setdefault(element, []).append(recipe)
        return found

    @cached_property
    def by_function(self) -> Mapping[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, label in enumerate(self.labels):
            found.setdefault(self.recipes.get(label, label).partition("@")[0], []).append(index)
        return found
