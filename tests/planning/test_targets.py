import pytest

from codemend_lsp.rewriting.unfit import Declined
from training.evaluation.judging import drawn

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
    after = write(PANELS, "plt.grid", "except {q:the Signal plot}", "on")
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
    after = write(LINES, "plt.plot@alpha", "{s:forecast} {v:0.3}, fainter than the other one")
    assert after == LINES[:-1] + ", alpha=0.3)"


def test_finds_a_panel_by_the_sort_of_plot_in_it(write):
    before = "fig, (a, b) = plt.subplots(2)\na.plot(x)\nb.hist(x)"
    after = write(before, "plt.yscale", "{p:the histogram} {v:log}")
    assert after == before + '\nb.set_yscale("log")'


def test_an_ordinal_before_title_counts_panels(write):
    after = write(PANELS, "plt.title", "{p:second} title {t:'Rest'}")
    assert after == PANELS + '\nax_res.set_title("Rest")'


RUNS = 'for name in ["SGD", "Adam", "AdamW"]:\n    plt.plot(runs[name], label=name)'
BARS = 'names = ["North", "South", "West"]\nplt.bar(names, sales)'


def test_a_name_is_not_taken_for_a_longer_one(write):
    assert 'if name == "Adam" else' in write(RUNS, "plt.plot@linewidth", "{s:Adam} {v:3}")


def test_several_names_share_one_condition(write):
    after = write(RUNS, "plt.plot@linewidth", "{s:SGD} and {s:AdamW} {v:3}")
    assert 'linewidth=3 if name in ("SGD", "AdamW") else 1.5' in after


def test_an_exception_keeps_its_value(write):
    after = write(RUNS, "plt.plot@linestyle", "all but {e:SGD} {v:dashed}")
    assert 'linestyle="-" if name == "SGD" else "--"' in after


def test_an_exception_among_separate_calls_is_left_out(write):
    after = write(LINES, "plt.plot@alpha", "except {e:Actual} {v:0.3}")
    assert after == LINES[:-1] + ", alpha=0.3)"


def test_a_second_value_joins_the_first_and_does_not_nest(write):
    once = write(RUNS, "plt.plot@marker", "{s:SGD} {v:circles}")
    twice = write(once, "plt.plot@marker", "{s:Adam} {v:squares}")
    again = write(twice, "plt.plot@marker", "{s:SGD} {v:stars}")
    assert 'marker={"SGD": "*", "Adam": "s"}.get(name)' in again


def test_colouring_one_pass_leaves_the_other_passes_their_colours(write):
    once = write(RUNS, "plt.plot@color", "{s:SGD} {v:red}")
    assert once.startswith('colors = {"SGD": "red", "Adam": "C1", "AdamW": "C2"}\n')
    assert write(once, "plt.plot@color", "{s:Adam} {v:black}") == once.replace("C1", "black")


@pytest.mark.parametrize(
    "before",
    [
        'INKS = {"Oak": "tan", "Ash": "teal"}\nfor tree in INKS:\n    plt.plot(h, c=INKS[tree])',
        'for tree, ink in [("Oak", "tan"), ("Ash", "teal")]:\n    plt.plot(h[tree], color=ink)',
        'inks = ["tan", "teal"]\nfor t, ink in zip(["Oak", "Ash"], inks):\n    plt.plot(h, c=ink)',
        "def draw(ax, name, ink):\n    ax.plot(h, label=name, color=ink)\n"
        'fig, ax = plt.subplots()\ndraw(ax, "Oak", "tan")\ndraw(ax, "Ash", ink="teal")',
    ],
)
def test_a_value_is_changed_where_the_script_sets_it(write, before):
    assert write(before, "plt.plot@color", "{s:Ash} {v:red}") == before.replace("teal", "red")


@pytest.mark.parametrize(
    ("wish", "colours"),
    [
        ("{s:West} {v:red}", '["red" if name == "West" else "C0" for name in names]'),
        ("all but {e:West} {v:red}", '["C0" if name == "West" else "red" for name in names]'),
        ("{c:tallest} {v:red}", '["red" if value == max(sales) else "C0" for value in sales]'),
        ("{c:above 5} {v:red}", '["red" if value > 5 else "C0" for value in sales]'),
    ],
)
def test_some_bars_get_their_colour_in_the_call(write, wish, colours):
    assert write(BARS, "plt.bar@color", wish) == f"{BARS[:-1]}, color={colours})"


