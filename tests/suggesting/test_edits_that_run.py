"""A first row runs and shows, or the request is declined with its cause."""

import matplotlib.dates as mdates
import pytest
import seaborn as sns
from matplotlib.colors import to_hex

from tests.suggesting.asking import SUGGESTER, Asking

HEAD = """import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
x = np.arange(1, 9)
"""
TABLE = """import seaborn as sns
df = pd.DataFrame({'shop': ['A', 'B', 'A', 'B'], 'sales': [1, 2, 3, 10]})
"""
DAYS = "days = pd.date_range('2024-01-01', periods=41)\n"
MATRIX = "m = np.column_stack([x, 3 * x])\nplt.plot(x, m)\n"
STACKED = "fig, (a, b) = plt.subplots(2, 1)\na.plot(x, label='u')\nb.plot(x)\n"
BARS = "names = ['a', 'b']\nplt.bar(names, [1, 2])\n"
SOLID = "ax = plt.figure().add_subplot(projection='3d')\nax.scatter(x, x, x)\n"
POLAR = "ax = plt.figure().add_subplot(projection='polar')\nax.plot(x, x)\n"
ASK = Asking(HEAD)


def test_a_seaborn_palette_becomes_a_colormap():
    ax, _ = ASK.panels(TABLE + "sns.heatmap(np.eye(3))\n", "use pastel colours")
    assert to_hex(ax.collections[0].cmap(0)) == to_hex(sns.color_palette("pastel")[0])


def test_pastel_without_seaborn_is_matplotlibs():
    (ax,) = ASK.panels("plt.imshow(np.eye(3))\n", "use pastel colours")
    assert ax.images[0].cmap.name == "Pastel1"


def test_one_series_takes_a_palettes_first_colour():
    (ax,) = ASK.panels(TABLE + "sns.kdeplot(data=df, x='sales')\n", "use pastel colours")
    assert to_hex(ax.lines[0].get_color()) == to_hex(sns.color_palette("pastel")[0])


@pytest.mark.parametrize("size", ["4, 3", "(4, 3)", "w=4, h=3"])
def test_a_size_moves_from_the_one_that_is_set(size):
    code = f"fig, ax = plt.subplots()\nfig.set_size_inches({size})\nax.plot(x)\n"
    (ax,) = ASK.panels(code, "make the figure wider")
    assert list(ax.figure.get_size_inches()) == [6, 3]


def test_days_of_the_month_keep_their_ticks():
    code = DAYS + "plt.plot(days, range(41))\n"
    (ax,) = ASK.panels(code, "show only the day of the month on the x axis")
    labels = {label.get_text() for label in ax.get_xticklabels()}
    assert len(labels) > 2
    assert all(map(str.isdigit, labels))


def test_a_label_stays_in_the_one_stacked_panel_named():
    code = STACKED + "a.set_ylabel('V')\nb.set_ylabel('V')\n"
    panels = ASK.panels(code, "y label only in the top panel")
    assert [ax.get_ylabel() for ax in panels] == ["V", ""]


def test_a_colour_to_be_matched_is_not_made_up():
    code = "plt.scatter(x, x, color='green')\n"
    request = "add a trend line in the same colour as the points"
    assert "color='green'" in ASK.mend(code, request)
    assert ASK.first(code, request).unread


def test_the_median_of_lying_boxes_is_upright():
    code = TABLE + "sns.boxplot(data=df, x='sales', y='shop')\n"
    (ax,) = ASK.panels(code, "add a median line")
    assert list(ax.lines[-1].get_xdata()) == [2.5, 2.5]


def test_names_have_no_median():
    code = TABLE + "sns.boxplot(data=df, x='shop', y='sales')\n"
    assert "df['shop']" not in ASK.mend(code, "add a vertical line at the median")


def test_the_mean_of_dates_is_a_date():
    (ax,) = ASK.panels(DAYS + "plt.hist(days)\n", "add a mean line")
    assert mdates.num2date(ax.lines[0].get_xdata()[0]).day == 21


def test_each_column_of_a_matrix_gets_its_trend():
    (ax,) = ASK.panels(MATRIX, "add a trend line")
    assert [line.get_ydata()[-1] for line in ax.lines[2:]] == pytest.approx([8, 24])


def test_legend_labels_reach_a_panel_without_labels():
    panels = ASK.panels(STACKED, "legend labels First and Second")
    assert all(ax.get_legend().get_texts() for ax in panels)


def test_a_shared_axis_is_reversed_once():
    code = TABLE + "g = sns.relplot(data=df, x='sales', y='sales', col='shop')\n"
    assert all(ax.yaxis_inverted() for ax in ASK.panels(code, "flip the y axis"))


def test_a_polar_plot_takes_an_equal_aspect():
    (ax,) = ASK.panels(POLAR, "equal aspect")
    assert ax.get_aspect() == 1


@pytest.mark.parametrize(
    ("code", "asked", "cause"),
    [
        (BARS, "call the bars North, South and West", "2 bars"),
        (BARS, "set the x tick labels to North, South, West", "one name for each"),
        ("plt.boxplot([x, x])\n", "call the boxes Control, Low and High", "2 boxes"),
        (MATRIX, "mark the maximum", "One call draws"),
        (SOLID, "shade from x 2 to 4", "3D"),
        (POLAR, "log x axis", "polar"),
        ("plt.pie([1, 2])\n", "add a grid", "pie"),
    ],
)
def test_what_cannot_be_drawn_is_declined(code, asked, cause):
    assert ASK.first(code, asked) is None
    assert cause in SUGGESTER.why_nothing(ASK.query(code, asked))
