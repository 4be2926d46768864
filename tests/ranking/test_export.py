"""The shipped graphs against what the network gave in training, which the exporter recorded."""

import json
from math import log

import pytest
from tokenizers import Tokenizer

from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.ranking.tokens import tokenise

FOLDER = artefacts.shipped_folder()
ROUNDING = 0.6  # of a probability's logarithm, from 8-bit weights and activations


@pytest.fixture(scope="module")
def samples():
    found = json.loads((FOLDER / artefacts.SAMPLES).read_bytes())
    assert found
    return found


@pytest.fixture(scope="module")
def ranker():
    return Ranker()


def test_serving_tokenises_as_training_did(samples):
    tokenizer = Tokenizer.from_file(str(FOLDER / artefacts.TOKENIZER))
    for sample in samples:
        tokens = tokenise(tokenizer, sample["request"])
        assert (tokens.ids, tokens.hints) == (sample["tokens"], sample["hints"])


def test_a_request_is_read_as_in_training(samples, ranker):
    for sample in samples:
        (reading,) = ranker.read(sample["request"])
        ((manner, chance),) = sample["manner"].items()
        assert reading.vector @ sample["vector"] > 0.97
        assert log(reading.manners[manner]) == pytest.approx(log(chance), abs=ROUNDING)
        assert [tag.value for tag, _ in reading.words] == sample["tags"]


def test_labels_are_scored_as_in_training(samples, ranker):
    for sample in samples:
        ranking = ranker.rank(sample["request"], frozenset(sample["context"]))
        trained = {label: log(p) for label, p in sample["labels"].items() if p > 0.005}
        served = {label: log(ranking.of_label(label)) for label in trained}
        assert trained
        assert served == pytest.approx(trained, abs=ROUNDING)
