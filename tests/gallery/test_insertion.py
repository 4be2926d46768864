import ast

import pytest

from codemend_lsp.gallery.examples import Example, examples
from codemend_lsp.gallery.insertion import insertion
from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader

PLT = "import matplotlib.pyplot as plt\n"
BARS = Example("a", "plt.bar", "A", 'x = np.arange(2)\nplt.bar(["a", "b"], x)\n')
LOOP = Example("b", "plt.plot", "B", "for n in (1, 2):\n    plt.plot([n])\n")


def insert(example, marked):
    """`|` marks the cursor."""
    text = marked.replace("|", "")
    cursor = marked.index("|") if "|" in marked else None
    changes = insertion(example, Reader().read(text), cursor)
    assert all(change.start == change.end for change in changes)
    return apply_changes(text, changes)


def test_an_empty_file_becomes_the_example():
    for example in examples():
        written, shown = (ast.parse(code).body for code in (insert(example, ""), example.code))
        assert sorted(map(ast.dump, written)) == sorted(map(ast.dump, shown))


def test_it_uses_the_scripts_aliases_and_spares_its_names():
    assert insert(BARS, "import matplotlib.pyplot as p\nx = 'mine'") == (
        "import matplotlib.pyplot as p\nimport numpy as np\nx = 'mine'\n\n"
        "x_2 = np.arange(2)\np.bar(['a', 'b'], x_2)\np.show()\n"
    )


def test_it_follows_line_ends_and_indents_and_leaves_the_block():
    script = PLT + "if True:\n\ta = 1|\n\tb = 2  # two\nc = 3\n"
    expected = PLT + "if True:\n\ta = 1\n\tb = 2  # two\n\n"
    expected += "for n in (1, 2):\n\tplt.plot([n])\nplt.show()\n\nc = 3\n"
    assert insert(LOOP, script.replace("\n", "\r\n")) == expected.replace("\n", "\r\n")


@pytest.fixture(scope="module")
def previewer():
    with Previewer() as shared:
        yield shared


@pytest.mark.parametrize(
    "script",
    [
        f"|{PLT}x = [1, 3]\nplt.plot(x)\n",
        f"{PLT}x = [1, 3]|\nplt.plot(x)\n",
        f"{PLT}plt.plot([1, 3])|\nplt.title('mine')\nplt.show()\n",
        f"{PLT}def main():\n    plt.plot([1, 3])|\n\nmain()\n",
        f"{PLT}plt.plot([1, 3])\n# the end|",
    ],
)
def test_the_users_figure_stays_as_it_was(previewer, script):
    (theirs,) = previewer.render(script.replace("|", ""), None).pictures
    (ours,) = previewer.render(BARS.code, None).pictures
    assert set(previewer.render(insert(BARS, script), None).pictures) == {theirs, ours}
