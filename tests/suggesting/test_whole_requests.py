from itertools import islice

import pytest
from matplotlib.colors import to_hex

from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import A_QUESTION, LEFT_ALONE, Query
from codemend_lsp.understanding.setting import Pointer
from tests.suggesting.asking import SUGGESTER
from training.evaluation.judging import drawn

LINES = """import matplotlib.pyplot as plt
plt.plot([1, 2], label="Oak")
plt.plot([2, 3], label="Ash")
plt.plot([3, 5], label="Elm")
plt.legend()
"""
LOOP = """import matplotlib.pyplot as plt
heights = {"Oak": [1, 2], "Ash": [2, 3], "Elm": [3, 5]}
for tree, grown in heights.items():
    plt.plot(grown, label=tree)
plt.legend()
"""
BARS = """import matplotlib.pyplot as plt
plt.bar(["Oak", "Ash", "Elm"], [2, 9, 4])
"""


def query(code, request, **more):
    return Query(Reader().read(code), request, **more)


def rows(code, request, **more):
    return list(islice(SUGGESTER.suggest(query(code, request, **more)), 10))


def mend(code, request, **more):
    return apply_changes(code, rows(code, request, **more)[0].changes)


def looks(code, *names):
    with drawn(code) as drawing:
        ax = drawing.figures[-1].axes[0]
        return [[getattr(one, f"get_{name}")() for one in ax.lines or ax.patches] for name in names]


@pytest.mark.parametrize("code", [LINES, LOOP])
def test_each_series_gets_its_own_value(code):
    colours, styles = looks(
        mend(code, "Elm in red, Oak in green, both dotted"), "color", "linestyle"
    )
    assert (colours[0], colours[2], styles) == ("green", "red", [":", "-", ":"])


@pytest.mark.parametrize("code", [LINES, LOOP])
@pytest.mark.parametrize(
    "request_", ["make every line dashed except Ash", "leave Ash alone and dash the others"]
)
def test_an_exception_stays_as_it_is(code, request_):
    assert looks(mend(code, request_), "linestyle") == [["--", "-", "--"]]


def test_the_rest_are_those_that_no_other_wish_names():
    (colours,) = looks(mend(BARS, "the tallest bar in red and the rest in blue"), "facecolor")
    assert [colour[:3] for colour in colours] == [(0, 0, 1), (1, 0, 0), (0, 0, 1)]


def test_a_series_keeps_its_name_after_an_earlier_wish_changes_its_look():
    code = (
        "import matplotlib.pyplot as plt\nplt.plot([1], color='red')\nplt.plot([2], color='blue')"
    )
    after = mend(code, "make the red line blue and the blue line red")
    assert looks(after, "color") == [["blue", "red"]]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ("please don't delete the legend", LEFT_ALONE),
        ("the Oak line has to stay as it is", LEFT_ALONE),
        ("which colour does the second line have?", A_QUESTION),
        ("make the Birch line thicker", "The plot has no “Birch”. It has Oak, Ash, Elm."),
    ],
)
def test_says_why_there_is_no_edit(request_, message):
    assert rows(LINES, request_) == []
    assert SUGGESTER.why_nothing(query(LINES, request_)) == message


def test_background_is_no_wish():
    request = (
        "I'm plotting three trees for my thesis. I already tried making the lines thicker, "
        "but that didn't help. How can I add a grid? Thanks in advance."
    )
    assert mend(LINES, request) == LINES + "plt.grid(True)\n"


def test_a_wish_that_cannot_be_met_is_unread_and_the_row_is_a_guess():
    first = rows(LINES, "add a grid and email it to Sam")[0]
    assert (first.element, first.unread) == ("plt.grid", ("email it to Sam",))
    assert first.score < 0.3


@pytest.mark.parametrize("request_", ["bigger", "red Oak and a title", "legend on the left"])
def test_scores_never_rise_down_the_list(request_):
    scores = [row.score for row in rows(LINES, request_)]
    assert len(scores) > 1
    assert scores == sorted(scores, reverse=True)


