import pytest

from training.evaluation.cases import Case

CODE = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\n"
CASE = Case("line", CODE, "call it A", "assert ax.get_title() == 'A'", "")


@pytest.mark.parametrize(
    ("edited", "verdict"),
    [
        (CODE.replace("plt.show", "plt.title('A')\nplt.show"), "right"),
        (CODE, "wrong"),
        (CODE + "plt.title('A')", "wrong"),
        (CODE + "plt.heading('A')", "broken"),
    ],
)
def test_judges_the_figure_as_it_was_shown(edited, verdict):
    assert CASE.verdict(edited) == verdict


@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        ("plt.title('A')\nplt.show()", "right"),
        ("plt.show()", "wrong"),
        ("plt.show()\nplt.title('A')", "wrong"),
        ("plt.heading('A')\nplt.show()", "broken"),
    ],
)
def test_judges_the_mending_of_a_script_that_raises(call, verdict):
    code = CODE.replace("plt.show", "plt.heading('A')\nplt.show")
    case = Case("line", code, "mend it", "assert before is None and ax.get_title() == 'A'", "")
    assert case.verdict(CODE.replace("plt.show()", call)) == verdict


def test_a_check_can_read_the_edited_script():
    case = Case("line", CODE, "do not show it", "assert 'show' not in source", "")
    assert case.verdict(CODE) == "wrong"
    assert case.verdict(CODE.replace("plt.show()", "")) == "right"
