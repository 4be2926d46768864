"""Requests for a plot that is nearly done, whose edit must fit what is there."""

import pytest
from matplotlib.colors import to_hex

from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from tests.suggesting.asking import SUGGESTER, Asking
from training.evaluation.judging import drawn

HEAD = "import matplotlib.pyplot as plt\nimport pandas as pd\n"
ASK = Asking(HEAD)
PANELS = "".join(
    f"plt.subplot(1, 2, {at})\nplt.plot([1, 2], label='old')\nplt.plot([2, 4], label='new')\n"
    "plt.legend()\n"
    for at in (1, 2)
)
RATES = (
    "df = pd.DataFrame({'spring': [0.25, 0.5, 0.3, 0.4, 0.2],"
    " 'autumn': [0.4, 0.75, 0.1, 0.2, 0.6]},"
    " index=['Northern Highlands', 'Southern Lowlands', 'Western Islands', 'Coast', 'Capital'])\n"
    "ax = df.plot(kind='bar')\n"
)


def test_the_legend_stays_in_an_earlier_pyplot_panel_alone():
    left, right = ASK.panels(PANELS, "same legend twice, keep only the left one")
    assert left.get_legend() and not right.get_legend()


def test_a_series_is_renamed_in_every_panel():
    labels = [ax.lines[0].get_label() for ax in ASK.panels(PANELS, "rename old to Baseline")]
    assert labels == ["Baseline", "Baseline"]


def test_a_series_is_renamed_in_the_panel_named():
    both = ASK.panels(PANELS, "in the right panel rename old to Baseline")
    assert [ax.lines[0].get_label() for ax in both] == ["old", "Baseline"]


@pytest.mark.parametrize(
    "code",
    [
        "plt.scatter([1, 2], [3, 5])\nplt.scatter([1, 2], [4, 9], color='red')\n",
        "for ys in ([3, 5], [4, 9]):\n    plt.scatter([1, 2], ys)\n",
    ],
)
def test_each_of_several_fits_has_the_colour_of_its_points(code):
    (ax,) = ASK.panels(code, "add a trend line for each group")
    inks = [to_hex(points.get_facecolor()[0]) for points in ax.collections]
    assert [to_hex(line.get_color()) for line in ax.lines] == inks


def test_percentages_run_over_the_range_stated():
    (ax,) = ASK.panels(RATES, "show the y axis as 0% to 100% instead of decimals")
    assert (ax.get_ylim(), ax.yaxis.get_major_formatter()(1)) == ((0, 1), "100%")


def test_fractions_on_one_series_of_bars_are_written_as_percentages():
    (ax,) = ASK.panels(RATES, "Put the percentage above each autumn bar, no decimals")
    assert [text.get_text() for text in ax.texts] == ["40%", "75%", "10%", "20%", "60%"]


def test_shares_of_a_total_take_their_decimals():
    (ax,) = ASK.panels("plt.bar(['a', 'b'], [10, 20])\n", "percentage above each bar, no decimals")
    assert [text.get_text() for text in ax.texts] == ["33%", "67%"]


def test_months_given_as_words_keep_their_places():
    code = "months = ['March', 'April', 'August']\nplt.plot(months, [3, 8, 21])\n"
    (ax,) = ASK.panels(code, "use short month names on the x axis")
    assert [label.get_text() for label in ax.get_xticklabels()] == ["Mar", "Apr", "Aug"]


@pytest.mark.parametrize(("series", "left"), [("spring", 5), ("autumn", 0)])
def test_only_the_values_of_the_series_named_are_removed(series, left):
    code = f"{HEAD}{RATES}ax.bar_label(ax.containers[1])\n"
    query = Query(Reader().read(code), f"remove the numbers from the {series} bars")
    row = next(SUGGESTER.suggest(query), None)
    with drawn(apply_changes(code, row.changes if row else ())) as drawing:
        assert len(drawing.figures[-1].axes[0].texts) == left


def test_upright_names_that_cannot_lie_flat_are_slanted():
    (ax,) = ASK.panels(RATES, "I have to tilt my head to read the names")
    assert ax.get_xticklabels()[0].get_rotation() == 45


def test_a_switch_does_not_take_back_the_name_of_the_file():
    request = (
        "Our slide template has a cream background and the chart shows up as a white rectangle. "
        "Export it to rates.png with a transparent background, at 200 dpi."
    )
    assert "savefig('rates.png', transparent=True, dpi=200)" in ASK.mend(RATES, request)


@pytest.mark.parametrize("example", ["20%, 40% and so on", "0.5 to 50%"])
def test_examples_of_percentages_are_no_limits(example):
    assert "set_ylim" not in ASK.mend(RATES, f"write the y ticks as percentages, like {example}")


def test_a_category_and_a_column_name_one_bar():
    (ax,) = ASK.panels(RATES, "make the autumn bar of Coast red")
    red = [bar.get_height() for bar in ax.patches if to_hex(bar.get_facecolor()) == "#ff0000"]
    assert red == [0.2]


def test_one_colour_takes_the_place_of_a_column_of_colours():
    code = "pd.DataFrame({'x': [1, 2], 'z': [3, 4]}).plot.scatter('x', 'x', c='z')\n"
    (ax,) = ASK.panels(code, "make the points red")
    assert ax.collections[0].get_facecolor().tolist() == [[1, 0, 0, 1]]


def test_a_column_of_colours_is_no_colour_for_a_trend_line():
    code = "df = pd.DataFrame({'x': [1, 2], 'z': [3, 5]})\n"
    code += "plt.scatter('x', 'z', c='z', data=df)\nplt.scatter('z', 'x', c='x', data=df)\n"
    (ax,) = ASK.panels(code, "add a trend line for each series")
    assert [line.get_color() for line in ax.lines] == ["black", "black"]
