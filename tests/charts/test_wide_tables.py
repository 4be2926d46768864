"""Tables whose columns overlap in name, with flags and several dates."""

from contextlib import chdir
from datetime import date, timedelta
from random import Random

import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
import pytest

from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.understanding.charts.linking import columns_for

matplotlib.use("agg")
SCRIPT = 'import pandas as pd\n\ndf = pd.read_csv("moves.csv")\n'


@pytest.fixture(scope="module")
def moves(folder):
    random, towns, rows = Random(0), ["Bern", "Graz", "Pisa"], []
    for number in range(300):
        day, fuel = date(2005, 1, 1) + timedelta(random.randrange(6000)), random.uniform(5, 900)
        rows.append(
            {
                "Booking Date": day,
                "Delivery Date": day + timedelta(9),
                "Origin Town": random.choice(towns),
                "Destination Town": random.choice(towns),
                "Crew": random.choice(["Red", "Blue"]),
                "Fuel Cost": round(fuel, 2),
                "Total Cost": round(fuel * random.uniform(2, 5), 2),
                "Sale Price": random.randint(1000, 12000),
                "Distance km": random.randint(5, 1500),
                "Rooms": random.randint(1, 5),
                "Has Piano": random.choice(["yes", "no"]) if number % 9 else None,
                "On Time": random.random() < 0.8,
                "Cancelled": int(random.random() < 0.2),
            }
        )
    pd.DataFrame(rows).to_csv(folder / "moves.csv", index=False)
    return pd.DataFrame(rows)


@pytest.fixture
def first(suggester, query, moves):
    return lambda request: next(suggester.suggest(query(request, SCRIPT)))


@pytest.mark.parametrize(
    ("words", "in_title"),
    [
        ("sale price by crew", "Mean of Sale Price by Crew"),
        ("costs by crew", "Sum of Total Cost by Crew"),
        ("fuel cost over time", "Fuel Cost by quarter of Booking Date, as"),
        ("how many moves were delivered per year", "by year of Delivery Date"),
        ("moves per decade", "Booking Date in steps of 10"),
        ("moves from Graz by crew", "where Origin Town is Graz"),
        ("moves to Graz by crew", "where Destination Town is Graz"),
        ("average fuel cost by crew for moves with a piano", "where Has Piano is yes"),
        ("number of moves with no piano per crew", "by Crew, where Has Piano is no"),
        ("average fuel cost by crew without a piano", "where Has Piano is no"),
        ("mean fuel cost with and without a piano", "Fuel Cost by Has Piano, as"),
        ("average fuel cost by crew for moves over 500 km", "where Distance km > 500"),
        ("mean fuel cost by crew for moves delivered after 2010", "year of Delivery Date > 2010"),
        ("mean fuel cost by crew for on time moves", "by Crew, where On Time is True"),
        ("on time rate by crew", "% of rows where On Time is True by Crew"),
        ("percent cancelled by crew", "% of rows where Cancelled is 1 by Crew"),
        ("fuel cost as a share of total cost by crew", "Fuel Cost / sum of Total Cost (%) by"),
    ],
)
def test_the_first_row_is_what_the_words_mean(first, words, in_title):
    assert in_title in first(words).title


def test_a_ratio_that_names_one_column_is_a_guess(first):
    row = first("fuel cost ratio by crew")
    assert 'taking Fuel Cost / Total Cost for "ratio"' in row.title
    assert row.score < 0.7


def test_a_rate_is_of_the_rows_that_have_an_answer(first, folder, moves):
    row = first("share of moves with a piano by crew")
    with chdir(folder):
        exec(apply_changes(SCRIPT, row.changes).replace("plt.show()", ""), {})
    heights = [bar.get_height() for bar in plt.gca().patches]
    plt.close("all")
    known = moves.dropna(subset="Has Piano")
    shares = (known["Has Piano"] == "yes").groupby(known["Crew"]).mean()
    assert heights == pytest.approx(list(100 * shares))


def test_a_column_without_a_name_is_like_no_word():
    table = Table("df", (Column("", "number"), Column("Total Cost", "number")))
    assert [link.column.name for link in columns_for("expense", table)] == ["Total Cost"]
