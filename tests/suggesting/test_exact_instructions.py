"""Requests that say just what is to be drawn, and where."""

from contextlib import contextmanager

import pytest
import seaborn as sns
from matplotlib.colors import same_color

from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.pooling import pooled
from codemend_lsp.suggesting.suggester import Query
from tests.suggesting.asking import SUGGESTER
from training.evaluation.judging import drawn

LISTS = """import matplotlib.pyplot as plt
import numpy as np
towns, old, new = ["Ely", "Rye", "Ayr"], [4, 9, 5], [6, 7, 8]
"""
TABLE = """import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
df = pd.DataFrame(
    {
        "mass": [3, 5, 8, 9, 12, 14, 15, 20],
        "span": [41, 47, 60, 62, 75, 80, 88, 99],
        "sex": ["f", "m", "f", "m", "f", "m", "f", "m"],
        "site": ["cliff", "cliff", "marsh", "marsh", "cliff", "cliff", "marsh", "marsh"],
    },
    index=["A1", "A2", "A3", "A4", "B1", "B2", "B3", "B4"],
)
"""


@contextmanager
def panels(code, request):
    row = next(SUGGESTER.suggest(Query(Reader().read(code), request)))
    assert not row.unread
    with drawn(apply_changes(code, row.changes)) as drawing:
        yield drawing.figures[-1].axes


@pytest.mark.parametrize("argument", ["width", "width=width"])
def test_paired_bars_that_are_widened_move_apart(argument):
    code = f"""{LISTS}x = np.arange(3)
width = 0.3
plt.bar(x - width / 2, old, {argument})
plt.bar(x + width / 2, new, {argument})
"""
    with panels(code, "bars 0.45 wide") as (ax,):
        left, right = (bars[0] for bars in ax.containers)
        assert (left.get_width(), right.get_x() - left.get_x()) == pytest.approx((0.45, 0.45))


def test_a_follow_up_is_for_every_series_of_a_new_plot():
    with panels(LISTS, "grouped bars of old and new per towns. Make them 0.25 wide") as (ax,):
        assert [bar.get_width() for bar in ax.patches] == pytest.approx([0.25] * 6)


def test_only_the_one_placed_gets_the_label():
    code = LISTS + "fig, axs = plt.subplots(2)\naxs[0].plot(old)\naxs[1].plot(new)\n"
    with panels(code, 'Only the lower one gets the x label "Town"') as axes:
        assert [ax.get_xlabel() for ax in axes] == ["", "Town"]


def test_a_colour_after_outlined_in_is_for_the_edge():
    with panels(LISTS, "scatter plot of old and new with hollow squares outlined in teal") as (ax,):
        assert same_color(ax.collections[0].get_edgecolor(), "teal")
        assert not len(ax.collections[0].get_facecolor())


@pytest.mark.parametrize(("x", "y"), [("mass", "span"), ("span", "mass")])
def test_a_chart_has_its_columns_on_the_axes_stated(x, y):
    with panels(TABLE, f"Scatter plot with {x} on x and {y} on y") as (ax,):
        assert (ax.get_xlabel(), ax.get_ylabel()) == (x, y)


def test_points_are_named_by_the_index_where_no_column_names_them():
    with panels(TABLE + 'plt.scatter(df["mass"], df["span"])\n', "name each point") as (ax,):
        assert [note.get_text() for note in ax.texts][:2] == ["A1", "A2"]


def test_bin_edges_are_no_condition_on_the_rows():
    with panels(TABLE, "histogram of mass with bin edges at 0, 6, 13 and 21") as (ax,):
        assert [bar.get_height() for bar in ax.patches] == [2, 3, 3]


def test_a_split_by_a_column_brings_its_hue():
    code = TABLE + 'sns.violinplot(data=df, x="site", y="mass")\n'
    with panels(code, "the two values of sex should form the halves of each violin") as (ax,):
        assert [text.get_text() for text in ax.get_legend().get_texts()] == ["f", "m"]


def test_columns_that_get_a_colour_are_not_the_x_of_a_table():
    table = 'df = pd.DataFrame({"hay": [3, 5], "oats": [4, 1]}, index=["Ely", "Rye"])\n'
    code = f"import matplotlib.pyplot as plt\nimport pandas as pd\n{table}"
    with panels(code, "Bar plot of df, with hay in navy and oats in gold") as (ax,):
        assert same_color([bars[0].get_facecolor() for bars in ax.containers], ["navy", "gold"])


@pytest.mark.parametrize("kind", ["strip", "swarm"])
def test_a_horizontal_seaborn_plot_has_its_categories_on_y(kind):
    with panels(TABLE, f"horizontal {kind} plot of mass by site") as (ax,):
        assert (ax.get_xlabel(), ax.get_ylabel()) == ("mass", "site")


