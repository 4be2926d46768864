"""Recipes whose result is easy to get nearly right."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import same_color

from codemend_lsp.rewriting.unfit import AlreadySo, Declined
from codemend_lsp.suggesting.pooling import pooled

TABLE = """import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
df = pd.DataFrame({'g': list('abab'), 'k': list('uuvv'), 'n': [1, 2, 3, 4], 'v': [5, 1, 7, 2]})
"""
PIE = "plt.pie([5, 2, 3], labels=['oak', 'elm', 'ash'], colors=['tan', 'red', 'blue']{})\n"
PANELS = "fig, axs = plt.subplots(3)\nfor ax in axs:\n    ax.plot([1, 2], label='load')\n"


def texts(ax):
    return [note.get_text() for note in ax.texts if note.get_visible()]


@pytest.mark.parametrize("more", ["", ", counterclock=False"])
@pytest.mark.parametrize(("side", "bearing"), [("top", 90), ("left", 180), ("bottom", 270)])
def test_a_pie_turns_until_the_slice_is_there(drawn, more, side, bearing):
    ax = drawn(PIE.format(more), "plt.pie@startangle", f"{{s:elm}} at the {{v:{side}}}")
    elm = ax.patches[1]
    assert (elm.theta1 + elm.theta2) / 2 % 360 == pytest.approx(bearing)


@pytest.mark.parametrize(
    ("wish", "moved"), [("the {s:red} slice", [0, 1, 0]), ("{s:oak} and {s:ash}", [1, 0, 1])]
)
def test_slices_are_pulled_out_by_colour_or_by_several_names(drawn, wish, moved):
    ax = drawn(PIE.format(""), "plt.pie@explode", wish)
    assert [any(wedge.center) for wedge in ax.patches] == moved


def test_one_slice_gets_its_percentage(drawn):
    shown = texts(drawn(PIE.format(""), "plt.pie@autopct", "on {s:ash}", "on"))
    assert [text for text in shown if "%" in text] == ["30.0%"]


@pytest.mark.parametrize(
    ("code", "label"),
    [(PANELS + "fig.legend()\nfig.tight_layout()\n", "plt.legend@loc"), (PANELS, "plt.figlegend")],
)
@pytest.mark.parametrize("side", ["above", "below", "outside right"])
def test_a_figures_legend_clears_the_panels_on_the_side_stated(drawn, code, label, side):
    figure = drawn(code, label, f"{{v:{side}}}").figure
    figure.canvas.draw()
    key = figure.legends[0].get_window_extent()
    top, *_, bottom = (ax.get_window_extent() for ax in figure.axes)
    assert {"above": key.y0 > top.y1, "below": key.y1 < bottom.y0}.get(side, key.x0 > top.x1)


def test_the_total_of_a_stack_is_not_its_top_layer(drawn):
    code = TABLE + "df[['n', 'v']].plot.bar(stacked=True)\n"
    assert texts(drawn(code, "stack-totals")) == ["6", "3", "10", "6"]


def test_each_curve_gets_the_errors_named_after_it(write):
    code = "t = [1, 2]\nold = [3, 4]\nnew = [5, 6]\nold_sd = [1, 1]\nnew_sd = [2, 2]\n"
    edited = write(code + "plt.plot(t, old)\nplt.plot(t, new)\n", "add-error-bars", "on the two")
    assert "errorbar(t, old, yerr=old_sd" in edited
    assert "errorbar(t, new, yerr=new_sd" in edited


def test_error_bars_without_errors_are_declined(write):
    with pytest.raises(Declined, match="holds the errors"):
        write("load = [3, 4]\nplt.plot([1, 2], load)\n", "add-error-bars")


def test_a_count_of_bins_over_a_range(drawn):
    ax = drawn("plt.hist([1, 2, 9])\n", "plt.hist@bins", "{v:4} bins from {v:0 to 12}")
    assert [bar.get_x() for bar in ax.patches] == [0, 3, 6, 9]


def test_histograms_side_by_side_do_not_overlap(drawn):
    code = "a, b = [1, 2, 9], [3, 4, 5]\nplt.hist(a)\nplt.hist(b)\n"
    bars = sorted(drawn(code, "histograms-side-by-side").patches, key=lambda bar: bar.get_x())
    assert min(np.diff([bar.get_x() for bar in bars])) == pytest.approx(bars[0].get_width())


def test_a_joint_plot_is_changed_in_its_main_panel(drawn):
    code = TABLE + "sns.jointplot(data=df, x='n', y='v')\n"
    assert [len(ax.lines) for ax in drawn(code, "plt.axhline", "{v:3}").figure.axes] == [1, 0, 0]


@pytest.mark.parametrize("label", ["plt.title", "facet-titles-bare"])
def test_figures_of_groups_take_their_names(drawn, label):
    drawn(TABLE + "axs = df.groupby('g').plot(y='v')\n", label)
    assert [plt.figure(n).axes[0].get_title() for n in plt.get_fignums()] == ["a", "b"]


def test_a_setting_reaches_every_figure_of_a_group(drawn):
    drawn(TABLE + "axs = df.groupby('g').plot(y='v')\n", "plt.ylim", "{v:0 to 9}")
    assert [plt.figure(n).axes[0].get_ylim() for n in plt.get_fignums()] == [(0, 9)] * 2


def test_the_title_of_a_grid_is_the_figures(drawn):
    code = TABLE + "sns.relplot(data=df, x='n', y='v', col='g')\n"
    assert drawn(code, "plt.title", "{t:Yield}").figure.get_suptitle() == "Yield"


@pytest.mark.parametrize(("has", "asked"), [("title", "suptitle"), ("suptitle", "title")])
def test_a_look_goes_on_the_title_that_is_there(write, has, asked):
    edited = write(f"plt.plot([1])\nplt.{has}('A')\n", f"plt.{asked}@color", "{v:red}")
    assert edited == f"plt.plot([1])\nplt.{has}('A', color='red')\n"


def test_a_border_is_removed_from_both_twins(drawn):
    code = "fig, ax = plt.subplots()\nax.plot([1])\nother = ax.twinx()\nother.plot([2])\n"
    figure = drawn(code, "top-spine", "", "off").figure
    assert not any(ax.spines["top"].get_visible() for ax in figure.axes)


@pytest.mark.parametrize(
    ("code", "label", "written"),
    [
        (TABLE + "sns.barplot(data=df, x='g', y='v')\n", "sns.barplot@errorbar", "errorbar=None"),
        ("plt.colorbar(plt.imshow([[1]]))\n", "plt.colorbar@pad", "pad=0"),
    ],
)
def test_what_is_there_by_default_can_be_removed(write, code, label, written):
    assert written in write(code, label, "", "off")


@pytest.mark.parametrize("label", ["plt.colorbar", "plt.legend"])
def test_what_was_never_there_is_removed_already(write, label):
    with pytest.raises(AlreadySo):
        write("plt.imshow([[1]])\n", label, "", "off")


def test_bars_by_sign_are_not_singled_out_again(drawn):
    code, wish = "plt.bar([1, 2], [3, -1])\n", "{c:negative} {v:pink}, others {v:navy}"
    bars = drawn(code, "bars-by-sign-losses-first", wish).patches
    assert same_color([bar.get_facecolor() for bar in bars], ["navy", "pink"])


def test_one_point_by_its_order(drawn):
    ax = drawn("plt.scatter([1, 2, 3], [4, 5, 6])\n", "plt.scatter@color", "{s:last} {v:red}")
    assert same_color(ax.collections[0].get_facecolor(), ["C0", "C0", "red"])


def test_a_colour_beside_a_comparative_says_which_lines(write):
    code = "plt.plot([1], color='silver')\nplt.plot([2], color='red')\n"
    edited = write(code, "plt.plot@linewidth", "fatten the grey ones", "more")
    assert ["linewidth" in line for line in edited.splitlines()] == [True, False]


@pytest.mark.parametrize(
    ("label", "old", "new"),
    [("subscript", "H2O in 2020", "H$_{2}$O in 2020"), ("superscript", "kg m-3", "kg m$^{-3}$")],
)
def test_indices_and_powers(drawn, label, old, new):
    assert drawn(f"plt.plot([1])\nplt.ylabel('{old}')\n", label).get_ylabel() == new


def test_a_shape_turns_about_its_middle(drawn):
    code = "plt.gca().add_patch(plt.Rectangle((0, 0), 4, 2))\n"
    ax = drawn(code, "shape-rotation", "{v:90 degrees}")
    box = ax.patches[0].get_window_extent().transformed(ax.transData.inverted())
    assert box.bounds == pytest.approx((1, -1, 2, 4))


def test_a_keyword_of_an_absent_function_counts_for_its_kin():
    beliefs = [("plt.barh@color", 0.5), ("sns.countplot@color", 0.25), ("plt.plot@color", 0.1)]
    assert pooled(beliefs, {"sns.countplot"}) == {
        "sns.countplot@color": 0.75,
        "plt.plot@color": 0.1,
    }


@pytest.mark.parametrize(
    ("later", "label", "wish", "written"),
    [
        ("key.get_frame().set_facecolor('tan')", "plt.legend@facecolor", "{v:red}", "color('red')"),
        (
            "for t in key.get_texts():\n    t.set_fontsize(9)",
            "plt.legend@fontsize",
            "{v:7}",
            "e(7)",
        ),
        ("plt.setp(line, lw=2)", "plt.plot@linewidth", "{v:5}", "lw=5)"),
        ("line.set(c='tan')", "plt.plot@color", "{v:red}", "c='red')"),
        ("plt.setp(boxes['medians'], color='tan')", "median-colour", "{v:red}", "color='red')"),
        ("ax.title.set_fontsize(9)", "plt.title@fontsize", "{v:20}", "size(20)"),
    ],
)
def test_a_later_setter_takes_the_change(write, later, label, wish, written):
    code = "fig, ax = plt.subplots()\nline, = ax.plot([1], label='a')\n"
    code += "boxes = ax.boxplot([1, 2])\nax.set_title('A')\nkey = ax.legend()\n"
    edited = write(f"{code}{later}\n", label, wish)
    assert edited.startswith(code)
    assert edited.endswith(f"{written}\n")


NAMED_TICKS = (
    "ax = plt.gca()\nax.plot([1])\nax.set_xticks([1, 2])\nax.set_xticklabels(['a', 'b'])\n"
)


@pytest.mark.parametrize(("places", "shown"), [("3, 4", ["a", "b"]), ("3, 4, 5", ["3", "4", "5"])])
def test_tick_labels_stay_only_with_as_many_ticks(drawn, places, shown):
    ax = drawn(NAMED_TICKS, "plt.xticks", f"{{v:{places}}}")
    assert [label.get_text() for label in ax.get_xticklabels()] == shown


def test_too_many_tick_names_are_declined(write):
    with pytest.raises(Declined, match="each tick"):
        write(NAMED_TICKS, "plt.xticks@labels", "{t:Low, Mid, High}")


def test_all_lines_cannot_go_in_front(write):
    with pytest.raises(Declined, match="which one"):
        write("plt.plot([1])\nplt.plot([2])\n", "plt.plot@zorder", "", "more")


def test_contours_take_the_grids_of_their_matrix(write):
    code = "import numpy as np\nP, Q = np.meshgrid([1, 2], [3, 4])\nheat = P * Q\n"
    assert "contour(P, Q, heat)" in write(code, "plt.contour", "{group:heat}")


def test_pandas_bars_get_a_tick_at_each_month(drawn):
    code = (
        TABLE
        + "days = pd.date_range('2023-01-30', periods=4)\ns = pd.Series(1, days)\ns.plot.bar()\n"
    )
    ax = drawn(code, "monthly-ticks")
    assert list(ax.get_xticks()) == [0, 2]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["Jan 2023", "Feb 2023"]


def test_values_written_in_a_loop_count_as_bar_labels(drawn):
    code = "for bar in plt.bar([1, 2], [3, 4]):\n    plt.text(bar.get_x(), 1, bar.get_height())\n"
    sizes = [note.get_size() for note in drawn(code, "plt.bar_label@fontsize", "{v:17}").texts]
    assert sizes == [17, 17]
    plt.close("all")
    ax = drawn(code, "plt.bar_label", "", "off")
    assert (len(ax.texts), len(ax.patches)) == (0, 2)


def test_error_bars_with_caps_take_a_colour_each(drawn):
    code = "inks = ['tan', 'navy']\nplt.bar([1, 2], [3, 4], yerr=[1, 2], capsize=3)\n"
    ax = drawn(code, "plt.bar@ecolor", "in {v:inks}")
    ax.figure.canvas.draw()
    assert same_color([bars.get_color()[0] for bars in ax.collections], ["tan", "navy"])


@pytest.mark.parametrize("names", ["stem", "tops, stems, base"])
def test_stems_are_reached_however_their_call_is_kept(drawn, names):
    axes = drawn(f"{names} = plt.stem([1, 2])", "stem-width", "{v:4}")
    assert list(axes.containers[0].stemlines.get_linewidth()) == [4]
