"""The data come from another module, so reading cannot know them."""

from functools import partial

import pytest

from codemend_lsp.checks.checking import Setting
from codemend_lsp.checks.mending import examine, mend
from codemend_lsp.documents.joined import Joined
from codemend_lsp.features.trials import Trial
from codemend_lsp.preview.previewer import Previewer

HEAD = "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd\nimport lab\n"
LAB = """import matplotlib.pyplot as plt, numpy as np, pandas as pd
table = pd.DataFrame({"Day": ["2024-01-01", "2024-01-02"], "Level": ["1", "2"], "mm": [3, 4]})
values, rows, photo, one = [1, 4, 2], 1, np.zeros((3, 8, 8)), plt.gca
"""


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    path = tmp_path_factory.mktemp("lab") / "plot.py"
    path.with_name("lab.py").write_text(LAB)
    with Previewer() as previewer:
        yield lambda joined: partial(Trial(previewer, joined, path).draw, dpi=20)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("lab.one().xlabel('t')", "lab.one().set_xlabel('t')"),
        ("lab.one().plot([1], colour='r')", "lab.one().plot([1], color='r')"),
        ("df = lab.table\nplt.plot(df['MM'])", "df = lab.table\nplt.plot(df['mm'])"),
        ("plt.plot(lab.values / 2)", "plt.plot(np.array(lab.values) / 2)"),
        ("plt.plot(range(2), lab.values)", "plt.plot(range(len(lab.values)), lab.values)"),
        ("plt.imshow(lab.photo)", "plt.imshow(np.moveaxis(lab.photo, 0, -1))"),
        ("plt.plot(lab.table.Day.dt.day)", "plt.plot(pd.to_datetime(lab.table.Day).dt.day)"),
        (
            "fig, axs = plt.subplots(lab.rows)\naxs[0].plot([1])",
            "fig, axs = plt.subplots(lab.rows)\nnp.ravel(axs)[0].plot([1])",
        ),
        ("lab.table.mm.cumsum.plot()", "lab.table.mm.cumsum().plot()"),
        ("plt.plot(lab.values)\nplt.yscale(log)", 'plt.plot(lab.values)\nplt.yscale("log")'),
        ("n, edges = plt.hist(lab.values)", "n, edges, *_ = plt.hist(lab.values)"),
        ("plt.plot(lab.values, np.sqrt)", "plt.plot(lab.values, np.sqrt(lab.values))"),
        ("plt.plot([1])\nplt.savefig('a', 90)", "plt.plot([1])\nplt.savefig('a', dpi=90)"),
        ("plt.plot([1], 'r--', color='k')", "plt.plot([1], '--', color='k')"),
        ("m, b = np.polyfit([1, 2], [3, 5])", "m, b = np.polyfit([1, 2], [3, 5], deg=1)"),
        (
            "for i in len(lab.values):\n    plt.axvline(i)",
            "for i in range(len(lab.values)):\n    plt.axvline(i)",
        ),
        ("plt.pie([1, 2], autopct='%')", "plt.pie([1, 2], autopct='%.0f%%')"),
    ],
)
def test_repairs_from_what_the_run_says(runner, before, after):
    joined, _, left = mend(Joined([f"{HEAD}{before}\n"]), Setting(), runner)
    assert (joined.text, left) == (f"{HEAD}{after}\n", [])


@pytest.mark.parametrize(
    "code",
    [
        "plt.grid(axis='horizontal')",
        "lab.one().bar([1], [2], order=1)",
        "run1 = lab.values\nplt.plot(run2)",
        "lab.table.Day.plot.hist()",
        "plt.axis('time')",
    ],
)
def test_a_change_is_not_written_just_because_the_error_would_go(runner, code):
    joined, _, left = mend(Joined([f"{HEAD}{code}\n"]), Setting(), runner)
    assert (joined.text, bool(left)) == (f"{HEAD}{code}\n", True)


def test_an_error_with_no_repair_is_reported_at_its_line(runner):
    text = HEAD + "plt.plot([1])\nshare = 1 / 0\n"
    (finding,) = examine(Joined([text]), Setting(), runner)
    assert (finding.name, text[slice(*finding.span)]) == ("run-error", "share = 1 / 0")
    assert "ZeroDivisionError" in finding.why


def test_a_repair_that_breaks_a_working_script_is_not_written(runner):
    text = HEAD + "plt.plot([1])\nplt.colorbar\n"
    joined, repaired, left = mend(Joined([text]), Setting(), runner)
    assert (joined.text, repaired) == (text, [])
    assert [(finding.name, finding.evident) for finding in left] == [("missing-brackets", False)]
