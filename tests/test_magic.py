"""`%%codemend` in a real IPython shell."""

from dataclasses import replace

import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from codemend_lsp.assistant.rows import Row

IMPORT = "import matplotlib.pyplot as plt"
LINE = "lines = plt.plot([1, 2], lw=1)"
WIDER = "set the line width to 4"


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    matplotlib.use("agg")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
        shell = InteractiveShell.instance(config=Config(HistoryManager={"hist_file": ":memory:"}))
        shell.run_cell("%load_ext codemend_lsp")
        yield shell
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()


class Notebook:
    """`cell` is the last cell that ran, as the front end now shows it."""

    def __init__(self, shell, capsys):
        self.shell, self.names, self._capsys = shell, shell.user_ns, capsys

    def run(self, *cells):
        for self.cell in cells:
            plt.close("all")
            self.shell.run_cell(self.cell, store_history=True)
        return "".join(self._capsys.readouterr())

    def ask(self, line, cell=None):
        return self.run(f"%%codemend {line}\n{self.cell if cell is None else cell}")

    def replace(self, text, replace=False):
        assert replace
        self.cell = text

    @property
    def width(self):
        return self.names["lines"][0].get_linewidth()


@pytest.fixture
def notebook(shell, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shell.reset()
    notebook = Notebook(shell, capsys)
    monkeypatch.setattr(shell, "set_next_input", notebook.replace)
    notebook.run(IMPORT)
    return notebook


def test_the_cell_is_replaced_and_run_and_its_diff_shown(notebook):
    said = notebook.ask(WIDER, LINE)
    assert (notebook.cell, notebook.width) == ("lines = plt.plot([1, 2], lw=4)", 4)
    assert f"-{LINE}" in said and "--undo" in said


def test_another_row_replaces_the_first_and_each_step_can_be_undone(notebook):
    notebook.ask(WIDER, LINE)
    wider = notebook.cell
    said = notebook.ask("change the colour --pick 1")
    first = notebook.cell
    assert "\n2. " in said
    notebook.ask("--pick 2")
    assert notebook.cell not in (first, wider) and "lw=4" in notebook.cell
    notebook.ask("--undo")
    assert notebook.cell == wider
    notebook.ask("--undo")
    assert (notebook.cell, notebook.width) == (LINE, 1)


@pytest.mark.parametrize("line", ["--undo", "--pick 2"])
def test_a_cell_that_the_user_has_edited_is_not_overwritten(notebook, line):
    notebook.ask(WIDER, LINE)
    said = notebook.ask(line, notebook.cell + "\nmine = 1")
    assert "UsageError" in said and notebook.cell.endswith("mine = 1")


@pytest.mark.parametrize("doubt", [{"score": 0.29}, {"unread": ("and sing",)}])
def test_a_doubtful_edit_waits_to_be_picked(notebook, monkeypatch, doubt):
    sure = Row.of
    monkeypatch.setattr(Row, "of", lambda *given: replace(sure(*given), **doubt))
    assert "Nothing was changed" in notebook.ask(WIDER, LINE)
    assert notebook.cell.startswith("%%codemend") and "lines" not in notebook.names
    notebook.ask("--pick 1", LINE)
    assert notebook.width == 4


def test_a_request_is_text_whatever_it_holds(notebook):
    notebook.run("x = 5")
    notebook.ask("title it 'Why {x} and $x?'", LINE)
    assert plt.gca().get_title() == "Why {x} and $x?"


def test_a_new_import_goes_into_the_cell(notebook):
    notebook.ask("format the y axis as percentages", LINE)
    assert notebook.cell.startswith(f"import matplotlib.ticker as mticker\n{LINE}\n")
    assert type(plt.gca().yaxis.get_major_formatter()).__name__ == "PercentFormatter"


def test_every_line_of_the_cell_is_meant(notebook):
    notebook.ask("make the lines dashed", "plt.plot([1, 2])\nplt.plot([2, 1])")
    assert [line.get_linestyle() for line in plt.gca().lines] == ["--", "--"]


def test_an_empty_cell_gets_a_plot_of_an_earlier_cells_data(notebook):
    notebook.run("ages = [23, 31, 35]", "%%codemend histogram of ages")
    assert "hist(ages" in notebook.cell and plt.gca().patches


def test_a_table_that_only_the_kernel_knows_supplies_its_columns(notebook):
    notebook.names["people"] = pd.DataFrame({"Height": [1.6, 1.8], "Weight": [60, 80]})
    notebook.run("%%codemend scatter plot of weight against height")
    assert plt.gca().collections[0].get_offsets().tolist() == [[1.6, 60], [1.8, 80]]


def test_a_value_from_an_earlier_cell_is_overridden_in_this_one(notebook):
    notebook.run("WIDTH = 1")
    notebook.ask(WIDER, "lines = plt.plot([1, 2], lw=WIDTH)")
    assert (notebook.width, notebook.names["WIDTH"]) == (4, 1)


def test_an_edit_of_an_earlier_cell_is_shown_but_not_made(notebook):
    notebook.run("def draw():\n    plt.plot([1, 2], lw=1)")
    said = notebook.ask(WIDER, "draw()")
    assert "earlier cell" in said and "+    plt.plot([1, 2], lw=4)" in said
    assert notebook.cell.startswith("%%codemend")


CROWDED = """\
plt.figure(figsize=(4, 3))
bars = plt.bar(named(count), range(count))"""


def test_with_no_request_a_figure_is_tidied_without_running_earlier_cells(notebook, tmp_path):
    notebook.run(
        "count = 9\nopen('runs', 'a').write('x')",
        "def named(n):\n    return [f'Department {i}' for i in range(n)]",
    )
    said = notebook.ask("", CROWDED)
    assert notebook.cell != CROWDED and "--undo" in said
    plt.gcf().canvas.draw()
    assert plt.gca().get_xticklabels()[0].get_rotation() or plt.gcf().get_figwidth() > 4
    assert (tmp_path / "runs").read_text() == "x"
    notebook.ask("--undo")
    assert notebook.cell == CROWDED


def test_with_no_request_a_mistake_is_mended(notebook):
    notebook.ask("", "lines = plt.plot([1, 2], linewidht=4)")
    assert notebook.width == 4


def test_a_sound_cell_only_loses_the_magic(notebook):
    assert "Nothing to mend" in notebook.ask("", LINE)
    assert (notebook.cell, notebook.width) == (LINE, 1)


def test_a_value_that_cannot_be_copied_is_named(notebook):
    notebook.run("values = (n for n in range(3))")
    assert "values cannot be copied" in notebook.ask("", "lines = plt.plot(list(values))")
    assert list(notebook.names["lines"][0].get_ydata()) == [0, 1, 2]


def test_a_column_is_checked_against_the_live_table(notebook):
    notebook.run("import pandas as pd")
    notebook.names["people"] = pd.DataFrame({"Height": [1.6, 1.8]})
    notebook.ask("", 'plt.plot(people["Hieght"])')
    assert notebook.cell == 'plt.plot(people["Height"])'