def test_data_is_not_computed_twice(write):
    after = write("plt.bar(names, rng.random(3))", "plt.bar@color", "{c:tallest} {v:red}")
    assert after.startswith("values = rng.random(3)\nplt.bar(names, values, ")
    assert after.count("rng.random") == 1


@pytest.mark.parametrize("code", [LINES, RUNS])
def test_a_name_that_is_not_there_is_declined_with_those_that_are(write, code):
    with pytest.raises(Declined, match=r"no “Profit”. It has (Actual, Forecast|SGD, Adam, AdamW)"):
        write(code, "plt.plot@linewidth", "{s:Profit} {v:3}")


def test_a_panel_that_is_not_there_is_declined(write):
    with pytest.raises(Declined, match="No panel"):
        write(PANELS, "plt.grid", "{p:the Spectrum plot}", "on")


TABLE = """import pandas as pd
import seaborn as sns
df = pd.DataFrame({"shop": ["Hull", "York"] * 2, "week": [1, 1, 2, 2], "sales": [3, 5, 2, 4]})
"""


@pytest.mark.parametrize(
    ("call", "label", "wish", "look", "expected"),
    [
        ("sns.lineplot(df, x='week', y='sales', hue='shop')", "linewidth", "{v:4}", "linewidth", 4),
        ("sns.lineplot(df, x='week', y='sales', hue='shop')", "alpha", "{v:0.3}", "alpha", 0.3),
        ("sns.barplot(df, x='shop', y='sales', errorbar=None)", "hatch", "{v:'xx'}", "hatch", "xx"),
        ("df.groupby('shop')['sales'].sum().plot.bar()", "color", "{v:red}", "fc", (1, 0, 0, 1)),
        (
            "df.pivot(index='week', columns='shop', values='sales').plot()",
            "alpha",
            "{v:0.3}",
            "alpha",
            0.3,
        ),
    ],
)
def test_one_series_of_seaborn_or_pandas_changes_and_the_other_does_not(
    write, call, label, wish, look, expected
):
    function = call.partition("(")[0] if call.startswith("sns") else "df.plot"
    with drawn(write(TABLE + call, f"{function}@{label}", "{s:York} " + wish)) as drawing:
        ax = drawing.figures[-1].axes[0]
        hull, york = (getattr(one, f"get_{look}")() for one in (ax.patches or ax.lines)[:2])
    assert york == expected != hull


def test_a_series_and_a_panel_are_both_in_the_condition(write):
    before = "fig, (a, b) = plt.subplots(1, 2)\nfor ax in (a, b):\n    for k in ['Oak', 'Ash']:\n"
    after = write(
        before + "        ax.plot(x, label=k)", "plt.plot@alpha", "{s:Ash} {p:right} {v:0.3}"
    )
    assert "if ax is b and k == 'Ash' else" in after


def test_a_word_of_a_name_is_no_colour(write):
    before = "plt.plot(a, label='US Steel')\nplt.plot(b, label='IBM')"
    after = write(before, "plt.plot@linestyle", "{s:US} {v:Steel dashed}")
    assert after == before.replace("Steel'", "Steel', linestyle='--'")


def test_a_series_named_beside_a_spared_one_is_the_only_one_meant(write):
    after = write(RUNS, "plt.plot@linewidth", "{s:SGD} {v:3} instead of {e:Adam}")
    assert 'linewidth=3 if name == "SGD" else' in after


THREE = """plt.plot(a, label="Tin")
plt.plot(b, label="Total")
plt.plot(c, label="Zinc")"""
MIXED = """fig, (curves, counts) = plt.subplots(1, 2)
curves.plot(x)
curves.set_xlabel("Depth (m)")
counts.hist(y)"""


