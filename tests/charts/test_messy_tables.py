from contextlib import chdir

import matplotlib
import matplotlib.pyplot as plt
import pytest

from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.tables.profiling import profile

matplotlib.use("agg")
TOWNS = {
    "town": ["Oslo", "oslo ", "Lima", "Oslo", "LIMA", "Lima"],
    "item": ["tea", "jam", "tea", "jam", "jam", "tea"],
    "sales": [1, 2.5, 4, 8, 16, 32],
}
YEARS = {
    "crop": ["Oats", "Rye", "Barley", "Total"],
    "1990": [1.5, 2, 5, 8.5],
    "1995": [3, 4.5, 1, 8.5],
    "2000": [5, 6, 9.5, 20.5],
}
RUNS = {"epoch": list(range(1, 21)) * 2, "error": [1.5 + n / 4 for n in range(40)]}


@pytest.fixture
def drawn(suggester, query, folder):
    def draw(request, table):
        script = f"import pandas as pd\n\ndf = pd.DataFrame({table})\n"
        row = next(suggester.suggest(query(request, script)))
        with chdir(folder):
            exec(apply_changes(script, row.changes).replace("plt.show()", ""), {})
        ax = plt.gcf().axes[0]
        plt.close("all")
        return ax

    return draw


def heights(ax):
    return [bar.get_height() for bar in ax.patches]


def test_spellings_of_one_value_make_one_bar(drawn):
    assert heights(drawn("total sales by town", TOWNS)) == [52, 11.5]
    assert heights(drawn("total sales by item for Oslo", TOWNS)) == [10.5, 1]


@pytest.mark.parametrize("codes", [["AA", "Aa", "aa"], ["mW", "MW"], ["AaBb", "aabb", "AABB"]])
def test_codes_that_differ_in_case_stay_apart(codes):
    assert not profile("code", codes * 2).respelt


def test_a_row_of_totals_is_no_slice(drawn):
    slices = drawn("pie chart of 1995 by crop", YEARS).patches
    assert [each.get_label() for each in slices] == ["Oats", "Rye", "Barley"]


def test_columns_of_years_run_along_an_axis_and_the_total_is_not_counted_twice(drawn):
    line = drawn("line chart of the total by year", YEARS).lines[0]
    assert line.get_xydata().tolist() == [[1990, 8.5], [1995, 8.5], [2000, 20.5]]


def test_repeated_runs_are_averaged_along_their_steps(drawn):
    line = drawn("error per epoch", RUNS).lines[0]
    assert line.get_xydata()[:2].tolist() == [[1, 4], [2, 4.25]]


def test_single_rows_are_drawn_and_not_counted(drawn):
    table = {"crop": ["Oats", "Rye"], "sown": [1.5, 2], "grown": [3, 4.5]}
    assert heights(drawn("stacked bar chart by crop", table)) == [1.5, 2, 3, 4.5]


def test_a_total_of_quotients_is_the_quotient_of_the_totals(drawn):
    table = {"ward": ["A", "A", "B", "B"], "cost": [10.5, 9.5, 3, None], "hours": [1, 4.0, 2, 7.5]}
    assert heights(drawn("total cost divided by hours by ward", table)) == [4, 1.5]


def test_a_guess_at_the_order_of_day_and_month_is_said_and_is_not_sure(suggester, query):
    table = {"date": ["03/02/2020", "01/05/2020", "04/01/2020"], "sales": [1.5, 2, 3]}
    script = f"import pandas as pd\n\ndf = pd.DataFrame({table})\n"
    row = next(suggester.suggest(query("total sales by month", script)))
    assert "if the dates have the" in row.title and row.score < 0.7


def test_a_word_for_a_column_of_yes_and_no_picks_the_rows_that_are_counted(drawn):
    table = {"port": ["A", "A", "B", "B", "B"], "cancelled": ["yes", "no", "yes", "yes", "no"]}
    assert heights(drawn("number of cancelled trips by port", table)) == [1, 2]


def test_a_stand_in_for_missing_values_is_not_averaged(drawn):
    table = {"port": ["A", "A", "B", "B", "B"], "depth": [1.5, -999, 2.5, 3.5, 6]}
    assert heights(drawn("mean depth by port", table)) == [1.5, 4]
    assert profile("balance", [-999, -640, 12, 800]).stand_in is None
