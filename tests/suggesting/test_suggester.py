from itertools import islice

import pytest

from codemend_lsp.catalog.versions import Versions
from codemend_lsp.errors import Refusal
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import ALREADY_SO, LONGEST_REQUEST, Query, Suggester

IMPORT = "import matplotlib.pyplot as plt\n"
RANKER = Ranker()
SUGGESTER = Suggester(RANKER)


def query(code, request):
    """A `|` in the code is the cursor."""
    text = code if "import " in code else IMPORT + code
    cursor = text.index("|") if "|" in text else None
    return Query(Reader().read(text.replace("|", "")), request, cursor)


def mend(code, request):
    asked = query(code, request)
    changes = next(SUGGESTER.suggest(asked)).changes
    return apply_changes(asked.script.text, changes).removeprefix(IMPORT)


def elements(code, request, limit=10):
    return [one.element for one in islice(SUGGESTER.suggest(query(code, request)), limit)]


def test_keeps_the_alias_already_in_use():
    assert mend("ax.plot(x, lw=1)", "thicker line") == "ax.plot(x, lw=2)"


@pytest.mark.parametrize(
    ("code", "element"),
    [
        ("plt.plot(x)", "plt.plot@color"),
        ("plt.bar(x, y)", "plt.bar@color"),
        ("import seaborn as sns\nsns.histplot(x)", "sns.histplot@color"),
    ],
)
def test_the_same_words_mean_what_the_script_draws(code, element):
    assert elements(code, "make it green")[0] == element


def test_a_text_label_is_a_contour_label_only_after_contours():
    def chance(function):
        return RANKER.rank("add text label", frozenset([function])).probability("plt.clabel")

    assert chance("plt.contourf") > 0.9 > 0.5 > chance("plt.plot")
    assert elements("plt.plot(x)", "add text label", 1) == ["plt.text"]
    assert "plt.clabel" not in elements("plt.plot(x)", "add text label", 3)
    assert "plt.clabel" in elements("plt.contourf(z)", "add text label", 3)


def test_several_wishes_are_one_edit():
    after = mend("plt.plot(x)", 'make the line red and add the title "Sales"\nadd a grid')
    assert after == 'plt.plot(x, color="red")\nplt.title("Sales")\nplt.grid(True)'


def test_the_cursor_chooses_among_series():
    assert mend("plt.plot(|x)\nplt.plot(y)", "make it red").endswith('"red")\nplt.plot(y)')


def test_a_request_finds_the_figure_that_has_what_it_names():
    after = mend("plt.bar(x, y)\nplt.show()\nplt.plot(x)\nplt.show()", "make the bars red")
    assert after.startswith('plt.bar(x, y, color="red")')


def test_draws_a_new_plot_from_the_script_s_own_table():
    code = 'import pandas as pd\nhomes = pd.DataFrame({"area": [1], "price": [2]})'
    after = mend(code, "scatter of price against area")
    assert "import matplotlib.pyplot as plt" in after
    assert 'ax.scatter(homes["area"], homes["price"]' in after


def test_a_keyword_brings_the_call_that_takes_it():
    assert 'label="Depth"' in mend("plt.imshow(z)", 'label the colorbar "Depth"')


def test_what_is_done_already_gets_no_second_edit():
    asked = query("plt.plot(x, color='red')", "make the line red")
    assert list(SUGGESTER.suggest(asked)) == []
    assert SUGGESTER.why_nothing(asked) == ALREADY_SO


@pytest.mark.parametrize("request_", ["book a table for two", "open the database connection"])
def test_nothing_fits_a_request_that_is_not_about_plots(request_):
    assert elements("plt.plot(x)", request_) == []


def test_an_empty_file_is_offered_plot_types():
    assert {"plt.plot", "plt.scatter", "plt.bar", "plt.hist"} <= set(elements("import os", "", 25))


def test_a_label_is_followed_by_a_legend():
    assert "plt.legend" in elements("plt.bar(x, y, label='a')|", "", 5)


def test_values_start_with_the_one_asked_for():
    asked = query("plt.plot(x)", "dotted line")
    values = [one.code for one in SUGGESTER.within(asked, "plt.plot@linestyle")]
    assert values[0] == 'linestyle=":"'
    assert 'linestyle="--"' in values


def test_other_amounts_follow_a_wish_that_states_none():
    rows = list(islice(SUGGESTER.suggest(query("plt.plot(x, lw=2)", "thicker line")), 10))
    widths = [float(row.code.removeprefix("lw=")) for row in rows if row.code.startswith("lw=")]
    assert len(set(widths)) == len(widths) > 1
    assert min(widths) > 2


