"""Words that say which rows, or which of two like columns, are meant."""

import pytest

TRIPS = """booked_date,paid_date,origin,destination,van,has_trailer,doors,fuel_cost,toll_cost,km
2022-12-30,2023-01-02,Bern,Graz,A,yes,2,10,1,100
2022-11-03,2022-11-20,Graz,Bern,A,no,3,20,2,200
2023-02-01,2023-02-14,Pisa,Graz,B,yes,3,40,4,100
2023-03-01,2023-03-17,Graz,Pisa,B,no,2,80,8,500
"""
TOTALS = """trips = pd.read_csv("trips.csv")
totals = trips.groupby("van")["fuel_cost"].sum()
plt.bar(totals.index, totals)
plt.title("Fuel by van")"""


@pytest.fixture
def changed(after, tmp_path):
    (tmp_path / "trips.csv").write_text(TRIPS)
    return lambda request: after(TOTALS, request)


@pytest.mark.parametrize(
    ("request_", "heights"),
    [
        ("keep-only only {g:trips} from {s:Graz}", [20, 80]),
        ("keep-only only trips to {s:Graz}", [10, 40]),
        ("keep-only only {g:trips} with a trailer", [10, 40]),
        ("keep-only only {g:trips} without a {g:trailer}", [20, 80]),
        ("leave-out drop {g:trips} with no trailer", [10, 40]),
        ("keep-only only {s:Pisa} with a trailer", [40]),
        ("keep-only only {g:trips} paid {c:in 2023}", [10, 120]),
        ("keep-only only {v:3} {g:door trips}", [20, 40]),
        ("leave-out drop trips {c:above 50}", [30, 40]),
        ("ratio-of-series per km", [0.1, 0.2]),
        ("as-shares as a percentage of the toll {y:cost}", [1000, 1000]),
        ("difference-of-series minus the toll {s:cost}", [27, 108]),
        ("add-series add the toll {y:cost}", [30, 3, 120, 12]),
    ],
)
def test_the_bars_show_what_was_asked(changed, request_, heights):
    assert [height for _, height in changed(request_).bars] == heights


def test_a_title_follows_a_key_that_it_names_in_part(after, tmp_path):
    (tmp_path / "trips.csv").write_text(TRIPS.replace("van", "van_name"))
    code = TOTALS.replace('"van"', '"van_name"')
    assert after(code, "replace-data by {x:origin} instead").title == "Fuel by origin"


def test_a_word_of_a_dates_name_counts_no_rows(after, tmp_path):
    (tmp_path / "trips.csv").write_text(TRIPS.replace("paid_date", "last_paid"))
    request = "keep-only only those {c:last} paid {c:in 2023}"
    assert after(TOTALS, request).bars == [("A", 10), ("B", 120)]
