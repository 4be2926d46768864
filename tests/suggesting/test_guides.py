"""Reference lines and bands stand where the request says, on the axis that it means."""

import pytest

from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from tests.suggesting.asking import SUGGESTER

HEAD = "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt\n"
OVEN = """t = np.linspace(0, 60, 50)
heat = 20 + 3 * t
t_open, t_shut = 12, 18
MAX_HEAT = 180
plt.plot(t, heat)
plt.xlabel("Time (min)")
plt.ylabel("Heat (°C)")
"""
TREES = """girth = [30, 42, 55, 61]
age = [12, 20, 31, 35]
plt.scatter(girth, age)
"""
SHARES = """months = ["Jan", "Feb", "Mar", "Apr"]
plt.plot(months, [0.11, 0.14, 0.13, 0.2])
"""
WELL = """depth = np.arange(0, 90)
fig, (left, right) = plt.subplots(1, 2)
left.plot(depth**0.5, depth)
left.set_xlabel("Salt (g/L)")
left.set_ylabel("Depth (m)")
right.plot(depth / 9, depth)
"""
DATED = """days = pd.date_range("2022-01-01", periods=9)
opening = pd.Timestamp("2022-01-04")
plt.plot(days, range(9))
"""
COSTS = 'cap = 30\nplt.barh(["Rent", "Food"], [41, 22])\n'
BY_YEAR = 'df = pd.read_csv("a.csv")\nplt.plot(df["year"], df["births"])\n'
HELPER = "def show(values, floor=2):\n    plt.plot(values)\n    plt.show()\n"
WAITS = "waits = np.random.exponential(9, 99)\nplt.hist(waits)\n"


def first(code, request):
    row = next(SUGGESTER.suggest(Query(Reader().read(HEAD + code), request)))
    return row, apply_changes(HEAD + code, row.changes)


@pytest.mark.parametrize(
    ("code", "request_", "written"),
    [
        (OVEN, "vertical line at t_open", ["axvline(t_open,"]),
        (OVEN, "add a line at MAX_HEAT", ["axhline(MAX_HEAT,"]),
        (OVEN, "vertical line at 2*t_open", ["axvline(2 * t_open,"]),
        (OVEN, "shade between t_open and t_shut", ["axvspan(t_open, t_shut,"]),
        (OVEN, "shade from t_open to 30", ["axvspan(t_open, 30,"]),
        (OVEN, "vertical lines at t_open and t_shut", ["in [t_open, t_shut]:"]),
        (OVEN, "draw a line at 30 min", ["axvline(30,"]),
        (OVEN, "draw a line at 90 seconds", ["axvline(1.5,"]),
        (OVEN, "horizontal band at 100 +/- 5", ["axhspan(95, 105,"]),
        (OVEN, "horizontal line at 30", ["axhline(30,"]),
        (TREES, "line at the mean girth", ["axvline(np.nanmean(girth)"]),
        (TREES, "line at the mean age", ["axhline(np.nanmean(age)"]),
        (TREES, "vertical line at the median", ["axvline(np.nanmedian(girth)"]),
        (SHARES, "horizontal line at 15%", ["axhline(0.15,"]),
        (SHARES, "shade between 12% and 16%", ["axhspan(0.12, 0.16,"]),
        (SHARES, "shade from February to March", ['axvspan("Feb", "Mar",']),
        (WELL, "shade 20 to 30 m", ["left.axhspan(20, 30,", "right.axhspan(20, 30,"]),
        (WELL, "add a line at 4 g/L", ["left.axvline(4,"]),
        (DATED, "mark the opening with a line", ["axvline(opening,"]),
        (WAITS, "draw a line at 15", ["axvline(15,"]),
        (WAITS, "mark the 95th percentile", ["nanpercentile(waits, [95])"]),
        (OVEN, "horizontal line at half the MAX_HEAT", ["axhline(0.5 * MAX_HEAT,"]),
        (OVEN, "lines at x=5 and y=70", ["axvline(5,", "axhline(70,"]),
        (SHARES, "vertical line between Feb and Mar", ["axvline(1.5,"]),
        (SHARES, "shade Feb to Apr", ['axvspan("Feb", "Apr",']),
        (COSTS, "add a line at the cap", ["axvline(cap,"]),
        (BY_YEAR, "line at 1995", ["axvline(1995,"]),
        (HELPER, "horizontal line at floor", ["axhline(floor,"]),
    ],
)
def test_place_and_axis(code, request_, written):
    row, edited = first(code, request_)
    assert all(piece in edited for piece in written)
    assert edited.count(".axv") + edited.count(".axh") == len(written)
    assert not row.unread


@pytest.mark.parametrize(
    ("code", "request_", "unread"),
    [
        (OVEN, "horizontal line at the smoke point", "the smoke point"),
        (OVEN, "vertical line where the fan stops", "where the fan stops"),
        (WAITS, "line at 3 sigma above the mean", "3 sigma above the mean"),
        (WAITS, "horizontal line at the mean", "horizontal"),
    ],
)
def test_a_made_up_place_or_another_direction_is_a_guess(code, request_, unread):
    row, _ = first(code, request_)
    assert row.unread == (unread,)
    assert row.score < 0.3


def test_a_line_with_no_place_leaves_nothing_unread():
    assert not first(OVEN, "add a horizontal line for reference")[0].unread


def test_a_percentage_on_an_unknown_axis_is_doubted():
    row, edited = first('plt.plot(pd.read_csv("a.csv")["b"])\n', "horizontal line at 15%")
    assert "axhline(15," in edited
    assert row.score < 0.7
