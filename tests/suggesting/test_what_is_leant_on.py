"""Wishes whose likeliest label is about another thing than the script shows to be meant."""

import pytest
from matplotlib.colors import to_hex

from tests.suggesting.asking import Asking
from training.evaluation.judging import drawn

ASK = Asking("import matplotlib.pyplot as plt\nimport numpy as np\nx = np.arange(1.0, 6)\n")
FIT = """plt.scatter(x, x * 2, label='measured')
plt.plot(x, x * 2.1, 'r', label='fit')
plt.xlabel('Volume')
plt.ylabel('pH')
plt.title('Titration')
"""
SPACE = (
    "ax = plt.figure().add_subplot(projection='3d')\nax.plot(x, x, x)\nax.set_zlabel('Height')\n"
)
FIGURES = """quick = x * 2
plt.figure()
plt.plot(x, quick, label='quicksort')
plt.figure()
plt.plot(x, x / quick)
"""
TABLE = """import pandas as pd
df = pd.DataFrame({'region': ['N', 'S'], 'revenue': [4, 8], 'errors': [1, 9]})
"""
BOARD = f"""{TABLE}fig, axs = plt.subplots(3)
df['revenue'].plot.hist(ax=axs[0], title='Revenue')
df.plot.scatter(x='errors', y='revenue', ax=axs[1], title='Load')
df['errors'].plot.bar(ax=axs[2], title='Errors')
"""


@pytest.mark.parametrize(
    ("code", "request_"),
    [
        (FIT, "make the x label as big as the title"),
        (FIT, "the title should mention 25 °C"),
        ("plt.plot(x, x * x)\nplt.plot([0, 5], [0, 5], '--')\n", "make the diagonal grey"),
        ("plt.bar(x, x)\n", "highlight the hottest day"),
        (FIGURES, "save all figures at 300 dpi"),
    ],
)
def test_an_edit_that_cannot_find_what_the_wish_leans_on_is_not_sure(code, request_):
    row = ASK.first(code, request_)
    assert row is None or row.score < 0.7


def test_it_is_the_band_just_added():
    (ax,) = ASK.panels(FIT, "shade 2 to 4 in light grey and call it Bloom")
    assert (ax.get_title(), ax.patches[0].get_label()) == ("Titration", "Bloom")


def test_a_second_look_is_for_both_labels_too():
    (ax,) = ASK.panels(FIT, "axis labels in bold and a size bigger")
    assert ax.xaxis.label.get_size() == ax.yaxis.label.get_size() > 10


def test_a_copy_leaves_the_first_file():
    edited = ASK.mend(FIT + "plt.savefig('a.png')\n", "save as pdf too")
    assert "a.png" in edited
    assert "a.pdf" in edited


def test_z_is_not_y():
    (ax,) = ASK.panels(SPACE, "z label in red")
    assert (ax.zaxis.label.get_color(), ax.yaxis.label.get_color()) == ("red", "black")


def test_the_colour_of_what_is_to_go_is_not_written():
    (ax,) = ASK.panels(SPACE, "remove the grey background panes")
    assert ax.xaxis.pane.get_facecolor()[3] == 0


def test_titles_are_restyled_where_they_are():
    axes = ASK.panels(BOARD, "all titles bold")
    assert [ax.title.get_weight() for ax in axes] == ["bold"] * 3
    assert not axes[0].figure.get_suptitle()


@pytest.mark.parametrize(
    "request_",
    [
        "can you show the average revenue across regions as a line?",
        "draw a line showing the average amount of revenue",
    ],
)
def test_the_average_of_what_is_shown_is_a_line_on_it(request_):
    code = TABLE + "df.plot.bar(x='region', y='revenue')\n"
    (ax,) = ASK.panels(code, request_)
    assert (len(ax.patches), list(ax.lines[0].get_ydata())) == (2, [6, 6])


def test_a_wish_for_both_figures_reaches_both():
    with drawn(ASK.mend(FIGURES, "change the x label to Size in both plots")) as drawing:
        assert [figure.axes[0].get_xlabel() for figure in drawing.figures] == ["Size", "Size"]


def test_a_label_outweighs_a_variable_of_a_later_figure():
    assert "quicksort" in ASK.changed(FIGURES, "make quicksort green")


def test_a_name_of_two_letters_is_linked():
    code = "for name, y in {'Fz': x, 'Cz': -x}.items():\n    plt.plot(y, 'k', label=name)\n"
    (ax,) = ASK.panels(code, "make the Cz trace red")
    assert [to_hex(line.get_color()) for line in ax.lines] == ["#000000", "#ff0000"]


def test_a_word_of_plotting_may_name_a_panel():
    axes = ASK.panels(BOARD, "log scale for errors")
    assert [ax.get_yscale() for ax in axes] == ["linear", "linear", "log"]


