import pytest

from codemend_lsp.understanding.readers import stated, stated_keywords
from training.sweep.samples import marked_wish


@pytest.mark.parametrize(
    ("value_type", "wish", "source"),
    [
        ("number", "at {v:1,500}", "1500"),
        ("number", "at {v:2.5k}", "2500"),
        ("number", "at {v:-1e-3}", "-0.001"),
        ("number", "the 2nd of 3 lines at {v:twelve}", "12"),
        ("number", "at {v:pi/2}", "np.pi / 2"),
        ("number", "width {v:0,5}", "0.5"),
        ("length", "{v:183 mm} wide", "7.205"),
        ("length", "{v:800} across", "8"),
        ("file", "save as {v:my plot 2.png}", "'my plot 2.png'"),
        ("angle", "clockwise by {v:45 degrees}", "-45"),
        ("angle", "counter clockwise by {v:45}", "45"),
        ("range", "{v:-4..4}", "(-4, 4)"),
        ("range", "{v:0-120}", "(0, 120)"),
        ("range", "{v:±3}", "(-3, 3)"),
        ("size", "{v:8x6}", "(8, 6)"),
        ("size", "{v:1200 by 800 px}", "(12, 8)"),
        ("numbers", "at {v:1, 5 and 7}", "[1, 5, 7]"),
        ("numbers", "{v:0 to 10 in steps of 2}", "range(0, 11, 2)"),
        ("colour", "{v:light blue}", "'lightblue'"),
        ("colour", "{v:#A0B1C2}", "'#A0B1C2'"),
        ("colour", "{v:rgb(255, 0, 0)}", "'#ff0000'"),
        ("colour", "{v:burnt orange}", "'xkcd:burnt orange'"),
        ("colour", "{s:red} line in {v:green} for my paper", "'green'"),
        ("colormap", "use {v:rdbu}", "'RdBu'"),
        ("colormap", "the reversed {v:'magma'}", "'magma_r'"),
        ("hatch", "hatch {v:'xx'}", "'xx'"),
        ("linestyle", "{v:solid} instead of dash-dot", "'-'"),
        ("marker", "{v:triangles}", "'^'"),
        ("position", "{v:top right}", "'upper right'"),
        ("position", "{v:below}", "'upper center'"),
        ("format", "{v:two decimal places}", "'%.2f'"),
        ("file", "save as {v:out/Fig_1.pdf}", "'out/Fig_1.pdf'"),
        ("text", "call it {t:Sales by year.}", "'Sales by year'"),
        ("texts", "{t:Mon, Tue and Wed}", "['Mon', 'Tue', 'Wed']"),
    ],
)
def test_reads_a_stated_value(value_type, wish, source):
    assert stated(value_type, marked_wish(wish))[0].source == source


def test_text_to_show_states_no_other_value():
    assert stated("colour", marked_wish("title {t:Top 10 red wines}")) == []


def test_only_literals_are_taken_as_keywords():
    wish = marked_wish("alpha=0.3, color=open('f').read(), lw=[x for x in y]")
    assert [(name, value.source) for name, value in stated_keywords(wish)] == [("alpha", "0.3")]


@pytest.mark.parametrize(
    ("value_type", "wish", "sources"),
    [
        ("colormap", "no rainbow, use {v:magma}", ["'magma'"]),
        ("range", "{v:12} bins between {v:3 and 9}", ["(3, 9)"]),
        ("pair", "through {v:(0, 2)} with slope {v:3}", ["(0, 2)"]),
        ("number", "on {v:2023-02-31}", []),
    ],
)
def test_leaves_out_what_is_rejected_or_belongs_elsewhere(value_type, wish, sources):
    assert [one.source for one in stated(value_type, marked_wish(wish))] == sources
