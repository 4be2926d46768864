import pytest

from training.evaluation.judging import drawn

PANELS = """import matplotlib.pyplot as plt
import seaborn as sns
rows = {{"a": [1, 2], "b": [2, 3], "g": ["u", "v"]}}
fig, (left, right) = plt.subplots(1, 2)
sns.scatterplot(data=rows, x="a", y="b", hue="g", ax=right)
sns.scatterplot(data=rows, x="b", y="a", ax=left{}
"""
WITHOUT_ONE = [
    ")",
    ', hue="g", legend=False)',
    ', hue="g")\nleft.get_legend().remove()',
    ', hue="g")\nleft.legend_.remove()',
    ', hue="g")\nleft.legend([]).remove()',
    ', hue="g")\nleft.legend().set_visible(False)',
]


def text_sizes(code):
    with drawn(code) as drawing:
        legends = [panel.get_legend() for panel in drawing.figures[0].axes]
        return [one and one.get_visible() and one.texts[0].get_fontsize() for one in legends]


@pytest.mark.parametrize("ending", WITHOUT_ONE)
def test_only_a_legend_that_shows_is_changed(write, ending):
    left, right = text_sizes(write(PANELS.format(ending), "plt.legend@fontsize", "{v:6}"))
    assert (bool(left), right) == (False, 6)


@pytest.mark.parametrize("ending", WITHOUT_ONE)
def test_removing_legends_where_one_is_gone_already(write, ending):
    assert not any(text_sizes(write(PANELS.format(ending), "plt.legend", "", "off")))


def test_a_removed_legend_comes_back(write):
    assert all(text_sizes(write(PANELS.format(WITHOUT_ONE[2]), "plt.legend", "", "on")))
