"""Trains the chart reader and builds the word meanings, beside the ranking model's files."""

import argparse
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.chart_tagger import MEANINGS
from training.charts import meanings
from training.charts.export import export
from training.charts.fitting import fit

parser = argparse.ArgumentParser(prog="python -m training.charts", description=__doc__)
parser.add_argument("--steps", type=int, default=2400)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--out", type=Path, default=artefacts.shipped_folder())
options = parser.parse_args()

tokenizer = Tokenizer.from_file(str(options.out / artefacts.TOKENIZER))
words = meanings.vocabulary(tokenizer)
table = meanings.meanings(words, meanings.embedded(tokenizer, words))
network = fit(tokenizer, options.steps, options.seed)
np.save(options.out / MEANINGS, table)
export(network, options.out)
print(f"The chart reader and {len(words):,} word meanings are written to {options.out}")
