from dataclasses import replace

from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.understanding.checklists import itemised

RANKER = Ranker()


def items(text):
    """If the model took the whole text for one wish."""
    lump = replace(RANKER.read("thicker line")[0], text=text)
    return [part.text for part in itemised(RANKER, [lump], frozenset())]


def test_each_specification_is_read_by_itself():
    assert items("90 mm wide, 600 dpi; svg") == ["90 mm wide", "600 dpi", "svg"]
    assert items("a jpeg or tiff at 300 dpi") == ["a jpeg or tiff", "at 300 dpi"]


def test_other_commas_part_nothing():
    assert items("a 2 pt line, dashed") == ["a 2 pt line, dashed"]
