import pytest

from codemend_lsp.catalog.cookbook import recipes
from codemend_lsp.catalog.versions import OLDEST
from codemend_lsp.reshaping.reshaper import planner_of
from codemend_lsp.rewriting.unfit import Declined

STACK = """sales = {"tea": np.array([1, 2]), "jam": np.array([3, 2])}
base = np.zeros(2)
for name, values in sales.items():
    plt.bar(["May", "June"], values, bottom=base, label=name)
    base += values
plt.legend()"""
POINTS = """fig, ax = plt.subplots()
ax.scatter(df["fare"], df["riders"], color="red")
ax.axhline(20)
ax.set(xlabel="Fare", ylabel="Riders", xlim=(0, 12), title="Ferries")"""


def test_swapping_takes_labels_limits_and_rules_along(after):
    plot = after(POINTS, "swap-axes")
    assert (plot.points[0][0], plot.labels, plot.ax.get_ylim()) == (
        (10, 4),
        ("Riders", "Fare"),
        (0, 12),
    )
    assert list(plot.ax.lines[0].get_xdata()) == [20, 20]


def test_values_written_on_bars_turn_with_them(after):
    code = """for bar in plt.bar(["a", "b"], [3, 5]):
    plt.text(bar.get_x() + bar.get_width() / 2, bar.get_height(), bar.get_height(), ha="center")
plt.xticks(rotation=45)"""
    plot = after(code, "horizontal-bars")
    assert [(text.get_text(), text.get_position()) for text in plot.ax.texts][1] == ("5", (5, 1))
    assert "rotation" not in plot.code


def test_transposing_an_image_swaps_its_names(after):
    code = "plt.imshow([[1, 2, 3], [4, 5, 6]])\nplt.yticks([0, 1], ['top', 'low'])"
    plot = after(code, "transpose")
    assert plot.ax.images[0].get_array().shape == (3, 2)
    assert [text.get_text() for text in plot.ax.get_xticklabels()] == ["top", "low"]


def test_stacks_and_clusters_are_written_into_the_calls(after):
    beside = after(STACK, "group-bars")
    assert beside.bars == [("May", 1), ("May", 3), ("June", 2), ("June", 2)]
    assert {bar.get_y() for bar in beside.patches} == {0}
    stacked = after(STACK, "group-bars", "stack-bars", "as-shares")
    assert [(bar.get_y(), bar.get_height()) for bar in stacked.patches[:2]] == [(0, 25), (25, 75)]


@pytest.mark.parametrize(
    "code",
    [
        "totals = df.groupby('route')['riders'].sum()\nplt.bar(totals.index, totals)",
        "df.groupby('route')['riders'].sum().sort_values().plot.bar(color='red')",
        "sns.barplot(data=df, x='route', y='riders', estimator='sum', errorbar=None, color='red')",
    ],
)
def test_splits_bars_by_a_column(after, code):
    plot = after(code, "split-by-group {g:boat}")
    assert plot.legend == ["Alma", "Bris"]
    assert [size for name, size in plot.bars if name == "Fjord"] == [90, 30]
    panels = after(code, "split-into-panels {g:boat}").panels
    assert [sum(size for _, size in panel.bars) for panel in panels] == [115, 85]


def test_splits_points_by_colour_size_or_panel(after):
    assert after(POINTS, "split-by-group {g:route}").legend == ["Cape", "Fjord", "Isle"]
    sizes = after(POINTS, "split-by-group {g:boat}", "size-by-value {g:delay}").ax.collections
    assert [each.get_sizes().max() for each in sizes] == [200, 400]
    panels = after(POINTS, "split-into-panels {g:boat}").panels
    assert [(p.title, len(p.points[0]), p.labels[0]) for p in panels] == [
        ("Alma", 4, "Fare"),
        ("Bris", 4, "Fare"),
    ]


@pytest.mark.parametrize(
    "code",
    [
        "fig, axs = plt.subplots(1, 2)\nfor ax, k in zip(axs.flat, [1, 2]):\n"
        "    ax.plot([0, k], color='red')\n    ax.set_title(f'gain {k}')",
        "fig, (a, b) = plt.subplots(2)\na.plot([0, 1])\na.set_title('gain 1')\n"
        "b.plot([0, 2])\nb.set(title='gain 2', xlabel='t')",
        "plt.subplot(121)\nplt.plot([0, 1])\nplt.title('gain 1')\n"
        "plt.subplot(122)\nplt.plot([0, 2])\nplt.title('gain 2')",
    ],
)
def test_merged_panels_are_told_apart_by_their_titles(after, code):
    plot = after(code, "merge-panels")
    assert (len(plot.panels), plot.lines, plot.legend) == (
        1,
        [[0, 1], [0, 2]],
        ["gain 1", "gain 2"],
    )
    assert plot.ax.lines[0].get_color() != plot.ax.lines[1].get_color()


def test_other_marks_show_the_same_numbers(after):
    code = "plt.bar(['a', 'b'], [1, 3], color=['r', 'g'])\nplt.ylabel('n')"
    assert after(code, "as-lines").lines == [[1, 3]]
    assert after(code, "as-pie").slices == {"a": 25, "b": 75}
    assert after(code, "as-pie", "as-bars").bars == [("a", 1), ("b", 3)]
    assert after(STACK, "as-lines", "split-into-panels").panels[1].lines == [[3, 2]]


def test_every_label_has_its_planner():
    labels = [name for name, recipe in recipes().items() if recipe.planner == "reshape"]
    assert len(labels) > 40 and all(map(planner_of, labels))


def test_a_recipe_with_a_planner_keeps_its_ways():
    assert recipes()["cell-values"].planner == "reshape" and recipes()["cell-values"].ways


def test_old_seaborn_gets_a_numeric_hue_as_text_and_splits_no_violin_in_three(after):
    bars = after(
        "sns.barplot(data=df, x='boat', y='riders')", "split-by-group {g:fare}", versions=OLDEST
    )
    assert "data=df.astype({'fare': str})" in bars.code
    code = "sns.violinplot(data=df, x='boat', y='riders', split=True)"
    assert "split" not in after(code, "split-by-group {g:route}", versions=OLDEST).code


def test_an_axis_on_the_far_side_stays_there_when_bars_are_turned(after):
    code = """fig, ax = plt.subplots()
ax.bar(["a", "b"], [1, 2])
ax.yaxis.tick_right()
ax.yaxis.set_label_position("right")
ax.tick_params(axis="x", labelbottom=False)"""
    ax = after(code, "horizontal-bars").ax
    assert (ax.xaxis.get_ticks_position(), ax.xaxis.get_label_position()) == ("top", "top")
    assert not ax.get_yticklabels()


@pytest.mark.parametrize("request_", ["group-bars", "stack-bars"])
def test_bars_at_different_places_are_not_paired(after, request_):
    with pytest.raises(Declined, match="different places"):
        after('plt.bar(["a", "b"], [1, 2])\nplt.bar(["c", "d"], [3, 4])', request_)
