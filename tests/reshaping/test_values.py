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
