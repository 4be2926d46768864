import json
import subprocess
import sys
from dataclasses import replace
from functools import cache

import pytest

from codemend_lsp.assistant.rows import Row
from codemend_lsp.cli import arguments

SCRIPT = "import matplotlib.pyplot as plt\nplt.plot([1, 2], lw=1)\nplt.show()\n"
WIDER = "set the line width to 4"
model = cache(arguments.Model)


@pytest.fixture
def codemend(monkeypatch, capsys, tmp_path):
    """Runs a command in this process, with one model for all tests, beside a plot.py."""
    monkeypatch.setattr(arguments, "Model", model)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plot.py").write_text(SCRIPT)

    def run(*words, status=0):
        assert arguments.run(list(words)) == status
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def plot(tmp_path):
    return tmp_path / "plot.py"


def test_ask_prints_diffs_and_changes_nothing(codemend, plot):
    printed = codemend("ask", "plot.py", WIDER)
    assert "   -plt.plot([1, 2], lw=1)\n   +plt.plot([1, 2], lw=4)\n" in printed
    assert plot.read_text() == SCRIPT


def test_apply_writes_once(codemend, plot):
    codemend("ask", "plot.py", WIDER, "--apply")
    assert "already" in codemend("ask", "plot.py", WIDER, "--apply", status=1)
    assert plot.read_text() == SCRIPT.replace("lw=1", "lw=4")


def test_json_places_each_change(codemend):
    (first,) = json.loads(codemend("ask", "plot.py", WIDER, "--json", "--limit", "1"))[
        "suggestions"
    ]
    assert first["element"] == "plt.plot@linewidth"
    assert first["changes"] == [
        {"start": {"line": 2, "column": 21}, "end": {"line": 2, "column": 22}, "text": "4"}
    ]


def test_a_line_chooses_the_figure(codemend, plot):
    plot.write_text(SCRIPT * 2)
    codemend("ask", "plot.py", WIDER, "--line", "2", "--apply")
    assert plot.read_text() == SCRIPT.replace("lw=1", "lw=4") + SCRIPT


def test_an_unrelated_request_writes_nothing(codemend, plot):
    assert "Nothing fits" in codemend(
        "ask", "plot.py", "book a flight to Oslo", "--apply", status=1
    )
    assert plot.read_text() == SCRIPT


def test_a_notebook_is_mended_in_the_cell_that_draws(codemend, tmp_path):
    def notebook(drawing):
        sources = [("code", SCRIPT.split("\n")[0]), ("markdown", "Notes"), ("code", drawing)]
        return json.dumps({"cells": [{"cell_type": k, "source": [s]} for k, s in sources]})

    (book := tmp_path / "book.ipynb").write_text(notebook("plt.plot([1], lw=1)"))
    assert "@@ cell 3" in codemend("ask", "book.ipynb", WIDER, "--apply", "--preview", "out.png")
    assert book.read_text() == notebook("plt.plot([1], lw=4)")
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_a_checked_suggestion_says_what_it_did(codemend, tmp_path):
    printed = codemend("ask", "plot.py", WIDER, "--check", "--preview", "both.png", "--compare")
    assert "changes the plot" in printed.split("\n")[0]
    assert (tmp_path / "both.png").read_bytes().startswith(b"\x89PNG")


def test_effects_need_a_flag_of_their_own(codemend, tmp_path):
    (tmp_path / "plot.py").write_text(
        "import os\nos.system('echo > made')\n" + (tmp_path / "plot.py").read_text()
    )
    words = "ask", "plot.py", WIDER, "--preview", "out.png"
    assert "line 2" in (printed := codemend(*words, status=2)) and "--for-real" in printed
    assert not (tmp_path / "made").exists()
    codemend(*words, "--for-real")
    assert (tmp_path / "made").exists() and (tmp_path / "out.png").exists()


def test_a_failed_preview_names_the_line_and_applies_nothing(codemend, plot):
    plot.write_text(SCRIPT + "1 / 0\n")
    printed = codemend("ask", "plot.py", WIDER, "--preview", "out.png", "--apply", status=2)
    assert "line 4: ZeroDivisionError" in printed and "before the edit" in printed
    assert "lw=1" in plot.read_text()


