"""Targets that are described or told of, and looks that stand beside the main wish."""

import pytest

from tests.suggesting.asking import SUGGESTER, Asking

HEAD = "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt\n"
ASK = Asking(HEAD)
WAVES = """t = np.arange(99)
a = np.sin(t) + np.random.rand(99)
b = np.convolve(a, [0.5, 0.5], "same")
plt.plot(t, a)
plt.plot(t, b)
"""
FITTED = """x, y = np.arange(3), np.array([1, 3, 4])
plt.errorbar(x, y, yerr=0.2, fmt="o", label="runs")
plt.plot(x, 1.5 * x + 1, label="fit")
plt.legend()
"""
PORTS = """ports = pd.DataFrame({"port": ["Cork", "Long Beach", "Oslo"], "ships": [3, 9, 5]})
ax = ports.sort_values("ships").plot.bar(x="port", y="ships")
ax.set_title("Long Beach is busiest")
"""
PANELS = """fig, (a, b) = plt.subplots(1, 2)
a.plot([1, 2])
a.set_title("Orders")
b.plot([2, 1])
b.set_title("Refunds")
"""
CROPS = 'pd.DataFrame({"Oats": [1, 2], "Rye": [3, 1]}).plot(kind="bar")\n'


@pytest.mark.parametrize(
    ("code", "request_", "written", "spared"),
    [
        (WAVES, "make the noisy line grey", 'plot(t, a, color="grey")', "(t, b"),
        (WAVES, "make the smooth line thicker", "plot(t, b, linewidth=3)", "(t, a"),
        (FITTED, "make the measured points red", "errorbar(", "plt.plot"),
        (FITTED, "make the points bigger", "markersize=10", "plt.plot"),
        (PORTS, "make Long Beach red", '"red" if name == "Long Beach"', "set_title"),
        (PANELS, "Refunds is hard to see. Make its line thicker", "b.plot([2, 1], linew", "a.plot"),
        (FITTED, "sns.despine please", '[["top", "right"]].set_visible(False)', "sns"),
        (FITTED, "legend below the plot in one row", "-0.15), ncols=", "upper left"),
        (PANELS, 'add a big bold title "Sales" over the whole figure', "fontsize=", "set_title"),
        (CROPS, "100% stacked bars", "stacked=True", "barh"),
        ("plt.scatter([1], [2])\n", "make them huge red stars", "s=90", "plot("),
    ],
)
def test_only_what_is_meant_changes(code, request_, written, spared):
    new = ASK.changed(code, request_)
    assert written in new
    assert spared not in new


def test_what_is_kept_stays_in_the_other_panel():
    new = ASK.changed(PANELS, "hide the y tick labels on the right panel but keep them on the left")
    assert new.startswith("b.")
    assert "labelbottom" not in new
    assert "\n" not in new


def test_a_description_that_fits_no_line_does_not_mean_all():
    asked = ASK.query(WAVES, "make the zigzag line thinner")
    assert next(SUGGESTER.suggest(asked), None) is None
    assert "zigzag" in SUGGESTER.why_nothing(asked)


def test_a_story_about_several_panels_aims_at_none():
    new = ASK.changed(PANELS, "The two lines are faint, Refunds most of all. Make the line thicker")
    assert "a.plot" in new
    assert "b.plot" in new
