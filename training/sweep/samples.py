"""Small scripts and ready-made wishes for the sweep to try things on."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from random import Random

import rtoml

from codemend_lsp.catalog.library import catalog
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.wish import Wish
from training.catalog.surface import matches
from training.phrasebook.filling import fill

_PREAMBLE = (
    "import matplotlib.pyplot as plt\nimport numpy as np\n"
    "import pandas as pd\nimport seaborn as sns\n\n"
)
_DATA = {
    "XY": "x = np.linspace(1, 5, 9)\ny = np.sin(x) + 2",
    "BARS": 'names = ["north", "south", "west"]\namounts = [3, 5, 2]',
    "TABLE": 'df = pd.DataFrame({"a": np.arange(1.0, 13), "b": np.random.rand(12) + 1, '
    '"c": np.random.rand(12), "kind": ["north", "south", "west"] * 3 + ["west"] * 3, '
    '"side": ["in", "out"] * 6})',
}
_WISHES = (
    "",
    "{t:'Sample'} {v:green dotted squares viridis serif upper left stripes} {v:2}",
    "{t:'Sample'} {t:'Other'} {v:2} {v:4} {v:green} {v:orange}",
    "{t:One, Two, Three} {v:1, 2, 3} {v:green, orange, purple}",
    "{v:1 to 3} {v:2 to 4} {v:plot.pdf} {v:ggplot} {v:outside right} {v:2 decimals}",
    "{s:south} {v:orange} {t:'Sample'}",
    "{x:x} {y:y} {v:z}",
    "{x:a} {y:b} {group:kind} {group:side}",
    "{x:kind} {y:b} {group:side}",
    "{y:a} {y:b} {y:c}",
    "{y:x} {y:y} {y:z}",
)
WISHES = tuple(marked.replace("} {", "} ; {") for marked in _WISHES)


@cache
def scripts() -> dict[str, str]:
    found: dict[str, str] = {}
    for path in sorted(Path(__file__).with_name("scripts").glob("*.toml")):
        found |= rtoml.loads(path.read_text("utf-8"))
    data = re.compile(rf"^({'|'.join(_DATA)})$", re.MULTILINE)
    return {
        name: _PREAMBLE * (not code.startswith("import "))
        + data.sub(lambda m: _DATA[m[0]], code)
        + "\n"
        for name, code in found.items()
    }


def marked_wish(marked: str) -> Wish:
    """From a phrase whose slots hold their own words: `make it {v:red}`."""
    text, parts = "", []
    for words, tag in fill(marked, "marks", Random(0), quoting=False):
        parts += [(tag, Span(len(text), len(text + words)))] if tag else []
        text += words
    return Wish(text, tuple(parts))


@cache
def examples() -> dict[str, list[list[str]]]:
    """By recipe, each the name of a script and a marked wish."""
    table = rtoml.loads(Path(__file__).with_name("examples.toml").read_text("utf-8"))
    found: dict[str, list[list[str]]] = {}
    for names, pairs in table.items():
        for name in names.split():
            found.setdefault(name, []).extend(pairs)
    return found


def script_calling(function: str, kind: str) -> str | None:
    """From the calls with which the catalogue tries its keywords."""
    trial = rtoml.loads((Path(__file__).parents[1] / "catalog" / "trial.toml").read_text("utf-8"))
    key, entry = f"{function}:{kind}" if kind else function, catalog().function(function, kind)
    code = next((code for patterns, code in trial["calls"].items() if matches(key, patterns)), None)
    if code is None or entry is None:
        return None
    callee = re.sub(r"\.(gc[af])\.", r".\1().", function)
    if kind:
        code = re.sub(r"\)$", f", kind={kind!r})", code)
    return trial["setup"] + code.replace("call(", f"{callee}(").replace("; ", "\n") + "\n"
