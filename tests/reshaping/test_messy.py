import pytest

from codemend_lsp.rewriting.unfit import Declined, Unfit

PANELS = """fig, (left, right) = plt.subplots(1, 2)
totals = df.groupby("route")["riders"].sum()
left.bar(totals.index, totals)
late = df[df["delay_min"] > 5]
right.scatter(late["fare"], late["riders"])"""
RUNS = """runs = pd.DataFrame({
    "net": ["a", "a", "a", "a", "b", "b", "b", "b"],
    "fold": [0, 0, 1, 1, 0, 0, 1, 1],
    "round": [1, 2, 1, 2, 1, 2, 1, 2],
    "score": [1, 2, 3, 4, 5, 6, 7, -99],
    "cost": [8, 7, 6, 5, 4, 3, 2, 1],
    "sex": ["F", "M", "F", "M", "F", "M", "F", "M"],
})
"""
CURVES = (
    RUNS
    + """for net, rows in runs.groupby("net"):
    means = rows.groupby("round")["score"].mean()
    plt.plot(means.index, means, label=net)
plt.legend()"""
)
TOWNS = """sales = pd.DataFrame({
    "town": ["Oslo", "oslo ", "Lima", "Oslo", "LIMA", "Lima"],
    "item": ["tea", "jam", "tea", "jam", "jam", "tea"],
    "sold": [1, 2, 4, 8, 16, 32],
})
sales.groupby("item")["sold"].sum().plot.bar()"""
GRID = """tally = np.array([[3, 1], [2, 6]])
plt.imshow(tally)
for i in range(2):
    for j in range(2):
        plt.text(j, i, f"{tally[i, j]:d}")"""


def test_a_filter_reaches_every_panel(after):
    left, right = after(PANELS, "keep-only {s:Bris}").panels
    assert left.bars == [("Cape", 15), ("Fjord", 30), ("Isle", 40)]
    assert right.points == [[(7, 15), (8, 25), (10, 15)]]


def test_a_filter_reaches_every_table_that_has_the_column(after):
    code = """one = pd.DataFrame({"age": [1, 2, 3], "mass": [4, 5, 6]})
two = pd.DataFrame({"age": [1, 3, 5], "mass": [7, 8, 9]})
plt.plot(one["age"], one["mass"])
plt.plot(two["age"], two["mass"])"""
    assert after(code, "keep-only {g:age} {c:over 1}").lines == [[5, 6], [8, 9]]


def test_a_series_that_a_loop_skips_leaves_the_other_panels_too(after):
    code = """fig, (left, right) = plt.subplots(1, 2)
for route, rows in df.groupby("route"):
    left.plot(rows["day"], rows["riders"], label=route)
sns.barplot(data=df, x="route", y="fare", errorbar=None, ax=right)"""
    left, right = after(code, "leave-out {s:Cape}").panels
    assert len(left.lines) == 2 and [name for name, _ in right.bars] == ["Fjord", "Isle"]


@pytest.mark.parametrize("words", ["{s:fold 1}", "{s:fold} 1", "folds of {v:1}", "fold = 1"])
def test_a_number_after_a_column_is_its_value(after, words):
    assert after(CURVES, f"leave-out {words}").lines == [[1, 2], [5, 6]]


def test_a_stand_in_for_missing_values_goes_before_the_mean(after):
    assert after(CURVES, "leave-out the {c:-99} entries").lines == [[2, 3], [6, 6]]


def test_a_word_finds_its_initial(after):
    code = RUNS + "plt.scatter(runs['cost'], runs['score'])"
    assert after(code, "keep-only {s:females}").points == [[(8, 1), (6, 3), (4, 5), (2, 7)]]


def test_a_bare_count_of_categories_keeps_the_largest(after):
    code = "df.groupby('route')['riders'].sum().plot.bar()"
    assert after(code, "keep-only two routes").bars == [("Fjord", 120), ("Isle", 60)]


@pytest.mark.parametrize("rows", ["runs[runs.fold == 0]", "runs.query('fold == 0')"])
def test_the_number_that_picks_the_rows_is_replaced(after, rows):
    code = RUNS + f"one = {rows}\nplt.bar(range(4), one['cost'])\nplt.title('Fold 0')"
    plot = after(code, "replace-data {y:fold} 1")
    assert ([size for _, size in plot.bars], plot.title) == ([6, 5, 2, 1], "Fold 1")


def test_series_of_one_family_are_replaced_together(after):
    code = """log = {"err": [4, 3], "test_err": [6, 5], "recall": [1, 2], "test_recall": [0, 1]}
plt.plot(log["err"], label="fit")
plt.plot(log["test_err"], label="test_err")
plt.ylabel("Err")
plt.legend()"""
    plot = after(code, "replace-data {y:recall}")
    assert (plot.lines, plot.legend) == ([[1, 2], [0, 1]], ["fit", "test_recall"])
    assert plot.labels[1] == "Recall"


