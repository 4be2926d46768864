import shutil
from itertools import islice

import pytest

from codemend_lsp.errors import Refusal
from codemend_lsp.ranking import artefacts, chart_tagger
from codemend_lsp.rewriting.change import apply_changes

LOADING = (
    'import matplotlib.pyplot as plt\nimport pandas as pd\n\ndf = pd.read_csv("ferries.csv")\n'
)


@pytest.fixture
def rows(suggester, query):
    return lambda *asked: list(islice(suggester.suggest(query(*asked)), 4))


@pytest.fixture
def mend(rows):
    def mended(request, script):
        return apply_changes(script.replace("‸", ""), rows(request, script)[0].changes)

    return mended


@pytest.mark.parametrize(
    ("request_", "title"),
    [
        ("mean passengers by route, highest first", "Mean of Passengers by Route, highest first"),
        ("how many sailings per vessel type?", "Number of rows by Vessel Type, as bars"),
        ("revenue vs fuel cost by route", "Ticket Revenue against Fuel Cost, coloured by Route"),
        ("monthly revenue", "Sum of Ticket Revenue by month of Sailing Date, as a line"),
        ("sea temp by route", "Mean of Sea Temperature by Route"),
        ("total pasengers for each country", "Sum of Passengers by Flag"),
        ("top 5 captains by revenue", "Sum of Ticket Revenue by Captain, top 5"),
        ("fuel cost histogram, one panel per route", "Histogram of Fuel Cost, a panel for each"),
        ("median fuel cost by flag for dover", "Median of Fuel Cost by Flag, where Route is Dover"),
        ("total revenue by route in 2022", "Sum of Ticket Revenue by Route, where the year"),
        ("mean crossing time in hours by route", "Mean of Crossing Time"),
    ],
)  # fmt: skip
def test_the_title_says_the_computation(rows, request_, title):
    assert rows(request_)[0].title.startswith(title)


def test_writes_a_short_chain_and_a_labelled_plot(mend):
    assert mend("average passengers by route", LOADING) == LOADING + (
        "\n"
        'mean_passengers = df.groupby("Route")["Passengers"].mean()\n'
        'fig, ax = plt.subplots(layout="constrained")\n'
        "mean_passengers.plot.bar(rot=0, ax=ax)\n"
        'ax.set_ylabel("Mean of Passengers")\n'
        "plt.show()\n"
    )


def test_two_columns_that_fit_are_both_rows_and_neither_is_sure(rows):
    first, second, *_ = rows("average rating by route")
    assert {first.data[1][1], second.data[1][1]} == {"Comfort Rating", "Food Rating"}
    assert first.score < 0.7


def test_another_aggregate_comes_next(rows):
    assert [row.title[:4] for row in rows("revenue by route")[:2]] == ["Sum ", "Mean"]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ("average snowfall by route", 'no column like "snowfall". It has Sailing Date, Route,'),
        ("total revenue by route in 1995", 'No row of df has "1995" in Sailing Date.'),
    ],
)
def test_declines_what_the_table_lacks(suggester, query, rows, request_, cause):
    assert not rows(request_)
    assert cause in suggester.why_nothing(query(request_))


def test_finds_the_table_that_has_the_columns(rows):
    script = LOADING + 'crew = pd.read_csv("crew.csv")\nbusy = df.nlargest(10, "Passengers")\n'
    assert rows("mean pay by rank", script)[0].data == ("crew", ("Rank", "Salary"))
    assert rows("total passengers by route", script)[0].data[0] == "df"


def test_draws_on_an_empty_axes(mend):
    script = LOADING + "fig, left = plt.subplots()\nplt.show()\n"
    mended = mend("total revenue by route", script)
    assert "ax=left)" in mended
    assert mended.count("subplots") == mended.count("plt.show()") == 1


def test_leaves_a_finished_figure_alone(mend):
    script = LOADING + 'plt.hist(df["Passengers"])\nplt.show()\n'
    mended = mend("bar chart of average fuel cost for each route", script)
    assert mended.startswith(script)
    assert mended.count("plt.show()") == 2


def test_a_look_is_applied_to_the_new_chart(mend):
    assert "log" in mend("total revenue by route on a log scale", LOADING)


def test_a_recipe_invents_no_column(suggester, query, mend):
    assert '"Ticket Revenue"' in mend("hexbin plot of revenue and passengers", LOADING)
    assert "Sailing Date" in suggester.why_nothing(query("hexbin plot of snowfall and passengers"))


def test_an_index_of_dates_needs_no_name(mend):
    days = 'pd.date_range("2024-01-01", periods=3)'
    script = f'import pandas as pd\ndf = pd.DataFrame({{"rain": [1.5, 0, 7]}}, index={days})\n'
    mended = mend("total rain per month", script)
    assert "df.reset_index()" in mended
    assert '["index"].dt.to_period("M")' in mended


