from random import Random

import pytest

from codemend_lsp.catalog.cookbook import FOLDER, read_recipes
from codemend_lsp.catalog.library import catalog
from training.sweep.trials import keyword_trials, recipe_trials


def faults(trials):
    return [f"{trial.name}: {fault}" for trial in trials if (fault := trial.fault())]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.stem)
def test_every_way_applies_and_every_recipe_runs(path):
    """`make sweep` runs every way."""
    for recipe in read_recipes(path):
        trials = list(recipe_trials(recipe, 1))
        assert [trial.name for trial in trials if trial.after is None] == []
        assert faults(trials[:1]) == []


def test_a_sample_of_the_catalogue_runs():
    trials = list(keyword_trials(Random(0).sample(catalog().elements(), 150)))
    assert len(trials) > 75
    assert faults(trials) == []
