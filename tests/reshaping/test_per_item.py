import pytest

from codemend_lsp.facts.tables import Sources
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.reshaper import reshape
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.script.reader import Reader
from codemend_lsp.understanding.reshapes import asked_in

from .conftest import IMPORTS, wish

DATA = """trees, girth, tags = ["Oak", "Elm", "Ash"], [20, 10, 30], ["oak", "elm", "ash"]
table = pd.DataFrame({"tree": ["Oak", "Elm", "Ash"], "girth": [20, 10, 30], "age": [7, 9, 3]})
table["tag"] = table["tree"].str.lower()
fig, ax = plt.subplots()
ax.set_ylabel("Girth (cm)")
"""
BARS = DATA + "bars = ax.bar(trees, girth)\n"
ROWS = DATA + "ax.bar(table['tree'], table['girth'])\n"
STACK = (
    DATA
    + """bark = [1, 2, 4]
ax.bar(trees, girth, label="wood")
ax.bar(trees, bark, bottom=girth, label="bark")
for i, (g, b) in enumerate(zip(girth, bark)):
    ax.text(i, g + b, str(g + b))"""
)
PEAK = """t, y = np.arange(4), np.array([1, 8, 2, 4])
k = np.argmax(y)
plt.plot(t, y)
plt.plot(t[k], y[k], "*")"""
BY_INDEX = "for i, row in table.iterrows():\n    ax.text(i, row['girth'], row['tag'])"
TAGGED = [
    BARS + "for bar, tag in zip(bars, tags):\n    ax.text(bar.get_center()[0], 1, tag)",
    BARS + "for i in range(3):\n    ax.text(i, girth[i], tags[i])",
    BARS + "texts = [f'{t}' for t, g in zip(tags, girth)]\nax.bar_label(bars, labels=texts)",
    ROWS + BY_INDEX,
    ROWS + "for row in table.itertuples():\n    ax.text(row.Index, row.girth, row.tag)",
    ROWS + "for i in range(len(table)):\n    ax.text(i, table['girth'][i], table.loc[i, 'tag'])",
    DATA + "sns.barplot(table, x='tree', y='girth', ax=ax)\n" + BY_INDEX,
]


def texts(plot):
    notes = sorted(plot.ax.texts, key=lambda note: getattr(note, "xy", note.get_position())[0])
    return [note.get_text() for note in notes]


@pytest.mark.parametrize("code", TAGGED)
@pytest.mark.parametrize(
    ("request_", "tags"),
    [
        ("sort-descending", ["ash", "oak", "elm"]),
        ("sort-by-name", ["ash", "elm", "oak"]),
        ("keep-largest top {v:2}", ["ash", "oak"]),
    ],
)
def test_what_a_loop_writes_on_each_bar_stays_with_it(after, code, request_, tags):
    plot = after(code, request_)
    assert texts(plot) == [name.lower() for name, _ in plot.bars] == tags


def test_notes_follow_a_test_on_another_column(after):
    assert texts(after(ROWS + BY_INDEX, "keep-only only {g:age} {c:under 8}")) == ["oak", "ash"]


def test_labels_that_read_the_bars_are_not_ordered_twice(after):
    code = BARS + "ax.bar_label(bars, labels=[f'{b.get_height():.0f} cm' for b in bars])"
    assert texts(after(code, "sort-descending")) == ["30 cm", "20 cm", "10 cm"]
    assert texts(after(code, "convert-unit in mm")) == ["200 mm", "100 mm", "300 mm"]
    assert {*texts(after(code, "swap-axes"))} == {"30 cm", "20 cm", "10 cm"}


@pytest.mark.parametrize(
    "painting",
    [
        "bars[1].set_color('red')",
        "ax.patches[1].set_color('red')",
        "for bar, c in zip(bars, ['blue', 'red', 'blue']):\n    bar.set_color(c)",
    ],
)
def test_a_bar_keeps_the_colour_that_it_is_given_afterwards(after, painting):
    plot = after(BARS + painting, "sort-descending")
    assert [bar.get_facecolor()[0] == 1 for bar in plot.patches] == [False, False, True]


def test_a_legend_of_the_bars_keeps_their_order(after):
    assert after(BARS + "ax.legend(bars, tags)", "sort-descending").legend == ["ash", "oak", "elm"]


def test_a_note_at_one_bar_keeps_its_height(after):
    plot = after(BARS + "ax.text(1, girth[1], 'thin')", "sort-descending")
    assert plot.ax.texts[0].get_position() == (2, 10)


@pytest.mark.parametrize(
    ("code", "request_"),
    [
        (BARS + "bars[2].set_color('red')", "leave-out {s:Oak}"),
        (ROWS + BY_INDEX, "merge-the-rest top {v:1}"),
        (ROWS + "ax.patches[1].set_color('red')", "as-lines"),
        (DATA + "table.plot.bar(x='tree', y='age', ax=ax)\nax.set_xticklabels(tags)", "as-lines"),
    ],
)
def test_what_goes_by_number_and_cannot_follow_is_declined(after, code, request_):
    with pytest.raises(Declined, match="Line"):
        after(code, request_)


def test_the_totals_on_a_stack_are_converted_or_go_with_it(after):
    assert texts(after(STACK, "convert-unit in inches")) == ["8.268", "4.724", "13.39"]
    for request in ("leave-out {s:wood}", "as-lines", "transpose"):
        assert texts(after(STACK, request)) == []


def test_labels_of_ticks_and_rules_take_the_new_unit(after):
    code = BARS + "ax.set_yticks([0, 20], ['0', '20'])\nlow = min(girth)\n"
    plot = after(code + "ax.axhline(low, label=f'{low} cm')\nax.legend()", "convert-unit in mm")
    assert [text.get_text() for text in plot.ax.get_yticklabels()] == ["0", "200"]
    assert plot.legend == ["100 mm"]


def test_a_marked_peak_stays_on_its_line(after):
    line, star = after(PEAK, "keep-only the {c:first 3}").ax.lines
    assert (len(line.get_xdata()), star.get_xydata().tolist()) == (3, [[1, 8]])
    line, star = after(PEAK, "running/sum").ax.lines
    assert star.get_xydata().tolist()[0] in line.get_xydata().tolist()


def test_bars_coloured_by_their_own_name_become_one_line(after):
    code = DATA + "sns.barplot(table, x='tree', y='girth', hue='tree', ax=ax)"
    assert after(code, "as-lines").lines == [[20, 10, 30]]


def test_notes_on_points_that_go_make_the_row_unsure(tmp_path):
    code = "x, y = [1, 2, 3], [4, 5, 6]\nplt.scatter(x, y)\n"
    script = Reader().read(IMPORTS + code + "for i in range(3):\n    plt.text(x[i], y[i], 'a')\n")
    plot = Plot(script, script.figure_at(None), (), Sources(tmp_path))
    row = next(reshape(plot, "keep-only", "on", asked_in(wish("the {c:first 2}"))))
    assert row.sureness < 0.7 and "line 7" in row.title


def test_a_loop_through_the_series_is_not_put_in_the_order_of_the_bars(after):
    code = """wide = table.set_index("tree")[["girth", "age"]]
wide.plot.bar(ax=ax)
for series, name in zip(ax.containers, wide.columns):
    ax.bar_label(series, labels=wide[name])
ax.set_xticklabels(trees)"""
    assert texts(after(DATA + code, "sort-descending")) == ["30", "3", "20", "7", "10", "9"]
