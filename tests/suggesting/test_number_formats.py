import pytest

from codemend_lsp.understanding.notations import Notation, read_notation
from codemend_lsp.understanding.wish import Wish
from tests.suggesting.asking import Asking

HEAD = "import matplotlib.pyplot as plt\nimport seaborn as sns\n"
ASK = Asking()
BARS = HEAD + 'fig, ax = plt.subplots()\nbars = ax.bar(["a", "b"], [15600, 2340000])\n'
SHARES = BARS.replace("15600, 2340000", "0.125, 0.5") + "ax.bar_label(bars)\n"
PRICED = BARS + 'ax.bar_label(bars, fmt="${:,.2f}")\n'
PANELS = (
    HEAD
    + """income, refunds = [1200000, 1500000], [0.04, 0.06]
fig, (left, right) = plt.subplots(1, 2)
left.plot([1, 2], income)
left.set_title("Income")
right.plot([1, 2], refunds)
right.set_title("Refunds")
"""
)


@pytest.mark.parametrize(
    ("words", "notation"),
    [
        ("like $1.25M", Notation("$", None, 2, "M")),
        ("as 1,500 kg", Notation(None, ",", 0, None, " kg")),
        ("like 20k instead of 20,000", Notation(mark="k")),
        ("in euros, no cents", Notation("€", decimals=0)),
        ("without commas", Notation(separator="")),
        ("in millions of kr", Notation(mark="M", suffix=" kr")),
        ("as 0-100", Notation()),
        ("like 1e6", Notation()),
        ("as 2 decimals", Notation(decimals=2)),
    ],
)
def test_a_notation_is_read(words, notation):
    assert read_notation(Wish(words)).notation == notation


@pytest.mark.parametrize(
    ("code", "wish", "shown"),
    [
        (BARS, "values on the bars with thousands commas", "15,600"),
        (BARS, "label the bars like 15.6k", "15.6k"),
        (BARS, "add value labels in euros with two decimals", "€15,600.00"),
        (BARS, "numbers on the bars with commas and no decimals", "15,600"),
        (SHARES, "bar labels as percentages", "12.5%"),
        (PRICED, "no decimals on the bar labels", "$15,600"),
        (PRICED, "bar labels in euros", "€15,600.00"),
    ],
)
def test_the_values_on_bars_are_written_as_asked(code, wish, shown):
    assert ASK.panels(code, wish)[0].texts[0].get_text() == shown


@pytest.mark.parametrize(
    ("wish", "shown"),
    [
        ("y ticks like $20k", "$1,500k"),
        ("format the y axis as £20,000", "£1,500,000"),
        ("y axis in millions with two decimals", "1.50M"),
        ("y axis with spaces as thousands separators", "1 500 000"),
    ],
)
def test_ticks_are_written_as_asked(wish, shown):
    assert ASK.panels(BARS, wish)[0].yaxis.get_major_formatter()(1500000) == shown


def test_a_scale_is_for_the_panel_that_has_such_numbers():
    left, right = ASK.panels(PANELS, "y axis in millions like $1.25M")
    assert left.yaxis.get_major_formatter()(1500000) == "$1.50M"
    assert "M" not in right.yaxis.get_major_formatter()(0.05)


def test_fractions_as_a_percentage_keep_their_values():
    left, right = ASK.panels(PANELS, "refunds as a percentage")
    assert list(right.lines[0].get_ydata()) == [0.04, 0.06]
    assert right.yaxis.get_major_formatter()(0.05).startswith("5")
    assert "%" not in left.yaxis.get_major_formatter()(1)


def test_a_format_that_finds_no_place_is_unread():
    row = ASK.first(HEAD + "sns.heatmap([[12000, 3400]], annot=True)\n", "show the cells as $12k")
    assert row.unread == ("$12k",)
    assert row.score < 0.7


@pytest.mark.parametrize("text", ["f'{amount:.1f}'", "str(amount)"])
@pytest.mark.parametrize(
    ("wish", "shown"),
    [("bar labels like $12k", ["$16k", "$2,340k"]), ("bar labels with one decimal", ["15600.0"])],
)
def test_values_that_a_loop_writes_are_not_written_twice(text, wish, shown):
    loop = f"for at, amount in enumerate(bars.datavalues):\n    ax.text(at, amount, {text})\n"
    texts = [one.get_text() for one in ASK.panels(BARS + loop, wish)[0].texts]
    assert len(texts) == 2
    assert texts[: len(shown)] == shown


@pytest.mark.parametrize("text", ["name", "str(name)", "f'{name}'"])
def test_names_that_a_loop_writes_get_no_number_format(text):
    loop = f"for at, name in enumerate(['a', 'b']):\n    ax.text(at, 0, {text})\n"
    texts = ASK.panels(BARS + loop, "bar labels like $12k")[0].texts
    assert {one.get_text() for one in texts} == {"a", "b", "$16k", "$2,340k"}


def test_the_words_before_a_number_stay():
    loop = "for at, n in enumerate(bars.datavalues):\n    ax.text(at, n, f'n = {n:.0f}')\n"
    texts = ASK.panels(BARS + loop, "bar labels with thousands separators")[0].texts
    assert texts[0].get_text() == "n = 15,600"