@pytest.mark.parametrize(("kind", "starts"), [("stacked", [4, 9, 5]), ("grouped", [0, 0, 0])])
def test_several_sets_of_bars_can_be_horizontal(kind, starts):
    with panels(LISTS, f"horizontal {kind} bars of old and new per towns") as (ax,):
        assert [bar.get_width() for bar in ax.containers[1]] == [6, 7, 8]
        assert [bar.get_x() for bar in ax.containers[1]] == starts


@pytest.mark.parametrize(("words", "alpha"), [("half transparent", 0.5), ("half as opaque", 0.4)])
def test_half_transparent_is_a_level_and_no_factor(words, alpha):
    with panels(LISTS + "plt.bar(towns, old, alpha=0.8)\n", f"make the bars {words}") as (ax,):
        assert ax.patches[0].get_alpha() == alpha


def test_groups_take_a_named_colour_map_as_their_palette():
    with panels(TABLE, "kde of mass by sex with the viridis colormap") as (ax,):
        assert same_color(ax.lines[0].get_color(), sns.color_palette("viridis", 2)[1])


def test_a_text_in_axes_coordinates_is_placed_and_aligned_so():
    request = 'Write "n = 3" in the top right corner at axes coordinates (0.9, 0.8), right-aligned'
    with panels(LISTS + "plt.plot(old)\n", request) as (ax,):
        (note,) = ax.texts
        assert (note.get_transform(), note.get_ha()) == (ax.transAxes, "right")


def test_a_corner_panel_is_one_panel():
    code = LISTS + "fig, axs = plt.subplots(2, 2)\n"
    with panels(code, 'Give only the top right panel the background color "#eeddcc"') as axes:
        tinted = [same_color(ax.get_facecolor(), "#eeddcc") for ax in axes]
        assert tinted == [False, True, False, False]


def test_the_names_of_rows_and_columns_turn_apart():
    code = TABLE + 'ax = sns.heatmap(df[["mass", "span"]])\n'
    request = "Make the row names horizontal and rotate the column names by 50 degrees"
    with panels(code, request) as (ax, _):
        firsts = ax.get_yticklabels()[0], ax.get_xticklabels()[0]
        assert [label.get_rotation() for label in firsts] == [0, 50]


def test_new_tick_names_take_the_size_stated():
    request = 'Replace the x tick labels with "E", "R" and "A" at size 17'
    with panels(LISTS + "fig, ax = plt.subplots()\nax.bar(towns, old)\n", request) as (ax,):
        assert {label.get_fontsize() for label in ax.get_xticklabels()} == {17}


def test_keeping_the_colours_by_a_column_spares_no_points():
    code = TABLE + 'sns.scatterplot(data=df, x="mass", y="span", hue="site")\n'
    with panels(code, "Make all points size 90. The colors should still follow site") as (ax,):
        assert set(ax.collections[0].get_sizes()) == {90}


def test_bubbles_are_drawn_before_their_sizes_are_given():
    with panels(LISTS, "Bubble chart of new versus old") as (ax,):
        assert ax.collections[0].get_offsets().tolist() == [[4, 6], [9, 7], [5, 8]]


def test_a_keyword_of_pyplot_reaches_a_pandas_plot_of_that_sort():
    assert pooled([("plt.hist@bins", 1.0)], {"df.plot"}) == {"df.plot@bins": 1.0}


def test_an_unnamed_index_is_no_trouble_for_a_column_that_is_looked_up():
    with panels(TABLE, "ecdf of masses") as (ax,):
        assert ax.lines[0].get_xdata()[-1] == 20


def test_the_other_axis_is_not_the_one_just_named():
    request = (
        'Make the bars run sideways, so site goes on the y axis, and call the other axis "Birds"'
    )
    with panels(TABLE + 'sns.countplot(data=df, x="site")\n', request) as (ax,):
        assert (ax.get_xlabel(), ax.get_ylabel()) == ("Birds", "site")


def test_a_range_for_each_axis_is_one_extent():
    request = "Show grid as a grayscale image, stretched over x from 0 to 8 and y from 0 to 5"
    with panels(LISTS + "grid = np.random.rand(3, 3)\n", request) as (ax,):
        assert list(ax.images[0].get_extent()) == [0, 8, 0, 5]


def test_an_order_of_groups_is_written_where_the_rows_may_come_in_any():
    code = f"""{TABLE}import numpy as np
df["sex"] = np.random.default_rng(0).choice(["female", "male"], 8)
sns.countplot(data=df, x="site", hue="sex")
"""
    with panels(code, 'put "female" first') as (ax,):
        assert [text.get_text() for text in ax.get_legend().get_texts()] == ["female", "male"]
