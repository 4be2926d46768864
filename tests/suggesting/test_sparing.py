"""Requests that a careless edit would answer with too much, or with the opposite."""

import pytest
from matplotlib.colors import to_hex

from codemend_lsp.suggesting.suggester import ALREADY_SO
from tests.suggesting.asking import SUGGESTER, Asking

HEAD = "import matplotlib.pyplot as plt\nimport numpy as np\n"
ASK = Asking(HEAD)
BARE = "fig, axs = plt.subplots(3)\nfor ax in axs:\n    ax.plot([1, 2], label='Oak')\n"
DRESSED = BARE + "    ax.grid(True)\n    ax.legend()\n"
LAYERS = "plt.stackplot([0, 1], [1, 2], [2, 2], [3, 1], labels=['Oak', 'Ash', 'Elm'])\n"


@pytest.mark.parametrize("code", [BARE, DRESSED])
def test_a_grid_only_in_one_panel_is_in_no_other(code):
    axes = ASK.panels(code, "grid only in the middle panel")
    assert [ax.xaxis.get_gridlines()[0].get_visible() for ax in axes] == [False, True, False]


def test_tick_labels_only_on_one_panel_leave_the_others():
    axes = ASK.panels(BARE, "show the x tick labels on the bottom panel only")
    assert [bool(ax.get_xticklabels()) for ax in axes] == [False, False, True]


def test_just_before_the_verb_takes_nothing_from_other_panels():
    code = BARE + "axs[2].grid(True)\n"
    axes = ASK.panels(code, "just add a grid to the top panel")
    assert [ax.xaxis.get_gridlines()[0].get_visible() for ax in axes] == [True, False, True]


def test_each_layer_of_a_stack_takes_its_own_colour():
    (ax,) = ASK.panels(LAYERS, "Oak in red and Elm in black")
    inks = [to_hex(layer.get_facecolor()[0]) for layer in ax.collections]
    assert inks == ["#ff0000", to_hex("C1"), "#000000"]


def test_one_layer_is_hatched_or_renamed_alone():
    (ax,) = ASK.panels(LAYERS, "hatch the Ash layer")
    assert [bool(layer.get_hatch()) for layer in ax.collections] == [False, True, False]
    assert ASK.mend(LAYERS, "rename Ash to Yew") == HEAD + LAYERS.replace("Ash", "Yew")


def test_one_of_the_lines_or_samples_of_a_call_is_restyled_alone():
    (ax,) = ASK.panels("plt.plot(np.eye(2), label=['Oak', 'Ash'])\n", "make Ash dashed")
    assert [line.get_linestyle() for line in ax.lines] == ["-", "--"]
    (ax,) = ASK.panels("plt.hist([[1, 2], [2, 3]], label=['Oak', 'Ash'])\n", "make Oak red")
    assert [to_hex(bars[0].get_facecolor()) for bars in ax.containers] == ["#ff0000", to_hex("C1")]


def test_to_refuse_what_is_not_there_adds_nothing():
    asked = ASK.query("plt.bar(['Oak', 'Ash'], [1, 2])\n", "no hatching")
    assert not list(SUGGESTER.suggest(asked))
    assert SUGGESTER.why_nothing(asked) == ALREADY_SO


def test_a_cure_that_is_ruled_out_is_not_offered_under_another_name():
    code = "days = np.arange('2021-01', '2021-09', dtype='datetime64[D]')\nplt.plot(days, days)\n"
    rows = SUGGESTER.suggest(ASK.query(code, "The dates overlap. I don't want to rotate them."))
    first = next(rows, None)
    assert first is None or not ("rotation" in first.code or "autofmt" in first.code)


def test_a_clear_complaint_is_not_answered_with_another_mistake():
    code = "t = np.linspace(0, 7)\nplt.plot(np.cos(t), np.sin(t), label='ring')\n"
    code += "plt.show()\nplt.savefig('a.png')\n"
    request = (
        "This is meant to be a circle of radius 1, but it comes out as a squashed ellipse. "
        "I went through the formulas again and they are right."
    )
    assert "equal" in ASK.mend(code, request)


@pytest.mark.parametrize(
    ("request_", "written"),
    [
        ("widen the figure by 2 inches", "figsize=(8, 4)"),
        ("reduce the figure height by 1 inch", "figsize=(6, 3)"),
        ("make the figure 1 inch shorter", "figsize=(6, 3)"),
        ("make the figure 8 by 5 inches", "figsize=(8, 5)"),
        ("make the title 4 points bigger", "fontsize=16"),
        ("increase the title font size to 20", "fontsize=20"),
        ("make the line 1 pt thicker", "lw=3"),
        ("decrease the line width by 0.5", "lw=1.5"),
        ("line width 1 mm", "lw=2.83"),
    ],
)
def test_a_step_is_added_and_a_unit_converted(request_, written):
    code = "plt.figure(figsize=(6, 4))\nplt.plot([1, 2], lw=2)\nplt.title('Oak')\n"
    assert written in ASK.mend(code, request_)
