"""A name that is not there is not taken for another of its family."""

import pytest

from tests.suggesting.asking import SUGGESTER, Asking

ASK = Asking("import matplotlib.pyplot as plt\nimport pandas as pd\nimport seaborn as sns\n")
LINES = """fig, (one, other) = plt.subplots(1, 2)
one.plot([1, 2], [1, 2], label="Site A")
one.plot([1, 2], [2, 1], label="North Shore")
one.set_title("North basin")
other.scatter([1, 2], [3, 4], label="2020")
"""
BARS = """df = pd.DataFrame(
    {"arm": ["Drug A", "Drug B"] * 3, "year": [2020, 2021, 2022] * 2, "gain": [1, 2, 3, 4, 5, 6]}
)
sns.barplot(data=df, x="arm", y="gain")
"""
TABLE = """df = pd.DataFrame(
    {"land": ["Chile", "North Korea", "Togo"], "female": [3, 4, 5], "q1": [1.5, 2, 3]}
)
"""


@pytest.mark.parametrize(
    ("code", "request_", "absent"),
    [
        (LINES, "make Site B dashed", "Site B"),
        (LINES, "remove Site C", "Site C"),
        (LINES, "make South Shore purple", "South Shore"),
        (LINES, "add a grid to the South basin panel", "South basin"),
        (LINES, "hide the 2021 points", "2021"),
        (LINES, "make the third line red", "2 calls"),
        (BARS, "drop Drug C", "Drug C"),
        (BARS, "only 2023", "2023"),
        (TABLE, "female by land except South Korea", "South Korea"),
        (TABLE, "bar chart of male by land", "male"),
        (TABLE, "q2 by land", "q2"),
    ],
)
def test_it_is_declined_with_the_cause(code, request_, absent):
    assert ASK.first(code, request_) is None
    assert absent in SUGGESTER.why_nothing(ASK.query(code, request_))


@pytest.mark.parametrize(
    ("code", "request_", "written"),
    [
        (LINES, "make site a dashed", '"Site A", linestyle="--"'),
        (LINES, "make the northern shore line purple", '"North Shore", color="purple"'),
        (BARS, "drop Drug A", '!= "Drug A"'),
        (BARS, "only 2021", "== 2021"),
    ],
)
def test_the_one_that_is_there_is_found(code, request_, written):
    assert written in ASK.changed(code, request_)


@pytest.mark.parametrize(
    ("request_", "value"), [("set alpha to 150%", "1.5"), ("line width -2", "-2")]
)
def test_a_value_that_cannot_be_drawn_is_not_written(request_, value):
    row = ASK.first(LINES, request_)
    assert row is None or (value not in row.code and row.unread)


def test_a_value_that_the_table_lacks_is_not_dropped_in_silence():
    code = 'df = pd.DataFrame({"region": ["East", "North"] * 2, "revenue": [5.5, 6, 7, 3]})\n'
    row = ASK.first(code, "revenue in the South")
    assert row is None or "South" in row.unread


def test_an_axis_that_neither_label_names_is_a_guess():
    code = 'plt.plot([1, 2])\nplt.xlabel("time (s)")\nplt.ylabel("distance (m)")\n'
    absent, present = (ASK.first(code, f"log scale on the {w} axis") for w in ("velocity", "time"))
    assert absent.score < 0.7 < present.score
