from dataclasses import replace

from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.understanding.checklists import itemised

RANKER = Ranker()


def items(text):
    """If the model took the whole text for one wish."""
    lump = replace(RANKER.read("thicker line")[0], text=text)
    return [part.text for part in itemised(RANKER, [lump], frozenset())]


def test_a_trailing_measure_is_read_by_itself():
    assert items("save as tiff at 300 dpi") == ["save as tiff", "at 300 dpi"]
    assert items("90 mm wide with 8 pt text") == ["90 mm wide", "with 8 pt text"]


def test_a_measure_stays_with_the_wish_that_it_is_the_value_of():
    assert items("raise the resolution at 300 dpi") == ["raise the resolution at 300 dpi"]
    assert items("a title with 14 pt type") == ["a title with 14 pt type"]
