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


def test_the_average_of_what_is_shown_is_a_line_on_it():
    code = TABLE + "df.plot.bar(x='region', y='revenue')\n"
    (ax,) = ASK.panels(code, "can you show the average revenue across regions as a line?")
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
