"""Axes that lie over another: an inset, and the twin that pandas makes."""

import pytest

from tests.suggesting.asking import Asking

ASK = Asking("""import matplotlib.pyplot as plt
import pandas as pd
df = pd.DataFrame({'visits': [300, 420], 'rate': [0.02, 0.03]})
""")
SECONDARY = [
    "ax = df['visits'].plot()\nright = df['rate'].plot(secondary_y=True)\n",
    "ax = df.plot(secondary_y=['rate'])\n",
    "df.plot(secondary_y='rate')\n",
]
INSET = """fig, ax = plt.subplots()
ax.plot([1, 2])
small = ax.inset_axes([0.5, 0.5, 0.4, 0.4])
small.plot([1, 2])
small.set_xlim(0.2, 0.4)
"""


@pytest.mark.parametrize("code", SECONDARY)
@pytest.mark.parametrize(("side", "place"), [("left", 0), ("right", 1)])
def test_each_side_of_pandas_twins_is_its_own(code, side, place):
    axes = ASK.panels(code, f"{side} axis from 0 to 7")
    assert [ax.get_ylim() == (0, 7) for ax in axes] == [place == 0, place == 1]


@pytest.mark.parametrize("code", SECONDARY)
@pytest.mark.parametrize("request_", ["legend in the lower right", "make the legend smaller"])
def test_a_legend_that_is_made_anew_keeps_both_sides(code, request_):
    legends = filter(None, (ax.get_legend() for ax in ASK.panels(code, request_)))
    assert [len(legend.texts) for legend in legends] == [2]


def test_an_inset_keeps_its_own_range():
    (ax,) = ASK.panels(INSET, "x from 0 to 8")
    assert (ax.get_xlim(), ax.child_axes[0].get_xlim()) == ((0, 8), (0.2, 0.4))


def test_an_inset_is_called_so_whatever_its_variable():
    assert ASK.changed(INSET, "smaller tick labels in the inset").startswith("small.tick_params")
