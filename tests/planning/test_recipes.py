from dataclasses import replace

import pytest
from matplotlib.colors import same_color

from codemend_lsp.catalog.versions import OLDEST
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.rewriting.porting import TooNew
from codemend_lsp.rewriting.unfit import Unfit
from training.sweep.samples import marked_wish
from training.sweep.trials import scene_of

BARS = "names = ['oak_old', 'elm', 'ash']\nplt.{}(names, [3, 9, 5])\n"
TABLE = """import pandas as pd
import seaborn as sns
df = pd.DataFrame({'g': ['a', 'b', 'c', 'a'], 'n': [1, 2, 1, 2], 'v': [0.5, 0.1, 0.7, 0.2]})
"""


@pytest.mark.parametrize(
    "wish",
    ["at {v:(1, 2)}, height {v:4}, width {v:3}", "{v:3} wide and {v:4} tall at {v:(1, 2)}"],
)
def test_numbers_go_by_what_they_are_called(drawn, wish):
    box = drawn("plt.plot([1])\n", "rectangle", wish).patches[0]
    assert (*box.get_xy(), box.get_width(), box.get_height()) == (1, 2, 3, 4)


def test_major_and_minor_steps_in_one_wish(drawn):
    ax = drawn("plt.plot([0, 8], [0, 1])\n", "x-tick-step", "minor every {v:1}, major every {v:4}")
    assert list(ax.get_xticks()[1:4]) == [0, 4, 8]
    assert {1, 2, 3} <= set(ax.get_xticks(minor=True))


def test_a_level_is_not_taken_for_an_opacity(drawn):
    assert drawn("plt.plot([1], [1])\n", "fill-under", "down to zero").collections[0].get_alpha()


@pytest.mark.parametrize(
    ("wish", "shown"), [("the {s:ash} bar", ["", "", "5"]), ("the {c:tallest} bar", ["", "9", ""])]
)
def test_only_the_bars_meant_get_their_value(drawn, wish, shown):
    ax = drawn(BARS.format("bar"), "plt.bar_label", wish)
    assert [text.get_text() for text in ax.texts] == shown


def test_only_the_box_meant_is_coloured(drawn):
    code = "plt.boxplot([[1, 2], [2, 3]], tick_labels=['Old', 'New'])\n"
    boxes = drawn(code, "box-colour", "the {s:New} box {v:red}").patches
    assert [same_color(box.get_facecolor(), "red") for box in boxes] == [False, True]


def test_horizontal_bars_have_their_names_on_y_and_their_levels_on_x(drawn):
    ax = drawn(BARS.format("barh"), "spaces-in-x-labels")
    assert ax.get_yticklabels()[0].get_text() == "oak old"
    assert list(drawn(BARS.format("barh"), "plt.axhline", "at {v:6}").lines[0].get_xdata()) == [
        6,
        6,
    ]


def test_more_is_measured_from_rcparams(drawn):
    code = "plt.rcParams['lines.linewidth'] = 4\nplt.plot([1, 2])\n"
    assert drawn(code, "plt.plot@linewidth", "{v:twice}", "more").lines[0].get_linewidth() == 8


def test_more_bins_keep_the_listed_range(drawn):
    bars = drawn("plt.hist([1, 5], bins=[0, 4, 8])\n", "plt.hist@bins", "{v:twice}", "more").patches
    assert [bar.get_x() for bar in bars] == [0, 2, 4, 6]


def test_see_through_means_transparent(write):
    code = "plt.plot([1])\nplt.savefig('a.png')\n"
    assert "transparent=True" in write(code, "plt.savefig@transparent", manner="less")


@pytest.mark.parametrize(
    ("title", "label", "wish", "shown"),
    [
        ("'Net gain'", "title-word-bold", "{t:'Net'}", r"$\mathbf{Net}$ gain"),
        (r"r'Mean $\mu$'", "plt.title@fontweight", "", r"Mean $\mathbf{\mu}$"),
    ],
)
def test_part_of_a_title_is_stressed_as_maths(drawn, title, label, wish, shown):
    assert drawn(f"plt.title({title})\n", label, wish).get_title() == shown