def changed(before, after):
    pairs = zip(before.split("\n"), after.split("\n"), strict=True)
    return [number for number, (old, new) in enumerate(pairs) if old != new]


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("the {s:first two}", [0, 1]),
        ("the {s:last 2}", [1, 2]),
        ("the {s:middle} one", [1]),
        ("the total line", [1]),
        ("everything but {q:Zinc}", [0, 1]),
    ],
)
def test_finds_series_by_count_or_by_a_name_that_is_a_common_word(write, words, lines):
    assert changed(THREE, write(THREE, "plt.plot@alpha", f"{words} {{v:0.3}}")) == lines


def test_a_group_of_two_is_never_all_of_three(write):
    with pytest.raises(Declined, match="no “alloys”"):
        write(THREE, "plt.plot@alpha", "the two alloys {v:0.3}")


@pytest.mark.parametrize(
    ("words", "panel"),
    [
        ("only for the histogram", "counts"),
        ("behind the curves", "curves"),
        ("yes, but not on the histogram", "curves"),
        ("along the depth axis", "curves"),
        ("on {p:the} right {p:plots}", "counts"),
        ("on {p:the} left", "curves"),
    ],
)
def test_finds_a_panel_that_is_not_marked_as_one(write, words, panel):
    after = write(MIXED, "plt.grid", words, "on")
    assert after.count(".grid(") == after.count(f"{panel}.grid(") == 1


def test_a_category_of_one_series_leaves_the_other_series(write):
    before = (
        'towns = ["Ayr", "Ely"]\nplt.bar(towns, a, label="Buses")\nplt.bar(towns, b, label="Trams")'
    )
    after = write(before, "plt.bar@color", "the {s:Trams} bar of {s:Ely} {v:red}")
    assert changed(before, after) == [2]
    assert '"red" if name == "Ely"' in after
    assert changed(before, write(before, "plt.bar@color", "{s:Trams} and {s:Ely} {v:red}")) == [
        1,
        2,
    ]


def test_a_condition_holds_within_the_series_named(write):
    before = 'plt.bar(x, snow, label="Snow")\nplt.bar(x, hail, label="Hail")'
    after = write(before, "plt.bar@color", "{s:Snow} {c:above 4} {v:red}")
    assert changed(before, after) == [0]
    assert '"red" if value > 4' in after


def test_a_name_that_is_also_a_colour(write):
    before = 'trees = ["Olive", "Oak"]\nplt.bar(trees, [1, 2])'
    assert '"black" if name == "Olive"' in write(before, "plt.bar@color", "{v:Olive black}")


def test_a_colour_s_name_before_its_code_is_one_colour(write):
    assert 'color="#112299"' in write(THREE, "plt.plot@color", "{s:Tin} {v:blue #112299}")


def test_a_label_from_a_dictionary_names_its_pass(write):
    before = """SHOWN = {"n": "Night", "d": "Day"}
for key in SHOWN:
    plt.plot(y[key], label=SHOWN[key])"""
    assert 'alpha=0.3 if key == "d"' in write(before, "plt.plot@alpha", "{s:day} {v:0.3}")


def test_a_loop_over_settings_is_changed_in_them(write):
    before = """for run in [{"name": "Cold", "ink": "blue"}, {"name": "Warm", "ink": "red"}]:
    plt.plot(y, color=run["ink"], label=run["name"])"""
    assert write(before, "plt.plot@color", "{s:Warm} {v:gold}") == before.replace("red", "gold")


def test_a_series_options_are_changed_where_they_are_kept(write):
    before = """LOOKS = {"Cold": dict(lw=1), "Warm": {"linewidth": 4}}
for name in LOOKS:
    plt.plot(y, label=name, **LOOKS[name])"""
    assert write(before, "plt.plot@linewidth", "{s:Warm}", "less") == before.replace("4", "2")
    assert write(before, "plt.plot@linewidth", "{s:Cold} {v:5}") == before.replace("1", "5")


def test_a_legend_s_list_names_the_lines(write):
    before = 'plt.plot(a)\nplt.plot(b)\nplt.legend(["Ebb", "Flood"])'
    assert changed(before, write(before, "plt.plot@alpha", "{s:Flood} {v:0.3}")) == [1]


def test_a_condition_may_be_on_the_numbers_that_name_the_lines(write):
    before = 'for volts in [3, 6, 9]:\n    plt.plot(y, label=f"{volts} V")'
    assert "0.3 if volts in (6, 9)" in write(before, "plt.plot@alpha", "{c:over 5 V} {v:0.3}")


