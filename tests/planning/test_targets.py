import pytest

LINES = "plt.plot(x, a, 'r', label='Actual')\nplt.plot(x, np.cos(x), ls='--', label='Forecast')"
PANELS = """fig, (left, ax_res) = plt.subplots(1, 2)
left.plot(x)
left.set_title("Signal")
ax_res.plot(y)"""


@pytest.mark.parametrize("words", ["forecast", "second", "last", "dashed", "cosine"])
def test_finds_a_series_by_label_order_look_or_data(write, words):
    after = write(LINES, "plt.plot@alpha", f"{{s:{words}}} {{v:0.3}}")
    assert after == LINES[:-1] + ", alpha=0.3)"


def test_finds_a_series_by_its_colour(write):
    assert write(LINES, "plt.plot@alpha", "{s:red} {v:0.3}").count("'Actual', alpha=0.3") == 1


@pytest.mark.parametrize("words", ["the right plot", "second panel", "residuals", "subplot 2"])
def test_finds_a_panel_by_place_order_or_variable(write, words):
    assert write(PANELS, "plt.grid", f"{{p:{words}}}", "on") == PANELS + "\nax_res.grid(True)"


def test_finds_a_panel_by_its_title(write):
    assert write(PANELS, "plt.grid", "{p:the Signal plot}", "on").count("left.grid(True)") == 1


def test_except_means_the_others(write):
    after = write(PANELS, "plt.grid", "except {p:the Signal plot}", "on")
    assert after == PANELS + "\nax_res.grid(True)"


def test_one_pass_of_a_loop_gets_a_condition(write):
    before = 'for name in ["SGD", "Ours"]:\n    plt.plot(runs[name], lw=1, label=name)'
    after = write(before, "plt.plot@linewidth", "{s:ours}", "more")
    assert after == before.replace("lw=1", 'lw=2 if name == "Ours" else 1')


def test_the_right_hand_axis_is_the_twin(write):
    before = "fig, a = plt.subplots()\na.plot(x)\nb = a.twinx()\nb.plot(y)"
    after = write(before, "plt.ylim", "{p:right hand axis} {v:0 to 25}")
    assert after == before + "\nb.set_ylim(0, 25)"


def test_a_label_s_loop_variable_singles_out_a_group_that_the_script_names(write):
    head = 'order = ["Oak", "Ash"]\nfor tree, rows in df.groupby("tree"):\n'
    after = write(head + "    plt.plot(rows.h, label=tree)", "plt.plot@color", "{s:Ash} {v:red}")
    assert 'color="red" if tree == "Ash" else None' in after


def test_the_series_compared_with_stays_as_it_is(write):
    after = write(LINES, "plt.plot@alpha", "{s:forecast} {v:0.3}, fainter than the {s:actual} one")
    assert after == LINES[:-1] + ", alpha=0.3)"


def test_finds_a_panel_by_the_sort_of_plot_in_it(write):
    before = "fig, (a, b) = plt.subplots(2)\na.plot(x)\nb.hist(x)"
    after = write(before, "plt.yscale", "{p:the histogram} {v:log}")
    assert after == before + '\nb.set_yscale("log")'


def test_an_ordinal_before_title_counts_panels(write):
    after = write(PANELS, "plt.title", "second title {t:'Rest'}")
    assert after == PANELS + '\nax_res.set_title("Rest")'
