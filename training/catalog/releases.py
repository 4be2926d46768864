"""Finds the release that brought each function, keyword and value of the catalogue.

A scratch environment starts at the oldest supported libraries and is upgraded one release at a
time. Whatever starts to work at a step came with that release.
"""

from __future__ import annotations

import inspect
import json
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from codemend_lsp.catalog.availability import SINCE_FILE
from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.library import catalog
from training.catalog.signatures import entries_by_name
from training.catalog.surface import CLASSES, SURFACE, Entry, class_entries, resolve
from training.catalog.trial import Trial, trials

OLDEST = Path(__file__).with_name("oldest.txt")
# The release, and what to install for it. The last of each is what api.json was made from.
STEPS = {
    "seaborn 0.13": "seaborn==0.13.2",
    "matplotlib 3.9": "matplotlib==3.9.0",
    "pandas 2.2": "pandas==2.2.0",
    "matplotlib 3.10": "matplotlib==3.10.0",
    "pandas 2.3": "pandas==2.3.0",
    "pandas 3.0": "pandas==3.0.0",
    "matplotlib 3.11": "matplotlib==3.11.0",
    "pandas 3.1": "pandas==3.1.0",
}
_REGISTRIES = {"colormap": "matplotlib:colormaps", "style": "matplotlib.style:available"}

Probes = dict[str, list[Any]]  # by what they test; see `probe.failing`


def _definitions() -> Iterator[tuple[str, list[Any]]]:
    """That each function exists, with the keywords that its signature spells out."""
    holders = [name for name in SURFACE["returns"] if name not in ("Axes", "Figure")]
    for entry in [*entries_by_name().values(), *(e for h in holders for e in class_entries(h))]:
        source = _where(entry)
        yield entry.name, [source]
        if inspect.isfunction(function := resolve(source)):
            for name, p in inspect.signature(function).parameters.items():
                if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) and name != "self":
                    yield f"{entry.name}@{name}", [source, name]
    for kind in catalog().kinds("sns.catplot"):  # it hands these on, to functions that drop some
        for name in inspect.signature(resolve(f"seaborn:{kind}plot")).parameters:
            if name not in inspect.signature(resolve("seaborn:catplot")).parameters:
                yield f"sns.catplot:{kind}@{name}", [f"seaborn:{kind}plot", name]
    for kind, names in (("colormap", catalog().colormaps), ("style", catalog().styles)):
        yield from ((f"{kind}={name!r}", [_REGISTRIES[kind], name]) for name in names)


def _where(entry: Entry) -> str:
    """On the class that has a method, since the one that defines it may have changed."""
    if entry.pyplot or not entry.holder:
        return entry.source
    return f"{CLASSES[entry.holder]}.{entry.source.rpartition('.')[2]}"


def _element(trial: Trial) -> str:
    return "@".join((trial.function, *trial.path))


def _parameter(trial: Trial) -> Parameter:
    name, _, kind = trial.function.partition(":")
    found = catalog().parameter("@".join((name, *trial.path)), kind)
    assert found is not None
    return found


def _choices(working: list[Trial]) -> tuple[Probes, dict[str, list[str]]]:
    """Each value is tried on one function, and stands for all that share the parameter."""
    probes: Probes = {}
    stands_for: dict[str, list[str]] = {}
    for trial in sorted(working, key=lambda trial: not trial.function.startswith("plt.")):
        parameter = _parameter(trial)
        for value in parameter.choices:
            key = f"{parameter.source} {parameter.name} {value}"
            probes.setdefault(key, [trial.function, trial.path, value])
            stands_for.setdefault(key, []).append(f"{_element(trial)}={value}")
    return probes, stands_for


def _failing(python: Path, probes: Probes) -> Probes:
    command = [str(python), "-m", "training.catalog.probe"]
    reply = subprocess.check_output(command, input=json.dumps(probes), text=True)
    return {key: probes[key] for key in json.loads(reply)}


def _install(python: Path, *requirements: str) -> None:
    print("Installing", *requirements, file=sys.stderr)
    subprocess.check_call([python, "-m", "pip", "install", "--quiet", *requirements])


def arrivals(python: Path) -> dict[str, list[str]]:
    """By release. What works on the oldest libraries, or on none, is left out."""
    _install(python, "--requirement", str(OLDEST), "rtoml")
    missing = _failing(python, dict(_definitions()))
    keywords = [t for name, own in trials().items() if name not in missing for t in own]
    missing |= _failing(python, {f"{_element(t)} runs": list(t) for t in keywords})
    choices, stands_for = _choices([t for t in keywords if f"{_element(t)} runs" not in missing])
    missing |= _failing(python, choices)
    found = {}
    for release, requirement in STEPS.items():
        _install(python, requirement)
        left = _failing(python, missing)
        arrived = (
            stands_for.get(key, [key.removesuffix(" runs")]) for key in missing - left.keys()
        )
        found[release], missing = _shortest({name for names in arrived for name in names}), left
    return found


def _shortest(elements: set[str]) -> list[str]:
    """Without the keywords and values of what is new itself."""

    def parents(element: str) -> Iterator[str]:
        return (element[:at] for at, mark in enumerate(element) if mark in "@=")

    return sorted(each for each in elements if elements.isdisjoint(parents(each)))


def dumps(found: Mapping[str, list[str]]) -> str:
    return json.dumps({release: own for release, own in found.items() if own}, indent=0) + "\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        venv.create(scratch, with_pip=True)
        found = arrivals(Path(scratch, "bin", "python"))
    SINCE_FILE.write_text(dumps(found), "utf-8")
    print(*(f"{release}: {len(elements)}" for release, elements in found.items()), sep="\n")
