"""Pointing at a picture that is really drawn. A dragged thing is looked for in the next picture."""

import pytest

from codemend_lsp.assistant import pointing
from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.loading import Model
from codemend_lsp.assistant.source import Part, Source
from codemend_lsp.errors import Refusal

HEAD = "import matplotlib.pyplot as plt\n"
LINES = """\
fig, ax = plt.subplots()
ax.plot([1, 2, 3], [1, 4, 2], label="Actual")
ax.plot([1, 2, 3], [2, 1, 3], label="Plan")
ax.set_title("Sales")
"""


@pytest.fixture(scope="module")
def assistant():
    made = Assistant(Model())
    with made.drawing:
        yield made


class Picture:
    def __init__(self, assistant, code):
        self.assistant, self.source = assistant, Source([Part(HEAD + code)])
        found = pointing.parts(self.source, pointing.sights(assistant.drawing, self.source, 0))
        self.parts = {part.name: part for part in found}

    def ask(self, name, request="", **more):
        return self.assistant.ask(self.source, request, pointed=self.parts[name].target, **more)

    def after(self, name, request="", **more):
        edits = self.ask(name, request, **more).rows[0].edits
        return self.source.texts_after(edits)[0].removeprefix(HEAD)


@pytest.fixture
def draw(assistant):
    return lambda code: Picture(assistant, code)


def test_lists_the_data_first_and_each_part_with_its_code(draw):
    picture = draw(LINES + "ax.legend()\n")
    assert list(picture.parts) == [
        *("line “Actual”", "line “Plan”", "legend", "title “Sales”"),
        *("x tick labels", "y tick labels", "panel"),
    ]
    made = {n: p.range and picture.source.text_in(p.range) for n, p in picture.parts.items()}
    assert made["line “Plan”"] == 'ax.plot([1, 2, 3], [2, 1, 3], label="Plan")'
    assert (made["legend"], made["panel"]) == ("ax.legend()", "plt.subplots()")
    assert made["x tick labels"] is None


def test_an_outline_follows_the_line_and_ends_at_the_panel(draw):
    code = "plt.figure().add_axes((0, 0, 1, 1))\nplt.plot([0, 1, 3], [0, 2, 0])\n"
    (outline,) = draw(code + "plt.axis((0, 2, 0, 4))\n").parts["line"].outline
    assert outline == pytest.approx([0, 1, 0.5, 0.5, 1, 0.75], abs=0.01)


def test_a_bar_is_a_member_of_its_series_but_a_histogram_is_whole(draw):
    parts = draw('plt.barh(["tea", "milk"], [3, 1])\n').parts
    assert [parts[name].parent for name in ("bars", "bar “tea”", "bar “milk”")] == [None, 0, 0]
    assert not any(part.parent == 0 for part in draw("plt.hist([1, 2, 2, 5])\n").parts.values())


def test_a_dense_cloud_has_a_short_outline(draw):
    code = "import numpy as np\nplt.scatter(*np.random.default_rng(0).random((2, 50_000)))\n"
    assert 500 < len(draw(code).parts["points"].outline) < 2000


def test_a_request_applies_to_the_part_alone(draw):
    picture = draw(LINES)
    assert picture.after("line “Plan”", "red") == LINES.replace('"Plan"', '"Plan", color="red"')
    assert picture.after("title “Sales”", "red") == LINES.replace('"Sales"', '"Sales", color="red"')


def test_a_part_offers_its_likely_changes(draw):
    rows = draw(LINES).ask("line “Plan”", limit=3).rows
    assert [row.code.partition("=")[0] for row in rows] == ["color", "linewidth", "linestyle"]
    assert {edit.range.start.line for row in rows for edit in row.edits} == {3}


@pytest.mark.parametrize(
    ("name", "code", "written"),
    [
        ("legend", 'ax.legend(loc="center")', "ax.legend(loc=(0."),
        ("legend", "ax.legend(loc=2, bbox_to_anchor=(0.6, 0.6))", "ax.legend(loc=(0."),
        ("legend", 'fig.legend(loc="center")', "fig.legend(loc=(0."),
        ("note “n”", 'ax.text(2, 2, "n")', "ax.text(1."),
        ("note “n”", 'ax.set_yscale("log")\nax.text(2, 2, "n")', "ax.text(1."),
        ("note “n”", 'ax.set_yscale("symlog")\nplt.text(2, 2, "n")', "plt.gca().transAxes"),
        ("note “n”", 'ax.text(0.5, 0.5, "n", transform=ax.transAxes)', "ax.text(0.3"),
        ("note “n”", 'fig.text(0.5, 0.5, "n")', 'fig.text(0.4, 0.4, "n")'),
        ("note “n”", 'ax.annotate("n", (2, 2))', 'textcoords="offset points"'),
        ("note “n”", 'ax.annotate("n", (2, 2), (2.2, 3))', '"n", (2, 2), (1.9'),
        ("note “n”", 'ax.annotate("n", (2, 2), (1, 1), textcoords="offset fontsize")', "points"),
    ],
)
def test_a_dragged_thing_lands_where_it_was_dropped(draw, name, code, written):
    picture = draw(f"{LINES}{code}\n")
    edited = picture.after(name, move_by=(-0.1, 0.1))
    assert written in edited
    x, y = picture.parts[name].outline[0][:2]
    assert draw(edited).parts[name].outline[0][:2] == pytest.approx([x - 0.1, y + 0.1], abs=0.01)


def test_a_legend_dropped_in_a_corner_is_placed_by_name(draw):
    picture = draw(LINES + 'ax.legend(loc="upper right")\n')
    left, panel = (picture.parts[name].outline[0][0] for name in ("legend", "panel"))
    assert 'loc="upper left"' in picture.after("legend", move_by=(panel - left + 0.01, 0))


def test_notes_that_one_call_makes_in_a_loop_cannot_be_dragged_apart(draw):
    picture = draw(LINES + "for x in (1, 2):\n    ax.text(x, 2, x)\n")
    assert not picture.parts["notes"].movable
    assert not picture.ask("notes", move_by=(0.1, 0)).rows


def test_a_target_is_refused_once_the_code_has_changed(assistant, draw):
    target = draw(LINES).parts["panel"].target
    with pytest.raises(Refusal, match="Point at it again"):
        assistant.ask(Source([Part(f"{HEAD}\n{LINES}")]), "red", pointed=target)


@pytest.mark.parametrize("target", ["legend", "[1]", "null", "[[[[[[[[[]]]]]]]]]"])
def test_a_target_that_the_server_did_not_give_is_refused(assistant, target):
    with pytest.raises(Refusal, match="as the server gave it"):
        assistant.ask(Source([Part(HEAD)]), "red", pointed=target)
