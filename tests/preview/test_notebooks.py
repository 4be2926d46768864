import json

import pytest

START = "import matplotlib.pyplot as plt, os"


@pytest.fixture
def value(notebook, tmp_path):
    (tmp_path / "run 2").mkdir()
    (tmp_path / "run 2/v.txt").write_text("inner")
    (tmp_path / "run 2/local.py").write_text("import sys\nARGS = sys.argv[1:]")
    cells = [{"cell_type": "code", "source": ["%env A=1\n", "shared = 5"]}]
    (tmp_path / "common.ipynb").write_text(json.dumps({"cells": cells}))

    def after(cells, expression):
        failure = notebook(START, *cells, f"raise Exception({expression})").failure
        return failure.message.removeprefix("Exception: ")

    return after


@pytest.mark.parametrize(
    ("cells", "expression", "expected"),
    [
        (["%cd run 2"], "open('v.txt').read()", "inner"),
        (["d = 'run 2'", "%cd -q {d}\nimport local"], "local.__name__", "local"),
        (["cd /", "%cd -"], "os.path.isdir('run 2')", "True"),
        (
            ["%pushd 'run 2'\nhere = %pwd\n%popd"],
            "here[-5:], os.path.isdir('run 2')",
            "('run 2', True)",
        ),
        (["%pylab inline"], "plot is plt.plot, mean is np.mean", "(True, True)"),
        (["pip install x", "ls"], "1", "1"),
        (["ls = 3", "ls"], "_", "3"),
        (["!echo a \\\n  b (\nx = 1"], "x", "1"),
        (["import asyncio\nx = await asyncio.sleep(0, 4)"], "x + await asyncio.sleep(0, 1)", "5"),
        (["get_ipython().run_line_magic('env', 'A 2')"], "os.environ['A']", "2"),
        (
            ["x = %time 1 + 1", "%%time\ny = 3", "%%capture out\nz = 4"],
            "x + y + z, out.stdout",
            "(9, '')",
        ),
        (["%%writefile made.py\nN = 7", "import made"], "made.N", "7"),
        (["%run 'run 2/local.py' a", "%run common.ipynb"], "ARGS, shared", "(['a'], 5)"),
        (["  x = 1\n  if x:\n    !ls\n    x = 2", "plt.plot?"], "x", "2"),
        ([], "'__file__' in globals()", "False"),
    ],
)
def test_cells_run_as_in_ipython(value, cells, expression, expected):
    assert value(cells, expression) == expected


def test_what_is_skipped_is_listed_with_its_line(notebook):
    drawn = notebook(START, "%matplotlib inline\n!touch made\n%sql select 1", "plt.plot([1])")
    assert [(each.line, each.kind) for each in drawn.held_back] == [(3, "skipped"), (4, "unknown")]
    assert (drawn.problem, len(drawn.pictures)) == (None, 1)


def test_a_command_whose_output_is_used_runs_only_for_real(notebook):
    cells = START, "n = 3\nfound = !echo $n", "assert found == ['3']"
    failure = notebook(*cells).failure
    assert (failure.line, failure.kind) == (3, "held")
    assert notebook(*cells, for_real=True).failure is None


def test_a_script_is_no_notebook(draw):
    assert draw("get_ipython()").failure.kind == "NameError"
