"""A tidy, as a multiple of one rerun of the same script."""

from __future__ import annotations

from itertools import count
from random import Random
from statistics import median

from codemend_lsp.checks.seen.mending import Goal, mend
from codemend_lsp.documents.joined import Joined
from codemend_lsp.features.trials import Trial
from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.script.reader import Reader
from training.benchmark.timing import LEAST_TURNS, Times, once
from training.tidying.cases import everyday, shrunk

_turns = count()


def tidying() -> dict[str, object]:
    """Over one crowded figure of each everyday kind. The tidy includes its first look."""
    with Previewer() as previewer:
        rows = [
            _times(previewer, case.code) for case in filter(None, map(shrunk, everyday(Random(0))))
        ]
    reruns, looks, tidies = zip(*rows, strict=True)
    return {
        "one rerun": Times(list(reruns)),
        "a rerun that looks": Times(list(looks)),
        "a tidy": Times(list(tidies)),
        "times one rerun": Times([tidy / rerun for rerun, _, tidy in rows]),
        "the same, once looked at": Times([(tidy - look) / rerun for rerun, look, tidy in rows]),
    }


def _times(previewer: Previewer, code: str) -> tuple[float, float, float]:
    def trial() -> Trial:
        """Of a text that has not been drawn before, so that no picture is remembered."""
        return Trial(
            previewer, Joined([code.replace("n, k =", f"_ = {next(_turns)}; n, k =")]), None
        )

    def tidy() -> bool:
        own = trial()
        mend(Reader().read(own.joined.text), own.look, own.look(), 0, Goal())
        return True

    trial().draw()  # loads the libraries
    rerun = median(once(lambda: trial().draw().pictures) for _ in range(LEAST_TURNS))
    return rerun, once(lambda: trial().look().pictures), once(tidy)
