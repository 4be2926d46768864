import pytest

from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.mending import MUST_RUN
from codemend_lsp.suggesting.suggester import Query, Suggester

HEAD = "import matplotlib.pyplot as plt\nimport lab\n"


@pytest.fixture(scope="module")
def suggester():
    return Suggester(Ranker())


def query(code, request):
    return Query(Reader().read(HEAD + code), request)


@pytest.mark.parametrize(
    ("before", "request_", "after"),
    [
        (
            "plt.plot(x, colour='r')\nplt.xlable('t')",
            "fix it",
            "plt.plot(x, color='r')\nplt.xlabel('t')",
        ),
        (
            "plt.plot(x)\nplt.show()\nplt.savefig('a.png')\n",
            "the file that it saves is blank",
            "plt.plot(x)\nplt.savefig('a.png')\nplt.show()\n",
        ),
        (
            "a, b = [1, 2, 3], [4, 5]\nplt.plot(a, b)\nplt.xlable('t')",
            "fix it",
            "a, b = [1, 2, 3], [4, 5]\nplt.plot(a[: len(b)], b)\nplt.xlabel('t')",
        ),
        (
            "plt.plot(x)\nplt.title = 'Rain'",
            "the title is missing from the picture",
            "plt.plot(x)\nplt.title('Rain')",
        ),
        (
            "panel = lab.panel()\npanel.ylim(0, 1)",
            "AttributeError: 'Axes' object has no attribute 'ylim'",
            "panel = lab.panel()\npanel.set_ylim(0, 1)",
        ),
    ],
)
def test_the_answer_is_the_repair_of_this_script(suggester, before, request_, after):
    first = next(suggester.suggest(query(before, request_)))
    assert apply_changes(HEAD + before, first.changes) == HEAD + after
    assert first.score >= 0.7


def test_nothing_is_sure_where_no_check_finds_anything(suggester):
    asked = query("plt.plot(x, y)\n", "why does this crash?")
    assert not list(suggester.suggest(asked))
    assert suggester.why_nothing(asked) == MUST_RUN


def test_a_wish_is_not_answered_with_an_unrelated_repair(suggester):
    first = next(suggester.suggest(query("plt.plot(x, lw=1)\nplt.show\n", "the line is too thin")))
    assert first.element == "plt.plot@linewidth"


def test_a_further_wish_is_written_on_the_repaired_script(suggester):
    code = "plt.plot(x)\nplt.show()\nplt.savefig('a.png')\n"
    asked = query(code, "the saved file is blank. Also set the title to 'Tides'")
    edited = apply_changes(asked.script.text, next(suggester.suggest(asked)).changes)
    assert edited.index("Tides") < edited.index("savefig") < edited.index("show")


def test_a_mistake_in_a_call_does_not_answer_a_complaint_of_its_looks(suggester):
    code = "for n in range(5):\n    plt.plot(x, label='run', lw=0.2)\nplt.legend()\n"
    assert "linewidth" in next(suggester.suggest(query(code, "the lines are too thin"))).element
