from codemend_lsp.checks.seen.requirements import Size, TypeSizes
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from codemend_lsp.suggesting.tidying import aims_of
from tests.suggesting.asking import SUGGESTER

IMPORT = "import matplotlib.pyplot as plt\n"
TITLED = 'plt.plot(x)\nplt.title("T", fontsize=10)\n'


def query(code, request):
    return Query(Reader().read(IMPORT + code), request)


def mend(code, request):
    changes = next(SUGGESTER.suggest(query(code, request))).changes
    return apply_changes(IMPORT + code, changes).removeprefix(IMPORT)


def aims(request):
    return aims_of(SUGGESTER.intents(query(TITLED, request)))


def test_all_text_grows_in_the_defaults_and_in_the_calls():
    assert mend(TITLED, "make all the text bigger") == (
        'plt.rcParams["font.size"] = 14\nplt.plot(x)\nplt.title("T", fontsize=14)\n'
    )


def test_without_a_run_tidying_is_the_usual_layout():
    assert mend(TITLED, "tidy this up") == TITLED + "plt.tight_layout()\n"


def test_a_check_learns_what_is_required():
    found = aims("the image must be exactly 900 pixels wide. All text at least 9 pt")
    assert [type(each) for each in found.requirements] == [Size, TypeSizes]
    assert found.measured == 1


def test_a_check_learns_what_is_complained_of():
    found = aims("the labels are on top of each other")
    assert found.only_complains
    assert sum(belief for names, belief in found.about.items() if "text-overlaps" in names) > 0.5
