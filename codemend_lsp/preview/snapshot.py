"""A kernel's state as code, so that a cell can be drawn without running the earlier ones."""

from __future__ import annotations

import inspect
import io
import json
import pickle
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

MOST_BYTES = 200 * 2**20  # of one value
_SPELT_OUT = 200  # items; so short a list is written as a literal, which the checks can read
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_LOAD = '__import__("""pickle""").load(open({}, """rb"""))'
_USUAL = ("matplotlib", "numpy", "pandas", "seaborn")  # a repair may use them
_PLAIN = (bool, int, float, str, type(None))


class Snapshot(NamedTuple):
    code: str
    missing: list[str]  # names that the cell may need, whose values cannot leave the kernel


def imports_of(namespace: dict[str, Any]) -> str:
    """They may have come from a start-up file or `%run`, which no history shows."""
    return "\n".join(
        f"import {module.__name__}" + f" as {name}" * (name != module.__name__)
        for name, module in list(namespace.items())
        if isinstance(module, ModuleType) and not name.startswith("_")
    )


def snapshot(namespace: dict[str, Any], cell: str, folder: Path) -> Snapshot:
    """Of what the cell mentions, and of matplotlib's settings. Values are stored in `folder`."""
    needed = dict(_needed(namespace, cell, set()))
    modules = {
        name: value
        for name, value in namespace.items()
        if isinstance(value, ModuleType) and (name in needed or value.__name__.startswith(_USUAL))
    }
    pandas = {name: value for name, value in modules.items() if value.__name__ == "pandas"}
    lines, missing = [imports_of(modules), *_style(folder)], []
    # A function's defaults need their values first.
    for name in sorted(needed.keys() - modules, key=lambda n: (_is_own(needed[n]), n)):
        try:
            lines.append(_binding(name, needed[name], folder / f"{len(lines)}.pickle", pandas))
        except Exception:  # pickling runs the value's own code
            missing.append(name)
    return Snapshot("\n".join(lines), missing)


def _needed(namespace: dict[str, Any], code: str, seen: set[str]) -> Iterator[tuple[str, Any]]:
    for name in _NAME.findall(code):
        if name in namespace and name not in seen and name not in ("_", "get_ipython"):
            seen.add(name)
            yield name, namespace[name]
            if _is_own(namespace[name]):
                yield from _needed(namespace, _source(namespace[name]), seen)


def _is_own(value: object) -> bool:
    return isinstance(value, FunctionType) and value.__module__ == "__main__"


def _source(function: FunctionType) -> str:
    try:
        return inspect.getsource(function)
    except OSError:
        return ""


def _binding(name: str, value: Any, file: Path, pandas: dict[str, Any]) -> str:
    if _is_own(value) and re.match(rf"def {name}\(|{name} = lambda\b", source := _source(value)):
        return source
    items = value if type(value) in (list, tuple) and len(value) <= _SPELT_OUT else [value]
    if all(type(item) in _PLAIN and repr(item) not in ("nan", "inf", "-inf") for item in items):
        return f"{name} = {_spelt(value)}"
    for alias, module in pandas.items():
        if isinstance(value, module.DataFrame):  # so that the checks know it for a table
            return f"{name} = {alias}.read_pickle({_stored(value, file)})"
    return f"{name} = {_LOAD.format(_stored(value, file))}"


def _spelt(value: Any) -> str:
    """Strings get triple quotes, which say nothing of the quotes that edits should use."""
    if isinstance(value, list | tuple):
        items = "".join(f"{_spelt(item)}, " for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return f'""{json.dumps(value, ensure_ascii=False)}""' if isinstance(value, str) else repr(value)


def _style(folder: Path) -> list[str]:
    if not (matplotlib := sys.modules.get("matplotlib")):
        return []
    defaults, own = matplotlib.rcParamsDefault, ("backend", "interactive")
    changed = {
        key: matplotlib.rcParams[key]
        for key in matplotlib.rcParams
        if key not in own and matplotlib.rcParams[key] != defaults.get(key)
    }
    loaded = _LOAD.format(_stored(changed, folder / "style.pickle"))
    return [f"__import__({_spelt('matplotlib')}).rcParams.update({loaded})"]


class _Limited(io.FileIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > MOST_BYTES:
            raise OverflowError
        return super().write(data)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType) and value.__module__ == "__main__":
            raise pickle.PicklingError  # it is stored by its name, which only the kernel knows
        return NotImplemented


def _stored(value: Any, file: Path) -> str:
    """Gives the file's name as code."""
    with _Limited(file, "w") as stream:
        _Pickler(stream, pickle.HIGHEST_PROTOCOL).dump(value)
    return _spelt(str(file))
