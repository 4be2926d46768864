"""A chart has the numbers that were asked for, or says that it may not."""

from contextlib import chdir
from random import Random

import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
import pytest

from codemend_lsp.rewriting.change import apply_changes

matplotlib.use("agg")
READ = 'import pandas as pd\n\ndf = pd.read_csv("{}.csv")\n'


@pytest.fixture(scope="module")
def gigs(folder):
    random, rows = Random(0), []
    for _ in range(300):
        online = round(random.lognormvariate(6, 1.3))
        rows.append(
            {
                "Date": f"{random.randint(2021, 2023)}-{random.randint(1, 12):02}-15",
                "Venue": random.choice(["Barn", "Crypt", "Dome"]),
                "Style": random.choice(["Jazz", "Folk", "Punk", "Soul"]),
                "Online Sales": online,
                "Ticket Sales": online + round(random.lognormvariate(6, 1.3)),
                "Budget": round(random.lognormvariate(7, 1.3)),
                "Set Length (min)": random.randint(30, 200),
                "Review Score 2022": random.randint(1, 99),
                "Review Score 2023": random.randint(1, 99),
                "Licensed": random.choice(["yes", "no"]),
            }
        )
    pd.DataFrame(rows).to_csv(folder / "gigs.csv", index=False)
    wide = {"Port": ["Cork", "Gdynia", "Bari"], "Sea": ["Celtic", "Baltic", "Baltic"]}
    wide |= {"2021": [1, 2, 4], "2022": [8, 16, 32], "2023": [64, 128, 256]}
    pd.DataFrame(wide).to_csv(folder / "landings.csv", index=False)
    towns = [(town, year, year * 37) for town in ("Ely", "Rye") for year in range(2015, 2023)]
    pd.DataFrame(towns, columns=["town", "year", "population"]).to_csv(folder / "towns.csv")
    return pd.DataFrame(rows)


@pytest.fixture
def rows(suggester, query, gigs):
    return lambda request, name="gigs": suggester.suggest(query(request, READ.format(name)))


@pytest.fixture
def drawn(folder):
    def numbers(row, name="gigs"):
        with chdir(folder):
            exec(apply_changes(READ.format(name), row.changes), {})
        ax = plt.gca()
        plt.close("all")
        heights = [value for bars in ax.containers for value in bars.datavalues]
        return heights or [value for line in ax.lines for value in line.get_ydata()]

    return numbers


def by_venue(gigs, column, passes=slice(None)):
    return gigs[passes].groupby("Venue")[column].sum()


def counts(gigs, passes):
    return gigs[passes].groupby("Venue").size()


WANTED = {
    "online share of ticket sales by venue": lambda d: (
        100 * by_venue(d, "Online Sales") / by_venue(d, "Ticket Sales")
    ),
    "ticket sales divided by budget, by venue": lambda d: (
        by_venue(d, "Ticket Sales") / by_venue(d, "Budget")
    ),
    "jazz's share of the budget by venue": lambda d: (
        100 * by_venue(d, "Budget", d.Style == "Jazz") / by_venue(d, "Budget")
    ),
    "percentage of gigs that are punk in each venue": lambda d: (
        100 * counts(d, d.Style == "Punk") / d.groupby("Venue").size()
    ),
    "number of gigs where ticket sales is above budget, by venue": lambda d: counts(
        d, d["Ticket Sales"] > d.Budget
    ),
    "number of gigs by venue where set length is over 2 hours": lambda d: counts(
        d, d["Set Length (min)"] > 120
    ),
    "number of gigs by venue where budget is over 2 thousand": lambda d: counts(d, d.Budget > 2000),
    "number of gigs by venue where budget is over 900 or set length is under 60": lambda d: counts(
        d, (d.Budget > 900) | (d["Set Length (min)"] < 60)
    ),
    "total budget by venue where budget is under 300 or over 5000": lambda d: by_venue(
        d, "Budget", (d.Budget < 300) | (d.Budget > 5000)
    ),
    "share of budget by year for jazz": lambda d: (
        d[d.Style == "Jazz"]
        .groupby(d.Date.str[:4])["Budget"]
        .sum()
        .pipe(lambda s: 100 * s / s.sum())
    ),
    "total budget by venue except jazz, folk and soul": lambda d: by_venue(
        d, "Budget", d.Style == "Punk"
    ),
    "total budget by venue for unlicensed gigs": lambda d: by_venue(
        d, "Budget", d.Licensed == "no"
    ),
    "total budget by venue last year": lambda d: by_venue(d, "Budget", d.Date > "2023"),
    "average review score in 2023 by venue": lambda d: d.groupby("Venue")[
        "Review Score 2023"
    ].mean(),
}


@pytest.mark.parametrize("words", WANTED)
def test_the_numbers_are_those_asked_for(rows, drawn, gigs, words):
    assert drawn(next(rows(words))) == pytest.approx(list(WANTED[words](gigs)))


def test_a_share_of_each_group_has_the_spread_as_its_rival(rows, drawn):
    first, *others = list(rows("jazz's share of the budget by venue"))[:3]
    assert first.score < 0.7
    assert any(sum(drawn(row)) == pytest.approx(100) for row in others)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [("total landings by sea in 2022", [48, 8]), ("landings over the years for Cork", [1, 8, 64])],
)
def test_the_cells_under_years_are_drawn_and_not_counted(rows, drawn, words, wanted):
    assert drawn(next(rows(words, "landings")), "landings") == wanted


@pytest.mark.parametrize(
    "words",
    [
        "average budget and total ticket sales by venue",
        "share of budget vs share of ticket sales by venue",
        "pie of ticket sales divided by budget, by venue",
        "variance of budget by venue",
        "how many gigs per venue made more than their budget",
        "average monthly budget by venue",
        "year over year growth of ticket sales",
        "budget by venue relative to Barn",
        "top 2 styles by budget in each venue",
        "average budget per hour by venue",
        "venues with total budget above 5000",
    ],
)
def test_a_chart_that_leaves_a_step_out_is_not_sure(rows, words):
    assert next(rows(words)).score < 0.7


def test_a_sum_over_the_years_of_a_panel_says_so(rows):
    first = next(rows("population by town", "towns"))
    assert "over every year" in first.title
    assert first.score < 0.7
