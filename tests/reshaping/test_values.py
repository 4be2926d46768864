import pytest

from codemend_lsp.rewriting.unfit import Declined

LISTS = """output = {"wind": [1, 2, 5], "sun": [4, 2, 5]}
for source, twh in output.items():
    plt.plot([2020, 2021, 2022], twh, label=source)
plt.ylabel("Energy (TWh)")"""
WIDE = """pd.DataFrame({"wind": [1, 2, 5], "sun": [4, 2, 5]}).plot(ylabel="Energy (TWh)")"""
LONG = """long = pd.DataFrame({"year": [3, 3, 1, 1, 2, 2], "source": ["wind", "sun"] * 3, "e": [5, 5, 1, 4, 2, 2]})
sns.lineplot(data=long, x="year", y="e", hue="source")
plt.ylabel("Energy (TWh)")"""  # noqa: E501


@pytest.mark.parametrize("code", [LISTS, WIDE, LONG])
@pytest.mark.parametrize(
    ("request_", "lines", "label"),
    [
        ("running/sum", [[1, 3, 8], [4, 6, 11]], "Cumulative energy (TWh)"),
        ("running/min", [[1, 1, 1], [4, 2, 2]], "Energy (TWh), lowest so far"),
        ("index-to-first", [[100, 200, 500], [100, 50, 125]], "Energy (first value = 100)"),
        ("as-shares", [[20, 50, 50], [80, 50, 50]], "Share of energy (%)"),
        ("convert-unit {v:GWh}", [[1000, 2000, 5000], [4000, 2000, 5000]], "Energy (GWh)"),
        ("difference-of-series {s:wind} {s:sun}", [[-3, 0, 0]], "Difference in energy (TWh)"),
    ],
)
def test_the_label_follows_the_numbers_in_every_library(after, code, request_, lines, label):
    plot = after(code, request_)
    assert (sorted(plot.lines), plot.labels[1]) == (sorted(lines), label)


def test_a_rolling_mean_takes_each_series_by_itself(after):
    assert after(LISTS, "rolling-mean {v:2}").lines == [[None, 1.5, 3.5], [None, 3, 3.5]]


def test_random_data_is_drawn_once(after):
    code = "plt.plot(np.random.default_rng().uniform(1, 2, 5))"
    assert max(after(code, "normalise/peak").lines[0]) == 1


def test_rules_limits_and_notes_convert_with_their_axis(after):
    code = """plt.plot([0, 1], [10, 30])
plt.axhline(0)
plt.ylim(-10, 40)
plt.annotate("peak 30 °C", (1, 30))
plt.ylabel("Air (°C)")"""
    plot = after(code, "convert-unit {v:Fahrenheit}")
    assert (plot.lines, plot.ax.get_ylim()) == ([[50, 86], [32, 32]], (14, 104))
    assert (plot.ax.texts[0].get_text(), plot.ax.texts[0].xy) == ("peak 86 °F", (1, 86))


def test_converts_the_axis_that_has_such_a_unit(after):
    plot = after("plt.plot([1, 2], [5, 6])\nplt.xlabel('Time (h)')", "convert-unit in minutes")
    assert (plot.xs, plot.lines, plot.labels[0]) == ([[60, 120]], [[5, 6]], "Time (min)")


def test_never_guesses_an_unknown_unit(after):
    with pytest.raises(Declined, match="which unit"):
        after("plt.plot([1, 2])", "convert-unit {v:km}")


def test_error_bars_scale_with_a_fold_change(after):
    code = "means = [2, 6]\nplt.bar(['control', 'dosed'], means, yerr=[1, 2])"
    plot = after(code, "index-to-first/one {s:control}")
    assert plot.bars == [("control", 1), ("dosed", 3)]
    assert plot.ax.collections[0].get_segments()[1][:, 1].tolist() == [2, 4]


def test_error_bars_are_not_left_on_a_running_total(after):
    with pytest.raises(Declined, match="error bars"):
        after("plt.errorbar([1, 2], [3, 4], yerr=[1, 1])", "running/sum")