def test_the_sort_of_plot_tells_two_panels_of_one_column_apart():
    axes = ASK.panels(BOARD, "vertical line at 5 on the revenue histogram")
    assert [len(ax.lines) for ax in axes] == [1, 0, 0]


def test_a_colour_is_not_the_end_of_a_name():
    (ax,) = ASK.panels(FIT, "hide the red line")
    assert (len(ax.lines), len(ax.collections)) == (0, 1)


def test_a_trend_is_fitted_to_the_points_and_not_to_a_fit():
    assert len(ASK.panels(FIT, "add a trend line")[0].lines) == 2


def test_a_new_thing_takes_its_size_from_its_adjective():
    assert "fontsize=17" in ASK.changed("plt.plot(x)\n", "add a big title saying Antenna pattern")


MIXED = TABLE + "ax = df['revenue'].plot(kind='bar')\ndf['errors'].plot(ax=ax)\n"


@pytest.mark.parametrize(
    ("request_", "column", "written"),
    [
        ("make the bars grey", "revenue", "color='grey'"),
        ("make the line red", "errors", "color='red'"),
        ("square markers", "errors", "marker='s'"),
        ("hatch the bars", "revenue", "hatch="),
    ],
)
def test_pandas_kinds_are_told_apart(request_, column, written):
    (line,) = ASK.changed(MIXED, request_).splitlines()
    assert column in line
    assert written in line


def test_the_first_thing_named_is_the_one_that_moves_back():
    (ax,) = ASK.panels("plt.scatter(x, x)\nplt.axhline(2)\n", "put the line behind the bubbles")
    assert ax.lines[0].zorder < ax.collections[0].zorder


def test_a_unit_tells_the_panel():
    code = """fig, (a, b) = plt.subplots(2)
a.plot(x, x)
a.set_xlabel('Time [s]')
b.plot(x * 20, x)
b.set_xlabel('Frequency [Hz]')
"""
    time, frequency = ASK.panels(code, "only show up to 50 Hz")
    assert (time.get_xlim()[1] < 6, frequency.get_xlim()[1]) == (True, 50)


def test_the_resolution_is_changed_where_it_counts():
    edited = ASK.changed(FIT + "plt.savefig('a.png', dpi=100)\n", "increase the resolution")
    assert edited.startswith("plt.savefig('a.png', dpi=")


def test_a_grid_behind_the_bars_is_a_grid():
    (ax,) = ASK.panels("plt.bar(x, x)\n", "gridlines behind the bars")
    assert ax.yaxis.get_gridlines()[0].get_visible()


def test_an_image_does_not_take_the_colour_of_its_title():
    code = """for ax, year in zip(plt.subplots(2)[1], [2000, 2010]):
    ax.imshow(np.eye(2))
    ax.set_title(str(year))
"""
    assert ASK.panels(code, "the 2010 title in red")[1].title.get_color() == "red"


def test_a_second_look_stays_with_the_part_just_changed():
    (ax,) = ASK.panels("plt.boxplot([x])\n", "black median lines, thicker")
    assert [line.get_linewidth() > 1 for line in ax.lines].count(True) == 1


def test_the_mean_is_that_of_the_points_and_not_of_a_guide():
    code = "plt.scatter(x, x)\nplt.plot([0, 9], [0, 9], '--')\n"
    (ax,) = ASK.panels(code, "add a horizontal line at the mean")
    assert [list(line.get_ydata()) for line in ax.lines if line.get_ydata()[0]] == [[3, 3]]


def test_a_marked_point_is_not_taken_for_the_data():
    row = ASK.first("plt.plot(x, x)\nplt.scatter([2], [2])\n", "add a trend line")
    assert row.score < 0.7


def test_twin_axes_get_one_scale():
    code = "fig, ax = plt.subplots()\nax.plot(x)\nright = ax.twinx()\nright.plot(x * 9)\n"
    left, right = ASK.panels(code, "both y axes should have the same scale")
    assert left.get_ylim() == right.get_ylim()
    assert left.get_ylim()[1] >= 45


def test_a_colormap_is_for_the_fill_under_contour_lines():
    code = "z = np.outer(x, x)\nplt.contourf(z)\nplt.contour(z, colors='k')\nplt.plot(x)\n"
    assert ASK.changed(code, "use the magma colormap") == "plt.contourf(z, cmap='magma')"


def test_what_a_wish_replaces_is_no_second_wish():
    row = ASK.first("plt.boxplot([x, x])\n", "call the boxes Before and After instead of 1 2")
    assert not row.unread


def test_a_stated_face_colour_is_not_the_lines():
    (ax,) = ASK.panels("plt.plot(x, marker='o')\n", "big square markers with a white face")
    assert to_hex(ax.lines[0].get_color()) != "#ffffff"
