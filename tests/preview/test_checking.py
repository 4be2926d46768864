from codemend_lsp.preview.checking import check, reorder

SCRIPT = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig('a.png')\n"


def test_verdicts(previewer):
    candidates = [
        SCRIPT.replace("2])", "2], lw=5)"),
        SCRIPT.replace("2])", "2], label='no legend shows it')"),
        SCRIPT.replace("2])", "2], thickness=5)"),
        SCRIPT.replace("png'", "png', dpi=300"),
        SCRIPT + "plt.title('too late')\n",
    ]
    verdicts = check(previewer, SCRIPT, candidates, None)
    assert verdicts == ["changed", "unchanged", "raises", "changed", "unchanged"]


def test_cells_move_with_the_edit(previewer):
    first, second = "import matplotlib.pyplot as plt\nplt.bar(1, 2)\n", "plt.plot([1, 2])\n"
    candidates = ["import os\n" * 5 + first + second, first + second + "plt.grid()\n"]
    verdicts = check(previewer, first + second, candidates, None, cells=[0, len(first)])
    assert verdicts == ["unchanged", "changed"]


def test_a_suggestion_is_not_blamed_for_what_raised_before(previewer):
    broken = SCRIPT + "missing\n"
    verdicts = check(previewer, broken, ["import os\n" + broken, SCRIPT, "1 / 0\n" + broken], None)
    assert verdicts == [None, "changed", "raises"]


def test_reordering_is_stable_and_keeps_the_unchecked():
    verdicts = ["raises", "unchanged", "changed", "changed"]
    assert reorder("abcde", verdicts) == ["c", "d", "e", "b", "a"]


def test_nothing_moves_when_the_script_fails_whatever_the_edit():
    assert reorder("abc", ["raises", "raises"]) == ["a", "b", "c"]
