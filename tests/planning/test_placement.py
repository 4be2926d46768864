import pytest

from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.rewriting.unfit import AlreadySo
from codemend_lsp.script.reader import Reader
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.wish import Wish
from training.sweep.trials import scene_of


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("plt.plot(x)\nplt.show()", 'plt.plot(x)\nplt.title("A")\nplt.show()'),
        ("plt.plot(x); plt.show()", 'plt.plot(x); plt.title("A"); plt.show()'),
        ("plt.plot(x)  # data", 'plt.plot(x)  # data\nplt.title("A")'),
        (
            "fig, a = plt.subplots()\nfor y in ys:\n    a.plot(y)\nfig.savefig(f)",
            'fig, a = plt.subplots()\nfor y in ys:\n    a.plot(y)\na.set_title("A")\n'
            "fig.savefig(f)",
        ),
        (
            "for y in ys:\n\tplt.plot(y)\n\tplt.show()",
            'for y in ys:\n\tplt.plot(y)\n\tplt.title("A")\n\tplt.show()',
        ),
        (
            "def draw(ax):\n  ax.plot(x)\n  return ax",
            'def draw(ax):\n  ax.plot(x)\n  ax.set_title("A")\n  return ax',
        ),
        ("plt.plot(x)\nplt.title('Old')", "plt.plot(x)\nplt.title('A')"),
        ("ax.plot(x)\nax.set(title='Old')", "ax.plot(x)\nax.set(title='A')"),
        ("from pylab import *\nplot(x)\n", 'from pylab import *\nplot(x)\ntitle("A")\n'),
    ],
)
def test_a_title_goes_where_the_script_would_put_it(write, before, after):
    assert write(before, "plt.title", "{t:A}") == after


def test_imports_pyplot_for_a_script_that_only_uses_pandas(write):
    after = write("import pandas as pd\ndf = pd.read_csv(f)\ndf.plot()\n", "plt.axhline", "{v:3}")
    assert after.startswith("import pandas as pd\nimport matplotlib.pyplot as plt\n")
    assert "df.plot()\nplt.axhline(3" in after


def test_every_panel_is_one_loop(write):
    before = "fig, axs = plt.subplots(2, 2)\naxs[0, 0].plot(x)\naxs[1, 1].plot(x)"
    assert write(before, "plt.grid", manner="on").endswith("in axs.flat:\n    ax.grid(True)")


@pytest.mark.parametrize("label", ["plt.grid", "plt.bar_label", "plt.legend", "plt.tight_layout"])
def test_asking_twice_does_not_pile_up(write, label):
    once = write("import matplotlib.pyplot as plt\nplt.bar(x, y, label='a')\n", label, manner="on")
    with pytest.raises(AlreadySo):
        write(once, label, manner="on")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("plt.plot(x)\nplt.title('a')\nplt.show()", "plt.plot(x)\nplt.show()"),
        ("plt.plot(x)\nplt.title('a')  # why", "plt.plot(x)\n# why"),
        ("plt.plot(x); plt.title('a')", "plt.plot(x)"),
        ("plt.plot(x)\nif a:\n    plt.title('a')", "plt.plot(x)\nif a:\n    pass"),
    ],
)
def test_removes_a_statement_and_nothing_else(write, before, after):
    assert write(before, "plt.title", manner="off") == after


@pytest.mark.parametrize(
    "text",
    [
        'say "hi"',
        "it's",
        '"); import os #',
        r"$\alpha$",
        "a\\",
        "{x} ${ax} _s0_",
        "np.pi 😀",
        "(a, b)[0], ax=gca()",
    ],
)
def test_text_stays_text(text):
    code, wish = "plt.plot(x)", Wish(f"“{text}”", ((Tag.TEXT, Span(0, len(text) + 2)),))
    after = apply_changes(code, edit_for(Action(scene_of(code, wish), "plt.title")).changes)
    assert Reader().read(after).calls[-1].arguments[0].value.literal == text


def test_a_result_is_used_only_beside_the_call_that_returns_it(write):
    before = (
        "def label(axs):\n    for ax in axs:\n        ax.set_xlabel('x')\n"
        "def draw(axs):\n    for ax in axs:\n        ax.imshow(z)\n"
        "fig, axs = plt.subplots(n)\nlabel(axs)\ndraw(axs)"
    )
    after = write(before, "plt.colorbar", manner="on")
    assert after.count("colorbar") == 1
    assert "image = ax.imshow(z)\n        fig.colorbar(image, ax=ax)" in after


def test_a_new_label_leaves_the_next_panel_s_alone(write):
    first, second = "plt.subplot(211)\nplt.plot(x)", "\nplt.subplot(212)\nplt.ylabel('b')"
    after = write(first + second, "plt.ylabel", "{p:top plot} {t:'a'}")
    assert after == first + "\nplt.ylabel('a')" + second


def test_error_bars_take_the_script_s_own_errors(write):
    after = write("y_std = np.ones(3)\nplt.bar(x, y)", "add-error-bars")
    assert "yerr=y_std" in after


def test_a_labelled_line_goes_before_the_legend(write):
    after = write("plt.hist(x, label='a')\nplt.legend()", "plt.axvline", "{v:2} {t:'b'}")
    assert after.split("\n")[1:] == ["plt.axvline(2, color='gray', label='b')", "plt.legend()"]


def test_a_setting_follows_the_helper_that_draws_on_a_bare_figure(write):
    before = "def draw(y):\n    plt.plot(y)\n\nplt.figure()\ndraw([5, 9])\nplt.show()"
    after = write(before, "plt.ylim@bottom", "{v:0}")
    assert after == before.replace("plt.show()", "plt.ylim(bottom=0)\nplt.show()")
