"""Faults that other language servers have had, where no other test holds the case."""

from dataclasses import replace
from importlib.metadata import requires

import pytest
from packaging.requirements import Requirement

from codemend_lsp.catalog.versions import Versions
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from training.sweep.samples import marked_wish
from training.sweep.trials import scene_of

SCRIPT = "import matplotlib.pyplot as plt\nplt.plot(x, label='a')\nplt.legend()\n"


def test_facts_stay_put_when_a_later_version_is_read():
    reader = Reader()
    first = reader.read(SCRIPT)
    reader.read("a = 1\n" + SCRIPT).figure_at(None)
    assert SCRIPT[slice(*first.calls[-1].span)] == "plt.legend()"


@pytest.mark.parametrize(("version", "keyword"), [((3, 5), "ncol=2"), ((3, 6), "ncols=2")])
def test_a_keyword_is_spelt_for_the_users_matplotlib(version, keyword):
    scene = replace(scene_of(SCRIPT, marked_wish("{v:2}")), versions=Versions(version))
    changes = edit_for(Action(scene, "plt.legend@ncols")).changes
    assert f"plt.legend({keyword})" in apply_changes(SCRIPT, changes)


def test_every_dependency_has_an_upper_bound():
    for requirement in map(Requirement, requires("codemend-lsp")):
        operators = {bound.operator for bound in requirement.specifier}
        assert operators & {"<", "=="} or requirement.name == "codemend-lsp", requirement
