import pytest

from codemend_lsp.rewriting.unfit import Declined

TREES = """names, heights = ["oak", "elm", "ash", "fir"], [20, 35, 10, 25]
plt.bar(names, heights, yerr=[1, 2, 3, 4], color=["red", "green", "blue", "gray"])
for i, height in enumerate(heights):
    plt.text(i, height, f"{height}")"""
CLUSTERS = """x, w = np.arange(3), 0.25
plt.bar(x - w, [3, 9, 6], w, label="North")
plt.bar(x, [4, 1, 8], w, label="South")
plt.bar(x + w, [2, 2, 2], w, label="West")
plt.xticks(x, ["Q1", "Q2", "Q3"])
plt.legend()"""
TOTALS = "totals = df.groupby('route')['riders'].sum()\nplt.bar(totals.index, totals.values)"
RIDERS = "plt.plot(df['day'], df['riders'])"


def test_sorting_carries_names_colours_errors_and_notes(after):
    plot = after(TREES, "sort-descending")
    assert plot.bars == [("elm", 35), ("fir", 25), ("oak", 20), ("ash", 10)]
    assert plot.patches[2].get_facecolor() == (1, 0, 0, 1)
    assert [text.get_text() for text in plot.ax.texts] == ["35", "25", "20", "10"]
    assert [top[1] - foot[1] for foot, top in plot.ax.collections[0].get_segments()] == [4, 8, 2, 6]


@pytest.mark.parametrize(
    "code",
    [
        TOTALS,
        "df.groupby('route')['riders'].sum().plot.barh()",
        "sns.barplot(data=df, x='route', y='riders', estimator='sum', errorbar=None)",
        "plt.barh(['Cape', 'Fjord', 'Isle'], [20, 120, 60])",
    ],
)
def test_every_library_ranks_from_the_left_or_the_top(after, code):
    assert after(code, "sort-descending").bars == [("Fjord", 120), ("Isle", 60), ("Cape", 20)]
    assert after(code, "keep-largest {v:2}").bars == [("Fjord", 120), ("Isle", 60)]
    assert sorted(after(code, "leave-out {c:under 30}").bars) == [("Fjord", 120), ("Isle", 60)]
    assert dict(after(code, "merge-the-rest {v:1}").bars) == {"Fjord": 120, "Other": 80}


def test_a_second_sort_turns_the_first_round(after):
    plot = after(TREES, "sort-descending", "sort-ascending")
    assert [name for name, _ in plot.bars] == ["ash", "oak", "fir", "elm"]
    assert plot.code.count("argsort") == 1


def test_seaborn_keeps_each_tick_name_with_its_bar(after):
    code = "sns.countplot(data=df, x='route')\nplt.xticks([0, 1, 2], ['F', 'I', 'C'])"
    assert after(code, "sort-ascending").bars[0] == ("C", 2)


def test_a_cluster_closes_up_when_a_series_goes(after):
    plot = after(CLUSTERS, "leave-out {s:south}")
    assert plot.legend == ["North", "West"]
    assert [round(bar.get_x(), 6) for bar in plot.patches[:2]] == [-0.4, 0]


def test_a_stack_settles_when_a_series_goes(after):
    plot = after(CLUSTERS, "stack-bars", "leave-out {s:North}")
    assert [bar.get_y() for bar in plot.patches[:2]] == [0, 4]


def test_a_category_goes_from_every_series(after):
    assert [name for name, _ in after(CLUSTERS, "leave-out {c:Q2}").bars] == ["Q1"] * 3 + ["Q3"] * 3


def test_a_listed_legend_loses_the_right_entry(after):
    plot = after(
        "plt.plot([1, 2])\nplt.plot([3, 4])\nplt.legend(['Hot', 'Cold'])", "leave-out {s:Hot}"
    )
    assert (plot.lines, plot.legend) == ([[3, 4]], ["Cold"])


def test_the_other_turns_of_a_loop_keep_their_random_numbers(after):
    code = """rng = np.random.default_rng(0)
for name in ["alpha", "beta", "gamma"]:
    walk = rng.normal(size=3)
    plt.plot(walk, label=name)"""
    assert after(code, "keep-only {s:beta} and gamma").lines == after(code).lines[1:]


