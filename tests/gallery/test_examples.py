import warnings

import matplotlib
import matplotlib.pyplot as plt
import pytest

from codemend_lsp.catalog.versions import Versions
from codemend_lsp.gallery.examples import examples
from codemend_lsp.gallery.search import search


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.id)
def test_an_example_draws_one_figure_without_warnings(example, monkeypatch):
    matplotlib.use("agg")
    plt.close("all")
    monkeypatch.setattr(plt, "show", lambda: None)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", module="seaborn|pandas")
        exec(example.code, {})
        (number,) = plt.get_fignums()
        assert plt.figure(number).axes
        plt.figure(number).draw_without_rendering()
    plt.close("all")
    assert f".{example.function.rpartition('.')[2]}" in example.body


def test_the_range_of_the_gallery():
    functions = [example.function for example in examples()]
    assert len(set(functions)) >= 47
    assert len({example.id for example in examples()}) == len(functions)
    assert all(functions.count(f"plt.{name}") >= 3 for name in ("plot", "bar", "scatter", "hist"))


def found(request, beliefs, limit):
    return [e.id for e in search(request, lambda function: beliefs.get(function, 0), limit)]


def test_an_empty_request_lists_the_common_types_first():
    assert found("", {}, 4) == ["line", "bar", "scatter", "hist"]


def test_the_model_picks_the_function_and_the_shortest_comes_first():
    assert found("compare amounts", {"plt.bar": 0.9}, 2) == ["bar", "bar-errors"]


def test_the_title_picks_among_one_functions_examples():
    assert found("Stacked bars", {"plt.bar": 0.6, "plt.stackplot": 0.1}, 1) == ["bar-stacked"]


def test_a_title_is_found_where_the_model_has_no_opinion():
    assert found("gantt", {}, 1) == ["broken-barh"]


@pytest.mark.parametrize("request_", ["asdfgh", "map of europe", "network graph"])
def test_a_request_that_matches_nothing_gets_nothing(request_):
    assert found(request_, {"plt.plot": 0.3}, 5) == []


def test_an_example_says_which_library_it_lacks():
    heatmap = next(example for example in examples() if example.function == "sns.heatmap")
    assert Versions((3, 9), (2, 2)).absent(heatmap.code) == ["seaborn"]
    assert Versions((3, 9), (2, 2), (0, 13)).absent(heatmap.code) == []
    assert Versions().absent(heatmap.code) == []
