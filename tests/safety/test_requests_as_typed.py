import pytest

from training.soak.faults import Source
from training.soak.requests import ODD

SCRIPT = 'import matplotlib.pyplot as plt\nplt.plot([1, 2], label="a")\nplt.show()\n'
PARAGRAPH = """Thanks for sending the draft, I read it on the train this morning.
Could you set the line width to 4? Otherwise I think it is ready to go.

Best wishes"""


@pytest.mark.parametrize(
    ("request_", "written"),
    [
        ("SET THE LINE WIDTH TO 4", "linewidth=4)"),
        ("Set The Line Width To 4", "linewidth=4)"),
        ("set the line widht to 4", "linewidth=4)"),
        ("add a legnd", "plt.legend()"),
        ("set the line width to 4.", "linewidth=4)"),
        ("  set the line width to 4?!\n", "linewidth=4)"),
        ("set\u00a0the line width to\u00a04", "linewidth=4)"),
        ("change the line colour to grey", 'color="gr'),
        ("set the title to “Rain in May”", 'plt.title("Rain in May")'),
        ("set the title to ‘Rain in May’.", 'plt.title("Rain in May")'),
        (PARAGRAPH, "linewidth=4)"),
    ],
)
def test_a_request_is_understood_as_people_type_it(mend, request_, written):
    assert written in mend(SCRIPT, request_)


@pytest.mark.parametrize("request_", ODD, ids=ascii)
def test_an_odd_request_does_no_harm(ask, request_):
    for suggestion in ask(SCRIPT, request_):
        assert Source(SCRIPT).fault_of(suggestion.changes) is None
