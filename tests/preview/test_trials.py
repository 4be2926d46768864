import pytest

from codemend_lsp.documents.joined import Joined
from codemend_lsp.features.trials import Trial
from codemend_lsp.rewriting.change import Change

HEAD = "import matplotlib.pyplot as plt\n"
ABOVE = Change(0, 0, "import os\nimport sys\n")


@pytest.fixture
def trial(previewer, tmp_path):
    return lambda code: Trial(previewer, Joined([HEAD + code]), tmp_path / "plot.py")


def test_an_error_has_the_buffers_line_and_says_whether_it_was_there_before(trial):
    grid = Change(len(HEAD), len(HEAD), "plt.grid()\n")
    old = trial("plt.plot([1])\nplt.plot(missing)\n").draw([ABOVE, grid]).failure
    assert (old.line, old.before, old.kind) == (3, True, "NameError")
    new = trial("plt.plot([1])\n").draw([ABOVE, grid._replace(text="x = 1\n1 / 0\n")]).failure
    assert (new.line, new.before) == (2, False)


def test_warnings_have_their_class_and_line(trial):
    (warning,) = trial("plt.plot([1])\nplt.legend()\n").draw([ABOVE]).warnings
    assert (warning.kind, warning.line) == ("UserWarning", 3)


def test_a_picture_drawn_ahead_is_kept_until_its_data_changes(trial, tmp_path):
    data = tmp_path / "data.txt"
    data.write_text("1")
    script = trial("plt.title(open('data.txt').read())\n")
    ahead = script.draw([ABOVE], ahead=True)
    assert script.draw([ABOVE]) is ahead
    data.write_text("22")
    assert script.draw([ABOVE]).pictures != ahead.pictures


def test_the_unedited_run_gives_samples_of_its_tables(trial):
    (table,) = trial("import pandas as pd\ndf = pd.DataFrame({'a': [1, 2]})\n").draw().tables
    assert (table["name"], table["columns"][0]["cells"]) == ("df", [1, 2])


def test_a_notebooks_loading_is_reused_though_the_edit_moves_its_cells(previewer, tmp_path):
    cells = [HEAD + "import time", "loaded = time.time_ns()", "plt.grid()\nraise Exception(loaded)"]
    book = Trial(previewer, Joined(cells, notebook=True), tmp_path / "book.ipynb")
    end = len(book.joined.text)
    assert book.draw().failure == book.draw([ABOVE, Change(end, end, "; os")]).failure
