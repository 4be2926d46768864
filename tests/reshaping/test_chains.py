"""A change to the data of a plot that is filtered already, or whose table holds text."""

import pytest

from codemend_lsp.facts.tables import Sources
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query, Suggester

LOANS = """day,branch,genre,renewed,sales,fine,wait_min,rating
2021-03-01,East,Crime,yes,100,"$1,000",30,4
2021-05-02,West,Poetry,no,200,"$2,000",90,5
2022-03-03,East,Poetry,no,400,"$4,000",150,3
2022-07-04,West,Crime,yes,800,"$8,000",200,2
2023-03-05,East,Crime,no,1600,"$16,000",10,1
2023-09-06,West,Travel,yes,3200,"$32,000",400,4
"""
READ = "loans = pd.read_csv('loans.csv', parse_dates=['day'])\n"
BARS = """totals = rows.groupby("branch")["sales"].sum()
totals.plot.bar()
plt.title("Crime in 2022")"""
MONTHS = """rows = loans.assign(month=loans["day"].dt.to_period("M"))
counts = rows.groupby("month").size()
counts = counts.reindex(pd.period_range(counts.index.min(), counts.index.max()), fill_value=0)
counts.plot()"""


@pytest.fixture
def changed(after, tmp_path):
    (tmp_path / "loans.csv").write_text(LOANS)

    def apply(request, mask=""):
        return after(f"{READ}rows = loans{f'[{mask}]' * bool(mask)}\n{BARS}", request)

    return apply


def heights(panel):
    return [height for _, height in panel.bars]


@pytest.mark.parametrize(
    ("mask", "request_", "wanted"),
    [
        ("loans.genre == 'Crime'", "only {s:Poetry}", [400, 200]),
        ("loans.genre == 'Crime'", "only {s:Poetry} and {s:Travel}", [400, 3400]),
        ("loans.genre != 'Travel'", "only {s:Poetry}", [400, 200]),
        ("loans.day.dt.year == 2022", "only {c:2021}", [100, 200]),
        ("loans.day.dt.year == 2022", "only {c:March}", [400]),
        ("loans.day.dt.year == 2022", "{c:since 2021}", [2100, 4200]),
        ("loans.day >= '2023-01-01'", "only {c:2021}", [100, 200]),
        ("loans.day.dt.year >= 2022", "{c:before 2023}", [400, 800]),
        ("(loans.day.dt.year == 2022) & (loans.genre == 'Crime')", "only {c:2023}", [1600]),
        ("loans.genre.isin(['Crime']) & (loans.sales > 150)", "only {s:Travel}", [3200]),
    ],
)
def test_a_filter_gives_way_only_where_it_shuts_the_rows_out(changed, mask, request_, wanted):
    assert heights(changed(f"keep-only {request_}", mask)) == wanted


def test_the_title_follows_a_changed_filter(changed):
    assert changed("keep-only only {s:Poetry}", "loans.genre == 'Crime'").title == "Poetry in 2022"


@pytest.mark.parametrize(
    ("request_", "wanted"),
    [
        ("replace-data {y:fine} instead", [21000, 42000]),
        ("add-series add {y:fine}", [2100, 21000, 4200, 42000]),
        ("ratio-of-series divide by {y:fine}", [0.1, 0.1]),
        ("index-to-first as a percentage of the fine", [10, 10]),
        ("keep-only only those that are not {s:Crime}", [400, 3400]),
        ("keep-only only crime loans of {s:West} {c:in 2022}", [800]),
        ("keep-only only loans {c:longer than 2 hours}", [400, 4000]),
        ("keep-only only where {g:rating} is {c:under 2,5}", [1600, 800]),
    ],
)
def test_the_bars_show_what_was_asked(changed, request_, wanted):
    assert heights(changed(request_)) == wanted


@pytest.mark.parametrize(
    ("request_", "totals"),
    [
        ("replace-data by {x:branch} instead", [6]),
        ("by-period/weekday by weekday", [6]),
        ("split-by-group split by {g:branch}", [3, 3]),
    ],
)
def test_filled_months_do_not_stand_in_the_way(after, changed, request_, totals):
    assert list(map(sum, after(READ + MONTHS, request_).lines)) == totals


def test_a_year_bounds_the_years_of_a_series(after):
    code = "s = pd.DataFrame({'year': [2019, 2020, 2021], 'n': [5, 6, 7]}).set_index('year')['n']"
    assert after(code + "\ns.plot()", "keep-only {c:since 2020}").lines == [[6, 7]]


@pytest.fixture(scope="module")
def suggester():
    return Suggester(Ranker())


@pytest.fixture
def first(changed, suggester, tmp_path):
    code = f"import matplotlib.pyplot as plt\nimport pandas as pd\n{READ}rows = loans\n{BARS}\n"

    def row(request):
        query = Query(Reader().read(code), request, sources=Sources(tmp_path))
        found = next(suggester.suggest(query))
        return found, apply_changes(code, found.changes)

    return row


@pytest.mark.parametrize(
    ("request_", "wanted"),
    [("without renewed loans", [2000, 200]), ("drop the ones that are not renewed", [100, 4000])],
)
def test_a_denial_counts_once(first, after, request_, wanted):
    assert heights(after(first(request_)[1])) == wanted


def test_a_sum_of_ratings_is_not_sure(first):
    assert first("show the rating instead")[0].score < 0.7


def test_a_column_that_the_edit_ignores_is_unread(first):
    assert first("running total for Poetry")[0].unread == ("Poetry",)


@pytest.mark.parametrize("request_", ["only Poetry or West", "drop Poetry in West"])
def test_values_of_two_columns_that_cannot_be_tested_in_turn_are_not_sure(first, request_):
    assert first(request_)[0].unread


RATIOS = """r = loans.groupby("branch")[["sales", "rating"]].sum().pipe(lambda t: t.sales/t.rating)
r.plot.bar()"""


def test_a_ratio_of_sums_takes_another_key(after, changed):
    split = after(READ + RATIOS, "split-by-group split by {g:renewed}")
    assert heights(split) == [500, 25, 40, 666.67]
    assert heights(after(READ + RATIOS, "replace-data by {x:renewed} instead")) == [244.44, 410]


def test_ratios_are_not_added_up_as_other(after, changed):
    with pytest.raises(Declined, match="ratios"):
        after(READ + RATIOS, "merge-the-rest top {v:1} and the rest as other")
