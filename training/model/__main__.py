"""Trains the paper's model and the MiniLM one, and writes each to a folder."""

import argparse
from pathlib import Path

import torch

from training.catalog.descriptions import descriptions
from training.corpus import store
from training.model.encoders import Encoder, MiniLM, WordVectors
from training.model.export import export
from training.model.fitting import Material, fit
from training.model.space import Space
from training.phrasebook.reading import SLOT, intents
from training.phrasebook.whole import whole_requests

parser = argparse.ArgumentParser(prog="python -m training.model", description=__doc__)
parser.add_argument("encoders", nargs="*", default=["word2vec", "minilm"], help="word2vec, minilm")
parser.add_argument("--passes", type=int, default=12)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--out", type=Path, default=store.FOLDER.parent / "models")
parser.add_argument("--start", type=Path, help="a MiniLM model's folder to go on from")
options = parser.parse_args()

figures = [figure for figure in store.figures() if not figure.held_out]
material = Material(intents(), whole_requests(), figures, descriptions(), store.unrelated())
options.out.mkdir(parents=True, exist_ok=True)
space = Space(material.intents, figures)
for name in options.encoders:
    torch.manual_seed(options.seed)
    encoder: Encoder
    if name == "minilm":
        encoder = MiniLM()
    else:
        phrases = (p.text for intent in material.intents for p in intent.phrases if not p.held_out)
        spoken = [SLOT.sub(lambda slot: slot[2] or slot[1], phrase) for phrase in phrases]
        encoder = WordVectors([*store.prose(), *spoken * 3], options.seed)
    model = fit(encoder, material, space, options.passes, options.seed, options.start)
    export(model, space, options.out / name)
    print(f"{name}: {len(space.labels)} labels, written to {options.out / name}")
