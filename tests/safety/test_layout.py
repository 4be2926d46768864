"""Edits follow the file's wrapping, and leave every block whole."""

import pytest

from codemend_lsp.rewriting.unfit import Unfit

LONG = "plt.plot(x,\n         y, label='" + "a" * 70 + "'"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("plt.plot(\n    x,\n    y,\n)", "plt.plot(\n    x,\n    y,\n    linewidth=4,\n)"),
        ("plt.plot(\n    x, y\n)", "plt.plot(\n    x, y, linewidth=4\n)"),
        ("plt.plot(\n    x  # why\n)", "plt.plot(\n    x,  # why\n    linewidth=4\n)"),
        (LONG + ")", LONG + ",\n         linewidth=4)"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_keyword_follows_the_calls_wrapping(write, before, after, end):
    before, after = (
        f"import matplotlib.pyplot as plt\n{c}".replace("\n", end) for c in (before, after)
    )
    assert write(before, "plt.plot@linewidth", "{v:4}") == after


def test_a_loop_unfolds_a_one_line_block(write):
    before = "if a: fig, axs = plt.subplots(2); axs[0].plot(x); axs[1].plot(x); plt.show()  # why"
    assert write(before, "plt.grid", manner="on") == (
        "if a:\n    fig, axs = plt.subplots(2); axs[0].plot(x); axs[1].plot(x)\n"
        "    for ax in axs.flat:\n        ax.grid(True)\n    plt.show()  # why"
    )


def test_nothing_is_put_between_two_cases(write):
    before = "match a:\n  case 1:\n    plt.plot(x)\n  case 2:\n    plt.plot(y)\n"
    assert "\n  plt.title" not in write(before, "plt.title", "{t:A}")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if a: plt.plot(x); plt.plot(y)", "if a: pass"),
        ("plt.plot(x); plt.plot(y); b = 1", "b = 1"),
        (
            "if a:  # one\n  plt.plot(x)\n  # two\n  plt.plot(y)\nelse:\n  b = 1",
            "if a:  # one\n  # two\n  pass\nelse:\n  b = 1",
        ),
    ],
)
def test_deleting_several_calls_leaves_their_block_whole(write, before, after):
    bars = "plt.bar(x, y)\n"
    assert write(bars + before, "plt.plot", manner="off") == bars + after


@pytest.mark.parametrize(
    ("code", "label"),
    [
        ("fig, ax = plt.subplots()\nax.plot(x)", "plt.subplots"),
        ("one, two = plt.plot(x, y, x, z)\nprint(two)", "plt.plot"),
    ],
)
def test_a_call_whose_result_is_read_is_not_deleted(write, code, label):
    with pytest.raises(Unfit):
        write(code, label, manner="off")