def test_each_turn_of_a_loop_gets_the_added_column(after):
    plot = after(CURVES, "add-series {y:cost}")
    assert plot.legend == ["a, score", "a, cost", "b, score", "b, cost"]
    assert plot.lines[1::2] == [[7, 6], [3, 2]]
    assert plot.ax.lines[2].get_color() == plot.ax.lines[3].get_color()


def test_a_value_is_found_in_all_its_spellings(after):
    assert after(TOWNS, "keep-only {s:Oslo}").bars == [("jam", 10), ("tea", 1)]


def test_a_new_key_gets_one_spelling(after):
    assert after(TOWNS, "replace-data {x:town}").bars == [("Lima", 52), ("Oslo", 11)]
    assert len(after(TOWNS, "split-into-panels {g:town}").panels) == 2


def test_numbers_read_as_text_are_sorted_as_numbers(after):
    code = """import csv
names, riders = [], []
for row in list(csv.reader(open("ferry.csv")))[1:3]:
    names.append(row[1])
for row in csv.reader(["9", "10"]):
    riders.append(row[0])
plt.bar(names, riders)"""
    assert after(code, "sort-descending").bars == [("Isle", 10), ("Fjord", 9)]


def test_points_over_boxes_stay_points(after):
    code = """sns.boxplot(data=df, x="route", y="riders")
sns.stripplot(data=df, x="route", y="riders")"""
    edited = after(code, "as-violins").code
    assert edited.count("violinplot") == edited.count("stripplot") == 1


@pytest.mark.parametrize("label", ["normalise-rows", "cell-values"])
def test_counts_in_cells_become_shares_before_they_read_as_percentages(after, label):
    texts = [text.get_text() for text in after(GRID, f"{label} in percent").ax.texts]
    assert texts == ["75.0%", "25.0%", "25.0%", "75.0%"]


def test_a_class_leaves_both_sides_of_a_heatmap(after):
    code = """real, said = ["ant", "bee", "owl", "ant", "bee"], ["ant", "bee", "owl", "owl", "ant"]
seen = pd.DataFrame({"real": real, "said": said})
tally = seen.groupby(["real", "said"]).size().unstack(fill_value=0)
plt.imshow(tally)"""
    assert after(code, "leave-out {s:owl}").ax.images[0].get_array().tolist() == [[1, 0], [1, 1]]
    with pytest.raises(Declined, match="DataFrame"):
        after(GRID, "leave-out {s:owl}")


MONTHS = """rows = df.assign(month=df["day"].dt.to_period("M"))
totals = rows.groupby("month")["riders"].sum()
totals.plot()"""


def test_periods_are_counted_back_and_gathered_anew(after):
    assert after(MONTHS, "keep-only the {c:last 2 months}").lines == [[50, 120]]
    plot = after(MONTHS, "by-period/quarter")
    assert plot.lines == [[80, 120]] and "month" not in plot.code


def test_periods_that_other_code_reads_stay(after):
    plot = after(MONTHS + "\nprint(rows.month)", "by-period/year")
    assert plot.lines == [[80, 120]] and "month=" in plot.code


def test_growth_on_the_year_before_skips_a_year_of_points(after):
    code = """days = pd.date_range("2020", periods=5, freq="QS")
sales = pd.DataFrame({"day": days, "sold": [10, 20, 30, 40, 15]})
sales.resample("QS", on="day")["sold"].sum().plot()"""
    assert after(code, "change-per-step/percent year on year").lines == [[*[None] * 4, 50]]


def test_the_rows_own_noun_is_not_their_serial_number(after):
    code = """bills = pd.DataFrame({"invoice_id": [901, 902, 903],
    "shop": ["a", "a", "b"], "due": [600, 20, 30]})
bills.groupby("shop")["due"].sum().plot.bar()"""
    assert after(code, "leave-out invoices {c:over} ${c:500}").bars == [("a", 20), ("b", 30)]


RANKED = """totals = df.groupby("route")["riders"].sum().{}
ax = totals.plot.barh(title="Top 2 routes")
ax.yaxis.set_inverted(True)"""
BOXES = """samples = df.groupby("route")["riders"].agg(list)
plt.boxplot(list(samples))
plt.xticks(range(1, len(samples) + 1), samples.index)"""


def ticks(plot):
    return [text.get_text() for text in plot.ax.get_xticklabels()]


@pytest.mark.parametrize("cut", ["nlargest(2)", "sort_values(ascending=False).head(2)"])
def test_the_other_end_of_a_ranking_is_that_of_all_and_the_title_follows(after, cut):
    plot = after(RANKED.format(cut), "keep-smallest {v:1}")
    assert (plot.bars, plot.title) == ([("Cape", 20)], "Bottom 1 routes")


def test_an_axis_that_is_set_inverted_is_read_from_the_top(after):
    code = RANKED.format("nlargest(2)")
    assert after(code, "sort-ascending").bars == [("Isle", 60), ("Fjord", 120)]
    assert not after(code, "vertical-bars").ax.xaxis_inverted()


