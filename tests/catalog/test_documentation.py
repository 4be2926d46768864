import subprocess
import sys

from codemend_lsp.catalog import docstrings
from codemend_lsp.catalog.documentation import documentation, summary

DOCSTRING = """Draw a `~.shapes.Kite`. It is ``red``, e.g. By default.

Parameters
----------
{row,col}_order : list
    How to sort.

    .. versionadded:: 3.6
width, height : float
    Its size.
"""


def test_reads_a_summary_as_markdown_or_as_one_sentence():
    assert docstrings.passage(DOCSTRING) == "Draw a `Kite`. It is `red`, e.g. By default."
    assert docstrings.first_sentence(docstrings.passage(DOCSTRING)) == "Draw a Kite."


def test_reads_parameters_that_share_a_paragraph():
    assert docstrings.passage(DOCSTRING, "col_order") == "How to sort."
    assert docstrings.passage(DOCSTRING, "height") == "Its size."


def test_a_missing_library_has_no_docstring():
    assert docstrings.docstring("not_installed:plot") == ""


def test_follows_keywords_to_whatever_receives_them():
    assert "line width" in summary("plt.plot@linewidth")
    assert "columns" in summary("plt.legend@ncols")
    assert "colorbar" in documentation("sns.heatmap@cbar_kws@shrink")


def test_an_unknown_element_has_no_documentation():
    assert documentation("plt.nothing") == documentation("plt.plot@nothing") == ""


def test_a_file_in_the_working_folder_is_not_taken_for_the_library(tmp_path):
    (tmp_path / "matplotlib.py").write_text("open('ran', 'w')")
    code = "from codemend_lsp.catalog.documentation import summary; assert summary('plt.title')"
    subprocess.run([sys.executable, "-P", "-c", code], cwd=tmp_path, check=True)
    assert not (tmp_path / "ran").exists()


def test_the_child_ends_when_its_parent_is_gone():
    child = subprocess.run([sys.executable, "-P", docstrings.__file__], input=b"", timeout=30)
    assert child.returncode == 0
