"""Wishes that suit only one of several panels, sides or things."""

import pytest

from tests.suggesting.asking import Asking

SURE = 0.7
HEAD = "import matplotlib.pyplot as plt\nimport numpy as np\n"
ASK = Asking(HEAD)
LINE = "plt.plot([1, 2])\n"
HELPERS = """
def draw_speed(ax):
    ax.plot([1, 2, 4], [3000, 5000, 9000])
    ax.set_xlabel('workers')
    ax.set_ylabel('rows/s')
def draw_delay(ax):
    ax.hist([1, 2, 2, 3, 9])
    ax.set_xlabel('wait (ms)')
fig, (a, b) = plt.subplots(1, 2)
draw_speed(a)
draw_delay(b)
"""
SECTION = """
day, rain, depth = np.arange(20), np.arange(20) % 7, np.arange(30)
fig, (a, b) = plt.subplots(2)
a.bar(day, rain)
b.pcolormesh(day, depth, np.ones((30, 20)))
"""


def is_unsure(code, request):
    row = ASK.first(code, request)
    return row is None or row.score < SURE


def test_a_panel_is_called_after_the_function_that_draws_it():
    axes = ASK.panels(HELPERS, "title the delay chart 'Waiting'")
    assert [ax.get_title() for ax in axes] == ["", "Waiting"]


def test_ticks_are_called_after_their_label():
    edited = ASK.mend(HELPERS, "rows/s ticks with thousands separators")
    assert "a.yaxis" in edited
    assert "b.yaxis" not in edited


def test_an_end_of_a_range_goes_to_the_axis_named():
    speed, _ = ASK.panels(HELPERS, "start the workers axis at 0")
    assert speed.get_xlim()[0] == 0 < speed.get_ylim()[0]


def test_a_unit_makes_a_number_no_count():
    assert is_unsure(SECTION, "keep only the top 10 cm")


def test_a_mesh_does_not_lose_its_coordinates_with_the_bars():
    row = ASK.first(SECTION, "keep only the 5 largest bars")
    assert row is None or "b.pcolormesh(day," in ASK.mend(SECTION, "keep only the 5 largest bars")


def test_another_scale_drops_the_options_of_the_old_one():
    (ax,) = ASK.panels(LINE + "plt.xscale('log', base=2)\n", "linear x axis")
    assert ax.get_xscale() == "linear"


def test_a_spared_side_of_the_frame_stays():
    (ax,) = ASK.panels(LINE, "no frame around the chart except the bottom line")
    assert [side for side, spine in ax.spines.items() if spine.get_visible()] == ["bottom"]


@pytest.mark.parametrize(
    "request_", ["remove all borders apart from the left one", "no box other than the left side"]
)
def test_a_spared_side_is_never_surely_removed(request_):
    assert is_unsure(LINE, request_) or ASK.panels(LINE, request_)[0].spines["left"].get_visible()


def test_the_line_whose_colour_is_wanted_is_not_surely_recoloured():
    code = "plt.plot([1, 2], c='navy', label='Oslo')\nplt.plot([2, 1])\nplt.text(1, 2, 'Oslo')\n"
    request = "Oslo's name in the same blue as its line"
    assert is_unsure(code, request) or "c='navy'" in ASK.mend(code, request)


def test_the_same_colour_is_the_shade_just_stated():
    edited = ASK.mend(
        LINE + "plt.title('A')\n", "make the line dark red and the title the same red"
    )
    assert edited.count("darkred") == 2


def test_a_scale_goes_to_the_plot_that_the_wish_suits():
    axes = ASK.panels(HELPERS, "log counts")
    assert [ax.get_yscale() for ax in axes] == ["linear", "log"]


def test_one_range_for_unlike_panels_is_unsure_unless_asked_for_all():
    assert is_unsure(SECTION, "flip the y axis")
    assert not is_unsure(SECTION, "flip the y axis in both panels")
    assert not is_unsure(SECTION, "x axis from 2 to 10")


def test_a_contour_is_not_surely_a_straight_line():
    request = "add a white contour line at 18 on the lower plot"
    assert is_unsure(SECTION, request) or ".contour(" in ASK.mend(SECTION, request)


@pytest.mark.parametrize("request_", ["ticks every 2 years", "a tick every other year"])
def test_a_step_in_years_is_counted_in_years(request_):
    code = (
        "import pandas as pd\nplt.plot(pd.date_range('2010', periods=99, freq='MS'), range(99))\n"
    )
    assert "YearLocator(base=2)" in ASK.mend(code, request_)
