"""Follows docs/tutorial.md in a scratch folder, and looks at the figures that result."""

import os
import re
import runpy
import shutil
import subprocess
import sysconfig
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from matplotlib.colors import same_color

ROOT = Path(__file__).parents[1]
TABLE = ROOT / "examples/tutorial/grunfeld.csv"


def blocks(language):
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL))


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "examples", clone / "examples")
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    commands = "trap 'echo \"status $?: $BASH_COMMAND\"' ERR\n" + blocks("sh")
    done = subprocess.run(
        ["bash", "-c", commands],
        cwd=clone,
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return clone / "build/tutorial", done.stdout


@pytest.fixture
def axes_of(followed, monkeypatch):
    monkeypatch.chdir(followed[0])
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))  # as closing the window does
    plt.switch_backend("agg")
    with plt.rc_context():
        yield lambda script: runpy.run_path(script)["ax"]


def is_blank(picture):
    return plt.imread(picture).min() == 1


def test_the_commands_answer_as_the_page_says(followed):
    folder, printed = followed
    assert re.findall(r"^status .*", printed, re.MULTILINE) == [
        'status 1: codemend ask totals.py "bar chart of the average salary by firm"',
        "status 1: codemend check report.py",
    ], printed
    assert [line for line in blocks("text").splitlines() if line not in printed] == []
    assert not is_blank(folder / "first.png")


def test_the_chart_has_every_change(axes_of):
    ax = axes_of("totals.py")
    totals = pd.read_csv(TABLE).groupby("firm")["invest"].sum().sort_values(ascending=False)
    assert [label.get_text() for label in ax.get_yticklabels()] == list(totals.index)
    assert ax.yaxis_inverted()
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(list(totals))
    assert [text.get_text() for text in ax.texts] == [f"{total:.0f}" for total in totals]
    for firm, bar in zip(totals.index, ax.patches, strict=True):
        assert same_color(bar.get_facecolor(), "orange" if firm == "IBM" else "grey")
    assert ax.get_title() == "Investment, 1935 to 1954"
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Millions of 1947 dollars", "")
    assert {side for side, spine in ax.spines.items() if spine.get_visible()} == {"left", "bottom"}
    assert plt.imread("totals.png").shape[1] == 200 * ax.figure.get_figwidth()


def test_the_report_is_mended_and_its_names_can_be_read(axes_of):
    ax = axes_of("report.py")
    assert not is_blank("report.png")
    assert ax.get_ylabel() == "Millions of 1947 dollars"
    assert same_color(ax.patches[0].get_facecolor(), "slategray")
    names = ax.get_xticklabels()
    assert len(names) == 11
    boxes = [name.get_window_extent() for name in names]
    is_slanted = all(name.get_rotation() >= 30 for name in names)
    assert is_slanted or not any(one.overlaps(other) for one, other in pairwise(boxes))
    assert all(box.x0 >= 0 and box.y0 >= 0 for box in boxes)
