import json

import pytest

from codemend_lsp.cli import arguments

HEAD = "import matplotlib.pyplot as plt\n"
WRONG, RIGHT = (HEAD + f"plt.plot([1], {word}='r')\n" for word in ("colour", "color"))


@pytest.fixture
def check(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*words, status, **files):
        for name, text in files.items():
            path = tmp_path / (name if "." in name else f"{name}.py")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        assert arguments.run(["check", *words]) == status
        return "".join(capsys.readouterr())

    return run


def test_reports_the_place_and_changes_nothing(check, tmp_path):
    printed = check("plot.py", status=1, plot=WRONG)
    assert printed.startswith("plot.py:2:15: unknown-keyword: `plt.plot` takes no `colour`.\n")
    assert (tmp_path / "plot.py").read_text() == WRONG


def test_fix_writes_only_what_is_evident(check, tmp_path):
    open_ended = "plt.bar(['a', 'b', 'c'], [1, 2])\n"
    printed = check("--fix", "plot.py", status=1, plot=WRONG + open_ended)
    assert (tmp_path / "plot.py").read_text() == RIGHT + open_ended
    assert printed.endswith("Fixed 1 problem in 1 file; 1 left.\n")


def test_a_folder_leaves_out_what_is_hidden_or_installed(check):
    files = {"a/b/plot.py": WRONG, ".old/plot.py": WRONG, "env/pyvenv.cfg": "", "env/x.py": WRONG}
    data = json.loads(check(".", "--json", status=1, **files, **{"notes.qmd": "No code."}))
    assert [(each["file"], each["line"]) for each in data["findings"]] == [("a/b/plot.py", 2)]
    assert "+plt.plot([1], color='r')" in data["findings"][0]["fixes"][0]["diff"]


def test_a_notebook_is_reported_and_repaired_by_cell(check, tmp_path):
    cells = [
        {"cell_type": kind, "source": text} for kind, text in [("markdown", "#"), ("code", WRONG)]
    ]
    book = {"book.ipynb": json.dumps({"cells": cells})}
    assert check("book.ipynb", status=1, **book).startswith("book.ipynb:cell 2:2:15: ")
    check("book.ipynb", "--fix", status=0)
    assert json.loads((tmp_path / "book.ipynb").read_text())["cells"][1]["source"] == RIGHT


def test_checks_are_switched_off_by_name(check):
    check("plot.py", "--ignore", "unknown-keyword,unknown-member", status=0, plot=WRONG)
    assert "Did you mean unknown-keyword?" in check(
        "plot.py", "--ignore", "unknown-keywrod", status=2
    )
    check(
        "plot.py", status=0, **{"pyproject.toml": '[tool.codemend]\nignore = ["unknown-keyword"]'}
    )


def test_a_file_that_is_refused_does_not_stop_the_others(check):
    printed = check("missing.py", "plot.py", status=2, plot=WRONG)
    assert "missing.py: No such file" in printed
    assert "unknown-keyword" in printed


def test_says_what_it_could_not_parse(check):
    assert "plot.py:3:1: Python cannot parse" in check("plot.py", status=0, plot=RIGHT + "a b\n")


def test_for_real_lets_the_script_have_its_effects_once(check, tmp_path):
    files = {
        "plot": HEAD + "import os\nos.system('echo ran >> log')\nplt.plot([1])\nshare = 1 / 0\n"
    }
    assert "ZeroDivisionError" not in check("--run", "plot.py", status=1, **files)
    assert not (tmp_path / "log").exists()
    assert "plot.py:5:1: run-error: ZeroDivisionError" in check("--for-real", "plot.py", status=1)
    assert (tmp_path / "log").read_text().split() == ["ran"]
