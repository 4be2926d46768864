"""Orders the examples for a request."""

import math
import re
from collections import Counter
from collections.abc import Callable

from codemend_lsp.gallery.examples import Example, examples

# Below this the model has no opinion, and the titles decide.
_FLOOR = 1e-3
_BELIEVED = 0.5
_STEM_LENGTH = 5
_ANY_PLOT = frozenset("chart diagr figur graph plot".split())
_FILLERS = frozenset("a an and as at by for from in its of on or the to with".split())


def search(request: str, score: Callable[[str], float], limit: int | None = None) -> list[Example]:
    """`score` gives the model's probability of a function. Among equals, the shorter is first.

    Empty if no title has a word of the request and the model believes in no example.
    """
    asked = _stems(request)
    if not asked - _ANY_PLOT:
        return _one_of_each_first()[:limit]
    stems = {example: _stems(f"{example.title} {example.id}") for example in examples()}
    counts = Counter(stem for found in stems.values() for stem in found)
    belief = {f: math.log(score(f) + _FLOOR) for f in {e.function for e in examples()}}
    is_named = any(stem.startswith(word) for word in asked - _ANY_PLOT for stem in counts)
    if not is_named and max(belief.values()) < math.log(_BELIEVED):
        return []

    def fit(example: Example) -> float:
        rarities = (math.log(len(stems) / counts[stem]) for stem in asked & stems[example])
        return belief[example.function] + math.fsum(rarities)

    return sorted(examples(), key=fit, reverse=True)[:limit]


def _one_of_each_first() -> list[Example]:
    shortest = {example.function: example for example in reversed(examples())}
    return sorted(examples(), key=lambda example: shortest[example.function] is not example)


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"\w+", text.lower())) - _FILLERS
    return {word.removesuffix("s")[:_STEM_LENGTH] for word in words}