def test_uses_seaborn_only_where_the_script_does(mend):
    request = "scatter of revenue and fuel cost coloured by route"
    assert "sns." not in mend(request, LOADING)
    assert 'hue="Route"' in mend(request, "import seaborn as sns\n" + LOADING)


def test_a_stale_reader_is_refused(tmp_path):
    shutil.copy(artefacts.shipped_folder() / chart_tagger.MANIFEST, tmp_path)
    (tmp_path / artefacts.WORDS).write_bytes(b"another word table")
    with pytest.raises(Refusal, match="make model"):
        chart_tagger.check(tmp_path, artefacts.WORDS)


def test_the_rows_scores_add_up_to_one_at_most(rows):
    found = rows("rating by route")
    assert len(found) > 2 and sum(row.score for row in found) <= 1


def test_a_word_beside_a_name_completes_it(rows, folder):
    (folder / "loads.csv").write_text("Port,Cargo,Cargo Forecast\nA,1,2\nA,2,3\nB,3,4\n", "utf-8")
    script = LOADING.replace("ferries", "loads")
    assert rows("total predicted cargo by port", script)[0].data == (
        "df",
        ("Port", "Cargo Forecast"),
    )
    assert rows("total cargo by port", script)[0].data == ("df", ("Port", "Cargo"))


def test_groups_of_one_row_name_no_aggregate(rows, folder):
    lines = [f"{year},{port},{year % 7}.5" for year in range(2001, 2009) for port in ("Ax", "By")]
    (folder / "tides.csv").write_text("\n".join(["Year,Port,Depth", *lines]), "utf-8")
    first = rows("depth by year and port", LOADING.replace("ferries", "tides"))[0]
    assert first.title.startswith("Depth by Year and Port")


def test_a_change_of_data_names_its_table_and_columns(rows):
    script = LOADING + 'df.groupby("Route")["Passengers"].mean().plot.bar()\n'
    assert rows("median instead of the mean", script)[0].data == ("df", ("Route", "Passengers"))


def test_a_file_that_the_request_names_is_read_first(mend):
    mended = mend("average passengers by route from ferries.csv", "")
    assert 'df = pd.read_csv("ferries.csv")' in mended.replace("'", '"')
    assert "import pandas as pd" in mended and ".mean()" in mended


def test_a_file_is_read_with_its_own_separator(mend, folder):
    (folder / "port fees.csv").write_text("Port;Fee\nA;1.5\nA;2\nB;4\n", "utf-8")
    assert 'sep=";"' in mend('"port fees.csv"', "").replace("'", '"')


def test_a_file_that_is_not_there_gets_no_sample_plot(suggester, query, rows):
    assert not rows("plot the gales in gales.csv", "")
    assert "was not found" in suggester.why_nothing(query("plot the gales in gales.csv", ""))


@pytest.fixture
def on(folder):
    def script(name, header, lines):
        text = "\n".join([header, *(",".join(map(str, line)) for line in lines)])
        (folder / f"{name}.csv").write_text(text, "utf-8")
        return LOADING.replace("ferries", name)

    return script


@pytest.mark.parametrize(("words", "column"), [("profit", "Revenue"), ("tax rate", "Tax")])
def test_another_amount_does_not_stand_in_silently(rows, on, words, column):
    script = on("dues", f"Port,{column}", [("AB"[n % 2] + "x", n * 3.7) for n in range(40)])
    first = rows(f"average {words} by port", script)[0]
    assert first.score < 0.7 and first.title.endswith(f'taking {column} for "{words}"')
    assert rows(f"average {column.lower()} by port", script)[0].score > 0.7


def test_a_divisor_with_few_values_makes_no_groups(rows, on):
    lines = [("AB"[n % 2] + "x", n % 7 + 1, n * 3.7) for n in range(140)]
    script = on("hauls", "Port,Boxes,Cost", lines)
    first = rows("total cost divided by boxes per port", script)[0]
    assert first.title.startswith("Sum of Cost / sum of Boxes by Port")
    assert "/" not in rows("total cost by boxes and port", script)[0].title


def test_things_with_several_rows_count_once(rows, on):
    lines = [(n // 4, "AB"[n // 40] + "x", n * 0.3) for n in range(80)]
    named = on("rings", "Bird ID,Colony,Wing", lines)
    assert rows("how many birds per colony", named)[0].title.startswith("Number of different Bird")
    assert rows("how many records per colony", named)[0].title.startswith("Number of rows")
    first, *others = rows("how many birds per colony", on("tags", "tag_id,Colony,Wing", lines))
    assert first.score < 0.7 and 'taking rows for "birds"' in first.title
    assert any(row.title.startswith("Number of different tag_id") for row in others)
