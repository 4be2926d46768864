import re

import pytest

from codemend_lsp.features.colours import Rgba, colours_by_call, spellings
from codemend_lsp.script.reader import Reader
from codemend_lsp.syntax.basics import Span

RED = Rgba(1, 0, 0)


def swatches(code):
    text = f"import matplotlib.pyplot as plt\n{code}\n"
    calls = colours_by_call(Reader().read(text), Span(0, len(text)))
    return {text[slice(*span)]: colour for found in calls for span, colour in found.items()}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("plt.plot(x, c='red')", {"'red'": RED}),
        ("plt.plot(x, y, 'r--')", {"'r--'": RED}),
        ("plt.plot(x, y, 'o--')", {}),
        ("plt.plot(x, y, 'k--', color='red')", {"'red'": RED}),
        ("import seaborn as sns\nsns.barplot(x=x, palette=['red'])", {"'red'": RED}),
        ("import seaborn as sns\nP = {'a': 'r'}\nsns.barplot(x=x, palette=P)", {"'r'": RED}),
        ("import seaborn as sns\nsns.barplot(x=x, palette='gray')", {}),
        ("plt.plot(x, color='#F00')", {"'#F00'": RED}),
        ("plt.plot(x, color='#ff000000')", {"'#ff000000'": Rgba(1, 0, 0, 0)}),
        ("plt.plot(x, color=(1, 0, 0))", {"(1, 0, 0)": RED}),
        ("plt.plot(x, color='0.5')", {"'0.5'": Rgba(0.5, 0.5, 0.5)}),
        ("plt.bar(x, y, color=['r', 'k'])", {"'r'": RED, "'k'": Rgba(0, 0, 0)}),
        ("plt.title('red', bbox=dict(facecolor='r'))", {"'r'": RED}),
        ("ink = 'red'\nplt.plot(x, color=ink)", {"'red'": RED}),
        ("ax = plt.gca()\nax.spines['top'].set_color('r')", {"'r'": RED}),
        ("plt.rcParams['axes.facecolor'] = 'r'", {"'r'": RED}),
        ("from matplotlib.pyplot import plot as draw\ndraw(x, color='r')", {"'r'": RED}),
        ("import pandas as pd\npd.DataFrame(x).plot.barh(color='r')", {"'r'": RED}),
        ("plt.plot(x, label='red')", {}),
        ("plt.scatter(x, y, c=[0.1, 0.5, 0.9])", {}),
        ("paint(color='red')", {}),
    ],
)
def test_finds_colour_arguments(code, expected):
    assert swatches(code) == expected


@pytest.mark.parametrize(
    ("colour", "written", "first"),
    [
        (RED, "'blue'", "'red'"),
        (RED, '"#00f"', '"#ff0000"'),
        (RED, "(0, 0, 1)", "(1, 0, 0)"),
        (Rgba(1, 0, 0, 0.5), "'blue'", "'#ff000080'"),
    ],
)
def test_a_picked_colour_follows_the_style_that_it_replaces(colour, written, first):
    assert spellings(colour, written, '"')[0] == first


def test_colours_follow_edits_above_their_line_and_to_their_variables():
    reader = Reader()
    calls = "plt.plot(x, color='red')\nplt.plot(y, color=ink, **style)\n"
    for head in ("ink = 'blue'\n", "ink = 'green'\nstyle = dict(mfc='black')\n"):
        text = head + calls
        found = colours_by_call(reader.read(text), Span(0, len(text)))
        spelt = {text[start:end] for each in found for start, end in each}
        assert spelt == set(re.findall(r"'\w+'", text))


def test_a_file_of_comments_has_no_colours():
    text = "# plt.plot(x, color='red')\n"
    assert not any(colours_by_call(Reader().read(text), Span(0, len(text))))


def test_a_format_string_keeps_its_style_and_takes_the_nearest_letter():
    assert spellings(Rgba(0, 0, 0.9), "'ro--'", '"') == ["'bo--'"]
