"""An edit uses only names that hold where it stands."""

import pytest

from codemend_lsp.catalog.cookbook import Way
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.bindings import Bindings
from codemend_lsp.planning.plans import edit_by
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.reader import Reader
from codemend_lsp.understanding.wish import Wish
from training.sweep.trials import scene_of


def test_a_methods_axes_are_used_in_a_method(write):
    before = (
        "class Chart:\n  def one(self):\n    self.ax.plot(x)\n"
        "  def two(self):\n    self.ax.plot(y)\n"
    )
    assert write(before, "plt.title", "{t:A}") == before + '    self.ax.set_title("A")\n'


def test_a_legend_follows_the_drawing_and_not_the_constructor(write):
    before = (
        "class Chart:\n  def __init__(self):\n    self.fig, self.ax = plt.subplots()\n"
        "  def draw(self):\n    self.ax.plot(y, label='a')\n"
    )
    assert write(before, "plt.legend", manner="on") == before + "    self.ax.legend()\n"


def test_a_helper_that_hands_the_axes_on_does_not_move_the_edit(write):
    before = "def draw():\n  ax = plt.axes()\n  ax.plot(x)\n  tidy(ax)\ndef tidy(a):\n  other(a)\n"
    assert 'tidy(ax)\n  ax.set_title("A")\ndef' in write(before, "plt.title", "{t:A}")


def test_axes_that_are_named_later_are_reached_through_pyplot(write):
    before = "for y in ys:\n  plt.bar(x, y)\nax = plt.gca()\nax.set_title('a')"
    assert "\n  plt.gca().bar_label(" in write(before, "plt.bar_label", manner="on")


def test_a_comprehensions_variable_is_no_panel_outside_it(write):
    with pytest.raises(Unfit):
        write("titles = [ax.get_title() for ax in grid]", "plt.grid", manner="on")


def test_a_key_of_rcparams_is_no_keyword(write):
    before = "plt.rcParams.update({'font.size': 9})\nplt.plot(x)"
    assert "'lines.linewidth'" in write(before, "plt.rcParams.update@lines.linewidth", "{v:4}")


def test_a_dotted_key_of_a_dictionary_is_no_keyword(write):
    with pytest.raises(Unfit):
        write("import seaborn as sns\nsns.set()", "sns.set@rc@font.size", "{v:4}")


def test_a_legend_that_was_removed_is_not_removed_again(write):
    once = write("plt.plot(x, label='a')\nprint(plt.legend())", "plt.legend", manner="off")
    with pytest.raises(Unfit):
        write(once, "plt.legend", manner="off")


def test_a_panel_with_no_name_and_no_number_is_not_guessed():
    code = "def draw():\n  plt.xlim(0, 1)\nplt.subplot(121)\ndraw()\nplt.subplot(122)\ndraw()"
    scene = scene_of(code, Wish(""))
    with pytest.raises(Unfit):
        Bindings(scene, None).named(next(call.panel for call in scene.calls if call.panel.many))


def test_a_module_is_not_imported_again_inside_a_function():
    code = "import io\ndef draw():\n  io.open(a)\n  plt.plot(x)"
    action, way = (
        Action(scene_of(code, Wish("")), "plt.plot"),
        Way("import io\nprint(io.BytesIO())"),
    )
    assert apply_changes(code, edit_by(action, way).changes) == code + "\n  print(io.BytesIO())"


def test_an_import_further_down_a_function_does_not_hide_ours(write):
    before = "def draw(ax):\n  ax.plot(x)\n  import numpy as np\n"
    assert "np_2." in write(before, "mean-line")


def test_an_argument_is_not_set_to_another_functions_variable():
    code = "def draw(ax):\n  ax.set_xticks(a)\n  tidy(ax)\ndef tidy(ax):\n  ticks = [1]"
    action = Action(scene_of(code, Wish("")), "plt.xticks")
    with pytest.raises(Unfit):
        edit_by(action, Way("$call(ticks=ticks)", on=("plt.xticks",)))
    assert edit_by(action, Way("$call(ticks=[ax])", on=("plt.xticks",))).changes


def test_a_setting_without_a_value_leaves_set_alone():
    action = Action(scene_of("ax.plot(x)\nax.set(title='a')", Wish("")), "plt.title")
    with pytest.raises(Unfit):
        edit_by(action, Way("plt.title(${text?})"))


@pytest.mark.parametrize(
    ("marked", "indent", "is_lost"),
    [
        ("def f(a):\n  b = 1|\nc = 2", "  ", False),
        ("def f(a):\n  b = 1|\nc = 2", "", True),
        ("|def f(a):\n  b = 1", "", True),
        ("b = 1|\na = 2", "", True),
        ("def f():\n  b = 1|\na = 2", "  ", False),
        ("a = 1; |b = 2", "", False),
        ("print(a)|", "", False),
    ],
)
def test_knows_where_a_name_holds(marked, indent, is_lost):
    script = Reader().read(marked.replace("|", ""))
    assert script.is_out_of_reach("a", marked.index("|"), indent) == is_lost


def test_an_empty_list_holds_no_names():
    action = Action(scene_of("names = []\nplt.plot(x)", Wish("")), "plt.legend")
    assert action.lists_of_names() == []


PYPLOT = "import matplotlib.pyplot as plt\nimport numpy as np\nx = np.arange(9)\n"
LINES = "ax.plot(x, x, label='a')\nax.plot(x, x**2, label='b')\n"


def test_a_colorbar_in_a_loop_does_without_the_names_given_after_it(mend):
    loop = "for k in range(2):\n  plt.subplot(1, 2, k + 1)\n  plt.contourf(z[k])\n"
    edited = mend(PYPLOT + loop + "fig = plt.gcf()\nax = plt.gca()\n", "add a colorbar")
    assert "z[k])\n  plt.colorbar(contours, ax=plt.gca())\nfig" in edited


def test_what_is_said_of_a_figure_follows_its_new_panels(mend):
    before = PYPLOT + "fig2, ax = plt.subplots()\nfig2.suptitle('A')\n" + LINES
    edited = mend(before, "one panel per series")
    assert edited.index("fig2, axes = ") < edited.index("fig2.suptitle('A')")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("fig2, ax = plt.subplots()\nkept = [fig2]\n" + LINES, "one panel per series"),
        (
            "class A:\n  def load(self):\n    y = x + 1\n    self.ax.plot(x, y)\n"
            "  def draw(self, v):\n    self.ax.plot(x, v)\n",
            "as percentages of the total",
        ),
        (
            "y = x + 1\nif both:\n  plt.plot(x, y)\nplt.plot(x, x)\n",
            "as percentages of the total",
        ),
    ],
)
def test_no_edit_is_offered_that_loses_a_name(ask, code, words):
    assert ask(PYPLOT + code, words) == []
