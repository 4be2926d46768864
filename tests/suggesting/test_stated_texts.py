import pytest

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.texts import possible_texts, read_introduced
from codemend_lsp.understanding.wish import Wish
from tests.suggesting.asking import SUGGESTER

SURE = 0.7
LINES = "import matplotlib.pyplot as plt\nplt.plot([1, 2], [3, 4])\nplt.plot([1, 2], [5, 6])\n"
BARS = 'import matplotlib.pyplot as plt\nplt.bar(["a", "b", "c"], [3, 4, 5])\n'


def first(code, request):
    row = next(SUGGESTER.suggest(Query(Reader().read(code), request)))
    return row, apply_changes(code, row.changes)


@pytest.mark.parametrize(
    ("words", "is_caption", "texts"),
    [
        ("an arrow that says halved", False, ["'halved'"]),
        ("a note saying sold out at (1, 2)", False, ["'sold out'"]),
        ("label y as False", True, ["'False'"]),
        ("an arrow as usual", False, []),
        ("label y as well", True, []),
        ("a note that says which is which", False, []),
    ],
)
def test_a_text_that_is_not_marked_is_found_by_its_cue(words, is_caption, texts):
    assert [one.source for one in read_introduced(Wish(words), is_caption)] == texts


def test_a_name_may_be_the_text_unless_it_has_another_role():
    assert possible_texts(Wish("a title Rainfall")) == [Span(8, 16)]
    assert not possible_texts(Wish("a title Rainfall", ((Tag.PANEL, Span(8, 16)),)))


def test_a_stand_in_is_sure_only_where_nothing_is_lost():
    assert first(LINES, "add a title")[0].score > SURE
    assert first(LINES + 'plt.title("Old")\n', "change the title")[0].score < SURE


@pytest.mark.parametrize(
    ("code", "wish", "written"),
    [
        (LINES, "legend with Low-dose, High-dose", ['"Low-dose"', '"High-dose"']),
        (LINES, "legend labels In and Out", ['label="In"', 'label="Out"']),
        (LINES, "add a key, the first is Rent and the second is Buy", ['4], label="Rent"', "Buy"]),
        (LINES, "title: Table 2. Results for Red No. 5", ['"Table 2. Results for Red No. 5"']),
        (BARS, "rename the x ticks to Sham, Drug, IL-6", ['["Sham", "Drug", "IL-6"]']),
    ],
)
def test_texts_stay_whole(code, wish, written):
    assert all(text in first(code, wish)[1] for text in written)


@pytest.mark.parametrize(
    ("code", "wish"), [(LINES, "legend with A, B and C"), (BARS, "x tick labels: Low, High")]
)
def test_a_list_of_another_length_is_a_guess(code, wish):
    assert first(code, wish)[0].score < SURE


@pytest.mark.parametrize(
    ("wish", "look", "count"),
    [
        ("x label and y label in red", 'color="red"', 2),
        ("title, x label and y label in italics", 'fontstyle="italic"', 3),
        ("y label and title size 16", "fontsize=16", 2),
    ],
)
def test_one_look_goes_on_each_text_listed(wish, look, count):
    code = LINES + 'plt.title("A")\nplt.xlabel("B")\nplt.ylabel("C")\n'
    edited = first(code, wish)[1]
    assert edited.count(look) == count
    assert edited.replace(f", {look}", "") == code
