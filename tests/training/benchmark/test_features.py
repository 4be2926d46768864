import sys

import pytest

from training.benchmark.client import Editor, NoAnswer, Program
from training.benchmark.features import OURS
from training.benchmark.inputs import inputs
from training.benchmark.opened import Opened, saved
from training.benchmark.timing import once

SERVER = Program([sys.executable, "-m", "codemend_lsp", "server"])


@pytest.mark.parametrize("name", ["40 lines", "100 cells"])
def test_every_timed_feature_answers_after_an_edit(name, tmp_path):
    (source,) = (each for each in inputs() if each.name == name)
    with Editor(SERVER, tmp_path) as editor:
        opened = Opened(editor, source, saved(source, tmp_path))
        opened.type()
        assert [feature for feature, use in OURS.items() if not use(opened)] == []


def test_an_empty_answer_is_not_timed():
    with pytest.raises(NoAnswer):
        once(list)
