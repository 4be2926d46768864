"""Requests for some of a figure's panels, and others that must not change too much."""

import pytest

from tests.suggesting.asking import Asking

SURE = 0.7
HEAD = "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd\n"
ASK = Asking(HEAD)
NAMES = "['Speed', 'Torque', 'Power']"
BODY = "    ax.plot([5, 6])\n    ax.set_title(name)\n"
GRID = "fig, axs = plt.subplots(3)\n"
ZIPPED = f"{GRID}for ax, name in zip(axs, {NAMES}):\n{BODY}"
ADDED = f"for i, name in enumerate({NAMES}):\n    ax = plt.subplot(3, 1, i + 1)\n{BODY}"
TITLED_LATER = (
    f"{GRID}axs[0].plot([5, 6])\naxs[1].plot([5, 6])\naxs[2].plot([5, 6], label='Fir')\n"
    f"for ax, name in zip(axs, {NAMES}):\n    ax.set_title(name)\n"
)
SPELT = GRID + "".join(
    f"axs[{at}].plot([5, 6])\naxs[{at}].set_title('{name}')\n"
    for at, name in enumerate(["Speed", "Torque", "Power"])
)
TABLE = (
    "import seaborn as sns\ndf = pd.DataFrame({'x': [1, 2, 3, 4], 'y': [3, 4, 5, 9],"
    " 'mode': ['bus', 'car'] * 2, 'city': ['Oslo', 'Oslo', 'Rome', 'Rome']})\n"
)
FACETS = TABLE + "g = sns.relplot(data=df, x='x', y='y', col='city')\n"
LINE = "plt.plot([1, 2])\n"


def grids(axes):
    return [ax.yaxis.get_gridlines()[0].get_visible() for ax in axes]


@pytest.mark.parametrize("code", [ZIPPED, ADDED, TITLED_LATER, SPELT])
def test_a_panel_is_spared_by_its_title(code):
    axes = ASK.panels(code, "log scale on every panel except Torque")
    assert [ax.get_yscale() for ax in axes] == ["log", "linear", "log"]


@pytest.mark.parametrize("code", [ZIPPED, TITLED_LATER, SPELT])
def test_one_panel_is_meant_and_another_spared(code):
    assert grids(ASK.panels(code, "a grid for Speed, but not for Power")) == [True, False, False]


@pytest.mark.parametrize("code", [ZIPPED, SPELT])
def test_a_title_is_counted(code):
    axes = ASK.panels(code, "third title should be X")
    assert [ax.get_title() for ax in axes] == ["Speed", "Torque", "X"]


def test_the_side_before_a_marked_noun_chooses_the_panel():
    axes = ASK.panels(SPELT, "lower chart should start from zero")
    assert [ax.get_ylim()[0] == 0 for ax in axes] == [False, False, True]


def test_an_ordinal_is_no_name_that_starts_alike():
    axes = ASK.panels(TITLED_LATER, "make the first one red")
    assert [ax.lines[0].get_color() == "red" for ax in axes] == [True, False, False]


@pytest.mark.parametrize(
    ("code", "wish"),
    [
        (SPELT, "change the title to Money"),
        (ZIPPED, "change the title to Money"),
        (ADDED, "third title should be X"),
        (FACETS, "make the points red in the left facet"),
        (FACETS, "log y scale in the left panel only"),
    ],
)
def test_an_edit_that_changes_more_panels_than_may_be_meant_is_not_sure(code, wish):
    assert ASK.first(code, wish).score < SURE


@pytest.mark.parametrize("facet", ["the Rome panel", "the Rome facet", "the second panel"])
def test_one_facet_changes_alone(facet):
    assert grids(ASK.panels(FACETS, f"add a grid to {facet}")) == [False, True]


def test_both_y_axes_are_the_twins():
    code = "fig, ax = plt.subplots()\nax.plot([5, 6])\nax2 = ax.twinx()\nax2.plot([8, 9])\n"
    assert [ax.get_ylim()[0] for ax in ASK.panels(code, "Both y axes start at 0")] == [0, 0]


@pytest.mark.parametrize("pair", ["top and bottom", "Speed and Power"])
def test_the_panels_named_are_swapped(pair):
    axes = ASK.panels(ZIPPED, f"swap the {pair} panels")
    assert [ax.get_subplotspec().rowspan.start for ax in axes] == [2, 1, 0]
    assert ASK.first(SPELT, "swap the panels") is None


def test_a_step_is_added_to_the_gap():
    assert "hspace=0.4" in ASK.mend(SPELT, "increase the spacing by 0.2")


@pytest.mark.parametrize(
    ("said", "limits"), [("10 to 16 million", (1e7, 1.6e7)), ("500 to 2 million", (500, 2e6))]
)
def test_the_ends_of_a_range_may_share_their_multiple(said, limits):
    assert ASK.panels(LINE, f"y axis from {said}")[0].get_ylim() == limits


def test_months_are_named_where_they_are_on_a_date_axis():
    code = "days = pd.date_range('2024-01-01', periods=90)\nplt.plot(days, range(90))\n"
    (ax,) = ASK.panels(code, "label the months January, February, March and so on")
    assert ax.get_xlim()[0] > 19000
    assert "February" in [label.get_text() for label in ax.get_xticklabels()]


def test_a_unit_goes_with_the_decimals():
    (ax,) = ASK.panels(LINE, "y ticks with one decimal and °C")
    assert ax.yaxis.get_major_formatter()(2) == "2.0°C"


def test_the_word_that_seaborn_writes_above_a_legend_goes():
    code = TABLE + "sns.lineplot(data=df, x='x', y='y', hue='mode')\n"
    wish = "drop the word mode from the legend"
    assert ASK.panels(code, wish)[0].get_legend().get_title().get_text() == ""
    assert ASK.first(code, wish).score > SURE


def test_a_word_that_no_data_has_replaces_text():
    code = TABLE + "plt.bar(df['city'], df['y'])\nplt.title('Trips by city')\n"
    assert ASK.mend(code, "replace city with town") == HEAD + code.replace("by city", "by town")


def test_a_curve_is_not_called_after_its_x():
    code = "t = np.arange(5)\nhare = t * 2\nlynx = t * 3\nplt.figure()\n"
    code += "plt.plot(t, hare, label='Hare')\nplt.figure()\nplt.plot(hare, lynx)\n"
    assert "fill_between(t, hare" in ASK.mend(code, "fill the area below the hare curve")


@pytest.mark.parametrize(
    ("code", "wish"),
    [
        (TABLE + "sns.countplot(data=df, x='city', hue='mode')\n", "cumulative"),
        (TABLE + "sns.heatmap(np.eye(3))\n", "log scale on y"),
        ("plt.imshow(np.eye(3))\n", "log scale on y"),
    ],
)
def test_what_would_break_the_plot_is_declined(code, wish):
    assert ASK.first(code, wish) is None


def test_an_empty_name_spares_no_panel():
    axes = ASK.panels(TITLED_LATER, 'log scale on every panel except ""')
    assert [ax.get_yscale() for ax in axes] == ["log"] * 3