def test_a_files_escape_codes_do_not_reach_the_terminal(codemend, plot):
    plot.write_text(SCRIPT.replace("lw=1)", "lw=1)  # \x1b[2J"))
    assert "# \\x1b[2J" in codemend("ask", "plot.py", WIDER)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ask", "absent.py", WIDER], "absent.py: No such file"),
        (["ask", ".", WIDER], "is not a file"),
        (["ask", "plot.py", WIDER, "--preview", "plot.py"], "should end in .png"),
        (["ask", "plot.py", WIDER, "--line", "40"], "no line 40"),
        (["ask", "plot.py", WIDER, "--cell", "1"], "not a notebook"),
        (["ask", "plot.py", WIDER, "--model", "."], "missing or damaged"),
        (["ask", "plot.py", "wider " * 1000], "the limit is"),
        (["related", "xlim"], "Elements look like"),
    ],
)
def test_a_refusal_names_its_cause(codemend, words, cause):
    assert cause in codemend(*words, status=2)


def test_explain_captions_calls_and_keywords(codemend):
    captions = json.loads(codemend("explain", "plot.py", "--json"))
    assert [(each["line"], each["element"]) for each in captions] == [
        (2, "plt.plot"),
        (2, "plt.plot@linewidth"),
        (3, "plt.show"),
    ]
    printed = codemend("explain", "plot.py")
    assert printed.startswith("line 2: plt.plot([1, 2], lw=1)\n")
    assert all(each["caption"] and each["caption"] in printed for each in captions)


def test_the_gallery_lists_shows_draws_and_inserts(codemend, plot, tmp_path):
    assert len(codemend("gallery").splitlines()) >= 47
    name = codemend("gallery", "pie chart").split()[0]
    assert ".pie(" in codemend("gallery", name, "--show", "--draw", "a.png", "--insert", "plot.py")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert plot.read_text().startswith(SCRIPT) and ".pie(" in plot.read_text()


def test_related_elements_and_analogies(codemend):
    assert "plt.ylim" in codemend("related", "plt.xlim", "--limit", "30")
    assert "plt.ylabel" in codemend("analogy", "plt.xlim", "plt.ylim", "plt.xlabel")


def test_the_command_runs_beside_files_named_like_modules(tmp_path, plot):
    plot.write_text(SCRIPT)
    for name in ("json", "random", "numpy"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    command = [sys.executable, "-m", "codemend_lsp", "ask", "plot.py", WIDER]
    assert "lw=4" in subprocess.check_output(command, cwd=tmp_path, text=True)


@pytest.mark.parametrize(
    ("doubt", "shown"),
    [({"score": 0.29}, "1. Guess: "), ({"unread": ("and sing",)}, 'Not done: "and sing"')],
)
def test_a_doubtful_edit_is_written_only_when_picked(codemend, monkeypatch, tmp_path, doubt, shown):
    sure = Row.of
    monkeypatch.setattr(Row, "of", lambda *given: replace(sure(*given), **doubt))
    said = codemend("ask", "plot.py", WIDER, "--apply", status=1)
    assert shown in said and "--pick 1" in said
    data = json.loads(codemend("ask", "plot.py", WIDER, "--apply", "--json", status=1))
    assert not data["applied"] and data["message"].startswith("Nothing was written")
    assert (tmp_path / "plot.py").read_text() == SCRIPT
    codemend("ask", "plot.py", WIDER, "--apply", "--pick", "1")
    assert "lw=4" in (tmp_path / "plot.py").read_text()


def test_a_lower_row_can_be_picked(codemend, tmp_path):
    listed = json.loads(codemend("ask", "plot.py", "change the colour", "--limit", "4", "--json"))
    codemend("ask", "plot.py", "change the colour", "--apply", "--pick", "4")
    assert listed["suggestions"][3]["changes"][0]["text"] in (tmp_path / "plot.py").read_text()
