import numpy as np
import pytest

from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.unfit import Declined, Unfit
from training.sweep.samples import marked_wish
from training.sweep.trials import scene_of


@pytest.mark.parametrize(
    ("code", "label", "wish"),
    [
        ("plt.pie([1, 2], labels=['Oak', 'Ash'])\n", "plt.pie@explode", "not {s:Ash}"),
        ("plt.plot([1, 2])\n", "plt.plot@gapcolor", ""),
        ("plt.plot([1, 2])\n", "plt.plot@dashes", ""),
    ],
)
def test_a_removal_never_switches_a_keyword_on(code, label, wish):
    scene = scene_of(f"import matplotlib.pyplot as plt\n{code}", marked_wish(wish))
    with pytest.raises(Unfit):
        edit_for(Action(scene, label, "off", Ranker().manners_of(label)))


def test_error_bars_go_whichever_way_they_lie(write):
    assert write("plt.barh(a, b, xerr=e)\n", "plt.barh@yerr", manner="off") == "plt.barh(a, b)\n"


def test_a_histogram_without_fill_is_an_outline(write):
    assert "step" in write("plt.hist(a)\n", "plt.hist@histtype", manner="off")


@pytest.mark.parametrize(
    "panels", ["fig, p = plt.subplots()\nq = p", "fig, (p, q) = plt.subplots(2)"]
)
def test_shared_bins_span_every_sample_and_keep_their_count(drawn, panels):
    code = f"a, b = [0, 1, 4], [3, float('nan'), 8]\n{panels}\n"
    axes = drawn(code + "p.hist(a, bins=4)\nq.hist(b, bins=4)\n", "shared-bins").figure.axes
    edges = [[bar.get_x() for bar in bars] for ax in axes for bars in ax.containers]
    assert np.allclose(edges, [[0, 2, 4, 6]] * 2)


def test_a_grid_in_one_direction_lies_behind_the_bars(drawn):
    assert drawn("plt.bar([1, 2], [3, 4])\n", "only-horizontal-grid").get_axisbelow() is True


def test_the_labels_of_a_twin_axis_go_from_its_own_side(drawn):
    code = "fig, ax = plt.subplots()\nax.plot([1, 2])\ntwin = ax.twinx()\ntwin.plot([5, 3])\n"
    axes = drawn(code, "plt.tick_params@labelleft", "{p:the right axis}", "off").figure.axes
    assert [bool(ax.get_yticklabels()) for ax in axes] == [True, False]


def test_whiskers_go_with_their_caps(drawn):
    ax = drawn("plt.boxplot([1, 2, 3, 4], showfliers=False)\n", "whisker-style", manner="off")
    assert sum(line.get_visible() for line in ax.lines) == 2  # the box and its median


def test_an_extent_comes_from_the_script_or_is_asked_for(drawn, write):
    head = "import numpy as np\nimport matplotlib.pyplot as plt\n"
    code = "X, Y = np.meshgrid([1, 2, 3], [5, 7])\nZ = X + Y\nplt.imshow(Z, origin='lower')\n"
    assert list(drawn(head + code, "plt.imshow@extent").images[0].get_extent()) == [1, 3, 5, 7]
    with pytest.raises(Declined):
        write("plt.imshow(photo)\n", "plt.imshow@extent")
