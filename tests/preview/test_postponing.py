import pytest

from codemend_lsp.preview.results import Failure

HELPERS = """
import time
def draw(data):
    plt.plot([1])
    raise Exception(data)
def load():
    return time.time_ns()
data = load()
draw(data)
"""
MAIN = """
import time
def main():
    data = time.time_ns()
    plt.plot([1])
    raise Exception(data)
if __name__ == "__main__":
    main()
"""


@pytest.mark.parametrize(("script", "line"), [(HELPERS, 5), (MAIN, 6)])
def test_an_edit_inside_a_function_does_not_repeat_the_loading(draw, script, line):
    before = draw(script).failure
    assert before.line == line
    assert draw(script.replace("[1]", "[2]"), script).failure == before


@pytest.mark.parametrize(
    ("script", "message", "line"),
    [
        (
            "def f(): x\ndef main():\n    x = 1\n    f()\nmain()",
            "NameError: name 'x' is not defined",
            2,
        ),
        ("def main():\n    return\n    1 / 0\nmain()", None, None),
        ("def f(): raise Exception(1)\ng = f\ndef f(): pass\ng()", "Exception: 1", 2),
        ("n = 1\ndef f(a=n): raise Exception(a)\nn = 2\nf()", "Exception: 1", 3),
        ("g = lambda: f()\ndef f(): raise Exception(1)\ng()", "Exception: 1", 3),
        ("def f_1(): raise Exception(1)\nglobals()['f' + '_1']()", "Exception: 1", 2),
        ("f()\ndef f(): pass", "NameError: name 'f' is not defined", 2),
    ],
)
def test_the_script_means_what_it_did(draw, script, message, line):
    assert draw(script).failure == (message and Failure(message, line))
