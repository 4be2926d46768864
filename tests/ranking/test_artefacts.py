import json
import shutil
import sys

import pytest

from codemend_lsp.catalog.cookbook import recipes
from codemend_lsp.errors import Refusal
from codemend_lsp.ranking import artefacts
from codemend_lsp.ranking.ranker import Ranker

NAMES = [artefacts.MANIFEST, *artefacts.FILES]


@pytest.fixture
def model(tmp_path):
    copy = shutil.copytree(artefacts.shipped_folder(), tmp_path / "model")
    yield copy
    shutil.rmtree(copy)


def test_the_shipped_model_has_at_most_60_megabytes():
    assert sum(file.stat().st_size for file in artefacts.shipped_folder().iterdir()) <= 60e6


def test_a_copy_of_the_model_loads(model):
    assert not Ranker(model).rank("wider bars", frozenset({"plt.bar"})).unrelated


@pytest.mark.parametrize("name", NAMES)
def test_a_missing_file_is_named(model, name):
    (model / name).unlink()
    with pytest.raises(Refusal, match=f"missing or damaged .{name}: No such file"):
        Ranker(model)


@pytest.mark.parametrize("name", NAMES)
def test_a_file_cut_short_is_named(model, name):
    (model / name).write_bytes((model / name).read_bytes()[:1000])
    with pytest.raises(Refusal, match=f"damaged .{name}: .*Reinstall CodeMend"):
        Ranker(model)


def test_one_changed_weight_is_noticed(model):
    weights = bytearray((model / artefacts.WORDS).read_bytes())
    weights[len(weights) // 2] ^= 1
    (model / artefacts.WORDS).write_bytes(weights)
    with pytest.raises(Refusal, match="not the file that training wrote"):
        Ranker(model)


def test_a_model_of_another_format_is_refused(model):
    manifest = json.loads((model / artefacts.MANIFEST).read_bytes())
    (model / artefacts.MANIFEST).write_text(json.dumps(manifest | {"format": 0}))
    with pytest.raises(Refusal, match="its format is 0"):
        Ranker(model)


def test_a_runtime_that_will_not_import_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(Refusal, match="onnxruntime cannot be imported"):
        Ranker()


def test_every_recipe_that_the_model_ranks_exists():
    assert Ranker().recipes.keys() <= recipes().keys()