def test_the_highest_line_is_found_when_it_is_drawn(write):
    before = """plt.plot([1, 2], label="a")
plt.plot([5, 4], label="b")
plt.axhline(9)
plt.legend()"""
    after = write(before, "plt.plot@color", "the {c:highest} line {v:gold}")
    with drawn(f"import matplotlib.pyplot as plt\n{after}") as drawing:
        ax = drawing.figures[-1].axes[0]
        assert [line.get_color() == "gold" for line in ax.lines] == [False, True, False]
        assert ax.get_legend().legend_handles[1].get_color() == "gold"


def test_a_comprehension_is_no_obstacle_to_a_new_keyword(write):
    before = "plt.plot([v for v in values])"
    assert write(before, "plt.plot@alpha", "{v:0.3}") == before[:-1] + ", alpha=0.3)"


def test_more_is_measured_from_the_script_s_defaults(write):
    head = 'plt.rcParams.update({"lines.linewidth": 4, "font.size": 20})\n'
    before = head + 'plt.plot(y)\nplt.title("Tides")'
    assert "linewidth=8" in write(before, "plt.plot@linewidth", "", "more")
    assert "fontsize=34" in write(before, "plt.title@fontsize", "", "more")


@pytest.mark.parametrize(
    ("words", "test"),
    [
        ("{c:over} the cap", "value > CAP"),
        ("{c:under the dotted line}", "value < 2"),
        ("{c:between 1 and} {v:3}", "1 <= value <= 3"),
    ],
)
def test_a_condition_s_level_may_be_named_or_left_unmarked(write, words, test):
    before = 'CAP = 5\nplt.bar(x, y)\nplt.axhline(2, linestyle=":")'
    assert f'"red" if {test} else' in write(before, "plt.bar@color", f"{words} in {{v:red}}")


def test_a_condition_on_points_is_on_the_data_that_it_names(write):
    after = write("plt.scatter(depth, heat)", "plt.scatter@color", "depth {c:over 3} {v:red}")
    assert "for value in depth]" in after


def test_points_that_are_named_keep_their_places_in_the_list_of_names(write):
    before = 'lakes = ["Erie", "Como", "Bled"]\nplt.scatter(x, y)'
    assert "zip(lakes, zip(x, y))" in write(before, "point-names", "{s:Como} and {s:Bled}", "on")


def test_a_side_beside_a_series_name_is_its_panel(write):
    before = 'fig, (a, b) = plt.subplots(1, 2)\na.plot(x, label="flow")\nb.plot(y, label="flow")'
    assert changed(before, write(before, "plt.plot@alpha", "the {s:right flow} {v:0.3}")) == [2]


@pytest.mark.parametrize("label", ["trend-line", "mean-line"])
def test_a_mark_for_one_series_of_a_loop_is_drawn_in_its_pass(write, label):
    before = """for pond, depths in {"Mill": [1, 2], "Duck": [7, 9]}.items():
    plt.plot([0, 1], depths, label=pond)"""
    after = write(before, label, "{s:Duck}", "on")
    with drawn(f"import matplotlib.pyplot as plt\n{after}") as drawing:
        _, _, added = drawing.figures[-1].axes[0].lines
        assert sum(added.get_ydata()) / len(added.get_ydata()) == pytest.approx(8)


def test_a_colorbar_gets_no_panel_letter(write):
    before = "fig, (a, b) = plt.subplots(1, 2)\na.plot([1])\nfig.colorbar(b.imshow([[1, 2]]))"
    after = write(before, "panel-letters", "{v:top left}", "on")
    with drawn(f"import matplotlib.pyplot as plt\n{after}") as drawing:
        assert [len(ax.texts) for ax in drawing.figures[-1].axes] == [1, 1, 0]


def test_a_count_that_is_marked_as_a_condition(write):
    before = 'days = ["Mon", "Tue", "Wed"]\nplt.bar(days, y)'
    assert 'name in ("Mon", "Tue")' in write(before, "plt.bar@color", "the {c:first two} {v:red}")
