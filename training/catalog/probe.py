"""Says what the installed libraries lack. `releases.py` runs it in older environments."""

from __future__ import annotations

import inspect
import json
import logging
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import matplotlib as mpl
import matplotlib.style
from tqdm import tqdm

from training.catalog.trial import Trial, failures


def lacks(source: str, name: str = "") -> bool:
    """A function, or a keyword of it. A registry lacks a name that it does not hold."""
    try:
        found = pkgutil.resolve_name(source)
    except (ImportError, AttributeError):
        return True
    if not name:
        return False
    if not inspect.isfunction(found) and not inspect.isclass(found):
        return name not in found
    parameters = inspect.signature(found).parameters
    # seaborn hands an unknown keyword to matplotlib, or drops it: neither does what was meant.
    takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters.values())
    return name not in parameters and (source.startswith("seaborn:") or not takes_any)


def _batches(trials: Sequence[Trial]) -> Iterator[list[Trial]]:
    """Each is one call, so it holds a keyword once."""
    for _, own in groupby(trials, lambda trial: trial.function):
        rounds: list[dict[tuple[str, ...], Trial]] = []
        for trial in own:
            if all(trial.path in taken for taken in rounds):
                rounds.append({})
            next(taken for taken in rounds if trial.path not in taken)[trial.path] = trial
        yield from ([*taken.values()] for taken in rounds)


def failing(probes: dict[str, list[Any]]) -> list[str]:
    """Each is the arguments of `lacks`, or the three fields of a trial."""
    missing = [key for key, probe in probes.items() if len(probe) < 3 and lacks(*probe)]
    trials = {Trial(p[0], tuple(p[1]), p[2]): key for key, p in probes.items() if len(p) == 3}
    batches = tqdm(list(_batches(sorted(trials))), "Trying", unit=" calls", disable=None)
    return missing + [trials[trial] for batch in batches for trial in failures(batch)]


if __name__ == "__main__":
    mpl.use("agg")
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    replies, sys.stdout = sys.stdout, sys.stderr
    json.dump(failing(json.load(sys.stdin)), replies)