@pytest.mark.parametrize(
    ("request_", "riders"),
    [
        ("keep-only {c:2024}", [80, 25, 15]),
        ("keep-only {c:December}", [30, 15, 5]),
        ("keep-only {c:from 5 Dec 2023 to 10 Jan 2024}", [5, 80, 25]),
        ("keep-only {c:the last 30 days}", [5, 80, 25, 15]),
        ("keep-only {c:first 3}", [10, 20, 30]),
        ("leave-out {c:weekends}", [10, 20, 30, 15, 80, 25]),
        ("leave-out {c:above 20}", [10, 20, 15, 5, 15]),
        ("keep-only {g:fare} {c:at least 9}", [5, 15]),
        ("keep-only where the fare is under 5", [10, 80]),
        ("keep-only {s:Fjord} on {s:Alma}", [10, 80]),
    ],
)
def test_filters_rows(after, request_, riders):
    assert after(RIDERS, request_).lines == [riders]


def test_filters_before_the_script_sums_up_and_leaves_its_table_alone(after):
    plot = after(TOTALS + "\nassert len(df) == 8", "keep-only {c:2023}")
    assert plot.bars == [("Cape", 5), ("Fjord", 40), ("Isle", 35)]


def test_a_fit_follows_its_points(after):
    code = """x, y = np.arange(4), np.array([0, 2, 50, 6])
slope, cut = np.polyfit(x, y, 1)
plt.scatter(x, y)
plt.plot(x, slope * x + cut)"""
    assert after(code, "leave-out {c:above 40}").lines == [[0, 2, 6]]


@pytest.mark.parametrize(
    ("code", "request_", "cause"),
    [
        (TOTALS, "leave-out {s:Lagoon}", "Cape, Fjord, Isle"),
        (RIDERS, "keep-only {c:1999}", "2023-11-06 to 2024-01-20"),
        (RIDERS, "keep-only {g:salinity} {c:over 3}", 'no column "salinity"'),
        ("totals = df.groupby('route')['riders'].sum()\ntotals.plot.pie()\nplt.show()\n"
         "plt.bar(totals.index, totals)", "keep-only {c:2024}", "Another plot"),
    ],
)  # fmt: skip
def test_declines_with_the_cause(after, code, request_, cause):
    with pytest.raises(Declined, match=cause):
        after(code, request_)


def test_stacks_drawn_in_a_loop_are_sorted_by_their_totals(after):
    code = """sales = {"a": np.array([1, 2]), "b": np.array([3, 7])}
bottom = np.zeros(2)
for name, values in sales.items():
    plt.bar(["Q1", "Q2"], values, bottom=bottom, label=name)
    bottom += values
"""
    assert after(code, "sort-descending").bars == [("Q2", 2), ("Q2", 7), ("Q1", 1), ("Q1", 3)]


DRAWN_BY_A_FUNCTION = """def draw(heights, name):
    plt.plot(heights, label=name)
draw([1, 2], "Spring")
draw([3, 5], "Neap")
plt.legend()"""


def test_each_call_of_a_function_is_a_series(after):
    assert after(DRAWN_BY_A_FUNCTION, "leave-out {s:neap}").legend == ["Spring"]
    assert after(DRAWN_BY_A_FUNCTION, "running/sum {s:neap}").lines == [[1, 2], [3, 8]]
    assert after(DRAWN_BY_A_FUNCTION, "difference-of-series {s:neap} {s:spring}").lines == [[2, 3]]


def test_a_loop_of_single_points_skips_those_that_fail(after):
    code = "for name, x, y in [('a', 1, 2), ('b', 3, 9)]:\n    plt.scatter(x, y, label=name)"
    assert after(code, "keep-only {c:over 5}").points == [[(3, 9)]]


def test_a_stack_keeps_its_names_when_points_go(after):
    code = "plt.stackplot([1, 2, 3], [1, 1, 1], [2, 2, 2], labels=['a', 'b'])\nplt.legend()"
    plot = after(code, "keep-only {c:last} {v:2}")
    assert (plot.legend, plot.ax.dataLim.x0) == (["a", "b"], 2)


def test_a_series_moves_within_its_stack(after):
    code = """plt.bar(["x"], [1], label="low")
plt.bar(["x"], [2], bottom=[1], label="high")"""
    plot = after(code, "order-as-listed {s:high} at the bottom")
    assert [(bar.get_y(), bar.get_height()) for bar in plot.patches] == [(0, 2), (2, 1)]


@pytest.mark.parametrize(
    ("item", "whole"),
    [
        ("pd.DataFrame({'pier': pier, 'tide': [level]})", "pd.concat(parts)"),
        ("{'pier': pier, 'tide': level}", "pd.DataFrame(parts)"),
    ],
)
def test_a_table_gathered_in_a_loop_has_its_categories(after, item, whole):
    code = f"""parts = []
for pier, level in [("North", 1), ("South", 2)]:
    parts.append({item})
tides = {whole}
sns.barplot(data=tides, x="pier", y="tide")"""
    assert after(code, "leave-out {s:north}").bars == [("South", 2)]
