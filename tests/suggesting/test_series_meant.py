"""Series that share a call or a loop, and readings that the figure speaks against."""

import pytest

from tests.suggesting.asking import SUGGESTER, Asking

HEAD = "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt\n"
ASK = Asking(HEAD)
LINES = """plt.plot([1, 2, 3], label="alpha")
plt.plot([3, 2, 3], "--", label="beta")
plt.plot([2, 5, 1], label="gamma")
plt.legend()
"""
RUNS = """log = {"loss": [3, 2], "val_loss": [4, 3], "acc": [1, 2], "val_acc": [0, 1]}
steps = [1, 2]
fig, axs = plt.subplots(1, 2)
for ax, key in zip(axs, ["loss", "acc"]):
    ax.plot(steps, log[key], label="train")
    ax.plot(steps, log["val_" + key], label="val")
    ax.set_title(key)
"""
COLUMNS = """df = pd.DataFrame({"day": [1, 2], "tea": [1, 2], "milk": [3, 1], "rye": [2, 2]})
fig, (a, b) = plt.subplots(1, 2)
df[["tea", "milk"]].plot(ax=a)
b.plot([1, 2])
"""
FITTED = """x, y = np.arange(3), np.array([1, 3, 4])
plt.errorbar(x, y, yerr=0.2, fmt="o")
plt.plot(x, 1.5 * x + 1)
"""


@pytest.mark.parametrize(
    ("code", "request_", "written", "spared"),
    [
        (RUNS, "make the val loss line red", '"red" if key == "loss"', "train"),
        (RUNS, "make training accuracy dashed", '"--" if key == "acc"', "val"),
        (RUNS, "vertical line where val loss is lowest", 'if key == "loss":', "log[key]"),
        (RUNS, "make train and val loss dashed", '"train", linestyle="--" if key == "loss"', "acc"),
        (COLUMNS, "make milk black", '{"tea": "C0", "milk": "black"}', "b.plot"),
        (
            COLUMNS.replace('["tea"', '["day", "tea"').replace("ax=a", 'x="day", ax=a'),
            "make milk black",
            '{"tea": "C0", "milk": "black"}',
            "b.plot",
        ),
        (COLUMNS, "rename milk to Dairy", "a.get_legend()", "for panel"),
        (FITTED, 'label the last point "odd" with an arrow', "xytext=(-30, -40)", "1.5"),
        (LINES, "in the legend, alpha should come after gamma", '["gamma", "alpha"]', "plot("),
        (LINES, "I want a thicker dotted line", 'linestyle=":"', "legend"),
    ],
)
def test_only_what_is_meant_changes(code, request_, written, spared):
    new = ASK.changed(code, request_)
    assert written in new
    assert spared not in new


@pytest.mark.parametrize(
    ("request_", "look"),
    [
        ("make the dotted line red", "dotted"),
        ("make the purple line thicker", "purple"),
        ("make the dotted line solid", "dotted"),
    ],
)
def test_a_look_that_no_series_has_is_declined(request_, look):
    assert ASK.first(LINES, request_) is None
    assert look in SUGGESTER.why_nothing(ASK.query(LINES, request_))


@pytest.mark.parametrize(
    ("code", "request_"),
    [
        (RUNS, "make val loss and train acc thicker"),
        (RUNS, "draw a vertical line at the lowest val loss in both panels"),
        (RUNS, "smooth the val loss"),
        (LINES, 'label the last point "end"'),
    ],
)
def test_what_one_edit_cannot_single_out_is_doubted(code, request_):
    assert ASK.first(code, request_).score < 0.7


def test_no_other_line_is_removed_for_one_that_is_not_there():
    assert ASK.first(LINES, "remove the dotted line") is None


def test_a_place_in_the_legend_is_no_sure_new_name():
    row = ASK.first(LINES, "list alpha after gamma in the legend")
    assert row.label == "plt.legend@handles" or row.score < 0.7


def test_the_legend_may_keep_one_series_while_all_stay_drawn():
    (axes,) = ASK.panels(LINES, "only beta in the legend")
    assert [text.get_text() for text in axes.get_legend().texts] == ["beta"]
    assert len(axes.lines) == 3


def test_a_colour_that_is_to_go_is_not_surely_its_series():
    assert (
        ASK.first(LINES, "avoid green").score < 0.5 < ASK.first(LINES, "remove the green one").score
    )


def test_a_name_that_every_panel_has_picks_its_series_in_each():
    code = """log = {"loss": [3, 2], "val_loss": [4, 3], "acc": [1, 2], "val_acc": [0, 1]}
fig, (one, other) = plt.subplots(1, 2)
one.plot(log["loss"], label="train")
one.plot(log["val_loss"], label="val")
other.plot(log["acc"], label="train")
other.plot(log["val_acc"], label="val")
"""
    for axes in ASK.panels(code, "dash the validation curves in both"):
        assert [line.get_linestyle() for line in axes.lines] == ["-", "--"]


def test_a_year_tests_the_column_of_years_though_its_values_are_unknown():
    code = """rng = np.random.default_rng(0)
years = rng.integers(1950, 2020, 9)
boats = pd.DataFrame({"length": rng.random(9), "year": years, "cost": rng.random(9)})
plt.scatter(boats["length"], boats["cost"])
"""
    assert 'boats["year"] > 1990' in ASK.changed(code, "only keep boats launched after 1990")


def test_the_x_ticks_are_set_after_pandas_has_drawn_on_the_second_axis():
    code = """df = pd.DataFrame({"a": [1, 2], "b": [30, 10]}, index=["north", "south"])
ax = df["a"].plot()
df["b"].plot(secondary_y=True, ax=ax)
"""
    base, _ = ASK.panels(code, "rotate the x labels 45 degrees")
    assert {label.get_rotation() for label in base.get_xticklabels()} == {45}


def test_a_column_of_unknown_sort_has_a_mean():
    code = """import seaborn as sns
df = pd.DataFrame({"kg": np.r_[np.ones(3), np.zeros(3)]})
sns.histplot(data=df, x="kg")
"""
    (axes,) = ASK.panels(code, "add a line at the mean")
    assert axes.lines[0].get_xdata()[0] == 0.5