def test_boxes_of_a_grouping_are_dropped_ordered_and_split(after):
    assert ticks(after(BOXES, "leave-out {s:Fjord}")) == ["Cape", "Isle"]
    ordered = after(BOXES, "order-as-listed {s:Fjord}, {s:Isle}, {s:Cape}")
    assert ticks(ordered) == ["Fjord", "Isle", "Cape"]
    assert ticks(after(BOXES, "split-by-group {g:boat}"))[:2] == ["Cape, Alma", "Cape, Bris"]


def test_a_histogram_without_its_gaps_is_split(after):
    plot = after("plt.hist(df['fare'].dropna())", "split-by-group {g:boat}")
    assert plot.legend == ["Alma", "Bris"]


def test_a_loop_over_groups_takes_another_key(after):
    assert after(CURVES, "split-by-group {g:sex}").legend == ["F", "M"]


def test_an_unstacked_key_gives_its_columns_a_panel_each(after):
    code = "wide = df.groupby(['route', 'boat'])['riders'].sum().unstack()\nwide.plot.bar()"
    assert len(after(code, "split-into-panels {g:boat}").panels) == 2


def test_a_sign_is_that_of_the_column_after_it(after):
    code = RUNS + "plt.scatter(runs['score'], runs['cost'])"
    assert len(after(code, "leave-out {c:negative} scores").points[0]) == 7


def test_a_name_is_taken_whole_where_a_word_of_it_is_marked(after):
    code = "plt.bar(['Red Oak', 'White Oak', 'Elm'], [1, 2, 3])"
    assert after(code, "leave-out White {s:Oak}").bars == [("Red Oak", 1), ("Elm", 3)]


def test_a_total_is_the_whole_of_shares_and_no_slice_of_a_pie(after):
    code = "plt.bar(['tea', 'jam', 'Total'], [1, 3, 4])"
    assert after(code, "as-shares").bars == [("tea", 25), ("jam", 75), ("Total", 100)]
    assert after(code, "as-pie").slices == {"tea": 25, "jam": 75}
    table = "pd.DataFrame({'tea': [1, 2], 'jam': [3, 2], 'Total': [4, 4]}).plot()"
    assert after(table, "as-shares").lines[:2] == [[25, 50], [75, 50]]


def test_a_count_is_one_also_where_every_name_has_the_noun(after):
    code = "plt.bar(['Lap 1', 'Lap 2', 'Lap 3'], [5, 3, 4])"
    assert after(code, "keep-only 2 {s:laps}").bars == [("Lap 1", 5), ("Lap 3", 4)]


def test_a_year_that_is_held_as_text_can_be_the_base(after):
    code = "pd.DataFrame({'1990': [2], '1995': [4], '2000': [5]}, index=['oats']).T.plot()"
    assert after(code, "index-to-first {c:1995}").lines == [[50, 100, 125]]


@pytest.mark.parametrize(
    ("words", "kept"), [("slower than 20 s", [10, 20]), ("faster than 20 s", [20, 30])]
)
def test_slower_is_more_of_a_time(after, words, kept):
    code = "plt.plot([1, 2, 3], [10, 20, 30])\nplt.ylabel('Lap (s)')"
    assert after(code, f"leave-out {{c:{words}}}").lines == [kept]


def test_a_strange_comparative_is_no_equality(after):
    with pytest.raises(Unfit):
        after("plt.plot([1, 2, 3], [10, 20, 30])", "leave-out {c:fuzzier than 20}")


def test_a_noun_for_the_bars_need_not_be_in_the_script(after):
    code = "plt.bar(['a', 'b', 'c'], [5, 60, 70])"
    assert after(code, "leave-out {s:kiosks} with {c:under 50}").bars == [("b", 60), ("c", 70)]


def test_a_palette_tells_the_values_of_a_column_that_cannot_be_read(after):
    code = """pairs = [(kind, n) for kind in "ash elm".split() for n in range(2)]
trees = pd.DataFrame([(k, n, n + len(k)) for k, n in pairs], columns=["kind", "age", "height"])
sns.lineplot(data=trees, x="age", y="height", hue="kind", palette={"ash": "red", "elm": "blue"})"""
    assert after(code, "leave-out {s:elm}").legend == ["ash"]


def test_an_added_column_gets_an_entry_among_the_colours(after):
    code = """inks = {"riders": "red"}
for name in ["riders"]:
    plt.plot(df["day"], df[name], color=inks[name])"""
    assert [line.get_color() for line in after(code, "add-series {y:fare}").ax.lines] == [
        "red",
        "C1",
    ]


def test_a_comparative_is_a_bound(after):
    assert after("plt.plot([1, 2, 3], [10, 20, 30])", "keep-only {c:heavier than 15}").lines == [
        [20, 30]
    ]


def test_a_line_in_3d_is_not_taken_for_two_lines(after):
    code = 'ax = plt.figure().add_subplot(projection="3d")\nax.plot([1, 2], [3, 4], [5, 6])'
    with pytest.raises(Declined, match="3D"):
        after(code, "running")