def test_another_library_is_declined_by_name():
    asked = query("import plotly.express as px\npx.line(x=[1], y=[2]).show()", "add a title")
    assert list(SUGGESTER.suggest(asked)) == []
    assert "plotly" in SUGGESTER.why_nothing(asked)


def test_the_name_of_a_call_opens_its_options():
    assert all(row.element.startswith("plt.legend@") for row in rows(LINES, "legend")[:5])


def test_what_is_pointed_at_is_the_target():
    after = mend(LOOP, "dashed", pointed=Pointer(LOOP.index("plot(grown"), "Ash"))
    assert looks(after, "linestyle") == [["-", "--", "-"]]


def test_ten_requests_in_a_row_leave_code_that_says_what_the_figure_shows():
    code = LOOP
    for request in (
        "make Oak red",
        "Ash in green",
        "make Oak purple",
        "dashed lines for Ash and Elm",
        "make the Elm line solid",
        "make the Elm line thicker",
        'add the title "Growth"',
        "make the title bold",
        "put the legend in the upper left",
        "make the figure 100 mm wide",
    ):
        code = mend(code, request)
    colours, styles, widths = looks(code, "color", "linestyle", "linewidth")
    assert (colours, styles, widths) == (["purple", "green", "C2"], ["-", "--", "-"], [1.5, 1.5, 3])
    assert code.count("for ") == 1
    assert "red" not in code
    assert len(code.splitlines()) <= len(LOOP.splitlines()) + 3


@pytest.mark.parametrize(
    "code",
    [
        """import matplotlib.pyplot as plt
for tree, low in [("Oak", 1), ("Ash", 2)]:
    plt.plot([0, 1], [low, 3], label=tree)
    plt.fill_between([0, 1], low, 4, alpha=0.2)
""",
        """import matplotlib.pyplot as plt
plt.plot([0, 1], [1, 3], label="Oak", color="C0")
plt.fill_between([0, 1], 1, 4, color="C0", alpha=0.2)
plt.plot([0, 1], [2, 3], label="Ash", color="C1")
plt.fill_between([0, 1], 2, 4, color="C1", alpha=0.2)
""",
    ],
)
def test_a_band_follows_the_colour_of_its_line(code):
    with drawn(mend(code, "make the Ash line red")) as drawing:
        ax = drawing.figures[-1].axes[0]
        lines = [to_hex(line.get_color()) for line in ax.lines]
        assert lines == [to_hex("C0"), to_hex("red")]
        assert [to_hex(band.get_facecolor()) for band in ax.collections] == lines


def test_a_later_wish_for_everything_spares_what_an_earlier_one_named():
    assert looks(mend(LINES, "make Ash red. make the lines grey"), "color") == [
        ["grey", "red", "grey"]
    ]


@pytest.mark.parametrize("code", [LINES, LOOP])
def test_listed_looks_go_to_the_series_in_the_order_named(code):
    (colours,) = looks(mend(code, "make Elm and Oak red and blue respectively"), "color")
    assert colours[::2] == ["blue", "red"]


def test_a_smoothed_line_gets_another_window_and_is_not_smoothed_twice():
    code = """import pandas as pd
import matplotlib.pyplot as plt
grown = pd.Series(range(20))
plt.plot(grown.index, grown.rolling(5).mean())
"""
    assert mend(code, "use a rolling mean of 3 points") == code.replace("(5)", "(3)")


def test_what_is_to_be_kept_is_never_removed():
    for row in rows(LINES, "How do I get rid of that but keep the legend?"):
        assert "plt.legend(" in apply_changes(LINES, row.changes)


def test_a_loop_over_a_tuple_without_brackets_names_its_series():
    code = """import matplotlib.pyplot as plt
trees = "Oak", "Ash"
for tree in trees:
    plt.plot([1, 2], label=tree)
"""
    assert looks(mend(code, "make the Ash line red"), "color")[0][1] == "red"