def test_uses_the_keyword_that_an_old_matplotlib_knows():
    script = Reader().read(IMPORT + "plt.plot(x, label='a')\nplt.legend()")
    asked = Query(script, "legend in 3 columns", versions=Versions((3, 5)))
    assert next(SUGGESTER.suggest(asked)).code == "ncol=3"


def test_refuses_a_request_past_the_limit():
    with pytest.raises(Refusal, match="limit"):
        SUGGESTER.suggest(query("plt.plot(x)", "a" * (LONGEST_REQUEST + 1)))


def test_a_new_label_leaves_the_next_figure_s_alone():
    first, second = "plt.figure()\nplt.bar(x, y)", "\nplt.figure()\nplt.plot(x)\nplt.ylabel('b')"
    after = mend(first + second, "y label 'a' on the first figure")
    assert after == first + "\nplt.ylabel('a')" + second


def test_sorting_twice_sorts_once():
    once = mend("fig, ax = plt.subplots()\nax.bar(names, sizes, color=inks)\n", "sort the bars")
    assert SUGGESTER.why_nothing(query(once, "sort the bars")) == ALREADY_SO


@pytest.mark.parametrize("request_", ["smaller gap", "bring the panels closer together"])
def test_less_space_between_panels_is_less(request_):
    after = mend("fig, axs = plt.subplots(2)\naxs[0].plot(x)\naxs[1].plot(y)", request_)
    assert "hspace=0.1" in after


def test_a_later_wish_goes_on_about_the_one_before():
    after = mend("plt.plot(x, label='a')", "add a legend\ngive it a yellow background")
    assert after.endswith("plt.legend(facecolor='yellow')")


def test_an_adjective_qualifies_a_new_plot():
    code = "import seaborn as sns\nheights = [1, 2, 4]\n"
    assert "sns.kdeplot(x=heights, fill=True)" in mend(code, "filled kde plot of heights")


def test_a_remark_changes_nothing():
    after = mend("plt.plot(x)", "make the line red\nthe rest can stay as it is")
    assert after == 'plt.plot(x, color="red")'


def test_removing_a_series_that_the_script_does_not_name_keeps_the_others():
    code = "for site, rows in df.groupby('site'):\n    plt.plot(rows.n, label=site)\n"
    asked = query(code, "remove the Harbour line")
    edited = [apply_changes(asked.script.text, one.changes) for one in SUGGESTER.suggest(asked)]
    assert all("plt.plot(" in text for text in edited[:5])


def test_a_place_beside_another_keyword_moves_the_legend():
    after = mend("plt.plot(x, label='a')\nplt.legend()", "legend top right without the frame")
    assert "frameon=False" in after
    assert "loc='upper right'" in after


def test_no_row_reshapes_a_grid_that_the_script_indexes():
    code = "fig, axs = plt.subplots(3)\naxs[0].plot(x)"
    rows = list(islice(SUGGESTER.suggest(query(code, "add a grid")), 50))
    assert len(rows) > 10
    assert "plt.subplots@ncols" not in [row.label for row in rows]


def test_a_corner_is_one_place():
    after = mend("plt.plot(x, label='a')\nplt.legend()", "move the key to the top right corner")
    assert after.endswith("plt.legend(loc='upper right')")


def test_the_others_are_those_that_the_cursor_is_not_on():
    lines = "plt.plot(|x)\nplt.plot(y)"
    assert mend(lines, "make the other lines red") == 'plt.plot(x)\nplt.plot(y, color="red")'
    after = mend(lines, "make it red unlike the others")
    assert after == 'plt.plot(x, color="red")\nplt.plot(y)'


def test_sorted_bars_can_be_sorted_the_other_way():
    bars = "fig, ax = plt.subplots()\nax.bar(names, sizes, color=inks)\n"
    once = mend(bars, "sort the bars, largest first")
    assert mend(once, "sort the bars, smallest first") != once


def test_a_formula_reads_the_x_that_its_edit_makes():
    code = "def twice(x):\n    return 2 * x\nplt.plot([1, 2])\n"
    assert "plt.plot(x_2, x_2 ** 3)" in mend(code, "plot the function y = x**3")


@pytest.mark.parametrize("wish", ["make it 0 times thicker", "remove rows with price < 10"])
def test_an_odd_wish_of_a_figure_without_marks_raises_nothing(wish):
    rows = islice(SUGGESTER.suggest(query("plt.figure()\nplt.text(0, 0, 'a')\n", wish)), 50)
    assert not any("price <" in row.code for row in rows)
