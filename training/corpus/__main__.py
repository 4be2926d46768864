"""Builds the corpus: `python -m training.corpus [--own FOLDER]`."""

import argparse
import sys
import warnings
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from codemend_lsp.errors import Refusal
from training.corpus import sources, store
from training.corpus.build import build

parser = argparse.ArgumentParser("python -m training.corpus", description="Builds the corpus.")
parser.add_argument("--own", type=Path, metavar="FOLDER", help="mine your own code as well")
own = parser.parse_args().own
if own and not own.is_dir():
    parser.error(f"{own} is not a folder")

warnings.simplefilter("ignore", SyntaxWarning)  # about other people's escape sequences
try:
    files = [
        sources.archive_files(pin.name, sources.fetch(pin, store.FOLDER / "sdists"))
        for pin in tqdm(sources.pins(), "Fetching", unit=" packages")
    ]
except Refusal as refusal:
    sys.exit(str(refusal))
for what, count in build(
    chain(*files, sources.folder_files(own) if own else ()), store.FOLDER
).items():
    print(f"{count:7,} {what}")
