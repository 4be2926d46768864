import pytest

from codemend_lsp.understanding.dates import read_date_formats, read_dates, read_periods
from training.sweep.samples import marked_wish

SCRIPT = "days = pd.date_range('2020-01-01', periods=300)"


@pytest.mark.parametrize(
    ("wish", "sources"),
    [
        ("on 15 June 2023", ["'2023-06-15'"]),
        ("on Oct 2nd, 2019", ["'2019-10-02'"]),
        ("on the 3rd of March", ["'2020-03-03'"]),
        ("mark 2021-07-04", ["'2021-07-04'"]),
        ("on 30 February", []),
        ("it may be at 5, labelled {t:'June release'}", []),
    ],
)
def test_reads_a_date(wish, sources):
    assert [one.source for one in read_dates(marked_wish(wish), SCRIPT)] == sources


@pytest.mark.parametrize(
    ("wish", "low", "high"),
    [
        ("only February", "2020-02-01", "2020-02-29"),
        ("from May to July 2022", "2022-05-01", "2022-07-31"),
        ("{t:2021-01-05} to {t:2021-03}", "2021-01-05", "2021-03-31"),
    ],
)
def test_reads_a_period(wish, low, high):
    (period,) = read_periods(marked_wish(wish), SCRIPT)
    assert period.parts == {"low": repr(low), "high": repr(high)}


def test_a_date_with_no_year_anywhere_is_not_guessed():
    assert list(read_dates(marked_wish("on 3 March"), "plt.plot(days, y)")) == []


@pytest.mark.parametrize(
    ("wish", "source"),
    [
        ("as %d %b please", "'%d %b'"),
        ("as dd/mm/yyyy", "'%d/%m/%Y'"),
        ("as HH:MM", "'%H:%M'"),
        ("like {t:'Apr 2022'}", "'%b %Y'"),
        ("like 2021-03-09", "'%Y-%m-%d'"),
        ("like 24.12.2021", "'%d.%m.%Y'"),
        ("like 07/31/20", "'%m/%d/%y'"),
        ("like 28/02", "'%d/%m'"),
        ("like Oct-19", "'%b-%y'"),
        ("just the day of the month", "'%d'"),
        ("as Apr, May, Jun", "'%b'"),
        ("as May, June, July", "'%B'"),
        ("with the full weekday names", "'%A'"),
    ],
)
def test_reads_a_format_from_codes_letters_or_an_example(wish, source):
    assert next(read_date_formats(marked_wish(wish))).source == source


@pytest.mark.parametrize("wish", ["from March to June", "every 1/2 month", "width 0.25", "10-20"])
def test_a_period_or_a_number_is_no_format(wish):
    assert list(read_date_formats(marked_wish(wish))) == []