@pytest.mark.parametrize(
    "code",
    [
        "means = df.groupby('route')['riders'].mean()\nplt.bar(means.index, means)",
        "df.pivot_table(index='route', values='riders').plot.bar()",
        "sns.barplot(data=df, x='route', y='riders', errorbar=None)",
        "groups = {'Cape': [5, 15], 'Fjord': [10, 30, 80], 'Isle': [20, 15, 25]}\n"
        "plt.bar(list(groups), [np.mean(each) for each in groups.values()])",
    ],
)
def test_another_statistic(after, code):
    plot = after(code + "\nplt.ylabel('Average riders')", "aggregate/median")
    assert sorted(plot.bars) == [("Cape", 10), ("Fjord", 30), ("Isle", 20)]
    assert plot.labels[1] == "Median riders" and "means" not in plot.code


@pytest.mark.parametrize(
    "code",
    [
        "plt.plot(df['day'], df['riders'])",
        "df.plot(x='day', y='riders')",
        "daily = df.groupby('day')['riders'].sum()\ndaily.plot()",
        "df.resample('W', on='day')['riders'].sum().plot()",
        "plt.plot(list(df.day), list(df.riders))",
    ],
)
def test_by_month(after, code):
    plot = after(code + "\nplt.title('Daily riders')", "by-period/month {v:total}")
    assert (plot.lines, plot.title) == ([[30, 50, 120]], "Monthly riders")


def test_lays_the_years_over_each_other(after):
    plot = after("df.set_index('day')['riders'].plot()", "overlay-periods/year")
    assert (plot.legend, plot.xs[1]) == (["2023", "2024"], [8, 8, 20])


def test_counts_become_percentages(after):
    assert [size for _, size in after("plt.hist([1, 1, 1, 2], bins=2)", "as-shares").bars] == [
        75,
        25,
    ]
    assert dict(after("sns.countplot(data=df, x='boat')", "as-shares").bars) == {
        "Alma": 50,
        "Bris": 50,
    }


def test_adds_replaces_and_divides_by_a_column(after):
    code = "plt.plot(df.day[1:3], df['riders'][1:3])\nplt.ylabel('Riders')"
    added = after(code, "add-series {y:fares}")
    assert (added.lines, added.legend) == ([[20, 30], [6, 5]], ["riders", "fare"])
    replaced = after(code, "replace-data {y:delay}")
    assert (replaced.lines, replaced.labels[1]) == ([[6, 0]], "Delay (min)")
    assert after("df.plot(x='day', y='riders')", "ratio-of-series {y:fare}").lines[0][0] == 2.5


def test_follows_data_through_a_long_script_and_its_functions(after):
    code = """def load():
    return df[df["boat"] == BOAT]
BOAT = "Bris"
rows = load()
rows = rows.assign(n=rows["riders"])
rows["twice"] = 2 * rows["n"]
for other in range(2):
    plt.figure()
    plt.plot([other])
plt.figure()
plt.plot(rows["day"], rows["n"])"""
    assert after(code, "keep-only {g:twice} {c:over 40}").lines == [[30, 25]]


@pytest.mark.parametrize("code", [LISTS, WIDE, LONG])
def test_series_are_summed_into_one(after, code):
    plot = after(code, "sum-up-series/sum")
    assert (plot.lines, plot.labels[1]) == ([[5, 4, 10]], "Total energy (TWh)")


def test_series_that_a_loop_computes_keep_their_random_numbers(after):
    code = """rng = np.random.default_rng(1)
for probe in ["near", "far", "deep"]:
    signal = rng.uniform(1, 2, 3)
    plt.plot([1, 2, 3], signal, label=probe)"""
    near, far, deep = after(code).lines
    gap = after(code, "difference-of-series {s:deep} {s:far}").lines
    assert gap == [pytest.approx([a - b for a, b in zip(deep, far, strict=True)], abs=0.02)]
    ratios = after(code, "ratio-of-series {s:near}").lines
    assert ratios[1] == pytest.approx([a / b for a, b in zip(far, near, strict=True)], abs=0.02)


def test_a_dictionary_that_a_loop_fills_names_its_series(after):
    code = """depths = {}
for lake, scale in [("Mere", 1), ("Tarn", 2)]:
    depths[lake] = scale * np.arange(3)
for lake, depth in depths.items():
    plt.plot(depth, label=lake)"""
    assert after(code, "keep-only {s:tarn}").lines == [[0, 2, 4]]


