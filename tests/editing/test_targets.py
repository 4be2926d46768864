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
