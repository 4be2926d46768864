"""Measures the trained models."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from codemend_lsp.ranking.artefacts import shipped_folder
from codemend_lsp.ranking.ranker import Ranker
from training.catalog.descriptions import descriptions
from training.corpus import store
from training.evaluation import other_uses, ranking
from training.evaluation.fixes import report_fixes
from training.phrasebook.reading import intents

PICTURE = Path("build", "symmetric-pairs.png")


def print_table(
    title: str, rows: Mapping[str, ranking.Ranks], cases: Sequence[ranking.Case]
) -> None:
    print(
        f"\n{f'{title} ({len(cases)} cases)':44}",
        *(f"{n:>6}" for n in ("MRR", "R@1", "R@5", "R@10")),
    )
    for name, ranks in rows.items():
        figures = ranking.figures_of(ranks, cases, name)
        print(f"  {name:42}", *(f"{figure:6.3f}" for figure in figures.values()))


parser = argparse.ArgumentParser(prog="python -m training.evaluation", description=__doc__)
parser.add_argument("cases", nargs="?", type=Path, help="JSON lines: code, query, answers")
parser.add_argument("--model", type=Path, default=shipped_folder())
parser.add_argument("--word2vec", type=Path, default=store.FOLDER.parent / "models" / "word2vec")
options = parser.parse_args()

ranker = Ranker(options.model)
rows = {"BM25 over docstrings": ranking.bm25(descriptions())}
for name, folder in (("word2vec", options.word2vec), ("MiniLM", options.model)):
    if folder.is_dir():
        rows |= {f"{name}, {k}": v for k, v in ranking.modalities(Ranker(folder)).items()}
    else:
        print(f"There is no {name} model in {folder}; `make model` trains it.")
if options.cases:
    print_table(options.cases.name, rows, ranking.file_cases(options.cases))
    raise SystemExit

figures = store.figures()
held_out = [figure for figure in figures if figure.held_out]
requests = ranking.held_out_cases(intents(), held_out)
print_table("Held-out requests", rows, requests)
trained = [figure for figure in figures if not figure.held_out]
next_rows = {"frequency": other_uses.by_frequency(trained), "MiniLM": rows["MiniLM, code only"]}
print_table(
    "Next function",
    {name: other_uses.next_functions(ranks) for name, ranks in next_rows.items()},
    other_uses.next_element_cases(held_out),
)
pairs = other_uses.symmetric_pairs()
other_uses.draw_pairs(ranker, pairs, PICTURE)
print(f"\nCaption accuracy, 1 of 20: {other_uses.caption_accuracy(ranker, requests):.3f}")
print(
    f"Analogies between x and y: {other_uses.analogy_accuracy(ranker, pairs):.3f}, see {PICTURE}\n"
)
report_fixes(ranker)
