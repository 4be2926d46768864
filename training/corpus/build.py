"""Mining a set of files into the corpus folder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from codemend_lsp.errors import Refusal
from training.corpus import store
from training.corpus.mining import Miner
from training.corpus.prose import Prose
from training.corpus.snippets import examples_in
from training.corpus.sources import File


def build(files: Iterable[File], folder: Path) -> Counter[str]:
    """Writes the corpus, and tallies what it holds and what the reader refused."""
    prose, candidates = Prose(), dict[str, store.Example]()
    for file in tqdm(files, "Reading", unit=" files"):
        prose.add(file)
        for example in examples_in(file):
            candidates.setdefault(example.code, example)

    miner, tally = Miner(), Counter[str]()
    examples, figures = [], []
    for example in tqdm(candidates.values(), "Mining", unit=" examples"):
        try:
            found = miner.figures(example)
        except Refusal as refusal:
            tally[f"refused ({refusal})"] += 1
            continue
        figures += found
        examples += [example] if found else []

    folder.mkdir(parents=True, exist_ok=True)
    store.write_rows(folder / store.EXAMPLES, examples)
    store.write_rows(folder / store.FIGURES, figures)
    store.write_lines(folder / store.PROSE, prose.sentences())
    store.write_lines(folder / store.UNRELATED, prose.unrelated())
    calls = sum(len(figure.calls) for figure in figures)
    tally.update({"examples": len(examples), "figures": len(figures), "plotting calls": calls})
    return tally
