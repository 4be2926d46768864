import pytest

from codemend_lsp.rewriting.unfit import AlreadySo

WIDTH, COLOUR = "plt.plot@linewidth", "plt.plot@color"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("ax.plot(x)", "ax.plot(x, linewidth=3)"),
        ("ax.plot(x, lw=1)", "ax.plot(x, lw=2)"),
        ("ax.plot(x,)", "ax.plot(x, linewidth=3,)"),
        ("ax.plot(x, lw=scale + 1)", "ax.plot(x, lw=(scale + 1) * 2)"),
        ("w = 2\nax.plot(x, lw=w)", "w = 4\nax.plot(x, lw=w)"),
        ("w = 2\nax.plot(x, lw=w)\nprint(w)", "w = 2\nax.plot(x, lw=4)\nprint(w)"),
        ("kw = dict(lw=2)\nax.plot(x, **kw)", "kw = dict(lw=4)\nax.plot(x, **kw)"),
        (
            "kw = dict(lw=2)\nax.plot(x, **kw)\nuse(kw)",
            'kw = dict(lw=2)\nax.plot(x, **{**kw, "lw": 4})\nuse(kw)',
        ),
        ("ax.plot(\n    x,  # data\n)", "ax.plot(\n    x,  # data\n    linewidth=3,\n)"),
        ("ax.plot(\n    x  # data\n)", "ax.plot(\n    x,  # data\n    linewidth=3\n)"),
        ("(a,) = ax.plot(x)\na.set_linewidth(2)", "(a,) = ax.plot(x)\na.set_linewidth(4)"),
        ("ax.plot(x, y", "ax.plot(x, y, linewidth=3)"),
    ],
)
def test_thickens_a_line_wherever_its_width_is_kept(write, before, after):
    assert write(before, WIDTH, manner="more") == after


@pytest.mark.parametrize(
    ("before", "label", "wish", "after"),
    [
        ("plt.plot(x, 'ro--')", "plt.plot@linestyle", "{v:solid}", "plt.plot(x, 'ro-')"),
        ("plt.plot(x, 'ro--')", "plt.plot@marker", "{v:squares}", "plt.plot(x, 'rs--')"),
        ("plt.plot(x, 'ro--')", COLOUR, "{v:teal}", "plt.plot(x, 'o--', color='teal')"),
        ("plt.plot(x, 'r')", COLOUR, "{v:teal}", "plt.plot(x, color='teal')"),
        ("plt.scatter(x, y, c='k')", "plt.scatter@color", "{v:red}", "plt.scatter(x, y, c='red')"),
    ],
)
def test_never_sets_one_property_twice(write, before, label, wish, after):
    assert write(before, label, wish) == after


def test_merges_keys_into_the_dictionary_that_a_setter_holds(write):
    before = "t = plt.title('a')\nt.set_bbox({'facecolor': 'w', 'pad': 5})"
    assert write(before, "plt.title@bbox@facecolor", "{v:blue}") == before.replace("'w'", "'blue'")


def test_removes_a_keyword_and_keeps_its_comment(write):
    before = "plt.plot(\n    x,\n    marker='o',  # why\n    lw=2,\n)"
    after = write(before, "plt.plot@marker", manner="off")
    assert "marker" not in after
    assert "# why" in after


def test_changes_one_end_of_limits_given_as_a_tuple(write):
    assert write("plt.plot(x)\nplt.xlim((1, 5))", "plt.xlim@left", "{v:0}").endswith("xlim((0, 5))")


def test_a_value_that_is_set_already_is_no_edit(write):
    with pytest.raises(AlreadySo):
        write("plt.plot(x, c='red')", COLOUR, "{v:red}")


@pytest.mark.parametrize(
    ("wish", "manner", "width"),
    [
        ("{v:twice} as thick", "more", "4"),
        ("{v:3 times} thinner", "less", "0.6667"),
        ("{v:50%} thicker", "more", "3"),
        ("thicker by {v:3}", "more", "5"),
        ("width {v:0.5}", "set", "0.5"),
    ],
)
def test_measures_from_the_present_value(write, wish, manner, width):
    assert write("plt.plot(x, lw=2)", WIDTH, wish, manner) == f"plt.plot(x, lw={width})"


def test_a_second_property_goes_on_the_same_call(write):
    after = write("plt.plot(x)", WIDTH, "thicker {s:red} line", "more")
    assert after == 'plt.plot(x, linewidth=3, color="red")'


def test_an_unseen_dictionary_is_overridden_in_the_script_s_own_spelling(write):
    before = "STYLE = {'a': dict(lw=1)}\nplt.plot(x, **STYLE[name])"
    assert write(before, "plt.plot@linewidth", "{v:3}").endswith("**{**STYLE[name], 'lw': 3})")


def test_a_font_size_is_not_taken_for_the_places_of_three_names(write):
    after = write("plt.bar(x, y)", "plt.xticks@labels", "{t:A, B, C} at size {v:16}")
    assert "[16]" not in after


def test_two_keywords_take_two_stated_numbers_in_turn(write):
    after = write("plt.subplots(2, 2)", "plt.subplots_adjust", "{v:0.4} and {v:0.6}")
    assert "wspace=0.4, hspace=0.6" in after


def test_only_a_table_made_by_corr_counts_as_correlations(write):
    head = "import pandas as pd\ndf = pd.DataFrame({'correct': [1, 2], 'time': [3, 5]})\n"
    assert "heatmap(df.corr(" in write(head, "correlation-heatmap")
    assert "heatmap(r," in write(head + "r = df.corr()\n", "correlation-heatmap", "of r")


def test_a_second_keyword_joins_the_override_of_an_unseen_dictionary(write):
    before = "plt.plot(x, **{**STYLE[name], 'ls': '--'})"
    assert write(before, "plt.plot@alpha", "{v:0.3}") == before[:-2] + ", 'alpha': 0.3})"
