"""Crowded figures: working scripts from the gallery, the corpus and a list, at 4 by 3 inches."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import Template
from typing import NamedTuple

import rtoml

from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.source import Source
from codemend_lsp.checks.seen.styling.canvas import Length, Side, resize
from codemend_lsp.gallery.examples import Example, examples
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.reader import Reader
from training.corpus import store

_SIDES = [Side(*[Length(inches, "in")] * 2) for inches in (4, 3)]
_LONGEST = 2500  # characters
_NEEDS_MORE = re.compile(
    r"load_dataset|read_|open\(|[Aa]nimation|widgets|usetex|toolkits|http"
    r"|_rng\(\)|\.sample\(|qmc\."  # unseeded, so that no two runs draw the same data
)


class Case(NamedTuple):
    id: str
    kind: str  # where it is from
    code: str


def everyday(random: Random) -> Iterator[Case]:
    """One of each chart."""
    data = rtoml.loads(Path(__file__).with_name("everyday.toml").read_text("utf-8"))
    for name, body in data.pop("charts").items():
        words = {slot: repr(random.choice(options)) for slot, options in data.items()}
        seed = random.randrange(1000)
        head = f"rng = np.random.default_rng({seed})\nnames = $names\nseries = $series\n"
        code = Template(f"{head}n, k = len(names), len(series)\n\n{body}\n").substitute(words)
        yield Case(f"{name}-{seed}", "everyday", Example("", "", "", code).code)


def gallery() -> Iterator[Case]:
    return (Case(example.id, "gallery", example.code) for example in examples())


def corpus() -> Iterator[Case]:
    """Whole examples that need no files."""
    for example in store.examples():
        is_whole = "import matplotlib.pyplot" in example.code and not example.is_test
        if is_whole and len(example.code) < _LONGEST and not _NEEDS_MORE.search(example.code):
            yield Case(example.id, "corpus", example.code)


def shrunk(case: Case) -> Case | None:
    """None unless it has one figure."""
    script = Reader().read(case.code)
    if len(script.figures) != 1:
        return None
    editor = Editor(Source(script, script.figures[0]))
    try:
        resize(editor, *_SIDES)
        return case._replace(code=apply_changes(case.code, editor.changes()))
    except Unfit:
        return None
