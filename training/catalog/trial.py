"""Calls each offered keyword with a sample of its type: `python -m training.catalog.trial`."""

from __future__ import annotations

import io
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
import matplotlib.pyplot as plt
import rtoml
from tqdm import tqdm

from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.library import catalog
from training.catalog.surface import matches

_TRIAL = rtoml.loads(Path(__file__).with_name("trial.toml").read_text("utf-8"))


class Trial(NamedTuple):
    function: str  # with its kind, as in `df.plot:bar`
    path: tuple[str, ...]  # a keyword, then dictionary keys
    value: str


def trials() -> dict[str, list[Trial]]:
    """By function. Needed arguments, data and positional-only ones are part of its call."""
    library, found = catalog(), {}
    for name in library.elements():
        for kind in (library.kinds(name) or [""]) if "@" not in name else []:
            key = f"{name}:{kind}" if kind else name
            function = library.function(name, kind)
            if function and function.owner != "artist" and _entry(_TRIAL["calls"], key):
                found[key] = list(_trials(key, (), function.parameters))
    return found


def _trials(key: str, path: tuple[str, ...], given: Mapping[str, Parameter]) -> Iterator[Trial]:
    for name, parameter in given.items():
        if not parameter.offered or parameter.required or not parameter.keyword:
            continue
        yield from _trials(key, (*path, name), parameter.keys)
        element = "@".join((key, *path, name))
        if name != "kind" and (value := _entry(_TRIAL["values"], element) or _sample(parameter)):
            yield Trial(key, (*path, name), value)


def _entry(table: Mapping[str, str], name: str) -> str | None:
    return next((text for patterns, text in table.items() if matches(name, patterns)), None)


def _sample(parameter: Parameter) -> str | None:
    if parameter.type == "switch":
        return "False" if parameter.default == "True" else "True"
    if parameter.type == "choice":
        return next((c for c in parameter.choices if c != parameter.default), parameter.default)
    return _TRIAL["samples"].get(parameter.type)


def failures(batch: Sequence[Trial]) -> dict[Trial, str]:
    """Tries one function's keywords together, and halves a batch that fails."""
    error = _error(batch) if batch else None
    if error is None:
        return {}
    if len(batch) == 1:
        return {batch[0]: error}
    return failures(batch[: len(batch) // 2]) | failures(batch[len(batch) // 2 :])


def _error(batch: Sequence[Trial]) -> str | None:
    namespace: dict[str, object] = {}
    try:
        with warnings.catch_warnings(), mpl.rc_context({"figure.figsize": (3, 2)}):
            warnings.simplefilter("ignore")
            warnings.simplefilter("error", mpl.MatplotlibDeprecationWarning)
            warnings.filterwarnings(
                "ignore", module="seaborn|pandas"
            )  # their own use of matplotlib
            exec(_TRIAL["setup"], namespace)
            exec(_code(batch), namespace)
            plt.gcf().savefig(io.BytesIO(), format="raw", dpi=40)
    except Exception as error:
        return f"{type(error).__name__}: {error}".splitlines()[0]
    finally:
        plt.close("all")
    return None


def _code(batch: Sequence[Trial]) -> str:
    """The function's call from trial.toml, with `call` bound to it and these keywords."""
    name, _, kind = batch[0].function.partition(":")
    function = catalog().function(name, kind)
    assert function is not None
    callee = name.replace(".gca.", ".gca().").replace(".gcf.", ".gcf().")
    keywords: dict[str, str] = {"kind": repr(kind)} if kind else {}
    dictionaries: dict[str, dict[str, str]] = {}
    for _, (keyword, *keys), value in batch:
        if keys:
            dictionaries.setdefault(keyword, {})[keys[0]] = value
        else:
            keywords[keyword] = value
    keywords |= {keyword: _display(entries) for keyword, entries in dictionaries.items()}
    bound = f"call = lambda *given, **named: {callee}(*given, **named | {_display(keywords)})"
    return f"{bound}\n{_entry(_TRIAL['calls'], batch[0].function)}"


def _display(entries: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{key!r}: {value}" for key, value in entries.items()) + "}"


def main(patterns: str) -> int:
    mpl.use("agg")
    batches = [batch for key, batch in trials().items() if matches(key, patterns)]
    failed = 0
    for batch in tqdm(batches, "Trying", unit=" functions"):
        for trial, error in failures(batch).items():
            tqdm.write(f"{'@'.join((trial.function, *trial.path))}={trial.value}  {error}")
            failed += 1
    print(f"{failed} of {sum(map(len, batches)):,} keywords failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:]) or "*"))
