"""What another file draws is neither changed nor drawn again."""

import pytest

from codemend_lsp.facts.tables import Sources
from codemend_lsp.features.adviser import Adviser
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query

HELPERS = """import matplotlib.pyplot as plt
def load(): return {}
def runs(df, ax=None): _each(df, ax or plt.gca())
def _each(df, ax): ax.plot(df["t"], df["a"])
def report(df):
    runs(df)
    plt.show()
"""
HEAD = """import matplotlib.pyplot as plt
import pandas as pd
from helpers import load, report, runs
df = pd.DataFrame({"t": [1, 2], "a": [3, 4]})
"""
HANDED = "fig, ax = plt.subplots()\nruns(df, ax)\n"


@pytest.fixture
def answer(ranker, tmp_path):
    (tmp_path / "helpers.py").write_text(HELPERS)
    adviser, sources = Adviser(lambda: ranker), Sources(tmp_path)
    return lambda code, words: adviser.ask(
        Query(Reader().read(HEAD + code), words, sources=sources)
    )


@pytest.mark.parametrize("code", ["runs(df)\n", HANDED, HANDED + "ax.axhline(3)\n"])
@pytest.mark.parametrize("words", ["make the lines thicker", "make the bars wider", "add markers"])
def test_a_change_to_what_it_draws_is_declined(answer, code, words):
    assert "done by runs in helpers.py" in answer(code, words).message


def test_a_title_is_set_from_outside_while_the_figure_is_open(answer):
    assert answer("runs(df)\n", 'title "Runs"').suggestions[0].code == 'plt.title("Runs")'
    assert "done by report" in answer("report(df)\n", 'title "Runs"').message


def test_no_empty_figure_is_made_to_resize_it(answer):
    assert "done by runs" in answer("runs(df)\n", "bigger figure").message


def test_a_function_that_only_loads_is_no_drawing(answer):
    assert answer("more = load()\n", "draw a thick line of a against t").suggestions
