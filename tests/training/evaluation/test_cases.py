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
