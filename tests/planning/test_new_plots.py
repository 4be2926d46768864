import pytest

from codemend_lsp.rewriting.unfit import Unfit

ARRAYS = "import matplotlib.pyplot as plt\nimport numpy as np\nt = np.arange(5)\n" + "".join(
    f"{name} = t + {step}\n" for step, name in enumerate("uvwq")
)
LISTS = ARRAYS + "shops = ['A', 'B']\ninks = ['red', 'blue']\nold = [1, 2]\nnew = [3, 4]\n"


@pytest.fixture
def added(write):
    def lines(code, label, wish):
        return write(code, label, wish).removeprefix(code).replace('"', "'").strip().splitlines()

    return lines


def test_draws_as_many_series_as_are_named(added):
    lines = added(ARRAYS, "several-lines", "{y:u}, {y:v}, {y:w} and {y:q} over {x:t}")
    assert lines == [*(f"plt.plot(t, {n}, label='{n}')" for n in "uvwq"), "plt.legend()"]


@pytest.mark.parametrize(
    ("wish", "first", "second"),
    [
        ("{y:u} in {v:red} and {y:v} in {v:green}", "color='red', ", "color='green', "),
        ("{y:u} and {y:v} in {v:red} and {v:green}", "color='red', ", "color='green', "),
        ("{y:u} and {y:v} in {v:red}", "color='red', ", "color='red', "),
        ("{y:u} in {v:red} and {y:v}", "color='red', ", ""),
        ("{y:u} and {y:v}, v {v:dotted} and u {v:dashed}", "linestyle='--', ", "linestyle=':', "),
    ],
)
def test_a_look_goes_to_the_series_that_it_is_said_of(added, wish, first, second):
    assert added(ARRAYS, "several-lines", wish)[:2] == [
        f"plt.plot(t, u, {first}label='u')",
        f"plt.plot(t, v, {second}label='v')",
    ]


def test_the_layer_said_to_be_on_top_is_drawn_last(added):
    assert added(LISTS, "new-stacked-bars", "{y:new} on top of {y:old}")[:2] == [
        "plt.bar(shops, old, label='old')",
        "plt.bar(shops, new, bottom=old, label='new')",
    ]


def test_grouped_bars_share_the_stated_width(added):
    assert added(LISTS, "new-grouped-bars", "{y:old} and {y:new}, {v:0.3} wide")[:5] == [
        "places = np.arange(len(old))",
        "width = 0.3",
        "plt.bar(places - 0.5 * width, old, width, label='old')",
        "plt.bar(places + 0.5 * width, new, width, label='new')",
        "plt.xticks(places, shops)",
    ]


def test_series_fill_panels_that_are_empty(added):
    code = ARRAYS + "fig, (top, low) = plt.subplots(2)\n"
    assert added(code, "panels-stacked", "{y:u} and {y:v} over {x:t}") == [
        "top.plot(t, u)",
        "low.plot(t, v)",
    ]


@pytest.mark.parametrize(
    ("label", "wish", "line"),
    [
        ("plt.plot", "2*sin(t) + 1", "plt.plot(t, 2 * np.sin(t) + 1)"),
        ("plt.plot", "{y:u} = {x:t}^2", "plt.plot(t, t ** 2)"),
        ("plt.bar", "{y:new} - {y:old}", "plt.bar(shops, np.array(new) - np.array(old))"),
        ("plt.plot", "{y:u} on the x axis and {x:v} on y", "plt.plot(u, v)"),
        ("plt.bar", "{y:old} in {v:inks}", "plt.bar(shops, old, color=inks)"),
        ("plt.pie", "{y:new} in {group:inks}", "plt.pie(new, labels=shops, colors=inks)"),
        ("plt.hist", "{x:u} with edges {v:0, 2, 3, 9}", "plt.hist(u, bins=[0, 2, 3, 9])"),
        ("plt.scatter", "{v:small} ({v:s=4}) {y:u} by {x:t}", "plt.scatter(t, u, s=4)"),
        (
            "plt.scatter",
            "{v:hollow} points, {y:u} by {x:t}",
            "plt.scatter(t, u, facecolor='none', edgecolors='C0')",
        ),
        ("panel-grid", "{v:3} columns and {v:2} rows", "fig, axs = plt.subplots(2, 3)"),
    ],
)
def test_reads_what_is_stated_for_a_new_plot(added, label, wish, line):
    assert added(LISTS, label, wish) == [line]


def test_a_formula_calls_nothing_but_known_maths(added):
    assert added(ARRAYS, "plt.plot", "{y:u} over {x:t} with exit(t) + open(u)") == [
        "plt.plot(t, u)"
    ]


def test_a_formula_brings_the_x_that_the_script_lacks(added):
    assert added(ARRAYS, "plt.plot", "x^3 from {v:-1 to 1}") == [
        "x = np.linspace(-1, 1, 200)",
        "plt.plot(x, x ** 3)",
    ]


@pytest.mark.parametrize(
    ("data", "line"),
    [
        ("[(1, 5), (2, 3), (4, 4)]", "plt.plot(*zip(*seen))"),
        ("{1: 5, 2: 3}", "plt.plot(list(seen), list(seen.values()))"),
    ],
)
def test_pairs_and_dictionaries_hold_both_axes(added, data, line):
    code = f"import matplotlib.pyplot as plt\nseen = {data}\n"
    assert added(code, "plt.plot", "{y:seen}") == [line]


def test_pandas_plots_take_further_values(added):
    code = "import pandas as pd\ndf = pd.DataFrame({'a': [1], 'b': [2]})\n"
    assert added(code, "table-as-areas", "df, unstacked") == ["df.plot.area(stacked=False)"]


def test_a_line_in_3d_runs_through_grids_flattened(added):
    code = ARRAYS + "a, b = np.meshgrid(t, t)\nc = a * b\n"
    line = added(code, "line-in-3d", "{x:a} ; {y:b} ; {v:c}")[-1]
    assert line == "ax.plot(np.ravel(a), np.ravel(b), np.ravel(c))"


def test_one_series_is_not_stacked(write):
    with pytest.raises(Unfit):
        write(LISTS, "new-stacked-bars", "{y:old}")


@pytest.mark.parametrize(
    ("data", "label", "line"),
    [
        ("pd.Series([1, 2], index=['a', 'b'])", "plt.bar", "seen.plot.bar()"),
        ("pd.Series([1, 2], index=['a', 'b'])", "plt.pie", "plt.pie(seen, labels=seen.index)"),
        ("{'a': [1, 2], 'b': [2, 3]}", "plt.boxplot", "plt.boxplot(list(seen.values()))"),
        ("[[1, 2, 3], [2, 3, 4]]", "plt.bar", "pd.DataFrame(seen).plot.bar()"),
        ("[3, 1, 2]", "plt.scatter", "plt.scatter(range(len(seen)), seen)"),
    ],
)
def test_one_variable_is_drawn_as_its_shape_asks(added, data, label, line):
    code = f"import matplotlib.pyplot as plt\nimport pandas as pd\nseen = {data}\n"
    assert added(code, label, "{y:seen}")[0] == line
