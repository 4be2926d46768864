import hashlib
import json
import tarfile

import pytest

from codemend_lsp.errors import Refusal
from training.corpus import sources, store
from training.corpus.build import build
from training.corpus.snippets import examples_in
from training.corpus.sources import File

PLT = "import matplotlib.pyplot as plt\n"


def code_in(path, text):
    return [example.code for example in examples_in(File("package", path, text))]


def mined(folder, files):
    build([File("package", path, text) for path, text in files.items()], folder)
    return store.figures(folder)


def test_finds_code_in_docstrings_pages_and_notebooks():
    expected = PLT + "plt.plot(x)\n"
    assert code_in("a.py", '"""Example:\n\n>>> plt.plot(x)\n[Line]\n"""')[1] == expected
    assert code_in("a.rst", "Text\n\n.. plot::\n   :nofigs:\n\n   plt.plot(x)\nText\n") == [
        expected
    ]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": ["plt.plot(x)"]}]})
    assert code_in("a.ipynb", notebook) == ["# %%\nplt.plot(x)\n"]


def test_each_test_is_an_example_of_its_own():
    first, second = "def test_a():\n    plt.plot(x)\n", "def test_b():\n    plt.hist(x)\n"
    assert code_in("tests/test_a.py", PLT + first + second) == [PLT + first, PLT + second]


def test_mines_elements_values_and_comments(tmp_path):
    code = (
        PLT
        + "# A thick line\nplt.plot(x, lw=3)\n# plt.grid()\nplt.legend()\nplt.grid()  # guides\n"
    )
    (figure,) = mined(tmp_path, {"a.py": code})
    assert [call.comment for call in figure.calls] == ["A thick line", "", "guides"]
    assert figure.calls[0].values == {"plt.plot@linewidth": "3"}
    assert "plt.plot@linewidth" in figure.context
    assert [example.code for example in store.examples(tmp_path)] == [code]


def test_copied_figures_count_once_and_tests_count_less(tmp_path):
    files = {
        "a.py": PLT + "plt.plot(x, y)\n",
        "copy.py": PLT + "# copied\nplt.plot(x,y)\n",
        "test_a.py": PLT + "def test_a():\n    plt.hist(x)\n",
    }
    weights = {figure.example: figure.weight for figure in mined(tmp_path, files)}
    assert weights == {"package/a.py": 1.0, "package/test_a.py": 0.3}


def test_unrelated_comments_come_from_files_that_do_not_plot(tmp_path):
    files = {"a.py": PLT + "# Show the raw signal\n", "b.py": "# Retry the request twice\n"}
    mined(tmp_path, files)
    assert store.prose(tmp_path) == ["Show the raw signal", "Retry the request twice"]
    assert store.unrelated(tmp_path) == ["Retry the request twice"]


def test_reads_an_archive_only_if_it_has_the_pinned_hash(tmp_path):
    (tmp_path / "a.py").write_text(PLT)
    archive = tmp_path / "demo-1.0.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(tmp_path / "a.py", "demo-1.0/a.py")
    pin = sources.Pin("demo", "1.0", "MIT", hashlib.sha256(archive.read_bytes()).hexdigest())
    files = sources.archive_files("demo", sources.fetch(pin, tmp_path))
    assert list(files) == [File("demo", "a.py", PLT)]
    with pytest.raises(Refusal, match="pinned hash"):
        sources.fetch(pin._replace(sha256="0" * 64), tmp_path)


def test_a_folder_of_your_own_is_read_without_its_environment(tmp_path):
    (tmp_path / ".venv").mkdir()
    for path in ("mine.py", ".venv/theirs.py"):
        (tmp_path / path).write_text(PLT)
    assert [file.path for file in sources.folder_files(tmp_path)] == ["mine.py"]
