"""The fault lies in what another module holds, so only a run finds it."""

import pytest

from codemend_lsp.assistant.asking import Answer
from codemend_lsp.assistant.curing import with_tried_repair
from codemend_lsp.assistant.drawing import Drawing
from codemend_lsp.assistant.files import SavedSource
from codemend_lsp.checks.seen.aims import Aims

HEAD = "import matplotlib.pyplot as plt\nfrom lab import panel\n"
NOTHING = Answer([], [], (), "Nothing fits.", aims=Aims(mends=True))


@pytest.fixture(scope="module")
def cure(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    (folder / "lab.py").write_text("from matplotlib.pyplot import gca as panel\n")

    def answer(code):
        (folder / "plot.py").write_text(f"{HEAD}{code}\n")
        source = SavedSource(folder / "plot.py")
        found = with_tried_repair(drawing, source, 0, NOTHING)
        return found, [source.texts_after(row.edits)[0].removeprefix(HEAD) for row in found.rows]

    with Drawing(None, folder) as drawing:
        yield answer


def test_the_repair_after_which_the_script_runs_comes_first(cure):
    answer, edited = cure("panel().xlabel('t')")
    assert edited == ["panel().set_xlabel('t')\n"]
    assert (answer.message, answer.rows[0].is_guess) == (None, False)


@pytest.mark.parametrize("code", ["panel().plot([1])", "panel().xlabel('t')\nshare = 1 / 0"])
def test_nothing_is_offered_for_a_script_that_runs_or_would_still_stop(cure, code):
    assert cure(code)[0] is NOTHING