def test_several_lines_of_one_call_change_alone(after):
    code = "plt.plot([0, 1], [1, 2], 'r', [0, 1], [3, 5])\nplt.legend(['ebb', 'flood'])"
    plot = after(code, "leave-out {s:ebb}")
    assert (plot.lines, plot.legend) == ([[3, 5]], ["flood"])


def test_layers_are_dropped_ordered_and_merged_with_their_names(after):
    code = (
        "plt.stackplot([0, 1], [1, 1], [2, 2], [4, 4], labels=['oak', 'ash', 'elm'])\nplt.legend()"
    )

    def layers(request):
        plot = after(code, request)
        tops = [layer.get_paths()[0].vertices[:, 1].max() for layer in plot.ax.collections]
        return dict(zip(plot.legend, tops, strict=True))

    assert layers("leave-out {s:ash}") == {"oak": 1, "elm": 5}
    assert layers("order-as-listed {s:elm} at the bottom") == {"elm": 4, "oak": 5, "ash": 7}
    assert layers("sum-up-series {s:oak} and {s:elm} into Hard") == {"Hard": 5, "ash": 7}


def test_printed_values_follow_and_other_notes_stay(after):
    code = """names, counts, ages = ["a", "b"], [1, 2], [7, 9]
plt.bar(names, counts)
for name, count, age in zip(names, counts, ages):
    plt.text(name, count, f"{count:d}")
    plt.text(name, count, f"age {age:d}")"""
    texts = [text.get_text() for text in after(code, "as-shares").ax.texts]
    assert texts == ["33.3%", "age 7", "66.7%", "age 9"]


def test_the_cells_of_a_heatmap_print_what_they_show(after):
    code = """grid = np.array([[1, 3], [2, 2]])
plt.imshow(grid)
for i, j in [(0, 0), (0, 1)]:
    plt.text(j, i, grid[i, j])"""
    shares = after(code, "normalise-rows")
    assert [text.get_text() for text in shares.ax.texts] == ["0.25", "0.75"]
    reformatted = after(code, "normalise-rows", "cell-values/.0%")
    assert [text.get_text() for text in reformatted.ax.texts] == ["25%", "75%"]


def test_a_base_category_is_found_by_name_in_a_sorted_summary(after):
    code = "df.groupby('route').riders.sum().plot.bar()"
    assert after(code, "as-shares of {s:Cape}").bars == [
        ("Cape", 100),
        ("Fjord", 600),
        ("Isle", 300),
    ]


@pytest.mark.parametrize(
    "code",
    [
        "runs = np.array([[1, 1], [1, 1], [5, 5], [5, 5]])\n"
        "plt.errorbar([0, 1], runs.mean(0), yerr=runs.std(axis=0))",
        "runs = pd.Series([0, 8**0.5]).groupby([0, 0]).agg(['mean', 'std']) / 2**0.5\n"
        "plt.errorbar(runs.index, runs['mean'], yerr=runs['std'])",
    ],
)
def test_error_bars_become_standard_errors(after, code):
    plot = after(code + "\nplt.ylabel('Mean ± SD')", "error-measure/se")
    (_, low), (_, high) = plot.ax.collections[0].get_segments()[0]
    assert (high - low, plot.labels[1]) == (pytest.approx(2), "Mean ± SEM")


def test_a_listed_value_is_corrected_or_added(after):
    code = "plt.bar(['tea', 'milk'], [3, 4], color=['red', 'blue'])"
    assert after(code, "set-value {s:tea} {v:5}").bars == [("tea", 5), ("milk", 4)]
    assert after(code, "set-value {s:juice} {v:1}").bars[-1] == ("juice", 1)


def test_a_label_that_is_only_a_unit_stays_readable(after):
    code = "df.groupby('route').riders.sum().plot.bar()\nplt.ylabel('Thousands of euros')"
    assert after(code, "replace-data {y:fare}").labels[1] == "Thousands of euros"
    assert after(code, "aggregate/mean").labels[1] == "Mean (thousands of euros)"


def test_a_pivots_key_is_replaced_without_its_old_values(after):
    code = """table = df.pivot_table(index="day", columns="boat", values="riders")
table[["Bris", "Alma"]].plot.bar()"""
    assert after(code, "replace-data {g:route} not {e:boat}").legend == ["Cape", "Fjord", "Isle"]