def test_one_legend_entry_is_moved(drawn):
    code = "".join(f"plt.plot([1], label='{name}')\n" for name in ("Low", "Mid", "Top"))
    legend = drawn(code + "plt.legend()\n", "legend-entry-first", "{s:Top}").get_legend()
    assert [text.get_text() for text in legend.texts] == ["Top", "Low", "Mid"]


def on_oldest(code, label, wish):
    scene = replace(scene_of(code, marked_wish(wish)), versions=OLDEST)
    return apply_changes(code, edit_for(Action(scene, label)).changes)


def test_old_seaborn_gets_a_numeric_hue_as_text():
    code = TABLE + "sns.barplot(data=df, x='g', y='v')\n"
    edited = on_oldest(code, "sns.barplot@hue", "{group:n}")
    assert "sns.barplot(data=df.astype({'n': str}), x='g', y='v', hue='n')" in edited


def test_old_seaborn_splits_violins_only_between_two_groups():
    assert "split=True" in on_oldest(TABLE, "new-split-violins", "{y:v} by {x:g} and {group:n}")
    with pytest.raises(TooNew):
        on_oldest(TABLE, "new-split-violins", "{y:v} by {x:n} and {group:g}")


@pytest.mark.parametrize(
    "wish", ["losses {v:red}, gains {v:blue}", "{v:red} if negative, else {v:blue}"]
)
@pytest.mark.parametrize("label", ["bars-by-sign", "bars-by-sign-losses-first"])
def test_a_colour_goes_to_the_sign_that_it_is_said_of(drawn, label, wish):
    bars = drawn("plt.bar([1, 2], [-1, 1])\n", label, wish).patches
    assert same_color([bar.get_facecolor() for bar in bars], ["red", "blue"])


def test_names_go_under_the_middle_of_each_pair_of_bars(drawn):
    code = "import numpy as np\nimport matplotlib.pyplot as plt\nat = np.arange(2)\n"
    code += "plt.bar(at - 0.2, [1, 2], 0.4)\nplt.bar(at + 0.2, [2, 1], 0.4)\n"
    ax = drawn(code, "plt.xticks@labels", "{t:North, South}")
    assert ax.get_xticks() == pytest.approx([0, 1])


def test_a_number_that_does_not_fit_is_not_replaced_by_a_default(write):
    with pytest.raises(Unfit):
        write("plt.hist([1, 2])\n", "plt.hist@rwidth", "{v:2}")


def test_each_series_gets_its_own_label(write):
    edited = write("plt.plot(a)\nplt.plot(b)\n", "plt.legend", "{t:'Old'} and {t:'New'}", "on")
    assert edited == 'plt.plot(a, label="Old")\nplt.plot(b, label="New")\nplt.legend()\n'


def test_a_bare_format_keeps_the_saved_name(write):
    edited = write("plt.plot(a)\nplt.savefig('a.pdf')\n", "plt.savefig@dpi", "{v:600} as {v:png}")
    assert "plt.savefig('a.png', dpi=600)" in edited


def test_a_label_brings_the_legend_that_shows_it(drawn):
    assert drawn("plt.plot([1])\n", "plt.plot@label", "{t:'Dose'}").get_legend().texts


@pytest.mark.parametrize(
    ("label", "wish", "written"),
    [
        ("plt.xticks", "at 1, {v:2} and 4", "plt.xticks([1, 2, 4])"),
        ("plt.xticks", "{v:three} ticks, at {v:5, 6 and 8}", "plt.xticks([5, 6, 8])"),
        ("plt.pie@colors", "red, tan and {v:blue}", 'colors=["red", "tan", "blue"]'),
    ],
)
def test_a_list_is_read_whole(write, label, wish, written):
    assert written in write("plt.pie([1, 2, 3])\n", label, wish)


def test_no_line_is_fitted_to_names(write):
    with pytest.raises(Unfit):
        write(TABLE, "sns.regplot", "{y:v} on {x:g}")


def test_a_tick_format_is_not_set_beside_a_formatter(write):
    code = "plt.plot([1])\nplt.gca().yaxis.set_major_formatter('{x:g}')\n"
    with pytest.raises(Unfit):
        write(code, "plt.ticklabel_format@useMathText", manner="on")
