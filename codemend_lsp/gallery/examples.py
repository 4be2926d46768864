"""The examples, read from the data files."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import rtoml

from codemend_lsp.rewriting.imports import MODULES

_FILES = ("lines", "bars", "fields", "layout", "tables")
_COMMON = (
    *("plt.plot", "plt.bar", "plt.scatter", "plt.hist", "plt.pie", "plt.boxplot", "plt.imshow"),
    *("plt.barh", "plt.subplots", "plt.errorbar", "plt.fill_between", "plt.contourf"),
)


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    function: str  # the element that it shows
    title: str
    body: str  # without imports and `show`

    @property
    def code(self) -> str:
        """A complete script."""
        script = f"{self.body}plt.show()\n"
        aliases = [alias for alias in MODULES if re.search(rf"\b{alias}\.", script)]
        return "".join(f"import {MODULES[alias]} as {alias}\n" for alias in aliases) + "\n" + script


@cache
def examples() -> tuple[Example, ...]:
    """By function, the common ones first. Each function's shortest example comes first."""
    groups: dict[str, list[Example]] = {function: [] for function in _COMMON}
    for name in _FILES:
        text = (Path(__file__).parent / "data" / f"{name}.toml").read_text("utf-8")
        for key, entry in rtoml.loads(text).items():
            example = Example(key, entry["function"], entry["title"], entry["code"])
            groups.setdefault(example.function, []).append(example)
    return tuple(e for group in groups.values() for e in sorted(group, key=lambda e: len(e.body)))
