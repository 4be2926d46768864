import json
import random

import matplotlib
import pytest

from codemend_lsp.catalog.library import Catalog, catalog
from training.catalog import trial
from training.catalog.descriptions import descriptions
from training.catalog.generate import dumps, introspect
from training.catalog.usage import usage
from training.corpus.store import MinedCall, MinedFigure

matplotlib.use("agg")


@pytest.fixture(scope="module")
def api():
    return json.loads(dumps(introspect()))


def figure(function, weight=1.0, **values):
    values = {f"{function}@{name}": text for name, text in values.items()}
    call = MinedCall(function, "", 0, (function, *values), "", values)
    return MinedFigure("example", weight, False, (), (call,))


def test_finds_what_kwargs_accepts(api):
    generated = Catalog(api)
    assert generated.parameter("plt.axhline@ls").name == "linestyle"
    assert generated.parameter("plt.hist@histtype").choices[0] == "'bar'"
    assert generated.parameter("plt.legend@handlelength").default == "2"


def test_ranks_mined_values_and_weighs_tests_down(api):
    figures = [figure("plt.plot", alpha="0.5")] * 2 + [figure("plt.plot", 0.3, alpha="0.1")] * 4
    alpha = Catalog(api | usage(api, figures)).parameter("plt.plot@alpha")
    assert (alpha.count, alpha.values) == (6, (("0.5", 2), ("0.1", 1)))


def test_keeps_no_wording_and_no_invalid_value(api):
    figures = [figure("plt.plot", label="'Sales'", alpha="7", color="'nonsense'")]
    assert usage(api, figures)["values"] == {}


def test_a_member_of_a_result_becomes_an_element_once_it_is_used(api):
    mined = Catalog(api | usage(api, [figure("plt.text.set_bbox")] * 3))
    assert "plt.text.set_bbox@pad" in mined.elements()
    assert "plt.text.set_bbox@pad" not in Catalog(api).elements()


def test_every_element_has_a_description():
    described = descriptions()
    assert list(described) == catalog().elements()
    assert all(described.values())
    assert "bins" in described["plt.hist@bins"]


def test_a_sample_of_functions_accepts_every_offered_keyword():
    for batch in random.Random(0).sample(list(trial.trials().values()), 12):
        assert trial.failures(batch) == {}


def test_the_trial_singles_out_a_keyword_that_raises():
    good, bad = (trial.Trial("plt.plot", (name,), "1") for name in ("alpha", "bins"))
    assert list(trial.failures([good, bad])) == [bad]