def test_values_of_mixed_sign_make_no_pie_and_no_stack(after):
    code = "pd.DataFrame({'in': [2, -1], 'out': [1, 3]}).plot.bar()"
    assert after(code, "as-areas").lines == [[2, -1], [1, 3]]
    with pytest.raises(Declined, match="negative"):
        after("plt.bar(['a', 'b'], [2, -1])", "as-pie")


def test_a_condition_is_converted_to_the_unit_of_its_axis(after):
    code = "plt.plot([0, 30, 60, 90], [1, 2, 3, 4])\nplt.xlabel('Time (min)')"
    assert after(code, "keep-only the {c:first hour}").lines == [[1, 2, 3]]
    assert after(code, "leave-out {c:after 0.5 h}").lines == [[1, 2]]


def test_a_comparison_is_about_the_column_before_it(after):
    code = "plt.scatter(df['fare'], df['riders'])"
    assert after(code, "keep-only {c:fare > 8}").points == [[(9, 5), (10, 15)]]


def test_a_ranking_is_cut_without_sorting_again(after):
    plot = after("df.groupby('route').riders.sum().sort_values().plot.barh()", "keep-largest {v:2}")
    assert (plot.bars, "nlargest" in plot.code) == ([("Fjord", 120), ("Isle", 60)], False)


def test_a_line_that_grows_too_long_is_wrapped(after):
    code = """department_names, yearly_head_count = ["a", "b"], [1, 2]
plt.bar(department_names, yearly_head_count, color=["red", "blue"], edgecolor="black")"""
    plot = after(code, "sort-descending")
    assert plot.bars == [("b", 2), ("a", 1)] and max(map(len, plot.code.splitlines())) <= 100


CLOUDS = """clouds = {"a": np.array([[1, 2], [3, 6]]), "b": np.array([[5, 1], [9, 3]])}
for name, cloud in clouds.items():
    plt.scatter(cloud[:, 0], cloud[:, 1], label=name)
plt.xlabel("PC1")"""


def test_a_digit_in_a_name_is_no_bound(after):
    assert after(CLOUDS, "keep-only {c:PC1 > 4}").points == [[], [(5, 1), (9, 3)]]


def test_clouds_become_their_centres(after):
    assert after(CLOUDS, "aggregate/mean").points == [[(2, 4)], [(7, 2)]]


def test_percentages_of_a_named_series_are_not_of_the_total(after):
    assert after(LISTS, "as-shares of {s:wind}").lines == [[400, 100, 100]]


def test_a_loop_over_numbers_takes_another(after):
    code = "for k in [1, 2]:\n    plt.plot(k * np.arange(2), label=k)"
    assert after(code, "add-series k = {v:5}").lines == [[0, 1], [0, 2], [0, 5]]


@pytest.mark.parametrize(
    "code",
    [
        "df.groupby('day')['riders'].sum().plot()",
        "sns.lineplot(df[df['route'] != 'Cape'], x='day', y='riders', hue='route')",
        "raw = pd.read_csv('ferry.csv')\nraw.plot(x='day', y='riders')",
    ],
)
def test_a_line_of_totals_drops_where_a_period_has_no_rows(after, code):
    assert after(code, "by-period/week {v:total}").lines[0][1:4] == [0, 0, 0]


@pytest.mark.parametrize(
    "code",
    [
        "sums = df.groupby('route')[['riders', 'fare']].sum()\nplt.bar(sums.index, sums['riders'])",
        "df.groupby('route')['riders'].sum().plot.bar()",
        "df.groupby('route', as_index=False)[['riders', 'fare']].sum().plot.bar('route', 'riders')",
    ],
)
def test_a_line_on_a_second_axis_has_the_rows_of_the_bars(after, code):
    left, right = after(code + "\nplt.ylabel('People')", "add-series/right_axis {y:fare}").panels
    assert left.bars == [("Cape", 20), ("Fjord", 120), ("Isle", 60)]
    assert (right.xs, right.lines) == ([[0, 1, 2]], [[19, 12, 21]])
    assert (left.labels[1], right.labels[1]) == ("People", "fare")
