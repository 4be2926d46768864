"""A detail that a request states is done, or owned up to."""

import pytest

from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.accounting import accounted
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.suggester import Query
from codemend_lsp.understanding.details import details_of
from tests.suggesting.asking import SUGGESTER
from training.evaluation.judging import drawn

DATA = "import matplotlib.pyplot as plt\nweek = [1, 2, 3]\nsold = [4, 9, 5]\n"


def query(request):
    return Query(Reader().read(DATA), request)


def first_row(request, *answers):
    """Where the rows write these lines, whatever the request says."""

    def rows(_):
        for code, score in answers:
            yield Suggestion("", "recipe", "", code, score, (Change(len(DATA), len(DATA), code),))

    return next(accounted(query(request), SUGGESTER.intents(query(request)), rows))


@pytest.mark.parametrize(
    ("request_", "clauses"),
    [
        ("plot sold over week with a grid, in red", ["with a grid"]),
        ('plot sold, titled "Up, and away" and in red', ['titled "Up, and away"']),
        ('set the title to "Dashed hopes with a grid"', []),
        ("a solid line instead of a dashed one", []),
        ("the line is dashed now. Make it red", []),
        ("put the line behind the points", []),
    ],
)
def test_only_what_is_asked_for_is_a_detail(request_, clauses):
    found = details_of(request_, SUGGESTER.intents(query(request_)))
    assert [detail.clause for detail in found] == clauses


def test_a_detail_that_leaves_no_trace_is_unread():
    row = first_row("plot sold over week with a grid", ("plt.plot(week, sold)", 0.99))
    assert row.unread == ("with a grid",)
    assert row.score < 0.5


@pytest.mark.parametrize(("score", "passes"), [(0.3, True), (0.01, False)])
def test_a_likely_rival_that_shows_the_detail_comes_first(score, passes):
    answers = ("plt.plot(sold)", 0.9), ("plt.semilogy(sold)", score)
    row = first_row("plot sold on a log scale", *answers)
    assert (row.code, bool(row.unread)) == (answers[passes][0], not passes)


def test_a_drowned_detail_is_read_as_a_wish_of_its_own():
    row = next(SUGGESTER.suggest(query("violins of week and sold showing the medians")))
    with drawn(apply_changes(DATA, row.changes)) as drawing:
        medians = drawing.figures[-1].axes[0].collections[-1].get_segments()
        assert ([segment[0, 1] for segment in medians], row.unread) == ([2, 5], ())


def test_a_detail_that_a_later_line_takes_back_is_unread():
    code = "ring = plt.gca().add_patch(plt.Circle((0, 0), fill=False))\nring.set(fill=True)"
    assert first_row("draw a circle, outline only", (code, 0.9)).unread == ("outline only",)


BARS = DATA + "plt.bar(week, sold, yerr=1)\nplt.title('Sales')\n"
LINE = DATA + "plt.plot(week, sold, label='sold')\nplt.title('Sales')\n"


def answer(code, request):
    row = next(SUGGESTER.suggest(Query(Reader().read(code), request)))
    return row, apply_changes(code, row.changes)


@pytest.mark.parametrize(
    ("code", "request_", "written"),
    [
        (BARS, "narrower bars in green", ["width=0.5", "color='green'"]),
        (LINE, "make the lines black and thin", ["linewidth=0.75", "color='black'"]),
        (LINE, "x axis 0-100 with % signs", ["xlim(0, 100)", "PercentFormatter"]),
        (LINE, "ticks pointing inwards on all four sides", ["direction='in'", "top=True"]),
    ],
)
def test_a_second_wish_amid_one_part_is_done_too(code, request_, written):
    row, edited = answer(code, request_)
    assert all(one in edited for one in written), edited
    assert not row.unread


@pytest.mark.parametrize(
    "reason",
    [
        "There's a heading on the slide already so we don't need the title.",
        "The report has a caption under each figure so the title can go.",
    ],
)
def test_a_removal_that_ends_a_reason_is_not_passed_over(reason):
    row, edited = answer(LINE, f"{reason} Also rename sold to Sample.")
    assert "plt.title" not in edited or (row.unread and row.score < 0.7)
