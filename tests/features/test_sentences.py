import re

import pytest

from codemend_lsp.catalog.library import catalog
from codemend_lsp.catalog.titles import row_title, title
from codemend_lsp.features.captions import mentions
from codemend_lsp.features.sentences import of_call, of_keyword
from codemend_lsp.script.reader import Reader

HEAD = "import matplotlib.pyplot as plt\nimport pandas as pd\nfig, ax = plt.subplots()\n"


def last_call(code):
    return Reader().read(f"{HEAD}df = pd.read_csv(path)\n{code}\n").calls[-1]


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        ("plt.subplots(2, 1)", "Make a figure with a grid of 2 by 1 panels"),
        ("plt.subplots(n, 1)", "Make a figure with its panels"),
        ("ax.axis('off')", "Hide the axes"),
        ("ax.tick_params(labelsize=14)", "Set the size of the tick labels to 14"),
        ("df.plot(kind='bar')", "Draw vertical bars"),
        ("df.plot(kind=chosen)", "Plot the data"),
        ("ax.grid(False)", "Hide grid lines"),
        ("ax.spines['top'].set_visible(False)", "Hide the top of the frame"),
        ("ax.set_aspect('equal')", "Use the same scale on both axes"),
        ("plt.rcParams['font.size'] = 9", "Set the default font size to 9"),
    ],
)
def test_a_call_is_said_with_its_arguments(code, sentence):
    assert of_call(last_call(code), ()) == [sentence]


@pytest.mark.parametrize("code", ["plt.xlim()", "ax.xaxis.set_visible(flag)"])
def test_where_nothing_is_sure_the_library_speaks(code):
    assert of_call(last_call(code), ()) == []


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        ("ax.boxplot(d, showfliers=False)", "Hide the outliers"),
        ("ax.boxplot(d, showfliers=wanted)", None),
        ("ax.bar(x, y, fill=False)", "Do not fill the bars"),
        ("ax.plot(x, lw=2)", "Set the width of the line to 2"),
        ("ax.boxplot(d, capprops=dict(color=ink))", "Set the colour of the caps to ink"),
    ],
)
def test_a_keyword_is_said_with_its_value(code, sentence):
    call = last_call(code)
    *_, mention = mentions(call)
    assert of_keyword(mention.element, call.kind, mention.value) == sentence


def test_every_element_has_a_title_in_words():
    titles = (title(each, removes=off) for each in catalog().elements() for off in (False, True))
    assert [each for each in titles if re.search(r"[@.<{]|Call|rcParams", each)] == []


def test_a_rows_title_does_not_assume_another_value():
    bold = ["Make the title bold"]
    assert row_title("plt.title@fontweight", "'light'", bold).endswith("to 'light'")
    assert row_title("plt.boxplot@showfliers", "off", []) == "Hide the outliers"
    assert row_title("plt.bar@width", "more", ["Set how wide"]) == "Set how wide"
